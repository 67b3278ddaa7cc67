package world

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
)

// navigator draws a terminal's navigation errors.
type navigator struct {
	Navigation      mobility.Navigation
	random          *sim.Stream
	navigationError r3.Vec
	fixed           bool
}

func newNavigator(seed uint64, key string, spec mobility.Navigation) navigator {
	return navigator{Navigation: spec, random: sim.NewStream(seed, "navigation/"+key)}
}

// drawError returns the next fix's error: e' = ρ·e + √(1−ρ²)·σ·N(0, 1), with ρ = exp(−interval/correlation).
func (t *navigator) drawError() r3.Vec {
	n, memory := &t.Navigation, 0.0 // so that the first error has the steady spread
	if t.fixed {
		memory = math.Exp(-n.Interval.Seconds() / n.Correlation.Seconds())
	}
	fresh := r3.Vec{
		X: float64(n.Level) * t.random.NormFloat64(),
		Y: float64(n.Level) * t.random.NormFloat64(),
		Z: float64(n.Height) * t.random.NormFloat64(),
	}
	t.navigationError, t.fixed = r3.Add(r3.Scale(memory, t.navigationError), r3.Scale(math.Sqrt(1-memory*memory), fresh)), true
	return t.navigationError
}

// Fix takes the terminal's next position fix, and returns where it then believes itself to be. A relay believes its plan.
func (t *Terminal) Fix(now sim.Time) r3.Vec {
	end := t.State(now)
	if t.pointing++; t.Relay != nil {
		t.navigationError = r3.Sub(end.Planned, end.Position)
		return end.Planned
	}
	return r3.Add(end.Position, t.drawError())
}

// NavigationError returns the believed less the true position, which holds from one fix to the next.
func (t *Terminal) NavigationError() r3.Vec { return t.navigationError }

// Mirror gives the terminal the navigation error and the trim of its counterpart in a [World.Twin].
func (t *Terminal) Mirror(other *Terminal) {
	t.navigationError = other.navigationError
	t.SetTrim(other.trim)
}

// driftProcess is how far a hovering node is from its plan: a smooth Gaussian process, as an airframe follows its navigation error.
type driftProcess struct {
	unit          mobility.Shake // of deviation 1 m
	level, height float64
}

// newDrift returns nil for a node that knows its position.
func newDrift(spec mobility.Drift, seed uint64, key string) *driftProcess {
	if spec.Level == 0 && spec.Height == 0 {
		return nil
	}
	// A sway of period P has a correlation near exp(−(2πτ/P)²/2), which is 1/e at τ = P/(√2·π).
	unit := mobility.Wobble{Position: 1, Period: sim.Seconds(math.Sqrt2 * math.Pi * spec.Correlation.Seconds())}
	return &driftProcess{unit: *unit.NewShake(seed, "drift/"+key), level: float64(spec.Level), height: float64(spec.Height)}
}

func (d *driftProcess) at(now sim.Time) (offset, velocity r3.Vec) {
	scale := func(v r3.Vec) r3.Vec { return r3.Vec{X: d.level * v.X, Y: d.level * v.Y, Z: d.height * v.Z} }
	_, offset, velocity = d.unit.At(now)
	return scale(offset), scale(velocity)
}
