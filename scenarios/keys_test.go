package scenarios_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// stage has a little of everything, soon: a drone that flies into a shadow, one that stays there, and a second cell.
const stage = `
duration: 400ms
frame: 10ms
radio: {subcarriers: 16}
city:
  buildings: [{name: tower, footprint: [[40, -5], [60, -5], [60, 5], [40, 5]], height: 80m}]
stations:
  - {name: bs, position: [0, 0, 6], facing: {elevation: 20deg}}
  - {name: east, position: [100, 300, 30], facing: {azimuth: -90deg}, power: -15dBm}
surfaces:
  - {name: ris, position: [110, -40, 80], facing: {azimuth: 140deg, elevation: -35deg}, array: {columns: 64, rows: 64}}
drones:
  - {name: scout, mobility: {model: path, points: [[100, -14, 40], [100, 50, 40]], speed: 20m/s}}
  - {name: hidden, mobility: {model: fixed, position: [95, 0, 40]}}
  - {name: far, mobility: {model: fixed, position: [100, 200, 40]}}
blockers:
  - {name: van, mobility: {model: fixed, position: [50, -8, 23]}}
`

// settings are tried in turn until one shows a key's effect.
var settings = [][]string{
	{"policies.link=oracle", "duration=50ms", "frame=40ms", "drones.far.remove=true", "drones.hidden.remove=true", "surfaces=[]", "stations.east.remove=true"},
	{"stations.bs.power=35dBm"},
	{"stations.bs={front_end: ris-hybrid, array: {columns: 8, rows: 8}, power: 55dBm}", "policies.link=oracle", "duration=150ms"},
	{"radio.direction=uplink", "energy.element=rf-switch", "drones.scout.power=35dBm", "duration=200ms"},
	{"radio={bandwidth: 20GHz, channel: saleh-valenzuela, tolerance: 0dB}", "stations.bs.power=50dBm", "duration=30ms", "policies.link=oracle",
		"city.buildings.tower.footprint=[[40, 5], [60, 5], [60, 9], [40, 9]]", "drones.hidden.mobility.position=[95, 0, 20]"},
	{"surfaces.ris.facing={azimuth: 90deg, elevation: 0deg}", "stations.bs.power=60dBm", "policies.link=oracle", "drones.hidden.mobility.position=[65, 0, 40]"},
	{"drones.far.remove=true", "drones.hidden.remove=true", "drones.scout.mobility={model: random-waypoint, min: [0, -200, 5], max: [200, 200, 150]}", "drones.scout.count=4",
		"blockers.van.mobility={model: random-waypoint, min: [1, -1, 5], max: [3, 1, 7]}", "surfaces=[]", "policies.link=oracle", "duration=30ms"},
	{"surfaces.ris.position=[97, -3, 43]", "surfaces.ris.array={columns: 128, rows: 128}", "city.buildings.tower.height=15m", "stations.bs.facing.elevation=80deg", "duration=100ms"},
	// A drone that darts in and out of the shadow, with only a weak second station to turn to.
	{"surfaces=[]", "radio.diffraction=false", "duration=2s", "stations.east.power=-5dBm", "drones.far.remove=true", "drones.hidden.remove=true",
		"drones.scout.mobility={points: [[100, -20, 40], [100, -8, 40]], loop: true, speed: 35m/s}"},
	{"surfaces=[]", "stations.east.remove=true", "duration=2s", "link_failure.t310=450ms", "blockers=[]", "policies.link=oracle", "stations.bs.power=-15dBm", "drones.far.remove=true", "drones.hidden.remove=true",
		"drones.scout.mobility={points: [[100, -20, 40], [100, -8, 40]], loop: true, speed: 35m/s}"},
	{"surfaces=[]", "stations.east.remove=true", "duration=1s", "link_failure.t310=100ms", "radio.diffraction=false",
		"drones.scout.mobility={points: [[100, -20, 40], [100, -8, 40]], loop: true, speed: 35m/s}"},
	// Ten indications outlast what is left of T310 when the link comes back.
	{"surfaces=[]", "stations.east.remove=true", "duration=1s", "link_failure.t310=240ms", "radio.diffraction=false", "blockers=[]", "policies.link=oracle",
		"drones.scout.mobility={points: [[100, -20, 40], [100, -9, 40]], loop: true, speed: 35m/s}"},
	{"stations.bs.power=35dBm", "duration=3s", "radio.diffraction=false"},
	{"policies.link=oracle", "duration=3s", "frame=100ms", "stations.bs.power=50dBm", "radio.bandwidth=100MHz"},
}

