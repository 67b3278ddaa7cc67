package scenarios_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// The tower's near corners (40, ±5) cast the shadow's edges at y = ±12.5 of a pass 100 m long.
func TestThePassIsShadowedForAQuarterWhateverTheFrame(t *testing.T) {
	for _, frame := range []string{"1ms", "7ms", "333ms", "20s"} {
		for _, diffraction := range []string{"false", "true"} {
			r := fly(t, pass, "oracle", "frame="+frame, "radio.diffraction="+diffraction)
			near(t, "the shadowed fraction with frames of "+frame, r.get("shadowed_fraction"), 0.25, 1e-9)
			near(t, "the distance", r.get("distance_m"), 100, 1e-9)
		}
	}
}

// 20 dBm + 10·lg(1024π) + 10·lg(64π) − 118.47 dB − (−73.98 dBm), then Shannon less 3 dB.
func TestAHoveringDroneGetsItsLinkBudget(t *testing.T) {
	const snr = 20 + 35.074 + 23.033 - 118.468 + 73.975
	budgets, err := load(t, hover).Budgets(geo.Point{100, 0, 40})
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the spreading", float64(budgets[0].Spreading), 118.47, 0.005)
	near(t, "the budget's SNR", float64(budgets[0].SNR), snr, 0.002)
	near(t, "the run's SNR", fly(t, hover, "oracle").get("snr_db"), snr, 0.002)
	near(t, "the capped rate", fly(t, hover, "oracle").get("throughput_mbps"), 8000, 1e-6)
	near(t, "the rate at 0 dBm", fly(t, hover, "oracle", "stations.bs.power=0dBm").get("throughput_mbps"), 1000*math.Log2(1+math.Pow(10, (snr-23)/10)), 1)
}

// Pr/Pt = Gt·Gr·A²·cos θi·cos θr/(16π²·d1²·d2²), with both ends 45° off a surface of 128 × 128 half wavelengths.
func TestARelayFollowsTheAreaLaw(t *testing.T) {
	set := []string{
		"drones.scout.mobility.position=[100, 100, 40]", "stations.bs.array.element=isotropic",
		"city.buildings=[{footprint: [[40, 40], [60, 40], [60, 60], [40, 60]], height: 200m}]", "radio.diffraction=false",
		"surfaces=[{name: ris, position: [100, 0, 40], facing: {azimuth: 135deg}, bits: 0, loss: 0dB, oversampling: 8, wobble: {attitude: 0deg, position: 0m}}]",
	}
	const side = 64 * 299792458 / 200e9
	area := side * side
	want := 20 + 73.975 + 10*math.Log10(1024*64*math.Pi*area*area*0.5/(16*math.Pi*math.Pi*1e8))
	budgets, err := load(t, hover, set...).Budgets(geo.Point{100, 100, 40})
	if err != nil {
		t.Fatal(err)
	}
	if !budgets[0].Blocked || budgets[1].Blocked || budgets[1].Route != "bs>ris" || budgets[1].Distance != 200 {
		t.Fatalf("budgets: %+v", budgets)
	}
	near(t, "the budget's SNR", float64(budgets[1].SNR), want, 0.002)
	near(t, "the run's SNR", fly(t, hover, "oracle", set...).get("snr_db"), want, 0.06)
}

func TestNothingIsServedBehindAnArrayOrASurface(t *testing.T) {
	behindStation := fly(t, hover, "oracle", "stations.bs.facing.azimuth=180deg")
	near(t, "no_path behind the station", behindStation.get("outage_no_path_fraction"), 1, 0)
	behindSurface := fly(t, pass, "oracle", "surfaces.ris.facing={azimuth: -40deg, elevation: 35deg}")
	near(t, "no_path behind the surface", behindSurface.get("outage_no_path_fraction"), 0.25, 1e-9)
	near(t, "the shadowed throughput", behindSurface.get("shadowed_throughput_mbps"), 0, 0)
}

func TestADroneStraightAboveTheStationGetsFiniteFigures(t *testing.T) {
	for _, link := range builtIn(policies.Links.Names()) {
		r := fly(t, hover, link, "stations.bs.facing.elevation=90deg", "drones.scout.mobility.position=[0, 0, 140]", "duration=300ms")
		near(t, link+"'s SNR", r.get("snr_db"), 33.6, 3)
	}
}

