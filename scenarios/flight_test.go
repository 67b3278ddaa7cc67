package scenarios_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// pilot is a trajectory policy written in a test, which gives all fliers one manoeuvre.
type pilot func(site *policies.FlightSite, seen *policies.Situation) (policies.Manoeuvre, policies.Cost)

type piloted struct {
	pilot
	site *policies.FlightSite
}

func (p pilot) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	return piloted{p, site}, nil
}

func (p piloted) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (policies.Cost, error) {
	manoeuvre, cost := p.pilot(p.site, seen)
	for i := range manoeuvres {
		manoeuvres[i] = manoeuvre
	}
	return cost, nil
}

func (piloted) Close() error { return nil }

func (p pilot) arm() scenarios.Arm {
	return scenarios.Arm{Trajectory: &options.Choice[policies.TrajectoryConfig]{Name: "pilot", Config: p, Label: "pilot"}}
}

func flyAt(velocity r3.Vec) pilot {
	return func(*policies.FlightSite, *policies.Situation) (policies.Manoeuvre, policies.Cost) {
		return policies.Manoeuvre{Velocity: velocity}, policies.Cost{}
	}
}

// swoop asks for more of every limit than an airframe has.
func swoop(site *policies.FlightSite, seen *policies.Situation) (m policies.Manoeuvre, _ policies.Cost) {
	if m.Velocity = (r3.Vec{Y: -20, Z: 5}); seen.Now > 300*sim.Millisecond {
		m.Velocity.Z = -20
	}
	if site.Fliers[0].Kind != policies.FlyingDrone {
		m.Facing = r3.Vec{X: -1, Y: 3}
	}
	return m, policies.Cost{}
}

// escorted is a controlled surface that serves a drone in a tower's shadow.
var escorted = with(exact, "duration=4s", "frame=5ms", "policies.link=position", "drones.scout.mobility={model: fixed, position: [100, 0, 40]}",
	"surfaces.ris.mobility={model: controlled, start: [110, -40, 80], min: [0, -100, 10], max: [200, 100, 120]}")

func TestEveryFlierPaysForItsFlight(t *testing.T) {
	const hovering = 168.52 // watts of Zeng, Xu and Zhang's rotor, at 2.04 kg
	watts := func(set ...string) float64 {
		return fly(t, pass, "oracle", with(with(escorted, "policies.link=oracle", "duration=1s"), set...)...).get("energy_propulsion_j")
	}
	near(t, "a drone and a surface", watts(), 2*hovering, 0.02)
	near(t, "and a station", watts("stations.bs.mount=gimbal"), 3*hovering, 0.03)
	near(t, "a drone and a wall", watts("surfaces.ris={position: [110, -40, 80], mount: wall}"), hovering, 0.01)
	near(t, "both in a wind of the speed of best endurance", watts("weather.wind.speed=10.21m/s"), 2*126.0, 0.1)
	near(t, "a Matrice 100 and a drone", watts("surfaces.ris.airframe=matrice-100"), 477+hovering, 0.5)
}

func TestAnEmptyBatteryTakesANodeOutOfService(t *testing.T) {
	for _, node := range []string{"surfaces.ris", "drones.scout", "stations.bs"} {
		set := with(escorted, "policies.link=oracle", "duration=2s", "stations.bs={mount: gimbal, wobble: {attitude: 0deg, position: 0m}}")
		whole, r := fly(t, pass, "oracle", with(set, node+".airframe.battery=1348.16J")...), fly(t, pass, "oracle", with(set, node+".airframe.battery=84.26J")...)
		near(t, node+": what 2 s leave of 8", whole.get("battery_fraction"), 0.75, 1e-4)
		near(t, node+": the outage after half a second", r.get("outage_no_path_fraction"), 0.75, 1e-4)
		near(t, node+": what is left", r.get("battery_fraction"), 0, 0)
		near(t, node+": the joules of flight saved", whole.get("energy_propulsion_j")-r.get("energy_propulsion_j"), 1.5*168.52, 0.02)
		own := map[string]string{"surfaces.ris": "energy_controllers_j", "drones.scout": "energy_terminals_j", "stations.bs": "energy_shifters_j"}[node]
		near(t, node+": its radio's energy", r.get(own)/whole.get(own), 0.25, 1e-4)
		if node == "surfaces.ris" {
			near(t, "the energy of its diodes", r.get("energy_diodes_j")/whole.get("energy_diodes_j"), 0.25, 1e-4)
		}
	}
	probing := func(duration string) float64 {
		return fly(t, hover, "exhaustive", duration, "stations.bs={mount: gimbal, airframe: {battery: 17J}}").get("energy_amplifiers_j")
	}
	near(t, "what a station spends on probes after its end", probing("duration=400ms")-probing("duration=200ms"), 0, 1e-12)
}

