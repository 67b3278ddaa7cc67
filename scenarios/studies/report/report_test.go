package report

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// The twin of a thinned timeline is one with room for everything.
func TestThinningHidesNoOutageAndKeepsTheLeastSNR(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var samples []traces.Sample
		var end sim.Time
		for range rapid.IntRange(1, 60).Draw(t, "samples") {
			length, snr := sim.Time(rapid.Int64Range(1, 1e11).Draw(t, "length")), rapid.Float64Range(-8, 40).Draw(t, "snr")
			cause := traces.Cause(max(0, rapid.IntRange(-4, len(traces.CauseNames)-1).Draw(t, "cause")))
			samples, end = append(samples, traces.Sample{Start: end, End: end + length, Cause: cause, SNR: snr, Snapshot: traces.Snapshot{ServingSNR: snr}}), end+length
		}
		record := func(runs int) *timeline {
			lines := newTimelines(1, runs, end)
			for _, s := range samples {
				lines.Sample(&s)
			}
			lines.closeOutage(0)
			return &lines.drones[0]
		}
		room := rapid.IntRange(1, 8).Draw(t, "room")
		thinned, whole := record(outageRoom/room), record(1)
		if len(thinned.outages.items) > room || len(thinned.stretches.items) > thinned.stretches.room {
			t.Fatalf("%d outages and %d stretches are past the room", len(thinned.outages.items), len(thinned.stretches.items))
		}
		left := whole.outages.items
		for _, got := range thinned.outages.items {
			want := outage{start: left[0].start, end: left[got.count-1].end, count: got.count}
			for _, s := range samples {
				if s.Cause != traces.Connected && s.Start >= want.start && s.End <= want.end {
					if want.lost[s.Cause] == 0 {
						want.order = 10*want.order + int(s.Cause)
					}
					want.lost[s.Cause] += s.End - s.Start
				}
			}
			if left = left[got.count:]; got != want {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
		if len(left) > 0 {
			t.Fatalf("%d outages are hidden", len(left))
		}
		for _, got := range thinned.stretches.items {
			least, lost := math.Inf(1), sim.Time(0)
			for ; len(samples) > 0 && samples[0].End <= got.end; samples = samples[1:] {
				if s := samples[0]; s.Cause == traces.Connected {
					least = min(least, s.SNR)
				} else {
					lost += s.End - s.Start
				}
			}
			if got.least != least || got.lost != lost {
				t.Fatalf("got %+v, want the least SNR %g and %v lost", got, least, lost)
			}
		}
	})
}

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want) }

func TestAPageAgreesWithTheMetricsAndWithItsTrace(t *testing.T) {
	scenario := downtown("duration=4s", "radio.diffraction=false", "drones.drone.count=1", "drones.drone.traffic={model: constant, rate: 2Gb/s, buffer: 32MB}",
		"drones.drone.mobility={model: path, points: [[90,-10,50],[90,45,50]], speed: 14m/s}")
	trace := filepath.Join(t.TempDir(), "run.parquet")
	page, summary := pageOfRun(t, scenario, trace)
	run, metric := page.data.Run, func(name string) float64 { return summary.Metrics[traces.IndexOf(name)] }
	line := run.Track.Timelines[0]
	for _, cause := range run.World.Causes {
		if got, want := floats.Sum(line.Outages[cause.Name])/4, summary.Metrics[cause.metric()]; !near(got, want, 1e-3) {
			t.Errorf("%s takes %g of the time, want %g", cause.Name, got, want)
		}
	}
	if got := floats.Sum(line.Handoffs["count"]); got != metric("handoffs") || got < 2 || run.Why.OutageCount < 2 {
		t.Errorf("%g handoffs and %d outages; the metrics have %g handoffs", got, run.Why.OutageCount, metric("handoffs"))
	}
	if listed := run.Why.Outages; len(listed)+1 != len(line.Outages["start"]) || !slices.IsSortedFunc(listed, func(a, b replay.Outage) int { return cmp.Compare(b.Duration, a.Duration) }) {
		t.Errorf("the longest outages are %v", listed)
	}
	for i, snr := range line.Stretches["snr"] {
		if snr > line.Stretches["best"][i]+0.11 {
			t.Errorf("an SNR of %g dB beats the best possible, %g dB", snr, line.Stretches["best"][i])
		}
	}
	rates, mean := run.Throughput[0], 0.0
	for i := 1; i < len(rates.Values); i++ {
		mean += (rates.Shares[i] - rates.Shares[i-1]) * (rates.Values[i] + rates.Values[i-1]) / 2
	}
	if !near(mean, metric("throughput_mbps"), 0.003) {
		t.Errorf("the distribution's mean is %g Mb/s, want %g", mean, metric("throughput_mbps"))
	}
	delays := run.Latency[0]
	if i, _ := slices.BinarySearch(delays.Shares, 0.99); metric("latency_p99_ms") < 0.99*delays.Values[i-1] || metric("latency_p99_ms") > 1.01*delays.Values[i] {
		t.Errorf("99%% of bits are reached from %g to %g ms, want %g", delays.Values[i-1], delays.Values[i], metric("latency_p99_ms"))
	}
	if y := run.Scene.Flights[0]["y"]; y[0] != -10 || y[len(y)-1] != 45 || !reflect.DeepEqual(run.World.Routes[1], route{"bs>ris", []int{0, 1}}) {
		t.Errorf("the flight goes through y = %v, on the routes %v", y, run.World.Routes)
	}

	opened := must(replay.Open(trace))
	defer opened.Close()
	_, live := saved(t, page)
	if _, replayed := saved(t, must(OfTrace(t.Context(), opened))); !bytes.Equal(live, replayed) {
		t.Error("the trace gives another page than its run")
	}
}

