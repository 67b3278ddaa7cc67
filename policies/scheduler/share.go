package scheduler

import (
	"math"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

func init() {
	policies.Register[RoundRobin]("round-robin", "gives each drone the same airtime, or as much as it can use")
	policies.Register[ProportionalFair]("proportional-fair", "favours the drones whose rate is high for their recent throughput")
}

// RoundRobin gives each terminal the same airtime, or as much as it can use.
type RoundRobin struct{}

// NewScheduler implements [policies.SchedulerConfig].
func (*RoundRobin) NewScheduler(*policies.Cell) (policies.Scheduler, error) {
	return &waterFiller{}, nil
}

// ProportionalFair maximises the sum of the logarithms of the mean throughputs.
type ProportionalFair struct{}

// NewScheduler implements [policies.SchedulerConfig].
func (*ProportionalFair) NewScheduler(cell *policies.Cell) (policies.Scheduler, error) {
	fresh := FreshWeight(cell.Frame)
	return &waterFiller{memory: (1 - fresh) / fresh}, nil
}

// NewWeighted returns a scheduler like round-robin, in which each terminal's airtime goes by a weight above 0.
func NewWeighted(weight func(drone int) float64) policies.Scheduler {
	return &waterFiller{weight: weight}
}

// FreshWeight returns the weight of one frame in a demand's mean throughput.
func FreshWeight(frame sim.Time) float64 {
	return -math.Expm1(-frame.Seconds() / policies.FairnessWindow.Seconds())
}

// waterFiller raises a level of airtime for each terminal until the pool is used up.
type waterFiller struct {
	memory float64                 // the weight of the past in a mean, over that of the coming frame
	weight func(drone int) float64 // nil if all are equal
	claims []claim
}

type claim struct {
	slope float64 // of its share against the water level
	share float64 // the most that it takes
	floor float64 // the water level from which it gets any
}

// at returns the claim's share at a water level.
func (c *claim) at(level float64) float64 { return min(max(0, c.slope*(level-c.floor)), c.share) }

func (w *waterFiller) Schedule(round *policies.Round, grants []policies.Grant) error {
	w.claims = w.claims[:0]
	for i := range round.Demands {
		d := &round.Demands[i]
		w.claims = append(w.claims, claim{d.Terminals, d.Share, w.memory * d.Throughput / d.Rate / d.Terminals})
		if w.weight != nil {
			w.claims[i].slope = 0
			for _, member := range d.Members {
				w.claims[i].slope += member.Terminals * w.weight(member.Drone)
			}
		}
	}
	waterFill(round.Pool, w.claims, grants)
	return nil
}

func (*waterFiller) Close() error { return nil }

func waterFill(pool float64, claims []claim, grants []policies.Grant) {
	level, spare := waterLevel(claims, pool)
	for i := range claims {
		// What nobody asks for is offered to all, which sends their packets the quicker.
		grants[i].Share = claims[i].at(level) + spare/float64(len(grants))
	}
}

// waterLevel returns the level at which the claims take up the pool, and what is left of it if they never do.
func waterLevel(claims []claim, pool float64) (level, spare float64) {
	taken := func(level float64) (sum float64) {
		for i := range claims {
			sum += claims[i].at(level)
		}
		return sum
	}
	high := 0.0
	for i := range claims {
		high = max(high, claims[i].floor+claims[i].share/claims[i].slope)
	}
	if all := taken(high); all <= pool {
		return high, pool - all
	}
	for high-level > 1e-9*high {
		if middle := (level + high) / 2; taken(middle) > pool {
			high = middle
		} else {
			level = middle
		}
		if high < 1e-12 {
			break
		}
	}
	return level, 0
}
