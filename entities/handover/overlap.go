package handover

import (
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// target is a beam of a route that a terminal is sent to.
type target struct {
	route  *world.Route
	beam   policies.Beam
	config world.BeamConfig
}

// Commanded returns the beam that the terminal was last sent to, which it may still be setting up beside the serving one.
func (c *Connection) Commanded() policies.Beam {
	if c.next.route != nil {
		return c.next.beam
	}
	return c.Beam
}

// prepare has a second chain set a route up, while the serving one goes on with the beam that it has.
func (c *Connection) prepare(to target, takes sim.Time) {
	c.next = to
	c.Overlap(true)
	c.prepared.Set(takes)
}

func (c *Connection) takeNext() {
	to := c.next
	c.next = target{}
	c.Overlap(false)
	c.take(to, 0)
	c.config.Resumed(c.Terminal.Index)
}

// abandonNext gives up what the second chain is setting up, and reports whether there was anything.
func (c *Connection) abandonNext() bool {
	if c.next.route == nil {
		return false
	}
	c.next = target{}
	c.Overlap(false)
	c.prepared.Stop()
	c.endHandover(traces.HandoffFailed)
	return true
}
