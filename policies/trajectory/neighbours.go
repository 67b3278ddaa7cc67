package trajectory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// findNeighbours lists the drones, users, stations and surfaces that a flier could come near before it can stop.
func (s *search) findNeighbours(flier int) {
	const watch = watchSteps * courseStep
	own, from := s.navigationOf(flier), s.seen.Fliers[flier].Position
	s.near = s.near[:0]
	add := func(c course, position, velocity r3.Vec, navigation mobility.Navigation, mayTurn float64) {
		navigation.Level = units.Metres(math.Hypot(float64(navigation.Level), float64(own.Level)))
		navigation.Height = units.Metres(math.Hypot(float64(navigation.Height), float64(own.Height)))
		speed := geo.Length(velocity)
		reach := float64(s.aims.Separation+2*max(navigation.Level, navigation.Height)) + watch*(s.pilots[flier].speed+speed*(1+mayTurn))
		if s.operations += trackOperations; geo.Length(r3.Sub(position, from)) > reach {
			return
		}
		if c == nil {
			c = s.traffic[len(s.near)]
			for i := range c {
				c[i] = r3.Add(position, r3.Scale(float64(i)*courseStep, velocity))
			}
			s.operations += 6 * watchSteps
		}
		s.near = append(s.near, neighbour{c, navigation, mayTurn * speed})
	}
	for other, state := range s.seen.Fliers {
		if other != flier {
			add(s.courses[other], state.Position, state.Velocity, s.navigationOf(other), 0)
		}
	}
	for d := range s.tracks {
		if t := &s.tracks[d]; s.flierOf[d] < 0 {
			position, _ := t.expect(s.seen.Now, 0, s.site.Airspace)
			add(nil, position, t.velocity, s.site.Drones[d].Navigation, straying)
		}
	}
	for r := range s.site.Routes {
		route := &s.site.Routes[r]
		controlled := func(f policies.FlierState) bool { return geo.Length(r3.Sub(f.Position, route.Pose.Position)) < 1e-3 }
		if !slices.ContainsFunc(s.seen.Fliers, controlled) {
			add(nil, route.Pose.Position, route.Velocity, mobility.Navigation{Level: route.Drift.Level, Height: route.Drift.Height}, 0)
		}
	}
}

// navigationOf returns the errors of a flier's own position. A station or surface reports its plan, and keeps close to it.
func (s *search) navigationOf(flier int) mobility.Navigation {
	if p := &s.pilots[flier]; p.Kind == policies.FlyingDrone {
		return s.site.Drones[p.Drone].Navigation
	}
	return mobility.Navigation{}
}
