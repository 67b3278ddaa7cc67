package airframe

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Gravity is in metres a second squared.
const Gravity = 9.80665

const airDensity = 1.225

// Airframe is a multirotor, as [Spec.Airframe] makes it. The zero value draws no power.
type Airframe struct {
	Mass               float64
	Cruise, MaxSpeed   float64 // level, through the air
	Climb, Descent     float64 // both positive
	Acceleration, Jerk float64
	MaxTilt, YawRate   float64
	Battery            float64 // joules, or +Inf
	rotor
}

// rotor holds the constants of power and drag.
type rotor struct {
	disc      float64 // 2·ρ·A
	induced   float64 // the induced power over that of an ideal rotor
	profile   float64 // the blades' profile power over U² + 3V²
	work      float64 // watts drawn for each that goes into drag, height or speed
	rotorDrag float64 // drag over mass·V
	bodyDrag  float64 // drag over V²
}

// Drag returns the deceleration that the air causes, which points along air.
func (a Airframe) Drag(air r3.Vec) r3.Vec {
	if a.Mass == 0 {
		return r3.Vec{}
	}
	return r3.Scale(a.rotorDrag+a.bodyDrag/a.Mass*geo.Length(air), air)
}

// Thrust returns the rotors' force for each kilogram, against gravity, drag and inertia.
func (a Airframe) Thrust(air, acceleration r3.Vec) r3.Vec {
	thrust := r3.Add(a.Drag(air), acceleration)
	thrust.Z += Gravity
	return thrust
}

// Tilt returns the turn, for [geo.Frame.Turned], that takes the vertical to the thrust. Its
// length is 2·tan(angle/2). Rotors can't pull downwards, so the angle stops at 90°.
func (a Airframe) Tilt(air, acceleration r3.Vec) r3.Vec {
	thrust := a.Thrust(air, acceleration)
	if thrust.X == 0 && thrust.Y == 0 {
		return r3.Vec{}
	}
	thrust.Z = max(0, thrust.Z)
	return r3.Scale(2/(geo.Length(thrust)+thrust.Z), r3.Vec{X: -thrust.Y, Y: thrust.X})
}

// TiltAngle returns the angle of a turn that [Airframe.Tilt] gave.
func TiltAngle(tilt r3.Vec) units.Angle { return units.Angle(2 * math.Atan(geo.Length(tilt)/2)) }

// Power returns the watts of propulsion. At a steady level speed V it is that of Zeng,
// Xu and Zhang (IEEE Trans. Wireless Commun. 18(4), 2019, equation 12):
//
//	P = P0·(1 + 3V²/U²) + Pi·(√(1 + V⁴/4v0⁴) − V²/2v0²)^½ + drag·V
//
// Acceleration scales the weight in Pi and v0 as it does the thrust. The work of
// gaining height and speed is added, and losing them gives nothing back.
func (a Airframe) Power(air, acceleration r3.Vec) float64 {
	if a.Mass == 0 {
		return 0
	}
	weight, speed := a.Mass*Gravity, math.Hypot(air.X, air.Y)
	thrust, rise := weight, air.Z
	if acceleration != (r3.Vec{}) {
		steady := a.Thrust(air, r3.Vec{})
		thrust *= max(1e-6, geo.Length(r3.Add(steady, acceleration))/max(Gravity/2, geo.Length(steady)))
		rise += r3.Dot(acceleration, air) / Gravity
	}
	downwash := math.Sqrt(thrust / a.disc)
	half := speed * speed / (2 * downwash * downwash)
	profile := a.profile * (tipSpeed*tipSpeed + 3*speed*speed)
	induced := a.induced * thrust * downwash / math.Sqrt(math.Sqrt(1+half*half)+half)
	parasite := a.bodyDrag*speed*speed*speed + a.rotorDrag*a.Mass*speed*speed
	return profile + induced + a.work*parasite + a.work*weight*max(0, rise)
}

// Exceeds says which limit a steady velocity through the air is beyond, in words
// that can follow "it", or returns "" if it is within them all.
func (a Airframe) Exceeds(velocity r3.Vec) (why string) {
	const rounding = 1 + 1e-6
	speed, tilt := math.Hypot(velocity.X, velocity.Y), TiltAngle(a.Tilt(velocity, r3.Vec{}))
	switch {
	case speed > a.MaxSpeed*rounding:
		return fmt.Sprintf("flies at %.4g m/s, and its airframe's max_speed is %.4g m/s", speed, a.MaxSpeed)
	case velocity.Z > a.Climb*rounding:
		return fmt.Sprintf("climbs at %.4g m/s, and its airframe's climb is %.4g m/s", velocity.Z, a.Climb)
	case -velocity.Z > a.Descent*rounding:
		return fmt.Sprintf("descends at %.4g m/s, and its airframe's descent is %.4g m/s", -velocity.Z, a.Descent)
	case float64(tilt) > a.MaxTilt*rounding:
		return fmt.Sprintf("tilts by %.3g° at %.4g m/s, and its airframe's tilt is %.3g°", tilt.Degrees(), speed, units.Angle(a.MaxTilt).Degrees())
	}
	return ""
}

// TopSpeed returns the highest level airspeed that an autopilot holds: MaxSpeed, or
// less if drag would leave under a tenth of the tilt to manoeuvre with, in a descent.
func (a Airframe) TopSpeed() float64 {
	holds := func(speed float64) bool {
		return float64(TiltAngle(a.Tilt(r3.Vec{X: speed, Z: -a.Descent}, r3.Vec{}))) <= 0.9*a.MaxTilt
	}
	low, high := 0.0, a.MaxSpeed
	if holds(high) {
		return high
	}
	for range 40 {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// Overpowered says why the airframe can't hold its place in a wind, or returns "" if it can.
func (a Airframe) Overpowered(wind *Wind) (why string) {
	if speed, top := geo.Length(wind.Mean()), a.TopSpeed(); speed >= top {
		return fmt.Sprintf("the wind of %.4g m/s is too strong for an airframe that makes %.4g m/s through the air; "+
			"lower the wind, or raise the airframe's max_speed and tilt", speed, top)
	}
	return ""
}
