package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/policies/dlmdc/paper"
	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/cache"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/histories"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/soundings"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// onDemand trains the models that a command lacks, and keeps them in the user's cache.
type onDemand struct {
	*console
	workers   int
	cache     cache.Cache // opened at the first need
	temporary bool
	ready     map[string]bool // by path
}

func (d *onDemand) open() (err error) {
	if d.ready != nil {
		return nil
	}
	d.ready = map[string]bool{}
	if d.cache, err = cache.OfUser(); err != nil {
		d.log.Warn().Msgf("trained models won't be kept, as there is no cache folder: %v", err)
		d.cache.Folder, err = os.MkdirTemp("", "skybeam-models")
		d.temporary = err == nil
	}
	return err
}

func (d *onDemand) close() {
	if d.temporary {
		_ = os.RemoveAll(d.cache.Folder)
	}
}

// model returns the file of the model that follows from inputs. Unless they are all that decides it, it is trained anew.
func (d *onDemand) model(ctx context.Context, name, inputs string, complete bool, seed uint64, train trainer) (options.Path, error) {
	if err := d.open(); err != nil {
		return "", err
	}
	path, err := d.cache.Path(name, fmt.Sprintln(seed, inputs))
	if err != nil || d.ready[path] {
		return options.Path(path), err
	}
	d.files.Reads(path)
	if complete && d.cache.Holds(path) {
		d.log.Info().Msgf("%s has the model that was trained before, %s", name, path)
	} else {
		d.log.Info().Msgf("training %s first, into %s", name, path)
		bar, report := d.shareProgress("training " + name)
		model, err := train(ctx, learning.Settings{Seed: seed, Workers: d.workers, Progress: report})
		if bar.erase(); err != nil {
			return "", fmt.Errorf("training %s: %w", name, err)
		}
		if err := d.cache.Put(path, model); err != nil {
			return "", fmt.Errorf("can't keep the model in %s: %w", filepath.Dir(path), err)
		}
	}
	d.ready[path] = true
	return options.Path(path), nil
}

// ofScenario is model for one that learns from a scenario, whatever its name and seeds.
func (d *onDemand) ofScenario(ctx context.Context, name, part string, scenario *scenarios.Scenario, train trainer) (options.Path, error) {
	bundle, err := scenario.Bundle()
	if err != nil {
		return "", err
	}
	inputs := fmt.Sprintf("%q %q %q", part, bundle.World.YAML, options.Encode(scenario.Learning))
	for _, slot := range scenarios.Slots {
		inputs += fmt.Sprintf(" %q", slot.Part(bundle).YAML)
	}
	return d.model(ctx, name, inputs, !scenario.StartsPrograms(), 1, train)
}

// supply gives a model to each of the scenario's learned estimators that lacks one, and returns the arms with those
// of the papers' networks. They are trained under the scenario's own policies, or the defaults where those lack a model too.
func (d *onDemand) supply(ctx context.Context, scenario *scenarios.Scenario, arms []scenarios.Arm) ([]scenarios.Arm, error) {
	flown, defaults := *scenario, options.Defaults[scenarios.Policies]()
	if lacksModel(scenario, flown.Policies.Link.Config) {
		flown.Policies.Link = defaults.Link
	}
	if lacksModel(scenario, flown.Policies.Precoder.Config) {
		flown.Policies.Precoder = defaults.Precoder
	}
	for i, station := range scenario.Plan.Stations {
		if sounding := station.Spec.Sounding; sounding.LacksModel() {
			network := sounding.Network
			sounding.Network = nil // so that the twin shares the model
			path, err := d.ofScenario(ctx, estimation.ModelName, station.Spec.Name, &flown, func(ctx context.Context, settings learning.Settings) (*modelfile.Model, error) {
				return soundings.TrainEstimator(ctx, &flown, i, settings)
			})
			if sounding.Model, sounding.Network = path, network; err != nil {
				return nil, err
			}
		}
	}
	supplied := make([]scenarios.Arm, len(arms))
	for i, arm := range arms {
		for _, policy := range scenario.Complete(arm).Policies() {
			if !lacksModel(scenario, policy.Config) {
				continue
			}
			policy.Label = policy.String() // as it was asked for, wherever the cache lies
			path, err := d.ofScenario(ctx, policy.Name, "", &flown, func(ctx context.Context, settings learning.Settings) (*modelfile.Model, error) {
				if policy.Name == history.Paper {
					return trainLink(ctx, policy.Name, &flown, histories.Simulated{Scenario: &flown}, settings)
				}
				return trainPrecoderOn(ctx, policy.Name, &flown, settings)
			})
			if err != nil {
				return nil, err
			}
			arm = arm.With(withModel(policy, path))
		}
		supplied[i] = arm
	}
	return supplied, nil
}

// lacksModel reports whether a policy's options are those of a paper's networks, with no model that fits the scenario.
func lacksModel(scenario *scenarios.Scenario, config any) bool {
	switch config := config.(type) {
	case *history.Config:
		return config.Model == "" && !history.BuiltInFits(histories.Simulated{Scenario: scenario}.Scene().Routes)
	case *paper.Config:
		return config.Model == ""
	}
	return false
}

func withModel(policy scenarios.Policy, path options.Path) scenarios.Policy {
	switch config := policy.Config.(type) {
	case *history.Config:
		own := *config
		own.Model, policy.Config = path, &own
	case *paper.Config:
		policy.Config = &paper.Config{Model: path}
	}
	return policy
}
