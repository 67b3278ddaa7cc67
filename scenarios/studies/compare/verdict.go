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

// sentences puts the verdicts on the lead metric in words.
func (r *Result) sentences() []string {
	_, names := r.Names()
	sentences := []string{}
	for arm := 1; arm < len(r.Arms); arm++ {
		d := r.Arms[arm].Metrics.Get(r.Lead).Difference
		chance := fmt.Sprintf("p = %.2g", d.PHolm)
		if d.PHolm < 0.001 {
			chance = "p < 0.001"
		}
		sentence := fmt.Sprintf("%s has %s %s than %s (%s).", names[arm], d.Verdict, r.Lead, names[0], chance)
		switch {
		case math.IsNaN(float64(d.Mean)):
			sentence = fmt.Sprintf("%s and %s have no seed to which %s applies.", names[arm], names[0], r.Lead)
		case d.Verdict == Unclear:
			sentence = fmt.Sprintf("%s shows no clear difference from %s in %s (%s).", names[arm], names[0], r.Lead, chance)
		case d.Verdict == Unknown:
			sentence = fmt.Sprintf("%s has too few seeds to be told from %s in %s; that takes about %d.", names[arm], names[0], r.Lead, d.SeedsNeeded)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}
