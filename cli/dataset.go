package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/flown"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/soundings"
)

func (c *console) datasetCommand() *cobra.Command {
	command := c.linkDatasetCommand("dataset")
	command.Short = "Export training examples, for numpy and PyTorch"
	command.Example += "\n  skybeam dataset precoder --scenario hybrid --out H.npy"
	command.AddCommand(c.linkDatasetCommand("link"), c.precoderDatasetCommand(), c.channelsDatasetCommand())
	return command
}

type datasetResult struct {
	File    string   `json:"file"`
	Samples int      `json:"samples"`
	Caveats []string `json:"caveats"`
}

// export checks where the examples are to go, has write put them there, and says so.
func (f *exampleFlags) export(c *console, out, ending string, kind atomicfile.Kind, write func() (samples int, err error)) error {
	if given := filepath.Ext(out); given != "" && !strings.EqualFold(given, ending) {
		return badInput("--out: these examples are saved as numpy's %s, not %s; give a name that ends in %[1]s", ending, given)
	}
	if err := c.willWrite("--out", out, kind); err != nil {
		return err
	}
	samples, err := write()
	if err != nil {
		return err
	}
	return show(c, datasetResult{out, samples, f.caveats()}, func(page *strings.Builder) { fmt.Fprintf(page, "%s: %s\n", out, numeral.Count(samples, "sample")) })
}

func (c *console) linkDatasetCommand(name string) *cobra.Command {
	var flags linkFlags
	var out string
	var worlds int
	command := &cobra.Command{
		Use:   name + " [--scenario S | --data F] --out F.npz",
		Short: "Export a link model's examples; the same as dataset alone",
		Long: `Export the examples that a link model learns from, as a .npz archive.

It holds inputs, labels, and the metadata with which a model that you train
elsewhere loads here. With neither a scenario nor a file, the examples are flown
in generated cities, as the built-in model's were. docs/learning.md has a recipe.`,
		Example: `  skybeam dataset --out examples.npz
  skybeam dataset paper-drones --out examples.npz
  skybeam dataset --data flights.csv --horizon 3 --out examples.npz`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.open(c, command, args, false); err != nil {
				return err
			}
			source, err := flags.histories(command)
			if err != nil {
				return err
			}
			if source != nil {
				if err := refuseFlags(command, "sizes flown examples, and these are a history", "worlds"); err != nil {
					return err
				}
			}
			if command.Flags().Changed("worlds") && (worlds < flown.FewestExported || worlds > flown.MostExported) {
				return badInput("--worlds: %d is out of range; give %d to %d", worlds, flown.FewestExported, flown.MostExported)
			}
			return flags.export(c, out, ".npz", atomicfile.Archive, func() (int, error) {
				if source == nil {
					return flown.Export(command.Context(), flags.scenario, out, worlds, flags.workers)
				}
				lessons, err := source.Lessons(command.Context(), 1, flags.workers)
				if err != nil {
					return 0, err
				}
				return lessons.Export(flags.policy, out)
			})
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&out, "out", "", "the .npz `FILE` to write")
	command.Flags().IntVar(&worlds, "worlds", 0, "how many worlds, `N`, to fly; enough to train a model if omitted")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}

func (c *console) precoderDatasetCommand() *cobra.Command {
	var flags exampleFlags
	var out string
	var seed uint64
	command := &cobra.Command{
		Use:   "precoder --scenario S --out H.npy",
		Short: "Export the channels that a ris-hybrid station sounds",
		Long: `Export the channels that a ris-hybrid station sounds, as precode takes them.

They hold the link budget, so read them with --snr 0dB. Soundings with fewer
users than RF chains are left out.`,
		Example: `  skybeam dataset precoder --scenario hybrid --out H.npy
  skybeam precode --channels H.npy --precoder refine --snr 0dB`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.open(c, command, args, true); err != nil {
				return err
			}
			return flags.export(c, out, ".npy", atomicfile.Array, func() (int, error) {
				examples, err := soundings.Record(command.Context(), flags.scenario, soundings.FirstSeed(seed), soundings.TrainingRuns(flags.scenario), flags.workers)
				if err != nil {
					return 0, err
				}
				return soundings.Export(examples, out)
			})
		},
	}
	flags.addTo(command, "")
	command.Flags().StringVar(&out, "out", "", "the .npy `FILE` to write")
	command.Flags().Uint64Var(&seed, "seed", 1, "picks the worlds, as the same `N` does for train precoder")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}
