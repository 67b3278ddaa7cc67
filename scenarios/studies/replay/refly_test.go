package replay_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

func refly(t *testing.T, trace *replay.Trace, arm scenarios.Arm) *replay.Rerun {
	t.Helper()
	rerun, err := trace.Refly(t.Context(), scenarios.Trial{Arm: arm}, replay.Query{})
	must(t, err)
	return rerun
}

func TestFlyingAgainFromTheTraceAloneEqualsAFreshRun(t *testing.T) {
	scenario, folder := load(t, busy, "seed=5", "duration=600ms")
	fresh := fly(t, scenario, scenarios.Trial{Arm: link(t, "oracle")})
	trace, recorded := record(t, scenario, scenarios.Trial{})
	must(t, os.RemoveAll(folder))

	rerun := refly(t, trace, link(t, "oracle"))
	sameJSON(t, "the summary", rerun.Summary, fresh)
	if i := traces.IndexOf("throughput_mbps"); rerun.Difference[i] != fresh.Metrics[i]-recorded.Metrics[i] || rerun.Difference[i] == 0 {
		t.Errorf("throughput differs by %v", rerun.Difference[i])
	}
	if rerun = refly(t, trace, scenarios.Arm{}); rerun.FirstDifference != nil || rerun.Fingerprint != recorded.Fingerprint {
		t.Errorf("the recorded policy differs from itself: %+v", rerun.FirstDifference)
	}
}

func TestTheOtherSlotKeepsItsRecordedModel(t *testing.T) {
	model := filepath.Join(t.TempDir(), "mine.safetensors")
	weights, err := os.ReadFile("testdata/format1.safetensors")
	must(t, err)
	must(t, os.WriteFile(model, weights, 0o600))
	scenario, _ := load(t, "hybrid", "duration=30ms", "policies.precoder={name: dl-mdc, model: "+model+"}")
	fresh := fly(t, scenario, scenarios.Trial{Arm: link(t, "oracle")})
	trace, _ := record(t, scenario, scenarios.Trial{})
	must(t, os.Remove(model))
	sameJSON(t, "the summary", refly(t, trace, link(t, "oracle")).Summary, fresh)

	random, err := policies.Precoders.Parse("random")
	must(t, err)
	if d := refly(t, trace, scenarios.Arm{Precoder: &random}).FirstDifference; d == nil || d.Slot != "precoder" || *d.Recorded.Pattern == *d.Replayed.Pattern {
		t.Errorf("the first difference is %+v", d)
	}
}

// stepper gives each drone a new beam each period, but for one drone at one time.
type stepper struct {
	drone int
	at    sim.Time
	odd   policies.Decision
}

func (s stepper) NewLink(*policies.Site) (policies.Link, error) { return s, nil }
func (stepper) Close() error                                    { return nil }

func (s stepper) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	for i, seen := range observations {
		decisions[i] = policies.Decision{Use: true, Beam: policies.Beam{Index: int(seen.Now / (20 * ms))}}
		if seen.Drone == s.drone && seen.Now == s.at {
			decisions[i] = s.odd
		}
	}
	return nil
}

func (s stepper) arm() scenarios.Arm {
	return scenarios.Arm{Link: &options.Choice[policies.LinkConfig]{Name: "stepper", Config: s, Label: "stepper"}}
}

func TestTheFirstDecisionThatDiffers(t *testing.T) {
	scenario, _ := load(t, pass, "duration=110ms", "drones.scout.count=3")
	plain := stepper{at: -1}
	beam := func(at sim.Time, index int) *replay.Decision {
		return &replay.Decision{Time: replay.Seconds(at), Route: new("bs"), Beam: &index, Level: new(0)}
	}
	for drone, name := range scenario.Plan.Roster().Drones {
		for _, c := range []struct {
			odd  stepper
			made *replay.Decision
		}{
			{stepper{drone, 60 * ms, policies.Decision{Use: true, Beam: policies.Beam{Index: 99}}}, beam(60*ms, 99)},
			{stepper{drone, 60 * ms, policies.Decision{}}, beam(80*ms, 4)},
			{stepper{drone, 100 * ms, policies.Decision{}}, nil},
		} {
			usual := beam(c.odd.at, int(c.odd.at/(20*ms)))
			want := replay.Divergence{Drone: name, Time: usual.Time, Slot: "link", Recorded: usual, Replayed: c.made}
			trace, _ := record(t, scenario, scenarios.Trial{Arm: plain.arm()})
			sameJSON(t, "an odd replay", refly(t, trace, c.odd.arm()).FirstDifference, want)
			want.Recorded, want.Replayed = want.Replayed, want.Recorded
			trace, _ = record(t, scenario, scenarios.Trial{Arm: c.odd.arm(), Detail: traces.Decisions})
			sameJSON(t, "an odd record", refly(t, trace, plain.arm()).FirstDifference, want)
		}
	}
}

