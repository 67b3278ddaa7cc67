package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
)

// estimateRoom is how many estimates a page has room for, beyond those of the headline metrics.
const estimateRoom = 150_000

type batchData struct {
	Studies  []study   `json:"studies"`
	Measures []measure `json:"measures"`
	Headings []string  `json:"headings"` // that begin a figure's CSV
}

// OfBatch returns the page of a batch's results.
func OfBatch(results *batch.Results) *Page {
	all, b := results.Combinations, &batchData{Headings: FigureHeadings}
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
	studies, combinations := studiesOf(results)
	for i, s := range studies {
		names, planned = append(names, s.Name), planned+len(s.Cells)*results.Studies[i].Seeds
		for _, c := range s.Cells {
			done += c.Seeds
		}
		for _, m := range b.Measures {
			if s.Means[m.Name] = s.plot(combinations[i], m, false); len(s.Policies) > 1 {
				s.Differences[m.Name] = s.plot(combinations[i], m, true)
			}
		}
	}
	b.Studies, words.Title = studies, strings.Join(names, ", ")
	words.Subtitle = numeral.Count(len(results.Combinations), "combination") + ", " + numeral.Count(done, "run")
	if done < planned {
		words.Caveats = append(words.Caveats, fmt.Sprintf(
			"%d of %d runs failed or are missing, so some means are over fewer seeds. Each figure's CSV gives their number.", planned-done, planned))
	}
	return &Page{words, data{Batch: b}}
}
