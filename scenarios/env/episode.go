package env

import (
	"context"
	"errors"
	"iter"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// episode is one run, which stands still whenever its agent is asked. It is also the configuration of that run's policies.
type episode struct {
	options    *agent.Options
	flight     *scenarios.Flight
	link       *agent.Link // one of these two is the agent's policy
	trajectory *agent.Trajectory
	space      *agent.Space

	resume  func() (struct{}, bool)
	abandon func()
	pause   func(struct{}) bool

	observation, action []float32
	summary             *scenarios.Summary // nil until it has ended
	err                 error
}

var errAbandoned = errors.New("the episode was abandoned")

// startEpisode runs up to the first observation.
func startEpisode(ctx context.Context, scenario *scenarios.Scenario, o *agent.Options, seed uint64) *episode {
	e := &episode{options: o}
	trial := scenarios.Trial{Seed: seed, Arm: e.arm(), Started: func(flight *scenarios.Flight) { e.flight = flight }}
	e.resume, e.abandon = iter.Pull(func(pause func(struct{}) bool) {
		e.pause = pause
		switch e.summary, e.err = scenario.Run(ctx, trial); {
		case e.err != nil:
		case e.link != nil:
			e.observation = e.link.Observe(scenario.Duration)
		default:
			e.observation = e.trajectory.Observe(e.flight.Network().LastSituation())
		}
	})
	e.resume()
	return e
}

// step runs up to the next observation, which is the last if the episode ends.
func (e *episode) step(action []float32) {
	copy(e.action, action)
	e.resume()
}

func (e *episode) running() bool { return e != nil && e.summary == nil && e.err == nil }

func (e *episode) act(observation, action []float32) error {
	if e.observation, e.action = observation, action; !e.pause(struct{}{}) {
		return errAbandoned
	}
	return nil
}

func (e *episode) arm() (arm scenarios.Arm) {
	const label = "agent"
	if e.options.Task != agent.TrajectoryTask {
		arm.Link = &options.Choice[policies.LinkConfig]{Config: e, Label: label}
		return arm
	}
	arm.Trajectory = &options.Choice[policies.TrajectoryConfig]{Config: e, Label: label}
	if e.options.Schedules() {
		arm.Scheduler = &options.Choice[policies.SchedulerConfig]{Config: e, Label: label}
	}
	return arm
}

func (e *episode) NewLink(site *policies.Site) (_ policies.Link, err error) {
	if e.link, err = agent.NewLink(site, e.options, e.act); err != nil {
		return nil, err
	}
	e.space = &e.link.Space
	return e.link, nil
}

func (e *episode) NewTrajectory(site *policies.FlightSite) (_ policies.Trajectory, err error) {
	if e.trajectory, err = agent.NewTrajectory(site, e.options, e.act); err != nil {
		return nil, err
	}
	e.space = &e.trajectory.Space
	return e.trajectory, nil
}

// NewScheduler is called after NewTrajectory, as a network opens its controllers first.
func (e *episode) NewScheduler(cell *policies.Cell) (policies.Scheduler, error) {
	return e.trajectory.NewScheduler(cell)
}

// baseline is the same world under another policy, which keeps in step with an episode.
type baseline struct {
	kernel sim.Kernel
	flight *scenarios.Flight
	ended  bool
	// frameFirst says that a frame comes before the agent's step at one instant, as it was scheduled first.
	frameFirst bool
}

func startBaseline(scenario *scenarios.Scenario, task string, arm scenarios.Arm, seed uint64) (_ *baseline, err error) {
	b := &baseline{frameFirst: task != agent.TrajectoryTask || scenario.Frame >= scenario.Plan.Control.FlightPeriod}
	if b.flight, err = scenario.Start(scenarios.Trial{Seed: seed, Arm: arm}, &b.kernel); err != nil {
		return nil, err
	}
	return b, nil
}

// runUntil stops where the episode has: a frame books bits, so both must be on the same side of one that falls now.
func (b *baseline) runUntil(now sim.Time, last bool) error {
	if last {
		b.kernel.RunUntil(now)
		return b.end()
	}
	if b.frameFirst {
		now++
	}
	b.kernel.RunUntil(now)
	return b.flight.Err()
}

func (b *baseline) end() (err error) {
	if b != nil && !b.ended {
		b.ended = true
		_, err = b.flight.Finish()
	}
	return err
}
