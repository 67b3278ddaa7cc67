package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/soundings"
	"github.com/skybeam-sim/skybeam/sim/options"
)

const stationHelp = "the `NAME` of the estimator's station, if several have the key sounding"

func (c *console) trainEstimatorCommand() *cobra.Command {
	var examples exampleFlags
	var flags trainingFlags
	var name string
	command := &cobra.Command{
		Use:   "estimator --scenario S --out M",
		Short: "Train a station's learned channel estimator",
		Long: `Train a station's learned channel estimator.

The station needs the key sounding, and the model fits only its array and share.
The scenario is flown under seeds that no run can have. The model's twin, a rule, is
fitted to the same channels. Ctrl-C saves the best model so far, never over an earlier one.`,
		Example: `  skybeam train estimator hybrid --set stations.bs.sounding.share=25% --out site.safetensors
  skybeam run hybrid --set 'stations.bs.sounding={estimator: learned, model: site.safetensors}'`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := examples.open(c, command, args, true); err != nil {
				return err
			}
			station, err := soundings.Sounded(examples.scenario, name)
			if err != nil {
				return err
			}
			return flags.run(c, command, &examples, func(ctx context.Context, settings learning.Settings) (*modelfile.Model, error) {
				return soundings.TrainEstimator(ctx, examples.scenario, station, settings)
			})
		},
	}
	examples.addTo(command, "")
	command.Flags().StringVar(&name, "station", "", stationHelp)
	flags.addTo(command)
	return command
}

func (c *console) scoreEstimator(command *cobra.Command, flags *exampleFlags, path string, file *modelfile.Model, stationName string) error {
	scenario := flags.scenario
	if scenario == nil {
		return badInput("an estimator is scored on its station, as a file has no array or noise; give --scenario in place of --data")
	}
	station, err := soundings.Sounded(scenario, stationName)
	if err = cmp.Or(err, refuseFlags(command, "describes the channels of --data", "snr", "bits"), refuseSet(scenario, scenarios.PrecoderSlot)); err != nil {
		return err
	}
	spec := scenario.Plan.Stations[station].Spec
	model, err := estimation.Load(file, spec.Design(spec.Array))
	if err != nil {
		return options.Faultf(path, 0, "%v; train one with %s", err, link.TrainEstimator)
	}
	site, err := soundings.RecordSite(command.Context(), scenario, station, scenario.Seed, scenario.Seeds, flags.workers)
	if err != nil {
		return err
	}
	rules, errRules := site.ScoreRules(command.Context())
	learned, err := site.ScoreModel(command.Context(), model)
	if err = cmp.Or(errRules, err); err != nil {
		return err
	}
	result := struct {
		Samples    int                   `json:"samples"`
		Estimators []soundings.Estimated `json:"estimators"`
		Caveats    []string              `json:"caveats"`
	}{len(site.Soundings), append(rules, learned...), flags.caveats()}
	return show(c, result, func(page *strings.Builder) {
		fmt.Fprintf(page, "%s, with %v\n\n", site.Description, site.Design)
		t := table{textColumns: 1, rows: [][]string{{"dl-mdc from", "sum rate, b/s/Hz", "% kept", "million operations"}}}
		for _, e := range result.Estimators {
			t.add(e.Estimator, fixed(e.MeanRate, 3), fixed(100*e.MeanRate/rules[0].MeanRate, 1), fixed(e.Operations/1e6, 2))
		}
		t.writeTo(page)
	})
}
