package traces_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// oneSecond turns at 0.5 s, is out from 0.6 s to 0.8 s, and hands off meanwhile.
func oneSecond(sink traces.Sink) {
	sink.Event(&traces.Event{Kind: traces.Leg, Velocity: r3.Vec{X: 3, Y: 4}, Value: 100})
	sink.Event(&traces.Event{At: 500 * ms, Kind: traces.Leg, Position: r3.Vec{X: 1.5, Y: 2}, Velocity: r3.Vec{Z: 10}, Value: 200})
	sink.Sample(&traces.Sample{End: 600 * ms, Offered: 66e6, Delivered: 60e6, Queued: 6e6, Reconfigurations: 7, Decisions: 3, DecisionLatency: 6e-6})
	sink.Event(&traces.Event{At: 700 * ms, Kind: traces.HandoffStarted})
	sink.Sample(&traces.Sample{Start: 600 * ms, End: 700 * ms, Cause: traces.Blocked, Queued: 6e6})
	sink.Event(&traces.Event{At: 800 * ms, Kind: traces.HandoffCompleted})
	sink.Sample(&traces.Sample{Start: 700 * ms, End: 800 * ms, Cause: traces.Switching, Queued: 6e6})
	sink.Sample(&traces.Sample{Start: 800 * ms, End: 1000 * ms, Delivered: 6e6, Reconfigurations: 2})
	sink.Event(&traces.Event{Until: 1000 * ms, Kind: traces.Delivery, Value: 66e6, Shortest: 0.001, Longest: 0.101})
}

func windowed(from, to sim.Time) func(string) float64 {
	c := traces.NewCollector(traces.Roster{Drones: []string{"only"}})
	oneSecond(traces.NewWindow(from, to, traces.NoDrone, c))
	metrics := c.Outcome().Metrics
	return func(name string) float64 { return metrics[traces.IndexOf(name)] }
}

func TestWindowsOfHandWorkedRecords(t *testing.T) {
	for _, c := range []struct {
		from, to sim.Time
		want     map[string]float64
	}{
		{250 * ms, 750 * ms, map[string]float64{
			"throughput_mbps": 70, "outage_blocked_fraction": 0.2, "outage_switching_fraction": 0.1, "distance_m": 3.75,
			"energy_propulsion_j": 75, "handoffs": 1, "handoffs_pending": 1, "decision_latency_us": 2, "latency_p50_ms": 51,
		}},
		{750 * ms, 1000 * ms, map[string]float64{"outage_fraction": 0.2, "distance_m": 2.5, "handoffs_completed": 0, "handoffs_pending": 0}},
		{100 * ms, 300 * ms, map[string]float64{"queued_mbit": 3, "offered_mbit": 22, "distance_m": 1}},
		{500 * ms, 700 * ms, map[string]float64{"handoffs": 0, "distance_m": 2, "outage_fraction": 0.5}},
	} {
		get := windowed(c.from, c.to)
		for name, want := range c.want {
			if !(math.Abs(get(name)-want) <= 1e-9*max(1, want)) {
				t.Errorf("from %v to %v, %s is %v, want %v", c.from, c.to, name, get(name), want)
			}
		}
	}
}

func TestAdjoiningWindowsAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cut := sim.Time(rapid.Int64Range(1, 999).Draw(t, "cut")) * ms
		whole, first, second := windowed(0, sim.Second), windowed(0, cut), windowed(cut, sim.Second)
		for _, name := range []string{"distance_m", "reconfigurations", "handoffs", "energy_propulsion_j"} {
			if sum := first(name) + second(name); !(math.Abs(sum-whole(name)) < 1e-9) {
				t.Errorf("%s adds up to %v, want %v", name, sum, whole(name))
			}
		}
		for _, name := range []string{"outage_fraction", "throughput_mbps"} {
			if mean := cut.Seconds()*first(name) + (1-cut.Seconds())*second(name); !(math.Abs(mean-whole(name)) < 1e-9) {
				t.Errorf("%s averages %v, want %v", name, mean, whole(name))
			}
		}
	})
}

func TestDrainingMovesNoQuantileByMoreThanItsTolerance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var histogram traces.Latencies
		plain, drained := traces.NewCollector(traces.Roster{Drones: []string{"only"}}), traces.NewCollector(traces.Roster{Drones: []string{"only"}})
		deliverTo := func(c *traces.Collector) func(bits, shortest, longest float64) {
			return func(bits, shortest, longest float64) {
				c.Event(&traces.Event{Kind: traces.Delivery, Value: bits, Shortest: shortest, Longest: longest})
			}
		}
		random := sim.NewStream(rapid.Uint64().Draw(t, "seed"), "latencies")
		for range rapid.IntRange(1, 100).Draw(t, "deliveries") {
			bits, shortest := 1e6*random.Float64(), math.Pow(10, -6*random.Float64())
			longest := shortest * (1 + float64(random.IntN(3))*random.ExpFloat64())
			histogram.Add(bits, shortest, longest)
			if deliverTo(plain)(bits, shortest, longest); random.IntN(30) == 0 {
				histogram.Drain(deliverTo(drained))
			}
		}
		histogram.Drain(deliverTo(drained))
		for _, name := range []string{"latency_p50_ms", "latency_p99_ms"} {
			want, _ := plain.Outcome().Metrics.Get(name)
			// Within a bin, 1.6% wide at most, the collector knows no more than an even spread.
			if got, _ := drained.Outcome().Metrics.Get(name); !(math.Abs(got/want-1) < 0.016) {
				t.Errorf("%s is %v, want %v", name, got, want)
			}
		}
	})
}

func TestAWorldCheckAllowsOnlyTheLastDigitsToDiffer(t *testing.T) {
	recorded, present := traces.WorldCheck{}, traces.WorldCheck{}
	recorded.Add("rounded", 0, 3e9, math.Inf(-1))
	present.Add("rounded", 1e-12, 3e9+1e-3, math.Inf(-1))
	recorded.Add("changed", 0.5)
	present.Add("changed", 0.5001)
	recorded.Add("gone", 1)
	present.Add("checked only since", 1)
	if got := recorded.Differences(present); len(got) != 2 || got[0] != "changed" || got[1] != "gone" {
		t.Errorf("the differences are %q", got)
	}
}
