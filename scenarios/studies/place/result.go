package place

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/coverage"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// Result is a search and its report. It doesn't depend on the number of workers.
type Result struct {
	Scenario string `json:"scenario"`
	scenarios.Labels
	Objective    string  `json:"objective"`
	OutageMargin float64 `json:"outage_margin_fraction"`
	Limits       Limits  `json:"limits"`

	Seeds []uint64 `json:"seeds"` // of Layouts, which the search didn't see
	// Layouts has the start, then the choice unless it is the start, then the ends of the trade between the objective and outage.
	Layouts []Reported `json:"layouts"`
	Chosen  int        `json:"chosen"` // among them
	// Shortlist has all that the search flew, the start first. Its figures chose the layout, and so flatter it.
	Shortlist       []Tried `json:"shortlist"`
	FirstSearchSeed uint64  `json:"first_search_seed"`
	Runs            int     `json:"runs"`

	Notes   []string `json:"notes"`
	Caveats []string `json:"caveats"`

	placed *scenarios.Scenario
	set    []string // what makes it of the start
}

// Limits is where the search looked, in metres.
type Limits struct {
	Min        geo.Point `json:"min"` // the heights are those for hovering
	Max        geo.Point `json:"max"`
	Clearance  float64   `json:"clearance_m"`
	Separation float64   `json:"separation_m"`
}

// Layout is the places of the nodes that move.
type Layout struct {
	Nodes []Node `json:"nodes"`
	// Covered is the share of the terminals' time in which some route would do, by link budgets.
	Covered float64 `json:"covered_fraction"`
}

// Node is a station or a surface in its place.
type Node struct {
	Name      string         `json:"name"`
	Position  geo.Point      `json:"position"`
	On        siting.Support `json:"on,omitempty"` // empty where it was at the start
	Azimuth   *float64       `json:"azimuth_deg"`  // nil if a gimbal turns it
	Elevation *float64       `json:"elevation_deg"`
}

// Reported is a layout on the seeds that the search didn't see. Its differences are from the start.
type Reported struct {
	Name string `json:"name"`
	Layout
	Metrics compare.Estimates `json:"metrics"`

	scenario *scenarios.Scenario
}

// Scenario returns the scenario with the nodes in these places.
func (r *Reported) Scenario() *scenarios.Scenario { return r.scenario }

// Tried is a layout on the search's seeds.
type Tried struct {
	Layout
	Seeds     int           `json:"seeds"`
	Objective traces.Figure `json:"objective"`
	Outage    traces.Figure `json:"outage_fraction"`
	Reported  int           `json:"-"` // its index in Layouts, or -1
}

func (r *race) layoutOf(e *entrant) Layout {
	layout := Layout{Covered: 1 - e.Unserved}
	for i, pose := range e.Poses {
		n := Node{Name: r.nodes[i].name, Position: geo.Point{pose.Position.X, pose.Position.Y, pose.Position.Z}, On: pose.On}
		if r.nodes[i].platform.Facing.Targets() == nil {
			n.Azimuth, n.Elevation = &pose.Azimuth, &pose.Elevation
		}
		layout.Nodes = append(layout.Nodes, n)
	}
	return layout
}

