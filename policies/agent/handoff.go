package agent

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/policies/track"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

var clearanceHorizons = [...]sim.Time{0, 200 * sim.Millisecond, 500 * sim.Millisecond}

// handoffTask completes a space, and returns what makes each drone's guide, and the operations of its features.
func handoffTask(site *policies.Site, s *Space) (func(*pursuit.Pursuer) directed, float64) {
	s.Actions, s.Choices = []string{"route"}, []int{len(site.Routes)}
	for _, route := range s.Routes {
		s.Features = append(s.Features, prefixed(route+":", "chosen", "serving", "locked", "snr", "budget", "clearance", "clearance_200ms", "clearance_500ms")...)
	}
	return func(p *pursuit.Pursuer) directed {
		g := &routeGuide{Guide: track.Guide{Pursuer: p}}
		for range len(site.Routes) * len(clearanceHorizons) {
			g.sights = append(g.sights, site.City.NewSight())
		}
		return g
	}, float64(len(site.Routes) * (policies.BudgetOperations + len(clearanceHorizons)*clearanceOperations))
}

// routeGuide looks for the chosen route alone, and keeps the serving one until that is found.
type routeGuide struct {
	track.Guide
	route  int
	sights []*geo.Sight // by route and horizon
}

func (g *routeGuide) velocity() r3.Vec         { return g.Motion.Velocity }
func (*routeGuide) hear(*policies.Observation) {}
func (*routeGuide) catchUp()                   {}

func (g *routeGuide) describe(r *row) {
	position := g.Position()
	for index := range g.Contacts {
		c, route, snr := &g.Contacts[index], &g.Site.Routes[index], 0.0
		if c.Locked {
			snr = level(g.Site, c.SNR)
		}
		r.add(flag(index == g.route), flag(index == g.Serving), flag(c.Locked), snr, level(g.Site, route.Budget(g.Drone, position)))
		for i, ahead := range clearanceHorizons {
			r.add(clearance(g.sights[index*len(clearanceHorizons)+i], route, g.Motion.Position(g.Now+ahead)))
		}
	}
}

func (g *routeGuide) direct(action []float32) {
	if route := int(action[0]); route != g.route {
		g.route = route
		g.EndRests()
	}
}

func (g *routeGuide) Survey() {
	for route := range g.Contacts {
		g.Contacts[route].Wanted = route == g.route
	}
}

func (g *routeGuide) Choose() int {
	if g.Contacts[g.route].Locked {
		return g.route
	}
	return g.Serving
}
