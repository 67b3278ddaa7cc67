package phy_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/skybeam-sim/skybeam/phy"
)

// Zhang et al. (arXiv 2103.15154): 256 elements, Rayleigh hops of −70 dB, −100 dBm of noise, and 2 W in all.
func TestAnActiveSurfaceHasZhangsSNR(t *testing.T) {
	const elements, gain, noise, draws = 256, 1e-7, 1e-13, 2000
	r := rand.New(rand.NewPCG(1, 2))
	var passive, active float64
	for range draws {
		var in, out, field float64
		for range elements {
			a, b := gain*r.ExpFloat64(), gain*r.ExpFloat64()
			in, out, field = in+a/elements, out+b/elements, field+math.Sqrt(a*b)
		}
		amplified := phy.Cascade(1, []phy.Amplifier{{Elements: elements, Loss: 1, Noise: noise, MaxGain: math.Inf(1), MaxOutput: 1}},
			func(from, _ int) float64 { return [...]float64{in, out}[from] })
		if math.Abs(amplified.Output-1) > 1e-12 {
			t.Fatalf("it radiates %v W of its 1 W", amplified.Output)
		}
		passive += 2 * field * field / noise / draws
		active += amplified.Gain * field * field / (noise + amplified.Noise) / draws
	}
	for want, snr := range map[float64]float64{39.08: passive, 78.97: active} {
		got := 10 * math.Log10(snr)
		if t.Logf("%.2f dB against %.2f", got, want); math.Abs(got-want) > 0.03 {
			t.Errorf("the SNR is %.2f dB, want %.2f", got, want)
		}
	}
}

// With single elements and gains that no limit binds, the noise is Friis's for amplifiers in a row.
func TestAmplifiersInARowFollowFriis(t *testing.T) {
	hops := []float64{1e-6, 1e-3, 1e-5}
	amplifiers := []phy.Amplifier{{Elements: 1, Loss: 1, Noise: 2e-12, MaxGain: 100, MaxOutput: 1}, {Elements: 1, Loss: 1, Noise: 5e-12, MaxGain: 30, MaxOutput: 1}}
	got := phy.Cascade(1, amplifiers, func(from, to int) float64 {
		gain := 1.0
		for _, hop := range hops[from:to] {
			gain *= hop
		}
		return gain
	})
	if atInput := got.Noise / got.Gain / hops[1] / hops[2]; got.Gain != 3000 || math.Abs(atInput/(2e-12+5e-12/(100*hops[1]))-1) > 1e-12 {
		t.Errorf("got %+v, which is %v W at the first input", got, atInput)
	}
}
