package compare_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

func run(precision float64, set ...string) (*compare.Result, error) {
	scenario, err := scenarios.Load("downtown", scenarios.Changes{Set: append([]string{"duration=100ms", "seeds=4"}, set...)})
	if err != nil {
		return nil, err
	}
	return compare.Run(context.Background(), scenario, compare.Settings{Arms: scenario.Compare, Precision: precision, Workers: 2})
}

func ExampleRun() {
	result, err := run(0, "compare=[track, track]")
	fmt.Println(result.Verdict, err)
	// Output: [track shows no clear difference from track in throughput (p = 1). Its outage doesn't differ clearly (p = 1).] <nil>
}

// runsOf gives every plain metric the values, and every pooled one the values over 1.
func runsOf(values ...float64) (runs []compare.Figures) {
	for _, value := range values {
		runs = append(runs, compare.Figures{
			Metrics: slices.Repeat([]float64{value}, len(traces.Definitions)),
			Ratios:  slices.Repeat([]traces.Ratio{{Above: value, Below: 1}}, len(traces.Definitions)),
		})
	}
	return runs
}

// The differences have a mean of 2 and a standard error of 0.61, so Student's p is 0.014.
func TestHolmTakesAwayAVerdictThatStandsAlone(t *testing.T) {
	base, better, same := runsOf(1, 1, 1, 1, 1, 1, 1, 1), runsOf(0.55, 1.25, 1.95, 2.65, 3.35, 4.05, 4.75, 5.45), runsOf(1.1, 0.9, 1.2, 0.8, 1.3, 0.7, 1.4, 0.6)
	alone := compare.Estimated([][]compare.Figures{base, better})[1][0].Difference
	among := compare.Estimated([][]compare.Figures{base, better, same, same, same})[1][0].Difference
	if alone.Verdict != compare.Higher || alone.PHolm < 0.013 {
		t.Errorf("alone: %+v", alone)
	}
	if among.Verdict != compare.Unclear || among.PHolm != 4*alone.P || among.Interval != alone.Interval {
		t.Errorf("among five: %+v", among)
	}
	if reversed := compare.Estimated([][]compare.Figures{better, base})[1][0].Difference; reversed.Verdict != compare.Lower {
		t.Errorf("reversed: %+v", reversed)
	}
}

func TestAFailedRunTakesItsPairOutOfTheDifference(t *testing.T) {
	arms := compare.Estimated([][]compare.Figures{runsOf(10, 20, 900), append(runsOf(11, 23), compare.Figures{})})
	for _, metric := range []string{"throughput_mbps", "handoff_outage_ms"} {
		if e := arms[1].Get(metric); e.Mean != 17 || e.Difference.Mean != 2 || arms[0].Get(metric).Mean != 310 {
			t.Errorf("%s: %+v, %+v", metric, e, e.Difference)
		}
	}
}

func TestRatiosArePooledOverRunsWithoutHandoffOrShadow(t *testing.T) {
	result, err := run(0, "compare=[track]", "drones.drone.count=1", "duration=3s", "frame=20ms", "seeds=12", "radio.diffraction=false")
	if err != nil {
		t.Fatal(err)
	}
	metrics := result.Arms[0].Metrics
	sum := func(names ...string) (total float64) {
		for seed := range result.Seeds {
			product := 1.0
			for _, name := range names {
				product *= float64(metrics.Get(name).Values[seed])
			}
			if !math.IsNaN(product) {
				total += product
			}
		}
		return total
	}
	if !slices.Contains(metrics.Get("handoffs").Values, 0) || !slices.Contains(metrics.Get("shadowed_fraction").Values, 0) {
		t.Fatal("every run has a handoff or a shadow, so this shows nothing")
	}
	for name, want := range map[string]float64{
		"handoff_outage_ms":        sum("handoff_outage_ms", "handoffs") / sum("handoffs"),
		"shadowed_throughput_mbps": sum("shadowed_throughput_mbps", "shadowed_fraction") / sum("shadowed_fraction"),
		"bits_per_joule":           3e6 * sum("throughput_mbps") / sum("energy_j"),
	} {
		if got := float64(metrics.Get(name).Mean); !(math.Abs(got/want-1) < 1e-9) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestPrecisionIsReached(t *testing.T) {
	result, err := run(0.008, "compare=[position, oracle]", "drones.drone.count=2", "duration=40ms")
	must(t, err)
	reached, wanted := result.Precision.Intervals[0], traces.Figure(result.Precision.HalfWidth)
	if len(result.Seeds) <= 20 || reached != result.Arms[1].Metrics[0].Difference.Interval || !(max(reached.High-reached.Mean, reached.Mean-reached.Low) <= wanted) {
		t.Errorf("%d seeds give %+v, for ± %v", len(result.Seeds), reached, wanted)
	}
}

func TestArmsAreRankedAgainstTheirNeighbours(t *testing.T) {
	result, err := run(0, "compare=[track, oracle, track]", "drones.drone.count=2", "duration=40ms", "seeds=20")
	must(t, err)
	summaries := map[string]string{}
	for _, ranking := range result.Rankings {
		summaries[ranking.Metric] = ranking.Summary
		first, fromBaseline := ranking.Places[0], result.Arms[1].Metrics.Get(ranking.Metric).Difference
		if ranking.Metric == "throughput_mbps" && (first.LessNext.Interval != fromBaseline.Interval || first.LessNext.PHolm != 3*fromBaseline.P || !slices.Equal(first.AheadOf, []int{0, 2})) {
			t.Errorf("the first place is %+v with %+v, and the oracle less track %+v", first, first.LessNext, fromBaseline)
		}
	}
	if summaries["throughput_mbps"] != "By throughput: oracle > track ~ track" || !strings.HasPrefix(summaries["outage_fraction"], "By outage: oracle ") {
		t.Errorf("the rankings are %q", summaries)
	}
}

func TestALearnedPolicyIsHeldAgainstItsTwin(t *testing.T) {
	result, err := run(0, "compare=['gru:network=false', 'gru:top_k=2', 'gru:model=../../../policies/gru/model.safetensors']", "drones.drone.count=1", "duration=40ms")
	must(t, err)
	if len(result.Twins) != 1 || result.Twins[0].Arm != 2 || result.Twins[0].Twin != 0 ||
		result.Twins[0].Differences["throughput_mbps"].Mean != result.Arms[2].Metrics[0].Difference.Mean {
		t.Fatalf("the twins are %+v", result.Twins)
	}
	if sentence := result.Verdict[2]; !strings.Contains(sentence, " less its twin gru:network=false: ") || !strings.Contains(sentence, "outage") {
		t.Errorf("the verdict is %q", sentence)
	}
	if len(result.Notes) != 1 || !strings.HasPrefix(result.Notes[0], "gru:top_k=2 is shown without its twin") {
		t.Errorf("the notes are %q", result.Notes)
	}
}

func ExampleInterval_Text() {
	none := traces.Figure(math.NaN())
	fmt.Println(compare.Interval{Mean: 0.00241, Low: 0.00178, High: 0.00452}.Text(100))
	fmt.Println(compare.Interval{Mean: 0.00241, Low: none, High: none, SeedsNeeded: 20}.Text(100))
	// Output:
	// 0.24 [0.17, 0.46]
	// 0.241 [needs 20]
}
