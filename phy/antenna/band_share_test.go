package antenna_test

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// bandShare returns the share of its peak that a steered surface passes over a band, and the bound on it.
func bandShare(ris *antenna.RIS, squint float64, subcarriers int) (share, bound float64) {
	feed := phy.Path{Arrival: ris.Direction(ris.Incident.U, ris.Incident.V), Range: ris.Incident.Focus}
	onward := phy.Path{Departure: ris.Direction(ris.U, ris.V), Range: ris.Focus}
	ws := antenna.NewWorkspace(squint, true)
	var af, broadside antenna.Factor
	ris.FactorTo(&af, &feed, &onward, &ws)
	ris.FactorTo(&broadside, &phy.Path{Arrival: r3.Vec{X: 1}}, &phy.Path{Departure: r3.Vec{X: 1}}, &ws)
	mean := 0.0
	for k := range subcarriers {
		mean += num.Power(af.Field(1+squint*float64(2*k+1-subcarriers)/float64(subcarriers), &ws)) / float64(subcarriers)
	}
	return mean / (broadside.Peak() * broadside.Peak()), ris.BandShare(&ris.Frame, &feed, &onward, squint, subcarriers)
}

func TestNoBeamPassesMoreOfTheBandThanItsShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cosine, sizes := rapid.Float64Range(-0.65, 0.65), rapid.SampledFrom([]int{1, 7, 32, 60})
		array := antenna.Array{Columns: sizes.Draw(t, "columns"), Rows: sizes.Draw(t, "rows"), Spacing: rapid.Float64Range(0.2, 2).Draw(t, "spacing")}
		ris := antenna.NewRIS(array, rapid.IntRange(0, 2).Draw(t, "bits"), 0, 200e9)
		squint, subcarriers := rapid.Float64Range(0.01, 0.25).Draw(t, "squint"), rapid.SampledFrom([]int{1, 16, 128}).Draw(t, "subcarriers")
		distance := rapid.Float64Range(2, 200).Draw(t, "distance")
		ris.Incident = antenna.Steering{U: cosine.Draw(t, "in"), V: cosine.Draw(t, "in"), Focus: distance}
		ris.Steering = antenna.Steering{U: cosine.Draw(t, "out"), V: cosine.Draw(t, "out"), Focus: distance}
		if share, bound := bandShare(&ris, squint, subcarriers); share > 1.01*bound { // a near wave is a little stronger at some elements
			t.Fatalf("the beam passes %v, and the bound is %v", share, bound)
		}
	})
}

func TestASquintedBeamComesNearItsShareOfTheBand(t *testing.T) {
	ris := antenna.NewRIS(antenna.Array{Columns: 60, Rows: 60, Spacing: 0.5}, 0, 0, 200e9)
	ris.Incident, ris.Steering = antenna.Steering{U: 0.6, Focus: 100}, antenna.Steering{U: 0.6, Focus: 100}
	if share, bound := bandShare(&ris, 0.1, 128); bound > 0.25 || share < bound/2 {
		t.Errorf("the beam passes %v, and the bound is %v", share, bound)
	}
}
