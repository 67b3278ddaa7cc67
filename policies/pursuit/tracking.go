package pursuit

import (
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// startPeriod orders the first probes of the locked routes.
func (p *Pursuer) startPeriod() {
	p.PeriodAt, p.rounds, p.monitoring = p.Now, 0, false
	p.guide.Survey()
	for route := range p.Contacts {
		switch c := &p.Contacts[route]; {
		case (c.Wanted || route == p.Serving) && p.Blind(p.Grids[route]):
			p.assume(p.Grids[route])
		case c.Assumed:
			c.Locked, c.Assumed = false, false
		case route == p.Serving:
		case !c.Wanted:
			c.Locked, c.failures = false, 0
			p.states.release(c)
		case !c.Locked && !c.recovery.active && !c.search.active:
			p.states.release(c)
		}
	}
	if p.orderRound(); len(p.probes) == 0 {
		p.endRound()
	}
}

// orderRound probes each locked route at a period's start, and afterwards those in doubt.
func (p *Pursuer) orderRound() {
	p.probes = p.probes[:0]
	for route, g := range p.Grids {
		c, before := &p.Contacts[route], len(p.probes)
		if c.BeamState == &p.states.idle {
			continue
		}
		if c.Assumed && p.rounds == 0 {
			p.check(g)
		} else if c.Locked && !c.Assumed && !c.recovery.active && (p.rounds == 0 || c.Doubted) {
			c.Expected = p.guide.Expect(g)
			p.probes = p.guide.Probes(p.probes, g, &c.Expected)
		}
		c.Probes, c.Doubted = len(p.probes)-before, false
	}
	p.rounds++
}

// monitor orders a further round of the serving route if its cut is imminent, and returns
// the pause before it. Such rounds may outlast the period.
func (p *Pursuer) monitor() (pause sim.Time) {
	if !p.Connected() || !p.Contacts[p.Serving].Imminent {
		return 0
	}
	p.Contacts[p.Serving].Doubted = true
	if p.orderRound(); len(p.probes) == 0 {
		return 0
	}
	p.monitoring, p.askedAt = true, -1
	const rounds = 8 // in a period, at most
	return min(sim.Second, p.Period/rounds)
}

// endRound has the guide review a period's first round. Nothing may follow it before [Pursuer.finish].
func (p *Pursuer) endRound() {
	p.probes, p.roundOver = p.probes[:0], true
	if p.rounds == 1 {
		p.guide.Review()
	}
}

// tooSurprising is the χ² past which less than a full round is not believed.
const tooSurprising = 4.5

func (p *Pursuer) digestTracking(seen *policies.Observation) {
	for route, g := range p.Grids {
		c := &p.Contacts[route]
		if c.Probes == 0 {
			continue
		}
		if c.Assumed {
			p.digestCheck(g, seen.Heard)
			continue
		}
		fit, heard := &c.Fit, p.fitRound(g, seen)
		lost, partial := !heard || fit.Peak < p.Site.Usable, c.Probes < g.FullRound()
		odd := lost || partial && fit.Surprise > tooSurprising
		switch {
		case (odd || fit.Peak < c.Level-slip) && p.mayHaveTurned(g):
			p.startRecovery(g, seen)
		case odd && partial && p.rounds == 1:
			c.Doubted = true
		case lost:
			p.setLocked(g, false)
		default:
			p.believe(g)
		}
	}
}

// believe takes in a contact's fit.
func (p *Pursuer) believe(g *Grid) {
	c := &p.Contacts[g.Index]
	c.SNR, c.Weak = c.Fit.Peak, c.Fit.Peak < c.Level-slip || p.isWeak(g.Index, c.Fit.Peak)
	c.follow(&c.Fit, p.Period)
	if !c.Weak {
		c.search.active = false
		p.guide.Correct(g, &c.Fit)
	}
	c.Steady++
	c.Level += (c.SNR - c.Level) / 4
}

func (p *Pursuer) isWeak(route int, snr units.DB) bool { return snr < p.Budget(route)-weakness }

// setLocked has the guide think again, at once, if the serving beam is lost.
func (p *Pursuer) setLocked(g *Grid, locked bool) {
	c := &p.Contacts[g.Index]
	lost := c.Locked && !locked
	if c.Locked = locked; lost && g.Index == p.Serving {
		p.EndRests()
		p.guide.Survey()
		for route, other := range p.Grids {
			if p.Contacts[route].Wanted && p.Blind(other) {
				p.assume(other)
			}
		}
	}
}
