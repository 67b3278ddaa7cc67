package place

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// entrant is a layout with its runs on the search's seeds.
type entrant struct {
	siting.Layout
	scenario *scenarios.Scenario
	runs     []*scenarios.Summary // by seed
}

// race flies layouts on more and more seeds, and drops the worst on the way.
type race struct {
	*Study
	start    *entrant
	entrants []*entrant // but the start
	flown    int        // runs
}

// run returns the best layout, which may be the start.
func (r *race) run(ctx context.Context, layouts []siting.Layout) (*entrant, error) {
	const finalists = 3
	for _, layout := range layouts {
		scenario, err := r.study.Chosen(r.assignments(layout.Poses)...)
		if err != nil {
			return nil, fmt.Errorf("a place that was found can't be flown: %w", err)
		}
		r.entrants = append(r.entrants, &entrant{Layout: layout, scenario: scenario})
	}
	field := slices.Clone(r.entrants)
	for _, round := range []struct{ seeds, kept int }{{r.SearchSeeds / 4, finalists + 2}, {r.SearchSeeds / 2, finalists}, {r.SearchSeeds, finalists}} {
		if err := r.extend(ctx, append([]*entrant{r.start}, field...), max(1, round.seeds)); err != nil {
			return nil, err
		}
		slices.SortStableFunc(field, r.order)
		field = field[:min(len(field), round.kept)]
	}
	if r.search.MayStay() {
		field = append([]*entrant{r.start}, field...)
	}
	chosen := slices.MinFunc(field, r.order)
	if math.IsInf(r.merit(chosen, r.SearchSeeds), -1) {
		return nil, options.Faultf("", 0, "--objective: %s applies to no run of %s; use another, such as throughput_mbps", r.objective.metric, r.start.scenario.Name)
	}
	if r.search.MayStay() && r.gain(chosen, r.start) < worthMoving {
		return r.start, nil
	}
	return chosen, nil
}

// worthMoving is the least gain for which anything moves.
const worthMoving = 0.005

// gain returns by what share an entrant's objective is better than another's, on the seeds that it has flown.
func (r *race) gain(e, over *entrant) float64 {
	base := r.merit(over, len(e.runs))
	return (r.merit(e, len(e.runs)) - base) / math.Abs(base)
}

// order puts first the entrants within the outage margin, by the objective, and then the others by their outage.
func (r *race) order(a, b *entrant) int {
	return cmp.Or(
		cmp.Compare(max(r.OutageMargin, r.addedOutage(a)), max(r.OutageMargin, r.addedOutage(b))),
		cmp.Compare(r.merit(b, len(b.runs)), r.merit(a, len(a.runs))))
}

// addedOutage returns an entrant's outage less the start's: the greater of what link budgets forecast and what runs show.
// A few runs either miss a rare long outage or make too much of it, so their worst is left out, and the forecast answers for those.
func (r *race) addedOutage(e *entrant) float64 {
	added := make([]float64, len(e.runs))
	for seed, run := range e.runs {
		added[seed] = run.Metrics[traces.IndexOf(outage)] - r.start.runs[seed].Metrics[traces.IndexOf(outage)]
	}
	if slices.Sort(added); len(added) >= 4 {
		added = added[:len(added)-1]
	}
	return max(stat.Mean(added, nil), e.AddedOutage(r.start.Forecast))
}

// merit returns the objective over an entrant's first seeds, signed so that more is better.
func (r *race) merit(e *entrant, seeds int) float64 {
	if mean := compare.Mean(figuresOf(e.runs[:seeds]), r.objective.metric); !math.IsNaN(mean) {
		return r.objective.sign * mean
	}
	return math.Inf(-1)
}

func figuresOf(runs []*scenarios.Summary) []compare.Figures {
	figures := make([]compare.Figures, len(runs))
	for i, run := range runs {
		figures[i] = compare.Figures{Metrics: run.Metrics, Ratios: run.Ratios}
	}
	return figures
}

// alternatives returns up to two layouts that show the trade: of those that do markedly better than the choice, the one with
// the least outage and the best of all. Where there aren't two, it adds the one with the least outage that improves on the start.
func (r *race) alternatives(chosen *entrant) (others []*entrant) {
	const marked = 0.02
	byOutage := func(a, b *entrant) int { return cmp.Compare(r.addedOutage(a), r.addedOutage(b)) }
	if better := slices.DeleteFunc(slices.Clone(r.entrants), func(e *entrant) bool { return !(r.gain(e, chosen) > marked) }); len(better) > 0 {
		best := slices.MaxFunc(better, func(a, b *entrant) int { return cmp.Compare(r.gain(a, chosen), r.gain(b, chosen)) })
		others = slices.Compact([]*entrant{slices.MinFunc(better, byOutage), best})
	}
	safer := slices.DeleteFunc(slices.Clone(r.entrants), func(e *entrant) bool {
		return !(r.gain(e, r.start) > marked) || r.addedOutage(e) > r.addedOutage(chosen)-UsualOutageMargin/10
	})
	if len(others) < 2 && len(safer) > 0 {
		others = append(others, slices.MinFunc(safer, byOutage))
	}
	return others
}

// extend brings each of a field up to so many of the search's seeds.
func (r *race) extend(ctx context.Context, field []*entrant, seeds int) error {
	done := len(r.start.runs)
	runs, err := r.fly(ctx, fmt.Sprintf("flying %d layouts", len(field)), field, r.start.scenario.Seed+seedOffset+uint64(done), seeds-done)
	for i := 0; i < len(field) && err == nil; i++ {
		field[i].runs = append(field[i].runs, runs[i]...)
	}
	return err
}

// fly returns the runs of a field, by entrant and seed.
func (r *race) fly(ctx context.Context, title string, field []*entrant, first uint64, seeds int) ([][]*scenarios.Summary, error) {
	step, end := r.Stage.Begin(title, len(field)*seeds)
	defer end()
	runs := make([][]*scenarios.Summary, len(field))
	for i := range runs {
		runs[i] = make([]*scenarios.Summary, seeds)
	}
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(max(1, r.Workers))
	for i := 0; i < len(field)*seeds && running.Err() == nil; i++ {
		workers.Go(func() error {
			which, seed := i%len(field), i/len(field)
			summary, err := field[which].scenario.Run(running, scenarios.Trial{Seed: first + uint64(seed), Arm: r.Arm})
			if err == nil {
				runs[which][seed] = &scenarios.Summary{Labels: summary.Labels, Caveats: summary.Caveats}
				runs[which][seed].Metrics, runs[which][seed].Ratios = summary.Metrics, summary.Ratios // and not each drone's
				step()
			}
			return err
		})
	}
	r.flown += len(field) * seeds
	return runs, cmp.Or(workers.Wait(), ctx.Err())
}
