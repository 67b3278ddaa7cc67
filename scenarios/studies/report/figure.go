package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/traces"
)

// MostDrawn is how many combinations of one study a figure has room for.
const MostDrawn = 200

// FigureOfBatch returns a figure for print, with a row of panels for each study. It shows
// the metrics named, or else the usual ones, against the study's first swept key.
func FigureOfBatch(results *batch.Results, metrics []string) figure.Figure {
	f, all := figure.Figure{}, results.Combinations
	for _, outline := range results.Studies {
		own := all[:outline.Combinations]
		all = all[len(own):]
		s, columns := studyOf(results.Keys, outline, own, nil), compare.Columns(outline.Lead, metrics)
		for _, column := range columns {
			panel := s.panel(own, traces.IndexOf(column.Metric))
			if len(results.Studies) > 1 {
				panel.Title = s.Name
			}
			f.Panels = append(f.Panels, panel)
		}
		f.Columns = len(columns)
		seeds := numeral.Count(outline.Seeds, "seed")
		if slices.ContainsFunc(own, func(c batch.Combination) bool { return c.Runs < outline.Seeds }) {
			seeds = "up to " + seeds + ", as some runs failed or are missing"
		}
		f.Notes = append(f.Notes, fmt.Sprintf("%s, under %s: means over %s, with 95%% intervals where those can be trusted.", s.Name, strings.Join(s.Policies, "; "), seeds))
	}
	for _, caveat := range results.Caveats {
		f.Notes = append(f.Notes, "Caveat: "+caveat+".")
	}
	return f
}

// panel has curves if the first axis is of numbers, and else bars. Each policy and each value of the other axes has its own series.
func (s *study) panel(combinations []batch.Combination, metric int) figure.Panel {
	m := measureOf(traces.Definitions[metric])
	if m.Unit != "" {
		m.Title += " (" + m.Unit + ")"
	}
	p := figure.Panel{X: m.Title, Rows: s.Policies}
	if len(s.Axes) > 0 {
		if p.Rows = s.Axes[0].Labels; s.Axes[0].Numbers != nil {
			p = figure.Panel{X: s.Axes[0].Name, Y: m.Title, LogX: s.Axes[0].Log}
			if unit := s.Axes[0].unit; unit != "" {
				p.X += " (" + unit + ")"
			}
		}
	}
	for place := range s.places() { // so that each curve runs from left to right
		for i, c := range s.Cells {
			if at, name := s.placeAndSeries(c); at == place {
				s.addPoint(&p, name, place, combinations[i].Metrics[metric].Interval, m.Scale)
			}
		}
	}
	return p
}

func (s *study) places() int {
	if len(s.Axes) == 0 {
		return len(s.Policies)
	}
	return len(s.Axes[0].Labels)
}

func (s *study) placeAndSeries(c cell) (place int, series string) {
	if len(s.Axes) == 0 {
		return c.Policy, ""
	}
	var parts []string
	if len(s.Policies) > 1 {
		parts = append(parts, s.Policies[c.Policy])
	}
	for i, a := range s.Axes[1:] {
		parts = append(parts, a.Name+" = "+a.Labels[c.Place[i+1]])
	}
	return c.Place[0], strings.Join(parts, ", ")
}

func (s *study) addPoint(p *figure.Panel, name string, place int, estimate compare.Interval, scale float64) {
	index := slices.IndexFunc(p.Series, func(series figure.Series) bool { return series.Name == name })
	if index < 0 {
		index, p.Series = len(p.Series), append(p.Series, figure.Series{Name: name, Style: figure.MarkedLine})
	}
	series, mean := &p.Series[index], float64(estimate.Mean)*scale
	if p.Rows != nil {
		series.Add(mean, float64(place))
	} else {
		series.Add(s.Axes[0].Numbers[place], mean)
	}
	series.Error, series.Below = append(series.Error, float64(estimate.High)*scale-mean), append(series.Below, mean-float64(estimate.Low)*scale)
}
