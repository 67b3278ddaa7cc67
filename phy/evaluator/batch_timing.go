package evaluator

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// timing is how a link's delays lie in the receiver's window. It mostly stays the same from
// one draw of the rays to the next, so the scatter keeps it.
type timing struct {
	band     Band
	excesses []float64 // by delay
	origin   float64   // the excess of the strongest ray

	held    []bool // by delay: whether its peak falls in the window
	allHeld bool
	// beats bounds, for each delay, the square of the band's mean of a smooth field of unit power there.
	beats  []float32
	pulses vector.Delays
}

// timeTo brings b.timing up to date for a strongest ray of that excess length.
func (b *batchEvaluator) timeTo(origin float64) {
	t := b.timing
	if t.origin == origin && t.band == b.Band && slices.Equal(t.excesses, b.excesses) {
		return
	}
	t.band, t.origin, t.excesses, t.allHeld = b.Band, origin, append(t.excesses[:0], b.excesses...), true
	t.held, t.beats = num.Sized(t.held, len(t.excesses)), num.Sized(t.beats, len(t.excesses))
	for i, excess := range t.excesses {
		delay := (excess - origin) * b.perMetre
		t.held[i] = b.pulse.holds(delay)
		ratio := offMultiple(delay, float64(b.Subcarriers)) * (math.Pi / 1.9)
		t.beats[i], t.allHeld = float32(1/num.AtLeast(ratio*ratio, 1)), t.allHeld && t.held[i]
	}
	b.pulses.Place(&t.pulses, t.excesses, origin+float64(b.pulse.first)/b.perMetre, b.perMetre)
}

// taps returns the window's taps for a field at each delay. They are valid until the next call.
func (b *batchEvaluator) taps(fields vector.Complex) vector.Complex {
	return b.pulses.Sum(&b.timing.pulses, fields)
}
