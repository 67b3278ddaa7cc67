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

// neighbour is another flier or node, to be kept at a distance.
type neighbour struct {
	course     course
	navigation mobility.Navigation // the error of its position and the flier's together
	straying   float64             // metres a second by which it may leave that course
}

// intrusion returns how far a course comes inside a safe distance of a neighbour: the mean square of the share of that distance.
func (n *neighbour) intrusion(c course, separation float64) (sum float64) {
	for i := range watchSteps {
		nearest := r3.Sub(c[i], n.course[i])
		if closing := r3.Sub(r3.Sub(c[i+1], n.course[i+1]), nearest); closing != (r3.Vec{}) {
			nearest = r3.Add(nearest, r3.Scale(min(max(-r3.Dot(nearest, closing)/r3.Norm2(closing), 0), 1), closing))
		}
		way, distance := geo.Bearing(r3.Vec{}, nearest)
		safe := separation + 2*errorAlong(&n.navigation, way.Z) + n.straying*float64(i)*courseStep*(1-way.Z*way.Z)
		inside := max(1-distance/safe, 0)
		sum += inside * inside
	}
	return sum / watchSteps
}

// findNeighbours lists the drones, users, stations and surfaces that a flier could come near before it can stop.
func (s *search) findNeighbours(flier int) {
	const (
		watch    = watchSteps * courseStep
		straying = 0.2 // metres that a turn may add for each metre that a drone is expected to fly
	)
	own, from := s.navigationOf(flier), s.seen.Fliers[flier].Position
	s.near = s.near[:0]
	add := func(c course, position, velocity r3.Vec, navigation mobility.Navigation, mayTurn float64) {
		navigation.Level = units.Metres(math.Hypot(float64(navigation.Level), float64(own.Level)))
		navigation.Height = units.Metres(math.Hypot(float64(navigation.Height), float64(own.Height)))
		speed := geo.Length(velocity)
		reach := float64(s.aims.Separation+2*max(navigation.Level, navigation.Height)) + watch*(s.pilots[flier].brisk.speed+speed*(1+mayTurn))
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
			position := t.expect(s.seen.Now, 0, noTurn, s.site.Airspace)
			add(nil, position, t.velocity, s.site.Drones[d].Navigation, straying)
		}
	}
	for r := range s.site.Routes {
		route := &s.site.Routes[r]
		controlled := func(f policies.FlierState) bool { return coincide(f.Position, route.Pose.Position) }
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

func (s *search) intrusion(c course) (sum float64) {
	for i := range s.near {
		sum += s.near[i].intrusion(c, float64(s.aims.Separation))
	}
	s.operations += stepOperations * watchSteps * float64(len(s.near))
	return sum
}

// chooseHandling lets a flier that is flown gently use all of its acceleration to get out of another's way, or out of a shadow.
func (s *search) chooseHandling(flier int) {
	if p := &s.pilots[flier]; p.usual != p.brisk {
		p.handling = p.usual
		s.chart(s.courses[flier], flier, s.goals[flier])
		if s.intrusion(s.courses[flier]) > 0 || slices.ContainsFunc(p.Routes, func(r int) bool { return s.cut[r] }) {
			p.handling = p.brisk
			s.chart(s.courses[flier], flier, s.goals[flier])
		}
	}
}
