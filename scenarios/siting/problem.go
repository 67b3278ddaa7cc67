package siting

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Problem says what to move, where it may go, and what for.
type Problem struct {
	Plan     *entities.Plan
	Duration sim.Time
	Seed     uint64 // the first of those whose flights are sampled
	Samples  int    // about how many positions of terminals

	Movers []Mover
	Limits Limits
	Goal   Goal
	// Reserve is the SNR over the threshold that a link needs to ride out pointing errors and handoffs.
	Reserve units.DB
	// Margin is the share of the time by which outage may exceed the start's.
	Margin float64

	Workers int
	Stage   Stage // may be nil
}

// Stage is told that so many steps of work begin. It returns a function to call after each, from any goroutine, and one to call after all.
type Stage func(title string, steps int) (step, end func())

// Begin calls the function, if there is one.
func (s Stage) Begin(title string, steps int) (step, end func()) {
	if s == nil {
		return func() {}, func() {}
	}
	return s(title, steps)
}

// Mover is a station or a surface that may move.
type Mover struct {
	Name       string
	On         []Support
	KeepFacing bool    // one with a gimbal always does
	Within     *r3.Box // if set, it stays in there
}

// Support is what holds a panel up.
type Support string

// The supports.
const (
	Roof Support = "roof" // a mast of MastHeight
	Pole Support = "pole" // of PoleHeight, in the open
	Air  Support = "air"  // a drone that hovers
)

// The heights of the fixed supports, in metres.
const (
	PoleHeight = 6
	MastHeight = 4
)

// Limits is where nodes may go. Lengths are metres.
type Limits struct {
	Area       *r3.Box // of which the heights don't count; if nil, round the terminals and the nodes
	Lowest     float64 // for hovering
	Highest    float64 // for hovering; if 0, 120 or, if that is more, 50 above the terminals
	Clearance  float64 // of a hovering node from buildings and the ground
	Separation float64 // from where drones may fly, and from other nodes
	Resolution float64 // of positions
}

// UsualLimits returns those that hold unless a user gives others.
func UsualLimits() Limits { return Limits{Clearance: 5, Separation: 10, Resolution: 1} }

// Goal is what the search makes the most of.
type Goal int

// The goals. Each is a rate.
const (
	MeanRate     Goal = iota
	ShadowedRate      // where no station is in sight at the start
	WorstRate         // of the terminal with the lowest mean
	SpareRate         // over the routes of the nodes that move, as if there were no others
)

// Pose is where a node is, and how it faces.
type Pose struct {
	Position           r3.Vec
	Azimuth, Elevation float64 // degrees; a gimbal pays them no heed
	On                 Support // empty for where the node was at the start
}

func (p *Pose) frame() geo.Frame {
	return geo.Facing(units.Angle(p.Azimuth)*units.Degree, units.Angle(p.Elevation)*units.Degree)
}

// facing returns the pose with its normal in a direction, to whole degrees.
func (p Pose) facing(v r3.Vec) Pose {
	degrees := func(radians float64) float64 { return math.Round(units.Angle(radians).Degrees()) + 0 }
	p.Azimuth, p.Elevation = degrees(math.Atan2(v.Y, v.X)), degrees(math.Atan2(v.Z, math.Hypot(v.X, v.Y)))
	return p
}

// Layout is a pose for each mover, with what link budgets make of it.
type Layout struct {
	Poses []Pose
	Forecast
}

// Forecast is what link budgets expect of a layout.
type Forecast struct {
	Rate      float64 // the goal's, in b/s/Hz for each terminal
	Unserved  float64 // the share of the samples that no route reaches
	Weak      float64 // the share that none reaches with the reserve, which includes those
	Reflected float64 // the share for which a route through a surface is best
}

// What outage a share of the time brings when it is unserved or weak. That is more than the time itself, as a link that
// is lost must be found again. In downtown, over a range of places, runs gave 1 to 2 times the weak share with a reserve of 6 dB.
const holeCost, weakCost = 4, 2

// AddedOutage returns a high estimate of the outage that a layout has beyond another's, as a share of the time.
func (f Forecast) AddedOutage(other Forecast) float64 {
	return max(holeCost*(f.Unserved-other.Unserved), weakCost*(f.Weak-other.Weak))
}

// allowance is the shares of the samples that may be unserved and weak.
type allowance struct{ unserved, weak float64 }

func (a allowance) excess(f Forecast) float64 {
	return max(0, f.Unserved-a.unserved) + max(0, f.Weak-a.weak)
}

// order puts first the layout that exceeds the allowance by less or, failing that, has the higher rate.
func (a allowance) order(one, other Layout) int {
	return cmp.Or(cmp.Compare(a.excess(one.Forecast), a.excess(other.Forecast)), cmp.Compare(other.Rate, one.Rate))
}
