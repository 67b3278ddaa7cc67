package estimation

import (
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/internal/vector"
)

const denoiserOversampling = 2

// The network's outputs for a direction, each of which is scaled by outputScale.
const (
	outView     = iota // the gain on the view
	outKept            // the gain on what the stage before kept
	outFeedback        // its mean is a gain on the whole view, which stands for the Onsager term of AMP
	outputCount

	outputScale = 0.25
)

// Operations counted for a direction's powers, pools and inputs, and for applying its gains.
const inputsCost, gainsCost = 58, 10

// stage is one iteration, with all that training needs of it afterwards.
type stage struct {
	pass            *nn.MLPPass // nil in the twin
	residual        signal      // the readings less those of the estimate so far
	stepped, view   signal      // the estimate after a step along the residual, and its spectrum
	before, kept    signal      // the spectra that the stage before and this one keep
	noise, feedback float32
	inputs          []float32
	outputs, slopes []float32
}

type denoiser struct {
	model      *Model
	patterns   *Patterns
	grid       *grid
	stages     []stage
	operations float64

	readings, estimate signal
	powers             [2][]float32
	plane              []float32
}

// NewEstimator returns the estimator that runs the model.
func (m *Model) NewEstimator() Estimator { return m.newDenoiser(true) }

// NewTwin returns the same estimator with the model's rule in place of its networks.
func (m *Model) NewTwin() Estimator { return m.newDenoiser(false) }

func (m *Model) newDenoiser(withNetworks bool) *denoiser {
	g := newGrid(m.Panel, denoiserOversampling)
	plane := func() []float32 { return make([]float32, g.bins()) }
	d := &denoiser{
		model: m, patterns: NewPatterns(m.Design), grid: g, readings: newSignal(m.Readings()), estimate: newSignal(m.Elements()),
		powers: [2][]float32{plane(), plane()}, plane: plane(),
	}
	before := newSignal(g.bins())
	count := ruleStages
	if withNetworks {
		count = len(m.networks)
	}
	for i := range count {
		s := stage{
			residual: newSignal(m.Readings()), stepped: newSignal(m.Elements()),
			view: newSignal(g.bins()), before: before, kept: newSignal(g.bins()), inputs: make([]float32, g.bins()*inputCount),
		}
		judging := ruleCost
		if withNetworks {
			s.pass, judging = m.networks[i].NewPass(), m.networks[i].Operations()
		} else {
			s.outputs = make([]float32, g.bins()*outputCount)
		}
		d.operations += 2*(g.operations()+d.patterns.operations()) + float64(8*m.Elements()+g.bins()*(inputsCost+judging+gainsCost))
		d.stages, before = append(d.stages, s), s.kept
	}
	return d
}

func (d *denoiser) Estimate(channel, readings []complex128, noise float64) float64 {
	unit := d.run(readings, noise)
	d.estimate.get(channel, unit)
	return d.operations
}

// step is the length of a step along the residual that leaves the view unbiased.
func (d *denoiser) step() float32 { return float32(d.model.Size()) / float32(d.model.Count) }

// aliasing is the noise that each direction of the view gets from a residual of unit energy.
func (d *denoiser) aliasing() float32 { return d.step() * (d.step() - 1) / float32(d.grid.bins()) }

// binPower is the mean power in a direction, for elements of unit power.
func (d *denoiser) binPower() float32 { return float32(d.model.Elements()) / float32(d.grid.bins()) }

// run leaves the estimate in d.estimate, and returns its unit.
func (d *denoiser) run(readings []complex128, noise float64) (unit float64) {
	unit = unitOf(readings)
	d.readings.set(readings, unit)
	clear(d.estimate)
	for i := range d.stages {
		s := &d.stages[i]
		d.patterns.forward(s.residual, d.estimate)
		vector.Scale(s.residual, -1)
		vector.Add(s.residual, d.readings)
		d.patterns.adjoint(s.stepped, s.residual)
		vector.Scale(s.stepped, d.step())
		vector.Add(s.stepped, d.estimate)
		d.grid.forward(s.view, s.stepped)
		s.noise = d.aliasing()*s.residual.energy() + d.binPower()*relativeNoise(noise, unit)
		d.describe(s)
		if s.pass != nil {
			s.outputs, s.slopes = s.pass.Forward(s.inputs, nil)
		} else {
			d.model.rule.apply(s, d.plane, i == len(d.stages)-1)
		}
		s.keep()
		d.grid.adjoint(d.estimate, s.kept)
		d.estimate.addScaled(s.feedback, s.stepped)
	}
	return unit
}

// keep applies the network's gains.
func (s *stage) keep() {
	bins, sum := len(s.view)/2, float32(0)
	for j := range bins {
		out := s.outputs[j*outputCount:][:outputCount]
		onView, onKept := outputScale*out[outView], outputScale*out[outKept]
		s.kept[j], s.kept[bins+j] = onView*s.view[j]+onKept*s.before[j], onView*s.view[bins+j]+onKept*s.before[bins+j]
		sum += out[outFeedback]
	}
	s.feedback = outputScale * sum / float32(bins)
}
