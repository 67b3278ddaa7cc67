package scenarios_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// pass is one drone that crosses a tower's shadow from 3.75 s to 6.25 s, in reach of a surface.
const pass = `
duration: 10s
radio: {diffraction: false}
city:
  buildings:
    - {name: tower, footprint: [[40, -5], [60, -5], [60, 5], [40, 5]], height: 80m}
stations:
  - {name: bs, position: [0, 0, 6], facing: {elevation: 20deg}}
surfaces:
  - {name: ris, position: [110, -40, 80], facing: {azimuth: 140deg, elevation: -35deg}}
drones:
  - name: scout
    mobility: {model: path, points: [[100, -50, 40], [100, 50, 40]], speed: 10m/s}
`

// hover is one drone 100 m along a station's boresight, with nothing left to chance.
const hover = `
duration: 1s
weather: {gases: false}
radio: {squint: false}
stations:
  - {name: bs, position: [0, 0, 40]}
drones:
  - name: scout
    mobility: {model: fixed, position: [100, 0, 40]}
    navigation: {level_error: 0m, height_error: 0m}
    wobble: {attitude: 0deg, position: 0m}
`

func with(settings []string, more ...string) []string { return slices.Concat(settings, more) }

// exact takes all chance out of the pass.
var exact = []string{
	"drones.scout.navigation={level_error: 0m, height_error: 0m}", "drones.scout.wobble={attitude: 0deg, position: 0m}",
	"surfaces.ris.wobble={attitude: 0deg, position: 0m}",
}

func writeFile(t testing.TB, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// tryLoad takes a built-in name or a scenario's text.
func tryLoad(t testing.TB, source string, set ...string) (*scenarios.Scenario, error) {
	t.Helper()
	if _, builtIn := scenarios.BuiltIn(source); !builtIn {
		source = writeFile(t, t.TempDir(), "test.yaml", source)
	}
	return scenarios.Load(source, scenarios.Changes{Set: set})
}

// extended returns the text of a scenario that adds to another, given as for tryLoad.
func extended(t testing.TB, base, more string) string {
	if _, builtIn := scenarios.BuiltIn(base); !builtIn {
		base = writeFile(t, t.TempDir(), "base.yaml", base)
	}
	return "extends: " + base + "\n" + more
}

func load(t testing.TB, source string, set ...string) *scenarios.Scenario {
	t.Helper()
	scenario, err := tryLoad(t, source, set...)
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

type result struct{ *scenarios.Summary }

func (r result) get(name string) float64 {
	value, _ := r.Metrics.Get(name)
	return value
}

func (r result) ofDrone(drone int, name string) float64 {
	value, _ := r.Drones[drone].Metrics.Get(name)
	return value
}

func flyArm(t testing.TB, scenario *scenarios.Scenario, arm scenarios.Arm) result {
	t.Helper()
	summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: scenario.Seed, Arm: arm})
	if err != nil {
		t.Fatal(err)
	}
	return result{summary}
}

func fly(t testing.TB, source, link string, set ...string) result {
	t.Helper()
	return flyArm(t, load(t, source, append([]string{"policies.link=" + link}, set...)...), scenarios.Arm{})
}

// script is a link policy written in a test, one decision at a time.
type script func(site *policies.Site, seen *policies.Observation) policies.Decision

type scripted struct {
	script
	site *policies.Site
}

func (s script) NewLink(site *policies.Site) (policies.Link, error) { return scripted{s, site}, nil }

func (s scripted) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	for i := range observations {
		decisions[i] = s.script(s.site, &observations[i])
	}
	return nil
}

func (scripted) Close() error { return nil }

func (s script) arm() scenarios.Arm {
	return scenarios.Arm{Link: &options.Choice[policies.LinkConfig]{Name: "script", Config: s, Label: "script"}}
}

func (s script) fly(t testing.TB, source string, set ...string) result {
	t.Helper()
	return flyArm(t, load(t, source, set...), s.arm())
}

// aimed serves a drone on a route, by the beam nearest to its report.
func aimed(site *policies.Site, seen *policies.Observation, route int) policies.Decision {
	r := &site.Routes[route]
	offset := seen.Report.Position
	offset.X, offset.Y, offset.Z = offset.X-r.Pose.Position.X, offset.Y-r.Pose.Position.Y, offset.Z-r.Pose.Position.Z
	u, v, w := r.Pose.Cosines(offset)
	length := math.Sqrt(u*u + v*v + w*w)
	return policies.Decision{Use: true, Beam: policies.Beam{Route: route, Index: r.Codebook.Nearest(u/length, v/length)}}
}

// astray serves a drone on a beam of a route that points nowhere near it.
func astray(route int) policies.Decision {
	return policies.Decision{Use: true, Beam: policies.Beam{Route: route}}
}

// prompt makes reports so fresh that aimed keeps a beam without probes.
var prompt = append([]string{"drones.scout.navigation={interval: 1ms, delay: 0s}", "control.period=5ms"}, exact...)

func between(now sim.Time, from, to float64) bool {
	return now >= sim.Seconds(from) && now < sim.Seconds(to)
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func atLeast(t testing.TB, what string, got, least float64) {
	t.Helper()
	if !(got >= least) {
		t.Errorf("%s is %v, want at least %v", what, got, least)
	}
}

func atMost(t testing.TB, what string, got, most float64) {
	t.Helper()
	if !(got <= most) {
		t.Errorf("%s is %v, want at most %v", what, got, most)
	}
}

// builtIn leaves out exec, which needs a program, and gru-paper, which fits only the scene that it learnt.
func builtIn(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "exec" || name == "gru-paper" })
}
