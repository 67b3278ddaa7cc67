package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Rerun is a recorded world flown again. Its summary is that of a fresh run.
type Rerun struct {
	Analysis
	Recorded   Recorded       `json:"recorded"`
	Difference traces.Metrics `json:"difference"` // the new metrics less the recorded ones
	// FirstDifference is nil if all the decisions that were compared are the same.
	FirstDifference *Divergence `json:"first_difference"`
	// RoutesOnly is set if one of the runs is recorded as a summary, so that only changes of route could be compared.
	RoutesOnly bool `json:"first_difference_of_routes_only"`
}

// Recorded is the gist of the run in a trace.
type Recorded struct {
	scenarios.Labels
	Fingerprint string         `json:"fingerprint"`
	Caveats     []string       `json:"caveats"`
	Metrics     traces.Metrics `json:"metrics"`
}

// Refly flies the recorded world under a trial's policies, or the recorded ones
// where it gives none, and answers the query for both runs. The trial's Seed
// is not read. A world that this program no longer makes is an [options.Fault],
// but a trace of the earlier model flies under the present one, with a caveat, as long as its drones fly as they did.
func (t *Trace) Refly(ctx context.Context, trial scenarios.Trial, query Query) (*Rerun, error) {
	scenario, err := t.World()
	if err != nil {
		return nil, err
	}
	if trial.Arm, err = t.complete(scenario, trial.Arm); err != nil {
		return nil, err
	}
	live, err := t.newAnalyser(query, SourceOf(&scenario.Plan, trial.Detail))
	if err != nil {
		return nil, err
	}
	defer live.discard()
	world := newOutline(t.Duration)
	recorded, err := t.Analyse(ctx, Query{From: query.From, To: query.To, Drone: query.Drone}, world)
	if err != nil {
		return nil, err
	}
	caveats, err := t.checkWorld(ctx, scenario, world)
	if err != nil {
		return nil, err
	}
	rerun := &Rerun{
		Recorded:   Recorded{recorded.Labels, recorded.Fingerprint, recorded.Caveats, recorded.Metrics},
		RoutesOnly: min(t.Detail, cmp.Or(trial.Detail, traces.Changes)) == traces.Summary,
	}
	if err := t.fly(ctx, scenario, trial, live, rerun); err != nil {
		return nil, err
	}
	rerun.Caveats = append(rerun.Caveats, caveats...)
	for i, value := range rerun.Metrics {
		rerun.Difference = append(rerun.Difference, value-recorded.Metrics[i])
	}
	return rerun, nil
}

func (t *Trace) fly(ctx context.Context, scenario *scenarios.Scenario, trial scenarios.Trial, live *analyser, rerun *Rerun) error {
	var unread error
	filter := changeFilter{Part: live.Part, routesOnly: rerun.RoutesOnly}
	next, stop := iter.Pull(t.changes(ctx, filter, &unread))
	defer stop()
	decisions := &matcher{next: next}
	filter.found = decisions.match
	sinks := traces.Tee{live.sink, &filter}
	if trial.Sink != nil {
		sinks = append(sinks, trial.Sink)
	}
	trial.Seed, trial.Sink = t.Seed, sinks
	summary, err := scenario.Run(ctx, trial)
	if err != nil {
		return err
	}
	rerun.FirstDifference = decisions.finish(&t.Cast)
	if err := errors.Join(unread, ctx.Err()); err != nil {
		return err
	}
	analysis, err := live.finish(summary)
	if err == nil {
		rerun.Analysis = *analysis
	}
	return err
}

// complete fills an arm's empty slots with the recorded policies.
func (t *Trace) complete(world *scenarios.Scenario, arm scenarios.Arm) (scenarios.Arm, error) {
	var faults []error
	for _, slot := range scenarios.Slots {
		inWorld := slot == scenarios.SchedulerSlot && world.Plan.Lends() && !t.Bundle.Scheduler.Privileged
		if _, given := arm.Policy(slot); given || inWorld || t.Label(slot.Name) == "" {
			continue
		}
		if policy, err := t.recordedPolicy(slot); err != nil {
			faults = append(faults, err)
		} else {
			arm = arm.With(policy)
		}
	}
	return arm, errors.Join(faults...)
}

func (t *Trace) recordedPolicy(slot *scenarios.Slot) (policy scenarios.Policy, err error) {
	label := t.Label(slot.Name)
	switch part := slot.Part(&t.Bundle); {
	case part.Privileged:
		return policy, options.Faultf(t.Path, 0, "was flown with the %s %q, and a trace never starts a program; give --%[1]s too", slot.Name, label)
	case part.YAML == "":
		return policy, options.Faultf(t.Path, 0, "was flown with the %s %q, which has no keys to record; give --%[1]s too", slot.Name, label)
	}
	if policy, err = slot.Unpack(&t.Bundle, t.Path+" (its "+slot.Name+")", t.folder); err != nil {
		return policy, fmt.Errorf("%w\nor give --%s", err, slot.Name)
	}
	policy.Label = label
	return policy, nil
}
