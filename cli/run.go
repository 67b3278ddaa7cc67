package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/traces"
)

func (c *console) runCommand() *cobra.Command {
	var flags scenarioFlags
	var webPage reportFlag
	var trace traceFlags
	var slots slotFlags
	var workers int
	command := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Fly a scenario once, and print its metrics",
		Example: `  skybeam run downtown --link position --seed 7 --trace run.parquet
  skybeam run mine.yaml --set surfaces.ris.switch_time=1ms --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(trace.check(command), checkWorkers(workers)); err != nil {
				return err
			}
			flags.standFor(command, "seed", "seed")
			scenario, err := flags.load(c, args)
			if err != nil {
				return err
			}
			arms, err := slots.arms(flags.defined)
			if err != nil {
				return err
			}
			if len(arms) > 1 {
				return badInput("run takes one policy for each slot; use compare for several")
			}
			if err := errors.Join(c.willFly(scenario, arms), trace.willWrite(c), webPage.willWrite(c)); err != nil {
				return err
			}
			bar, advance := c.flightProgress(scenario, 1)
			summary, err := webPage.run(command.Context(), scenario, scenarios.Trial{
				Seed: scenario.Seed, Arm: arms[0], Workers: workers, Progress: advance, Trace: trace.path, Detail: trace.detail,
			})
			bar.erase()
			if err != nil {
				return err
			}
			c.warn(summary.Caveats)
			return show(c, summary, func(page *strings.Builder) { writeSummary(page, fmt.Sprint("for ", scenario.Duration), summary) })
		},
	}
	flags.addTo(command)
	webPage.addTo(command)
	trace.addTo(command)
	slots.addTo(command, "the %s, as name or name:key=value,key=value")
	command.Flags().Uint64("seed", 0, "the seed `N`, in place of the scenario's")
	command.Flags().IntVar(&workers, "workers", runtime.GOMAXPROCS(0), "the most cores, `N`, to use where that pays; it changes no result")
	return command
}

// These keep a swarm's tables on the screen.
const mostDronesShown, mostFlowsShown = 20, 24

func writeHeadline(page *strings.Builder, span string, summary *scenarios.Summary) {
	terminals := cmp.Or(traces.DescribeTerminals(len(summary.Drones), len(summary.Users)), "1 backhaul") // which replay may pick out
	fmt.Fprintf(page, "%s: %s %s, seed %d, %s\n", summary.Scenario, terminals, span, summary.Seed, summary.Describe())
}

// writeFliers writes the figures of each flier, if any is controlled or has a battery.
func writeFliers(page *strings.Builder, fliers []traces.FlierOutcome) {
	if !slices.ContainsFunc(fliers, func(f traces.FlierOutcome) bool { return f.Controlled || f.Metrics.Battery >= 0 }) {
		return
	}
	page.WriteString("\n")
	rows := table{textColumns: 1}
	rows.add("flier", "flown m", "propulsion J", "battery %", "near misses", "collisions", "closest m")
	for _, f := range fliers[:min(len(fliers), mostDronesShown)] {
		m := &f.Metrics
		rows.add(f.Name, fixed(float64(m.Distance), 1), fixed(float64(m.Propulsion), 0), fixed(100*float64(m.Battery), 1),
			fixed(float64(m.NearMisses), 0), fixed(float64(m.Collisions), 0), fixed(float64(m.Separation), 1))
	}
	rows.writeTo(page)
}

// writeFlows writes the figures of each flow, if there are any.
func writeFlows(page *strings.Builder, terminals []traces.DroneOutcome) {
	rows, count := table{textColumns: 2}, 0
	rows.add("flow", "direction", "Mb/s", "p99 ms", "late %", "stall ms", "recovery ms")
	for _, terminal := range terminals {
		for _, flow := range terminal.Flows {
			figure := func(name string) float64 { return flow.Metrics[slices.Index(traces.FlowMetricNames, name)] }
			if count++; count <= mostFlowsShown {
				rows.add(terminal.Name+" "+flow.Name, flow.Direction, fixed(figure("throughput_mbps"), 2), fixed(figure("latency_p99_ms"), 2),
					fixed(100*figure("late_fraction"), 2), fixed(figure("longest_stall_ms"), 1), fixed(figure("tcp_recovery_ms"), 1))
			}
		}
	}
	if count == 0 {
		return
	}
	page.WriteString("\n")
	if rows.writeTo(page); count > mostFlowsShown {
		fmt.Fprintf(page, "and %d more, which --json gives\n", count-mostFlowsShown)
	}
}

// writeSummary writes the metrics of a span of a run, such as "for 20s".
func writeSummary(page *strings.Builder, span string, summary *scenarios.Summary) {
	writeHeadline(page, span, summary)
	page.WriteString("\n")
	metrics := table{textColumns: 1}
	for i, definition := range traces.Definitions {
		if !math.IsNaN(summary.Metrics[i]) {
			metrics.add(definition.Name, significant(summary.Metrics[i]))
		}
	}
	metrics.writeTo(page)
	writeFliers(page, summary.Fliers)
	all := slices.Concat(summary.Drones, summary.Users)
	writeFlows(page, all)
	for _, backhaul := range summary.Backhauls {
		backhaul.Name += traces.BackhaulMark
		all = append(all, backhaul)
	}
	if len(all) == 1 {
		return
	}
	page.WriteString("\n")
	drones := table{textColumns: 1}
	drones.add(summary.Noun(), "Mb/s", "shadowed %", "outage %", "handoffs", "SINR dB")
	for _, drone := range all[:min(len(all), mostDronesShown)] {
		figure := func(name string) float64 { return drone.Metrics[traces.IndexOf(name)] }
		drones.add(drone.Name, fixed(figure("throughput_mbps"), 1), fixed(100*figure("shadowed_fraction"), 1),
			fixed(100*figure("outage_fraction"), 3), fixed(figure("handoffs"), 0), fixed(figure("sinr_db"), 1))
	}
	drones.writeTo(page)
	if more := len(all) - mostDronesShown; more > 0 {
		fmt.Fprintf(page, "and %d more, which --json gives\n", more)
	}
}
