package score

import (
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Diagnose finds the cause of a terminal's outage, if it has one, for the next call of [Scorer.Evaluated].
// Workers may call it at once for different terminals, when all routes have been advanced.
func (k *Scorer) Diagnose(worker, terminal int, now sim.Time) {
	if c := &k.scores[terminal]; !c.Usable() && !k.relays {
		if k.searches[worker] == nil {
			k.searches[worker] = NewSearch(k.Scratch.ForWorker(worker))
		}
		c.diagnosed = c.outageCause(k.searches[worker], now)
	}
}

// outageCause says why a terminal that has no usable link has none.
func (c *terminalScore) outageCause(s *Search, now sim.Time) traces.Cause {
	qOut := s.QOut
	if c.Attached && (c.SNR >= qOut && c.scorer.fed(c.Route) || c.wouldDo(s, c.Route, now)) {
		switch {
		case !c.Established():
			return c.attaching()
		case c.SNR >= qOut && c.SINR < qOut:
			return traces.Interference
		}
		return traces.Misaligned
	}
	return c.cutOff(s, now)
}

// backhaulCause says why a terminal that has a usable link to a relay is cut off from the network, if it is.
func (c *terminalScore) backhaulCause(now sim.Time) traces.Cause {
	switch cause := c.scorer.scores[c.Route.Station.Backhaul.Index].cause; cause {
	case traces.NoPath:
		return c.cutOff(c.scorer.search, now)
	case traces.Access:
		return traces.Switching
	default:
		return cause
	}
}

// fed reports whether some route would link a route's station to the network.
func (k *Scorer) fed(r *world.Route) bool {
	return r.Station.Backhaul == nil || k.scores[r.Station.Backhaul.Index].cause != traces.NoPath
}

// cutOff returns the cause of an outage in which the serving route, if there is one, wouldn't do.
func (c *terminalScore) cutOff(s *Search, now sim.Time) traces.Cause {
	routes := c.scorer.world.Routes
	// Starting from the route that did last time, one look mostly settles it.
	for range routes {
		if r := routes[c.fallback]; (!c.Attached || r != c.Route) && c.wouldDo(s, r, now) {
			if c.Established() {
				return traces.Blocked
			}
			return c.attaching()
		}
		c.fallback = (c.fallback + 1) % len(routes)
	}
	return traces.NoPath
}

// attaching returns the cause of an outage while the terminal's route has yet to carry anything.
func (c *terminalScore) attaching() traces.Cause {
	if c.Accessed() {
		return traces.Switching
	}
	return traces.Access
}

// wouldDo reports whether some beam of a route would carry data.
func (c *terminalScore) wouldDo(s *Search, r *world.Route, now sim.Time) bool {
	if r.Ceiling(c.Terminal, now) < s.QOut || !c.scorer.fed(r) {
		return false
	}
	beam, snr := s.goodBeam(c.Terminal, r, s.surelyUsable, now)
	if c.OnAir() && r == c.Route && !c.Group.FrontEnd.Multiplexes() && link.ConfigOf(r, beam, now) == c.Config {
		snr = c.SNR // the closer evaluation of the same beam
	}
	return snr >= s.QOut
}
