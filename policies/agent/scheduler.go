package agent

import (
	"slices"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/scheduler"
	"github.com/skybeam-sim/skybeam/sim"
)

// claim is the weight of a terminal's airtime, and its power over the usual.
type claim struct{ weight, power float64 }

// claims holds each terminal's: those that stand, and those that take over at some time.
type claims struct {
	standing, coming []claim
	from             sim.Time
}

func newClaims(terminals int) claims {
	equal := slices.Repeat([]claim{{1, 1}}, terminals)
	return claims{standing: equal, coming: slices.Clone(equal)}
}

func (c *claims) renew(from sim.Time) {
	copy(c.standing, c.coming)
	c.from = from
}

// NewScheduler returns a station's scheduler, which shares airtime by the agent's weights, and grants
// the powers that it asks for. Where those would pass the station's mean power, all are turned down alike.
func (t *Trajectory) NewScheduler(cell *policies.Cell) (policies.Scheduler, error) {
	s := &claimScheduler{claims: &t.claims, peak: cell.PeakPower}
	s.Scheduler = scheduler.NewWeighted(func(drone int) float64 { return s.held[drone].weight })
	return s, nil
}

type claimScheduler struct {
	policies.Scheduler
	*claims
	held []claim
	peak float64
}

func (s *claimScheduler) Schedule(round *policies.Round, grants []policies.Grant) error {
	if s.held = s.coming; round.Now < s.from {
		s.held = s.standing
	}
	err := s.Scheduler.Schedule(round, grants)
	var energy float64
	for i := range grants {
		members, sum := round.Demands[i].Members, 0.0
		for _, member := range members {
			sum += s.held[member.Drone].power
		}
		grants[i].Power = min(s.peak, sum/float64(len(members)))
		energy += grants[i].Share * grants[i].Power
	}
	for i := 0; energy > round.Pool && i < len(grants); i++ {
		grants[i].Power = max(policies.LeastPower, grants[i].Power*round.Pool/energy)
	}
	return err
}