// needs gives what a model or section must have before its keys can be changed.
var needs = map[string]string{
	"fixed":           "position: [70, -9, 35]",
	"path":            "points: [[70, -9, 35], [71, -9, 35]]",
	"random-waypoint": "min: [70, -10, 35], max: [71, -9, 36]",
	"gauss-markov":    "min: [70, -12, 30], max: [72, -8, 32]",
	"grid-walk":       "corner: [70, -10, 35], size: [3, 3, 2]",
	"log":             "file: FOLDER/flights.csv, flight: a",
	"ray-traced":      "file: [FOLDER/paths.csv, FOLDER/paths.p2m], reach: 200m",
	"table":           "file: FOLDER/rates.csv",
	"constant":        "rate: 9Gb/s",
	"video":           "rate: 9Gb/s",
	"command":         "size: 10kB, period: 2ms",
	"tcp":             "buffer: 100kB, loss: 5%",

	"radio.reflections":      "radio.reflections=true",
	"control.map":            "policies.link=position",
	"stations.0.power_boost": "stations.0.scheduler=max-min",
	"city.file":              "city.origin={lat: 0, lon: 0}",
	"city.generate":          "city.generate={size: 600m, environment: high-rise}",
	"city.origin":            "city={file: FOLDER/city.geojson, origin: {lat: 0, lon: 0}}",
	"city.default":           "city={file: FOLDER/city.geojson, origin: {lat: 0, lon: 0}}",
	"city.height":            "city={file: FOLDER/city.geojson, origin: {lat: 0, lon: 0}}",
	"city.level":             "city={file: FOLDER/city.geojson, origin: {lat: 0, lon: 0}}",
}

const flown = "surfaces.0={mobility: {model: controlled, start: [100, -17, 42], min: [0, -99, 0], max: [200, 99, 99]}"

// contexts gives, by a part of a key, what must be set for it to have an effect.
var contexts = [][2]string{
	{"sounding", "stations.bs={front_end: ris-hybrid, array: {columns: 8, rows: 8}, power: 55dBm, sounding: {share: 25%}}"},
	{"policies.trajectory", flown + "}"}, {"policies.trajectory", "duration=1500ms"},
	{"control.flight_period", flown + "}"}, {"control.flight_period", "policies.trajectory=circle"}, {"control.separation", flown + "}"},
	{"weather.wind", flown + "}"}, {"weather.wind", "weather.wind.speed=3m/s"},
	{"control.link.beam_failure", "control.link=in-band"}, {"round_trip", "drones.scout.traffic=video"}, {"handoff.data", "drones.scout.traffic=video"}, {"beam_training", "drones.scout.beam_training=true"},
	{"stations[].wobble", "stations.0.mount=gimbal"}, {"stations[].navigation", "stations.0.mount=gimbal"},
	{"stations[].facing.turn_rate", "stations.0.facing={toward: scout, lag: 20ms}"}, {"stations[].facing.lag", "stations.0.facing.toward=scout"},
	{"surfaces[].facing.turn_rate", "surfaces.0.facing={between: [bs, scout], lag: 20ms}"}, {"surfaces[].facing.lag", "surfaces.0.facing.between=[bs, scout]"},
	{"backhaul", "stations=[{name: bs, position: [0, 0, 6], facing: {azimuth: 30deg}, backhaul: east}, " +
		"{name: east, position: [100, 300, 30], facing: {azimuth: -90deg}, power: -15dBm}, {name: west, position: [-90, 0, 6], facing: {azimuth: 60deg}, power: -30dBm}]"},
	{"backhaul.array", "stations.0.backhaul.array={columns: 32, rows: 32}"},
	{"surfaces[].after", "surfaces=[{name: ris, position: [110, -40, 80], facing: {between: [b, hidden]}}, {name: b, position: [115, -45, 70], facing: {between: [bs, ris]}, mode: active, gain: 50dB}]"},
	{"surfaces[].transmit_share", "surfaces.0.mode=star"}, {"surfaces[].gain", "surfaces.0.mode=active"}, {"surfaces[].power", "surfaces.0.mode=active"},
	{"surfaces[].noise_figure", "surfaces.0.mode=active"}, {"energy.bias", "surfaces.0.mode=active"},
}

