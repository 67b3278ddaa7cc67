package scheduler_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/scheduler"
	"github.com/skybeam-sim/skybeam/sim"
)

const peak = 2

// halfFresh is the frame that has half the weight in a mean throughput.
var halfFresh = sim.Seconds(math.Ln2 * policies.FairnessWindow.Seconds())

// capacity is Shannon's at a power, for a link that has some rate at a power of 1.
func capacity(rate, power float64) float64 { return math.Log2(1 + power*(math.Exp2(rate)-1)) }

func schedule(t testing.TB, config policies.SchedulerConfig, pool float64, law func(rate, power float64) float64, demands ...policies.Demand) []policies.Grant {
	t.Helper()
	s, err := config.NewScheduler(&policies.Cell{Frame: halfFresh, PeakPower: peak})
	if err != nil {
		t.Fatal(err)
	}
	grants := make([]policies.Grant, len(demands))
	for i := range demands {
		d := &demands[i]
		if grants[i].Power = 1; d.Members == nil {
			d.Members = []policies.Member{{Terminals: d.Terminals, Rate: d.Rate}}
		}
	}
	err = s.Schedule(&policies.Round{Pool: pool, Demands: demands, RateAt: func(i int, power float64) float64 { return law(demands[i].Rate, power) }}, grants)
	if err == nil {
		err = policies.CheckGrants(grants, pool, peak)
	}
	if err != nil {
		t.Fatalf("%T on %+v: %v", config, demands, err)
	}
	return grants
}

func wantShares(t *testing.T, grants []policies.Grant, shares ...float64) {
	t.Helper()
	for i, want := range shares {
		if !(math.Abs(grants[i].Share-want) < 1e-8) {
			t.Errorf("share %d is %v, want %v", i, grants[i].Share, want)
		}
	}
}

func full(rate float64) policies.Demand { return policies.Demand{Terminals: 1, Rate: rate, Share: 1} }

func TestRoundRobinPassesOnWhatAGroupCannotUse(t *testing.T) {
	light, pair := policies.Demand{Terminals: 1, Rate: 1, Share: 0.1}, policies.Demand{Terminals: 2, Rate: 9, Share: 1}
	wantShares(t, schedule(t, &scheduler.RoundRobin{}, 1, nil, light, full(1), pair), 0.1, 0.3, 0.6)
}

// The sum of log(0.5·mean + 0.5·rate·share) is greatest where mean/rate + share is the same for both.
func TestProportionalFairEvensOutMeansOverRates(t *testing.T) {
	strong, weak := full(10), full(2)
	strong.Throughput, weak.Throughput = 1, 1
	wantShares(t, schedule(t, &scheduler.ProportionalFair{}, 1, nil, strong, weak), 0.7, 0.3)
}

func TestMaxMinGivesTheHarmonicShares(t *testing.T) {
	airtimeOnly := &scheduler.MaxMin{}
	wantShares(t, schedule(t, airtimeOnly, 0.7, nil, full(1), full(2), full(4)), 0.4, 0.2, 0.1)
	wantShares(t, schedule(t, airtimeOnly, 1, nil, policies.Demand{Terminals: 1, Rate: 1, Share: 0.1}, full(2), full(4)), 0.1, 0.6, 0.3)
	pair := policies.Demand{Terminals: 2, Rate: 9, Share: 1, Members: []policies.Member{{Terminals: 1, Rate: 1}, {Terminals: 1, Rate: 8}}}
	wantShares(t, schedule(t, airtimeOnly, 1, nil, pair, full(3)), 0.75, 0.25)
}