func TestTurningTheWholeSceneChangesNothing(t *testing.T) {
	scene := func(degrees float64) result {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		xy := func(x, y float64) string { return fmt.Sprintf("%.12f, %.12f", x*cos-y*sin, x*sin+y*cos) }
		return fly(t, pass, "oracle", append(exact, "radio.diffraction=true", "frame=5ms",
			fmt.Sprintf("city.buildings.tower.footprint=[[%s], [%s], [%s], [%s]]", xy(40, -5), xy(60, -5), xy(60, 5), xy(40, 5)),
			fmt.Sprintf("stations.bs.facing.azimuth=%gdeg", degrees), fmt.Sprintf("surfaces.ris.facing.azimuth=%gdeg", 140+degrees),
			fmt.Sprintf("surfaces.ris.position=[%s, 80]", xy(110, -40)),
			fmt.Sprintf("drones.scout.mobility.points=[[%s, 40], [%s, 40]]", xy(100, -50), xy(100, 50)))...)
	}
	straight := scene(0)
	for _, degrees := range []float64{37, 90, -163} {
		turned := scene(degrees)
		for _, name := range []string{"throughput_mbps", "shadowed_throughput_mbps", "snr_db", "handoffs", "beam_coherence_ms"} {
			near(t, name, turned.get(name), straight.get(name), 1e-4*straight.get(name))
		}
	}
}

func TestWithHardShadowsABuildingNeverRaisesPower(t *testing.T) {
	built, open := load(t, "downtown", "radio.diffraction=false"), load(t, "downtown", "radio.diffraction=false", "city.buildings=[]")
	random, cut := sim.NewStream(1, "places"), 0
	for range 100 {
		at := geo.Point{55 + 65*random.Float64(), 100*random.Float64() - 50, 35 + 30*random.Float64()}
		with, _ := built.Budgets(at)
		without, _ := open.Budgets(at)
		for route := range without {
			if with[route].SNR > without[route].SNR || with[route].Blocked != math.IsInf(float64(with[route].SNR), -1) {
				t.Fatalf("at %v: %+v among buildings, %+v without", at, with[route], without[route])
			}
			if with[route].Blocked {
				cut++
			}
		}
	}
	atLeast(t, "the number of blocked routes", float64(cut), 10)
}

func TestOneSeedHasOneWorldUnderEveryPolicy(t *testing.T) {
	set := []string{"duration=1s", "drones.drone.traffic=video"}
	first := fly(t, "downtown", "oracle", set...)
	for _, link := range builtIn(policies.Links.Names()) {
		other := fly(t, "downtown", link, append(set, "frame=2ms")...)
		for i, drone := range other.Drones {
			if drone.World != first.Drones[i].World {
				t.Errorf("%s has another world under %s", drone.Name, link)
			}
			near(t, "the shadowed fraction", other.ofDrone(i, "shadowed_fraction"), first.ofDrone(i, "shadowed_fraction"), 0)
			near(t, "the distance", other.ofDrone(i, "distance_m"), first.ofDrone(i, "distance_m"), 0)
			near(t, "the offered bits", other.ofDrone(i, "offered_mbit"), first.ofDrone(i, "offered_mbit"), 1e-9)
		}
	}
	if reseeded := fly(t, "downtown", "oracle", append(set, "seed=2")...); reseeded.Drones[0].World == first.Drones[0].World {
		t.Error("another seed has the same world")
	}
}

// The oracle's SNR on the direct route depends on the flight, the wobble, the navigation error and the fading.
func TestAddingDronesMovesNoOther(t *testing.T) {
	set := []string{"duration=500ms", "surfaces=[]", "radio.channel=saleh-valenzuela", "city.buildings=[]"}
	few := fly(t, "downtown", "oracle", append(set, "drones.drone.count=null")...)
	many := fly(t, "downtown", "oracle", append(set, "drones.drone.count=3")...)
	if few.Drones[0].World != many.Drones[0].World || many.Drones[1].World == many.Drones[0].World {
		t.Errorf("worlds: %v, then %v and %v", few.Drones[0].World, many.Drones[0].World, many.Drones[1].World)
	}
	near(t, "the first drone's SNR", many.ofDrone(0, "snr_db"), few.ofDrone(0, "snr_db"), 1e-9)
}

