package world

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// sightMonitor turns the blockage edges between two bodies into events at their own times.
type sightMonitor struct {
	clock    sim.Scheduler
	from, to *Body
	sight    *geo.Sight
	blocked  bool
	onEdge   func(blocked bool)
	again    func()
}

// lookAhead bounds one search for an edge, so that a short run doesn't pay for a long leg.
const lookAhead = 5 * sim.Second

// WatchTerminal calls onEdge whenever a terminal loses or gains sight of a node, and at once for those that start out of sight.
func (w *World) WatchTerminal(clock sim.Scheduler, t *Terminal, onEdge func(n *Node, blocked bool)) {
	for _, n := range w.Nodes {
		if !t.Carries(n) {
			w.watch(clock, &n.Body, &t.Body, func(blocked bool) { onEdge(n, blocked) })
		}
	}
}

// WatchFeeds does the same for the way from each route's station to its last surface.
func (w *World) WatchFeeds(clock sim.Scheduler, onEdge func(r *Route, blocked bool)) {
	for _, r := range w.Routes {
		cut := 0 // of its hops
		for _, hop := range r.Hops {
			w.watch(clock, &hop.From.Body, &hop.To.Body, func(blocked bool) {
				if !blocked {
					cut--
				}
				if cut == 0 {
					onEdge(r, blocked)
				}
				if blocked {
					cut++
				}
			})
		}
	}
}

// watch calls onEdge at each edge from now on, and at once if the two start out of sight.
func (w *World) watch(clock sim.Scheduler, from, to *Body, onEdge func(blocked bool)) {
	if len(w.Plan.City.Buildings()) == 0 {
		return
	}
	m := &sightMonitor{clock: clock, from: from, to: to, sight: w.Plan.City.NewSight(), onEdge: onEdge}
	m.again = m.look
	clock.After(0, m.again)
}

func (m *sightMonitor) look() {
	now := m.clock.Now()
	a, b := m.from.State(now).Planned, m.to.State(now).Planned
	if blocked := m.sight.Blocked(a, b); blocked != m.blocked {
		m.blocked = blocked
		m.onEdge(blocked)
	}
	wait := min(m.from.leg.End, m.to.leg.End) - now
	if m.from.leg.Velocity != (r3.Vec{}) || m.to.leg.Velocity != (r3.Vec{}) {
		wait = min(wait, lookAhead)
		if delay, found := m.sight.NextEdge(a, m.from.leg.Velocity, b, m.to.leg.Velocity, wait); found {
			wait = min(wait, m.sharpen(now, delay))
		}
	}
	m.clock.After(max(wait, sim.Nanosecond), m.again)
}

// sharpen takes back the nanoseconds by which an edge is found late, if they
// hold a whole microsecond. A frame falls there whenever the geometry is in
// round numbers, and would see the new state before the event told of it.
func (m *sightMonitor) sharpen(now, delay sim.Time) sim.Time {
	late := (now + delay) % sim.Microsecond
	if at := now + delay - late; late < 10*sim.Nanosecond && at > now &&
		m.sight.Blocked(m.from.leg.Position(at), m.to.leg.Position(at)) != m.blocked {
		return delay - late
	}
	return delay
}
