package traced

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// model is the loaded files, by sender.
type model map[string]*field

// NewLeg implements [channel.Config].
func (m model) NewLeg(env *channel.Environment, link channel.Ends) channel.Leg {
	return newLeg(env, m[link.From])
}

// Concurrent implements [channel.Concurrent].
func (model) Concurrent() {}

// NewFeed implements [channel.Feeder].
func (m model) NewFeed(env *channel.Environment, link channel.Ends) channel.Feed {
	return newLeg(env, m[link.From])
}

type leg struct {
	env     *channel.Environment
	field   *field
	strayed bool
	scratch []phy.Path
}

func newLeg(env *channel.Environment, f *field) *leg {
	if f.doubt != "" && env.Caveat != nil {
		env.Caveat(f.doubt)
	}
	return &leg{env: env, field: f}
}

// Paths carries each of the nearest point's rays on to the receiver, as a
// spherical wave from where it seems to come. That is exact for the direct ray
// and for flat walls, but that a reflected ray's departure stays as traced.
func (l *leg) Paths(dst []phy.Path, now sim.Time, from, to *channel.End) []phy.Path {
	p := l.field.nearest(to.Planned)
	if p == nil {
		if !l.strayed && l.env.Caveat != nil {
			l.env.Caveat("a drone flew out of reach of a sender's ray-traced points, where it has no signal from that sender")
		}
		l.strayed = true
		return dst
	}
	wavelength, sway := l.env.Carrier.Wavelength(), r3.Sub(from.Position, from.Planned)
	for i := range l.field.raysOf(p) {
		r := &l.field.rays[int(p.first)+i]
		source, departure := r.source(p), r.departure.vec()
		_, traced := geo.Bearing(p.at, source)
		arrival, distance := geo.Bearing(to.Position, source)
		if r.straight {
			departure = r3.Scale(-1, arrival)
		}
		gained := distance - traced - r3.Dot(sway, departure)
		amplitude := min(1, float64(r.amplitude)*traced/distance)
		if len(l.env.Blockers) > 0 {
			amplitude *= l.env.BlockerLoss(now, to.Position, arrival)
		}
		dst = append(dst, phy.Path{
			Amplitude: amplitude, Phase: float64(r.phase) - 2*math.Pi*gained/wavelength, Length: r.length + gained, Range: distance,
			Doppler: (r3.Dot(to.Velocity, arrival) + r3.Dot(from.Velocity, departure)) / wavelength, Departure: departure, Arrival: arrival,
		})
	}
	return dst
}

// Main implements [channel.Feed] with the strongest ray.
func (l *leg) Main(now sim.Time, from, to *channel.End) (strongest phy.Path, exists bool) {
	l.scratch = l.Paths(l.scratch[:0], now, from, to)
	for _, path := range l.scratch {
		if path.Amplitude > strongest.Amplitude {
			strongest = path
		}
	}
	return strongest, strongest.Amplitude > 0
}
