package handover

import (
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
)

// Spec is the keys of a change of route.
type Spec struct {
	WithinStation   sim.Time `yaml:"within_station" default:"2ms" min:"0s" doc:"Interruption between routes of one station, and at first access."`
	BetweenStations sim.Time `yaml:"between_stations" default:"50ms" min:"0s" doc:"Interruption between stations; a layer-3 handover, where LTM takes 20 to 30 ms."`
	PingPong        sim.Time `yaml:"ping_pong" default:"1s" min:"0s" doc:"A return to the route just left within this time is a ping-pong, as in TR 36.839."`
}

// Rule says what a change of route costs.
type Rule interface {
	// Interruption returns how long a connection carries nothing after taking a route.
	Interruption(c *Connection, to *world.Route) sim.Time
}

// BreakBeforeMake leaves the old route at once, and waits for the procedure and for the new route's surfaces.
type BreakBeforeMake struct{}

// Interruption implements [Rule].
func (BreakBeforeMake) Interruption(c *Connection, to *world.Route) sim.Time {
	pause := c.config.WithinStation
	switch {
	case c.recovering:
		pause = c.config.Failure.Recovery
	case c.accessed && to.Station != c.lastStation:
		pause = c.config.BetweenStations
	}
	return max(pause, c.SwitchTime(to))
}

// Instant is the rule under which nothing interrupts.
type Instant struct{}

// Interruption implements [Rule].
func (Instant) Interruption(*Connection, *world.Route) sim.Time { return 0 }
