package estimation

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
)

// Tuned on UMi channels without line of sight, where more paths or passes gain next to nothing.
const (
	sparseOversampling = 4
	mostPaths, passes  = 24, 2
	negligible         = 0.001 // the share of the energy at which a path is the last
	nextShare          = 0.4   // of the energy that is left, expected in a path that doesn't stand out
	sharpening         = 0.7   // scales the noise, of which other paths will explain some
)

// Operations counted for one direction's posterior, with 10 for its exponential.
const posteriorCost = 24

type sparse struct {
	patterns *Patterns
	grid     *grid
	lit      []float32 // by direction: the energy of its readings, ‖A·f‖²
	paths    []signal  // each one's channel

	residual, readings, channel, spectrum signal
	weights, gains                        []float32
	noise                                 float32
}

// NewSparse returns matching pursuit (Mallat and Zhang, 1993) over a DFT grid of 4 times the panel's
// resolution. A path is not the best direction but the posterior mean over all of them, given what the
// other paths leave of the readings. Once all are found, each is replaced in turn in the same way.
func NewSparse(d Design) Estimator {
	g := newGrid(d.Panel, sparseOversampling)
	s := &sparse{
		patterns: NewPatterns(d), grid: g, lit: make([]float32, g.bins()), weights: make([]float32, g.bins()), gains: make([]float32, g.bins()),
		residual: newSignal(d.Readings()), readings: newSignal(d.Readings()), channel: newSignal(d.Elements()), spectrum: newSignal(g.bins()),
	}
	for i := range d.Readings() {
		clear(s.residual)
		s.residual[i] = 1
		s.correlate()
		vector.Add(s.lit, s.weights)
	}
	for j, energy := range s.lit { // a few patterns may leave a direction dark
		s.lit[j] = max(energy, 1e-9)
	}
	for range mostPaths {
		s.paths = append(s.paths, newSignal(d.Elements()))
	}
	return s
}

func (s *sparse) Estimate(channel, readings []complex128, noise float64) float64 {
	unit := unitOf(readings)
	s.residual.set(readings, unit)
	s.noise = relativeNoise(noise, unit)
	found, total := 0, float32(0)
	for found < len(s.paths) {
		energy := s.fit(s.paths[found])
		if found, total = found+1, total+energy; energy <= negligible*total {
			break
		}
	}
	for range passes {
		for _, path := range s.paths[:found] {
			s.patterns.forward(s.readings, path)
			s.residual.addScaled(1, s.readings)
			s.fit(path)
		}
	}
	clear(s.channel)
	for _, path := range s.paths[:found] {
		vector.Add(s.channel, path)
	}
	s.channel.get(channel, unit)
	each := 2*s.grid.operations() + 3*s.patterns.operations() + posteriorCost*float64(s.grid.bins())
	return float64(found*(1+passes)) * each
}

// correlate sets the spectrum to F·Aᵀ·residual, and the weights to its powers.
func (s *sparse) correlate() {
	s.patterns.adjoint(s.channel, s.residual)
	s.grid.forward(s.spectrum, s.channel)
	s.spectrum.powers(s.weights)
}

// fit writes the posterior mean of one path in the residual, takes it out of that, and returns its energy.
// The path has any direction and a Gaussian gain, and the paths yet to be found count as noise.
func (s *sparse) fit(path signal) float32 {
	s.correlate()
	for j, lit := range s.lit {
		s.gains[j] = s.weights[j] / lit
	}
	readings, elements := float32(s.patterns.Readings()), float32(s.patterns.Elements())
	left, peak := s.residual.energy(), vector.Max(s.gains)
	// The path's energy in the readings: what the peak has over one of noise alone, or else a share of all that isn't noise.
	expected := max(peak-left/readings*float32(math.Log(float64(elements))), nextShare*(left-readings*s.noise), 0.1*s.noise)
	noise := sharpening * max(s.noise, (left-expected)/readings)
	noiseOverPrior := noise * readings / float32(s.grid.bins()) / expected
	for j, lit := range s.lit {
		s.gains[j] = 1 / (lit + noiseOverPrior)
		s.weights[j] *= s.gains[j] / noise
	}
	scale := 1 / vector.Exp(s.weights, s.weights, vector.Max(s.weights))
	parts := s.spectrum.parts()
	for j, weight := range s.weights {
		gain := weight * scale * s.gains[j]
		if weight < 1e-12 { // or products would be subnormal, and slow
			gain = 0
		}
		parts[0][j], parts[1][j] = gain*parts[0][j], gain*parts[1][j]
	}
	s.grid.adjoint(path, s.spectrum)
	s.patterns.forward(s.readings, path)
	s.residual.addScaled(-1, s.readings)
	return path.energy()
}
