package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/traces"
)

// measure is a metric as a page shows it.
type measure struct {
	Name     string  `json:"name"`
	Title    string  `json:"title"`
	Unit     string  `json:"unit"`
	Scale    float64 `json:"scale"` // from the metric's unit to Unit
	Meaning  string  `json:"meaning"`
	Headline bool    `json:"headline"`
}

// headlines are shown first, where they apply.
var headlines = []struct{ name, title string }{
	{"throughput_mbps", "Throughput"}, {"worst_throughput_mbps", "Worst throughput"},
	{"shadowed_throughput_mbps", "Throughput in shadow"}, {"outage_fraction", "Outage"},
	{"handoff_outage_fraction", "Handoff outage"}, {"handoffs", "Handoffs"},
	{"latency_p99_ms", "Latency, 99th percentile"}, {"precoder_latency_us", "Precoding time"},
	{"late_video_fraction", "Late frames"}, {"late_command_fraction", "Late commands"}, {"tcp_recovery_ms", "TCP's recovery"},
}

// unitsByEnding has the unit that the last word of a metric's name stands for.
var unitsByEnding = map[string]string{"mbps": "Mb/s", "fraction": "%", "ms": "ms", "us": "µs", "db": "dB", "mbit": "Mbit", "m": "m", "j": "J"}

// titles are for the other metrics whose names don't read as words.
var titles = map[string]string{
	"outage_no_path_fraction": "Outage with no path", "outage_switching_fraction": "Outage while switching", "outage_blocked_fraction": "Outage while blocked",
	"outage_misaligned_fraction": "Outage while misaligned", "outage_interference_fraction": "Outage from interference", "outage_access_fraction": "Outage before first access",
	"handoff_outage_ms": "Outage per handoff", "handoffs_wrong_cell": "Handoffs to the wrong cell", "ping_pongs": "Ping-pongs", "beam_top1": "Decisions with a best beam",
	"block_error_fraction": "Block errors", "latency_p50_ms": "Median latency", "frame_delay_p50_ms": "Median frame delay", "frame_delay_p99_ms": "Frame delay, 99th percentile",
	"dropped_fraction": "Share of bits dropped", "offered_mbit": "Traffic offered", "delivered_mbit": "Traffic delivered", "dropped_mbit": "Traffic dropped", "queued_mbit": "Traffic left queued",
	"shadowed_fraction": "Time in shadow", "channel_coherence_us": "Channel coherence time", "beam_coherence_ms": "Beam coherence time",
	"energy_j": "Energy of the radios", "bits_per_joule": "Energy efficiency", "energy_chains_j": "Energy of the RF chains", "energy_shifters_j": "Energy of the phase shifters",
	"energy_amplifiers_j": "Energy of the amplifiers", "energy_diodes_j": "Energy of the diodes", "energy_controllers_j": "Energy of the surfaces' controllers",
	"energy_terminals_j": "Energy of the terminals", "energy_propulsion_j": "Propulsion energy",
	"late_fraction": "Late frames and commands", "battery_fraction": "Battery left", "min_separation_m": "Least separation",
}

func measureOf(definition traces.Definition) measure {
	m := measure{Name: definition.Name, Title: definition.Name, Scale: 1, Meaning: definition.Meaning}
	if cut := strings.LastIndex(m.Name, "_"); cut > 0 && unitsByEnding[m.Name[cut+1:]] != "" {
		m.Title, m.Unit = m.Name[:cut], unitsByEnding[m.Name[cut+1:]]
	}
	switch {
	case m.Unit == "%" && strings.Contains(m.Name, "outage"):
		m.Unit, m.Scale = "% of time", 100
	case m.Unit == "%" || m.Name == "beam_top1":
		m.Unit, m.Scale = "%", 100
	case m.Name == "bits_per_joule":
		m.Unit, m.Scale = "Mbit/J", 1e-6
	}
	m.Title = cmp.Or(titles[m.Name], capitalised(spelling.Replace(m.Title)))
	for _, headline := range headlines {
		if headline.name == m.Name {
			m.Title, m.Headline = headline.title, true
		}
	}
	return m
}

// axis returns one for some means of the metric, or of its paired differences.
func (m measure) axis(paired bool, means []float64) figure.Axis {
	if !paired {
		return figure.Axis{Title: figure.Titled(m.Title, m.Unit), Log: !inDecibels(m.Unit) && figure.CallsForLog(means)}
	}
	if m.Unit == "%" { // which would read as a share of the baseline's
		m.Unit = "percentage points"
	}
	return figure.Axis{Title: figure.Titled("Difference in "+uncapitalised(m.Title), m.Unit), Zero: true}
}

// heading begins the title of a figure of the metric, or of its differences from a baseline.
func (m measure) heading(paired bool, baseline string) string {
	if paired {
		return m.Title + ", less that of " + baseline + ","
	}
	return strings.Replace(m.Title, "percentile", "percentile,", 1)
}

func (m measure) fileName(paired bool) string {
	if paired {
		return m.Name + "-difference"
	}
	return m.Name
}

// measuresWhere returns the metrics that apply, with a lead metric, if any, first and among the headlines.
func measuresWhere(lead string, applies func(metric int) bool) []measure {
	measures := []measure{}
	for i, definition := range traces.Definitions {
		if m := measureOf(definition); m.Name == lead && applies(i) {
			m.Headline = true
			measures = slices.Insert(measures, 0, m)
		} else if applies(i) {
			measures = append(measures, m)
		}
	}
	return measures
}

// tile is a headline figure.
type tile struct {
	measure
	Value string
}
