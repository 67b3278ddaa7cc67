package rate

import (
	"math"
	"sort"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// HARQ is NR's steps with blocks that can fail, an outer loop that picks among them, and retransmissions.
type HARQ struct {
	Gap           units.DB       `yaml:"gap" default:"3dB" min:"0dB" max:"30dB" doc:"How much more SNR the codes need than the best of their length; between those of Sionna's and 5G-LENA's tables."`
	Block         units.Bits     `yaml:"block" default:"8448b" min:"100b" max:"1MB" doc:"Size of a code block, which sets how steeply errors fall with the SINR; NR's largest."`
	Slot          sim.Time       `yaml:"slot" default:"15.625us" min:"1us" max:"10ms" doc:"Airtime of one transmission, whose code blocks fail together; NR's slot at 960 kHz."`
	Target        units.Fraction `yaml:"target" default:"10%" min:"0.001%" max:"50%" doc:"The share of first transmissions that the outer loop lets fail."`
	Transmissions int            `yaml:"transmissions" default:"4" min:"1" max:"32" doc:"Copies of a block that are combined, after which its bits are sent anew."`
	RoundTrip     sim.Time       `yaml:"round_trip" default:"250us" min:"0s" max:"1s" doc:"Delay of each retransmission; 16 slots, as NR has 16 processes."`
	ReportPeriod  sim.Time       `yaml:"report_period" default:"5ms" min:"1us" max:"10s" doc:"Time between reports of the SINR, which have a probe's noise (assumed)."`
	ReportDelay   sim.Time       `yaml:"report_delay" default:"1ms" min:"0s" max:"10s" doc:"Time until a report is acted on (assumed)."`
}

// Blocks is the [Law] of a [HARQ]. Its Efficiency is what a link can expect; the blocks themselves are drawn by whoever sends them.
type Blocks struct {
	HARQ
	Schemes []Scheme // by rising efficiency
}

// Scheme is one modulation and code rate.
type Scheme struct {
	Efficiency float64
	// Threshold is the SINR at which the target's share of blocks is lost. Up to Never all are, and from Always on none, to within 10⁻⁹.
	Threshold, Never, Always float64

	bits, symbols, scale float64
}

// Load implements [Config].
func (h HARQ) Load() (Law, error) {
	b := &Blocks{HARQ: h}
	for _, step := range nrSteps(0) {
		s := Scheme{Efficiency: step.efficiency, bits: float64(h.Block), symbols: float64(h.Block) / step.efficiency, scale: (-h.Gap).Ratio()}
		s.Threshold, s.Never, s.Always = s.sinrFor(float64(h.Target)), s.sinrFor(1-1e-9), s.sinrFor(1e-9)
		b.Schemes = append(b.Schemes, s)
	}
	return b, nil
}

// ErrorRate returns the share of blocks that fail at an SINR, by the normal approximation (Polyanskiy, Poor and Verdú, 2010).
// For k bits in n symbols, and an SINR g less the gap, that is
//
//	Q((n·log2(1 + g) − k + ½·log2 n) / (log2 e·√(n·(1 − (1 + g)⁻²))))
func (s *Scheme) ErrorRate(sinr float64) float64 {
	g, n := 1+sinr*s.scale, s.symbols
	return math.Erfc((n*math.Log2(g)-s.bits+math.Log2(n)/2)/(math.Log2E*math.Sqrt(2*n*(1-1/(g*g))))) / 2
}

func (s *Scheme) sinrFor(errorRate float64) float64 {
	low, high := 1e-6, 1e12
	for high > low*(1+1e-9) {
		if middle := math.Sqrt(low * high); s.ErrorRate(middle) > errorRate {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// Efficiency implements [Law].
func (b *Blocks) Efficiency(sinr []float64) float64 { return b.Expected(Effective(sinr)) }

// Expected returns the b/s/Hz that an effective SINR carries, once the outer loop has settled.
func (b *Blocks) Expected(sinr float64) float64 {
	lowest, highest := &b.Schemes[0], &b.Schemes[len(b.Schemes)-1]
	switch {
	case sinr >= highest.Always:
		return highest.Efficiency
	case sinr >= highest.Threshold:
		return highest.Efficiency / (1 + highest.ErrorRate(sinr))
	case sinr >= lowest.Threshold:
		return b.Schemes[sort.Search(len(b.Schemes), func(i int) bool { return b.Schemes[i].Threshold > sinr })-1].Efficiency / (1 + float64(b.Target))
	}
	if copies := math.Ceil(lowest.Threshold / sinr); copies <= float64(b.Transmissions) {
		return lowest.Efficiency / (copies + float64(b.Target))
	}
	return 0
}
