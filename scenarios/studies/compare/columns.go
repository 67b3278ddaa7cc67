package compare

import (
	"cmp"
	"math"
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

// columns returns those of the result's table. Link policies differ most in the shadows, so those then come first.
func (c *comparison) columns() []Column {
	columns := Columns(c.Lead, c.settings.Metrics)
	if len(c.settings.Metrics) > 0 {
		return columns
	}
	switch metrics := c.Arms[0].Metrics; {
	case math.IsNaN(float64(metrics.Get(shadowed.Metric).Mean)), metrics.Get("shadowed_fraction").Mean == 1: // it would repeat the throughput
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
