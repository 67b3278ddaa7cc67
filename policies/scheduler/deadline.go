package scheduler

import (
	"cmp"
	"slices"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

func init() {
	policies.Register[Deadline]("deadline", "serves first the drone whose frame or command is due soonest, and shares the rest as round-robin does")
}

// Deadline is earliest deadline first. A frame that can't arrive in time even with all the airtime
// waits for those that can, so that one drone's backlog doesn't make the others late in turn.
type Deadline struct{}

// NewScheduler implements [policies.SchedulerConfig].
func (*Deadline) NewScheduler(*policies.Cell) (policies.Scheduler, error) {
	return &earliestFirst{}, nil
}

type earliestFirst struct {
	due    []dueDemand
	claims []claim
}

type dueDemand struct {
	demand   int
	hopeless int // 1 if it can't be met
	deadline sim.Time
	share    float64
}

func (s *earliestFirst) Schedule(round *policies.Round, grants []policies.Grant) error {
	s.due, s.claims = s.due[:0], s.claims[:0]
	for i := range round.Demands {
		d := &round.Demands[i]
		s.claims = append(s.claims, claim{slope: d.Terminals, share: d.Share})
		for _, m := range d.Members {
			if m.Urgent == 0 {
				continue
			}
			due := dueDemand{demand: i, deadline: m.Deadline}
			if float64(m.Urgent) > m.Rate*(m.Deadline-round.Now).Seconds() {
				due.hopeless = 1
			}
			s.due = append(s.due, due)
		}
	}
	slices.SortStableFunc(s.due, func(a, b dueDemand) int { return cmp.Or(a.hopeless-b.hopeless, cmp.Compare(a.deadline, b.deadline)) })
	left := round.Pool
	for i := range s.due {
		due := &s.due[i]
		due.share = min(left, s.claims[due.demand].share)
		s.claims[due.demand].share -= due.share
		left -= due.share
	}
	if left > 0 {
		waterFill(left, s.claims, grants)
	}
	for _, due := range s.due {
		grants[due.demand].Share += due.share
	}
	return nil
}

func (*earliestFirst) Close() error { return nil }
