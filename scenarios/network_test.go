package scenarios_test

import (
	"math"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/policies"
)

// twoCells is two stations face to face, 200 m apart, each with drones of its own.
const twoCells = `
duration: 1s
stations:
  - {name: west, position: [0, 0, 30]}
  - {name: east, position: [200, 0, 30], facing: {azimuth: 180deg}}
surfaces:
  - {name: ris, position: [100, 60, 60], facing: {azimuth: -90deg, elevation: -15deg}}
drones:
  - name: near
    count: 2
    mobility: {model: random-waypoint, min: [40, -20, 30], max: [90, 20, 50]}
  - name: far
    count: 2
    mobility: {model: random-waypoint, min: [110, -20, 30], max: [160, 20, 50]}
`

// inLine adds a second cell behind the hovering drone's, whose station shines down the same line.
var inLine = []string{
	"stations=[{name: bs, position: [0, 0, 40]}, {name: behind, position: [-100, 0, 40]}]",
	"drones.scout.count=2", "handoff.within_station=0s",
}

// ownCell serves each drone from the station of its own number.
var ownCell = script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
	return aimed(site, seen, seen.Drone)
})

// Main lobe to main lobe, the station twice as far is 6.02 dB weaker.
func TestInterferenceComesThroughTheRealBeams(t *testing.T) {
	const snr = 2298.3 // 33.614 dB
	r := ownCell.fly(t, hover, inLine...)
	near(t, "the near cell's SINR", r.ofDrone(0, "sinr_db"), 10*math.Log10(snr/(1+snr/4)), 0.05)
	near(t, "the far cell's SINR", r.ofDrone(1, "sinr_db"), 10*math.Log10(snr/4/(1+snr)), 0.05)
	near(t, "the near cell's SNR", r.ofDrone(0, "snr_db"), 33.614, 0.002)

	apart := ownCell.fly(t, hover, append(inLine, "radio.interference=false")...)
	near(t, "the SINR on separate bands", apart.ofDrone(0, "sinr_db"), 33.614, 0.002)

	drowned := ownCell.fly(t, hover, append(inLine, "stations.bs.power=30dBm", "duration=900ms")...)
	near(t, "the outage by interference", drowned.ofDrone(1, "outage_interference_fraction"), 1, 0.002)

	idle := ownCell.fly(t, hover, append(inLine, "drones.scout.traffic={model: constant, rate: 1kb/s}")...)
	near(t, "the SINR beside an idle cell", idle.ofDrone(0, "sinr_db"), 33.614, 0.05)
}

// A station 36.87° off the drone's boresight comes in through the factor sin(8x)/(8·sin x), x = 0.3π, and cos θ = 0.8.
func TestInterferenceThroughASidelobe(t *testing.T) {
	const snr = 2298.3
	r := ownCell.fly(t, hover, append(inLine, "stations.behind={position: [20, 60, 40], facing: {azimuth: -36.8699deg}}")...)
	factor := math.Sin(8*0.3*math.Pi) / (8 * math.Sin(0.3*math.Pi))
	near(t, "the SINR", r.ofDrone(0, "sinr_db"), 10*math.Log10(snr/(1+snr*0.8*factor*factor)), 0.05)
}

func TestTheUplinkUsesTheDronesPowerAndTheStationsNoise(t *testing.T) {
	uplink := []string{"radio.direction=uplink", "drones.scout.power=5dBm", "stations.bs.noise_figure=7dB"}
	for _, link := range []string{"oracle", "track"} {
		near(t, link+"'s SNR", fly(t, hover, link, uplink...).get("snr_db"), 33.614-15+3, 0.1)
	}
	// Both drones are at one spot, so each station hears the other's as loud as its own.
	crowded := ownCell.fly(t, hover, append(uplink, inLine...)...)
	near(t, "the SINR", crowded.ofDrone(0, "sinr_db"), 10*math.Log10(145/146.0), 0.05)
}

func TestAHandoffBetweenStationsInterruptsForLongerAndMovesTheShare(t *testing.T) {
	r := script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		if seen.Drone == 1 && between(seen.Now, 0.5, 1) {
			return aimed(site, seen, 1)
		}
		return aimed(site, seen, 0)
	}).fly(t, hover, append(inLine, "radio.interference=false")...)
	near(t, "the mover's switching", r.ofDrone(1, "outage_switching_fraction"), 0.05, 1e-12)
	near(t, "the other's throughput", r.ofDrone(0, "throughput_mbps"), (4000+8000)/2, 1e-6)
	near(t, "the handoffs", r.get("handoffs_completed"), 1, 0)
}

