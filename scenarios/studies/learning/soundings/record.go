package soundings

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/internal/npy"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// TrainingRuns returns how many worlds a training set comes from: more of a scenario that has few soundings in each.
func TrainingRuns(scenario *scenarios.Scenario) int {
	const wanted = 1600
	period := max(sim.Time(scenario.Control.PrecoderPeriod), sim.Millisecond)
	return wanted / int(min(max(scenario.Duration/period, 1), perRun/2))
}

// perRun bounds the time and memory of a long scenario.
const perRun = 100

// FirstSeed returns where the training worlds of a user's seed start. No scenario can give such a seed.
func FirstSeed(seed uint64) uint64 {
	return learning.FirstTrainingSeed + sim.NewStream(seed, "soundings").Uint64N(learning.FirstTrainingSeed)
}

// Record flies a scenario with its own policies under so many seeds, from first
// on, and returns up to the first 100 soundings of each run, in order.
func Record(ctx context.Context, scenario *scenarios.Scenario, first uint64, runs, workers int) ([]dlmdc.Example, error) {
	if !scenario.Plan.Precodes() {
		return nil, options.Faultf("", 0, "%s: no station has front_end: ris-hybrid, so nothing is sounded; give one that front end, or start from the scenario hybrid", scenario.Name)
	}
	found := make([][]dlmdc.Example, runs)
	var group errgroup.Group
	group.SetLimit(max(1, workers))
	for i := range found {
		group.Go(func() (err error) {
			found[i], err = recordRun(ctx, inLongFrames(scenario), first+uint64(i))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	examples := slices.Concat(found...)
	if len(examples) == 0 {
		return nil, options.Faultf("", 0, "%s: no drone was ever sounded; see why with skybeam run", scenario.Name)
	}
	return examples, nil
}

// inLongFrames returns a copy of a scenario that evaluates its links less often. That takes most of a run's time, and
// soundings and probes are timed exactly whatever the frame. A period that follows the coherence time needs every evaluation.
func inLongFrames(scenario *scenarios.Scenario) *scenarios.Scenario {
	const longest = 20 * sim.Millisecond
	own := *scenario
	own.Frame = max(own.Frame, min(longest, sim.Time(own.Control.Period), sim.Time(own.Control.PrecoderPeriod)))
	own.Plan.Frame = own.Frame
	return &own
}

func recordRun(ctx context.Context, scenario *scenarios.Scenario, seed uint64) ([]dlmdc.Example, error) {
	run, stop := context.WithCancel(ctx)
	defer stop()
	r, choice := &recorder{config: scenario.Policies.Precoder.Config, stop: stop}, scenario.Policies.Precoder
	choice.Config = r
	_, err := scenario.Run(run, scenarios.Trial{Seed: seed, Arm: scenarios.Arm{Precoder: &choice}})
	if errors.Is(err, context.Canceled) {
		err = ctx.Err()
	}
	return r.examples, err
}

// recorder stands between one run and its precoder.
type recorder struct {
	policies.Precoder
	config    policies.PrecoderConfig
	frontEnds []policies.FrontEnd
	examples  []dlmdc.Example
	stop      func()
}

func (r *recorder) NewPrecoder(setup policies.PrecoderSetup) (_ policies.Precoder, err error) {
	r.frontEnds = setup.FrontEnds
	r.Precoder, err = r.config.NewPrecoder(setup)
	return r, err
}

func (r *recorder) Precode(soundings []policies.Sounding, patterns []policies.Pattern) error {
	for _, s := range soundings[:min(len(soundings), perRun-len(r.examples))] {
		s.Channel = slices.Clone(s.Channel)
		r.examples = append(r.examples, dlmdc.Example{FrontEnd: r.frontEnds[s.FrontEnd], Sounding: s})
	}
	if len(r.examples) == perRun {
		r.stop()
	}
	return r.Precoder.Precode(soundings, patterns)
}

// Export saves soundings as complex samples × K × N, and returns how many. That
// layout has one shape and a user for each chain, so it takes those that have
// both, of the first such front end. Their scale is that of an SNR of 0 dB.
func Export(examples []dlmdc.Example, path string) (samples int, err error) {
	var array npy.Array[complex128]
	var shape policies.FrontEnd
	for _, e := range examples {
		if e.Sounding.Users == e.FrontEnd.Chains && (samples == 0 || e.FrontEnd == shape) {
			array.Data, shape, samples = append(array.Data, e.Sounding.Channel...), e.FrontEnd, samples+1
		}
	}
	if samples == 0 {
		return 0, options.Faultf("", 0, "no sounding has a user for each RF chain, as a file of channels needs; add drones, or lower rf_chains")
	}
	array.Shape = []int{samples, shape.Chains, shape.Elements}
	return samples, npy.Write(path, array)
}
