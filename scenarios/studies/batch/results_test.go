package batch_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/cli"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

func Example() {
	out, _ := os.MkdirTemp("", "batch")
	defer os.RemoveAll(out)
	ctx := context.Background()
	b, err := batch.Prepare(ctx, batch.Request{
		Sources: []string{"downtown"}, Out: out, Workers: 2,
		Set: []string{"duration=5ms", "seeds=2", "sweep={surfaces.ris.switch_time: [100us, 1ms], policies.link: [track, oracle]}"},
	})
	if err == nil && b.Run(ctx) == nil {
		_, _ = b.Gather(ctx, func(*batch.Combination) {})
	}
	results, err := batch.Open(out)
	fmt.Println(results.Policies, results.Keys[1].Values, results.Keys[1].Unit, len(results.Combinations), err)
	// Output: [track oracle] [{100us 100} {1ms 1000}] us 4 <nil>
}

func rowsOf(t *testing.T, request batch.Request, name string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(read(t, request.Out, name))).ReadAll()
	must(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, heading := range lines[0] {
			row[heading] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestResultsAreThoseOfRunAndCompare(t *testing.T) {
	request := requestFor(t, twenty)
	want(t, request, 20, 0, 0)
	scenario, err := scenarios.Load(request.Sources[0], scenarios.Changes{Set: []string{"sweep=null", "frame=1ms", "compare=[track, oracle]"}})
	must(t, err)
	compared, err := compare.Run(t.Context(), scenario, compare.Settings{Arms: scenario.Compare, Workers: 1})
	must(t, err)
	opened, err := batch.Open(request.Out)
	must(t, err)
	last, runs, summary := opened.Combinations[3], rowsOf(t, request, "results.csv"), rowsOf(t, request, "summary.csv")[3]
	if row := runs[19]; row["frame"] != "1ms" || row["frame (us)"] != "1000" || row["policies.link"] != "oracle" || row["seed"] != "5" || row["latency_p50_ms"] != "" {
		t.Errorf("the last row is %v", row)
	}
	if last.Policy != "oracle" || last.Baseline != "track" || last.Runs != 5 || !slices.Equal(last.Values, []int{1, 1}) {
		t.Errorf("the last combination is %+v", last)
	}
	for i, name := range traces.Names() {
		got, expected := last.Metrics[i], compared.Arms[1].Metrics[i]
		if fmt.Sprint(got.Interval, *got.Difference) != fmt.Sprint(expected.Interval, *expected.Difference) ||
			runs[19][name] != batch.Exact(expected.Values[4]) || summary[name+"_difference_low"] != batch.Exact(expected.Difference.Low) {
			t.Errorf("%s: %+v and %s, want %+v", name, got, runs[19][name], expected)
		}
	}
}

func TestSeveralStudiesShareTheirColumns(t *testing.T) {
	request := requestFor(t, brief+"name: =1+1\nseeds: 1\nsweep: {stations.bs.power: [-10dBm, 1W], stations.bs.position.1: [-1]}")
	request.Sources = append(request.Sources, beside(request, "second.yaml"))
	put(t, request.Sources[1], brief+"seeds: 1\nsweep: {stations.bs.power: [1W], policies.link: [gru], policies.link.top_k: [1, 2]}")
	want(t, request, 4, 0, 0)
	rows := rowsOf(t, request, "results.csv")
	if rows[0]["scenario"] != "'=1+1" || rows[0]["stations.bs.power"] != "'-10dBm" || rows[0]["stations.bs.position.1"] != "-1" ||
		rows[3]["stations.bs.power (dBm)"] != "30" || rows[3]["stations.bs.position.1"] != "" || rows[3]["link"] != "gru:top_k=2" {
		t.Errorf("got %v and %v", rows[0], rows[3])
	}
	opened, err := batch.Open(request.Out)
	must(t, err)
	if !reflect.DeepEqual(opened.Policies, []string{"track", "gru"}) || opened.Combinations[0].Study != "=1+1" || !slices.Equal(opened.Combinations[3].Values, []int{-1, 1, 0, 1}) {
		t.Errorf("got %q and %+v", opened.Policies, opened.Combinations[3])
	}
	must(t, os.Truncate(filepath.Join(request.Out, "results.parquet"), 999))
	if _, err := batch.Open(request.Out); !options.IsFault(err) {
		t.Errorf("a damaged file gives %v", err)
	}
}

func TestFailuresAreRecordedAndTheRestGoOn(t *testing.T) {
	request := requestFor(t, brief+"seeds: 1\nsweep: {policies.link: ['puppet:act=panic', 'puppet:act=fail', oracle]}")
	want(t, request, 1, 0, 2)
	want(t, request, 0, 1, 2)
	row := rowsOf(t, request, "results.csv")[0]
	note := read(t, request.Out, "failed", row["run"]+".txt")
	if row["status"] != "failed" || row["handoffs"] != "" || !strings.Contains(note, "panic: fell over") || !strings.Contains(note, "study.yaml --set combination=1 --seed 1\n") {
		t.Errorf("got %v and\n%s", row, note)
	}
	opened, err := batch.Open(request.Out)
	must(t, err)
	if c := opened.Combinations[0]; c.Runs != 0 || !math.IsNaN(float64(c.Metrics[0].Mean)) || opened.Combinations[2].Metrics[0].Difference.Verdict != compare.Unknown {
		t.Errorf("got %+v", c)
	}
}

func TestEveryFaultIsReportedOnceBeforeAnyRun(t *testing.T) {
	request := requestFor(t, strings.TrimSpace(brief)+`
sweep:
  duration: {from: 1ms, to: 9ms, count: 9}
  frame: [1ms, 0s]
  policies.link: [track, trakc, 'puppet:model=absent', 'puppet:act=refuse']`)
	_, err := try(t.Context(), request)
	faults := scenarios.Faults(err)
	for i, expected := range []string{`:9: policies.link: .*"track"`, ":9: .*absent: can't be read", ":9: .*won't fly", ":8: frame: "} {
		if len(faults) != 4 || !options.IsFault(faults[i]) || !regexp.MustCompile(expected).MatchString(faults[i].Error()) {
			t.Fatalf("got %v", err)
		}
	}
	if _, err := os.Stat(request.Out); err == nil {
		t.Error("the folder was made")
	}
}

func TestStudiesThatAreRefused(t *testing.T) {
	const thousand = "{from: 1ms, to: 2ms, count: 1000}"
	for study, expected := range map[string]string{
		"seeds: 2\nsweep: {frame: " + thousand + ", duration: " + thousand + "}":                             "limit of 1000000 runs",
		"sweep: {frame: &many " + thousand + ", a: *many, b: *many, c: *many, d: *many, e: *many, f: *many}": "limit of 1000000 runs",
		"sweep: {policies.precoder: [matched, refine]}":                                                      "would change nothing",
		"sweep: {stations.0.power: [1W, 2W], stations.bs.power: [3W, 4W]}":                                   "stations.0.power: all its values come to the same runs",
		"train: true":                           "no combination has a learned policy",
		"combination: 1\nsweep: {frame: [1ms]}": "batch flies every combination",
	} {
		if _, err := try(t.Context(), requestFor(t, brief+study)); !options.IsFault(err) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s gives %v", study, err)
		}
	}
}

func TestTheExampleStudiesPassADryRun(t *testing.T) {
	sources, _ := filepath.Glob("../../../docs/examples/studies/*.yaml")
	for _, source := range sources {
		duration := "duration=10ms"
		if filepath.Base(source) == "handovers.yaml" { // whose flows start late
			duration = "duration=510ms"
		}
		var stdout, stderr strings.Builder
		status := cli.Run(t.Context(), []string{"batch", "--dry-run", "--set", duration, source}, &stdout, &stderr)
		if status != 0 || !strings.Contains(stdout.String(), "combinations on") {
			t.Errorf("status %d\n%s%s", status, &stdout, &stderr)
		}
	}
}
