package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Sound writes into dst the channel of each element of a hybrid transmitter at the
// carrier, with the feed, the loss and the element's gain, so that the sum of
// dst[n]·φ[n] over a sub-surface is its chain's field at the carrier. No ray is
// skipped, and the receiver is timed to the strongest that one element gives.
// It panics unless dst has an entry for each element.
func (e *Evaluator) Sound(dst []complex128, tx *antenna.HybridTransmitter, link *Link) {
	if len(dst) != int(tx.Panel().Elements()) {
		panic("evaluator: a sounding needs one entry an element")
	}
	clear(dst)
	m := &e.multipath[0]
	m.hybrid = *tx
	if _, ok := m.reset(nil, link); !ok {
		return
	}
	var strongest, timing float64
	for _, paths := range link.all() {
		for i := range paths {
			r := extend(&m.rays)
			if _, ok := m.fillRay(r, nil, link, &paths[i], antenna.Bounds{Peak: 1, Max: 1}, 0); !ok {
				m.rays = m.rays[:len(m.rays)-1]
				continue
			}
			r.field = num.Times(m.feed.through(m.fieldAfterTx(r, 1), 1, &m.workspace), m.txFactors[r.txFactor].Peak())
			if received := num.Power(r.field); received > strongest {
				strongest, timing = received, r.length
			}
		}
	}
	var elements []complex128
	length, share, factor := math.NaN(), 0.0, -1
	for i := range m.rays {
		r := &m.rays[i]
		if r.length != length {
			length, share = r.length, m.pulse.centre((r.length-timing)*float64(m.Bandwidth)/units.SpeedOfLight)
		}
		if r.txFactor != factor {
			factor, elements = r.txFactor, tx.ElementFields(&m.txFactors[r.txFactor], 1)
		}
		field := num.Times(r.field, share)
		for n, element := range elements {
			dst[n] += field * element
		}
	}
}
