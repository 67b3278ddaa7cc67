package trajectory

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

const (
	// Seconds over which a velocity is averaged. Heights are reported less well, and change more slowly.
	levelSmoothing, heightSmoothing = 0.4, 1.5

	persistence = 5.0 // seconds for which a drone keeps its course, on average

	trackOperations = 40
)

// track is a drone's motion, as its reports give it.
type track struct {
	policies.Report
	velocity r3.Vec
	started  bool
}

func (t *track) observe(report policies.Report) {
	if elapsed := (report.At - t.At).Seconds(); t.started && elapsed > 0 {
		moved := r3.Scale(1/elapsed, r3.Sub(report.Position, t.Position))
		climb := t.velocity.Z - (moved.Z-t.velocity.Z)*math.Expm1(-elapsed/heightSmoothing)
		t.velocity = between(t.velocity, moved, -math.Expm1(-elapsed/levelSmoothing))
		t.velocity.Z = climb
	}
	t.Report, t.started = report, true
}

// turn is one guess at a drone's future: it keeps its course for so many seconds, or until the side of the airspace, and then heads for a point.
type turn struct {
	after   float64
	towards r3.Vec
}

// expect returns where the drone will be some seconds after now.
func (t *track) expect(now sim.Time, ahead float64, guess turn, airspace r3.Box) r3.Vec {
	age := (now - t.At).Seconds()
	straight := r3.Add(t.Position, r3.Scale(age+min(ahead, guess.after), t.velocity))
	// The report's own error may have put it outside, and stays.
	inside := r3.Add(within(straight, airspace), r3.Sub(t.Position, within(t.Position, airspace)))
	if math.IsInf(guess.after, 1) {
		return inside
	}
	way, distance := geo.Bearing(inside, guess.towards)
	left := max(ahead-guess.after, 0)*geo.Length(t.velocity) + geo.Length(r3.Sub(straight, inside))
	return r3.Add(inside, r3.Scale(min(left, distance), way))
}

// noTurn is the guess that a drone flies on.
var noTurn = turn{after: math.Inf(1)}

// pointIn returns a point of a box, drawn evenly.
func pointIn(box r3.Box, random *sim.Stream) r3.Vec {
	size := box.Size()
	return r3.Add(box.Min, r3.Vec{X: size.X * random.Float64(), Y: size.Y * random.Float64(), Z: size.Z * random.Float64()})
}

// errorAlong returns the standard deviation of a report's error along a unit vector whose height is z.
func errorAlong(n *mobility.Navigation, z float64) float64 {
	return math.Sqrt(float64(n.Level*n.Level)*max(1-z*z, 0) + float64(n.Height*n.Height)*z*z)
}

func between(a, b r3.Vec, share float64) r3.Vec { return r3.Add(a, r3.Scale(share, r3.Sub(b, a))) }

func within(p r3.Vec, box r3.Box) r3.Vec {
	return r3.Vec{X: min(max(p.X, box.Min.X), box.Max.X), Y: min(max(p.Y, box.Min.Y), box.Max.Y), Z: min(max(p.Z, box.Min.Z), box.Max.Z)}
}
