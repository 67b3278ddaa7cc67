package stochastic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
)

// ray is a scattered ray, relative to the straight line between a link's ends.
type ray struct {
	amplitude          float64
	cycles             float64 // phase at the start of the epoch
	excess             float64 // metres
	departure, arrival bearing // offsets
}

// fading is a law of scattered rays.
type fading interface {
	// draw fills an empty fan, given where the ends are as its epoch starts.
	draw(f *fan, start *fix, random *sim.Stream)
}

// fan is one epoch's draw of a fading.
type fan struct {
	direct float64 // amplitude of the direct ray, on the scale of the others
	rays   []ray   // those of one delay are consecutive, and those of no excess lead

	fading fading
	random *sim.Stream
	epoch  int64
	packed packedFan
}

func newFan(law fading, mostRays int, random *sim.Stream) fan {
	return fan{rays: make([]ray, 0, mostRays), fading: law, random: random, epoch: -1}
}

// renew draws the fan for the course's epoch, unless that is done.
func (f *fan) renew(c *course) {
	if f.epoch == c.epoch {
		return
	}
	f.epoch, f.direct, f.rays = c.epoch, 0, f.rays[:0]
	f.packed.runs = f.packed.runs[:0]
	f.random.Section(c.epoch)
	f.fading.draw(f, &c.start, f.random)
}

// foldZeniths turns the rays that lie past a pole back to their own azimuth, as TR 38.901 wraps them.
func (f *fan) foldZeniths(line bearing) {
	back := line.reversed()
	for i := range f.rays {
		r := &f.rays[i]
		if imag(line.zenith*r.departure.zenith) < 0 {
			r.departure.azimuth = -r.departure.azimuth
		}
		if imag(back.zenith*r.arrival.zenith) < 0 {
			r.arrival.azimuth = -r.arrival.azimuth
		}
	}
}

// leadingDelay counts the rays that share the first one's delay.
func leadingDelay(rays []ray) int {
	n := 1
	for n < len(rays) && rays[n].excess == rays[0].excess {
		n++
	}
	return n
}

// instant is what turns rays into paths at one time.
type instant struct {
	line, back       bearing // from the sender, and from the receiver
	length           float64 // of a ray with no excess
	moved            motion
	sender, receiver r3.Vec // velocities, in wavelengths a second
	perMetre         float64
}

func (in *instant) set(c *course, wavelength, length float64, now sim.Time, from, to *channel.End) {
	in.line = bearingOf(r3.Sub(to.Position, from.Position))
	in.back, in.length, in.moved, in.perMetre = in.line.reversed(), length, c.follow(now, from, to), 1/wavelength
	in.sender, in.receiver = r3.Scale(in.perMetre, from.Velocity), r3.Scale(in.perMetre, to.Velocity)
}

func (in *instant) senderMoves() bool { return in.moved.sender != travel{} || in.sender != r3.Vec{} }

// appendPaths appends a path for each ray, with its amplitude times gain. The
// phase has advanced by the distance that each end has moved along the ray.
func (in *instant) appendPaths(dst []phy.Path, rays []ray, gain float64) []phy.Path {
	first := len(dst)
	dst = slices.Grow(dst, len(rays))[:first+len(rays)]
	paths := dst[first:][:len(rays)]
	senderMoves := in.senderMoves()
	for i := range rays {
		r, p := &rays[i], &paths[i]
		p.Amplitude, p.Length, p.Range = gain*r.amplitude, in.length+r.excess, 0
		p.Departure = in.line.plus(r.departure)
		arrival := in.back.plus(r.arrival)
		moved, doppler := in.moved.receiver.along(r.arrival), r3.Dot(arrival, in.receiver)
		if senderMoves {
			moved += in.moved.sender.along(r.departure)
			doppler += r3.Dot(p.Departure, in.sender)
		}
		cycles := r.cycles + moved*in.perMetre
		p.Arrival, p.Doppler, p.Phase = arrival, doppler, 2*math.Pi*(cycles-math.Floor(cycles))
	}
	return dst
}
