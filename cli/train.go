package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/flown"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/histories"
)

func (c *console) trainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "train link|precoder|estimator",
		Short: "Fit a model to a scenario or to your own data",
		Example: `  skybeam train link --scenario mine.yaml --out link.safetensors
  skybeam train precoder --data H.npy --out precoder.safetensors`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return badInput("say what to train: 'skybeam train link', 'skybeam train precoder' or 'skybeam train estimator'")
		},
	}
	command.AddCommand(c.trainLinkCommand(), c.trainPrecoderCommand(), c.trainEstimatorCommand())
	return command
}

// trainingFlags is what every training takes.
type trainingFlags struct {
	learning.Settings
	out string
}

const maxEpochs = 100_000

func (f *trainingFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.out, "out", "", "the model's `FILE`, in safetensors")
	command.Flags().Uint64Var(&f.Seed, "seed", 1, "the seed `N` of the first weights, the shuffling and simulated examples")
	command.Flags().IntVar(&f.Epochs, "epochs", 0, "passes over the examples, `N`, in place of the model's own number")
	cobra.CheckErr(command.MarkFlagRequired("out"))
}

// trainer returns a model. If it is interrupted, it returns the context's error, and the best model so far if it has one.
type trainer func(context.Context, learning.Settings) (*modelfile.Model, error)

type trainingResult struct {
	Model     string   `json:"model"`
	Policy    string   `json:"policy"`
	TrainedOn string   `json:"trained_on"`
	Digest    string   `json:"sha256"`
	Caveats   []string `json:"caveats"`
}

func (f *trainingFlags) run(c *console, command *cobra.Command, examples *exampleFlags, train trainer) error {
	if command.Flags().Changed("epochs") && (f.Epochs < 1 || f.Epochs > maxEpochs) {
		return badInput("--epochs: %d is out of range; give 1 to %d", f.Epochs, maxEpochs)
	}
	if err := c.willWrite("--out", f.out, atomicfile.Model); err != nil {
		return err
	}
	bar, report := c.shareProgress("training")
	f.Workers, f.Progress = examples.workers, report
	model, stopped := train(command.Context(), f.Settings)
	bar.erase()
	interrupted := errors.Is(stopped, context.Canceled)
	if interrupted && model == nil {
		c.log.Warn().Msgf("no model was ready yet, so %s is as it was", f.out)
	}
	if model == nil || stopped != nil && !interrupted {
		return stopped
	}
	if interrupted {
		return cmp.Or(c.keepUnfinished(model, f.out), stopped)
	}
	if err := model.Write(f.out); err != nil {
		return err
	}
	digest, err := model.Digest()
	if err != nil {
		return err
	}
	return show(c, trainingResult{f.out, model.Policy, model.TrainedOn, digest, examples.caveats()}, func(page *strings.Builder) {
		fmt.Fprintf(page, "%s: a model of %s, trained on %s\n", f.out, model.Policy, model.TrainedOn)
	})
}

// keepUnfinished saves the best model so far: at out if that is free, and else under a free name beside it.
func (c *console) keepUnfinished(model *modelfile.Model, out string) error {
	path, ending := out, filepath.Ext(out)
	for number := 1; ; number++ {
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			break
		}
		path = fmt.Sprintf("%s.unfinished-%d%s", strings.TrimSuffix(out, ending), number, ending)
	}
	model.TrainedOn += " (training was interrupted)"
	if err := model.Write(path); err != nil {
		return err
	}
	if path != out {
		c.log.Warn().Msgf("%s is as it was", out)
	}
	c.log.Warn().Msgf("training stopped early; %s holds the best model so far", path)
	return nil
}

func (c *console) trainLinkCommand() *cobra.Command {
	var examples linkFlags
	var flags trainingFlags
	command := &cobra.Command{
		Use:   "link [--scenario S | --data F] --out M",
		Short: "Train gru or gru-paper",
		Long: `Train gru or gru-paper.

A scenario is flown under seeds that no run can have. Of a file, the flights whose
number divides by 4 are held out for score. With neither, this remakes gru's
built-in model. Ctrl-C saves the best model so far, never over an earlier one.`,
		Example: `  skybeam train link --scenario mine.yaml --out mine.safetensors
  skybeam train link --scenario paper-drones --policy gru-paper --out paper.safetensors
  skybeam train link --data flights.csv --horizon 3 --out measured.safetensors`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := examples.open(c, command, args, false); err != nil {
				return err
			}
			source, err := examples.histories(command)
			if err != nil {
				return err
			}
			return flags.run(c, command, &examples.exampleFlags, func(ctx context.Context, settings learning.Settings) (*modelfile.Model, error) {
				return trainLink(ctx, examples.policy, examples.scenario, source, settings)
			})
		},
	}
	examples.addTo(command)
	flags.addTo(command)
	return command
}

// trainLink learns from a history or, if there is none, by flying the scenario.
func trainLink(ctx context.Context, policy string, scenario *scenarios.Scenario, source histories.Source, settings learning.Settings) (*modelfile.Model, error) {
	if source == nil {
		return flown.Train(ctx, scenario, settings)
	}
	lessons, err := source.Lessons(ctx, settings.Seed, settings.Workers)
	if err != nil {
		return nil, err
	}
	settings.Progress(0, fmt.Sprintf("%d examples to train on, and %d to validate", len(lessons.Training), len(lessons.Validation)))
	trained, err := lessons.Train(ctx, policy, settings)
	if trained == nil {
		return nil, err
	}
	return trained.File, err
}
