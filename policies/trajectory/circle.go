package trajectory

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func init() {
	policies.Register[Circle]("circle", "flies each flier anticlockwise round its start, whatever the links do")
}

// Circle holds the options of circle, the usual baseline of papers on trajectories.
type Circle struct {
	Radius units.Metres `yaml:"radius" default:"10m" above:"0m" max:"10km" doc:"Of the circle, which is level."`
	Speed  *units.Speed `yaml:"speed" above:"0m/s" max:"100m/s" doc:"Along the circle; the airframe's cruise if omitted."`
}

// Mapless implements [policies.Mapless].
func (*Circle) Mapless() {}

// NewTrajectory implements [policies.TrajectoryConfig].
func (c *Circle) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	return &circling{Circle: c, fliers: site.Fliers}, nil
}

type circling struct {
	*Circle
	fliers  []policies.Flier
	centres []r3.Vec
}

func (c *circling) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (policies.Cost, error) {
	const operations = 40
	radius := float64(c.Radius)
	for i, state := range seen.Fliers {
		if len(c.centres) == i {
			c.centres = append(c.centres, state.Position)
		}
		flier := &c.fliers[i]
		speed := min(float64(options.Or(c.Speed, units.Speed(flier.Cruise))), math.Sqrt(flier.Acceleration*radius))
		// It steers from where it will be once its autopilot has caught up.
		ahead := r3.Add(state.Position, r3.Scale(flier.Acceleration/flier.Jerk/2, state.Velocity))
		outward, distance := geo.Bearing(c.centres[i], r3.Vec{X: ahead.X, Y: ahead.Y, Z: c.centres[i].Z})
		heading := r3.Add(r3.Vec{X: -outward.Y, Y: outward.X}, r3.Scale(2*(1-distance/radius), outward))
		manoeuvres[i].Velocity = r3.Scale(speed, r3.Unit(heading))
	}
	return policies.Cost{Operations: operations * float64(len(manoeuvres))}, nil
}

func (*circling) Close() error { return nil }
