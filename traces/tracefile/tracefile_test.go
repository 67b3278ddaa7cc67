package tracefile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/csv"
	"encoding/hex"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

const step = sim.Millisecond + sim.Picosecond

func inputOf(text string) traces.File {
	sum := sha256.Sum256([]byte(text))
	return traces.File{
		Name: hex.EncodeToString(sum[:]) + ".csv", SHA256: hex.EncodeToString(sum[:]), Size: int64(len(text)),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil },
	}
}

func testHeader() Header {
	return Header{
		Program: "1.2.3", Scenario: "test", Seed: 7, Labels: traces.Labels{Link: "track"}, Detail: traces.Frames,
		Cast:   traces.Cast{Roster: traces.Roster{Drones: []string{"zoë"}, Flows: [][]traces.Flow{{{Name: "bulk", Model: traces.TCPFlow}, {Name: "eye", Deadline: step}}}, Fliers: []traces.Flier{{Name: "ris", Kind: traces.SurfaceFlier, Index: 1}}}, Routes: []string{"bs", "bs>ris"}, Nodes: []string{"bs", "ris"}, Blockers: []string{"bs"}},
		Bundle: traces.Bundle{World: traces.Part{YAML: "{}", Files: []traces.File{inputOf("time,x,y,z\n")}}},
	}
}

// everyEvent returns an event of each kind, and of each way in which one may lack something.
func everyEvent(at sim.Time) []traces.Event {
	place, speed, silent, nobody := r3.Vec{X: 1, Y: -2, Z: 0.1}, r3.Vec{Y: 5}, math.Inf(-1), traces.NoDrone
	events := []traces.Event{
		{Kind: traces.Leg, Position: place, Velocity: speed, Value: 170},
		{Kind: traces.SightLost, Node: 1}, {Kind: traces.SightGained},
		{Kind: traces.HandoffStarted, From: 1}, {Kind: traces.HandoffCompleted, Route: 1}, {Kind: traces.HandoffFailed, Route: 1},
		{Kind: traces.PingPong, Route: 1}, {Kind: traces.LinkFailure, Route: 1},
		{Kind: traces.Delivery, Until: at + 1, Value: 1e6, Shortest: 1e-6, Longest: 2e-3},
		{Kind: traces.Outage, Until: at + step, Cause: traces.NoPath, Route: traces.NoRoute},
		{Kind: traces.Drop, Until: at, Value: 8},
		{Kind: traces.Probe, Route: 1, Beam: 9, Level: 2}, {Kind: traces.Probe, Value: silent},
		{Kind: traces.Decision, Route: 1, Beam: -1, From: traces.NoRoute, Changed: true},
		{Kind: traces.Decision, Route: traces.NoRoute, FromBeam: 4, Probes: 5, Value: 1e-7, Seen: traces.Seen{
			Told: true, Position: place, Age: 0.1, Queue: math.Inf(1), Heard: -1, Strongest: silent,
		}},
		{Kind: traces.Decision, Beam: 3, Level: 1, Seen: traces.Seen{Told: true, Queue: 80, Heard: 2, Strongest: 12.5}},
		{Kind: traces.Precoding, Pattern: 12345, Value: 2e-6}, {Kind: traces.SurfaceSwitch, Node: 1, Until: at + sim.Second},
		{Kind: traces.Evaluation, Route: traces.NoRoute, Cause: traces.NoPath, Snapshot: traces.Snapshot{
			Taken: true, Position: place, ServingSNR: silent, BestSNR: silent, BestRoute: traces.NoRoute,
		}},
		{Kind: traces.SurfaceLeg, Drone: nobody, Node: 1, Position: place}, {Kind: traces.BlockerLeg, Drone: nobody, Velocity: speed},
		{Kind: traces.FeedLost, Drone: nobody, Route: 1}, {Kind: traces.FeedGained, Drone: nobody, Route: 1},
		{Kind: traces.StationLeg, Drone: nobody, Position: place, Value: 168}, {Kind: traces.Facing, Drone: nobody, Node: 1, Position: place},
		{Kind: traces.Manoeuvre, Drone: nobody, Velocity: speed, Value: 1e-4}, {Kind: traces.Manoeuvre, Drone: nobody, Position: place}, {Kind: traces.Battery, Drone: nobody, Value: 0.5},
		{Kind: traces.Separation, Drone: nobody, Position: place, Value: 9}, {Kind: traces.NearMiss, Drone: nobody, Value: 4}, {Kind: traces.Collision, Drone: nobody},
		{Kind: traces.CommandLost, Route: 1},
		{Kind: traces.FlowSample, Until: at + step, Traffic: &traces.Traffic{
			Offered: 9, Delivered: 8, Dropped: 7, Queued: 6, Stall: 5, Goodput: 4, Window: 3, RoundTrip: 2, Timeouts: 1, FastRecoveries: 10, Outages: 11, Recovering: 12,
		}},
		{Kind: traces.FlowSample, Node: 1, Until: at + step, Traffic: &traces.Traffic{Frames: 6, Late: 2}},
		{Kind: traces.FrameDelay, Node: 1, Until: at + 1, Value: 60, Shortest: 1e-3, Longest: 2e-3},
		{Kind: traces.Sweep, Route: 1, Probes: 9, Beam: 7, Level: 1, Value: 3.5, Seen: traces.Seen{Heard: 2}}, {Kind: traces.Sweep, Probes: 5, Value: silent},
	}
	for i := range events {
		events[i].At = at
	}
	return events
}

