package learned

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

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

var twinTask = agent.Options{Task: agent.TrajectoryTask, Periods: 5, Speed: 8, Operations: 30}

var atSlope, atFeed = slices.Index(agent.FlierFeatures, "slope_x_2s"), slices.Index(agent.FlierFeatures, "feed")

// climb is the twin's rule. It flies up the slope, but comes no nearer to its feed's edge once that is within a margin.
func climb(observation, action []float32) error {
	const (
		gain     = 0.5
		margin   = 0.4 // 4 m, which is twice the usual error of a map
		approach = 1.0
	)
	vector := func(row []float32) r3.Vec { return r3.Vec{X: float64(row[0]), Y: float64(row[1]), Z: float64(row[2])} }
	for row := range slices.Chunk(observation, len(agent.FlierFeatures)) {
		velocity, away := r3.Scale(gain, vector(row[atSlope:])), vector(row[atFeed+1:])
		if excess := approach*min(0, margin-float64(row[atFeed])) - r3.Dot(velocity, away); excess > 0 {
			velocity = r3.Add(velocity, r3.Scale(excess/max(r3.Norm2(away), 0.1), away))
		}
		action[0], action[1], action[2] = float32(velocity.X), float32(velocity.Y), float32(velocity.Z)
		action = action[3:]
	}
	return nil
}
