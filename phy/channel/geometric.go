package channel

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

func init() {
	Models.Register("geometric", "The direct or diffracted ray, and any reflections; no random scattering.",
		func() Config { return &geometricConfig{} })
}

type geometricConfig struct{}

func (*geometricConfig) NewLeg(env *Environment, _ Ends) Leg { return NewGeometric(env) }

func (*geometricConfig) Concurrent() {}

// Geometric is the [Leg] that follows from the scene alone.
//
// A ray of length L has the phase −2πL/λ, given modulo 2π. The main ray has the
// amplitude λ/4πd of free space (Friis), at most 1, for ends d apart, times what
// diffraction and blockers leave of it. It is dropped if diffraction takes over 60 dB.
type Geometric struct {
	env           *Environment
	wavelength    float64
	perWavelength float64
	sight         *geo.Sight
	reflector     *reflector // nil without reflections
	edges         diffractor // without a city for hard shadows
}

// NewGeometric returns the leg between one pair of ends.
func NewGeometric(env *Environment) *Geometric {
	city := env.City
	if city == nil {
		city = geo.NewCity(nil)
	}
	wavelength := env.Carrier.Wavelength()
	g := &Geometric{env: env, wavelength: wavelength, perWavelength: 1 / wavelength, sight: city.NewSight()}
	if env.Diffraction && len(city.Buildings()) > 0 {
		g.edges = *newDiffractor(city, wavelength, 0)
	}
	if env.Reflections != nil {
		g.reflector = newReflector(env, city)
	}
	return g
}

// Paths appends the main ray, if there is one, and then the reflections.
func (g *Geometric) Paths(dst []phy.Path, now sim.Time, from, to *End) []phy.Path {
	dst = append(dst, phy.Path{})
	if !g.main(&dst[len(dst)-1], now, from, to) {
		dst = dst[:len(dst)-1]
	}
	if g.reflector != nil {
		dst = g.appendReflections(dst, now, from, to)
	}
	return dst
}

// Main returns the direct or diffracted ray alone, with the loss to blockers.
func (g *Geometric) Main(now sim.Time, from, to *End) (path phy.Path, exists bool) {
	exists = g.main(&path, now, from, to)
	return path, exists
}

// Obstructed reports whether a building stands between the planned positions.
func (g *Geometric) Obstructed(from, to *End) bool { return g.sight.Blocked(from.Planned, to.Planned) }

func (g *Geometric) main(path *phy.Path, now sim.Time, from, to *End) bool {
	way := passage{field: 1}
	if g.edges.city != nil {
		g.edges.pass(&way, from.Planned, to.Planned)
	} else if g.Obstructed(from, to) {
		return false
	}
	if way.field == 0 {
		return false
	}
	direction, distance := geo.Bearing(from.Position, to.Position)
	path.Amplitude, path.Length = way.field*g.spreading(distance), distance+way.excess
	path.Departure, path.Arrival = direction, r3.Scale(-1, direction)
	firstLeg, lastLeg := 0.0, distance
	if way.bent {
		firstLeg = aimAtBend(path, &path.Departure, from, way.first)
		lastLeg = aimAtBend(path, &path.Arrival, to, way.last)
	}
	g.finish(path, from, to)
	if len(g.env.Blockers) > 0 {
		path.Amplitude *= g.env.blockersOn(path, now, from, to, firstLeg, lastLeg)
	}
	return true
}

// aimAtBend turns a path's direction at one end to a bend, and returns how far
// that is. The direction is from the planned position, since the bend may be
// nearer than the wobble is large; the wobble changes the length along it.
func aimAtBend(path *phy.Path, direction *r3.Vec, end *End, bend r3.Vec) float64 {
	toBend, distance := geo.Bearing(end.Planned, bend)
	path.Length -= r3.Dot(r3.Sub(end.Position, end.Planned), r3.Sub(toBend, *direction))
	*direction = toBend
	return distance
}

func (g *Geometric) spreading(distance float64) float64 {
	if amplitude := g.wavelength / (4 * math.Pi * distance); amplitude < 1 {
		return amplitude
	}
	return 1
}

// finish sets what follows from a path's length and directions.
func (g *Geometric) finish(path *phy.Path, from, to *End) {
	cycles := path.Length * g.perWavelength
	path.Phase = -2 * math.Pi * (cycles - math.Floor(cycles))
	path.Doppler = (r3.Dot(from.Velocity, path.Departure) + r3.Dot(to.Velocity, path.Arrival)) * g.perWavelength
	path.Range = path.Length
}
