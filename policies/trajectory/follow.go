package trajectory

import "github.com/skybeam-sim/skybeam/policies"

func init() {
	policies.Register[Follow]("follow", "flies each flier towards the nearby spot with the best link budgets for the drones as they will soon be")
}

// Follow holds the options of follow.
type Follow struct {
	Aims `yaml:",inline"`
}

// NewTrajectory implements [policies.TrajectoryConfig].
func (f *Follow) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	const (
		reaction = 1.5 // seconds that an autopilot takes to get under way
		reach    = 10  // metres
	)
	return newSearch(site, &f.Aims, strategy{moments: []moment{{ahead: reaction}, {ahead: reaction, atGoal: true}}, reach: reach}), nil
}
