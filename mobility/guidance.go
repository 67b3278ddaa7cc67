package mobility

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

const (
	// clearance is the metres that guidance keeps from buildings, and gustClearance what gusts must leave of them.
	clearance, gustClearance = 2.0, 1.0
	// shortOf is the metres before a limit at which guidance aims to stop, so that rounding never strands it beyond.
	shortOf = 1e-3
	// caution stretches the stopping line for slowing down, so that the last resort of braking is seldom needed.
	caution = 1.1
	// leastThrust is the share of its weight that a flier always carries, since it can't steer in free fall.
	leastThrust = 0.25
)

// envelope is what an airframe can do in a wind.
type envelope struct {
	frame    airframe.Airframe
	wind     r3.Vec
	topSpeed float64 // through the air
	slope    float64 // the tangent of the greatest tilt
	braking  float64 // a deceleration that the tilt allows in any direction
	ramp     float64 // the seconds in which full acceleration is reached
	cut      float64 // the most metres by which averaging over the ramp cuts a corner
}

func newEnvelope(frame airframe.Airframe, wind r3.Vec) envelope {
	e := envelope{frame: frame, wind: wind, slope: math.Tan(frame.MaxTilt), ramp: max(stepSeconds, frame.Acceleration/frame.Jerk)}
	e.topSpeed = max(frame.TopSpeed(), geo.Length(wind), 1e-3)
	e.cut = frame.Acceleration * e.ramp * e.ramp / 24
	sin, cos := math.Sincos(frame.MaxTilt)
	push := frame.Drag(r3.Vec{X: e.topSpeed}).X * geo.Length(wind) / e.topSpeed
	e.braking = min(frame.Acceleration, (1-leastThrust)*airframe.Gravity, max(airframe.Gravity*sin-push*cos, airframe.Gravity*sin/20))
	return e
}

// attainable returns a velocity cut down to the limits on climb and airspeed, with its heading kept.
func (e *envelope) attainable(v r3.Vec) r3.Vec {
	const far = 1e6 // keeps squares finite
	level := r3.Scale(far/max(far, math.Abs(v.X), math.Abs(v.Y)), r3.Vec{X: v.X, Y: v.Y})
	level = r3.Scale(shareWithin(level, e.wind, e.topSpeed), level)
	level.Z = max(-e.frame.Descent, min(v.Z, e.frame.Climb))
	return level
}

// tiltable returns as much of an acceleration as the limit on tilt allows.
func (e *envelope) tiltable(velocity, acceleration r3.Vec) r3.Vec {
	steady := e.frame.Thrust(r3.Sub(velocity, e.wind), r3.Vec{})
	allows := func(share float64) bool {
		thrust := along(steady, share, acceleration)
		return thrust.Z >= leastThrust*steady.Z && thrust.X*thrust.X+thrust.Y*thrust.Y <= e.slope*e.slope*thrust.Z*thrust.Z
	}
	if allows(1) {
		return acceleration
	}
	share := 0.0
	for more := 0.5; more > 1e-4; more /= 2 {
		if allows(share + more) {
			share += more
		}
	}
	return r3.Scale(share, acceleration)
}

// horizon returns a stopping distance over its speed. It allows for a ramp's wait before the braking can start.
func (e *envelope) horizon(speed float64) float64 {
	return e.ramp + 3*stepSeconds + speed/(2*e.braking)
}

// shareWithin returns the largest share of v, up to 1, that lies in a ball which holds the origin.
func shareWithin(v, centre r3.Vec, radius float64) float64 {
	if r3.Norm2(r3.Sub(v, centre)) <= radius*radius || v == (r3.Vec{}) {
		return 1
	}
	square, toward := r3.Norm2(v), r3.Dot(v, centre)
	return min(1, (toward+math.Sqrt(toward*toward+square*max(0, radius*radius-r3.Norm2(centre))))/square)
}

func atMost(v r3.Vec, length float64) r3.Vec {
	if square := r3.Norm2(v); square > length*length {
		return r3.Scale(length/math.Sqrt(square), v)
	}
	return v
}

// guidance turns commands into the path that a flier tries to hold.
//
// It steers a lead point, whose acceleration is limited but may jump, and the path is that point's
// mean over the last ramp. This gives the usual S-curve, and limits the jerk provided that the lead's
// acceleration differs from that of a ramp ago by no more than the limit.
//
// The lead takes a step only if it could then stop on a straight line that is in the box and
// clear of buildings. Otherwise it brakes along the line that it checked last.
type guidance struct {
	*envelope
	*controlledModel
	lead, velocity r3.Vec
	margin         float64    // kept from buildings; less than the clearance until a near start is left behind
	past           []leadStep // a ring that spans a ramp
	oldest         int
	path, span     r3.Vec // span is how far the lead came in the last ramp
}

