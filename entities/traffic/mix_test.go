package traffic

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/sim"
)

func TestAnyMixConservesBitsAndAirtime(t *testing.T) {
	models := []string{
		"video:deadline=10ms,buffer=2Mb,jitter=2ms", "video:rate=9Mb/s", "command:period=3ms,buffer=1kB", "constant:rate=50Mb/s,buffer=1Mb", "full-buffer:",
		"tcp:buffer=50kB,min_rto=5ms,rtt=3ms", "tcp:congestion=reno,loss=2%", "tcp:window=20kB,buffer=1500B,rtt=100us",
	}
	rapid.Check(t, func(t *rapid.T) {
		var flows []string
		for i, model := range rapid.SliceOfN(rapid.SampledFrom(models), 1, 5).Draw(t, "models") {
			if model[len(model)-1] != ':' {
				model += ","
			}
			flows = append(flows, fmt.Sprintf("%sname=f%d,direction=%s,priority=%d,start=%dms", model, i,
				rapid.SampledFrom([]string{downlink, uplink}).Draw(t, "direction"), rapid.IntRange(1, 3).Draw(t, "priority"), rapid.IntRange(0, 9).Draw(t, "start")))
		}
		b := newBench(t, flows...)
		for range 30 {
			b.Follow(Path{ReverseCost: rapid.SampledFrom([]float64{1, 0.5, 7, math.Inf(1)}).Draw(t, "cost"), Delay: sim.Time(rapid.IntRange(0, 2).Draw(t, "delay")) * ms})
			span, rate := sim.Time(rapid.IntRange(1, 20_000).Draw(t, "µs"))*sim.Microsecond, rapid.SampledFrom([]float64{0, 1e6, 50e6, 400e6}).Draw(t, "rate")
			before, demand := b.total, b.Demand()
			if demand.NextBurst <= b.now {
				t.Fatalf("at %v a scheduler would wait no time for %+v", b.now, demand)
			}
			b.sent = 0
			b.serve(span, rate)
			if room := rate * span.Seconds(); !(b.sent <= room) || b.total.Reverse-before.Reverse > b.sent+1e-6 || b.sent < min(room, demand.Backlog)*(1-1e-6)-1e3 {
				t.Fatalf("sent %v of %v, with the demand %+v", b.sent, room, demand)
			}
			if d := b.Demand(); d.Urgent > d.Backlog+1 || d.Urgent > 0 && d.Deadline <= b.now-2*ms {
				t.Fatalf("at %v the demand is %+v", b.now, d)
			}
			if rapid.IntRange(0, 9).Draw(t, "handover") == 0 {
				b.Discard(&b.total)
			}
		}
		queued := 0.0
		for flow, meter := range b.Meters {
			got, timed := b.Take(flow), 0.0
			meter.Latencies.Drain(func(bits, _, _ float64) { timed += bits })
			_, isFull := b.flows[flow].source.(*endless)
			if math.Abs(got.Offered-got.Delivered-got.Dropped-got.Queued) > 1e-9*got.Offered || got.Late > got.Frames || got.Goodput > got.Delivered ||
				!isFull && !near(timed, got.Delivered, 1e-9) {
				t.Fatalf("flow %d: %+v, with latencies for %v bits", flow, got, timed)
			}
			queued += got.Queued
		}
		if total := b.total; math.Abs(total.Offered-total.Delivered-total.Dropped-queued) > 1e-9*total.Offered {
			t.Fatalf("%+v, with %v queued", total, queued)
		}
	})
}

