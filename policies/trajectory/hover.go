package trajectory

import "github.com/skybeam-sim/skybeam/policies"

func init() { policies.Register[Hover]("hover", "keeps every flier where it starts") }

// Hover commands nothing, and so costs nothing.
type Hover struct{}

// NewTrajectory implements [policies.TrajectoryConfig].
func (h Hover) NewTrajectory(*policies.FlightSite) (policies.Trajectory, error) { return h, nil }

// Mapless implements [policies.Mapless].
func (Hover) Mapless() {}

// Steer implements [policies.Trajectory].
func (Hover) Steer(*policies.Situation, []policies.Manoeuvre) (policies.Cost, error) {
	return policies.Cost{}, nil
}

// Close implements [policies.Trajectory].
func (Hover) Close() error { return nil }
