package estimation

import (
	"math/rand/v2"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/sim"
)

// learner runs a denoiser forward and backward, on one goroutine.
type learner struct {
	*denoiser
	noisy []complex128
	// The slopes of what a stage gives and has.
	ofEstimate, ofStepped, ofResidual, ofKept, ofView signal
	ofInputs                                          []float32
}

func newLearner(d *denoiser) *learner {
	m, bins := d.model, d.grid.bins()
	return &learner{
		denoiser: d, noisy: make([]complex128, m.Readings()), ofInputs: make([]float32, bins*inputCount),
		ofEstimate: newSignal(m.Elements()), ofStepped: newSignal(m.Elements()), ofResidual: newSignal(m.Readings()), ofKept: newSignal(bins), ofView: newSignal(bins),
	}
}

// miss sounds an example, and returns the estimate's squared error over the channel's energy. It leaves its slopes in l.ofEstimate.
func (l *learner) miss(e Example, random *rand.Rand) float64 {
	l.patterns.Read(l.noisy, e, random)
	l.ofEstimate.set(e.Channel, l.run(l.noisy, e.Noise))
	energy := l.ofEstimate.energy()
	l.ofEstimate.addScaled(-1, l.estimate)
	miss := l.ofEstimate.energy() / energy
	vector.Scale(l.ofEstimate, -2/energy)
	return float64(miss)
}

// meanMiss gives the same noise whenever it is called.
func (l *learner) meanMiss(examples []Example, seed uint64) (mean float64) {
	noise := sim.NewStream(seed, "validate/"+ModelName)
	for _, e := range examples {
		mean += l.miss(e, noise.Rand) / float64(len(examples))
	}
	return mean
}

// backward adds the gradient of the last miss.
func (l *learner) backward(gradient []float32) {
	clear(l.ofKept)
	for i, network := range slices.Backward(l.model.networks) {
		s, first := &l.stages[i], len(gradient)-len(network.Weights())
		l.grid.forward(l.ofView, l.ofEstimate)
		vector.Add(l.ofKept, l.ofView)
		l.keepBackward(s)
		s.pass.Backward(gradient[first:])
		if gradient = gradient[:first]; i == 0 {
			return
		}
		s.pass.InputSlopes(l.ofInputs)
		ofNoise := l.describeBackward(s, l.ofInputs)
		addPowerSlopes(l.ofView, s.view, l.powers[ofView])
		addPowerSlopes(l.ofKept, s.before, l.powers[ofKept])

		l.grid.adjoint(l.ofStepped, l.ofView)
		l.ofStepped.addScaled(s.feedback, l.ofEstimate)
		l.patterns.forward(l.ofResidual, l.ofStepped)
		vector.Scale(l.ofResidual, -l.step())
		l.ofResidual.addScaled(-2*ofNoise*l.aliasing(), s.residual) // negated, as the estimate is taken from the readings
		l.patterns.adjoint(l.ofEstimate, l.ofResidual)
		vector.Add(l.ofEstimate, l.ofStepped)
	}
}

// keepBackward takes l.ofKept to the network's outputs and to the view, and leaves in it the slopes of what was kept before.
func (l *learner) keepBackward(s *stage) {
	bins, ofFeedback := len(s.view)/2, float32(0)
	for n, slope := range l.ofEstimate {
		ofFeedback += slope * s.stepped[n]
	}
	ofFeedback *= outputScale / float32(bins)
	for j := range bins {
		out, slopes := s.outputs[j*outputCount:][:outputCount], s.slopes[j*outputCount:][:outputCount]
		re, im := outputScale*l.ofKept[j], outputScale*l.ofKept[bins+j]
		slopes[outView], slopes[outKept], slopes[outFeedback] = re*s.view[j]+im*s.view[bins+j], re*s.before[j]+im*s.before[bins+j], ofFeedback
		l.ofView[j], l.ofView[bins+j] = re*out[outView], im*out[outView]
		l.ofKept[j], l.ofKept[bins+j] = re*out[outKept], im*out[outKept]
	}
}

// addPowerSlopes carries the slopes of a spectrum's powers, which it overwrites, to its parts.
func addPowerSlopes(dst, spectrum signal, ofPowers []float32) {
	vector.Scale(ofPowers, 2)
	for part, values := range spectrum.parts() {
		vector.AddProducts(dst.parts()[part], values, ofPowers)
	}
}

func (l *learner) worker(examples []Example) nn.Worker {
	return func(shard nn.Shard) (loss float64) {
		for range shard.Samples {
			loss += l.miss(examples[shard.Random.IntN(len(examples))], shard.Random)
			l.backward(shard.Gradient)
		}
		return loss
	}
}
