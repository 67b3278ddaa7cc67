package learned

import (
	"slices"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Name is the policy's name, in the registry and in its model files.
const Name = "learned"

func init() {
	policies.Register[Config](Name, "flies each flier by a small network, which was trained by PPO in escort")
}

// Config holds the options of learned.
type Config struct {
	Model   options.Path `yaml:"model" doc:"A file from the Python package's skybeam.sb3.save. If omitted, the built-in model, which was trained in escort."`
	Network *bool        `yaml:"network" doc:"false gives the twin, which has a rule in place of the network; true if omitted."`
}

func (c *Config) learns() bool { return c.Network == nil || *c.Network }

// Check implements [options.Checker].
func (c *Config) Check(object options.Objector) {
	if c.Model != "" && !c.learns() {
		object("model", "has no effect without the network; remove it, or network=false")
	}
}

// NewTrajectory implements [policies.TrajectoryConfig].
func (c *Config) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	if !c.learns() {
		return agent.NewTrajectory(site, &twinTask, climb)
	}
	m, err := load(string(c.Model))
	if err != nil {
		return nil, err
	}
	pass := m.network.NewPass()
	return agent.NewTrajectory(site, &m.task, func(observation, action []float32) error {
		pass.Infer(action, observation)
		return nil
	})
}

var twinTask = agent.Options{Task: agent.TrajectoryTask, Periods: 5, Operations: 12}

var atSlope = slices.Index(agent.FlierFeatures, "slope_x_2s")

// climb is the twin's rule.
func climb(observation, action []float32) error {
	const gain = 0.2
	for row := range slices.Chunk(observation, len(agent.FlierFeatures)) {
		for axis := range 3 {
			action[axis] = gain * row[atSlope+axis]
		}
		action = action[3:]
	}
	return nil
}
