package env_test

import (
	"math/rand/v2"
	"testing"

	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/scenarios/env"
)

// benchmark times one environment's step, with no Python; docs/examples/python/env_benchmark.py counts that too.
func benchmark(b *testing.B, v *env.Vector, act func(*env.Environment)) {
	seed := uint64(0)
	for b.Loop() {
		for i := range v.Environments {
			if e := &v.Environments[i]; seed < uint64(len(v.Environments)) || e.Figures().Over() {
				seed++
				e.Order, e.Seed = env.Reset, seed
			} else {
				e.Order = env.Act
				act(e)
			}
		}
		if err := v.Step(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(v.Environments))/b.Elapsed().Seconds(), "steps/s")
}

func BenchmarkHandoff(b *testing.B) {
	benchmark(b, open(b, "downtown", config(agent.HandoffTask, 1, 8)), clearest)
}

func BenchmarkTrajectory(b *testing.B) {
	v := open(b, "escort", config(agent.TrajectoryTask, 1, 64), "drones.drone.count=1", "policies.link=oracle", "frame=20ms", "control.flight_period=20ms")
	random := rand.New(rand.NewPCG(1, 2))
	benchmark(b, v, func(e *env.Environment) {
		for i := range e.Action {
			e.Action[i] = 2*random.Float32() - 1
		}
	})
}
