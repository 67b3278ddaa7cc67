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
	smoothing   = 0.4 // seconds over which a velocity is averaged
	persistence = 4.0 // seconds for which a drone is expected to keep its course
	straying    = 0.2 // metres of doubt for each metre that it is expected to fly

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
		t.velocity = between(t.velocity, r3.Scale(1/elapsed, r3.Sub(report.Position, t.Position)), -math.Expm1(-elapsed/smoothing))
	}
	t.Report, t.started = report, true
}

// expect returns where the drone will be some seconds after now, and the metres by which a turn may make that wrong.
func (t *track) expect(now sim.Time, ahead float64, airspace r3.Box) (r3.Vec, float64) {
	ahead += (now - t.At).Seconds()
	flown := r3.Add(t.Position, r3.Scale(-persistence*math.Expm1(-ahead/persistence), t.velocity))
	// The report's own error may have put it outside, and stays.
	return r3.Add(within(flown, airspace), r3.Sub(t.Position, within(t.Position, airspace))), straying * ahead * geo.Length(t.velocity)
}

// errorAlong returns the standard deviation of a report's error along a unit vector whose height is z.
func errorAlong(n *mobility.Navigation, z float64) float64 {
	return math.Sqrt(float64(n.Level*n.Level)*max(1-z*z, 0) + float64(n.Height*n.Height)*z*z)
}

func between(a, b r3.Vec, share float64) r3.Vec { return r3.Add(a, r3.Scale(share, r3.Sub(b, a))) }

func within(p r3.Vec, box r3.Box) r3.Vec {
	return r3.Vec{X: min(max(p.X, box.Min.X), box.Max.X), Y: min(max(p.Y, box.Min.Y), box.Max.Y), Z: min(max(p.Z, box.Min.Z), box.Max.Z)}
}
