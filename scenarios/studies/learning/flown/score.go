package flown

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/traces"
)

// Score flies a pilot through the scenario's own
// seeds. Each step after which the serving route is still usable is a sample.
//
// The beam to foretell is that route's best at the next period's start. The
// baseline repeats its true best beam at the step, which no policy is told, and
// then its neighbours. The handoff to foretell is one that hindsight finds
// right within the time that a search and an interruption take.
// The twin flies the same worlds by its own decisions, so its samples differ a little.
func Score(ctx context.Context, scenario *scenarios.Scenario, pilot Pilot, workers int) (*learning.Score, error) {
	score, err := scoreOf(ctx, scenario, pilot, workers)
	if err != nil {
		return nil, err
	}
	twin, err := scoreOf(ctx, scenario, PilotOf(nil), workers)
	if err != nil {
		return nil, err
	}
	score.Twin = &twin.Accuracy
	return score, nil
}

func scoreOf(ctx context.Context, scenario *scenarios.Scenario, pilot Pilot, workers int) (*learning.Score, error) {
	var marks marks
	var marking sync.Mutex
	err := inParallel(ctx, scenario.Seeds, workers, func(ctx context.Context, i int) error {
		_, err := world{scenario, scenario.Seed + uint64(i)}.fly(ctx, pilot, func(_ int, moments []moment) {
			marking.Lock()
			defer marking.Unlock()
			for i := range moments {
				marks.add(&moments[i])
			}
			marks.addHandoffs(moments)
		})
		return err
	})
	return marks.score(len(scenario.Stations)+len(scenario.Surfaces) > 1), err
}

const mostGuesses = 5

// marks holds whole numbers, so the order of adding changes nothing.
type marks struct {
	samples                         int
	model, repeats                  [mostGuesses]int // samples, by the guess that was right
	routes                          [2][2]int        // steps, by whether a handoff was due and whether one was foretold
	handoffs, foretold, falseAlarms int
}

var neighbours = [mostGuesses]r2.Vec{{}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

func (m *moment) foretells() bool { return m.Rival != nil && m.Logits[gru.PrepareLogit] > 0 }

// addHandoffs counts each unbroken run of steps that foretell a handoff or have one due as one event.
func (k *marks) addHandoffs(moments []moment) {
	for len(moments) > 0 {
		var due, inTime bool
		length := 0
		for ; length < len(moments) && moments[length].Serving == moments[0].Serving; length++ {
			m := &moments[length]
			if m.handoff[0] == 0 && !m.foretells() {
				break
			}
			due, inTime = due || m.handoff[0] > 0, inTime || m.handoff[0] > 0 && m.foretells()
		}
		switch {
		case inTime:
			k.handoffs, k.foretold = k.handoffs+1, k.foretold+1
		case due:
			k.handoffs++
		case length > 0:
			k.falseAlarms++
		}
		moments = moments[max(1, length):]
	}
}

func (k *marks) add(m *moment) {
	foretold := 0
	if m.foretells() {
		foretold = 1
	}
	k.routes[int(m.handoff[0])][foretold]++
	if !m.best.usable || !m.nextBest.usable {
		return
	}
	k.samples++
	right := m.spot(m.nextBest)
	var buffer [mostGuesses]r2.Vec
	if place := slices.Index(m.Probe.Likeliest(buffer[:0], m.Serving, m.Logits[gru.ProbeLogits:], mostGuesses), right); place >= 0 {
		k.model[place]++
	}
	guesses := buffer[:0]
	for _, step := range neighbours {
		spot := r2.Add(m.spot(m.best), step)
		if _, exists := m.Serving.Beam(spot, 0); exists {
			guesses = append(guesses, spot)
		}
	}
	if place := slices.Index(guesses, right); place >= 0 {
		k.repeats[place]++
	}
}

func share(part, whole int) traces.Figure {
	if whole == 0 {
		return traces.Figure(math.NaN())
	}
	return traces.Figure(float64(part) / float64(whole))
}

func (k *marks) accuracy(right *[mostGuesses]int) learning.Accuracy {
	top3 := right[0] + right[1] + right[2]
	return learning.Accuracy{Top1: share(right[0], k.samples), Top3: share(top3, k.samples), Top5: share(top3+right[3]+right[4], k.samples)}
}

func (k *marks) score(severalRoutes bool) *learning.Score {
	score := &learning.Score{Samples: k.samples, Accuracy: k.accuracy(&k.model), Baseline: k.accuracy(&k.repeats)}
	if severalRoutes {
		calm, due := k.routes[0][0]+k.routes[0][1], k.routes[1][0]+k.routes[1][1]
		score.Handoffs = &learning.Handoffs{
			Accuracy: share(k.routes[0][0]+k.routes[1][1], calm+due), Count: k.handoffs, Recall: share(k.foretold, k.handoffs), FalseAlarms: k.falseAlarms,
		}
		score.Baseline.Handoffs = &learning.Handoffs{Accuracy: share(calm, calm+due), Count: k.handoffs, Recall: share(0, k.handoffs)}
	}
	return score
}
