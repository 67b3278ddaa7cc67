package scenarios_test

import (
	"math"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// mirrored has a surface 100 m along a station's boresight, and a user who is 20 m from it and behind a wall from the station.
const mirrored = `
duration: 200ms
weather: {gases: false}
radio: {squint: false, near_field: false, diffraction: false}
city:
  buildings: [{name: wall, footprint: [[40, 1], [50, 1], [50, 95], [40, 95]], height: 80m}]
stations: [{name: bs, position: [0, 0, 40]}]
surfaces:
  - {name: a, position: [100, 0, 40], facing: {azimuth: 135deg}, mount: wall, bits: 0, loss: 0dB, oversampling: 8, array: {columns: 32, rows: 32}}
users:
  - name: walker
    mobility: {model: fixed, position: [100, 20, 40]}
    navigation: {level_error: 0m, height_error: 0m}
    wobble: {attitude: 0deg, position: 0m}
`

func square(x float64) float64 { return x * x }

func decibels(ratio float64) float64 { return 10 * math.Log10(ratio) }

// budgetOf returns the SNR that budget gives a route to the first user.
func budgetOf(t *testing.T, scenario *scenarios.Scenario, at geo.Point, route string) float64 {
	budgets, err := scenario.Budgets(at)
	for _, b := range budgets {
		if b.Route == route {
			items := b.Power + float64(b.TxGain+b.SurfaceGain+b.RxGain-b.Diffraction) - float64(b.Spreading+b.Gas+b.Rain+b.Fog) - b.Noise
			near(t, route+": the sum of the items", items, float64(b.SNR), 1e-6)
			return float64(b.SNR)
		}
	}
	t.Fatalf("there is no route %s (%v)", route, err)
	return 0
}

// By Zhang et al. (arXiv 2103.15154), but for hops in line of sight: SNR = P·ρ²·N²·g₁·g₂/(ρ²·N·g₂·n + n).
func TestAnActiveSurfaceHasTheClosedFormsSNR(t *testing.T) {
	const elements, noise, wavelength = 1024, 4.0039e-11, 299792458 / 200e9
	hop := func(metres, gain float64) float64 {
		return gain * math.Pi * math.Sqrt2 / 2 * square(wavelength/(4*math.Pi*metres))
	}
	toStation, toUser := hop(100, 1024*math.Pi), hop(20, 64*math.Pi)
	for _, c := range []struct {
		set                        []string
		sent, in, out, gain, limit float64
	}{
		{nil, 0.1, toStation, toUser, 100, 0.01},
		{[]string{"surfaces.a.gain=60dB"}, 0.1, toStation, toUser, 1e6, 0.01},
		{[]string{"surfaces.a={gain: 80dB, power: 40dBm}", "stations.bs.power=-20dBm"}, 1e-5, toStation, toUser, 1e8, 10},
		{[]string{"surfaces.a.gain=60dB", "radio.direction=uplink"}, 0.01, toUser, toStation, 1e6, 0.01},
	} {
		input := elements * (c.sent*c.in + noise)
		gain := min(c.gain, c.limit/input)
		want := decibels(c.sent * gain * elements * elements * c.in * c.out / (gain*elements*c.out*noise + noise))
		scenario := load(t, mirrored, with([]string{"surfaces.a.mode=active", "policies.link=oracle"}, c.set...)...)
		r := flyArm(t, scenario, scenarios.Arm{})
		near(t, "the SNR in a run", r.get("snr_db"), want, 0.06)
		near(t, "the SNR of the budget", budgetOf(t, scenario, geo.Point{100, 20, 40}, "bs>a"), want, 0.001)
		near(t, "the amplifiers' watts", r.get("energy_amplifiers_j")/0.2, 10*(c.sent+gain*input), 0.02*(c.sent+gain*input))
		near(t, "the elements' watts", r.get("energy_diodes_j")/0.2, elements*(0.006+0.0003), 1e-6)
	}
}

func TestASTARSurfaceServesBothSidesAtHalfThePower(t *testing.T) {
	mirrored, set := extended(t, mirrored, `
users: [{name: other, mobility: {model: fixed, position: [100, -20, 40]}, navigation: {level_error: 0m, height_error: 0m}, wobble: {attitude: 0deg, position: 0m}}]
city: {buildings: [{name: south, footprint: [[40, -95], [50, -95], [50, -1], [40, -1]], height: 80m}]}`), []string{"stations.bs.power=50dBm"}
	passive, star := fly(t, mirrored, "oracle", set...), fly(t, mirrored, "oracle", with(set, "surfaces.a.mode=star")...)
	front, _ := passive.Users[0].Metrics.Get("snr_db")
	near(t, "the outage without a back", passive.get("outage_fraction"), 0.5, 0)
	for _, user := range star.Users {
		snr, _ := user.Metrics.Get("snr_db")
		near(t, user.Name+"'s loss", front-snr, 3.01, 0.01)
	}
	near(t, "the patterns set, as the sides take no turns", star.get("reconfigurations"), 2, 0)
}

// chained puts the user behind a second surface, 20 m from the first and 20 m from it.
const chained = `
stations: [{name: bs, power: 100dBm}]
surfaces: [{name: b, position: [100, 20, 40], facing: {azimuth: -45deg}, mount: wall, bits: 0, loss: 0dB, oversampling: 8, array: {columns: 32, rows: 32}, after: [a]}]
users: [{name: walker, mobility: {position: [120, 20, 40]}}]
city: {buildings: [{name: hut, footprint: [[105, 3], [115, 3], [115, 13], [105, 13]], height: 80m}]}
`

// Han et al. (2020): Gt·Gr·A₁²·A₂²·(four cosines)/(4π·λ·d₁·d₂·d₃)².
func TestAChainHasTheClosedFormsSNR(t *testing.T) {
	const wavelength = 299792458 / 200e9
	area := square(16 * wavelength)
	want := 100 + 73.975 + decibels(1024*64*math.Pi*math.Pi*math.Pow(area, 4)/4/square(4*math.Pi*wavelength*100*20*20))
	for loss, set := range map[float64][]string{0: nil, 3.0103: {"surfaces.a.mode=star"}, -20: {"surfaces.b.mode=active"}, -30: {"surfaces.b.mode=active", "surfaces.a={mode: active, gain: 10dB, power: 90dBm}"}} {
		scenario := load(t, extended(t, mirrored, chained), with(set, "policies.link=oracle")...)
		near(t, "the SNR in a run", flyArm(t, scenario, scenarios.Arm{}).get("snr_db"), budgetOf(t, scenario, geo.Point{120, 20, 40}, "bs>a>b"), 0.06)
		if loss >= 0 { // the others are held down by their limits
			near(t, "the SNR of the budget", budgetOf(t, scenario, geo.Point{120, 20, 40}, "bs>a>b"), want-loss, 0.001)
		}
	}
}

// switches counts each surface's patterns for users, by its node.
type switches map[int]int

func (switches) Sample(*traces.Sample) {}

func (s switches) Event(e *traces.Event) {
	if e.Kind == traces.SurfaceSwitch {
		s[e.Node]++
	}
}

func TestOnlyTheSurfacesThatChangeAreSwitched(t *testing.T) {
	const a, b, viaA, viaBoth = 1, 2, 1, 3
	run := func(second int) (switches, result) {
		scenario, counts := load(t, extended(t, mirrored, chained), "duration=2s", "surfaces.a.switch_time=5ms", "users.walker.count=2"), switches{}
		arm := script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
			return aimed(site, seen, [...]int{viaBoth, second}[seen.Drone])
		}).arm()
		summary, err := scenario.Run(t.Context(), scenarios.Trial{Seed: 1, Arm: arm, Sink: counts})
		if err != nil {
			t.Fatal(err)
		}
		return counts, result{summary}
	}
	// On one chain the slow surface is set once, and turns of 2 ms cost the fast one's 100 µs.
	counts, r := run(viaBoth)
	near(t, "the slow surface's switches", float64(counts[a]), 1, 0)
	near(t, "the fast one's", float64(counts[b]), 2/0.0021, 3)
	near(t, "the overhead", r.get("overhead_fraction"), 0.1/2.1+0.005/2, 0.002)
	// A user of the slow surface alone takes it from the chain at each turn of 100 ms.
	counts, _ = run(viaA)
	near(t, "the slow surface's switches", float64(counts[a]), 2/0.105, 2)
	near(t, "the fast one's", float64(counts[b]), 1/0.105, 2)
}