// randomSample fills every number that a sample has, so that one without a column is noticed.
func randomSample(random *sim.Stream, start sim.Time) traces.Sample {
	var s traces.Sample
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Float64:
			v.SetFloat(random.NormFloat64())
		case reflect.Int:
			v.SetInt(random.Int64N(2))
		case reflect.Bool:
			v.SetBool(random.IntN(2) == 0)
		case reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i))
			}
		case reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i))
			}
		default:
		}
	}
	fill(reflect.ValueOf(&s).Elem())
	s.Drone, s.Start, s.End, s.Taken, s.Delivered = 0, start, start+step, true, 1000
	if s.FullBuffer {
		s.Offered, s.Dropped, s.Queued = 0, 0, 0
	}
	return s
}

type tape struct {
	samples []traces.Sample
	events  []traces.Event
}

func (t *tape) Sample(s *traces.Sample) { t.samples = append(t.samples, *s) }
func (t *tape) Event(e *traces.Event)   { t.events = append(t.events, *e) }

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record writes so many steps in small segments, and returns what it wrote.
func record(t rapid.TB, path string, steps int, seed uint64) *tape {
	w, err := Create(path, testHeader())
	must(t, err)
	w.rows.limit = 256
	written, random := new(tape), sim.NewStream(seed, "samples")
	for i := range sim.Time(steps) {
		traces.Tee{w, written}.Sample(new(randomSample(random, i*step)))
		for _, event := range everyEvent(i * step) {
			traces.Tee{w, written}.Event(&event)
		}
	}
	must(t, w.Commit(sim.Time(steps)*step, []string{"a caveat"}))
	return written
}

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "run.parquet") }

func TestRecordsComeBackExactly(t *testing.T) {
	path, ctx := tempPath(t), t.Context()
	kinds := slices.CompactFunc(everyEvent(0), func(a, b traces.Event) bool { return a.Kind == b.Kind })
	if len(kinds) != len(traces.KindNames) {
		t.Fatal("everyEvent lacks a kind")
	}
	for _, steps := range []int{1, 5, 11, 32, 100} { // 32 steps fill whole segments
		written, read := record(t, path, steps, uint64(steps)), new(tape)
		r, err := Open(path)
		must(t, err)
		must(t, r.Stream(ctx, read))
		if !slices.Equal(read.samples, written.samples) || !reflect.DeepEqual(read.events, written.events) {
			t.Errorf("%d steps come back as other records", steps)
		}
		var input bytes.Buffer
		must(t, r.Bundle.World.Files[0].CopyTo(&input))
		if r.Format != Format || r.Seed != 7 || r.Caveats[0] != "a caveat" || r.Detail != traces.Frames || input.String() != "time,x,y,z\n" {
			t.Errorf("the header is %+v, with the input %q", r.Header, &input)
		}
		must(t, r.Close())
	}
}

