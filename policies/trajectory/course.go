package trajectory

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

const (
	courseStep = 0.25 // seconds
	// watchSteps is how far ahead a course must keep its distance: about the time of a stop.
	watchSteps = 14

	stepOperations = 60
)

// course is a flier's positions, a courseStep apart from now on.
type course []r3.Vec

func (c course) at(ahead float64) r3.Vec {
	step, part := math.Modf(ahead / courseStep)
	return between(c[int(step)], c[int(step)+1], part)
}

// pilot flies one flier to a goal, and knows roughly how its autopilot will answer.
type pilot struct {
	*policies.Flier
	speed float64 // the level speed that it keeps to
	lag   float64 // seconds by which its velocity follows a command
}

func newPilot(flier *policies.Flier, speed float64) pilot {
	return pilot{Flier: flier, speed: min(speed, flier.MaxSpeed), lag: max(flier.Acceleration/flier.Jerk, 2*courseStep)}
}

// command returns the velocity that takes it straight to a goal, and lets it stop there.
func (p *pilot) command(position, velocity, goal r3.Vec) r3.Vec {
	way, distance := geo.Bearing(r3.Add(position, r3.Scale(p.lag, velocity)), goal)
	speed := min(distance/p.lag, math.Sqrt(p.Acceleration*distance), p.speed/math.Sqrt(way.X*way.X+way.Y*way.Y))
	if way.Z > 0 {
		speed = min(speed, p.Climb/way.Z)
	} else if way.Z < 0 {
		speed = min(speed, -p.Descent/way.Z)
	}
	return r3.Scale(speed, way)
}

// fly fills in the course to a goal.
func (p *pilot) fly(c course, from *policies.FlierState, goal r3.Vec) {
	c[0] = from.Position
	for i, velocity := 1, from.Velocity; i < len(c); i++ {
		way, change := geo.Bearing(velocity, p.command(c[i-1], velocity, goal))
		next := r3.Add(velocity, r3.Scale(min(change/p.lag, p.Acceleration)*courseStep, way))
		c[i], velocity = r3.Add(c[i-1], r3.Scale(courseStep/2, r3.Add(velocity, next))), next
	}
}

// power returns the mean watts of steady flight along a course.
func (p *pilot) power(c course) (watts float64) {
	for i := 1; i < len(c); i++ {
		watts += p.Power(r3.Scale(1/courseStep, r3.Sub(c[i], c[i-1])))
	}
	return watts / float64(len(c)-1)
}

// neighbour is another flier or node, to be kept at a distance.
type neighbour struct {
	course     course
	navigation mobility.Navigation // the error of its position and the flier's together
	straying   float64             // metres a second by which it may leave that course
}

// intrusion returns how far a course comes inside a safe distance of a neighbour: the mean square of the share of that distance.
func (n *neighbour) intrusion(c course, separation float64) (sum float64) {
	for i := range watchSteps {
		nearest := r3.Sub(c[i], n.course[i])
		if closing := r3.Sub(r3.Sub(c[i+1], n.course[i+1]), nearest); closing != (r3.Vec{}) {
			nearest = r3.Add(nearest, r3.Scale(min(max(-r3.Dot(nearest, closing)/r3.Norm2(closing), 0), 1), closing))
		}
		way, distance := geo.Bearing(r3.Vec{}, nearest)
		safe := separation + 2*errorAlong(&n.navigation, way.Z) + n.straying*float64(i)*courseStep*(1-way.Z*way.Z)
		inside := max(1-distance/safe, 0)
		sum += inside * inside
	}
	return sum / watchSteps
}
