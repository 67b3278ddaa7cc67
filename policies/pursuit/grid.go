package pursuit

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Grid is a route's codebook as a plane. A spot on it is a direction, counted
// in columns and rows, so that whole numbers are beams.
type Grid struct {
	*policies.Route
	Index int
	// Width is the half-power beamwidth; +Inf along an axis with a single beam.
	Width       r2.Vec
	extent      r2.Vec // the same, but 0 along such an axis
	first, step r2.Vec // in direction cosines
}

func newGrid(site *policies.Site, index int) *Grid {
	g := &Grid{Route: &site.Routes[index], Index: index}
	g.first.X, g.first.Y = g.Codebook.Cosines(0)
	g.step.X, g.step.Y = g.Codebook.Steps()
	g.Width.X, g.Width.Y = g.Array.Beamwidths()
	g.Width.X /= g.step.X
	g.Width.Y /= g.step.Y
	g.extent = g.Width
	if g.Codebook.Columns == 1 {
		g.Width.X, g.extent.X, g.step.X = math.Inf(1), 0, math.Inf(1)
	}
	if g.Codebook.Rows == 1 {
		g.Width.Y, g.extent.Y, g.step.Y = math.Inf(1), 0, math.Inf(1)
	}
	return g
}

// Projection is how a position appears on a grid.
type Projection struct {
	Spot     r2.Vec
	Distance float64 // metres
	// AlongX and AlongY are the gradients of the spot's coordinates, for each metre of the position.
	AlongX, AlongY r3.Vec
}

// ProjectOperations is what one call of [Grid.Project] counts for in a cost.
const ProjectOperations = 50

// Project returns where a position appears.
func (g *Grid) Project(position r3.Vec) Projection {
	direction, distance := geo.Bearing(g.Pose.Position, position)
	distance = max(distance, 1e-3)
	u, v, _ := g.Pose.Cosines(direction)
	return Projection{
		Spot: r2.Vec{X: (u - g.first.X) / g.step.X, Y: (v - g.first.Y) / g.step.Y}, Distance: distance,
		AlongX: r3.Scale(1/(distance*g.step.X), r3.Sub(g.Pose.Across, r3.Scale(u, direction))),
		AlongY: r3.Scale(1/(distance*g.step.Y), r3.Sub(g.Pose.Up, r3.Scale(v, direction))),
	}
}

// Shift returns how far the spot moves when the position does.
func (p *Projection) Shift(by r3.Vec) r2.Vec {
	return r2.Vec{X: r3.Dot(p.AlongX, by), Y: r3.Dot(p.AlongY, by)}
}

// astray returns how far a surface's beam must be moved to make up for its feed's motion, after its pattern has been held for some time.
func (g *Grid) astray(held sim.Time) r2.Vec {
	return r2.Vec{X: held.Seconds() * g.FeedRate.X / g.step.X, Y: held.Seconds() * g.FeedRate.Y / g.step.Y}
}

// Beam returns the beam nearest to a spot, and whether there is one.
func (g *Grid) Beam(spot r2.Vec, focus float64) (policies.Beam, bool) {
	index, exists := g.Codebook.Index(int(math.Round(spot.X)), int(math.Round(spot.Y)))
	return policies.Beam{Route: g.Index, Index: index, Focus: focus}, exists
}

// wideBeam returns the beam of some level that covers a spot.
func (g *Grid) wideBeam(spot r2.Vec, level int, focus float64) (policies.Beam, bool) {
	index, exists := g.Codebook.Coarser(level).Index(int(math.Round(spot.X))>>level, int(math.Round(spot.Y))>>level)
	return policies.Beam{Route: g.Index, Index: index, Level: level, Focus: focus}, exists
}

// Spot returns where a beam points.
func (g *Grid) Spot(beam policies.Beam) r2.Vec {
	if beam.Level == 0 {
		column, row := g.Codebook.Cell(beam.Index)
		return r2.Vec{X: float64(column), Y: float64(row)}
	}
	u, v := g.Codebook.Coarser(beam.Level).Cosines(beam.Index)
	return r2.Vec{X: (u - g.first.X) / g.step.X, Y: (v - g.first.Y) / g.step.Y}
}

// Stride returns the whole columns and rows, at least 1, that come nearest to a share of the beamwidth.
func (g *Grid) Stride(beamwidths float64) r2.Vec {
	whole := func(width float64) float64 {
		if math.IsInf(width, 1) {
			return 1
		}
		return max(1, math.Round(beamwidths*width))
	}
	return r2.Vec{X: whole(g.Width.X), Y: whole(g.Width.Y)}
}

// Beamwidths returns the length of an offset, in beamwidths.
func (g *Grid) Beamwidths(offset r2.Vec) float64 {
	x, y := offset.X/g.Width.X, offset.Y/g.Width.Y
	return math.Sqrt(x*x + y*y)
}

// Footprint returns the narrowest width of a beam at some range, in metres.
func (g *Grid) Footprint(distance float64) float64 {
	return max(distance, 1e-3) * min(g.Width.X*g.step.X, g.Width.Y*g.step.Y)
}

// perMetre returns the columns and rows that a metre spans at some range, near broadside.
func (g *Grid) perMetre(distance float64) r2.Vec {
	distance = max(distance, 1e-3)
	return r2.Vec{X: 1 / (distance * g.step.X), Y: 1 / (distance * g.step.Y)}
}

// PerCosine returns the columns and rows that a unit of each direction cosine spans.
func (g *Grid) PerCosine() r2.Vec { return r2.Vec{X: 1 / g.step.X, Y: 1 / g.step.Y} }

// FullRound returns the fewest probes that fix the beam's peak and its strength.
func (g *Grid) FullRound() int {
	return min(2, g.Codebook.Columns) + min(2, g.Codebook.Rows) - 1
}

// NeighbourSpacing is the distance of useful neighbours, in beamwidths: one beam of a twice oversampled codebook.
const NeighbourSpacing = 0.56

// Spread is a covariance, or its inverse, on a grid.
type Spread struct{ XX, XY, YY float64 }

// outer returns weight·v·vᵀ.
func outer(v r2.Vec, weight float64) Spread {
	return Spread{weight * v.X * v.X, weight * v.X * v.Y, weight * v.Y * v.Y}
}

// Plus returns the sum.
func (s Spread) Plus(other Spread) Spread {
	return Spread{s.XX + other.XX, s.XY + other.XY, s.YY + other.YY}
}

func (s Spread) scaled(by float64) Spread { return Spread{by * s.XX, by * s.XY, by * s.YY} }

// Inverse returns the inverse, which must exist.
func (s Spread) Inverse() Spread {
	determinant := s.XX*s.YY - s.XY*s.XY
	return Spread{s.YY / determinant, -s.XY / determinant, s.XX / determinant}
}

// Times returns the matrix product.
func (s Spread) Times(v r2.Vec) r2.Vec {
	return r2.Vec{X: s.XX*v.X + s.XY*v.Y, Y: s.XY*v.X + s.YY*v.Y}
}

// Round returns the covariance of a deviation of so many beamwidths each way.
func (g *Grid) Round(beamwidths float64) Spread {
	variance := func(width float64) float64 {
		if math.IsInf(width, 1) {
			return 1e-6
		}
		return beamwidths * width * beamwidths * width
	}
	return Spread{XX: variance(g.Width.X), YY: variance(g.Width.Y)}
}
