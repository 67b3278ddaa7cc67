package trajectory

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

const (
	clearanceOperations = 400 // as link policies count a look at the map
	chanceOperations    = 40

	leastDoubt = 0.3 // metres: a Fresnel zone, and a flier's own drift
)

// chance returns about the probability that a Gaussian stays under so many standard deviations.
// Its lower tail is long, so that a flier deep in a shadow or out of range can tell which way is out.
func chance(deviations float64) float64 {
	x := 1.7 * deviations
	if x < 0 {
		return 0.8/(1+math.Exp(-x)) + 0.1/((1-x/4)*(1-x/4))
	}
	return 1 / (1 + math.Exp(-x*(1+x/12)))
}

// hop is what is known of one sight line.
type hop struct {
	sight *geo.Sight
	// With a map, edges holds what measurements have shown of the edges that the line has come near.
	edges map[geo.Edge]bracket
	// Without one, low and high are the ends of the first line that was measured to be clear, if proven.
	low, high r3.Vec
	proven    bool
}

// bracket is the greatest clearance on the map at which a line was cut, and the least at which it was clear.
type bracket struct{ cut, clear float64 }

// sightLines judges hops by the map, and by what has been measured.
type sightLines struct {
	site       *policies.FlightSite
	mapError   float64
	operations *float64
}

func newSightLines(site *policies.FlightSite, operations *float64) sightLines {
	return sightLines{site: site, mapError: max(float64(site.Map.Level), leastDoubt), operations: operations}
}

func (s *sightLines) nearestEdge(h *hop, a, b r3.Vec, doubt float64) (float64, geo.Edge) {
	if h.sight == nil {
		h.sight = s.site.City.NewSight()
	}
	*s.operations += clearanceOperations
	return h.sight.NearestEdge(a, b, 4*doubt)
}

// measured takes note of whether a hop between two nodes, or to a controlled drone, is clear.
func (s *sightLines) measured(h *hop, a, b r3.Vec, isClear bool) {
	if !s.site.Map.Known {
		if isClear && !h.proven {
			if h.low, h.high, h.proven = a, b, true; a.Z > b.Z {
				h.low, h.high = b, a
			}
		}
		return
	}
	clearance, edge := s.nearestEdge(h, a, b, s.mapError)
	if edge == (geo.Edge{}) {
		return
	}
	known, seen := h.edges[edge]
	if !seen {
		known = bracket{math.Inf(-1), math.Inf(1)}
	}
	if isClear { // the newer measurement stands
		known = bracket{min(known.cut, clearance-leastDoubt), min(known.clear, clearance)}
	} else if known.cut = max(known.cut, clearance); known.clear <= clearance {
		known.clear = math.Inf(1)
	}
	if h.edges == nil {
		h.edges = map[geo.Edge]bracket{}
	}
	h.edges[edge] = known
}

// isClear returns the chance that a hop is clear, where b may be off by doubt.
func (s *sightLines) isClear(h *hop, a, b r3.Vec, doubt float64) float64 {
	*s.operations += chanceOperations
	switch {
	case h.proven:
		return chance(4 - h.offProven(a, b)/leastDoubt)
	case !s.site.Map.Known:
		direction, _ := geo.Bearing(a, b)
		return 0.9 + 0.1*math.Abs(direction.Z) // a steep line passes fewer buildings
	}
	doubt = math.Sqrt(s.mapError*s.mapError + doubt*doubt/4) // an edge is half way along, on average
	clearance, edge := s.nearestEdge(h, a, b, doubt)
	p := chance(clearance / doubt)
	if known, seen := h.edges[edge]; seen {
		// Given that the true edge lies within the bracket.
		p = min(p/chance((known.clear+leastDoubt)/doubt), 1) * chance((clearance-known.cut)/leastDoubt-2)
	}
	return p
}

// offProven returns the metres by which a line's ends leave the vertical plane of the proven line, or lie under that line.
// Buildings stand on the ground, so what is straight above a clear line is clear.
func (h *hop) offProven(a, b r3.Vec) (off float64) {
	along, _ := geo.Bearing(h.low, h.high)
	frame := geo.Toward(along)
	for _, end := range [2]r3.Vec{a, b} {
		across, up, ahead := frame.Cosines(r3.Sub(end, h.low))
		off = max(off, math.Abs(across), -up, -ahead)
	}
	return off
}
