package scenarios_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/traces"
)

// shadowy is downtown for a moment in which drones enter and leave its shadows.
const shadowy = "downtown duration=1500ms frame=2ms drones.drone.mobility.speed=30m/s"

const (
	secondStation = " stations=[{name:_bs,position:_[0,0,6],facing:_{elevation:_28deg}},{name:_bs2,position:_[170,0,6],facing:_{azimuth:_180deg,elevation:_28deg}}]"
	briefHybrid   = "hybrid duration=400ms frame=2ms"
)

// pinnedRuns are a scenario and its settings, in which _ stands for a space.
var pinnedRuns = map[string]string{
	"exhaustive":         shadowy + " policies.link=exhaustive duration=300ms",
	"hierarchical":       shadowy + " policies.link=hierarchical duration=500ms",
	"nr":                 shadowy + " policies.link=nr",
	"track":              shadowy,
	"position":           shadowy + " policies.link=position",
	"gru":                shadowy + " policies.link=gru",
	"gru memory":         shadowy + " policies.link=gru radio.diffraction=false control.map=none duration=4s",
	"oracle":             shadowy + " policies.link=oracle",
	"hybrid":             briefHybrid,
	"hybrid ceo":         briefHybrid + " policies.precoder=ceo control.speed=100MFLOP/s drones.drone.count=6",
	"hybrid dl-mdc":      briefHybrid + " policies.precoder=dl-mdc policies.link=oracle radio.direction=uplink",
	"hybrid matched":     briefHybrid + " policies.precoder=matched stations.bs.scheduler=round-robin stations.bs.digital=water-filling control.precoder_period=coherence",
	"paper-drones":       "paper-drones duration=500ms",
	"paper-precoding":    "paper-precoding",
	"swarm":              "swarm duration=150ms frame=5ms drones.drone.count=150",
	"swarm oracle":       "swarm duration=30ms frame=5ms drones.drone.count=150 policies.link=oracle",
	"testbed":            "testbed duration=3s frame=5ms seed=2",
	"relay":              "rescue duration=500ms frame=2ms",
	"in band":            shadowy + " radio.rate=harq control.link=in-band handoff.scheme=make-before-break policies.link=position",
	"circling":           "escort duration=1s frame=2ms policies.trajectory=circle weather.wind={speed:_3m/s,turbulence:_light}",
	"uplink":             shadowy + " radio.direction=uplink drones.drone.power=17dBm",
	"round robin":        shadowy + " stations.bs.scheduler=round-robin drones.drone.traffic=video",
	"proportional fair":  shadowy + " stations.bs.scheduler=proportional-fair",
	"interference":       shadowy + secondStation,
	"interference, up":   shadowy + secondStation + " radio.direction=uplink stations.bs2.scheduler=round-robin stations.bs.rf_chains=2",
	"interfering hybrid": shadowy + secondStation + " duration=400ms stations.bs2={front_end:_ris-hybrid,array:_{columns:_16,rows:_16},power:_35dBm}",
	"loads":              shadowy + secondStation + " policies.link=oracle drones.drone.traffic={model:_constant,rate:_1Gb/s}",
	"chains":             shadowy + " stations.bs.rf_chains=3 policies.link=oracle duration=500ms",
	"estimation error":   shadowy + " stations.bs={rf_chains:_4,estimation_error:_-25dB} control.pilot_period=5ms",
	"video":              shadowy + " drones.drone.traffic={model:_video,rate:_300Mb/s,buffer:_1MB} control.period=coherence",
	"link failure":       shadowy + " surfaces=[] link_failure={t310:_50ms,n310:_2,n311:_2} radio.diffraction=false",
	"slow surface":       shadowy + " surfaces.ris.switch_time=5ms policies.link=oracle",
	"moving surface":     shadowy + " surfaces.ris.mobility={model:_path,points:_[[120,0,85],[20,0,60]],speed:_60m/s} policies.link=position",
	"blockers":           shadowy + " blockers=[{name:_van,count:_3,mobility:_{model:_random-waypoint,min:_[3,-3,7],max:_[9,3,11]}}] radio.rate=nr radio.evm=5%",
	"squint":             shadowy + " radio={bandwidth:_20GHz,subcarriers:_64,reflections:_true} stations.bs.power=35dBm policies.link=oracle duration=60ms",
	"3gpp":               shadowy + " radio={channel:_3gpp-umi,subcarriers:_32} duration=120ms drones.drone.count=3",
}

