package external_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/external"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// A field that is added to one of these must be added to the protocol and to the Python package.
func TestTheProtocolCarriesEveryField(t *testing.T) {
	for kind, fields := range map[reflect.Type]int{
		reflect.TypeFor[policies.Site](): 14, reflect.TypeFor[policies.Drone](): 4, reflect.TypeFor[mobility.Navigation](): 6,
		reflect.TypeFor[policies.Route](): 16, reflect.TypeFor[policies.Observation](): 9, reflect.TypeFor[policies.Reading](): 3,
		reflect.TypeFor[policies.Report](): 2, reflect.TypeFor[policies.Beam](): 4, reflect.TypeFor[policies.Decision](): 6,
		reflect.TypeFor[policies.Cost](): 2, reflect.TypeFor[policies.PrecoderSetup](): 2, reflect.TypeFor[policies.Sounding](): 5,
		reflect.TypeFor[policies.Pattern](): 3, reflect.TypeFor[policies.MapAccuracy](): 3, reflect.TypeFor[mobility.Drift](): 3,
		reflect.TypeFor[policies.FlightSite](): 7, reflect.TypeFor[policies.Flier](): 16, reflect.TypeFor[policies.Situation](): 3,
		reflect.TypeFor[policies.FlierState](): 4, reflect.TypeFor[policies.DroneState](): 6, reflect.TypeFor[policies.Manoeuvre](): 2,
		reflect.TypeFor[policies.Cell](): 5, reflect.TypeFor[policies.Round](): 4, reflect.TypeFor[policies.Demand](): 5,
		reflect.TypeFor[policies.Member](): 7, reflect.TypeFor[policies.Grant](): 2,
	} {
		if kind.NumField() != fields {
			t.Errorf("%v has %d fields, and the protocol knows of %d", kind, kind.NumField(), fields)
		}
	}
}

