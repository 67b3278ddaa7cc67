package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/traces"
)

// mostDrawn is how many combinations of one study a figure has room for.
const mostDrawn = 200

// FigureHeadings begin the CSV of a batch's or a comparison's figure.
var FigureHeadings = []string{"metric", "unit", "policy", "less_policy", "seeds", "mean", "low", "high", "seeds_needed"}

// Selection says what a figure of a batch shows.
type Selection struct {
	Metrics     []string // if there are none, those of the batch's table
	Against     string   // the swept key along the axis; if empty, the one with the most values, and numbers before names
	Differences bool     // from the first policy, seed by seed, in place of means
}

// Check returns an error if a figure can't show that of some study.
func (s Selection) Check(outline *batch.Outline) error {
	for _, study := range outline.Studies {
		var keys []string
		for _, group := range keyGroups(outline.Keys, study) {
			keys = append(keys, outline.Keys[group[0].Key].Name)
		}
		switch {
		case study.Combinations > mostDrawn:
			return fmt.Errorf("--figure: %s has %d combinations, past the %d that a figure has room for; save a slice from the page that skybeam report --out makes",
				study.Name, study.Combinations, mostDrawn)
		case s.Differences && !slices.ContainsFunc(study.Axes, func(swept batch.Axis) bool { return outline.Keys[swept.Key].Policy && varies(swept) }):
			return fmt.Errorf("--differences: %s has only one policy; sweep another, or leave the flag out", study.Name)
		case s.Against != "" && len(keys) == 0:
			return fmt.Errorf("--against: %s sweeps no key but its policies; leave the flag out", study.Name)
		case s.Against != "" && !slices.Contains(keys, s.Against):
			return fmt.Errorf("--against: %s can't be drawn against %q; give one of %s", study.Name, s.Against, strings.Join(keys, ", "))
		}
	}
	return nil
}

// FigureOfBatch returns a figure for print, of a selection that has passed its check. Its panels are those of the batch's page.
func FigureOfBatch(results *batch.Results, selection Selection) figure.Figure {
	f := figure.Figure{Table: [][]string{append(slices.Clone(FigureHeadings), "study")}}
	studies, combinations := studiesOf(results)
	for i, s := range studies {
		against, first := s.keyToDraw(selection.Against), len(f.Panels)
		for _, column := range compare.Columns(results.Studies[i].Lead, selection.Metrics) {
			m := measureOf(traces.Definitions[traces.IndexOf(column.Metric)])
			p := s.plot(combinations[i], m, selection.Differences)
			if len(selection.Metrics) == 0 && len(f.Panels) > first && !slices.ContainsFunc(p.Estimates["mean"], isFinite) {
				continue
			}
			f.Panels, f.Table = append(f.Panels, s.slices(p, against, len(studies) > 1)...), s.appendRows(f.Table, m, p)
		}
		f.Notes = append(f.Notes, s.describe()+notesOf(f.Panels[first:]))
	}
	return forPrint(f, results.Caveats)
}

func (s *study) describe() string {
	if len(s.Policies) == 1 {
		return fmt.Sprintf("Study %s, under %s. ", s.Name, s.Policies[0])
	}
	return fmt.Sprintf("Study %s. ", s.Name)
}

