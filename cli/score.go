package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/policies/dlmdc/paper"
	"github.com/skybeam-sim/skybeam/policies/external"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/flown"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/histories"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/soundings"
	"github.com/skybeam-sim/skybeam/sim/options"
)

func (c *console) scoreCommand() *cobra.Command {
	var flags soundingFlags
	var name, station string
	command := &cobra.Command{
		Use:   "score --model M (--scenario S | --data F)",
		Short: "Test a model, beside a baseline that learns nothing",
		Long: `Test a model, beside a baseline that learns nothing.

A link model stands beside repeating the last beam, and a precoder beside ceo, matched
and dl-mdc's twin. An estimator stands beside its twin, sparse and least-squares.
A scenario is flown under its own seeds, which training never uses. Of
a CSV file, the flights that the model learnt from are left out.`,
		Example: `  skybeam score --model gru-paper --scenario paper-drones
  skybeam score --model measured.safetensors --data flights.csv
  skybeam score --model 'exec:command=python3 lstm.py' --scenario downtown
  skybeam score --model dl-mdc --data H.npy --snr 5dB`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.open(c, command, args, true); err != nil {
				return err
			}
			noStation := refuseFlags(command, "is for an estimator's model", "station")
			if namesPolicy(name, flags.defined) {
				if noStation != nil {
					return noStation
				}
				return c.scorePredictor(command, &flags.exampleFlags, name)
			}
			file, err := readModel(name)
			switch {
			case err != nil:
				return options.Faultf(name, 0, "%v", err)
			case file != nil && file.Policy == estimation.ModelName:
				return c.scoreEstimator(command, &flags.exampleFlags, name, file, station)
			case noStation != nil:
				return noStation
			case name == dlmdc.Name:
				return c.scorePrecoder(command, &flags, dlmdc.Name, &dlmdc.Config{})
			case file != nil && file.Policy == dlmdc.Name:
				return c.scorePrecoder(command, &flags, dlmdc.Name, &dlmdc.Config{Model: options.Path(name)})
			case file != nil && file.Policy == paper.Name:
				return c.scorePrecoder(command, &flags, paper.Name, &paper.Config{Model: options.Path(name)})
			}
			if err := refuseForLink(command, flags.scenario); err != nil {
				return err
			}
			return c.scoreLink(command, &flags.exampleFlags, name, file)
		},
	}
	flags.addTo(command, flightsHelp+", or "+channelsHelp)
	command.Flags().StringVar(&name, "model", "", "a `FILE` from train; gru, gru-paper or dl-mdc; or a predictor, as exec:command=…")
	command.Flags().StringVar(&station, "station", "", stationHelp)
	cobra.CheckErr(command.MarkFlagRequired("model"))
	return command
}

// readModel returns nil for the built-in models that their policies load themselves.
func readModel(name string) (*modelfile.Model, error) {
	switch name {
	case history.Paper:
		return history.BuiltIn()
	case history.Offset, dlmdc.Name:
		return nil, nil
	}
	return modelfile.Read(name)
}

type linkScore struct {
	*learning.Score
	Policy   string   `json:"policy"`
	TestedOn string   `json:"tested_on"`
	Caveats  []string `json:"caveats"`
}

func (c *console) scoreLink(command *cobra.Command, flags *exampleFlags, name string, file *modelfile.Model) error {
	if file == nil || !history.Owns(file) {
		if flags.scenario == nil {
			return options.Faultf(name, 0, "did not learn from a history of positions and beams, which is all that a file has; give --scenario, or train a model with skybeam train link --data")
		}
		model, err := gru.Embedded()
		if file != nil {
			model, err = gru.Load(file)
		}
		if err != nil {
			return gru.Refusal(name, err)
		}
		return c.scoreFlown(command, flags, history.Offset, flown.PilotOf(model))
	}
	model, err := histories.Open(file)
	if err != nil {
		return options.Faultf(name, 0, "%v; make it again with skybeam train link", err)
	}
	result, err := scoreHistory(command, flags, model.Policy, model)
	if err != nil {
		return err
	}
	return show(c, result, result.writeTo)
}

func scoreHistory(command *cobra.Command, flags *exampleFlags, name string, model *histories.Trained) (linkScore, error) {
	var source histories.Source = histories.Measured{Path: flags.data}
	if flags.scenario != nil {
		source = histories.Simulated{Scenario: flags.scenario}
	}
	examples, which, err := source.Test(command.Context(), model, flags.workers)
	if err != nil {
		return linkScore{}, err
	}
	return linkScore{histories.Score(model.Model, examples), name, which, flags.caveats()}, model.Err()
}

