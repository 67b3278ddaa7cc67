package mobility

import (
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Navigation is the keys of how well a terminal knows and reports its position. Each axis's
// error is a first-order Gauss-Markov process.
type Navigation struct {
	Level       units.Metres `yaml:"level_error" default:"1.5m" min:"0m" max:"1000m" doc:"Standard deviation of the position error along x and along y; typical of GNSS, where RTK gives 0.01m."`
	Height      units.Metres `yaml:"height_error" default:"3m" min:"0m" max:"1000m" doc:"Standard deviation of the error in height; typical of GNSS, where RTK gives 0.03m."`
	Heading     units.Angle  `yaml:"heading_error" default:"0deg" min:"0deg" max:"90deg" doc:"Standard deviation of its compass's error, which is drawn once for a run and turns its own beam."`
	Correlation sim.Time     `yaml:"correlation" default:"10s" above:"0s" doc:"Time constant of the error (assumed)."`
	Interval    sim.Time     `yaml:"interval" default:"100ms" min:"1ms" doc:"Time between position fixes and reports (assumed)."`
	Delay       sim.Time     `yaml:"delay" default:"20ms" min:"0s" max:"10s" doc:"Time that a report takes to reach the controller over a separate control link (assumed)."`
}

// Drift is the navigation error of a surface that hovers. Its autopilot holds the
// position that it believes it has, so the surface strays from its plan by that error.
type Drift struct {
	Level, Height units.Metres // standard deviations: along x and along y, and in height
	Correlation   sim.Time     // over which the error's correlation falls to 1/e
}
