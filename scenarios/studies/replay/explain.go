package replay

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
	"github.com/skybeam-sim/skybeam/traces/tracefile"
)

// Source is what an [Explainer] must know of a run beside its records.
type Source struct {
	Cast   traces.Cast
	Plan   *entities.Plan // nil if the scenario can't be loaded
	Detail traces.Detail
	Format int      // of its trace
	Lacks  []string // what is already known to be missing
}

// SourceOf returns that of a run which this program flies, at a level of detail or at 0 for the default.
func SourceOf(plan *entities.Plan, detail traces.Detail) Source {
	return Source{Cast: plan.Cast(), Plan: plan, Detail: cmp.Or(detail, traces.Changes), Format: tracefile.Format}
}

// Explainer is the [traces.Sink] that explains the longest outages. Its memory doesn't grow with the run.
//
// A sample arrives when it ends, and an event when it happens. So a terminal's events wait for its next sample,
// which says whether they fell in an outage.
type Explainer struct {
	source    Source
	part      Part
	scenery   *scenery
	terminals []terminal
	grounded  map[int]bool // by flier

	outages, accesses ranking
}

// terminal is what is known of one so far.
type terminal struct {
	*attachment
	since   sim.Time // when its outage began, or -1 while it is connected
	handoff step     // the start of its last
	failed  sim.Time // when its link last did
	waiting []step   // for its next sample, after the few that would lead up to an outage
	open    episode  // under way if it has a length
}

// episode is an [Outage] before it is put in words.
type episode struct {
	terminal   int
	name       string
	start, end sim.Time
	began      sim.Time // which may be before the part
	position   r3.Vec
	lostRoute  int
	causes     []causeTime // in the order in which they first appear
	steps      stepLog
	look       look
}

type causeTime struct {
	cause traces.Cause
	time  sim.Time
}

// NewExplainer returns one that explains so many outages in a part of a run, and as many first accesses. That must be at least one.
func NewExplainer(source Source, part Part, wanted int) *Explainer {
	x := &Explainer{
		source: source, part: part, scenery: newScenery(&source), grounded: map[int]bool{},
		outages: ranking{wanted: wanted}, accesses: ranking{wanted: wanted},
	}
	for i := range x.scenery.attachments {
		x.terminals = append(x.terminals, terminal{attachment: &x.scenery.attachments[i], failed: -1})
	}
	return x
}

func (x *Explainer) wants(terminal int) bool {
	return x.part.Drone == traces.NoDrone || x.part.Drone == terminal
}

// Sample implements [traces.Sink].
func (x *Explainer) Sample(s *traces.Sample) {
	t := &x.terminals[s.Drone]
	if s.Cause == traces.Connected {
		t.since = -1
	} else if t.since < 0 {
		t.since = s.Start
	}
	inside := x.wants(s.Drone) && s.End > x.part.From && s.Start < x.part.To
	if inside && s.Cause != traces.Connected {
		x.extend(t, s)
	} else {
		if t.open.end > t.open.start {
			x.close(t, s)
		}
		t.waiting = leadIn(t.waiting, min(s.End, x.part.To))
	}
	if s.Route != traces.NoRoute {
		t.route = s.Route
	}
	if s.Cause == traces.Connected {
		t.served = s.Route
	}
}

// extend adds a sample to its terminal's outage.
func (x *Explainer) extend(t *terminal, s *traces.Sample) {
	o, start, end := &t.open, max(s.Start, x.part.From), min(s.End, x.part.To)
	if o.end == o.start {
		*o = episode{
			terminal: s.Drone, name: x.source.Cast.Drones[s.Drone], start: start, end: start, began: t.since, lostRoute: t.served, position: x.scenery.drones[s.Drone].at(start),
			causes: o.causes[:0], steps: stepLog{steps: o.steps.steps[:0]}, look: look{hops: o.look.hops[:0]},
		}
		if t.waiting = leadIn(t.waiting, start); t.since < start {
			o.steps.add(step{kind: earlier, at: t.since, terminal: s.Drone})
		}
	}
	x.absorb(t, s, start)
	phase := step{kind: causeStep, at: start, until: end, terminal: s.Drone, route: s.Route, cause: s.Cause}
	if start == s.Start {
		phase.snapshot(&s.Snapshot)
	}
	o.steps.addCause(phase)
	x.absorb(t, s, end-1)

	place := slices.IndexFunc(o.causes, func(c causeTime) bool { return c.cause == s.Cause })
	if place < 0 {
		place, o.causes = len(o.causes), append(o.causes, causeTime{cause: s.Cause})
	}
	o.causes[place].time += end - start
	x.scenery.examine(o, s, t.since == s.Start, start, end)
	o.end = end
}

// absorb moves the waiting steps up to an instant into the terminal's outage, less the sight lines that don't matter to a sample.
func (x *Explainer) absorb(t *terminal, s *traces.Sample, until sim.Time) {
	taken := 0
	for ; taken < len(t.waiting) && t.waiting[taken].at <= until; taken++ {
		next := &t.waiting[taken]
		if !next.is(traces.SightLost, traces.SightGained) || x.scenery.endsAny(next.node, t.served, t.route, s.Route, s.BestRoute) {
			t.open.steps.add(*next)
		}
	}
	t.waiting = slices.Delete(t.waiting, 0, taken)
}

