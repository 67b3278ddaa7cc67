package external_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASchedulerIsAskedOnlyWhenItsAnswerHasLapsed(t *testing.T) {
	folder := t.TempDir()
	transcript, trace := filepath.Join(folder, "transcript"), filepath.Join(folder, "trace.parquet")
	const answer = `answer {"grants":[{"share":0.5,"power":1.5}],"hold_s":0.06}`
	mine := child("record "+transcript, "greet", `answer {"ask":{"rates":[{"demand":0,"power":1e-6}]}}`, answer, answer)
	status, stdout, stderr := skybeam(t, "run", write(t, folder, "hover.yaml", hover), "--link=oracle", "--trace", trace,
		"--define", "mine="+mine, "--set", "stations.bs.scheduler=mine")
	sent, _ := os.ReadFile(transcript)
	if status != 0 || strings.Count(string(sent), `"demands"`) != 2 {
		t.Fatalf("status %d after\n%s\n%s", status, sent, stderr)
	}
	wantAll(t, string(sent), `"cell":{"station":"bs","drones":["scout"],"frame_ps":1000000000,"peak_power":1.99`, `"queue_bits":null`, `{"rates_bps":[0]}`, `"now_ps":60000000000`)
	wantAll(t, stdout, "link oracle, scheduler mine")

	_, _, stderr = skybeam(t, "replay", trace, "--link=track")
	wantAll(t, stderr, "a trace never starts a program; give --scheduler too")
	_, stdout, _ = skybeam(t, "replay", trace, "--scheduler=max-min")
	wantAll(t, stdout, "scheduler max-min", "recorded with link oracle, scheduler mine")
}

func TestAMalformedGrantEndsTheRun(t *testing.T) {
	scenario := write(t, t.TempDir(), "hover.yaml", hover)
	for answer, want := range map[string]string{
		`{"grants":[]}`:                              "gave 0 grants for 1 demands",
		`{"grants":[{"share":1,"power":1.5}]}`:       "shares times powers that add up to 1.5",
		`{"grants":[{}],"hold_s":-1}`:                "a hold_s of -1",
		`{"ask":{"rates":[{"demand":1,"power":1}]}}`: "the rate of demand 1",
	} {
		status, _, stderr := skybeam(t, "run", scenario, "--link=oracle", "--scheduler", child("greet", "answer "+answer))
		if wantAll(t, stderr, `the scheduler exec of station "bs" failed at 0s`, want); status != 1 {
			t.Errorf("%s gave status %d", answer, status)
		}
	}
}

func TestASchedulerIsAskedAgainForEachDeadline(t *testing.T) {
	folder := t.TempDir()
	transcript := filepath.Join(folder, "transcript")
	const answer = `answer {"grants":[{"share":1}],"hold_s":9}`
	status, _, stderr := skybeam(t, "run", write(t, folder, "hover.yaml", hover), "--link=oracle", "--scheduler", child("record "+transcript, "greet", answer, answer, answer, answer),
		"--set", "duration=50ms", "--set", "drones.scout.traffic=[full-buffer, {model: command, start: 10ms}]")
	sent, _ := os.ReadFile(transcript)
	if status != 0 || strings.Count(string(sent), `"demands"`) != 4 || strings.Count(string(sent), `"deadline_ps"`) != 1 {
		t.Fatalf("status %d after\n%s\n%s", status, sent, stderr)
	}
	wantAll(t, string(sent), `"urgent_bits":`)
}