func TestAnHourOfNoiseOverAHugeCityStaysUnder5MB(t *testing.T) {
	scenario := downtown("duration=1h", "drones.drone.count=100", "city.buildings=[]", "city.generate={environment: suburban, size: 11.6km}")
	page := pageOfNoise(scenario, 3*sim.Second)
	outages := 0.0
	for _, line := range page.data.Run.Track.Timelines {
		outages += floats.Sum(line.Outages["count"])
	}
	if _, content := saved(t, page); len(content) >= 5e6 || outages != 100*1200 || len(scenario.Plan.City.Buildings()) < 99_000 {
		t.Errorf("%d bytes for %g outages and %d buildings", len(content), outages, len(scenario.Plan.City.Buildings()))
	}
}

func TestRecordingAllocatesNothingOnceFull(t *testing.T) {
	recorder, sample := NewRecorder(downtown("duration=1h")), traces.Sample{}
	add := func() {
		sample = traces.Sample{Start: sample.End, End: sample.End + sim.Microsecond, Cause: traces.Blocked - sample.Cause}
		recorder.Sample(&sample)
	}
	for range 4 * laneRoom {
		add()
	}
	if allocations := testing.AllocsPerRun(10_000, add); allocations != 0 {
		t.Errorf("%g allocations a sample", allocations)
	}
}

func TestAxesAreSortedAndLogarithmicWhereThatSpreadsThem(t *testing.T) {
	for _, test := range []struct {
		unit    string
		numbers []float64
		log     bool
	}{
		{"us", []float64{10_000, 1, 100}, true}, {"", []float64{1, 2, 4, 8, 16}, true}, {"us", []float64{1, 1000}, true}, {"", []float64{1, 5}, false},
		{"", []float64{1, 25, 50, 75, 100}, false}, {"", []float64{0, 10, 1000}, false}, {"dB", []float64{1, 3, 10, 30}, false},
	} {
		key, combinations := batch.Key{Name: "key", Numeric: true, Unit: test.unit}, []batch.Combination{}
		for i, number := range test.numbers {
			key.Values, combinations = append(key.Values, batch.Value{Text: fmt.Sprint(number, test.unit), Number: number}), append(combinations, batch.Combination{Values: []int{i}})
		}
		a, places := sweptKeyOf([]batch.Key{key}, []batch.Axis{{}}, combinations)
		if a.axis.Log != test.log || !slices.IsSorted(a.Numbers) || a.Numbers[places[0]] != test.numbers[0] {
			t.Errorf("%v %s gives %+v and the places %v", test.numbers, test.unit, a, places)
		}
	}
}

