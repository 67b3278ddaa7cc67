package scenarios_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

const smallSwarm = "swarm duration=130ms drones.drone.count=130 control.period=20ms"

// spreadRuns add to the pinned runs those whose workers would share the most.
var spreadRuns = map[string]string{
	"swarm, interpolated": smallSwarm,
	"swarm, up":           smallSwarm + " radio.direction=uplink policies.link=position",
	"swarm, packets":      smallSwarm + " radio.rate=harq drones.drone.traffic={model:_tcp} stations.centre.scheduler=proportional-fair",
	"swarm, gru":          smallSwarm + " policies.link=gru duration=70ms",
	"cdl, two cells":      shadowy + secondStation + " radio={channel:_cdl-d,subcarriers:_32,direction:_uplink} duration=60ms",
	"3gpp, sweeps":        shadowy + " radio={channel:_3gpp-uma-av,subcarriers:_32} duration=30ms policies.link=nr stations.bs.rf_chains=2",
	"active chain": shadowy + secondStation + " duration=300ms surfaces=[{name:_a,position:_[20,0,90],facing:_{elevation:_-60deg},mode:_active}," +
		"{name:_b,position:_[120,0,85],facing:_{azimuth:_180deg,elevation:_-45deg},mode:_star,after:_[a]}]",
	"batteries": shadowy + secondStation + " duration=300ms drones.drone.airframe={battery:_0.01Wh}",
}

// bytesOf returns a run's summary and the hash of its records.
func bytesOf(t *testing.T, scenario *scenarios.Scenario, workers int, detail traces.Detail) string {
	records := new(recordHash)
	summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: scenario.Seed, Workers: workers, Sink: records, Detail: detail})
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(summary)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("records %016x, summary %s", records.sum, text)
}

func alwaysSpread(t *testing.T) {
	parallel.Always = true
	t.Cleanup(func() { parallel.Always = false })
}

func TestWorkersChangeNoByte(t *testing.T) {
	alwaysSpread(t)
	runs := maps.Clone(pinnedRuns)
	maps.Copy(runs, spreadRuns)
	for name, run := range runs {
		t.Run(name, func(t *testing.T) {
			scenario := loadRun(t, run)
			scenario.Duration = min(scenario.Duration, 400*sim.Millisecond)
			// At the detail frames every commit emits a record, and so none is made by a worker.
			detail := []traces.Detail{traces.Decisions, traces.Decisions, traces.Frames}[len(name)%3]
			if alone, spread := bytesOf(t, scenario, 1, detail), bytesOf(t, scenario, 3, detail); alone != spread {
				t.Errorf("one worker gives\n%.300s\nand three\n%.300s", alone, spread)
			}
		})
	}
}

// A host doesn't say when the run ends, so each of its probes is measured at its own event.
func TestProbesThatAreMeasuredAheadReadTheSame(t *testing.T) {
	scenario := loadRun(t, smallSwarm+" drones.drone.beam_training={period:_7ms} duration=50ms")
	var kernel sim.Kernel
	ahead, plain := new(recordHash), new(recordHash)
	if _, err := scenario.Run(t.Context(), scenarios.Trial{Sink: ahead, Detail: traces.Decisions}); err != nil {
		t.Fatal(err)
	}
	flight, err := scenario.Start(scenarios.Trial{Sink: plain, Detail: traces.Decisions}, &kernel)
	if err != nil {
		t.Fatal(err)
	}
	kernel.RunUntil(scenario.Duration)
	if _, err := flight.Finish(); err != nil || *ahead != *plain {
		t.Errorf("got records %x and %x, and the error %v", ahead.sum, plain.sum, err)
	}
}

// meetings is a channel, and a link policy, that notes when two goroutines are inside it.
type meetings struct{ inside, met atomic.Int32 }

func (m *meetings) visit() {
	if m.inside.Add(1) > 1 {
		m.met.Add(1)
	}
	runtime.Gosched()
	m.inside.Add(-1)
}

func (m *meetings) NewLeg(*channel.Environment, channel.Ends) channel.Leg { return m }

func (m *meetings) Paths(dst []phy.Path, _ sim.Time, _, _ *channel.End) []phy.Path {
	m.visit()
	return dst
}

func (m *meetings) Decide(_ []policies.Observation, decisions []policies.Decision) error {
	m.visit()
	for i := range decisions {
		decisions[i].Use = true
	}
	return nil
}

func (m *meetings) NewLink(*policies.Site) (policies.Link, error) { return m, nil }
func (*meetings) Close() error                                    { return nil }

// optedIn is the same, and may be called concurrently.
type optedIn struct{ *meetings }

func (optedIn) Concurrent()                                     {}
func (o optedIn) Prepare(*policies.Observation)                 { o.visit() }
func (o optedIn) NewLink(*policies.Site) (policies.Link, error) { return o, nil }

func TestWorkersShareOnlyModelsThatOptIn(t *testing.T) {
	alwaysSpread(t)
	for _, opts := range [][2]bool{{false, false}, {true, false}, {true, true}} {
		scenario, rays, link := load(t, "downtown", "duration=200ms", "control.period=1ms"), new(meetings), new(meetings)
		policy := &options.Choice[policies.LinkConfig]{Config: link, Label: "meetings"}
		if scenario.Plan.Radio.Channel.Config = rays; opts[0] {
			scenario.Plan.Radio.Channel.Config = optedIn{rays}
		}
		if opts[1] {
			policy.Config = optedIn{link}
		}
		if _, err := scenario.Run(t.Context(), scenarios.Trial{Workers: 4, Arm: scenarios.Arm{Link: policy}}); err != nil {
			t.Fatal(err)
		}
		if met := [2]bool{rays.met.Load() > 0, link.met.Load() > 0}; met != opts {
			t.Errorf("the channel and the policy opted in %v, and were called concurrently %v", opts, met)
		}
	}
}

// The serial share is the part of a CPU profile of workers=1 that lies outside parallel.(*Loop).Run.
func BenchmarkSwarm(b *testing.B) {
	scenario := load(b, "swarm")
	for workers := 1; workers <= runtime.GOMAXPROCS(0); workers *= 2 {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			for b.Loop() {
				if _, err := scenario.Run(b.Context(), scenarios.Trial{Seed: scenario.Seed, Workers: workers}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N)*scenario.Duration.Seconds()/b.Elapsed().Seconds(), "×real-time")
		})
	}
}
