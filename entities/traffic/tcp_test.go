package traffic

import (
	"fmt"
	"math"
	"testing"

	"github.com/skybeam-sim/skybeam/sim"
)

const ample = 1e14 // bits a second, at which nothing waits

// meanWindow returns the segments that a round trip delivers when the path loses one in so many, once that has settled.
func meanWindow(t *testing.T, congestion string, rtt sim.Time, period int64) float64 {
	b := newBench(t, fmt.Sprintf("tcp:congestion=%s,rtt=%v,buffer=1GB", congestion, rtt))
	c := b.connection()
	c.sender.threshold = 10 // or slow start would overshoot to 1/p segments, from which CUBIC takes hundreds of periods to come down
	c.spared, c.drawSpared = period-1, func() int64 { return period - 1 }
	runUntil := func(periods int64) (segments int64, at sim.Time) {
		for c.sender.sent < periods*period {
			b.serve(rtt, ample)
		}
		return c.recovery.fresh, b.now
	}
	settling := int64(8)
	if congestion == "cubic" && rtt == 100*ms {
		settling = 150 // the curve is flat at its peak, which therefore moves slowly
	}
	before, start := runUntil(settling)
	after, end := runUntil(settling + 4)
	return float64(after-before) * rtt.Seconds() / (end - start).Seconds()
}

func TestWindowsUnderPeriodicLoss(t *testing.T) {
	for _, c := range []struct {
		congestion string
		rtt        sim.Time
		period     int64
		want       float64
	}{
		{"reno", 10 * ms, 1e4, 143.05e6 * 0.01 / payloadBits}, // Mathis et al., 1997
		// RFC 9438, tables 1 and 2
		{"reno", 100 * ms, 1e4, 120}, {"reno", 100 * ms, 1e5, 379}, {"reno", 100 * ms, 1e6, 1200},
		{"cubic", 100 * ms, 1e4, 187}, {"cubic", 100 * ms, 1e5, 1054}, {"cubic", 100 * ms, 1e6, 5926},
		{"cubic", 10 * ms, 1e4, 120}, {"cubic", 10 * ms, 1e5, 379}, {"cubic", 10 * ms, 1e6, 1200},
	} {
		got := meanWindow(t, c.congestion, c.rtt, c.period)
		if t.Logf("%+v: %.0f, %+.1f%%", c, got, 100*(got/c.want-1)); !near(got, c.want, 0.15) {
			t.Errorf("%+v has a mean window of %.0f", c, got)
		}
	}
}

// Under independent losses Reno's constant is 1.31 in place of 1.22 (Mathis et al., 1997, table 1).
func TestRenoUnderRandomLoss(t *testing.T) {
	for _, direction := range []string{downlink, uplink} {
		b := newBench(t, "tcp:congestion=reno,loss=0.05%,direction="+direction)
		b.serve(5*sim.Second, ample)
		got, want := b.measure(50*sim.Second, ample).Goodput/50, payloadBits/0.01*1.31/math.Sqrt(0.0005)
		if !near(got, want, 0.1) {
			t.Errorf("%s: %.4g b/s, want %.4g", direction, got, want)
		}
	}
}

func TestCubicRegainsItsPeakAfterK(t *testing.T) {
	var c cubic
	window := c.reduce(1000, false)
	if c.grow(window, 1, 0, 0); !near(c.k, 9.086, 1e-4) || !near(c.at(c.k), 1000, 1e-12) || !near(c.at(0), 700, 1e-12) {
		t.Errorf("%+v", c)
	}
}

func TestSlowStartDoublesUpToTheReceiversWindow(t *testing.T) {
	b := newBench(t, "tcp:window=146kB")
	b.serve(5*ms, ample)
	for round, want := range []float64{20, 40, 80, 100, 100} {
		if got := b.measure(10*ms, ample).Goodput / payloadBits; got != want {
			t.Errorf("round %d brings %v segments, want %v", round, got, want)
		}
	}
}

// A segment takes 1,500 bytes of airtime, and half of a 40-byte acknowledgement at the reverse link's cost.
func TestAcknowledgementsTakeAirtime(t *testing.T) {
	for _, cost := range []float64{1, 30} {
		b := newBench(t, "tcp:buffer=1MB")
		b.Follow(Path{ReverseCost: cost})
		b.serve(2*sim.Second, 200e6)
		b.total.Reverse, b.sent = 0, 0
		got := b.measure(20*sim.Second, 200e6).Goodput / 20
		if want := 200e6 * 1460 / (1500 + 20*cost); !near(got, want, 0.005) || !near(b.total.Reverse/b.sent, 20*cost/(1500+20*cost), 0.005) {
			t.Errorf("at a cost of %v: %.4g b/s, want %.4g; %v of the airtime is reversed", cost, got, want, b.total.Reverse/b.sent)
		}
	}
}