func wholeTrace(t *testing.T) []byte {
	path := tempPath(t)
	record(t, path, 12, 1)
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// refusal returns the fault that reading a file ends in.
func refusal(t rapid.TB, path string, data []byte) string {
	t.Helper()
	must(t, os.WriteFile(path, data, 0o600))
	r, err := Open(path)
	if err == nil {
		defer r.Close()
		err = r.Stream(context.Background(), new(tape))
	}
	if !options.IsFault(err) || !strings.HasPrefix(err.Error(), path) {
		t.Fatalf("got %v, want a fault that names the file", err)
	}
	return err.Error()
}

// nearEdges draws a place in a file, most often where its structure is.
func nearEdges(t *rapid.T, data []byte) int {
	seal := sealOf(data)
	return rapid.OneOf(
		rapid.IntRange(0, len(data)-1), rapid.IntRange(0, 40), rapid.IntRange(seal-4, seal+sealSize+4), rapid.IntRange(len(data)-12, len(data)-1),
	).Draw(t, "place")
}

func sealOf(data []byte) int {
	return len(data) - tailSize - int(binary.LittleEndian.Uint32(data[len(data)-tailSize:])) - sealSize
}

func TestNoChangedByteGoesUnnoticed(t *testing.T) {
	whole, path := wholeTrace(t), tempPath(t)
	rapid.Check(t, func(t *rapid.T) {
		data := slices.Clone(whole)
		data[nearEdges(t, data)] ^= rapid.ByteRange(1, 255).Draw(t, "bits")
		if cause := refusal(t, path, data); !strings.Contains(cause, "damaged") && !strings.Contains(cause, "newer") {
			t.Error(cause)
		}
	})
}

func TestATraceCutAnywhereIsSaidToBe(t *testing.T) {
	whole, path := wholeTrace(t), tempPath(t)
	check := func(t rapid.TB, size int) {
		if cause := refusal(t, path, whole[:size]); !strings.Contains(cause, "cut short") {
			t.Errorf("after %d bytes: %s", size, cause)
		}
	}
	rapid.Check(t, func(t *rapid.T) { check(t, nearEdges(t, whole)) })
	check(t, bytes.Index(whole, []byte(magic+"\n"))+len(magic)) // where a segment ends as the whole does
}

// forge replaces some bytes by as many others, and makes the checksum fit.
func forge(t *testing.T, whole []byte, old, replacement string) []byte {
	if len(old) != len(replacement) || !bytes.Contains(whole, []byte(old)) {
		t.Fatalf("can't replace %q by %q", old, replacement)
	}
	return resealed(bytes.ReplaceAll(whole, []byte(old), []byte(replacement)))
}

func resealed(data []byte) []byte {
	at := sealOf(data) + 2*wordSize
	sum := sha256.Sum256(slices.Concat(data[:at], data[at+sha256.Size:]))
	copy(data[at:], sum[:])
	return data
}

func TestRefusalsGiveTheCause(t *testing.T) {
	whole, name := wholeTrace(t), inputOf("time,x,y,z\n").Name
	var other bytes.Buffer
	must(t, parquet.Write(&other, []struct{ X int }{{1}}))
	for want, data := range map[string][]byte{
		"is not a trace":                    []byte("time,x,y,z\n0,0,0,40\n"),
		"is a Parquet file but not a trace": other.Bytes(),
		"format 4, which is newer":          forge(t, whole, "skybeam trace 3\n", "skybeam trace 4\n"),
		`names an input "../../`:            forge(t, whole, name, "../../"+name[6:]),
		`names an input "/tmp/`:             forge(t, whole, name, "/tmp/"+name[5:]),
		"holds a control character":         forge(t, whole, `"a caveat"`, `"\u001b[m"`),
		`route "bs>ris"`:                    forge(t, whole, `u003eris"]`, `u003esir"]`),
		"samples end before the run does":   forge(t, whole, `"duration_ps":12`, `"duration_ps":13`),
	} {
		if cause := refusal(t, tempPath(t), data); !strings.Contains(cause, want) {
			t.Errorf("got %q, want %q", cause, want)
		}
	}
}

func TestRowsThatFitAForgedChecksumNeverPanic(t *testing.T) {
	whole, path := wholeTrace(t), tempPath(t)
	random := sim.NewStream(1, "forgeries")
	for range 100 {
		data := slices.Clone(whole)
		data[random.IntN(sealOf(data)+2*wordSize)] = byte(random.IntN(256))
		must(t, os.WriteFile(path, resealed(data), 0o600))
		r, err := Open(path)
		if err == nil {
			err = r.Stream(t.Context(), traces.NewCollector(r.Roster))
			r.Close()
		}
		if err != nil && !options.IsFault(err) {
			t.Error(err)
		}
	}
}

func TestAnUnfinishedTraceHarmsNothing(t *testing.T) {
	path := tempPath(t)
	must(t, os.WriteFile(path, []byte("precious"), 0o600))
	w, err := Create(path, testHeader())
	must(t, err)
	w.rows.limit = 100
	for range 300 {
		w.Event(&traces.Event{Kind: traces.SightLost})
	}
	partial, err := os.ReadFile(w.file.Name())
	must(t, err)
	if cause := refusal(t, tempPath(t), partial); !strings.Contains(cause, "cut short") || bytes.HasSuffix(partial, []byte(magic)) {
		t.Errorf("what a killed run leaves ends in %q, and gives %s", partial[len(partial)-4:], cause)
	}
	w.Discard()
	old, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); string(old) != "precious" || len(left) != 1 {
		t.Errorf("the old file holds %q, among %v", old, left)
	}
}

