package report

import (
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/traces"
)

// mostSeedsShown is how many seeds can still be told apart as marks.
const mostSeedsShown = 200

// armChart is one metric of a comparison, with a row for each arm.
type armChart struct {
	Panel figure.Panel `json:"panel"`
	Rows  [][]string   `json:"rows"` // of its CSV
}

// tabulated returns the metric of a table's column, in that column's unit.
func tabulated(column compare.Column) measure {
	m := measureOf(traces.Definitions[traces.IndexOf(column.Metric)])
	if m.Headline = true; m.Scale != column.Scale { // a table leaves a --metric in its own unit
		m.Scale, m.Unit = column.Scale, strings.NewReplacer("%", "fraction", "Mbit", "bit").Replace(m.Unit)
	}
	return m
}

// chartOfArms draws the arms' means, or the others' differences from the first. It shows the seeds of a headline metric.
func chartOfArms(arms []compare.Arm, names []string, m measure, paired bool) armChart {
	less, base := "", arms[0].Metrics.Get(m.Name).Values
	chart, series := armChart{Rows: [][]string{slices.Clone(FigureHeadings)}}, figure.Series{Style: figure.Points}
	if paired {
		less, arms, names, chart.Rows[0] = names[0], arms[1:], names[1:], append(chart.Rows[0], "p_holm", "verdict")
	}
	for i, arm := range arms {
		estimate := arm.Metrics.Get(m.Name)
		var judgement []string
		if d := estimate.Difference; paired {
			estimate.Interval, series.Hollow = d.Interval, append(series.Hollow, !d.Verdict.Clear())
			judgement = []string{figure.Number(float64(d.PHolm)), string(d.Verdict)}
		}
		scaled := intervalTable([]compare.Interval{estimate.Interval}, m.Scale)
		series.Add(scaled["mean"][0], float64(i))
		series.AddInterval(scaled["low"][0], scaled["high"][0])
		chart.Rows = append(chart.Rows, append(estimateCells(m, names[i], less, len(base), scaled, 0), judgement...))
		if m.Headline && len(base) <= mostSeedsShown {
			series.Samples = append(series.Samples, columnOf(indices(len(base)), func(seed *int) float64 {
				value := estimate.Values[*seed]
				if paired {
					value -= base[*seed]
				}
				return digits(float64(value)*m.Scale, 4)
			}))
		}
	}
	axis := m.axis(paired, series.X)
	chart.Panel = figure.Panel{
		Name: m.fileName(paired), Title: m.heading(paired, less) + " by policy", X: axis, Y: figure.Axis{Names: names}, Series: []figure.Series{series},
		Note: methodNote(numeral.Count(len(base), "seed"), paired, axis, series.X, series.Low),
	}
	if axis.Log { // which has no place for a seed's 0
		chart.Panel.Series[0].Samples = nil
	} else if series.Samples != nil {
		chart.Panel.Note += " Grey strokes are single seeds."
	}
	if paired {
		chart.Panel.Note += " A mark is filled where the difference is clear after Holm's correction."
	}
	if !slices.ContainsFunc(series.X, isFinite) {
		chart.Panel.Subtitle = "It applies to none of these runs."
	}
	return chart
}

// FigureOfComparison returns a figure for print, with a panel for each metric of the result's table.
// It shows the arms' means or, if there are several, may show their differences from the first.
func FigureOfComparison(result *compare.Result, differences bool) figure.Figure {
	f := figure.Figure{}
	_, names := result.Names()
	for _, column := range result.Columns {
		chart := chartOfArms(result.Arms, names, tabulated(column), differences)
		f.Panels, f.Table = append(f.Panels, chart.Panel), append(f.Table, chart.Rows[min(1, len(f.Table)):]...)
	}
	f.Notes = []string{"Scenario " + result.Scenario + ". " + notesOf(f.Panels)}
	return forPrint(f, result.Caveats)
}
