package external_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/policies/external"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
)

// withBytes returns a message as docs/protocol.md lays it out.
func withBytes[T float64 | float32 | int32](values []T, line string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return fmt.Sprintf("{\"bytes\":%d}\n%s%s\n", len(data), data, line)
}

func sending(message string) string { return "send " + hex.EncodeToString([]byte(message)) }

// focus serves every drone on route 1 with the same random phases, as "list ELEMENTS" or "block ELEMENTS".
func focus(input *bufio.Reader, how string) {
	form, digits, _ := strings.Cut(how, " ")
	elements, _ := strconv.Atoi(digits)
	phases, random := make([]float64, elements), sim.NewStream(1, "phases")
	for i := range phases {
		phases[i] = 2 * math.Pi * random.Float64()
	}
	list, _ := json.Marshal(phases)
	for line, err := input.ReadBytes('\n'); err == nil; line, err = input.ReadBytes('\n') {
		if form == "list" {
			fmt.Println(answerEach(line, fmt.Sprintf(`{"use":[1,0],"phases":%s}`, list)))
		} else {
			fmt.Print(withBytes(phases, answerEach(line, fmt.Sprintf(`{"use":[1,0],"phases":{"type":"float64","offset":0,"count":%d}}`, elements))))
		}
	}
}

func runOf(t testing.TB, source string, set ...string) *scenarios.Summary {
	t.Helper()
	scenario, err := scenarios.Load(source, scenarios.Changes{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: scenario.Seed})
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestPhasesAsBytesFlyAsAListDoes(t *testing.T) {
	scenario := write(t, t.TempDir(), "hover.yaml", hover)
	run := func(form string) *scenarios.Summary {
		return runOf(t, scenario, "surfaces.ris.array={columns: 128, rows: 96}", "stations.bs.power=60dBm", "duration=40ms", "policies.link="+child("greet", "focus "+form+" 12288"))
	}
	list, block := run("list"), run("block")
	if carried, _ := list.Metrics.Get("throughput_mbps"); !(carried > 0) || list.Fingerprint != block.Fingerprint {
		t.Errorf("a list carries %v Mb/s and gives %s, and a block gives %s", carried, list.Fingerprint, block.Fingerprint)
	}
}

func TestWorkersChangeNothingForAProgram(t *testing.T) {
	parallel.Always = true
	defer func() { parallel.Always = false }()
	scenario, err := scenarios.Load(write(t, t.TempDir(), "hover.yaml", hover), scenarios.Changes{Set: []string{
		"surfaces.ris.array={columns: 128, rows: 96}", "stations.bs.power=60dBm", "duration=40ms", "drones.scout.count=4", "policies.link=" + child("greet", "focus block 12288"),
	}})
	if err != nil {
		t.Fatal(err)
	}
	var fingerprints [2]string
	for i := range fingerprints {
		summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: scenario.Seed, Workers: 1 + 2*i})
		if err != nil {
			t.Fatal(err)
		}
		fingerprints[i] = summary.Fingerprint
	}
	if fingerprints[0] != fingerprints[1] {
		t.Errorf("one worker and three give %v", fingerprints)
	}
}

func TestMessagesAreSplitWhateverTheirBytes(t *testing.T) {
	random := sim.NewStream(1, "messages")
	var want []string
	for range 200 {
		message := `{"n":1}`
		if random.IntN(3) > 0 {
			data := make([]byte, random.IntN(20))
			for i := range data {
				data[i] = "\n\r {}\x00"[random.IntN(6)]
			}
			message = fmt.Sprintf("{\"bytes\": %d}\n%s%s", len(data), data, message)
		}
		want = append(want, message)
	}
	lines := external.NewScanner(iotest.OneByteReader(bytes.NewBufferString(strings.Join(want, "\n") + "\n")))
	for _, message := range want {
		if !lines.Scan() || lines.Text() != message {
			t.Fatalf("got %q, want %q", lines.Text(), message)
		}
	}
}

func TestBadBytesEndTheRun(t *testing.T) {
	scenario := write(t, t.TempDir(), "hover.yaml", hover)
	phases := func(block string) string { return `{"decisions":[{"use":[1,0],"phases":{` + block + `}}]}` }
	four, whole := make([]float64, 4), phases(`"type":"float64","count":4`)
	for cause, message := range map[string]string{
		"a phase that is not a finite number":      withBytes([]float64{0, math.NaN(), 0, 0}, whole),
		"4 float64 from byte 8, and sent 32 bytes": withBytes(four, phases(`"type":"float64","offset":8,"count":4`)),
		"-4 float64 from byte 0":                   withBytes(four, phases(`"type":"float64","count":-4`)),
		"4 float64 from byte 0, and sent 0 bytes":  whole + "\n",
		"gave 0 phases for the 4 elements":         withBytes(four, phases(`"type":"float64"`)),
		`the type "double"`:                        withBytes(four, phases(`"type":"double","count":4`)),
		`unknown field "shape"`:                    withBytes(four, phases(`"shape":[4]`)),
		"no line after its bytes":                  withBytes(four, "\n"+whole),
		"past the limit of 64 MiB":                 "{\"bytes\":999999999999}\n",
		"ended without answering (exit status 3)":  "{\"bytes\":32}\nshort\n",
	} {
		status, _, stderr := skybeam(t, "run", scenario, "--link", child("greet", sending(message), "die"))
		if status != 1 {
			t.Errorf("%q gives status %d", message, status)
		}
		wantAll(t, stderr, "the link policy failed at 0s", cause)
	}
	_, _, stderr := skybeam(t, append([]string{"run", scenario, "--precoder", child("greet", sending(withBytes(four, `{"patterns":[{"phases":{"type":"float64","count":4}}]}`)))}, hybrid...)...)
	wantAll(t, stderr, "float64 for whole numbers; use int32")
}

// BenchmarkPhases steps four drones, each with its own phases for 192 × 192 elements. The program's time is in the wall clock's alone.
func BenchmarkPhases(b *testing.B) {
	for _, form := range []string{"list", "block"} {
		b.Run(form, func(b *testing.B) {
			runOf(b, "downtown", "drones.drone.count=4", "surfaces.ris.array={columns: 192, rows: 192}", fmt.Sprintf("duration=%dms", 20*b.N), "policies.link="+child("greet", "focus "+form+" 36864"))
		})
	}
}
