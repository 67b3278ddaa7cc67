package stochastic

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim"
)

// packedFan is a fan's rays in single precision, for vector instructions.
type packedFan struct {
	runs     []int32 // how many rays share each delay; empty until the draw is packed
	excesses []float64

	amplitudes, lengths, zeros []float32
	offsets                    [4]vector.Complex // by angle
	// A phase gains millions of cycles in a flight, so it is taken to the course's last knot in double precision.
	cycles   []float32
	knotTime sim.Time
}

func (p *packedFan) pack(rays []ray) {
	if p.cycles == nil {
		floats := func() []float32 { return make([]float32, cap(rays)) }
		p.amplitudes, p.lengths, p.zeros, p.cycles = floats(), floats(), floats(), floats()
		p.runs, p.excesses = make([]int32, 0, cap(rays)), make([]float64, 0, cap(rays))
		for angle := range p.offsets {
			p.offsets[angle] = vector.Complex{Re: floats(), Im: floats()}
		}
	}
	p.excesses, p.knotTime = p.excesses[:0], -1
	for left := rays; len(left) > 0; {
		alike := leadingDelay(left)
		p.runs, p.excesses, left = append(p.runs, int32(alike)), append(p.excesses, left[0].excess), left[alike:]
	}
	// Each loop writes so few lists that they all stay in registers.
	n := len(rays)
	amplitudes, lengths := p.amplitudes[:n], p.lengths[:n]
	for i := range rays {
		amplitudes[i], lengths[i] = float32(rays[i].amplitude), float32(rays[i].excess)
	}
	azimuths, zeniths := p.offsets[departureAzimuth].Slice(0, n), p.offsets[departureZenith].Slice(0, n)
	for i := range rays {
		azimuths.Set(i, rays[i].departure.azimuth)
		zeniths.Set(i, rays[i].departure.zenith)
	}
	azimuths, zeniths = p.offsets[arrivalAzimuth].Slice(0, n), p.offsets[arrivalZenith].Slice(0, n)
	for i := range rays {
		azimuths.Set(i, rays[i].arrival.azimuth)
		zeniths.Set(i, rays[i].arrival.zenith)
	}
}

func (p *packedFan) advance(rays []ray, c *course, perMetre float64) {
	p.knotTime = c.knotTime
	senderMoves, receiverMoves := c.toKnot.sender != travel{}, c.toKnot.receiver != travel{}
	dst := p.cycles[:len(rays)]
	for i := range rays {
		r, moved := &rays[i], 0.0
		if receiverMoves {
			moved = c.toKnot.receiver.along(r.arrival)
		}
		if senderMoves {
			moved += c.toKnot.sender.along(r.departure)
		}
		cycles, _ := num.Split(r.cycles + moved*perMetre)
		dst[i] = float32(cycles)
	}
}

// spread adds the fan's rays to a scatter, as [instant.appendPaths] and [sight.block] would make them.
func (f *fan) spread(dst *phy.Scatter, gain float64, at *instant, c *course, s *sight, now sim.Time, to *channel.End) {
	p, n := &f.packed, len(f.rays)
	if len(p.runs) == 0 {
		p.pack(f.rays)
	}
	if p.knotTime != c.knotTime {
		p.advance(f.rays, c, at.perMetre)
	}
	var w phy.Waves
	dst.Extend(&w, p.runs, p.excesses)
	copy(w.Excess, p.lengths)
	if copy(w.Amplitude, p.amplitudes); gain != 1 {
		vector.Scale(w.Amplitude, float32(gain))
	}
	phases := vector.Phases{Cycles: w.Cycles, Speeds: w.Doppler}
	var end vector.Turning
	setTurning(&end, at.back, at.moved.receiver.since(&c.toKnot.receiver), at.receiver, at.perMetre)
	vector.Turn((*vector.Vectors)(&w.Arrival), phases, vector.Phases{Cycles: p.cycles[:n], Speeds: p.zeros[:n]},
		p.offsets[arrivalAzimuth].Slice(0, n), p.offsets[arrivalZenith].Slice(0, n), &end)
	setTurning(&end, at.line, at.moved.sender.since(&c.toKnot.sender), at.sender, at.perMetre)
	azimuths, zeniths := p.offsets[departureAzimuth].Slice(0, n), p.offsets[departureZenith].Slice(0, n)
	if at.senderMoves() {
		vector.Turn((*vector.Vectors)(&w.Departure), phases, phases, azimuths, zeniths, &end)
	} else {
		vector.Aim((*vector.Vectors)(&w.Departure), azimuths, zeniths, &end)
	}
	for i := 0; i < n && len(s.env.Blockers) > 0; i++ {
		w.Amplitude[i] *= float32(s.env.BlockerLoss(now, to.Position, at.back.plus(f.rays[i].arrival)))
	}
}

func setTurning(t *vector.Turning, b bearing, moved travel, velocity r3.Vec, perMetre float64) {
	t.Azimuth[0], t.Azimuth[1] = float32(real(b.azimuth)), float32(imag(b.azimuth))
	t.Zenith[0], t.Zenith[1] = float32(real(b.zenith)), float32(imag(b.zenith))
	t.Velocity[0], t.Velocity[1], t.Velocity[2] = float32(velocity.X), float32(velocity.Y), float32(velocity.Z)
	for i := range moved.level {
		level, by := moved.level[i], &t.Travel[i]
		by[0], by[1], by[2] = float32(perMetre*real(level)), float32(-perMetre*imag(level)), float32(perMetre*moved.vertical[i])
	}
}