// Of 100 Mb/s, the first takes 10 at a cost of 2, the second its 5, and the next two share the other 75.
func TestAirtimeGoesByPriorityAndThenEqually(t *testing.T) {
	b := newBench(t, "constant:rate=10Mb/s,direction=uplink,priority=1", "constant:name=light,rate=5Mb/s",
		"constant:name=heavy,rate=1Gb/s", "full-buffer:direction=uplink,priority=2", "video:priority=3")
	b.Follow(Path{ReverseCost: 2})
	b.serve(sim.Second, 100e6)
	for flow, want := range []float64{10e6, 5e6, 37.5e6, 18.75e6, 0} {
		if got := b.Take(flow).Delivered; !near(got, want, 1e-9) {
			t.Errorf("flow %d delivers %v bits, want %v", flow, got, want)
		}
	}
	if !near(b.total.Reverse, 57.5e6, 1e-9) || !near(b.sent, 100e6, 1e-9) {
		t.Errorf("%v of %v went in reverse", b.total.Reverse, b.sent)
	}
}

func TestACommandIsLateOnceItsDeadlinePasses(t *testing.T) {
	b := newBench(t, "command:period=10ms,deadline=35ms,size=125B")
	b.serve(b.Demand().NextBurst+5*ms, 1e6) // the first takes 1 ms, and the next come 5, 15, … ms from now
	if got := b.measure(100*ms+1, 0); got.Late != 7 || got.Frames != 7 || !near(got.Stall, 0.095, 1e-6) {
		t.Errorf("while they are still queued: %+v", got)
	}
	if d := b.Demand(); d.Urgent != 8000 || d.Deadline != b.now-1+10*ms {
		t.Errorf("the eighth is due next, and the demand is %+v", d)
	}
	if got := b.measure(13*ms, 1e6); got.Late != 0 || got.Frames != 4 || !near(got.Stall, 0.103, 1e-6) {
		t.Errorf("as they are sent: %+v", got)
	}
	b.Follow(Path{ReverseCost: 1, Delay: 34*ms + sim.Microsecond})
	if got := b.measure(100*ms, 1e6); got.Late != 10 {
		t.Errorf("with retransmissions: %+v", got)
	}
}

func TestDroppedFramesAreLateAndAHandoverDropsOnlyWhatGoesDown(t *testing.T) {
	b := newBench(t, "command:period=10ms,deadline=1s,buffer=350B", "command:name=up,period=10ms,deadline=1s,direction=uplink")
	if got := b.measure(100*ms, 0); got.Late != 7 || got.Queued != 2800 {
		t.Errorf("three and a half fit the buffer: %+v", got)
	}
	b.Discard(&b.total)
	if down, up := b.Take(0), b.Take(1); down.Late != 3 || down.Queued != 0 || up.Late != 0 || up.Queued != 8000 {
		t.Errorf("down %+v, up %+v", down, up)
	}
	for radioUplink, want := range map[bool]float64{false: 0, true: 1e6} {
		plain := NewBearer(flowsOf(t, "constant:rate=1Mb/s"), 1, "drone", radioUplink)
		plain.Serve(0, sim.Second, 0, &b.total, nil)
		if plain.Discard(&b.total); plain.Demand().Backlog != want {
			t.Errorf("on the uplink: %v; it keeps %v bits", radioUplink, plain.Demand().Backlog)
		}
	}
}

// A Gaussian that is cut off at two deviations keeps 0.8796 of its deviation.
func TestJitterMovesFramesAboutTheirTimes(t *testing.T) {
	steady, jittered := newBench(t, "video:name=video"), newBench(t, "video:name=video,jitter=2ms")
	squares := 0.0
	for range 4000 {
		at, moved := steady.Demand().NextBurst, jittered.Demand().NextBurst
		steady.serve(max(1, at-steady.now), 1e9)
		jittered.serve(max(1, moved-jittered.now), 1e9)
		if squares += math.Pow((moved - at).Seconds(), 2); max(moved-at, at-moved) > 4*ms {
			t.Fatalf("a frame of %v comes at %v", at, moved)
		}
	}
	if got := math.Sqrt(squares / 4000); !near(got, 0.8796*0.002, 0.03) || steady.total.Offered != jittered.total.Offered {
		t.Errorf("a deviation of %v s, and %v bits against %v", got, jittered.total.Offered, steady.total.Offered)
	}
}
