package control

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Command is a policy's decision on its way to the network: a terminal's beam and probes, or a front end's pattern.
type Command interface {
	// Execute carries it out, as it arrives.
	Execute()
}

// beamCommand is a link policy's decision for one terminal.
type beamCommand struct {
	Outcome
	agent    *agent
	underway bool // from the station to the terminal
	// staged and set are phases of the policy's own for a surface: on their way, and in use.
	staged, set []complex64
	version     int // of set
}

// fill takes a valid decision, and copies any phases that it has.
func (c *beamCommand) fill(decision *policies.Decision, latency sim.Time) {
	c.Decision, c.Latency = *decision, latency
	if route := decision.Beam.Route; decision.Phases != nil {
		c.staged = c.agent.loop.Scratch.World.Routes[route].RoundPhases(c.staged[:0], decision.Phases)
		c.Beam, c.Phases = policies.Beam{Route: route, Index: policies.OwnPhases}, nil
	}
}

// Execute implements [Command].
func (c *beamCommand) Execute() {
	a, l := c.agent, c.agent.loop
	if !l.Link.flawless && !c.arrives() {
		return
	}
	c.Before = a.Serving()
	c.Changed = c.Use && c.serve()
	l.Observer.Decided(a.Terminal.Index, &c.Outcome)
	if c.Changed {
		l.Refresh(a.Served())
	}
	if a.Attached && (c.Use || len(c.Probes) == 0) {
		l.Observer.Judge(a.Terminal.Index)
	}
	if len(c.Probes) == 0 {
		a.RestoreSurface(0)
		a.waiting = false
		return
	}
	if c.Pause > 0 {
		a.RestoreSurface(0)
		l.Link.Send((*pausedProbes)(c), c.Pause)
		return
	}
	// Probes that follow on at once are one sweep, which gives the surface back once a period.
	a.RestoreSurface(l.Spec.Period.at(0, false))
	a.Order(c.Probes)
}

// pausedProbes is what is left of a command while its probes wait.
type pausedProbes beamCommand

// Execute implements [Command].
func (c *pausedProbes) Execute() { c.agent.Order(c.Probes) }

// arrives reports whether the command can be carried out now. One that changes the terminal's route
// must first reach it, since it has to turn its own beam. If that fails, only the probes are left of it.
func (c *beamCommand) arrives() bool {
	a, link := c.agent, c.agent.loop.Link
	if !c.Use || a.Attached && (link.conditional || c.Beam.Route == a.Commanded().Route) {
		c.underway = false
		return true
	}
	if wait := link.wait(a.Connection); wait > 0 && !c.underway {
		c.underway, c.Latency = true, c.Latency+wait
		link.Send(c, wait)
		return false
	}
	if c.underway = false; !link.concerns(a.Connection, a.loop.Scratch.World.Routes[c.Beam.Route]) || !link.survives(a.Connection) {
		c.Use = false
		a.loop.Observer.Lost(a.Terminal.Index, c.Beam.Route)
	}
	return true
}

func (c *beamCommand) serve() (changed bool) {
	l := c.agent.loop
	if c.Beam.Index != policies.OwnPhases {
		return l.serve(c.agent.Connection, c.Beam)
	}
	if !slices.Equal(c.staged, c.set) {
		c.staged, c.set = c.set, c.staged
		c.version++
	}
	r := l.Scratch.World.Routes[c.Beam.Route]
	return c.agent.Serve(r, c.Beam, world.BeamConfig{Weights: &c.set, Version: c.version, Chain: r.ChainPattern(l.Clock.Now())})
}
