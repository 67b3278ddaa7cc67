package entities

import (
	"cmp"
	"errors"

	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Setup is what one run adds to a [Plan].
type Setup struct {
	Seed       uint64
	Link       policies.LinkConfig
	Precoder   policies.PrecoderConfig   // needed only if the plan [Plan.Precodes]
	Trajectory policies.TrajectoryConfig // needed only if the plan [Plan.Steers]
	// Scheduler, if set, takes the place of every station's own.
	Scheduler *options.Choice[policies.SchedulerConfig]
	Labels    traces.Labels // name the policies in their failures
	Sink      traces.Sink
	Detail    traces.Detail // of the records; it changes nothing else
	// Workers is how many cores the run may use; 0 stands for 1. It changes no result.
	Workers int
	// End, unless 0, is when the run will be closed, up to which it may measure probes ahead.
	End sim.Time
	// LabelHook, if set, is shown each observation beside the truth, to label
	// training examples. The truth is valid only during the call.
	LabelHook func(*policies.Observation, oracle.Truth)
}

// Network is one run's layers, wired together.
type Network struct {
	plant      control.Plant
	world      *world.World
	controller control.Controller
	precoding  *control.Precoding
	steering   *control.Steering // nil if nothing is controlled
	schedulers []policies.Scheduler
	scorer     *score.Scorer
	batch      *frameBatch // nil for a small run on one core
}

// NewNetwork builds a run on a scheduler whose clock stands at 0, and schedules
// its first events. Run the scheduler for as long as wanted, then call [Network.Close].
func NewNetwork(plan *Plan, setup Setup, clock sim.Scheduler) (_ *Network, err error) {
	w := world.New(plan.World().Commanded(), setup.Seed)
	n := &Network{world: w}
	n.plant = control.Plant{
		Clock: clock, Spec: &plan.Control, Scratch: link.NewMedium(w, plan.LinkModel()).NewScratch(), Link: control.NewLink(clock, w, &plan.Control.Link, plan.Handoff), Refresh: n.refresh,
	}
	if !n.plant.Scratch.Concurrent() {
		setup.Workers = 1
	}
	n.plant.Pool = parallel.NewPool(setup.Workers)
	n.plant.Scratch.SetWorkers(n.plant.Pool.Workers())
	site := control.NewSite(w, &plan.Control, plan.Handoff, plan.Threshold())
	if n.controller, err = control.Open(setup.Link, site); err != nil {
		return nil, err
	}
	hardware := make([]link.Hardware, len(plan.Stations))
	for i := range plan.Stations {
		hardware[i] = plan.Stations[i].Spec.Hardware(plan.Stations[i].Spec.Array)
	}
	if n.precoding, err = control.OpenPrecoding(setup.Precoder, &n.plant, hardware); err != nil {
		return nil, errors.Join(err, n.controller.Close())
	}
	if plan.Steers() {
		if n.steering, err = control.OpenSteering(setup.Trajectory, setup.Labels.Label("trajectory"), &n.plant, control.NewSite(w, &plan.Control, plan.Handoff, plan.Threshold())); err != nil {
			return nil, errors.Join(err, n.closePolicies())
		}
	}
	if err := n.buildMAC(plan, setup.Scheduler, setup.End); err != nil {
		return nil, errors.Join(err, n.closePolicies())
	}
	n.buildConnections(plan)
	n.scorer = score.NewScorer(score.Config{
		Clock: clock, Scratch: n.plant.Scratch, Sink: setup.Sink, Detail: setup.Detail,
		Energy: score.NewEnergyModel(&plan.Energy, w, hardware, plan.Handoff.Chains()), LabelHook: setup.LabelHook,
	}, n.plant.MAC, n.plant.Connections)
	n.plant.Observer, n.batch = n.scorer, n.newFrameBatch(n.plant.Pool)
	n.start(plan.Frame, site)
	return n, nil
}

func (n *Network) buildMAC(plan *Plan, scheduler *options.Choice[policies.SchedulerConfig], end sim.Time) (err error) {
	w := n.world
	config := mac.Config{Clock: n.plant.Clock, Scratch: n.plant.Scratch, Pool: n.plant.Pool, End: end, Probe: plan.Control.Probe, InBand: plan.Control.Link.InBand(), Switching: n.controller.Costs().Switching}
	for i, station := range w.Stations {
		spec := plan.Stations[i].Spec
		cell := mac.CellConfig{Spec: spec.Spec, Chains: spec.Chains(), GroupSwitch: spec.GroupSwitch()}
		if cell.Scheduler = *cmp.Or(scheduler, &cell.Scheduler); cell.Lends() {
			if cell.Policy, err = mac.OpenScheduler(&cell.Spec, n.plant.Scratch.Medium, station); err != nil {
				return err
			}
			n.schedulers = append(n.schedulers, cell.Policy)
		}
		equipment, err := link.NewEquipment(&spec.FrontEndSpec, w, station, cell.Lends())
		if err != nil {
			return err
		}
		cell.Equip = func(g *mac.Group) {
			g.FrontEnd = equipment.NewFrontEnd()
			n.precoding.Watch(g)
		}
		config.Cells = append(config.Cells, cell)
	}
	for _, surface := range w.Surfaces {
		config.SurfaceWatts = append(config.SurfaceWatts, plan.Energy.PatternWatts(surface))
	}
	for i := range plan.Drones {
		config.Bearers = append(config.Bearers, plan.bearer(w.Seed, i))
	}
	n.plant.MAC = mac.New(config)
	return nil
}

func (n *Network) buildConnections(plan *Plan) {
	config := &handover.Config{
		Clock: n.plant.Clock, Spec: plan.Handoff, Failure: plan.LinkFailure, Rule: n.controller.Costs().Handover,
		Emit:    func(event traces.Event) { n.scorer.Record(event) },
		Resumed: func(terminal int) { n.refresh(n.plant.Connections[terminal].Served()) },
		Failed:  n.changed,
	}
	for _, account := range n.plant.MAC.Accounts {
		n.plant.Connections = append(n.plant.Connections, handover.New(account, config))
	}
}

// start schedules the first events: the world's, then the frame's, then the controller's.
func (n *Network) start(frame sim.Time, site *control.Site) {
	clock := n.plant.Clock
	for _, t := range n.world.Terminals {
		n.scorer.RecordFlight(t)
		sim.Every(clock, t.Navigation.Interval, func() {
			n.plant.Report(t, policies.Report{At: clock.Now(), Position: t.Fix(clock.Now())})
		})
		if t.Spec.Training != nil {
			sim.Every(clock, t.Spec.Training.Period, n.plant.MAC.Accounts[t.Index].TrainBeam)
		}
		n.world.WatchTerminal(clock, t, func(node *world.Node, blocked bool) {
			n.scorer.CrossEdge(t, node, blocked)
			n.changed(t.Index)
		})
	}
	n.plant.MAC.Start(site.FirstStation)
	n.world.WatchFeeds(clock, func(r *world.Route, blocked bool) {
		n.scorer.CrossFeedEdge(r, blocked)
		n.changedAll()
	})
	n.scorer.WatchFliers(n.plant.Spec.Separation, n.changedAll)
	sim.Every(clock, frame, n.frame)
	n.controller.Start(&n.plant)
	n.steering.Start()
}

// Caveats returns a sentence for each doubt about the run's results so far.
func (n *Network) Caveats() []string { return n.world.Caveats() }

// Err returns a policy's failure, after which no decision is made and the records mean nothing.
func (n *Network) Err() error { return cmp.Or(n.plant.Err(), n.plant.MAC.Err()) }

// Unfinished returns a drone's time and bits that the sink has yet to be told of; see [score.Scorer.Unfinished].
func (n *Network) Unfinished(drone int) traces.Sample { return n.scorer.Unfinished(drone) }

// World returns the run's world, which may be read without changing the run.
func (n *Network) World() *world.World { return n.world }

// Serving returns the route that a terminal is attached to, or nil.
func (n *Network) Serving(terminal int) *world.Route {
	if c := n.plant.Connections[terminal]; c.Attached {
		return c.Route
	}
	return nil
}

// LastSituation returns what the trajectory policy would be told now. It draws measurement noise, so it is for a run that has ended.
func (n *Network) LastSituation() *policies.Situation { return n.steering.Observe() }

// Close emits the last records, up to the scheduler's present time, and closes the policies.
func (n *Network) Close() error {
	n.scorer.Close()
	return errors.Join(n.Err(), n.closePolicies())
}

func (n *Network) closePolicies() error {
	faults := []error{n.controller.Close(), n.precoding.Close(), n.steering.Close()}
	for _, scheduler := range n.schedulers {
		faults = append(faults, scheduler.Close())
	}
	return errors.Join(faults...)
}
