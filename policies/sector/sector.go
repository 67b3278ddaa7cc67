package sector

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Sector is the beams of one route that point into a box. It follows the route's pose.
type Sector struct {
	*policies.Route
	Index  int                // of the route
	Levels []antenna.Codebook // by level
	losses []units.DB         // by level
	box    r3.Box
	whole  bool // it has every visible beam, wherever the box is
}

// Cell is a beam's place in one level of a codebook.
type Cell struct{ Level, Column, Row int }

// Cursor is how far a sweep has come. A sweep starts at 0.
type Cursor uint64

// CellOperations is what finding one beam of a sector counts for in a cost.
const CellOperations = 20

// swayAllowance widens a hovering panel's sector by 1°, in direction cosines.
const swayAllowance = 0.0175

// New returns the sector in which a route sees the site's airspace. A site that states no airspace gives [Whole].
func New(site *policies.Site, route int) *Sector {
	s := &Sector{Route: &site.Routes[route], Index: route, box: cmp.Or(site.Routes[route].Airspace, site.Airspace), whole: site.Airspace == r3.Box{}}
	for level := range s.Codebook.Levels() {
		s.Levels = append(s.Levels, s.Codebook.Coarser(level))
		s.losses = append(s.losses, s.widening(level))
	}
	return s
}

// Whole returns a sector of all a route's beams that point into visible space.
func Whole(site *policies.Site, route int) *Sector {
	s := New(site, route)
	s.whole = true
	return s
}

// CellOf returns the place of one of the route's beams.
func (s *Sector) CellOf(beam policies.Beam) Cell {
	column, row := s.Levels[beam.Level].Cell(beam.Index)
	return Cell{beam.Level, column, row}
}

// Toward returns the cell of a level that holds a point, and whether the point is in front of the panel.
func (s *Sector) Toward(point r3.Vec, level int) (Cell, bool) {
	u, v, w := s.Pose.Cosines(r3.Unit(r3.Sub(point, s.Pose.Position)))
	if !(w > 0) {
		return Cell{}, false
	}
	column, row := s.Codebook.Cell(s.Codebook.Nearest(u, v))
	return Cell{level, column >> level, row >> level}, true
}

// Beam returns a cell's beam, focused half way through the airspace. It says
// whether the codebook has such a beam, and whether that is in the sector.
func (s *Sector) Beam(c Cell) (beam policies.Beam, exists, inside bool) {
	index, exists := s.Levels[c.Level].Index(c.Column, c.Row)
	beam = policies.Beam{Route: s.Index, Index: index, Level: c.Level}
	if !exists || s.whole {
		return beam, exists, exists
	}
	near, far := s.crossing(c)
	if inside = near <= far; inside {
		beam.Focus = (near + far) / 2
	}
	return beam, true, inside
}

// Append appends a cell's beam if the codebook has one, even outside the sector, where a ray may have bent round a corner.
func (s *Sector) Append(beams []policies.Beam, c Cell) []policies.Beam {
	if beam, exists, _ := s.Beam(c); exists {
		return append(beams, beam)
	}
	return beams
}

// Chord returns where a beam's axis enters and leaves the airspace, and whether the beam meets it.
func (s *Sector) Chord(beam policies.Beam) (from, to r3.Vec, meets bool) {
	near, far := s.crossing(s.CellOf(beam))
	axis := s.Pose.Direction(s.Levels[beam.Level].Cosines(beam.Index))
	return r3.Add(s.Pose.Position, r3.Scale(near, axis)), r3.Add(s.Pose.Position, r3.Scale(far, axis)), near <= far
}

// Next appends up to count of a level's beams, from a cursor on. It returns
// the cursor to go on from, which is 0 again once the sweep is complete.
func (s *Sector) Next(beams []policies.Beam, level int, from Cursor, count int) ([]policies.Beam, Cursor) {
	w := walk{Sector: s, beams: beams, level: level, from: from, left: count}
	w.visit(Cell{Level: len(s.Levels) - 1}, 0)
	return w.beams, w.next
}

// Count returns how many beams the sector has at a level, but at most limit + 1.
func (s *Sector) Count(level, limit int) int {
	beams, _ := s.Next(nil, level, 0, limit+1)
	return len(beams)
}

