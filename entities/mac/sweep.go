package mac

import (
	"cmp"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// sweep sends a list of probes to the terminals that listen, and splits the airtime among them.
type sweep struct {
	mac       *MAC
	listeners []*Account
	left      []policies.Beam // the policy's own list
	burst     []policies.Beam // on the air; a checked copy
	listen    func()
}

// longestBurst bounds how far a reading's time is from its probe's, whatever
// the frame: probes go out in bursts, each read at its end.
const longestBurst = 2 * sim.Millisecond

// startSweeps sends the probes that were ordered at this instant, once for each distinct list.
func (m *MAC) startSweeps(due []*Account) {
	m.prober.sweeps.Each(due, func(a *Account) (*Cell, []policies.Beam) { return a.Cell(), a.ordered }, func(alike []*Account) {
		s := &alike[0].sweep
		s.listeners, s.left = append(s.listeners[:0], alike...), alike[0].ordered
		for _, a := range s.listeners {
			a.setProbing(true)
			a.heard = a.heard[:0]
		}
		s.startBurst()
	})
}

func (a *Account) setProbing(probing bool) {
	a.advance()
	a.probing = probing
}

// Sweeps finds the orders of probes that one sweep serves: those of one cell, with equal lists. Its zero value is ready.
type Sweeps[Order any] struct{ keys []sweepKey[Order] }

// sweepKey holds what most often tells two orders apart, so that sorting many follows few pointers.
type sweepKey[Order any] struct {
	station, first, place int
	probes                []policies.Beam
	order                 Order
}

func (a *sweepKey[Order]) compare(b *sweepKey[Order]) int {
	if apart := cmp.Or(a.station-b.station, len(a.probes)-len(b.probes), a.first-b.first); apart != 0 {
		return apart
	}
	return compareProbes(a.probes, b.probes)
}

// Each sorts some orders, and visits each set of them that one sweep serves.
func (s *Sweeps[Order]) Each(orders []Order, of func(Order) (*Cell, []policies.Beam), visit func(alike []Order)) {
	if len(orders) == 1 {
		visit(orders)
		return
	}
	s.keys = s.keys[:0]
	for place, order := range orders {
		cell, probes := of(order)
		s.keys = append(s.keys, sweepKey[Order]{cell.Station.Index, probes[0].Index, place, probes, order})
	}
	slices.SortFunc(s.keys, func(a, b sweepKey[Order]) int { return cmp.Or(a.compare(&b), a.place-b.place) })
	start := 0
	for i := range s.keys {
		if orders[i] = s.keys[i].order; i+1 == len(orders) || s.keys[i].compare(&s.keys[i+1]) != 0 {
			visit(orders[start : i+1])
			start = i + 1
		}
	}
}

// compareProbes orders lists of one length.
func compareProbes(a, b []policies.Beam) int {
	if &a[0] == &b[0] {
		return 0
	}
	for i := range a {
		if x, y := &a[i], &b[i]; *x != *y {
			return cmp.Or(x.Index-y.Index, x.Route-y.Route, x.Level-y.Level, cmp.Compare(x.Focus, y.Focus))
		}
	}
	return 0
}

func (s *sweep) startBurst() {
	m, share := s.mac, 0.0
	for _, a := range s.listeners {
		share += policies.ProbeShare * a.Share()
	}
	var airtime sim.Time
	limit := sim.Time(float64(longestBurst) * share)
	for s.burst = s.burst[:0]; len(s.left) > 0; s.left = s.left[1:] {
		beam := s.left[0]
		if !m.Listener.Admit(beam) {
			return
		}
		r := m.medium.World.Routes[beam.Route]
		cost := m.prober.TimeOn(r)
		if len(s.burst) > 0 && airtime+cost > limit {
			break
		}
		s.burst, airtime = append(s.burst, beam), airtime+cost+s.listeners[0].prepare(r)
	}
	takes := sim.Seconds(airtime.Seconds() / share)
	for _, a := range s.listeners {
		a.listening, a.burstEnds, a.gains = s, m.clock.Now()+min(takes, sim.Never), a.gains[:0]
	}
	m.clock.After(takes, s.listen)
}

func (s *sweep) endBurst() {
	m := s.mac
	if p := &m.prober; p.measuring.Spreads(len(s.listeners)) {
		m.medium.World.Advance(m.clock.Now())
		p.listeners = s.listeners
		p.measuring.Run(len(s.listeners))
		s.read()
	} else {
		p.measuring.RunAlone(len(s.listeners), s.read)
	}
	for _, a := range s.listeners {
		a.listening = nil
	}
	if len(s.left) > 0 {
		s.startBurst()
		return
	}
	for _, a := range s.listeners {
		a.setProbing(false)
		m.Listener.Probed(a.Terminal.Index)
	}
}

// read takes the readings of the burst that ends now.
func (s *sweep) read() {
	m, now := s.mac, s.mac.clock.Now()
	var config world.BeamConfig
	var configured *world.Route
	for i, beam := range s.burst {
		r, steered := m.medium.World.Routes[beam.Route], false
		for _, a := range s.listeners {
			if a.hasMeasured() {
				a.read(r, beam, a.gains[i], now)
				continue
			}
			if r != configured {
				r.Configure(&config, beam.Level, beam.Index, beam.Focus, now)
			} else if !steered {
				r.Resteer(&config, beam.Level, beam.Index, beam.Focus)
			}
			configured, steered = r, true
			a.read(r, beam, m.prober.scratch.TrialGain(a.Terminal, r, &config, now), now)
		}
		if turns := m.TurnsOf(r); turns != nil {
			s.listeners[0].displace(turns, r)
		}
	}
}
