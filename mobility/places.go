package mobility

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Placed is a [Config] with keys of the type [geo.Place].
type Placed interface {
	// Locate hands each place to a function that turns it into metres. A scenario calls it before Load.
	Locate(locate func(*geo.Place))
}

// Waypoints returns the points that a model is bound to, which a generated city leaves clear.
func Waypoints(config Config) (points []r3.Vec) {
	switch config := config.(type) {
	case *Fixed:
		points = append(points, config.Position.Vec())
	case *Controlled:
		points = append(points, config.Start.Vec())
	case *Path:
		for _, point := range config.Points {
			points = append(points, point.Vec())
		}
	}
	return points
}

// LoadFleet returns a model for each of count fliers, or for a lone one if count
// is 0. They share one, unless it is a log with a flight for each.
func LoadFleet(config Config, site *Site, count int) ([]Model, error) {
	models := make([]Model, 1)
	var err error
	if log, isLog := config.(*Log); isLog {
		models, err = log.loadFleet(site, count)
	} else {
		models[0], err = config.Load(site)
	}
	if len(models) == 1 {
		models = slices.Repeat(models, max(count, 1))
	}
	return models, err
}

// checkLocated is firstObjection for a config with places, which by now must all be in metres.
func checkLocated(config interface {
	Placed
	options.Checker
},
) error {
	located := true
	config.Locate(func(place *geo.Place) { located = located && !place.Geodetic() })
	if !located {
		return refuse("a position is still a latitude and longitude; turn it into metres with Locate")
	}
	return firstObjection(config)
}
