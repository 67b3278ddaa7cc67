package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/traces"
)

// mostBaselines is how many of the first arms a page offers as the baseline, since each adds a difference for every other.
const mostBaselines = 12

type comparisonData struct {
	World     world               `json:"world"`
	Seed      uint64              `json:"seed"`
	Tracks    []track             `json:"tracks"` // by arm
	Measures  []measure           `json:"measures"`
	Means     map[string]armChart `json:"means"`     // by metric
	Baselines []baseline          `json:"baselines"` // by arm; none if there is only one
}

// baseline is the other arms held against one.
type baseline struct {
	Name        string              `json:"name"`
	Verdict     []string            `json:"verdict"`
	Table       [][]string          `json:"table"`       // the differences in the ranked metrics and outage, with a header
	Differences map[string]armChart `json:"differences"` // by metric
}

// OfComparison returns the page of the result that some settings gave. For its timelines it flies the first seed again under each arm.
func OfComparison(ctx context.Context, scenario *scenarios.Scenario, settings compare.Settings, result *compare.Result) (*Page, error) {
	_, names := result.Names()
	tracks, err := flyTracks(ctx, scenario, settings, result.Seeds[0], names)
	if err != nil {
		return nil, err
	}
	c := &comparisonData{World: worldOf(scenario), Seed: result.Seeds[0], Tracks: tracks, Means: map[string]armChart{}, Baselines: []baseline{}}
	judged := judgedBy(result)
	c.Measures = slices.Clone(judged)
	for _, m := range measuresWhere("", func(metric int) bool {
		return !slices.ContainsFunc(judged, func(m measure) bool { return m.Name == traces.Definitions[metric].Name }) &&
			slices.ContainsFunc(result.Arms, func(arm compare.Arm) bool { return isFinite(float64(arm.Metrics[metric].Mean)) })
	}) {
		m.Headline = false
		c.Measures = append(c.Measures, m)
	}
	words := text{
		Title: result.Scenario, Verdict: result.Verdict, Caveats: slices.Concat(result.Caveats, result.Notes), Rankings: rankingsOf(result),
		Table: [][]string{slices.Concat([]string{"mean [95% interval]"}, names, []string{"metric"})},
		Subtitle: fmt.Sprintf("%s for %v, %s; every policy meets the same flights",
			scenario.Terminals(), scenario.Duration, numeral.Count(len(result.Seeds), "seed")),
	}
	for _, m := range c.Measures {
		row := []string{figure.Titled(m.Title, m.Unit)}
		for _, arm := range result.Arms {
			row = append(row, arm.Metrics.Get(m.Name).Text(m.Scale))
		}
		words.Table, c.Means[m.Name] = append(words.Table, append(row, m.Name)), chartOfArms(result.Arms, names, m, false)
	}
	for arm := 0; arm < min(len(names), mostBaselines) && len(names) > 1; arm++ {
		c.Baselines = append(c.Baselines, baselineOf(result, arm, c.Measures))
	}
	return &Page{words, data{Comparison: c}}, nil
}

// judgedBy returns the metrics of the result's table, and outage.
func judgedBy(result *compare.Result) (measures []measure) {
	for _, column := range append(slices.Clone(result.Columns), compare.ColumnsOf("outage_fraction")...) {
		if !slices.ContainsFunc(measures, func(m measure) bool { return m.Name == column.Metric }) {
			measures = append(measures, tabulated(column))
		}
	}
	return measures
}

func baselineOf(result *compare.Result, arm int, measures []measure) baseline {
	other := result.Against(arm)
	_, names := other.Names()
	b := baseline{Name: names[0], Verdict: other.Verdict, Table: [][]string{{"less " + names[0]}}, Differences: map[string]armChart{}}
	for _, name := range names[1:] {
		b.Table = append(b.Table, []string{name})
	}
	for _, m := range measures {
		if b.Differences[m.Name] = chartOfArms(other.Arms, names, m, true); m.Headline {
			b.Table[0] = append(b.Table[0], figure.Titled(m.Title, m.Unit))
			for i := 1; i < len(names); i++ {
				b.Table[i] = append(b.Table[i], other.Arms[i].Metrics.Get(m.Name).Difference.Text(m.Scale))
			}
		}
	}
	return b
}

// ranking is one as a table, whose first row is its header.
type ranking struct {
	Title, Summary string
	Rows           [][]string
}

func rankingsOf(result *compare.Result) (rankings []ranking) {
	for i, r := range result.Rankings {
		m := tabulated(result.Columns[i])
		shown := ranking{figure.Titled(m.Title, m.Unit), r.Summary + ".", [][]string{{"rank", "policy", "mean [95% interval]"}}}
		for at, place := range r.Places {
			best, worst := r.Ranks(at)
			rank := strconv.Itoa(best)
			if worst > best {
				rank += "–" + strconv.Itoa(worst)
			}
			shown.Rows = append(shown.Rows, []string{rank, place.Name, result.Arms[place.Arm].Metrics.Get(m.Name).Text(m.Scale)})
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
