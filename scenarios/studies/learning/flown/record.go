package flown

import (
	"context"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

var probing = options.Defaults[gru.Probing]()

// world is one run to be flown.
type world struct {
	scenario *scenarios.Scenario
	seed     uint64
}

// Pilot returns a link policy that runs gru's code, and shows watch its steps unless that is nil.
type Pilot func(watch func(*gru.Step)) policies.LinkConfig

// PilotOf returns gru with a model, or for nil its twin.
func PilotOf(model *gru.Model) Pilot {
	return func(watch func(*gru.Step)) policies.LinkConfig {
		return &gru.Policy{Model: model, Probing: probing, Watch: watch}
	}
}

// fly runs the world. It hands keep each stretch of a drone's steps, labelled and valid only during the call.
func (w world) fly(ctx context.Context, pilot Pilot, keep func(drone int, moments []moment)) (*scenarios.Summary, error) {
	link := &options.Choice[policies.LinkConfig]{Name: gru.Name, Label: gru.Name}
	trial := scenarios.Trial{Seed: w.seed, Arm: scenarios.Arm{Link: link}}
	if keep == nil {
		link.Config = pilot(nil)
		return w.scenario.Run(ctx, trial)
	}
	const mostMoments = 1 << 18 // in all, so that memory doesn't grow with the run
	drones := len(w.scenario.Plan.Roster().Drones)
	r := &recorder{diaries: make([]diary, drones), stretch: min(4096, max(64, mostMoments/drones)), keep: keep}
	link.Config, trial.LabelHook = pilot(r.watch), r.label
	summary, err := w.scenario.Run(ctx, trial)
	for drone := range r.diaries {
		r.flush(drone)
	}
	return summary, err
}

// moment is one step of the network beside the truth.
type moment struct {
	gru.Step
	// The serving route's best beam at the step and at the next period's start.
	best, nextBest sighting
	// The efficiency of the serving route and of the rival, when the next step is due.
	efficiency [2]float64
	valued     bool
	label
}

type sighting struct {
	beam   int
	taken  bool
	usable bool
}

func (m *moment) spot(s sighting) r2.Vec { return m.Serving.Spot(policies.Beam{Index: s.beam}) }

// recorder pairs the policy's steps with the truth, which the policy never sees.
type recorder struct {
	diaries []diary
	stretch int
	keep    func(drone int, moments []moment)
}

type diary struct {
	moments []moment
	latest  oracle.Prospect // of the serving route, at the last observation
}

func (r *recorder) label(seen *policies.Observation, truth oracle.Truth) {
	d := &r.diaries[seen.Drone]
	d.latest = truth.Prospect(seen.Serving.Route)
	if len(d.moments) == 0 {
		return
	}
	m := &d.moments[len(d.moments)-1]
	late, allowed := seen.Now-m.NextAt, max(sim.Microsecond, (m.NextAt-m.At)/2)
	if seen.Probed && late < 0 || m.valued && late > allowed {
		return
	}
	serving := d.latest
	if m.Serving.Index != seen.Serving.Route {
		serving = truth.Prospect(m.Serving.Index)
	}
	if !m.nextBest.taken {
		m.nextBest = sighting{serving.Beam.Index, true, serving.Efficiency > 0 && max(late, -late) <= allowed}
	}
	m.efficiency[0], m.valued = serving.Efficiency, true
	if m.Rival != nil {
		m.efficiency[1] = truth.Prospect(m.Rival.Index).Efficiency
	}
}

func (r *recorder) watch(step *gru.Step) {
	d := &r.diaries[step.Drone]
	if len(d.moments) == r.stretch {
		r.flush(step.Drone)
	}
	best := sighting{d.latest.Beam.Index, true, d.latest.Efficiency > 0 && d.latest.Beam.Route == step.Serving.Index}
	d.moments = append(d.moments, moment{Step: *step, best: best})
}

func (r *recorder) flush(drone int) {
	d := &r.diaries[drone]
	if last := len(d.moments) - 1; last >= 0 && !d.moments[last].valued {
		d.moments = d.moments[:last]
	}
	if len(d.moments) > 0 {
		labelBeams(d.moments)
		labelHandoffs(d.moments)
		r.keep(drone, d.moments)
	}
	d.moments = d.moments[:0]
}
