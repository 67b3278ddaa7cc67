package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// This file turns a batch evaluator's fields by delay into what the band holds.

// bandScratch is a batch evaluator's memory for that.
type bandScratch struct {
	terms    vector.Complex // the basis's terms × delays
	series   delaySeries
	weights  [2 * maxTones]float32
	spectrum []float32 // the real parts, and then the imaginary
}

// delaySeries is how one chain's field is shared between the terms of the basis. The main delay is
// that of the strongest ray. Its pulse is one tap, so its terms need no transform.
type delaySeries struct {
	main            [maxTones]complex128
	steady, varying float64 // the power of its first term, and of the others
	// The power that the other delays have in each term and those after it: plain, and as it can beat with the main delay.
	delayed, beating [maxTones + 1]float64
}

// fades reports whether the field may have a null in the band.
func (s *delaySeries) fades() bool { return s.varying+s.delayed[0] > s.steady/10 }

// expand sets b.terms and b.series for a chain.
func (b *batchEvaluator) expand(chain int) {
	count, delays, s := len(b.basis.tones), len(b.excesses), &b.series
	sums := b.sums.Slice(chain*count*delays, count*delays)
	b.terms = num.SizedComplex(b.terms, count*delays)
	matrix := func(values []float32) vector.Matrix { return vector.Matrix{Data: values, Rows: count, Cols: delays} }
	vector.Mul(matrix(b.terms.Re), b.basis.toTerms, matrix(sums.Re), nil)
	vector.Mul(matrix(b.terms.Im), b.basis.toTerms, matrix(sums.Im), nil)
	excesses, origin := b.excesses[:delays], b.timing.origin
	beats := b.timing.beats[:delays]
	var delayed, beating float32
	s.delayed[count], s.beating[count] = 0, 0
	for term := count - 1; term >= 0; term-- {
		var mainRe, mainIm float32
		re, im := b.terms.Re[term*delays:][:delays], b.terms.Im[term*delays:][:delays]
		for i, excess := range excesses {
			if excess == origin {
				mainRe, mainIm = mainRe+re[i], mainIm+im[i]
			} else {
				power := re[i]*re[i] + im[i]*im[i]
				delayed, beating = delayed+power, beating+power*beats[i]
			}
		}
		s.main[term], s.delayed[term], s.beating[term] = complex(float64(mainRe), float64(mainIm)), float64(delayed), float64(beating)
	}
	s.steady, s.varying = num.Power(s.main[0]), norm2(s.main[1:count])
}

// mayStopAt reports whether the delayed paths' terms may be left out from one on, in a link of that mean power.
func (b *batchEvaluator) mayStopAt(term int, mean float64) bool {
	s := &b.series
	budget := b.budgetFor(s.steady+s.varying, s.delayed[0]-s.delayed[term], mean+b.floor/(b.scale*b.scale*float64(b.chains)), s.fades())
	return budget.plain*s.delayed[term]+budget.beating*s.beating[term] <= 1
}

// mainSuffices reports whether the main delay can stand for the link.
func (b *batchEvaluator) mainSuffices() bool { return b.mayStopAt(0, b.series.steady+b.series.varying) }

func (b *batchEvaluator) tapsOfTerm(term int) vector.Complex {
	return b.taps(b.terms.Slice(term*len(b.excesses), len(b.excesses)))
}

// mainSpectrum returns the main delay's field on a grid, of its terms from one on.
func (b *batchEvaluator) mainSpectrum(first int, grid vector.Matrix) vector.Complex {
	count, size := grid.Rows-first, grid.Cols
	b.spectrum = num.Sized(b.spectrum, 2*size)
	for i, term := range b.series.main[first:grid.Rows] {
		b.weights[i], b.weights[count+i] = float32(real(term)), float32(imag(term))
	}
	vector.Mul(vector.Matrix{Data: b.spectrum, Rows: 2, Cols: size}, vector.Matrix{Data: b.weights[:2*count], Rows: 2, Cols: count}, grid.Slice(first, count), nil)
	return vector.Complex{Re: b.spectrum[:size], Im: b.spectrum[size:]}
}

