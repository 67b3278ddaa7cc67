package pursuit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// search spirals out from a moving estimate, likeliest beam first. Where that
// would take many narrow beams and the link budget allows, it starts with wide ones.
type search struct {
	active  bool
	cells   []cell           // yet to be probed, likeliest last
	airtime sim.Time         // spent
	best    policies.Reading // of the narrow beams
	lead    units.DB         // that a wide beam must beat to be looked into
	focus   float64
}

type cell struct {
	offset   r2.Vec
	level    int
	distance float64 // squared, in standard deviations
}

const (
	// searchSpacing leaves no direction more than 8 dB down, where the first sidelobe is 13 dB down.
	searchSpacing = 1.13 // beamwidths
	searchReach   = 3.0  // standard deviations

	// wideMargin is how far over the floor a wide beam must be expected, for its ripple and its edges.
	wideMargin = 4
	// splitProbes is what it takes to find each narrow beam's share of a wide one, false leads included.
	splitProbes = 3

	cellOperations = 20
)

var silence = units.DB(math.Inf(-1))

// strideAt returns the distance between the cells of a search with beams of some level.
func (g *Grid) strideAt(level int) r2.Vec {
	narrow, wide := g.Stride(searchSpacing), float64(int(1)<<level)
	return r2.Vec{X: max(narrow.X, wide), Y: max(narrow.Y, wide)}
}

// wideLoss returns how much weaker a level's beams are than the narrowest, by the solid angle that they cover.
func (g *Grid) wideLoss(level int) units.DB {
	narrow, wide := g.Stride(searchSpacing), g.strideAt(level)
	return units.Decibels(max(1, min(wide.X, float64(g.Codebook.Columns))/narrow.X) * max(1, min(wide.Y, float64(g.Codebook.Rows))/narrow.Y))
}

// openingLevel returns the level whose search is shortest, of those that are still heard with a budget so far over the floor.
func (g *Grid) openingLevel(spread Spread, headroom units.DB) (level int) {
	narrow := g.SearchProbes(spread)
	fewest := narrow
	for wide := 1; wide < g.Codebook.Levels() && g.wideLoss(wide)+wideMargin <= headroom; wide++ {
		parts := g.wideLoss(wide).Ratio()
		if probes := narrow/parts + splitProbes*parts; probes < fewest {
			level, fewest = wide, probes
		}
	}
	return level
}

// start lays out the cells for an estimate's spread, after so many failures in a row.
func (s *search) start(g *Grid, spread Spread, headroom units.DB, failures int) {
	*s = search{active: true, cells: s.cells[:0], best: policies.Reading{SNR: silence}, lead: silence}
	level := 0
	if failures%2 == 0 { // the link may be too weak for wide beams after all
		level = g.openingLevel(spread, headroom)
	}
	stride := g.strideAt(level)
	spread = spread.Plus(g.Round(0.45))
	if level > 0 {
		spread = spread.Plus(Spread{XX: stride.X * stride.X / 12, YY: stride.Y * stride.Y / 12}) // wide beams are not centred on the estimate
	}
	inverse := spread.Inverse()
	columns := math.Floor(min(searchReach*math.Sqrt(spread.XX), float64(g.Codebook.Columns-1)) / stride.X)
	rows := math.Floor(min(searchReach*math.Sqrt(spread.YY), float64(g.Codebook.Rows-1)) / stride.Y)
	for row := -rows; row <= rows; row++ {
		for column := -columns; column <= columns; column++ {
			offset := r2.Vec{X: column * stride.X, Y: row * stride.Y}
			if distance := r2.Dot(offset, inverse.Times(offset)); distance <= searchReach*searchReach {
				s.cells = append(s.cells, cell{offset, level, distance})
			}
		}
	}
	slices.SortFunc(s.cells, func(a, b cell) int {
		if a.distance != b.distance {
			return cmp.Compare(b.distance, a.distance)
		}
		return cmp.Or(cmp.Compare(a.offset.Y, b.offset.Y), cmp.Compare(a.offset.X, b.offset.X))
	})
}

// next appends up to count probes, sent one each pace from now on.
func (s *search) next(probes []policies.Beam, g *Grid, centre *Estimate, count int, now, pace sim.Time) []policies.Beam {
	s.focus = centre.Focus
	for sent := 0; sent < count && len(s.cells) > 0; s.cells = s.cells[:len(s.cells)-1] {
		c := &s.cells[len(s.cells)-1]
		if beam, exists := g.wideBeam(r2.Add(centre.SpotAt(now+sim.Time(sent+1)*pace), c.offset), c.level, centre.Focus); exists {
			probes, sent = append(probes, beam), sent+1
			s.airtime += g.ProbeTime
		}
	}
	return probes
}

// hear follows up the strongest readings next. A narrow beam may have caught a sidelobe or the
// main lobe's skirt, so the cells around it are probed; a wide one is probed part by part.
func (s *search) hear(g *Grid, centre *Estimate, heard []policies.Reading) {
	narrow, wide := -1, -1
	for i, reading := range heard {
		switch {
		case reading.Beam.Level == 0 && reading.SNR > s.best.SNR:
			s.best, narrow = reading, i
		case reading.Beam.Level > 0 && reading.SNR > s.lead:
			s.lead, wide = reading.SNR, i
		}
	}
	offset := func(i int) r2.Vec { return r2.Sub(g.Spot(heard[i].Beam), centre.SpotAt(heard[i].At)) }
	if narrow >= 0 {
		s.surround(g, offset(narrow))
	}
	if wide >= 0 {
		s.split(g, offset(wide), heard[wide].Beam.Level)
	}
}

func (s *search) surround(g *Grid, at r2.Vec) {
	far, near := g.Stride(searchSpacing), g.Stride(NeighbourSpacing)
	for _, step := range [...]r2.Vec{
		near, {X: -near.X, Y: -near.Y}, {X: near.X, Y: -near.Y}, {X: -near.X, Y: near.Y}, {X: far.X}, {X: -far.X}, {Y: far.Y}, {Y: -far.Y},
	} {
		s.cells = append(s.cells, cell{offset: r2.Add(at, step)})
	}
}

func (s *search) split(g *Grid, at r2.Vec, level int) {
	quarter := r2.Scale(0.25, g.strideAt(level))
	across, up := []float64{-quarter.X, quarter.X}, []float64{-quarter.Y, quarter.Y}
	if g.Codebook.Columns == 1 {
		across = []float64{0}
	}
	if g.Codebook.Rows == 1 {
		up = []float64{0}
	}
	if level--; g.wideLoss(level) == 0 {
		level = 0
	}
	for _, x := range across {
		for _, y := range up {
			s.cells = append(s.cells, cell{offset: r2.Add(at, r2.Vec{X: x, Y: y}), level: level})
		}
	}
}

// SearchProbes returns about how many probes find nine beams in ten that are expected with a spread.
func (g *Grid) SearchProbes(spread Spread) float64 {
	const chiSquared = 4.6 // that holds 90% in two dimensions
	spread, stride := spread.Plus(g.Round(0.45)), g.Stride(searchSpacing)
	area := math.Pi * chiSquared * math.Sqrt(spread.XX*spread.YY-spread.XY*spread.XY) / (stride.X * stride.Y)
	length := 2 * math.Sqrt(chiSquared*max(spread.XX/(stride.X*stride.X), spread.YY/(stride.Y*stride.Y)))
	return min(max(1, area, length), float64(g.Codebook.Len()))
}