// others gives another value by the ending of a key, where halving its default won't do.
var others = [][2]string{
	{").direction", "uplink"}, {"priority", "16"}, {"command).deadline", "1us"}, {"video).deadline", "5ms"}, {"tcp).window", "4kB"}, {"tcp).loss", "1%"}, {"min_rto", "1ms"},
	{"link.loss", "50%"}, {"link.delay", "3ms"}, {"round_trip", "3ms"}, {"near_miss", "2m"}, {"separation.collision", "4.9m"}, {"circle).speed", "0.1m/s"}, {"follow).speed", "0.1m/s"}, {"plan).speed", "0.1m/s"}, {"plan).energy", "50"}, {"wind.from", "0deg"}, {"mass", "5kg"},
	{"battery", "1J"}, {"max_speed", "0.1m/s"}, {"airframe.climb", "0.1m/s"}, {"descent", "0.1m/s"}, {"acceleration", "0.1m/s2"}, {"jerk", "1m/s3"}, {"tilt", "1deg"}, {"yaw_rate", "1deg/s"},
	{"toward", "hidden"}, {"between", "[east, hidden]"}, {"turn_rate", "1deg/s"}, {"backhaul.station", "west"}, {"backhaul.array.columns", "4"}, {"backhaul.array.rows", "4"}, {"after", "[b]"}, {"transmit_share", "20%"},
	{"surfaces[].gain", "10dB"}, {"surfaces[].power", "-30dBm"}, {"surfaces[].noise_figure", "50dB"},
	{"stations[].navigation.level_error", "2m"}, {"stations[].navigation.height_error", "2m"}, {"stations[].navigation.correlation", "50ms"},
	{"count", "2"}, {"traced).file", "FOLDER/paths.csv"}, {"reach", "1m"}, {"radio.tolerance", "3dB"}, {"taps", "2"}, {"seed", "5"}, {"name", "other"}, {"evm", "5%"}, {"latency", "1ms"}, {"duration", "77ms"},
	{"redraw", "30ms"}, {"spread.azimuth", "8deg"}, {"spread.elevation", "4deg"}, {"facing.azimuth", "10deg"}, {"facing.elevation", "10deg"},
	{"k_factor", "3dB"}, {"max_excess", "1mm"}, {"water_vapour", "3g/m3"}, {"humidity", "10%"}, {"rain", "5mm/h"}, {"fog", "0.5g/m3"},
	{"footprint", "[[40, -2], [60, -2], [60, 5]]"}, {"[].height", "10m"}, {"min_height", "60m"}, {"city.file", "FOLDER/city.geojson"},
	{"height_property", "tall"}, {"levels_property", "tall"},
	{"lat", "0.00005"}, {"lon", "0.0005"}, {"default_height", "100m"}, {"level_height", "20m"}, {"generate.size", "100m"}, {"centre", "[20, 20]"},
	{"[].position", "[1, -1, 7]"}, {"fixed).position", "[71, -8, 35]"}, {"points", "[[70, -9, 35], [70, -19, 35]]"},
	{".min", "[69, -13, 29]"}, {".max", "[75, -7, 39]"}, {"corner", "[70, -11, 35]"}, {"walk).size", "[1, 3, 2]"}, {"walk).spacing", "[1m, 1m, 1m]"},
	{"probabilities", "[0, 1, 0]"}, {"waypoint).speed", "3m/s"}, {"pause", "1s"}, {"speed_deviation", "4m/s"}, {"log).file", "FOLDER/other.csv"},
	{"flight", "b"}, {"table).file", "FOLDER/steps.csv"}, {").rate", "1Gb/s"}, {"rf_chains", "2"}, {"estimation_error", "-10dB"}, {"bits", "2"},
	{"loss", "4dB"}, {"switch_time", "30us"}, {"[].stations", "[east]"}, {"ping_pong", "1ms"}, {"q_out", "-20dB"}, {"q_in", "30dB"}, {"t310", "50ms"},
	{"surfaces[].navigation.level_error", "2m"}, {"surfaces[].navigation.height_error", "2m"}, {"surfaces[].navigation.correlation", "50ms"},
	{"pilot_period", "20us"}, {"power_boost", "0dB"}, {"max-min).window", "1s"}, {"n311", "10"},
	{").network", "false"}, {"gru).memory", "false"}, {"rounds", "2"}, {"candidates", "10"}, {"elite", "3"}, {"starts", "20"}, {"hysteresis", "20dB"}, {"buffer", "10kB"},
}

