package channel

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Models holds the channel models that a scenario can name.
var Models = options.NewRegistry[Config]("channel model", "model")

// Config is a channel model's options.
type Config interface {
	NewLeg(env *Environment, link Ends) Leg
}

// Concurrent is a [Config] whose legs share nothing that they change, and may be asked about times in any order.
// Several goroutines may then make and use one run's legs at once, each leg on one at a time. Under any other, a run uses one core.
type Concurrent interface{ Concurrent() }

// Ends names the entities at the ends of a leg, and with them its random streams.
type Ends struct{ From, To string }

// Leg is the channel between two entities. It is not safe for concurrent use.
type Leg interface {
	// Paths appends the paths at an instant. They depend only on the seed, the
	// names, the time and the ends. It allocates nothing once warm.
	Paths(dst []phy.Path, now sim.Time, from, to *End) []phy.Path
}

// ScatterLeg is a leg of many rays that can give them without making a path of
// each. Other legs' rays go through [phy.Scatter.Take], which takes longer.
type ScatterLeg interface {
	Leg
	// Scatter gives the rays of Paths, to single precision: it resets scatter
	// to hold the plane waves, and appends the others.
	Scatter(dst []phy.Path, scatter *phy.Scatter, now sim.Time, from, to *End) []phy.Path
}

// End is one end of a leg at an instant.
type End struct {
	Position, Velocity r3.Vec // the true ones, with wobble
	Planned            r3.Vec // the position without wobble, on which buildings are judged
	// PlannedAt returns Planned at any time from 0 to now. It may be nil for an end that stays put.
	PlannedAt func(t sim.Time) r3.Vec
}

// Environment is what all legs of a run share. It must be complete before the first leg is made.
type Environment struct {
	Seed        uint64
	Carrier     units.Hertz
	City        *geo.City    // nil for open country
	Diffraction bool         // false gives hard shadows
	Reflections *Reflections // nil turns them off
	Blockers    []Blocker
	// Caveat, if not nil, is told of a model used outside its range. Each leg may repeat the same text.
	Caveat func(message string)
}
