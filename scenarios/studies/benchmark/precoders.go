package benchmark

import (
	"context"
	"fmt"
	"strings"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/policies/dlmdc/paper"
	_ "github.com/skybeam-sim/skybeam/policies/search" // the rules
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/precode"
)

// rules are the precoders that need no model, with the budgets of each in rising order.
var rules = []string{
	"random", "antenna-selection", "matched",
	"refine", "refine:starts=3", "refine:starts=8", "refine:starts=32",
	"ceo:rounds=5,candidates=50", "ceo:rounds=10,candidates=100", "ceo", "ceo:rounds=60,candidates=800",
	dlmdc.Twin,
}

func curveOf(method string) string {
	if strings.HasSuffix(method, ":network=false") {
		return method
	}
	name, _, _ := strings.Cut(method, ":")
	return name
}

// hybridShape is the front end of the scenario hybrid.
var hybridShape = precode.Shape{Users: 4, Chains: 4, Columns: 16, Rows: 4}

// PrecoderTrainers make the models of dl-mdc and dl-mdc-paper, as train precoder does without examples.
type PrecoderTrainers struct{ Ours, Paper Trainer }

// Precoders scores every precoder on true channels at 5 dB, with one-bit phases. exhaustive has the one front
// end that it can search, and dl-mdc-paper the one that it learns. Training seed 1 of dl-mdc is the built-in model.
func Precoders(ctx context.Context, settings Settings, trainers PrecoderTrainers) ([]Case, error) {
	ours := []policies.PrecoderConfig{dlmdc.Config{}}
	for seed := 2; seed <= settings.Trainings; seed++ {
		path, err := settings.Model(ctx, dlmdc.Name, "mixture", uint64(seed), trainers.Ours)
		if err != nil {
			return nil, err
		}
		ours = append(ours, dlmdc.Config{Model: path})
	}
	ofPaper, err := settings.Model(ctx, paper.Name, "paper", 1, trainers.Paper)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for _, kind := range []struct {
		family precode.Family
		shape  precode.Shape
		extra  string
	}{
		{precode.SalehValenzuela, precode.Shape{Users: 4, Chains: 4, Columns: 2, Rows: 2}, "exhaustive"},
		{precode.SalehValenzuela, precode.PaperShape, paper.Name},
		{precode.Street, hybridShape, ""},
		{precode.Geometric, hybridShape, ""},
	} {
		test := kind.family.Draw(testSeed(settings.Seed), kind.shape, settings.Channels)
		c := Case{Title: fmt.Sprintf("%s, N = %d", kind.family, test.Elements), Reference: "ceo"}
		score := func(method string, config policies.PrecoderConfig) {
			var result precode.Result
			if err == nil {
				result, err = precode.Score(ctx, test, test, precode.Settings{Precoder: config, SNR: precode.PaperSNR, Bits: 1, Seed: settings.Seed})
				c.add(method, result.Rates, result.MeanOperations)
			}
		}
		for _, method := range rules {
			score(method, mustParse(method))
		}
		for _, config := range ours {
			score(dlmdc.Name, config)
		}
		if kind.extra == paper.Name {
			score(paper.Name, &paper.Config{Model: ofPaper})
		} else if kind.extra != "" {
			score(kind.extra, mustParse(kind.extra))
		}
		if err != nil {
			return nil, err
		}
		c.conclude(dlmdc.Name, dlmdc.Twin)
		cases = append(cases, c)
		settings.Done(c.Title)
	}
	return cases, nil
}

// testSeed keeps a user's seed below those of training.
func testSeed(seed uint64) uint64 { return seed % learning.FirstTrainingSeed }

func mustParse(method string) policies.PrecoderConfig {
	choice, err := policies.Precoders.Parse(method)
	if err != nil {
		panic(err)
	}
	return choice.Config
}
