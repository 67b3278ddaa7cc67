package scenarios_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// watched is a trajectory policy whose flight a test looks at.
type watched struct {
	policies.Trajectory
	config policies.TrajectoryConfig
	watch  func(seen *policies.Situation)
}

func (w watched) NewTrajectory(site *policies.FlightSite) (_ policies.Trajectory, err error) {
	w.Trajectory, err = w.config.NewTrajectory(site)
	return w, err
}

func (w watched) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (policies.Cost, error) {
	w.watch(seen)
	return w.Trajectory.Steer(seen, manoeuvres)
}

// steerWatching flies a scenario under the oracle's links, in long frames.
func steerWatching(t *testing.T, source, trajectory string, watch func(*policies.Situation), set ...string) result {
	t.Helper()
	scenario := load(t, source, with([]string{"policies.link=oracle", "frame=100ms", "duration=20s"}, with(set, "policies.trajectory="+trajectory)...)...)
	config := watched{config: scenario.Policies.Trajectory.Config, watch: watch}
	return flyArm(t, scenario, scenarios.Arm{Trajectory: &options.Choice[policies.TrajectoryConfig]{Name: "watched", Config: config, Label: "watched"}})
}

// steer also returns where the fliers end.
func steer(t *testing.T, source, trajectory string, set ...string) (r result, ends []r3.Vec) {
	t.Helper()
	r = steerWatching(t, source, trajectory, func(seen *policies.Situation) {
		ends = ends[:0]
		for _, flier := range seen.Fliers {
			ends = append(ends, flier.Position)
		}
	}, set...)
	return r, ends
}

func controlledFrom(start string) string {
	return "{model: controlled, start: " + start + ", min: [-100, -100, 10], max: [300, 100, 120]}"
}

var searches = []string{"follow", "plan"}

// shadowed is a controlled surface far from a drone that hovers in a tower's shadow.
var shadowed = []string{"drones.scout.mobility={model: fixed, position: [100, 0, 40]}", "surfaces.ris.mobility=" + controlledFrom("[110, -50, 80]")}

func TestCircleFliesItsCircle(t *testing.T) {
	for _, c := range []struct{ radius, speed float64 }{{10, 5}, {30, 8}, {3, 1}} {
		var worst, turned, seconds float64
		steerWatching(t, pass, fmt.Sprintf("{name: circle, radius: %vm, speed: %vm/s}", c.radius, c.speed), func(seen *policies.Situation) {
			if flier := seen.Fliers[0]; seen.Now >= 20*sim.Second {
				offset := r3.Sub(flier.Position, r3.Vec{X: 110, Y: -50, Z: 80})
				worst = max(worst, math.Abs(r3.Norm(offset)/c.radius-1))
				turned, seconds = turned+0.1*r3.Cross(offset, flier.Velocity).Z/r3.Norm2(offset), seconds+0.1
			}
		}, with(shadowed, "duration=30s")...)
		atMost(t, fmt.Sprint(c, ": the error in the radius"), worst, 0.03)
		near(t, fmt.Sprint(c, ": the radians a second, anticlockwise"), turned/seconds, c.speed/c.radius, 0.05*c.speed/c.radius)
	}
}

func TestTheSearchesImproveEveryKindOfFlier(t *testing.T) {
	const relay = "stations=[{name: bs, position: [0, 0, 6], facing: {azimuth: -20deg, elevation: 20deg}, power: 0dBm}, " +
		"{name: uav, backhaul: bs, facing: {toward: scout}, power: 0dBm, array: {columns: 8, rows: 8}, mobility: %s}]"
	for name, c := range map[string]struct {
		gain float64
		set  []string
	}{
		"a gimbal":       {1.5, shadowed},
		"a fixed facing": {1.3, with(shadowed, "surfaces.ris.mount=body", "frame=20ms")},
		"no map":         {1.1, with(shadowed, "control.map=none")},
		"a STAR surface": {1.3, with(shadowed, "surfaces.ris={mode: star, facing: {azimuth: -90deg}}", "surfaces.ris.mobility.start=[100, -50, 50]")},
		"a chain": {1.3, with(shadowed[:1], "stations.bs={power: 15dBm, facing: {azimuth: -60deg}}", "surfaces=[{name: a, position: [2, -12, 8], mount: wall, facing: {azimuth: 50deg}, mode: active}, "+
			"{name: b, after: [a], facing: {between: [a, scout]}, mobility: "+controlledFrom("[130, -50, 70]")+"}]", "city.buildings=[{footprint: [[40, -10], [60, -10], [60, 10], [40, 10]], height: 80m}]")},
		"a station": {1.5, with(shadowed[:1], "surfaces=[]", "stations.bs={power: -10dBm, facing: {toward: scout}, mobility: "+controlledFrom("[0, -40, 40]")+"}")},
		"a relay":   {1.1, with(shadowed[:1], "surfaces=[]", fmt.Sprintf(relay, controlledFrom("[140, -70, 60]")))},
		"a drone":   {1.5, []string{"drones.scout.mobility=" + controlledFrom("[100, -3, 40]")}},
	} {
		still, _ := steer(t, pass, "hover", c.set...)
		for _, search := range searches {
			r, _ := steer(t, pass, search, c.set...)
			what := name + " under " + search
			t.Log(what, r.get("throughput_mbps"), still.get("throughput_mbps"), r.get("outage_fraction"), still.get("outage_fraction"), r.get("min_separation_m"))
			atLeast(t, what+": the gain", r.get("throughput_mbps")/still.get("throughput_mbps"), c.gain)
			atMost(t, what+": the outage", r.get("outage_fraction"), still.get("outage_fraction")+0.001)
			near(t, what+": the near misses", r.get("near_misses"), 0, 0)
		}
	}
}

