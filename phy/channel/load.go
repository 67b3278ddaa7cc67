package channel

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Exclusive is a [Config] that doesn't suit every environment.
type Exclusive interface {
	// Admit returns the reason why the model can't be used in env, or nil.
	Admit(env *Environment) error
}

// Loader is a [Config] that must read files before it makes legs.
type Loader interface {
	// Load returns the model that all of a scenario's runs share, and notes on what was assumed.
	Load(site *Site) (model Config, notes []string, err error)
}

// Site is what a [Loader] is told of a scenario.
type Site struct {
	Carrier units.Hertz
	Senders []Sender // the stations, then the surfaces
	Feeds   [][2]int // the sender and the surface of each hop that feeds one
}

// Sender is a station or a surface.
type Sender struct {
	Name     string
	Position r3.Vec // where it starts
	Moves    bool
}

// Feed gives the one ray from a station to a surface. [Geometric] is one.
type Feed interface {
	Main(now sim.Time, from, to *End) (path phy.Path, exists bool)
}

// Feeder is a [Config] that has its own rays from stations to surfaces, in place of the geometric one.
type Feeder interface {
	NewFeed(env *Environment, link Ends) Feed
}

// NewFeed returns a model's feed between a station and a surface.
func NewFeed(model Config, env *Environment, link Ends) Feed {
	if feeder, feeds := model.(Feeder); feeds {
		return feeder.NewFeed(env, link)
	}
	return NewGeometric(env)
}