// With a timeout of 210 ms, the timer expires 0.21, 0.63, 1.47 and 3.15 s after the last acknowledgement (RFC 6298, 5.5).
func TestTheTimerBacksOff(t *testing.T) {
	b := newBench(t, "tcp:window=146kB")
	b.serve(sim.Second, 1e9)
	if got := b.measure(2*sim.Second, 0); got.Timeouts != 3 || got.Window != 1 {
		t.Errorf("2 s of outage come to %+v", got)
	}
	b.Discard(&b.total)
	got := b.measure(2*sim.Second, 1e9)
	if got.Timeouts != 1 || !near(got.Stall, 3.15, 0.01) || got.Outages != 1 || got.Recovering < 1.15 {
		t.Errorf("with its queue lost, it should wait for the fourth expiry: %+v", got)
	}
}

func TestADeadReverseLinkStopsTheFlow(t *testing.T) {
	b := newBench(t, "tcp:window=146kB,direction=uplink")
	b.serve(sim.Second, 1e9)
	b.Follow(Path{ReverseCost: math.Inf(1)})
	if got := b.measure(sim.Second, 1e9); got.Goodput != 0 || got.Timeouts != 2 || b.Demand().Backlog != 0 || math.IsNaN(b.sent) {
		t.Errorf("%+v, with the demand %+v", got, b.Demand())
	}
}

// Reno halves a window of W and then adds a segment each round trip, so it has 0.9 W again after 0.4 W of them.
func TestRecoveryTakesRenosClimb(t *testing.T) {
	for _, c := range []struct {
		outage          sim.Time
		rateAfter, want float64
	}{{2 * ms, 1e10, 0}, {50 * ms, 1e10, 0}, {300 * ms, 1e10, 0.4 * 500 * 0.01}, {300 * ms, 450 * packetBits / 0.01, (0.9*450 - 250) * 0.01}} {
		b := newBench(t, "tcp:congestion=reno,window=730kB")
		b.serve(2*sim.Second, 1e10)
		b.serve(c.outage, 0)
		if got := b.measure(5*sim.Second, c.rateAfter); got.Outages != 1 || !near(got.Recovering, c.want, 0.1) {
			t.Errorf("%+v takes %v s", c, got.Recovering)
		}
	}
}

// The plain twin sends every segment on its own.
func TestBurstsGiveWhatSingleSegmentsDo(t *testing.T) {
	for _, model := range []string{"tcp:buffer=300kB", "tcp:buffer=300kB,congestion=reno,direction=uplink", "tcp:buffer=1MB", "tcp:loss=0.01%,congestion=reno"} {
		var goodput, recovering [2]float64
		for i, bursts := range []int64{burstsPerWindow, math.MaxInt64} {
			b := newBench(t, model)
			b.connection().bursts = bursts
			for _, outage := range []sim.Time{2 * ms, 50 * ms, 300 * ms} {
				b.serve(2*sim.Second, 300e6)
				b.serve(outage, 0)
			}
			b.serve(3*sim.Second, 300e6)
			got := b.Take(0)
			goodput[i], recovering[i] = got.Goodput, got.Recovering
		}
		if !near(goodput[0], goodput[1], 0.01) || !near(recovering[0], recovering[1], 0.05) {
			t.Errorf("%s: %.4g bits in bursts, and %.4g one by one; recovery takes %v s", model, goodput[0], goodput[1], recovering)
		}
	}
}

func TestNoBitIsOlderThanTheRun(t *testing.T) {
	for model, trickle := range map[string]float64{"tcp": 100, "constant:rate=1Gb/s": 1e-7} {
		b := newBench(t, model, "command:priority=2")
		for range 100 {
			b.serve(ms, 100e6)
			b.serve(ms, trickle)
			b.serve(ms, 0)
		}
		oldest := 0.0
		b.flows[0].Latencies.Drain(func(_, _, longest float64) { oldest = max(oldest, longest) })
		if oldest == 0 || oldest > b.now.Seconds() {
			t.Errorf("%s: a bit took %v s of a run of %v", model, oldest, b.now)
		}
	}
}

func TestASettledFlowAllocatesNothing(t *testing.T) {
	b := newBench(t, "tcp:loss=0.001%,buffer=1MB", "video:deadline=20ms,direction=uplink", "command")
	cycle := func() {
		b.serve(2*sim.Second, 1e9)
		b.serve(300*ms, 0)
	}
	for range 20 {
		cycle()
	}
	if allocations := testing.AllocsPerRun(10, cycle); allocations != 0 {
		t.Errorf("%v allocations in 2.3 s", allocations)
	}
}

// BenchmarkTCP times a simulated second of one flow, served frame by frame.
func BenchmarkTCP(b *testing.B) {
	for _, rate := range []float64{1e9, 100e9} {
		b.Run(fmt.Sprintf("%vGbps", rate/1e9), func(b *testing.B) {
			link := newBench(b, fmt.Sprintf("tcp:buffer=%.0fb", rate*0.01))
			for b.Loop() {
				for range 1000 {
					link.serve(ms, rate)
				}
			}
		})
	}
}
