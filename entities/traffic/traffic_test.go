package traffic_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/sim"
)

func newQueue(t rapid.TB, model string) *traffic.Queue {
	choice, err := traffic.Models.Parse(model)
	if err != nil {
		t.Fatal(err)
	}
	return traffic.NewBearer(traffic.Flows{choice}, 1, "drone", false).(*traffic.Queue)
}

type delays struct{ bits, sum, longest float64 }

func (d *delays) add(bits, shortest, longest float64) {
	d.bits, d.sum, d.longest = d.bits+bits, d.sum+bits*(shortest+longest)/2, max(d.longest, longest)
}

func TestBitsAreConserved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := newQueue(t, rapid.SampledFrom([]string{"constant:rate=100Mb/s,buffer=1Mb", "video:buffer=2Mb", "constant:rate=1b/s"}).Draw(t, "model"))
		var now sim.Time
		var total traffic.Flow
		var told delays
		for range 60 {
			span := sim.Time(rapid.IntRange(1, 30_000).Draw(t, "µs")) * sim.Microsecond
			rate := rapid.SampledFrom([]float64{0, 1e6, 99e6, 100e6, 400e6}).Draw(t, "rate")
			now += span
			flow := q.Run(now, rate, told.add)
			if flow.Delivered > rate*span.Seconds()*(1+1e-9) || flow.Delivered < 0 || flow.Dropped < 0 || q.Demand().Backlog > float64(q.Buffer)*(1+1e-9) {
				t.Fatalf("flow %+v, backlog %v", flow, q.Demand().Backlog)
			}
			total = traffic.Flow{Offered: total.Offered + flow.Offered, Delivered: total.Delivered + flow.Delivered, Dropped: total.Dropped + flow.Dropped}
		}
		if rest := total.Offered - total.Delivered - total.Dropped - q.Demand().Backlog; math.Abs(rest) > 1e-9*total.Offered {
			t.Fatalf("%v bits are unaccounted for, of %+v", rest, total)
		}
		if math.Abs(told.bits-total.Delivered) > 1e-9*total.Offered {
			t.Fatalf("latencies for %v bits of %v", told.bits, total.Delivered)
		}
	})
}

// After a stall of T, a queue fed at a and served at s drains in aT/(s−a), and
// the waits fall evenly from T to 0.
func TestLatencyAfterAStall(t *testing.T) {
	for _, step := range []sim.Time{sim.Millisecond, 7 * sim.Millisecond, 350 * sim.Millisecond} {
		q := newQueue(t, "constant:rate=100Mb/s,packet=1b")
		var got delays
		const stall = 350 * sim.Millisecond
		for now := step; now <= 2*stall; now += step {
			rate := 0.0
			if now > stall {
				rate = 200e6
			}
			q.Run(now, rate, got.add)
		}
		if math.Abs(got.longest-0.35) > 1e-6 || math.Abs(got.sum/got.bits-0.175) > 1e-6 || q.Demand().Backlog > 1e-3 {
			t.Errorf("steps of %v: longest %v s, mean %v s, backlog %v", step, got.longest, got.sum/got.bits, q.Demand().Backlog)
		}
	}
}

func TestAFullBufferDelaysByItsSizeOverTheRate(t *testing.T) {
	q := newQueue(t, "constant:rate=100Mb/s,buffer=5Mb,packet=1b")
	q.Run(sim.Second, 50e6, func(_, _, _ float64) {})
	var got delays
	flow := q.Run(2*sim.Second, 50e6, got.add)
	if math.Abs(got.sum/got.bits-0.1) > 1e-6 || math.Abs(flow.Dropped/flow.Offered-0.5) > 1e-9 {
		t.Fatalf("mean latency %v s, flow %+v", got.sum/got.bits, flow)
	}
}

func TestVideoOffersItsRateHoweverItIsServed(t *testing.T) {
	ignore := func(_, _, _ float64) {}
	once := newQueue(t, "video:rate=30Mb/s").Run(200*sim.Second, 1e9, ignore).Offered
	often, q := 0.0, newQueue(t, "video:rate=30Mb/s")
	for now := 10 * sim.Millisecond; now <= 200*sim.Second; now += 10 * sim.Millisecond {
		often += q.Run(now, 0, ignore).Offered
	}
	if math.Abs(once/200/30e6-1) > 0.005 || math.Abs(often/once-1) > 1e-12 {
		t.Fatalf("offered %v and %v b/s", once/200, often/200)
	}
}
