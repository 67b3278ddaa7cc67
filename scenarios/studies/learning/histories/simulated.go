package histories

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Simulated is the histories of a scenario's drones, as its learning keys size them.
type Simulated struct{ *scenarios.Scenario }

// The paper's split, in tenths of the samples.
const trainingTenths, validationTenths = 7, 3

// Scene returns the scenario's routes and the time between steps.
func (s Simulated) Scene() history.Scene {
	step, _, _ := s.HistorySize()
	return history.Scene{Routes: history.RoutesOf(control.Routes(s.Plan.Infrastructure(s.Seed), &s.Control.Probe)), Seconds: step.Seconds()}
}

// Lessons implements [Source], on seeds that no scenario can give.
func (s Simulated) Lessons(ctx context.Context, seed uint64, workers int) (*Lessons, error) {
	_, _, samples := s.HistorySize()
	first := learning.FirstTrainingSeed + sim.NewStream(seed, "histories").Uint64N(learning.FirstTrainingSeed)
	training, err := s.examples(ctx, first, samples*trainingTenths/10, workers)
	if err != nil {
		return nil, err
	}
	validation, err := s.examples(ctx, first+learning.FirstTrainingSeed, samples*validationTenths/10, workers)
	return &Lessons{
		Scene: s.Scene(), Horizon: 1, Training: training, Validation: validation,
		Description: fmt.Sprintf("%d simulated histories of %s", len(training), s.Name),
	}, err
}

// Test implements [Source], on the scenario's own seed and those after it.
func (s Simulated) Test(ctx context.Context, model *Trained, workers int) ([]history.Example, string, error) {
	scene := s.Scene()
	if err := model.Misfit(scene.Routes); err != nil {
		return nil, "", options.Faultf("", 0, "%s: %v; %s", s.Name, err, history.Remedy(model.Policy))
	}
	step, _, samples := s.HistorySize()
	examples, err := s.examples(ctx, s.Seed, samples*validationTenths/10, workers)
	which := fmt.Sprintf("%s from seed %d, in steps of %v", s.Name, s.Seed, step)
	if scene.Seconds != model.Seconds {
		which += fmt.Sprintf(", where the model learnt steps of %v", sim.Seconds(model.Seconds))
	}
	return examples, which, err
}

func (s Simulated) check() error {
	for _, node := range s.Plan.Infrastructure(s.Seed).Nodes {
		if !node.Still(0) {
			return options.Faultf("", 0, "%s: a model of a history needs stations and surfaces that stay in place, and %q moves or turns; give it a position and fixed angles", s.Name, node.Name)
		}
	}
	for i := range s.Plan.Drones {
		drone := &s.Plan.Drones[i]
		if !slices.ContainsFunc([]sim.Time{0, s.Duration / 3, s.Duration}, func(at sim.Time) bool {
			return drone.NewTrack(1).LegAt(at) != drone.NewTrack(2).LegAt(at)
		}) {
			return options.Faultf("", 0, "%s: drone %q flies the same way under every seed, so a model would be tested on the flight that it learnt; "+
				"give it a random mobility, such as random-waypoint", s.Name, drone.Name)
		}
	}
	return nil
}

// examples labels as many flights as would give count examples if a route always served, on seeds from first on.
func (s Simulated) examples(ctx context.Context, first uint64, count, workers int) ([]history.Example, error) {
	const sightingsPerSeed = 2048
	if err := s.check(); err != nil {
		return nil, err
	}
	step, steps, _ := s.HistorySize()
	flights := (count-1)/(steps-history.Window) + 1
	perSeed := len(s.Plan.Drones) * max(1, sightingsPerSeed/steps/len(s.Plan.Drones))
	found := make([][]history.Example, (flights-1)/perSeed+1)
	var group errgroup.Group
	group.SetLimit(max(1, workers))
	for i := range found {
		group.Go(func() error {
			if ctx.Err() == nil {
				found[i] = examplesOf(score.LabelFlights(s.Plan.World(), s.Plan.LinkModel(), first+uint64(i), min(perSeed, flights-i*perSeed), steps, step))
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	examples := slices.Concat(found...)
	if len(examples) == 0 {
		return nil, options.Faultf("", 0, "%s: no drone has a link for %d steps on end; see why with skybeam budget", s.Name, history.Window+1)
	}
	return examples[:min(count, len(examples))], nil
}

// examplesOf starts a history anew wherever no route serves.
func examplesOf(flights [][]score.Label) (examples []history.Example) {
	for _, flight := range flights {
		steps := make([]history.Step, 0, len(flight))
		for _, s := range flight {
			if s.Served {
				steps = append(steps, history.Step{Position: s.Position, Route: s.Best.Route, Beam: s.Best.Index})
			} else {
				examples, steps = appendExamples(examples, steps, history.Window, 1), steps[len(steps):]
			}
		}
		examples = appendExamples(examples, steps, history.Window, 1)
	}
	return examples
}
