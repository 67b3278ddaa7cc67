package place

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Settings says what to move, and what for.
type Settings struct {
	Move []string
	// Objective is a metric. If it is empty, that is the shadowed throughput where
	// only surfaces move and there are shadows, and else [compare.Lead].
	Objective string
	Arm       scenarios.Arm // what it leaves nil comes from the scenario

	On         []siting.Support // if empty, those that fit each node's mount
	KeepFacing bool
	Limits     siting.Limits
	// OutageMargin is how far the outage may rise above the start's, as a share of the time.
	OutageMargin float64

	SearchSeeds int // on which the last few layouts are flown; the link budgets' samples grow with it
	Workers     int
	Stage       siting.Stage // may be nil
}

// The defaults of [Settings].
const (
	UsualOutageMargin = 0.001
	UsualSearchSeeds  = 16
)

const (
	// The link budgets get so many samples for each of the search's seeds, up to a most.
	samplesPerSeed, mostSamples = 625, 40_000
	reserve                     = 6 // dB
	// seedOffset takes the search's seeds past any that the scenario can be given.
	seedOffset = 1_000_000
)

// Study is a search that has been checked, and is ready to run.
type Study struct {
	Settings
	study     *scenarios.Study
	start     *scenarios.Scenario
	nodes     []node // that move
	objective objective
	search    *siting.Search
	notes     []string
}

// New checks a search. start is the study's scenario, as [scenarios.Study.Chosen] returns it. All that is wrong comes as an [options.Fault].
func New(study *scenarios.Study, start *scenarios.Scenario, settings Settings) (*Study, error) {
	s := &Study{Settings: settings, study: study, start: start}
	if start.Radio.Channel.Name == "ray-traced" {
		return nil, options.Faultf("", 0, "%s has ray-traced paths, which hold only for the places that were traced; place with radio.channel: geometric, then trace again", start.Name)
	}
	var err error
	if s.nodes, err = nodesCalled(start, settings.Move); err != nil {
		return nil, err
	}
	problem := siting.Problem{
		Plan: &start.Plan, Duration: start.Duration, Seed: start.Seed + seedOffset, Samples: min(mostSamples, samplesPerSeed*settings.SearchSeeds), Reserve: reserve,
		Limits: settings.Limits, Margin: settings.OutageMargin, Workers: settings.Workers, Stage: settings.Stage,
	}
	for _, n := range s.nodes {
		mover, err := n.mover(&settings)
		if err != nil {
			return nil, err
		}
		problem.Movers = append(problem.Movers, mover)
	}
	return s, s.aim(problem)
}

// aim settles the objective, and samples the flights for it.
func (s *Study) aim(problem siting.Problem) (err error) {
	movesStation, lead := s.nodes[0].station, compare.Lead(s.start, []scenarios.Arm{s.Arm}, false)
	usual := shadowedThroughput
	if movesStation {
		usual = lead
	}
	if s.objective, err = objectiveCalled(cmp.Or(s.Objective, usual)); err != nil {
		return err
	}
	if s.objective.metric == shadowedThroughput && movesStation {
		return options.Faultf("", 0, "--objective: moving the station %q changes what is shadowed, so %s would compare different times; use %s", s.nodes[0].name, shadowedThroughput, lead)
	}
	problem.Goal = s.objective.goal
	if s.search = siting.New(problem); s.objective.metric != shadowedThroughput || s.search.Shadowed() >= compare.LeastShadow {
		return nil
	}
	lack := fmt.Sprintf("%s is shadowed for %.2g%% of the time, which is too little to judge a place by", s.start.Name, 100*s.search.Shadowed())
	if s.Objective != "" {
		return options.Faultf("", 0, "--objective: %s; use %s", lack, lead)
	}
	s.Objective, s.notes = lead, append(s.notes, fmt.Sprintf("%s, so the objective is %s.", lack, lead))
	return s.aim(problem)
}

// assignments returns each key=value that makes a layout of the start.
func (s *Study) assignments(poses []siting.Pose) (set []string) {
	for i, n := range s.nodes {
		set = append(set, n.assignments(poses[i], s.search.Turns(i))...)
	}
	// The origin may have come from a position that is now in metres.
	if origin := s.start.City.Origin; origin != nil && len(set) > 0 {
		set = append(set, fmt.Sprintf("city.origin={lat: %v, lon: %v}", origin.Lat, origin.Lon))
	}
	return set
}

// Run searches. It fails with an [options.Fault] if a node has nowhere to go, or the objective doesn't apply.
func (s *Study) Run(ctx context.Context) (*Result, error) {
	layouts, start, err := s.search.Shortlist(ctx)
	if err != nil {
		return nil, err
	}
	r := &race{Study: s, start: &entrant{Layout: start, scenario: s.start}}
	chosen, err := r.run(ctx, layouts)
	if err != nil {
		return nil, err
	}
	shown := []*entrant{r.start}
	for _, e := range append([]*entrant{chosen}, r.alternatives(chosen)...) {
		if !slices.Contains(shown, e) {
			shown = append(shown, e)
		}
	}
	return r.report(ctx, chosen, shown)
}
