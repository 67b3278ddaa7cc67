package all_test

import (
	"fmt"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/policytest"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
)

var pursuers = []string{"track", "position", "gru"}

func TestLinkPoliciesAreValidAndDeterministic(t *testing.T) {
	for _, link := range append(pursuers, "gru:top_k=1", "gru:top_k=25,thrift=false", "hierarchical", "hierarchical:keep=3", "exhaustive", "exhaustive:beams=all", "nr", "nr:ssb_beams=1,failures=3,trigger=40ms") {
		t.Run(link, func(t *testing.T) { policytest.Link(t, link) })
	}
}

type figures struct{ throughput, outage, blocked float64 }

// fly returns the means over some seeds of a changed downtown.
func fly(t *testing.T, link string, seeds int, set ...string) figures {
	t.Helper()
	choice, err := policies.Links.Parse(link)
	if err != nil {
		t.Fatal(err)
	}
	return flyChoice(t, choice, seeds, set...)
}

func flyChoice(t *testing.T, choice options.Choice[policies.LinkConfig], seeds int, set ...string) (mean figures) {
	t.Helper()
	scenario, err := scenarios.Load("downtown", scenarios.Changes{Set: append([]string{"frame=10ms"}, set...)})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(seeds) {
		summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: 1 + seed, Arm: scenarios.Arm{Link: &choice}})
		if err != nil {
			t.Fatal(err)
		}
		throughput, _ := summary.Metrics.Get("throughput_mbps")
		outage, _ := summary.Metrics.Get("outage_fraction")
		mean.throughput += throughput / float64(seeds)
		blocked, _ := summary.Metrics.Get("outage_blocked_fraction")
		mean.blocked += blocked / float64(seeds)
		mean.outage += outage / float64(seeds)
	}
	return mean
}

func TestGRUEarnsItsPlaceDowntown(t *testing.T) {
	for diffraction, outageAllowed := range map[bool]float64{true: 1.5, false: 0.5} {
		set := fmt.Sprint("radio.diffraction=", diffraction)
		track, gru, oracle := fly(t, "track", 5, set), fly(t, "gru", 5, set), fly(t, "oracle", 5, set)
		if gru.throughput < track.throughput || gru.throughput > oracle.throughput || gru.outage > outageAllowed*track.outage {
			t.Errorf("%s: track has %+v, gru %+v and oracle %+v", set, track, gru, oracle)
		}
	}
}

func TestHierarchicalIsNotHeldUpByASurface(t *testing.T) {
	hierarchical, oracle := fly(t, "hierarchical", 1, "duration=5s"), fly(t, "oracle", 1, "duration=5s")
	if share := hierarchical.throughput / oracle.throughput; share < 0.74 || share > 1 {
		t.Errorf("hierarchical has %.2f of the oracle's throughput", share)
	}
}

func TestTrackingPoliciesKeepUpInOddWorlds(t *testing.T) {
	for name, set := range map[string][]string{
		"line arrays":     {"stations.bs.array={columns: 64, rows: 1}", "surfaces.ris.array={columns: 1, rows: 256}", "stations.bs.power=60dBm"},
		"single elements": {"stations.bs.array={columns: 1, rows: 1}", "surfaces.ris.array={columns: 1, rows: 1}", "stations.bs.power=40dBm"},
		"coarse codebook": {"stations.bs.oversampling=1", "surfaces.ris.oversampling=1"},
		"fine codebook":   {"stations.bs.oversampling=8", "surfaces.ris.oversampling=7"},
		"no errors":       {"drones.drone.navigation={level_error: 0m, height_error: 0m}", "control.probe.noise=0dB"},
		"poor navigation": {"drones.drone.navigation={level_error: 6m, height_error: 10m, interval: 1s}"},
		"slow surface":    {"surfaces.ris.switch_time=160ms"},
		"coherence":       {"control.period=coherence"},
		"no city":         {"city.buildings=[]"},
		"moving surface":  {"surfaces.ris.mobility={model: random-waypoint, min: [115, -10, 80], max: [125, 10, 90], speed: 3m/s}"},
	} {
		set = append(set, "duration=3s", "drones.drone.count=4")
		oracle := fly(t, "oracle", 1, set...)
		for _, link := range append(pursuers, "nr") {
			if share := fly(t, link, 1, set...).throughput / oracle.throughput; !(share > 0.75 && share <= 1) {
				t.Errorf("%s: %s has %.3f of the oracle's throughput", name, link, share)
			}
		}
	}
}

func TestTheBaselinesAreNoStrawMen(t *testing.T) {
	track := fly(t, "track", 2, "duration=10s")
	for link, want := range map[string]figures{"exhaustive": {throughput: 0.85, outage: 0.3}, "nr": {throughput: 0.97, outage: 0.05}} {
		if got := fly(t, link, 2, "duration=10s"); got.throughput < want.throughput*track.throughput || got.outage > want.outage {
			t.Errorf("%s has %+v, and track %+v", link, got, track)
		}
	}
}

// blind hides position reports from a link policy.
type blind struct{ policies.Link }

func (b blind) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	for i := range observations {
		observations[i].Report = policies.Report{}
	}
	return b.Link.Decide(observations, decisions)
}

type blindConfig struct{ policies.LinkConfig }

func (c blindConfig) NewLink(site *policies.Site) (policies.Link, error) {
	site.City = nil
	link, err := c.LinkConfig.NewLink(site)
	return blind{link}, err
}

func TestExhaustiveAndNRUseNeitherReportsNorMap(t *testing.T) {
	for _, link := range []string{"exhaustive", "nr"} {
		choice, err := policies.Links.Parse(link)
		if err != nil {
			t.Fatal(err)
		}
		choice.Config = blindConfig{choice.Config}
		if got, want := flyChoice(t, choice, 1, "duration=3s"), fly(t, link, 1, "duration=3s"); got != want {
			t.Errorf("%s has %+v without them, and %+v with", link, got, want)
		}
	}
}