func TestLendingPassesOnWhatADroneCannotUse(t *testing.T) {
	three := `
extends: downtown
duration: 2s
city: {buildings: []}
surfaces: []
drones:
  - {name: drone, remove: true}
  - {name: busy, mobility: {model: fixed, position: [50, 0, 33]}}
  - {name: light, mobility: {model: fixed, position: [50, 10, 33]}, traffic: {model: constant, rate: 800Mb/s}}
  - {name: lost, mobility: {model: fixed, position: [-50, 0, 6]}}
`
	near(t, "an owned share", fly(t, three, "oracle").ofDrone(0, "throughput_mbps"), 8000.0/3, 1e-6)
	for _, scheduler := range []string{"round-robin", "proportional-fair"} {
		r := fly(t, three, "oracle", "stations.bs.scheduler="+scheduler)
		near(t, scheduler+": the busy drone", r.ofDrone(0, "throughput_mbps"), 7200, 8)
		near(t, scheduler+": the light one", r.ofDrone(1, "throughput_mbps"), 800, 8)
		probed := fly(t, three, "track", "stations.bs.scheduler="+scheduler)
		near(t, scheduler+": all airtime", 3*probed.get("throughput_mbps")/8000+probed.get("overhead_fraction"), 1, 0.003)
	}
}

// On steady channels both schedulers give equal time; on fading ones proportional fair gains by serving each at its peaks.
func TestProportionalFairRidesTheFading(t *testing.T) {
	set := []string{"drones.scout.count=4", "stations.bs.power=0dBm", "radio.subcarriers=1"}
	fading := append([]string{"radio.channel={model: saleh-valenzuela, k_factor: -20dB, redraw: 10ms, delay_spread: 0s, " +
		"departure_sector: {azimuth: 0deg, elevation: 0deg}, arrival_sector: {azimuth: 0deg, elevation: 0deg}}", "stations.bs.power=-20dBm"}, set[0], set[2])
	under := func(scheduler string, set []string) float64 {
		return fly(t, hover, "oracle", append(set, "stations.bs.scheduler="+scheduler)...).get("throughput_mbps")
	}
	near(t, "the gain without fading", under("proportional-fair", set)/under("round-robin", set), 1, 1e-6)
	atLeast(t, "the gain with it", under("proportional-fair", fading)/under("round-robin", fading), 1.25)
}

func TestEVMCapsTheSINR(t *testing.T) {
	r := fly(t, hover, "oracle", "radio.evm=10%")
	near(t, "the SINR", r.get("sinr_db"), -10*math.Log10(1/2298.3+0.01), 0.001)
	near(t, "the SNR", r.get("snr_db"), 33.614, 0.002)
}

func TestALinkUnderARateTablesFirstStepIsInOutage(t *testing.T) {
	table := writeFile(t, t.TempDir(), "rates.csv", "snr_db,efficiency\n10,1\n30,5\n")
	at := func(power string) result {
		return fly(t, hover, "oracle", "radio.rate={model: table, file: "+table+"}", "stations.bs.power="+power)
	}
	near(t, "the rate at 33.6 dB", at("20dBm").get("throughput_mbps"), 5000, 1e-6)
	near(t, "the rate at 13.6 dB", at("0dBm").get("throughput_mbps"), 1000, 1e-6)
	near(t, "no_path at 8.6 dB", at("-5dBm").get("outage_no_path_fraction"), 1, 0)
}

// Two drones in each other's nulls are served at once, each with half the power.
func TestSeveralRFChainsServeSeveralDronesAtOnce(t *testing.T) {
	pair := hover + `
  - name: other
    mobility: {model: fixed, position: [96.824584, 25, 40]}
    navigation: {level_error: 0m, height_error: 0m}
    wobble: {attitude: 0deg, position: 0m}
`
	for _, digital := range []string{"regularised", "water-filling"} {
		r := fly(t, pair, "oracle", "stations.bs.rf_chains=2", "stations.bs.digital="+digital)
		near(t, digital+"'s SINR", r.ofDrone(0, "sinr_db"), 33.614-3.01, 0.15)
	}
	near(t, "the SINR of equal powers", fly(t, pair, "oracle", "stations.bs.rf_chains=2").ofDrone(0, "sinr_db"), 33.614-3.010, 0.005)
	r := fly(t, pair, "oracle", "stations.bs.rf_chains=2", "stations.bs.digital=zero-forcing")
	near(t, "zero forcing's SINR", r.ofDrone(0, "sinr_db"), 33.614-10*math.Log10(1+1/0.968246), 0.005)
	near(t, "the throughput of each, less two pilots in 160 ms", r.get("throughput_mbps"), 8000*(1-2e-6/0.16), 1e-6)

	mistaken := fly(t, pair, "oracle", "stations.bs={rf_chains: 2, digital: zero-forcing, estimation_error: -10dB}")
	near(t, "the SINR with estimates 10 dB clean", mistaken.get("sinr_db"), 13+2.5, 1) // the mean of dB of an exponential leak is 2.5 dB higher
}

