package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
)

func inSeconds(at replay.Seconds) string { return fixed(sim.Time(at).Seconds(), 6) }

func inMilliseconds(span replay.Seconds) string { return fixed(1e3*sim.Time(span).Seconds(), 3) }

// writeLists writes an analysis's handoffs and outages. It explains each outage if they were asked for, and otherwise the longest.
func writeLists(page *strings.Builder, analysis *replay.Analysis, asked bool) {
	if analysis.Handoffs != nil {
		writeHandoffs(page, analysis.Noun(), analysis.Handoffs)
	}
	if analysis.Explanation != nil {
		writeExplanation(page, analysis.Noun(), analysis.Explanation, asked)
	}
}

func writeHandoffs(page *strings.Builder, noun string, handoffs []replay.Handoff) {
	fmt.Fprintf(page, "\n%s\n", numeral.Count(len(handoffs), "handoff"))
	if len(handoffs) == 0 {
		return
	}
	list := table{textColumns: 4}
	list.add(noun, "from", "to", "outcome", "at s", "took ms")
	for _, h := range handoffs {
		took := inapplicable
		if h.Duration != nil {
			took = inMilliseconds(*h.Duration)
		}
		if h.PingPong {
			h.Outcome += ", ping-pong"
		}
		list.add(h.Drone, h.From, h.To, h.Outcome, inSeconds(h.Start), took)
	}
	list.writeTo(page)
}

func writeExplanation(page *strings.Builder, noun string, x *replay.Explanation, asked bool) {
	switch {
	case x.OutageCount > 0:
		writeOutages(page, fmt.Sprintf("longest outages, of %d", x.OutageCount), noun, x.Outages)
	case x.FirstAccessCount > 0:
		page.WriteString("\nno outage after first access\n")
	default:
		page.WriteString("\nno outage\n")
		return
	}
	if x.FirstAccessCount > 0 {
		writeOutages(page, fmt.Sprintf("longest first accesses, of %d", x.FirstAccessCount), noun, x.FirstAccesses)
	}
	explained := slices.Concat(x.Outages, x.FirstAccesses)
	if !asked {
		explained = explained[:1]
	}
	for i := range explained {
		writeSteps(page, &explained[i])
	}
	for _, lack := range x.Lacks {
		fmt.Fprintf(page, "\n%s\n", lack)
	}
	if len(explained) < x.OutageCount {
		page.WriteString("\n--outages N explains the N longest, and --drone, --from and --to pick out any other\n")
	}
}

func writeOutages(page *strings.Builder, title, noun string, outages []replay.Outage) {
	fmt.Fprintf(page, "\n%s\n", title)
	list := table{textColumns: 4}
	list.add(noun, "lost route", "blocker", "causes, in ms", "at s", "lasted ms")
	for _, o := range outages {
		var causes []string
		for _, share := range o.Causes {
			causes = append(causes, share.Cause+" "+inMilliseconds(share.Duration))
		}
		list.add(o.Drone, *cmp.Or(o.LostRoute, new(inapplicable)), o.InTheWay, strings.Join(causes, ", "), inSeconds(o.Start), inMilliseconds(o.Duration))
	}
	list.writeTo(page)
}

func writeSteps(page *strings.Builder, o *replay.Outage) {
	fmt.Fprintf(page, "\n%s\n%s\n", o.Title, o.Summary)
	steps := table{textColumns: 3}
	steps.add("from s", "to s", "")
	for _, step := range o.Steps {
		until := ""
		if step.Until != nil {
			until = inSeconds(*step.Until)
		}
		steps.add(inSeconds(step.Time), until, step.Text)
	}
	steps.writeTo(page)
}
