package report

import (
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
)

func TestAComparisonInChromium(t *testing.T) {
	scenario := must(scenarios.Load(hostile(t), scenarios.Changes{}))
	settings := compare.Settings{Arms: scenario.Compare, Workers: 2}
	b := openTab(startChromium(t), t, must(OfComparison(t.Context(), scenario, settings, must(compare.Run(t.Context(), scenario, settings)))))
	b.choose("B", 2)
	if texts := textsOf(b.t, b.save("timelines", "svg")); !slices.Contains(texts, "A: track") || !slices.Contains(texts, "B: oracle") {
		b.t.Errorf("the timelines are not of track and oracle: %q", texts)
	}
	b.checkWhole()
}