type leadStep struct{ position, acceleration r3.Vec }

func newGuidance(e *envelope, m *controlledModel) guidance {
	return guidance{envelope: e, controlledModel: m, past: make([]leadStep, int(e.ramp/stepSeconds)+1)}
}

func (g *guidance) restart() {
	g.lead, g.path, g.velocity, g.span, g.margin, g.oldest = g.start, g.start, r3.Vec{}, r3.Vec{}, 0, 0
	for i := range g.past {
		g.past[i] = leadStep{position: g.start}
	}
}

// advance moves the path on by a step.
func (g *guidance) advance(command r3.Vec) {
	g.widenMargin()
	steps, next := g.ramp/stepSeconds, (g.oldest+1)%len(g.past)
	older, newer, share := &g.past[g.oldest], &g.past[next], steps-float64(len(g.past)-1)
	positionThen, accelerationThen := between(newer.position, older.position, share), between(newer.acceleration, older.acceleration, share)
	toward := func(target r3.Vec, limit float64) r3.Vec {
		a := atMost(r3.Scale(1/stepSeconds, r3.Sub(target, g.velocity)), limit)
		return r3.Scale(shareWithin(a, accelerationThen, g.frame.Acceleration), a)
	}
	acceleration := g.tiltable(g.velocity, toward(g.target(command), g.frame.Acceleration))
	lead, velocity := g.after(acceleration)
	if !g.canStop(lead, velocity, g.margin) {
		acceleration = toward(r3.Vec{}, g.braking)
		lead, velocity = g.after(acceleration)
	}
	g.lead, g.velocity = lead, velocity
	*older, g.oldest = leadStep{lead, acceleration}, next
	span := r3.Sub(lead, positionThen)
	g.path, g.span = g.box.clamp(along(g.path, 0.5/steps, r3.Add(g.span, span))), span
}

func (g *guidance) after(acceleration r3.Vec) (lead, velocity r3.Vec) {
	velocity = along(g.velocity, stepSeconds, acceleration)
	for _, part := range [...]*float64{&velocity.X, &velocity.Y, &velocity.Z} {
		if math.Abs(*part) < 1e-12 { // what rounding leaves of a stop
			*part = 0
		}
	}
	return g.box.clamp(along(g.lead, stepSeconds/2, r3.Add(g.velocity, velocity))), velocity
}

func (g *guidance) canStop(from, velocity r3.Vec, margin float64) bool {
	if velocity == (r3.Vec{}) {
		return true
	}
	stop := along(from, g.horizon(geo.Length(velocity)), velocity)
	return g.box.clamp(stop) == stop && g.city.FreeShare(from, stop, margin) == 1
}

func (g *guidance) widenMargin() {
	if full := clearance + g.cut; g.margin < full {
		if room := min(full, g.city.Margin(g.lead, 2*full)-shortOf); room > g.margin && g.canStop(g.lead, g.velocity, room) {
			g.margin = room
		}
	}
}

// target returns the velocity to steer for: the command, slowed for the sides of the box and for buildings ahead.
func (g *guidance) target(command r3.Vec) r3.Vec {
	if command == (r3.Vec{}) {
		return command
	}
	horizon := caution * g.horizon(geo.Length(g.velocity))
	slowed := func(speed, at float64, axis int) float64 {
		below, above := at-g.box.Min.Point[axis]-shortOf, g.box.Max.Point[axis]-at-shortOf
		return max(-max(0, below)/horizon, min(speed, max(0, above)/horizon))
	}
	v := g.attainable(command)
	v = g.attainable(r3.Vec{X: slowed(v.X, g.lead.X, 0), Y: slowed(v.Y, g.lead.Y, 1), Z: slowed(v.Z, g.lead.Z, 2)})
	if g.margin < 4*g.cut { // so slow that the path can't cut a corner by the margin
		v = atMost(v, g.margin/g.ramp)
	}
	if share := g.city.FreeShare(g.lead, along(g.lead, horizon, v), g.margin); share < 1 {
		v = r3.Scale(max(0, share-shortOf/(horizon*geo.Length(v))), v)
	}
	return v
}
