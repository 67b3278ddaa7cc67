package geo

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestASkylineCutsACornerAndOutlinesTheRest(t *testing.T) {
	// The diagonal enters the block at (40, 40) and leaves at (42, 42). It passes high over the shed, and misses the third.
	got := town(block(70, 60, 80, 90, 3), block(40, 20, 60, 42, 70), block(0, 50, 10, 60, 99)).Skyline(xyz(0, 0, 6), xyz(100, 100, 40), 0)
	if len(got) != 2 || len(got[0].Cuts) != 1 || got[1].Building.Height != 3 {
		t.Fatalf("%+v", got)
	}
	for i, want := range []float64{30, 51, 40, 42} {
		near(t, "along the diagonal", []float64{got[0].Near, got[0].Far, got[0].Cuts[0][0], got[0].Cuts[0][1]}[i], want*math.Sqrt2, 1e-9)
	}
}

func TestASkylineHoldsThePointsThatAreIndoors(t *testing.T) {
	forScenes(t, func(t *rapid.T, d dice) {
		city, a, b := d.city(), d.point(), d.point()
		skyline := city.Skyline(a, b, 0)
		for range 30 {
			share := d.Float64()
			p, along := mix(a, b, share), share*math.Hypot(b.X-a.X, b.Y-a.Y)
			p.Z = d.between(1, 50)
			got := slices.ContainsFunc(skyline, func(o Outline) bool {
				return o.Building.Base < p.Z && p.Z < o.Building.Height && slices.ContainsFunc(o.Cuts, func(cut [2]float64) bool { return cut[0] < along && along < cut[1] })
			})
			if got != plainInside(city.Buildings(), p) {
				t.Fatalf("%v is indoors: %v", p, got)
			}
		}
	})
}
