package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/scenarios"
)

// Column is a metric as a table shows it.
type Column struct {
	Metric, Title, Unit string
	Phrase              string  // for it in a sentence
	Scale               float64 // from the metric's own unit to Unit
}

// The columns that tables have unasked.
var (
	throughput = Column{"throughput_mbps", "throughput", "Mb/s", "throughput", 1}
	worst      = Column{"worst_throughput_mbps", "worst drone", "Mb/s", "the worst drone's throughput", 1}
	shadowed   = Column{"shadowed_throughput_mbps", "while shadowed", "Mb/s", "shadowed throughput", 1}
	outage     = Column{"outage_fraction", "outage", "% of time", "outage", 100}
	precoding  = Column{"precoder_latency_us", "time to precode", "µs", "time to precode", 1}
)

// Columns returns those of the metrics named or, if there are none, the usual ones with the lead metric first.
func Columns(lead string, metrics []string) (columns []Column) {
	for _, name := range metrics {
		columns = append(columns, Column{name, name, "", name, 1})
	}
	switch {
	case len(columns) > 0:
		return columns
	case lead == worst.Metric:
		return []Column{worst, throughput, outage}
	}
	return []Column{throughput, shadowed, outage}
}

// ColumnsOf returns a column for each of some metrics, once, and in a table's usual words where it has them.
func ColumnsOf(metrics ...string) (columns []Column) {
	usual := []Column{throughput, worst, shadowed, outage}
	for _, column := range Columns("", metrics) {
		if i := slices.IndexFunc(usual, func(c Column) bool { return c.Metric == column.Metric }); i >= 0 {
			column = usual[i]
		}
		if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// LeastShadow is the share of the time that must be shadowed for the throughput then to rank anything.
// Below it, that figure comes from a few brief crossings of a shadow's edge.
const LeastShadow = 0.01

// shadow returns the share of the time that is shadowed, in the arm with the least.
func (c *comparison) shadow() float64 {
	least := 1.0
	for _, arm := range c.Arms {
		least = min(least, float64(arm.Metrics.Get("shadowed_fraction").Mean))
	}
	return least
}

// noteShadows says why a city's comparison has no shadowed throughput, or what one that was asked for is worth.
func (c *comparison) noteShadows() {
	if c.shadow() >= LeastShadow {
		return
	}
	lack := "nothing is shadowed"
	if c.shadow() > 0 {
		lack = fmt.Sprintf("only %s%% of the time is shadowed", withDigits(100*c.shadow(), 2))
	}
	if slices.Contains(c.settings.Metrics, shadowed.Metric) {
		c.Caveats = append(c.Caveats, lack+", which is too little for "+shadowed.Metric+" to tell policies apart")
	} else if len(c.settings.Metrics) == 0 && len(c.scenario.Plan.City.Buildings()) > 0 {
		c.Notes = append(c.Notes, "As "+lack+", the policies aren't ranked by shadowed throughput.")
	}
}

// columns returns those of the result's table. Link policies differ most in the shadows, so those then come first.
func (c *comparison) columns() []Column {
	columns := Columns(c.Lead, c.settings.Metrics)
	if len(c.settings.Metrics) > 0 {
		return columns
	}
	switch shadow := c.shadow(); {
	case shadow < LeastShadow, shadow == 1: // in which case it would repeat the throughput
		columns = slices.DeleteFunc(columns, func(column Column) bool { return column == shadowed })
	case columns[0] == throughput && !c.scenario.Plan.Precodes():
		columns = []Column{shadowed, outage, throughput}
	}
	if c.scenario.Plan.Precodes() {
		columns = append(columns, precoding)
	}
	return columns
}

// Lead returns the metric that some arms are judged by. Where airtime is
// lent, or link policies share a pool of power, the mean throughput would reward dropping the weak.
func Lead(scenario *scenarios.Scenario, arms []scenarios.Arm, linksDiffer bool) string {
	if slices.ContainsFunc(arms, scenario.Lends) || linksDiffer && scenario.Plan.PoolsPower() {
		return "worst_throughput_mbps"
	}
	return "throughput_mbps"
}

// LinksDiffer reports whether the arms have more than one link policy.
func LinksDiffer(scenario *scenarios.Scenario, arms []scenarios.Arm) bool {
	label := func(arm scenarios.Arm) string { return cmp.Or(arm.Link, &scenario.Policies.Link).String() }
	return slices.ContainsFunc(arms, func(arm scenarios.Arm) bool { return label(arm) != label(arms[0]) })
}