func refuseForLink(command *cobra.Command, scenario *scenarios.Scenario) error {
	return cmp.Or(refuseFlags(command, "is for a precoder's model", "snr", "bits"), refuseSet(scenario, scenarios.LinkSlot))
}

// namesPolicy reports whether --model names a program or a definition, and so no file.
func namesPolicy(text string, defined []options.Definition) bool {
	name, _, hasOptions := strings.Cut(text, ":")
	return name == "exec" && hasOptions || slices.ContainsFunc(defined, func(d options.Definition) bool { return d.Name == name })
}

func (c *console) scorePredictor(command *cobra.Command, flags *exampleFlags, text string) error {
	if err := refuseForLink(command, flags.scenario); err != nil {
		return err
	}
	policy, err := scenarios.LinkSlot.Parse(text, flags.defined...)
	if err != nil {
		return err
	}
	program, isProgram := policy.Config.(*external.Config)
	if !isProgram {
		return badInput("--model: %s is neither a model nor a program; give a file, or a predictor as exec:command=…", text)
	}
	name := cmp.Or(policy.Label, policy.Name)
	if flags.scenario != nil && flags.scenario.Learning.Examples != scenarios.History {
		return c.scoreFlown(command, flags, name, program.Watched)
	}
	var result linkScore
	if err := program.WithHistoryModel(func(model *history.Model, file *modelfile.Model) (err error) {
		result, err = scoreHistory(command, flags, name, &histories.Trained{Model: model, File: file})
		return err
	}); err != nil {
		return err
	}
	return show(c, result, result.writeTo)
}

func (c *console) scoreFlown(command *cobra.Command, flags *exampleFlags, name string, pilot flown.Pilot) error {
	if flags.scenario.Learning.Examples == scenarios.History {
		if argument := flags.scenario.SetBy("learning"); argument != "" {
			return badInput("%s: would have no effect, as this model is scored in flight and not on a history; remove it, and size the test with --set seeds=N or duration=T", argument)
		}
		c.log.Info().Msg("this model did not learn from a history, so it is scored in flight, without the scenario's learning keys")
	}
	score, err := flown.Score(command.Context(), flags.scenario, pilot, flags.workers)
	if err != nil {
		return err
	}
	result := linkScore{score, name, fmt.Sprintf("%s from seed %d, in flight, where only repeat-last is told the best beam", flags.scenario.Name, flags.scenario.Seed), flags.caveats()}
	return show(c, result, result.writeTo)
}

func (s linkScore) writeTo(page *strings.Builder) {
	fmt.Fprintf(page, "%s; %s\n\n", s.TestedOn, numeral.Count(s.Samples, "sample"))
	t := table{textColumns: 1, rows: [][]string{{"% right", "top-1", "top-3", "top-5"}}}
	if s.Handoffs != nil {
		t.rows[0] = append(t.rows[0], "route", "of "+numeral.Count(s.Handoffs.Count, "handoff"), "false alarms")
	}
	add := func(name string, a learning.Accuracy) {
		row := []string{name, fixed(100*a.Top1, 2), fixed(100*a.Top3, 2), fixed(100*a.Top5, 2)}
		if h := a.Handoffs; h != nil {
			row = append(row, fixed(100*h.Accuracy, 2), fixed(100*h.Recall, 1), fmt.Sprint(h.FalseAlarms))
		}
		t.add(row...)
	}
	add(s.Policy, s.Accuracy)
	if s.Twin != nil {
		add(gru.Twin, *s.Twin)
	}
	add("repeat-last", s.Baseline)
	t.writeTo(page)
}

func (c *console) scorePrecoder(command *cobra.Command, flags *soundingFlags, name string, config policies.PrecoderConfig) error {
	var first uint64
	var runs int
	if flags.scenario != nil {
		first, runs = flags.scenario.Seed, flags.scenario.Seeds
	}
	examples, what, err := flags.soundings(command, first, runs)
	if err != nil {
		return err
	}
	rates, err := soundings.Score(command.Context(), config, examples)
	if err != nil {
		return err
	}
	result := struct {
		*soundings.Rates
		Caveats []string `json:"caveats"`
	}{rates, flags.caveats()}
	return show(c, result, func(page *strings.Builder) {
		fmt.Fprintf(page, "%s\n\n", what)
		t := table{textColumns: 1, rows: [][]string{{"precoder", "sum rate, b/s/Hz", "% of ceo"}}}
		add := func(name string, rate float64) { t.add(name, fixed(rate, 3), fixed(100*rate/rates.Baseline.CEO, 1)) }
		add(name, rates.MeanRate)
		add(dlmdc.Twin, rates.Baseline.Twin)
		add("ceo", rates.Baseline.CEO)
		add("matched", rates.Baseline.Matched)
		t.writeTo(page)
	})
}
