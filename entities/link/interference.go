package link

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
)

type interferenceScratch struct {
	evaluator *evaluator.Evaluator
	cascade   world.Cascade
	link      [1]*evaluator.Link
	allowance float64   // watts that may still go unevaluated, for the link in hand
	bounds    []float64 // on each emitter's direct gain
	traced    bool      // the last coupling took the station's own ray
}

// interferenceOverNoise returns the power from other cells over the noise, at the receiver
// of a link that is on air. A digital precoder is taken to spread its power evenly over its chains.
func (s *Scratch) interferenceOverNoise(victim *Link, now sim.Time) float64 {
	if s.inFrame && s.screens && !s.uplink && !victim.Route.Active {
		return s.screenedInterference(victim, now)
	}
	home, uplink, watts := victim.Route.Station, s.uplink, 0.0
	_, noise := victim.Terminal.Powers(home, s.uplink)
	if victim.Route.Active {
		noise += victim.amplified.Noise
	}
	s.interference.allowance = s.faint * noise
	for i, group := range s.Scheduled {
		station := s.World.Stations[i]
		if station == home || group == nil || sharesRelay(victim, station, group) {
			continue
		}
		cell, streams := 0.0, 0.0
		for _, other := range group.Links {
			if other == victim || !other.OnAir() || other.Route.Station != station {
				continue
			}
			streams++
			if uplink {
				cell += s.coupled((1+other.Boost)*float64(other.Terminal.Spec.Power), victim, other, now)
			} else {
				cell += s.coupled((1+other.Boost)*float64(station.Spec.Power), other, victim, now)
			}
		}
		if streams > 0 {
			watts += cell / AmplifierSharers(streams, uplink)
		}
	}
	return watts / noise
}

// sharesRelay reports whether a link and another station's group are the two hops of one relay, which are never on at once.
func sharesRelay(l *Link, station *world.Station, group *Group) bool {
	backhaul := l.Route.Station.Backhaul
	return l.Terminal.Relay == station || backhaul != nil && slices.ContainsFunc(group.Links, func(other *Link) bool { return other.Terminal == backhaul })
}

// faintShare returns the interference over noise that may go unevaluated: the band's tolerance, if it has a bound.
func faintShare(radio *world.Radio) float64 {
	if !radio.BoundByFreeSpace() {
		return 0
	}
	return radio.Tolerance.Ratio() - 1
}

// coupled returns what arrives of some watts sent between the station of one link, as pointed for
// it, and the terminal of another cell's: straight through the station's sidelobes, and off the route's surfaces.
func (s *Scratch) coupled(watts float64, served, other *Link, now sim.Time) float64 {
	r, t, frontEnd := served.Route, other.Terminal, served.Group.FrontEnd
	pair, panel, gain := s.steer(served, now), t.PanelToward(other.Route.Last.Node, now), 0.0
	// Two cells take turns on one surface, so they never meet through it.
	through, direct := r.Surface != nil && !r.Meets(other.Route), true
	if s.faint > 0 && !r.Station.Precoded { // the sidelobes of a steered beam have a bound
		offset := r3.Sub(t.State(now).Position, r.Station.State(now).Position)
		if most := watts * s.interference.evaluator.FreeSpaceBound(&pair.Station, panel, offset); most <= s.interference.allowance {
			if s.interference.allowance, direct = s.interference.allowance-most, false; !through {
				return 0
			}
		}
	}
	if lock := s.guard(served, other); lock != nil {
		lock.Lock()
		defer lock.Unlock()
	}
	if through {
		pair.PointAt(r, &served.Config, t, panel, now)
		if gain = s.gainThrough(frontEnd, pair, now); r.Active {
			gain = s.amplifyStray(gain, watts, served, pair, now)
		}
	}
	if s.interference.traced = direct; direct {
		pair.Link = t.Channel(&r.Station.Node, now)
		pair.Link.Drone = panel
		gain += s.gainThrough(frontEnd, pair, now)
	}
	return watts * gain
}

// steer returns a spare pair of a link's route, whose station has the link's beam.
func (s *Scratch) steer(l *Link, now sim.Time) *world.BeamPair {
	r := l.Route
	pair := &s.trials[r.Index]
	if r.Surface == nil {
		pair.Steer(r, l.Config.Outgoing, now)
	} else {
		pair.SteerAlong(r, r.Hops[0].Ray(now), now)
	}
	return pair
}

// amplifyStray returns a stray path's gain with that of a link's active surfaces, whose noise on the downlink counts as more of it.
func (s *Scratch) amplifyStray(gain, watts float64, served *Link, pair *world.BeamPair, now sim.Time) float64 {
	if s.uplink {
		return gain * served.amplified.Gain
	}
	amplified := s.interference.cascade.Amplify(pair, served.Route, watts, false, now)
	return gain*amplified.Gain + amplified.Noise/watts
}

func (s *Scratch) gainThrough(frontEnd FrontEnd, pair *world.BeamPair, now sim.Time) float64 {
	if pair.Link.Rays() == 0 {
		return 0
	}
	return frontEnd.meanGain(&s.interference, pair, now)
}

// AmplifierSharers returns how many of so many streams share one sender's power.
func AmplifierSharers(streams float64, uplink bool) float64 {
	if uplink {
		return 1
	}
	return streams
}
