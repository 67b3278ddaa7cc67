package report

import (
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
)

func TestAFigureHasEachMeanWithItsInterval(t *testing.T) {
	results := sweep(t, "{control.period: [100ms, 1ms, 10ms], policies.link: [track, position]}")
	panel := FigureOfBatch(results, Selection{Metrics: []string{"throughput_mbps"}}).Panels[0]
	if panel.X.Title != "Decision period (ms)" || !panel.X.Log || len(panel.Series) != 2 || !slices.Equal(panel.Series[1].X, []float64{1, 10, 100}) {
		t.Fatalf("the panel is %+v", panel)
	}
	curve, want := panel.Series[1], results.Combinations[1].Metrics.Get("throughput_mbps")
	if curve.Name != "position" || !near(curve.Y[2], float64(want.Mean), 1e-5) || !near(curve.High[2], float64(want.High), 1e-5) || !near(curve.Low[2], float64(want.Low), 1e-5) {
		t.Errorf("the curve is %+v, and should end at %+v", curve, want.Interval)
	}
}

func TestLabelsNameTheRowsOfAFigure(t *testing.T) {
	results := sweep(t, "{weather.rain: {values: [50mm/h, 0mm/h], labels: [wet, dry]}, control.period: {values: [10ms, 20ms], with: weather.rain}}")
	panel := FigureOfBatch(results, Selection{Metrics: []string{"outage_fraction"}}).Panels[0]
	dry := 100 * float64(results.Combinations[1].Metrics.Get("outage_fraction").Mean)
	if !slices.Equal(panel.Y.Names, []string{"wet", "dry"}) || panel.X.Title != "Outage (% of time)" || !near(panel.Series[0].X[1], dry, 1e-5) || panel.Series[0].Y[1] != 1 {
		t.Errorf("the panel is %+v, and dry has %v", panel, dry)
	}
}

func TestAPolicyOrAValueThatIsRepeatedKeepsItsOwnRow(t *testing.T) {
	panel := FigureOfBatch(sweep(t, "{weather.rain: [1mm/h, 1mm/h], policies.link: [track, track, oracle]}"), Selection{Differences: true}).Panels[0]
	if !slices.Equal(panel.Y.Names, []string{"oracle"}) || slices.Max(panel.Series[0].Y) != 0 {
		t.Errorf("the panel is %+v", panel)
	}
}

// pairs sweeps two slots, whose policies combine to more series than a panel can tell apart.
const pairs = "{policies.link: [track, position, oracle], policies.scheduler: [owned, round-robin, max-min], weather.rain: {values: [0mm/h, 50mm/h], labels: [dry, wet]}}"

func TestManyPairsOfPoliciesAreDrawnAsRowsAndSeries(t *testing.T) {
	results := sweep(t, pairs)
	for _, paired := range []bool{false, true} {
		selection := Selection{Metrics: []string{"throughput_mbps"}, Differences: paired, Against: "policies.link"}
		panels := FigureOfBatch(results, selection).Panels
		if err := selection.Check(&results.Outline); err != nil || len(panels) != 2 {
			t.Fatalf("%d panels, and the error %v", len(panels), err)
		}
		for _, c := range results.Combinations {
			estimate := c.Metrics.Get("throughput_mbps")
			panel := panels[c.Values[slices.IndexFunc(results.Keys, func(key batch.Key) bool { return key.Name == "weather.rain" })]]
			series := panel.Series[slices.IndexFunc(panel.Series, func(s figure.Series) bool { return s.Name == *c.Scheduler })]
			point := slices.Index(series.Y, float64(slices.Index(panel.Y.Names, c.Link)))
			if paired && c.Baseline == "" {
				if point >= 0 {
					t.Errorf("the baseline is drawn in %+v", series)
				}
				continue
			} else if paired {
				estimate.Interval = estimate.Difference.Interval
			}
			if point < 0 || !near(series.X[point], float64(estimate.Mean), 1e-5) {
				t.Errorf("%s has %v, which is not in %+v", c.Policy, estimate.Mean, series)
			}
		}
	}
}