// pin is what is kept of a run. Its hashes hold on one kind of CPU.
type pin struct {
	Fingerprint string  `json:"fingerprint"`
	Records     string  `json:"records"` // of every record at the detail frames
	Throughput  float64 `json:"throughput_mbps"`
	Outage      float64 `json:"outage_fraction"`
	Overhead    float64 `json:"overhead_fraction"`
}

// recordHash takes in every field of every record.
type recordHash struct{ sum uint64 }

func (h *recordHash) add(words ...uint64) {
	for _, word := range words {
		h.sum = (h.sum^word)*0x9e3779b97f4a7c15 + h.sum>>29
	}
}

func (h *recordHash) Sample(s *traces.Sample) { h.addValue(reflect.ValueOf(s).Elem()) }
func (h *recordHash) Event(e *traces.Event)   { h.addValue(reflect.ValueOf(e).Elem()) }

func (h *recordHash) addValue(v reflect.Value) {
	switch {
	case v.CanInt():
		h.add(uint64(v.Int()))
	case v.CanUint():
		h.add(v.Uint())
	case v.CanFloat():
		h.add(math.Float64bits(v.Float()))
	case v.Kind() == reflect.Bool && v.Bool():
		h.add(1)
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			h.addValue(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			h.addValue(v.Field(i))
		}
	}
}

func loadRun(t *testing.T, run string) *scenarios.Scenario {
	words := strings.Fields(run)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, ":_", ": ")
	}
	return load(t, words[0], words[1:]...)
}

func pinOf(t *testing.T, run string) pin {
	scenario, records := loadRun(t, run), new(recordHash)
	summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: scenario.Seed, Sink: records, Detail: traces.Frames})
	if err != nil {
		t.Fatal(err)
	}
	r := result{summary}
	return pin{r.Fingerprint, fmt.Sprintf("%016x", records.sum), r.get("throughput_mbps"), r.get("outage_fraction"), r.get("overhead_fraction")}
}

// A pin shows that something has changed, never that it is right. A commit that renews them with -update says why.
func TestPinnedRunsAreUnchanged(t *testing.T) {
	const file = "testdata/pinned.json"
	var kept struct {
		CPU  string         `json:"cpu"`
		Runs map[string]pin `json:"runs"`
	}
	kind := fmt.Sprintf("%s fma=%t avx2=%t avx512=%t", runtime.GOARCH, cpu.X86.HasFMA, cpu.X86.HasAVX2, cpu.X86.HasAVX512F)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "GOAMD64" {
				kind += " " + setting.Value
			}
		}
	}
	if *update {
		kept.CPU, kept.Runs = kind, map[string]pin{}
		for name, run := range pinnedRuns {
			kept.Runs[name] = pinOf(t, run)
		}
		text, _ := json.MarshalIndent(kept, "", " ")
		writeFile(t, ".", file, string(text)+"\n")
		return
	}
	if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &kept) != nil || len(kept.Runs) != len(pinnedRuns) {
		t.Fatalf("%s doesn't hold these runs (%v); run go test ./scenarios -run Pinned -update", file, err)
	}
	for name, run := range pinnedRuns {
		t.Run(name, func(t *testing.T) {
			got, want := pinOf(t, run), kept.Runs[name]
			if kind == kept.CPU && got != want {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
			// Elsewhere one rounding may tip a decision, and the run then goes on as with other probe noise.
			near(t, "the throughput", got.Throughput, want.Throughput, 0.03*want.Throughput)
			near(t, "the outage", got.Outage, want.Outage, 0.02)
			near(t, "the overhead", got.Overhead, want.Overhead, 0.02)
		})
	}
}
