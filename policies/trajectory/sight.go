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
		return 0.5 / ((1 - x/4) * (1 - x/4))
	}
	return 1 / (1 + math.Exp(-x*(1+x/12)))
}

// hop is what is known of one sight line.
type hop struct {
	sight *geo.Sight
	// low and high are the ends of the first line that was measured to be clear, if proven.
	low, high r3.Vec
	proven    bool
	// overstated is the metres by which the map has been found to overstate its clearance.
	overstated float64
}

// sightLines judges hops by the map, and by what has been measured.
type sightLines struct {
	site       *policies.FlightSite
	mapError   float64
	operations *float64
}

func newSightLines(site *policies.FlightSite, operations *float64) sightLines {
	return sightLines{site: site, mapError: max(float64(site.Map.Level), leastDoubt), operations: operations}
}

func (s *sightLines) clearance(h *hop, a, b r3.Vec, doubt float64) float64 {
	if h.sight == nil {
		h.sight = s.site.City.NewSight()
	}
	*s.operations += clearanceOperations
	return h.sight.Clearance(a, b, 5*doubt+h.overstated) - h.overstated
}

// measured takes note of whether a hop between two nodes, or to a controlled drone, is clear.
func (s *sightLines) measured(h *hop, a, b r3.Vec, isClear bool) {
	switch {
	case isClear && !h.proven:
		if h.low, h.high, h.proven = a, b, true; a.Z > b.Z {
			h.low, h.high = b, a
		}
	case !isClear && s.site.Map.Known:
		// An edge further off than the map's error allows is not what cut it.
		if clearance := s.clearance(h, a, b, s.mapError); clearance > 0 && clearance+h.overstated < 4*s.mapError {
			h.overstated += clearance
		}
	}
}

// isClear returns the chance that a hop is clear, where b may be off by doubt.
func (s *sightLines) isClear(h *hop, a, b r3.Vec, doubt float64) (p float64) {
	*s.operations += chanceOperations
	if h.proven {
		p = chance(4 - h.offProven(a, b)/leastDoubt)
	}
	if s.site.Map.Known {
		doubt = math.Sqrt(s.mapError*s.mapError + doubt*doubt/4) // an edge is half way along, on average
		return max(p, chance(s.clearance(h, a, b, doubt)/doubt))
	}
	if h.proven {
		return p
	}
	direction, _ := geo.Bearing(a, b)
	return 0.9 + 0.1*math.Abs(direction.Z) // a steep line passes fewer buildings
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