func TestMaxMinComesCloseToASearchOfAllPowers(t *testing.T) {
	for _, rates := range [][2]float64{{0.3, 8}, {1, 8}, {2, 5}, {0.2, 1}, {4, 4}} {
		best := 0.0
		for a := float64(peak); a >= 1; a /= 1.005 {
			for b := 1.0; b > 1e-3; b /= 1.01 {
				x, y := 1/capacity(rates[0], a), 1/capacity(rates[1], b)
				best = max(best, 1/max(x+y, a*x+b*y))
			}
		}
		for i, g := range schedule(t, &scheduler.MaxMin{Power: true}, 1, capacity, full(rates[0]), full(rates[1])) {
			if got := g.Share * capacity(rates[i], g.Power); got < 0.995*best || got > 1.005*best {
				t.Errorf("at the rates %v, drone %d has %v under %+v, and the search found %v", rates, i, got, g, best)
			}
		}
	}
}

func TestSchedulersKeepToTheBudget(t *testing.T) {
	steps := func(rate, power float64) float64 { // a table, which carries nothing below its first step
		return rate * math.Floor(1e-9+2*capacity(rate, power)) / math.Floor(1e-9+2*rate)
	}
	random := sim.NewStream(1, "demands")
	for trial := range 400 {
		pool, demands := random.Float64()*float64(min(trial, 1)), make([]policies.Demand, 1+random.IntN(6))
		for i := range demands {
			share := []float64{0, random.Float64(), 1, 1}[random.IntN(4)]
			demands[i] = policies.Demand{Terminals: float64(1 + random.IntN(3)), Rate: 0.5 + 9*random.Float64(), Share: share, Throughput: random.Float64()}
		}
		for _, config := range []policies.SchedulerConfig{&scheduler.RoundRobin{}, &scheduler.ProportionalFair{}, &scheduler.MaxMin{}} {
			sum := 0.0
			for _, grant := range schedule(t, config, pool, nil, demands...) {
				sum += grant.Share
			}
			if math.Abs(sum-pool) > 1e-6 {
				t.Errorf("%T grants %v of %v", config, sum, pool)
			}
		}
		law, plain := []func(rate, power float64) float64{capacity, steps}[trial%2], schedule(t, &scheduler.MaxMin{}, pool, nil, demands...)
		for i, g := range schedule(t, &scheduler.MaxMin{Power: true}, pool, law, demands...) {
			if d := demands[i]; g.Share*law(d.Rate, g.Power) < min(plain[i].Share, d.Share)*d.Rate-1e-9 {
				t.Errorf("moving power costs demand %d of %+v: %+v against %+v", i, demands, g, plain[i])
			}
		}
	}
}

// Steady rates leave only the harmonic shares. Where two drones swap a good link and a bad one, each can have half of the good.
func TestMaxMinOverAWindowReachesTheBestCommonThroughput(t *testing.T) {
	const frame, frames = 10 * sim.Millisecond, 4000
	for swaps, want := range map[bool]float64{false: 1 / (1 + 1.0/8), true: 4} {
		s, _ := (&scheduler.MaxMin{Window: new(sim.Second)}).NewScheduler(&policies.Cell{Frame: frame, Drones: []string{"a", "b"}})
		var late [2]float64 // the throughputs of the second half
		for step := range frames {
			round, grants := policies.Round{Now: sim.Time(step) * frame, Pool: 1, Demands: []policies.Demand{full(1), full(8)}}, []policies.Grant{{Power: 1}, {Power: 1}}
			if swaps && step/10%2 == 1 {
				slices.Reverse(round.Demands)
			}
			for i, d := range round.Demands {
				round.Demands[i].Members = []policies.Member{{Drone: i, Terminals: 1, Rate: d.Rate}}
			}
			if err := errors.Join(s.Schedule(&round, grants), policies.CheckGrants(grants, 1, 1)); err != nil {
				t.Fatal(err)
			}
			for i := 0; i < len(late) && step >= frames/2; i++ {
				late[i] += grants[i].Share * round.Demands[i].Rate / (frames / 2)
			}
		}
		if !(math.Abs(late[0]-want) < 0.01*want && math.Abs(late[1]-want) < 0.01*want) {
			t.Errorf("swapping %v gives %v, want %v each", swaps, late, want)
		}
	}
}
