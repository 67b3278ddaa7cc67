package mac

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/sim"
)

// lending runs a cell's scheduler: it works out the groups' demands, and when they next change.
type lending struct {
	scheduler Scheduler
	probed    float64 // seconds of probes that the scheduler has yet to make room for
	pool      float64 // the share of this frame that probes leave
	fresh     float64 // the weight of one frame in a group's mean

	groups  []*Group
	demands []Demand
	grants  []Grant
	due     *sim.Timer
}

func (c *Cell) newLending(scheduler Scheduler) *lending {
	return &lending{scheduler: scheduler, fresh: freshWeight(c.mac.medium.Frame), due: sim.NewTimer(c.mac.clock, c.schedule)}
}

// scheduleFrame books the frame that has ended, and shares out the next.
func (c *Cell) scheduleFrame() {
	l, span := c.lending, c.mac.medium.Frame.Seconds()
	c.advance()
	forProbes := min(l.probed, span)
	l.probed -= forProbes
	l.pool = 1 - forProbes/span
	for _, g := range c.groups {
		g.mean, g.taken = max(0, g.mean+l.fresh*(g.taken/span-g.mean)), 0
	}
	c.schedule()
}

// demandChanged has the airtime shared out anew at this instant, if the cell lends.
func (c *Cell) demandChanged() {
	if c.lending != nil {
		c.lending.due.Set(0)
	}
}

// schedule grants airtime to the groups that can use it, until a queue fills or empties.
func (c *Cell) schedule() {
	l, frame := c.lending, c.mac.medium.Frame
	l.groups, l.demands = l.groups[:0], l.demands[:0]
	for _, g := range c.groups {
		g.grant(Grant{})
		if demand := g.demand(); demand.Rate > 0 {
			l.groups, l.demands = append(l.groups, g), append(l.demands, demand)
		}
	}
	l.grants = slices.Grow(l.grants[:0], len(l.groups))[:len(l.groups)]
	l.scheduler.Schedule(l.pool, l.demands, l.grants)
	wait := frame
	for i, g := range l.groups {
		g.grant(l.grants[i])
		for a := range g.Members {
			wait = min(wait, a.untilDemandChanges())
		}
	}
	if wait < frame {
		l.due.Set(wait)
	} else {
		l.due.Stop() // the next frame comes first
	}
}

func (g *Group) grant(grant Grant) {
	for a := range g.Members {
		a.advance()
		a.granted = grant.Share * g.turnGain() / float64(g.Sharers(&a.Link))
	}
}

func (g *Group) demand() Demand {
	demand := Demand{Terminals: g.weight(), Throughput: g.mean}
	for a := range g.Members {
		own := a.fullRate()
		if own == 0 {
			continue
		}
		sharers := float64(g.Sharers(&a.Link))
		demand.Rate += own / sharers
		switch owed, growth := a.arrears(); {
		case owed > negligible:
			demand.Share = 1
		case owed > -negligible:
			demand.Share = max(demand.Share, min(1, sharers*growth/g.turnGain()))
		}
	}
	return demand
}

// negligible is the seconds of airtime that rounding to events may leave over.
const negligible = 1e-8

// arrears returns the seconds of airtime that would send all of a usable link's
// data, and how fast they grow. One that waits for a surface can only save so many.
func (a *Account) arrears() (owed, growth float64) {
	demand := a.bearer.Demand()
	if r := a.Cell().relay; r != nil {
		demand = traffic.Demand{Backlog: r.waiting(a)}
	}
	owed, growth = demand.Backlog/a.fullRate(), demand.Inflow/a.fullRate()
	if t := a.turns; t != nil && !t.carries(a) && owed >= t.mostSaved() {
		owed, growth = t.mostSaved(), 0
	}
	return owed + a.debt + a.owed - a.credit, growth
}

// untilDemandChanges returns the time until the terminal's arrears are paid off, or new ones begin.
func (a *Account) untilDemandChanges() sim.Time {
	if a.fullRate() == 0 {
		return sim.Never
	}
	wait := a.bearer.Demand().NextBurst - a.advancedTo
	if owed, growth := a.arrears(); math.Abs(owed) > negligible {
		if seconds := owed / (a.granted - growth); seconds > 0 && seconds < wait.Seconds() {
			wait = sim.Seconds(seconds)
		}
	}
	return wait
}