func TestTheControlLinksDelayHoldsUpOnlyTheManoeuvresOfTerminals(t *testing.T) {
	flown := func(set ...string) (surface, drone float64, decisions int) {
		set = with(with(escorted, "policies.link=oracle", "frame=100ms", "drones.scout.mobility={model: controlled, start: [100, 0, 40], min: [90, 0, 9], max: [200, 9, 99]}"), set...)
		r := flyArm(t, load(t, pass, set...), pilot(func(*policies.FlightSite, *policies.Situation) (policies.Manoeuvre, policies.Cost) {
			decisions++
			return policies.Manoeuvre{Velocity: r3.Vec{X: 2}}, policies.Cost{}
		}).arm())
		metres := map[string]float64{}
		for _, f := range r.Fliers {
			metres[f.Name] = float64(f.Metrics.Distance)
		}
		return metres["ris"], metres["scout"], decisions
	}
	surface, drone, decisions := flown()
	lateSurface, lateDrone, lateDecisions := flown("control.link.delay=500ms")
	near(t, "the metres that the surface loses", surface-lateSurface, 0, 1e-9)
	near(t, "those that the drone loses", drone-lateDrone, 2*0.5, 0.01)
	near(t, "the decisions", float64(lateDecisions), float64(decisions), 0)
}

func TestTracedRaysNeedASenderThatStaysInPlace(t *testing.T) {
	paths := writeFile(t, t.TempDir(), "paths.csv", "sender,x_m,y_m,z_m,gain_db,delay_s,departure_azimuth_deg,departure_zenith_deg,arrival_azimuth_deg,arrival_zenith_deg\n"+
		"bs,100,0,40,-118.468,3.33564e-07,0,90,180,90\n")
	traced := "radio.channel={model: ray-traced, file: " + paths + "}"
	r := fly(t, hover, "oracle", traced, "stations.bs={mount: gimbal, airframe: {battery: 84.26J}}")
	near(t, "the outage of one whose battery lasts half the run", r.get("outage_fraction"), 0.5, 1e-3)
	_, err := tryLoad(t, hover, traced, "stations.bs.mobility={model: controlled, start: [0, 0, 40], min: [-9, -9, 9], max: [9, 9, 99]}")
	if err == nil || !strings.Contains(err.Error(), `"bs" moves`) {
		t.Errorf("a controlled station gives %v", err)
	}
}

func TestASurfaceOnTheBodyLosesItsBeamInAManoeuvre(t *testing.T) {
	outage := func(mount string, p pilot) float64 {
		r := flyArm(t, load(t, pass, with(escorted, "surfaces.ris.mount="+mount)...), p.arm())
		return r.get("outage_misaligned_fraction")
	}
	dash := pilot(func(_ *policies.FlightSite, seen *policies.Situation) (m policies.Manoeuvre, _ policies.Cost) {
		if between(seen.Now, 1, 2.5) {
			m.Velocity.X = 8
		}
		return m, policies.Cost{}
	})
	atMost(t, "the outage on a gimbal", outage("gimbal", dash), 0)
	atMost(t, "on the body, in a hover", outage("body", flyAt(r3.Vec{})), 0)
	atLeast(t, "on the body", outage("body", dash), 0.005)
}

func TestTheAutopilotKeepsToItsBoxAndCountsWhatItMeets(t *testing.T) {
	set := with(escorted, "policies.link=oracle", "duration=15s", "frame=100ms", "surfaces.ris.mobility.start=[110, 0, 40]")
	r := flyArm(t, load(t, pass, set...), flyAt(r3.Vec{X: -50}).arm())
	near(t, "the metres flown up to the tower", float64(r.Fliers[0].Metrics.Distance), 48, 0.1)
	near(t, "the collisions with the drone on the way", r.get("collisions"), 1, 0)
	near(t, "the least separation", r.get("min_separation_m"), 0, 1e-6)

	r = flyArm(t, load(t, pass, with(set, "surfaces.ris.mobility={start: [110, 3, 40], min: [80, -9, 9]}")...), flyAt(r3.Vec{X: -50}).arm())
	near(t, "the metres flown up to the box", float64(r.Fliers[0].Metrics.Distance), 30, 0.1)
	near(t, "the near misses", r.get("near_misses"), 1, 0)
	near(t, "the collisions", r.get("collisions"), 0, 0)
	near(t, "the least separation", r.get("min_separation_m"), 3, 1e-6)

	r = flyArm(t, load(t, pass, with(set, "city.origin={lat: 0, lon: 0}",
		"surfaces.ris.mobility={start: {lat: 0, lon: 0.001, height: 60m}, min: {lat: -0.001, lon: 0, height: 9m}, max: {lat: 0.0002, lon: 0.002, height: 99m}}")...), flyAt(r3.Vec{Y: 50}).arm())
	near(t, "the metres flown to a latitude", float64(r.Fliers[0].Metrics.Distance), 22.1, 0.1)
}

