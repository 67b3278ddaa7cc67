package estimation

import "github.com/skybeam-sim/skybeam/internal/vector"

// A pool averages a power over some directions around each. It adds the result to dst.
// Every pool is symmetric, so the same call carries slopes back through it.
type pool func(g *grid, dst, powers []float32)

func alone(_ *grid, dst, powers []float32) { vector.Add(dst, powers) }

// beside takes the directions one beamwidth to the left and right.
func beside(g *grid, dst, powers []float32) {
	step := denoiserOversampling % g.columns
	for first := 0; first < len(dst); first += g.columns {
		addShifted(dst[first:][:g.columns], powers[first:][:g.columns], step)
	}
}

// aboveAndBelow takes the next directions in the same column.
func aboveAndBelow(g *grid, dst, powers []float32) { addShifted(dst, powers, g.columns%len(dst)) }

// addShifted adds the mean of x turned by step each way, as a DFT's directions wrap round.
func addShifted(dst, x []float32, step int) {
	rest := len(x) - step
	signal(dst[step:]).addScaled(0.5, x)
	signal(dst[:step]).addScaled(0.5, x[rest:])
	signal(dst[:rest]).addScaled(0.5, x[step:])
	signal(dst[rest:]).addScaled(0.5, x)
}

func wholeRow(g *grid, dst, powers []float32) { addRowMeans(g, dst, powers, 0) }

func nextRows(g *grid, dst, powers []float32) { addRowMeans(g, dst, powers, 1) }

// addRowMeans takes the rows so far above and below.
func addRowMeans(g *grid, dst, powers []float32, apart int) {
	var store [denoiserOversampling * longestSide]float32
	sums := store[:g.rows]
	for v := range sums {
		for _, power := range powers[v*g.columns:][:g.columns] {
			sums[v] += power
		}
	}
	for v := range sums {
		mean := (sums[(v+apart)%g.rows] + sums[(v+g.rows-apart)%g.rows]) / float32(2*g.columns)
		row := dst[v*g.columns:][:g.columns]
		for u := range row {
			row[u] += mean
		}
	}
}

func wholeColumn(g *grid, dst, powers []float32) {
	var store [denoiserOversampling * longestSide]float32
	means := store[:g.columns]
	vector.AddRows(means, asMatrix(powers, g.columns))
	vector.Scale(means, 1/float32(g.rows))
	for first := 0; first < len(dst); first += g.columns {
		vector.Add(dst[first:][:g.columns], means)
	}
}

// The spectra whose powers are pooled.
const (
	ofView = iota // the stage's noisy view of the channel
	ofKept        // what the stage before kept
)

// pooled are the network's first inputs. Each is p/(p + knee·ν), spread over ±2, for a pooled power p and the view's noise ν.
var pooled = [...]struct {
	of   int
	pool pool
	knee float32
}{
	{ofView, alone, 3}, {ofView, beside, 3}, {ofView, aboveAndBelow, 3},
	{ofView, wholeRow, 3}, {ofView, nextRows, 3}, {ofView, wholeColumn, 2},
	{ofKept, alone, 1}, {ofKept, wholeRow, 1},
}

// The other inputs: the site's mean power in the direction, and the view's noise over the readings' power.
const (
	inSite = len(pooled) + iota
	inNoise
	inputCount
)

// inputsVersion is repeated in a model file, so raise it when the inputs or outputs change their meaning.
const inputsVersion = 1

const spread = 4

func squash(power, knee float32) float32 { return spread * (power/(power+knee) - 0.5) }

// unsquash returns power/(power + knee).
func unsquash(input float32) float32 { return input/spread + 0.5 }

// describe fills a stage's inputs.
func (d *denoiser) describe(s *stage) {
	s.view.powers(d.powers[ofView])
	s.before.powers(d.powers[ofKept])
	for k, input := range pooled {
		clear(d.plane)
		input.pool(d.grid, d.plane, d.powers[input.of])
		knee := input.knee * s.noise
		for j, power := range d.plane {
			s.inputs[j*inputCount+k] = squash(power, knee)
		}
	}
	noise := squash(s.noise, d.binPower())
	for j, power := range d.model.site {
		s.inputs[j*inputCount+inSite], s.inputs[j*inputCount+inNoise] = squash(power, 1), noise
	}
}

// describeBackward takes the slopes of a stage's inputs. It leaves those of the two spectra's powers in d.powers, and returns that of the noise.
func (d *denoiser) describeBackward(s *stage, slopes []float32) (noiseSlope float32) {
	clear(d.powers[ofView])
	clear(d.powers[ofKept])
	for k, input := range pooled {
		perKnee := 1 / (input.knee * s.noise)
		for j := range d.plane {
			share := unsquash(s.inputs[j*inputCount+k])
			slope := spread * slopes[j*inputCount+k] * (1 - share)
			d.plane[j], noiseSlope = slope*(1-share)*perKnee, noiseSlope-slope*share
		}
		input.pool(d.grid, d.powers[input.of], d.plane)
	}
	share := unsquash(s.inputs[inNoise])
	for j := range d.plane {
		noiseSlope += spread * slopes[j*inputCount+inNoise] * share * (1 - share)
	}
	return noiseSlope / s.noise
}
