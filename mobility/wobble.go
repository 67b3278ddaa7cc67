package mobility

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Wobble is a flier's small, quick motion about its track.
//
// The turn about each axis and the offset along each are independent Gaussian
// processes of mean 0. Each is a cubic B-spline whose control points are white
// noise smoothed by [1, 2, 1], so its acceleration is continuous and its standard
// deviation stays within 0.2% of the one given. It rises through 0 once a period
// on average, so by Rice's formula its rate has the deviation 2π·deviation/period.
type Wobble struct {
	Attitude units.Angle  `yaml:"attitude" min:"0deg" max:"10deg" doc:"The standard deviation of the turn about each axis."`
	Position units.Metres `yaml:"position" min:"0m" max:"10m" doc:"The standard deviation of the offset along each axis."`
	Period   sim.Time     `yaml:"period" default:"2.5s" min:"1ms" doc:"The mean time of one sway to and fro. A hovering DJI Matrice 100 has 2 to 3 s (Rodrigues et al., 2021)."`
}

// The integrals of the squared kernel and of its squared slope, with knots 1
// apart, from the values of the B-spline of degree 7 at whole numbers.
const (
	kernelPower = (6*2416 + 8*1191 + 2*120) / 5040.0
	slopePower  = 6*2/3.0 - 8/8.0 - 2/5.0
)

// kernelWidth is how many knots' noise reaches one instant.
const kernelWidth = 6

// Shake is one flier's wobble. It is not safe for concurrent use.
type Shake struct {
	stream             *sim.Stream // nil for a flier that keeps still
	attitude, position float64     // the noise's deviations
	spacing, period    sim.Time    // between knots, and of a sway

	knot       int64 // the last one, which the rest describes
	start, end sim.Time
	noise      [kernelWidth]sway
	turn       cubic
	offset     cubic
}

type sway struct{ turn, offset r3.Vec }

// cubic holds the coefficients of a polynomial in seconds, lowest power first.
type cubic [4]r3.Vec

// NewShake returns the wobble of the flier with that name.
func (w Wobble) NewShake(seed uint64, name string) *Shake {
	if w.Attitude == 0 && w.Position == 0 {
		return &Shake{}
	}
	return &Shake{
		stream:   sim.NewStream(seed, "wobble/"+name),
		attitude: float64(w.Attitude) / math.Sqrt(kernelPower),
		position: float64(w.Position) / math.Sqrt(kernelPower),
		spacing:  max(1, sim.Seconds(w.Period.Seconds()*math.Sqrt(slopePower/kernelPower)/(2*math.Pi))),
		period:   w.Period,
		knot:     math.MinInt64,
	}
}

// Period returns the mean time of one sway, which for a flier that keeps still is [sim.Never].
func (s *Shake) Period() sim.Time { return cmp.Or(s.period, sim.Never) }

// At returns the turn at t as a rotation vector for geo.Frame.Turned, the
// offset from the track, and that offset's velocity. They depend on t alone.
func (s *Shake) At(t sim.Time) (turn, offset, velocity r3.Vec) {
	if s.stream == nil {
		return turn, offset, velocity
	}
	if t < s.start || t >= s.end {
		s.moveTo(t)
	}
	u := float64(t-s.start) * (1 / float64(sim.Second))
	a, p := &s.turn, &s.offset
	turn = along(a[0], u, along(a[1], u, along(a[2], u, a[3])))
	offset = along(p[0], u, along(p[1], u, along(p[2], u, p[3])))
	velocity = along(p[1], 2*u, along(p[2], 1.5*u, p[3]))
	return turn, offset, velocity
}

// splineBasis[i][j] is six times the weight of the j-th knot's noise in the
// coefficient of the i-th power: the B-spline's matrix convolved with [1, 2, 1].
var splineBasis = [4][kernelWidth]float64{
	{1, 6, 10, 6, 1, 0},
	{-3, -6, 0, 6, 3, 0},
	{3, 0, -6, 0, 3, 0},
	{-1, 1, 2, -2, -1, 1},
}

// moveTo finds the polynomials between the knots on either side of t.
func (s *Shake) moveTo(t sim.Time) {
	knot := int64(t / s.spacing)
	if t%s.spacing < 0 {
		knot--
	}
	kept := 0
	if knot > s.knot && knot < s.knot+kernelWidth {
		kept = copy(s.noise[:], s.noise[knot-s.knot:])
	}
	for i := kept; i < kernelWidth; i++ {
		s.stream.Section(knot + int64(i))
		s.noise[i] = sway{turn: s.drawNoise(s.attitude), offset: s.drawNoise(s.position)}
	}
	s.knot, s.start, s.end = knot, sim.Time(knot)*s.spacing, sim.Time(knot+1)*s.spacing

	scale := 1.0 / 6
	for power := range splineBasis {
		var sum sway
		for i, weight := range &splineBasis[power] {
			sum = sway{along(sum.turn, weight, s.noise[i].turn), along(sum.offset, weight, s.noise[i].offset)}
		}
		s.turn[power], s.offset[power] = r3.Scale(scale, sum.turn), r3.Scale(scale, sum.offset)
		scale /= s.spacing.Seconds()
	}
}

func (s *Shake) drawNoise(deviation float64) r3.Vec {
	return r3.Scale(deviation, r3.Vec{X: s.stream.NormFloat64(), Y: s.stream.NormFloat64(), Z: s.stream.NormFloat64()})
}
