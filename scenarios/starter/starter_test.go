package starter_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/internal/testfiles"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/starter"
)

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func draft(t *testing.T, request starter.Request, set ...string) (*scenarios.Scenario, []string) {
	t.Helper()
	request.Folder = t.TempDir()
	drafted, err := starter.Draft(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := scenarios.Load(write(t, request.Folder, "mine.yaml", string(drafted.Text)), scenarios.Changes{Set: set})
	if err != nil {
		t.Fatalf("%v\n%s", err, drafted.Text)
	}
	return scenario, drafted.Warnings
}

func outageOf(t *testing.T, scenario *scenarios.Scenario) float64 {
	t.Helper()
	return metricOf(t, scenario, "outage_fraction")
}

func metricOf(t *testing.T, scenario *scenarios.Scenario, metric string) float64 {
	t.Helper()
	summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	value, _ := summary.Metrics.Get(metric)
	return value
}

// tower is 44 m square and 90 m high, and lap goes round it in the street.
const (
	tower = `{"type": "Feature", "properties": {"height": 90}, "geometry": {"type": "Polygon",
		"coordinates": [[[9.9998, -2e-4], [10.0002, -2e-4], [10.0002, 2e-4], [9.9998, 2e-4], [9.9998, -2e-4]]]}}`
	lap = "t,lat,lon,height\n0,-3e-4,9.9997,20\n5,-3e-4,10.0003,20\n10,3e-4,10.0003,20\n15,3e-4,9.9997,20\n20,-3e-4,9.9997,20\n"
)

func TestTheSurfaceServesWhatTheStationCannotSee(t *testing.T) {
	folder := t.TempDir()
	request := starter.Request{City: write(t, folder, "city.geojson", tower), Flight: write(t, folder, "lap.csv", lap)}
	scenario, _ := draft(t, request)
	alone, _ := draft(t, request, "surfaces=[]")
	with, without := outageOf(t, scenario), outageOf(t, alone)
	if scenario.Duration.Seconds() != 20 || with > 0.1 || without < with+0.1 {
		t.Errorf("over %v, the outage is %.3f with the surface, and %.3f without", scenario.Duration, with, without)
	}
}

func TestAFarFlightIsMovedWithAWarning(t *testing.T) {
	folder := t.TempDir()
	scenario, warnings := draft(t, starter.Request{
		City: write(t, folder, "city.geojson", tower), Flight: write(t, folder, "far.csv", "drone,t,lat,lon,height\na,0,1,10,9\nb,0,1,10,19\na,1,1,10,12\n"),
	})
	if !strings.Contains(fmt.Sprint(warnings), "far apart, 111.2 km") || len(scenario.Warnings) > 0 || len(scenario.Plan.Drones) != 2 {
		t.Errorf("got %q, then %q", warnings, scenario.Warnings)
	}
}

func TestOddNamesStayText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file there can have such a name")
	}
	for _, name := range []string{"a: b # c.csv", "x\nseed: 9\n.csv", `"'\{%s}*&!.csv`, "null", " é\u2028\t"} {
		path := write(t, t.TempDir(), name, lap)
		scenario, _ := draft(t, starter.Request{Name: "[a]: #1", Flight: path})
		if scenario.Name != "[a]: #1" || scenario.Seed != 1 {
			t.Errorf("%q: got %q with seed %d", name, scenario.Name, scenario.Seed)
		}
	}
}

func TestEverySampleDrivesARunWithLittleOutage(t *testing.T) {
	var requests []starter.Request
	for _, kind := range []string{"cities", "flights"} {
		paths, _ := filepath.Glob(filepath.Join(testfiles.Path(t, "samples/"+kind), "*"))
		for _, path := range paths {
			requests = append(requests, map[string]starter.Request{"cities": {City: path}, "flights": {Flight: path}}[kind])
		}
	}
	if len(requests) < 15 {
		t.Fatalf("found only %d samples", len(requests))
	}
	for _, request := range requests {
		scenario, _ := draft(t, request, "frame=50ms")
		if outage := outageOf(t, scenario); outage > 0.02 {
			t.Errorf("%+v: the outage is %.3f", request, outage)
		}
	}
}

func TestDronesWanderWhereShadowsMatter(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testfiles.Path(t, "samples/cities"), "h*")) // Hamburg's low suburb and Helsinki's centre
	for _, path := range paths {
		scenario, warnings := draft(t, starter.Request{City: path}, "frame=50ms")
		alone := *scenario
		alone.Plan.Surfaces = nil
		const metric = "shadowed_throughput_mbps"
		shadowed, with, without := metricOf(t, scenario, "shadowed_fraction"), metricOf(t, scenario, metric), metricOf(t, &alone, metric)
		if shadowed < 0.05 || !(with > 1.5*without) || strings.Contains(fmt.Sprint(warnings), "shadows") {
			t.Errorf("%s: %.3f is shadowed, with %.0f Mb/s, or %.0f without the surface; %q", path, shadowed, with, without, warnings)
		}
	}
}

func TestACityWithoutShadowsIsSaidToHaveNone(t *testing.T) {
	folder := t.TempDir()
	shed := write(t, folder, "shed.geojson", strings.Replace(tower, `"height": 90`, `"height": 3`, 1))
	for _, request := range []starter.Request{{City: shed}, {City: shed, Flight: write(t, folder, "lap.csv", lap)}} {
		if _, warnings := draft(t, request); !strings.Contains(fmt.Sprint(warnings), "no building shadows") {
			t.Errorf("%+v: got %q", request, warnings)
		}
	}
}
