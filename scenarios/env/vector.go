package env

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Vector is some environments of one scenario and task.
type Vector struct {
	Layout
	Environments []Environment

	scenario *scenarios.Scenario
	config   *Config
	reward   func(*traces.Totals, float64) float64
	baseline *scenarios.Arm
	workers  int
}

// Layout describes what each environment takes and gives.
type Layout struct {
	agent.Space
	Terminals []string `json:"terminals"` // the drones and users
	Fliers    []string `json:"fliers"`    // that the agent steers
	Figures   []Figure `json:"figures"`
}

// Order says what an environment is to do in a [Vector.Step].
type Order uint8

// The orders.
const (
	Wait  Order = iota // keep its observation and figures
	Act                // take a step
	Reset              // start an episode
)

// Environment is one of a [Vector]'s. The caller sets the first three fields, and reads the rest after a step.
type Environment struct {
	Order  Order
	Seed   uint64
	Action []float32

	Observation []float32 // after the last step too

	episode         *episode
	baseline        *baseline
	own, subtracted meter
	err             error
	taken           atomic.Bool // by a worker, in this step
}

// Figures returns the truth of the last step, which is all zero after a reset.
func (e *Environment) Figures() *Figures { return &e.own.Figures }

// Summary returns that of the episode if it has ended, and otherwise nil.
func (e *Environment) Summary() *scenarios.Summary {
	if e.episode == nil {
		return nil
	}
	return e.episode.summary
}

// Open returns environments that each need a [Reset]. defined may name the configuration's baseline.
func Open(ctx context.Context, scenario *scenarios.Scenario, config *Config, defined ...options.Definition) (*Vector, error) {
	if err := config.check(); err != nil {
		return nil, options.Faultf("", 0, "%v", err)
	}
	v := &Vector{scenario: scenario, config: config, reward: rewards[config.Reward], workers: min(runtime.GOMAXPROCS(0), config.Environments)}
	if config.Workers > 0 {
		v.workers = min(config.Workers, config.Environments)
	}
	if config.Baseline != "" {
		policy, err := config.Slot().Parse(config.Baseline, defined...)
		if err != nil {
			return nil, fmt.Errorf("baseline: %w", err)
		}
		v.baseline = new(scenarios.Arm{}.With(policy))
	}
	if err := v.describe(ctx); err != nil {
		return nil, err
	}
	features := len(v.Nodes) * len(v.Features)
	if features*config.Environments > mostFeatures {
		return nil, options.Faultf("", 0, "%d environments of %d features each are over the limit of %d in all; give fewer", config.Environments, features, mostFeatures)
	}
	v.Environments = make([]Environment, config.Environments)
	for i := range v.Environments {
		e := &v.Environments[i]
		e.Action, e.Observation, e.own = make([]float32, len(v.Nodes)*len(v.Actions)), make([]float32, features), v.newMeter()
		if v.baseline != nil {
			e.subtracted = v.newMeter()
		}
	}
	return v, nil
}

// describe takes the layout from the start of an episode.
func (v *Vector) describe(ctx context.Context) error {
	e := startEpisode(ctx, v.scenario, &v.config.Options, 0)
	defer e.abandon()
	if e.err != nil {
		return e.err
	}
	v.Space = *e.space
	roster := v.scenario.Plan.Roster()
	v.Terminals, v.Fliers = roster.Drones[:roster.Served()], []string{}
	for _, flier := range roster.Fliers {
		if flier.Controlled && e.trajectory != nil {
			v.Fliers = append(v.Fliers, flier.Name)
		}
	}
	_, v.Figures = newFigures(len(v.Nodes), len(v.Terminals), len(v.Fliers))
	return v.scenario.CheckSet([]scenarios.Arm{e.arm()})
}

// OrderError is an order that an environment can't take. The step that returns it has changed nothing.
type OrderError struct {
	Environment int
	Cause       error
}

func (e *OrderError) Error() string { return fmt.Sprintf("environment %d: %v", e.Environment, e.Cause) }

// Step has every environment carry out its order. One whose run fails needs a reset.
func (v *Vector) Step(ctx context.Context) error {
	for i := range v.Environments {
		if err := v.checkOrder(&v.Environments[i]); err != nil {
			return &OrderError{i, err}
		}
		v.Environments[i].taken.Store(false)
	}
	var helpers sync.WaitGroup
	for worker := 1; worker < v.workers; worker++ {
		helpers.Go(func() { v.work(ctx, worker) })
	}
	v.work(ctx, 0)
	helpers.Wait()
	for i := range v.Environments {
		if err := v.Environments[i].err; err != nil {
			return fmt.Errorf("environment %d: %w", i, err)
		}
	}
	return nil
}

func (v *Vector) checkOrder(e *Environment) error {
	switch {
	case e.Order > Reset:
		return fmt.Errorf("there is no order %d", e.Order)
	case e.Order != Act:
		return nil
	case !e.episode.running():
		return errors.New("no episode is under way; call reset")
	}
	return v.Check(e.Action)
}

// work starts each worker on the same environments at every step, which keeps those in its cache. It then helps the others.
func (v *Vector) work(ctx context.Context, worker int) {
	count := len(v.Environments)
	first, end := worker*count/v.workers, (worker+1)*count/v.workers
	for i := first; i < end; i++ {
		v.obey(ctx, &v.Environments[i])
	}
	for i := first - 1; i >= end-count; i-- {
		v.obey(ctx, &v.Environments[(i+count)%count])
	}
}

func (v *Vector) obey(ctx context.Context, e *Environment) {
	if e.taken.Swap(true) {
		return
	}
	switch e.err = nil; e.Order {
	case Wait:
		return
	case Act:
		e.err = e.step()
	case Reset:
		e.err = v.reset(ctx, e)
	}
	if e.err != nil {
		e.close()
		return
	}
	copy(e.Observation, e.episode.observation)
}

func (v *Vector) reset(ctx context.Context, e *Environment) (err error) {
	e.close()
	if e.episode = startEpisode(ctx, v.scenario, &v.config.Options, e.Seed); e.episode.err != nil {
		return e.episode.err
	}
	e.own.start(e.episode.flight)
	if v.baseline != nil {
		if e.baseline, err = startBaseline(v.scenario, v.config.Task, *v.baseline, e.Seed); err != nil {
			return fmt.Errorf("baseline: %w", err)
		}
		e.subtracted.start(e.baseline.flight)
	}
	return nil
}

func (e *Environment) step() error {
	if e.episode.step(e.Action); e.episode.err != nil {
		return e.episode.err
	}
	now, over, f := e.episode.flight.Now(), e.episode.summary != nil, e.Figures()
	e.own.measure(now)
	if e.baseline != nil {
		if err := e.baseline.runUntil(now, over); err != nil {
			return fmt.Errorf("baseline: %w", err)
		}
		e.subtracted.measure(now)
		for node, reward := range e.subtracted.Rewards {
			f.Rewards[node] -= reward
		}
	}
	f.all[atReward] = 0
	for _, reward := range f.Rewards {
		f.all[atReward] += reward / float64(len(f.Rewards))
	}
	if over {
		f.all[atOver] = 1
	}
	return nil
}

func (e *Environment) close() {
	if e.episode != nil {
		e.episode.abandon()
	}
	_ = e.baseline.end() // nothing reads an abandoned run
	e.episode, e.baseline = nil, nil
}

// Close abandons all episodes.
func (v *Vector) Close() {
	for i := range v.Environments {
		v.Environments[i].close()
	}
}
