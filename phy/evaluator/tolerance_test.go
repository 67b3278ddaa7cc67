package evaluator

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna/antennatest"
)

// flatEquivalent returns the one gain that has the capacity of these at an SNR for a gain of 1.
func flatEquivalent(gains []float64, snr float64) float64 {
	var nats float64
	for _, gain := range gains {
		nats += math.Log1p(snr*gain) / float64(len(gains))
	}
	return math.Expm1(nats) / snr
}

// aligned returns the most that any of a trial's rays could give with all beams on it.
func (c *trial) aligned() (gain float64) {
	for _, path := range c.Paths {
		through := path.Amplitude * path.Amplitude * c.Drone.PeakGain(c.Drone.Cosines(path.Arrival))
		if c.Feed != nil {
			through *= c.Feed.Amplitude * c.Feed.Amplitude * c.RIS.PeakGain(c.Feed.Arrival, path.Departure)
			path = *c.First()
		}
		for place, bounce := range c.Before {
			through *= bounce.Feed.Amplitude * bounce.Feed.Amplitude * bounce.RIS.PeakGain(bounce.Feed.Arrival, c.feedAt(place+1).Departure)
		}
		gain = max(gain, through*c.station.PeakGain(c.station.Cosines(path.Departure)))
	}
	return gain
}

// miss returns the error in dB that Band.Tolerance bounds.
func miss(got, want, floor float64) float64 {
	return antennatest.Decibels(1 + math.Abs(got-want)/max(want, floor))
}

// worstMiss returns the largest error of the mean and of the capacity, at mean SNRs from −10 to 30 dB.
func worstMiss(got, want []float64, floor float64) float64 {
	worst := miss(meanOf(got), meanOf(want), floor)
	for _, snr := range []float64{0.1, 10, 1000} {
		snr /= max(meanOf(want), floor)
		worst = max(worst, miss(flatEquivalent(got, snr), flatEquivalent(want, snr), floor))
	}
	return worst
}

func anyTrial(r *rand.Rand) *trial {
	c := direct(r, []int{8, 32, 32, 128}[r.IntN(4)])
	steering := &c.station.Steering
	if r.IntN(3) == 0 {
		c = risTrial(r, []int{16, 64, 128}[r.IntN(3)], r.IntN(3), antennatest.LogUniform(r, 15, 200))
		steering = &c.RIS.Steering
	}
	switch r.IntN(6) {
	case 0:
		c.misaimed(r)
	case 1:
		steering.U, steering.V = steering.U+antennatest.LogUniform(r, 0.003, 0.2), steering.V+antennatest.LogUniform(r, 0.003, 0.2)
	case 2:
		steering.WidthU, steering.WidthV = antennatest.LogUniform(r, 0.02, 0.5), antennatest.LogUniform(r, 0.02, 0.5)
	}
	if r.IntN(3) > 0 {
		c.scatter(r, 1+r.IntN(6), 1+r.IntN(2)*r.IntN(3), antennatest.LogUniform(r, 1e-4, 3), antennatest.LogUniform(r, 0.3, 28), antennatest.LogUniform(r, 0.1, 80))
	}
	return c
}

func anyChain(r *rand.Rand) *trial {
	c := anyTrial(r)
	for c.Feed == nil {
		c = anyTrial(r)
	}
	return c.chained(r, []int{16, 64, 128}[r.IntN(3)], r.IntN(3), antennatest.LogUniform(r, 15, 200))
}

func TestToleranceBoundsTheErrorAgainstEverySubcarrier(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*Band)
	}{
		{"ordinary", func(*Band) {}},
		{"10 GHz", func(b *Band) { b.Bandwidth = 10e9 }},
		{"across the 183 GHz line", func(b *Band) { b.Bandwidth = 40e9 }},
		{"brick wall", func(b *Band) { b.RollOff, b.Taps = 0, 32 }},
		{"few subcarriers, no squint", func(b *Band) { b.Subcarriers, b.Squint = 33, false }},
		{"tight", func(b *Band) { b.Tolerance = 0.01 }},
		{"loose", func(b *Band) { b.Tolerance = 0.5 }},
		{"loosest", func(b *Band) { b.Tolerance = 3 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			band := ordinary()
			band.Subcarriers, band.Taps = 256, 128
			c.change(&band)
			atmosphere := air.New(standard, carrier, band.Bandwidth)
			quick, allowed := New(band, atmosphere), float64(band.Tolerance)
			band.Tolerance = 0
			exact := New(band, atmosphere)
			var worst, worstMean float64
			all := append(trials(*antennatest.Effort*100, anyTrial), trials(*antennatest.Effort*10, anyChain)...)
			for i, c := range all {
				want, floor := exact.Evaluate(&c.station, &c.Link), relativeFloor*c.aligned()
				mean, got := quick.MeanGain(&c.station, &c.Link), quick.Evaluate(&c.station, &c.Link)
				off, meanOff := worstMiss(got.Gains, want.Gains, floor), miss(mean, want.Mean, floor)
				if !(off <= allowed && meanOff <= allowed) {
					t.Errorf("trial %d (%d paths, RIS %t): %d frequencies are off by %.3f dB, and MeanGain by %.3f dB",
						i, len(c.Paths), c.Feed != nil, len(got.Gains), off, meanOff)
				}
				worst, worstMean = max(worst, off), max(worstMean, meanOff)
			}
			t.Logf("%d trials: Evaluate off by up to %.3f dB, MeanGain by %.3f dB", len(all), worst, worstMean)
		})
	}
}