func TestATrajectoryPolicyWaitsForItsProcessorAndChangesOnlyItsFliers(t *testing.T) {
	scenario := load(t, pass, with(escorted, "policies.link=oracle", "control.speed=1MFLOP/s", "drones.scout.mobility={model: path, points: [[100, -20, 40], [100, 20, 40]]}")...)
	var asked []sim.Time
	slow := flyArm(t, scenario, pilot(func(site *policies.FlightSite, seen *policies.Situation) (policies.Manoeuvre, policies.Cost) {
		if asked = append(asked, seen.Now); len(asked) == 2 {
			near(t, "the speed as the first command is yet to bite", r3.Norm(seen.Fliers[0].Velocity), 0, 0.01)
		}
		near(t, "the forecast where all are", float64(site.Forecast.Budget(1, 0, r3.Vec{X: 100, Z: 40})), float64(site.Routes[1].Budget(0, r3.Vec{X: 100, Z: 40})), 1e-6)
		return policies.Manoeuvre{Velocity: r3.Vec{Z: 1}}, policies.Cost{Operations: 0.95e6}
	}).arm())
	if len(asked) < 4 || asked[1] != sim.Second || asked[3] != 3*sim.Second {
		t.Errorf("a policy that takes 0.95 s is asked at %v", asked)
	}
	still := flyArm(t, scenario, flyAt(r3.Vec{X: -12, Y: 12}).arm())
	if slow.Drones[0].World != still.Drones[0].World || slow.Fingerprint == still.Fingerprint {
		t.Errorf("two flights of the surface give the worlds %s and %s", slow.Drones[0].World, still.Drones[0].World)
	}
}

func TestTracingAControlledFlightChangesNothing(t *testing.T) {
	scenario := load(t, pass, with(escorted, "duration=1s", "weather.wind={speed: 4m/s, turbulence: severe}", "stations.bs.rf_chains=2", "surfaces.ris.airframe.battery=140J")...)
	traced, err := scenario.Run(t.Context(), scenarios.Trial{Seed: 1, Arm: pilot(swoop).arm(), Sink: traces.Tee{}, Detail: traces.Frames})
	if plain := flyArm(t, scenario, pilot(swoop).arm()); err != nil || traced.Fingerprint != plain.Fingerprint || traced.Fliers[0] != plain.Fliers[0] {
		t.Errorf("traced it gives %+v, and otherwise %+v (%v)", traced.Fliers, plain.Fliers, err)
	}
}

func TestABadManoeuvreEndsTheRun(t *testing.T) {
	_, err := load(t, pass, escorted...).Run(t.Context(), scenarios.Trial{Arm: pilot(func(_ *policies.FlightSite, seen *policies.Situation) (m policies.Manoeuvre, _ policies.Cost) {
		if seen.Now > 250*sim.Millisecond {
			m.Velocity.Y = math.NaN()
		}
		return m, policies.Cost{}
	}).arm()})
	if want := `the trajectory policy pilot failed at 300ms: gave "ris" the velocity [0, NaN, 0]`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestAFlightBeyondItsAirframeGetsACaveat(t *testing.T) {
	const path = ".mobility={model: path, points: [[110, -40, 80], [110, 40, 80]], speed: 900m/s}"
	for want, set := range map[string][]string{
		`surface "ris" is given a flight that it could not fly: it flies at 900 m/s`: {"surfaces.ris" + path},
		`station "bs" is given a flight that it could not fly: it climbs at 5 m/s`:   {"stations.bs.mobility={model: path, points: [[0, 0, 6], [0, 0, 60]], speed: 5m/s}"},
		`surface "ris" is given a flight that it could not fly: it flies at 20 m/s`:  {"weather.wind.speed=20m/s"},
		`drone "scout" is given a flight that it could not fly`:                      {"drones.scout.airframe.max_speed=5m/s"},
	} {
		if r := fly(t, pass, "oracle", with(set, "duration=20ms")...); len(r.Caveats) != 1 || !strings.Contains(r.Caveats[0], want) {
			t.Errorf("%q gives %q, want %q", set, r.Caveats, want)
		}
	}
}

func TestKeysOfFlightThatCantWorkAreRefused(t *testing.T) {
	const controlled = ".mobility={model: controlled, start: [9, 9, 9], min: [0, 0, 0], max: [20, 20, 20]}"
	for want, set := range map[string][]string{
		"too strong for an airframe":           {"surfaces.ris" + controlled, "weather.wind.speed=15m/s"},
		"turbulence: has no effect":            {"weather.wind.turbulence=light"},
		"control.flight_period: has no effect": {"control.flight_period=1s"},
		"airframe.jerk: has no effect":         {"drones.scout.airframe.jerk=1m/s3"},
		"airframe: has no effect on a station": {"stations.bs.airframe.battery=1Wh"},
		"airframe.yaw_rate: has an effect":     {"surfaces.ris" + controlled, "surfaces.ris.airframe.yaw_rate=1deg/s"},
		"can't follow other nodes":             {"surfaces.ris={mount: body, facing: {toward: bs}}"},
		"a user has none":                      {"users=[{name: walker, mobility: {model: fixed, position: [1, 1, 1]}}]", "users.walker" + controlled},
		"no policy moves a blocker":            {"blockers=[{name: van, mobility: {model: fixed, position: [1, 1, 1]}}]", "blockers.van" + controlled},
	} {
		if _, err := tryLoad(t, pass, set...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", set, err, want)
		}
	}
}
