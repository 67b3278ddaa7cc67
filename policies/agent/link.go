package agent

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Link is the link policy of the tasks handoff and beam. It has a row for each of the site's drones.
type Link struct {
	stepper
	site     *policies.Site
	pursuers pursuit.Policy
	drones   []directedDrone
	cost     policies.Cost // of a step, for each drone
}

type directedDrone struct {
	directed
	queue  units.Bits
	unpaid bool // it has yet to wait for this step's action
}

// directed is a guide that does as its row of an action says.
type directed interface {
	pursuit.Guide
	velocity() r3.Vec
	// hear takes in the readings of its last probes, and catchUp brings its estimates up to the pursuer's time.
	hear(seen *policies.Observation)
	catchUp()
	// describe adds its features that follow droneFeatures.
	describe(*row)
	direct(action []float32)
}

var droneFeatures = []string{"x", "y", "z", "vx", "vy", "vz", "queue", "share"}

// NewLink returns the policy of a task for one run.
func NewLink(site *policies.Site, o *Options, actor Actor) (*Link, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	l := &Link{stepper: newStepper(site, o, actor, site.Period), site: site}
	l.Features = slices.Clone(droneFeatures)
	var newGuide func(*pursuit.Pursuer) directed
	var operations float64
	switch o.Task {
	case HandoffTask:
		newGuide, operations = handoffTask(site, &l.Space)
	case BeamTask:
		newGuide, operations = beamTask(site, &l.Space)
	default:
		return nil, fmt.Errorf("the agent of the task %s is no link policy; give it to --trajectory", o.Task)
	}
	l.cost = policies.Cost{Operations: o.Operations + operations, Latency: sim.Seconds(o.Latency)}
	l.pursuers = pursuit.NewPolicy(site, func(p *pursuit.Pursuer) pursuit.Guide {
		l.addNode(site.Drones[p.Drone].Name, p.Drone)
		l.drones = append(l.drones, directedDrone{directed: newGuide(p)})
		return l.drones[p.Drone].directed
	})
	return l, nil
}

// Decide implements [policies.Link].
func (l *Link) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	for i := range observations {
		seen := &observations[i]
		l.drones[seen.Drone].queue = seen.Queue
		l.drones[seen.Drone].hear(seen)
	}
	if now := observations[0].Now; now >= l.next {
		for i := range observations {
			seen := &observations[i]
			l.pursuers[seen.Drone].Now, l.pursuers[seen.Drone].Share = now, seen.Share
			l.drones[seen.Drone].Observe(seen.Report)
		}
		l.Observe(now)
		if err := l.ask(now); err != nil {
			return err
		}
		for i := range l.drones {
			l.drones[i].direct(l.actionOf(i))
			l.drones[i].unpaid = true
		}
	}
	err := l.pursuers.Decide(observations, decisions)
	for i := range observations {
		if d := &l.drones[observations[i].Drone]; d.unpaid {
			d.unpaid = false
			decisions[i].Cost = policies.Cost{Operations: decisions[i].Cost.Operations + l.cost.Operations, Latency: l.cost.Latency}
		}
	}
	return err
}

// Observe returns the observation at some time, from all that the policy has been told. It holds until the next step.
func (l *Link) Observe(now sim.Time) []float32 {
	l.observation = l.observation[:0]
	for i := range l.drones {
		d, p := &l.drones[i], &l.pursuers[i]
		p.Now = now
		d.catchUp()
		l.observation.addVector(r3.Sub(d.Position(), l.site.Routes[0].Pose.Position), distanceUnit)
		l.observation.addVector(d.velocity(), speedUnit)
		l.observation.add(backlog(d.queue), p.Share)
		d.describe(&l.observation)
	}
	return l.observation
}

const (
	clearanceUnit       = 10 // metres, and the most that is looked for
	clearanceOperations = 400
)

// clearance returns the feature of how far a route's last hop clears the map's buildings.
func clearance(sight *geo.Sight, route *policies.Route, to r3.Vec) float64 {
	return sight.Clearance(route.Pose.Position, to, clearanceUnit) / clearanceUnit
}
