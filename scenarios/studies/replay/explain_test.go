package replay_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

func analyse(t *testing.T, trace *replay.Trace) *replay.Analysis {
	t.Helper()
	analysis, err := trace.Analyse(t.Context(), replay.Query{Outages: 1000, Handoffs: true})
	must(t, err)
	return analysis
}

func explain(t *testing.T, source string, set ...string) *replay.Analysis {
	t.Helper()
	scenario, _ := load(t, source, set...)
	trace, _ := record(t, scenario, scenarios.Trial{})
	return analyse(t, trace)
}

func stepsOf(o *replay.Outage, kind string) []replay.Step {
	return slices.DeleteFunc(slices.Clone(o.Steps), func(s replay.Step) bool { return s.Kind != kind })
}

func TestAnOutageNamesItsBuildingAndCutsTheCityAlongTheRay(t *testing.T) {
	x := explain(t, pass, `city.buildings=[{name: shed, footprint: [[70, -9], [80, -9], [80, 9], [70, 9]], height: 5m},
		{name: mast, footprint: [[40, -0.5], [60, -0.5], [60, 0.5], [40, 0.5]], height: 80m}]`)
	if x.OutageCount != 1 || x.FirstAccessCount != 1 || x.FirstAccesses[0].Blocker != nil || x.FirstAccesses[0].LostRoute != nil || len(x.Lacks) > 0 {
		t.Fatalf("%+v", x.Explanation)
	}
	o := &x.Outages[0]
	b, view := o.Blocker, o.SideView
	if b.Kind != replay.Building || b.Index != 1 || b.Name != "mast" || b.Height != 80 || b.Grazes || o.InTheWay != "mast (80 m high)" {
		t.Errorf("the blocker is %+v", b)
	}
	// The ray to (100, y) enters at x = 40, and leaves through the side at x = 50/|y|.
	y := -5 + 10*sim.Time(view.Time).Seconds()
	if cut := b.Cuts[0]; math.Abs(view.End[1]-y) > 0.006 || math.Abs(cut[0]-40) > 0.02 || math.Abs(cut[1]-50/-y) > 0.02 {
		t.Errorf("at y = %g the ray to %v is cut over %v", y, view.End, cut)
	}
	if len(view.Buildings) != 2 || view.Buildings[1].Name != "shed" || view.Buildings[1].Top != 5 || view.Start[2] != 6 {
		t.Errorf("the side view is %+v", view)
	}
	if lost, last := stepsOf(o, "sight_lost"), o.Steps[len(o.Steps)-1]; len(lost) != 1 || lost[0].Time != o.Start || last.Kind != "restored" || last.Time != o.Start+o.Duration {
		t.Errorf("the steps are %+v", o.Steps)
	}
}

