package pursuit

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Guide is what sets one pursuing policy apart, for one drone. It adds what
// its own work costs to [Pursuer.Operations].
type Guide interface {
	// Observe takes in a report, which may be the same as the last.
	Observe(report policies.Report)
	// Position returns where the drone is thought to be now.
	Position() r3.Vec
	// Locate returns where a route's beam is expected now, for a search.
	Locate(g *Grid) Estimate
	// Expect returns the same for a route that is locked.
	Expect(g *Grid) Estimate
	// Correct takes in the fit of a main lobe.
	Correct(g *Grid, fit *Fit)
	// Shadowed reports whether the guide knows of a building that may be cutting a route now.
	Shadowed(g *Grid) bool
	// Turned is told that the drone may have turned within some time.
	Turned(within sim.Time)
	// Survey sets each contact's Wanted, at the start of a period and when the serving beam is lost.
	Survey()
	// Probes appends the beams to probe on a locked route, if any. A contact
	// that is Doubted is asked for again at once, and should get a full round.
	Probes(probes []policies.Beam, g *Grid, expected *Estimate) []policies.Beam
	// Review is called once a period, when its first probes are in. It may mark contacts as Doubted.
	Review()
	// Choose returns the locked route to serve the drone on, while the serving one is locked too.
	Choose() int
	// Aim returns the spot to serve a locked route's drone on, and its focus.
	Aim(g *Grid) (spot r2.Vec, focus float64)
}

// Pursuer keeps one drone's beams.
type Pursuer struct {
	Site     *policies.Site
	Grids    []*Grid
	Contacts []Contact // by route
	Drone    int

	Now        sim.Time
	PeriodAt   sim.Time // when this period's first probes were ordered
	Period     sim.Time // as it last was: slow probes or a period that follows the beam change it
	Serving    int      // the route, or [Unattached]
	Share      float64
	Operations float64 // of the decision in hand

	guide      Guide
	states     *statePool
	shared     *shared
	probes     []policies.Beam
	samples    []sample
	searching  int         // the route that the probes are a search of, or none
	askedAt    sim.Time    // when the last period began, or −1 if a search may have outlasted it
	rounds     int         // of probes of the locked routes, in this period
	monitoring bool        // the probes are a further round of a route whose cut is imminent
	begun      bool        // the decision in hand has been prepared
	roundOver  bool        // the decision in hand has yet to act on a round
	rest       [2]sim.Time // until when searches of each cost class must wait
}

// Unattached is [Pursuer.Serving] for a drone with no route.
const Unattached = -1

const none = -1

// Policy is a [policies.Link] of one pursuer for each drone.
type Policy []Pursuer

// NewPolicy returns the policy whose drones have the guides that newGuide makes.
func NewPolicy(site *policies.Site, newGuide func(*Pursuer) Guide) Policy {
	grids := make([]*Grid, len(site.Routes))
	for route := range grids {
		grids[route] = newGrid(site, route)
	}
	policy, states := make(Policy, len(site.Drones)), new(statePool)
	all := &shared{make([]int, len(grids)), make([]int, len(grids)), make([]trust, len(grids))} // each station has a route
	for drone := range policy {
		p := &policy[drone]
		*p = Pursuer{Site: site, Grids: grids, Contacts: make([]Contact, len(grids)), Drone: drone, Period: site.Period, Serving: Unattached, states: states, shared: all, searching: none, askedAt: -1}
		for route := range p.Contacts {
			p.Contacts[route].BeamState = &states.idle
		}
		p.guide = newGuide(p)
	}
	return policy
}

// Decide implements [policies.Link].
func (policy Policy) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	for i := range observations {
		p := &policy[observations[i].Drone]
		if !p.begun {
			p.begin(&observations[i], &decisions[i])
		}
		p.begun = false
		p.finish(&decisions[i])
	}
	return nil
}

// Concurrent is a [Policy] whose guides share nothing, so that drones can start their periods at once.
// Each then sees the others as they were before that instant.
type Concurrent struct{ Policy }

// Prepare implements [policies.Concurrent]. It leaves to Decide all that changes what the drones share.
func (c Concurrent) Prepare(seen *policies.Observation) {
	if p := &c.Policy[seen.Drone]; !seen.Probed && p.Serving == routeOf(seen) {
		p.begin(seen, nil)
		p.begun = true
	}
}

func routeOf(seen *policies.Observation) int {
	if !seen.Attached {
		return Unattached
	}
	return seen.Serving.Route
}

