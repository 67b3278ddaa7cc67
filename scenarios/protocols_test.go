package scenarios_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
)

func TestTheOuterLoopSettlesAtItsTarget(t *testing.T) {
	for _, target := range []float64{10, 1, 30} {
		for _, power := range []string{"-12dBm", "0dBm"} {
			r := fly(t, hover, "oracle", fmt.Sprintf("radio.rate={model: harq, target: %v%%}", target), "stations.bs.power="+power)
			near(t, "the share of blocks lost", 100*r.get("block_error_fraction"), target, 0.03*target)
		}
	}
	nr, harq := fly(t, hover, "oracle", "radio.rate=nr"), fly(t, hover, "oracle", "radio.rate=harq")
	near(t, "the blocks lost with a margin", harq.get("block_error_fraction"), 0, 0)
	near(t, "the throughput then", harq.get("throughput_mbps"), nr.get("throughput_mbps"), 1e-6)
}

// At −6.4 dB the lowest scheme, which needs −4.3 dB, takes two copies of every block.
func TestRetransmissionsCombineAndCostAirtimeAndDelay(t *testing.T) {
	set := []string{"radio.rate=harq", "stations.bs.power=-20dBm"}
	r := fly(t, hover, "oracle", set...)
	near(t, "the first transmissions that fail", r.get("block_error_fraction"), 1, 0)
	near(t, "the throughput", r.get("throughput_mbps"), 234.375/2, 0.01)
	near(t, "the outage without them", fly(t, hover, "oracle", with(set, "radio.rate.transmissions=1")...).get("outage_fraction"), 1, 0)
	latency := func(roundTrip string) float64 {
		return fly(t, hover, "oracle", with(set, "drones.scout.traffic={model: constant, rate: 10Mb/s}", "radio.rate.round_trip="+roundTrip)...).get("latency_p50_ms")
	}
	near(t, "the delay of one round trip", latency("2ms")-latency("0s"), 2, 0.05)
	busy := fly(t, hover, "oracle", with(set, "drones.scout.traffic={model: constant, rate: 10Mb/s}")...).get("energy_amplifiers_j") / r.get("energy_amplifiers_j")
	near(t, "the part of the airtime that 10 Mb/s take", busy, 10/(234.375/2), 0.001)
}

// crossing has a drone that flies into a tower's shadow at 0.25 s, where only a second station reaches it.
const crossing = `
duration: 2s
radio: {diffraction: false, interference: false}
city:
  buildings: [{name: tower, footprint: [[40, -5], [60, -5], [60, 15], [40, 15]], height: 80m}]
stations:
  - {name: bs, position: [0, 0, 6], facing: {elevation: 20deg}}
  - {name: east, position: [200, 0, 6], facing: {azimuth: 180deg, elevation: 20deg}}
  - {name: north, position: [100, 100, 6], facing: {azimuth: -90deg, elevation: 20deg}}
drones:
  - name: scout
    mobility: {model: path, points: [[100, -15, 40], [100, 50, 40]], speed: 10m/s}
    navigation: {level_error: 0m, height_error: 0m, interval: 1ms, delay: 0s}
    wobble: {attitude: 0deg, position: 0m}
link_failure: {t310: 500ms}
`

// handingOver serves the drone on routes in turn, each from a time on.
func handingOver(plan ...float64) script {
	return func(site *policies.Site, seen *policies.Observation) policies.Decision {
		route := 0
		for i := 0; i < len(plan) && seen.Now.Seconds() >= plan[i]; i += 2 {
			route = int(plan[i+1])
		}
		seen.Report.Position.Y = -15 + 10*seen.Now.Seconds() // as reports are lost with the link
		return aimed(site, seen, route)
	}
}

