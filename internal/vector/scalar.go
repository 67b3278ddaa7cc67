package vector

import "math"

// This file holds the trigonometry of the plain kernels. Each function is short enough to be inlined.

// rounder rounds a number that it is added to, since it leaves no bits for a fraction.
const rounder = 3 << 51

// split returns x less the nearest whole number, and a word whose last bit is that number's.
func split(x float64) (rest float64, odd uint64) {
	sum := x + rounder
	return x - (sum - rounder), math.Float64bits(sum)
}

// sine returns sin πx for |x| ≤ ½ by its Taylor series, to within 6e-8.
func sine(x float64) float64 {
	x *= math.Pi
	s := x * x
	return x * (1 + s*(-1./6+s*(1./120+s*(-1./5040+s*(1./362880-s*(1./39916800))))))
}

// roughSine returns sin(πx)/π for |x| ≤ ½ to within 2e-6 of itself, by a polynomial through Chebyshev points.
func roughSine(x float64) float64 {
	s := x * x
	return x * (1 + s*(-1.644837596266039+s*(0.809781037079199-s*0.1780738273019268)))
}

// single is a complex number whose products are worked in single precision, as those of complex64 are not.
type single struct{ re, im float32 }

func singleOf(z complex64) single      { return single{real(z), imag(z)} }
func (z single) plus(w single) single  { return single{z.re + w.re, z.im + w.im} }
func (z single) times(w single) single { return single{z.re*w.re - z.im*w.im, z.re*w.im + z.im*w.re} }

// timesPlus returns z·w + term.
func (z single) timesPlus(w, term single) single {
	return single{term.re + z.re*w.re - z.im*w.im, term.im + z.re*w.im + z.im*w.re}
}

const phasorSteps = 512

var phasors = func() (table [phasorSteps]single) {
	for i := range table {
		table[i].re, table[i].im = rootOfUnity(int64(-i), phasorSteps)
	}
	return table
}()

// phasorParts returns the nearest tabulated phasor to exp(j2π·cycles), and the radians that are left.
func phasorParts(cycles float32) (nearest single, rest float32) {
	steps, whole := split(float64(cycles) * phasorSteps)
	return phasors[whole%phasorSteps], float32(steps) * (2 * math.Pi / phasorSteps)
}

// turnedBy returns a phasor turned by such a rest, to within rounding.
func turnedBy(z single, rest float32) single { return z.times(single{1 - 0.5*rest*rest, rest}) }
