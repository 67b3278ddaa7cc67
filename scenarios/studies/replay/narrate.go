package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// narrator puts episodes in names and words.
type narrator struct {
	*Source
	scenery *scenery
}

// formatOfSweeps is the first that records what a policy does in an outage.
const formatOfSweeps = 3

// hasEveryDecision reports whether those in an outage are all recorded.
func (n narrator) hasEveryDecision() bool {
	return n.Detail >= traces.Decisions || n.Detail == traces.Changes && n.Format >= formatOfSweeps
}

func (n narrator) lacks() []string {
	lacks := append([]string{}, n.Lacks...)
	switch {
	case n.Detail == traces.Summary:
		lacks = append(lacks, "The run was recorded as a summary, which has no probes, and only the decisions that change a route. Record it at the default detail to see the rest.")
	case !n.hasEveryDecision():
		lacks = append(lacks, fmt.Sprintf("A trace of format %d has only the decisions that change a beam, and doesn't say which routes were probed. Record the run again to see the rest.", n.Format))
	case n.Format < formatOfSweeps:
		lacks = append(lacks, fmt.Sprintf("A trace of format %d doesn't say how many probes went to each route. Record the run again to see that.", n.Format))
	}
	if n.scenery.ownRays {
		lacks = append(lacks, "The channel has rays of its own, which the scenario's buildings don't block, so no building is named as a blocker.")
	}
	return lacks
}

func (n narrator) outages(episodes []*episode) []Outage {
	outages := make([]Outage, len(episodes))
	for i, e := range episodes {
		o := &outages[i]
		*o = Outage{
			Drone: e.name, Start: Seconds(e.start), Duration: Seconds(e.end - e.start), Terminal: e.terminal, Position: e.position,
			Cause: slices.MaxFunc(e.causes, func(a, b causeTime) int { return cmp.Compare(a.time, b.time) }).cause.String(),
			Title: n.title(e), OtherBlockers: []Blocker{}, Handoffs: n.handoffs(e),
		}
		if e.lostRoute != traces.NoRoute {
			o.LostRoute = &n.Cast.Routes[e.lostRoute]
		}
		for _, c := range e.causes {
			o.Causes = append(o.Causes, Share{c.cause.String(), Seconds(c.time)})
		}
		slices.SortStableFunc(e.steps.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) }) // a sweep is recorded as its decision lands
		for _, s := range e.steps.steps {
			o.Steps = append(o.Steps, n.step(&s, e.terminal))
		}
		n.findBlockers(o, &e.look)
	}
	return outages
}

// title doesn't pass the part of an outage that lies in a window off as the whole.
func (n narrator) title(e *episode) string {
	who, length := e.name, span((e.end - e.start).Seconds())
	if e.terminal >= n.Cast.Served() {
		who += traces.BackhaulMark
	}
	if e.steps.steps[len(e.steps.steps)-1].kind == unfinished {
		length = "at least " + length
	}
	switch {
	case e.lostRoute == traces.NoRoute:
		return fmt.Sprintf("%s waits for its first link for %s from %s", who, length, instant(e.start))
	case e.began < e.start:
		return fmt.Sprintf("%s, which lost its link on %s at %s, is still out for %s from %s", who, n.Cast.Routes[e.lostRoute], instant(e.began), length, instant(e.start))
	}
	return fmt.Sprintf("%s loses its link on %s for %s from %s", who, n.Cast.Routes[e.lostRoute], length, instant(e.start))
}

// handoffs returns those among an episode's steps that were under way in it.
func (n narrator) handoffs(e *episode) []Handoff {
	handoffs := []Handoff{}
	for i, s := range e.steps.steps {
		if !s.is(traces.HandoffStarted, traces.HandoffCompleted, traces.HandoffFailed) {
			continue
		}
		h := Handoff{Drone: n.Cast.Drones[s.terminal], Start: Seconds(s.at), From: n.Cast.Routes[s.from], To: n.Cast.Routes[s.route], Outcome: pending, PingPong: s.pingPong}
		if s.is(traces.HandoffStarted) {
			if !slices.ContainsFunc(e.steps.steps[i:], func(later step) bool {
				return later.kind == omitted || later.terminal == s.terminal && later.is(traces.HandoffCompleted, traces.HandoffFailed)
			}) {
				handoffs = append(handoffs, h)
			}
		} else if s.at >= e.start {
			h.Start, h.Duration, h.Outcome = Seconds(s.began), new(Seconds(s.at-s.began)), outcomeOf(traces.Kind(s.kind))
			handoffs = append(handoffs, h)
		}
	}
	return handoffs
}

