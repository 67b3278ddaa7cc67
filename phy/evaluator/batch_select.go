package evaluator

import (
	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// This file takes waves through a sender that needs an [antenna.ElementSum]. That is costly,
// and most waves lie far outside both beams. So it is done at the carrier only for the
// waves that can matter, and at the other tones only for those whose change can.

// The waves that are left out count in the Doppler spread by their expected power.
const (
	dopplerShare = 0.1 // of its square, the most that they may hold
	dopplerFloor = 1.0 // hertz that they may hold in any case
)

// lobeShare is the power of many waves over that of their bounds. Those follow the tops of the sidelobes
// along both axes, and a wave lies anywhere between a top and a null.
const lobeShare = 0.25

// lead is what a link's paths give one chain at the carrier, in the units of its waves.
type lead struct {
	field         complex128 // of them all
	main, delayed float64    // the power of the strongest delay group over the band, and of the others
	excess        float64    // of that group
	doppler       float64    // and its shift
	floor         float64
}

// leadOf returns a chain's lead, for waves in which 1 stands for that field.
func (b *batchEvaluator) leadOf(m *multipathEvaluator, chain int, unit complex128) lead {
	l := lead{excess: b.excesses[0]}
	if m.strongest == 0 {
		return l
	}
	perPower := 1 / num.Power(unit)
	for i := range m.groups {
		field := num.Times(m.carrier[i*m.chains+chain]*num.Conj(unit), perPower)
		if l.field += field; i != m.main {
			l.delayed += num.Power(field)
			continue
		}
		g := &m.groups[i]
		l.main, l.excess, l.doppler = num.Power(field)/(1+g.Swing/2), g.length-b.length, g.doppler.first/g.doppler.power
	}
	l.floor = b.floor * perPower / float64(m.chains)
	return l
}

// candidate is a wave that the panels at both ends face.
type candidate struct {
	wave, run int32
	bound     float32 // on the power that is at stake
	spread    float32 // its expected power times the square of its Doppler shift from the lead's
}

// waveSelection is the memory for choosing waves.
type waveSelection struct {
	waiting, chosen []candidate
	envelopes       []float32   // by wave: bounds on the sender's array factor
	powers          []float32   // by wave, at the carrier
	factors         []complex64 // by wave, at the carrier
	costs           []float32   // by run
	u, v            []float32
}

// choose moves waves from waiting to chosen, until the costs of those that wait add up to 1 at most.
func (w *waveSelection) choose(spreadCost float32) {
	most := float32(1. / 8)
	for {
		var rest float32
		waiting, kept := w.waiting, 0
		for _, c := range waiting {
			if cost := c.bound*w.costs[c.run] + c.spread*spreadCost; cost <= most {
				waiting[kept], kept, rest = c, kept+1, rest+cost
			} else {
				w.chosen = append(w.chosen, c)
			}
		}
		if w.waiting = waiting[:kept]; rest <= 1 {
			return
		}
		most /= 3
	}
}

func (w *waveSelection) setCosts(budget errorBudget, beats []float32) {
	for run, beat := range beats[:len(w.costs)] {
		w.costs[run] = float32(num.AtMost(lobeShare*(budget.plain+budget.beating*float64(beat)), 1e30))
	}
}

// sumElements sets a chain's sums, and adds to the powers of the chains before it.
func (b *batchEvaluator) sumElements(s *phy.Scatter, chain int, l lead) {
	w, tones := &b.selection, len(b.basis.tones)
	b.sums.Slice(chain*tones*len(b.excesses), tones*len(b.excesses)).Clear()
	b.timeTo(l.excess)
	spread := b.listWaves(s, &l) / 3 // a guess that errs low, until some waves are known
	budget, mean := b.budgetFor(l.main, l.delayed+l.main/100, l.main+l.floor, false), l.main
	moments := dopplerMoments{power: l.main}
	for round := 0; ; round++ {
		known, spreadCost := len(w.chosen), 0.0
		if b.goal != forMean {
			spreadCost = num.AtMost(1/(dopplerShare*spread+dopplerFloor*dopplerFloor*mean), 1e30)
		}
		w.setCosts(budget, b.timing.beats)
		if w.choose(float32(spreadCost)); round > 0 && len(w.chosen) == known {
			break
		}
		b.addAtCarrier(s, chain, w.chosen[known:], l.doppler, &moments)
		budget, mean = b.budgetOfSums(b.sumsAt(0, chain).Slice(0, len(s.Runs)), &l)
		if spread = 0; moments.power > 0 {
			spread = num.AtLeast(moments.second-moments.first*moments.first/moments.power, 0)
		}
	}
	if tones > 1 {
		b.addChanges(s, chain)
	}
	if chain == 0 {
		copy(b.powers, w.powers)
	} else {
		vector.Add(b.powers, w.powers)
	}
}

// listWaves makes all visible waves wait, with their expected powers. It returns the sum of their spreads.
func (b *batchEvaluator) listWaves(s *phy.Scatter, l *lead) float64 {
	w, cache, n, runs := &b.selection, cacheOf(s), s.Len(), len(s.Runs)
	w.envelopes, w.powers, w.factors = num.Sized(w.envelopes, n), num.Sized(w.powers, n), num.Sized(w.factors, n)
	w.costs = num.Sized(w.costs, runs)
	w.u, w.v, w.chosen = num.Sized(w.u, n), num.Sized(w.v, n), num.Sized(w.chosen, n)[:0]
	peak, power := b.elementSum.Envelope(w.envelopes, cache.departures.U[:n], cache.departures.V[:n], &b.workspace)
	// A wave seldom meets a high order's lobe, and half of its height leaves enough margin when one does.
	unseen, noise, about := float32(peak/2), float32(power), float32(l.doppler)
	levels, sizes, shifts, envelopes, powers := cache.received.levels()[:n], cache.departures.Sizes[:n], s.Waves.Doppler[:n], w.envelopes[:n], w.powers[:n]
	waiting, count, wave := num.Sized(w.waiting, n), 0, 0
	var total float32
	for run, size := range s.Runs {
		var spreads float32
		for end := wave + int(size); wave < end; wave++ {
			level, envelope, shift := levels[wave]*sizes[wave]*sizes[wave], envelopes[wave], shifts[wave]-about
			expected := level * (envelope*envelope/4 + noise)
			spread := expected * shift * shift
			waiting[count] = candidate{int32(wave), int32(run), level * (envelope + unseen) * (envelope + unseen), spread}
			powers[wave], spreads = expected, spreads+spread
			if level > 0 {
				count++
			}
		}
		if b.timing.held[run] {
			total += spreads
		}
	}
	w.waiting = waiting[:count]
	return float64(total)
}

// budgetOfSums returns the budget and the mean power that follow from the carrier's sums so far.
// That mean errs low, as delays that the band can't tell apart may cancel.
func (b *batchEvaluator) budgetOfSums(sums vector.Complex, l *lead) (budget errorBudget, mean float64) {
	all, delayed, strongest := l.field, l.delayed, l.main
	for run := range sums.Re {
		sum := sums.At(run)
		all, delayed, strongest = all+sum, delayed+num.Power(sum), num.AtLeast(strongest, num.Power(sum))
	}
	mean = num.AtMost(strongest, num.Power(all))
	return b.budgetFor(l.main, delayed, mean+l.floor, delayed > l.main/10), mean
}

// factorsOf returns the sender's array factors for some waves, as [antenna.ElementSum.Sum] does.
func (b *batchEvaluator) factorsOf(waves []candidate, cache *scatterCache, squints []float64) (vector.Complex, int) {
	u, v := b.selection.u[:len(waves)], b.selection.v[:len(waves)]
	for i, c := range waves {
		u[i], v[i] = cache.departures.U[c.wave], cache.departures.V[c.wave]
	}
	return b.elementSum.Sum(u, v, squints, &cache.ranks, &b.workspace)
}

// addAtCarrier adds waves to a chain's sums as if the sender were flat across the band, and to the moments of their Doppler shifts.
func (b *batchEvaluator) addAtCarrier(s *phy.Scatter, chain int, waves []candidate, about float64, moments *dopplerMoments) {
	if len(waves) == 0 {
		return
	}
	w, cache := &b.selection, cacheOf(s)
	factors, _ := b.factorsOf(waves, cache, b.basis.squints[:1])
	for i, c := range waves {
		size := cache.departures.Sizes[c.wave]
		re, im := size*factors.Re[i], size*factors.Im[i]
		power := cache.received.powers[c.wave] * (re*re + im*im)
		w.factors[c.wave], w.powers[c.wave] = complex(re, im), power
		if b.timing.held[c.run] {
			moments.add(float64(power), float64(s.Waves.Doppler[c.wave])-about)
		}
	}
	for tone := range b.basis.tones {
		sums, received := b.sumsAt(tone, chain), cache.received.at(tone)
		for _, c := range waves {
			addProduct(sums, received, c, w.factors[c.wave])
		}
	}
}

// addChanges corrects a chain's sums at the other tones, for the chosen waves whose change across the band can matter.
func (b *batchEvaluator) addChanges(s *phy.Scatter, chain int) {
	w, cache := &b.selection, cacheOf(s)
	levels, varying := cache.received.levels(), float32(num.AtMost(b.senderSwing*b.senderSwing/3, 2))
	w.waiting, w.chosen = w.chosen, w.waiting[:0]
	for i := range w.waiting {
		// A high order's lobe has shown by now.
		c := &w.waiting[i]
		lobe, factor := cache.departures.Sizes[c.wave]*w.envelopes[c.wave], w.factors[c.wave]
		c.bound = varying * levels[c.wave] * (lobe*lobe + real(factor)*real(factor) + imag(factor)*imag(factor))
	}
	if w.choose(0); len(w.chosen) == 0 {
		return
	}
	factors, stride := b.factorsOf(w.chosen, cache, b.basis.squints[1:])
	for tone := 1; tone < len(b.basis.tones); tone++ {
		sums, received, exact := b.sumsAt(tone, chain), cache.received.at(tone), factors.Slice((tone-1)*stride, len(w.chosen))
		for i, c := range w.chosen {
			size := cache.departures.Sizes[c.wave]
			addProduct(sums, received, c, complex(size*exact.Re[i], size*exact.Im[i])-w.factors[c.wave])
		}
	}
}

// addProduct adds a wave's field times a factor to the sum of its run.
func addProduct(sums, fields vector.Complex, c candidate, factor complex64) {
	re, im := fields.Re[c.wave], fields.Im[c.wave]
	sums.Re[c.run] += re*real(factor) - im*imag(factor)
	sums.Im[c.run] += re*imag(factor) + im*real(factor)
}
