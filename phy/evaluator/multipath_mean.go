package evaluator

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// gaussRule is Gauss's rule for the mean over the subcarriers: n tones give that of any polynomial of 2n terms.
type gaussRule struct {
	tones   []tone
	weights []float64
}

// gramLink returns the coefficient that links the terms n − 1 and n in the recurrence of Gram's
// polynomials, which are orthonormal over so many subcarriers.
func gramLink(n, subcarriers int) float64 {
	x := float64(n)
	return x * math.Sqrt((1-x*x/float64(subcarriers*subcarriers))/math.Abs(4*x*x-1))
}

// gaussRule finds the rule of so many tones from the eigenvectors of that recurrence (Golub and Welsch, 1969).
func (t *toneSets) gaussRule(count int) *gaussRule {
	if t.gaussRules[count] == nil {
		recurrence := mat.NewSymDense(count, nil)
		for n := 1; n < count; n++ {
			recurrence.SetSym(n-1, n, gramLink(n, t.Subcarriers))
		}
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(recurrence, true)
		eigen.VectorsTo(&vectors)
		rule := new(gaussRule)
		for i, place := range eigen.Values(nil) {
			rule.tones, rule.weights = append(rule.tones, t.tone(place)), append(rule.weights, vectors.At(0, i)*vectors.At(0, i))
		}
		t.gaussRules[count] = rule
	}
	return t.gaussRules[count]
}

// gaussTones returns how many tones give the mean of that response's power, or 0 if no rule does.
// That power swings twice as far as the field. A rule of n tones misses its Chebyshev term 2n,
// which is at most 2·J₂ₙ(2·swing), and J₂ₙ(2s) is at most s²ⁿ/(2n)!·exp(−s²/(2n + 1)).
func (t *toneSets) gaussTones(r *frequencyResponse, mean float64) int {
	square, term := (r.swing+r.tilt)*(r.swing+r.tilt), 2*r.bound*r.bound
	for n := 1; n <= min(maxTerms, t.Subcarriers); n++ {
		term *= square / float64(2*n*(2*n-1))
		if float64(n*n) > square && term*num.Exp(-square/float64(2*n+1))+4*r.bound*r.bound*r.length*t.airResidual[n] < t.tolerance/4*mean {
			return n
		}
	}
	return 0
}

// meanByQuadrature returns the mean gain of one chain without delayed paths, unless a rule would take too many tones.
func (m *multipathEvaluator) meanByQuadrature() (mean float64, ok bool) {
	r := &m.response
	if m.tolerance == 0 || m.isFlat(r) {
		return 0, false
	}
	count := m.gaussTones(r, r.reference()*r.reference())
	if count == 0 {
		return 0, false
	}
	rule := m.gaussRule(count)
	m.values = num.Sized(m.values, 1)
	for i, weight := range rule.weights {
		m.fieldAt(m.values, &m.groups[m.main], &rule.tones[i])
		mean += weight * num.Power(m.values[0])
	}
	return mean, true
}
