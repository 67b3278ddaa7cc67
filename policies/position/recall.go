package position

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/policies/shadows"
	"github.com/skybeam-sim/skybeam/sim"
)

// The chances past which a guide acts on its memory.
const (
	standbyRisk = 0.15 // of a cut before another route could be found: that route is searched
	monitorRisk = 0.03 // of a cut within a period: the serving route is probed between periods
	blameRisk   = 0.05 // of a cut since the beam was last heard: its loss is put down to that, and not to a turn
	searchHope  = 0.1  // that a better route clears within a period: it is searched without rest
)

// Remembering returns a guide that decides as inner does, and also prepares for the shadows in a
// memory, to which it adds what the drone's probes show. Inner must be p, or be built on it.
func (p *Guide) Remembering(inner pursuit.Guide, memory *shadows.Memory) pursuit.Guide {
	return &recall{Guide: inner, rules: p, memory: memory}
}

type recall struct {
	pursuit.Guide
	rules   *Guide
	memory  *shadows.Memory
	trails  []trail       // of the routes that have been heard lately
	standby *pursuit.Grid // that is wanted only because the memory expects a cut
}

// trail is the last time that a route was heard clear.
type trail struct {
	route       int
	at          sim.Time
	sight, next shadows.Sight // then, and as it was expected a period later
	faded       bool          // its beam has been weak or lost since
	abrupt      bool          // it was lost before it was weak
}

// still reports whether a route's panel keeps its place. From one that is under way, a shadow's direction doesn't repeat.
func (r *recall) still(g *pursuit.Grid) bool {
	const creep = 0.1 // m/s
	return r3.Norm2(g.Velocity) < creep*creep
}

// view returns what is remembered from where a route's panel is, or nil.
func (r *recall) view(g *pursuit.Grid) *shadows.View {
	if !r.still(g) {
		return nil
	}
	return r.memory.Find(g.Pose.Position)
}

// looks returns the sights of the drone at two times from now.
func (r *recall) looks(g *pursuit.Grid, first, second sim.Time) (from, to shadows.Sight) {
	const operations = 180
	p := r.rules
	p.Operations += operations
	doubt := p.Doubt(g) / math.Sqrt2
	return shadows.Look(g.Pose.Position, p.Filter.Position(first), doubt), shadows.Look(g.Pose.Position, p.Filter.Position(second), doubt)
}

// charge moves the memory's operations to the decision in hand.
func (r *recall) charge() {
	r.rules.Operations += r.memory.Operations
	r.memory.Operations = 0
}

func (r *recall) trail(route int) int {
	return slices.IndexFunc(r.trails, func(t trail) bool { return t.route == route })
}

// Correct also notes that the route is clear: still, or again.
func (r *recall) Correct(g *pursuit.Grid, fit *pursuit.Fit) {
	if r.Guide.Correct(g, fit); !r.still(g) {
		return
	}
	defer r.charge()
	p := r.rules
	now := trail{route: g.Index, at: p.Now}
	now.sight, now.next = r.looks(g, fit.At-p.Now, fit.At-p.Now+p.Period)
	if i := r.trail(g.Index); i >= 0 {
		if view := r.view(g); view != nil {
			view.Pass(r.trails[i].sight, now.sight)
		}
		r.trails[i] = now
		return
	}
	r.trails = append(r.trails, now)
	if missed := p.Contacts[g.Index].SearchedAt(); missed > 0 && p.Now-missed < confirmation*p.Period {
		lost, _ := r.looks(g, missed-p.Now, 0)
		r.memory.Open(g.Pose.Position).Exit(lost, now.sight)
	}
}

// noteCuts takes a beam that has stayed weak or lost for longer than a recovery takes to have entered a shadow.
func (r *recall) noteCuts() {
	p, kept := r.rules, r.trails[:0]
	for _, t := range r.trails {
		if !t.faded {
			t.faded, t.abrupt = p.faded(t.route), !p.Contacts[t.route].Locked
		}
		switch g := p.Grids[t.route]; {
		case p.Now-t.at < confirmation*p.Period:
			kept = append(kept, t)
		case !t.faded || !r.still(g):
		case t.abrupt:
			r.memory.Open(g.Pose.Position).Cut(t.sight, t.next)
		default:
			r.memory.Open(g.Pose.Position).Fade()
		}
	}
	r.trails = kept
}

