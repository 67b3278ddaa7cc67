package mac

import (
	"cmp"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/link"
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
func startSweeps(due []*Account) {
	EachSweep(due, func(a *Account) (*Cell, []policies.Beam) { return a.Cell(), a.ordered }, func(alike []*Account) {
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

// EachSweep sorts orders of probes, and visits each set that one sweep serves: of one cell, and with equal lists.
func EachSweep[Order any](orders []Order, of func(Order) (*Cell, []policies.Beam), visit func(alike []Order)) {
	if len(orders) == 1 {
		visit(orders)
		return
	}
	compare := func(a, b Order) int {
		cellA, probesA := of(a)
		cellB, probesB := of(b)
		return cmp.Or(cellA.Station.Index-cellB.Station.Index, compareProbes(probesA, probesB))
	}
	slices.SortStableFunc(orders, compare)
	for len(orders) > 0 {
		alike := 1
		for alike < len(orders) && compare(orders[0], orders[alike]) == 0 {
			alike++
		}
		visit(orders[:alike])
		orders = orders[alike:]
	}
}

func compareProbes(a, b []policies.Beam) int {
	if len(a) != len(b) || &a[0] == &b[0] {
		return len(a) - len(b)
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
	m.clock.After(sim.Seconds(airtime.Seconds()/share), s.listen)
}

func (s *sweep) endBurst() {
	m := s.mac
	now := m.clock.Now()
	for _, beam := range s.burst {
		r := m.medium.World.Routes[beam.Route]
		config := link.ConfigOf(r, beam, now)
		for _, a := range s.listeners {
			a.read(r, beam, &config, now)
		}
		if turns := m.TurnsOf(r); turns != nil {
			s.listeners[0].displace(turns, r)
		}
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