func TestTheSearchesFindTheirWayOutOfAShadow(t *testing.T) {
	for _, search := range searches {
		r, _ := steer(t, pass, search, with(shadowed, "surfaces.ris.mobility.start=[125, -2, 60]")...)
		atMost(t, search+": the outage of a surface that starts cut off", r.get("outage_fraction"), 0.3)
	}
}

func TestTheSearchesKeepTheirDistance(t *testing.T) {
	drone := func(name, mobility string) string {
		return "{name: " + name + ", navigation: {level_error: 0.1m, height_error: 0.1m}, mobility: " + mobility + "}"
	}
	// Each controlled drone would be best off at [20, 0, 40], the nearest that it may come to the station.
	from := func(start string) string {
		return "{model: controlled, start: " + start + ", min: [20, -30, 40], max: [200, 30, 40]}"
	}
	for name, drones := range map[string]string{
		"two drones":       drone("a", from("[50, 10, 40]")) + ", " + drone("b", from("[50, -10, 40]")),
		"crossing traffic": drone("a", from("[20, 0, 40]")) + ", " + drone("b", "{model: path, points: [[20, -80, 40], [20, 80, 40]], speed: 8m/s}"),
	} {
		for _, search := range searches {
			set := []string{"drones=[" + drones + "]", "stations.bs.power=-25dBm"}
			r, ends := steer(t, hover, search, set...)
			atLeast(t, name+" under "+search+": the least separation", r.get("min_separation_m"), 6)
			atMost(t, name+" under "+search+": the metres left to the station", ends[0].X, 30)
			r, _ = steer(t, hover, "{name: "+search+", separation: 0.1m}", set...)
			atMost(t, name+" under "+search+", told not to care", r.get("min_separation_m"), 5)
		}
	}
}

func TestTheObjectiveDecidesWhomAStationFavours(t *testing.T) {
	scene := usersAt([]r3.Vec{{X: -100}, {X: -100, Y: 1}, {X: -100, Y: -1}, {X: 100}})
	at := func(objective string) float64 {
		_, ends := steer(t, scene, "{name: plan, objective: "+objective+"}", "duration=15s", "stations.uav.power=0dBm")
		return ends[0].X
	}
	most, fair, even := at("throughput"), at("fair"), at("max-min")
	atMost(t, "for throughput, the metres east of the middle", most, -60)
	if !(most < fair && fair < even) {
		t.Errorf("it ends at %v, %v and %v m, where the lone user is at 100 m", most, fair, even)
	}
	near(t, "for max-min", even, 0, 20)
}

func TestPlanSparesABattery(t *testing.T) {
	joules := func(trajectory string, set ...string) float64 {
		r, _ := steer(t, pass, trajectory, with(with(shadowed, "surfaces.ris.mobility.start=[105, -20, 62]"), set...)...)
		return float64(r.Fliers[0].Metrics.Propulsion)
	}
	const battery = "surfaces.ris.airframe.battery=10Wh"
	careless := joules("plan")
	near(t, "with a battery that it is told to ignore", joules("{name: plan, energy: 0}", battery), careless, 0)
	atMost(t, "the joules with a battery", joules("plan", battery), 0.99*careless)
	atMost(t, "and with more weight", joules("{name: plan, energy: 10}"), 0.9*careless)
}

