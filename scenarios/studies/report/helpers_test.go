package report

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func downtown(set ...string) *scenarios.Scenario {
	return must(scenarios.Load("downtown", scenarios.Changes{Set: set}))
}

func pageOfRun(t testing.TB, scenario *scenarios.Scenario, trace string) (*Page, *scenarios.Summary) {
	recorder := NewRecorder(scenario)
	summary := must(scenario.Run(t.Context(), scenarios.Trial{Seed: 1, Sink: recorder, Trace: trace}))
	return recorder.Page(summary), summary
}

// saved writes a page, and returns its path and its bytes.
func saved(t testing.TB, page *Page) (path string, content []byte) {
	path = filepath.Join(t.TempDir(), "report.html")
	if err := page.Write(path); err != nil {
		t.Fatal(err)
	}
	return path, must(os.ReadFile(path))
}

// pageOfNoise records what packs worst: in each step every drone turns, hands off, is briefly out and has late frames, all at random.
func pageOfNoise(scenario *scenarios.Scenario, step sim.Time) *Page {
	recorder, collector := NewRecorder(scenario), traces.NewCollector(scenario.Plan.Roster())
	sink, random := traces.Tee{recorder, collector}, rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	for start := sim.Time(0); start < scenario.Duration; start += step {
		for drone := range scenario.Plan.Drones {
			out := start + 1 + sim.Time(random.Int64N(int64(step/2)))
			back := out + 1 + sim.Time(random.Int64N(int64(step/1000)))
			if start < 2*step { // the longest outages, which are full of steps
				back = out + step/4
				for i := range sim.Time(70) {
					seen := traces.Seen{Told: true, Position: r3.Vec{X: between(0, 99)}, Age: between(0, 1), Heard: random.IntN(99), Strongest: between(-9, 40)}
					sink.Event(&traces.Event{Kind: traces.Decision, Drone: drone, At: out + i*step/300, Changed: true, Route: 1, Beam: random.IntN(1e5), Seen: seen})
				}
			}
			route, position := random.IntN(2), r3.Vec{X: between(-5000, 5000), Y: between(-5000, 5000), Z: between(20, 120)}
			sink.Event(&traces.Event{Kind: traces.Leg, Drone: drone, At: start, Position: position})
			sink.Event(&traces.Event{Kind: traces.HandoffStarted, Drone: drone, At: out, Route: route})
			sink.Event(&traces.Event{Kind: traces.HandoffCompleted + traces.Kind(random.IntN(2)), Drone: drone, At: back, Route: route})
			recorder.links.timelines.Event(&traces.Event{Kind: traces.FlowSample, Drone: drone, At: out, Until: back, Traffic: &traces.Traffic{Late: float64(random.IntN(9))}})
			for i, edges := range [][2]sim.Time{{start, out}, {out, back}, {back, start + step}} {
				snr := between(-8, 40)
				sink.Sample(&traces.Sample{
					Drone: drone, Start: edges[0], End: edges[1], Route: route, Cause: traces.Cause(i % 2 * (1 + random.IntN(len(traces.CauseNames)-1))), Shadowed: snr < 10,
					SNR: snr, Delivered: between(0, 1e8), Snapshot: traces.Snapshot{Position: position, ServingSNR: snr, BestSNR: between(snr, 45)},
				})
			}
		}
	}
	return recorder.Page(&scenarios.Summary{Scenario: "noise", Outcome: collector.Outcome()})
}
