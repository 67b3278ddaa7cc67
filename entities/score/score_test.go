package score_test

import (
	"fmt"
	"testing"

	"github.com/skybeam-sim/skybeam/entities/internal/fixture"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

func TestEachOutageHasItsCause(t *testing.T) {
	astray := func(route int) fixture.Script {
		return func(site *policies.Site, seen *policies.Observation) policies.Decision {
			if fixture.Between(seen, 100, 200) {
				return policies.Decision{Use: true, Beam: policies.Beam{Route: route}}
			}
			return fixture.Aimed(site, seen, fixture.Direct)
		}
	}
	fixture.Near(t, "a wrong beam", fixture.Fly(fixture.Plan(), astray(fixture.Direct)).Milliseconds(traces.Misaligned), 100, 1e-9)
	fixture.Near(t, "a handover to a wrong beam, and back", fixture.Fly(fixture.Plan(), astray(fixture.Relayed)).Milliseconds(traces.Switching), 102, 1e-9)
	fixture.Near(t, "too little power", fixture.Fly(fixture.Plan("stations.bs.power=-30dBm"), fixture.On(fixture.Direct)).Milliseconds(traces.NoPath), 1000, 1e-9)

	// The drone crosses the surface's plane after 500 ms, and stays on its route.
	behind := fixture.Plan("stations.bs.power=70dBm", "drones.scout.navigation={interval: 1ms, delay: 0s}", "control.period=1ms", "surfaces.ris.array={columns: 16, rows: 16}",
		"drones.scout.mobility={model: path, points: [[100, 5, 40], [100, 15, 40]], speed: 10m/s}")
	fixture.Near(t, "a route that is cut", fixture.Fly(behind, fixture.On(fixture.Relayed)).Milliseconds(traces.Blocked), 500, 1)
}

func TestSamplesTileTheRunAndEndAtEachPeriod(t *testing.T) {
	var at sim.Time
	for _, s := range fixture.Fly(fixture.Plan(), fixture.On(fixture.Direct)).Samples {
		if s.Start != at || s.End <= s.Start || s.End-s.Start > traces.SamplePeriod {
			t.Fatalf("after %v comes a sample from %v to %v", at, s.Start, s.End)
		}
		at = s.End
	}
	fixture.Near(t, "the last one's end", at.Seconds(), 1, 0)
}

func TestOnlyTheBestBeamIsCountedAsBest(t *testing.T) {
	everyFifthOff := fixture.Script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		decision := fixture.Aimed(site, seen, fixture.Direct)
		if seen.Now%(100*sim.Millisecond) == 0 {
			decision.Beam.Index++
		}
		return decision
	})
	r := fixture.Fly(fixture.Plan(), everyFifthOff)
	fixture.Near(t, "best beams", r.Sum(func(s *traces.Sample) float64 { return float64(s.BestBeams) }), 40, 0)
	fixture.Near(t, "the others", r.Sum(func(s *traces.Sample) float64 { return float64(s.OtherBeams) }), 10, 0)
}

func TestTheSearchFindsTheBestOfAllBeams(t *testing.T) {
	plan := fixture.Plan("radio={channel: saleh-valenzuela, subcarriers: 16}", "stations.bs.array={columns: 8, rows: 4}", "drones.scout.count=20",
		"drones.scout.mobility={model: random-waypoint, min: [50, -50, 10], max: [100, 0, 80]}")
	search := score.NewSearch(link.NewMedium(world.New(plan.World(), 1), plan.LinkModel()).NewScratch())
	r := search.World.Routes[fixture.Direct]
	for _, terminal := range search.World.Terminals {
		most := 0.0
		for index := range r.Last.Codebooks[0].Len() {
			most = max(most, search.TrialGain(terminal, r, new(link.ConfigOf(r, policies.Beam{Index: index}, 0)), 0))
		}
		_, snr := search.BestBeam(terminal, r, 0)
		fixture.Near(t, "the search's SNR over the best", snr/(most*terminal.SNRPerGain(r.Station)), 1, 1e-3)
	}
}

func TestTheSearchDoesNotGiveUpOnAnSNRThatItCouldReach(t *testing.T) {
	for _, channel := range []string{"cdl-a", "cdl-b", "{model: 3gpp-umi, line_of_sight: never}"} {
		plan := fixture.Plan("radio.channel="+channel, "drones.scout.count=100", "drones.scout.mobility={model: random-waypoint, min: [50, -50, 10], max: [100, 0, 80]}")
		search := score.NewSearch(link.NewMedium(world.New(plan.World(), 1), plan.LinkModel()).NewScratch())
		for _, terminal := range search.World.Terminals {
			for _, r := range search.World.Routes {
				_, best := search.BestBeam(terminal, r, 0)
				if _, got := score.GoodBeam(search, terminal, r, 0.99*best, 0); got < 0.99*best {
					t.Errorf("%s, route %d: it gives up at %.3g of the best SNR", channel, r.Index, got/best)
				}
			}
		}
	}
}

// 0.1 W at an efficiency of 10%; a chain of 0.3 W with converters of 0.25 W; 21 mW a shifter; half of 16,384 diodes at 12 mW.
func TestEnergyByComponent(t *testing.T) {
	r := fixture.Fly(fixture.Plan("handoff.within_station=0s", "surfaces.ris.switch_time=0s"), fixture.On(fixture.Relayed))
	for component, want := range map[traces.Component]float64{
		traces.Amplifiers: 1, traces.Chains: 0.55, traces.Shifters: 1024 * 0.021, traces.Diodes: 8192 * 0.012, traces.Controllers: 4.8, traces.Terminal: 0.55 + 64*0.021,
	} {
		fixture.Near(t, fmt.Sprint("component ", component), r.Sum(func(s *traces.Sample) float64 { return s.Energy[component] }), want, 1e-9)
	}
}
