package report

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/scenarios/studies/place"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

func fileOf(t *testing.T, text string) (path string) {
	path = filepath.Join(t.TempDir(), "scenario.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func vectorAt(vectors table, row int) r3.Vec {
	return r3.Vec{X: vectors["x"][row], Y: vectors["y"][row], Z: vectors["z"][row]}
}

func TestASceneHasFacingsCommandsAndBatteries(t *testing.T) {
	scenario := must(scenarios.Load(fileOf(t, `
duration: 2s
stations: [{name: bs, position: [0, 0, 6], facing: {azimuth: 90deg, elevation: 30deg}}]
surfaces:
  - {name: passing, mobility: {model: path, points: [[-10, 40, 46], [10, 40, 46]], speed: 10m/s}, facing: {toward: bs, lag: 20ms}, mode: star}
  - {name: flown, mobility: {model: controlled, start: [60, 60, 70], min: [0, 0, 30], max: [140, 140, 120]}, airframe: {battery: 1Wh}}
drones: [{name: drone, mobility: {model: fixed, position: [0, 90, 50]}}]
policies: {trajectory: circle}
`), scenarios.Changes{}))
	trace := filepath.Join(t.TempDir(), "run.parquet")
	page, summary := pageOfRun(t, scenario, trace)
	s := page.data.Run.Scene
	if fixed := s.Bodies[0]; len(fixed.Facing["t"]) != 1 || vectorAt(fixed.Facing, 0) != (r3.Vec{Y: 0.866, Z: 0.5}) || fixed.TwoSided {
		t.Errorf("the station is %+v", fixed)
	}
	passing := s.Bodies[1]
	for row, at := range passing.Facing["t"] {
		want := r3.Unit(r3.Vec{X: 10 - 10*at, Y: -40, Z: -40})
		if got := vectorAt(passing.Facing, row); r3.Norm(r3.Sub(got, want)) > 0.01 { // it lags by 0.006 rad
			t.Errorf("at %g s the gimbal faces %v, want %v", at, got, want)
		}
	}
	if len(passing.Facing["t"]) < 20 || !passing.TwoSided {
		t.Errorf("the surface that passes is %+v", passing)
	}
	flown, path := page.data.Run.Fliers.Listed[0], s.Bodies[2].Path
	commands := table{"x": flown.Commands["vx"], "y": flown.Commands["vy"], "z": flown.Commands["vz"]}
	told, moved := vectorAt(commands, len(commands["x"])/2), r3.Sub(vectorAt(path, len(path["t"])-1), vectorAt(path, 0))
	if flown.Index != 2 || r3.Cos(told, moved) < 0.8 {
		t.Errorf("flier %d is told %v, and moves by %v", flown.Index, told, moved)
	}
	if shares := flown.Battery["percent"]; shares[0] != 100 || math.Abs(shares[len(shares)-1]/100-float64(summary.Fliers[1].Metrics.Battery)) > 1e-4 {
		t.Errorf("the battery goes %v, and ends at %v", shares, summary.Fliers[1].Metrics.Battery)
	}

	opened := must(replay.Open(trace))
	defer opened.Close()
	_, live := saved(t, page)
	if _, replayed := saved(t, must(OfTrace(t.Context(), opened))); !bytes.Equal(live, replayed) {
		t.Error("the trace gives another page than its run")
	}
}

func TestAPartOfALongFlightIsKeptInFull(t *testing.T) {
	f := &newFlights(1, 10, replay.Part{From: 50*sim.Second + 500*sim.Millisecond, To: 53 * sim.Second})[0]
	for i := range 100 { // a zigzag
		f.turn(&traces.Event{At: sim.Time(i) * sim.Second, Position: r3.Vec{X: float64(i), Y: float64(i % 2)}, Velocity: r3.Vec{X: 1, Y: float64(1 - i%2*2)}})
	}
	if path := f.path(); f.merged || !slices.Equal(path["x"], column{50.5, 51, 52, 53, 53}) || !slices.Equal(path["y"], column{0.5, 1, 0, 1, 1}) {
		t.Errorf("the path is %v", path)
	}
}

func TestEveryFliersBatteryIsKept(t *testing.T) {
	page, summary := pageOfRun(t, downtown("duration=200ms", "drones.drone.count=30", "drones.drone.airframe={battery: 1Wh}"), "")
	others := page.data.Run.Fliers.Others
	last := others[len(others)-1]
	left, want := last.Battery["percent"], 100*float64(summary.Fliers[len(summary.Fliers)-1].Metrics.Battery)
	if len(others) != 30-fliersListed || last.Index != 29 || math.Abs(left[len(left)-1]-want) > 1e-3 {
		t.Errorf("%d are not listed, and the last is %+v; want %g%% left", len(others), last, want)
	}
}

func TestOnlyAPageWithAViewCarriesItsLibrary(t *testing.T) {
	page, _ := pageOfRun(t, downtown("duration=10ms"), "")
	other := &Page{data: data{Batch: &batchData{}}}
	if credit := "three.js authors"; !strings.Contains(page.script(nil), credit) || strings.Contains(other.script(nil), credit) {
		t.Error("three.js and its licence are not where they are needed, and only there")
	}
}

// searched moves a surface that starts behind a wall, which hides all that is east of x = 41 from the station.
func searched(t *testing.T) *place.Result {
	study := must(scenarios.LoadStudy(fileOf(t, fmt.Sprintf(`
duration: 100ms
seeds: 2
radio: {diffraction: false}
city: {buildings: [{footprint: [[40, -500], [41, -500], [41, 500], [40, 500]], height: 60m}]}
stations: [{name: bs, position: [0, 0, 6], facing: {elevation: 45deg}}]
surfaces: [{name: %q, position: [120, 0, 30], facing: {azimuth: 180deg}}]
drones: [{name: drone, mobility: {model: random-waypoint, min: [25, -25, 30], max: [85, 25, 40]}}]
policies: {link: position}
`, markup)), scenarios.Changes{}))
	settings := place.Settings{Move: []string{markup}, Limits: siting.UsualLimits(), OutageMargin: 1, SearchSeeds: 1, Workers: 2}
	return must(must(place.New(study, must(study.Chosen()), settings)).Run(t.Context()))
}

func TestAPlacementsPageHasEveryCandidateAndWhatStaysUncovered(t *testing.T) {
	result := searched(t)
	p := must(OfPlacement(t.Context(), result)).data.Placement
	if len(p.Candidates) != len(result.Shortlist) || len(p.Tried) != 1+len(result.Shortlist) || len(p.Reported) != 2*len(result.Layouts) {
		t.Errorf("%d candidates of %d, and the tables %q and %q", len(p.Candidates), len(result.Shortlist), p.Tried, p.Reported)
	}
	var heights []float64
	for i, start := range p.Layouts[0].Slices {
		heights = append(heights, start.Height)
		if want := 15.0 / 59; math.Abs(start.Covered-want) > 1e-9 || p.Layouts[p.Chosen].Slices[i].Covered <= want {
			t.Errorf("at %g m the start covers %g, want %g, and the choice %g", start.Height, start.Covered, want, p.Layouts[p.Chosen].Slices[i].Covered)
		}
	}
	if !slices.Equal(heights, []float64{35, 30, 40}) {
		t.Errorf("the heights are %v", heights)
	}
	for _, c := range p.Candidates {
		if c.Layout >= 0 && vectorAt(p.Layouts[c.Layout].Radios[1].Path, 0) != c.Nodes[0].Position.Vec() {
			t.Errorf("%s is drawn at %v, want %v", c.Name, p.Layouts[c.Layout].Radios[1].Path, c.Nodes[0].Position)
		}
	}
}