// DecideTogether decides as Decide does, and calls reviewed after every [Guide.Review]
// and before any is acted on, so that the guides can share one batch of work.
func (policy Policy) DecideTogether(observations []policies.Observation, decisions []policies.Decision, reviewed func() error) error {
	for i := range observations {
		policy[observations[i].Drone].begin(&observations[i], &decisions[i])
	}
	if err := reviewed(); err != nil {
		return err
	}
	for i := range observations {
		policy[observations[i].Drone].finish(&decisions[i])
	}
	return nil
}

// Close implements [policies.Link].
func (Policy) Close() error { return nil }

// Connected reports whether the serving route's beam is locked.
func (p *Pursuer) Connected() bool { return p.Serving != Unattached && p.Contacts[p.Serving].Locked }

// EndRests lets searches start at once, however many have failed.
func (p *Pursuer) EndRests() { p.rest = [2]sim.Time{} }

// Budget returns a route's SNR in the clear, where the guide thinks the drone is.
func (p *Pursuer) Budget(route int) units.DB {
	p.Operations += policies.BudgetOperations
	return p.Site.Routes[route].Budget(p.Drone, p.guide.Position())
}

// Pace returns the time from one of the drone's probes on a route to the next.
func (p *Pursuer) Pace(g *Grid) sim.Time {
	return sim.Time(float64(g.ProbeTime) / (p.Share * policies.ProbeShare))
}

// ProbeCost returns the share of the drone's airtime that one probe a period takes on a route.
func (p *Pursuer) ProbeCost(g *Grid) float64 {
	return g.ProbeTime.Seconds() / (p.Share * p.Period.Seconds())
}

// Midway returns the time to aim a beam at: half a period on, unless the drone would by then be out of it.
func (p *Pursuer) Midway(g *Grid, expected *Estimate) sim.Time {
	const longestLead = 0.6 // beamwidths
	half := p.Period.Seconds() / 2
	lead := half * g.Beamwidths(expected.Rate)
	return p.Now + sim.Seconds(half*min(1, longestLead/lead))
}

// begin takes a decision as far as the guide's review, if there is one.
func (p *Pursuer) begin(seen *policies.Observation, decision *policies.Decision) {
	p.Now, p.Share, p.Operations = seen.Now, seen.Share, 0
	p.move(routeOf(seen))
	p.guide.Observe(seen.Report)
	switch {
	case !seen.Probed:
		p.timePeriod()
		p.startPeriod()
	case p.searching == none:
		p.digestTracking(seen)
		if p.monitoring && p.Now-p.PeriodAt >= p.Period {
			p.serve(decision)
			p.startPeriod()
		} else {
			p.endRound()
		}
	default:
		found := p.digestSearch(seen)
		p.serve(decision)
		p.probes, p.searching, p.askedAt = p.probes[:0], none, -1
		// A find is followed up at once, and a long search makes way for the locked routes.
		if found || p.Now-p.PeriodAt >= p.Period {
			p.startPeriod()
		}
	}
}

// finish acts on a round that has ended, and orders a second if the first has left doubts.
func (p *Pursuer) finish(decision *policies.Decision) {
	if p.roundOver {
		p.roundOver = false
		if p.serve(decision); p.rounds == 1 {
			p.orderRound()
		}
	}
	if len(p.probes) == 0 {
		p.search()
	}
	if len(p.probes) == 0 {
		decision.Pause = p.monitor()
	}
	decision.Probes, decision.Cost.Operations = p.probes, p.Operations
}

func (p *Pursuer) timePeriod() {
	if p.askedAt >= 0 {
		p.Period = p.Now - p.askedAt
	}
	p.askedAt = p.Now
}

// serve picks the route and its beam.
func (p *Pursuer) serve(decision *policies.Decision) {
	route := none
	if p.Connected() {
		route = p.guide.Choose()
	} else {
		for other := range p.Contacts {
			if c := &p.Contacts[other]; c.Locked && (route == none || c.SNR > p.Contacts[route].SNR) {
				route = other
			}
		}
	}
	if route == none {
		return
	}
	g := p.Grids[route]
	if beam, use := p.aim(g); use {
		decision.Use, decision.Beam = true, beam
		p.move(route)
	}
}

func (p *Pursuer) aim(g *Grid) (beam policies.Beam, use bool) {
	if p.Contacts[g.Index].Assumed {
		return p.point(g)
	}
	spot, focus := p.guide.Aim(g)
	return g.Beam(r2.Add(spot, g.astray(p.Period/2)), focus)
}
