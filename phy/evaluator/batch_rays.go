package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// This file takes a scatter's waves through the panels at both ends.

// rayScratch is a batch evaluator's memory for that.
type rayScratch struct {
	arrivals    antenna.Projection
	waveFields  vector.Complex // by wave
	sparePowers []float32      // by wave
	senderSwing float64        // the most that the last panel before the waves can have
	selection   waveSelection
	elementSum  antenna.ElementSum
}

// isotropic stands for a link's missing drone array.
var isotropic = antenna.PhasedArray{}

// receive brings a scatter's received waves up to date. It takes the drone's beam as narrow and unfocused.
func (b *batchEvaluator) receive(s *phy.Scatter, drone *antenna.PhasedArray, basis *basis) {
	r, n := &cacheOf(s).received, s.Len()
	if drone == nil {
		drone = &isotropic
	}
	b.waveFields, b.sparePowers = num.SizedComplex(b.waveFields, n), num.Sized(b.sparePowers, n)
	if r.model == b.bandModel && r.basis == basis && r.panel == drone.Panel() && r.frame == drone.Frame && r.steering == drone.Steering {
		return
	}
	r.model, r.basis, r.panel, r.frame, r.steering = b.bandModel, basis, drone.Panel(), drone.Frame, drone.Steering
	r.fields, r.powers = num.SizedComplex(r.fields, len(basis.tones)*num.Padded(n)), num.Sized(r.powers, n)
	r.means = r.means[:0]
	w, shortest := &s.Waves, s.Length*b.attenuation[0]
	vector.Fly(b.waveFields, w.Amplitude[:n], w.Cycles[:n], w.Excess[:n], w.Departure[2][:n], &vector.Loss{
		Shift: float32(shortest), Length: float32(s.Length),
		Attenuation: [3]float32{float32(b.attenuation[0]), float32(b.attenuation[1]), float32(b.attenuation[2])},
	})
	elements := 1.0
	if drone.Panel() == nil {
		b.arrivals.SetIsotropic(n)
	} else {
		b.arrivals.Set(drone.Panel(), &drone.Frame, &w.Arrival, n)
		elements = drone.Panel().Elements()
	}
	r.scale = s.Unit * num.Exp(-shortest) * math.Sqrt(elements)
	tones := len(basis.tones)
	if swing := droneSwing(drone, &b.workspace); tones <= 2 || swing*swing > b.tolerance/4 {
		for tone := tones - 1; tone >= 0; tone-- { // so that the carrier's powers stay
			b.arrivals.Steer(r.at(tone), r.powers, b.waveFields, &drone.Steering, basis.tones[tone].squint)
		}
		return
	}
	// A drone's array is mostly so small that its field is linear in the frequency.
	b.arrivals.Steer(r.at(1), r.powers, b.waveFields, &drone.Steering, basis.tones[1].squint)
	b.arrivals.Steer(r.at(0), r.powers, b.waveFields, &drone.Steering, 1)
	for _, part := range [...][]float32{r.fields.Re, r.fields.Im} {
		all := vector.Matrix{Data: part, Rows: tones, Cols: num.Padded(n)}
		vector.Mul(all.Slice(2, tones-2), basis.extend, all.Slice(0, 2), nil)
	}
}

func droneSwing(drone *antenna.PhasedArray, ws *antenna.Workspace) float64 {
	if drone.Panel() == nil {
		return 0
	}
	return drone.Panel().MaxSwing(ws)
}

// transmit takes the received waves back through the sender, and sets the
// scale, powers and sums of them. It reports false if a feed doesn't get through.
func (b *batchEvaluator) transmit(m *multipathEvaluator, tx antenna.Beams, link *Link) bool {
	scatter, cache := link.Scatter, cacheOf(link.Scatter)
	b.powers, b.scale = num.Sized(b.powers, scatter.Len()), cache.received.scale
	b.senderSwing = m.panelOf(tx).MaxSwing(&b.workspace)
	switch {
	case m.viaRIS:
		return b.transmitViaRIS(m, link, cache)
	case m.isHybrid:
		cache.projectDepartures(scatter, m.hybrid.Panel(), &m.hybrid.Frame)
		for chain := range b.chains {
			b.scale = cache.received.scale * b.elementSum.SetHybrid(&m.hybrid, chain)
			b.sumElements(scatter, chain, b.leadOf(m, chain, complex(b.scale, 0)))
		}
	default:
		b.scale *= math.Sqrt(tx[0].Panel().Elements())
		for chain, beam := range tx {
			b.transmitBeam(m, scatter, cache, beam, chain)
		}
	}
	b.powerScale = b.scale * b.scale
	return b.scale > 0
}

func (b *batchEvaluator) transmitBeam(m *multipathEvaluator, s *phy.Scatter, cache *scatterCache, beam *antenna.PhasedArray, chain int) {
	cache.projectDepartures(s, beam.Panel(), &beam.Frame)
	if !beam.IsNarrow(&b.workspace) {
		b.elementSum.SetBeam(beam, &b.workspace)
		b.sumElements(s, chain, b.leadOf(m, chain, complex(b.scale, 0)))
		return
	}
	for tone := range b.basis.tones {
		powers := b.sparePowers
		if tone == 0 && chain == 0 {
			powers = b.powers
		}
		cache.departures.Steer(b.waveFields, powers, cache.received.at(tone), &beam.Steering, b.basis.tones[tone].squint)
		vector.SumRuns(b.sumsAt(tone, chain).Slice(0, len(s.Runs)), b.waveFields, s.Runs)
		if tone == 0 && chain > 0 {
			vector.Add(b.powers, powers)
		}
	}
}

// transmitViaRIS works out the surface once, as all chains reach it along one feed.
func (b *batchEvaluator) transmitViaRIS(m *multipathEvaluator, link *Link, cache *scatterCache) bool {
	scatter, r := link.Scatter, link.RIS
	unit, ok := b.elementSum.SetRIS(r, link.Feed, &b.workspace)
	if !ok {
		return false
	}
	cache.projectDepartures(scatter, r.Panel(), &r.Frame)
	b.senderSwing = r.MaxSwing(&link.Feed.Arrival, &b.workspace)
	b.scale *= unit * m.feed.amplitude * num.Exp(-m.feed.absorbed)
	turn, best := num.Phasor(m.feed.phase/(2*math.Pi)), 0
	m.transmit(0, 1)
	for chain, field := range m.txFields {
		if num.Power(field) > num.Power(m.txFields[best]) {
			best = chain
		}
	}
	if b.powerScale = b.scale * b.scale * norm2(m.txFields); b.powerScale == 0 {
		return false
	}
	b.sumElements(scatter, 0, b.leadOf(m, best, num.Times(turn*m.txFields[best], b.scale)))
	for tone := len(b.basis.tones) - 1; tone >= 0; tone-- {
		m.transmit(0, b.basis.tones[tone].squint)
		for chain := b.chains - 1; chain >= 0; chain-- {
			reflected, sums := b.sumsAt(tone, 0), b.sumsAt(tone, chain)
			factor := complex64(turn * m.txFields[chain])
			for i, re := range reflected.Re[:len(scatter.Runs)] {
				im := reflected.Im[i]
				sums.Re[i], sums.Im[i] = re*real(factor)-im*imag(factor), re*imag(factor)+im*real(factor)
			}
		}
	}
	return true
}
