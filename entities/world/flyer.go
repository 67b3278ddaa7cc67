package world

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim"
)

// Flyer is one thing that may move, with the keys that it shares with its like.
type Flyer[Spec any] struct {
	Name  string
	Group string // the name of its entry
	// Key names its random streams. It stays the same when others like it are added.
	Key    string
	Spec   *Spec
	Flight mobility.Model
	// Aircraft is nil for what pays for no propulsion: a user, a blocker, or a node on a wall.
	Aircraft *Aircraft
	orders   *Orders
}

// Aircraft is an airframe in the scenario's wind.
type Aircraft struct {
	airframe.Airframe
	Wind *airframe.Wind
	// Checked says that a flight beyond the airframe's limits gets a caveat.
	Checked bool
}

// Air returns the velocity through the air for one over the ground.
func (a *Aircraft) Air(velocity r3.Vec) r3.Vec { return r3.Sub(velocity, a.Wind.Mean()) }

// SteadyPower returns the watts of flight at a constant velocity over the ground.
func (a *Aircraft) SteadyPower(velocity r3.Vec) float64 { return a.Power(a.Air(velocity), r3.Vec{}) }

// Limited reports whether there is an aircraft, and it has a battery.
func (a *Aircraft) Limited() bool { return a != nil && !math.IsInf(a.Battery, 1) }

// WithSpec returns the same flyer with a part of its keys.
func WithSpec[Part, Spec any](f Flyer[Spec], part *Part) Flyer[Part] {
	return Flyer[Part]{Name: f.Name, Group: f.Group, Key: f.Key, Spec: part, Flight: f.Flight, Aircraft: f.Aircraft}
}

// Controlled reports whether the trajectory policy flies it.
func (f *Flyer[Spec]) Controlled() bool { return mobility.IsControlled(f.Flight) }

// NewTrack returns where it goes under a seed. One that is controlled hovers at its start, but in a plan that is [Plan.Commanded].
func (f *Flyer[Spec]) NewTrack(seed uint64) mobility.Track {
	model := f.Flight
	if f.orders != nil {
		model = mobility.Autopilot(model, f.Aircraft.Airframe, f.Aircraft.Wind, &f.orders.velocities)
	}
	track := model.NewTrack(seed, f.Key)
	if f.Aircraft.Limited() {
		return newBatteryTrack(track, f.Aircraft)
	}
	return track
}

// Orders is the log of one flier's commands in one run, which every copy of its flight follows.
type Orders struct {
	velocities mobility.Commands
	facings    []facingOrder
}

type facingOrder struct {
	from   sim.Time // the start of a gimbal's step
	normal r3.Vec
}

// Add commands a velocity, and a facing unless that is zero, from the next step of the flight on.
func (o *Orders) Add(now sim.Time, velocity, facing r3.Vec) {
	o.velocities.Add(now, velocity)
	from := (now/gimbalPeriod + 1) * gimbalPeriod
	if facing = unitOrZero(facing); facing != o.facingAt(from) {
		o.facings = append(o.facings, facingOrder{from, facing})
	}
}

func (o *Orders) facingAt(now sim.Time) r3.Vec {
	after, _ := slices.BinarySearchFunc(o.facings, now+1, func(order facingOrder, at sim.Time) int { return int(order.from - at) })
	if after == 0 {
		return r3.Vec{}
	}
	return o.facings[after-1].normal
}

// Commanded returns the plan of one run, in which each controlled flier has [Orders] of its own. The run's twins share them.
func (p *Plan) Commanded() *Plan {
	own := *p
	own.Stations, own.Surfaces, own.Terminals = slices.Clone(p.Stations), slices.Clone(p.Surfaces), slices.Clone(p.Terminals)
	for i := range own.Stations {
		own.Stations[i].takeOrders()
	}
	for i := range own.Surfaces {
		own.Surfaces[i].takeOrders()
	}
	for i := range own.Terminals {
		own.Terminals[i].takeOrders()
	}
	return &own
}

func (f *Flyer[Spec]) takeOrders() {
	if f.Controlled() {
		f.orders = new(Orders)
	}
}
