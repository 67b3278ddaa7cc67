package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Past these limits single precision, or the size of a table,
// leaves a scatter to the multipath evaluator.
const (
	finestTolerance = 0.002 // of power: 0.009 dB
	maxExtraLoss    = 20    // nepers that the air takes from the longest wave, beyond the shortest
)

// batchEvaluator evaluates a link that has a scatter. It works on many waves at once: at a
// few tones, each wave through the panels, their sums by delay, those through the pulse to
// taps, and taps to subcarriers. The link's paths go through a multipath evaluator, and join
// as further delays. Where a step is costly, it leaves out what an [errorBudget] allows.
type batchEvaluator struct {
	*bandModel
	bases    [maxTones + 1]*basis
	pulses   *vector.Pulses // made when first needed, with fourier
	fourier  vector.Fourier
	perMetre float64 // samples

	goal          goal
	basis         *basis
	chains        int
	scale         float64   // the field that 1 stands for in single precision
	length        float64   // of a wave without excess
	excesses      []float64 // by delay: the scatter's runs, and then the delay groups of the link's paths
	timing        *timing
	strongestWave int            // the strongest ray, if it is a wave
	sums          vector.Complex // chains × tones × delays
	powers        []float32      // by wave, at the carrier and over all chains, in units of powerScale
	// powerScale turns those into power gains.
	powerScale float64
	floor      float64 // the power gain below which errors are absolute

	bandScratch
	rayScratch
}

// basisForLink returns the basis that a link needs, or nil if it doesn't suit a batch.
func (b *batchEvaluator) basisForLink(sender *antenna.Panel, link *Link) *basis {
	s := link.Scatter
	if s.Len() == 0 || !b.prepare() {
		return nil
	}
	ws := &b.workspace
	last, swing, length := sender, sender.MaxSwing(ws), s.Length+s.MaxExcess
	if feed := link.Feed; feed != nil {
		r := link.RIS
		if r.Weights != nil {
			return nil
		}
		last, length = r.Panel(), length+feed.Length
		swing += r.MaxSwing(&feed.Arrival, ws)
		for _, bounce := range link.Before {
			swing, length = swing+bounce.RIS.MaxSwing(&bounce.Feed.Arrival, ws), length+bounce.Feed.Length
		}
	}
	if d := link.Drone; d != nil {
		if swing += d.Panel().MaxSwing(ws); !d.Panel().SuitsProjection(s.MinRange, ws) || !d.IsNarrow(ws) {
			return nil
		}
	}
	if rate := b.attenuation[0]; !last.SuitsProjection(s.MinRange, ws) || length*rate > maxAbsorption/2 || s.MaxExcess*rate > maxExtraLoss {
		return nil
	}
	return b.basisFor(swing, b.tilt(link.frequencyExponent(sender), length), length)
}

// prepare reports whether the band suits a batch.
func (b *batchEvaluator) prepare() bool {
	if b.pulses == nil {
		if b.tolerance < finestTolerance || b.Subcarriers < minGrid || b.Taps > b.Subcarriers {
			return false
		}
		reach := 1.0
		for b.pulse.tail(reach) > b.tolerance/4 || math.Pow(b.pulse.beyond(reach), 2) > b.tolerance/32 {
			reach++
		}
		// Interpolating between n phases lowers the power at the band's edge by (π/2n)² at most.
		b.pulses = vector.NewPulses(b.pulse.at, int(reach), int(math.Pi/math.Sqrt(b.tolerance))+1, b.Taps)
		b.perMetre = float64(b.Bandwidth) / units.SpeedOfLight
		b.fourier = vector.NewFourier(b.Subcarriers, b.pulse.first, -(b.Subcarriers / 2))
	}
	return b.fourier != nil
}

// load finds a link's fields by delay, and times the window. It reports whether any signal arrives.
func (b *batchEvaluator) load(m *multipathEvaluator, tx antenna.Beams, link *Link, basis *basis, goal goal) bool {
	common, ok := m.reset(tx, link)
	if !ok {
		return false
	}
	m.addRays(tx, link, link.Paths, common, 0)
	scatter := link.Scatter
	if b.length = scatter.Length; m.viaRIS {
		b.length += m.feed.length
	}
	runs := len(scatter.Runs)
	b.basis, b.chains, b.timing, b.excesses = basis, m.chains, &cacheOf(scatter).timing, append(b.excesses[:0], scatter.Excesses...)
	for i := range m.groups {
		b.excesses = append(b.excesses, m.groups[i].length-b.length)
	}
	if b.goal, b.floor = goal, 0; m.strongest > 0 && goal != forFields {
		b.floor = m.floor / 4 // which covers what rounded phases lose
	}
	b.sums = num.SizedComplex(b.sums, len(basis.tones)*b.chains*len(b.excesses))
	b.receive(scatter, link.Drone, basis)
	if !b.transmit(m, tx, link) {
		return false
	}
	b.tiltSums(m.exponent, scatter)
	b.addGroups(m, runs)

	power := vector.Max(b.powers)
	switch {
	case m.strongest > 0 && m.strongest >= float64(power)*b.powerScale:
		b.strongestWave = 0
		b.timeTo(b.excesses[runs+m.main])
	case power > 0:
		b.strongestWave = vector.Index(b.powers, power)
		b.timeTo(scatter.ExcessOf(b.strongestWave))
	default:
		return false
	}
	return true
}

// sumsAt returns one chain's fields at one tone, by delay.
func (b *batchEvaluator) sumsAt(tone, chain int) vector.Complex {
	return b.sums.Slice((chain*len(b.basis.tones)+tone)*len(b.excesses), len(b.excesses))
}

// tiltSums applies what spreading, elements and air do away from the carrier to the sums of a scatter.
func (b *batchEvaluator) tiltSums(exponent float64, s *phy.Scatter) {
	count := len(s.Runs)
	for tone := 1; tone < len(b.basis.tones); tone++ {
		t := &b.basis.tones[tone]
		common, linear := num.Exp(exponent*t.logScale-t.excess*b.length), math.Abs(t.excess)*s.MaxExcess < 0.01
		for chain := range b.chains {
			sums := b.sumsAt(tone, chain)
			re, im := sums.Re[:count], sums.Im[:count]
			for i, excess := range b.excesses[:count] {
				further := 1 - t.excess*excess
				if !linear {
					further = num.Exp(further - 1)
				}
				tilt := float32(common * further)
				re[i], im[i] = re[i]*tilt, im[i]*tilt
			}
		}
	}
}

// addGroups writes the multipath evaluator's delay groups, from that delay on.
func (b *batchEvaluator) addGroups(m *multipathEvaluator, first int) {
	m.values = num.Sized(m.values, b.chains)
	for i := range m.groups {
		fields := m.carrier[i*b.chains:][:b.chains]
		for tone := range b.basis.tones {
			if tone > 0 {
				fields = m.values
				m.fieldAt(fields, &m.groups[i], &b.basis.tones[tone])
			}
			for chain, field := range fields {
				b.sumsAt(tone, chain).Set(first+i, num.Times(field, 1/b.scale))
			}
		}
	}
}
