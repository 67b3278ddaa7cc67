package antenna

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// FarFactor is the array factor of a phased array's narrowest beam for a plane
// wave: a product of two Dirichlet kernels. It costs less than a [Factor].
type FarFactor struct {
	panel          *Panel
	Gain           float64 // of power, if all elements were in phase
	slopeX, slopeY float64 // cycles from one element to the next, at the carrier
	rateX, rateY   float64 // their change with the frequency over the carrier
}

// isFar reports whether the beam is narrow, and both its focus and a ray's source lie beyond a range.
func (a *PhasedArray) isFar(distance, beyond float64, ws *Workspace) bool {
	return a.WidthU <= 0 && a.WidthV <= 0 &&
		(!ws.nearField || (distance > beyond || distance <= 0) && (a.Focus > beyond || a.Focus <= 0))
}

// InFarField reports whether a [FarFactor] gives the power, if not the phase, of a ray from so many metres away.
func (a *PhasedArray) InFarField(distance float64, ws *Workspace) bool {
	return a.isFar(distance, a.panel.powerRange, ws)
}

// IsNarrow reports whether the beam is neither broadened nor focused in the near field.
func (a *PhasedArray) IsNarrow(ws *Workspace) bool { return a.isFar(0, a.panel.phaseRange, ws) }

// FarFactorTo sets ff to the array factor in a direction. It reports false behind the panel.
func (a *PhasedArray) FarFactorTo(ff *FarFactor, direction *r3.Vec) bool {
	p := a.panel
	w := num.Dot(direction, &a.Normal)
	if w <= 0 {
		return false
	}
	u, v := num.Dot(direction, &a.Across), num.Dot(direction, &a.Up)
	ff.panel, ff.Gain = p, p.elements*p.frontGain(u, v, w)
	ff.slopeX, ff.slopeY = p.spacing*(u-a.U), p.spacing*(v-a.V)
	ff.rateX, ff.rateY = p.spacing*(u-p.trueTimeDelay*a.U), p.spacing*(v-p.trueTimeDelay*a.V)
	return true
}

// Mean returns the mean over elements at scale times the carrier, and about the factor
// by which the lobe that it lies on is below the peak.
func (ff *FarFactor) Mean(scale float64) (mean, fall float64) {
	p := ff.panel
	x, oddX := num.Split(ff.slopeX + (scale-1)*ff.rateX)
	y, oddY := num.Split(ff.slopeY + (scale-1)*ff.rateY)
	x, y = offZero(x), offZero(y)
	columns, rows := float64(p.columns), float64(p.rows)
	wholeX, oddWholeX := num.Split(columns * x)
	wholeY, oddWholeY := num.Split(rows * y)
	belowX, belowY := columns*num.SinRough(x), rows*num.SinRough(y)
	sign := oddX&(uint64(p.columns-1)<<63) ^ oddY&(uint64(p.rows-1)<<63) ^ oddWholeX ^ oddWholeY
	return num.Flip(num.SinRough(wholeX)*num.SinRough(wholeY)/(belowX*belowY), sign), aboveOne(math.Pi*belowX) * aboveOne(math.Pi*belowY)
}

// Swings returns the radians by which the outermost elements turn between the carrier and the band's edge.
func (ff *FarFactor) Swings(ws *Workspace) (x, y float64) {
	return ws.swing * ff.panel.halfX * math.Abs(ff.rateX), ws.swing * ff.panel.halfY * math.Abs(ff.rateY)
}

// Envelope bounds the size of Mean across the band.
func (ff *FarFactor) Envelope(ws *Workspace) float64 {
	return 1 / (sidelobeRatio(ff.panel.columns, ff.slopeX, ws.squint*math.Abs(ff.rateX)) * sidelobeRatio(ff.panel.rows, ff.slopeY, ws.squint*math.Abs(ff.rateY)))
}

// offZero keeps a quotient of sines from being 0/0.
func offZero(x float64) float64 { return x + 1e-30 }

// aboveOne returns max(|x|, 1) without a branch, which would be mispredicted often.
func aboveOne(x float64) float64 {
	return math.Float64frombits(max(math.Float64bits(x)&^(1<<63), math.Float64bits(1)))
}
