package position

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const clearanceOperations = 400

// Clearance is the metres by which a sight line clears the buildings; less than 0 if it is blocked.
type Clearance struct {
	Expected float64
	// Tolerance is how far the map's errors may put the truth from that, either way.
	Tolerance float64
	// NearEdge is false if the line is too far from every edge, in the open or in a shadow, for the map to tell more.
	NearEdge bool

	mapped float64 // as the map has it
	edge   edgeKey
}

// Least returns the clearance at worst.
func (c Clearance) Least() float64 { return c.Expected - c.Tolerance }

// Most returns the clearance at best.
func (c Clearance) Most() float64 { return c.Expected + c.Tolerance }

// Clearance returns that of a route some time from now.
func (p *Guide) Clearance(g *pursuit.Grid, ahead sim.Time) Clearance {
	if !p.Site.Map.Known || slices.Contains(p.overruled, g.Index) {
		return Clearance{Expected: p.edges.limit}
	}
	p.Operations += clearanceOperations
	from, to := g.Pose.Position, p.Filter.Position(ahead)
	mapped, edge := p.sights.of(g, p.Site.City).NearestEdge(from, to, p.edges.limit)
	c := Clearance{Expected: mapped, mapped: mapped, NearEdge: edge != geo.Edge{}}
	switch {
	case !c.NearEdge && mapped < 0 && p.Now < p.edges.distrusted[g.Index]:
		c.Expected = p.edges.limit // as with no map
	case c.NearEdge && !p.edges.exact():
		p.Operations += edgeOperations
		c.edge = newEdgeKey(g.Index, edge, r3.Sub(to, from))
		offset := p.edges.bounds(c.edge)
		c.Expected, c.Tolerance = mapped-(offset.low+offset.high)/2, (offset.high-offset.low)/2
	}
	return c
}

// sights holds a drone's caches of the buildings near its sight lines. Where there are many routes, they share.
type sights [16]*geo.Sight

func (s *sights) of(g *pursuit.Grid, city *geo.City) *geo.Sight {
	sight := &s[g.Index%len(s)]
	if *sight == nil {
		*sight = city.NewSight()
	}
	return *sight
}

// Doubt returns how far a route's sight line may be from where the filter puts it, in metres.
func (p *Guide) Doubt(g *pursuit.Grid) float64 {
	c := &p.Filter.covariance
	p.Operations += pursuit.ProjectOperations
	along, _ := geo.Bearing(g.Pose.Position, p.Position())
	drift := float64(g.Drift.Level*g.Drift.Level + g.Drift.Height*g.Drift.Height)
	return math.Sqrt(max(0, c[0][0]+c[1][1]+c[2][2]-p.Filter.positionCovariance(along, along)) + drift/4)
}

// FresnelScale returns the clearance, in metres, that changes a route's diffraction parameter by 1. The edge is taken to be halfway.
func (p *Guide) FresnelScale(g *pursuit.Grid) float64 {
	_, distance := geo.Bearing(g.Pose.Position, p.Position())
	return math.Sqrt(p.Site.Carrier.Wavelength() * distance / 8)
}

// Loss returns what a clearance costs: a knife edge's loss, or with hard shadows all or nothing.
func (p *Guide) Loss(clearance, fresnelScale float64) units.DB {
	switch {
	case p.Site.Diffraction:
		return channel.KnifeEdgeLoss(-clearance / fresnelScale)
	case clearance < 0:
		return units.DB(math.Inf(1))
	}
	return 0
}

// outlook returns the SNR that a route would have with some clearance.
func (p *Guide) outlook(g *pursuit.Grid, clearance float64) units.DB {
	return p.Budget(g.Index) - p.Loss(clearance, p.FresnelScale(g))
}

// Improvable reports whether the map promises more of the serving route than its beam gives.
func (p *Guide) Improvable() bool {
	c, g := &p.Contacts[p.Serving], p.Grids[p.Serving]
	return c.Weak && p.outlook(g, p.Clearance(g, 0).Most()+float64(p.config.Margin)) > c.SNR
}

// Rival returns the route, the serving one apart, that promises most some time
// from now, or nil if none would do even in the clear.
func (p *Guide) Rival(ahead sim.Time) *pursuit.Grid {
	const (
		loyalty   units.DB = 3  // to a route that is locked
		failure   units.DB = 6  // for each search that found nothing
		worstLoss units.DB = 60 // so that hidden routes keep an order
	)
	var rival *pursuit.Grid
	best := units.DB(math.Inf(-1))
	for route, g := range p.Grids {
		if route == p.Serving {
			continue
		}
		c, promise := &p.Contacts[route], p.Budget(route)
		if promise < p.Site.Usable {
			continue
		}
		if len(p.Grids) == 2 {
			return g
		}
		if promise -= failure * units.DB(c.Failures()); c.Locked {
			promise = c.SNR + loyalty
		}
		if promise > best {
			promise -= min(worstLoss, p.Loss(p.Clearance(g, ahead).Expected+p.Doubt(g), p.FresnelScale(g)))
		}
		if promise > best {
			rival, best = g, promise
		}
	}
	return rival
}
