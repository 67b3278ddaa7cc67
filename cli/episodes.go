package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/episodes"
)

// episodesCommand is hidden, as only a program has use for it.
func (c *console) episodesCommand() *cobra.Command {
	var flags scenarioFlags
	command := &cobra.Command{
		Use:     "episodes [SCENARIO]",
		Short:   "Serve the Python package's Simulation over standard input and output",
		Example: `  echo reset 7 | skybeam episodes downtown`,
		Hidden:  true,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			scenario, err := flags.load(c, args)
			if err := cmp.Or(err, refuseSet(scenario, scenarios.LinkSlot)); err != nil {
				return err
			}
			return episodes.Serve(command.Context(), scenario, command.InOrStdin(), c.stdout)
		},
	}
	flags.addTo(command)
	return command
}