func TestTheSearchesSlideAlongWhatIsNotOnTheMap(t *testing.T) {
	// The beam of a bridge is over the sight line, and in the way of a station that makes for its user.
	set := []string{"control.map=none", "stations.uav.power=0dBm", "stations.uav.mobility={start: [-32, -60, 60], min: [-99, -99, 60], max: [99, 99, 60]}",
		"city.buildings=[{footprint: [[-28, -99], [-26, -99], [-26, 99], [-28, 99]], min_height: 59m, height: 65m}]", "duration=60s", "frame=1s"}
	for _, search := range searches {
		_, ends := steer(t, usersAt([]r3.Vec{{}}), search, set...)
		atMost(t, search+": the metres left along it", math.Abs(ends[0].Y), 20)
	}
}

// usersAt returns the scene of Wu, Zeng and Zhang (2018): a station of 0.1 W that flies at 100 m and up to 50 m/s,
// isotropic antennas, a gain of −60 dB at 1 m, and −110 dBm of noise. Over 1 MHz, Mb/s are b/s/Hz.
func usersAt(users []r3.Vec) string {
	var scene strings.Builder
	scene.WriteString(`
weather: {gases: false}
radio: {carrier: 23.8567GHz, bandwidth: 1MHz, squint: false, rate: {model: shannon, gap: 0dB, cap: 20}}
stations:
  - name: uav
    array: {columns: 1, rows: 1, element: isotropic}
    power: 20dBm
    facing: {elevation: -90deg}
    wobble: {attitude: 0deg, position: 0m}
    airframe: {max_speed: 50m/s, acceleration: 8m/s2, jerk: 20m/s3, tilt: 70deg}
    mobility: {model: controlled, start: [0, 0, 100], min: [-1000, -1000, 100], max: [1000, 1000, 100]}
users:
`)
	for i, user := range users {
		fmt.Fprintf(&scene, "  - {name: u%d, array: {columns: 1, rows: 1, element: isotropic}, noise_figure: 3.975dB, mobility: {model: fixed, position: [%v, %v, 0]}}\n", i, user.X, user.Y)
	}
	return scene.String()
}

func TestTheMaxMinRateRisesWithThePeriodTowardsItsBound(t *testing.T) {
	const bound, speed = 1.6612, 50 // log2(1 + 1000)/6
	users := []r3.Vec{{X: 400, Y: 100}, {X: 200, Y: 550}, {X: -300, Y: 400}, {X: -600, Y: -50}, {X: -150, Y: -500}, {X: 450, Y: -400}}
	rate := func(period float64, p pilot, start r3.Vec) float64 {
		return flyArm(t, load(t, usersAt(users), "policies.link=oracle", "frame=1s", "control.flight_period=500ms", fmt.Sprintf("duration=%vs", period),
			fmt.Sprintf("stations.uav.mobility.start=[%v, %v, 100]", start.X, start.Y), fmt.Sprintf("policies.scheduler={name: max-min, window: %vs}", min(10*period, 3600))), p.arm()).get("worst_throughput_mbps")
	}
	inverse, lap := 0.0, 0.0
	for i, user := range users {
		inverse, lap = inverse+1/math.Log2(1+1e7/(r3.Norm2(user)+1e4)), lap+r3.Norm(r3.Sub(user, users[(i+1)%len(users)]))
	}
	still := flyArm(t, load(t, usersAt(users), "policies.link=oracle", "duration=1s", "frame=1s", "policies.scheduler={name: max-min, power: false}"), scenarios.Arm{}).get("worst_throughput_mbps")
	near(t, "the rate of a station that hovers in the middle", still, 1/inverse, 0.001)

	last := still
	for _, period := range []float64{100, 200, 400, 800} {
		// Each user has a sixth of the period, in the middle of which the station hovers overhead.
		got := rate(period, func(_ *policies.FlightSite, seen *policies.Situation) (m policies.Manoeuvre, _ policies.Cost) {
			goal := users[int((seen.Now.Seconds()+lap/speed/12)/period*6+0.5)%6]
			way := r3.Sub(goal, r3.Add(seen.Fliers[0].Position, r3.Scale(0.5, seen.Fliers[0].Velocity)))
			way.Z = 0
			m.Velocity = r3.Scale(min(0.7, math.Sqrt(10/r3.Norm(way))), way)
			return m, policies.Cost{}
		}, users[0])
		t.Logf("%v s: %.4f b/s/Hz; %.4f in a hover; a lap of %.0f m", period, got, still, lap)
		atLeast(t, fmt.Sprint("the rate over ", period, " s"), got, max(last+0.01, bound*(1-lap/speed/period)))
		atMost(t, fmt.Sprint("the rate over ", period, " s"), got, bound)
		last = got
	}
}
