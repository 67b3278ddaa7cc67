package traces_test

import (
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

const ms = sim.Millisecond

// Two drones over one second, with figures that can be worked out by hand.
func twoDrones() traces.Outcome {
	c := traces.NewCollector(traces.Roster{Drones: []string{"busy", "still"}})
	for _, event := range []traces.Event{
		{Kind: traces.Leg, Velocity: r3.Vec{X: 3, Y: 4}, Value: 100},
		{At: 500 * ms, Kind: traces.Leg, Velocity: r3.Vec{Z: 10}, Value: 200},
		{Kind: traces.HandoffStarted}, {Kind: traces.HandoffFailed}, {Kind: traces.HandoffStarted},

		{Kind: traces.Delivery, Value: 1000, Shortest: 0.001, Longest: 0.101},
	} {
		c.Event(&event)
	}
	for _, sample := range []traces.Sample{
		{End: 600 * ms, SNR: 30, Delivered: 60e6, Airtime: 0.3, Overhead: 0.05, BeamSpans: 8, Decisions: 2, DecisionLatency: 4e-6, BestBeams: 3, OtherBeams: 1},
		{Start: 600 * ms, End: 700 * ms, Cause: traces.Blocked, Shadowed: true, Airtime: 0.05},
		{Start: 700 * ms, End: 800 * ms, Cause: traces.Switching, Shadowed: true, Airtime: 0.05},
		{Start: 800 * ms, End: 1000 * ms, Shadowed: true, SNR: 10, Delivered: 4e6, Airtime: 0.1},
		{Drone: 1, End: 1000 * ms, Cause: traces.NoPath, Airtime: 0.5},
	} {
		c.Sample(&sample)
	}
	return c.Outcome()
}

func TestMetricsOfHandWorkedRecords(t *testing.T) {
	metrics := twoDrones().Metrics
	for name, want := range map[string]float64{
		"throughput_mbps": 32, "worst_throughput_mbps": 0, "shadowed_throughput_mbps": 10, "shadowed_fraction": 0.2,
		"outage_fraction": 0.6, "outage_no_path_fraction": 0.5, "outage_blocked_fraction": 0.05, "handoff_outage_fraction": 0.1,
		"handoff_outage_ms": 100, "handoffs": 2, "handoffs_failed": 1, "handoffs_pending": 1, "beam_top1": 0.75, "snr_db": 25,
		"overhead_fraction": 0.05, "decision_latency_us": 2, "latency_p50_ms": 51, "latency_p99_ms": 100,
		"distance_m": 3.75, "beam_coherence_ms": 100, "energy_propulsion_j": 150,
	} {
		if got, _ := metrics.Get(name); !(math.Abs(got-want) <= 1e-9*max(1, want)) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestWhatDoesNotApplyIsNull(t *testing.T) {
	text, err := json.Marshal(twoDrones().Drones[1].Metrics)
	if err != nil {
		t.Fatal(err)
	}
	var got map[string]*float64
	if err := json.Unmarshal(text, &got); err != nil || len(got) != len(traces.Definitions) {
		t.Fatalf("%s: %v", text, err)
	}
	for _, name := range []string{
		"shadowed_throughput_mbps", "handoff_outage_ms", "beam_top1", "snr_db", "decision_latency_us",
		"latency_p50_ms", "dropped_fraction", "offered_mbit", "channel_coherence_us", "beam_coherence_ms",
	} {
		if got[name] != nil {
			t.Errorf("%s is %v", name, *got[name])
		}
	}
	if got["handoffs"] == nil || *got["handoffs"] != 0 {
		t.Error("a count of none is not 0")
	}
}

// One drone has 1 bit in 200, late, half dropped, and a moment of fast shadow.
func TestFiguresOfBitsAreOfAllBitsTogether(t *testing.T) {
	c := traces.NewCollector(traces.Roster{Drones: []string{"busy", "quiet"}})
	c.Event(&traces.Event{Kind: traces.Delivery, Value: 199e6, Shortest: 0.001, Longest: 0.200})
	c.Event(&traces.Event{Drone: 1, Kind: traces.Delivery, Value: 1e6, Shortest: 5, Longest: 6})
	c.Sample(&traces.Sample{End: 1990 * ms, Shadowed: true, Offered: 199e6, Delivered: 199e6})
	c.Sample(&traces.Sample{Drone: 1, End: 1 * ms, Shadowed: true, Offered: 2e6, Delivered: 1e6, Dropped: 1e6})
	outcome := c.Outcome()
	for name, want := range map[string]float64{
		"latency_p50_ms": 101, "latency_p99_ms": 199, "dropped_fraction": 1.0 / 201, "shadowed_throughput_mbps": 200 / 1.991,
	} {
		if got, _ := outcome.Metrics.Get(name); !(math.Abs(got/want-1) <= 0.005) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if got, _ := outcome.Drones[1].Metrics.Get("latency_p50_ms"); math.Abs(got-5500) > 1e-6 {
		t.Errorf("the quiet drone's own median is %v", got)
	}
}

func TestFirstAccessIsNoHandoffOutage(t *testing.T) {
	c := traces.NewCollector(traces.Roster{Drones: []string{"only"}})
	c.Event(&traces.Event{Kind: traces.HandoffStarted})
	c.Sample(&traces.Sample{End: 300 * ms, Cause: traces.Access})
	c.Sample(&traces.Sample{Start: 300 * ms, End: 900 * ms})
	c.Sample(&traces.Sample{Start: 900 * ms, End: 1000 * ms, Cause: traces.Switching})
	for name, want := range map[string]float64{
		"outage_fraction": 0.4, "outage_access_fraction": 0.3, "handoff_outage_fraction": 0.1, "handoff_outage_ms": 100,
	} {
		if got, _ := c.Outcome().Metrics.Get(name); !(math.Abs(got-want) <= 1e-9) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}
