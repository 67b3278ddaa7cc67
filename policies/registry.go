package policies

import (
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// The registries of the slots.
var (
	Links        = options.NewRegistry[LinkConfig]("link policy", "name")
	Precoders    = options.NewRegistry[PrecoderConfig]("precoder", "name")
	Trajectories = options.NewRegistry[TrajectoryConfig]("trajectory policy", "name")
	Schedulers   = options.NewRegistry[SchedulerConfig]("scheduler", "name")
)

// Register adds a policy whose options are the struct C. It enters each slot
// whose interface *C implements: [LinkConfig], [PrecoderConfig], [TrajectoryConfig]
// or [SchedulerConfig]. It panics if there is none, or if the name is taken.
func Register[C any](name, summary string) {
	entered := []bool{
		enter[C](Links, name, summary), enter[C](Precoders, name, summary), enter[C](Trajectories, name, summary), enter[C](Schedulers, name, summary),
	}
	if !slices.Contains(entered, true) {
		panic(fmt.Sprintf("policies: %T has none of NewLink, NewPrecoder, NewTrajectory and NewScheduler", new(C)))
	}
}

func enter[C, Slot any](registry *options.Registry[Slot], name, summary string) bool {
	fresh := func() (Slot, bool) {
		config, fits := any(new(C)).(Slot)
		return config, fits
	}
	if _, fits := fresh(); !fits {
		return false
	}
	registry.Register(name, summary, func() Slot {
		config, _ := fresh()
		return config
	})
	return true
}

// Cost is what a decision takes to compute. It lands once the controller has
// had time for the operations, and the latency has passed besides.
type Cost struct {
	Operations float64 // floating-point ones; a real multiply-add counts 2
	Latency    sim.Time
}
