package estimation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Example is one user's true channel, and the noise variance of each of its readings.
type Example struct {
	Channel []complex128
	Noise   float64
}

// Training says how [Train] trains.
type Training struct {
	Seed    uint64
	Epochs  int // of 2,000 draws each, however many examples there are; 0 for the default
	Workers int // changes no result
	// Progress, if set, is told the share of the work that is done. The line is empty, or worth logging.
	Progress func(done float64, line string)
}

const (
	stageCount, hiddenUnits = 4, 16
	learningRate, batchSize = 0.02, 8
	// For each of the network's epochs, the twin's rule gets so many trials on so many examples.
	ruleTrials, ruleExamples      = 30, 64
	epochSize, defaultEpochs      = 2000, 8
	fewestExamples, mostValidated = 10, 200
)

// Train fits a denoiser to a site's channels, by the squared error over the channel's energy, with fresh noise at every draw.
// The last fifth of the examples, at most 200, chooses the epoch that is kept. If ctx is cancelled, it returns
// ctx's error, and the best model so far unless no epoch was finished.
func Train(ctx context.Context, design Design, examples []Example, t Training) (*Model, error) {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return cmplxs.Norm(e.Channel, 2) == 0 })
	if len(examples) < fewestExamples {
		return nil, options.Faultf("", 0, "training needs at least %d channels with a signal, and has %d; add drones, or see why they have none with skybeam run", fewestExamples, len(examples))
	}
	split, random := len(examples)-min(len(examples)/5, mostValidated), sim.NewStream(t.Seed, "train/"+ModelName)
	m := &Model{Design: design, site: meanSpectrum(design.Panel, examples[:split]), rule: firstRule}
	epochs, progress := cmp.Or(t.Epochs, defaultEpochs), t.Progress
	if progress == nil {
		progress = func(float64, string) {}
	}
	twin := m.fitRule(ctx, examples, split, epochs, t.Seed, progress)
	for range stageCount {
		m.networks = append(m.networks, nn.NewMLP([]int{inputCount, hiddenUnits, outputCount}, random.Rand))
	}
	weights, validator := nn.Join(m.networks), newLearner(m.newDenoiser(true))
	result, err := nn.Fit(ctx, weights, nn.Training{
		Samples: epochSize, Epochs: epochs, BatchSize: batchSize, ShardSize: 2,
		Rate: nn.Cosine(learningRate, 0.05), MaxNorm: 0.5, Seed: random.Uint64(), Workers: t.Workers,
		NewWorker: func() nn.Worker { return newLearner(m.newDenoiser(true)).worker(examples[:split]) },
		Validate:  func() float64 { return -validator.meanMiss(examples[split:], t.Seed) },
		Progress: func(p nn.Progress) {
			line := ""
			if p.EpochEnded && ctx.Err() == nil {
				line = fmt.Sprintf("epoch %d of %d: the error is %.2f dB of the channel in validation, and the twin's %.2f dB",
					p.Epoch, p.Epochs, float64(units.Decibels(-p.Validation)), float64(units.Decibels(twin)))
			}
			progress((1+float64(p.Step)/float64(p.Steps))/2, line)
		},
	})
	if err != nil || result.Epochs == 0 {
		return nil, cmp.Or(err, ctx.Err())
	}
	return m, ctx.Err()
}

// fitRule fits the twin to the examples before split, as the first half of training, and returns its miss on the others.
// It comes first so that an interruption never leaves a network beside a weak twin.
func (m *Model) fitRule(ctx context.Context, examples []Example, split, epochs int, seed uint64, progress func(float64, string)) float64 {
	random, twin := sim.NewStream(seed, "train/rule"), newLearner(m.newDenoiser(false))
	var some []Example
	for _, i := range random.Perm(split)[:min(split, ruleExamples)] {
		some = append(some, examples[i])
	}
	m.rule.fit(ctx, ruleTrials*epochs, random.Rand, func(done float64) float64 {
		progress(done/2, "")
		return twin.meanMiss(some, seed)
	})
	return twin.meanMiss(examples[split:], seed)
}

// meanSpectrum returns the power in each direction, with every channel counting alike and a mean of 1.
func meanSpectrum(p Panel, examples []Example) []float32 {
	g := newGrid(p, denoiserOversampling)
	mean, powers, channel, spectrum := make(signal, g.bins()), make([]float32, g.bins()), newSignal(p.Elements()), newSignal(g.bins())
	for _, e := range examples {
		channel.set(e.Channel, cmplxs.Norm(e.Channel, 2))
		g.forward(spectrum, channel)
		spectrum.powers(powers)
		mean.addScaled(float32(g.bins())/float32(len(examples)), powers)
	}
	return mean
}
