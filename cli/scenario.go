package cli

import (
	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// scenarioFlags is the flags of every command that takes a scenario.
type scenarioFlags struct {
	set, define []string
	defined     []options.Definition
}

func (f *scenarioFlags) addTo(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.set, "set", nil, "change a `key=value` of the scenario; list entries go by name")
	command.Flags().StringArrayVar(&f.define, "define", nil, "name a policy with its options, as `mine=POLICY`")
}

// standFor has a flag, if it was given, set a key of the scenario.
func (f *scenarioFlags) standFor(command *cobra.Command, flag, key string) {
	if command.Flags().Changed(flag) {
		f.set = append(f.set, key+"="+command.Flags().Lookup(flag).Value.String())
	}
}

// read reads the scenario that a command's arguments name, or the default one.
func (f *scenarioFlags) read(args []string) (*scenarios.Scenario, error) {
	study, err := f.readStudy(args)
	if err != nil {
		return nil, err
	}
	return study.Chosen()
}

func (f *scenarioFlags) readStudy(args []string) (*scenarios.Study, error) {
	for _, assignment := range f.define {
		definition, err := options.Define(assignment)
		if err != nil {
			return nil, err
		}
		f.defined = append(f.defined, definition)
		if err := checkDefinition(f.defined); err != nil {
			return nil, err
		}
	}
	source := scenarios.Default
	if len(args) > 0 {
		source = args[0]
	}
	return scenarios.LoadStudy(source, scenarios.Changes{Set: f.set, Defined: f.defined})
}

// load is read, and logs what was dropped or assumed.
func (f *scenarioFlags) load(c *console, args []string) (*scenarios.Scenario, error) {
	scenario, err := f.read(args)
	if err != nil {
		return nil, err
	}
	c.take(scenario)
	return scenario, nil
}

// take makes a scenario's files inputs, and logs its notes and warnings.
func (c *console) take(scenario *scenarios.Scenario) {
	c.files.Reads(scenario.Inputs()...)
	for _, note := range scenario.Notes {
		c.log.Info().Msg(note)
	}
	c.warn(scenario.Warnings)
	for _, caveat := range scenario.Caveats() { // the same again, without the names of the files
		c.warned.Store(caveat, true)
	}
}

// willFly takes the arms' files as inputs, and refuses a --set that the arms would drop.
func (c *console) willFly(scenario *scenarios.Scenario, arms []scenarios.Arm) error {
	for _, arm := range arms {
		c.files.Reads(arm.Inputs()...)
	}
	return scenario.CheckSet(arms)
}

// flightProgress returns a bar for so many runs of a scenario, and the function that moves it.
func (c *console) flightProgress(scenario *scenarios.Scenario, runs int) (*progress, func(sim.Time)) {
	bar := c.newProgress(scenario.Name, int64(runs)*int64(scenario.Duration/sim.Microsecond))
	return bar, func(flown sim.Time) { bar.add(int64(flown / sim.Microsecond)) }
}

// warn logs each caveat once.
func (c *console) warn(caveats []string) {
	for _, caveat := range caveats {
		if _, again := c.warned.LoadOrStore(caveat, true); !again {
			c.log.Warn().Msg(caveat)
		}
	}
}
