package trajectory

import "github.com/skybeam-sim/skybeam/policies"

func init() {
	policies.Register[Follow]("follow", "flies each flier towards the nearby spot with the best link budgets for the drones as they are")
}

// Follow holds the options of follow.
type Follow struct {
	Aims `yaml:",inline"`
}

// NewTrajectory implements [policies.TrajectoryConfig].
func (f *Follow) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	const reaction = 1.0 // seconds that an autopilot takes to get under way
	return newSearch(site, &f.Aims, strategy{stages: []stage{{ahead: reaction, weight: 1, atGoal: true}}, reach: 12}), nil
}
