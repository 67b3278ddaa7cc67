package report

import (
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
)

// charts returns those of a whole run.
func (r *runData) charts() []figure.Panel {
	served := r.World.Served
	return slices.Concat([]figure.Panel{r.causeChart()},
		distributionChart("throughput", "Mb/s", "time", r.Throughput, "What each "+served+" was delivered in each 100 ms."),
		distributionChart("latency", "ms", "bits", r.Latency, "The delivered bits of all "+served+"s together."))
}

func (r *runData) causeChart() figure.Panel {
	p := figure.Panel{
		Name: "outage-by-cause", Title: "Outage by cause", Note: "Each instant has one cause, so the bars add up to all outage.",
		X: figure.Axis{Title: "Outage (% of time)", Zero: true}, Series: []figure.Series{{Style: figure.Bars}},
	}
	for i, cause := range r.World.Causes {
		p.Y.Names = append(p.Y.Names, capitalised(strings.ReplaceAll(cause.Name, "_", " "))+": "+cause.Meaning)
		p.Series[0].Add(digits(100*r.ByCause[i], 6), float64(i))
	}
	if slices.Max(r.ByCause) == 0 {
		p.X.Max = 1
	}
	return p
}

// distributionChart returns no chart if there are no curves.
func distributionChart(name, unit, of string, curves []distribution, note string) []figure.Panel {
	if len(curves) == 0 {
		return nil
	}
	p := figure.Panel{
		Name: name, Title: "Distribution of " + name, Note: note,
		X: figure.Axis{Title: figure.Titled(capitalised(name), unit)}, Y: figure.Axis{Title: "Share of " + of + " at or below", Max: 1},
	}
	var values []float64 // but for the lowest thousandth and the highest hundred-thousandth, which a log axis would stretch over decades
	for _, curve := range curves {
		p.Series = append(p.Series, figure.Series{Name: curve.Name, X: curve.Values, Y: curve.Shares})
		past := func(share float64) int {
			return slices.IndexFunc(curve.Shares, func(own float64) bool { return own > share })
		}
		values = append(values, curve.Values[max(1, past(1e-3))-1:past(1-1e-5)+1]...)
	}
	if p.X.Log = of != "time" && figure.CallsForLog(values); !p.X.Log {
		values = append(values, 0)
	}
	p.X = p.X.Around(values)
	return []figure.Panel{p}
}

// charts returns those of a run's flows.
func (f *flowsData) charts(w *world, part replay.Part) []figure.Panel {
	charts := distributionChart("delay", "ms", "frames", f.Delays, "The frames or commands that arrived whole, of all flows of one name together.")
	if len(f.Windows) == 0 {
		return charts
	}
	p := figure.Panel{
		Name: "window", Title: "TCP's congestion window", Note: "Of up to four flows, those that stalled longest, read every 100 ms and at each edge of an outage.",
		X: timeAxis(part), Y: figure.Axis{Title: "Congestion window (segments)", Zero: true},
	}
	for _, curve := range f.Windows {
		p.Series = append(p.Series, figure.Series{Name: w.Drones[curve.Drone] + " " + curve.Name, X: curve.Times, Y: curve.Segments})
	}
	return append(charts, p)
}

func timeAxis(part replay.Part) figure.Axis {
	return figure.Axis{Title: "Time (s)", Min: part.From.Seconds(), Max: part.To.Seconds()}
}

// charts returns those of the first few fliers that have commands, and that have batteries.
func (f *fliersData) charts(part replay.Part) []figure.Panel {
	speeds := figure.Panel{
		Name: "speed", Title: "Commanded and flown speed", Note: "Of up to three fliers. An airframe's limits and the edges of its box may hold it back.",
		X: timeAxis(part), Y: figure.Axis{Title: "Speed (m/s)", Zero: true},
	}
	charges := figure.Panel{Name: "battery", Title: "Battery", Note: "Of up to six fliers.", X: timeAxis(part), Y: figure.Axis{Title: "Charge left (%)"}}
	held := func(name string, times, values column) figure.Series {
		return figure.Series{Name: name, Style: figure.Steps, X: append(slices.Clone(times), part.To.Seconds()), Y: append(slices.Clone(values), values[len(values)-1])}
	}
	for _, flier := range f.Listed {
		if len(flier.Commands["t"]) > 0 && len(flier.Speeds["t"]) > 0 && len(speeds.Series) < 6 {
			speeds.Series = append(speeds.Series, held(flier.Name+", commanded", flier.Commands["t"], flier.commanded), held(flier.Name+", flown", flier.Speeds["t"], flier.Speeds["speed"]))
		}
		if len(flier.Battery["t"]) > 0 && len(charges.Series) < 6 {
			charges.Series = append(charges.Series, figure.Series{Name: flier.Name, X: flier.Battery["t"], Y: flier.Battery["percent"]})
		}
	}
	return slices.DeleteFunc([]figure.Panel{speeds, charges}, func(p figure.Panel) bool { return len(p.Series) == 0 })
}
