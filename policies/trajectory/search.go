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

// Aims holds the options that follow and plan share.
type Aims struct {
	Objective  string       `yaml:"objective" default:"throughput" enum:"throughput,fair,max-min" doc:"What it raises: the mean of the drones' rates, their geometric mean, or the least of them."`
	Coverage   float64      `yaml:"coverage" default:"30" min:"0" max:"1000" doc:"What it costs to leave a drone without a route, in b/s/Hz."`
	Separation units.Metres `yaml:"separation" default:"6m" above:"0m" max:"1000m" doc:"The distance that it keeps from other fliers, to which it adds twice the error of their reports."`
	Speed      *units.Speed `yaml:"speed" above:"0m/s" max:"100m/s" doc:"The fastest level flight that it asks for; the airframe's limit if omitted."`
}

// strategy is what sets follow and plan apart.
type strategy struct {
	stages []stage
	reach  float64  // metres: the furthest that a goal may be
	energy *float64 // see [Plan]
}

// stage is a time ahead at which a course is judged.
type stage struct {
	ahead, weight float64
	atGoal        bool // the flier is taken to have arrived
	scene
}

// search is follow or plan in one run.
type search struct {
	*outlook
	aims *Aims
	strategy
	random *sim.Stream

	pilots  []pilot
	goals   []r3.Vec
	courses []course
	trial   course
	traffic []course // by drone
	near    []neighbour
	rates   []float64 // by drone
	seen    *policies.Situation
}

func newSearch(site *policies.FlightSite, aims *Aims, how strategy) *search {
	s := &search{outlook: newOutlook(site), aims: aims, strategy: how, random: sim.NewStream(site.Seed, "trajectory"), rates: make([]float64, len(site.Drones))}
	for i := range s.stages {
		s.stages[i].scene = s.newScene()
	}
	steps := max(int(s.stages[len(s.stages)-1].ahead/courseStep), watchSteps) + 2
	s.trial = make(course, steps)
	for i := range site.Fliers {
		s.pilots = append(s.pilots, newPilot(&site.Fliers[i], float64(options.Or(aims.Speed, units.Speed(math.Inf(1))))))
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
		}
		s.chart(s.courses[i], i, s.goals[i])
	}
	for i := range s.stages {
		s.stage(&s.stages[i])
	}
	for i, state := range seen.Fliers {
		if state.Battery > 0 {
			s.improve(i)
			manoeuvres[i].Velocity = s.pilots[i].command(state.Position, state.Velocity, s.goals[i])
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

func (st *stage) position(c course, goal r3.Vec) r3.Vec {
	if st.atGoal {
		return goal
	}
	return c.at(st.ahead)
}

// stage works out a whole scene, with each flier on its present course.
func (s *search) stage(st *stage) {
	for d := range s.tracks {
		st.drones[d], st.doubts[d] = s.tracks[d].expect(s.seen.Now, st.ahead, s.site.Airspace)
	}
	s.operations += trackOperations * float64(len(s.tracks))
	s.placeAll(st)
	for r := range s.site.Routes {
		s.foresee(&st.scene, r, 0, len(s.tracks))
	}
}

func (s *search) placeAll(st *stage) {
	for i := range s.pilots {
		s.place(&st.scene, i, st.position(s.courses[i], s.goals[i]))
	}
}

// improve tries other goals for a flier, and keeps the best.
func (s *search) improve(flier int) {
	s.findNeighbours(flier)
	without := s.worthWithout(flier)
	best, served := s.judge(flier, s.courses[flier], s.goals[flier])
	own := max(served-without, 0)
	perWatt := s.energyWeight(flier) * own / s.pilots[flier].Power(r3.Vec{})
	best += 1e-3*own - s.energyCost(flier, s.courses[flier], perWatt) // a small gain isn't worth a manoeuvre
	goal := s.goals[flier]
	for _, candidate := range s.candidates(flier) {
		candidate = s.reachable(flier, candidate)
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
	size := r3.Sub(p.Box.Max, p.Box.Min)
	goals := [10]r3.Vec{
		r3.Add(state.Position, r3.Scale(p.lag+geo.Length(state.Velocity)/p.Acceleration/2, state.Velocity)),
		r3.Add(p.Box.Min, r3.Vec{X: size.X * s.random.Float64(), Y: size.Y * s.random.Float64(), Z: size.Z * s.random.Float64()}),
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
		s.place(&st.scene, flier, st.position(c, goal))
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
	for i := range s.near {
		worth -= collision * s.near[i].intrusion(c, float64(s.aims.Separation))
	}
	s.operations += stepOperations * watchSteps * float64(len(s.near))
	return worth, served
}

// tally returns the objective over all stages, and the share of the drones that have no route.
func (s *search) tally() (served, uncovered float64) {
	for i := range s.stages {
		s.dropSpent(&s.stages[i])
	}
	rates := s.rates[:0]
	for d := range s.site.Drones {
		if s.site.Drones[d].Backhaul {
			continue
		}
		rate := 0.0
		for i := range s.stages {
			st := &s.stages[i]
			got := s.service(&st.scene, d)
			rate, uncovered = rate+st.weight*got.efficiency, uncovered+st.weight*(1-got.chance)
		}
		rates = append(rates, rate)
	}
	s.operations += 20 * float64(len(rates))
	return s.aims.mean(rates), uncovered / float64(len(rates))
}

// mean returns the objective, which is one of the generalised means of the drones' rates.
func (a *Aims) mean(rates []float64) (mean float64) {
	const least = 1e-3 // b/s/Hz, so that a drone that nothing can serve doesn't hide all the others
	n := float64(len(rates))
	switch a.Objective {
	case "fair":
		for _, rate := range rates {
			mean += math.Log(rate + least)
		}
		return math.Exp(mean / n)
	case "max-min":
		const order = -8 // near to the least, but smooth where two drones tie
		for _, rate := range rates {
			if rate > 0 {
				mean += math.Pow(rate+least, order)
			}
		}
		if mean == 0 {
			return 0
		}
		return math.Pow(mean/n, 1.0/order)
	}
	for _, rate := range rates {
		mean += rate
	}
	return mean / n
}
