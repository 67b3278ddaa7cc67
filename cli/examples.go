package cli

import (
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/histories"
)

// exampleFlags says where dataset, train and score take their examples from.
type exampleFlags struct {
	scenarioFlags
	source, data string
	workers      int
	scenario     *scenarios.Scenario // nil unless one was named
}

func (f *exampleFlags) addTo(command *cobra.Command, data string) {
	f.scenarioFlags.addTo(command)
	command.Args = cobra.MaximumNArgs(1)
	command.Flags().StringVar(&f.source, "scenario", "", "simulate the examples in this `SCENARIO`, which may also be the argument")
	command.Flags().IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "how many cores, `N`, to use; it changes no result")
	if data != "" {
		command.Flags().StringVar(&f.data, "data", "", "take the examples from this `FILE`: "+data)
	}
}

// open loads the scenario, if one is named.
func (f *exampleFlags) open(c *console, command *cobra.Command, args []string, required bool) (err error) {
	if command.Flags().Changed("scenario") {
		args = append(args, f.source)
	}
	hasData := command.Flags().Changed("data")
	c.files.Reads(f.data)
	switch {
	case f.workers < 1:
		return badInput("--workers: %d is too few; give 1 or more", f.workers)
	case len(args) > 1 || len(args) == 1 && hasData:
		return badInput("the examples come from one place; give one scenario or --data, not both")
	case hasData && f.data == "":
		return badInput("--data is empty; give a file")
	case len(args) == 1:
		f.scenario, err = f.load(c, args)
		return err
	case required && !hasData && command.Flags().Lookup("data") == nil:
		return badInput("there are no examples; give --scenario")
	case required && !hasData:
		return badInput("there are no examples; give --scenario or --data")
	}
	return refuseFlags(command, "changes a scenario, and none is given", "set", "define")
}

// caveats returns the doubts about the inputs of the examples.
func (f *exampleFlags) caveats() []string {
	if f.scenario == nil {
		return []string{}
	}
	return f.scenario.Caveats()
}

// refuseSet objects to a --set of the scenario's policy in a slot that the command fills itself.
func refuseSet(scenario *scenarios.Scenario, slot *scenarios.Slot) error {
	if scenario != nil && scenario.SetOf(slot) != "" {
		return badInput("%s: would have no effect, as this command doesn't fly the scenario's %s policy; remove it", scenario.SetOf(slot), slot.Name)
	}
	return nil
}

// refuseFlags objects to any of some flags that was given, as it would have no effect.
func refuseFlags(command *cobra.Command, why string, names ...string) error {
	if at := slices.IndexFunc(names, command.Flags().Changed); at >= 0 {
		return badInput("--%s %s; remove it", names[at], why)
	}
	return nil
}

const (
	flightsHelp  = "a CSV of flight, time or step, position and beam"
	channelsHelp = "channels in .npy, as precode takes them"
)

// linkFlags is exampleFlags for a new link model.
type linkFlags struct {
	exampleFlags
	policy  string
	horizon int
}

func (f *linkFlags) addTo(command *cobra.Command) {
	f.exampleFlags.addTo(command, flightsHelp)
	command.Flags().StringVar(&f.policy, "policy", history.Offset, "the model's `POLICY`: gru or gru-paper")
	command.Flags().IntVar(&f.horizon, "horizon", 1, "how many rows of --data, `STEPS`, to look ahead")
}

// histories returns the source of a clean history, or nil if the examples are to be flown.
func (f *linkFlags) histories(command *cobra.Command) (histories.Source, error) {
	if err := refuseSet(f.scenario, scenarios.LinkSlot); err != nil {
		return nil, err
	}
	switch {
	case f.policy != history.Offset && f.policy != history.Paper:
		return nil, badInput("--policy: %q learns nothing about links; use %s or %s", f.policy, history.Offset, history.Paper)
	case f.data != "":
		return histories.Measured{Path: f.data, Horizon: f.horizon}, nil
	case command.Flags().Changed("horizon"):
		return nil, refuseFlags(command, "counts rows of --data, and a scenario's model looks one step ahead", "horizon")
	case f.scenario == nil && f.policy == history.Paper:
		return nil, badInput("%s learns one scene; give --scenario, such as paper-drones, or --data", f.policy)
	case f.scenario != nil && (f.policy == history.Paper || f.scenario.Learning.Examples == scenarios.History):
		return histories.Simulated{Scenario: f.scenario}, nil
	}
	return nil, nil
}

// shareProgress shows work that reports its share done: as a bar on a terminal, and else as lines of the log.
func (c *console) shareProgress(title string) (bar *progress, report func(done float64, line string)) {
	const parts = 10_000
	bar, shown := c.newProgress(title, parts+1), int64(0) // one more, so that the bar stays until it is erased
	return bar, func(done float64, line string) {
		if now := int64(parts * min(1, done)); now > shown {
			bar.add(now - shown)
			shown = now
		}
		if line != "" && !isTerminal(c.stderr) {
			c.log.Info().Msg(line)
		}
	}
}