// elsewhere matches the keys that are no part of a run's outcome, name a
// trained model, or are refused. The scripts in cli/testdata, flight_test.go and association_test.go cover them.
var elsewhere = regexp.MustCompile(`^(version|name|seeds|compare|learning|sweep|combination|train)\b|^(city.buildings|stations)\[\]\.name|\.model$|sounding\.network|\.(balance|outage_price)$|traffic.*\.name$|^blockers.*\.attitude|\(controlled\)\.|^drones...airframe.yaw_rate|^(drones|users|stations...backhaul).*true_time_delay|-paper\)|\(exec\)`)

var files = map[string]string{
	"flights.csv": "flight,time,x,y,z\na,0,70,-9,35\na,1,75,-9,35\nb,0,70,-10,35\nb,1,70,-15,35\n",
	"other.csv":   "flight,time,x,y,z\na,0,70,-9,36\na,1,75,-19,35\n",
	"paths.csv":   "sender,x_m,y_m,z_m,gain_db,delay_s,departure_azimuth_deg,departure_zenith_deg,arrival_azimuth_deg,arrival_zenith_deg\nbs,90,0,40,-120,4e-7,0,70,170,100\n",
	"paths.p2m":   "1\n1 1\n-120 4e-7 0\n1 0 -120 4e-7 100 170 70 0\nTx-Rx\n0 0 6\n100 -14 40\n",
	"rates.csv":   "snr_db,efficiency\n-5,1\n",
	"steps.csv":   "snr_db,efficiency\n-5,2\n",
	"city.geojson": `{"type": "FeatureCollection", "features": [
		{"type": "Feature", "properties": {"height": 50}, "geometry": {"type": "Polygon", "coordinates": [[[1e-4, -1e-4], [2e-4, -1e-4], [2e-4, -1e-5], [1e-4, -1e-5], [1e-4, -1e-4]]]}},
		{"type": "Feature", "properties": {"tall": 100}, "geometry": {"type": "Polygon", "coordinates": [[[8e-4, 20e-4], [10e-4, 20e-4], [10e-4, 21e-4], [8e-4, 21e-4], [8e-4, 20e-4]]]}},
		{"type": "Feature", "properties": {"levels": 3}, "geometry": {"type": "Polygon", "coordinates": [[[8e-4, 23e-4], [10e-4, 23e-4], [10e-4, 24e-4], [8e-4, 24e-4], [8e-4, 23e-4]]]}}]}`,
}

var (
	choiceStep = regexp.MustCompile(`^(.*)\((.*)\)`)
	quantity   = regexp.MustCompile(`^(-?[0-9.]+)(.*)$`)
)

// values returns some values for a key besides its default.
func values(key options.Key) []string {
	for _, other := range others {
		if strings.HasSuffix(key.Path, other[0]) {
			return other[1:]
		}
	}
	if truth, err := strconv.ParseBool(key.Default); err == nil && key.Type == "true or false" {
		return []string{strconv.FormatBool(!truth)}
	}
	if key.Type == "text" {
		return slices.DeleteFunc(strings.Split(strings.TrimPrefix(key.Range, "one of "), ", "), func(value string) bool { return value == key.Default })
	}
	parts := quantity.FindStringSubmatch(key.Default)
	if parts == nil {
		return nil
	}
	number, _ := strconv.ParseFloat(parts[1], 64)
	var tried []string
	for _, other := range []float64{number / 2, number + 1, 4*number + 10} {
		tried = append(tried, fmt.Sprint(other, parts[2]))
	}
	return tried
}

