package replay

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/version"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// The aspects of a world in which not even a trace of the earlier model may differ.
const (
	castAspect    = "drones or routes"
	flightsAspect = "flights"
)

// checkWorld holds the world that this program makes from a scenario to the recorded one.
// It refuses one that differs, or returns the caveats of flying it.
func (t *Trace) checkWorld(ctx context.Context, scenario *scenarios.Scenario, recorded *outline) ([]string, error) {
	differences := t.worldDifferences(ctx, scenario, recorded)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case t.OfEarlierModel() && !slices.Contains(differences, castAspect) && !slices.Contains(differences, flightsAspect):
		caveat := "the trace was recorded under an earlier model, and its flights are flown again under the corrected physics"
		if len(differences) > 0 {
			caveat += ", which changes its " + strings.Join(differences, ", ")
		}
		return []string{caveat + "; the differences are therefore not the policy's alone, so fly the recorded policy again too"}, nil
	case len(differences) > 0:
		return nil, options.Faultf(t.Path, 0, "this program (skybeam %s) no longer makes the recorded world, which differs in its %s, so a comparison would mislead; "+
			"use the build that made the trace (skybeam %s), or record it again", version.Program, strings.Join(differences, ", "), t.Program)
	case t.Program != version.Program:
		return []string{fmt.Sprintf("the trace is from skybeam %s and this is %s: the world is the same, but the policies may have changed too", t.Program, version.Program)}, nil
	}
	return nil, nil
}

func (t *Trace) worldDifferences(ctx context.Context, scenario *scenarios.Scenario, recorded *outline) []string {
	differences := t.WorldCheck.Differences(scenario.Plan.CheckWorld(t.Seed))
	if !t.hasCastOf(scenario) {
		differences = append(differences, castAspect)
	}
	var kernel sim.Kernel
	present := newOutline(t.Duration)
	w := world.New(scenario.Plan.World(), t.Seed)
	score.RecordWorld(w, &kernel, present)
	for kernel.Now() < t.Duration && ctx.Err() == nil {
		kernel.RunUntil(min(kernel.Now()+sim.Second, t.Duration))
	}
	return append(recorded.differences(present, commanded(w)), differences...)
}

// commanded returns a test for the flights that a policy commands, and for the sight lines that they move.
func commanded(w *world.World) func(subject) bool {
	var nodes []*world.Node
	drones := map[int]bool{}
	for _, f := range w.Fliers() {
		switch {
		case !f.Controlled:
		case f.Node == nil:
			drones[f.Index] = true
		default:
			if nodes = append(nodes, f.Node); f.Kind == traces.StationFlier && w.Stations[f.Index].Backhaul != nil {
				drones[w.Stations[f.Index].Backhaul.Index] = true
			}
		}
	}
	return func(s subject) bool {
		return drones[s.drone] || slices.ContainsFunc(nodes, func(n *world.Node) bool {
			if s.kind == traces.SightLost && s.drone == traces.NoDrone {
				return s.route < len(w.Routes) && w.Routes[s.route].Passes(n)
			}
			return s.kind != traces.Leg && s.kind != traces.BlockerLeg && s.anchor == n.Index
		})
	}
}

// outline sums up a world's flights and blockage in a few integrals over the
// run. Unlike a hash, they barely move when another CPU rounds otherwise.
type outline struct {
	duration sim.Time
	courses  map[subject]*course
}

// subject is a flyer, or a line of sight.
type subject struct {
	aspect               string
	kind                 traces.Kind
	drone, anchor, route int
}

// course is a quantity that changes in straight lines: a position, or in X alone, 1 while a line is blocked.
type course struct {
	since       sim.Time
	value, rate r3.Vec
	// The integrals of the value, and of the value weighted by the share of the run that has passed.
	plain, weighted r3.Vec
	changes         int
}

func newOutline(duration sim.Time) *outline { return &outline{duration, map[subject]*course{}} }

func (*outline) Sample(*traces.Sample) {}

func (o *outline) Event(e *traces.Event) {
	key, value := subject{"blockage", traces.SightLost, e.Drone, e.Node, e.Route}, r3.Vec{}
	switch e.Kind {
	case traces.Leg:
		key.aspect, key.kind, value = flightsAspect, e.Kind, e.Position
	case traces.StationLeg:
		key.aspect, key.kind, value = "flights of stations", e.Kind, e.Position
	case traces.SurfaceLeg, traces.BlockerLeg:
		key.aspect, key.kind, value = "flights of surfaces or blockers", e.Kind, e.Position
	case traces.SightLost, traces.FeedLost:
		value.X = 1
	case traces.SightGained, traces.FeedGained:
	default:
		return
	}
	c := o.courses[key]
	if c == nil {
		c = &course{since: e.At}
		o.courses[key] = c
	}
	*c = c.until(e.At, o.duration)
	c.value, c.rate, c.changes = value, e.Velocity, c.changes+1
}

// until returns the course with its integrals taken up to a time.
func (c course) until(at, duration sim.Time) course {
	span := (at - c.since).Seconds()
	area := r3.Scale(span, r3.Add(c.value, r3.Scale(span/2, c.rate)))
	moment := r3.Add(r3.Scale(c.since.Seconds()+span/2, area), r3.Scale(span*span*span/12, c.rate))
	c.plain, c.weighted, c.since = r3.Add(c.plain, area), r3.Add(c.weighted, r3.Scale(1/duration.Seconds(), moment)), at
	return c
}

// differences returns the aspects in which two outlines differ, sorted, leaving some subjects out.
func (o *outline) differences(other *outline, leftOut func(subject) bool) []string {
	aspects := map[string]bool{}
	for _, courses := range [...]map[subject]*course{o.courses, other.courses} {
		for key := range courses {
			if leftOut(key) {
				continue
			}
			a, b := o.whole(key), other.whole(key)
			// Each edge may move by a microsecond, and a flight by a micrometre.
			slack := 1e-6*float64(1+a.changes) + 1e-9*r3.Norm(a.plain)
			if key.kind != traces.SightLost {
				slack += 1e-6 * o.duration.Seconds()
			}
			if !(math.Max(r3.Norm(r3.Sub(a.plain, b.plain)), r3.Norm(r3.Sub(a.weighted, b.weighted))) <= slack) {
				aspects[key.aspect] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(aspects))
}

func (o *outline) whole(key subject) course {
	if c := o.courses[key]; c != nil {
		return c.until(o.duration, o.duration)
	}
	return course{}
}