func TestAnyHopAndAnyKindOfBlockerIsNamed(t *testing.T) {
	const (
		wall  = "{name: wall, footprint: [[20, -9], [22, -9], [22, 9], [20, 9]], height: 80m}"
		still = "drones.scout.mobility={model: fixed, position: [100, 0, 40]}"
	)
	for name, c := range map[string]struct {
		set  []string
		want string
	}{
		"a moving blocker": {
			[]string{"city.buildings=[]", still, "link_failure={q_out: 15dB, q_in: 15dB}", "blockers=[{name: kite, width: 2m, height: 6m, mobility: {model: path, points: [[50, -5, 23], [50, 5, 23]], speed: 10m/s}}]"},
			"the moving blocker “kite”, 6 m tall, cuts the route bs between bs and scout, and costs",
		},
		"the middle of a chain": {
			[]string{
				"city.buildings=[" + wall + ", {name: pole, footprint: [[19, 31], [21, 31], [21, 33], [19, 33]], height: 50m}, {name: screen, footprint: [[24, 8], [26, 8], [26, 28], [24, 28]], height: 80m}]",
				"drones.scout.mobility={model: fixed, position: [40, 10, 6]}", "stations.bs.facing={azimuth: 80deg}",
				`surfaces=[{name: a, position: [2, 30, 6], mount: wall, mode: active, gain: 30dB, facing: {azimuth: -45deg}},
				  {name: b, mobility: {model: path, points: [[40, 30, 6], [40, 35, 6]], speed: 5m/s}, facing: {azimuth: -135deg}, after: [a]}]`,
			},
			"the building “pole”, 50 m high, cuts the route bs>a>b between a and b",
		},
		"a backhaul": {
			[]string{
				"drones.scout.mobility={model: fixed, position: [120, 0, 20]}", "city.buildings=[{name: mast, footprint: [[40, -0.5], [60, -0.5], [60, 0.5], [40, 0.5]], height: 80m}]",
				`stations=[{name: bs, position: [0, 0, 6], facing: {elevation: 20deg}},
				  {name: uav, mobility: {model: path, points: [[100, -5, 40], [100, 5, 40]], speed: 10m/s}, facing: {elevation: -45deg}, backhaul: bs}]`,
			},
			"the building “mast”, 80 m high, cuts the backhaul's route bs between bs and uav, and no ray passes it. No other route would do: the building “mast”",
		},
		"an edge that is only grazed": {
			[]string{"radio.diffraction=true", "link_failure={q_out: 29dB, q_in: 29dB}", "policies.link=oracle", "drones.scout.mobility={model: path, points: [[100, -5, 40], [100, -1.26, 40]], speed: 10m/s}"},
			"80 m high, grazes the route bs between bs and scout",
		},
		"an empty battery": {[]string{"city.buildings=[]", "drones.scout.airframe={model: px4, battery: 0.02Wh}"}, "the route bs is out of service, as the battery of scout is empty"},
	} {
		x := explain(t, pass, c.set...)
		if i := slices.IndexFunc(x.Outages, func(o replay.Outage) bool { return o.Drone == "scout" }); i < 0 {
			t.Errorf("%s: the drone has no outage, but %+v", name, x.FirstAccesses)
		} else if got := x.Outages[i].Summary; !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", name, got)
		} else if ofRelay := slices.ContainsFunc(stepsOf(&x.Outages[i], "sweep"), func(s replay.Step) bool { return s.Drone == "uav" }); ofRelay != (name == "a backhaul") {
			t.Errorf("%s: the steps are %+v", name, x.Outages[i].Steps)
		}
	}
}

// slowSurface fails a handoff within its first seconds.
var slowSurface = []string{"duration=1500ms", "frame=2ms", "surfaces.ris.switch_time=10ms", "link_failure.t310=200ms", "drones.drone.count=3",
	"drones.drone.mobility={model: random-waypoint, min: [85, 5, 45], max: [95, 25, 50], speed: 20m/s}"}

// The twins of the steps are the records that the explainer doesn't read: outages, single probes and the list of handoffs.
func TestTheStepsAgreeWithTheOtherRecords(t *testing.T) {
	scenario, _ := load(t, "downtown", slowSurface...)
	failed := 0
	for _, policy := range []string{"track", "nr"} {
		all := new(tape)
		fly(t, scenario, scenarios.Trial{Arm: link(t, policy), Detail: traces.Frames, Sink: all})
		trace, _ := record(t, scenario, scenarios.Trial{Arm: link(t, policy)})
		x := analyse(t, trace)
		for _, o := range slices.Concat(x.Outages, x.FirstAccesses) {
			start, end := sim.Time(o.Start), sim.Time(o.Start+o.Duration)
			var want, got []string
			for _, e := range all.of(traces.Outage) {
				if e.Drone == o.Terminal && e.At >= start && e.At < end {
					want = append(want, e.Cause.String())
				}
			}
			for _, s := range stepsOf(&o, "cause") {
				got = append(got, s.Cause)
			}
			if !slices.Equal(slices.Compact(got), want) || !slices.IsSortedFunc(o.Steps, func(a, b replay.Step) int { return int(a.Time - b.Time) }) {
				t.Errorf("%s: the causes are %v, want %v, in %+v", o.Title, got, want, o.Steps)
			}
			under := slices.DeleteFunc(slices.Clone(x.Handoffs), func(h replay.Handoff) bool {
				return h.Drone != o.Drone || sim.Time(h.Start) >= end || h.Duration != nil && h.Start+*h.Duration < o.Start
			})
			if !reflect.DeepEqual(o.Handoffs, under) {
				t.Errorf("%s: its handoffs are %+v, want %+v", o.Title, o.Handoffs, under)
			}
			failed += len(stepsOf(&o, "handoff_failed"))
		}
		checkSweeps(t, all)
	}
	if failed == 0 {
		t.Error("no handoff failed")
	}
}