// report flies some layouts, of which the start is the first, on the scenario's seeds.
func (r *race) report(ctx context.Context, chosen *entrant, shown []*entrant) (*Result, error) {
	start, region := r.start.scenario, r.search.Region()
	runs, err := r.fly(ctx, "flying the scenario's seeds", shown, start.Seed, start.Seeds)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Scenario: start.Name, Labels: runs[0][0].Labels, Objective: r.objective.metric, OutageMargin: r.OutageMargin,
		Limits: Limits{geo.Point{region.Min.X, region.Min.Y, region.Min.Z}, geo.Point{region.Max.X, region.Max.Y, region.Max.Z}, r.Limits.Clearance, r.Limits.Separation},
		Chosen: slices.Index(shown, chosen), FirstSearchSeed: start.Seed + seedOffset, Runs: r.flown,
		Notes: append([]string{}, r.notes...), Caveats: []string{}, placed: chosen.scenario, set: r.assignments(chosen.Poses),
	}
	for seed := range start.Seeds {
		result.Seeds = append(result.Seeds, start.Seed+uint64(seed))
	}
	figures := make([][]compare.Figures, len(shown))
	for i := range shown {
		figures[i] = figuresOf(runs[i])
		for _, run := range runs[i] {
			result.Caveats = append(result.Caveats, run.Caveats...)
		}
	}
	slices.Sort(result.Caveats)
	result.Caveats = slices.Compact(result.Caveats)
	for i, estimates := range compare.Estimated(figures) {
		estimates.KeepValues(figures[i])
		name := fmt.Sprint("other ", i-result.Chosen)
		switch i {
		case 0:
			name = "start"
		case result.Chosen:
			name = "placed"
		}
		result.Layouts = append(result.Layouts, Reported{name, r.layoutOf(shown[i]), estimates, shown[i].scenario})
	}
	for _, e := range append([]*entrant{r.start}, r.entrants...) {
		mean := func(metric string) traces.Figure { return traces.Figure(compare.Mean(figuresOf(e.runs), metric)) }
		result.Shortlist = append(result.Shortlist, Tried{r.layoutOf(e), len(e.runs), mean(r.objective.metric), mean(outage), slices.Index(shown, e)})
	}
	r.judge(result)
	return result, nil
}

// judge says where the fresh seeds don't bear the search out. They never change its choice, or they too would flatter it.
func (r *race) judge(result *Result) {
	if result.Chosen == 0 {
		result.Notes = append(result.Notes, "No place that was flown is better than the start within the outage margin, so nothing has moved.")
		return
	}
	doubt := func(format string, args ...any) {
		result.Caveats = append(result.Caveats, fmt.Sprintf(format, args...))
	}
	metrics := result.Layouts[result.Chosen].Metrics
	if added := float64(metrics.Get(outage).Difference.Mean); added > r.OutageMargin {
		doubt("the outage is %.2g points above the start's, which is past the margin of %.2g; a few long outages can do that, "+
			"so check it with more --seeds, or lower --outage-margin, or allow other supports", 100*added, 100*r.OutageMargin)
	}
	if gain := metrics.Get(r.objective.metric).Difference; gain.Verdict == compare.Unknown {
		doubt("there are too few seeds to confirm a gain in %s; give --seeds %d", r.objective.metric, gain.SeedsNeeded)
	} else if !gain.Verdict.Clear() || r.objective.sign*float64(gain.Mean) < 0 {
		doubt("the seeds that the search didn't see show no clear gain in %s over the start", r.objective.metric)
	}
	if len(result.placed.Plan.City.Buildings()) != len(r.start.scenario.Plan.City.Buildings()) {
		doubt("the generated city leaves a node's plot empty, so its buildings differ from the start's")
	}
}

// Columns returns the metrics that a table of the layouts shows, the objective first.
func (r *Result) Columns() []compare.Column {
	return compare.ColumnsOf(r.Objective, outage, "throughput_mbps")
}

// Findings returns the notes, and what the choice gains.
func (r *Result) Findings() []string {
	before, after := r.Layouts[0].Metrics.Get(r.Objective).Mean, r.Layouts[r.Chosen].Metrics.Get(r.Objective).Mean
	if r.Chosen > 0 && before > 0 && !strings.HasSuffix(r.Objective, "_db") {
		return append(slices.Clone(r.Notes), fmt.Sprintf("The placed layout has %.2f times the start's %s.", after/before, r.Columns()[0].Phrase))
	}
	return slices.Clone(r.Notes)
}

// Map returns the coverage of the chosen layout, with the other reported places marked.
func (r *Result) Map(ctx context.Context) (*coverage.Map, error) {
	var settings coverage.Settings
	for i, layout := range r.Layouts {
		for k, n := range layout.Nodes {
			if n.Position == r.Layouts[r.Chosen].Nodes[k].Position {
				continue
			}
			label := r.Layouts[i].Name
			if len(layout.Nodes) > 1 {
				label += " " + n.Name
			}
			settings.Spots = append(settings.Spots, coverage.Spot{Label: label, Position: n.Position.Vec()})
		}
	}
	return coverage.NewMap(ctx, r.placed, settings)
}
