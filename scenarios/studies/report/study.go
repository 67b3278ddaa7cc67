package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/traces"
)

// study has all that its figures need, on a page or in a file.
type study struct {
	Name         string              `json:"name"`
	Policies     []string            `json:"policies"`
	Names        []string            `json:"names"` // of the series: the policies without the slots in which all are alike, or the last of [crowdedSlots]
	Keys         []sweptKey          `json:"keys"`
	Cells        []cell              `json:"cells"`
	Means        map[string]*plotted `json:"means"`       // by metric
	Differences  map[string]*plotted `json:"differences"` // the same, less the first policy's seed by seed; empty if there is no other
	seeds, alike string              // for notes
	baseline     string              // the first policy, for titles
}

// cell is a combination.
type cell struct {
	Policy int   `json:"policy"`
	Series int   `json:"series"`
	Place  []int `json:"place"` // on each key
	Seeds  int   `json:"seeds"`
}

// plotted is a metric's estimates, in the unit of its figures. Its panels lack only their points and their conditions.
// Their axes take in all the study's cells, so that two slices of it can be compared by eye.
type plotted struct {
	Estimates table          `json:"estimates"` // with a row for each cell
	Less      string         `json:"less"`      // the baseline, if these are differences
	Panels    []figure.Panel `json:"panels"`    // against each key, or one of the policies if there is none
	Heat      figure.Panel   `json:"heat"`      // the words of a heat map
	Colour    figure.Axis    `json:"colour"`
}

// studiesOf returns a batch's studies, as yet without any metric, and the combinations of each.
func studiesOf(results *batch.Results) (studies []study, combinations [][]batch.Combination) {
	all := results.Combinations
	for _, outline := range results.Studies {
		own := all[:outline.Combinations]
		all, studies, combinations = all[len(own):], append(studies, studyOf(results.Keys, outline, own)), append(combinations, own)
	}
	return studies, combinations
}

func studyOf(keys []batch.Key, outline batch.Study, combinations []batch.Combination) study {
	s := study{Name: outline.Name, Keys: []sweptKey{}, Means: map[string]*plotted{}, Differences: map[string]*plotted{}, seeds: numeral.Count(outline.Seeds, "seed")}
	for _, c := range combinations {
		if !slices.Contains(s.Policies, c.Policy) {
			s.Policies = append(s.Policies, c.Policy)
		}
		policy := slices.Index(s.Policies, c.Policy)
		s.Cells = append(s.Cells, cell{Policy: policy, Series: policy, Place: []int{}, Seeds: c.Runs})
	}
	if slices.ContainsFunc(s.Cells, func(c cell) bool { return c.Seeds < outline.Seeds }) {
		s.seeds = "up to " + s.seeds + ", as some runs failed or are missing"
	}
	s.namePolicies()
	if slots := crowdedSlots(keys, outline); slots != nil {
		last, places := sweptKeyOf(keys, slots[len(slots)-1:], combinations)
		s.Names = last.Labels
		for i, place := range places {
			s.Cells[i].Series = place
		}
	}
	for _, group := range keyGroups(keys, outline) {
		key, places := sweptKeyOf(keys, group, combinations)
		s.Keys = append(s.Keys, key)
		for i, place := range places {
			s.Cells[i].Place = append(s.Cells[i].Place, place)
		}
	}
	return s
}

func (s *study) namePolicies() {
	slots := make([][]string, len(s.Policies))
	for i, policy := range s.Policies {
		slots[i] = strings.Split(policy, ", ")
	}
	var alike []string
	for slot := len(slots[0]) - 1; slot >= 0; slot-- {
		if name := slots[0][slot]; !slices.ContainsFunc(slots, func(other []string) bool { return len(other) < max(2, slot+1) || other[slot] != name }) && len(slots) > 1 {
			alike = append([]string{name}, alike...)
			for i := range slots {
				slots[i] = slices.Delete(slots[i], slot, slot+1)
			}
		}
	}
	for _, own := range slots {
		s.Names = append(s.Names, strings.Join(own, ", "))
	}
	if s.baseline = s.Names[0]; alike != nil {
		s.alike = "Every policy is flown with " + strings.Join(alike, " and ") + ". "
	}
}

