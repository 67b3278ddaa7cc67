package antenna

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// Factor is a steered panel's array factor along one ray, with its elements'
// gain. Its field is its peak times the mean over elements of exp(j2π(path − beam)),
// for the phases of the ray's wavefront and of the steering. A FactorTo method fills it.
type Factor struct {
	panel          *Panel
	far            FarFactor // set only if isFar
	isFar          bool      // if so, path, beam and whole are not set
	path, beam     wavefront
	whole          tile        // the panel as one
	peak           float64     // the field if all elements were in phase
	swingX, swingY float64     // radians by which the outermost elements turn between the carrier and the band's edge
	phaseOnly      bool        // whether path is another steering, which has no amplitude
	weights        []complex64 // of a RIS that was given its own phases; beam is then unused
	harmonics      harmonics   // of a panel with discrete phases
}

// Peak returns the field if all elements were in phase.
func (af *Factor) Peak() float64 { return af.peak }

// Swings returns the swing along each axis.
func (af *Factor) Swings() (x, y float64) { return af.swingX, af.swingY }

func (af *Factor) prepare(ws *Workspace) {
	p, path, beam := af.panel, &af.whole.path, &af.whole.beam
	af.path.expand(path, p.spacing)
	af.beam.expand(beam, p.spacing)
	af.isFar, af.whole.columns, af.whole.rows = false, p.columns, p.rows
	af.swingX = ws.swing * p.halfX * (math.Abs(path.x-p.trueTimeDelay*beam.x) + p.halfX*math.Abs(path.xx-p.trueTimeDelay*beam.xx))
	af.swingY = ws.swing * p.halfY * (math.Abs(path.y-p.trueTimeDelay*beam.y) + p.halfY*math.Abs(path.yy-p.trueTimeDelay*beam.yy))
}

// Field returns the field at scale times the carrier.
func (af *Factor) Field(scale float64, ws *Workspace) complex128 {
	if af.isFar {
		mean, _ := af.far.Mean(scale)
		return complex(mean*af.peak, 0)
	}
	if af.weights != nil {
		return num.Times(af.weighted(scale, ws), af.peak)
	}
	weight := 1 + af.panel.trueTimeDelay*(scale-1)
	if af.panel.levels > 0 {
		return num.Times(af.quantised(scale, weight, ws), af.peak)
	}
	return num.Times(af.mean(scale, weight, maxCross, nil), af.peak)
}

// mean returns the mean of exp(j2π(scale·path − weight·beam)). Given bins, it
// adds the error of rounding beam to the panel's levels.
func (af *Factor) mean(scale, weight, allowed float64, b *phaseBins) complex128 {
	p := af.panel
	cuts := af.tilesPerSide(scale, weight, allowed, b != nil)
	if cuts == 0 {
		return af.whole.mean(scale, weight, p.levels, b)
	}
	width, height := p.tileSize(cuts)
	var sum complex128
	var t tile
	for row := 0; row < p.rows; row += height {
		for column := 0; column < p.columns; column += width {
			af.tileAt(&t, column, row, width, height)
			mean := t.mean(scale, weight, p.levels, b)
			sum += num.Times(mean*num.Phasor(scale*t.pathCentre-weight*t.beamCentre), float64(t.columns*t.rows)*t.size)
		}
	}
	return num.Times(sum, 1/p.elements)
}
