package trajectory

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

const facingOperations = 30 // for each drone and route

// turns reports whether the search takes over a flier's gimbal. It leaves a panel on the body, and one that serves both sides.
func (s *search) turns(flier int) bool {
	p, facing := &s.pilots[flier], s.seen.Fliers[flier].Facing
	return s.aims.Turn && p.Kind != policies.FlyingDrone && !p.Tilts && !slices.ContainsFunc(p.Routes, func(r int) bool {
		pose := &s.site.Routes[r].Pose
		return coincide(pose.Position, s.seen.Fliers[flier].Position) && r3.Dot(pose.Normal, facing) < 0
	})
}

func coincide(a, b r3.Vec) bool { return r3.Norm2(r3.Sub(a, b)) < 1e-6 }

// weighNeeds works out how likely each drone is to need a flier: the chance that it has no other route as good.
func (s *search) weighNeeds(st *stage, flier int) {
	routes := s.pilots[flier].Routes
	for d, prospects := range st.prospects {
		own, need := 0.0, 1.0
		for _, r := range routes {
			own = max(own, prospects[r].efficiency)
		}
		for r, other := range prospects {
			if other.efficiency > 0 && !slices.Contains(routes, r) {
				need *= 1 - other.chance*(1-unforeseen)*min(other.efficiency/own, 1)
			}
		}
		if st.needs[flier][d] = need; s.site.Drones[d].Backhaul && (own == 0 || d == s.pilots[flier].Drone) {
			st.needs[flier][d] = 0
		}
		s.operations += 6 * float64(len(prospects))
	}
}

// facing returns the normal half way between a flier's incoming and outgoing hops, on average over the drones that need it.
// The forecast must have the flier at that position.
func (s *search) facing(st *stage, flier int, position r3.Vec) r3.Vec {
	var incoming, outgoing r3.Vec
	for _, r := range s.pilots[flier].Routes {
		s.nodes = s.site.Forecast.Nodes(s.nodes[:0], r)
		at := slices.Index(s.nodes, position)
		for d, need := range st.needs[flier] {
			next := st.drones[d]
			if at+1 < len(s.nodes) {
				next = s.nodes[at+1]
			}
			way, _ := geo.Bearing(position, next)
			if outgoing = r3.Add(outgoing, r3.Scale(need, way)); at > 0 {
				way, _ = geo.Bearing(position, s.nodes[at-1])
				incoming = r3.Add(incoming, r3.Scale(need, way))
			}
		}
		s.operations += facingOperations * float64(len(st.drones))
	}
	return r3.Add(incoming, outgoing)
}
