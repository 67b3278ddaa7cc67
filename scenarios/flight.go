package scenarios

import (
	"cmp"
	"errors"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
	"github.com/skybeam-sim/skybeam/traces/tracefile"
)

// Flight is a run that is under way on some scheduler.
type Flight struct {
	network   *entities.Network
	collector *traces.Collector
	trace     *tracefile.Writer // nil unless the trial asks for one
	clock     sim.Scheduler
	summary   Summary
	scenario  *Scenario
	guest     *sim.Guest // nil on a kernel of its own
}

// Start builds a run on a host's scheduler, with the host's present time as
// its time 0. The host decides how long it lasts, so the scenario's duration
// and the trial's Progress play no part. Call [Flight.Finish] when the host stops.
func (s *Scenario) Start(trial Trial, host sim.Scheduler) (*Flight, error) {
	g := sim.NewGuest(host)
	flight, err := s.start(trial, g, 0)
	if err == nil {
		flight.guest = g
	}
	return flight, err
}

// start builds a run that will last until some time, or 0 if that is not known.
func (s *Scenario) start(trial Trial, clock sim.Scheduler, end sim.Time) (*Flight, error) {
	if slot := s.wasted(trial.Arm); slot != nil {
		return nil, options.Faultf("", 0, "%s: %s", s.Name, slot.Unused)
	}
	chosen := s.Complete(trial.Arm)
	f := &Flight{scenario: s, clock: clock, collector: traces.NewCollector(s.Plan.Roster()), summary: Summary{Scenario: s.Name, Seed: trial.Seed, Labels: s.labelsOf(chosen)}}
	sink, err := f.openSinks(s, &trial, chosen)
	if err != nil {
		return nil, err
	}
	f.network, err = entities.NewNetwork(&s.Plan, entities.Setup{
		Seed: trial.Seed, Link: configOf(chosen.Link), Precoder: configOf(chosen.Precoder), Trajectory: configOf(chosen.Trajectory), Scheduler: chosen.Scheduler,
		Labels: f.summary.Labels, Sink: sink, Detail: trial.detail(), LabelHook: trial.LabelHook, Workers: trial.Workers, End: end,
	}, clock)
	if err != nil {
		f.discardTrace()
		return nil, err
	}
	return f, nil
}

func configOf[T any](choice *options.Choice[T]) T { return cmp.Or(choice, &options.Choice[T]{}).Config }

// Err returns a policy's failure or the trace's, after which there is no point in going on.
func (f *Flight) Err() error {
	if f.trace != nil && f.network.Err() == nil {
		return f.trace.Err()
	}
	return f.network.Err()
}

// caveats returns those of the run so far.
func (f *Flight) caveats() []string {
	return append(f.scenario.caveatsAfter(f.clock.Now()), f.network.Caveats()...)
}

func (f *Flight) discardTrace() {
	if f.trace != nil {
		f.trace.Discard()
	}
}

// Finish ends the run at the scheduler's present time, closes its policies and
// returns its summary. Call it once. The run's events that a host still holds then do nothing.
func (f *Flight) Finish() (*Summary, error) { return f.finish(nil) }

func (f *Flight) finish(interruption error) (*Summary, error) {
	defer f.discardTrace()
	if f.guest != nil {
		f.guest.Leave()
	}
	if err := errors.Join(f.network.Close(), interruption); err != nil {
		return nil, err
	}
	f.summary.Caveats, f.summary.Outcome = f.caveats(), f.collector.Outcome()
	if f.trace != nil {
		if err := f.trace.Commit(f.clock.Now(), f.summary.Caveats); err != nil {
			return nil, err
		}
	}
	return &f.summary, nil
}
