package mac

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/scheduler"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// lending runs a cell's scheduler: it works out the groups' demands, and when they next change.
type lending struct {
	peak   float64 // the highest power of a grant
	probed float64 // seconds of probes that the scheduler has yet to make room for
	pool   float64 // the share of this frame that probes leave
	fresh  float64 // the weight of one frame in a group's mean

	groups  []*Group
	round   policies.Round
	demands []policies.Demand
	members []policies.Member
	grants  []policies.Grant
	rateAt  func(demand int, power float64) float64
	due     *sim.Timer
}

func (s *Spec) peakPower(w *world.World) float64 {
	if w.Uplink() {
		return 1
	}
	return s.PowerBoost.Ratio()
}

// OpenScheduler starts the scheduler of a station that lends, for one run.
func OpenScheduler(spec *Spec, medium *link.Medium, station *world.Station) (policies.Scheduler, error) {
	w := medium.World
	cell := &policies.Cell{Seed: w.Seed, Station: station.Name, Frame: medium.Frame, PeakPower: spec.peakPower(w)}
	for _, t := range w.Terminals {
		cell.Drones = append(cell.Drones, t.Name)
	}
	return spec.Scheduler.Config.NewScheduler(cell)
}

func (c *Cell) newLending() *lending {
	l := &lending{peak: c.peakPower(c.mac.medium.World), fresh: scheduler.FreshWeight(c.mac.medium.Frame), due: sim.NewTimer(c.mac.clock, c.schedule)}
	l.rateAt = func(demand int, power float64) float64 { return l.groups[demand].rateAt(power) }
	return l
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

// schedule grants airtime and power to the groups that can use them, until a queue fills or empties.
func (c *Cell) schedule() {
	l, frame := c.lending, c.mac.medium.Frame
	l.groups, l.demands, l.members, l.grants = l.groups[:0], l.demands[:0], l.members[:0], l.grants[:0]
	for _, g := range c.groups {
		g.withdraw()
		if demand := l.demandOf(g); demand.Rate > 0 {
			l.groups, l.demands, l.grants = append(l.groups, g), append(l.demands, demand), append(l.grants, policies.Grant{Power: 1})
		}
	}
	if len(l.groups) == 0 || !c.askScheduler() {
		l.due.Stop()
		return
	}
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

// askScheduler fills the grants, and reports whether they can be carried out.
func (c *Cell) askScheduler() bool {
	l, m := c.lending, c.mac
	if m.err != nil {
		return false
	}
	l.round = policies.Round{Now: m.clock.Now(), Pool: l.pool, Demands: l.demands, RateAt: l.rateAt}
	err := c.Policy.Schedule(&l.round, l.grants)
	if err == nil {
		err = policies.CheckGrants(l.grants, l.pool, l.peak)
	}
	if err != nil {
		m.err = fmt.Errorf("the scheduler %s of station %q failed at %v: %w", cmp.Or(c.Scheduler.Label, c.Scheduler.Name), c.Station.Name, m.clock.Now(), err)
	}
	return err == nil
}

func (g *Group) withdraw() {
	for a := range g.Members {
		a.advance()
		a.granted = 0
		a.withdrawPower()
	}
}

func (g *Group) grant(grant policies.Grant) {
	for a := range g.Members {
		a.granted = grant.Share * g.turnGain() / float64(g.Sharers(&a.Link))
		a.grantPower(grant.Power)
	}
}

func (l *lending) demandOf(g *Group) policies.Demand {
	demand, first := policies.Demand{Terminals: g.weight(), Throughput: g.mean}, len(l.members)
	for a := range g.Members {
		own := a.fullRate()
		if own == 0 {
			continue
		}
		sharers := float64(g.Sharers(&a.Link))
		demand.Rate += own / sharers
		waiting := a.waiting()
		member := policies.Member{Drone: a.Terminal.Index, Terminals: a.weight, Rate: own / sharers, SINR: units.DB(a.sinrDB), Queue: units.Bits(waiting.Backlog)}
		if urgent := a.urgency(&waiting); urgent > 0 {
			member.Urgent, member.Deadline = units.Bits(urgent*own), waiting.Deadline
		}
		l.members = append(l.members, member)
		switch owed, growth := a.arrears(); {
		case a.relayed():
			demand.Share = max(demand.Share, min(1, sharers*owed/a.mac.medium.Frame.Seconds()/g.turnGain()))
		case owed > negligible:
			demand.Share = 1
		case owed > -negligible:
			demand.Share = max(demand.Share, min(1, sharers*growth/g.turnGain()))
		}
	}
	demand.Members = slices.Clip(l.members[first:])
	return demand
}

// waiting returns what the terminal has for its station's hop.
func (a *Account) waiting() traffic.Demand {
	if r := a.Cell().relay; r != nil {
		return r.demandOf(a, r.waiting(a))
	}
	return a.bearer.Demand()
}

// negligible is the seconds of airtime that rounding to events may leave over.
const negligible = 1e-8

// arrears returns the seconds of airtime that would send all of a usable link's
// data, and how fast they grow. One that waits for a surface can only save so many.
func (a *Account) arrears() (owed, growth float64) {
	demand := a.waiting()
	return a.arrearsOf(demand.Backlog, demand.Inflow, demand.Whole)
}

func (a *Account) arrearsOf(bits, inflow float64, whole bool) (owed, growth float64) {
	if owed, growth = bits/a.fullRate(), inflow/a.fullRate(); whole {
		owed += 2 * negligible // a command may take less than that, and must not be left over
	}
	if t := a.turns; t != nil && !t.carries(a) && owed >= t.mostSaved() {
		owed, growth = t.mostSaved(), 0
	}
	return owed + a.debt + a.owed - a.credit, growth
}

// untilDemandChanges returns the time until the terminal's arrears are paid off, or the urgent part of them, or new ones begin.
func (a *Account) untilDemandChanges() sim.Time {
	if a.fullRate() == 0 || a.relayed() {
		return sim.Never
	}
	demand := a.bearer.Demand()
	wait := demand.NextBurst - a.advancedTo
	if urgent := a.urgency(&demand); urgent > 0 && urgent/a.granted < wait.Seconds() {
		wait = sim.Seconds(urgent / a.granted)
	}
	if owed, growth := a.arrears(); math.Abs(owed) > negligible {
		if seconds := owed / (a.granted - growth); seconds > 0 && seconds < wait.Seconds() {
			wait = sim.Seconds(seconds)
		}
	}
	return wait
}
