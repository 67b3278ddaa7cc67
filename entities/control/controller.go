package control

import (
	"fmt"

	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
)

// Controller decides each terminal's route and beam.
type Controller interface {
	// Costs returns what its commands cost. It is asked before the network is built.
	Costs() Costs
	// Start hands it the network, and has it schedule its first events.
	Start(*Plant)
	// Follow is called before all links are evaluated: at each frame, and when a surface loses or gains sight of a station.
	Follow()
	// Changed is called before a terminal's link is evaluated, when it has crossed
	// the edge of a shadow or its link has failed. It reports whether it has moved other terminals too.
	Changed(terminal int) (others bool)
	Close() error
}

// Costs is what a controller's commands cost.
type Costs struct {
	Handover  handover.Rule
	Switching mac.Switching
}

// Plant is the network as controllers act on it.
type Plant struct {
	Clock       sim.Scheduler
	Spec        *Spec
	Scratch     *link.Scratch
	Pool        *parallel.Pool
	MAC         *mac.MAC
	Connections []*handover.Connection // by terminal
	Link        *Link
	Observer    Observer
	// Refresh evaluates a group's links now.
	Refresh func(*mac.Group)

	reports   [][]policies.Report // by terminal: the newest to have arrived, and those on their way
	busyUntil []sim.Time          // by station: when its processor is next free
	err       error
}

// Observer keeps the score of what controllers do.
type Observer interface {
	Observed(*policies.Observation)
	// Decided is told of a decision as it lands, and Judge, after the link's evaluation, of one that has settled on a beam.
	Decided(terminal int, decision *Outcome)
	Judge(terminal int)
	// Lost is told of a command to take a route that never reached its terminal.
	Lost(terminal, route int)
	// Precoded is told of a pattern that is about to be set.
	Precoded(group *mac.Group, phases []int, latency sim.Time)
	// Steered is told of a command to one of the world's fliers, as it lands.
	Steered(flier int, manoeuvre policies.Manoeuvre, latency sim.Time)
	// Truth is for the oracle alone.
	Truth(terminal int) oracle.Truth
}

// Outcome is a link policy's decision, and what came of it.
type Outcome struct {
	policies.Decision
	Latency sim.Time
	Before  policies.Beam // that was serving
	Changed bool
	Best    bool // the beam is known to be the best
}

// Open starts a link policy for one run.
func Open(config policies.LinkConfig, site *Site) (Controller, error) {
	validator := policies.NewValidator(&site.Site) // before the policy can reach the site
	_, mapless := config.(policies.Mapless)
	site.drawMap(mapless)
	policy, err := config.NewLink(&site.Site)
	if err != nil {
		return nil, err
	}
	if truthful, is := policy.(*oracle.Policy); is {
		return &oracleController{policy: truthful}, nil
	}
	return &loop{policy: policy, validator: validator, site: site}, nil
}

// Err returns a policy's failure, after which no decision is made.
func (p *Plant) Err() error { return p.err }

func (p *Plant) fail(culprit string, err error) {
	if p.err == nil {
		p.err = fmt.Errorf("%s failed at %v: %w", culprit, p.Clock.Now(), err)
	}
}

// compute gives a station's processor a job, and returns how long from now its result is ready.
// Jobs are done in the order of their coming. A stated latency passes afterwards, and keeps nobody waiting.
func (p *Plant) compute(cell *mac.Cell, cost policies.Cost) sim.Time {
	if p.Spec.Latency != nil {
		return *p.Spec.Latency
	}
	var wait sim.Time
	if cost.Operations > 0 {
		if p.busyUntil == nil {
			p.busyUntil = make([]sim.Time, len(p.MAC.Cells))
		}
		now, busyUntil := p.Clock.Now(), &p.busyUntil[cell.Station.Index]
		wait = min(max(0, *busyUntil-now)+sim.Seconds(cost.Operations/float64(p.Spec.Speed)), sim.Never)
		*busyUntil = now + wait
	}
	return min(wait+min(cost.Latency, sim.Never), sim.Never)
}

// serve puts a beam of a route's codebooks to use, and reports whether that is a change.
func (p *Plant) serve(c *handover.Connection, beam policies.Beam) bool {
	r := p.Scratch.World.Routes[beam.Route]
	return c.Serve(r, beam, link.ConfigOf(r, beam, p.Clock.Now()))
}
