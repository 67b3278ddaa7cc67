package scenarios_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/traces"
)

// backhauled has a station, a relay 100 m along its boresight, and a user 100 m further on, whom only the relay reaches.
const backhauled = `
duration: 1s
weather: {gases: false}
radio: {squint: false, near_field: false, diffraction: false, rate: {model: shannon, gap: 0dB}}
city:
  buildings: [{name: wall, footprint: [[40, 5], [50, 5], [50, 95], [40, 95]], height: 80m}]
stations:
  - {name: bs, position: [0, 0, 40], power: -10dBm}
  - {name: uav, position: [100, 0, 40], facing: {azimuth: 90deg}, power: -5dBm, backhaul: {station: bs, buffer: 10kB}}
users:
  - name: walker
    mobility: {model: fixed, position: [100, 100, 40]}
    navigation: {level_error: 0m, height_error: 0m}
    wobble: {attitude: 0deg, position: 0m}
`

// shannon returns the Mb/s of 1 GHz over 100 m at 200 GHz, by Friis, between 32 × 32 cosine elements and a square of them.
func shannon(dBm, side float64) float64 {
	const loss, noise = 118.468, -73.975
	return 1e3 * min(8, math.Log2(1+math.Pi*math.Pi*1024*side*side*math.Pow(10, (dBm-loss-noise)/10)))
}

func TestARelayCarriesTheHalfDuplexRate(t *testing.T) {
	harmonic := func(a, b float64) float64 { return a * b / (a + b) }
	backhaul, access := shannon(-10, 32), shannon(-5, 8)
	more := map[string]string{
		"a donor with nine of its own": "users: [{name: near, count: 9, mobility: {model: fixed, position: [30, -10, 40]}}]",
		"two relays": `
stations: [{name: far, position: [100, 100, 40], power: 20dBm, backhaul: {station: uav, buffer: 10kB}}]
city: {buildings: [{name: low, footprint: [[140, -50], [150, -50], [150, 80], [140, 80]], height: 80m}]}`,
	}
	for _, c := range []struct {
		name string
		set  []string
		want float64
	}{
		{"unequal hops", nil, harmonic(backhaul, access)},
		{"equal hops", []string{"stations.bs.power=30dBm", "stations.uav.power=30dBm"}, 4000},
		{"a long frame", []string{"frame=10ms", "duration=10s"}, harmonic(backhaul, access)},
		{"no buffer", []string{"stations.uav.backhaul.buffer=0B"}, harmonic(backhaul, access)},
		{"three users", []string{"users.walker.count=3"}, harmonic(backhaul, access) / 3},
		{"round robin", []string{"users.walker.count=3", "stations.uav.scheduler=round-robin", "stations.bs.scheduler=round-robin"}, harmonic(backhaul, access) / 3},
		{"uplink", []string{"radio.direction=uplink", "users.walker.power=-2dBm"}, harmonic(shannon(-5, 32), shannon(-2, 8))},
		{"a flow against the radio", []string{"users.walker={power: -15dBm, traffic: {model: full-buffer, direction: uplink}}"}, harmonic(shannon(-5, 32), shannon(-15, 8))},
		{"an ideal backhaul", []string{"stations.uav.backhaul=null"}, access},
		{"a donor with nine of its own", []string{"radio.interference=false"}, backhaul / 10},
		{"two relays", []string{"users.walker.mobility.position=[200, 100, 40]", "radio.interference=false"}, harmonic(backhaul, shannon(-5, 32))},
	} {
		r := fly(t, extended(t, backhauled, more[c.name]), "oracle", c.set...)
		got, _ := r.Users[0].Metrics.Get("throughput_mbps")
		near(t, c.name+": the throughput", got, c.want, 0.01*c.want)
	}
}

func TestALightLoadTakesOnlyItsOwnAirtimeFromARelayThatLends(t *testing.T) {
	const light = "users: [{name: light, traffic: {model: constant, rate: 1Mb/s}, mobility: {model: fixed, position: %s}}]"
	for _, set := range [][]string{nil, {"radio.direction=uplink", "users.walker.power=-5dBm"}} {
		set = with(set, "duration=300ms", "radio.interference=false", "stations.uav.scheduler=round-robin", "stations.bs.scheduler=round-robin")
		want := fly(t, backhauled, "oracle", set...).get("throughput_mbps")
		for _, position := range []string{"[100, 100, 40]", "[30, -10, 40]"} { // at the relay, and at its donor
			got, _ := fly(t, extended(t, backhauled, fmt.Sprintf(light, position)), "oracle", set...).Users[0].Metrics.Get("throughput_mbps")
			near(t, fmt.Sprint("the throughput beside it at ", position, set), got, want, 0.01*want)
		}
		// Half of the donor's airtime is more than the backhaul needs.
		got, _ := fly(t, extended(t, backhauled, "users: [{name: busy, mobility: {model: fixed, position: [30, -10, 40]}}]"), "oracle", set...).Users[0].Metrics.Get("throughput_mbps")
		near(t, fmt.Sprint("the throughput beside a busy one ", set), got, want, 0.01*want)
	}
}