// plot returns a metric's means, or its paired differences.
func (s *study) plot(combinations []batch.Combination, m measure, paired bool) *plotted {
	p, metric := &plotted{}, traces.IndexOf(m.Name)
	if paired {
		p.Less = s.Policies[0]
	}
	intervals := make([]compare.Interval, len(combinations))
	for i, c := range combinations {
		if intervals[i] = c.Metrics[metric].Interval; paired {
			none := traces.Figure(math.NaN())
			if intervals[i] = (compare.Interval{Mean: none, Low: none, High: none}); c.Baseline == p.Less && c.Metrics[metric].Difference != nil {
				intervals[i] = c.Metrics[metric].Difference.Interval
			}
		}
	}
	p.Estimates = intervalTable(intervals, m.Scale)
	means, axis := p.Estimates["mean"], m.axis(paired, p.Estimates["mean"])
	reach := figure.Reach(means, p.Estimates["low"], p.Estimates["high"], axis.Log)
	narrow := axis
	narrow.Narrow = true
	title := m.heading(paired, s.baseline)
	p.Colour, p.Heat = axis.Spanning(means), figure.Panel{
		Name: m.fileName(paired) + "-heat-map", Title: strings.TrimSuffix(title, ","), Note: s.alike + fmt.Sprintf("Cells are %s over %s.", meansOf(paired), s.seeds),
	}
	blank := figure.Panel{Name: m.fileName(paired), Title: title + " by policy", X: narrow.Around(reach), Note: s.alike + methodNote(s.seeds, paired, axis, means, p.Estimates["low"])}
	if !slices.ContainsFunc(means, isFinite) {
		blank.Note = m.Title + " applies to none of these runs."
	}
	if len(s.Keys) == 0 {
		blank.Y, blank.Series = figure.Axis{Names: s.shownPolicies(paired)}, []figure.Series{{Style: figure.Points}}
		p.Panels = append(p.Panels, blank)
	}
	for _, key := range s.Keys {
		panel, style := blank, figure.Points
		panel.Name, panel.Title, panel.Note = blank.Name+"-by-"+key.Key, title+" by "+key.Words, key.Note+blank.Note
		if panel.Y = key.axis; key.Numbers == nil {
			panel.Y.Title = "" // the panel's has it
		} else {
			panel.Title, panel.X, panel.Y, style = title+" against "+key.Words, key.axis, axis.Around(reach), figure.MarkedLine
		}
		for _, name := range s.Names {
			panel.Series = append(panel.Series, figure.Series{Name: name, Style: style})
		}
		if paired && len(s.Names) == len(s.Policies) { // the first series is then the baseline alone
			panel.Series[0].Name = ""
		}
		p.Panels = append(p.Panels, panel)
	}
	return p
}

func (s *study) shownPolicies(paired bool) []string {
	if paired {
		return s.Names[1:]
	}
	return s.Names
}

func meansOf(paired bool) string {
	if paired {
		return "means of paired differences"
	}
	return "means"
}

// methodNote says what a figure's marks stand for, given their values and the lower ends of their intervals.
func methodNote(seeds string, paired bool, axis figure.Axis, means, lows []float64) string {
	note, withheld, open := fmt.Sprintf("Marks are %s over %s.", meansOf(paired), seeds), false, false
	for i, mean := range means {
		withheld, open = withheld || isFinite(mean) && !isFinite(lows[i]), open || axis.Log && lows[i] < mean/10
	}
	if slices.ContainsFunc(lows, isFinite) {
		note += " Bars are 95% intervals."
	}
	if open {
		note += " An arrow ends an interval that goes on below the axis."
	}
	if withheld {
		note += " A mark has no bar where the seeds are too few or too alike to trust one."
	}
	return note
}

func intervalTable(intervals []compare.Interval, scale float64) table {
	return table{
		"mean": columnOf(intervals, func(i *compare.Interval) float64 { return digits(scale*float64(i.Mean), 6) }),
		"low":  columnOf(intervals, func(i *compare.Interval) float64 { return digits(scale*float64(i.Low), 6) }),
		"high": columnOf(intervals, func(i *compare.Interval) float64 { return digits(scale*float64(i.High), 6) }),

		"seeds_needed": columnOf(intervals, func(i *compare.Interval) float64 {
			if i.SeedsNeeded == 0 {
				return math.NaN()
			}
			return float64(i.SeedsNeeded)
		}),
	}
}
