package estimation

import (
	"math"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/skybeam-sim/skybeam/internal/vector"
)

// signal is complex numbers as the vector kernels take them: all real parts, and then all imaginary ones.
type signal []float32

func newSignal(count int) signal { return make(signal, 2*count) }

func (s signal) parts() [2][]float32 { return [2][]float32{s[:len(s)/2], s[len(s)/2:]} }

func (s signal) energy() float32 { return vector.SumSquares(s) }

func (s signal) addScaled(factor float32, x signal) {
	for i, value := range x[:len(s)] {
		s[i] += factor * value
	}
}

// powers writes each number's squared magnitude.
func (s signal) powers(dst []float32) {
	clear(dst)
	for _, part := range s.parts() {
		vector.AddProducts(dst, part, part)
	}
}

// set takes values divided by a unit.
func (s signal) set(values []complex128, unit float64) {
	for i, value := range values {
		s[i], s[len(values)+i] = float32(real(value)/unit), float32(imag(value)/unit)
	}
}

// get undoes set.
func (s signal) get(values []complex128, unit float64) {
	for i := range values {
		values[i] = complex(float64(s[i])*unit, float64(s[len(values)+i])*unit)
	}
}

// unitOf returns the readings' RMS value, in which unit any channel fits single precision. It is 1 if all are 0.
func unitOf(readings []complex128) float64 {
	if norm := cmplxs.Norm(readings, 2); norm > 0 {
		return norm / math.Sqrt(float64(len(readings)))
	}
	return 1
}

// relativeNoise returns a noise variance in that unit, held to what single precision can divide by.
func relativeNoise(noise, unit float64) float32 { return float32(min(max(noise/unit/unit, 1e-4), 1e4)) }
