package control

import (
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// loop is the controller of a link policy that knows only what it is told.
type loop struct {
	*Plant
	policy    policies.Link
	validator *policies.Validator
	site      *Site
	agents    []agent // by terminal
	due       *sim.Batch[*agent]
	preparing *parallel.Loop // over the observations; nil unless the policy is concurrent

	observations []policies.Observation
	decisions    []policies.Decision
	probing      []*agent
	sweeps       mac.Sweeps[*agent]
}

// agent is where one terminal stands with the policy.
type agent struct {
	*handover.Connection
	loop    *loop
	waiting bool               // for a decision, or for probes
	probed  bool               // its next observation brings their results
	heard   []policies.Reading // those that came through
	command beamCommand
}

func (*loop) Costs() Costs     { return Costs{Handover: handover.Procedure{}} }
func (*loop) Follow()          {}
func (*loop) Changed(int) bool { return false }
func (l *loop) Close() error   { return l.policy.Close() }

func (l *loop) Start(plant *Plant) {
	l.Plant, l.due, l.agents = plant, sim.NewBatch(plant.Clock, l.decide), make([]agent, len(plant.Connections))
	plant.MAC.Listener = l
	if policy, is := l.policy.(policies.Concurrent); is {
		l.preparing = plant.Pool.NewLoop(func(_, from, to int) {
			for i := from; i < to; i++ {
				policy.Prepare(&l.observations[i])
			}
		})
	}
	for i, connection := range plant.Connections {
		a := &l.agents[i]
		a.Connection, a.loop, a.command.agent = connection, l, a
		var period func()
		period = func() {
			rate := 0.0
			if a.Attached && l.Spec.Period == followCoherence {
				rate = a.Terminal.BeamRate(a.Route.Last, l.Clock.Now())
			}
			l.Clock.After(l.Spec.Period.at(rate, a.Attached), period)
			if !a.waiting {
				a.ask(false)
			}
		}
		l.Clock.After(0, period)
	}
}

// Admit implements [mac.ProbeListener].
func (l *loop) Admit(beam policies.Beam) bool {
	err := l.validator.CheckBeam(beam)
	if err != nil {
		l.fail("the link policy", err)
	}
	return err == nil
}

// Probed implements [mac.ProbeListener].
func (l *loop) Probed(terminal int) {
	a := &l.agents[terminal]
	if l.Link.flawless {
		a.heard = a.Heard()
		a.ask(true)
		return
	}
	l.Link.Send((*results)(a), l.Link.wait(a.Connection))
}

// results is a terminal's readings on their way to the controller.
type results agent

// Execute implements [Command]. Readings that don't get through look like probes that weren't heard.
func (r *results) Execute() {
	a, link := (*agent)(r), r.loop.Link
	a.heard = a.heard[:0]
	if link.survives(a.Connection) {
		for _, reading := range a.Heard() {
			if link.concerns(a.Connection, a.loop.Scratch.World.Routes[reading.Beam.Route]) {
				a.heard = append(a.heard, reading)
			}
		}
	}
	a.ask(true)
}

func (a *agent) ask(probed bool) {
	a.waiting, a.probed = true, probed
	a.loop.due.Add(a)
}

func (a *agent) observe(now sim.Time) policies.Observation {
	observation := policies.Observation{
		Drone: a.Terminal.Index, Now: now, Probed: a.probed, Attached: a.Attached, Serving: a.Commanded(),
		Report: a.loop.newestReport(a.Terminal, now), Queue: units.Bits(a.Demand().Backlog), Share: a.Share(),
	}
	if a.probed {
		observation.Heard = a.heard
	}
	return observation
}

// decide asks the policy about all terminals that are due at this instant, and sends its commands.
func (l *loop) decide(due []*agent) {
	if l.err != nil {
		return
	}
	now := l.Clock.Now()
	l.site.follow(now)
	l.observations = l.observations[:0]
	for _, a := range due {
		l.observations = append(l.observations, a.observe(now))
		l.Observer.Observed(&l.observations[len(l.observations)-1])
	}
	if l.preparing != nil {
		l.preparing.Run(len(due))
	}
	l.decisions = slices.Grow(l.decisions[:0], len(due))[:len(due)]
	clear(l.decisions)
	if err := l.policy.Decide(l.observations, l.decisions); err != nil {
		l.fail("the link policy", err)
		return
	}
	l.probing = l.probing[:0]
	for i, a := range due {
		if err := l.submit(a, &l.decisions[i]); err != nil {
			l.fail("the link policy", fmt.Errorf("for drone %q: %w", a.Terminal.Name, err))
			return
		}
	}
	l.sweeps.Each(l.probing, func(a *agent) (*mac.Cell, []policies.Beam) { return a.Cell(), a.command.Probes }, align)
	for _, a := range due {
		if a.waiting {
			l.Link.Send(&a.command, a.command.Latency)
		}
	}
}

// submit queues a decision for its station's processor.
func (l *loop) submit(a *agent, decision *policies.Decision) error {
	if err := l.validator.CheckDecision(decision); err != nil {
		return err
	}
	if !decision.Use && len(decision.Probes) == 0 && decision.Cost == (policies.Cost{}) && !a.probed {
		a.waiting = false
		return nil
	}
	a.command.fill(decision, l.compute(a.Cell(), decision.Cost))
	if len(decision.Probes) > 0 {
		l.probing = append(l.probing, a)
	}
	return nil
}

// align holds back decisions that order the same probes until the last of them is ready, so that one sweep serves all.
func align(alike []*agent) {
	var last sim.Time
	for _, a := range alike {
		last = max(last, a.command.Latency)
	}
	for _, a := range alike {
		a.command.Latency = last
	}
}
