package replay

import (
	"fmt"
	"math"
	"strconv"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// step names a step of a terminal's outage, and puts it in words.
func (n narrator) step(s *step, terminal int) Step {
	named := Step{Time: Seconds(s.at), Kind: stepNames[s.kind], Text: n.sentence(s)}
	if s.until > s.at {
		named.Until = new(Seconds(s.until))
	}
	if s.count > 1 {
		named.Count = s.count
	}
	if s.terminal != terminal && s.terminal != traces.NoDrone && s.kind != omitted {
		named.Drone = n.Cast.Drones[s.terminal]
		named.Text = "Backhaul of " + named.Drone + ": " + named.Text
	}
	if routeless := s.kind == earlier || s.kind == omitted || s.kind == unfinished || s.is(traces.SightLost, traces.SightGained, traces.Battery); !routeless && s.route != traces.NoRoute {
		named.Route = n.Cast.Routes[s.route]
	}
	switch {
	case s.kind == causeStep:
		named.Cause = s.cause.String()
	case s.is(traces.Sweep):
		named.Probes = &Probes{s.probes, s.heard, traces.Figure(rounded(s.value))}
	case s.is(traces.Decision):
		named.Decided = choiceOf(s)
	}
	return named
}

func choiceOf(s *step) *Choice {
	c := &Choice{Changes: s.changes, Level: s.level, Latency: s.value, ReportAge: traces.Figure(math.NaN()), ReportError: traces.Figure(math.NaN())}
	if s.route != traces.NoRoute {
		c.Beam = new(s.beam)
	}
	if s.told {
		c.Reported, c.ReportAge, c.ReportError = new(pointOf(s.reported)), traces.Figure(s.age), traces.Figure(rounded(s.offBy))
	}
	return c
}

func (n narrator) sentence(s *step) string {
	switch s.kind {
	case causeStep:
		return n.causeSentence(s)
	case earlier:
		return "The outage begins, before the window."
	case omitted:
		return fmt.Sprintf("%d steps are left out; replay shows them with --from and --to.", s.count)
	case restored:
		return fmt.Sprintf("The link is up on %s, with an SNR of %s.", n.Cast.Routes[s.route], decibels(s.value))
	case unfinished:
		return "There is still no link as the records end."
	}
	switch traces.Kind(s.kind) {
	case traces.SightLost:
		return "A building comes into the line of sight to " + n.Cast.Nodes[s.node] + "."
	case traces.SightGained:
		return "The line of sight to " + n.Cast.Nodes[s.node] + " is clear again."
	case traces.FeedLost:
		return "A building comes between the station and the last surface of " + n.Cast.Routes[s.route] + "."
	case traces.FeedGained:
		return "The way to the last surface of " + n.Cast.Routes[s.route] + " is clear again."
	case traces.Battery:
		return "The battery of " + n.Cast.Fliers[s.node].Name + " runs out."
	case traces.LinkFailure:
		return "Radio link failure is declared on " + n.Cast.Routes[s.route] + "."
	case traces.CommandLost:
		return fmt.Sprintf("The command to take %s is lost%s.", n.Cast.Routes[s.route], times(s.count))
	case traces.Sweep:
		return n.sweepSentence(s)
	case traces.Decision:
		return n.decisionSentence(s) + knowledge(s)
	default:
		return n.handoffSentence(s)
	}
}

var causeTitles = [...]string{
	traces.NoPath: "No path", traces.Switching: "Switching", traces.Blocked: "Blocked", traces.Misaligned: "Misaligned", traces.Interference: "Interference", traces.Access: "First access",
}

func (n narrator) causeSentence(s *step) string {
	text := causeTitles[s.cause] + " for " + span((s.until - s.at).Seconds())
	if s.route == traces.NoRoute {
		text += ", with no route."
	} else {
		text += ", on " + n.Cast.Routes[s.route] + "."
	}
	switch {
	case !s.measured:
		return text
	case s.from == traces.NoRoute:
		return text + " At first no route has a signal."
	}
	best := fmt.Sprintf("best beam, on %s, would give %s.", n.Cast.Routes[s.from], decibels(s.best))
	switch {
	case s.route == traces.NoRoute || s.cause == traces.Switching || s.cause == traces.Access:
		return text + " At first the " + best
	case math.IsInf(s.value, -1):
		return text + " At first there is no signal, and the " + best
	}
	return text + " At first the SNR is " + decibels(s.value) + ", and the " + best
}

func (n narrator) handoffSentence(s *step) string {
	handoff := fmt.Sprintf("handoff from %s to %s", n.Cast.Routes[s.from], n.Cast.Routes[s.route])
	if s.is(traces.HandoffStarted) {
		return "A " + handoff + " starts."
	}
	outcome := "is completed after " + span((s.at - s.began).Seconds())
	if s.is(traces.HandoffFailed) {
		why := "the policy has chosen another route"
		if s.withLink {
			why = "the link has failed first"
		}
		outcome = "fails after " + span((s.at - s.began).Seconds()) + ", as " + why
	}
	if s.pingPong {
		outcome += "; it is a ping-pong"
	}
	return "The " + handoff + " " + outcome + "."
}

func (n narrator) sweepSentence(s *step) string {
	text := fmt.Sprintf("The policy gets the results of %s on %s", numeral.Count(s.probes, "probe"), n.Cast.Routes[s.route])
	if s.count > 1 {
		text += fmt.Sprintf(", in %d sweeps", s.count)
	}
	if s.heard == 0 {
		return text + ": none is heard."
	}
	return fmt.Sprintf("%s: %d heard, the strongest at %s on %s.", text, s.heard, decibels(s.value), beamName(s))
}

func (n narrator) decisionSentence(s *step) string {
	text := "The policy "
	if s.count > s.changes && n.hasEveryDecision() {
		text += "makes " + numeral.Count(s.count, "decision") + ", and "
	}
	switch {
	case s.reroutes():
		return fmt.Sprintf("%schooses the route %s, with %s.", text, n.Cast.Routes[s.route], beamName(s))
	case s.changes == 1:
		return fmt.Sprintf("%schanges to %s of %s.", text, beamName(s), n.Cast.Routes[s.route])
	case s.changes > 1:
		return fmt.Sprintf("%schanges its beam%s, last to %s of %s.", text, times(s.changes), beamName(s), n.Cast.Routes[s.route])
	}
	return text + "changes neither route nor beam."
}

// knowledge says what the policy was told for a decision.
func knowledge(s *step) string {
	if !s.told {
		return ""
	}
	text := fmt.Sprintf(" It has a position that is %s old and %.1f m off", span(s.age), s.offBy)
	switch {
	case s.changes == 0 || s.heard <= 0:
	case s.heard == 1:
		text += ", and one reading of " + decibels(s.best)
	default:
		text += fmt.Sprintf(", and %d readings of up to %s", s.heard, decibels(s.best))
	}
	return text + "."
}

func beamName(s *step) string {
	switch {
	case s.beam == policies.OwnPhases:
		return "its own phases"
	case s.level > 0:
		return fmt.Sprintf("wide beam %d (level %d)", s.beam, s.level)
	}
	return "beam " + strconv.Itoa(s.beam)
}

func times(count int) string {
	switch count {
	case 1:
		return ""
	case 2:
		return " twice"
	}
	return fmt.Sprintf(" %d times", count)
}

func decibels(value float64) string { return fmt.Sprintf("%.1f dB", value) }

func instant(at sim.Time) string { return fmt.Sprintf("%.3f s", at.Seconds()) }

// span writes seconds with three digits, in a unit that suits them.
func span(seconds float64) string {
	seconds, _ = strconv.ParseFloat(strconv.FormatFloat(seconds, 'e', 2, 64), 64)
	unit := "s"
	for _, smaller := range [...]string{"ms", "µs", "ns"} {
		if seconds > 0 && seconds < 1 {
			seconds, unit = 1000*seconds, smaller
		}
	}
	return strconv.FormatFloat(math.Round(1000*seconds)/1000, 'f', -1, 64) + " " + unit
}
