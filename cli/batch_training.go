package cli

import (
	"context"
	"fmt"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/policies/dlmdc/paper"
	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/histories"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/soundings"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// trainers give a batch the models that skybeam train would make of a scenario.
var trainers = map[string]batch.Trainer{
	history.Offset: linkTrainer, history.Paper: linkTrainer, dlmdc.Name: precoderTrainer, paper.Name: precoderTrainer,
}

func linkTrainer(ctx context.Context, scenario *scenarios.Scenario, settings learning.Settings) (*modelfile.Model, error) {
	policy := scenario.Policies.Link.Name
	var source histories.Source
	if policy == history.Paper || scenario.Learning.Examples == scenarios.History {
		source = histories.Simulated{Scenario: scenario}
	}
	return trainLink(ctx, policy, scenario, source, settings)
}

func precoderTrainer(ctx context.Context, scenario *scenarios.Scenario, settings learning.Settings) (*modelfile.Model, error) {
	sounded := *scenario
	if scenario.Policies.Precoder.Name == paper.Name { // which can't fly until it has a model
		sounded.Policies.Precoder = options.Defaults[scenarios.Policies]().Precoder
	}
	return trainPrecoderOn(ctx, scenario.Policies.Precoder.Name, &sounded, settings)
}

// trainPrecoderOn trains a policy on the soundings of a scenario that can be flown as it is.
func trainPrecoderOn(ctx context.Context, policy string, scenario *scenarios.Scenario, settings learning.Settings) (*modelfile.Model, error) {
	runs := soundings.TrainingRuns(scenario)
	settings.Progress(0, fmt.Sprintf("sounding %d runs of %s", runs, scenario.Name))
	examples, err := soundings.Record(ctx, scenario, soundings.FirstSeed(settings.Seed), runs, settings.Workers)
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("%s of %s", numeral.Count(len(examples), "sounding"), scenario.Name)
	if policy == paper.Name {
		return trainPaperPrecoder(ctx, examples, what, "small", settings)
	}
	return trainPrecoder(ctx, examples, what, settings)
}
