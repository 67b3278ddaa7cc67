package precoding

import (
	"fmt"
	"math"
)

// Scheme is a linear precoder, computed from an estimate E of the channel.
type Scheme string

// The schemes. Each radiates a total power of 1.
const (
	// ZeroForcing is F ∝ Eᴴ(EEᴴ)⁻¹ with one common gain: every user gets the
	// SINR 1/‖E⁺‖²_F, so the weakest user sets the rate of all.
	ZeroForcing Scheme = "zero-forcing"
	// EqualPower gives each zero-forcing beam the same radiated power, so a weak
	// user takes nothing from the others. On the uplink it is zero forcing.
	EqualPower Scheme = "equal-power"
	// Regularised is F ∝ Eᴴ(EEᴴ + K·I)⁻¹ for K users (Peel, Hochwald and
	// Swindlehurst, 2005), and on the uplink the MMSE receiver.
	Regularised Scheme = "regularised"
	// WaterFilling gives the zero-forcing beams the powers that maximise the sum
	// rate. On the uplink, where users share no power, it is zero forcing.
	WaterFilling Scheme = "water-filling"
)

// Digital computes SINRs behind one scheme. It allocates nothing, and serves one goroutine.
type Digital struct {
	scheme Scheme
	chains int

	whitener, channel, estimate []complex128
	factor                      []complex128 // W, with Wᴴ·W = (EEᴴ + ridge)⁻¹
	beams                       []complex128 // Fᴴ before powers: one row a user
	norms, powers               []float64    // of each beam: ‖f‖², and the square of its gain
	residues                    []float64
}

// NewDigital returns the scratch space for up to chains users. It panics on an unknown scheme.
func NewDigital(scheme Scheme, chains int) *Digital {
	if scheme != ZeroForcing && scheme != EqualPower && scheme != Regularised && scheme != WaterFilling {
		panic(fmt.Sprintf("precoding: unknown scheme %q", scheme))
	}
	square := func() []complex128 { return make([]complex128, chains*chains) }
	return &Digital{
		scheme: scheme, chains: chains,
		whitener: square(), channel: square(), estimate: square(), factor: square(), beams: square(),
		norms: make([]float64, chains), powers: make([]float64, chains), residues: make([]float64, chains),
	}
}

// Downlink writes each user's SINR, |hₖfₖ|² / (1 + Σⱼ≠ₖ |hₖfⱼ|²), into sinr.
//
// h is users × chains, with users ≤ chains, scaled so that the noise and the
// total power are 1. The precoder is computed from estimate, or from h if that
// is nil. A beam f radiates fᴴ·gram·f, where gram is AᴴA for the analogue
// weights A (elements × chains), or nil for the identity; it may be singular.
//
// A user whose estimated row is zero gets 0. So, unless the scheme is
// regularised, does one whose row depends on the rows before it. The others
// are served as if it were absent.
func (d *Digital) Downlink(sinr []float64, h, estimate, gram []complex128, users int) {
	exact := estimate == nil && d.scheme != Regularised
	h, estimate = d.whiten(h, estimate, gram, users)
	d.invert(estimate, users, false)
	norms, powers := d.norms[:users], d.powers[:users]
	if exact {
		for k := range norms {
			norms[k] = columnPower(d.factor, users, k)
		}
		d.share(powers, norms)
		copy(sinr[:users], powers)
		clear(d.residues)
		return
	}
	d.steer(estimate, users)
	d.share(powers, norms)
	for k := range users {
		row := h[k*d.chains : (k+1)*d.chains]
		signal, rest := 0.0, 1.0
		for j, gain := range powers {
			if heard := gain * abs2(dotConj(row, d.beams[j*d.chains:])); j == k {
				signal = heard
			} else {
				rest += heard
			}
		}
		sinr[k], d.residues[k] = signal/rest, (rest-1)/rest
	}
}

