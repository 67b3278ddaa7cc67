package mac_test

import (
	"testing"

	"github.com/skybeam-sim/skybeam/entities/internal/fixture"
	"github.com/skybeam-sim/skybeam/policies"
)

func TestOnlyALendingSchedulerGivesAnIdleShareAway(t *testing.T) {
	firstAlone := fixture.Script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		if seen.Drone > 0 {
			return policies.Decision{}
		}
		return fixture.Aimed(site, seen, fixture.Direct)
	})
	for scheduler, want := range map[string]float64{"owned": 2e9, "round-robin": 8e9, "proportional-fair": 8e9, "max-min": 8e9} {
		plan := fixture.Plan("drones.scout.count=4", "handoff.within_station=0s", "stations.bs.scheduler="+scheduler)
		fixture.Near(t, "the bits under "+scheduler, fixture.Fly(plan, firstAlone).Delivered(), want, 1e3)
	}
}
