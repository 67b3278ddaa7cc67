package position

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func init() {
	policies.Register[Config]("position", "filters position reports and probed angles, and looks ahead in the map")
}

// Config holds the options of position.
type Config struct {
	Probes      int          `yaml:"probes" default:"3" min:"3" max:"4" doc:"Beams in a full round of probes: the nearest corners of the cell that the drone is expected in. Three fix both angles; a codebook without oversampling always gets four."`
	Thrift      bool         `yaml:"thrift" default:"true" doc:"Whether it probes a single beam while the filter is confident. That saves airtime, and notices turns later."`
	Drift       units.Speed  `yaml:"drift" default:"1.5m/s" above:"0m/s" doc:"How far the filter lets the velocity wander in a second, turns apart."`
	Lookahead   sim.Time     `yaml:"lookahead" default:"80ms" min:"0s" doc:"How long before the map foretells a handoff it starts to look for the new beam."`
	Margin      units.Metres `yaml:"margin" default:"0.2m" min:"0m" doc:"How far a sight line may be from where the filter puts it."`
	Hysteresis  units.DB     `yaml:"hysteresis" default:"3dB" min:"0dB" max:"100dB" doc:"How much better another route must measure."`
	Association `yaml:",inline"`
}

// Check implements [options.Checker].
func (c *Config) Check(object options.Objector) { c.CheckFor(false, object) }

// NewLink implements [policies.LinkConfig].
func (c *Config) NewLink(site *policies.Site) (policies.Link, error) {
	newGuide := c.Guides(site)
	return pursuit.NewPolicy(site, func(p *pursuit.Pursuer) pursuit.Guide { return newGuide(p) }), nil
}

// Guide is the policy's [pursuit.Guide], for others to build on.
type Guide struct {
	*pursuit.Pursuer
	Filter    *Filter
	config    *Config
	edges     *edgeMap
	sights    sights
	sightings []sighting
	overruled []int // the routes on which a memory of the site knows better than the map
}

// Guides returns what makes each drone's guide for one run. The guides
// share what they learn of the surfaces' sway and of the map's errors.
func (c *Config) Guides(site *policies.Site) func(*pursuit.Pursuer) *Guide {
	surfaces, edges := newSways(site), newEdgeMap(site.Map)
	return func(p *pursuit.Pursuer) *Guide {
		return &Guide{Pursuer: p, config: c, edges: edges, Filter: newFilter(site.Drones[p.Drone].Navigation, float64(c.Drift), surfaces)}
	}
}

func (p *Guide) collect() {
	p.Operations += p.Filter.Operations
	p.Filter.Operations = 0
}

// Observe implements [pursuit.Guide].
func (p *Guide) Observe(report policies.Report) {
	p.Filter.Observe(p.Now, report)
	p.collect()
}

// Position implements [pursuit.Guide].
func (p *Guide) Position() r3.Vec { return p.Filter.Position(0) }

// Locate implements [pursuit.Guide].
func (p *Guide) Locate(g *pursuit.Grid) pursuit.Estimate {
	defer p.collect()
	return p.Filter.Estimate(g)
}

// Expect implements [pursuit.Guide].
func (p *Guide) Expect(g *pursuit.Grid) pursuit.Estimate {
	if c := &p.Contacts[g.Index]; c.Weak || !p.Filter.follows(g) {
		return c.Tracker
	}
	return p.Locate(g)
}

// Correct implements [pursuit.Guide].
func (p *Guide) Correct(g *pursuit.Grid, fit *pursuit.Fit) {
	p.Filter.Correct(g, fit, p.Period)
	p.collect()
	p.noteClear(g)
}

// Shadowed implements [pursuit.Guide].
func (p *Guide) Shadowed(g *pursuit.Grid) bool {
	return p.Clearance(g, 0).Least() < float64(p.config.Margin)
}

// Turned implements [pursuit.Guide].
func (p *Guide) Turned(within sim.Time) { p.Filter.Turn(within) }

// wellKnown is the tolerance, in metres, under which an edge's place is known well enough to act on before the link fades.
const wellKnown = 0.75