// A change to the recorded keys stands in for a program that makes another world from them.
func TestAnotherWorldIsRefused(t *testing.T) {
	scenario, _ := load(t, busy, "duration=700ms", "frame=10ms", "radio.channel=saleh-valenzuela")
	recorded, _ := record(t, scenario, scenarios.Trial{Detail: traces.Summary, Arm: stepper{at: -1}.arm()})
	for set, aspect := range map[string]string{
		"drones.scout.mobility.speed=10.001m/s":          "flights",
		"blockers.kite.mobility.speed=21m/s":             "flights",
		"drones.logged.wobble.attitude=1.1deg":           "wobble",
		"surfaces.ris.wobble.attitude=0.06deg":           "wobble",
		"drones.scout.traffic.key_ratio=3":               "traffic",
		"drones.scout.navigation.level_error=1.6m":       "navigation errors",
		"radio.channel=cdl-d":                            "fading",
		"weather.rain=5mm/h":                             "link budgets",
		"city.buildings.0.height=10m":                    "blockage",
		"drones.scout.mobility.speed=10.000000000001m/s": "",
	} {
		changed, _ := load(t, busy, "duration=700ms", "frame=10ms", "radio.channel=saleh-valenzuela", set)
		bundle, err := changed.Bundle()
		must(t, err)
		trace := open(t, recorded.Path)
		trace.Bundle.World.YAML = bundle.World.YAML
		_, err = trace.Refly(t.Context(), scenarios.Trial{Arm: stepper{at: -1}.arm()}, replay.Query{})
		if aspect == "" && err != nil || aspect != "" && (!options.IsFault(err) || !strings.Contains(err.Error(), aspect)) {
			t.Errorf("%s gives %v, want a difference in %q", set, err, aspect)
		}
	}
}

func TestATraceNeitherStartsAProgramNorReadsAnotherFile(t *testing.T) {
	scenario, folder := load(t, busy, "duration=5ms")
	recorded, _ := record(t, scenario, scenarios.Trial{})
	for want, forge := range map[string]func(*traces.Bundle){
		"a file may not choose exec": func(b *traces.Bundle) { b.Link.YAML = "policy: {name: exec, command: 'true'}" },
		"never starts a program":     func(b *traces.Bundle) { b.Link = traces.Part{Privileged: true} },
		"which it doesn't carry": func(b *traces.Bundle) {
			b.World.YAML = strings.Replace(b.World.YAML, b.World.Files[0].Name, filepath.Join(folder, "rates.csv"), 1)
		},
		`unknown key "extends"`: func(b *traces.Bundle) { b.World.YAML += "extends: " + filepath.Join(folder, "pass.yaml") + "\n" },
		"is damaged":            func(b *traces.Bundle) { b.World.Files[0].Open = b.World.Files[1].Open },
	} {
		trace := open(t, recorded.Path)
		forge(&trace.Bundle)
		if _, err := trace.Refly(t.Context(), scenarios.Trial{}, replay.Query{}); !options.IsFault(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryBuiltInComesBackFromItsBundle(t *testing.T) {
	for _, name := range scenarios.BuiltIns() {
		scenario, err := scenarios.Load(name, scenarios.Changes{Set: []string{"sweep=null", "train=null"}})
		must(t, err)
		bundle, err := scenario.Bundle()
		must(t, err)
		again, err := scenarios.UnpackWorld(&bundle.World, name, t.TempDir(), name, scenario.Seed)
		must(t, err)
		again.Policies, again.Compare, again.Seeds, again.Learning = scenario.Policies, scenario.Compare, scenario.Seeds, scenario.Learning
		if got, want := options.Encode(&again.Keys), options.Encode(&scenario.Keys); string(got) != string(want) {
			t.Errorf("%s comes back as\n%s", name, got)
		}
	}
}

// launcher stands for a policy that starts a program.
type launcher struct {
	Command string `yaml:"command" doc:"What it would start."`
}

func (launcher) CommandLineOnly() {}

func (launcher) NewLink(*policies.Site) (policies.Link, error) { return stepper{at: -1}, nil }

func init() { policies.Register[launcher]("launcher", "starts a program") }

func TestATraceOfAProgramKeepsOnlyItsLabel(t *testing.T) {
	scenario, _ := load(t, pass, "duration=50ms")
	trace, summary := record(t, scenario, scenarios.Trial{Arm: link(t, "launcher:command=/usr/bin/python3 /home/ada/mine.py")})
	if strings.Contains(summary.Link, "/") || !strings.Contains(summary.Link, "python3 mine.py") || trace.Bundle.Link.YAML != "" {
		t.Errorf("the label is %s, and the keys are %q", summary.Link, trace.Bundle.Link.YAML)
	}
	sameJSON(t, "the summary", refly(t, trace, link(t, "track")).Summary, fly(t, scenario, scenarios.Trial{}))
	if _, err := trace.Refly(t.Context(), scenarios.Trial{}, replay.Query{}); !options.IsFault(err) || !strings.Contains(err.Error(), "give --link") {
		t.Errorf("flying it again gives %v", err)
	}
}
