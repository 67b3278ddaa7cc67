package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/policies/scheduler"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// ownSchedulers returns each station's own scheduler, or nil if a complete arm takes their place.
func (s *Scenario) ownSchedulers(complete Arm) (own []Policy) {
	for i := 0; i < len(s.Stations) && complete.Scheduler == nil; i++ {
		own = append(own, Arm{Scheduler: &s.Stations[i].Scheduler}.Policies()...)
	}
	return own
}

// flown returns all the policies of a run under a complete arm.
func (s *Scenario) flown(complete Arm) []Policy {
	return append(complete.Policies(), s.ownSchedulers(complete)...)
}

// Lends reports whether one drone's airtime may go to another under an arm.
func (s *Scenario) Lends(arm Arm) bool {
	if common := s.Complete(arm).Scheduler; common != nil {
		return scheduler.Lends(common.Config)
	}
	return s.Plan.Lends()
}

// ownSchedulersLabel names the stations' own schedulers. It is empty if none lends.
func (s *Scenario) ownSchedulersLabel(complete Arm) string {
	own := s.ownSchedulers(complete)
	if own == nil || !s.Plan.Lends() {
		return ""
	}
	var labels, byStation []string
	for i, policy := range own {
		labels = append(labels, labelOf(policy))
		byStation = append(byStation, labels[i]+" at "+s.Stations[i].Name)
	}
	if len(slices.Compact(labels)) == 1 {
		return labels[0]
	}
	return strings.Join(byStation, "; ")
}

// ownSchedulerSet returns a --set of some station's own scheduler. It is empty if there is none.
func (s *Scenario) ownSchedulerSet() string {
	for i := 0; i < len(s.Stations) && s.document != nil; i++ {
		if argument := s.document.SetBy(fmt.Sprintf("stations.%d.scheduler", i)); argument != "" {
			return argument
		}
	}
	return ""
}

// checkBoosts refuses a power_boost that no run would use, under some arms or the scenario's own. A sweep may vary the scheduler beside it.
func (s *Scenario) checkBoosts(arms []Arm) (faults []error) {
	usual := options.Defaults[mac.Spec]().PowerBoost
	for i := 0; i < len(s.Stations) && s.document != nil && !s.recorded && !s.swept; i++ {
		station, key := &s.Stations[i], fmt.Sprintf("stations[%d].power_boost", i)
		mayBoost := func(arm Arm) bool {
			return scheduler.MayBoost(cmp.Or(s.Complete(arm).Scheduler, &station.Scheduler).Config)
		}
		switch {
		case station.PowerBoost == usual:
		case s.Radio.Uplink():
			faults = append(faults, s.document.Faultf(key, "has no effect on the uplink; remove it"))
		case !slices.ContainsFunc(slices.Concat(arms, s.Compare, []Arm{{}}), mayBoost):
			faults = append(faults, s.document.Faultf(key, "has no effect, as the station's scheduler never moves power; remove it, or use the scheduler max-min"))
		}
	}
	return faults
}

// dropSchedulers takes those of the stations out of the keys that a complete arm replaces, or that no file may choose.
func (k *Keys) dropSchedulers(complete Arm) {
	k.Stations = slices.Clone(k.Stations)
	for i := range k.Stations {
		own := &k.Stations[i].Scheduler
		if _, privileged := own.Config.(options.Privileged); privileged || complete.Scheduler != nil {
			*own = options.Defaults[mac.Spec]().Scheduler
		}
	}
}
