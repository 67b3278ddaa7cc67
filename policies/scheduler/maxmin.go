package scheduler

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func init() {
	policies.Register[MaxMin]("max-min", "gives all drones the same throughput, as high as airtime and power allow")
}

// MaxMin gives every terminal the same throughput, or as much as it can use. With full buffers
// and rates r, that is pool/Σ(1/r). In a group of several, it is the weakest member's that counts.
//
// Powers p raise that to the greatest pool/max(Σ 1/r(p), Σ p/r(p)). Each group then minimises
// (1 − λ + λp)/r(p), for the λ at which airtime and power run out together.
type MaxMin struct {
	Power  bool      `yaml:"power" default:"true" doc:"Whether it moves power from the strong drones to the weak; false shares only the airtime."`
	Window *sim.Time `yaml:"window" min:"10ms" max:"1h" excludes:"power" doc:"Evens the throughputs out over about so long, serving each drone when its link is at its best, at the usual power. If omitted, they are equal at every instant."`
}

// NewScheduler implements [policies.SchedulerConfig].
func (m *MaxMin) NewScheduler(cell *policies.Cell) (policies.Scheduler, error) {
	if m.Window != nil {
		return &patient{window: m.Window.Seconds(), frame: cell.Frame.Seconds(), leads: make([]float64, len(cell.Drones))}, nil
	}
	s := &maxMin{}
	if m.Power && cell.PeakPower > 1 {
		s.ladder = ladderTo(cell.PeakPower)
	}
	return s, nil
}

// ladderTo returns the powers that are tried. They lie closest round 1, which the weak, having most of the airtime, can pass only by a little.
func ladderTo(peak float64) []float64 {
	ladder := []float64{1, peak}
	for level := units.DB(0.5); level < 30; level += max(0.5, level/3) {
		if ladder = append(ladder, (-level).Ratio()); level.Ratio() < peak {
			ladder = append(ladder, level.Ratio())
		}
	}
	slices.Sort(ladder)
	return ladder
}

type maxMin struct {
	ladder []float64 // nil if it leaves the power alone
	round  *policies.Round
	needs  []need
	rates  []float64 // demands × ladder

	best, greedy, thrifty, trial []setting // by demand
}

// need is what a group carries at a common throughput: weight times that, up to the throughput at which it has enough.
type need struct{ weight, enough float64 }

// setting is a power, and a group's rate at it.
type setting struct{ power, rate float64 }

func (s *maxMin) Schedule(round *policies.Round, grants []policies.Grant) error {
	s.round, s.needs, s.best = round, s.needs[:0], s.best[:0]
	for i := range round.Demands {
		d := &round.Demands[i]
		s.needs, s.best = append(s.needs, needOf(d)), append(s.best, setting{1, d.Rate})
	}
	throughput, _ := s.limits(s.best)
	sated := math.IsInf(throughput, 1)
	if !sated && s.ladder != nil && len(grants) > 1 {
		throughput = s.movePower(throughput)
	}
	spare := round.Pool
	for i, n := range s.needs {
		grants[i] = policies.Grant{Share: n.weight * min(throughput, n.enough) / s.best[i].rate, Power: s.best[i].power}
		spare -= grants[i].Share
	}
	for i := 0; sated && i < len(grants); i++ {
		grants[i].Share += max(0, spare) / float64(len(grants))
	}
	return nil
}

func (*maxMin) Close() error { return nil }

func needOf(d *policies.Demand) need {
	n := need{enough: math.Inf(1)}
	for _, m := range d.Members {
		n.weight = max(n.weight, m.Terminals*d.Rate/m.Rate)
	}
	if d.Share < 1 {
		n.enough = d.Share * d.Rate / n.weight
	}
	return n
}

// limits returns the common throughputs that the airtime and the power would each allow; +Inf if all have enough.
func (s *maxMin) limits(settings []setting) (byAirtime, byPower float64) {
	return s.limit(settings, false), s.limit(settings, true)
}

func (s *maxMin) limit(settings []setting, ofPower bool) (throughput float64) {
	for { // each pass takes out those who have enough, and shares the rest
		left, costs := s.round.Pool, 0.0
		for i, n := range s.needs {
			cost := n.weight / settings[i].rate
			if ofPower {
				cost *= settings[i].power
			}
			if n.enough <= throughput {
				left -= cost * n.enough
			} else {
				costs += cost
			}
		}
		if costs == 0 {
			return math.Inf(1)
		}
		if !(left/costs > throughput) {
			return throughput
		}
		throughput = left / costs
	}
}

// movePower leaves in best the settings with the highest common throughput, and returns that.
func (s *maxMin) movePower(throughput float64) float64 {
	s.rates = s.rates[:0]
	for i := range s.needs {
		for _, power := range s.ladder {
			s.rates = append(s.rates, s.round.RateAt(i, power))
		}
	}
	// lacksPower tries the trial, and reports whether power runs out before airtime.
	lacksPower := func() bool {
		byAirtime, byPower := s.limits(s.trial)
		if reached := min(byAirtime, byPower); reached > throughput*(1+1e-9) {
			throughput = reached
			copy(s.best, s.trial)
		}
		return byPower < byAirtime
	}
	low, high := bisect(12, func(price float64) bool {
		s.trial = s.cheapest(s.trial, price)
		return lacksPower()
	})
	// The rungs are coarse, so the groups that change rung at that price take a power between the two.
	s.greedy, s.thrifty = s.cheapest(s.greedy, low), s.cheapest(s.thrifty, high)
	bisect(8, func(part float64) bool {
		for i, greedy := range s.greedy {
			if s.trial[i] = greedy; greedy != s.thrifty[i] {
				power := greedy.power + part*(s.thrifty[i].power-greedy.power)
				s.trial[i] = setting{power, s.round.RateAt(i, power)}
			}
		}
		return slices.ContainsFunc(s.trial, func(t setting) bool { return t.rate == 0 }) || lacksPower()
	})
	return throughput
}

// cheapest returns, in dst, each group's rung with the least cost for a bit, where power has a price and airtime 1 less that.
func (s *maxMin) cheapest(dst []setting, price float64) []setting {
	dst = dst[:0]
	for rates := range slices.Chunk(s.rates, len(s.ladder)) {
		best, itsCost := setting{}, 1.0
		for rung, power := range s.ladder {
			if cost := 1 - price + price*power; rates[rung]*itsCost > best.rate*cost {
				best, itsCost = setting{power, rates[rung]}, cost
			}
		}
		dst = append(dst, best)
	}
	return dst
}

// bisect narrows down where between 0 and 1 a test turns false.
func bisect(steps int, holds func(float64) bool) (low, high float64) {
	high = 1
	for range steps {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low, high
}
