package antenna

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// Round appends the factor exp(j·phase) of each phase in radians, rounded to
// the nearest that the surface's elements can set, for use as its Weights.
//
// An element x pitches along Across and y along Up from the centre passes on a
// plane wave with the phase 2π·spacing·((u_in + u_out)·x + (v_in + v_out)·y),
// so the negative of that makes a beam.
func (r *RIS) Round(dst []complex64, phases []float64) []complex64 {
	levels := r.panel.levels
	for _, phase := range phases {
		cycles := phase / (2 * math.Pi)
		if cycles -= math.RoundToEven(cycles); levels == 0 {
			dst = append(dst, complex64(num.Phasor(cycles)))
		} else {
			dst = append(dst, complex64(levelPhasors[-int(math.Round(cycles*float64(levels)))*(8/levels)&7]))
		}
	}
	return dst
}

// weighted returns the mean over elements of weight·exp(j2π·scale·path). It
// takes the panel in tiles so small that the phase over each is a quadratic.
func (af *Factor) weighted(scale float64, ws *Workspace) complex128 {
	p := af.panel
	if p.trueTimeDelay > 0 {
		scale = 1
	}
	curvature := af.path.curvature()
	cuts := math.Ceil(max(1, math.Cbrt(p.cubic(curvature)/maxCubic), curvature*p.radius/maxTaper))
	width, height := p.tileSize(int(min(cuts, MaxElements)))
	var sum complex128
	var t tile
	for row := 0; row < p.rows; row += height {
		for column := 0; column < p.columns; column += width {
			af.tileAt(&t, column, row, width, height)
			part := ws.columns.sum(&t, scale, af.weights[row*p.columns+column:], p.columns)
			sum += num.Times(part*num.Phasor(scale*t.pathCentre), t.size)
		}
	}
	return num.Times(sum, 1/p.elements)
}

// columnSums is the memory in which a tile's weights are summed.
type columnSums struct{ sums, steps []complex64 }

// sum returns Σ weight·exp(j2π·scale·path) over a tile whose rows start stride weights apart. Down
// each column, the phase's xy term grows by a fixed step, which Horner's rule takes exactly.
func (c *columnSums) sum(t *tile, scale float64, weights []complex64, stride int) (sum complex128) {
	c.sums, c.steps = num.Sized(c.sums, t.columns), num.Sized(c.steps, t.columns)
	clear(c.sums)
	cross := scale * t.path.xy
	value, step, _ := startChirp(t.columns, -cross, 0)
	for i := range c.steps {
		c.steps[i], value = complex64(value), value*step
	}
	value, step, turn := startChirp(t.rows, scale*t.path.y, scale*t.path.yy)
	for row := range t.rows {
		vector.HornerStep(c.sums, c.steps, weights[row*stride:][:t.columns], complex64(value))
		value, step = value*step, step*turn
	}
	value, step, turn = startChirp(t.columns, scale*t.path.x+cross*float64(t.rows-1)/2, scale*t.path.xx)
	for _, column := range c.sums {
		sum, value, step = sum+complex128(column)*value, value*step, step*turn
	}
	return sum
}
