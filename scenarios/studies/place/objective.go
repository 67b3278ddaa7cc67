package place

import (
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// objective is a metric that can be searched for.
type objective struct {
	metric string
	sign   float64     // 1 if more is better, and else −1
	goal   siting.Goal // what stands for it in link budgets
}

const (
	shadowedThroughput = "shadowed_throughput_mbps"
	outage             = "outage_fraction"
)

// objectives leaves out the metrics that have no better direction, or are best served by losing the link.
var objectives = []objective{
	{shadowedThroughput, 1, siting.ShadowedRate},
	{"throughput_mbps", 1, siting.MeanRate},
	{"worst_throughput_mbps", 1, siting.WorstRate},
	{outage, -1, siting.MeanRate},
	{"snr_db", 1, siting.MeanRate},
	{"sinr_db", 1, siting.MeanRate},
	{"bits_per_joule", 1, siting.MeanRate},
	{"latency_p50_ms", -1, siting.MeanRate},
	{"latency_p99_ms", -1, siting.WorstRate},
	{"dropped_fraction", -1, siting.WorstRate},
	{"late_fraction", -1, siting.WorstRate},
	{"tcp_goodput_mbps", 1, siting.MeanRate},
	{"handoffs", -1, siting.MeanRate},
	{"link_failures", -1, siting.MeanRate},
}

func objectiveCalled(metric string) (objective, error) {
	if i := slices.IndexFunc(objectives, func(o objective) bool { return o.metric == metric }); i >= 0 {
		return objectives[i], nil
	}
	var names []string
	for _, o := range objectives {
		names = append(names, o.metric)
	}
	return objective{}, options.Faultf("", 0, "--objective: %q can't be searched for; use one of %s", metric, strings.Join(names, ", "))
}
