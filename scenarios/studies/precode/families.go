package precode

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/phy/channel/stochastic"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Family is a kind of random narrowband channel. In all of them an entry's mean
// power is the number of chains, as in the precoding paper's first model.
type Family string

// The families.
const (
	// SalehValenzuela is [stochastic.PaperChannel].
	SalehValenzuela Family = "saleh-valenzuela"
	// UMi and UMa are TR 38.901 at 100 GHz, the top of its range, for users 1.5 m
	// high in a sector of 120°, in sight by the standard's probability. The
	// sub-surfaces stand side by side. Each user's power is normalised.
	UMi Family = "3gpp-umi" // 10 to 100 m from a station 10 m high
	UMa Family = "3gpp-uma" // 35 to 250 m from a station 25 m high
	// Street is UMi with no user in sight, from a station's own panel, whose sub-surfaces lie one above another.
	Street Family = "3gpp-umi-nlos"
	// TurnedStreet is that with the panel tilted down by 20° and rolled by 30°.
	TurnedStreet Family = "3gpp-umi-nlos-turned"
	// Geometric is line of sight at 200 GHz to drones 20 to 60 m away, within 45°
	// of the normal in azimuth and 25° in elevation. The sub-surfaces lie one above
	// another, as a station's do. The users keep their differences in power.
	Geometric Family = "geometric"
)

// Shape is a front end of Chains sub-surfaces, each Columns × Rows, and its number of users.
type Shape struct {
	Users, Chains, Columns, Rows int
}

// PaperShape is the precoding paper's smaller front end, of 64 elements.
var PaperShape = Shape{Users: 4, Chains: 4, Columns: 4, Rows: 4}

func (s Shape) elements() int { return s.Chains * s.Columns * s.Rows }

// Draw returns count independent channels. No seed gives any that [Mixture] has.
// It panics on an unknown family.
func (f Family) Draw(seed uint64, shape Shape, count int) Channels {
	return f.draw(sim.NewStream(seed, "precode/"+string(f)), shape, count)
}

func (f Family) draw(random *sim.Stream, shape Shape, count int) Channels {
	c := Channels{Samples: count, Subcarriers: 1, Users: shape.Users, Elements: shape.elements(), Chains: shape.Chains}
	c.Data = make([]complex128, count*c.Users*c.Elements)
	if f == SalehValenzuela {
		stochastic.PaperChannel(c.Data, random, count*shape.Users, shape.Chains, shape.Columns, shape.Rows)
		return c
	}
	site := f.site(shape)
	for i := range count {
		sample := c.Sample(i)
		for k := range c.Users {
			row := sample[k*c.Elements:][:c.Elements]
			if site.sound(row, random); f != Geometric {
				normalise(row, shape.Chains)
			}
		}
		normalise(sample, shape.Chains)
	}
	return c
}

func normalise(h []complex128, chains int) {
	if norm := cmplxs.Norm(h, 2); norm > 0 {
		cmplxs.ScaleReal(math.Sqrt(float64(chains*len(h)))/norm, h)
	}
}

// site is a station, and where its users may be.
type site struct {
	model     channel.Config
	carrier   units.Hertz
	station   r3.Vec
	place     func(random *sim.Stream) r3.Vec
	surface   *antenna.HybridTransmitter
	evaluator *evaluator.Evaluator
	paths     []phy.Path
}

func (f Family) site(shape Shape) *site {
	s, model := &site{carrier: 100e9}, string(f)+":line_of_sight=random"
	// Elements are numbered by rows, so a panel on its side has its sub-surfaces side by side.
	array := antenna.Array{Columns: shape.Rows, Rows: shape.Chains * shape.Columns, Element: antenna.ThreeGPP}
	frame := geo.Frame{Normal: r3.Vec{X: 1}, Across: r3.Vec{Z: 1}, Up: r3.Vec{Y: -1}}
	switch f {
	case UMi:
		s.station, s.place = r3.Vec{Z: 10}, onFoot(10, 100)
	case Street, TurnedStreet:
		s.station, s.place, model = r3.Vec{Z: 10}, onFoot(10, 100), string(UMi)+":line_of_sight=never"
		array.Columns, array.Rows, frame = shape.Columns, shape.Chains*shape.Rows, geo.Facing(0, 0)
		if f == TurnedStreet {
			frame = geo.Facing(0, -20*units.Degree)
			roll := r3.NewRotation(math.Pi/6, frame.Normal)
			frame.Across, frame.Up = roll.Rotate(frame.Across), roll.Rotate(frame.Up)
		}
	case UMa:
		s.station, s.place = r3.Vec{Z: 25}, onFoot(35, 250)
	case Geometric:
		s.carrier, s.station, model = 200e9, r3.Vec{Z: 6}, string(f)
		array, frame = antenna.Array{Columns: shape.Columns, Rows: shape.Chains * shape.Rows}, geo.Facing(0, 30*units.Degree)
		s.place = func(random *sim.Stream) r3.Vec {
			towards := geo.Facing(within(random, 45), 30*units.Degree+within(random, 25)).Normal
			return r3.Add(s.station, r3.Scale(20+40*random.Float64(), towards))
		}
	default:
		panic(fmt.Sprintf("precode: unknown family %q", f))
	}
	choice, err := channel.Models.Parse(model)
	if err != nil {
		panic(err)
	}
	s.model, s.surface = choice.Config, antenna.NewHybridTransmitter(array, shape.Chains, 1, 0, s.carrier)
	s.surface.Frame = frame
	s.evaluator = evaluator.New(evaluator.Band{Carrier: s.carrier, Bandwidth: 1e3, Subcarriers: 64}, nil) // so narrow that no delay matters
	return s
}

func within(random *sim.Stream, degrees float64) units.Angle {
	return units.Angle(degrees*(2*random.Float64()-1)) * units.Degree
}

// onFoot spreads users evenly over the part of a sector between two distances.
func onFoot(near, far float64) func(*sim.Stream) r3.Vec {
	return func(random *sim.Stream) r3.Vec {
		distance := math.Sqrt(near*near + (far*far-near*near)*random.Float64())
		return r3.Add(r3.Vec{Z: 1.5}, r3.Scale(distance, geo.Facing(within(random, 60), 0).Normal))
	}
}

// sound writes the channel of a new user into row.
func (s *site) sound(row []complex128, random *sim.Stream) {
	user := s.place(random)
	leg := s.model.NewLeg(&channel.Environment{Seed: random.Uint64(), Carrier: s.carrier}, channel.Ends{From: "station", To: "user"})
	s.paths = leg.Paths(s.paths[:0], 0, &channel.End{Position: s.station, Planned: s.station}, &channel.End{Position: user, Planned: user})
	s.evaluator.Sound(row, s.surface, &evaluator.Link{Paths: s.paths})
}
