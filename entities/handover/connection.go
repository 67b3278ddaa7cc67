package handover

import (
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Config is what all of a run's connections share.
type Config struct {
	Clock sim.Scheduler
	Spec
	Failure LinkFailure
	Rule    Rule
	// Emit is handed the events of handoffs and failures.
	Emit func(traces.Event)
	// Resumed and Failed are told that a terminal's interruption has ended, or that its link has failed.
	// Its link must then be evaluated again.
	Resumed, Failed func(terminal int)

	connections []*Connection // by terminal
}

// Connection is the state of one terminal's connection to the network.
type Connection struct {
	*mac.Account
	config *Config

	established bool // its route has carried data since it was taken
	handingOver bool
	recovering  bool // from a link failure, so attaching takes longer and T310 is idle
	accessed    bool // it has ever had a usable link

	lastStation *world.Station // that last carried its data
	left        *world.Route   // by the last handover
	leftAt      sim.Time

	qIn                float64 // as a ratio
	interruption, t310 sim.Timer
	indications        sim.Timer  // runs while N310 or N311 are counted
	lapse              *sim.Timer // runs while a backhaul is down; nil for other terminals
}

// New returns the connection of a terminal that has no route yet. It must be called in the order of the terminals.
func New(account *mac.Account, config *Config) *Connection {
	c := &Connection{Account: account, config: config, qIn: config.Failure.QIn.Ratio()}
	c.interruption = *sim.NewTimer(config.Clock, func() {
		c.Interrupted = false
		config.Resumed(c.Terminal.Index)
	})
	c.t310 = *sim.NewTimer(config.Clock, c.fail)
	c.indications = *sim.NewTimer(config.Clock, c.toggleT310)
	if c.Terminal.Relay != nil {
		c.lapse = sim.NewTimer(config.Clock, c.silenceRelay)
	}
	config.connections = append(config.connections, c)
	return c
}

// Established reports whether the terminal's route has carried data since it was taken.
func (c *Connection) Established() bool { return c.established }

// Accessed reports whether the terminal has ever had a usable link.
func (c *Connection) Accessed() bool { return c.accessed }

// Serve puts a beam of a route to use, and reports whether that is a change. The link must then be evaluated again.
// No station but its donor takes a backhaul, which then stays as it was.
func (c *Connection) Serve(r *world.Route, beam policies.Beam, config world.BeamConfig) (changed bool) {
	if !c.Terminal.MayUse(r) {
		return false
	}
	sameRoute := c.Attached && r == c.Route
	if sameRoute && config == c.Config {
		return false
	}
	if c.Steer(beam, config); sameRoute {
		c.Resteered()
		return true
	}
	if c.accessed && r != c.Route {
		c.startHandover(r)
	}
	c.interrupt(c.config.Rule.Interruption(c, r))
	c.established = false
	c.Attach(r)
	return true
}

// Park moves a terminal that no route reaches to another cell, with no route.
func (c *Connection) Park(cell *mac.Cell) {
	c.established = false
	c.Detach()
	c.MoveTo(cell)
}

func (c *Connection) interrupt(pause sim.Time) {
	if c.Interrupted = pause > 0; c.Interrupted {
		c.interruption.Set(pause)
	} else {
		c.interruption.Stop()
	}
}

func (c *Connection) emit(kind traces.Kind, route *world.Route, from int) {
	c.config.Emit(traces.Event{Kind: kind, At: c.config.Clock.Now(), Drone: c.Terminal.Index, Route: route.Index, From: from})
}

func (c *Connection) startHandover(to *world.Route) {
	now := c.config.Clock.Now()
	c.endHandover(traces.HandoffFailed)
	c.handingOver = true
	c.emit(traces.HandoffStarted, to, c.Route.Index)
	if to == c.left && now-c.leftAt <= c.config.PingPong {
		c.emit(traces.PingPong, to, 0)
	}
	c.left, c.leftAt = c.Route, now
}

func (c *Connection) endHandover(outcome traces.Kind) {
	if c.handingOver {
		c.handingOver = false
		c.emit(outcome, c.Route, 0)
	}
}

// Review draws the consequences of a new evaluation of the link.
func (c *Connection) Review() {
	if c.lapse != nil {
		c.reviewBackhaul()
	}
	switch usable, failure := c.Usable(), &c.config.Failure; {
	case usable && !c.established:
		c.endHandover(traces.HandoffCompleted)
		c.established, c.accessed, c.recovering, c.lastStation = true, true, false, c.Route.Station
		c.t310.Stop()
		c.indications.Stop()
	case c.t310.Running():
		c.count(usable && c.SINR >= c.qIn, failure.N311)
	default:
		c.count(!usable && c.OnAir() && c.accessed && !c.recovering, failure.N310)
	}
}
