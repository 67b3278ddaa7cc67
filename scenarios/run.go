package scenarios

import (
	"context"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Trial is one run of a scenario.
type Trial struct {
	Seed uint64
	Arm  // what it leaves nil comes from the scenario
	// Workers is how many cores the run may use where that pays; 0 stands for 1. It changes no result.
	Workers int
	// Progress, if set, is told of each stretch of simulated time that is done.
	Progress func(sim.Time)
	// Started, if set, is handed the run once it is built.
	Started func(*Flight)
	// LabelHook, if set, is shown each observation beside the truth; see [entities.Setup].
	LabelHook func(*policies.Observation, oracle.Truth)
	// Sink, if set, is handed the run's records, which [entities.Plan.Cast] has the names for.
	Sink traces.Sink
	// Trace, if set, is the path of a trace to write. It is left as it was unless the run succeeds.
	Trace string
	// Detail is that of Sink and Trace: [traces.Changes] if it is left at zero. It changes no result.
	Detail traces.Detail
}

// Summary is the result of one run.
type Summary struct {
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	Labels
	// Caveats has a sentence for each doubt about an input, and each model that was used outside its stated range.
	Caveats []string `json:"caveats"`
	traces.Outcome
}

// Terminals counts the scenario's drones and users in words.
func (s *Scenario) Terminals() string {
	users := s.Plan.Users()
	return traces.DescribeTerminals(len(s.Plan.Drones)-users, users)
}

// linksPerStride is about how many evaluations a run makes before it looks up to report progress or be cancelled.
const linksPerStride = 256

// Run flies the scenario once.
func (s *Scenario) Run(ctx context.Context, trial Trial) (*Summary, error) {
	var kernel sim.Kernel
	flight, err := s.start(trial, &kernel, s.Duration)
	if err != nil {
		return nil, err
	}
	if trial.Started != nil {
		trial.Started(flight)
	}
	stride := min(s.Frame, sim.Millisecond) * sim.Time(max(1, linksPerStride/len(s.Plan.Drones)))
	for kernel.Now() < s.Duration && flight.Err() == nil && ctx.Err() == nil {
		stretch := min(stride, s.Duration-kernel.Now())
		kernel.RunUntil(kernel.Now() + stretch)
		if trial.Progress != nil {
			trial.Progress(stretch)
		}
	}
	return flight.finish(ctx.Err())
}
