package antenna

import (
	"math"
	"math/bits"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// ElementSum finds the array factors of many plane waves at once, in single
// precision, for a panel that has no closed form: a focused or broadened beam, a
// RIS or a hybrid transmitter. The elements' phases are the same for all the
// waves, and so are worked out once. It holds scratch memory.
//
// One of its Set methods chooses the antenna. Waves are then given by their cosines
// u and v, and the results leave out the elements' gain towards them.
type ElementSum struct {
	broadside Factor // of a wave along the normal, which adds no phase of its own
	stairs    vector.Stairs
	built     bool // the stairs are those of the whole panel at the carrier
	ranking   ranking

	hybrid  *Panel // nil for the other antennas
	weights []complex64
	first   int // the row at which the weights start

	u, v   []float32
	fields vector.Complex
}

// SetBeam chooses the mean over the elements of a phased array whose beam is not narrow.
func (e *ElementSum) SetBeam(a *PhasedArray, ws *Workspace) {
	e.hybrid, e.built = nil, false
	a.FactorTo(&e.broadside, &a.Normal, 0, ws)
}

// SetRIS chooses the mean over a surface's elements, and returns the field that 1
// stands for. It reports false if the feed is behind the surface, which must have no Weights.
func (e *ElementSum) SetRIS(r *RIS, feed *phy.Path, ws *Workspace) (unit float64, ok bool) {
	e.hybrid, e.built = nil, false
	if !r.FactorTo(&e.broadside, feed, &phy.Path{Departure: r.Normal}, ws) {
		return 0, false
	}
	return e.broadside.peak / math.Sqrt(r.panel.frontGain(0, 0, 1)), true
}

// SetHybrid chooses the mean over one chain's elements, and returns the field that 1
// stands for, which all chains share.
func (e *ElementSum) SetHybrid(h *HybridTransmitter, chain int) (unit float64) {
	p, each := h.panel, len(h.weights)/h.chains
	column := chain * each % p.columns
	e.hybrid, e.first, e.weights = p, chain*each/p.columns, num.Sized(e.weights, (column+each+p.columns-1)/p.columns*p.columns)
	clear(e.weights)
	for i, weight := range h.weights[chain*each:][:each] {
		e.weights[column+i] = complex64(num.Times(weight, 1/float64(each)))
	}
	return h.feed * float64(each)
}

// envelopeOrders is the greatest |m| of the orders of a rounded phase whose lobes an envelope follows.
const envelopeOrders = 7

// Envelope sets dst to a bound on each wave's array factor across the band. Of a panel with
// discrete phases it leaves out the high orders: it returns the peak of the strongest
// of those, and the mean power that all of them add.
func (e *ElementSum) Envelope(dst, u, v []float32, ws *Workspace) (peak, power float64) {
	af, p := &e.broadside, e.broadside.panel
	if e.hybrid != nil || af.path.curvature()+af.beam.curvature() > p.farCurvature {
		for i := range dst {
			dst[i] = 1
		}
		return 0, 0
	}
	clear(dst)
	path, beam := &af.whole.path, &af.whole.beam
	add := func(order, size float64) {
		cross := math.Abs(path.xy - order*beam.xy)
		lobes := func(n int, pathSlope, beamSlope, bend, across float64) vector.Lobes {
			drift := math.Abs(bend)*float64(n) + cross*across + ws.squint*(p.spacing+math.Abs(pathSlope-p.trueTimeDelay*beamSlope))
			return vector.Lobes{Line: vector.Line{Count: int32(n), Scale: float32(p.spacing), Offset: float32(order*beamSlope - pathSlope)}, Drift: float32(drift)}
		}
		vector.AddLobes(dst, u, v, lobes(p.columns, path.x, beam.x, path.xx-order*beam.xx, p.halfY), lobes(p.rows, path.y, beam.y, path.yy-order*beam.yy, p.halfX), float32(size))
	}
	if p.levels == 0 {
		add(1, 1)
		return 0, 0
	}
	power = 1
	order := 1 - (envelopeOrders+1)/p.levels*p.levels
	for m := order; m <= envelopeOrders; m += p.levels {
		size := p.quantisedShare / math.Abs(float64(m))
		add(float64(m), size)
		power -= size * size
	}
	return p.quantisedShare / (envelopeOrders + 2), power / p.elements
}

// Sum returns the waves' array factors at frequencies that are given over the carrier.
// Those of one frequency start stride after those of the last. They are valid until the next call.
// The ranks must be the same until the next Set method.
func (e *ElementSum) Sum(u, v []float32, squints []float64, ranks *Ranks, ws *Workspace) (fields vector.Complex, stride int) {
	if e.hybrid == nil && !e.squintsLinearly(ws) {
		stride = num.Padded(len(u))
		e.spread(u, v, []float64{1}, 0, 0, 0)
		fields = e.clearFields(stride * len(squints))
		e.sumTiles(fields, squints, ranks)
		return fields, stride
	}
	// Another frequency is then the same as another direction, so all share the stairs and fill the same vectors.
	fields = e.clearFields(num.Padded(len(u) * len(squints)))
	if p := e.hybrid; p != nil {
		e.spread(u, v, squints, 1-p.trueTimeDelay, 0, 0)
		vector.AddGrid(fields, e.u, e.v, e.weights, p.columns, vector.Placement{Scale: float32(p.spacing), X: float32(-p.halfX), Y: float32(float64(e.first) - p.halfY)})
		return fields, len(u)
	}
	p, path, beam := e.broadside.panel, &e.broadside.whole.path, &e.broadside.whole.beam
	e.spread(u, v, squints, 1, (path.x-p.trueTimeDelay*beam.x)/p.spacing, (path.y-p.trueTimeDelay*beam.y)/p.spacing)
	e.sumTiles(fields, []float64{1}, ranks)
	return fields, len(u)
}

// squintsLinearly reports whether the phase that another frequency adds over the panel is as good as plane.
func (e *ElementSum) squintsLinearly(ws *Workspace) bool {
	const most = 5e-4 // radians at a corner
	af, p := &e.broadside, e.broadside.panel
	bend := af.path.curvature() + p.trueTimeDelay*af.beam.curvature()
	bend = p.spacing*bend/2 + p.trueTimeDelay*max(af.beam.xx, af.beam.yy)
	return ws.swing*bend*p.radius*p.radius < most
}

// spread sets e.u and e.v to the cosines as each frequency sees them. Each grows
// with the frequency by a share of itself, and by a shift.
func (e *ElementSum) spread(u, v []float32, squints []float64, share, shiftU, shiftV float64) {
	n := len(u)
	e.u, e.v = num.Sized(e.u, num.Padded(n*len(squints))), num.Sized(e.v, num.Padded(n*len(squints)))
	for i, squint := range squints {
		scale, byU, byV := float32(1+share*(squint-1)), float32(shiftU*(squint-1)), float32(shiftV*(squint-1))
		toU, toV := e.u[i*n:][:n], e.v[i*n:][:n]
		for wave, cosine := range u {
			toU[wave], toV[wave] = scale*cosine+byU, scale*v[wave]+byV
		}
	}
}

func (e *ElementSum) clearFields(count int) vector.Complex {
	e.fields = num.SizedComplex(e.fields, count)
	e.fields.Clear()
	return e.fields
}

// sumTiles adds to dst the mean over the elements of the broadside factor's panel, in the tiles of [Factor.mean].
func (e *ElementSum) sumTiles(dst vector.Complex, squints []float64, ranks *Ranks) {
	n, af, p := len(e.u), &e.broadside, e.broadside.panel
	width, height := p.tileSize(af.tilesPerSide(1, 1, maxCross, p.levels > 0))
	var t tile
	for row := 0; row < p.rows; row += height {
		for column := 0; column < p.columns; column += width {
			af.tileAt(&t, column, row, width, height)
			for i, scale := range squints {
				if !e.built || scale != 1 {
					e.buildStairs(&t, p, scale, ranks)
					e.built = scale == 1 && width == p.columns && height == p.rows
				}
				vector.AddStairs(dst.Slice(i*n, n), e.u, e.v, &e.stairs, vector.Placement{
					Scale: float32(p.spacing * scale), X: float32(float64(column) - p.halfX), Y: float32(float64(row) - p.halfY),
				})
			}
		}
	}
}

// buildStairs sets e.stairs to a tile's elements at scale times the carrier. Their
// phases are rounded as in [phaseBins.sum], and alike at every frequency.
func (e *ElementSum) buildStairs(t *tile, p *Panel, scale float64, ranks *Ranks) {
	weight, depth := 1+p.trueTimeDelay*(scale-1), uint(bits.Len(uint(max(p.levels, 1)-1)))
	step := complex(1, 0) // by which a weight grows where its row's and column's fractions carry
	if depth > 0 {
		weight, step = weight-1, levelPhasors[8/p.levels]-1
	}
	across, up := t.axes(scale, weight)
	common := num.Times(step*num.Phasor(scale*t.pathCentre-weight*t.beamCentre), t.size/p.elements)
	e.stairs.Base = complex64(1 / step)
	e.stairs.Columns = across.fill(e.stairs.Columns, 1, 0, depth)
	e.stairs.Rows = up.fill(e.stairs.Rows, common, halfStep(depth), depth)
	e.stairs.ColumnRanks, e.stairs.RowRanks = e.ranking.rank(ranks, &across, &up, depth)
}

// fill returns each element's field times a factor and, unless depth is 0, its phase's whole steps.
func (r *quantisedAxis) fill(dst []complex64, factor complex128, offset uint64, depth uint) []complex64 {
	dst = num.Sized(dst, r.n)
	value, step, turn := startChirp(r.n, r.fieldSlope, r.fieldBend)
	phase, phaseStep, phaseTurn := r.start()
	value, phase = value*factor, phase+offset
	for i := range dst {
		whole, _ := levelOf(phase, depth)
		dst[i] = complex64(value * whole)
		value, step, phase, phaseStep = value*step, step*turn, phase+phaseStep, phaseStep+phaseTurn
	}
	return dst
}
