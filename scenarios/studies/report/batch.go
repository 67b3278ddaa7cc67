package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

// estimateRoom is how many estimates a page has room for, beyond those of the headline metrics.
const estimateRoom = 150_000

type batchData struct {
	Studies  []study   `json:"studies"`
	Measures []measure `json:"measures"`
}

type study struct {
	Name        string           `json:"name"`
	Policies    []string         `json:"policies"`
	Axes        []axis           `json:"axes"`
	Cells       []cell           `json:"cells"`
	Estimates   map[string]table `json:"estimates"`   // by metric, with a row for each cell
	Differences map[string]table `json:"differences"` // the same, less the first policy's seed by seed
}

// axis is a swept key that doesn't pick the policy, with any that move together with it.
type axis struct {
	Name    string    `json:"name"`
	Labels  []string  `json:"labels"`
	Numbers []float64 `json:"numbers"` // rising; nil unless the first key's values are distinct numbers
	Log     bool      `json:"log"`
	unit    string    // of the numbers
}

// cell is a combination.
type cell struct {
	Policy int   `json:"policy"`
	Place  []int `json:"place"` // on each axis
	Seeds  int   `json:"seeds"`
}

// OfBatch returns the page of a batch's results.
func OfBatch(results *batch.Results) *Page {
	all, b := results.Combinations, &batchData{}
	b.Measures = measuresWhere(results.Studies[0].Lead, func(metric int) bool {
		return slices.ContainsFunc(all, func(c batch.Combination) bool { return isFinite(float64(c.Metrics[metric].Mean)) })
	})
	words := text{Caveats: slices.Clone(results.Caveats)}
	if len(all)*len(b.Measures) > estimateRoom {
		b.Measures = slices.DeleteFunc(b.Measures, func(m measure) bool { return !m.Headline })
		words.Caveats = append(words.Caveats, "With so many combinations only the main metrics are here; results.csv has them all.")
	}
	var names []string
	planned, done := 0, 0
	for _, outline := range results.Studies {
		own := all[:outline.Combinations]
		all, names, planned = all[len(own):], append(names, outline.Name), planned+len(own)*outline.Seeds
		for _, c := range own {
			done += c.Runs
		}
		b.Studies = append(b.Studies, studyOf(results.Keys, outline, own, b.Measures))
	}
	words.Title = strings.Join(names, ", ")
	words.Subtitle = numeral.Count(len(results.Combinations), "combination") + ", " + numeral.Count(done, "run")
	if done < planned {
		words.Caveats = append(words.Caveats, fmt.Sprintf(
			"%d of %d runs failed or are missing, so some means are over fewer seeds. Each figure's CSV gives their number.", planned-done, planned))
	}
	return &Page{words, data{Batch: b}}
}

func studyOf(keys []batch.Key, outline batch.Study, combinations []batch.Combination, measures []measure) study {
	s := study{Name: outline.Name, Axes: []axis{}, Estimates: map[string]table{}, Differences: map[string]table{}}
	for _, c := range combinations {
		if !slices.Contains(s.Policies, c.Policy) {
			s.Policies = append(s.Policies, c.Policy)
		}
		s.Cells = append(s.Cells, cell{Policy: slices.Index(s.Policies, c.Policy), Place: []int{}, Seeds: c.Runs})
	}
	for _, together := range keyGroups(keys, outline) {
		a, places := axisOf(keys, together, combinations)
		s.Axes = append(s.Axes, a)
		for i, place := range places {
			s.Cells[i].Place = append(s.Cells[i].Place, place)
		}
	}
	for _, m := range measures {
		metric := traces.IndexOf(m.Name)
		means, differences := make([]compare.Interval, len(combinations)), make([]compare.Interval, len(combinations))
		for i, c := range combinations {
			means[i], differences[i] = c.Metrics[metric].Interval, differenceFrom(s.Policies[0], &c, metric)
		}
		s.Estimates[m.Name], s.Differences[m.Name] = intervalTable(means), intervalTable(differences)
	}
	return s
}

