package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/traces"
)

// Names names the arms by the slots in which they differ, and those slots. Arms
// that are all alike are named by all the slots that they use.
func (r *Result) Names() (slots string, names []string) {
	var differing, alike []string
	for _, slot := range traces.Slots {
		first := r.Arms[0].Label(slot)
		if slices.ContainsFunc(r.Arms, func(arm Arm) bool { return arm.Label(slot) != first }) {
			differing = append(differing, slot)
		} else if first != "" {
			alike = append(alike, slot)
		}
	}
	if differing == nil {
		differing = alike
	}
	for _, arm := range r.Arms {
		var labels []string
		for _, slot := range differing {
			labels = append(labels, cmp.Or(arm.Label(slot), "owned")) // only a scheduler can be missing from some arms
		}
		names = append(names, strings.Join(labels, ", "))
	}
	return strings.Join(differing, ", "), names
}

// Against returns the arms' estimates and the verdict as they would be had another arm come first, as the baseline.
func (r *Result) Against(baseline int) *Result {
	other := &Result{Lead: r.Lead, Arms: withFirst(r.Arms, baseline), runs: withFirst(r.runs, baseline)}
	other.estimate()
	other.Verdict = append(other.sentences(), r.Verdict[len(r.Arms)-1:]...) // those on twins hold whatever the baseline
	return other
}

func withFirst[T any](items []T, first int) []T {
	return slices.Concat(items[first:first+1], items[:first], items[first+1:])
}

// sentences puts each arm's verdicts on the lead metric and on outage in words.
func (r *Result) sentences() []string {
	_, names := r.Names()
	sentences := []string{}
	for arm := 1; arm < len(r.Arms); arm++ {
		metrics := r.Arms[arm].Metrics
		sentence := leadSentence(names[arm], names[0], ColumnsOf(r.Lead)[0].Phrase, metrics.Get(r.Lead).Difference)
		if r.Lead != outage.Metric {
			sentence += " " + outageSentence(metrics.Get(outage.Metric).Difference)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func leadSentence(name, baseline, metric string, d *Difference) string {
	switch {
	case math.IsNaN(float64(d.Mean)):
		return fmt.Sprintf("%s and %s have no seed to which %s applies.", name, baseline, metric)
	case d.Verdict == Unclear:
		return fmt.Sprintf("%s shows no clear difference from %s in %s (%s).", name, baseline, metric, d.chance())
	case d.Verdict == Unknown:
		return fmt.Sprintf("%s has too few seeds to be told from %s in %s; that takes about %d.", name, baseline, metric, d.SeedsNeeded)
	}
	return fmt.Sprintf("%s has %s %s than %s (%s).", name, d.Verdict, metric, baseline, d.chance())
}

func outageSentence(d *Difference) string {
	switch {
	case d.Constant && d.Mean == 0:
		return "Its outage is the same on every seed."
	case d.Verdict == Unclear:
		return fmt.Sprintf("Its outage doesn't differ clearly (%s).", d.chance())
	case d.Verdict == Unknown:
		return fmt.Sprintf("Its outage takes about %d seeds to judge.", d.SeedsNeeded)
	}
	return fmt.Sprintf("Its outage is %s (%s).", d.Verdict, d.chance())
}

func (d *Difference) chance() string {
	if d.PHolm < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.2g", d.PHolm)
}
