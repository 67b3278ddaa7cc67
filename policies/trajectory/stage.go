package trajectory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/geo"
)

// moment is a time ahead, in seconds, at which a course is judged.
type moment struct {
	ahead  float64
	atGoal bool // the fliers are taken to have arrived
}

// stage is a moment, with one guess at where the drones are then.
type stage struct {
	moment
	scene
	turns   []turn      // by drone
	needs   [][]float64 // by flier and drone; see [search.weighNeeds]
	facings []r3.Vec    // by flier; zero unless the search turns it
}

// addStages adds a stage for each guess at the drones' futures. The guesses last for the run, so that goals don't change with the draws.
func (s *search) addStages(at moment) {
	guesses := max(s.guesses, 1)
	for k := range guesses {
		st := stage{moment: at, scene: s.newScene(), turns: slices.Repeat([]turn{noTurn}, len(s.tracks))}
		st.needs, st.facings = table[float64](len(s.site.Fliers), len(s.tracks)), make([]r3.Vec, len(s.site.Fliers))
		for d := 0; d < len(st.turns) && s.guesses > 0; d++ {
			quantile := (float64((k+d)%guesses) + s.random.Float64()) / float64(guesses)
			st.turns[d] = turn{-persistence * math.Log1p(-quantile), pointIn(s.site.Airspace, s.random)}
		}
		s.stages = append(s.stages, st)
	}
}

func (st *stage) position(c course, goal r3.Vec) r3.Vec {
	if st.atGoal {
		return goal
	}
	return c.at(st.ahead)
}

// prepare works out a whole scene, with each flier on its present course.
func (s *search) prepare(st *stage) {
	for d := range s.tracks {
		t := &s.tracks[d]
		guess := st.turns[d]
		if s.site.Drones[d].User {
			guess.towards.Z = t.Position.Z
		}
		st.drones[d], st.doubts[d] = t.expect(s.seen.Now, st.ahead, guess, s.site.Airspace), 0.1*st.ahead*geo.Length(t.velocity)
	}
	s.operations += trackOperations * float64(len(s.tracks))
	s.placeAll(st)
	for r := range s.site.Routes {
		s.foresee(&st.scene, r, 0, len(s.tracks))
	}
	for i := range s.pilots {
		if s.pilots[i].turned {
			s.weighNeeds(st, i)
		}
	}
}

// place supposes a flier to be at a position.
func (s *search) place(st *stage, flier int, position r3.Vec) {
	p := &s.pilots[flier]
	if p.Drone >= 0 {
		st.drones[p.Drone], st.doubts[p.Drone] = position, 0
	}
	if p.turned {
		s.site.Forecast.Place(flier, position, r3.Vec{Z: -1})
		st.facings[flier] = s.facing(st, flier, position)
	} else if p.Aims {
		s.operations += facingOperations * float64(len(s.tracks))
	}
	s.site.Forecast.Place(flier, position, st.facings[flier])
	s.operations += placeOperations
}

func (s *search) placeAll(st *stage) {
	for i := range s.pilots {
		s.place(st, i, st.position(s.courses[i], s.goals[i]))
	}
}

// tally returns the objective over all stages, and the share of the drones that have no route.
func (s *search) tally() (served, uncovered float64) {
	for i := range s.stages {
		s.dropSpent(&s.stages[i])
	}
	rates, weight := s.rates[:0], 1/float64(len(s.stages))
	for d := range s.site.Drones {
		if s.site.Drones[d].Backhaul {
			continue
		}
		rate := 0.0
		for i := range s.stages {
			got := s.service(&s.stages[i].scene, d)
			rate, uncovered = rate+weight*got.efficiency, uncovered+weight*(1-got.chance)
		}
		rates = append(rates, rate)
	}
	s.operations += 20 * float64(len(rates))
	return s.aims.mean(rates), uncovered / float64(len(rates))
}