// checkSweeps holds each sweep to the probes of its drone and route since the decision before.
func checkSweeps(t *testing.T, all *tape) {
	since, sweeps := map[int][]traces.Event{}, 0
	for _, e := range all.events {
		switch e.Kind {
		case traces.Probe:
			since[e.Drone] = append(since[e.Drone], e)
		case traces.Decision:
			since[e.Drone] = nil
		case traces.Sweep:
			want := traces.Event{Kind: traces.Sweep, At: e.At, Drone: e.Drone, Route: e.Route, Value: math.Inf(-1)}
			for _, probe := range slices.DeleteFunc(slices.Clone(since[e.Drone]), func(p traces.Event) bool { return p.Route != e.Route }) {
				if want.Probes++; !math.IsInf(probe.Value, -1) {
					want.Seen.Heard++
				}
				if probe.Value > want.Value {
					want.Beam, want.Level, want.Value = probe.Beam, probe.Level, probe.Value
				}
			}
			if sweeps++; e != want {
				t.Fatalf("the sweep is %+v, want %+v", e, want)
			}
		default:
		}
	}
	if sweeps < 10 {
		t.Errorf("there are only %d sweeps", sweeps)
	}
}

func TestALongOutageKeepsItsEndsAndAWindowShowsTheRest(t *testing.T) {
	scenario, _ := load(t, pass)
	record := func(part replay.Part) *replay.Outage {
		x := replay.NewExplainer(replay.SourceOf(&scenario.Plan, 0), part, 1)
		for i := range sim.Time(100) {
			x.Sample(&traces.Sample{Start: i * ms, End: (i + 1) * ms, Cause: traces.Blocked + traces.Cause(i%2)})
		}
		return &x.Finish().FirstAccesses[0]
	}
	whole := record(replay.Part{To: 100 * ms, Drone: traces.NoDrone})
	if gap := whole.Steps[40]; len(whole.Steps) != 61 || gap.Count != 41 || sim.Time(gap.Time) != 40*ms || sim.Time(*gap.Until) != 81*ms || sim.Time(whole.Causes[1].Duration) != 50*ms {
		t.Errorf("%d steps, with the gap %+v and the causes %v", len(whole.Steps), gap, whole.Causes)
	}
	if part := record(replay.Part{From: 40 * ms, To: 81 * ms}); len(stepsOf(part, "cause")) != 41 || !strings.Contains(part.Title, "at least 41 ms") || part.Steps[0].Kind != "earlier" || part.Steps[0].Time != 0 {
		t.Errorf("the window has %+v", part.Steps)
	}
}

// testdata/format2.parquet is the scenario pass with a surface, as an earlier version recorded it. It is never made again.
func TestEarlierFormatsAreExplainedAndSayWhatTheyLack(t *testing.T) {
	for path, lack := range map[string]string{"testdata/format1.parquet": "format 1 has only the decisions", "testdata/format2.parquet": "format 2 has only the decisions"} {
		x := analyse(t, open(t, path))
		blocked := slices.IndexFunc(x.Outages, func(o replay.Outage) bool {
			return o.Blocker != nil && len(o.Handoffs) > 0 && len(stepsOf(&o, "decision")) > 0
		})
		if len(x.Lacks) != 1 || !strings.Contains(x.Lacks[0], lack) || blocked < 0 {
			t.Errorf("%s lacks %q, and has the outages %+v", path, x.Lacks, x.Outages)
		}
	}
	x := analyse(t, open(t, "testdata/since-refused.parquet"))
	if o := slices.Concat(x.Outages, x.FirstAccesses)[0]; len(stepsOf(&o, "cause")) == 0 || o.Summary == "" {
		t.Errorf("a trace whose scenario is refused has %+v, and lacks %q", o, x.Lacks)
	}
}
