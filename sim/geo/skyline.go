package geo

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// Outline is a building as seen from the side of a line. Distances are over the ground, from the line's start.
type Outline struct {
	Building *Building
	// Near and Far bound all of it, whether or not the line's vertical plane passes through it there.
	Near, Far float64
	// Cuts are the stretches in which that plane does, between the line's ends.
	Cuts [][2]float64
}

// Skyline returns the buildings that stand under, over or across the line from a to b, and some more that
// may be within reach of its vertical plane, in the order of their first walls.
func (c *City) Skyline(a, b r3.Vec, reach float64) []Outline {
	var (
		r        ray
		outlines []Outline
		places   = map[*Building]int{}
	)
	r.aim(a, b)
	plane := newProbe(lifted(level(a), 0), lifted(level(b), 0), reach)
	plane.size.Z = math.MaxFloat32
	for p, at := c.index.next(&plane, 0); p != nil; p, at = c.index.next(&plane, at) {
		place, seen := places[p.building]
		if !seen {
			place, places[p.building] = len(outlines), len(outlines)
			outlines = append(outlines, Outline{Building: p.building, Near: math.Inf(1), Far: math.Inf(-1)})
		}
		outlines[place].add(&r, p)
	}
	slices.SortStableFunc(outlines, func(a, b Outline) int { return cmp.Compare(a.Near, b.Near) })
	return outlines
}

func (o *Outline) add(r *ray, p *prism) {
	for i := range p.walls {
		along := r.plan(p.walls[i].p).X
		o.Near, o.Far = min(o.Near, along), max(o.Far, along)
	}
	walls := r.wallsAcross(nil, p)
	slices.Sort(walls)
	for i := 1; i < len(walls); i += 2 {
		if from, to := max(walls[i-1], 0), min(walls[i], r.run); from < to {
			o.Cuts = append(o.Cuts, [2]float64{from, to})
		}
	}
}
