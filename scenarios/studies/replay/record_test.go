package replay_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

const ms = sim.Millisecond

func TestEveryLevelGivesTheUntracedSummaryBack(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		set    []string
	}{
		"busy":    {busy, nil},
		"oracle":  {busy, []string{"policies.link=oracle", "duration=500ms", "frame=3ms"}},
		"flows":   {"downtown", []string{"duration=1100ms", "frame=5ms", "drones.drone.count=2", "drones.drone.traffic=[{model: video, deadline: 2ms}, command, tcp]"}},
		"hybrid":  {"hybrid", []string{"duration=30ms"}},
		"caveats": {"downtown", []string{"duration=12ms", "frame=4ms", "radio.channel=3gpp-umi", "drones.drone.count=2"}},
	} {
		scenario, _ := load(t, c.source, c.set...)
		untraced := fly(t, scenario, scenarios.Trial{})
		for detail := traces.Summary; detail <= traces.Frames; detail++ {
			live, read := new(tape), new(tape)
			trace, traced := record(t, scenario, scenarios.Trial{Detail: detail, Sink: live})
			sameJSON(t, name+" traced as "+detail.String(), traced, untraced)
			analysis, err := trace.Analyse(t.Context(), replay.Query{})
			must(t, err)
			sameJSON(t, name+" replayed from "+detail.String(), analysis, untraced)
			must(t, trace.Stream(t.Context(), read))
			if !slices.Equal(read.samples, live.samples) || !reflect.DeepEqual(read.events, live.events) {
				t.Errorf("%s as %v: the file's records are not the run's", name, detail)
			}
		}
	}
}

func TestEachLevelHoldsTheOneBefore(t *testing.T) {
	scenario, _ := load(t, busy, "duration=600ms")
	before := new(tape)
	for detail := traces.Summary; detail <= traces.Frames; detail++ {
		records, held := new(tape), map[traces.Event]bool{}
		summary := fly(t, scenario, scenarios.Trial{Detail: detail, Sink: records})
		for _, e := range records.events {
			held[e] = true
		}
		if len(records.events) <= len(before.events) || slices.ContainsFunc(before.events, func(e traces.Event) bool { return !held[e] }) {
			t.Errorf("%v is not more than the level before", detail)
		}
		if got := len(records.of(traces.Evaluation)); detail == traces.Frames && got != summary.LinkEvaluations {
			t.Errorf("%d evaluations are recorded, of %d", got, summary.LinkEvaluations)
		}
		before = records
	}
}

func TestRecordsOfAKnownPass(t *testing.T) {
	scenario, _ := load(t, pass, "policies.link=oracle", "drones.scout.traffic={model: constant, rate: 80Mb/s, buffer: 1.005MB}")
	records := new(tape)
	fly(t, scenario, scenarios.Trial{Sink: records})
	at := func(what string, got, want sim.Time) {
		if max(got-want, want-got) > sim.Microsecond {
			t.Errorf("%s at %v, want %v", what, got, want)
		}
	}
	outages, drops := records.of(traces.Outage), records.of(traces.Drop)
	if len(outages) != 1 || outages[0].Cause != traces.NoPath || len(drops) == 0 {
		t.Fatalf("the outages are %+v, and the drops %+v", outages, drops)
	}
	at("the outage starts", outages[0].At, 375*ms)
	at("the outage ends", outages[0].Until, 625*ms)
	at("the buffer is full", drops[0].At, 375*ms+100500*sim.Microsecond) // 8.04 Mb at 80 Mb/s
	at("the last bit is dropped", drops[len(drops)-1].Until, 625*ms)
	for _, s := range records.samples {
		if y := -5 + 10*s.Start.Seconds(); math.Abs(s.Position.Y-y) > 1e-9 {
			t.Errorf("at %v the drone is at %v, want a y of %v", s.Start, s.Position, y)
		}
		if s.Shadowed != (s.BestRoute == traces.NoRoute) || !s.Shadowed && math.Abs(s.BestSNR-s.ServingSNR) > 0.05 {
			t.Errorf("at %v the oracle has %v dB, and the best is %v dB on route %d", s.Start, s.ServingSNR, s.BestSNR, s.BestRoute)
		}
	}
}

