package scenarios_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

const onEarth = `
duration: 50ms
stations: [{name: bs, position: {lat: 45, lon: 7, height: 6m}, facing: {azimuth: 90deg}}]
surfaces: [{name: ris, position: {lat: 45.001, lon: 7.001, height: 100ft}, facing: {azimuth: 200deg}}]
drones:
  - {name: still, mobility: {model: fixed, position: {lat: 45.001, lon: 7, height: 40m}}}
  - {name: path, mobility: {model: path, points: [{lat: 45.001, lon: 7, height: 40m}, [0, 120, 40]]}}
  - {name: box, mobility: {model: gauss-markov, min: {lat: 45.002, lon: 7, height: 40m}, max: {lat: 45.001, lon: 7.001, height: 60m}}}
`

func TestAllInputsShareOneOrigin(t *testing.T) {
	const north, east = 111.132, 78.847 // metres in 0.001° at 45°, on WGS 84
	folder := t.TempDir()
	source := writeFile(t, folder, "earth.yaml", onEarth)
	log := "drones.path.mobility={model: log, file: " + writeFile(t, folder, "log.csv", "t,lat,lon,height\n0,45.001,7,40\n") + "}"
	city := "city.file=" + writeFile(t, folder, "city.geojson",
		`{"type": "Polygon", "coordinates": [[[6.9989, 44.9999], [6.9991, 44.9999], [6.9991, 45.0001], [6.9989, 45.0001], [6.9989, 44.9999]]]}`)
	for _, c := range []struct {
		set     []string
		station r3.Vec
	}{
		{nil, r3.Vec{Z: 6}},
		{[]string{log}, r3.Vec{Y: -north, Z: 6}},
		{[]string{log, city}, r3.Vec{X: east, Z: 6}},
		{[]string{log, city, "city.generate={size: 100m, environment: suburban}"}, r3.Vec{X: east, Z: 6}},
		{[]string{log, city, "city.origin={lat: 44.999, lon: 7}"}, r3.Vec{Y: north, Z: 6}},
	} {
		scenario, err := scenarios.Load(source, scenarios.Changes{Set: c.set})
		if err != nil {
			t.Fatal(err)
		}
		station := scenario.Stations[0].Position.Vec()
		for _, drone := range scenario.Plan.Drones[:2] {
			offset := r3.Sub(drone.NewTrack(1).LegAt(0).From, station)
			if geo.Length(r3.Sub(station, c.station)) > 0.01 || geo.Length(r3.Sub(offset, r3.Vec{Y: north, Z: 34})) > 0.01 {
				t.Errorf("%q: the station is at %v, and %s %v from it", c.set, station, drone.Name, offset)
			}
		}
		again, err := scenarios.Load(writeFile(t, folder, "again.yaml", string(options.Encode(&scenario.Keys))), scenarios.Changes{})
		if err != nil {
			t.Fatal(err)
		}
		if *again.Origin != *scenario.Origin || summaryOf(t, again) != summaryOf(t, scenario) {
			t.Errorf("%q: the resolved scenario is another world", c.set)
		}
	}
}

func summaryOf(t *testing.T, scenario *scenarios.Scenario) string {
	t.Helper()
	summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(summary)
	return string(text)
}

func TestBadPlacesAreRefused(t *testing.T) {
	source := writeFile(t, t.TempDir(), "earth.yaml", onEarth)
	for assignment, cause := range map[string]string{
		"surfaces.ris.position={lat: 7, lon: 45}":       "swapped",
		"surfaces.ris.position={lat: 45, lon: -173}":    "over 200 km",
		"stations.bs.position={xyz: [0, 0, 6], lat: 1}": "not both",
		"stations.bs.position.height=null":              "all of lat, lon and height",
	} {
		if _, err := scenarios.Load(source, scenarios.Changes{Set: []string{assignment}}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", assignment, err, cause)
		}
	}
}

func TestOneCoordinateOfAPositionCanBeSet(t *testing.T) {
	scenario, err := scenarios.Load(scenarios.Default, scenarios.Changes{Set: []string{"stations.bs.position.2=9"}})
	if err != nil || !strings.Contains(string(options.Encode(&scenario.Keys)), "position: [0, 0, 9]") {
		t.Errorf("got %v", err)
	}
}

func TestAGeneratedCityLeavesWaypointsClear(t *testing.T) {
	// The plots of high-rise are 57.7 m apart, so these are the middles of three.
	scenario, err := scenarios.Load(writeFile(t, t.TempDir(), "grid.yaml", `
city: {generate: {environment: high-rise, size: 230m}}
stations: [{name: bs, position: [0, 0, 6]}]
drones:
  - {name: still, mobility: {model: fixed, position: [-29, -29, 1]}}
  - {name: path, mobility: {model: path, points: [[29, 29, 1], [29, 87, 1]]}}`), scenarios.Changes{})
	if err != nil || len(scenario.Plan.City.Buildings()) != 16-3 {
		t.Errorf("got %v", err)
	}
}

