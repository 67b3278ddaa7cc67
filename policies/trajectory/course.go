package trajectory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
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

// handling is how briskly a flier is flown.
type handling struct {
	speed, acceleration float64 // level
	lag                 float64 // seconds by which its velocity follows a command
}

// pilot flies one flier to a goal, and knows roughly how its autopilot will answer.
type pilot struct {
	*policies.Flier
	handling
	// brisk is what the airframe can do. usual is gentler for a panel on the body, whose beams turn with each change of acceleration.
	brisk, usual handling
	turned       bool // the search commands its facing
	last         policies.Manoeuvre

	moving sim.Time // when it last moved, or had nowhere to go
	// barred is the ways that its autopilot has refused, which lead into something that isn't on the map, and wall is where it last did.
	barred []r3.Vec
	wall   r3.Vec
}

func newPilot(site *policies.FlightSite, flier *policies.Flier, speed float64) pilot {
	brisk := handling{min(speed, flier.MaxSpeed), flier.Acceleration, max(flier.Acceleration/flier.Jerk, 2*courseStep)}
	usual := brisk
	for _, r := range flier.Routes {
		const gravity = 9.81
		// It tilts by at most two beamwidths, which takes the autopilot several reports of its tilt.
		if gentle := 2 * gravity * min(site.Routes[r].Array.Beamwidths()); flier.Tilts && gentle < usual.acceleration {
			usual = handling{min(brisk.speed, gentle*watchSteps*courseStep), gentle, 2 * brisk.lag}
		}
	}
	return pilot{Flier: flier, handling: usual, brisk: brisk, usual: usual}
}

// steer returns the manoeuvre for the next period, of so many seconds.
func (p *pilot) steer(state *policies.FlierState, goal r3.Vec, period float64) policies.Manoeuvre {
	velocity := p.command(state.Position, state.Velocity, goal)
	if p.handling != p.brisk {
		velocity = p.approach(p.last.Velocity, velocity, min(period, p.lag))
	}
	p.last.Velocity = velocity
	return p.last
}

// approach returns a velocity some seconds after another is commanded.
func (p *pilot) approach(velocity, commanded r3.Vec, seconds float64) r3.Vec {
	way, change := geo.Bearing(r3.Vec{X: velocity.X, Y: velocity.Y, Z: commanded.Z}, commanded)
	next := r3.Add(velocity, r3.Scale(min(change/p.lag, p.acceleration)*seconds, way))
	next.Z += (commanded.Z - velocity.Z) * seconds / p.lag
	return next
}

// command returns the velocity that takes it to a goal, and lets it stop there. A slow descent doesn't hold its level flight back.
func (p *pilot) command(position, velocity, goal r3.Vec) r3.Vec {
	left := r3.Sub(goal, r3.Add(position, r3.Scale(p.lag, velocity)))
	way, distance := geo.Bearing(r3.Vec{Z: left.Z}, left)
	command := r3.Scale(min(distance/p.lag, math.Sqrt(p.acceleration*distance), p.speed), way)
	command.Z = min(max(left.Z/p.lag, -p.Descent), p.Climb)
	return command
}

// noteStall reports whether the autopilot has been refusing the way to a goal.
func (p *pilot) noteStall(now sim.Time, state *policies.FlierState, goal r3.Vec) bool {
	way, speed := geo.Bearing(r3.Vec{}, p.command(state.Position, state.Velocity, goal))
	if speed < 0.5 || geo.Length(state.Velocity) > 0.02 {
		p.moving = now
	}
	if (now - p.moving).Seconds() < 2*p.lag {
		return false
	}
	const remembered = 8
	p.moving, p.wall, p.barred = now, state.Position, append(p.barred[max(len(p.barred)-remembered+1, 0):], way)
	return true
}

// refuses reports whether the way to a goal is within 25° of one that the autopilot has refused nearby.
func (p *pilot) refuses(from, goal r3.Vec) bool {
	way, _ := geo.Bearing(from, goal)
	return geo.Length(r3.Sub(from, p.wall)) < 10 && slices.ContainsFunc(p.barred, func(barred r3.Vec) bool { return r3.Dot(way, barred) > 0.9 })
}

// fly fills in the course to a goal.
func (p *pilot) fly(c course, from *policies.FlierState, goal r3.Vec) {
	c[0] = from.Position
	for i, velocity := 1, from.Velocity; i < len(c); i++ {
		next := p.approach(velocity, p.command(c[i-1], velocity, goal), courseStep)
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
