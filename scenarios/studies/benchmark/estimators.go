package benchmark

import (
	"context"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/soundings"
	"github.com/skybeam-sim/skybeam/scenarios/studies/precode"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// pilots is a sounding's share of the patterns, and the mean SNR of one reading.
type pilots struct {
	percent int
	snr     units.DB
}

const trainingSoundings = 1000

// site draws soundings of hybrid's front end.
func (p pilots) site(family precode.Family, seed uint64, count int) *soundings.Site {
	shape := hybridShape
	panel := estimation.Panel{Columns: shape.Columns, Rows: shape.Rows * shape.Chains, Chains: shape.Chains}
	site := &soundings.Site{
		Design: panel.Sounded(float64(p.percent) / 100), Bits: 1, SNR: precode.PaperSNR.Ratio(),
		Description: fmt.Sprintf("%s, %d%% at %v", family, p.percent, p.snr),
	}
	channels, noise := family.Draw(seed, shape, count), float64(shape.Chains)/p.snr.Ratio() // an entry's mean power is the chains
	for i := range count {
		var users []estimation.Example
		for row := range slices.Chunk(channels.Sample(i), channels.Elements) {
			users = append(users, estimation.Example{Channel: row, Noise: noise})
		}
		site.Soundings = append(site.Soundings, users)
	}
	return site
}

// Estimators scores dl-mdc from each estimator's channels, for 4 users of 16 × 16 one-bit elements at 5 dB.
// The learned one is trained for each site and sounding, but for the turned station, which keeps the model of the upright one.
func Estimators(ctx context.Context, settings Settings) (cases []Case, err error) {
	for _, kind := range []struct {
		tested, trained precode.Family
		pilots
	}{
		{precode.Street, precode.Street, pilots{100, -5}},
		{precode.Street, precode.Street, pilots{25, 0}},
		{precode.Street, precode.Street, pilots{25, 10}},
		{precode.TurnedStreet, precode.Street, pilots{25, 0}},
		{precode.Geometric, precode.Geometric, pilots{25, 0}},
	} {
		test := kind.site(kind.tested, testSeed(settings.Seed), settings.Channels)
		scores, err := test.ScoreRules(ctx)
		for seed := 1; seed <= settings.Trainings && err == nil; seed++ {
			var more []soundings.Estimated
			more, err = scoreTrained(ctx, settings, test, kind.trained, kind.pilots, uint64(seed))
			scores = append(scores, more...)
		}
		if err != nil {
			return nil, err
		}
		c := Case{Title: test.Description, Reference: soundings.TrueChannel}
		for _, score := range scores {
			c.add(score.Estimator, score.Rates, score.Operations)
		}
		c.conclude(estimation.Learned, estimation.Sparse, soundings.LearnedTwin)
		cases = append(cases, c)
		settings.Done(c.Title)
	}
	return cases, nil
}

func scoreTrained(ctx context.Context, settings Settings, test *soundings.Site, family precode.Family, p pilots, seed uint64) ([]soundings.Estimated, error) {
	path, err := settings.Model(ctx, estimation.ModelName, fmt.Sprint(family, p), seed, func(ctx context.Context, training learning.Settings) (*modelfile.Model, error) {
		return p.site(family, learning.FirstTrainingSeed+seed, trainingSoundings).Train(ctx, training)
	})
	if err != nil {
		return nil, err
	}
	file, err := modelfile.Read(string(path))
	if err != nil {
		return nil, err
	}
	model, err := estimation.Load(file, test.Design)
	if err != nil {
		return nil, err
	}
	return test.ScoreModel(ctx, model)
}
