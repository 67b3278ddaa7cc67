package rate

import (
	"math"
	"testing"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func blocksOf(t *testing.T, bits units.Bits) *Blocks {
	config := options.Defaults[HARQ]()
	config.Gap, config.Block = 0, bits
	return load(t, config).(*Blocks)
}

// The values are the normal approximation's, worked out apart.
func TestBlockErrorsFollowTheNormalApproximation(t *testing.T) {
	for snr, want := range map[units.DB]float64{9: 0.9632, 10: 0.03430} {
		if got := blocksOf(t, 1000).Schemes[13].ErrorRate(snr.Ratio()); math.Abs(got-want) > 1e-4 {
			t.Errorf("at %v, %.5f of blocks fail, want %v", snr, got, want)
		}
	}
	for mcs, want := range map[int]float64{7: 4.63, 17: 13.67, 24: 20.01} {
		if got := float64(units.Decibels(blocksOf(t, 2000).Schemes[mcs].Threshold)); math.Abs(got-want) > 0.006 {
			t.Errorf("MCS %d loses a tenth at %.3f dB, want %v", mcs, got, want)
		}
	}
}

func TestTheExpectedEfficiencyNeverFallsWithTheSINR(t *testing.T) {
	law, last := blocksOf(t, 8448), 0.0
	for snr := units.DB(-20); snr < 30; snr += 0.01 {
		got := at(law, snr)
		if got < last || got > math.Log2(1+snr.Ratio()) {
			t.Fatalf("at %v it carries %v b/s/Hz, after %v", snr, got, last)
		}
		last = got
	}
}
