package ground

import (
	"fmt"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Footprints is the buildings of an extent as SVG paths, to be filled by the nonzero rule.
type Footprints struct {
	Low       string `json:"low"`       // those under a given height
	Tall      string `json:"tall"`      // those that reach above it
	Transform string `json:"transform"` // from the paths' units to metres
	Coarse    bool   `json:"coarse"`    // the paths are cells of a grid, as outlines would be too many
}

const (
	mostCorners = 40_000
	coarseCells = 400
	// outlineSteps is how finely corners are placed along the extent's longer side.
	outlineSteps = 10_000
)

// NewFootprints draws the buildings that meet an extent, split by whether they reach above a height.
func NewFootprints(city *geo.City, extent Extent, height float64) Footprints {
	var shown []*geo.Building
	corners, buildings := 0, city.Buildings()
	for i := range buildings {
		if b := &buildings[i]; boundsOf(b).Meets(extent) {
			shown, corners = append(shown, b), corners+cornersOf(b)
		}
	}
	if corners > mostCorners {
		return coarse(shown, NewGrid(extent, coarseCells), height)
	}
	step := max(extent.Width(), extent.Depth()) / outlineSteps
	var low, tall []byte
	for _, b := range shown {
		if b.Height > height {
			tall = appendOutline(tall, b, extent, step)
		} else {
			low = appendOutline(low, b, extent, step)
		}
	}
	transform := fmt.Sprintf("matrix(%.9g 0 0 %.9[1]g %.9g %.9g)", step, extent.West, extent.South)
	return Footprints{Low: string(low), Tall: string(tall), Transform: transform}
}

func cornersOf(b *geo.Building) (corners int) {
	for _, ring := range b.Rings {
		corners += len(ring)
	}
	return corners
}

func boundsOf(b *geo.Building) Extent {
	bounds := Nowhere()
	for _, ring := range b.Rings {
		for _, corner := range ring {
			bounds = bounds.With(corner[0], corner[1])
		}
	}
	return bounds
}

func ringsOf(b *geo.Building) []orb.Ring {
	rings := make([]orb.Ring, len(b.Rings))
	for i, corners := range b.Rings {
		for _, corner := range corners {
			rings[i] = append(rings[i], corner)
		}
		rings[i] = append(rings[i], corners[0])
	}
	return rings
}

// woundRings winds outlines one way and holes the other, so that courtyards stay open and overlaps filled.
func woundRings(b *geo.Building) []orb.Ring {
	rings := ringsOf(b)
	for i, ring := range rings {
		if isHole(rings, i) != (ring.Orientation() == orb.CW) {
			ring.Reverse()
		}
	}
	return rings
}

func appendOutline(path []byte, b *geo.Building, extent Extent, step float64) []byte {
	for _, ring := range woundRings(b) {
		command := 'M'
		for _, corner := range ring[1:] {
			path = fmt.Appendf(path, "%c%.0f %.0f", command, (corner[0]-extent.West)/step, (corner[1]-extent.South)/step)
			command = ' '
		}
		path = append(path, 'z')
	}
	return path
}

func isHole(rings []orb.Ring, index int) bool {
	hole, bound := false, rings[index].Bound()
	for _, other := range rings[:index] {
		if other.Bound().Union(bound) == other.Bound() && planar.RingContains(other, rings[index][0]) {
			hole = !hole
		}
	}
	return hole
}

// coarse marks the cells whose centres are built on, and the one in the middle of each building, so that none is lost.
func coarse(buildings []*geo.Building, grid Grid, height float64) Footprints {
	const low, tall = 1, 2 // 0 is open ground
	cells := make([]int, grid.Columns*grid.Rows)
	for _, b := range buildings {
		class, bounds, rings := low, boundsOf(b), ringsOf(b)
		if b.Height > height {
			class = tall
		}
		west, south := grid.cellAt(bounds.West, bounds.South)
		east, north := grid.cellAt(bounds.East, bounds.North)
		marked := false
		for row := south; row <= north; row++ {
			for column := west; column <= east; column++ {
				if x, y := grid.Centre(column, row); covers(rings, orb.Point{x, y}) {
					cells[row*grid.Columns+column], marked = max(cells[row*grid.Columns+column], class), true
				}
			}
		}
		if middle := (south+north)/2*grid.Columns + (west+east)/2; !marked {
			cells[middle] = max(cells[middle], class)
		}
	}
	regions := grid.Regions(2, func(cell int) int { return cells[cell] - low })
	return Footprints{Low: regions[0], Tall: regions[1], Transform: grid.Transform(), Coarse: true}
}

func covers(rings []orb.Ring, point orb.Point) (inside bool) {
	for _, ring := range rings {
		inside = inside != planar.RingContains(ring, point)
	}
	return inside
}
