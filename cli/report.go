package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report"
)

type reportResult struct {
	Report  string   `json:"report,omitempty"`
	Figures []string `json:"figures,omitempty"`
}

func (c *console) reportCommand() *cobra.Command {
	var out string
	var picture figureFlags
	command := &cobra.Command{
		Use:   "report TRACE|DIR --out F.html",
		Short: "Make one offline web page of a trace or of a batch's folder, or draw a batch for print",
		Example: `  skybeam run --trace flight.parquet && skybeam report flight.parquet --out flight.html
  skybeam report results --out study.html
  skybeam report results --metric outage_fraction --figure outage.pdf --figure outage.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(picture.paths) == 0 && len(picture.Metrics) > 0 {
				return badInput("--metric is for a figure, as a page has every metric; add --figure F.pdf, or remove it")
			}
			err := errors.Join(picture.check(), checkMetrics(picture.Metrics))
			if err == nil && (out != "" || len(picture.paths) == 0) {
				err = checkPagePath("--out", out)
			}
			if err != nil {
				return err
			}
			if info, missing := os.Stat(args[0]); missing == nil && info.IsDir() {
				err = c.reportBatch(args[0], out, &picture)
			} else if len(picture.paths) > 0 {
				err = badInput("--figure draws a batch's folder, which %s is not; save a run's figures from the page that --out makes", args[0])
			} else {
				err = reportTrace(command.Context(), args[0], out)
			}
			if err != nil {
				return err
			}
			return show(c, reportResult{out, picture.paths}, func(page *strings.Builder) {
				fmt.Fprintf(page, "wrote %s\n", strings.TrimPrefix(strings.Join(append([]string{out}, picture.paths...), ", "), ", "))
			})
		},
	}
	command.Flags().StringVar(&out, "out", "", "the page to write, `F.html`")
	picture.addToBatch(command)
	command.Flags().StringSliceVar(&picture.Metrics, "metric", nil, "a metric `NAME` for the figure, in place of the usual ones; repeat it")
	command.MarkFlagsOneRequired("out", "figure")
	return command
}

func (c *console) reportBatch(folder, out string, picture *figureFlags) error {
	results, err := batch.Open(folder)
	if err != nil {
		return err
	}
	if err := errors.Join(picture.fits(&results.Outline), picture.willWrite(c)); err != nil {
		return err
	}
	if len(picture.paths) > 0 {
		err = picture.save(report.FigureOfBatch(results, picture.Selection))
	}
	if err != nil || out == "" {
		return err
	}
	return report.OfBatch(results).Write(out)
}

func reportTrace(ctx context.Context, path, out string) error {
	trace, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer trace.Close()
	page, err := report.OfTrace(ctx, trace)
	if err != nil {
		return err
	}
	return page.Write(out)
}

// reportFlag is --report. It is checked as it is parsed, and without it its methods write nothing.
type reportFlag struct{ path string }

func (f *reportFlag) addTo(command *cobra.Command) {
	command.Flags().Func("report", "also write one offline web page, `F.html`", func(path string) error {
		f.path = path
		return checkPagePath("--report", path)
	})
}

// run is [scenarios.Scenario.Run], and writes the run's page.
func (f *reportFlag) run(ctx context.Context, scenario *scenarios.Scenario, trial scenarios.Trial) (*scenarios.Summary, error) {
	if f.path == "" {
		return scenario.Run(ctx, trial)
	}
	page, summary, err := report.OfRun(ctx, scenario, trial)
	if err != nil {
		return nil, err
	}
	return summary, page.Write(f.path)
}

func (f *reportFlag) writeComparison(ctx context.Context, c *console, scenario *scenarios.Scenario, settings compare.Settings, result *compare.Result) error {
	if f.path == "" {
		return nil
	}
	bar, advance := c.flightProgress(scenario, len(settings.Arms))
	defer bar.erase()
	settings.Progress = advance
	page, err := report.OfComparison(ctx, scenario, settings, result)
	if err != nil {
		return err
	}
	return page.Write(f.path)
}

func (f *reportFlag) willWrite(c *console) error {
	if f.path == "" {
		return nil
	}
	return c.willWrite("--report", f.path, atomicfile.Page)
}

func checkPagePath(flag, path string) error { return checkPicturePath(flag, path, ".html", ".htm") }

// checkPicturePath refuses a name by which a browser wouldn't know the format, and a path that can't be written.
func checkPicturePath(flag, path string, endings ...string) error {
	if !slices.Contains(endings, strings.ToLower(filepath.Ext(path))) {
		return badInput("%s: %q doesn't end in %s, which is the format that is written; give a name that does", flag, path, endings[0])
	}
	kind := atomicfile.Page
	if endings[0] == ".svg" {
		kind = atomicfile.Picture
	}
	return explainOutput(flag, path, new(atomicfile.Job).Writes(path, kind))
}