func TestKeysThatMoveTogetherShareAnAxisAndMissingRunsAreOwnedUpTo(t *testing.T) {
	results := sweep(t, "{control.period: [10ms, 1ms], weather.rain: {values: [0mm/h, 5mm/h], with: control.period}}")
	results.Combinations[0].Runs--
	page := OfBatch(results)
	if axes := page.data.Batch.Studies[0].Keys; len(axes) != 1 || axes[0].Note != "Rain rate changes with decision period, from 5\u00a0mm/h to 0\u00a0mm/h. " {
		t.Errorf("the axes are %+v", axes)
	}
	if _, content := saved(t, page); !bytes.Contains(content, []byte("1 of 10 runs failed or are missing")) {
		t.Errorf("the caveats are %q", page.text.Caveats)
	}
}

func TestAComparisonsPageRanksAndSaysWhatIsWithheld(t *testing.T) {
	scenario := downtown("duration=50ms", "seeds=3", "compare=[track, oracle]")
	settings := compare.Settings{Arms: scenario.Compare, Workers: 2}
	result := must(compare.Run(t.Context(), scenario, settings))
	result.Caveats = []string{"a doubt"}
	_, content := saved(t, must(OfComparison(t.Context(), scenario, settings, result)))
	for _, want := range []string{"<td>1–2</td><td>oracle</td>", "<td>1–2</td><td>track</td>", "[needs 20]", "<li>a doubt</li>"} {
		if !bytes.Contains(content, []byte(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

// BenchmarkHour has 1.2 million outages, and reports the page's size.
func BenchmarkHour(b *testing.B) {
	for _, drones := range []int{1, 100, 1000, 10_000} {
		b.Run(numeral.Count(drones, "drone"), func(b *testing.B) {
			scenario := downtown("duration=1h", fmt.Sprint("drones.drone.count=", drones), "city.buildings=[]", "city.generate={environment: suburban, size: 11.6km}")
			for b.Loop() {
				_, content := saved(b, pageOfNoise(scenario, 3*sim.Millisecond*sim.Time(drones)))
				b.ReportMetric(float64(len(content))/1e6, "MB")
			}
		})
	}
}

func TestARunsPageListsItsFlows(t *testing.T) {
	page, summary := pageOfRun(t, downtown("duration=1s", "drones.drone.count=5", "drones.drone.traffic=[{model: video, deadline: 9ms}, command, tcp]"), "")
	flows := page.data.Run.Flows
	if flows.Count != 15 || len(flows.Windows) != windowsDrawn || len(flows.Windows[3].Times) < 10 || len(flows.Delays) != 2 {
		t.Fatalf("%+v", flows)
	}
	column := slices.IndexFunc(flows.Metrics, func(m measure) bool { return m.Name == "frame_delay_p99_ms" })
	if want, _ := summary.Drones[4].Flows[0].Metrics.Get("frame_delay_p99_ms"); flows.Listed[12].Values[column] != want {
		t.Errorf("the last video is listed as %+v, want a delay of %v ms", flows.Listed[12], want)
	}
}

func TestTCPsWindowIsDrawnForTheFlowsThatStalledLongest(t *testing.T) {
	page, summary := pageOfRun(t, downtown("duration=2s", "frame=4ms", "radio.diffraction=false", "drones.drone.traffic=tcp"), "")
	var stalls, drawn []float64
	for _, drone := range summary.Drones {
		stall, _ := drone.Flows[0].Metrics.Get("longest_stall_ms")
		stalls = append(stalls, stall)
	}
	for _, curve := range page.data.Run.Flows.Windows {
		drawn = append(drawn, stalls[curve.Drone])
	}
	if slices.Reverse(drawn); !slices.Equal(drawn, slices.Sorted(slices.Values(stalls))[len(stalls)-windowsDrawn:]) {
		t.Errorf("the flows that are drawn stalled for %v ms, of %v", drawn, stalls)
	}
}

func TestACrumbOfABitDoesNotStretchTheAxisOfLatency(t *testing.T) {
	var latencies traces.Latencies
	latencies.Add(1e8, 1e-4, 0.06)
	latencies.Add(4e-15, 9e10, 9e10) // as rounding leaves it to a queue that is all but unserved
	if axis := distributionChart("latency", "ms", "bits", latencyCurves(&latencies), "")[0].X; axis.Max < 60 || axis.Max > 100 {
		t.Errorf("the axis ends at %g ms, and the bits at 60", axis.Max)
	}
}