func TestAHandoverCommandCanComeTooLate(t *testing.T) {
	const inBand = "control.link=in-band"
	for _, c := range []struct {
		name          string
		at            float64
		set           []string
		outage, fails float64 // ms
	}{
		{"in time", 0.2, []string{inBand}, 50, 0},
		{"late, on an ideal link", 0.3, nil, 50 + 50, 0},
		{"late", 0.3, []string{inBand}, 500 + 10 + 50, 1}, // T310, the next period, and the recovery
		{"late, but prepared", 0.3, []string{inBand, "handoff.scheme=conditional"}, 50 + 50, 0},
		{"in time, but delayed", 0.2, []string{"control.link.delay=80ms"}, 30 + 50, 0},
		{"made before the break", 0.1, []string{inBand, "handoff.scheme=make-before-break"}, 0, 0},
		{"made a little late", 0.22, []string{"handoff.scheme=make-before-break"}, 20, 0},
	} {
		r := handingOver(c.at, 1).fly(t, crossing, c.set...)
		near(t, c.name+": the outage", 2e3*r.get("handoff_outage_fraction"), c.outage, 1e-3)
		near(t, c.name+": the handovers that were too late", r.get("handoffs_too_late"), c.fails, 0)
		near(t, c.name+": the handovers completed", r.get("handoffs_completed"), 1, 0)
	}
}

func TestInBandControlNeedsARelaysBackhaul(t *testing.T) {
	// The relay is behind a mast from 0.25 s on, and its user is sent to the donor at 0.3 s.
	leaving := script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		if seen.Drone == 1 || seen.Now.Seconds() >= 0.3 {
			return aimed(site, seen, 0)
		}
		return aimed(site, seen, 1)
	})
	for link, failures := range map[string]float64{"ideal": 0, "in-band": 1} {
		r := leaving.fly(t, backhauled, "control.link="+link, "duration=700ms", "link_failure.t310=200ms", "radio.interference=false", "stations.bs.power=20dBm",
			"stations.uav={mobility: {model: path, points: [[100, -10, 40], [100, 0, 40]], speed: 10m/s}, wobble: {attitude: 0deg, position: 0m}, power: 20dBm}",
			"city.buildings.wall.footprint=[[49.999, -3.75], [50, -3.75], [50, -1.25], [49.999, -1.25]]")
		near(t, link+": the handovers that were too late", r.get("handoffs_too_late"), failures, 0)
		near(t, link+": the handovers completed", r.get("handoffs_completed"), 1, 0)
	}
}

func TestAGimbalThatOutlivesTheControlLinkHasACaveat(t *testing.T) {
	for set, want := range map[string]int{"control.link=ideal": 0, "control.link.loss=50%": 1} {
		near(t, set+": the caveats", float64(len(fly(t, hover, "position", "duration=1ms", "stations.bs.facing.toward=scout", set).Caveats)), float64(want), 0)
	}
}

func TestLinkFailuresAreSortedByTheirHandovers(t *testing.T) {
	for metric, plan := range map[string][]float64{"handoffs_too_early": {0, 1, 0.4, 0, 1, 1}, "handoffs_wrong_cell": {0, 1, 0.4, 0, 1, 2}} {
		r := handingOver(plan...).fly(t, crossing, "control.link=in-band")
		near(t, metric, r.get(metric), 1, 0)
		near(t, "all three", r.get("handoffs_too_late")+r.get("handoffs_too_early")+r.get("handoffs_wrong_cell"), 1, 0)
	}
}

func TestASecondChainCostsAirtimeAndEnergy(t *testing.T) {
	one, two := handingOver(0.1, 1).fly(t, crossing), handingOver(0.1, 1).fly(t, crossing, "handoff.scheme=make-before-break")
	near(t, "the terminal's energy", two.get("energy_terminals_j")/one.get("energy_terminals_j"), 2, 1e-9)
	near(t, "the megabits of half the airtime for 50 ms", 2*(two.get("throughput_mbps")-one.get("throughput_mbps")), 8000*0.025, 0.1)
}

