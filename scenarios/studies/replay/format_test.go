package replay_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// The files testdata/format1* are of the first release, and are never made again: every later version must read them as they are.
// The JSON is what the run that wrote the trace printed.

func TestATraceOfFormat1(t *testing.T) {
	trace := open(t, "testdata/format1.parquet")
	summary, err := trace.Summary(t.Context())
	must(t, err)
	text, err := os.ReadFile("testdata/format1.json")
	must(t, err)
	var want struct {
		Fingerprint string
		Drones      []struct{ Metrics map[string]*float64 }
	}
	must(t, json.Unmarshal(text, &want))
	if trace.Format != 1 || summary.Fingerprint != want.Fingerprint || len(want.Drones) != 2 {
		t.Errorf("format %d has the fingerprint %s, want %s", trace.Format, summary.Fingerprint, want.Fingerprint)
	}
	for drone, recorded := range want.Drones {
		// The drones' figures stand, but that the outage before the first link has moved to a cause of its own.
		metrics, access := recorded.Metrics, firstOutage(t, trace, drone).Seconds()/trace.Duration.Seconds()
		metrics["outage_access_fraction"] = &access
		*metrics["outage_switching_fraction"] -= access
		*metrics["handoff_outage_fraction"] -= access
		for _, kind := range []string{"too_late", "too_early", "wrong_cell"} { // of link failures, of which it has none
			metrics["handoffs_"+kind] = metrics["link_failures"]
		}
		for _, name := range traces.Names() {
			// Some CPUs fuse a multiplication and an addition.
			got, applies := summary.Drones[drone].Metrics.Get(name)
			if value := metrics[name]; applies != (value != nil) || applies && math.Abs(got-*value) > 1e-12*math.Abs(got) {
				t.Errorf("%s of drone %d is %v, want %v", name, drone, got, value)
			}
		}
	}
	if !slices.ContainsFunc(summary.Caveats, func(caveat string) bool { return strings.Contains(caveat, "earlier model") }) {
		t.Errorf("its caveats are %q", summary.Caveats)
	}
	world, err := trace.World()
	must(t, err)
	if len(world.Plan.Drones) != 2 || len(world.Plan.City.Buildings()) != 1 {
		t.Errorf("its world is %+v", world.Plan)
	}
}

func firstOutage(t *testing.T, trace *replay.Trace, drone int) sim.Time {
	t.Helper()
	var records tape
	must(t, trace.Stream(t.Context(), &records))
	outages := records.of(traces.Outage)
	first := outages[slices.IndexFunc(outages, func(e traces.Event) bool { return e.Drone == drone })]
	if first.At != 0 || first.Cause != traces.Access {
		t.Errorf("the first outage is %+v", first)
	}
	return first.Until
}

func TestATraceOfFormat1FliesAgainWithACaveat(t *testing.T) {
	// A change to the recorded keys stands in for a correction to the model.
	changed := func(key, value, unit string) *replay.Trace {
		trace := open(t, "testdata/format1.parquet")
		world := &trace.Bundle.World.YAML
		*world = regexp.MustCompile(key+`: [\d.]+`+unit).ReplaceAllString(*world, key+": "+value+unit)
		return trace
	}
	caveats := strings.Join(refly(t, changed("power", "3", "dBm"), link(t, "position")).Caveats, " ")
	if !strings.Contains(caveats, "corrected physics") || !strings.Contains(caveats, "link budgets") {
		t.Errorf("the caveats are %q", caveats)
	}
	if rerun := refly(t, open(t, "testdata/format1.parquet"), scenarios.Arm{}); rerun.Link != "track" || !(rerun.Metrics[0] > 0) {
		t.Errorf("its recorded policy gives %+v", rerun.Summary)
	}
	_, err := changed("speed", "3", "m/s").Refly(t.Context(), scenarios.Trial{}, replay.Query{})
	if !options.IsFault(err) || !strings.Contains(err.Error(), "flights") {
		t.Errorf("other flights give %v", err)
	}
}

func TestAModelOfFormat1(t *testing.T) {
	const path = "testdata/format1.safetensors"
	model, err := modelfile.Read(path)
	must(t, err)
	choice, err := policies.Precoders.Parse(model.Policy + ":model=" + path)
	must(t, err)
	precoder, err := choice.Config.NewPrecoder(policies.PrecoderSetup{FrontEnds: []policies.FrontEnd{{Elements: 16, Chains: 2, Bits: 1}}})
	must(t, err)
	must(t, precoder.Close())
}

func TestAScenarioOfFormat1FliesWithEachOfItsPolicies(t *testing.T) {
	scenario, err := scenarios.Load("testdata/format1.yaml", scenarios.Changes{Set: []string{"duration=150ms", "drones.drone.count=2"}})
	must(t, err)
	// A trace of format 1 records a policy with all of these options.
	for _, policy := range []string{
		"exhaustive", "hierarchical:margin=6dB,keep=1", "oracle", "track:hysteresis=3dB,trigger=40ms,margin=0dB",
		"position:probes=3,drift=1.5m/s,lookahead=80ms,margin=0.2m,hysteresis=3dB",
		"gru:model=testdata/format1-gru.safetensors,top_k=3,thrift=true",
	} {
		if throughput, _ := fly(t, scenario, scenarios.Trial{Arm: link(t, policy)}).Metrics.Get("throughput_mbps"); !(throughput > 0) {
			t.Errorf("%s carries %v Mb/s", policy, throughput)
		}
	}
}

func ExampleTrace_Analyse() {
	trace, err := replay.Open("testdata/format1.parquet")
	if err != nil {
		log.Fatal(err)
	}
	defer trace.Close()
	analysis, err := trace.Analyse(context.Background(), replay.Query{Drone: "scout", Handoffs: true})
	if err != nil {
		log.Println(err)
		return
	}
	for _, handoff := range analysis.Handoffs {
		fmt.Println(handoff.From, "to", handoff.To, handoff.Outcome)
	}
	// Output:
	// bs to bs>ris completed
	// bs>ris to bs completed
}