func TestAFailureToWriteIsReported(t *testing.T) {
	path := tempPath(t)
	w, err := Create(path, testHeader())
	must(t, err)
	w.rows.limit = 100
	must(t, w.file.Close()) // as good as a full disk
	for range 300 {
		w.Event(&traces.Event{Kind: traces.SightLost})
	}
	if w.Err() == nil || w.Commit(step, nil) == nil {
		t.Error("lost rows went unreported")
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestOtherReadersSeeOneTable(t *testing.T) {
	python := os.Getenv("SKYBEAM_PYTHON")
	if python == "" {
		t.Skip("SKYBEAM_PYTHON is not set")
	}
	path := tempPath(t)
	record(t, path, 200, 1)
	if output, err := exec.CommandContext(t.Context(), python, "testdata/read.py", path).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestNamesStayTextInCSV(t *testing.T) {
	names := map[string]string{"=1+1": "'=1+1", " @SUM(A1)": "' @SUM(A1)", "-5": "'-5", "-5+A1": "'-5+A1", "a;+b": "a;'+b", `say "a,b"`: `say "a,b"`, "scout-1": "scout-1"}
	for name, want := range names {
		var text bytes.Buffer
		sink := NewCSV(&text, &traces.Cast{Roster: traces.Roster{Drones: []string{name}}})
		sink.Event(&traces.Event{Kind: traces.Leg, At: 1500 * sim.Millisecond, Position: r3.Vec{X: -0.1}})
		must(t, sink.Flush())
		rows, err := csv.NewReader(&text).ReadAll()
		must(t, err)
		if row := rows[1]; row[colDrone] != want || row[colPosition[0]] != "-0.1" || row[colTime] != "1.5" || row[colSNR] != "" {
			t.Errorf("%q gives %q", name, row)
		}
	}
}

func TestTheManualHasEveryColumnAndRecord(t *testing.T) {
	manual, err := os.ReadFile("../../docs/traces.md")
	must(t, err)
	names := slices.Concat(traces.KindNames[:], traces.DetailNames[traces.Summary:])
	for _, column := range Columns {
		names = append(names, column.Name)
	}
	for _, name := range names {
		if !bytes.Contains(manual, []byte("`"+name+"`")) {
			t.Errorf("docs/traces.md lacks %s", name)
		}
	}
}

// BenchmarkLongTrace reports the peak of memory, which must not grow with -benchtime.
func BenchmarkLongTrace(b *testing.B) {
	w, err := Create(filepath.Join(b.TempDir(), "run.parquet"), testHeader())
	must(b, err)
	sample := randomSample(sim.NewStream(1, "samples"), 0)
	for b.Loop() {
		w.Sample(&sample)
		sample.Start, sample.End = sample.End, sample.End+step
	}
	must(b, w.Commit(sample.Start, nil))
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapSys)/1e6, "peak-heap-MB")
}