// address returns the key as --set takes it, and what must be set before.
func address(path string) (key string, before []string) {
	for _, context := range contexts {
		if strings.Contains(path, context[0]) {
			before = append(before, context[1])
		}
	}
	path = strings.ReplaceAll(path, "[]", ".0")
	for section, assignment := range needs {
		if strings.Contains(section, ".") && strings.HasPrefix(path, section) {
			before = append(before, assignment)
		}
	}
	if node, _, is := strings.Cut(path, ".airframe"); is {
		before = append(before, node+".mobility={model: controlled, start: [70, -9, 35], min: [0, -99, 0], max: [200, 99, 99]}", "duration=1s")
		if !strings.HasPrefix(node, "drones") {
			before = append(before, node+".mount=body")
		}
	}
	if parts := choiceStep.FindStringSubmatch(path); parts != nil {
		nameKey := "model"
		if strings.HasPrefix(path, "policies") || strings.HasSuffix(parts[1], ".scheduler") {
			nameKey = "name"
		}
		if strings.HasSuffix(path, ").priority") { // it needs another flow to be ranked against
			before = append(before, fmt.Sprintf("%s=[{model: %s, %s}, {name: rival, model: constant, rate: 90Gb/s, priority: 3}]", parts[1], parts[2], needs[parts[2]]))
			return parts[1] + ".0.priority", before
		}
		before = append(before, fmt.Sprintf("%s={%s: %s, %s}", parts[1], nameKey, parts[2], needs[parts[2]]))
	}
	return choiceStep.ReplaceAllString(path, "$1"), before
}

func TestEveryKeyChangesSomeOutput(t *testing.T) {
	folder := t.TempDir()
	for name, text := range files {
		writeFile(t, folder, name, text)
	}
	for name, text := range logFiles {
		writeFile(t, folder, name, text)
	}
	onUsers := false
	source, known := writeFile(t, folder, "stage.yaml", stage), map[string]string{}
	ofUsers := writeFile(t, folder, "users.yaml", strings.Replace(stage, "drones:", "users:", 1))
	outcome := func(set ...string) string {
		source, joined := source, strings.ReplaceAll(strings.Join(set, "\n"), "FOLDER", folder)
		if onUsers { // the same stage, with users in the drones' place
			source, joined = ofUsers, strings.ReplaceAll(joined, "drones.", "users.")
		}
		if _, done := known[joined]; !done {
			known[joined] = ""
			if scenario, err := scenarios.Load(source, scenarios.Changes{Set: strings.Split(joined, "\n")}); err == nil {
				trial := scenarios.Trial{Seed: scenario.Seed}
				if strings.Contains(joined, "duration=1s") && scenario.Plan.Steers() { // so that it meets all of its airframe's limits
					trial.Arm = pilot(swoop).arm()
				}
				if summary, err := scenario.Run(t.Context(), trial); err == nil {
					text, _ := json.Marshal(summary.Metrics)
					known[joined] = string(text)
				}
			}
		}
		return known[joined]
	}
	matters := func(key options.Key) bool {
		onUsers = strings.HasPrefix(key.Path, "users")
		name, before := address(key.Path)
		tried := values(key)
		if more, value, isInput := inputCase(key.Path, name); isInput {
			before, tried = append(before, more...), []string{value}
		}
		for _, setting := range settings {
			set := slices.Concat(setting, before)
			for _, value := range tried {
				if changed := outcome(append(set, name+"="+value)...); changed != "" && outcome(set...) != "" && changed != outcome(set...) {
					return true
				}
			}
		}
		return false
	}
	keys := options.Describe(scenarios.Keys{})
	for i, key := range keys {
		isParent := i+1 < len(keys) && regexp.MustCompile(`^`+regexp.QuoteMeta(key.Path)+`[.(\[]`).MatchString(keys[i+1].Path)
		if !isParent && !strings.HasSuffix(key.Path, ")") && !elsewhere.MatchString(key.Path) && !matters(key) {
			t.Errorf("%s changes no metric when set to any of %q", key.Path, values(key))
		}
	}
}
