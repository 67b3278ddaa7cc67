package trajectory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// searchPeriod is the least time between two searches. In between, the fliers are steered to the goals that they have.
const searchPeriod = 300 * sim.Millisecond

// strategy is what sets follow and plan apart.
type strategy struct {
	moments []moment
	guesses int      // at the drones' futures, for each moment; with 0 they fly straight on
	reach   float64  // metres: the furthest that a goal may be
	energy  *float64 // see [Plan]
}

// search is follow or plan in one run.
type search struct {
	*outlook
	aims *Aims
	strategy
	stages []stage
	random *sim.Stream

	pilots  []pilot
	goals   []r3.Vec
	courses []course
	trial   course
	traffic []course // by drone
	near    []neighbour
	rates   []float64 // by drone
	seen    *policies.Situation
	due     sim.Time // of the next search
}

func newSearch(site *policies.FlightSite, aims *Aims, how strategy) *search {
	s := &search{outlook: newOutlook(site), aims: aims, strategy: how, random: sim.NewStream(site.Seed, "trajectory"), rates: make([]float64, len(site.Drones))}
	steps := watchSteps + 1
	for _, at := range how.moments {
		if s.addStages(at); !at.atGoal {
			steps = max(steps, int(at.ahead/courseStep)+2)
		}
	}
	s.trial = make(course, steps)
	for i := range site.Fliers {
		s.pilots = append(s.pilots, newPilot(site, &site.Fliers[i], float64(options.Or(aims.Speed, units.Speed(math.Inf(1))))))
		s.courses = append(s.courses, make(course, steps))
	}
	for range len(site.Drones) + len(site.Routes) {
		s.traffic = append(s.traffic, make(course, watchSteps+1))
	}
	return s
}

func (s *search) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (policies.Cost, error) {
	s.seen, s.operations = seen, 0
	s.observe(seen)
	for i := range seen.Fliers {
		if len(s.goals) == i {
			s.goals = append(s.goals, within(seen.Fliers[i].Position, s.pilots[i].Box))
			s.pilots[i].turned = s.turns(i)
		}
		s.chart(s.courses[i], i, s.goals[i])
	}
	due := seen.Now >= s.due
	if due {
		s.due = seen.Now + searchPeriod
		for i := range s.stages {
			s.prepare(&s.stages[i])
		}
	}
	for i, state := range seen.Fliers {
		if state.Battery > 0 {
			if s.pilots[i].noteStall(seen.Now, &state, s.goals[i]) {
				s.goals[i] = state.Position
			}
			if due {
				s.improve(i)
			}
			manoeuvres[i] = s.pilots[i].steer(&state, s.goals[i], s.site.FlightPeriod.Seconds())
		}
	}
	s.seen = nil
	return policies.Cost{Operations: s.operations}, nil
}

func (*search) Close() error { return nil }

func (s *search) chart(c course, flier int, goal r3.Vec) {
	s.pilots[flier].fly(c, &s.seen.Fliers[flier], goal)
	s.operations += stepOperations * float64(len(c))
}

// improve tries other goals for a flier, and keeps the best.
func (s *search) improve(flier int) {
	s.findNeighbours(flier)
	s.chooseHandling(flier)
	without := s.worthWithout(flier)
	best, served := s.judge(flier, s.courses[flier], s.goals[flier])
	s.pilots[flier].last.Facing = r3.Vec{}
	for i := range max(s.guesses, 1) { // the first stage, which is about as far ahead as a gimbal lags
		s.pilots[flier].last.Facing = r3.Add(s.pilots[flier].last.Facing, s.stages[i].facings[flier])
	}
	own := max(served-without, 0)
	perWatt := s.energyWeight(flier) * own / s.pilots[flier].Power(r3.Vec{})
	best += 1e-3*own - s.energyCost(flier, s.courses[flier], perWatt) // a small gain isn't worth a manoeuvre
	goal := s.goals[flier]
	for _, candidate := range s.candidates(flier) {
		if candidate = s.reachable(flier, candidate); s.pilots[flier].refuses(s.seen.Fliers[flier].Position, candidate) {
			continue
		}
		s.chart(s.trial, flier, candidate)
		worth, _ := s.judge(flier, s.trial, candidate)
		if worth -= s.energyCost(flier, s.trial, perWatt); worth > best {
			best, goal = worth, candidate
		}
	}
	s.goals[flier] = goal
	s.chart(s.courses[flier], flier, goal)
	if flier < len(s.pilots)-1 { // the next finds the scenes as this one will fly
		s.judge(flier, s.courses[flier], goal)
	}
}

// candidates returns goals to try: a stop, moves of the present goal of all sizes, and one anywhere in the box.
func (s *search) candidates(flier int) [10]r3.Vec {
	p, state, goal := &s.pilots[flier], &s.seen.Fliers[flier], s.goals[flier]
	goals := [10]r3.Vec{
		r3.Add(state.Position, r3.Scale(p.lag+geo.Length(state.Velocity)/p.acceleration/2, state.Velocity)),
		pointIn(p.Box, s.random),
	}
	// A move along a hop, or upwards, keeps the hop clear.
	route := s.random.IntN(len(s.site.Routes))
	if len(p.Routes) > 0 && p.Drone < 0 {
		route = p.Routes[route%len(p.Routes)]
	}
	along, _ := geo.Bearing(goal, s.site.Forecast.Nodes(s.nodes[:0], route)[0])
	level := geo.Facing(units.Angle(2*math.Pi*s.random.Float64()), 0)
	for i, way := range [4]r3.Vec{along, level.Up, level.Normal, level.Across} {
		move := r3.Scale(math.Pow(24, s.random.Float64()), way)
		goals[2+2*i], goals[3+2*i] = r3.Add(goal, move), r3.Sub(goal, move)
	}
	s.operations += 300
	return goals
}

// reachable draws a goal in until a straight line leads there, inside the box and clear of the map's buildings.
func (s *search) reachable(flier int, goal r3.Vec) r3.Vec {
	from, box := s.seen.Fliers[flier].Position, s.pilots[flier].Box
	goal = within(goal, box)
	if _, distance := geo.Bearing(from, goal); distance > s.reach {
		goal = between(from, goal, s.reach/distance)
	}
	if s.site.Map.Known {
		const autopilots = 2 // metres that it keeps from a true building
		room := s.site.City.Margin(from, autopilots+2*s.sights.mapError)
		if s.operations += 2 * clearanceOperations; room > 0 {
			goal = between(from, goal, s.site.City.FreeShare(from, goal, 0.99*room))
		}
	}
	return within(goal, box)
}

// judge returns the worth of a course in b/s/Hz, and the part of it that is the drones' rates.
func (s *search) judge(flier int, c course, goal r3.Vec) (worth, served float64) {
	const collision = 1000 // b/s/Hz: more than any link is worth
	p := &s.pilots[flier]
	for i := range s.stages {
		st := &s.stages[i]
		if len(s.pilots) > 1 {
			s.placeAll(st)
		}
		s.place(st, flier, st.position(c, goal))
		for r := range s.site.Routes {
			if slices.Contains(p.Routes, r) {
				s.foresee(&st.scene, r, 0, len(s.tracks))
			} else if p.Drone >= 0 {
				s.foresee(&st.scene, r, p.Drone, p.Drone+1)
			}
		}
	}
	served, uncovered := s.tally()
	worth = served - s.aims.Coverage*uncovered
	worth -= collision * s.intrusion(c)
	return worth, served
}
