package siting_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func load(t testing.TB, text string, set ...string) *scenarios.Scenario {
	t.Helper()
	path := filepath.Join(t.TempDir(), "world.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	scenario, err := scenarios.Load(path, scenarios.Changes{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func problemOf(s *scenarios.Scenario, samples int, movers ...siting.Mover) siting.Problem {
	return siting.Problem{Plan: &s.Plan, Duration: s.Duration, Seed: 1, Samples: samples, Movers: movers, Limits: siting.UsualLimits(), Workers: 2}
}

func hovering(name string) siting.Mover {
	return siting.Mover{Name: name, On: []siting.Support{siting.Air}}
}

func best(t *testing.T, problem siting.Problem) siting.Layout {
	t.Helper()
	layout, err := siting.New(problem).Best(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

const exact = "navigation: {level_error: 0m, height_error: 0m}"

// ends has a station and a user with a low wall between them, and a surface that faces down.
func ends(distance float64) string {
	return fmt.Sprintf(`
radio: {diffraction: false}
weather: {gases: false}
city: {buildings: [{footprint: [[%g, -1], [%g, -1], [%[2]g, 1], [%[1]g, 1]], height: 2m}]}
stations: [{name: bs, position: [0, 0, 1], facing: {toward: ris}}]
surfaces: [{name: ris, position: [30, 20, 51], facing: {elevation: -90deg}}]
users: [{name: far, mobility: {model: fixed, position: [%[3]g, 0, 1]}, %[4]s}]`, distance/2-0.5, distance/2+0.5, distance, exact)
}

// Lu, Zeng, Jin and Zhang (2021): between ends D apart, a surface at a height H is best at D/2 ± √(D²/4 − H²), or midway if D ≤ 2H.
func TestASurfaceGoesWhereTheClosedFormPutsIt(t *testing.T) {
	for distance, want := range map[float64]float64{200: 13.397, 125: 25, 80: 40} {
		ris := hovering("ris")
		ris.KeepFacing = true
		problem := problemOf(load(t, ends(distance)), 1, ris)
		problem.Limits.Lowest, problem.Limits.Highest, problem.Limits.Resolution = 51, 51, 1e-4
		at := best(t, problem).Poses[0].Position
		if got := min(at.X, distance-at.X); math.Abs(got-want) > 0.001 || math.Abs(at.Y) > 0.001 || at.Z != 51 {
			t.Errorf("ends %g m apart: the surface is at %v, want %g m from an end", distance, at, want)
		}
	}
}

// With cosine elements, the product of the two cosines is greatest half way between the ends.
func TestASurfaceFacesAsAMirrorWould(t *testing.T) {
	ris := hovering("ris")
	ris.Within = &r3.Box{Min: r3.Vec{X: 50, Z: 51}, Max: r3.Vec{X: 50, Z: 51}}
	pose := best(t, problemOf(load(t, ends(200)), 1, ris)).Poses[0]
	if want := -(135 + math.Atan2(50, 150)*180/math.Pi) / 2; pose.Azimuth != 0 || math.Abs(pose.Elevation-want) > 0.5 {
		t.Errorf("got %+v, want an elevation of %.1f", pose, want)
	}
}

// At a low SNR a bit takes a time that goes with the square of a hop, so a half-duplex relay whose hops are alike is best half way.
func TestARelayGoesHalfWay(t *testing.T) {
	scenario := load(t, ends(400), "surfaces=[]", "users.far.array={columns: 32, rows: 32}",
		"stations=[{name: bs, position: [0, 0, 1], facing: {toward: uav}, power: -20dBm}, {name: uav, mobility: {model: fixed, position: [30, 9, 51]}, facing: {toward: far}, backhaul: bs, power: -20dBm}]")
	problem := problemOf(scenario, 1, hovering("uav"))
	problem.Limits.Lowest, problem.Limits.Highest = 51, 51
	if at := best(t, problem).Poses[0].Position; at != (r3.Vec{X: 200, Z: 51}) {
		t.Errorf("the relay is at %v", at)
	}
}

// The plain twin moves the node in the scenario itself, and reads the world's own budgets.
func TestAForecastIsTheWorldsBudget(t *testing.T) {
	const text = `
city: {buildings: [{footprint: [[40, -8], [50, -8], [50, 8], [40, 8]], height: 30m}]}
stations: [{name: bs, position: [0, 0, 6], facing: {elevation: 20deg}, power: 40dBm}]
users: [{name: far, mobility: {model: fixed, position: [120, 0, 2]}, ` + exact + `}]
`
	for name, c := range map[string]struct{ set, list, route string }{
		"passive": {"surfaces=[{name: m, position: [9, 9, 99]}]", "surfaces", "bs>m"},
		"active":  {"surfaces=[{name: m, position: [9, 9, 99], mode: active, array: {columns: 16, rows: 16}}]", "surfaces", "bs>m"},
		"gimbal":  {"surfaces=[{name: m, position: [9, 9, 99], facing: {between: [bs, far]}}]", "surfaces", "bs>m"},
		"star":    {"surfaces=[{name: m, position: [9, 9, 99], mode: star, facing: {azimuth: 180deg}}]", "surfaces", "bs>m:back"},
		"chain": {"surfaces=[{name: m, position: [9, 9, 99], array: {columns: 256, rows: 256}, facing: {between: [bs, b]}}, " +
			"{name: b, position: [100, 0, 8], after: [m], array: {columns: 256, rows: 256}, facing: {elevation: 50deg}}]", "surfaces", "bs>m>b"},
		"relay": {"stations=[{name: bs, position: [0, 0, 6]}, {name: m, position: [9, 9, 99], backhaul: bs}]", "stations", "bs>m"},
	} {
		set, pose := []string{c.set}, siting.Pose{Position: r3.Vec{X: 60, Y: 30, Z: 70}, Azimuth: -90, Elevation: -70}
		if name == "chain" { // whose first surface can't see the user
			set = append(set, "city.buildings=[{footprint: [[40,-8],[50,-8],[50,8],[40,8]], height: 30m}, {footprint: [[108,3],[114,3],[114,9],[108,9]], height: 30m}]")
		}
		if name == "star" {
			pose.Azimuth, pose.Elevation = 180, 0
		}
		start := load(t, text, set...)
		got := siting.New(problemOf(start, 1, hovering("m"))).Forecast([]siting.Pose{pose})
		set = append(set, c.list+".m.position=[60, 30, 70]")
		if name != "gimbal" && name != "chain" {
			set = append(set, fmt.Sprintf("%s.m.facing={azimuth: %gdeg, elevation: %gdeg}", c.list, pose.Azimuth, pose.Elevation))
		}
		moved := load(t, text, set...)
		efficiency := func(snr float64) float64 { return moved.Plan.Law.Efficiency([]float64{units.DB(snr).Ratio()}) }
		want, route := 0.0, ""
		for _, b := range moved.Plan.Budgets(1, r3.Vec{X: 120, Z: 2}) {
			rate := efficiency(float64(b.SNR))
			if !math.IsNaN(float64(b.BackhaulSNR)) {
				rate = 1 / (1/rate + 1/efficiency(float64(b.BackhaulSNR)))
			}
			if rate > want {
				want, route = rate, b.Route
			}
		}
		if route != c.route || want == 8 || math.Abs(got.Rate/want-1) > 1e-3 {
			t.Errorf("%s: the forecast is %g b/s/Hz, and the budget of %s gives %g", name, got.Rate, route, want)
		}
	}
}

// Beyond its first null at sin θ = 2/N a terminal has lost its beam. Errors in height alone, of σ at a level distance d, get there with
// a chance of erfc(d·tan θ/(σ√2)). The SNR is such that the main lobe will do down to −13 dB, just above the sidelobes.
func TestOutageFollowsTheTailOfTheNavigationError(t *testing.T) {
	scenario := load(t, `
stations: [{name: bs, position: [0, 0, 50], power: 0dBm}]
drones: [{name: d, mobility: {model: fixed, position: [40, 0, 50]}, navigation: {level_error: 0m, height_error: 3m}}]`)
	problem := problemOf(scenario, 40_000)
	problem.Reserve = units.DB(scenario.Plan.Budgets(1, r3.Vec{X: 40, Z: 50})[0].SNR) - scenario.Plan.Threshold() - 12
	// An array of 8 has fallen by 12 dB, with its elements' cosine, at sin θ = 0.1975.
	want := math.Erfc(40 * math.Tan(math.Asin(0.1975)) / (3 * math.Sqrt2))
	if got := siting.New(problem).Start().Weak; math.Abs(got/want-1) > 0.1 {
		t.Errorf("%.4f%% of the time is weak, want %.4f%%", 100*got, 100*want)
	}
}

func TestEveryLayoutKeepsItsDistancesWhateverTheWorkers(t *testing.T) {
	scenario := load(t, "extends: downtown")
	flown := r3.Box{Min: r3.Vec{X: 55, Y: -50, Z: 40}, Max: r3.Vec{X: 120, Y: 50, Z: 60}}
	for _, on := range []siting.Support{siting.Air, siting.Roof, siting.Pole} {
		problem := problemOf(scenario, 24, siting.Mover{Name: "ris", On: []siting.Support{on}})
		problem.Goal, problem.Limits.Separation, problem.Limits.Clearance = siting.ShadowedRate, 15, 8
		layouts, _, err := siting.New(problem).Shortlist(t.Context())
		if problem.Workers = 1; err != nil {
			t.Fatal(err)
		}
		if alone, _, _ := siting.New(problem).Shortlist(t.Context()); !reflect.DeepEqual(alone, layouts) {
			t.Errorf("%s: one worker finds %v, and two find %v", on, alone, layouts)
		}
		for _, layout := range layouts {
			at := layout.Poses[0].Position
			level := siting.Gap(flown, r3.Box{Min: at, Max: at})
			below, onRoof := scenario.Plan.City.BuildingAt(r3.Vec{X: at.X, Y: at.Y, Z: 1})
			held := map[siting.Support]bool{
				siting.Air:  scenario.Plan.City.Margin(at, 9) >= 8 && at.Z >= 8 && geo.Length(r3.Sub(at, r3.Vec{Z: 6})) >= 15,
				siting.Roof: onRoof && at.Z == below.Height+siting.MastHeight,
				siting.Pole: !onRoof && at.Z == siting.PoleHeight,
			}
			if !held[on] || math.Hypot(level, max(0, at.Z-60, 40-at.Z)) < 15 {
				t.Errorf("%s: %+v breaks a limit", on, layout.Poses[0])
			}
		}
	}
}

func TestANodeWithNowhereToGoIsAFault(t *testing.T) {
	problem := problemOf(load(t, ends(200)), 1, siting.Mover{Name: "ris", On: []siting.Support{siting.Roof}})
	problem.Limits.Area = &r3.Box{Max: r3.Vec{X: 50, Y: 50}}
	if _, err := siting.New(problem).Best(t.Context()); !options.IsFault(err) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkShortlist(b *testing.B) {
	problem := problemOf(load(b, "extends: downtown"), 10_000, hovering("ris"))
	problem.Goal, problem.Reserve, problem.Margin = siting.ShadowedRate, 6, 0.001
	for b.Loop() {
		if _, _, err := siting.New(problem).Shortlist(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
