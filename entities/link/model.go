package link

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Model is how a link's SINR turns into bits, and what its pilots cost.
type Model struct {
	Law    rate.Law
	Uplink bool // the radio's direction
	EVM    units.Fraction
	// QOut is the least SINR that carries data, as a ratio.
	QOut float64

	Pilot       sim.Time // airtime of one stream's
	PilotPeriod sim.Time // of a digital precoder; 0 follows the channel
	Frame       sim.Time // for which an evaluation stands

	blocks bool // the law is that of HARQ
}

// Threshold returns the least SINR of at least some level at which a rate law carries anything, as a ratio.
func Threshold(law rate.Law, level units.DB) float64 {
	carries := func(sinr float64) bool { return law.Efficiency([]float64{sinr}) > 0 }
	low, high := level.Ratio(), 1e12
	if carries(low) {
		return low
	}
	for high > low*(1+1e-12) {
		if middle := (low + high) / 2; carries(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// efficiency lowers each SINR by the hardware's EVM, and returns the b/s/Hz that they carry.
func (m *Model) efficiency(sinrs []float64) float64 {
	if m.EVM > 0 {
		for i, sinr := range sinrs {
			sinrs[i] = rate.WithEVM(sinr, m.EVM)
		}
	}
	return m.Law.Efficiency(sinrs)
}

// effective returns the SINR by which blocks fail, or 0 where none do.
func (m *Model) effective(sinrs []float64) float64 {
	if !m.blocks {
		return 0
	}
	return rate.Effective(sinrs)
}

// pilotShare returns the part of the airtime that so many streams' pilots take at a rate.
func (m *Model) pilotShare(streams int, rate float64) float64 {
	return min(1, float64(streams)*m.Pilot.Seconds()*rate)
}

// coherenceRate returns 1/Tc for an RMS Doppler spread. With scattering from
// all sides the spread is fD/√2, and Tc the usual 0.423/fD (Rappaport, 5.40c).
func coherenceRate(dopplerSpread float64) float64 { return math.Sqrt2 * dopplerSpread / 0.423 }

func meanOf(values []float64) float64 {
	sum, left := 0.0, values
	for ; len(left) >= 4; left = left[4:] { // in fours, which don't wait for the sum
		sum += (left[0] + left[1]) + (left[2] + left[3])
	}
	for _, value := range left {
		sum += value
	}
	return sum / float64(len(values))
}

func energyOf(row []complex128) (sum float64) {
	for _, h := range row {
		sum += real(h)*real(h) + imag(h)*imag(h)
	}
	return sum
}

// addNoise adds CN(0, variance) to each entry.
func addNoise(row []complex128, variance float64, random *sim.Stream) {
	deviation := math.Sqrt(variance / 2)
	for i := range row {
		row[i] += complex(deviation*random.NormFloat64(), deviation*random.NormFloat64())
	}
}