// Survey implements [pursuit.Guide].
func (p *Guide) Survey() {
	const following units.DB = 1 // how far short of its bar another station's route is still followed
	p.NoteCuts()
	margin, usual, ahead := float64(p.config.Margin), p.Site.Usable, p.Site.Usable
	if p.Connected() {
		g := p.Grids[p.Serving]
		line := p.Clearance(g, p.config.Lookahead)
		clearance := line.Least()
		if p.Site.Diffraction && line.Tolerance > wellKnown {
			clearance = line.Expected // the fade will give its own warning
		}
		ahead = p.outlook(g, clearance-margin)
		usual = max(usual, min(p.Contacts[p.Serving].SNR+p.config.Hysteresis, ahead))
	}
	anyWanted := false
	for route, g := range p.Grids {
		c := &p.Contacts[route]
		if route == p.Serving && p.Connected() {
			c.Wanted = p.Improvable()
		} else {
			budget, bar := p.Budget(route), usual
			if p.Balances(route) && p.Connected() {
				bar = max(p.Site.Usable, p.bar(route, min(p.Contacts[p.Serving].SNR, ahead))-following)
			}
			c.Wanted = budget > bar && (c.Locked || p.despiteMap(g, budget) || p.outlook(g, p.Clearance(g, p.config.Lookahead).Most()+margin+p.Doubt(g)) > bar)
		}
		anyWanted = anyWanted || c.Wanted
	}
	if !anyWanted && !p.Connected() { // the map or the filter may be wrong
		for route := range p.Contacts {
			p.Contacts[route].Wanted = p.Budget(route) > usual
		}
	}
}

// despiteMap reports whether to search a route even if a map with errors calls it blocked: at once
// if the serving link has faded under that route's budget, and otherwise now and then if it could be better.
func (p *Guide) despiteMap(g *pursuit.Grid, budget units.DB) bool {
	if p.edges.exact() {
		return false
	}
	c := &p.Contacts[g.Index]
	due := c.SearchDue(p.Now, 10*p.Period)
	if retry := 50 * p.Period; g.Relayed { // dear, so first access goes by the map
		due = p.Now >= retry && c.SearchDue(p.Now, retry)
	}
	if !p.Connected() {
		return due
	}
	serving := &p.Contacts[p.Serving]
	return serving.Weak && budget > serving.SNR || due && budget > serving.SNR+p.config.Hysteresis
}

// Aim implements [pursuit.Guide].
func (p *Guide) Aim(g *pursuit.Grid) (r2.Vec, float64) {
	expected := p.Expect(g)
	return expected.SpotAt(p.Midway(g, &expected)), expected.Focus
}

// Choose implements [pursuit.Guide].
func (p *Guide) Choose() int {
	best, lead, serving := p.Serving, units.DB(0), units.DB(0)
	for route := range p.Contacts {
		if route == p.Serving || !p.Contacts[route].Locked {
			continue
		}
		if best == p.Serving {
			serving = p.worth(p.Serving, route)
		}
		if excess := p.worth(route, p.Serving) - p.bar(route, serving); excess > lead {
			best, lead = route, excess
		}
	}
	return best
}

// worth returns a locked route's SNR until the drone could next be on the other. A link that
// fades gives its own warning; one that is cut at once is worth nothing if the map says it soon will be.
// Leaving early for an edge whose place is known only roughly would cost more than the cut does.
func (p *Guide) worth(route, other int) units.DB {
	if !p.Site.Diffraction {
		g := p.Grids[route]
		soon := p.Clearance(g, p.Period+p.Site.Interruption(route, other))
		if soon.Expected < float64(p.config.Margin) && soon.Tolerance < wellKnown && soon.mapped < p.Clearance(g, 0).mapped {
			return p.Site.Usable
		}
	}
	c := &p.Contacts[route]
	if c.Recovering() && route == p.Serving {
		return max(c.SNR, c.Level) // the beam has slipped, and the route is likely as good as it was
	}
	return c.SNR
}
