package position

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// crossing has two drones that know their places exactly, and a map whose tower ends at x = 50, y = 0.
type crossing struct{ guides []*Guide }

func newCrossing() *crossing {
	exact := policies.Drone{Navigation: mobility.Navigation{Correlation: sim.Second}}
	site, _ := hoveringSite(0, 0)
	site.Routes[0].Pose = geo.Pose{Frame: geo.Facing(0, 0)}
	site.Drones, site.Period, site.Map = []policies.Drone{exact, exact}, period, policies.MapAccuracy{Known: true, Level: 2, Height: 3}
	site.City = geo.NewCity([]geo.Building{{Rings: [][][2]float64{{{49.9, 0}, {50, 0}, {50, 40}, {49.9, 40}}}, Height: 100}})
	c, newGuide := &crossing{}, new(options.Defaults[Config]()).Guides(site)
	pursuit.NewPolicy(site, func(p *pursuit.Pursuer) pursuit.Guide {
		c.guides = append(c.guides, newGuide(p))
		p.Serving = 0
		return nil
	})
	return c
}

// fly takes the first drone along x = 100 at 10 m/s from y = −18, and cuts its link past some y.
func (c *crossing) fly(cutAt float64) {
	p := c.guides[0]
	for y := -18.0; y < cutAt+3; y += 10 * period.Seconds() {
		p.Now += period
		p.Observe(policies.Report{At: p.Now, Position: r3.Vec{X: 100, Y: y, Z: 20}})
		if p.Contacts[0].Locked = y < cutAt; y < cutAt {
			p.noteClear(p.Grids[0])
		}
		p.NoteCuts()
	}
}

// seenFrom returns what the second drone is told of its clearance at some y.
func (c *crossing) seenFrom(y float64) Clearance {
	p := c.guides[1]
	p.Filter.mean.setVector(atPosition, r3.Vec{X: 100, Y: y, Z: 30})
	return p.Clearance(p.Grids[0], 0)
}

func TestOneDronesCutTellsTheOthersWhereTheEdgeIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, cutAt := newCrossing(), rapid.Float64Range(-12, 12).Draw(t, "cut")
		if before := c.seenFrom(cutAt); math.Abs(before.Expected+cutAt/2) > 0.1 || before.Tolerance < 3 {
			t.Errorf("the map alone gives %+v", before)
		}
		c.fly(cutAt)
		if after := c.seenFrom(cutAt + 0.001); after.Least() > 0.01 || after.Most() < -0.01 || after.Tolerance > 0.2 {
			t.Errorf("at the true edge the clearance is %+v", after)
		}
	})
}

func TestACutByAnythingElseIsUnlearned(t *testing.T) {
	c := newCrossing()
	c.fly(-10)
	c.fly(2)
	if early, edge := c.seenFrom(-10), c.seenFrom(2); early.Least() < 5 || math.Abs(edge.Expected) > 0.2 {
		t.Errorf("the clearances are %+v at the false edge and %+v at the true one", early, edge)
	}
}
