package trajectory

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

const powerOperations = 60

func (s *search) energyWeight(flier int) float64 {
	switch {
	case s.energy != nil:
		return *s.energy
	case math.IsInf(s.pilots[flier].Battery, 1):
		return 0
	}
	return 1
}

func (s *search) energyCost(flier int, c course, perWatt float64) float64 {
	if perWatt == 0 {
		return 0
	}
	s.operations += powerOperations * float64(len(c))
	return perWatt * s.pilots[flier].power(c)
}

// worthWithout returns the objective if a flier were not there. It spoils that flier's prospects.
func (s *search) worthWithout(flier int) float64 {
	for i := range s.stages {
		s.drop(&s.stages[i], flier)
	}
	served, _ := s.tally()
	return served
}

// dropSpent takes out the fliers whose batteries won't last until a stage, so that the others take their places in time.
func (s *search) dropSpent(st *stage) {
	for i := range s.pilots {
		if left := s.seen.Fliers[i].Battery; !math.IsInf(left, 1) && left < st.ahead*s.pilots[i].Power(r3.Vec{}) {
			s.drop(st, i)
		}
	}
}

func (s *search) drop(st *stage, flier int) {
	p := &s.pilots[flier]
	for _, prospects := range st.prospects {
		for _, r := range p.Routes {
			prospects[r] = prospect{}
		}
	}
	if p.Drone >= 0 {
		clear(st.prospects[p.Drone])
	}
}
