package channel

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Blocker is a moving screen that turns to face each ray: blockage model B of
// 3GPP TR 38.901, section 7.6.4.2. It leaves 1 − F_top·F_side of the field. In
// each view F is the difference between its two edges of
//
//	sign(x)·atan(π/2·√(π·Δ/λ))/π
//
// for an edge x across from the ray, by which the path is Δ longer. The standard
// states 0.5 to 100 GHz; the formula is geometry, and is used at any carrier.
type Blocker struct {
	Width, Height float64
	Centre        func(now sim.Time) r3.Vec
}

// BlockerLoss returns the share of its amplitude that the blockers leave to a
// scattered ray, a plane wave that reaches the receiver from the unit vector arrival.
func (env *Environment) BlockerLoss(now sim.Time, receiver, arrival r3.Vec) float64 {
	field := 1.0
	for i := range env.Blockers {
		b := &env.Blockers[i]
		field *= b.leaves(r3.Sub(b.Centre(now), receiver), arrival, math.Inf(1), math.Inf(1), env.Carrier.Wavelength())
	}
	return field
}

// Passes returns the share of its amplitude that the blocker, centred at a point, leaves to a straight ray.
func (b *Blocker) Passes(centre, from, to r3.Vec, wavelength float64) float64 {
	arrival, length := geo.Bearing(to, from)
	return b.leaves(r3.Sub(centre, to), arrival, length, length, wavelength)
}

// blockersOn returns the share of its amplitude that the blockers leave to a
// ray of known shape. It is judged unfolded, on its first and last straight legs.
func (env *Environment) blockersOn(path *phy.Path, now sim.Time, from, to *End, firstLeg, lastLeg float64) float64 {
	field, wavelength := 1.0, env.Carrier.Wavelength()
	for i := range env.Blockers {
		b := &env.Blockers[i]
		centre := b.Centre(now)
		field *= b.leaves(r3.Sub(centre, to.Position), path.Arrival, lastLeg, path.Length, wavelength)
		if firstLeg > 0 {
			field *= b.leaves(r3.Sub(centre, from.Position), path.Departure, firstLeg, path.Length, wavelength)
		}
	}
	return field
}

// leaves returns the share of the field that passes the blocker at an offset from
// one end of a ray. The ray runs straight along a direction for leg of its length.
func (b *Blocker) leaves(offset, direction r3.Vec, leg, length, wavelength float64) float64 {
	side := view{along: r3.Dot(offset, direction), length: length}
	if side.along <= 0 || side.along >= leg {
		return 1
	}
	frame := geo.Toward(direction)
	top := side // a vertical ray has no length from above, so both views run along it
	if run := frame.Up.Z; run > 1e-9 {
		top = view{along: offset.X*frame.Across.Y - offset.Y*frame.Across.X, length: length * run}
	}
	if top.along <= 0 || top.along >= top.length {
		return 1
	}
	return 1 - top.hides(r3.Dot(offset, frame.Across), b.Width, wavelength)*side.hides(r3.Dot(offset, frame.Up), b.Height, wavelength)
}

// view is a ray seen from above or from the side, and how far along it a screen stands.
type view struct{ along, length float64 }

func (v view) hides(across, size, wavelength float64) float64 {
	return v.edge(across+size/2, wavelength) - v.edge(across-size/2, wavelength)
}

func (v view) edge(across, wavelength float64) float64 {
	// √(a² + x²) − a, in a form that loses no digits and is 0 for a plane wave's far end.
	longer := func(a float64) float64 { return across * across / (math.Sqrt(a*a+across*across) + a) }
	excess := longer(v.along) + longer(v.length-v.along)
	return math.Copysign(math.Atan(math.Pi/2*math.Sqrt(math.Pi*excess/wavelength)), across) / math.Pi
}
