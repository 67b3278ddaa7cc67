package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch/slurm"
)

type batchFlags struct {
	batch.Request
	cluster                          slurm.Options
	tasks                            int
	dryRun, slurm, gather, trainOnly bool
	metrics                          []string
	form                             format
	figure                           figureFlags
}

func (c *console) batchCommand() *cobra.Command {
	var f batchFlags
	command := &cobra.Command{
		Use:   "batch FILE... --out DIR",
		Short: "Fly every combination of some studies on every seed, here or on a Slurm cluster",
		Long: `Fly every combination of some studies on every seed, here or on a Slurm cluster.

A study is a scenario with seeds and a sweep. Running a batch again does only what is
missing, damaged or changed. DIR gets results.csv, results.parquet and summary.csv.`,
		Example: `  skybeam batch docs/examples/studies/switch-time.yaml --dry-run
  skybeam batch docs/examples/studies/switch-time.yaml --out switch-time
  skybeam batch study.yaml --out study --slurm --partition cpu --time 2:00:00`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.check(c, command); err != nil {
				return err
			}
			f.Sources, f.Watcher, f.Trainers = args, warnsOnce{batchWatcher{c}}, trainers
			b, err := batch.Prepare(command.Context(), f.Request)
			if err != nil {
				return err
			}
			if err := f.figure.willDraw(c, b, f.Out); err != nil {
				return err
			}
			return f.run(command.Context(), c, b)
		},
	}
	f.addTo(command)
	return command
}

// warnsOnce keeps the warnings about inputs from being logged again among the caveats of the results.
type warnsOnce struct{ batchWatcher }

func (w warnsOnce) Warn(message string) { w.warn([]string{message}) }

func (f *batchFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Out, "out", "", "the batch's folder, `DIR`")
	flags.StringArrayVar(&f.Set, "set", nil, "change a `key=value` of each study; list entries go by name")
	flags.StringArrayVar(&f.Define, "define", nil, "name a policy with its options, as `mine=POLICY`")
	flags.IntVar(&f.Workers, "workers", runtime.GOMAXPROCS(0), "how many runs, `N`, go at once; with --slurm in each task, and 1 unless given")
	flags.BoolVar(&f.Traces, "traces", false, "keep each run's trace in DIR/traces")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check, count and estimate the time, or with --slurm print the script; write nothing")
	flags.StringSliceVar(&f.metrics, "metric", nil, "a metric `NAME` for the table and the figure, in place of the usual ones; repeat it")
	f.form.addTo(command)
	f.figure.addToBatch(command)
	flags.TextVar(&f.Shard, "shard", batch.Shard{}, "fly only share `I/N` of the seeds, with I from 1")
	flags.BoolVar(&f.gather, "gather", false, "fly nothing, and write the results from the runs that DIR has")
	flags.BoolVar(&f.trainOnly, "train-only", false, "fly nothing, and train the models that the studies ask for")
	flags.BoolVar(&f.slurm, "slurm", false, "submit the missing runs as a job array, and a job that gathers them")
	flags.IntVar(&f.tasks, "tasks", 0, "the most tasks, `N`, of the array; else one a seed, up to the cluster's limit")
	flags.StringVar(&f.cluster.Partition, "partition", "", "Slurm's partition `NAME`")
	flags.StringVar(&f.cluster.Time, "time", "", "Slurm's time `LIMIT` for each task, such as 2:00:00")
	flags.StringVar(&f.cluster.Account, "account", "", "Slurm's account `NAME`")
	flags.StringArrayVar(&f.cluster.Extra, "sbatch", nil, "another `OPTION` for sbatch, as in --sbatch=--mem=2G; repeat it")
	command.MarkFlagsMutuallyExclusive("slurm", "shard", "gather", "train-only")
	command.MarkFlagsMutuallyExclusive("dry-run", "gather", "train-only")
	for _, other := range []string{"slurm", "shard", "train-only", "dry-run"} {
		command.MarkFlagsMutuallyExclusive("figure", other)
	}
}

func (f *batchFlags) check(c *console, command *cobra.Command) error {
	given := command.Flags().Changed
	faults := []error{checkMetrics(f.metrics), checkWorkers(f.Workers), f.form.check(c), f.cluster.Check(), checkDefinitions(f.Define), f.figure.check()}
	f.figure.Metrics = f.metrics
	if f.Out == "" && (f.slurm || !f.dryRun) {
		faults = append(faults, badInput("give --out DIR, the folder for the runs and the results"))
	}
	for _, name := range []string{"tasks", "partition", "time", "account", "sbatch"} {
		if given(name) && !f.slurm {
			faults = append(faults, badInput("--%s is for a cluster; add --slurm, or remove it", name))
		}
	}
	if given("tasks") && f.tasks < 1 {
		faults = append(faults, badInput("--tasks: %d is too few; give 1 or more", f.tasks))
	}
	if f.slurm && !f.dryRun {
		faults = append(faults, slurm.Available())
	}
	if f.cluster.CPUs = 1; given("workers") {
		f.cluster.CPUs = f.Workers
	}
	return errors.Join(faults...)
}

// checkDefinitions refuses a bad one even if no study uses it, as other commands do.
func checkDefinitions(define []string) error {
	_, err := (&scenarioFlags{define: define}).read(nil)
	return err
}

func (f *batchFlags) run(ctx context.Context, c *console, b *batch.Batch) error {
	switch {
	case f.slurm && (f.dryRun || b.Tally().Missing > 0):
		return f.submit(ctx, c, b)
	case f.dryRun:
		return f.estimate(ctx, c, b)
	case f.trainOnly:
		if err := b.Train(ctx); err != nil {
			return err
		}
		return f.conclude(c, b.Tally(), nil)
	case f.gather:
		summary := f.newSummary(b)
		found, err := b.Gather(ctx, summary.add)
		if err != nil {
			return err
		}
		return f.conclude(c, found, summary)
	}
	return f.fly(ctx, c, b)
}