// A direct link shares its station with the idle backhaul's probes, unless their airtime is lent.
func TestTheOracleWeighsARelayAgainstADirectLink(t *testing.T) {
	open := []string{"duration=100ms", "city.buildings=[]", "radio.interference=false", "stations.uav.power=30dBm"}
	alone := fly(t, backhauled, "oracle", with(open, "stations.bs.power=4dBm", "stations.uav.remove=true")...).get("throughput_mbps")
	near(t, "the direct link alone, between 4 and 4.4 Gb/s", alone, 4200, 190)
	for scheduler, want := range map[string]float64{"owned": 4000, "round-robin": alone} {
		r := fly(t, backhauled, "oracle", with(open, "stations.bs.power=4dBm", "stations.bs.scheduler="+scheduler)...)
		near(t, scheduler+": the throughput", r.get("throughput_mbps"), want, 0.005*want)
		near(t, scheduler+": the handovers", r.get("handoffs"), 0, 0)
	}
}

func TestTheOracleFollowsABackhaulBetweenFrames(t *testing.T) {
	near(t, "the outage at first", fly(t, backhauled, "oracle", "frame=100ms").get("outage_fraction"), 0, 0)
	// The relay is behind a mast from 0.25 s to 0.75 s, and a weak direct link stands by.
	r := fly(t, backhauled, "oracle", "frame=100ms", "radio.interference=false", "stations.bs.power=0dBm", "stations.uav.power=20dBm",
		"stations.uav={mobility: {model: path, points: [[100, -10, 40], [100, 0, 40]], speed: 10m/s}, wobble: {attitude: 0deg, position: 0m}}",
		"city.buildings.wall.footprint=[[49.999, -3.75], [50, -3.75], [50, -1.25], [49.999, -1.25]]")
	near(t, "the handovers", r.get("handoffs"), 2, 0)
	near(t, "the outage", r.get("outage_fraction"), 0, 0)
}

func TestTheOraclesCaveatOfRelaysNeedsAChoice(t *testing.T) {
	for set, want := range map[string]bool{"city.buildings.wall.height=80m": false, "city.buildings.wall.height=1m": true} {
		r := fly(t, backhauled, "oracle", "duration=10ms", "users.walker.count=2", set)
		if got := strings.Contains(strings.Join(r.Caveats, " "), "at a relay"); got != want {
			t.Errorf("%s gives the caveats %q", set, r.Caveats)
		}
	}
}

func TestABlockedBackhaulIsItsUsersOutage(t *testing.T) {
	// The relay is behind a mast from 0.25 s to 0.75 s.
	crossing := []string{
		"stations.uav={mobility: {model: path, points: [[100, -10, 40], [100, 0, 40]], speed: 10m/s}, wobble: {attitude: 0deg, position: 0m}}",
	}
	backhauled := extended(t, backhauled, "city: {buildings: [{name: mast, footprint: [[49.999, -3.75], [50, -3.75], [50, -1.25], [49.999, -1.25]], height: 80m}]}")
	r := fly(t, backhauled, "oracle", crossing...)
	near(t, "the time with no path", r.get("outage_no_path_fraction"), 0.5, 0.003)
	own, _ := r.Backhauls[0].Metrics.Get("outage_no_path_fraction")
	near(t, "that of the backhaul", own, 0.5, 0.003)
	near(t, "the user's time in shadow", r.get("shadowed_fraction"), 1, 0)
	atMost(t, "its mean SNR", r.get("snr_db"), 9)

	// A queue at the relay bridges the gap for as long as it lasts, which is all that it adds.
	deep := fly(t, backhauled, "oracle", with(crossing, "stations.uav.backhaul.buffer=5MB", "duration=700ms")...)
	shallow := fly(t, backhauled, "oracle", with(crossing, "duration=700ms")...)
	atLeast(t, "the megabits that a queue adds", 0.7*(deep.get("throughput_mbps")-shallow.get("throughput_mbps")), 20)
	atMost(t, "the megabits that a queue adds", 0.7*(deep.get("throughput_mbps")-shallow.get("throughput_mbps")), 40)
}

func TestARelayWithoutItsBackhaulSendsItsUsersElsewhere(t *testing.T) {
	r := fly(t, backhauled, "track", "duration=2s", "link_failure.t310=200ms", "stations.uav.power=20dBm", "stations.bs.power=15dBm",
		"stations.uav.mobility={model: path, points: [[100, -10, 40], [100, -2, 40]], speed: 10m/s}", "users.walker.mobility.position=[100, 5, 40]",
		"city.buildings.wall.footprint=[[49, -1.5], [50, -1.5], [50, -0.5], [49, -0.5]]")
	near(t, "the link failures", r.get("link_failures"), 1, 0)
	near(t, "the seconds of handoff outage", 2*r.get("handoff_outage_fraction"), 0.3, 0.07)
}