func TestTwoUsersAtOneSpotGiveNoNaN(t *testing.T) {
	for _, frontEnd := range []string{"phased-array", "ris-hybrid"} {
		for _, precoder := range builtIn(policies.Precoders.Names()) {
			if precoder == "dl-mdc-paper" { // it serves the paper's sizes only
				continue
			}
			r := fly(t, hover+"policies: {precoder: "+precoder+"}", "oracle", "duration=20ms", "drones.scout.count=2", "control.latency=0s",
				"stations.bs={rf_chains: 2, power: 50dBm, array: {columns: 4, rows: 4}, front_end: "+frontEnd+"}")
			if sum := r.get("throughput_mbps") + r.get("sinr_db"); !(sum > 0) || math.IsInf(sum, 0) {
				t.Errorf("%s under %s: %v Mb/s at %v dB", frontEnd, precoder, r.get("throughput_mbps"), r.get("sinr_db"))
			}
			near(t, "the first's throughput against the second's", r.ofDrone(0, "throughput_mbps")/r.ofDrone(1, "throughput_mbps"), 1, 1e-9)
			atMost(t, "the throughput of each, as they take turns", r.get("throughput_mbps"), 4000)
		}
	}
}

// All of a ris-hybrid on one drone at broadside is an ideal array less its loss: the feed makes no power.
func TestAHybridStationKeepsToItsLinkBudget(t *testing.T) {
	r := fly(t, hover, "oracle", "stations.bs={front_end: ris-hybrid, loss: 2dB}")
	near(t, "the SNR", r.get("snr_db"), 33.614-2, 0.01)
	// Ten soundings of 256 patterns and pilots of 1 µs, ten switches with a pilot after each, and a pilot each 160 ms of the rest.
	soundings := 10 * (256*2e-6 + 2e-6)
	near(t, "the overhead", r.get("overhead_fraction"), soundings+(1-soundings)*1e-6/0.16, 1e-9)
}

// Antenna selection gives each of four chains' power to one element, where all 1,024 would gain 256 times as much.
func TestAntennaSelectionKeepsItsPower(t *testing.T) {
	r := fly(t, hover, "oracle", "stations.bs={front_end: ris-hybrid, loss: 0dB}", "policies.precoder=antenna-selection", "duration=10s", "frame=100ms")
	near(t, "the SNR", r.get("snr_db"), 33.614-24.082, 0.02)
}

func TestPrecodersInTheLoop(t *testing.T) {
	small := []string{"duration=500ms", "stations.bs.array={columns: 4, rows: 4}", "stations.bs.power=35dBm"}
	under := func(precoder string, set ...string) result {
		return fly(t, "hybrid", "track", append(set, "policies.precoder="+precoder)...)
	}
	optimum := under("exhaustive", small...).get("throughput_mbps")
	near(t, "ceo against exhaustive at N = 16", under("ceo", small...).get("throughput_mbps")/optimum, 1, 0.03)
	atMost(t, "random against exhaustive", under("random", small...).get("throughput_mbps")/optimum, 0.75)

	floor := under("random", "duration=500ms").get("throughput_mbps")
	for _, precoder := range []string{"ceo", "dl-mdc", "matched", "refine"} {
		atLeast(t, precoder+" against random", under(precoder, "duration=500ms").get("throughput_mbps")/floor, 1.5)
	}
	atMost(t, "ceo on a slow controller against a quick one", under("ceo", "duration=2s", "control.speed=20MFLOP/s").get("throughput_mbps")/
		under("refine", "duration=2s").get("throughput_mbps"), 0.9)
}

