package ground_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

func square(x, y, side float64) [][2]float64 {
	return [][2]float64{{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}}
}

func TestACourtyardIsWoundAgainstItsOutline(t *testing.T) {
	city := geo.NewCity([]geo.Building{
		{Rings: [][][2]float64{square(0, 0, 30), square(10, 10, 10)}, Height: 60},
		{Rings: [][][2]float64{square(50, 0, 10)}, Height: 10},
		{Rings: [][][2]float64{square(500, 0, 10)}, Height: 10},
	})
	got := ground.NewFootprints(city, ground.Extent{East: 100, North: 100}, 50)
	want := ground.Footprints{
		Tall: "M3000 0 3000 3000 0 3000 0 0zM1000 2000 2000 2000 2000 1000 1000 1000z",
		Low:  "M6000 0 6000 1000 5000 1000 5000 0z", Transform: "matrix(0.01 0 0 0.01 0 0)",
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAHugeCityStaysSmallAndKeepsALoneTower(t *testing.T) {
	buildings := make([]geo.Building, 100_000)
	for i := range buildings {
		buildings[i] = geo.Building{Rings: [][][2]float64{square(float64(i%320*50), float64(i/320*50), 20)}, Height: 10}
	}
	buildings[0] = geo.Building{Rings: [][][2]float64{square(1, 1, 2)}, Height: 90}
	got := ground.NewFootprints(geo.NewCity(buildings), ground.Extent{East: 16_000, North: 16_000}, 50)
	if !got.Coarse || got.Tall != "M0 0h1v1H0z" || len(got.Low) > 1.5e6 {
		t.Errorf("coarse: %v, tall: %.40q, %d bytes of low buildings", got.Coarse, got.Tall, len(got.Low))
	}
}

func TestRegionsCoverTheirCellsAndNoOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grid := ground.NewGrid(ground.Extent{East: 7, North: 3}, 7)
		want := rapid.SliceOfN(rapid.IntRange(-1, 2), 21, 21).Draw(t, "classes")
		got := make([]int, len(want))
		for class, path := range grid.Regions(3, func(cell int) int { return want[cell] }) {
			for _, box := range strings.Split(path, "M")[1:] {
				var column, row, length int
				if _, err := fmt.Sscanf(box, "%d %dh%d", &column, &row, &length); err != nil {
					t.Fatal(err)
				}
				for i := range length {
					got[row*7+column+i] += class + 1
				}
			}
		}
		for cell := range want {
			if got[cell]-1 != want[cell] {
				t.Fatalf("cell %d is of class %d, want %d", cell, got[cell]-1, want[cell])
			}
		}
	})
}

func TestAPrismHasItsCornersInDecimetresAndItsHoleWoundBack(t *testing.T) {
	city := geo.NewCity([]geo.Building{{Name: "arch", Rings: [][][2]float64{square(-1.04, 2, 30), square(10, 10, 10)}, Base: 4, Height: 60.26}})
	want := ground.Prisms{Count: 1, Drawn: []ground.Prism{{
		Name: "arch", Base: 4, Height: 60.3, Rings: [][]int{{290, 20, 0, 300, -300, 0, 0, -300}, {100, 200, 100, 0, 0, -100, -100, 0}},
	}}}
	if got := ground.NewPrisms(city, ground.Extent{East: 1, North: 1}, 50, nil); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOfAHugeCityThePrismsAreThoseKeptThenTheTallestThenTheNearest(t *testing.T) {
	buildings := make([]geo.Building, 12_000) // a row, which rises to the east
	for i := range buildings {
		buildings[i] = geo.Building{Rings: [][][2]float64{square(float64(2*i), 0, 1)}, Height: 10 + float64(i)/100}
	}
	city := geo.NewCity(buildings)
	for _, test := range []struct {
		east         float64
		keep         int
		second, last int
		grid         bool
	}{{24_000, 7, 2001, 11_999, true}, {100, 11_000, 1, 11_000, false}} {
		got := ground.NewPrisms(city, ground.Extent{East: test.east, North: 100}, 50, []int{test.keep})
		kept := slices.ContainsFunc(got.Drawn, func(p ground.Prism) bool { return p.Index == test.keep })
		if len(got.Drawn) != 10_000 || !kept || got.Drawn[1].Index != test.second || got.Drawn[9999].Index != test.last || (got.Grid != nil) != test.grid {
			t.Errorf("%+v: %d are drawn, the second %d; kept: %v, grid: %v", test, len(got.Drawn), got.Drawn[1].Index, kept, got.Grid != nil)
		}
	}
}