// notesOf returns each sentence of some panels' notes once.
func notesOf(panels []figure.Panel) string {
	var sentences []string
	for _, panel := range panels {
		for sentence := range strings.SplitSeq(strings.TrimSuffix(panel.Note, "."), ". ") {
			if !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	return strings.Join(sentences, ". ") + "."
}

// forPrint keeps a figure to one column of a page if that is tall enough, and adds the caveats.
func forPrint(f figure.Figure, caveats []string) figure.Figure {
	if len(f.Panels) <= 3 {
		f.Columns = 1
	}
	for _, caveat := range caveats {
		f.Notes = append(f.Notes, "Caveat: "+caveat+".")
	}
	return f
}

// keyToDraw returns the index of the key that is named, or else that of [Selection.Against]'s default.
func (s *study) keyToDraw(name string) (best int) {
	for i, key := range s.Keys {
		if key.Key == name {
			return i
		}
		if cmp.Or(cmp.Compare(len(key.Numbers), len(s.Keys[best].Numbers)), cmp.Compare(len(key.Labels), len(s.Keys[best].Labels))) > 0 {
			best = i
		}
	}
	return best
}

// slices returns a panel for each setting of the keys that are held, with a series for each policy.
// If there is one policy, the first other key with few enough values makes the series instead.
func (s *study) slices(p *plotted, against int, nameStudy bool) (panels []figure.Panel) {
	blank, seriesKey := p.Panels[against], -1
	for i, key := range s.Keys {
		if len(s.Policies) == 1 && i != against && seriesKey < 0 && len(key.Labels) <= mostSeries {
			seriesKey, blank.Series = i, slices.Repeat(blank.Series, len(key.Labels))
			for place := range blank.Series {
				blank.Series[place].Name = key.Conditions[place]
			}
		}
	}
	order := indices(len(s.Cells))
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(s.Cells[a].Place, s.Cells[b].Place) }) // so that curves run from left to right
	for _, i := range order {
		c := s.Cells[i]
		if p.Less != "" && c.Policy == 0 {
			continue
		}
		var conditions []string
		if nameStudy {
			conditions = append(conditions, "Study "+s.Name)
		}
		for k, key := range s.Keys {
			if k != against && k != seriesKey {
				conditions = append(conditions, key.Conditions[c.Place[k]])
			}
		}
		blank.Subtitle = strings.Join(conditions, ". ")
		at := slices.IndexFunc(panels, func(panel figure.Panel) bool { return panel.Subtitle == blank.Subtitle })
		if at < 0 {
			at, panels = len(panels), append(panels, blank)
			panels[at].Series = slices.Clone(blank.Series)
		}
		s.addPoint(panels[at].Series, p, i, against, seriesKey)
	}
	return panels
}

func (s *study) addPoint(all []figure.Series, p *plotted, i, against, seriesKey int) {
	c, mean := s.Cells[i], p.Estimates["mean"][i]
	series := &all[0]
	if seriesKey >= 0 {
		series = &all[c.Place[seriesKey]]
	} else if len(s.Keys) > 0 {
		series = &all[c.Series]
	}
	switch {
	case len(s.Keys) == 0:
		series.Add(mean, float64(slices.Index(p.Panels[0].Y.Names, s.Names[c.Policy])))
	case s.Keys[against].Numbers == nil:
		series.Add(mean, float64(c.Place[against]))
	default:
		series.Add(s.Keys[against].Numbers[c.Place[against]], mean)
	}
	series.AddInterval(p.Estimates["low"][i], p.Estimates["high"][i])
}

// appendRows adds a row for each cell, and to the header any of the study's keys that it lacks.
func (s *study) appendRows(rows [][]string, m measure, p *plotted) [][]string {
	for _, key := range s.Keys {
		for _, column := range key.Columns {
			if !slices.Contains(rows[0], column[0]) {
				for i := range rows {
					rows[i] = append(rows[i], "")
				}
				rows[0][len(rows[0])-1] = column[0]
			}
		}
	}
	for i, c := range s.Cells {
		if p.Less != "" && c.Policy == 0 {
			continue
		}
		row := make([]string, len(rows[0]))
		copy(row, append(estimateCells(m, s.Policies[c.Policy], p.Less, c.Seeds, p.Estimates, i), s.Name))
		for k, key := range s.Keys {
			for _, column := range key.Columns {
				row[slices.Index(rows[0], column[0])] = column[1+c.Place[k]]
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// estimateCells returns those under [FigureHeadings] for a row of estimates.
func estimateCells(m measure, policy, less string, seeds int, estimates table, row int) []string {
	cells := []string{m.Name, m.Unit, policy, less, strconv.Itoa(seeds)}
	for _, heading := range FigureHeadings[len(cells):] {
		cells = append(cells, figure.Number(estimates[heading][row]))
	}
	return cells
}