func differenceFrom(baseline string, c *batch.Combination, metric int) compare.Interval {
	none := traces.Figure(math.NaN())
	switch estimate := c.Metrics[metric]; {
	case c.Policy == baseline && isFinite(float64(estimate.Mean)):
		return compare.Interval{Mean: 0, Low: none, High: none}
	case c.Baseline == baseline && estimate.Difference != nil:
		return estimate.Difference.Interval
	}
	return compare.Interval{Mean: none, Low: none, High: none}
}

func intervalTable(intervals []compare.Interval) table {
	return table{
		"mean": columnOf(intervals, func(i *compare.Interval) float64 { return digits(float64(i.Mean), 6) }),
		"low":  columnOf(intervals, func(i *compare.Interval) float64 { return digits(float64(i.Low), 6) }),
		"high": columnOf(intervals, func(i *compare.Interval) float64 { return digits(float64(i.High), 6) }),

		"seeds_needed": columnOf(intervals, func(i *compare.Interval) float64 { return float64(i.SeedsNeeded) }),
		"constant": columnOf(intervals, func(i *compare.Interval) float64 {
			if i.Constant {
				return 1
			}
			return 0
		}),
	}
}

// keyGroups returns a study's keys that vary and don't pick the policy. Those that move
// together share a stride, and one with labels stands for the rest.
func keyGroups(keys []batch.Key, outline batch.Study) [][]int {
	var groups [][]int
	var strides []int
	for _, swept := range outline.Axes {
		labelled := slices.ContainsFunc(outline.Axes, func(a batch.Axis) bool { return a.Labelled && a.Stride == swept.Stride && len(a.Values) > 1 })
		if keys[swept.Key].Policy || len(swept.Values) < 2 || labelled && !swept.Labelled {
			continue
		}
		if !slices.Contains(strides, swept.Stride) {
			strides, groups = append(strides, swept.Stride), append(groups, nil)
		}
		group := slices.Index(strides, swept.Stride)
		groups[group] = append(groups[group], swept.Key)
	}
	return groups
}

// axisOf returns the axis of keys that move together, and each combination's place on it.
func axisOf(keys []batch.Key, together []int, combinations []batch.Combination) (a axis, places []int) {
	joined := func(part func(key int) string) string {
		parts := make([]string, len(together))
		for i, key := range together {
			parts[i] = part(key)
		}
		return strings.Join(parts, ", ")
	}
	a.Name = joined(func(key int) string { return keys[key].Name })
	first, numbers, labels := keys[together[0]], map[string]float64{}, make([]string, len(combinations))
	for i, c := range combinations {
		labels[i] = joined(func(key int) string { return keys[key].Values[c.Values[key]].Text })
		if _, known := numbers[labels[i]]; !known {
			a.Labels, numbers[labels[i]] = append(a.Labels, labels[i]), first.Values[c.Values[together[0]]].Number
		}
	}
	if first.Numeric {
		slices.SortStableFunc(a.Labels, func(x, y string) int { return cmp.Compare(numbers[x], numbers[y]) })
		if a.Numbers = slices.Compact(columnOf(a.Labels, func(label *string) float64 { return numbers[*label] })); len(a.Numbers) < len(a.Labels) {
			a.Numbers = nil
		}
		a.unit, a.Log = first.Unit, !strings.HasPrefix(first.Unit, "dB") && growsByFactors(a.Numbers)
	}
	placeOf := map[string]int{}
	for place, label := range a.Labels {
		placeOf[label] = place
	}
	for _, label := range labels {
		places = append(places, placeOf[label])
	}
	return a, places
}

// growsByFactors reports whether rising numbers span a decade, and lie more evenly on a logarithmic scale.
func growsByFactors(numbers []float64) bool {
	if len(numbers) < 3 || numbers[0] <= 0 || numbers[len(numbers)-1] < 10*numbers[0] {
		return false
	}
	low, high, widest, widestInLogs := numbers[0], numbers[len(numbers)-1], 0.0, 0.0
	for i, next := range numbers[1:] {
		widest, widestInLogs = max(widest, (next-numbers[i])/(high-low)), max(widestInLogs, math.Log(next/numbers[i])/math.Log(high/low))
	}
	return widestInLogs < widest
}