// risk returns the chance that a route that was clear at one time from now is cut by another.
func (r *recall) risk(route int, since, until sim.Time) float64 {
	g := r.rules.Grids[route]
	if view := r.view(g); view != nil {
		return view.Risk(r.looks(g, since, until))
	}
	return 0
}

// Shadowed spares a recovery where a cut was to be expected.
func (r *recall) Shadowed(g *pursuit.Grid) bool {
	defer r.charge()
	i := r.trail(g.Index)
	return r.Guide.Shadowed(g) || i >= 0 && r.risk(g.Index, r.trails[i].at-r.rules.Now, 0) > blameRisk
}

// overrule lists the routes that are so near a trusted edge that the map's nearest is likely the same one, misplaced.
func (r *recall) overrule() {
	p := r.rules
	if p.overruled = p.overruled[:0]; !p.Site.Map.Known || p.edges.exact() {
		return
	}
	// An edge that stands a third of the way along a line has its error trebled at the drone.
	near := 3 * (p.edges.reach + 1)
	for route, g := range p.Grids {
		if view := r.view(g); view != nil {
			if now, _ := r.looks(g, 0, 0); math.Abs(view.Clearance(now)) < near {
				p.overruled = append(p.overruled, route)
			}
		}
	}
}

// router returns the guide that picks the routes. With no map to go by, inner's forecasts would be guesses, so the rules stand in.
func (r *recall) router() pursuit.Guide {
	if p := r.rules; !p.Site.Map.Known || len(p.overruled) > 0 {
		return p
	}
	return r.Guide
}

// Survey also times the searches by the memory.
func (r *recall) Survey() {
	defer r.charge()
	r.noteCuts()
	r.overrule()
	r.router().Survey()
	p := r.rules
	for route, g := range p.Grids {
		c := &p.Contacts[route]
		if c.Imminent = false; p.Connected() && !c.Locked && r.trail(route) < 0 {
			r.timeSearch(g)
		}
	}
	if r.standby = nil; p.Connected() {
		r.prepare()
	}
}

// timeSearch searches for a lost route without rest where it is about to clear, and seldom where it is known to be hidden.
func (r *recall) timeSearch(g *pursuit.Grid) {
	const hiddenRest = 4 // periods
	p, view := r.rules, r.view(g)
	c := &p.Contacts[g.Index]
	if view == nil || g.Relayed && !c.Wanted {
		return
	}
	from, to := r.looks(g, 0, p.Period)
	switch {
	case !g.Relayed && p.Budget(g.Index) > p.Contacts[p.Serving].SNR+p.config.Hysteresis && view.Hope(from, to) > searchHope:
		c.Wanted, c.Imminent = true, true
	case c.Wanted && !c.SearchDue(p.Now, hiddenRest*p.Period):
		c.Wanted = !view.Hidden(from, to)
	}
}

// prepare wants another route in time for a likely cut of the serving one.
func (r *recall) prepare() {
	const longestSearch = 200 * sim.Millisecond
	p := r.rules
	lead := 2 * p.Period
	if r.risk(p.Serving, -p.Period, lead+max(lead, longestSearch)) < standbyRisk/2 {
		return
	}
	rival := p.Rival(p.Period)
	if rival == nil || p.Contacts[rival.Index].Wanted {
		return
	}
	c, ahead, bar := &p.Contacts[rival.Index], 2*lead, standbyRisk/2 // a route that has been found is not let go lightly
	if !c.Locked {
		search := rival.SearchProbes(p.Locate(rival).Spread) * p.Pace(rival).Seconds()
		ahead, bar = lead+sim.Seconds(min(longestSearch.Seconds(), search)), standbyRisk
	}
	if r.risk(p.Serving, -p.Period, ahead) > bar {
		c.Wanted, r.standby = true, rival
	}
}

// Probes probes a route less often while it only stands by.
func (r *recall) Probes(probes []policies.Beam, g *pursuit.Grid, expected *pursuit.Estimate) []policies.Beam {
	const standbyRest = 4 // periods
	p := r.rules
	if c := &p.Contacts[g.Index]; g == r.standby && g.Index != p.Serving && !c.Doubted && p.Now-c.Fit.At < standbyRest*p.Period {
		return probes
	}
	return r.Guide.Probes(probes, g, expected)
}

// Choose also has the chosen route monitored while a cut is likely. That costs less than leaving it early.
func (r *recall) Choose() int {
	defer r.charge()
	p, route := r.rules, r.router().Choose()
	p.Contacts[route].Imminent = len(p.Grids) > 1 && r.risk(route, 0, p.Period) > monitorRisk
	return route
}
