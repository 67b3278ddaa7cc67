package trajectory

import (
	"math"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

func init() {
	policies.Register[Plan]("plan", "flies the course with the best link budgets over the next seconds, and can weigh energy")
}

// Plan holds the options of plan.
type Plan struct {
	Aims    `yaml:",inline"`
	Horizon sim.Time `yaml:"horizon" default:"4s" min:"1s" max:"60s" doc:"How far it looks ahead."`
	Energy  *float64 `yaml:"energy" min:"0" max:"100" doc:"The percent of a flier's own contribution that it gives up to save 1% of the power of a hover. If omitted it is 1 with a battery, which gives the most bits on one charge, and otherwise 0."`
}

// NewTrajectory implements [policies.TrajectoryConfig].
func (p *Plan) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	horizon := p.Horizon.Seconds()
	guesses := min(max(16/len(site.Drones), 1), 8) // many drones even out each other's turns
	return newSearch(site, &p.Aims, strategy{reach: math.Inf(1), energy: p.Energy, guesses: guesses, moments: []moment{
		{ahead: horizon / 4}, {ahead: horizon / 2}, {ahead: horizon},
		{ahead: 2 * horizon, atGoal: true}, // it stands for all that follows, so that a far goal can win
	}}), nil
}
