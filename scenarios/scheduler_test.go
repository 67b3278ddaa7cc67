package scenarios_test

import (
	"math"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// granting is a scheduler written in a test, one grant at a time.
type granting func(round *policies.Round, demand int) policies.Grant

func (g granting) NewScheduler(*policies.Cell) (policies.Scheduler, error) { return g, nil }
func (granting) Close() error                                              { return nil }

func (g granting) Schedule(round *policies.Round, grants []policies.Grant) error {
	for i := range grants {
		grants[i] = g(round, i)
	}
	return nil
}

// arm serves each drone without probes, on its route of some.
func (g granting) arm(routes ...int) scenarios.Arm {
	arm := script(func(site *policies.Site, seen *policies.Observation) policies.Decision {
		return aimed(site, seen, routes[seen.Drone%len(routes)])
	}).arm()
	arm.Scheduler = &options.Choice[policies.SchedulerConfig]{Name: "script", Config: g, Label: "mine"}
	return arm
}

// evenly shares a part of the pool, at a power.
func evenly(part, power float64) granting {
	return func(round *policies.Round, _ int) policies.Grant {
		return policies.Grant{Share: part * round.Pool / float64(len(round.Demands)), Power: power}
	}
}

// pairOf is hover with a second drone, named other.
func pairOf(position string) string { return hover + stillDrone("other", position) }

func stillDrone(name, position string) string {
	return "  - {name: " + name + ", mobility: {model: fixed, position: " + position + "}, navigation: {level_error: 0m, height_error: 0m}, wobble: {attitude: 0deg, position: 0m}}\n"
}

const wall = "surfaces=[{name: ris, position: [90, 10, 40], facing: {azimuth: -90deg}, mount: wall}]"

func TestAGrantedPowerActsAsTheSendersOwnWould(t *testing.T) {
	const chains = "stations.bs={rf_chains: 2, estimation_error: -25dB}"
	for name, c := range map[string]struct {
		source  string
		routes  []int
		senders string
		set     []string
	}{
		"one chain":         {hover, []int{0}, "stations.bs", []string{"radio={evm: 3%, bandwidth: 20GHz, squint: true}", "drones.scout.mobility.position=[100, 60, 40]"}},
		"two chains":        {pairOf("[100, 30, 40]"), []int{0}, "stations.bs", []string{chains}},
		"two chains, up":    {pairOf("[100, 30, 40]"), []int{0}, "drones.scout drones.other", []string{chains, "radio.direction=uplink"}},
		"an active surface": {hover, []int{1}, "stations.bs", []string{wall, "surfaces.ris={mode: active, power: -10dBm}"}},
		"two cells":         {pairOf("[140, 9, 40]"), []int{0, 1}, "stations.bs stations.east", []string{"stations=[{name: bs, position: [0, 0, 40]}, {name: east, position: [0, 9, 40]}]", "radio.tolerance=0dB"}},
	} {
		at := func(own string, granted float64) result {
			set := with(c.set, "duration=300ms")
			for sender := range strings.FieldsSeq(c.senders) {
				set = append(set, sender+".power="+own)
			}
			return flyArm(t, load(t, c.source, set...), evenly(0.5, granted).arm(c.routes...))
		}
		usual, pairs := at("80mW", 1), [][2]result{{at("80mW", 0.25), at("20mW", 1)}}
		if !strings.HasSuffix(name, "up") {
			pairs = append(pairs, [2]result{at("80mW", 1.5), at("120mW", 1)})
		}
		for _, pair := range pairs {
			for _, metric := range []string{"throughput_mbps", "sinr_db", "energy_amplifiers_j"} {
				want := pair[1].get(metric)
				near(t, name+": "+metric, pair[0].get(metric), want, 0.02*math.Abs(want-usual.get(metric))+1e-9)
			}
		}
	}
}

func TestABoostThatNoSchedulerWouldUseIsRefused(t *testing.T) {
	for set, want := range map[string]string{
		"seed=1":                                 "never moves power",
		"stations.bs.scheduler=deadline":         "never moves power",
		"policies.scheduler=max-min:power=false": "never moves power",
		"radio.direction=uplink":                 "has no effect on the uplink",
		"stations.bs.scheduler=max-min":          "",
		"compare=[{scheduler: max-min}]":         "",
	} {
		scenario := load(t, hover, "stations.bs.power_boost=6dB", set)
		if err := scenario.CheckSet([]scenarios.Arm{{}}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", set, err, want)
		}
	}
	if err := load(t, hover, "stations.bs.power_boost=6dB").CheckSet([]scenarios.Arm{{}, evenly(1, 1).arm(0)}); err != nil {
		t.Errorf("beside an arm that may use it: %v", err)
	}
}

// Waiting for a turn saves airtime up, which must not be granted cheaply and then spent at the peak.
func TestSavedAirtimeKeepsItsPower(t *testing.T) {
	scenario := load(t, pairOf("[80, 0, 40]"), wall, "surfaces.ris={switch_time: 1ms, dwell: 9}", "stations.bs={power: 1W, power_boost: 10dB}")
	radiated := func(g granting) float64 { return flyArm(t, scenario, g.arm(relayed)).get("energy_amplifiers_j") }
	usual := radiated(evenly(1, 1))
	for phase := range sim.Time(2) {
		atMost(t, "the energy", radiated(func(round *policies.Round, demand int) policies.Grant {
			if (round.Now/(10*sim.Millisecond)+phase+sim.Time(demand))%2 == 0 {
				return policies.Grant{Share: 0.1 * round.Pool, Power: 9.9}
			}
			return policies.Grant{Share: 0.9 * round.Pool, Power: 0.01}
		}), 1.13*usual) // the switches, which take a tenth of the time and radiate nothing, may fall on the weak grants
	}
}

func TestMaxMinEvensOutThroughputs(t *testing.T) {
	three := pairOf("[400, 0, 40]") + stillDrone("far", "[1500, 0, 40]")
	under := func(scheduler string) result {
		return fly(t, three, "oracle", "stations.bs.power=15dBm", "policies.scheduler="+scheduler)
	}
	equalTime, airtime, power, inverses := under("round-robin"), under("max-min:power=false"), under("max-min"), 0.0
	for drone := range 3 {
		inverses += 1 / (3 * equalTime.ofDrone(drone, "throughput_mbps"))
	}
	for drone := range 3 {
		near(t, "with airtime alone", airtime.ofDrone(drone, "throughput_mbps"), 1/inverses, 1e-6/inverses)
		near(t, "with power", power.ofDrone(drone, "throughput_mbps"), power.get("throughput_mbps"), 1e-6/inverses)
	}
	atLeast(t, "the gain of power", power.get("throughput_mbps")*inverses, 1.02)
	atMost(t, "the energy", power.get("energy_amplifiers_j"), equalTime.get("energy_amplifiers_j")*(1+1e-6))
}

func TestABadGrantEndsTheRun(t *testing.T) {
	scenario := load(t, pairOf("[80, 0, 40]"))
	for want, grant := range map[string]policies.Grant{
		"a share of NaN": {Share: math.NaN(), Power: 1}, "a share of -0.1": {Share: -0.1, Power: 1}, "shares that add up to 1.2": {Share: 0.6, Power: 0.5},
		"a power of NaN": {Share: 0.1, Power: math.NaN()}, "a power of 0;": {Share: 0.1}, "peak of 1.995": {Share: 0.1, Power: 2},
		"times powers that add up to 1.5": {Share: 0.5, Power: 1.5},
	} {
		late := granting(func(round *policies.Round, demand int) policies.Grant {
			if round.Now < 50*sim.Millisecond {
				return evenly(1, 1)(round, demand)
			}
			return grant
		})
		_, err := scenario.Run(t.Context(), scenarios.Trial{Arm: late.arm(direct)})
		if err == nil || !strings.HasPrefix(err.Error(), `the scheduler mine of station "bs" failed at 50ms`) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", grant, err, want)
		}
	}
}