// The oracle's run is the outside reference for what the best beam of another policy's run would give.
func TestTheBestSNRIsTheOracles(t *testing.T) {
	scenario, _ := load(t, pass)
	oracle, tracked := new(tape), new(tape)
	fly(t, scenario, scenarios.Trial{Arm: link(t, "oracle"), Sink: oracle})
	fly(t, scenario, scenarios.Trial{Sink: tracked})
	compared := 0
	for _, s := range tracked.samples {
		if i := slices.IndexFunc(oracle.samples, func(o traces.Sample) bool { return o.Start == s.Start }); i >= 0 && !s.Shadowed {
			if compared++; math.Abs(s.BestSNR-oracle.samples[i].ServingSNR) > 0.05 || s.ServingSNR > s.BestSNR {
				t.Errorf("at %v the link has %v dB and the best is %v dB, where the oracle has %v dB", s.Start, s.ServingSNR, s.BestSNR, oracle.samples[i].ServingSNR)
			}
		}
	}
	if compared < 5 {
		t.Errorf("only %d samples could be compared", compared)
	}
}

func TestATraceIsTheSameWhereverItsFilesLie(t *testing.T) {
	var files [2][]byte
	for i := range files {
		model := filepath.Join(t.TempDir(), "mine.safetensors")
		weights, err := os.ReadFile("testdata/format1.safetensors")
		must(t, err)
		must(t, os.WriteFile(model, weights, 0o600))
		scenario, _ := load(t, busy, "duration=5ms", "stations.bs={front_end: ris-hybrid, array: {columns: 8, rows: 8}}", "policies.precoder={name: dl-mdc, model: "+model+"}")
		trace, _ := record(t, scenario, scenarios.Trial{})
		files[i], err = os.ReadFile(trace.Path)
		must(t, err)
		if len(trace.Bundle.World.Files) != 2 || len(trace.Bundle.Precoder.Files) != 1 {
			t.Errorf("the bundle is %+v", trace.Bundle)
		}
	}
	if !bytes.Equal(files[0], files[1]) || bytes.Contains(files[0], []byte(t.Name())) {
		t.Error("the trace depends on its inputs' folder")
	}
}

func TestAnInterruptedRunLeavesTheOldTrace(t *testing.T) {
	scenario, _ := load(t, pass)
	path := filepath.Join(t.TempDir(), "run.parquet")
	must(t, os.WriteFile(path, []byte("precious"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := scenario.Run(ctx, scenarios.Trial{Trace: path, Progress: func(sim.Time) { cancel() }}); err == nil {
		t.Fatal("the run went on")
	}
	old, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); string(old) != "precious" || len(left) != 1 {
		t.Errorf("the old file holds %.20q, among %v", old, left)
	}
}

func TestAWindowIsWhatAShorterRunGives(t *testing.T) {
	scenario, _ := load(t, busy)
	trace, _ := record(t, scenario, scenarios.Trial{})
	scenario.Duration = 500 * ms
	want := fly(t, scenario, scenarios.Trial{})
	got, err := trace.Analyse(t.Context(), replay.Query{To: &scenario.Duration, Drone: "logged"})
	must(t, err)
	for _, name := range []string{"throughput_mbps", "outage_fraction", "handoffs", "handoffs_pending", "distance_m", "energy_j", "dropped_mbit", "snr_db"} {
		if a, b := got.Metrics[traces.IndexOf(name)], want.Drones[1].Metrics[traces.IndexOf(name)]; !(math.Abs(a-b) <= 1e-9*b) {
			t.Errorf("%s is %v, want %v", name, a, b)
		}
	}
}

func TestListsAgreeWithTheMetrics(t *testing.T) {
	scenario, _ := load(t, busy)
	trace, _ := record(t, scenario, scenarios.Trial{Detail: traces.Summary})
	all, err := trace.Analyse(t.Context(), replay.Query{From: 123 * ms, Handoffs: true, Outages: 1000})
	must(t, err)
	var out sim.Time
	for _, outage := range slices.Concat(all.Outages, all.FirstAccesses) {
		out += sim.Time(outage.Duration)
	}
	if share, _ := all.Metrics.Get("outage_fraction"); share == 0 || math.Abs(out.Seconds()-2*0.877*share) > 1e-12 {
		t.Errorf("the outages add up to %v, and their share is %v", out, share)
	}
	if handoffs, _ := all.Metrics.Get("handoffs"); handoffs == 0 || float64(len(all.Handoffs)) != handoffs {
		t.Errorf("%d handoffs are listed, of %v", len(all.Handoffs), handoffs)
	}
	longest, err := trace.Analyse(t.Context(), replay.Query{From: 123 * ms, Outages: 1})
	must(t, err)
	sameJSON(t, "the longest outage", longest.Outages, all.Outages[:1])
}
