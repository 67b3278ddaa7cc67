package rate

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Config is a rate model's options.
type Config interface {
	// Load returns the law, which never changes and so may be shared between runs.
	Load() (Law, error)
}

// Law gives the efficiency of a link.
type Law interface {
	// Efficiency returns b/s/Hz for the SINRs of equally weighted frequencies; 0 for none.
	Efficiency(sinr []float64) float64
}

// Models holds the rate models that a scenario can name.
var Models = options.NewRegistry[Config]("rate model", "model")

func init() {
	Models.Register("shannon", "Shannon's capacity over the band, less a gap and capped", func() Config { return new(Shannon) })
	Models.Register("nr", "the steps of 5G NR's 256-QAM table of modulations and code rates", func() Config { return new(NR) })
	Models.Register("harq", "the same steps with block errors, an outer loop and retransmissions", func() Config { return new(HARQ) })
	Models.Register("table", "steps of efficiency against SNR from a CSV file", func() Config { return new(Table) })
}

// WithEVM returns the SINR left once the radios add distortion of that RMS error vector magnitude: 1/(1/sinr + evm²).
func WithEVM(sinr float64, evm units.Fraction) float64 {
	return sinr / (1 + sinr*float64(evm*evm))
}

// Shannon is the mean over frequencies of min(log2(1 + SINR/gap), cap).
type Shannon struct {
	Gap units.DB `yaml:"gap" default:"3dB" min:"0dB" max:"30dB" doc:"How much more SNR a real code needs than Shannon's bound; the default is typical of LDPC codes with QAM."`
	Cap float64  `yaml:"cap" default:"8" above:"0" max:"64" doc:"The highest efficiency in b/s/Hz; the default is that of uncoded 256-QAM."`
}

// Load implements [Config].
func (s Shannon) Load() (Law, error) {
	return &shannon{scale: (-s.Gap).Ratio(), cap: s.Cap, ceiling: math.Exp2(s.Cap)}, nil
}

type shannon struct{ scale, cap, ceiling float64 }

func (s *shannon) Efficiency(sinr []float64) float64 {
	if len(sinr) == 1 && 1+sinr[0]*s.scale >= s.ceiling {
		return s.cap
	}
	return min(capacity(sinr, s.scale, s.ceiling), s.cap)
}

// capacity returns the mean of log2(min(1 + scale·sinr, ceiling)), for a ceiling
// up to 2^64. It multiplies the terms, and takes a logarithm only before they overflow.
func capacity(sinr []float64, scale, ceiling float64) float64 {
	if len(sinr) == 0 {
		return 0
	}
	term := func(ratio float64) float64 {
		if term := 1 + scale*ratio; !(term > ceiling) {
			return term
		}
		return ceiling
	}
	sum, product, left := 0.0, 1.0, sinr
	for ; len(left) >= 4; left = left[4:] { // in fours, which don't wait for the product
		if product *= (term(left[0]) * term(left[1])) * (term(left[2]) * term(left[3])); product > 0x1p512 {
			sum, product = sum+math.Log(product), 1
		}
	}
	for _, ratio := range left {
		product *= term(ratio)
	}
	return (sum + math.Log(product)) / (math.Ln2 * float64(len(sinr)))
}
