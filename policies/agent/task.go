package agent

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Actor fills action for an observation. Both have one row after another, as the task's [Space] describes.
type Actor func(observation, action []float32) error

// The tasks.
const (
	HandoffTask    = "handoff"
	BeamTask       = "beam"
	TrajectoryTask = "trajectory"
)

// What the agent of the trajectory task may control beside velocities.
const (
	Facing  = "facing"
	Airtime = "airtime"
	Power   = "power"
)

// Options is a task's settings.
type Options struct {
	Task string `json:"task"`
	// Periods is the length of a step, in the link policy's or the trajectory policy's periods.
	Periods int `json:"periods"`
	// Operations and Latency, in seconds, are what the agent costs for each node and step.
	Operations float64 `json:"operations,omitempty"`
	Latency    float64 `json:"latency_s,omitempty"`
	// These are for the trajectory task. Nearest is how many terminals each row lists, and Speed the m/s of an action of 1, if under the airframe's.
	Speed    float64  `json:"speed,omitempty"`
	Controls []string `json:"controls,omitempty"`
	Nearest  int      `json:"nearest,omitempty"`
}

const (
	mostPeriods    = 10_000
	mostNearest    = 1000
	longestLatency = 3600 // seconds
)

// Check objects to options that mean nothing.
func (o *Options) Check() error {
	switch {
	case o.Task != HandoffTask && o.Task != BeamTask && o.Task != TrajectoryTask:
		return fmt.Errorf("there is no task %.40q; give %s, %s or %s", o.Task, HandoffTask, BeamTask, TrajectoryTask)
	case o.Periods < 1 || o.Periods > mostPeriods:
		return fmt.Errorf("periods is %d; give a whole number from 1 to %d", o.Periods, mostPeriods)
	case !(o.Operations >= 0):
		return fmt.Errorf("operations is %v; give 0 or more", o.Operations)
	case !(o.Latency >= 0 && o.Latency <= longestLatency):
		return fmt.Errorf("latency_s is %v; give 0 to %d", o.Latency, longestLatency)
	case o.Nearest < 0 || o.Nearest > mostNearest:
		return fmt.Errorf("nearest is %d; give 0 to %d", o.Nearest, mostNearest)
	case !(o.Speed >= 0):
		return fmt.Errorf("speed is %v; give metres a second, or leave it out for the airframe's limits", o.Speed)
	case o.Task != TrajectoryTask && (o.Speed != 0 || o.Nearest != 0 || len(o.Controls) > 0):
		return fmt.Errorf("speed, nearest and controls would have no effect on the task %s; remove them", o.Task)
	}
	for _, control := range o.Controls {
		if control != Facing && control != Airtime && control != Power {
			return fmt.Errorf("there is no control %.40q; beside velocities there are %s, %s and %s", control, Facing, Airtime, Power)
		}
	}
	return nil
}

func (o *Options) controls(name string) bool { return slices.Contains(o.Controls, name) }

// Schedules reports whether the agent takes the place of the stations' schedulers too; see [Trajectory.NewScheduler].
func (o *Options) Schedules() bool { return o.controls(Airtime) || o.controls(Power) }

// Limit bounds the size of every feature.
const Limit = 5

// Space describes a task's observations and actions.
type Space struct {
	Nodes    []string `json:"nodes"`    // one for each row
	Features []string `json:"features"` // the columns of an observation
	Actions  []string `json:"actions"`  // and of an action
	// Choices has the number of values of each column of an action. Without it, they run from −1 to 1.
	Choices []int    `json:"choices"`
	Routes  []string `json:"routes"`
	// Terminals has each row's index into Site.Drones, or −1.
	Terminals []int    `json:"-"`
	Step      sim.Time `json:"-"` // its usual length
}

// Check objects to an action that the task can't carry out.
func (s *Space) Check(action []float32) error {
	if len(action) != len(s.Nodes)*len(s.Actions) {
		return fmt.Errorf("the action has %d numbers; give %s for each of %d nodes", len(action), strings.Join(s.Actions, ", "), len(s.Nodes))
	}
	for i, single := range action {
		value, column := float64(single), i%len(s.Actions)
		var remedy string
		switch {
		case s.Choices == nil && (math.IsNaN(value) || math.IsInf(value, 0)):
			remedy = "a finite number, from -1 to 1"
		case s.Choices != nil && !(value >= 0 && value < float64(s.Choices[column]) && value == math.Trunc(value)):
			remedy = fmt.Sprintf("a %s from 0 to %d for each of %d drones", s.Actions[column], s.Choices[column]-1, len(s.Nodes))
		default:
			continue
		}
		return fmt.Errorf("the action's %s for %q is %v; give %s", s.Actions[column], s.Nodes[i/len(s.Actions)], single, remedy)
	}
	return nil
}

// stepper asks the actor once a step.
type stepper struct {
	Space
	options     *Options
	actor       Actor
	observation row
	action      []float32
	next        sim.Time // when the next step is due
}

func newStepper(site *policies.Site, o *Options, actor Actor, period sim.Time) stepper {
	s := stepper{Space: Space{Step: sim.Time(o.Periods) * min(period, sim.Never/mostPeriods)}, options: o, actor: actor}
	for i := range site.Routes {
		s.Routes = append(s.Routes, site.Routes[i].Name)
	}
	return s
}

func (s *stepper) addNode(name string, terminal int) {
	s.Nodes, s.Terminals = append(s.Nodes, name), append(s.Terminals, terminal)
	s.action = append(s.action, make([]float32, len(s.Actions))...)
}

func (s *stepper) ask(now sim.Time) error {
	s.next = (now/s.Step + 1) * s.Step
	if err := s.actor(s.observation, s.action); err != nil {
		return err
	}
	return s.Check(s.action)
}

func (s *stepper) actionOf(node int) []float32 {
	return s.action[node*len(s.Actions):][:len(s.Actions)]
}

// Close implements [policies.Link] and [policies.Trajectory].
func (*stepper) Close() error { return nil }

// row is an observation that is being written.
type row []float32

func (r *row) add(values ...float64) {
	for _, value := range values {
		if value > Limit {
			value = Limit
		} else if value < -Limit {
			value = -Limit
		}
		*r = append(*r, float32(value))
	}
}

func (r *row) pad(zeros int) { *r = append(*r, make([]float32, zeros)...) }

func (r *row) addVector(v r3.Vec, unit float64) { r.add(v.X/unit, v.Y/unit, v.Z/unit) }

// The units of the features.
const (
	distanceUnit = 100 // metres
	speedUnit    = 20  // metres a second
	levelUnit    = 40  // dB
)

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// level scales an SNR, so that 0 is the lowest that is usable.
func level(site *policies.Site, snr units.DB) float64 {
	return max(-1, float64(snr-site.Usable)/levelUnit)
}

// backlog scales a queue, so that 1 is a full buffer.
func backlog(queue units.Bits) float64 {
	if math.IsInf(float64(queue), 1) {
		return 1
	}
	return min(1, math.Log10(1+float64(queue))/10)
}

func prefixed(prefix string, names ...string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return all
}
