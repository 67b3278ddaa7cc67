package position

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
)

// newSways returns the estimator of each route's panel, or nil if that is still. All routes of one node share theirs.
func newSways(site *policies.Site) []*sway {
	sways, byNode := make([]*sway, len(site.Routes)), map[r3.Vec]*sway{}
	for i := range site.Routes {
		if r := &site.Routes[i]; r.Hovers {
			if byNode[r.Pose.Position] == nil {
				byNode[r.Pose.Position] = newSway()
			}
			sways[i] = byNode[r.Pose.Position]
		}
	}
	return sways
}

// sway estimates the size and the period of a surface's turning, from the filters of all drones that use it.
//
// If a filter assumes the right variance v for a state, its estimates x and their variances P have
// E[x²] = v − P. So v is taken as Σx² / Σ(1 − P/v), which is MacKay's re-estimate (Neural Computation,
// 1992): a filter that can't tell the sway from its drone's flight has P near v, and counts for little.
// That gives the variances of the angle and of its rate, and Rice's formula gives the period from them.
type sway struct {
	angle, rate moment
	frequency   float64 // rad/s, that the filters assume
}

// moment is the running estimate of one variance.
type moment struct{ squares, weight float64 }

func (m *moment) variance() float64 { return m.squares / m.weight }

// add takes in an estimate that stands for span seconds, and the share of its assumed variance that is left.
func (m *moment) add(estimate, left, span float64) {
	const memory = 3 // seconds for which the state was well known
	known := span * max(0, 1-left)
	kept := max(0.5, 1-known/memory)
	m.squares, m.weight = kept*m.squares+span*estimate*estimate, kept*m.weight+known
}

const (
	shortestPeriod, longestPeriod = 0.2, 10.0 // seconds
	// haste is how much faster than estimated the filters take the sway to be. The estimate runs slow,
	// as the fastest moments are those that lose the beam, and a filter that is too slow loses more.
	haste = 1.2
)

// newSway starts from a guess that a few periods of probes outweigh.
func newSway() *sway {
	const deviation, frequency, weight = 0.35 * math.Pi / 180, 2 * math.Pi, 0.05
	const squares = weight * deviation * deviation
	return &sway{moment{squares, weight}, moment{squares * frequency * frequency, weight}, haste * frequency}
}

// learn takes in one filter's estimates of an angle and of its rate, and their variances.
func (s *sway) learn(angle, rate, angleVariance, rateVariance, span float64) {
	s.angle.add(angle, angleVariance/s.angle.variance(), span)
	s.rate.add(rate, rateVariance/(haste*haste*s.rate.variance()), span)
	s.frequency = 2 * math.Pi / max(shortestPeriod, min(longestPeriod, s.period()/haste))
}

// period returns the estimated mean time of one sway to and fro, in seconds.
func (s *sway) period() float64 { return 2 * math.Pi * math.Sqrt(s.angle.variance()/s.rate.variance()) }

// variances returns those that the filters assume for the angle and for its rate.
func (s *sway) variances() (angle, rate float64) {
	rate = haste * haste * s.rate.variance()
	return rate / (s.frequency * s.frequency), rate
}

// transition returns how an angle and its rate move on in some seconds, as a damped oscillator's do.
// Real sway is smooth, so the slower it is, the less of its acceleration looks like noise over a filter's memory.
func (s *sway) transition(span float64) [2][2]float64 {
	const memory = 0.055 // seconds
	damping := max(0.15, min(0.9, memory*s.frequency))
	decay, ringing := damping*s.frequency, s.frequency*math.Sqrt(1-damping*damping)
	sin, cos := math.Sincos(ringing * span)
	left := math.Exp(-decay * span)
	sin, cos = left*sin/ringing, left*cos
	return [2][2]float64{{cos + decay*sin, sin}, {-s.frequency * s.frequency * sin, cos - decay*sin}}
}