// findBlockers gives an outage its blockers, its side view and its summary.
func (n narrator) findBlockers(o *Outage, l *look) {
	if len(l.hops) == 0 {
		o.InTheWay, o.Summary = "not known", "What was in the way is not known."
		return
	}
	var sentences []string
	for rest := l.hops; len(rest) > 0; {
		hops := rest
		if end := slices.IndexFunc(rest, func(h hop) bool { return h.route != rest[0].route }); end > 0 {
			hops = rest[:end]
		}
		rest = rest[len(hops):]
		blocker, on := n.scenery.blockerOf(hops)
		named := n.hop(on, l)
		if blocker != nil {
			blocker.Hop = named
		}
		if o.SideView == nil {
			o.Blocker, o.SideView = blocker, &SideView{named, n.scenery.skylineOf(on)}
		} else if blocker != nil {
			o.OtherBlockers = append(o.OtherBlockers, *blocker)
		}
		sentences = append(sentences, n.wayOf(hops, blocker, l))
		o.InTheWay = cmp.Or(o.InTheWay, n.inTheWay(hops, blocker, l))
	}
	o.Summary = fmt.Sprintf("At %s, %s.", instant(l.at), sentences[0])
	if len(sentences) > 1 {
		o.Summary += " No other route would do: " + strings.Join(sentences[1:], "; ") + "."
	}
}

func (n narrator) hop(h *hop, l *look) Hop {
	to := n.Cast.Drones[h.terminal]
	if h.to != toTerminal {
		to = n.Cast.Nodes[h.to]
	}
	return Hop{Seconds(l.at), n.Cast.Routes[h.of], n.Cast.Nodes[h.from], to, h.terminal >= n.Cast.Served(), pointOf(h.start), pointOf(h.end)}
}

func pointOf(v r3.Vec) geo.Point { return geo.Point{rounded(v.X), rounded(v.Y), rounded(v.Z)} }

// groundedOn returns the name of a flier on some hops whose battery is empty, if there is one.
func (n narrator) groundedOn(hops []hop, l *look) string {
	for _, h := range hops {
		if n.scenery.nodes[h.from].groundedAt(l.at) {
			return n.Cast.Nodes[h.from]
		}
		if n.scenery.drones[h.terminal].groundedAt(l.at) {
			return n.Cast.Drones[h.terminal]
		}
	}
	return ""
}

func (n narrator) inTheWay(hops []hop, b *Blocker, l *look) string {
	switch grounded := n.groundedOn(hops, l); {
	case grounded != "":
		return "empty battery of " + grounded
	case b == nil && n.scenery.ownRays:
		return "not known"
	case b == nil:
		return "none"
	case b.Kind == MovingBlocker:
		return fmt.Sprintf("%s (moving, %.4g m tall)", b.Name, b.Height)
	}
	return fmt.Sprintf("%s (%.4g m high)", b.Name, b.Height)
}

// wayOf says what kept a route's hops from carrying data, as far as the world tells.
func (n narrator) wayOf(hops []hop, b *Blocker, l *look) string {
	route := "the route " + n.Cast.Routes[hops[0].route]
	switch grounded := n.groundedOn(hops, l); {
	case grounded != "":
		return route + " is out of service, as the battery of " + grounded + " is empty"
	case b == nil && n.scenery.ownRays:
		return "no moving blocker is in the way of " + route
	case b == nil && (l.cause == traces.Blocked || l.cause == traces.NoPath):
		return "nothing is in the way of " + route + ", but it is too weak with any beam"
	case b == nil:
		return "nothing is in the way of " + route
	}
	verb, cost := "cuts", "and no ray passes it"
	if b.Grazes {
		verb = "grazes"
	}
	if !math.IsInf(float64(b.Loss), 0) {
		cost = fmt.Sprintf("and costs %.0f dB", b.Loss)
	}
	if b.Hop.Backhaul {
		route = "the backhaul's route " + b.Hop.Route
	}
	return fmt.Sprintf("%s %s %s between %s and %s, %s", b.describe(), verb, route, b.Hop.From, b.Hop.To, cost)
}

func (b *Blocker) describe() string {
	if b.Kind == MovingBlocker {
		return fmt.Sprintf("the moving blocker “%s”, %.4g m tall,", b.Name, b.Height)
	}
	return fmt.Sprintf("the building “%s”, %.4g m high,", b.Name, b.Height)
}
