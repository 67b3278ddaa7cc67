package vector

import "slices"

// kernels is one implementation of everything in the package. Sizes are checked before it is called.
type kernels struct {
	name string
	// nextStrip says how to take the next of the columns left of a product. The plain twin has no strips.
	nextStrip   func(rows, left int) (compute strip, cols int)
	transpose   func(dst, src []float32, rows, cols int)
	add         func(dst, x []float32)
	scale       func(x []float32, factor float32)
	largest     func(x []float32) float32
	sumSquares  func(x []float32) float32
	exp         func(dst, x []float32, shift float32) float32
	sigmoid     func(dst, x []float32)
	tanh        func(dst, x []float32)
	relu        func(x []float32)
	reluSlopes  func(slopes, outputs []float32)
	dropout     func(x []float32, key, threshold uint32, factor float32)
	gruForward  func(next, gates, previous, input, hidden []float32, width int)
	gruBackward func(previousSlopes, nextSlopes, previous, gates, hidden []float32, width int)
	adam        func(weights, gradient, mean, square []float32, rate, meanGain, squareGain, epsilon float32)
	rmsprop     func(weights, gradient, square []float32, rate, gain, epsilon float32)

	multiply    func(re, im, byRe, byIm []float32)
	addProducts func(dst, a, b []float32)
	sumRuns     func(dstRe, dstIm, re, im []float32, lengths []int32)
	index       func(x []float32, value float32) int
	moments     func(weights, x []float32, about float32) (total, first, second float32)
	sumCosines  func(waves []float64, x, y, z float64) float64
	addPulses   func(re, im, table, weightsRe, weightsIm, between []float32, from, to []int32, row, width int)
	aim         func(x, y, z, cosA, sinA, cosZ, sinZ []float32, azimuth, zenith [2]float32)
	turn        func(x, y, z, cycles, speeds, oldCycles, oldSpeeds, cosA, sinA, cosZ, sinZ []float32, azimuth, zenith [2]float32, byCos, bySin, velocity [3]float32)
	fly         func(re, im, amplitudes, cycles, excesses, z []float32, shift, length float32, attenuation [3]float32)
	project     func(u, v, sizes, x, y, z []float32, across, up, normal [3]float32, level, slope float32)
	taper       func(sizes, u, v []float32, rate, most float32)
	steer       func(dstRe, dstIm, powers, re, im, sizes, u, v []float32, across, up [3]float32, flips [2]int32, elements float32)
	addGrid     func(re, im, u, v []float32, weights []complex64, columns int, place [3]float32)
	addStairs   func(re, im, u, v, scratch []float32, columns, rows []complex64, columnRanks, rowRanks []int32, base [2]float32, place [3]float32)
	addLobes    func(dst, u, v []float32, across, up [4]float32, size float32)
	butterflies func(dstRe, dstIm, re, im []float32, twiddles []complex64, width int)
	hornerStep  func(sums, steps, terms []complex64, factor [2]float32)
	powers      func(dst []float64, re, im []float32, scale float64) float64
}

var plain = kernels{
	name:        "plain",
	transpose:   transposePlain,
	add:         addPlain,
	scale:       scalePlain,
	largest:     largestPlain,
	sumSquares:  sumSquaresPlain,
	exp:         expPlain,
	sigmoid:     sigmoidPlain,
	tanh:        tanhPlain,
	relu:        reluPlain,
	reluSlopes:  reluSlopesPlain,
	dropout:     dropoutPlain,
	gruForward:  gruForwardPlain,
	gruBackward: gruBackwardPlain,
	adam:        adamPlain,
	rmsprop:     rmspropPlain,
	multiply:    multiplyPlain,
	addProducts: addProductsPlain,
	sumRuns:     sumRunsPlain,
	index:       slices.Index[[]float32],
	moments:     momentsPlain,
	sumCosines:  sumCosinesPlain,
	addPulses:   addPulsesPlain,
	aim:         aimPlain,
	turn:        turnPlain,
	fly:         flyPlain,
	project:     projectPlain,
	taper:       taperPlain,
	steer:       steerPlain,
	addGrid:     addGridPlain,
	addStairs:   addStairsPlain,
	addLobes:    addLobesPlain,
	butterflies: butterfliesPlain,
	hornerStep:  hornerStepPlain,
	powers:      powersPlain,
}

var (
	// available lists what this processor runs, slowest first.
	available = append([]kernels{plain}, accelerated()...)
	active    = available[len(available)-1]
)

func mustMatch(sizesMatch bool) {
	if !sizesMatch {
		panic("vector: sizes do not match")
	}
}