func TestNoOtherStationTakesABackhaul(t *testing.T) {
	r := script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		if drone := site.Drones[seen.Drone]; drone.Backhaul == drone.User {
			t.Errorf("%+v is neither a user nor a backhaul", drone)
		}
		return aimed(site, seen, 1)
	}).fly(t, backhauled)
	near(t, "the throughput", r.get("throughput_mbps"), 0, 0)
	near(t, "the outage", r.get("outage_fraction"), 1, 0)
}

// anyNetwork returns settings for rescue that mix relays, chains and all kinds of surface.
func anyNetwork(r *rand.Rand) []string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	return []string{
		"duration=400ms", "frame=" + pick("1ms", "5ms"), "users.rescuer.count=" + pick("1", "3"), fmt.Sprint("seed=", r.IntN(100)),
		"radio.direction=" + pick("downlink", "uplink"), "radio.channel=" + pick("geometric", "geometric", "geometric", "saleh-valenzuela"), "radio.subcarriers=16",
		"users.rescuer.traffic=" + pick("{model: constant, rate: 300Mb/s, buffer: 1MB}", "{model: video, rate: 2Gb/s}"),
		"policies.link=" + pick(builtIn(policies.Links.Names())...),
		"stations.uav=" + pick("{}", "{scheduler: proportional-fair}", "{rf_chains: 2}", "{front_end: ris-hybrid, power: 35dBm}"),
		"stations.bs=" + pick("{}", "{scheduler: round-robin}", "{rf_chains: 3}"),
		"stations.hop.backhaul=" + pick("uav", "uav", "bs"),
		"surfaces=[{name: a, position: [110, 0, 60], array: {columns: 32, rows: 32}, facing: {between: [bs, b]}, mode: " + pick("active", "star") + "}, " +
			"{name: b, position: [150, 3, 20], array: {columns: 32, rows: 32}, facing: {between: [a, rescuer]}, after: [a], mode: " + pick("passive", "active, gain: 40dB") + "}]",
	}
}

func TestEveryBitIsAccountedForInAnyNetwork(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 5))
	source := extended(t, "rescue", "stations: [{name: hop, position: [130, 0, 30], mount: gimbal, facing: {toward: rescuer}, array: {columns: 8, rows: 8}}]")
	for range 25 {
		set := anyNetwork(random)
		scenario := load(t, source, set...)
		r := flyArm(t, scenario, scenarios.Arm{})
		what := strings.Join(set, "\n") + "\n"
		near(t, what+"offered less delivered, dropped and queued", r.get("offered_mbit"), r.get("delivered_mbit")+r.get("dropped_mbit")+r.get("queued_mbit"), 1e-6)
		joules := 0.0
		for _, terminal := range slices.Concat(r.Users, r.Backhauls) {
			own, _ := terminal.Metrics.Get("energy_j")
			joules += own
		}
		near(t, what+"the energy of all terminals", joules, r.get("energy_j"), 1e-9*joules)
		traced, err := scenario.Run(t.Context(), scenarios.Trial{Seed: scenario.Seed, Sink: traces.Tee{}, Detail: traces.Frames})
		if err != nil || traced.Fingerprint != r.Fingerprint {
			t.Errorf("%stracing changes the run (%v)", what, err)
		}
	}
}

func TestNetworksThatCantWorkAreRefused(t *testing.T) {
	const two = "surfaces=[{name: a, position: [9, 0, 40]}, {name: b, position: [9, 9, 40]}]"
	var long []string
	for i := range 5 {
		long = append(long, fmt.Sprintf("{name: s%d, position: [9, -%d, 40], after: [%s]}", i, i+1, []string{"", "s0", "s1", "s2", "s3"}[i]))
	}
	for want, set := range map[string][]string{
		"bs>uav>bs is a loop of backhauls":            {"stations.bs.backhaul=uav"},
		"backhaul.array: the key rows is required":    {"stations.uav.backhaul.array={columns: 8}"},
		"uav>uav is a loop of backhauls":              {"stations.uav.backhaul=uav"},
		`there is no station "walker"`:                {"stations.uav.backhaul=walker"},
		`there is no surface "bs"`:                    {two, "surfaces.b.after=[bs]"},
		"a>b>a goes round in a loop":                  {two, "surfaces.b.after=[a]", "surfaces.a.after=[b]"},
		"the chain a>b starts nowhere":                {two, "surfaces.b={after: [a], stations: [bs]}", "surfaces.a.stations=[uav]"},
		"more than 4 surfaces":                        {"surfaces=[" + strings.Join(long, ", ") + "]"},
		"gain: has no effect on a surface with mode":  {two, "surfaces.a.gain=10dB"},
		"transmit_share: has no effect":               {two, "surfaces.a={mode: active, transmit_share: 20%}"},
		`no station, surface, drone or user "nobody"`: {"stations.uav.facing.toward=nobody"},
		"can't face itself":                           {"stations.uav.facing.between=[uav, bs]"},
		"wobble: has no effect on a station":          {"stations.uav.wobble.attitude=1deg"},
		"energy.bias: has no effect":                  {two, "energy.bias=1mW"},
		"facing.lag: has no effect":                   {"stations.uav.facing.lag=1s"},
	} {
		if _, err := tryLoad(t, backhauled, set...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", set, err, want)
		}
	}
}
