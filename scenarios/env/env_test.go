package env_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/policies/agent"
	_ "github.com/skybeam-sim/skybeam/policies/all"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/env"
	"github.com/skybeam-sim/skybeam/sim/options"
)

func config(task string, periods, count int) *env.Config {
	return &env.Config{Options: agent.Options{Task: task, Periods: periods}, Environments: count, Workers: 1, Reward: "throughput"}
}

func load(t testing.TB, name string, set ...string) *scenarios.Scenario {
	t.Helper()
	scenario, err := scenarios.Load(name, scenarios.Changes{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func open(t testing.TB, name string, c *env.Config, set ...string) *env.Vector {
	t.Helper()
	v, err := env.Open(t.Context(), load(t, name, set...), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.Close)
	return v
}

// fly runs one episode in each environment, from seeds that count up. after sees the first environment's steps.
func fly(t *testing.T, v *env.Vector, seed uint64, act, after func(*env.Environment)) *scenarios.Summary {
	t.Helper()
	for i := range v.Environments {
		v.Environments[i].Order, v.Environments[i].Seed = env.Reset, seed+uint64(i)
	}
	for busy := true; busy; {
		if err := v.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
		busy = false
		for i := range v.Environments {
			e := &v.Environments[i]
			if i == 0 && e.Order == env.Act && after != nil {
				after(e)
			}
			if e.Order = env.Wait; !e.Figures().Over() {
				e.Order, busy = env.Act, true
				act(e)
			}
		}
	}
	return v.Environments[0].Summary()
}

func always(action ...float32) func(*env.Environment) {
	return func(e *env.Environment) {
		for i := range e.Action {
			e.Action[i] = action[i%len(action)]
		}
	}
}

// clearest takes downtown's surface while the map has the direct route cut.
func clearest(e *env.Environment) {
	for drone := range e.Action {
		if e.Action[drone] = 0; e.Observation[24*drone+13] < 0 {
			e.Action[drone] = 1
		}
	}
}

// erratic draws an action from the environment's seed and time alone.
func erratic(v *env.Vector) func(*env.Environment) {
	return func(e *env.Environment) {
		random := rand.New(rand.NewPCG(e.Seed, math.Float64bits(e.Figures().Time())))
		for i := range e.Action {
			if e.Action[i] = 3*random.Float32() - 1.5; v.Choices != nil {
				e.Action[i] = float32(random.IntN(v.Choices[i%len(v.Choices)]))
			}
		}
	}
}

// feature returns one of the first node.
func feature(v *env.Vector, name string) float64 {
	return float64(v.Environments[0].Observation[slices.Index(v.Features, name)])
}

func metric(s *scenarios.Summary, name string) float64 {
	value, _ := s.Metrics.Get(name)
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, not %v ± %v", what, got, want, tolerance)
	}
}

func TestAnEpisodeDependsOnItsSeedAndActionsAlone(t *testing.T) {
	for _, c := range []struct {
		scenario, task string
		controls       []string
	}{
		{"downtown", agent.HandoffTask, nil}, {"downtown", agent.BeamTask, nil}, {"hybrid", agent.BeamTask, nil}, {"rescue", agent.BeamTask, nil},
		{"escort", agent.TrajectoryTask, nil}, {"rescue", agent.TrajectoryTask, []string{agent.Facing, agent.Airtime, agent.Power}},
	} {
		set := []string{"duration=500ms", "frame=5ms"}
		if c.scenario == "rescue" {
			set = append(set, "stations.uav.mobility={model: controlled, start: [100, 0, 100], min: [0, -80, 60], max: [200, 80, 120]}")
		}
		alone, crowd := config(c.task, 1, 1), config(c.task, 1, 3)
		alone.Controls, crowd.Controls, crowd.Workers = c.controls, c.controls, 3
		one, many := open(t, c.scenario, alone, set...), open(t, c.scenario, crowd, set...)
		fly(t, one, 1, erratic(one), nil) // leaves no mark
		want := fly(t, one, 7, erratic(one), func(e *env.Environment) {
			if slices.ContainsFunc(e.Observation, func(x float32) bool { return !(x >= -agent.Limit && x <= agent.Limit) }) {
				t.Fatalf("%v: %v", c, e.Observation)
			}
		})
		fly(t, many, 5, erratic(many), nil)
		a, b := &one.Environments[0], &many.Environments[2]
		if b.Summary().Fingerprint != want.Fingerprint || !slices.Equal(a.Observation, b.Observation) || !slices.Equal(a.Figures().Rewards, b.Figures().Rewards) {
			t.Errorf("%v differs among others", c)
		}
		if many.Environments[1].Summary().Fingerprint == want.Fingerprint {
			t.Errorf("%v doesn't depend on the seed", c)
		}
	}
}

// One drone that flies across the station's broadside, and knows where it is.
var crossing = []string{
	"duration=1s", "drones.drone.count=1", "stations.bs.facing.elevation=0deg", "drones.drone.navigation={level_error: 0m, height_error: 0m}",
	"drones.drone.wobble={position: 0m}", "drones.drone.mobility={model: path, points: [[30, -2, 6], [30, 8, 6]], speed: 4m/s}",
}

func TestTheLastObservationIsOfTheEpisodesEnd(t *testing.T) {
	v := open(t, "downtown", config(agent.HandoffTask, 5, 1), crossing...)
	fly(t, v, 1, always(0), nil)
	for name, want := range map[string]float64{"x": 0.3, "y": 0.02, "z": 0, "vy": 0.2, "queue": 1, "bs:serving": 1, "bs:locked": 1, "bs>ris:chosen": 0} {
		near(t, name, feature(v, name), want, 1e-3)
	}
	f := v.Environments[0].Figures()
	near(t, "the reward", f.Reward(), 8, 0.1) // the cap of 8 b/s/Hz over 1 GHz
	near(t, "the time", f.Time(), 1, 0)
}

func TestRewardsAddUpToTheMetrics(t *testing.T) {
	for reward, whole := range map[string]func(*scenarios.Summary) float64{
		"throughput": func(s *scenarios.Summary) float64 { return metric(s, "throughput_mbps") / 1000 },
		"outage":     func(s *scenarios.Summary) float64 { return -metric(s, "outage_fraction") },
	} {
		c, sum := config(agent.HandoffTask, 15, 1), 0.0 // the last step is short
		c.Reward = reward
		summary := fly(t, open(t, "downtown", c, "duration=1s"), 4, clearest, func(e *env.Environment) { sum += e.Figures().Reward() })
		near(t, reward, 0.3*sum, whole(summary), 1e-12)
	}
}

func TestBeamsAreThoseThatTheAgentNames(t *testing.T) {
	v := open(t, "downtown", config(agent.BeamTask, 1, 1), append(slices.Clone(crossing), "control.probe.noise=0dB")...)
	snr := func(action ...float32) float64 { return metric(fly(t, v, 1, always(action...), nil), "snr_db") }
	centre := snr(0, 1, 0, 1, 1, 1, 0, 1, 0, 4)
	for i, name := range []string{"probed_0", "probed_1"} {
		near(t, name, feature(v, name), float64(i), 0)
	}
	if feature(v, "reading_4") <= feature(v, "reading_1") {
		t.Error("the middle beam isn't heard best")
	}
	// A neighbour is 0.56 beamwidths away, and a main lobe loses 12 to 14 dB × (offset/beamwidth)².
	near(t, "a neighbour's loss", centre-snr(0, 1, 0, 1, 1, 1, 0, 1, 0, 5), 4.2, 1.2)
	near(t, "the strongest's loss", centre-snr(0, 1, 0, 1, 1, 1, 0, 1, 0, 9), 0, 0.5)
	near(t, "the loss of a lone probe's beam", centre-snr(0, 0, 0, 0, 0, 1, 0, 0, 0, 9), 4.2, 2)

	overhead := func(action ...float32) float64 {
		return metric(fly(t, v, 1, always(action...), nil), "overhead_fraction")
	}
	probe := load(t, "downtown").Plan.Control.Probe.Time.Seconds() / 0.02
	near(t, "the cost of four probes", overhead(1, 1, 1, 1, 1, 1, 1, 1, 1, 4)-overhead(0, 1, 0, 1, 1, 1, 0, 1, 0, 4), 4*probe, 0.2*probe)
}

func TestAnAgentThatStandsStillIsHover(t *testing.T) {
	for _, set := range [][]string{{"duration=1s", "frame=10ms"}, {"duration=1s", "policies.link=oracle", "frame=100ms"}} {
		c, energy := config(agent.TrajectoryTask, 2, 1), 0.0
		c.Baseline = "hover"
		set = append(set, "control.latency=0s") // so that the agent's operations delay nothing
		summary := fly(t, open(t, "escort", c, set...), 3, always(0), func(e *env.Environment) {
			near(t, "the reward over hover's", e.Figures().Reward(), 0, 0)
			energy += e.Figures().Energy[0]
		})
		native, err := load(t, "escort", set...).Run(t.Context(), scenarios.Trial{Seed: 3})
		if err != nil || native.Fingerprint != summary.Fingerprint {
			t.Fatalf("hover differs: %v", err)
		}
		near(t, "the energy", energy, float64(native.Fliers[0].Metrics.Propulsion), 1e-9)
	}
}

// One controlled drone, with another that hovers 3 m above its start.
var pair = []string{
	"duration=4s", "frame=20ms", "policies.link=oracle", "surfaces=[]", "stations.bs.facing.elevation=0deg",
	"drones=[{name: a, mobility: {model: controlled, start: [200, 0, 90], min: [100, -10, 80], max: [300, 10, 100]}, navigation: {level_error: 0m, height_error: 0m}, wobble: {position: 0m}}," +
		" {name: b, mobility: {model: fixed, position: [200, 0, 93]}, navigation: {level_error: 0m, height_error: 0m}, wobble: {position: 0m}}]",
}

func TestEnergyAndSeparationEnterTheReward(t *testing.T) {
	plain, costly := config(agent.TrajectoryTask, 5, 1), config(agent.TrajectoryTask, 5, 1)
	costly.EnergyCost, costly.SeparationCost = 2, 3
	a, b := open(t, "downtown", plain, pair...), open(t, "downtown", costly, pair...)
	fly(t, a, 1, always(0), nil)
	fly(t, b, 1, always(0), nil)
	f := b.Environments[0].Figures()
	near(t, "the separation", f.Separation[0], 3, 1e-6)
	near(t, "the costs", a.Environments[0].Figures().Reward()-f.Reward(), 2*f.Energy[0]/0.5/1000+3*(1-3.0/5), 1e-6)
	near(t, "near_z", feature(a, "near_z"), 1-3.0/20, 1e-6)
	if feature(a, "slope_x") >= 0 || feature(a, "benefit") <= 0 {
		t.Errorf("the way to the station doesn't show in %v", a.Environments[0].Observation)
	}

	fly(t, a, 1, always(-0.25, 0, 0), nil)
	near(t, "the speed", 20*feature(a, "vx"), -0.25*load(t, "downtown", pair...).Plan.World().Terminals[0].Aircraft.TopSpeed(), 0.05)
}

func TestAirtimeAndPower(t *testing.T) {
	c := config(agent.TrajectoryTask, 5, 1)
	c.Controls = []string{agent.Power, agent.Airtime}
	v := open(t, "downtown", c, pair...)
	if !slices.Equal(v.Nodes, []string{"a", "b"}) || !slices.Equal(v.Actions, []string{"vx", "vy", "vz", "airtime", "power"}) {
		t.Fatal(v.Nodes, v.Actions)
	}
	rewards := func(action ...float32) []float64 {
		fly(t, v, 1, always(action...), nil)
		return slices.Clone(v.Environments[0].Figures().Rewards)
	}
	even, weighted, quiet := rewards(0), rewards(0, 0, 0, 1, 0, 0, 0, 0, 0, 0), rewards(0, 0, 0, 0, -0.3, 0, 0, 0, 0, 0)
	near(t, "a weight of 10", weighted[0]/even[0], 2*10.0/11, 0.01)
	near(t, "a weight of 1", weighted[1]/even[1], 2*1.0/11, 0.01)
	near(t, "the b/s/Hz that 3 dB cost", 2*(even[0]-quiet[0]), 1, 0.3)
	near(t, "the other's rate", quiet[1], even[1], 1e-6)
	if loud := rewards(0, 0, 0, 0, 1); math.Abs(loud[0]/even[0]-1) > 1e-6 {
		t.Errorf("all ask for more than the mean power, and get %v in place of %v", loud, even)
	}
}

func TestABadActionChangesNothing(t *testing.T) {
	for task, bad := range map[string][]float32{agent.HandoffTask: {2, -1, 0.5, float32(math.NaN())}, agent.TrajectoryTask: {float32(math.NaN()), float32(math.Inf(1))}} {
		v := open(t, "escort", config(task, 1, 2), "duration=200ms")
		v.Environments[0].Order, v.Environments[1].Order = env.Reset, env.Act
		if err := v.Step(t.Context()); err == nil || !strings.Contains(err.Error(), "environment 1: no episode") {
			t.Error(err)
		}
		v.Environments[1].Order = env.Reset
		if err := v.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, value := range bad {
			v.Environments[0].Order, v.Environments[1].Order, v.Environments[1].Action[2] = env.Act, env.Act, value
			refusal, refused := errors.AsType[*env.OrderError](v.Step(t.Context()))
			if !refused || refusal.Environment != 1 || v.Environments[0].Figures().Time() != 0 {
				t.Errorf("%s takes %v: %v", task, value, refusal)
			}
		}
	}
}

func TestBadConfigurations(t *testing.T) {
	for cause, change := range map[string]func(*env.Config){
		"no task":                 func(c *env.Config) { c.Task = "dance" },
		"periods is 0":            func(c *env.Config) { c.Periods = 0 },
		"0 environments":          func(c *env.Config) { c.Environments = 0 },
		"one of handoff_outage":   func(c *env.Config) { c.Reward = "speed" },
		"no effect":               func(c *env.Config) { c.EnergyCost = 1 },
		"nearest and controls":    func(c *env.Config) { c.Nearest = 1 },
		"latency_s is -1":         func(c *env.Config) { c.Latency = -1 },
		"baseline":                func(c *env.Config) { c.Baseline = "hover" },
		"no flight is controlled": func(c *env.Config) { c.Task = agent.TrajectoryTask },
		"no control":              func(c *env.Config) { c.Task, c.Controls = agent.TrajectoryTask, []string{"speed"} },
	} {
		c := config(agent.HandoffTask, 1, 1)
		change(c)
		if _, err := env.Open(t.Context(), load(t, "downtown"), c); !options.IsFault(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestEpisodesLeaveNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	v := open(t, "downtown", config(agent.HandoffTask, 1, 4), "duration=40ms", "drones.drone.count=1")
	for seed := range uint64(10) {
		fly(t, v, seed, always(0), nil)
		v.Environments[0].Order = env.Reset // to be abandoned
		if err := v.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if v.Close(); runtime.NumGoroutine() > before {
		t.Errorf("goroutines went from %d to %d", before, runtime.NumGoroutine())
	}
}

func TestAPictureShowsTheTruth(t *testing.T) {
	v := open(t, "downtown", config(agent.HandoffTask, 5, 1), "duration=200ms", "drones.drone.count=1", "drones.drone.mobility={model: fixed, position: [60, 0, 100]}")
	fly(t, v, 1, always(0), nil)
	// The station is at x = 0 and the surface at 120 m, which are 90% of the picture apart.
	picture, scale := v.Environments[0].Picture(), 0.9*env.PictureSide/120
	for _, spot := range []struct {
		x, y   float64
		colour []byte
	}{{0, 0, []byte{0, 0, 0}}, {60, 0, []byte{0, 114, 178}}, {120, 0, []byte{0, 158, 115}}, {44, 10, []byte{190, 190, 190}}, {44, -10, []byte{250, 250, 247}}} {
		column, row := env.PictureSide/2+int(scale*(spot.x-60)), env.PictureSide/2-int(scale*spot.y)
		if got := picture[3*(row*env.PictureSide+column):][:3]; !bytes.Equal(got, spot.colour) {
			t.Errorf("%v is %v", spot, got)
		}
	}
}
