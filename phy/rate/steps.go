package rate

import (
	"math"
	"sort"

	"github.com/skybeam-sim/skybeam/sim/units"
)

// step is an efficiency, and the least SINR that carries it.
type step struct{ sinr, efficiency float64 }

// steps is a law that rises in steps, from 0 below the first. A band counts as
// the flat SINR with the same capacity, 2^mean(log2(1 + sinr)) − 1.
type steps []step

// Effective returns the flat SINR that has the capacity of a band.
func Effective(sinr []float64) float64 {
	if len(sinr) == 1 {
		return sinr[0]
	}
	return math.Exp2(capacity(sinr, 1, 0x1p64)) - 1
}

func (s steps) Efficiency(sinr []float64) float64 {
	effective := Effective(sinr) * (1 + 1e-9) // rounding must not drop a flat band off its threshold
	reached := sort.Search(len(s), func(i int) bool { return s[i].sinr > effective })
	if reached == 0 {
		return 0
	}
	return s[reached-1].efficiency
}

// NR is the 28 modulations and code rates of 3GPP TS 38.214, Table 5.1.3.1-2.
// The standard sets no SNRs, so each takes Shannon's bound for its efficiency plus a gap.
type NR struct {
	Gap units.DB `yaml:"gap" default:"3dB" min:"0dB" max:"30dB" doc:"How far above Shannon's bound each step's threshold lies; the default matches the shannon model's."`
}

// nrCodeRates lists the code rates, times 1,024, of 2, 4, 6 and 8 bits a symbol.
var nrCodeRates = [][]float64{
	{120, 193, 308, 449, 602},
	{378, 434, 490, 553, 616, 658},
	{466, 517, 567, 616, 666, 719, 772, 822, 873},
	{682.5, 711, 754, 797, 841, 885, 916.5, 948},
}

// Load implements [Config].
func (n NR) Load() (Law, error) { return nrSteps(n.Gap), nil }

func nrSteps(gap units.DB) (law steps) {
	for i, rates := range nrCodeRates {
		for _, rate := range rates {
			efficiency := float64(2*i+2) * rate / 1024
			law = append(law, step{gap.Ratio() * (math.Exp2(efficiency) - 1), efficiency})
		}
	}
	return law
}
