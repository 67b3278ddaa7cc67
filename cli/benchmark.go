package cli

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/scenarios/studies/benchmark"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim/options"
)

const mostChannels, mostTrainings = 20_000, 100

func (c *console) benchmarkCommand() *cobra.Command {
	var settings benchmark.Settings
	var picture string
	models := &onDemand{console: c}
	command := &cobra.Command{
		Use:   "benchmark precoders|estimators",
		Short: "Set the sum rate of precoders or channel estimators against their operations",
		Long: `Set the sum rate of precoders or channel estimators against their operations.

All are scored on the same random channels, of several kinds, and what learns stands
beside its twin. The first time trains the models, which takes some minutes; they are
kept in your cache folder.`,
		Example:   "  skybeam benchmark precoders --figure precoders.svg\n  skybeam benchmark estimators --trainings 1",
		ValidArgs: []string{"precoders", "estimators"},
		Args:      cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			run := map[string]func(context.Context, benchmark.Settings) ([]benchmark.Case, error){
				"precoders": benchmarkPrecoders, "estimators": benchmark.Estimators,
			}[strings.Join(args, "")]
			switch {
			case run == nil:
				err = badInput("say what to score: 'skybeam benchmark precoders' or 'skybeam benchmark estimators'")
			case settings.Channels < 2 || settings.Channels > mostChannels:
				err = badInput("--channels: %d is out of range; give 2 to %d", settings.Channels, mostChannels)
			case settings.Trainings < 1 || settings.Trainings > mostTrainings:
				err = badInput("--trainings: %d is out of range; give 1 to %d", settings.Trainings, mostTrainings)
			case models.workers < 1:
				err = checkWorkers(models.workers)
			case picture != "":
				err = c.willWritePicture(picture)
			}
			if err != nil {
				return err
			}
			defer models.close()
			settings.Done = func(title string) { c.log.Info().Msgf("scored %s", title) }
			settings.Model = func(ctx context.Context, name, data string, seed uint64, train benchmark.Trainer) (options.Path, error) {
				return models.model(ctx, name, data, true, seed, train)
			}
			cases, err := run(command.Context(), settings)
			if err == nil && picture != "" {
				err = benchmark.Figure(cases).Save(picture)
			}
			if err != nil {
				return err
			}
			return show(c, struct {
				Channels int              `json:"channels"`
				Cases    []benchmark.Case `json:"cases"`
			}{settings.Channels, cases}, func(page *strings.Builder) { writeBenchmark(page, settings.Channels, cases) })
		},
	}
	command.Flags().IntVar(&settings.Channels, "channels", 500, "how many test channels, `N`, of each kind")
	command.Flags().IntVar(&settings.Trainings, "trainings", 3, "how many training seeds, `N`")
	command.Flags().Uint64Var(&settings.Seed, "seed", 1, "the seed `N` of the test channels")
	command.Flags().IntVar(&models.workers, "workers", runtime.GOMAXPROCS(0), "how many cores, `N`, to train on; it changes no result")
	command.Flags().StringVar(&picture, "figure", "", "also draw the results in this .svg or .pdf `FILE`")
	return command
}

func benchmarkPrecoders(ctx context.Context, settings benchmark.Settings) ([]benchmark.Case, error) {
	return benchmark.Precoders(ctx, settings, benchmark.PrecoderTrainers{
		Ours: func(ctx context.Context, training learning.Settings) (*modelfile.Model, error) {
			return trainPrecoder(ctx, nil, "", training)
		},
		Paper: func(ctx context.Context, training learning.Settings) (*modelfile.Model, error) {
			return trainPaperPrecoder(ctx, nil, "", "small", training)
		},
	})
}

func writeBenchmark(page *strings.Builder, channels int, cases []benchmark.Case) {
	each := func(figures []float64) string {
		cells := make([]string, len(figures))
		for i, figure := range figures {
			cells[i] = fixed(figure, 2)
		}
		return strings.Join(cells, ", ")
	}
	for _, c := range cases {
		t := table{textColumns: 1, rows: [][]string{{c.Title, "sum rate, b/s/Hz", "% of " + c.Reference, "thousand operations"}}}
		for _, r := range c.Rows {
			t.add(r.Method, each(r.Rates), each(r.Percents), fixed(r.Operations/1e3, 1))
		}
		t.writeTo(page)
		for _, l := range c.Leads {
			fmt.Fprintf(page, "%s less %s: %+.2f [%+.2f, %+.2f] points; it %s.\n", l.Method, l.Over, l.Points, l.Low, l.High, l.Verdict)
		}
		page.WriteString("\n")
	}
	fmt.Fprintf(page, "Each table is of %d channels. Several figures are those of the training seeds, and an interval spans their paired 95%% intervals.\n", channels)
}
