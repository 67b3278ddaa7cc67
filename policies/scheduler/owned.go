package scheduler

import (
	"errors"

	"github.com/skybeam-sim/skybeam/policies"
)

func init() {
	policies.Register[Owned]("owned", "gives each drone an equal share of the airtime, which is never lent to another")
}

// Owned stands for no scheduler at all: the MAC itself keeps each terminal's equal share.
type Owned struct{}

// NewScheduler implements [policies.SchedulerConfig]. A run doesn't call it; see [Lends].
func (*Owned) NewScheduler(*policies.Cell) (policies.Scheduler, error) {
	return nil, errors.New("owned makes no grants, so no other scheduler can build on it")
}

// Lends reports whether one terminal's airtime may go to another under a scheduler.
func Lends(config policies.SchedulerConfig) bool {
	_, owned := config.(*Owned)
	return !owned
}

// MayBoost reports whether a scheduler may send above a station's usual power, as any that is not built in may.
func MayBoost(config policies.SchedulerConfig) bool {
	switch config := config.(type) {
	case *Owned, *RoundRobin, *ProportionalFair, *Deadline:
		return false
	case *MaxMin:
		return config.Power
	}
	return true
}
