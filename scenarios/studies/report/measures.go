package report

import (
	"slices"
	"strings"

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

var spelling = strings.NewReplacer("_", " ", "snr", "SNR", "sinr", "SINR", "tcp", "TCP")

func measureOf(definition traces.Definition) measure {
	m := measure{Name: definition.Name, Title: definition.Name, Scale: 1, Meaning: definition.Meaning}
	if cut := strings.LastIndex(m.Name, "_"); cut > 0 && unitsByEnding[m.Name[cut+1:]] != "" {
		m.Title, m.Unit = m.Name[:cut], unitsByEnding[m.Name[cut+1:]]
	}
	if m.Unit == "%" {
		m.Scale = 100
	}
	switch m.Name {
	case "bits_per_joule":
		m.Title, m.Unit, m.Scale = "energy efficiency", "Mbit/J", 1e-6
	case "energy_j":
		m.Title = "energy of the radios"
	}
	m.Title = spelling.Replace(m.Title)
	m.Title = strings.ToUpper(m.Title[:1]) + m.Title[1:]
	for _, headline := range headlines {
		if headline.name == m.Name {
			m.Title, m.Headline = headline.title, true
		}
	}
	return m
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
