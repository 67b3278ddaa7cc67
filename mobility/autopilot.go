package mobility

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Attitude is how a flier leans, and what it draws.
type Attitude struct {
	Tilt  r3.Vec  // a turn for [geo.Frame.Turned], continuous in time
	Watts float64 // of propulsion, constant over a leg
}

// Manoeuvring is the track of an [Autopilot].
type Manoeuvring interface {
	Track
	At(t sim.Time) Attitude
}

// Autopilot returns a model whose tracks fly a log of commands, and are [Manoeuvring].
// A model that is not controlled comes back as it is.
//
// A track is a function of the seed, the name and the log. Asked about a time beyond the
// last command it assumes no other, and must fly again from 0 if one then comes before that time.
// In a wind that [airframe.Airframe.Overpowered] objects to, the flier exceeds its limits to keep its place.
func Autopilot(model Model, frame airframe.Airframe, wind *airframe.Wind, commands *Commands) Model {
	controlled, is := model.(controllable)
	if !is {
		return model
	}
	if commands == nil {
		commands = new(Commands)
	}
	return &autopilot{controlled.control(), newEnvelope(frame, wind.Mean()), wind, commands}
}

type autopilot struct {
	*controlledModel
	limits   envelope
	weather  *airframe.Wind
	commands *Commands
}

func (a *autopilot) NewTrack(seed uint64, name string) Track {
	f := &flownTrack{
		guidance: newGuidance(&a.limits, a.controlledModel),
		commands: a.commands, gusts: a.weather.Gusts(sim.NewStream(seed, "gusts/"+name)),
	}
	f.restart()
	return f
}

// keptSteps is how far a track looks back without flying again from 0.
const keptSteps = 128

type flownStep struct {
	from, velocity   r3.Vec
	tiltFrom, tiltTo r3.Vec
	watts            float64
}

// flownTrack is the guidance's path, plus the error that gusts cause.
type flownTrack struct {
	guidance guidance
	commands *Commands
	gusts    *airframe.Gusts // nil without turbulence
	flown
	recent [keptSteps]flownStep
}

// flown is a track's state after some steps.
type flown struct {
	steps                        int64
	obeyed                       int // commands
	command                      r3.Vec
	position, pathVelocity, tilt r3.Vec
	stray, strayRate, trim       r3.Vec // the error from the path, its rate, and the controller's integral term
}

func (f *flownTrack) restart() {
	g := &f.guidance
	g.restart()
	f.flown = flown{position: g.start, tilt: g.frame.Tilt(r3.Scale(-1, g.wind), r3.Vec{})}
	if f.gusts != nil {
		f.gusts.Restart()
	}
}

func (f *flownTrack) LegAt(t sim.Time) Leg {
	if t < 0 {
		return waitingAt(f.guidance.start)
	}
	step, start := f.stepAt(t), t-t%Step
	return Leg{Start: start, End: start + Step, From: step.from, Velocity: step.velocity}
}

func (f *flownTrack) At(t sim.Time) Attitude {
	t = max(t, 0)
	step := f.stepAt(t)
	return Attitude{between(step.tiltFrom, step.tiltTo, float64(t%Step)/float64(Step)), step.watts}
}

func (f *flownTrack) stepAt(t sim.Time) *flownStep {
	number, log := int64(t/Step), f.commands.log
	if missed := f.obeyed < len(log) && log[f.obeyed].step < f.steps; missed || number < f.steps-keptSteps {
		f.restart()
	}
	for ; f.steps <= number; f.steps++ {
		for ; f.obeyed < len(log) && log[f.obeyed].step <= f.steps; f.obeyed++ {
			f.command = log[f.obeyed].velocity
		}
		f.fly(&f.recent[f.steps%keptSteps])
	}
	return &f.recent[number%keptSteps]
}

func (f *flownTrack) fly(step *flownStep) {
	g := &f.guidance
	before := g.path
	g.advance(f.command)
	velocity := r3.Scale(1/stepSeconds, r3.Sub(g.path, before))
	acceleration := r3.Scale(1/stepSeconds, r3.Sub(velocity, f.pathVelocity))
	to, air := g.path, r3.Sub(velocity, g.wind)
	if f.gusts != nil {
		air, acceleration = f.buffet(air, acceleration)
		to = f.strayed()
	}
	*step = flownStep{
		from: f.position, velocity: r3.Scale(1/stepSeconds, r3.Sub(to, f.position)),
		tiltFrom: f.tilt, tiltTo: g.frame.Tilt(air, acceleration), watts: g.frame.Power(air, acceleration),
	}
	f.position, f.pathVelocity, f.tilt = to, velocity, step.tiltTo
}

// PX4's default gains for level flight: position to velocity, and velocity to acceleration with its integral.
const positionGain, velocityGain, integralGain = 0.95, 1.8, 0.4

// maxStray is the most metres that gusts carry a flier from its path.
const maxStray = 5.0

// buffet moves the error on by a step. The autopilot knows the mean wind, and learns
// of a gust only by its error. It returns the true airspeed and acceleration for the path's.
func (f *flownTrack) buffet(pathAir, pathAcceleration r3.Vec) (air, acceleration r3.Vec) {
	g := &f.guidance
	air = r3.Sub(r3.Add(pathAir, f.strayRate), f.gusts.Next(f.position.Z, geo.Length(pathAir), stepSeconds))
	miss := along(f.strayRate, positionGain, f.stray)
	f.trim = atMost(along(f.trim, integralGain*stepSeconds, miss), airframe.Gravity/2)
	thrust := r3.Sub(g.frame.Thrust(pathAir, pathAcceleration), along(f.trim, velocityGain, miss))
	upward := max(thrust.Z, leastThrust*airframe.Gravity)
	thrust = atMost(r3.Vec{X: thrust.X, Y: thrust.Y}, g.slope*upward)
	thrust.Z = upward
	acceleration = r3.Sub(thrust, g.frame.Thrust(air, r3.Vec{}))
	// The bound on the rate keeps the steps stable for a flier so light that drag stops it within one.
	f.strayRate = atMost(along(f.strayRate, stepSeconds, r3.Sub(acceleration, pathAcceleration)), 10)
	f.stray = atMost(along(f.stray, stepSeconds, f.strayRate), maxStray)
	return air, acceleration
}

// strayed returns the path's position plus the error, which is squeezed smoothly into the room that there is.
func (f *flownTrack) strayed() r3.Vec {
	g := &f.guidance
	squeeze := func(square, room float64) float64 {
		if room <= 0 {
			return 0
		}
		ratio := square / (room * room)
		return 1 / math.Sqrt(math.Sqrt(1+ratio*ratio))
	}
	stray := r3.Scale(squeeze(r3.Norm2(f.stray), g.city.Margin(g.path, gustClearance+maxStray)-gustClearance), f.stray)
	inBox := func(at, by float64, axis int) float64 {
		return at + by*squeeze(by*by, min(at-g.box.Min.Point[axis], g.box.Max.Point[axis]-at))
	}
	return g.box.clamp(r3.Vec{X: inBox(g.path.X, stray.X, 0), Y: inBox(g.path.Y, stray.Y, 1), Z: inBox(g.path.Z, stray.Z, 2)})
}