var (
	placeKey = regexp.MustCompile(`^(.*(?:position|points\[\]|min|max|corner|start))\.(xyz|lat|lon|height)$`)
	logKey   = regexp.MustCompile(`\(log\)\.(.*)$`)
)

// logCases gives, for a key of a log, the keys that it needs and another value.
var logCases = map[string][2]string{
	"attitude": {"file: FOLDER/sway.log, flight: null", "logged"}, "attitude_window": {"file: FOLDER/sway.log, flight: null, attitude: logged", "20ms"},
	"vehicle":      {"file: FOLDER/land.waypoints, flight: null", "plane"},
	"columns.time": {"", "t2"}, "columns.x": {"", "x2"}, "columns.y": {"", "y2"}, "columns.z": {"", "z2"}, "columns.flight": {"", "pilot"},
	"columns.lat": {"file: FOLDER/fixes.csv", "y2"}, "columns.lon": {"file: FOLDER/fixes.csv", "x2"}, "units.angle": {"file: FOLDER/fixes.csv", "e7"},
	"units.time": {"", "min"}, "units.length": {"", "ft"}, "units.height": {"", "ft"}, "axes": {"ground: -70m", "ned"},
	"ground": {"", "1m"}, "height": {"", "30m"}, "speed": {"file: FOLDER/route.csv, speed: 5m/s", "9m/s"}, "turn": {"", "90deg"}, "delay": {"", "-500ms"},
}

var logFiles = map[string]string{
	"sway.log": "FMT,1,0,POS,QLLf,TimeUS,Lat,Lng,RelHomeAlt\nFMT,2,0,ATT,Qccc,TimeUS,Roll,Pitch,Yaw\nPOS,0,-8e-5,63e-5,35\nPOS,3000000,-8e-5,64e-5,35\n" +
		"ATT,0,0,0,0\nATT,20000,9,9,9\nATT,40000,-9,-9,-9\nATT,900000,9,9,9\nATT,3000000,0,0,0\n",
	"land.waypoints": "QGC WPL 110\n1 0 3 16 0 0 0 0 -8e-5 63e-5 35 1\n2 0 3 21 0 0 0 0 -8e-5 70e-5 0 1\n",
	"wide.csv":       "flight,pilot,time,t2,x,y,z,x2,y2,z2\na,b,0,0,70,-9,35,71,-10,34\na,a,1,2,75,-9,35,71,-10,34\n",
	"fixes.csv":      "flight,time,lat,lon,height,x2,y2\na,0,-8e-5,63e-5,35,64e-5,-9e-5\n",
	"route.csv":      "flight,x,y,z\na,70,-9,35\na,75,-9,35\n",
}

// inputCase returns what to set before a key of a place or a log, whose address is name, and another value for it.
func inputCase(path, name string) (before []string, value string, found bool) {
	const origin = "city.origin={lat: 0, lon: 0}"
	if parts := placeKey.FindStringSubmatch(path); parts != nil {
		p := geo.Point{70, -9.5, 35}
		for ending, own := range map[string]geo.Point{"stations[].position": {0, 0, 6}, "surfaces[].position": {110, -40, 80}, ".min": {69, -13, 29}, ".max": {75, -7, 39}} {
			if strings.HasSuffix(parts[1], ending) {
				p = own
			}
		}
		degrees := func(metres float64) float64 { return math.Round(metres/0.111) / 1e6 }
		return []string{origin, fmt.Sprintf("%s={lat: %g, lon: %g, height: %gm}", strings.TrimSuffix(name, "."+parts[2]), degrees(p[1]), degrees(p[0]), p[2])},
			map[string]string{
				"xyz": fmt.Sprintf("[%g, %g, %g]", p[0]+0.5, p[1]-0.5, p[2]-0.5), "height": fmt.Sprint(p[2]-0.5, "m"),
				"lat": fmt.Sprint(degrees(p[1] - 0.5)), "lon": fmt.Sprint(degrees(p[0] + 0.5)),
			}[parts[2]], true
	}
	if parts := logKey.FindStringSubmatch(path); parts != nil {
		c, found := logCases[parts[1]]
		model := strings.TrimSuffix(name, "."+parts[1])
		return []string{origin, model + ".file=FOLDER/wide.csv", model + "={" + c[0] + "}"}, c[1], found
	}
	return nil, "", false
}
