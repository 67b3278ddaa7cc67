package score

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Recorder emits the records of a world, which no policy changes.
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
	r.recordScenery()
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
	r.eachLeg(func(now sim.Time) mobility.Leg { return *t.Leg(now) }, func(position, velocity r3.Vec) {
		r.recordNow(t.Index, traces.Event{Kind: traces.Leg, Position: position, Velocity: velocity, Value: propulsionPower(t.Mass, velocity)})
	})
}

// recordScenery does the same for flying stations, surfaces and blockers, from tracks of its own.
func (r *Recorder) recordScenery() {
	follow := func(kind traces.Kind, index int, track mobility.Track) {
		r.eachLeg(track.LegAt, func(position, velocity r3.Vec) {
			r.recordNow(traces.NoDrone, traces.Event{Kind: kind, Node: index, Position: position, Velocity: velocity})
		})
	}
	w := r.world
	for i := range w.Plan.Stations {
		if station := &w.Plan.Stations[i]; station.Spec.Mobility != nil {
			follow(traces.StationLeg, i, station.NewTrack(w.Seed))
		}
	}
	for i := range w.Plan.Surfaces {
		follow(traces.SurfaceLeg, w.Surfaces[i].Index, w.Plan.Surfaces[i].NewTrack(w.Seed))
	}
	for i := range w.Plan.Blockers {
		follow(traces.BlockerLeg, i, w.Plan.Blockers[i].NewTrack(w.Seed))
	}
}

func (r *Recorder) eachLeg(legAt func(sim.Time) mobility.Leg, record func(position, velocity r3.Vec)) {
	var next func()
	next = func() {
		now := r.clock.Now()
		leg := legAt(now)
		record(leg.Position(now), leg.Velocity)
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
