package score

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// separationMonitor follows how near each controlled flier comes to the others and to buildings. Between two steps all
// are taken to fly straight. They are kept in order along x, so that each looks only at its neighbours.
type separationMonitor struct {
	*Recorder
	limits control.Separation
	aloft  []*aloft
}

// aloft is anything that flies.
type aloft struct {
	*world.Body
	from, to r3.Vec // its true positions at the last two steps

	flier   int          // its place among the fliers if it is controlled, or −1
	closest traces.Event // in this second
	inside  bool         // a building
	// The others that it is too near at this step and was at the last, with whether they have collided.
	near, wasNear map[*aloft]bool
}

// lookRound is the metres within which buildings count for a flier's separation.
const lookRound = 100

func (k *Scorer) newSeparationMonitor(limits control.Separation) *separationMonitor {
	places := map[*world.Body]int{}
	for place, f := range k.fliers {
		if f.Controlled {
			places[f.Body] = place
		}
	}
	if len(places) == 0 {
		return nil
	}
	m := &separationMonitor{Recorder: k.Recorder, limits: limits}
	add := func(b *world.Body) {
		a := &aloft{Body: b, to: b.State(0).Position, flier: -1, closest: traces.Event{Value: math.Inf(1)}}
		if place, controlled := places[b]; controlled {
			a.flier, a.near, a.wasNear = place, map[*aloft]bool{}, map[*aloft]bool{}
		}
		if b.Aircraft != nil {
			m.aloft = append(m.aloft, a)
		}
	}
	for _, n := range k.world.Nodes {
		add(&n.Body)
	}
	for _, t := range k.world.Terminals[:len(k.world.Plan.Terminals)] {
		add(&t.Body)
	}
	return m
}

func (m *separationMonitor) step() {
	now, stride := m.clock.Now(), 0.0
	if now%sim.Second == 0 || slices.ContainsFunc(m.aloft, func(a *aloft) bool { return a.Grounded(now) }) {
		m.flush()
		m.aloft = slices.DeleteFunc(m.aloft, func(a *aloft) bool { return a.Grounded(now) })
	}
	for _, a := range m.aloft {
		a.from, a.to = a.to, a.State(now).Position
		stride = max(stride, math.Abs(a.to.X-a.from.X))
	}
	slices.SortStableFunc(m.aloft, func(a, b *aloft) int { return cmp.Compare(a.to.X, b.to.X) })
	for i, a := range m.aloft {
		if a.flier < 0 {
			continue
		}
		a.near, a.wasNear = a.wasNear, a.near
		clear(a.near)
		m.meetBuildings(a, now)
		for _, way := range [...]int{-1, 1} {
			for j := i + way; 0 <= j && j < len(m.aloft) && math.Abs(m.aloft[j].to.X-a.to.X)-2*stride < max(a.closest.Value, float64(m.limits.NearMiss)); j += way {
				m.meet(a, m.aloft[j], now)
			}
		}
	}
}

func (m *separationMonitor) meetBuildings(a *aloft, now sim.Time) {
	reach := min(lookRound, max(a.closest.Value, 1))
	margin := max(0, m.world.Plan.City.Margin(a.to, reach))
	if margin < min(reach, a.closest.Value) {
		a.closest = traces.Event{At: now, Position: a.to, Value: margin}
	}
	if margin == 0 && !a.inside {
		m.note(a, traces.Collision, traces.Event{At: now, Position: a.to})
	}
	a.inside = margin == 0
}

func (m *separationMonitor) meet(a, other *aloft, now sim.Time) {
	start := r3.Sub(other.from, a.from)
	change, part := r3.Sub(r3.Sub(other.to, a.to), start), 1.0
	if change != (r3.Vec{}) {
		part = max(0, min(1, -r3.Dot(start, change)/r3.Norm2(change)))
	}
	distance := geo.Length(r3.Add(start, r3.Scale(part, change)))
	if distance >= max(a.closest.Value, float64(m.limits.NearMiss)) {
		return
	}
	approach := traces.Event{At: now - sim.Time((1-part)*float64(mobility.Step)), Position: r3.Add(a.from, r3.Scale(part, r3.Sub(a.to, a.from))), Value: distance}
	if distance < a.closest.Value {
		a.closest = approach
	}
	if distance >= float64(m.limits.NearMiss) {
		return
	}
	collided, wasNear := a.wasNear[other]
	if !wasNear {
		m.note(a, traces.NearMiss, approach)
	}
	if a.near[other] = collided || distance < float64(m.limits.Collision); a.near[other] && !collided {
		m.note(a, traces.Collision, approach)
	}
}

func (m *separationMonitor) note(a *aloft, kind traces.Kind, event traces.Event) {
	event.Kind, event.Drone, event.Node = kind, traces.NoDrone, a.flier
	m.Record(event)
}

// flush records each controlled flier's closest approach since the last flush.
func (m *separationMonitor) flush() {
	if m == nil {
		return
	}
	for _, a := range m.aloft {
		if !math.IsInf(a.closest.Value, 1) {
			m.note(a, traces.Separation, a.closest)
			a.closest.Value = math.Inf(1)
		}
	}
}
