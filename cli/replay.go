package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/stats"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
	"github.com/skybeam-sim/skybeam/traces/tracefile"
)

// replayFlags is the flags of replay.
type replayFlags struct {
	query    replay.Query
	from, to string
	slots    slotFlags
	policies scenarioFlags
	trace    traceFlags
	report   reportFlag
	arm      scenarios.Arm
	// explainsAll is set if outages are asked for. Otherwise a table explains only the longest.
	explainsAll bool
}

// outagesShown is how many a table lists unasked. JSON has none unasked, so that it is the run's own.
const outagesShown = 5

func (c *console) replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay TRACE",
		Short: "Analyse a trace, or fly its world again under another policy",
		Example: `  skybeam run downtown --trace run.parquet
  skybeam replay run.parquet --drone drone-3 --from 5s --to 8s --handoffs
  skybeam replay run.parquet --link position --report both.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if f.explainsAll = command.Flags().Changed("outages"); !c.json && !f.explainsAll {
				f.query.Outages = outagesShown
			}
			if err := f.read(command); err != nil {
				return err
			}
			trace, err := c.openTrace(args[0])
			if err != nil {
				return err
			}
			defer trace.Close()
			if err := f.prepare(c, trace); err != nil {
				return err
			}
			if f.reflies() {
				return c.refly(command.Context(), trace, &f)
			}
			analysis, err := f.analyse(command.Context(), trace)
			if err != nil {
				return err
			}
			c.warn(analysis.Caveats)
			return show(c, analysis, func(page *strings.Builder) {
				writeSummary(page, spanOf(trace, analysis), &analysis.Summary)
				writeLists(page, analysis, f.explainsAll)
			})
		},
	}
	f.addTo(command)
	return command
}

func (f *replayFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.from, "from", "", "leave out what comes before this `TIME`, such as 2.5s")
	flags.StringVar(&f.to, "to", "", "leave out this `TIME` and what follows")
	flags.StringVar(&f.query.Drone, "drone", "", "only the drone, user or relay's backhaul of this `NAME`")
	flags.BoolVar(&f.query.Handoffs, "handoffs", false, "list the handoffs")
	flags.IntVar(&f.query.Outages, "outages", 0, "explain the `N` longest outages (if omitted, a table lists 5 and explains the longest)")
	flags.StringVar(&f.query.CSV, "csv", "", "write the records to a CSV `FILE`")
	f.slots.addTo(command, "fly again with this %s")
	flags.StringArrayVar(&f.policies.define, "define", nil, "name a policy with its options, as `mine=POLICY`")
	f.trace.addTo(command)
	f.report.addTo(command)
}

func (f *replayFlags) reflies() bool { return f.slots.most() > 0 }

func (f *replayFlags) read(command *cobra.Command) error {
	switch {
	case f.query.Outages < 0:
		return badInput("--outages: %d is below zero; give how many to list", f.query.Outages)
	case !f.reflies() && (f.trace.path != "" || len(f.policies.define) > 0):
		return badInput("--trace and --define are for flying again; give --link or another policy too")
	case f.slots.most() > 1:
		return badInput("replay takes one policy for each slot; use compare for several")
	}
	for _, flag := range []string{"from", "to", "drone", "csv"} {
		if command.Flags().Changed(flag) && command.Flags().Lookup(flag).Value.String() == "" {
			return badInput("--%s is empty; give a value, or leave it out", flag)
		}
	}
	from, fromErr := timeFlag("--from", f.from)
	to, toErr := timeFlag("--to", f.to)
	if f.query.From = from; f.to != "" {
		f.query.To = &to
	}
	return errors.Join(fromErr, toErr, f.trace.check(command))
}

// prepare reads the policies, and checks the outputs against them and the trace.
func (f *replayFlags) prepare(c *console, trace *replay.Trace) error {
	for _, assignment := range f.policies.define {
		definition, err := options.Define(assignment)
		if err != nil {
			return err
		}
		f.policies.defined = append(f.policies.defined, definition)
	}
	arms, err := f.slots.arms(f.policies.defined)
	if err != nil {
		return err
	}
	f.arm = arms[0]
	c.files.Reads(f.arm.Inputs()...)
	if err := errors.Join(f.trace.willWrite(c), f.report.willWrite(c)); err != nil || f.query.CSV == "" {
		return err
	}
	var header bytes.Buffer
	return errors.Join(tracefile.NewCSV(&header, &trace.Cast).Flush(), c.willWrite("--csv", f.query.CSV, atomicfile.KindOf(header.Bytes())))
}

func timeFlag(flag, text string) (sim.Time, error) {
	if text == "" {
		return 0, nil
	}
	at, err := units.ParseTime(text)
	if err != nil {
		return 0, badInput("%s: %v", flag, err)
	}
	return at, nil
}

// analyse is [replay.Trace.Analyse], and writes the page if one is wanted.
func (f *replayFlags) analyse(ctx context.Context, trace *replay.Trace) (*replay.Analysis, error) {
	if f.report.path == "" {
		return trace.Analyse(ctx, f.query)
	}
	page, analysis, err := report.OfAnalysis(ctx, trace, f.query)
	if err != nil {
		return nil, err
	}
	return analysis, page.Write(f.report.path)
}

// refly is the same for [replay.Trace.Refly].
func (f *replayFlags) refly(ctx context.Context, trace *replay.Trace, trial scenarios.Trial) (*replay.Rerun, error) {
	if f.report.path == "" {
		return trace.Refly(ctx, trial, f.query)
	}
	page, rerun, err := report.OfRerun(ctx, trace, trial, f.query)
	if err != nil {
		return nil, err
	}
	return rerun, page.Write(f.report.path)
}

func (c *console) refly(ctx context.Context, trace *replay.Trace, f *replayFlags) error {
	scenario, err := trace.World()
	if err != nil {
		return err
	}
	bar, advance := c.flightProgress(scenario, 1)
	rerun, err := f.refly(ctx, trace, scenarios.Trial{Arm: f.arm, Progress: advance, Trace: f.trace.path, Detail: f.trace.detail})
	bar.erase()
	if err != nil {
		return err
	}
	c.warn(rerun.Caveats)
	return show(c, rerun, func(page *strings.Builder) {
		writeHeadline(page, spanOf(trace, &rerun.Analysis), &rerun.Summary)
		writeRerun(page, rerun)
		writeLists(page, &rerun.Analysis, f.explainsAll)
	})
}

func spanOf(trace *replay.Trace, analysis *replay.Analysis) string {
	w := analysis.Window
	if w == nil {
		return fmt.Sprint("for ", trace.Duration)
	}
	span := fmt.Sprintf("from %v to %v", sim.Time(w.From), sim.Time(w.To))
	if w.Drone != nil {
		return fmt.Sprintf("(%s) %s", *w.Drone, span)
	}
	return span
}

func writeRerun(page *strings.Builder, rerun *replay.Rerun) {
	fmt.Fprintf(page, "recorded with %s\n\n", rerun.Recorded.Describe())
	metrics := table{textColumns: 1}
	metrics.add("", "recorded", "replayed", "difference")
	for i, definition := range traces.Definitions {
		if before, after := rerun.Recorded.Metrics[i], rerun.Metrics[i]; !math.IsNaN(before) || !math.IsNaN(after) {
			difference, sign := stats.Difference(after, before), ""
			if difference > 0 {
				sign = "+"
			}
			metrics.add(definition.Name, significant(before), significant(after), sign+significant(difference))
		}
	}
	metrics.writeTo(page)
	fmt.Fprintf(page, "\n%s\n", strings.Join(rerun.DescribeFirstDifference(), "\n  "))
}
