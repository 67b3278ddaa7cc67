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
	visible     visibleWaves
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
	b.waveFields, b.sparePowers = sizedComplex(b.waveFields, n), num.Sized(b.sparePowers, n)
	if r.model == b.bandModel && r.basis == basis && r.panel == drone.Panel() && r.frame == drone.Frame && r.steering == drone.Steering {
		return
	}
	r.model, r.basis, r.panel, r.frame, r.steering = b.bandModel, basis, drone.Panel(), drone.Frame, drone.Steering
	r.fields, r.powers = sizedComplex(r.fields, len(basis.tones)*num.Padded(n)), num.Sized(r.powers, n)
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
	for tone := len(basis.tones) - 1; tone >= 0; tone-- { // so that the carrier's powers stay
		b.arrivals.Steer(r.at(tone), r.powers, b.waveFields, &drone.Steering, basis.tones[tone].squint)
	}
}

// transmit takes the received waves back through the sender, and sets the
// scale, powers and sums of them. It reports false if a feed doesn't get through.
func (b *batchEvaluator) transmit(m *multipathEvaluator, tx antenna.Beams, link *Link) bool {
	scatter, cache, w := link.Scatter, cacheOf(link.Scatter), &b.visible
	b.powers, b.scale = num.Sized(b.powers, scatter.Len()), cache.received.scale
	switch {
	case m.viaRIS:
		return b.transmitViaRIS(m, link, cache)
	case m.isHybrid:
		cache.projectDepartures(scatter, m.hybrid.Panel(), &m.hybrid.Frame)
		w.find(scatter, cache, b.basis)
		var unit float64
		for chain := range b.chains {
			unit = b.elementSum.Hybrid(w.factors, w.u, w.v, b.basis.squints, &m.hybrid, chain)
			b.applyFactors(chain)
		}
		b.scale *= unit
	default:
		b.scale *= math.Sqrt(tx[0].Panel().Elements())
		for chain, beam := range tx {
			b.transmitBeam(scatter, cache, beam, chain)
		}
	}
	b.powerScale = b.scale * b.scale
	return b.scale > 0
}

func (b *batchEvaluator) transmitBeam(s *phy.Scatter, cache *scatterCache, beam *antenna.PhasedArray, chain int) {
	cache.projectDepartures(s, beam.Panel(), &beam.Frame)
	if w := &b.visible; !beam.IsNarrow(&b.workspace) {
		w.find(s, cache, b.basis)
		b.elementSum.Beam(w.factors, w.u, w.v, b.basis.squints, beam, &b.workspace)
		b.applyFactors(chain)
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

// applyFactors multiplies the visible waves by their array factors, and sums them by delay.
func (b *batchEvaluator) applyFactors(chain int) {
	w := &b.visible
	for tone := range b.basis.tones {
		fields := w.factors.Slice(tone*len(w.u), len(w.waves))
		vector.Multiply(fields, w.received.Slice(tone*len(w.u), len(w.waves)))
		vector.SumRuns(b.sumsAt(tone, chain).Slice(0, len(w.runs)), fields, w.runs)
	}
	if chain == 0 {
		clear(b.powers)
	}
	for i, wave := range w.waves {
		b.powers[wave] += float32(num.Power(w.factors.At(i)))
	}
}

// transmitViaRIS works out the surface once, as all chains reach it along one feed.
func (b *batchEvaluator) transmitViaRIS(m *multipathEvaluator, link *Link, cache *scatterCache) bool {
	scatter, feed, r, w := link.Scatter, link.Feed, link.RIS, &b.visible
	cache.projectDepartures(scatter, r.Panel(), &r.Frame)
	w.find(scatter, cache, b.basis)
	unit, ok := b.elementSum.RIS(w.factors, w.u, w.v, b.basis.squints, r, feed, &b.workspace)
	if !ok {
		return false
	}
	b.applyFactors(0)
	b.scale *= unit * m.feed.amplitude * num.Exp(-m.feed.absorbed)
	turn := num.Phasor(m.feed.phase / (2 * math.Pi))
	for tone := len(b.basis.tones) - 1; tone >= 0; tone-- {
		m.transmit(0, b.basis.tones[tone].squint)
		for chain := b.chains - 1; chain >= 0; chain-- {
			reflected, sums := b.sumsAt(tone, 0), b.sumsAt(tone, chain)
			for i := range scatter.Runs {
				sums.Set(i, reflected.At(i)*turn*m.txFields[chain])
			}
		}
	}
	b.powerScale = b.scale * b.scale * norm2(m.txFields)
	return b.powerScale > 0
}
