package link

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// emitter is a link that other cells hear on the downlink in this frame.
type emitter struct {
	link    *Link
	station int
	watts   float64
	share   float64 // of its station's power
	array   antenna.PhasedArray
	// surface is the last node of a route that has any, and passed bounds the gain up to and through it.
	surface int
	passed  float64
}

// screen bounds what a terminal can receive from each node for a while, so that most interferers cost a few operations.
type screen struct {
	until      sim.Time
	pointing   int                  // the terminal's, as the bounds were found
	neighbours []evaluator.Coupling // by node
	shadows    []shadow             // by station
}

// shadow bounds the gain from a station behind a building, whatever its beam.
type shadow struct {
	gain  float64
	until sim.Time
}

const (
	longestScreen = 100 * sim.Millisecond
	// A ray round a building is taken to stay within shadowMargin of its power, and within shadowTurn of
	// its direction, while its ends move by a part of its excess length, and by no more than shadowTravel.
	shadowMargin, shadowTurn  = 10, 0.1
	shadowShare, shadowTravel = 0.25, 2.0
)

// NewLink returns a terminal's link, without a route.
func (m *Medium) NewLink(t *world.Terminal) Link {
	l := Link{Terminal: t}
	if m.longestSpan > 0 && m.Scheduled != nil {
		l.screen.neighbours, l.screen.shadows = make([]evaluator.Coupling, len(m.World.Nodes)), make([]shadow, len(m.World.Stations))
	}
	return l
}

// listEmitters lists the scheduled links, if they can be screened.
func (s *Scratch) listEmitters(now sim.Time) {
	s.emitters = s.emitters[:0]
	s.screens = s.longestSpan >= leastFrames*s.Frame && s.Horizon > now &&
		!slices.ContainsFunc(s.World.Stations, func(station *world.Station) bool { return station.Donor != nil })
	for station, group := range s.Scheduled {
		if !s.screens || group == nil {
			continue
		}
		first := len(s.emitters)
		for _, l := range group.Links {
			if l.OnAir() && l.Route.Station.Index == station {
				s.emitters = append(s.emitters, s.newEmitter(l, now))
			}
		}
		for i := first; i < len(s.emitters); i++ {
			s.emitters[i].share = 1 / float64(len(s.emitters)-first)
		}
	}
}

func (s *Scratch) newEmitter(l *Link, now sim.Time) emitter {
	r := l.Route
	e := emitter{link: l, station: r.Station.Index, watts: (1 + l.Boost) * float64(r.Station.Spec.Power), array: s.steer(l, now).Station}
	if r.Surface != nil {
		if e.surface, e.passed = r.Surface.Index, r.FeedCeiling(now); r.Active {
			e.passed = math.MaxFloat64 // its noise has no such bound
		}
	}
	return e
}

// screenedInterference is [Scratch.interferenceOverNoise] for the downlink in a frame, to within the same tolerance.
func (s *Scratch) screenedInterference(victim *Link, now sim.Time) float64 {
	screen, t := &victim.screen, victim.Terminal
	if now > screen.until || screen.pointing != t.Pointing() {
		s.renewScreen(victim, now)
	}
	home, allowance, watts := victim.Route.Station.Index, s.faint*t.Noise, 0.0
	// The bounds come first, as their arithmetic overlaps only where no branch depends on it.
	bounds := slices.Grow(s.interference.bounds[:0], len(s.emitters))[:len(s.emitters)]
	for i := range s.emitters {
		e := &s.emitters[i]
		bounds[i] = s.evaluator.CouplingBound(&screen.neighbours[e.station], &e.array)
	}
	s.interference.bounds = bounds
	for i, direct := range bounds {
		e, passed := &s.emitters[i], 0.0
		if e.station == home {
			continue
		}
		if e.passed > 0 {
			passed = e.passed * screen.neighbours[e.surface].Gain()
		}
		if e.watts*(direct+passed) > allowance && now < screen.shadows[e.station].until {
			direct = screen.shadows[e.station].gain
		}
		if most := e.watts * (direct + passed); most <= allowance {
			allowance -= most
			continue
		}
		s.interference.allowance, s.interference.traced = allowance, false
		watts += e.share * s.coupled(e.watts, e.link, victim, now)
		if allowance = s.interference.allowance; s.interference.traced && now >= screen.shadows[e.station].until {
			screen.shadows[e.station] = s.shadowOf(victim, e, now)
		}
	}
	return watts / t.Noise
}

func (s *Scratch) renewScreen(l *Link, now sim.Time) {
	screen, t, nodes, ahead := &l.screen, l.Terminal, s.World.Nodes, s.Ahead().Nodes
	until := min(now+min(longestScreen, s.longestSpan), min(s.Horizon, t.Horizon(now))-1)
	screen.until, screen.pointing = until, t.Pointing()
	serving := l.Route.Last.Node.Index
	panel, position := *t.PanelToward(nodes[serving], now), t.State(now).Position
	later, moved := t.PanelToward(ahead[serving], until), t.State(until).Position
	for i, n := range nodes {
		var sender *antenna.PhasedArray // none for a surface, whose whole gain is its emitter's
		if i < len(s.World.Stations) {
			station := s.World.Stations[i]
			if station.Precoded || n.Turns() {
				screen.neighbours[i] = evaluator.Unbounded
				continue
			}
			sender = station.PhasedArray()
		}
		screen.neighbours[i] = s.evaluator.Couple(sender, &panel, [2]evaluator.Sighting{
			{Sender: n.Panels[0].Attitude(now), Receiver: &panel.Frame, Offset: r3.Sub(position, n.State(now).Position)},
			{Sender: ahead[i].Panels[0].Attitude(until), Receiver: &later.Frame, Offset: r3.Sub(moved, ahead[i].State(until).Position)},
		})
	}
}

// shadowOf returns the bound that follows from the ray that has just been traced from an emitter's station, if that is deep in a shadow.
func (s *Scratch) shadowOf(victim *Link, e *emitter, now sim.Time) shadow {
	t, node := victim.Terminal, &e.link.Route.Station.Node
	rays := t.Channel(node, now).Paths
	if len(rays) != 1 || e.link.Route.Station.Precoded {
		return shadow{}
	}
	_, distance := geo.Bearing(node.State(now).Position, t.State(now).Position)
	travel, speed := min(shadowShare*(rays[0].Length-distance), shadowTravel), t.Speed(now)+node.Speed(now)
	until := min(now+sim.Seconds(min(1, max(0, travel)/(speed+1e-9))), s.Horizon, t.Leg(now).End)
	received := s.evaluator.GainBound(t.PanelToward(victim.Route.Last.Node, now), rays[0].Arrival, shadowTurn)
	return shadow{shadowMargin * rays[0].Amplitude * rays[0].Amplitude * e.array.PeakGain(0, 0, 1) * received, until}
}
