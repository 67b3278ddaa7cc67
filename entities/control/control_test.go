package control_test

import (
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/internal/fixture"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

func costing(cost policies.Cost, probes ...policies.Beam) fixture.Script {
	return func(site *policies.Site, seen *policies.Observation) policies.Decision {
		if seen.Probed || seen.Now > 0 {
			return policies.Decision{}
		}
		decision := fixture.Aimed(site, seen, seen.Drone%len(site.Routes))
		decision.Cost, decision.Probes = cost, probes
		return decision
	}
}

func landings(t *testing.T, what string, r *fixture.Records, want ...float64) {
	t.Helper()
	if got := r.Times(traces.Decision); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Errorf("%s land at %v ms, want %v", what, got, want)
	}
}

// Ten million operations take 1 ms.
func TestDecisionsQueueForTheirStationsProcessor(t *testing.T) {
	work, three := policies.Cost{Operations: 1e7}, fixture.Plan("drones.scout.count=3")
	landings(t, "three decisions", fixture.Fly(three, costing(work)), 1, 2, 3)
	landings(t, "those with a stated latency", fixture.Fly(three, costing(policies.Cost{Operations: 1e7, Latency: 5 * sim.Millisecond})), 6, 7, 8)
	landings(t, "those with one list of probes", fixture.Fly(three, costing(work, policies.Beam{})), 3, 3, 3)
	landings(t, "those with a fixed latency", fixture.Fly(fixture.Plan("drones.scout.count=3", "control.latency=4ms"), costing(work)), 4, 4, 4)

	apart := fixture.Plan("surfaces=[]", "stations=[{name: a, position: [0, 0, 40]}, {name: b, position: [400, 0, 40], facing: {azimuth: 180deg}}]",
		"drones=[{name: c, mobility: {model: fixed, position: [100, 0, 40]}}, {name: d, mobility: {model: fixed, position: [300, 0, 40]}}]")
	landings(t, "those of two stations", fixture.Fly(apart, costing(work)), 1, 1)
}

// The first pattern follows the link decision's 1 ms, a sounding of 16 × 2 µs and the precoder's 1 ms.
// A link decision of 10 ms at 100 ms then keeps the second waiting.
func TestThePrecoderSharesThatProcessor(t *testing.T) {
	plan := fixture.Plan("stations.bs={front_end: ris-hybrid, rf_chains: 1, array: {columns: 4, rows: 4}, power: 50dBm}")
	r := fixture.Fly(plan, fixture.Script(func(_ *policies.Site, seen *policies.Observation) policies.Decision {
		return policies.Decision{Use: true, Cost: policies.Cost{Operations: map[sim.Time]float64{0: 1e7, 100 * sim.Millisecond: 1e8}[seen.Now]}}
	}))
	if got, want := r.Times(traces.Precoding)[:3], []float64{2.032, 111, 202.032}; !slices.Equal(got, want) {
		t.Errorf("patterns land at %v ms, want %v", got, want)
	}
}

func TestAPeriodPassesByWhileADecisionIsOnItsWay(t *testing.T) {
	slow := fixture.Script(func(*policies.Site, *policies.Observation) policies.Decision {
		return policies.Decision{Cost: policies.Cost{Latency: 30 * sim.Millisecond}}
	})
	landings(t, "decisions of 30 ms", fixture.Fly(fixture.Plan(), slow), 30, 70, 110)
}

func TestProbesWaitForTheirPause(t *testing.T) {
	var heardAt [2]sim.Time
	for i, pause := range []sim.Time{0, 3 * sim.Millisecond} {
		fixture.Fly(fixture.Plan(), fixture.Script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
			if seen.Probed {
				heardAt[i] = seen.Now
			}
			decision := costing(policies.Cost{}, policies.Beam{})(site, seen)
			decision.Pause = pause
			return decision
		}))
	}
	if heardAt[0] == 0 || heardAt[1]-heardAt[0] != 3*sim.Millisecond {
		t.Errorf("the readings come at %v without a pause, and at %v with one of 3 ms", heardAt[0], heardAt[1])
	}
}

func TestAReportArrivesAfterItsDelay(t *testing.T) {
	ages := map[sim.Time]sim.Time{}
	fixture.Fly(fixture.Plan("drones.scout.navigation.delay=30ms", "control.period=10ms"), fixture.Script(func(_ *policies.Site, seen *policies.Observation) policies.Decision {
		ages[seen.Now/sim.Millisecond] = (seen.Now - seen.Report.At) / sim.Millisecond
		return policies.Decision{}
	}))
	if ages[0] != 0 || ages[120] != 120 || ages[130] != 30 || ages[220] != 120 {
		t.Errorf("the reports' ages are %v ms", ages)
	}
}

type command func()

func (c command) Execute() { c() }

func TestTheIdealLinkDeliversEachCommandOnceItIsReady(t *testing.T) {
	var kernel sim.Kernel
	var arrivals []sim.Time
	controlLink := control.NewLink(&kernel, nil, new(control.LinkSpec), handover.Spec{})
	for _, ready := range []sim.Time{3, 1, 2} {
		controlLink.Send(command(func() {
			if arrivals = append(arrivals, kernel.Now()); ready == 1 {
				controlLink.Send(command(func() { arrivals = append(arrivals, -kernel.Now()) }), 5)
			}
		}), ready)
	}
	if kernel.RunUntil(10); !slices.Equal(arrivals, []sim.Time{1, 2, 3, -6}) {
		t.Errorf("arrivals at %v", arrivals)
	}
}

// Two users of a surface that takes 10 ms would have turns of 200 ms. The oracle's are a quarter of that, and so are their switches.
func TestTheOraclesTurnsAreShortAndItsBeamsFree(t *testing.T) {
	behind := []string{"stations.bs.facing.azimuth=92deg", "stations.bs.power=60dBm", "surfaces.ris.switch_time=10ms"}
	fixture.Near(t, "a lone drone's overhead", fixture.Fly(fixture.Plan(behind...), new(oracle.Config)).Overhead(), 0, 0)
	times := fixture.Fly(fixture.Plan(append(behind, "drones.scout.count=2")...), new(oracle.Config)).Times(traces.SurfaceSwitch)
	fixture.Near(t, "a turn and its switch", times[2]-times[1], 52.5, 1e-9)
}
