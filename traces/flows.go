package traces

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/sim"
)

// Flow is one of the streams of traffic that share a terminal's airtime.
type Flow struct {
	Name      string   `json:"name"`
	Model     string   `json:"model"`
	Direction string   `json:"direction"`
	Deadline  sim.Time `json:"deadline_ps,omitempty"`
}

// The models of [Flow] that have metrics of their own.
const (
	VideoFlow   = "video"
	CommandFlow = "command"
	TCPFlow     = "tcp"
)

// FlowsOf returns the flows of a record's Drone. One with a single plain traffic model has none.
func (r *Roster) FlowsOf(drone int) []Flow {
	if drone >= len(r.Flows) {
		return nil
	}
	return r.Flows[drone]
}

// Traffic is what became of a flow in a stretch of time. Its counts are floats, as a [Window] shares them out.
type Traffic struct {
	// Offered, Delivered and Dropped are bits of the stretch; Queued those waiting at its end.
	Offered, Delivered, Dropped, Queued float64
	// Stall is the longest wait of the receiver that reached into the stretch, in seconds from when it began.
	Stall float64
	// Frames counts the frames or commands that arrived in time, were dropped or passed their deadline, and Late the last two.
	Frames, Late float64

	// The rest is TCP's. Goodput is the bits of payload that came in order.
	Goodput float64
	// Window is the congestion window in segments, and RoundTrip the smoothed round trip in seconds, both at the end.
	Window, RoundTrip        float64
	Timeouts, FastRecoveries float64
	// Outages counts those that ended, and Recovering is the seconds after them in which the flow had yet to regain its rate.
	Outages, Recovering float64
}

// sums returns the fields that add up over time.
func (t *Traffic) sums() [10]*float64 {
	return [...]*float64{&t.Offered, &t.Delivered, &t.Dropped, &t.Frames, &t.Late, &t.Goodput, &t.Timeouts, &t.FastRecoveries, &t.Outages, &t.Recovering}
}

// flowTally is the running total of one flow's records.
type flowTally struct {
	Flow
	Traffic
	duration               sim.Time
	latencies, frameDelays Latencies
}

func (f *flowTally) add(e *Event) {
	added := e.Traffic.sums()
	for i, sum := range f.sums() {
		*sum += *added[i]
	}
	f.duration += e.Until - e.At
	f.Queued, f.Stall = e.Traffic.Queued, max(f.Stall, e.Traffic.Stall)
}

// ofFlows sums a figure over a drone's flows of one model, or of any for "".
func ofFlows(model string, figure func(*flowTally) float64) perDrone {
	return func(t *tally) float64 {
		sum, some := 0.0, false
		for i := range t.flows {
			if f := &t.flows[i]; model == "" || f.Model == model {
				sum, some = sum+figure(f), true
			}
		}
		return given(some, sum)
	}
}

func late(name, meaning, model string) Definition {
	return overall(name, meaning,
		ofFlows(model, func(f *flowTally) float64 { return f.Late }), ofFlows(model, func(f *flowTally) float64 { return f.Frames })).longTailed().within(0, 1)
}

// frameDelay is a quantile of all the flows' frames together.
func frameDelay(name, meaning string, share float64) Definition {
	return define(name, meaning, func(tallies []tally) float64 {
		var all Latencies
		for i := range tallies {
			for j := range tallies[i].flows {
				all.merge(&tallies[i].flows[j].frameDelays)
			}
		}
		return 1e3 * all.quantile(share)
	}).longTailed()
}

func longestStall(tallies []tally) float64 {
	longest := math.Inf(-1)
	for i := range tallies {
		for j := range tallies[i].flows {
			longest = max(longest, tallies[i].flows[j].Stall)
		}
	}
	return given(longest >= 0, 1e3*longest)
}

// FlowOutcome is one flow's part of a [DroneOutcome].
type FlowOutcome struct {
	Flow
	Metrics FlowMetrics `json:"metrics"`
}

// FlowMetrics holds a value for each of [FlowMetricNames], as [Metrics] does.
type FlowMetrics []float64

// FlowMetricNames lists those of [Definitions] that a flow has too.
var FlowMetricNames = []string{
	"throughput_mbps", "latency_p50_ms", "latency_p99_ms", "dropped_fraction", "offered_mbit", "delivered_mbit", "dropped_mbit", "queued_mbit",
	"late_fraction", "frame_delay_p50_ms", "frame_delay_p99_ms", "longest_stall_ms", "tcp_goodput_mbps", "tcp_recovery_ms", "tcp_timeouts",
}

// Get returns the metric of that name, and whether it applies. It panics if a flow has no such metric.
func (m FlowMetrics) Get(name string) (value float64, applies bool) {
	value = m[slices.Index(FlowMetricNames, name)]
	return value, !math.IsNaN(value)
}

// MarshalJSON writes an object in the order of [FlowMetricNames].
func (m FlowMetrics) MarshalJSON() ([]byte, error) {
	return marshalNamed(FlowMetricNames, func(i int) Figure { return Figure(m[i]) })
}

// flowOutcomes measures each flow as if it were all of a drone's traffic.
func (t *tally) flowOutcomes() (outcomes []FlowOutcome) {
	for i := range t.flows {
		f := &t.flows[i]
		alone := []tally{{
			duration: f.duration, offered: f.Offered, delivered: f.Delivered, dropped: f.Dropped, queued: f.Queued, latencies: f.latencies, flows: t.flows[i : i+1],
		}}
		metrics := make(FlowMetrics, len(FlowMetricNames))
		for j, name := range FlowMetricNames {
			metrics[j] = Definitions[IndexOf(name)].combine(alone)
		}
		outcomes = append(outcomes, FlowOutcome{f.Flow, metrics})
	}
	return outcomes
}
