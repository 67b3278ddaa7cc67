package cli

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/scenarios/env"
)

// environmentsCommand is hidden, as only a program has use for it.
func (c *console) environmentsCommand() *cobra.Command {
	var flags scenarioFlags
	var settings string
	command := &cobra.Command{
		Use:     "environments [SCENARIO]",
		Short:   "Serve the Python package's Gymnasium environments over standard input and output",
		Example: `  skybeam environments downtown --config '{"task":"handoff","periods":1,"environments":8,"reward":"outage"}'`,
		Hidden:  true,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var config env.Config
			decoder := json.NewDecoder(strings.NewReader(settings))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&config); err != nil {
				return badInput("--config: %v; install skybeam and its Python package from one clone", err)
			}
			scenario, err := flags.load(c, args)
			if err := cmp.Or(err, refuseSet(scenario, config.Slot())); err != nil {
				return err
			}
			vector, err := env.Open(command.Context(), scenario, &config, flags.defined...)
			if err != nil {
				return err
			}
			defer vector.Close()
			return env.Serve(command.Context(), vector, command.InOrStdin(), c.stdout)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&settings, "config", "{}", "the task and its options, as `JSON`")
	return command
}
