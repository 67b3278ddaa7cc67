package entities_test

import (
	"flag"
	"math"
	"testing"

	"github.com/skybeam-sim/skybeam/entities/link"
	_ "github.com/skybeam-sim/skybeam/policies/track"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

var whole = flag.Bool("whole", false, "holds the whole of swarm to its plain twin, and not a small part")

// The twin evaluates each link at the frame's own instant, and traces every interferer.
func TestInterpolatedLinksKeepWithinTheTolerance(t *testing.T) {
	for name, set := range map[string][]string{
		"as it is":     nil,
		"fast":         {"drones.drone.mobility.speed=30m/s", "drones.drone.wobble={attitude: 5deg, period: 400ms}", "drones.drone.array={columns: 16, rows: 16}"},
		"hard shadows": {"radio.diffraction=false", "radio.tolerance=0.01dB", "drones.drone.mobility.min=[-160, -160, 20]"},
		"loud":         {"radio.carrier=60GHz", "radio.tolerance=0.5dB", "stations.centre.rf_chains=2"},
	} {
		t.Run(name, func(t *testing.T) {
			if !*whole {
				set = append(set, "drones.drone.count=128", "duration=350ms")
			}
			scenario, err := scenarios.Load("swarm", scenarios.Changes{Set: set})
			if err != nil {
				t.Fatal(err)
			}
			snr, rise, changed := worstErrors(t, scenario)
			t.Logf("%.0f%% are interpolated; errors reach %.4f dB of SNR and %.4f dB of interference", 100*changed, snr, rise)
			if tolerance := float64(scenario.Radio.Tolerance); snr > tolerance || rise > tolerance || changed < 0.1 {
				t.Errorf("want a tenth or more, within %v dB", tolerance)
			}
		})
	}
}

// worstErrors returns those of a run's links in dB, and the share of the links whose SNR is not their twin's.
func worstErrors(t *testing.T, scenario *scenarios.Scenario) (snr, rise, changed float64) {
	var kernel sim.Kernel
	flight, err := scenario.Start(scenarios.Trial{Seed: 3}, &kernel)
	if err != nil {
		t.Fatal(err)
	}
	plant := flight.Network().Plant()
	w, tolerance := plant.Scratch.World, scenario.Radio.Tolerance
	w.Radio.Tolerance = 0 // only while the medium reads it, so that both evaluate the same frequencies
	medium := link.NewMedium(w, plant.Scratch.Model)
	w.Radio.Tolerance, medium.Scheduled = tolerance, plant.Scratch.Scheduled
	plain, count := medium.NewScratch(), 0.0
	apart := func(a, b float64) float64 { return math.Abs(float64(units.Decibels(a / b))) }
	for frame := range int(scenario.Duration / scenario.Frame) {
		now := sim.Time(frame) * scenario.Frame
		kernel.RunUntil(now + 1)
		const every = 5
		for i := frame % every; i < len(plant.Connections); i += every {
			l := &plant.Connections[i].Link
			if !l.OnAir() || l.Group.FrontEnd.Multiplexes() {
				continue
			}
			twin := &link.Link{Terminal: l.Terminal, Config: l.Config, Group: l.Group}
			twin.Attach(l.Route)
			plain.Evaluate(&link.Group{Links: []*link.Link{twin}, FrontEnd: link.SingleBeam{}}, now)
			if count++; l.SNR != twin.SNR {
				snr, changed = max(snr, apart(l.SNR, twin.SNR)), changed+1
			}
			if l.Rise > 0 && twin.Rise > 0 {
				rise = max(rise, apart(l.Rise, twin.Rise))
			}
		}
	}
	return snr, rise, changed / count
}
