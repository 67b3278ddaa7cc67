package handover

import (
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
)

// Spec is the keys of a change of route.
type Spec struct {
	Scheme          string   `yaml:"scheme" default:"break-before-make" enum:"break-before-make,conditional,make-before-break" doc:"A conditional handover is prepared in advance, so that no command need arrive. Under make-before-break the old link goes on while a second chain sets up the new."`
	Data            string   `yaml:"data" default:"forward" enum:"forward,lose" doc:"What becomes of the data that waits at a station for a drone that goes to another."`
	WithinStation   sim.Time `yaml:"within_station" default:"2ms" min:"0s" doc:"Interruption between routes of one station, and at first access."`
	BetweenStations sim.Time `yaml:"between_stations" default:"50ms" min:"0s" doc:"Interruption between stations; a layer-3 handover, where LTM takes 20 to 30 ms."`
	PingPong        sim.Time `yaml:"ping_pong" default:"1s" min:"0s" doc:"A return to the route just left within this time is a ping-pong, as in TR 36.839."`
}

// Conditional reports whether a terminal changes its route by itself.
func (s *Spec) Conditional() bool { return s.Scheme == "conditional" }

// Chains returns how many RF chains a terminal has, and so how many links it can hold.
func (s *Spec) Chains() int {
	if s.Scheme == "make-before-break" {
		return 2
	}
	return 1
}

// Loses reports whether queued data stays behind at a change of station.
func (s *Spec) Loses() bool { return s.Data == "lose" }

// Rule says what a change of route costs.
type Rule interface {
	// Interruption returns how long a connection must wait before a new route carries anything.
	Interruption(c *Connection, to *world.Route) sim.Time
}

// Procedure waits for the handover's signalling and for the new route's surfaces.
type Procedure struct{}

// Interruption implements [Rule].
func (Procedure) Interruption(c *Connection, to *world.Route) sim.Time {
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
