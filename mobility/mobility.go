package mobility

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Config is a mobility model's options.
type Config interface {
	// Load reads any files and checks the flight against the site. It is called once a scenario.
	Load(site *Site) (Model, error)
}

// Model makes tracks. Concurrent runs may share one.
type Model interface {
	NewTrack(seed uint64, name string) Track
}

// Track is one flier's motion. It is not safe for concurrent use.
type Track interface {
	// LegAt returns the leg that holds t, which depends only on the seed, the
	// name and t. It is quickest when t rarely goes back, and allocates nothing.
	// Before time 0 the flier waits at its start.
	LegAt(t sim.Time) Leg
}

// Leg is straight flight at a constant velocity, while Start ≤ t < End. End may be [sim.Never].
type Leg struct {
	Start, End     sim.Time
	From, Velocity r3.Vec
}

// Position returns where the flier is at t.
func (l *Leg) Position(t sim.Time) r3.Vec {
	return along(l.From, float64(t-l.Start)*(1/float64(sim.Second)), l.Velocity)
}

// waitingAt returns the leg before time 0.
func waitingAt(start r3.Vec) Leg { return Leg{Start: -sim.Never, From: start} }

// Models holds the mobility models that a scenario can name.
var Models = options.NewRegistry[Config]("mobility model", "model")

func init() {
	Models.Register("fixed", "stays at one position", func() Config { return new(Fixed) })
	Models.Register("path", "flies through a list of points at one speed", func() Config { return new(Path) })
	Models.Register("random-waypoint", "flies straight between random points of a box", func() Config { return new(RandomWaypoint) })
	Models.Register("gauss-markov", "drifts in speed, heading and pitch within a box", func() Config { return new(GaussMarkov) })
	Models.Register("grid-walk", "takes random steps on a grid, as in the drone paper", func() Config { return new(GridWalk) })
	Models.Register("controlled", "flies as the trajectory policy commands, within a box", func() Config { return new(Controlled) })
	Models.Register("log", "follows a flight log or a plan", func() Config { return new(Log) })
}
