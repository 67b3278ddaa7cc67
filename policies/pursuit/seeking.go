package pursuit

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// search orders the next probes of the recovery or search that is most due, if any is.
func (p *Pursuer) search() {
	for route := p.mostDue(); route != none; route = p.mostDue() {
		if g := p.Grids[route]; p.Contacts[route].recovery.active {
			p.orderRecovery(g)
		} else {
			p.orderSearch(g)
		}
		if len(p.probes) > 0 {
			p.searching = route
			return
		}
	}
}

// burst returns how many probes to order at once. Asking after each would stop soonest, but readings come no more often.
func (p *Pursuer) burst(g *Grid) int {
	const askEvery = 2 * sim.Millisecond
	return max(1, int(askEvery/max(1, p.Pace(g))))
}

func (p *Pursuer) orderSearch(g *Grid) {
	c := &p.Contacts[g.Index]
	p.states.acquire(c)
	s, centre := &c.search, p.guide.Locate(g)
	if !s.active {
		s.start(g, centre.Spread, p.Budget(g.Index)-p.Site.Floor, c.Failures())
		p.Operations += float64(cellOperations * len(s.cells))
	}
	if p.probes = s.next(p.probes, g, &centre, p.burst(g), p.Now, p.Pace(g)); len(p.probes) == 0 {
		c.Imminent = c.Imminent && s.airtime > 0 // with nothing to probe it would start again for ever
		p.endSearch(g)
	}
}

// mostDue returns the route to search: direct ones first, as they cost little, then
// one that is under way, then the one that has waited longest, then the one of the best budget.
func (p *Pursuer) mostDue() int {
	due, dueRank := none, sim.Never
	for route, g := range p.Grids {
		c := &p.Contacts[route]
		if c.recovery.active && c.Locked {
			return route
		}
		rank := sim.Time(-1)
		switch {
		case c.recovery.active:
		case !c.Wanted || p.Blind(g) || !c.search.active && !c.Imminent && p.Now < p.rest[costClass(g)] || c.Locked && (!c.Weak || p.guide.Shadowed(g)):
			continue
		case !c.search.active:
			rank = c.searchedAt
		}
		if rank += sim.Time(costClass(g)) * sim.Never / 2; rank < dueRank || rank == dueRank && p.Budget(route) > p.Budget(due) {
			due, dueRank = route, rank
		}
	}
	return due
}

func costClass(g *Grid) int {
	if g.Relayed {
		return 1
	}
	return 0
}

// digestSearch reports whether a search has found its route.
func (p *Pursuer) digestSearch(seen *policies.Observation) bool {
	g := p.Grids[p.searching]
	if p.Contacts[g.Index].recovery.active {
		p.digestRecovery(g, seen)
		return false
	}
	s, centre := &p.Contacts[g.Index].search, p.guide.Locate(g)
	s.hear(g, &centre, seen.Heard)
	p.Operations += float64(len(p.probes))
	if len(seen.Heard) > 0 && s.best.SNR >= p.Site.Usable && !p.isWeak(g.Index, s.best.SNR) {
		p.lock(g, false)
		return true
	}
	if len(s.cells) == 0 {
		p.endSearch(g)
	}
	return false
}

// After n failures in a row a connected drone rests for n² times a search's
// length, up to these limits. The first keeps a hidden station's return prompt.
const (
	longestDirectRest = 9
	longestRest       = 36
)

// endSearch settles for the best that a search heard, and lets the airtime recover.
func (p *Pursuer) endSearch(g *Grid) {
	c := &p.Contacts[g.Index]
	s := &c.search
	if s.best.SNR >= p.Site.Usable && (!c.Locked || s.best.SNR > c.SNR) {
		p.lock(g, true)
	}
	rest := p.Site.Period
	switch {
	case p.Connected():
		longest := longestRest
		if !g.Relayed && g.Index != p.Serving {
			longest = longestDirectRest
		}
		rest = max(rest, sim.Time(float64(min(longest, c.Failures()*c.Failures()))*float64(s.airtime)/p.Share))
	case g.Relayed && s.airtime > 0:
		rest = 0
	}
	if !c.Imminent {
		c.failures = c.failures%(math.MaxInt16-1) + 1
	}
	s.active, c.searchedAt, p.rest[costClass(g)] = false, p.Now, p.Now+rest
}

func (p *Pursuer) lock(g *Grid, weak bool) {
	c := &p.Contacts[g.Index]
	found := c.search.best
	c.Locked, c.Weak, c.SNR, c.Level, c.search.active = true, weak, found.SNR, found.SNR, false
	c.Steady = 0
	c.Tracker = Estimate{At: found.At, Spot: g.Spot(found.Beam), Spread: g.Round(trackerDoubt), Focus: c.search.focus}
	if !weak {
		c.failures, c.Tracker.Rate = 0, p.guide.Locate(g).Rate
		p.correct(g, &c.Tracker)
	}
}

// correct tells the guide where a beam has been found.
func (p *Pursuer) correct(g *Grid, found *Estimate) {
	c, prior := &p.Contacts[g.Index], p.guide.Locate(g)
	c.Fit = Fit{At: found.At, Nominal: prior.SpotAt(found.At), Information: found.Spread.Inverse(), Peak: c.SNR}
	c.Fit.Offset = r2.Sub(found.Spot, c.Fit.Nominal)
	c.Fit.Pull = c.Fit.Information.Times(c.Fit.Offset)
	p.guide.Correct(g, &c.Fit)
}
