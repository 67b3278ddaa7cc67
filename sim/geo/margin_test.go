package geo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/geo"
)

func TestFreeShareEndsWhereTheMarginDoes(t *testing.T) {
	city := geo.NewCity([]geo.Building{
		{Rings: [][][2]float64{{{0, 0}, {30, 0}, {30, 30}, {0, 30}}, {{8, 8}, {22, 8}, {22, 22}, {8, 22}}}, Height: 20},
		{Rings: [][][2]float64{{{35, 0}, {50, 10}, {38, 25}}}, Base: 10, Height: 30},
	})
	for p, want := range map[r3.Vec]float64{{X: -3, Y: -4, Z: 5}: 5, {X: 15, Y: 15, Z: 5}: 7, {X: 2, Y: 2, Z: 23}: 3, {X: 40, Y: 10, Z: 8}: 2, {X: 2, Y: 2}: 0} {
		if got := city.Margin(p, 9); math.Abs(got-want) > 1e-12 {
			t.Errorf("the margin at %v is %g, want %g", p, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() r3.Vec {
		return r3.Vec{X: 70*random.Float64() - 10, Y: 50*random.Float64() - 10, Z: 4 * float64(random.IntN(10))}
	}
	for range 1000 {
		a, b, margin := draw(), draw(), 0.1+3*random.Float64()
		share := city.FreeShare(a, b, margin)
		at := func(share float64) float64 { return city.Margin(r3.Add(a, r3.Scale(share, r3.Sub(b, a))), 9) }
		if share < 1 && at(share) > margin+1e-9 {
			t.Fatalf("from %v to %v it stops with %g m of room, for a margin of %g", a, b, at(share), margin)
		}
		for before := 0.0; before < share; before += 0.01 {
			if at(before) < margin-1e-9 {
				t.Fatalf("from %v to %v it passes within %g m, for a margin of %g", a, b, at(before), margin)
			}
		}
	}
}
