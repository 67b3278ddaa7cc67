package flown

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/policies/shadows"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func downtown(set ...string) *scenarios.Scenario {
	return must(scenarios.Load("downtown", scenarios.Changes{Set: append([]string{"duration=2s", "frame=5ms", "seeds=2"}, set...)}))
}

func shortCourse(scenario *scenarios.Scenario) *course {
	c := must(courseFor(scenario))
	c.rounds, c.epochs, c.flown, c.validated = 2, 1, 2, 1
	c.remembered = min(c.remembered, 2)
	return c
}

func TestWorkersChangeNoWeight(t *testing.T) {
	train := func(workers int) []byte {
		return must(must(shortCourse(nil).train(t.Context(), learning.Settings{Seed: 1, Workers: workers})).Encode())
	}
	if !bytes.Equal(train(1), train(3)) {
		t.Error("1 and 3 workers train different models")
	}
}

func TestCancellingLeavesAModelAndSparesTheEmbeddedOne(t *testing.T) {
	embedded := must(gru.Embedded()).Network
	before := slices.Clone(embedded.Weights())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	file, err := shortCourse(downtown("surfaces.ris.oversampling=3")).train(ctx, learning.Settings{Progress: func(done float64, _ string) {
		if done > 0.5 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || file == nil {
		t.Fatalf("got the model %v and the error %v", file != nil, err)
	}
	if factors := must(gru.Load(file)).Codebook.Oversampling; !slices.Equal(factors, []int{2, 3}) {
		t.Errorf("the model is for an oversampling of %v", factors)
	}
	if !slices.Equal(before, embedded.Weights()) {
		t.Error("training changed the embedded model")
	}
}

func TestATunedModelRemembersItsSite(t *testing.T) {
	c := shortCourse(downtown("radio.diffraction=false", "control.map=none", "duration=5s"))
	c.rounds = 0
	model := must(gru.Load(must(c.train(t.Context(), learning.Settings{Seed: 1}))))
	view := model.Memory.Memory().Find(r3.Vec{Z: 6})
	if view == nil {
		t.Fatal("nothing is remembered from the station")
	}
	// The north tower's corner at (50, 6) casts an edge through (100, 12).
	if got := view.Clearance(shadows.Look(r3.Vec{Z: 6}, r3.Vec{X: 100, Y: 11, Z: 50}, 0)); !(got > 0.6 && got < 1.4) {
		t.Errorf("1 m from a tower's shadow, the remembered clearance is %.2f m", got)
	}
}

func TestATrialEndsTuningOnlyWhereThereIsNothingToLearn(t *testing.T) {
	trial := func(change func(*gru.Model)) (settled bool) {
		c := shortCourse(downtown("city.buildings=[]", "drones.drone.count=2", "duration=1s"))
		c.validated = fewestTrialWorlds
		change(&c.first)
		before := slices.Clone(c.first.Network.Weights())
		_, settled, err := c.try(t.Context(), learning.Settings{Seed: 1})
		if err != nil || !slices.Equal(before, c.first.Network.Weights()) {
			t.Fatalf("the trial failed, or changed the model that the rounds start from: %v", err)
		}
		return settled
	}
	if !trial(func(*gru.Model) {}) {
		t.Error("the embedded model is tuned at length to open ground")
	}
	restless := func(m *gru.Model) {
		file := must(m.File())
		file.Tensors["fc.bias"].Data[gru.PrepareLogit], file.Tensors["fc.bias"].Data[gru.SwitchLogit] = 100, 100
		m.Network = must(gru.Load(file)).Network
	}
	if trial(restless) {
		t.Error("a network that hands over whenever it can is taken to suit the scenario")
	}
}

func TestAScenarioWithNoLinkIsRefused(t *testing.T) {
	if _, err := shortCourse(downtown("stations.bs.power=-90dBm", "drones.drone.count=1")).train(t.Context(), learning.Settings{}); !options.IsFault(err) {
		t.Errorf("got %v, want a fault", err)
	}
}

func TestAnyScenarioIsCutToARoundsSteps(t *testing.T) {
	for _, set := range [][]string{{"duration=1ms"}, {"duration=30d"}, {"drones.drone.count=2000"}, {"control.period=10us"}, {"radio.channel=cdl-a"}} {
		e := newExcerpt(downtown(set...))
		s := must(e.world(learning.FirstTrainingSeed)).scenario
		steps := float64(e.worldsFor(roundSteps)*len(s.Plan.Drones)) * float64(s.Duration/e.period)
		if work := steps * e.effort; work > 2*roundSteps || work < roundSteps/10 {
			t.Errorf("%v: a round has %.0f steps of effort %.1f", set, steps, e.effort)
		}
	}
}

// The direct route carries five times the surface's rate until it is cut, between steps 9 and 10.
func TestAHandoffIsLabelledAtTheLastStepBeforeTheCut(t *testing.T) {
	const period = 20 * sim.Millisecond
	direct, relayed := &pursuit.Grid{Index: 0}, &pursuit.Grid{Index: 1}
	moments := make([]moment, 20)
	for i := range moments {
		moments[i].Step = gru.Step{At: sim.Time(i) * period, Horizon: 3 * period, Serving: direct, Rival: relayed, Interruption: 0.1}
		if moments[i].efficiency = [2]float64{5, 1}; i >= 9 {
			moments[i].efficiency[0] = 0
		}
	}
	labelHandoffs(moments)
	for i := range 12 {
		if prepare, leave := moments[i].handoff[0] == 1, moments[i].handoff[1] == 1; prepare != (i >= 6) || leave != (i >= 9) {
			t.Errorf("step %d is labelled %v", i, moments[i].handoff)
		}
	}
	if late, early := moments[9].weights[switchHead], moments[8].weights[switchHead]; late < 10*early {
		t.Errorf("leaving late weighs %v, and leaving early %v", late, early)
	}
}

func TestTheEmbeddedModelScoresAboveRepeatingTheLast(t *testing.T) {
	score := must(Score(t.Context(), downtown("duration=10s"), PilotOf(must(gru.Embedded())), 2))
	if score.Samples < 7000 || score.Top3 <= score.Baseline.Top3 || score.Top5 < 0.99 {
		t.Errorf("the score is %+v", score)
	}
	if twin := score.Twin; twin.Top3 <= score.Baseline.Top3 || twin.Top1 == score.Top1 || twin.Handoffs.Recall == 0 {
		t.Errorf("the twin's score is %+v", twin)
	}
	if handoffs := score.Handoffs; handoffs.Count == 0 || handoffs.Recall < 0.7 || score.Baseline.Handoffs.Recall != 0 {
		t.Errorf("the handoffs' score is %+v", handoffs)
	}
	if open := must(Score(t.Context(), downtown("surfaces=[]"), PilotOf(nil), 1)); open.Handoffs != nil {
		t.Errorf("a single route has the handoffs %+v", open.Handoffs)
	}
}

func TestExportHoldsEveryArray(t *testing.T) {
	path := filepath.Join(t.TempDir(), "steps.npz")
	samples := must(shortCourse(downtown()).export(t.Context(), path, testEvery, 2))
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		if names = append(names, file.Name); file.Name == "inputs.npy" && file.UncompressedSize64 < uint64(4*gru.Inputs*samples) {
			t.Errorf("%d bytes of inputs for %d steps", file.UncompressedSize64, samples)
		}
	}
	want := []string{"flight.npy", "handoff.npy", "inputs.npy", "metadata.npy", "probe.npy", "serve.npy", "test.npy", "weights.npy"}
	if slices.Sort(names); samples == 0 || !slices.Equal(names, want) {
		t.Errorf("%d steps in %v", samples, names)
	}
}

func TestWatchingTheTwinChangesNothing(t *testing.T) {
	w := world{downtown("duration=4s", "radio.diffraction=false"), 1}
	alone, watched := must(w.fly(t.Context(), PilotOf(nil), nil)), must(w.fly(t.Context(), PilotOf(nil), func(int, []moment) {}))
	if alone.Fingerprint != watched.Fingerprint {
		t.Error("the twin flies differently while it is scored")
	}
	network := must(w.fly(t.Context(), PilotOf(must(gru.Embedded())), nil))
	rules, _ := alone.Metrics.Get("decision_latency_us")
	if learned, _ := network.Metrics.Get("decision_latency_us"); !(rules > 0 && rules < learned/4) {
		t.Errorf("a decision takes %v µs without the network, and %v µs with it", rules, learned)
	}
}

func TestAnExportsPilotErrsInItsHandoffsAloneAndSparesTheEmbeddedModel(t *testing.T) {
	embedded := must(gru.Embedded()).Network.Weights()
	before, first, second := slices.Clone(embedded), must(erringPilot(1)).Network.Weights(), must(erringPilot(2)).Network.Weights()
	changed := 0
	for i := range before {
		if first[i] != before[i] {
			changed++
		}
	}
	if changed != 2 || slices.Equal(first, second) || !slices.Equal(before, embedded) {
		t.Errorf("%d weights are changed, or two worlds have one pilot, or the embedded model is changed", changed)
	}
}
