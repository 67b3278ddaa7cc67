package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// tone is one frequency of the band.
type tone struct {
	squint   float64 // the frequency over the carrier, as arrays feel it
	logScale float64 // the logarithm of that ratio, squint or not
	excess   float64 // the air's attenuation over that at the carrier, in nepers a metre
	aliased  float64 // the share of the pulse's spectrum here that is an alias from the far edge
}

// maxTerms is the most frequencies between which a field is interpolated.
const maxTerms = 48

// toneSets makes and keeps the sets of tones that evaluations use.
type toneSets struct {
	Band
	air  *air.Air
	edge float64 // the band's edge over the carrier, less 1
	// tolerance is Tolerance as a relative error of power.
	tolerance float64
	// airResidual[n] is by how much the air's attenuation differs from a polynomial of n terms, in nepers a metre.
	airResidual   [maxTerms + 1]float64
	sideTones     [2]tone // with the carrier, their mean is the band's for any cubic
	grids         map[int][]tone
	chebyshevSets [maxTerms + 1]*chebyshevSet
	gaussRules    [maxTerms + 1]*gaussRule
}

func newToneSets(band Band, a *air.Air) toneSets {
	band.Subcarriers = max(1, band.Subcarriers)
	if band.Taps <= 0 {
		band.Taps = band.Subcarriers
	}
	t := toneSets{
		Band: band, air: a, edge: float64(band.Bandwidth / band.Carrier / 2),
		tolerance: 1 - (-band.Tolerance).Ratio(), grids: map[int][]tone{},
	}
	t.sideTones = [2]tone{t.tone(-math.Sqrt2 / 2), t.tone(math.Sqrt2 / 2)}
	finest := t.chebyshevSet(maxTerms)
	for n := maxTerms - 1; n >= 0; n-- {
		var term float64
		for i, node := range finest.tones {
			term += finest.weights[n*maxTerms+i] * node.excess
		}
		t.airResidual[n] = t.airResidual[n+1] + math.Abs(term)
	}
	t.airResidual[maxTerms] = t.airResidual[maxTerms-8] // what lies past the last terms is like them
	return t
}

// tone returns the frequency at a place from −1 at the band's lower edge to 1 at its upper.
func (t *toneSets) tone(place float64) tone {
	scale := 1 + place*t.edge
	tone := tone{squint: 1, logScale: math.Log(scale), excess: t.air.Excess(t.Carrier * units.Hertz(scale))}
	if t.Squint {
		tone.squint = scale
	}
	switch into := math.Abs(t.baseband(place)) - (1-t.RollOff)/2; {
	case t.RollOff == 0 && into > -1e-12:
		tone.aliased = 0.5
	case into > 0:
		tone.aliased = (1 - math.Cos(math.Pi*into/t.RollOff)) / 2
	}
	return tone
}

// gridPlace returns the middle of the i-th of count equal parts of the band.
func gridPlace(i, count int) float64 { return float64(2*i+1-count) / float64(count) }

func (t *toneSets) grid(count int) []tone {
	tones := t.grids[count]
	if tones == nil {
		tones = make([]tone, count)
		for i := range tones {
			tones[i] = t.tone(gridPlace(i, count))
		}
		t.grids[count] = tones
	}
	return tones
}

// baseband returns a place's frequency in cycles a sample. The DFT's bin 0 is subcarrier Subcarriers/2.
func (t *toneSets) baseband(place float64) float64 {
	return (place - gridPlace(t.Subcarriers/2, t.Subcarriers)) / 2
}

// chebyshevSet is a set of Chebyshev points.
type chebyshevSet struct {
	tones   []tone
	weights []float64 // terms × tones: from values at the tones to Chebyshev coefficients
}

func (t *toneSets) chebyshevSet(count int) *chebyshevSet {
	if t.chebyshevSets[count] == nil {
		set := &chebyshevSet{make([]tone, count), make([]float64, count*count)}
		for i := range count {
			angle := math.Pi * (float64(i) + 0.5) / float64(count)
			set.tones[i] = t.tone(math.Cos(angle))
			for term := range count {
				set.weights[term*count+i] = float64(min(term+1, 2)) * math.Cos(float64(term)*angle) / float64(count)
			}
		}
		t.chebyshevSets[count] = set
	}
	return t.chebyshevSets[count]
}

// chebyshev returns the series with these coefficients at x, by Clenshaw's recurrence.
func chebyshev(terms []complex128, x float64) complex128 {
	var next, after complex128
	for n := len(terms) - 1; n > 0; n-- {
		next, after = terms[n]+num.Times(next, 2*x)-after, next
	}
	return terms[0] + num.Times(next, x) - after
}
