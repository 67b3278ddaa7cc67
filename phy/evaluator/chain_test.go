package evaluator

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/antenna/antennatest"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

func TestChainsAndSTARSurfacesMatchTheSumOverElements(t *testing.T) {
	band := ordinary()
	band.Bandwidth, band.Subcarriers, band.Taps, band.RollOff = 10e9, 12, 12, 0.3
	atmosphere, r := air.New(standard, carrier, band.Bandwidth), rand.New(rand.NewPCG(7, 8))
	exact := band
	exact.Tolerance = 0
	for i := range 12 {
		c := risTrial(r, 16, i%3, antennatest.LogUniform(r, 0.5, 100))
		refit(&c.station, antenna.Array{Columns: 4, Rows: 4})
		if i%2 == 0 {
			c.lightFromBehind(0.7)
		}
		for range i / 4 {
			c.chained(r, 12, r.IntN(3), antennatest.LogUniform(r, 0.5, 100))
		}
		want := 0.0
		for _, field := range subcarriers(band, beamOf(&c.station), &c.scene, standard, 0) {
			want += num.Power(field) / float64(band.Subcarriers)
		}
		antennatest.Near(t, "every subcarrier, in dB", antennatest.Decibels(New(exact, atmosphere).Evaluate(&c.station, &c.Link).Mean/want), 0, 0.02)
		antennatest.Near(t, "within the tolerance, in dB", antennatest.Decibels(New(band, atmosphere).MeanGain(&c.station, &c.Link)/want), 0, 0.07)
	}
}

// Han et al. (2020): Gt·Gr·A1²·A2²·(four cosines)/(4π·λ·d1·d2·d3)², which is −126.94 dB for these.
func TestTwoSurfacesFollowTheFourthPowerLaw(t *testing.T) {
	band := narrow()
	band.NearField = false
	e, point := New(band, nil), antenna.NewPhasedArray(antenna.Array{Columns: 1, Rows: 1, Element: antenna.Isotropic}, carrier)
	hop := func(length float64) *phy.Path { return new(freePath(level.Normal, level.Normal, length, carrier)) }
	received := func(columns int) float64 {
		ris := antenna.NewRIS(antenna.Array{Columns: columns, Rows: 128}, 0, 0, carrier)
		return antennatest.Decibels(e.Evaluate(&point, &Link{Before: []Bounce{{hop(10), &ris}}, Feed: hop(100), RIS: &ris, Paths: []phy.Path{*hop(10)}, Drone: &point}).Mean)
	}
	antennatest.Near(t, "two of 128 × 128", received(128), -126.94, 0.005)
	antennatest.Near(t, "twice both areas", received(256)-received(128), 12.04, 0.005)
}

func TestASTARSurfaceSplitsThePower(t *testing.T) {
	e := New(narrow(), nil)
	received := func(change func(*trial)) float64 {
		c := risTrial(rand.New(rand.NewPCG(1, 1)), 64, 1, 100)
		change(c)
		return e.Evaluate(&c.station, &c.Link).Mean
	}
	whole := received(func(*trial) {})
	for _, share := range []float64{0.5, 0.2} {
		reflected, passed := received(func(c *trial) { c.surface.Split(share) }), received(func(c *trial) { c.lightFromBehind(share) })
		antennatest.Near(t, "both sides over a plain surface", (reflected+passed)/whole, 1, 1e-9)
		antennatest.Near(t, "the side behind, in dB", antennatest.Decibels(whole/passed), -10*math.Log10(share), 1e-9)
	}
}
