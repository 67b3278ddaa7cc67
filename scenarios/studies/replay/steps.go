package replay

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// stepKind is a [traces.Kind], or one of those that follow them.
type stepKind uint8

const (
	causeStep  stepKind = stepKind(len(traces.KindNames)) + iota // a stretch with one cause and route
	earlier                                                      // the outage began before the window
	omitted                                                      // stands for steps that there is no room for
	restored                                                     // the link is back
	unfinished                                                   // the run or the window ends first
)

var stepNames = append(traces.KindNames[:], "cause", "earlier", "omitted", "restored", "unfinished")

// step is a [Step] before it is put in words.
type step struct {
	at, until sim.Time
	began     sim.Time // of the handoff that it ends
	terminal  int      // whose it is
	count     int
	kind      stepKind
	cause     traces.Cause

	route, from, beam, level, node int
	probes, heard, changes         int
	value                          float64 // a reading or an SNR in dB, or a decision's latency

	measured bool // it has SNRs: value, and best on the route from
	best     float64

	told       bool // the policy was given a report
	reported   r3.Vec
	age, offBy float64

	pingPong, withLink bool // of a handoff: it returns too soon; it failed as the link did
}

func stepOf(e *traces.Event) step {
	s := step{
		kind: stepKind(e.Kind), at: e.At, until: e.At, terminal: e.Drone, count: 1, route: e.Route, from: e.From, beam: e.Beam, level: e.Level, node: e.Node,
		probes: e.Probes, heard: e.Seen.Heard, value: e.Value, told: e.Seen.Told, reported: e.Seen.Position, age: e.Seen.Age, best: e.Seen.Strongest,
	}
	if e.Changed {
		s.changes = 1
	}
	return s
}

func (s *step) snapshot(of *traces.Snapshot) {
	s.measured, s.value, s.best, s.from = of.Taken, of.ServingSNR, of.BestSNR, of.BestRoute
}

func (s *step) is(kinds ...traces.Kind) bool { return slices.Contains(kinds, traces.Kind(s.kind)) }

func (s *step) reroutes() bool { return s.is(traces.Decision) && s.changes > 0 && s.route != s.from }

// before orders steps by time. At one instant a decision follows its sweeps, and precedes the handoff that it starts, which is recorded first.
func (s *step) before(other *step) bool {
	rank := func(s *step) int {
		if s.is(traces.HandoffStarted, traces.HandoffCompleted) || s.is(traces.HandoffFailed) && !s.withLink {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(s.at, other.at), cmp.Compare(rank(s), rank(other))) < 0
}

// repeats reports whether steps like this one are summed up while nothing else happens.
func (s *step) repeats() bool {
	return s.is(traces.Sweep, traces.CommandLost) || s.is(traces.Decision) && !s.reroutes()
}

func (s *step) take(next *step) {
	sum := *s
	switch {
	case s.is(traces.Sweep) && next.value > s.value, s.is(traces.Decision) && (next.changes > 0 || s.changes == 0):
		*s = *next
	}
	s.at, s.until, s.count, s.changes = sum.at, next.until, sum.count+next.count, sum.changes+next.changes
	if s.is(traces.Sweep) {
		s.probes, s.heard = sum.probes+next.probes, sum.heard+next.heard
	}
}

// An outage keeps its first and last steps, and a few from shortly before it.
const (
	firstSteps, lastSteps = 40, 20
	leadSteps             = 6
	leadTime              = 500 * sim.Millisecond
)

// leadIn drops the steps before an instant, but for those that would tell how an outage at that instant came about.
func leadIn(steps []step, at sim.Time) []step {
	kept, led, decided := len(steps), 0, false
	var cleared uint64 // a bit for each node that a later step brings into sight; one that is shared only drops a step
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		if s.at < at {
			if s.is(traces.SightGained) {
				cleared |= 1 << (s.node % 64)
			}
			ofBeam, stillHolds := s.is(traces.Decision) && !s.reroutes(), s.is(traces.SightLost) && cleared&(1<<(s.node%64)) == 0
			if led == leadSteps || s.at < at-leadTime && !stillHolds || ofBeam && (decided || s.changes == 0) {
				continue
			}
			led, decided = led+1, decided || s.is(traces.Decision)
		}
		kept--
		steps[kept] = *s
	}
	return slices.Delete(steps, 0, kept)
}

// stepLog is an outage's steps, in bounded memory.
type stepLog struct {
	steps []step
	sums  int // how many of the last steps may take in more like them
}

func (l *stepLog) add(next step) {
	if !next.repeats() {
		l.sums = 0
		l.append(&next)
		return
	}
	for i := len(l.steps) - l.sums; i < len(l.steps); i++ {
		if s := &l.steps[i]; s.kind == next.kind && s.terminal == next.terminal && (s.route == next.route || s.is(traces.Decision)) {
			s.take(&next)
			return
		}
	}
	l.sums = min(l.sums+1, lastSteps)
	l.append(&next)
}

// addCause lengthens the last stretch, if the next one only goes on with it.
func (l *stepLog) addCause(next step) {
	for i := len(l.steps) - 1; i >= 0; i-- {
		if s := &l.steps[i]; s.kind == causeStep {
			if s.until == next.at && s.cause == next.cause && s.route == next.route {
				s.until = next.until
				return
			}
			break
		}
	}
	l.add(next)
}

func (l *stepLog) append(next *step) {
	if l.steps = append(l.steps, *next); len(l.steps) <= firstSteps+1+lastSteps {
		return
	}
	gap := &l.steps[firstSteps]
	if gap.kind != omitted {
		*gap = step{kind: omitted, at: gap.at, terminal: gap.terminal, count: 1}
	}
	gap.until, gap.count = l.steps[firstSteps+2].at, gap.count+1
	l.steps = slices.Delete(l.steps, firstSteps+1, firstSteps+2)
}