func TestAGimbalFollowsReportsWithinItsRate(t *testing.T) {
	// The user crosses in front of the surface at 20 m, so that it is 45° round after 2 s.
	set := []string{"surfaces.a.facing={toward: walker, lag: 20ms}", "users.walker.mobility={model: path, points: [[100, 20, 40], [300, 20, 40]], speed: 10m/s}"}
	azimuth := func(at sim.Time, more ...string) float64 {
		panel := &load(t, mirrored, with(set, more...)...).Plan.Infrastructure(1).Surfaces[0].Panels[0]
		later := *panel.Facing(at + 5*sim.Second)
		normal := panel.Facing(at).Normal
		if *panel.Facing(at + 5*sim.Second) != later {
			t.Error("looking back changes the facing")
		}
		return math.Atan2(normal.Y, normal.X) * 180 / math.Pi
	}
	near(t, "at the start", azimuth(0), 90, 1e-9)
	near(t, "at the report of 2 s, once it has come", azimuth(2115*sim.Millisecond), 45, 0.05)
	near(t, "with a report that is a second late", azimuth(3095*sim.Millisecond, "users.walker.navigation.delay=1s"), 45, 0.05)
	near(t, "at 5°/s, from the second report on", azimuth(2120*sim.Millisecond, "surfaces.a.facing.turn_rate=5deg/s"), 80, 0.01)
	near(t, "between the station and the user", azimuth(2115*sim.Millisecond, "surfaces.a.facing.between=[bs, walker]"), (180+45)/2., 0.05)
	atLeast(t, "the error from a poor position", math.Abs(azimuth(0, "users.walker.navigation.level_error=5m")-90), 1)
}

func TestEveryLinkPolicyKeepsItsBeamsOnWhatFliesAndTurns(t *testing.T) {
	for _, link := range builtIn(policies.Links.Names()) {
		r := fly(t, "rescue", link, "duration=1500ms", "frame=5ms", "users.rescuer.count=2", "city.buildings=[{footprint: [[60, -60], [100, -60], [100, 60], [60, 60]], height: 22m}]")
		atMost(t, link+"'s outage", r.get("outage_fraction"), 0.15)
	}
}