// close ends a terminal's outage, given the sample that follows it if there is one.
func (x *Explainer) close(t *terminal, next *traces.Sample) {
	o := &t.open
	last := step{kind: unfinished, at: o.end, terminal: o.terminal}
	if next != nil && next.Cause == traces.Connected && next.Route != traces.NoRoute {
		x.absorb(t, next, o.end)
		last.kind, last.route = restored, next.Route
		last.snapshot(&next.Snapshot)
	}
	o.steps.add(last)
	if o.lostRoute == traces.NoRoute {
		x.accesses.offer(o)
	} else {
		x.outages.offer(o)
	}
	o.start = o.end
}

// Event implements [traces.Sink].
func (x *Explainer) Event(e *traces.Event) {
	switch e.Kind {
	case traces.Leg, traces.StationLeg, traces.SurfaceLeg, traces.BlockerLeg:
		x.scenery.turn(e)
	case traces.SightLost, traces.SightGained, traces.Sweep, traces.CommandLost:
		x.tell(stepOf(e))
	case traces.Decision:
		decision := stepOf(e)
		decision.offBy = r3.Norm(r3.Sub(e.Seen.Position, x.scenery.drones[e.Drone].at(e.At)))
		x.tell(decision)
	case traces.HandoffStarted, traces.PingPong, traces.HandoffCompleted, traces.HandoffFailed, traces.LinkFailure:
		x.followHandoff(&x.terminals[e.Drone], e)
	case traces.FeedLost, traces.FeedGained:
		x.tellAll(stepOf(e), func(route int) bool { return route == e.Route })
	case traces.Battery:
		if e.Value <= 0 && !x.grounded[e.Node] {
			x.grounded[e.Node] = true
			x.ground(e)
		}
	default:
	}
}

func (x *Explainer) followHandoff(t *terminal, e *traces.Event) {
	next := stepOf(e)
	switch e.Kind {
	case traces.HandoffStarted:
		t.handoff = next
	case traces.PingPong:
		t.handoff.pingPong = true
		return
	case traces.LinkFailure:
		t.failed = e.At
	default:
		next.from, next.began, next.pingPong, next.withLink = t.handoff.from, t.handoff.at, t.handoff.pingPong, t.failed == e.At
	}
	x.tell(next)
}

func (x *Explainer) ground(e *traces.Event) {
	flier := x.source.Cast.Fliers[e.Node]
	if x.scenery.ground(flier, e.At); flier.Kind == traces.DroneFlier {
		x.await(flier.Index, stepOf(e))
		return
	}
	x.tellAll(stepOf(e), func(route int) bool { return x.scenery.passes(route, flier.Index) })
}

// tell hands a step to its terminal. That of a backhaul goes to those behind it too, unless it is only a change of beam.
func (x *Explainer) tell(next step) {
	x.await(next.terminal, next)
	if next.terminal >= x.source.Cast.Served() && (!next.is(traces.Decision) || next.reroutes()) {
		x.tellAll(next, func(route int) bool { return x.scenery.isBehind(route, next.terminal) })
	}
}

// tellAll hands a step to the terminals whose last route it concerns.
func (x *Explainer) tellAll(next step, concerns func(route int) bool) {
	for i := range x.terminals {
		if route := x.terminals[i].route; route != traces.NoRoute && concerns(route) {
			x.await(i, next)
		}
	}
}

func (x *Explainer) await(terminal int, next step) {
	if t := &x.terminals[terminal]; x.wants(terminal) && next.at <= x.part.To {
		place := len(t.waiting)
		for place > 0 && next.before(&t.waiting[place-1]) {
			place--
		}
		t.waiting = slices.Insert(t.waiting, place, next)
	}
}

// Finish ends the outages that are under way, and returns the explanation. Call it once.
func (x *Explainer) Finish() *Explanation {
	for i := range x.terminals {
		if t := &x.terminals[i]; t.open.end > t.open.start {
			x.close(t, nil)
		}
	}
	words := narrator{&x.source, x.scenery}
	return &Explanation{
		Outages: words.outages(x.outages.longest()), FirstAccesses: words.outages(x.accesses.longest()),
		OutageCount: x.outages.count, FirstAccessCount: x.accesses.count, Lacks: words.lacks(),
	}
}

// ranking keeps the longest episodes, in memory that grows only with how many are wanted.
type ranking struct {
	wanted, count int
	kept          []*episode // in order up to the wanted, once there have been more
	full          bool
}

func compareEpisodes(a, b *episode) int {
	return cmp.Or(cmp.Compare(b.end-b.start, a.end-a.start), cmp.Compare(a.start, b.start), cmp.Compare(a.name, b.name))
}

// offer copies an episode that may be among the longest.
func (r *ranking) offer(o *episode) {
	if r.count++; r.full && compareEpisodes(o, r.kept[r.wanted-1]) > 0 {
		return
	}
	own := *o
	own.causes, own.steps.steps, own.look.hops = slices.Clone(o.causes), slices.Clone(o.steps.steps), slices.Clone(o.look.hops)
	if r.kept = append(r.kept, &own); len(r.kept)/2 >= r.wanted {
		r.kept, r.full = r.longest(), true
	}
}

func (r *ranking) longest() []*episode {
	slices.SortFunc(r.kept, compareEpisodes)
	return r.kept[:min(len(r.kept), r.wanted)]
}
