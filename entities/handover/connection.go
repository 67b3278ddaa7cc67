package handover

import (
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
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

	established bool         // its route has carried data since it was taken
	handingOver *world.Route // the target of the handover under way
	next        target       // what a second chain is setting up; its route is nil if nothing
	prepared    *sim.Timer
	lostAt      sim.Time
	carrying    bool // as last reviewed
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
	if config.Chains() > 1 {
		c.prepared = sim.NewTimer(config.Clock, c.takeNext)
	}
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

// Accessing reports whether the terminal has yet to get a usable link, since the start or since its last failure.
func (c *Connection) Accessing() bool { return !c.accessed || c.recovering }

// Serve puts a beam of a route to use, and reports whether that is a change. The link must then be evaluated again.
// No station but its donor takes a backhaul, which then stays as it was.
func (c *Connection) Serve(r *world.Route, beam policies.Beam, config world.BeamConfig) (changed bool) {
	if !c.Terminal.MayUse(r) {
		return false
	}
	if r == c.next.route {
		c.next.beam, c.next.config = beam, config
		return false
	}
	changed = c.abandonNext()
	sameRoute := c.Attached && r == c.Route
	if sameRoute && config == c.Config {
		return changed
	}
	if sameRoute {
		c.Steer(beam, config)
		c.Resteered()
		return true
	}
	if c.accessed && r != c.Route {
		c.startHandover(r)
	}
	if pause := c.config.Rule.Interruption(c, r); pause > 0 && c.config.Chains() > 1 && c.Usable() {
		c.prepare(target{r, beam, config}, pause)
	} else {
		c.take(target{r, beam, config}, pause)
	}
	return true
}

// take leaves the serving route, if there is one, for another that carries nothing for a pause.
func (c *Connection) take(to target, pause sim.Time) {
	c.Steer(to.beam, to.config)
	c.interrupt(pause)
	c.established, c.lostAt = false, c.config.Clock.Now()+pause
	c.leaveFor(to.route.Station)
	c.Attach(to.route)
}

// leaveFor loses the data that waits for the terminal, if that is the rule and its data has been at another station.
func (c *Connection) leaveFor(station *world.Station) {
	if c.config.Loses() && c.accessed && station.Root() != c.Cell().Station.Root() {
		c.Discard()
	}
}

// LostAt returns when a link that is on the air was last usable, or came on the air.
func (c *Connection) LostAt() sim.Time { return c.lostAt }

// Park moves a terminal that no route reaches to another cell, with no route.
func (c *Connection) Park(cell *mac.Cell) {
	c.established = false
	c.leaveFor(cell.Station)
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
	c.handingOver = to
	c.emit(traces.HandoffStarted, to, c.Route.Index)
	if to == c.left && now-c.leftAt <= c.config.PingPong {
		c.emit(traces.PingPong, to, 0)
	}
	c.left, c.leftAt = c.Route, now
}

func (c *Connection) endHandover(outcome traces.Kind) {
	if to := c.handingOver; to != nil {
		c.handingOver = nil
		c.emit(outcome, to, 0)
	}
}

// Steady reports whether the link goes on carrying data, so that neither its Commit nor [Connection.Review] would set a timer or emit an event.
func (c *Connection) Steady() bool { return c.Account.Steady() && c.established && !c.t310.Running() }

// Prefetch has the connection loaded into the cache.
func (c *Connection) Prefetch() { prefetch.All(c) }

// Review draws the consequences of a new evaluation of the link.
func (c *Connection) Review() {
	if c.lapse != nil {
		c.reviewBackhaul()
	}
	if c.carrying && c.established {
		c.lostAt = c.config.Clock.Now()
	}
	c.carrying = c.Usable()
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