func TestEnergyByComponent(t *testing.T) {
	phased := fly(t, hover, "oracle", "stations.bs.rf_chains=4") // 0.1 W radiated for a second, at an efficiency of 10%
	for name, joules := range map[string]float64{
		"amplifiers": 1, "chains": 4 * 0.55, "shifters": 4 * 1024 * 0.021, "diodes": 0, "controllers": 0, "terminals": 0.55 + 64*0.021,
	} {
		near(t, name, phased.get("energy_"+name+"_j"), joules, 1e-9)
	}
	near(t, "the total", phased.get("energy_j"), 1+2.2+86.016+1.894, 1e-9)
	near(t, "the bits for a joule", phased.get("bits_per_joule"), 8e9*(1-1e-6/0.16)/91.11, 1)

	hybrid := fly(t, hover, "oracle", "stations.bs.front_end=ris-hybrid")
	near(t, "a hybrid's diodes", hybrid.get("energy_diodes_j"), 1024*0.012/2, 1e-9)
	near(t, "its controller", hybrid.get("energy_controllers_j"), 4.8, 1e-9)
	near(t, "its shifters", hybrid.get("energy_shifters_j"), 0, 0)

	relay := fly(t, pass, "oracle", "energy.element=rf-switch")
	near(t, "a relay's switches, over 2.5 s of use", relay.get("energy_diodes_j"), 2.5*16384*0.0005, 1e-6)
}

// Zeng, Xu and Zhang's rotorcraft hovers on 79.86 + 88.63 W, and needs least, 126 W, at 10.2 m/s.
func TestPropulsionFollowsItsPaper(t *testing.T) {
	near(t, "hovering", fly(t, hover, "oracle").get("energy_propulsion_j"), 168.49, 0.05)
	near(t, "at 10.2 m/s", fly(t, pass, "oracle", "duration=1s", "drones.scout.mobility.speed=10.2m/s", "surfaces=[]").get("energy_propulsion_j"), 126, 0.1)
}

const everything = twoCells + `
radio: {channel: saleh-valenzuela, reflections: true, evm: 3%, rate: nr, bandwidth: 10GHz, subcarriers: 64}
weather: {rain: 5mm/h, fog: 0.05g/m3, humidity: 80%}
city: {generate: {size: 300m, centre: [100, 0]}}
blockers:
  - {name: van, count: 3, mobility: {model: gauss-markov, min: [10, -20, 25], max: [190, 20, 50]}}
`

func TestARunWithEveryModelOnGivesTheSameBytesTwice(t *testing.T) {
	set := []string{
		"duration=300ms", "stations.west={front_end: ris-hybrid, estimation_error: -25dB, digital: regularised, power: 30dBm}",
		"stations.east={rf_chains: 2, scheduler: proportional-fair}", "drones.far.traffic=video", "control.period=coherence",
		"surfaces.ris.mobility={model: path, points: [[100, 60, 60], [110, 60, 70]], speed: 2m/s}", "policies.precoder=dl-mdc",
	}
	first := fly(t, everything, "gru", set...)
	if !sameBytes(t, first, fly(t, everything, "gru", set...)) {
		t.Error("two runs differ")
	}
	atLeast(t, "the worst drone's throughput", first.get("worst_throughput_mbps"), 10)
}

func TestEveryChannelServesBothFrontEnds(t *testing.T) {
	for _, model := range channel.Models.Names() {
		if model == "ray-traced" { // it needs files; cli/testdata/script/traced.txtar has them
			continue
		}
		for _, frontEnd := range []string{"phased-array", "ris-hybrid"} {
			r := fly(t, hover, "track", "duration=30ms", "frame=5ms", "radio={subcarriers: 32, channel: "+model+"}", "drones.scout.count=2",
				"stations.bs={power: 50dBm, array: {columns: 8, rows: 8}, front_end: "+frontEnd+"}")
			atLeast(t, model+" through "+frontEnd, r.get("throughput_mbps"), 100)
			if outside := strings.HasPrefix(model, "3gpp") || strings.HasPrefix(model, "cdl"); outside != (len(r.Caveats) > 0) {
				t.Errorf("%s at 200 GHz has the caveats %q", model, r.Caveats)
			}
		}
	}
}

// With no tolerance, every interferer is evaluated.
func TestLeavingOutFaintInterferersStaysWithinTheTolerance(t *testing.T) {
	for _, direction := range []string{"downlink", "uplink"} {
		set := []string{"duration=30ms", "drones.drone.count=60", "radio={bandwidth: 10kHz, subcarriers: 1, direction: " + direction + "}"}
		quick, plain := fly(t, "swarm", "oracle", set...), fly(t, "swarm", "oracle", append(set, "radio.tolerance=0dB")...)
		atLeast(t, "what interference takes", plain.get("snr_db")-plain.get("sinr_db"), 0.1)
		for i := range plain.Drones {
			near(t, "the SINR", quick.ofDrone(i, "sinr_db"), plain.ofDrone(i, "sinr_db"), 0.05)
		}
	}
}
