package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/starter"
)

type drafted struct {
	File string `json:"file,omitempty"`
	Text string `json:"text"`
}

func (c *console) initCommand() *cobra.Command {
	var out string
	var request starter.Request
	command := &cobra.Command{
		Use:   "init [NAME]",
		Short: "Print a commented scenario to edit",
		Long: `Print a commented scenario to edit: the built-in one of that name, or else
downtown under that name. With --city or --flight, it is one for those files,
with a station and a surface placed by the link budgets that place screens with.
Without a flight, drones wander where the buildings cast shadows.
A NAME that ends in .yaml is the file to write. No file is ever overwritten.`,
		Example: `  skybeam init mine.yaml
  skybeam init hybrid --out mine.yaml
  skybeam init mine.yaml --city blocks.geojson --flight flight.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			name := append(args, "")[0]
			if extension := filepath.Ext(name); out == "" && (extension == ".yaml" || extension == ".yml") {
				out, name = name, stem(name)
			}
			if _, err := os.Lstat(out); err == nil {
				return badInput("%s exists already; choose another name, or remove it", out)
			}
			text, err := c.draft(command.Context(), request, name, out)
			if err != nil {
				return err
			}
			result := drafted{File: out, Text: string(text)}
			if out == "" {
				return show(c, result, func(page *strings.Builder) { page.Write(text) })
			}
			if err := atomicfile.WriteFile(out, text); err != nil {
				return badInput("%v; choose a folder that exists", err)
			}
			c.log.Info().Msgf("wrote %s", out)
			return show(c, result, func(*strings.Builder) {})
		},
	}
	command.Flags().StringVar(&out, "out", "", "write it to the new file `F`")
	command.Flags().StringVar(&request.City, "city", "", "the map `F` of the buildings: GeoJSON or OpenStreetMap")
	command.Flags().StringArrayVar(&request.Set, "set", nil, "a `key=value` that says how to read the files, as city.height_property=roof or ground=488m")
	command.Flags().StringVar(&request.Flight, "flight", "", "the flight log or plan `F` to fly")
	return command
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func (c *console) draft(ctx context.Context, request starter.Request, name, out string) ([]byte, error) {
	if request.City == "" && request.Flight == "" {
		if len(request.Set) > 0 {
			return nil, badInput("--set says how to read the files of --city and --flight; give one of them, or edit the scenario")
		}
		return scenarios.Starter(cmp.Or(name, scenarios.Default)), nil
	}
	if request.Name = name; out != "" {
		request.Folder = filepath.Dir(out)
	}
	scenario, err := starter.Draft(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, note := range scenario.Notes {
		c.log.Info().Msg(note)
	}
	c.warn(scenario.Warnings)
	return scenario.Text, nil
}