func (f *batchFlags) fly(ctx context.Context, c *console, b *batch.Batch) error {
	if b.Tally().Runs == 0 {
		c.log.Warn().Msg("this shard has no runs, as a shard takes whole seeds; use no more shards than seeds")
	}
	c.log.Info().Msgf("%s, of which %s has %d", numeral.Count(b.Tally().Runs, "run"), f.Out, b.Tally().Reused)
	if err := b.Run(ctx); err != nil {
		if errors.Is(err, context.Canceled) {
			c.log.Warn().Msgf("%s finished and kept; the same command goes on from there", numeral.Count(b.Tally().Done, "run"))
		}
		return err
	}
	if f.Shard.Of > 1 && !b.Complete() {
		c.log.Info().Msg("the shard that completes the batch writes the results, unless it flew stored runs again; --gather writes those there are")
		return f.conclude(c, b.Tally(), nil)
	}
	summary := f.newSummary(b)
	found, err := b.Gather(ctx, summary.add)
	if err != nil {
		return err
	}
	tally := b.Tally()
	tally.Missing = found.Missing
	return f.conclude(c, tally, summary)
}

// conclude prints the counts, under the summary if there is one, and fails if any run has.
func (f *batchFlags) conclude(c *console, tally batch.Tally, summary *batchSummary) error {
	counts := fmt.Sprintf("%s: %d done, %d reused, %d failed", numeral.Count(tally.Runs, "run"), tally.Done, tally.Reused, tally.Failed)
	report := struct {
		batch.Tally
		Caveats batch.Caveats `json:"caveats,omitzero"` // once the results are written
	}{Tally: tally}
	if summary != nil {
		if err := f.figure.drawBatch(f.Out); err != nil {
			return err
		}
		counts, report.Caveats = counts+"; see "+filepath.Join(f.Out, "results.csv"), summary.caveats
	}
	c.warn(report.Caveats)
	if err := show(c, report, func(page *strings.Builder) {
		if summary != nil {
			summary.writeTo(page)
		}
		if f.form == textFormat {
			page.WriteString(counts + "\n")
		} else {
			c.log.Info().Msg(counts)
		}
	}); err != nil {
		return err
	}
	var failed, missing error
	if tally.Failed > 0 {
		failed = fmt.Errorf("%s failed; %s has the cause of each, and a command that repeats it", numeral.Count(tally.Failed, "run"), filepath.Join(f.Out, "failed"))
	}
	if tally.Missing > 0 && !f.trainOnly {
		missing = fmt.Errorf("the results lack %s; run or submit the batch again to finish it", numeral.Count(tally.Missing, "run"))
	}
	return errors.Join(failed, missing)
}

func (f *batchFlags) estimate(ctx context.Context, c *console, b *batch.Batch) error {
	estimate, err := b.Estimate(ctx)
	if err != nil {
		return err
	}
	report := struct {
		batch.Tally
		Combinations int     `json:"combinations"`
		Models       int     `json:"models_to_train"`
		Seconds      float64 `json:"estimated_seconds"`
	}{Tally: b.Tally(), Models: b.Untrained(), Seconds: estimate.Round(time.Millisecond).Seconds()}
	for _, study := range b.Studies {
		report.Combinations += study.Combinations
	}
	return show(c, report, func(page *strings.Builder) {
		for _, study := range b.Studies {
			fmt.Fprintf(page, "%s: %s on %s\n", study.Name, numeral.Count(study.Combinations, "combination"), numeral.Count(study.Seeds, "seed"))
		}
		fmt.Fprintf(page, "%s: %d reused, %d to fly", numeral.Count(report.Runs, "run"), report.Reused, report.Missing)
		if estimate > 0 {
			fmt.Fprintf(page, ", in about %v with %s", max(time.Second, estimate.Round(time.Second)), numeral.Count(f.Workers, "worker"))
		}
		if report.Models > 0 {
			fmt.Fprintf(page, ", after training %s", numeral.Count(report.Models, "model"))
		}
		page.WriteString("\n")
	})
}

func (f *batchFlags) submit(ctx context.Context, c *console, b *batch.Batch) error {
	limit, err := slurm.ArrayLimit(ctx)
	if err != nil {
		return err
	}
	if !f.dryRun {
		if err := b.Begin(); err != nil {
			return err
		}
	}
	shards, of := b.Unfinished(min(limit, cmp.Or(f.tasks, limit)))
	submission, err := slurm.New(&f.Request, f.cluster, shards, of, b.Untrained() > 0)
	if err != nil {
		return err
	}
	script, err := submission.Script()
	if err != nil {
		return err
	}
	report := struct {
		batch.Tally
		Script string   `json:"script,omitempty"`
		Jobs   []string `json:"jobs,omitempty"`
	}{Tally: b.Tally()}
	if f.dryRun {
		report.Script = script
		return show(c, report, func(page *strings.Builder) { page.WriteString(script) })
	}
	if report.Jobs, err = submission.Submit(ctx); err != nil {
		return err
	}
	return show(c, report, func(page *strings.Builder) {
		fmt.Fprintf(page, "%s: %d reused, %d submitted in %s as jobs %s\nthe last job writes %s\n", numeral.Count(report.Runs, "run"), report.Reused,
			report.Missing, numeral.Count(len(shards), "task"), strings.Join(report.Jobs, ", "), filepath.Join(f.Out, "results.csv"))
	})
}
