package scenarios_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// sweepOf starts the sweep's keys on line 3.
func sweepOf(t testing.TB, lines ...string) string {
	t.Helper()
	return writeFile(t, t.TempDir(), "study.yaml", "extends: downtown\nsweep:\n  "+strings.Join(lines, "\n  ")+"\n")
}

func studyOf(t testing.TB, lines ...string) *scenarios.Study {
	t.Helper()
	study, err := scenarios.LoadStudy(sweepOf(t, lines...), scenarios.Changes{})
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func TestRanges(t *testing.T) {
	for span, want := range map[string]string{
		"{from: 0.1, to: 0.5, step: 0.1}":                "0.1 0.2 0.3 0.4 0.5",
		"{from: -0.3, to: 0.1, step: 0.1}":               "-0.3 -0.2 -0.1 0 0.1",
		"{from: 1ms, to: 2.2ms, step: 500us}":            "1ms 1.5ms 2ms",
		"{from: 20dBm, to: -10dBm, step: 15dB}":          "20dBm 5dBm -10dBm",
		"{from: 0dBm, to: 1W, count: 4}":                 "0dBm 10dBm 20dBm 30dBm",
		"{from: 0C, to: 293.15K, step: 10K}":             "0C 10C 20C",
		"{from: 100 GHz, to: 0.3THz, count: 3}":          "100GHz 200GHz 300GHz",
		"{from: 1us, to: 1ms, count: 4, scale: log}":     "1us 10us 100us 1000us",
		"{from: 16, to: 256, count: 5, scale: log}":      "16 32 64 128 256",
		"{from: 1m/s, to: 10m/s, count: 3, scale: log}":  "1m/s 3.16228m/s 10m/s",
		"{from: 0.1234567, to: 1000.7654321, count: 2}":  "0.1234567 1000.7654321",
		"{from: 1e9, to: 1000000002, step: 1}":           "1000000000 1000000001 1000000002",
		"{from: 0.0001, to: 2000, step: 1000}":           "0.0001 1000.0001",
		"{from: 1GFLOP/s, to: 1TFLOP/s, count: 2}":       "1GFLOP/s 1000GFLOP/s",
		"[track, {name: gru, top_k: 2}, 'oracle', null]": `track {name: gru, top_k: 2} oracle null`,
	} {
		key := studyOf(t, "frame: "+span).Keys[0]
		var got []string
		for i := range key.Len {
			got = append(got, key.Text(i))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q", span, got)
		}
	}
}

func TestARangeKeepsItsEndsAndItsOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		from, width := rapid.IntRange(1, 1e6).Draw(r, "from"), rapid.IntRange(1, 1e6).Draw(r, "width")
		span := fmt.Sprintf("frame: {from: %dus, to: %dus, count: %d, scale: %s}", from, from+width,
			rapid.IntRange(2, 50).Draw(r, "count"), rapid.SampledFrom([]string{"linear", "log"}).Draw(r, "scale"))
		key, last := studyOf(t, span).Keys[0], math.Inf(-1)
		for i := range key.Len {
			number, _ := scenarios.NumberIn(key.Text(i), "us")
			if number <= last || i == 0 && number != float64(from) || i == key.Len-1 && number != float64(from+width) {
				r.Fatalf("value %d is %s", i, key.Text(i))
			}
			last = number
		}
	})
}

func TestCombinationsMultiplyButForKeysThatMoveTogether(t *testing.T) {
	study := studyOf(t, "policies.link: [track, oracle]", "surfaces.ris.switch_time: [1us, 2us]",
		"surfaces.ris.bits: {values: [2, 3], with: surfaces.ris.switch_time}", "duration: {from: 1s, to: 2s, count: 2}")
	var got []string
	for c := range study.Combinations {
		s, err := study.Scenario(c)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(int(s.Duration/sim.Second), int(s.Surfaces[0].SwitchTime/sim.Microsecond), s.Surfaces[0].Bits, s.Labels().Link[:1]))
	}
	if want := "1 1 2t,1 1 2o,1 2 3t,1 2 3o,2 1 2t,2 1 2o,2 2 3t,2 2 3o"; strings.Join(got, ",") != want || study.Arms != 2 {
		t.Errorf("got %q in %d arms", got, study.Arms)
	}
}