func TestHalfTheFrameChangesThroughputByUnderThreePercent(t *testing.T) {
	for _, c := range []struct{ scenario, link, duration string }{
		{"downtown", "track", "4s"}, {"downtown", "oracle", "2s"}, {"downtown", "position", "4s"}, {"hybrid", "track", "1s"},
	} {
		whole := fly(t, c.scenario, c.link, "duration="+c.duration).get("throughput_mbps")
		half := fly(t, c.scenario, c.link, "duration="+c.duration, "frame=0.5ms").get("throughput_mbps")
		near(t, c.scenario+" under "+c.link, half, whole, 0.03*whole)
	}
}

func TestTwiceTheSpeedHalvesTheBeamCoherenceTime(t *testing.T) {
	slow := fly(t, pass, "oracle", "city.buildings=[]")
	fast := fly(t, pass, "oracle", "city.buildings=[]", "drones.scout.mobility.speed=20m/s", "duration=5s")
	near(t, "the ratio", slow.get("beam_coherence_ms")/fast.get("beam_coherence_ms"), 2, 0.002)

	// Across the boresight at 100 m, a beam of 32 elements is 0.886·2/32 wide.
	across := fly(t, hover, "oracle", "drones.scout.mobility={model: path, points: [[100, -1, 40], [100, 1, 40]], speed: 2m/s}")
	near(t, "the time to cross a beam", across.get("beam_coherence_ms"), 1000*0.886*2/32*100/2, 3)
}

func TestALoggedDroneIsWhereItsRowsSayWhateverTheFrame(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "flight.csv", "time,x,y,z\n0,100,0,40\n0.3,103,4,40\n0.7,103,4,52\n")
	for _, frame := range []string{"1ms", "170ms"} {
		scenario := load(t, hover, "frame="+frame, fmt.Sprintf("drones.scout.mobility={model: log, file: %q}", folder+"/flight.csv"))
		var legs legLog
		var kernel sim.Kernel
		network, err := entities.NewNetwork(&scenario.Plan, entities.Setup{Link: scenario.Policies.Link.Config, Sink: &legs}, &kernel)
		if err != nil {
			t.Fatal(err)
		}
		kernel.RunUntil(sim.Second)
		if got, want := fmt.Sprint(legs, network.Close()), "[0s {100 0 40} 300ms {103 4 40} 700ms {103 4 52}] <nil>"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

type legLog []string

func (*legLog) Sample(*traces.Sample) {}

func (l *legLog) Event(e *traces.Event) {
	if e.Kind == traces.Leg {
		*l = append(*l, fmt.Sprint(e.At, e.Position))
	}
}

func TestNothingIsAllocatedPerFrame(t *testing.T) {
	for _, c := range [][2]string{{"downtown", "track"}, {"downtown", "position"}, {"downtown", "gru"}, {"downtown", "oracle"}, {"hybrid", "position"}} {
		scenario := load(t, c[0], "policies.link="+c[1])
		var kernel sim.Kernel
		if _, err := entities.NewNetwork(&scenario.Plan, entities.Setup{
			Seed: 1, Link: scenario.Policies.Link.Config, Precoder: scenario.Policies.Precoder.Config,
			Sink: traces.NewCollector(scenario.Plan.Roster()),
		}, &kernel); err != nil {
			t.Fatal(err)
		}
		kernel.RunUntil(20 * sim.Second) // by when most drones have met a shadow, and made its buffers
		// A buffer may still grow now and then, which the mean over 20 frames rounds down.
		if allocations := testing.AllocsPerRun(50, func() { kernel.RunUntil(kernel.Now() + 20*sim.Millisecond) }); allocations > 0 {
			t.Errorf("%v: %v allocations in 20 frames", c, allocations)
		}
	}
}

func sameBytes(t *testing.T, a, b result) bool {
	t.Helper()
	first, err := json.Marshal(a)
	if err != nil {
		t.Fatal(err)
	}
	second, err := json.Marshal(b)
	if err != nil {
		t.Fatal(err)
	}
	return string(first) == string(second)
}

func BenchmarkDowntown(b *testing.B) {
	for _, link := range builtIn(policies.Links.Names()) {
		b.Run(link, func(b *testing.B) {
			scenario := load(b, "downtown", "policies.link="+link)
			for b.Loop() {
				flyArm(b, scenario, scenarios.Arm{})
				scenario.Seed = scenario.Seed%10 + 1
			}
			frames := b.N * len(scenario.Plan.Drones) * int(scenario.Duration/scenario.Frame)
			b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "drone-frames/s")
		})
	}
}
