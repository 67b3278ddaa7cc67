package score

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// Recorder emits the records of a world, which no link policy changes.
type Recorder struct {
	world *world.World
	clock sim.Scheduler
	sink  traces.Sink
	event traces.Event
}

// NewRecorder returns a recorder that has scheduled nothing.
func NewRecorder(w *world.World, clock sim.Scheduler, sink traces.Sink) *Recorder {
	return &Recorder{world: w, clock: clock, sink: sink}
}

// RecordWorld schedules the records of a world's flights and blockage edges alone.
// With no link to evaluate, that is far quicker than a run.
func RecordWorld(w *world.World, clock sim.Scheduler, sink traces.Sink) {
	r := NewRecorder(w, clock, sink)
	r.recordNodes()
	r.recordBlockers()
	for _, t := range w.Terminals {
		r.RecordFlight(t)
		w.WatchTerminal(clock, t, func(n *world.Node, blocked bool) { r.RecordEdge(t, n, blocked) })
	}
	w.WatchFeeds(clock, r.RecordFeedEdge)
}

// Record hands an event to the sink.
func (r *Recorder) Record(event traces.Event) {
	r.event = event // a field, so that handing the sink its address allocates nothing
	r.sink.Event(&r.event)
}

// recordNow records a terminal's event of this instant.
func (r *Recorder) recordNow(terminal int, event traces.Event) {
	event.At, event.Drone = r.clock.Now(), terminal
	r.Record(event)
}

// RecordFlight schedules a record of each straight piece of a terminal's flight, with the power of its propulsion.
func (r *Recorder) RecordFlight(t *world.Terminal) {
	if t.Relay != nil { // the station has paid for that
		r.eachLeg(func(now sim.Time) mobility.Leg { return *t.Leg(now) }, traces.Event{Kind: traces.Leg, Drone: t.Index}, nil)
		return
	}
	r.recordBody(&t.Body, traces.Event{Kind: traces.Leg, Drone: t.Index}, "drone", t.Name)
}

// recordNodes does the same for the stations that fly, and for all surfaces.
func (r *Recorder) recordNodes() {
	for _, station := range r.world.Stations {
		if station.Aircraft != nil {
			r.recordBody(&station.Body, traces.Event{Kind: traces.StationLeg, Drone: traces.NoDrone, Node: station.Index}, "station", station.Name)
		}
	}
	for _, surface := range r.world.Surfaces {
		r.recordBody(&surface.Body, traces.Event{Kind: traces.SurfaceLeg, Drone: traces.NoDrone, Node: surface.Index}, "surface", surface.Name)
	}
}

// recordBody also raises a caveat at the first leg that is beyond the body's airframe.
func (r *Recorder) recordBody(b *world.Body, leg traces.Event, kind, name string) {
	checked := b.Aircraft != nil && b.Aircraft.Checked
	r.eachLeg(func(now sim.Time) mobility.Leg { return *b.Leg(now) }, leg, func(e *traces.Event) {
		if e.Value = b.Watts(e.At); !checked || b.Grounded(e.At) {
			return
		}
		if why := b.Aircraft.Exceeds(b.Aircraft.Air(e.Velocity)); why != "" {
			r.world.AddCaveat(fmt.Sprintf("%s %q is given a flight that it could not fly: it %s", kind, name, why))
			checked = false
		}
	})
}

// recordBlockers does the same for blockers, from tracks of its own.
func (r *Recorder) recordBlockers() {
	for i := range r.world.Plan.Blockers {
		r.eachLeg(r.world.Plan.Blockers[i].NewTrack(r.world.Seed).LegAt, traces.Event{Kind: traces.BlockerLeg, Drone: traces.NoDrone, Node: i}, nil)
	}
}

// recordFacings schedules a record of each panel that turns, as its controller knows it, at the start and then once a sample period if it has turned.
func (r *Recorder) recordFacings(nodes []*world.Node) {
	for _, n := range nodes {
		if !n.Turns() {
			continue
		}
		var before, last traces.Event
		sim.Every(r.clock, traces.SamplePeriod, func() {
			const least = 1e-3 // radians
			e := traces.Event{At: r.clock.Now(), Kind: traces.Facing, Drone: traces.NoDrone, Node: n.Index, Position: n.Panels[0].Facing(r.clock.Now()).Normal}
			if geo.Length(r3.Sub(e.Position, last.Position)) > least {
				if before.At > last.At { // where it stood until this turn
					r.Record(before)
				}
				r.Record(e)
				last = e
			}
			before = e
		})
	}
}

func (r *Recorder) eachLeg(legAt func(sim.Time) mobility.Leg, event traces.Event, complete func(*traces.Event)) {
	var next func()
	next = func() {
		now := r.clock.Now()
		leg := legAt(now)
		if event.At, event.Position, event.Velocity = now, leg.Position(now), leg.Velocity; complete != nil {
			complete(&event)
		}
		r.Record(event)
		r.clock.After(leg.End-now, next)
	}
	r.clock.After(0, next)
}

// RecordEdge records that a terminal has lost or gained sight of a node.
func (r *Recorder) RecordEdge(t *world.Terminal, n *world.Node, blocked bool) {
	kind := traces.SightGained
	if blocked {
		kind = traces.SightLost
	}
	r.recordNow(t.Index, traces.Event{Kind: kind, Node: n.Index})
}

// RecordFeedEdge records the same between a route's station and its last surface.
func (r *Recorder) RecordFeedEdge(route *world.Route, blocked bool) {
	kind := traces.FeedGained
	if blocked {
		kind = traces.FeedLost
	}
	r.recordNow(traces.NoDrone, traces.Event{Kind: kind, Route: route.Index})
}
