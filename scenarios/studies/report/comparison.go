package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

// mostSeedsShown is how many seeds can still be told apart as dots.
const mostSeedsShown = 200

type comparisonData struct {
	World     world                         `json:"world"`
	Seed      uint64                        `json:"seed"`
	Tracks    []track                       `json:"tracks"` // by arm
	Measures  []measure                     `json:"measures"`
	Estimates map[string][]compare.Estimate `json:"estimates"` // by metric and arm
}

// OfComparison returns the page of the result that some settings gave. For its timelines it flies the first seed again under each arm.
func OfComparison(ctx context.Context, scenario *scenarios.Scenario, settings compare.Settings, result *compare.Result) (*Page, error) {
	_, names := result.Names()
	tracks, err := flyTracks(ctx, scenario, settings, result.Seeds[0], names)
	if err != nil {
		return nil, err
	}
	c := &comparisonData{World: worldOf(scenario), Seed: result.Seeds[0], Tracks: tracks, Estimates: map[string][]compare.Estimate{}}
	c.Measures = measuresWhere(result.Columns[0].Metric, func(metric int) bool {
		return slices.ContainsFunc(result.Arms, func(arm compare.Arm) bool { return isFinite(float64(arm.Metrics[metric].Mean)) })
	})
	words := text{
		Title: result.Scenario, Verdict: result.Verdict, Caveats: slices.Concat(result.Caveats, result.Notes), Rankings: rankingsOf(result),
		Table: [][]string{append([]string{"mean [95% interval]"}, names...)},
		Subtitle: fmt.Sprintf("%s for %v, %s; every policy meets the same flights",
			scenario.Terminals(), scenario.Duration, numeral.Count(len(result.Seeds), "seed")),
	}
	for _, m := range c.Measures {
		row := []string{m.Name}
		for arm := range result.Arms {
			estimate := result.Arms[arm].Metrics.Get(m.Name)
			if len(estimate.Values) > mostSeedsShown {
				estimate.Values = nil
			}
			c.Estimates[m.Name], row = append(c.Estimates[m.Name], estimate), append(row, estimate.Text(1))
		}
		words.Table = append(words.Table, row)
	}
	return &Page{words, data{Comparison: c}}, nil
}

// ranking is one as a table, whose first row is its header.
type ranking struct {
	Title string
	Rows  [][]string
}

func rankingsOf(result *compare.Result) (rankings []ranking) {
	for i, r := range result.Rankings {
		column := result.Columns[i]
		shown := ranking{measureOf(traces.Definitions[traces.IndexOf(column.Metric)]).Title, [][]string{{"policy", cmp.Or(column.Unit, "mean"), "less the next"}}}
		for at, place := range r.Places {
			lessNext := ""
			if place.LessNext != nil {
				lessNext = place.LessNext.Text(column.Scale)
			}
			mean := written(float64(place.Mean)*column.Scale, 4)
			shown.Rows = append(shown.Rows, []string{fmt.Sprintf("%d. %s", at+1, place.Name), mean, lessNext})
		}
		rankings = append(rankings, shown)
	}
	return rankings
}

func flyTracks(ctx context.Context, scenario *scenarios.Scenario, settings compare.Settings, seed uint64, names []string) ([]track, error) {
	tracks := make([]track, len(settings.Arms))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(max(1, settings.Workers))
	for i, arm := range settings.Arms {
		workers.Go(func() error {
			lines := newTimelines(len(scenario.Plan.Roster().Drones), len(tracks), scenario.Duration)
			summary, err := scenario.Run(ctx, scenarios.Trial{Seed: seed, Arm: arm, Sink: lines, Detail: traces.Summary, Progress: settings.Progress})
			if err == nil {
				tracks[i] = lines.finish(names[i], &summary.Outcome)
			}
			return err
		})
	}
	return tracks, workers.Wait()
}
