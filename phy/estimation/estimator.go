package estimation

// The estimators' names.
const (
	LeastSquares = "least-squares"
	Sparse       = "sparse"
	Learned      = "learned"
)

// Estimator recovers one user's channel from its readings. None is safe for concurrent use.
type Estimator interface {
	// Estimate writes an entry for each element, given the noise variance of a reading, and returns its operations.
	Estimate(channel, readings []complex128, noise float64) (operations float64)
}

type leastSquares struct {
	patterns          *Patterns
	readings, channel signal
}

// NewLeastSquares returns the estimator Aᵀ·readings: of all channels that fit the readings, the one of least norm.
func NewLeastSquares(d Design) Estimator {
	return &leastSquares{NewPatterns(d), newSignal(d.Readings()), newSignal(d.Elements())}
}

func (l *leastSquares) Estimate(channel, readings []complex128, _ float64) float64 {
	unit := unitOf(readings)
	l.readings.set(readings, unit)
	l.patterns.adjoint(l.channel, l.readings)
	l.channel.get(channel, unit)
	return l.patterns.operations()
}