func TestBadSweeps(t *testing.T) {
	for lines, want := range map[string]string{
		"radio: {carrier: [140GHz]}":                                            "don't nest",
		"frame: []":                                                             "has no values",
		"frame:":                                                                "values",
		"frame: 1ms":                                                            "expected a list",
		"seed: [1, 2]":                                                          "their number as seeds",
		"frame: {from: 1ms, to: 2ms}":                                           "step or count",
		"frame: {from: 1ms, to: 2GHz, count: 2}":                                "not the same kind",
		"frame: {from: fast, to: slow, count: 2}":                               "is no number",
		"frame: {from: 1ms, to: 2ms, step: 0ms}":                                "is no step",
		"frame: {from: 1ms, to: 2ms, step: 1}":                                  "is no step",
		"frame: {from: 1ms, to: 2ms, step: 1s}":                                 "longer than the range",
		"frame: {from: 1ms, to: 2s, step: 1ns}":                                 "limit of 1000000 runs",
		"frame: {from: 1ms, to: 2s, count: 0}":                                  "at least 2",
		"frame: {from: 0, to: 2, count: 3, scale: log}":                         "above 0",
		"frame: {values: [1ms, 2ms], labels: [a]}":                              "1 labels for 2 values",
		"frame: {values: [1ms, 2ms], labels: [a, a]}":                           "empty or repeated",
		"policies.link: {values: [nr], labels: [a]}":                            "--define",
		"frame: {values: [1ms], labels: [a], with: duration}\n  duration: [1s]": "give the labels there",
		"frame: {values: [1ms], from: 1ms}":                                     "not both",
		"frame: {values: [1ms], with: duration}":                                "no other swept key",
		"frame: {values: [1ms], with: duration}\n  duration: [1s, 2s]":          "need as many",
	} {
		_, err := scenarios.LoadStudy(sweepOf(t, lines), scenarios.Changes{})
		if !options.IsFault(err) || !strings.Contains(err.Error(), "study.yaml:3: sweep") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", lines, err)
		}
	}
}

func TestAFaultInAValueHasTheSweepsLine(t *testing.T) {
	for line, want := range map[string]string{
		"surfaces.ris.bits: {from: 0.5, to: 2, count: 2}": "whole number",
		"surfaces.rsi.bits: [1]":                          `did you mean "ris"`,
		"policies.link: ['exec:command=true']":            "a file may not choose exec",
	} {
		if _, err := studyOf(t, line).Scenario(0); err == nil || !strings.Contains(err.Error(), "study.yaml:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", line, err)
		}
	}
}

func TestLoadNeverIgnoresASweep(t *testing.T) {
	path := sweepOf(t, "frame: [2ms, 3ms]")
	for _, set := range [][]string{nil, {"combination=3"}, {"combination=1", "frame=5ms"}, {"sweep=null", "combination=1"}, {"sweep=null", "train=true"}} {
		if _, err := scenarios.Load(path, scenarios.Changes{Set: set}); !options.IsFault(err) {
			t.Errorf("%q gives %v", set, err)
		}
	}
	for set, want := range map[string]sim.Time{"combination=2": 3, "sweep=null": 1} {
		if s, err := scenarios.Load(path, scenarios.Changes{Set: []string{set}}); err != nil || s.Frame != want*sim.Millisecond {
			t.Errorf("%s gives another frame, or %v", set, err)
		}
	}
}

func TestCombinationsReadTheirFilesOnce(t *testing.T) {
	folder := t.TempDir()
	for name, text := range files {
		writeFile(t, folder, name, text)
	}
	// The log's file is required, and only the sweep gives it.
	study, err := scenarios.LoadStudy(writeFile(t, folder, "study.yaml", `
extends: downtown
city: {file: city.geojson, origin: {lat: 0, lon: 0}}
radio: {rate: {model: table, file: rates.csv}}
drones: [{name: drone, count: 1, mobility: {model: log}}]
sweep: {drones.drone.mobility.file: [other.csv], frame: [1ms, 2ms]}
`), scenarios.Changes{})
	if err != nil {
		t.Fatal(err)
	}
	for c := range 2 {
		scenario, err := study.Scenario(c)
		if err == nil {
			_, err = study.Identify(scenario)
		}
		if err != nil {
			t.Fatal(err)
		}
		if changed := study.Unchanged(scenario); (changed != nil) != (c == 1) {
			t.Errorf("combination %d: %v", c, changed)
		}
		_ = os.RemoveAll(folder)
	}
}