func TestAHandoverForwardsOrLosesWhatIsQueued(t *testing.T) {
	for data, want := range map[string]float64{"forward": 0, "lose": 100 * 0.05} { // what has come since the link was cut
		r := handingOver(0.3, 1).fly(t, crossing, "handoff.data="+data, "drones.scout.traffic={model: constant, rate: 100Mb/s}")
		near(t, data+": the megabits dropped", r.get("dropped_mbit"), want, 1e-3)
		near(t, data+": the megabits accounted for", r.get("delivered_mbit")+r.get("dropped_mbit")+r.get("queued_mbit"), 200, 1e-6)
	}
}

func TestABeamOfTheSameStationIsRecoveredWithoutAFailure(t *testing.T) {
	late := script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		seen.Report.Position.Y = -50 + 10*seen.Now.Seconds()
		if seen.Now.Seconds() < 3.755 {
			return aimed(site, seen, direct)
		}
		return aimed(site, seen, relayed)
	})
	outage := func(link string) float64 {
		return 4e3 * late.fly(t, pass, with(prompt, "duration=4s", "control.link="+link)...).get("handoff_outage_fraction")
	}
	near(t, "on an ideal link", outage("ideal"), 5+2, 1e-3)
	near(t, "in band", outage("{kind: in-band, beam_failure: 30ms}"), 30+2, 1e-3)
}

func TestALossyControlLinkLosesItsShareOfReports(t *testing.T) {
	reports := map[int64]bool{}
	script(func(_ *policies.Site, seen *policies.Observation) policies.Decision {
		if reports[int64(seen.Report.At)] = true; seen.Report.At > 0 {
			atLeast(t, "a report's age in ms", 1e3*(seen.Now-seen.Report.At).Seconds(), 7)
		}
		return policies.Decision{}
	}).fly(t, hover, "duration=4s", "frame=1s", "control={period: 1ms, link: {loss: 30%, delay: 7ms}}", "drones.scout.navigation={interval: 1ms, delay: 0s}")
	near(t, "the share that arrives", float64(len(reports))/4000, 0.7, 0.02)
}

func TestTrainingItsOwnBeamMakesUpForADronesCompass(t *testing.T) {
	snr := func(set ...string) float64 {
		return fly(t, hover, "oracle", with(set, "drones.scout.count=20", "duration=2s", "frame=20ms")...).get("snr_db")
	}
	const compass = "drones.scout.navigation.heading_error=8deg"
	ideal := snr()
	atLeast(t, "the dB lost to 8°", ideal-snr(compass), 3)
	atMost(t, "with training", ideal-snr(compass, "drones.scout.beam_training=true"), 0.6)
	// Nine beams of yaw and three of pitch.
	r := fly(t, hover, "oracle", compass, "drones.scout.beam_training.period=10ms")
	near(t, "its airtime", r.get("overhead_fraction"), 12*8.9e-6/10e-3, 2e-4)
}

func TestEveryLinkPolicyRecoversUnderEveryScheme(t *testing.T) {
	for _, link := range builtIn(policies.Links.Names()) {
		for _, scheme := range []string{"break-before-make", "conditional", "make-before-break"} {
			r := fly(t, crossing, link, "control.link={kind: in-band, loss: 1%}", "handoff.scheme="+scheme, "radio.rate=harq", "frame=5ms", "stations.north.remove=true", "stations.east.power=5dBm")
			if outage := r.get("outage_fraction"); outage > 0.4 || math.IsNaN(r.get("block_error_fraction")) {
				t.Errorf("%s has an outage of %.2f under %s", link, outage, scheme)
			}
		}
	}
}

func TestProtocolsThatCantMatterAreRefused(t *testing.T) {
	for want, set := range map[string]string{
		"no command can fail": "handoff.scheme=conditional", "all data waits at one station": "handoff.data=lose", "beam_failure: has no effect": "control.link.beam_failure=1s",
	} {
		if _, err := tryLoad(t, pass, set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", set, err, want)
		}
	}
}
