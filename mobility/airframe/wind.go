package airframe

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Wind is the keys of a wind that is the same everywhere. A nil Wind is still air.
type Wind struct {
	Speed      units.Speed `yaml:"speed" default:"0m/s" min:"0m/s" max:"100m/s" doc:"The mean speed, at every height."`
	From       units.Angle `yaml:"from" default:"270deg" min:"0deg" max:"360deg" doc:"The compass bearing that it blows from, as forecasts give it: 0deg is north and 90deg is east."`
	Turbulence string      `yaml:"turbulence" default:"none" enum:"none,light,moderate,severe" doc:"The strength of the Dryden gusts that push controlled fliers, as MIL-F-8785C grades it."`
}

// Mean returns the air's mean velocity.
func (w *Wind) Mean() r3.Vec {
	if w == nil || w.Speed == 0 {
		return r3.Vec{}
	}
	return r3.Scale(float64(w.Speed), w.downwind())
}

func (w *Wind) downwind() r3.Vec {
	sin, cos := math.Sincos(float64(w.From))
	return r3.Vec{X: -sin, Y: -cos}
}

const knot, foot = 1852.0 / 3600, 0.3048

// windAt20Feet is the speed that sets the strength of each grade of turbulence.
var windAt20Feet = map[string]float64{"light": 15 * knot, "moderate": 30 * knot, "severe": 45 * knot}

// Gusts is the turbulence that one flier meets, by the Dryden model of MIL-F-8785C for
// low altitude. With the height h in feet, held between 10 and 1,000, and f = 0.177 + 0.000823·h,
//
//	σw = 0.1·W20,  σu = σv = σw/f^0.4,  Lw = h,  Lu = Lv = h/f^1.2.
//
// Over a distance x through the air, the gust along the wind has the correlation
// exp(−x/L), and the other two have (1 − x/2L)·exp(−x/L).
type Gusts struct {
	stream     *sim.Stream
	downwind   r3.Vec
	sigma      float64 // σw
	along      float64
	across, up transverse
}

// Gusts returns the gusts that a stream gives, or nil if there is no turbulence.
func (w *Wind) Gusts(stream *sim.Stream) *Gusts {
	if w == nil || windAt20Feet[w.Turbulence] == 0 {
		return nil
	}
	g := &Gusts{stream: stream, downwind: w.downwind(), sigma: 0.1 * windAt20Feet[w.Turbulence]}
	g.Restart()
	return g
}

// Restart goes back to the first gust, which is drawn from the stationary distribution.
func (g *Gusts) Restart() {
	g.stream.Section(0)
	g.along = g.stream.NormFloat64()
	for _, t := range [...]*transverse{&g.across, &g.up} {
		t.first = g.stream.NormFloat64()
		t.second = (t.first + g.stream.NormFloat64()) / 2
	}
}

// Next returns the gust after a flier at that height has flown a short while at that airspeed.
// The airspeed counts as at least 1 m/s, or a hover in calm air would meet one gust for ever.
func (g *Gusts) Next(height, airspeed, seconds float64) r3.Vec {
	height = max(10*foot, min(height, 1000*foot))
	root := math.Exp(0.4 * math.Log(0.177+0.000823/foot*height))
	lengths := max(1, airspeed) * seconds / height
	level, vertical := math.Exp(-lengths*root*root*root), math.Exp(-lengths)
	g.along = renewed(g.along, level, g.stream.NormFloat64())
	u, v := g.sigma/root*g.along, g.sigma/root*g.across.next(level, g.stream.NormFloat64())
	return r3.Vec{
		X: u*g.downwind.X - v*g.downwind.Y,
		Y: u*g.downwind.Y + v*g.downwind.X,
		Z: g.sigma * g.up.next(vertical, g.stream.NormFloat64()),
	}
}

// renewed steps a first-order process of unit variance.
func renewed(value, kept, draw float64) float64 { return kept*value + math.Sqrt(1-kept*kept)*draw }

// transverse is the filter (1 + √3·s)/(1 + s)², as two lags in a row, scaled to unit variance.
type transverse struct{ first, second float64 }

func (t *transverse) next(kept, draw float64) float64 {
	const root3 = 1.7320508075688772
	before := t.first
	t.first = renewed(before, kept, draw)
	t.second = kept*t.second + (1-kept)*(before+t.first)/2
	return (root3*t.first + (1-root3)*t.second) / math.Sqrt2
}
