package ground

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Prisms is a city's buildings one by one, for a page to draw and name.
type Prisms struct {
	Drawn []Prism `json:"drawn"`
	Count int     `json:"count"` // of the whole city
	// Grid has all the buildings of the extent if some of those are not drawn, and is nil otherwise.
	Grid *Footprints `json:"grid"`
}

// Prism is a building. Its heights are metres.
type Prism struct {
	Index  int     `json:"index"` // among the city's buildings
	Name   string  `json:"name"`
	Base   float64 `json:"base,omitempty"`
	Height float64 `json:"height"`
	// Rings are outlines, anticlockwise, each followed by its holes, clockwise. A ring is
	// x and y in turn, in decimetres: of its first corner, and then of the step to each next.
	Rings [][]int `json:"rings"`
}

// NewPrisms returns all buildings that there is room for: first those to keep, by their indices, then those
// that meet the extent from the tallest down, and then the others from the nearest out. Height is as for [NewFootprints].
func NewPrisms(city *geo.City, extent Extent, height float64, keep []int) Prisms {
	buildings := city.Buildings()
	order, ranks := make([]int, len(buildings)), make([]float64, len(buildings)) // negative within the extent
	for i := range buildings {
		order[i], ranks[i] = i, -buildings[i].Height
		if b := boundsOf(&buildings[i]); !b.Meets(extent) {
			ranks[i] = max(b.West-extent.East, extent.West-b.East, b.South-extent.North, extent.South-b.North)
		}
	}
	for _, i := range keep {
		ranks[i] = math.Inf(-1)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	prisms, corners := Prisms{Drawn: []Prism{}, Count: len(buildings)}, 0
	for _, i := range order {
		if corners += cornersOf(&buildings[i]); corners > mostCorners && !math.IsInf(ranks[i], -1) {
			if ranks[i] < 0 {
				prisms.Grid = new(NewFootprints(city, extent, height))
			}
			break
		}
		prisms.Drawn = append(prisms.Drawn, prismOf(&buildings[i], i))
	}
	slices.SortFunc(prisms.Drawn, func(a, b Prism) int { return a.Index - b.Index }) // neighbours pack better
	return prisms
}

func prismOf(b *geo.Building, index int) Prism {
	tenths := func(metres float64) int { return int(math.Round(10 * metres)) }
	p := Prism{Index: index, Name: b.Name, Base: float64(tenths(b.Base)) / 10, Height: float64(tenths(b.Height)) / 10}
	for _, ring := range woundRings(b) {
		var steps []int
		var last orb.Point
		for _, corner := range ring[1:] {
			steps, last = append(steps, tenths(corner[0])-tenths(last[0]), tenths(corner[1])-tenths(last[1])), corner
		}
		p.Rings = append(p.Rings, steps)
	}
	return p
}
