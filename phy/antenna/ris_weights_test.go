package antenna_test

import (
	"math"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// The twin adds up each element's spherical waves, for phases that focus on the receiver but for a random error.
func TestARelayWithItsOwnPhasesMatchesTheSumOverElements(t *testing.T) {
	const carrier units.Hertz = 200e9
	e := evaluator.New(evaluator.Band{Carrier: carrier, Bandwidth: 1e6, Subcarriers: 1, NearField: true}, nil)
	single := antenna.NewPhasedArray(antenna.Array{Columns: 1, Rows: 1, Element: antenna.Isotropic}, carrier)
	rapid.Check(t, func(t *rapid.T) {
		array := antenna.Array{Columns: rapid.IntRange(1, 70).Draw(t, "columns"), Rows: rapid.IntRange(1, 40).Draw(t, "rows"), Element: antenna.Isotropic}
		ris := antenna.NewRIS(array, rapid.IntRange(0, 3).Draw(t, "bits"), 0, carrier)
		random := sim.NewStream(rapid.Uint64().Draw(t, "seed"), "ends")
		end := func() (direction r3.Vec, distance float64) {
			return geo.Facing(units.Angle(2*random.Float64()-1), units.Angle(2*random.Float64()-1)).Normal, 0.3 * math.Pow(300, random.Float64())
		}
		in, d1 := end()
		out, d2 := end()
		var phases []float64
		var waves []complex128
		for n := range array.Elements() {
			pitch := carrier.Wavelength() / 2
			at := r3.Vec{Y: pitch * (float64(n%array.Columns) - float64(array.Columns-1)/2), Z: pitch * (float64(n/array.Columns) - float64(array.Rows-1)/2)}
			r1, r2 := r3.Norm(r3.Sub(r3.Scale(d1, in), at)), r3.Norm(r3.Sub(r3.Scale(d2, out), at))
			delay := 2 * math.Pi * (r1 + r2) / carrier.Wavelength()
			phases, waves = append(phases, delay+0.5*random.NormFloat64()), append(waves, cmplx.Rect(d1*d2/(r1*r2), -delay))
		}
		ris.Weights = ris.Round(nil, phases)
		var want complex128
		for n, wave := range waves {
			want += wave * complex128(ris.Weights[n])
		}
		got := e.MeanGain(&single, &evaluator.Link{
			Feed: &phy.Path{Amplitude: 1, Departure: r3.Vec{X: 1}, Arrival: in, Range: d1}, RIS: &ris,
			Paths: []phy.Path{{Amplitude: 1, Departure: out, Range: d2}},
		})
		if miss := math.Abs(math.Sqrt(got)-cmplx.Abs(want)) / float64(array.Elements()); miss > 0.01 {
			t.Fatalf("the field is %v, want %v", math.Sqrt(got), cmplx.Abs(want))
		}
	})
}

func TestPhasesAreRoundedToTheNearestLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits, phase := rapid.IntRange(0, 3).Draw(t, "bits"), rapid.Float64Range(-1e3, 1e3).Draw(t, "phase")
		ris := antenna.NewRIS(antenna.Array{Columns: 1, Rows: 1}, bits, 0, 200e9)
		got, allowed := complex128(ris.Round(nil, []float64{phase})[0]), 1e-6
		if bits > 0 {
			allowed += math.Pi / float64(int(1)<<bits)
			if off := cmplx.Abs(cmplx.Pow(got, complex(float64(int(1)<<bits), 0)) - 1); off > 1e-5 {
				t.Fatalf("%v is no level of %d bits", got, bits)
			}
		}
		if off := math.Abs(cmplx.Phase(got * cmplx.Rect(1, -phase))); off > allowed {
			t.Fatalf("%v is %v radians from %v", got, off, phase)
		}
	})
}