// walk goes through a level's cells in Z order, where a cursor is a cell's rank.
type walk struct {
	*Sector
	beams       []policies.Beam
	level, left int
	from, next  Cursor
}

// visit takes the beams under a cell, the first of which has the given rank. It reports whether to go on.
func (w *walk) visit(c Cell, rank Cursor) bool {
	under := Cursor(1) << (2 * (c.Level - w.level))
	if rank+under <= w.from {
		return true
	}
	beam, _, inside := w.Beam(c)
	switch {
	case !inside:
	case c.Level > w.level:
		for part := range 4 {
			if !w.visit(c.Part(part), rank+Cursor(part)*under/4) {
				return false
			}
		}
	case w.left == 0:
		w.next = rank
		return false
	default:
		w.beams, w.left = append(w.beams, beam), w.left-1
	}
	return true
}

// Part returns one of the four cells, 0 to 3, that make this one up on the next finer level.
func (c Cell) Part(part int) Cell { return Cell{c.Level - 1, 2*c.Column + part%2, 2*c.Row + part/2} }

// Shifted returns the cell so many columns and rows away.
func (c Cell) Shifted(columns, rows int) Cell { return Cell{c.Level, c.Column + columns, c.Row + rows} }

// interval is the range of a direction cosine.
type interval struct{ low, high float64 }

func (i interval) times(factor float64) interval {
	if factor < 0 {
		return interval{i.high * factor, i.low * factor}
	}
	return interval{i.low * factor, i.high * factor}
}

func (i interval) squared() interval {
	least, most := max(0, i.low, -i.high), max(i.high, -i.low)
	return interval{least * least, most * most}
}

// extent returns the cosines for which one of a cell's beams is the nearest, along an axis whose first beam is at first.
func extent(place, level, beams int, first, step, allowance float64) interval {
	covered := interval{-1, 1}
	if place > 0 {
		covered.low = first + (float64(place<<level)-0.5)*step - allowance
	}
	if end := (place + 1) << level; end < beams {
		covered.high = first + (float64(end)-0.5)*step + allowance
	}
	return covered
}

// crossing returns the ranges between which a cell's directions may be inside the box; near > far if they never are.
// It is the slab test of a ray against a box, in interval arithmetic, so it errs towards inside, and a cell holds all that its parts do.
func (s *Sector) crossing(c Cell) (near, far float64) {
	allowance := 0.0
	if s.Hovers {
		allowance = swayAllowance
	}
	firstU, firstV := s.Codebook.Cosines(0)
	stepU, stepV := s.Codebook.Steps()
	u := extent(c.Column, c.Level, s.Codebook.Columns, firstU, stepU, allowance)
	v := extent(c.Row, c.Level, s.Codebook.Rows, firstV, stepV, allowance)
	uu, vv := u.squared(), v.squared()
	w := interval{math.Sqrt(max(0, 1-uu.high-vv.high)), math.Sqrt(max(0, 1-uu.low-vv.low))}

	low, high := r3.Sub(s.box.Min, s.Pose.Position), r3.Sub(s.box.Max, s.Pose.Position)
	far = math.Sqrt(max(low.X*low.X, high.X*high.X)+max(low.Y*low.Y, high.Y*high.Y)+max(low.Z*low.Z, high.Z*high.Z)) * (1 + 1e-9)
	// atMost keeps the ranges at which range·slope ≤ bound.
	atMost := func(slope, bound float64) {
		switch {
		case slope > 0:
			far = min(far, bound/slope)
		case slope < 0:
			near = max(near, bound/slope)
		case bound < 0:
			far = -1
		}
	}
	slab := func(across, up, normal, low, high float64) {
		a, b, c := u.times(across), v.times(up), w.times(normal)
		atMost(a.low+b.low+c.low, high)
		atMost(-a.high-b.high-c.high, -low)
	}
	f := &s.Pose.Frame
	slab(f.Across.X, f.Up.X, f.Normal.X, low.X, high.X)
	slab(f.Across.Y, f.Up.Y, f.Normal.Y, low.Y, high.Y)
	slab(f.Across.Z, f.Up.Z, f.Normal.Z, low.Z, high.Z)
	return near, far
}
