package antenna_test

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

func TestNoBeamPassesMoreOfTheBandThanItsShare(t *testing.T) {
	closest := 0.0
	rapid.Check(t, func(t *rapid.T) {
		cosine, sizes := rapid.Float64Range(-0.65, 0.65), rapid.SampledFrom([]int{1, 7, 32, 60})
		array := antenna.Array{Columns: sizes.Draw(t, "columns"), Rows: sizes.Draw(t, "rows"), Spacing: rapid.Float64Range(0.2, 2).Draw(t, "spacing")}
		ris := antenna.NewRIS(array, rapid.IntRange(0, 2).Draw(t, "bits"), 0, 200e9)
		squint, subcarriers := rapid.Float64Range(0.01, 0.25).Draw(t, "squint"), rapid.SampledFrom([]int{1, 16, 128}).Draw(t, "subcarriers")
		distance := rapid.Float64Range(2, 200).Draw(t, "distance")
		ris.Incident = antenna.Steering{U: cosine.Draw(t, "in"), V: cosine.Draw(t, "in"), Focus: distance}
		ris.Steering = antenna.Steering{U: cosine.Draw(t, "out"), V: cosine.Draw(t, "out"), Focus: distance}
		feed := phy.Path{Arrival: ris.Direction(ris.Incident.U, ris.Incident.V), Range: distance}
		onward := phy.Path{Departure: ris.Direction(ris.U, ris.V), Range: distance}
		ws := antenna.NewWorkspace(squint, true)
		var af, broadside antenna.Factor
		ris.FactorTo(&af, &feed, &onward, &ws)
		ris.FactorTo(&broadside, &phy.Path{Arrival: r3.Vec{X: 1}}, &phy.Path{Departure: r3.Vec{X: 1}}, &ws)
		mean := 0.0
		for k := range subcarriers {
			mean += num.Power(af.Field(1+squint*float64(2*k+1-subcarriers)/float64(subcarriers), &ws)) / float64(subcarriers)
		}
		bound := ris.BandShare(&ris.Frame, &feed, &onward, squint, subcarriers)
		share := mean / (broadside.Peak() * broadside.Peak())
		if share > 1.01*bound { // a near wave is a little stronger at some elements
			t.Fatalf("the beam passes %v, and the bound is %v", share, bound)
		}
		if bound < 0.25 {
			closest = max(closest, share/bound)
		}
	})
	if closest < 0.2 {
		t.Errorf("no squinted beam passes over %v of its bound", closest)
	}
}
