package pursuit

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// pointing is how a route is served by position alone.
type pointing struct {
	level     int
	beam      policies.Beam // as last set
	setAt     sim.Time      // or −1 if none is
	checkedAt sim.Time      // by a probe
}

// trust is what all drones' checks have shown of serving a route by position.
type trust struct {
	shortfall units.DB // the recent mean, under the link budget
	lostUntil sim.Time
}

// probeLoad returns the share of the drone's airtime that one probe in each usual period would take.
func (p *Pursuer) probeLoad(g *Grid) float64 {
	return g.ProbeTime.Seconds() / (p.Share * p.Site.Period.Seconds())
}

// Blind reports whether probing a route doesn't pay, so that it is served by position. That is so if one probe would outlast
// a period, or if probes are dear and the drone and the surface know where they are to a part of a beam.
func (p *Pursuer) Blind(g *Grid) bool {
	const dear, wellKnown = 0.1, 0.25 // of the airtime, and of the beam's footprint
	if load := p.probeLoad(g); !g.Relayed || load <= dear || load > policies.ProbeShare {
		return g.Relayed && load > dear
	}
	own := &p.Site.Drones[p.Drone].Navigation
	doubt := float64(max(own.Level, own.Height) + 2*max(g.Drift.Level, g.Drift.Height))
	return p.Now >= p.shared.trust[g.Index].lostUntil && doubt < wellKnown*g.Footprint(geo.Length(r3.Sub(p.guide.Position(), g.Pose.Position)))
}

// check appends a probe of where an assumed route's beam should be, now and then, if one can be afforded.
func (p *Pursuer) check(g *Grid) {
	const cost = 0.02 // of the airtime
	c := &p.Contacts[g.Index]
	if load := p.probeLoad(g); g.Index != p.Serving || load > policies.ProbeShare || (p.Now-c.pointing.checkedAt).Seconds()*cost < 2*load*p.Site.Period.Seconds() {
		return
	}
	if beam, exists := g.Beam(c.Tracker.SpotAt(p.Now+p.Pace(g)), c.Tracker.Focus); exists {
		p.probes, c.pointing.checkedAt = append(p.probes, beam), p.Now
	}
}

// digestCheck goes back to probing for a while if checks keep falling short, as they do on a surface that sways.
func (p *Pursuer) digestCheck(g *Grid, heard []policies.Reading) {
	const (
		tolerated, worst units.DB = 4.5, 10
		pause                     = 10 * sim.Second
	)
	shortfall, t := worst, &p.shared.trust[g.Index]
	for _, reading := range heard {
		if reading.Beam.Route == g.Index {
			shortfall = min(worst, p.Budget(g.Index)-reading.SNR)
		}
	}
	if t.shortfall += (shortfall - t.shortfall) / 5; t.shortfall > tolerated {
		t.shortfall, t.lostUntil = 0.8*tolerated, p.Now+pause
	}
}

// assume takes a blind route as locked, if the map shows it clear and some beam would do. It picks the width
// of beam that is worth most, and gives the contact the SNR that would carry as much, after misses and switches.
func (p *Pursuer) assume(g *Grid) {
	const (
		operations = 120 // for a level
		usualStay  = 1.0 // seconds
		// A drone pays for switches out of later grants, which may be on a far better route.
		dearest = 0.5 // the share of its airtime that a switch may take, over a usual stay
	)
	c := &p.Contacts[g.Index]
	if p.states.acquire(c); !c.Assumed || g.Index != p.Serving {
		c.pointing.setAt = -1
	}
	c.Locked, c.Assumed, c.Weak, c.search.active, c.recovery.active = false, false, false, false, false
	if g.ProbeTime.Seconds() > dearest*usualStay*p.Share || p.guide.Shadowed(g) {
		return
	}
	c.Tracker = p.guide.Locate(g)
	spread, budget, best := c.Tracker.Spread.Plus(c.Tracker.Guessed.scaled(-1)), p.Budget(g.Index), 0.0
	for level := 0; level < g.Codebook.Levels() && budget-g.wideLoss(level) > p.Site.Usable; level++ {
		if level > 0 && (g.wideLoss(level) == 0 || budget-g.wideLoss(level) < p.Site.Usable+wideMargin) {
			continue // the same beams but fewer, or ones whose ripple would break the link
		}
		p.Operations += operations
		span := g.spanAt(level)
		// A new beam costs a switch only during the drone's own turn.
		beams := 1/usualStay + math.Hypot(c.Tracker.Rate.X/span.X, c.Tracker.Rate.Y/span.Y)/float64(p.sharers(g))
		switches := beams * g.ProbeTime.Seconds() / p.Share
		carried := coverage(span.X, spread.XX) * coverage(span.Y, spread.YY) * Efficiency(budget-g.wideLoss(level)-1) * max(0, 1-switches)
		if carried > best {
			best, c.pointing.level, c.SNR = carried, level, max(p.Site.Usable, SNRFor(carried))
			c.Locked, c.Assumed, c.Level = true, true, c.SNR
		}
	}
}

// spanAt returns the columns and rows that one beam of a level covers.
func (g *Grid) spanAt(level int) r2.Vec {
	wide := float64(int(1) << level)
	return r2.Vec{X: max(g.Width.X, wide), Y: max(g.Width.Y, wide)}
}

// coverage returns the chance along one axis that a drone is in a beam of some span, as it crosses that beam.
func coverage(span, variance float64) float64 {
	if math.IsInf(span, 1) {
		return 1
	}
	return math.Erf(span / 2 / math.Sqrt(2*(max(0, variance)+span*span/12)))
}

// point returns the beam of an assumed route. It keeps the last for as long as that covers the drone, and
// puts a new one as far ahead as still does. It reports false if there is nothing to change.
func (p *Pursuer) point(g *Grid) (beam policies.Beam, isNew bool) {
	const reach = 0.6 // of a beam's span
	c := &p.Contacts[g.Index]
	held, expected := &c.pointing, p.guide.Locate(g)
	span := g.spanAt(held.level)
	spans := func(offset r2.Vec) float64 { return math.Hypot(offset.X/span.X, offset.Y/span.Y) }
	if held.setAt >= 0 && held.beam.Level == held.level && g.Index == p.Serving {
		miss := r2.Sub(r2.Add(expected.SpotAt(p.Now+p.Period/2), g.astray(p.Now-held.setAt)), g.Spot(held.beam))
		if max(math.Abs(miss.X/span.X), math.Abs(miss.Y/span.Y)) < reach {
			return held.beam, false
		}
	}
	lead := max(p.Period.Seconds()/2, min(0.3/spans(expected.Rate), 0.1))
	beam, isNew = g.wideBeam(expected.SpotAt(p.Now+sim.Seconds(lead)), held.level, expected.Focus)
	if isNew {
		held.beam, held.setAt = beam, p.Now
	}
	return beam, isNew
}
