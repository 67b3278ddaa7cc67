package place_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/scenarios/studies/place"
)

// street has an odd name, and takes its origin from the surface that moves.
const street = `
duration: 200ms
seeds: 2
radio: {diffraction: false}
city: {buildings: [{footprint: [[-90, -70], [-70, -70], [-70, -50], [-90, -50]], height: 30m}]}
stations: [{name: bs, position: [-130, -60, 6], facing: {elevation: 20deg}}]
surfaces:
  - name: "a.b: #1 'x'"
    position: {lat: 60, lon: 25, height: 90m}
    facing: {azimuth: -135deg, elevation: -50deg}
    airframe: {battery: 100Wh}
    wobble: {attitude: 0.1deg}
    navigation: {level_error: 0.2m}
users: [{name: walker, mobility: {model: fixed, position: {lat: 59.99946, lon: 24.99946, height: 1.5m}}}]
policies: {link: position}
`

func write(t *testing.T, path string, text []byte) string {
	t.Helper()
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheWrittenScenarioGivesTheReportedFigures(t *testing.T) {
	folder := t.TempDir()
	study, err := scenarios.LoadStudy(write(t, filepath.Join(folder, "my: street.yaml"), []byte(street)),
		scenarios.Changes{Set: []string{"stations[0].power=23dBm", "users.walker.array={columns: 4}", "users.walker.array.rows=4"}})
	if err != nil {
		t.Fatal(err)
	}
	start, err := study.Chosen()
	if err != nil {
		t.Fatal(err)
	}
	search, err := place.New(study, start, place.Settings{
		Move: []string{"a.b: #1 'x'"}, On: []siting.Support{siting.Pole}, Limits: siting.UsualLimits(), OutageMargin: 1, SearchSeeds: 1, Workers: 2,
	})
	if err == nil {
		err = search.CheckSet()
	}
	if err != nil {
		t.Fatal(err)
	}
	result, err := search.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	text, err := search.Text(result, folder)
	if err != nil {
		t.Fatal(err)
	}
	placed, err := scenarios.Load(write(t, filepath.Join(folder, "placed.yaml"), text), scenarios.Changes{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if *placed.Origin != *start.Origin || placed.Surfaces[0].Position.Vec().Z != siting.PoleHeight {
		t.Errorf("the origin is %v in\n%s", placed.Origin, text)
	}
	for i, seed := range result.Seeds {
		summary, err := placed.Run(t.Context(), scenarios.Trial{Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		got, _ := summary.Metrics.Get("throughput_mbps")
		reported := result.Layouts[result.Chosen].Metrics.Get("throughput_mbps").Values[i]
		if got == 0 || got != float64(reported) {
			t.Errorf("seed %d gives %g Mb/s, and %g were reported", seed, got, reported)
		}
	}
}
