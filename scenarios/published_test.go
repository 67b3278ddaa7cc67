package scenarios_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/skybeam-sim/skybeam/internal/testfiles"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// The scene of Björnson, Özdogan and Larsson (IEEE Wireless Communications Letters 9(2), 2020, figure 4): at 3 GHz, a helper
// stands 80 m from the source and 10 m from the destination. Its gains are TR 36.814's UMi, with 5 dBi at source and helper.
var (
	toHelper   = units.DB(10 - 28 - 20*math.Log10(3) - 22*math.Log10(80)).Ratio()
	fromHelper = units.DB(5 - 28 - 20*math.Log10(3) - 22*math.Log10(10)).Ratio()
	directly   = units.DB(5 - 22.7 - 26*math.Log10(3) - 36.7*math.Log10(math.Hypot(80, 10))).Ratio()
)

// helped returns the paper's two hops with nothing else: each is as long as loses the same in free space,
// and a wall cuts the direct path. The helper stands at the origin.
func helped(snr float64) (scene, power string) {
	length := func(gain float64) float64 { return units.Hertz(3e9).Wavelength() / (4 * math.Pi * math.Sqrt(gain)) }
	power = fmt.Sprintf("%.9fW", snr*float64(phy.NoisePower(10e6, 10)))
	return fmt.Sprintf(`
duration: 1s
weather: {gases: false}
radio: {carrier: 3GHz, bandwidth: 10MHz, squint: false, near_field: false, diffraction: false, rate: {model: shannon, gap: 0dB, cap: 64}}
city: {buildings: [{footprint: [[1, 1], [9, 1], [9, 9], [1, 9]], height: 99m}]}
users:
  - name: far
    mobility: {model: fixed, position: [0, %v, 40]}
    array: %s
    navigation: {level_error: 0m, height_error: 0m}
    wobble: {attitude: 0deg, position: 0m}
stations:
  - {name: bs, position: [%v, 0, 40], facing: {azimuth: 180deg}, array: %[2]s, power: %[4]s}
`, length(fromHelper), oneAntenna, length(toHelper), power), power
}

const oneAntenna = "{columns: 1, rows: 1, element: isotropic}"

// surfaceAmplitude is the field at the destination through so many elements, for a unit field at the source.
func surfaceAmplitude(t *testing.T, elements int) float64 {
	const snr = 1e14 // so that even a few elements are in reach
	scene, _ := helped(snr)
	r := fly(t, scene, "oracle", "duration=10ms", fmt.Sprintf("surfaces=[{name: ris, position: [0, 0, 40], mount: wall, facing: {azimuth: 45deg}, "+
		"array: {columns: 1, rows: %d, element: isotropic}, bits: 0, loss: 0dB}]", elements))
	return math.Sqrt(units.DB(r.get("snr_db")).Ratio() / snr)
}

func TestASurfacePassesARelayAt164Elements(t *testing.T) {
	for _, c := range []struct{ rate, elements float64 }{{4, 164.4}, {6, 76.5}} {
		// The paper's equation 14: the SNR at the source that its relay needs. Its surface adds to the direct path.
		snr := (math.Exp2(2*c.rate) - 1) * (toHelper + fromHelper - directly) / (2 * toHelper * fromHelper)
		got := elementsFor(t, math.Sqrt((math.Exp2(c.rate)-1)/snr)-math.Sqrt(directly), int(c.elements))
		if t.Logf("%v b/s/Hz: %.2f elements", c.rate, got); math.Abs(got-c.elements) > 0.05 {
			t.Errorf("at %v b/s/Hz a surface passes the paper's relay at %.2f elements, want %v", c.rate, got, c.elements)
		}
	}
}

// elementsFor returns how many elements give an amplitude, between those of two whole numbers.
func elementsFor(t *testing.T, amplitude float64, near int) float64 {
	low, high := surfaceAmplitude(t, near), surfaceAmplitude(t, near+1)
	return float64(near) + (amplitude-low)/(high-low)
}

// Our relay sends both hops at one power, splits the time to suit them, and has no use for the direct path.
func TestASurfacePassesOurRelayLater(t *testing.T) {
	for _, rate := range []float64{4, 6} {
		low, high := 1.0, 1e15
		for range 100 {
			snr := math.Sqrt(low * high)
			if 1/math.Log2(1+snr*toHelper)+1/math.Log2(1+snr*fromHelper) > 1/rate {
				low = snr
			} else {
				high = snr
			}
		}
		scene, power := helped(high)
		relay := fmt.Sprintf("  - {name: relay, position: [0, 0, 40], facing: {azimuth: 90deg}, array: %s, power: %s, backhaul: bs}\n", oneAntenna, power)
		if got := fly(t, scene+relay, "oracle").get("throughput_mbps") / 10; math.Abs(got/rate-1) > 0.003 {
			t.Errorf("the relay carries %v b/s/Hz, want %v", got, rate)
		}
		amplitude := math.Sqrt((math.Exp2(rate) - 1) / high)
		want := amplitude / math.Sqrt(toHelper*fromHelper)
		got := elementsFor(t, amplitude, int(want))
		if t.Logf("%v b/s/Hz: %.2f elements", rate, got); math.Abs(got-want) > 0.05 {
			t.Errorf("at %v b/s/Hz a surface passes our relay at %.2f elements, want %.2f", rate, got, want)
		}
	}
}

// Polese, Bertizzolo, Bonati, Gosain and Melodia (2020) measured it between hovering drones, with every pair of beams.
func TestTheLossBetweenDronesAt60GHzIsMeasuredHigher(t *testing.T) {
	type geometry struct{ distance, height float64 }
	least := map[geometry]float64{}
	for _, row := range testfiles.Table(t, "samples/measured/uav-to-uav-60ghz.csv") {
		if row["path_loss"] == "" {
			continue
		}
		at, loss := geometry{row.Number(t, "distance"), row.Number(t, "altitude")}, row.Number(t, "path_loss")
		if known, seen := least[at]; !seen || loss < known {
			least[at] = loss
		}
	}
	scenario := load(t, hover, "radio.carrier=60.48GHz", "weather.gases=true")
	var decades, measured, ours, excess []float64
	for at, loss := range least {
		budgets, err := scenario.Budgets(geo.Point{at.distance, 0, 40})
		if err != nil {
			t.Fatal(err)
		}
		own := float64(budgets[0].Spreading + budgets[0].Gas)
		decades, measured, ours, excess = append(decades, math.Log10(at.distance)), append(measured, loss), append(ours, own), append(excess, loss-own)
	}
	theirStart, theirSlope := stat.LinearRegression(decades, measured, nil, false)
	ourStart, ourSlope := stat.LinearRegression(decades, ours, nil, false)
	mean, deviation := stat.MeanStdDev(excess, nil)
	got := fmt.Sprintf("%d geometries: %.1f + %.1f·lg d against our %.1f + %.1f·lg d; %.1f dB more, with a deviation of %.1f",
		len(least), theirStart, theirSlope, ourStart, ourSlope, mean, deviation)
	if want := "27 geometries: 67.0 + 23.3·lg d against our 67.6 + 20.6·lg d; 2.9 dB more, with a deviation of 2.0"; got != want {
		t.Errorf("got %q, but the manual says %q", got, want)
	}
}