// delayedSpectrum returns the field at each subcarrier, given the taps of the first term and their power.
func (b *batchEvaluator) delayedSpectrum(taps vector.Complex, power float64) vector.Complex {
	count := 1
	for count < len(b.basis.tones) && !b.mayStopAt(count, power+b.series.varying) {
		count++
	}
	if len(b.basis.tones) == 1 {
		return b.fourier.Transform(taps)
	}
	spectrum := b.mainSpectrum(count, b.basis.fine)
	for term := range count {
		if term > 0 {
			taps = b.tapsOfTerm(term)
		}
		fields := b.fourier.Transform(taps)
		vector.AddProducts(spectrum.Re, fields.Re, b.basis.fine.Row(term))
		vector.AddProducts(spectrum.Im, fields.Im, b.basis.fine.Row(term))
	}
	return spectrum
}

// sample returns a chain's field over scale, at each subcarrier or, if coarse allows and that
// will do, at fewer frequencies. It is valid until the next call.
func (b *batchEvaluator) sample(chain int, coarse bool) vector.Complex {
	const cheapTransform = 128 // which costs less than finding out whether it is needed
	if len(b.basis.tones) == 1 && b.Subcarriers <= cheapTransform {
		return b.fourier.Transform(b.taps(b.sumsAt(0, chain)))
	}
	if b.expand(chain); !b.mainSuffices() {
		taps := b.tapsOfTerm(0)
		return b.delayedSpectrum(taps, powerOf(taps))
	}
	if s := &b.series; coarse && b.Subcarriers > 2*coarseGrid && s.varying < s.steady*num.AtMost(4*b.tolerance, 0.05) {
		return b.mainSpectrum(0, b.basis.coarse)
	}
	return b.mainSpectrum(0, b.basis.fine)
}

// fillGains returns the first chain's gains in the memory of dst, and their mean.
func (b *batchEvaluator) fillGains(dst []float64) (gains []float64, mean float64) {
	fields := b.sample(0, true)
	gains = num.Sized(dst, len(fields.Re))
	return gains, vector.Powers(gains, fields, b.scale*b.scale) / float64(len(gains))
}

// meanGain returns that mean alone. Where the delayed paths are flat it is the power of the taps (Parseval).
func (b *batchEvaluator) meanGain() float64 {
	scale, s := b.scale*b.scale, &b.series
	if len(b.basis.tones) == 1 {
		return scale * powerOf(b.taps(b.sumsAt(0, 0)))
	}
	if b.expand(0); b.mainSuffices() {
		return scale * (s.steady + s.varying)
	}
	taps := b.tapsOfTerm(0)
	power := powerOf(taps)
	if mean := power + s.varying; b.mayStopAt(1, mean) && 2*math.Sqrt(s.varying*s.beating[0]) < b.tolerance/4*mean {
		return scale * mean
	}
	return scale * powerOf(b.delayedSpectrum(taps, power)) / float64(b.Subcarriers)
}

func powerOf(fields vector.Complex) float64 {
	return float64(vector.SumSquares(fields.Re) + vector.SumSquares(fields.Im))
}

// dopplerSpread is the multipath evaluator's, over the scatter too. It spoils powers.
func (b *batchEvaluator) dopplerSpread(m *multipathEvaluator, scatter *phy.Scatter) float64 {
	for i, left := 0, b.powers; i < len(scatter.Runs) && !b.timing.allHeld; i++ {
		if !b.timing.held[i] {
			clear(left[:scatter.Runs[i]])
		}
		left = left[scatter.Runs[i]:]
	}
	about := scatter.Waves.Doppler[b.strongestWave] // so that a lone wave's spread keeps its digits
	total, first, second := vector.Moments(b.powers, scatter.Waves.Doppler[:scatter.Len()], about)
	p, f, d := b.powerScale*float64(total), b.powerScale*float64(first), float64(about)
	all := dopplerMoments{p, f + d*p, b.powerScale*float64(second) + d*(2*f+d*p)}
	for i := range m.groups {
		if b.timing.held[len(scatter.Runs)+i] {
			all.join(&m.groups[i].doppler)
		}
	}
	return all.spread()
}
