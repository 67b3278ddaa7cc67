package antennatest

import (
	"cmp"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Twin sums over elements at Scale times the carrier.
type Twin struct {
	Carrier           units.Hertz
	Squint, NearField bool
	Scale             float64
}

// Spacing returns an array's spacing in wavelengths.
func Spacing(a antenna.Array) float64 { return cmp.Or(a.Spacing, 0.5) }

// Broadening returns the x² coefficient, in cycles, that spreads the beam of n
// elements over a span of slopes and about a Fresnel zone more.
func Broadening(n int, span float64) float64 {
	size := float64(n)
	if beams := size * span; n > 1 && beams > 1 {
		return min(beams+1.5*math.Sqrt(beams-1), size) / (2 * size * size)
	}
	return 0
}

// Offset returns where element n lies, in metres.
func (t Twin) Offset(a antenna.Array, frame geo.Frame, n int) r3.Vec {
	pitch := Spacing(a) * t.Carrier.Wavelength()
	x, y := float64(n%a.Columns)-float64(a.Columns-1)/2, float64(n/a.Columns)-float64(a.Rows-1)/2
	return r3.Add(r3.Scale(x*pitch, frame.Across), r3.Scale(y*pitch, frame.Up))
}

// advance returns by how many of the carrier's wavelengths an element is nearer to a point than the centre is.
func (t Twin) advance(offset, direction r3.Vec, distance float64) float64 {
	if distance == 0 || !t.NearField {
		return r3.Dot(offset, direction) / t.Carrier.Wavelength()
	}
	// R − r as (R² − r²)/(R + r), which keeps its digits.
	squares := 2*distance*r3.Dot(offset, direction) - r3.Norm2(offset)
	return squares / (distance + math.Sqrt(distance*distance-squares)) / t.Carrier.Wavelength()
}

// SquintScale returns the frequency over the carrier, as arrays feel it.
func (t Twin) SquintScale() float64 {
	if t.Squint {
		return t.Scale
	}
	return 1
}

// Element returns the size of element n's field from a point, over an isotropic one's
// at the centre, and its advance.
func (t Twin) Element(a antenna.Array, frame geo.Frame, n int, direction r3.Vec, distance float64) (size, cycles float64) {
	offset := t.Offset(a, frame, n)
	cycles, size = t.advance(offset, direction, distance), 1
	if distance > 0 && t.NearField {
		toPoint, own := geo.Bearing(offset, r3.Scale(distance, direction))
		direction, size = toPoint, distance/own
	}
	gain := a.PeakGain(frame.Cosines(direction)) / float64(a.Elements())
	if cmp.Or(a.Element, antenna.Cosine) == antenna.Cosine {
		gain *= t.Scale * t.Scale
	}
	return size * math.Sqrt(gain), cycles
}

// SteeringPhase returns the cycles that a steering takes from element n.
func (t Twin) SteeringPhase(a antenna.Array, n int, s antenna.Steering) float64 {
	x, y := float64(n%a.Columns)-float64(a.Columns-1)/2, float64(n/a.Columns)-float64(a.Rows-1)/2
	return t.advance(t.Offset(a, geo.Frame{Across: r3.Vec{Y: 1}, Up: r3.Vec{Z: 1}}, n), r3.Vec{Y: s.U, Z: s.V}, s.Focus) +
		Broadening(a.Columns, Spacing(a)*s.WidthU)*x*x + Broadening(a.Rows, Spacing(a)*s.WidthV)*y*y
}

func (t Twin) delayed(a antenna.Array) float64 {
	if a.TrueTimeDelay {
		return t.SquintScale()
	}
	return 1
}

// PhasedArray returns an array's field towards a point.
func (t Twin) PhasedArray(a *antenna.PhasedArray, direction r3.Vec, distance float64) (sum complex128) {
	for n := range a.Elements() {
		size, cycles := t.Element(a.Array, a.Frame, n, direction, distance)
		sum += cmplx.Rect(size, 2*math.Pi*(t.SquintScale()*cycles-t.delayed(a.Array)*t.SteeringPhase(a.Array, n, a.Steering)))
	}
	return sum / complex(math.Sqrt(float64(a.Elements())), 0)
}

// Surface is a RIS with what it was made from.
type Surface struct {
	antenna.RIS
	Array antenna.Array
	bits  int
	loss  units.DB

	transmitted float64
}

// Split is [antenna.RIS.Split].
func (s *Surface) Split(transmitted float64) {
	s.RIS.Split(transmitted)
	s.transmitted = transmitted
}

// NewSurface is [antenna.NewRIS] for a surface that the twin can sum.
func NewSurface(a antenna.Array, bits int, loss units.DB, f units.Hertz) *Surface {
	return &Surface{antenna.NewRIS(a, bits, loss, f), a, bits, loss, 0}
}

// RIS returns a surface's field from the feed to an onward ray.
func (t Twin) RIS(s *Surface, feed, onward *phy.Path) (sum complex128) {
	const tieBreak = 1. / (1 << 20) // a phase half-way between two levels goes up
	share, lit := 1-s.transmitted, s.Frame
	if r3.Dot(feed.Arrival, lit.Normal) < 0 {
		share, lit.Normal = s.transmitted, r3.Scale(-1, lit.Normal)
	}
	for n := range s.Array.Elements() {
		in, inCycles := t.Element(s.Array, lit, n, feed.Arrival, feed.Range)
		out, outCycles := t.Element(s.Array, s.Frame, n, onward.Departure, onward.Range)
		beam := t.SteeringPhase(s.Array, n, s.Incident) + t.SteeringPhase(s.Array, n, s.Steering)
		set := t.delayed(s.Array) * beam
		if levels := float64(int(1) << s.bits); s.bits > 0 {
			set += math.Floor(levels*beam+0.5+tieBreak)/levels - beam
		}
		sum += cmplx.Rect(in*out, 2*math.Pi*(t.SquintScale()*(inCycles+outCycles)-set))
	}
	return sum * complex(math.Sqrt(share)*math.Pow(10, -float64(s.loss)/20), 0)
}