// Uplink writes each user's SINR behind the matching receiver,
// |hₖfₖ|² / (fₖᴴ·gram·fₖ + Σⱼ≠ₖ |hⱼfₖ|²), into sinr.
//
// The arguments are those of [Digital.Downlink], but that row k is scaled by
// user k's own power. A user who gets 0 still transmits, and interferes.
func (d *Digital) Uplink(sinr []float64, h, estimate, gram []complex128, users int) {
	exact := estimate == nil && d.scheme != Regularised
	h, estimate = d.whiten(h, estimate, gram, users)
	if rank := d.invert(estimate, users, true); exact && rank == users {
		for k := range users {
			sinr[k] = 1 / columnPower(d.factor, users, k)
		}
		clear(d.residues)
		return
	}
	d.steer(estimate, users)
	for k, noise := range d.norms[:users] {
		beam := d.beams[k*d.chains : (k+1)*d.chains]
		signal, rest := 0.0, noise
		for j := range users {
			if heard := abs2(dotConj(beam, h[j*d.chains:])); j == k {
				signal = heard
			} else {
				rest += heard
			}
		}
		sinr[k], d.residues[k] = 0, 0
		if rest > 0 {
			sinr[k], d.residues[k] = signal/rest, (rest-noise)/rest
		}
	}
}

// Residue returns the part of a user's noise and interference that was interference, in the last SINRs.
func (d *Digital) Residue(user int) float64 { return d.residues[user] }

// whiten returns the channel and its estimate in a basis where gram is the identity.
func (d *Digital) whiten(h, estimate, gram []complex128, users int) (whiteH, whiteEstimate []complex128) {
	if gram != nil {
		copy(d.whitener, gram[:len(d.whitener)])
		InverseFactor(d.whitener, d.chains)
		h = d.rotate(d.channel, h, users)
		if estimate != nil {
			estimate = d.rotate(d.estimate, estimate, users)
		}
	}
	if estimate == nil {
		return h, h
	}
	return h, estimate
}

// rotate returns h·Wᴴ, in dst, for the whitener W.
func (d *Digital) rotate(dst, h []complex128, users int) []complex128 {
	n := d.chains
	for k := range users {
		for m := range n {
			dst[k*n+m] = dotConj(h[k*n:k*n+m+1], d.whitener[m*n:])
		}
	}
	return dst
}

// invert fills d.factor, and returns how many users it serves.
func (d *Digital) invert(estimate []complex128, users int, uplink bool) int {
	Gram(d.factor, estimate, users, d.chains)
	if d.scheme == Regularised {
		ridge := 1.0
		if !uplink {
			ridge = 0
			for k := range users {
				if real(d.factor[k*users+k]) > 0 {
					ridge++
				}
			}
		}
		for k := range users {
			d.factor[k*users+k] += complex(ridge, 0)
		}
	}
	return InverseFactor(d.factor, users)
}

// steer fills d.beams with Wᴴ·W·E, and d.norms with the power of each of its rows.
func (d *Digital) steer(estimate []complex128, users int) {
	n, w, beams := d.chains, d.factor, d.beams
	for k := range users {
		row := w[k*users : k*users+k+1]
		for m := range n {
			var sum complex128
			for j, x := range row {
				sum += x * estimate[j*n+m]
			}
			beams[k*n+m] = sum
		}
	}
	for k := range users {
		norm := 0.0
		for m := range n {
			var sum complex128
			for j := k; j < users; j++ {
				x := w[j*users+k]
				sum += complex(real(x), -imag(x)) * beams[j*n+m]
			}
			beams[k*n+m] = sum
			norm += abs2(sum)
		}
		d.norms[k] = norm
	}
}

// share sets the beams' squared gains so that Σ powers[k]·norms[k] is 1. A beam of norm 0 gets none.
func (d *Digital) share(powers, norms []float64) {
	if d.scheme == WaterFilling {
		waterFill(powers, norms)
		return
	}
	total, beams := 0.0, 0.0
	for _, norm := range norms {
		if total += norm; norm > vanishing {
			beams++
		}
	}
	for k, norm := range norms {
		switch {
		case !(norm > vanishing):
			powers[k] = 0
		case d.scheme == EqualPower:
			powers[k] = 1 / (beams * norm)
		default:
			powers[k] = 1 / total
		}
	}
}

// waterFill gives beam k the radiated power max(0, level − norms[k]). Levels
// are measured from the lowest floor, since at low SNR the floors dwarf the power.
func waterFill(powers, norms []float64) {
	lowest := math.Inf(1)
	for _, norm := range norms {
		if norm > 0 && norm < lowest {
			lowest = norm
		}
	}
	level := 1.0
	for range norms {
		volume, wet := 1.0, 0.0
		for _, norm := range norms {
			if norm > 0 && norm-lowest < level {
				volume += norm - lowest
				wet++
			}
		}
		if volume >= level*wet {
			break
		}
		level = volume / wet
	}
	for k, norm := range norms {
		powers[k] = 0
		if depth := level - (norm - lowest); norm > 0 && depth > 0 {
			powers[k] = depth / norm
		}
	}
}
