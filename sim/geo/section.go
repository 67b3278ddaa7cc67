package geo

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// slicer cuts prisms with planes that hold a ray. It gives the outline of a cut
// as segments, with X along the ray from its start and Y across it.
type slicer struct {
	outline []segment
	chords  [2][]float64
}

// sideways cuts with the plane that holds the level line across the ray. Y is to the left.
func (s *slicer) sideways(r *ray, p *prism) []segment {
	s.outline, s.chords[0], s.chords[1] = s.outline[:0], s.chords[0][:0], s.chords[1][:0]
	first, last := r.between(p)
	if first > last {
		return nil
	}
	first, last = first*r.length, last*r.length
	stretch := r.length / r.run
	for i := range p.walls {
		a, b := r.plan(p.walls[i].p), r.plan(p.walls[i].q)
		a.X, b.X = a.X*stretch, b.X*stretch
		if a.X > b.X {
			a, b = b, a
		}
		if b.X < first || a.X >= last {
			continue
		}
		wall := segment{a, b}
		if a.X < first {
			wall.p = r2.Vec{X: first, Y: a.Y + (first-a.X)/(b.X-a.X)*(b.Y-a.Y)}
			s.chords[0] = append(s.chords[0], wall.p.Y)
		}
		if b.X >= last {
			wall.q = r2.Vec{X: last, Y: a.Y + (last-a.X)/(b.X-a.X)*(b.Y-a.Y)}
			s.chords[1] = append(s.chords[1], wall.q.Y)
		}
		s.outline = append(s.outline, wall)
	}
	s.closeAt(first, s.chords[0])
	s.closeAt(last, s.chords[1])
	return s.outline
}

// closeAt adds the lines in which the plane meets the roof or the underside, given where it meets their edges.
func (s *slicer) closeAt(x float64, edges []float64) {
	if len(edges) > 2 {
		slices.Sort(edges)
	}
	for i := 1; i < len(edges); i += 2 {
		s.outline = append(s.outline, segment{r2.Vec{X: x, Y: edges[i-1]}, r2.Vec{X: x, Y: edges[i]}})
	}
}

// wallsAcross fills a list with the distances over the ground at which the ray's vertical plane meets p's walls. More than two are in order.
func (r *ray) wallsAcross(walls []float64, p *prism) []float64 {
	walls = walls[:0]
	for i := range p.walls {
		if a, b := r.plan(p.walls[i].p), r.plan(p.walls[i].q); (a.Y > 0) != (b.Y > 0) {
			walls = append(walls, a.X-a.Y/(b.Y-a.Y)*(b.X-a.X))
		}
	}
	if len(walls) > 2 {
		slices.Sort(walls)
	}
	return walls
}

// upright cuts with the vertical plane. Y is upwards.
func (s *slicer) upright(r *ray, p *prism) []segment {
	walls := r.wallsAcross(s.chords[0], p)
	corner := func(x, z float64) r2.Vec {
		return r2.Vec{X: x*r.cos + (z-r.from.Z)*r.sin, Y: (z-r.from.Z)*r.cos - x*r.sin}
	}
	s.outline, s.chords[0] = s.outline[:0], walls
	for i := 1; i < len(walls); i += 2 {
		a, b := corner(walls[i-1], p.base), corner(walls[i-1], p.top)
		c, d := corner(walls[i], p.top), corner(walls[i], p.base)
		s.outline = append(s.outline, segment{a, b}, segment{b, c}, segment{c, d}, segment{d, a})
	}
	return s.outline
}
