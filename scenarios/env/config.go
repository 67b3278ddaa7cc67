package env

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/traces"
)

// Config is what a [Vector] is asked to be.
type Config struct {
	agent.Options
	Environments int `json:"environments"`
	Workers      int `json:"workers"` // 0 for all cores

	Reward string `json:"reward"`
	// EnergyCost is taken from a flier's reward for each kilowatt of its propulsion. SeparationCost
	// is taken in full at no distance from anything, and not at all from that of a near miss.
	EnergyCost     float64 `json:"energy_cost"`
	SeparationCost float64 `json:"separation_cost"`
	// Baseline, if set, is a policy that flies each world too, in the agent's place. Its rewards are subtracted.
	Baseline string `json:"baseline"`
}

const (
	mostEnvironments = 10_000
	mostFeatures     = 1 << 26 // of all environments together
)

// rewards says how well a terminal did over some seconds.
var rewards = map[string]func(gained *traces.Totals, seconds float64) float64{
	"throughput":     func(t *traces.Totals, seconds float64) float64 { return t.Delivered / 1e9 / seconds },
	"log_throughput": func(t *traces.Totals, seconds float64) float64 { return math.Log10(1+t.Delivered/1e6/seconds) / 3 },
	"outage":         func(t *traces.Totals, seconds float64) float64 { return -t.Outage.Seconds() / seconds },
	"handoff_outage": func(t *traces.Totals, seconds float64) float64 { return -t.HandoffOutage.Seconds() / seconds },
}

// Slot returns the one that the agent fills.
func (c *Config) Slot() *scenarios.Slot {
	if c.Task == agent.TrajectoryTask {
		return scenarios.TrajectorySlot
	}
	return scenarios.LinkSlot
}

func (c *Config) check() error {
	switch {
	case c.Environments < 1 || c.Environments > mostEnvironments:
		return fmt.Errorf("there would be %d environments; give 1 to %d", c.Environments, mostEnvironments)
	case c.Workers < 0:
		return fmt.Errorf("workers is %d; give 1 or more, or leave it out for all cores", c.Workers)
	case rewards[c.Reward] == nil:
		return fmt.Errorf("there is no reward %.40q; give a function, or one of %s", c.Reward, strings.Join(slices.Sorted(maps.Keys(rewards)), ", "))
	case !(c.EnergyCost >= 0 && c.SeparationCost >= 0):
		return fmt.Errorf("energy_cost is %v and separation_cost %v; give 0 or more", c.EnergyCost, c.SeparationCost)
	case c.Task != agent.TrajectoryTask && c.EnergyCost+c.SeparationCost > 0:
		return fmt.Errorf("energy_cost and separation_cost would have no effect on the task %s; remove them", c.Task)
	}
	return c.Check()
}
