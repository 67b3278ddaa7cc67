package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
)

// maxTones is the most frequencies at which a scatter's waves are evaluated.
const maxTones = 15

// coarseGrid is the number of frequencies that follow a smooth field without a null.
const coarseGrid = 16

// basis is a few tones, the carrier first, through which a polynomial gives a field at every
// subcarrier. Its terms are Gram's polynomials, which are orthonormal over the subcarriers:
// term 0 is the field's mean, and the terms' powers add up to the mean power.
type basis struct {
	tones        []tone
	squints      []float64     // of the tones
	toTerms      vector.Matrix // terms × tones
	extend       vector.Matrix // (tones − 2) × 2: the line through the first two tones, at the others
	fine, coarse vector.Matrix // terms × subcarriers, and terms × coarseGrid
}

// basisFor returns the smallest basis that follows fields of that swing and
// tilt, over so many metres of air, or nil. Interpolating exp(jst) at n
// Chebyshev points errs by 2(s/2)ⁿ/n! at most.
func (b *batchEvaluator) basisFor(swing, tilt, length float64) *basis {
	allowed, change := b.tolerance/2, swing+tilt
	switch {
	case swing < allowed/8 && tilt < allowed/2: // any more swing would fill a beam's nulls
		return b.basisOf(1)
	case 0.75*change*change+2*length*b.airResidual[2] < allowed:
		return b.basisOf(2)
	}
	missed := change * change * change / 24
	for n := 3; n <= min(maxTones, b.Subcarriers); n += 2 {
		if missed+2*length*b.airResidual[n] < allowed {
			return b.basisOf(n)
		}
		missed *= change * change / float64(4*(n+1)*(n+2))
	}
	return nil
}

// basisOf returns the basis of two tones, or of an odd number.
func (b *batchEvaluator) basisOf(count int) *basis {
	if b.bases[count] == nil {
		b.bases[count] = b.newBasis(count)
	}
	return b.bases[count]
}

func (b *batchEvaluator) newBasis(count int) *basis {
	places := []float64{0}
	if count == 2 {
		places = append(places, 0.5)
	}
	for i := 1; len(places) < count; i++ {
		place := math.Sin(math.Pi * float64(i) / float64(count))
		places = append(places, place, -place)
	}
	basis := &basis{
		toTerms: vector.Matrix{Data: make([]float32, count*count), Rows: count, Cols: count},
		fine:    gramPolynomials(count, b.Subcarriers, b.Subcarriers), coarse: gramPolynomials(count, b.Subcarriers, coarseGrid),
	}
	for i, place := range places {
		basis.tones = append(basis.tones, b.tone(place))
		basis.squints = append(basis.squints, basis.tones[i].squint)
		if i >= 2 {
			share := float32(place / places[1])
			basis.extend = vector.Matrix{Data: append(basis.extend.Data, 1-share, share), Rows: i - 1, Cols: 2}
		}
		var terms [maxTones]float64
		for k := range b.Subcarriers {
			lagrange := 1.0
			for _, other := range places {
				if other != place {
					lagrange *= (gridPlace(k, b.Subcarriers) - other) / (place - other)
				}
			}
			for term := range count {
				terms[term] += lagrange * float64(basis.fine.Row(term)[k])
			}
		}
		for term := range count {
			basis.toTerms.Row(term)[i] = float32(terms[term] / float64(b.Subcarriers))
		}
	}
	return basis
}

// gramPolynomials returns the first polynomials that are orthonormal over so many subcarriers, on a grid.
func gramPolynomials(count, subcarriers, grid int) vector.Matrix {
	values := vector.Matrix{Data: make([]float32, count*grid), Rows: count, Cols: grid}
	for k := range grid {
		before, value := 0.0, 1.0
		for n := range count {
			values.Row(n)[k] = float32(value)
			before, value = value, (gridPlace(k, grid)*value-gramLink(n, subcarriers)*before)/gramLink(n+1, subcarriers)
		}
	}
	return values
}