// fly runs hover in this process, and returns what the program was sent beside what any policy would have seen.
func fly(t *testing.T, steps []string, set ...string) (summary *scenarios.Summary, sent []string, seen []policies.Observation) {
	t.Helper()
	folder := t.TempDir()
	transcript := filepath.Join(folder, "transcript")
	set = append(set, "policies.link="+child(append([]string{"record " + transcript}, steps...)...))
	scenario, err := scenarios.Load(write(t, folder, "hover.yaml", hover), scenarios.Changes{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	summary, err = scenario.Run(t.Context(), scenarios.Trial{Seed: math.MaxUint64, LabelHook: func(o *policies.Observation, _ oracle.Truth) {
		seen = append(seen, *o)
		seen[len(seen)-1].Heard = append([]policies.Reading(nil), o.Heard...)
	}})
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(transcript)
	if err != nil {
		t.Fatal(err)
	}
	return summary, strings.Split(strings.TrimSpace(string(text)), "\n"), seen
}

func observationsIn(t *testing.T, lines []string) (observations []policies.Observation) {
	beamOf := func(b [4]float64) policies.Beam {
		return policies.Beam{Route: int(b[0]), Index: int(b[1]), Level: int(b[2]), Focus: b[3]}
	}
	for _, line := range lines {
		var message struct {
			Observations []struct {
				Drone            int
				Probed, Attached bool
				Serving          [4]float64
				Position         geo.Point
				Share            float64
				Now              sim.Time `json:"now_ps"`
				ReportedAt       sim.Time `json:"reported_at_ps"`
				Queue            *float64 `json:"queue_bits"`
				Heard            []struct {
					Beam [4]float64
					At   sim.Time `json:"at_ps"`
					SNR  float64  `json:"snr_db"`
				}
			}
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatal(err)
		}
		for _, o := range message.Observations {
			got := policies.Observation{
				Drone: o.Drone, Now: o.Now, Probed: o.Probed, Attached: o.Attached, Serving: beamOf(o.Serving), Share: o.Share,
				Report: policies.Report{At: o.ReportedAt, Position: o.Position.Vec()}, Queue: units.Bits(math.Inf(1)),
			}
			if o.Queue != nil {
				got.Queue = units.Bits(*o.Queue)
			}
			for _, r := range o.Heard {
				got.Heard = append(got.Heard, policies.Reading{Beam: beamOf(r.Beam), At: r.At, SNR: units.DB(r.SNR)})
			}
			observations = append(observations, got)
		}
	}
	return observations
}

func TestAProgramSeesExactlyWhatABuiltInPolicySees(t *testing.T) {
	for _, traffic := range []string{"full-buffer", "{model: constant, rate: 9Gb/s}"} {
		_, sent, seen := fly(t, []string{"greet", `always {"use":[0,2080,0,30.1],"probes":[[0,2080],[0,528,1]],"latency_s":0.01}`},
			"drones.scout.count=3", "drones.scout.traffic="+traffic, "duration=200ms")
		if got := observationsIn(t, sent[1:]); !reflect.DeepEqual(got, seen) || len(seen[3].Heard) != 2 {
			t.Errorf("sent\n%v, not\n%v", got, seen)
		}
		if messages := len(sent) - 1; 3*messages != len(seen) {
			t.Errorf("%d messages for %d observations of three drones in step", messages, len(seen))
		}
		wantAll(t, sent[0], `"protocol":1,"slot":"link","seed":18446744073709551615`, `{"columns":64,"rows":64,"first":[-1,-1],"step":[0.03125,0.03125]}`)
		wantAll(t, sent[0], `"map":{"known":true,"level_error_m":2,"height_error_m":3}`, `"airspace":{"min":[`, `"hovers":false,"drift":{"level_error_m":0`)
	}
}

func TestASurfaceThatMovesIsFollowed(t *testing.T) {
	_, sent, _ := fly(t, []string{"greet"}, "surfaces.ris.mobility={model: path, points: [[20, 10, 40], [30, 10, 40]], speed: 12.5m/s}")
	wantAll(t, sent[len(sent)-1], `"now_ps":80000000000`, `"moved":[{"route":1,"pose":{"position":[21,10,40]`)
	if strings.Contains(sent[1], "moved") {
		t.Errorf("before it has moved: %s", sent[1])
	}
}

func TestQuestionsAreAnswered(t *testing.T) {
	_, sent, _ := fly(t, []string{
		`answer {"ask":{"buildings":true}}`, "greet",
		`answer {"ask":{"blocked":[{"from":[0,25,9],"to":[99,25,9]},{"from":[0,25,72],"to":[99,25,72]}],"clearances":[{"from":[0,25,72],"to":[99,25,72],"limit_m":9}]}}`,
		`answer {"ask":{"budgets":[{"route":0,"drone":0,"position":[100,0,40]},{"route":0,"drone":0,"position":[-1,0,40]}]}}`,
		`answer {"decisions":[{}]}`,
	}, "weather.gases=false", "control.map=exact")
	wantAll(t, sent[1], `{"buildings":[{"name":"tower","rings":[[[50,20],[60,20],[60,30],[50,30]]],"base_m":0,"height_m":70}]}`)
	wantAll(t, sent[3], `{"clearances_m":[2],"blocked":[true,false]}`)
	// Friis: 20 dBm + 35.07 dBi + 23.03 dBi − 118.47 dB, over −73.98 dBm of noise.
	wantAll(t, sent[4], `{"budgets_db":[33.6`, `,null]}`)
}

func TestOnlyTheStatedCostCounts(t *testing.T) {
	t.Parallel()
	const decision = `always {"use":[0,2080],"operations":1e6,"latency_s":0.002}`
	fast, _, _ := fly(t, []string{"greet", decision})
	slow, _, _ := fly(t, []string{"greet", "pause", decision})
	if latency, _ := fast.Metrics.Get("decision_latency_us"); math.Abs(latency-2100) > 1e-6 || fast.Fingerprint != slow.Fingerprint {
		t.Errorf("a latency of %v µs, and fingerprints %s and %s", latency, fast.Fingerprint, slow.Fingerprint)
	}
}

func TestAPauseDelaysTheProbes(t *testing.T) {
	t.Parallel()
	heardAt := func(pause string) sim.Time {
		_, _, seen := fly(t, []string{"greet", `always {"probes":[[0,2080]],"pause_s":` + pause + `}`})
		return seen[1].Now
	}
	if delay := heardAt("0.003") - heardAt("0"); delay != 3*sim.Millisecond {
		t.Errorf("a pause of 3 ms delays them by %v", delay)
	}
}

func TestRunsLeaveNothingOpen(t *testing.T) {
	held := func() [2]int {
		files, _ := os.ReadDir("/dev/fd") // none on Windows
		return [2]int{runtime.NumGoroutine(), len(files)}
	}
	setup := policies.PrecoderSetup{FrontEnds: []policies.FrontEnd{{Elements: 1, Chains: 1, Bits: 1}}}
	run := func(steps string) {
		config := external.Config{Command: "'" + os.Args[0] + "' child " + steps}
		if precoder, err := config.NewPrecoder(setup); err == nil {
			_ = precoder.Precode([]policies.Sounding{{Users: 1, Channel: []complex128{1}}}, []policies.Pattern{{}})
			_ = precoder.Close()
		}
	}
	run("die")
	before := held()
	for range 5 {
		run(`greet 'always {"phases":[1]}'`)
		run("greet")
		run("die")
	}
	after := held()
	for tries := 0; (after[0] > before[0] || after[1] > before[1]) && tries < 500; tries, after = tries+1, held() {
		time.Sleep(10 * time.Millisecond)
	}
	if after[0] > before[0] || after[1] > before[1] {
		t.Errorf("goroutines and files went from %v to %v", before, after)
	}
}
