package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/traces"
)

// traceFlags is the flags of a command that may write a trace.
type traceFlags struct {
	path   string
	detail traces.Detail
}

func (f *traceFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.path, "trace", "", "record the run in a Parquet `FILE`")
	command.Flags().TextVar(&f.detail, "trace-detail", traces.Changes, "the trace's `LEVEL`: "+strings.Join(traces.DetailNames[traces.Summary:], ", "))
}

// check refuses flags that would do nothing.
func (f *traceFlags) check(command *cobra.Command) error {
	if f.path == "" && (command.Flags().Changed("trace") || command.Flags().Changed("trace-detail")) {
		return badInput("the trace has no path; give --trace FILE")
	}
	return nil
}

func (f *traceFlags) willWrite(c *console) error {
	if f.path == "" {
		return nil
	}
	return c.willWrite("--trace", f.path, atomicfile.Trace)
}

func (c *console) inspectTrace(path string) error {
	trace, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer trace.Close()
	report := struct {
		findings
		Format   int           `json:"format"`
		Program  string        `json:"program"`
		Detail   traces.Detail `json:"detail"`
		Scenario string        `json:"scenario"`
		Seed     uint64        `json:"seed"`
		scenarios.Labels
		Duration float64       `json:"duration_s"`
		Drones   int           `json:"drones"`
		Users    int           `json:"users"`
		Inputs   []traces.File `json:"inputs"`
		Resolved string        `json:"resolved"`
	}{
		newFindings("trace", nil, trace.Caveats), trace.Format, trace.Program, trace.Detail, trace.Scenario, trace.Seed,
		trace.Labels, trace.Duration.Seconds(), trace.Served() - trace.Users, trace.Users, []traces.File{}, trace.Bundle.World.YAML,
	}
	for _, part := range trace.Bundle.Parts() {
		report.Inputs = append(report.Inputs, part.Files...)
	}
	return show(c, report, func(page *strings.Builder) {
		report.write(page, "", "format %d, by skybeam %s, at the detail %v", report.Format, report.Program, report.Detail)
		fmt.Fprintf(page, "%s: %s for %v, seed %d, %s\n", report.Scenario, traces.DescribeTerminals(report.Drones, report.Users), trace.Duration, report.Seed, report.Describe())
		for _, input := range report.Inputs {
			fmt.Fprintf(page, "carries %s, of %s\n", input.Name, numeral.Count(int(input.Size), "byte"))
		}
	})
}
