package mobility

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Controlled flies as it is commanded, within a box. Its model hovers at the start until it is given an [Autopilot].
type Controlled struct {
	Start geo.Place `yaml:"start" required:"true" doc:"Where it hovers at first: [x, y, z] in metres, or {lat, lon, height}."`
	Box   `yaml:",inline"`
}

// leastMargin is the metres that a start must leave to the buildings.
const leastMargin = 0.1

// Check refuses a start outside the box.
func (c Controlled) Check(object options.Objector) {
	c.check(object)
	checkPoint(object, "start", c.Start.Point)
	start, size := c.Start.Vec(), c.size()
	if !c.geodetic() && !c.Start.Geodetic() && min(size.X, size.Y, size.Z) >= 0 && c.clamp(start) != start {
		object("start", "%s is outside the box from %s to %s; move it inside, or widen the box", spell(start), spell(c.Min.Vec()), spell(c.Max.Vec()))
	}
}

// Locate implements [Placed].
func (c *Controlled) Locate(locate func(*geo.Place)) {
	locate(&c.Start)
	c.Box.Locate(locate)
}

// Load refuses a start that is inside a building, or touches one.
func (c Controlled) Load(site *Site) (Model, error) {
	if err := checkLocated(&c); err != nil {
		return nil, err
	}
	air, start := site.airspace(), c.Start.Vec()
	if err := air.admit(start); err != nil {
		return nil, err
	}
	if air.city.Margin(start, leastMargin) < leastMargin-1e-9 {
		return nil, refuse("the start %s touches a building; move it at least %g m from roofs and walls", spell(start), leastMargin)
	}
	return &controlledModel{start: start, box: c.Box, city: air.city}, nil
}

type controlledModel struct {
	start r3.Vec
	box   Box
	city  *geo.City
}

func (m *controlledModel) bounds() r3.Box            { return m.box.bounds() }
func (m *controlledModel) control() *controlledModel { return m }

func (m *controlledModel) NewTrack(seed uint64, name string) Track {
	return (&timeline{times: []sim.Time{0}, positions: []r3.Vec{m.start}}).NewTrack(seed, name)
}

// controllable is the model of a [Controlled], with or without an autopilot.
type controllable interface{ control() *controlledModel }

// IsControlled reports whether a model comes from a [Controlled], with or without an [Autopilot].
func IsControlled(model Model) bool {
	_, is := model.(controllable)
	return is
}

// Step is how long each leg of a controlled flight lasts.
const Step = 20 * sim.Millisecond

const stepSeconds = float64(Step) / float64(sim.Second)

// Commands is the log of the velocities that one flier is told to fly in one run. The zero
// value is empty, and means a hover. Tracks may read it concurrently, but not during an Add.
type Commands struct{ log []command }

type command struct {
	step     int64 // the first that it holds for
	velocity r3.Vec
}

// Add commands a velocity over the ground, from the step after the one that holds at.
// Times must not go back. A velocity that is not finite means a hover.
func (c *Commands) Add(at sim.Time, velocity r3.Vec) {
	var last command
	if len(c.log) > 0 {
		last = c.log[len(c.log)-1]
	}
	if r3.Sub(velocity, velocity) != (r3.Vec{}) {
		velocity = r3.Vec{}
	}
	if velocity != last.velocity {
		c.log = append(c.log, command{max(last.step, int64(max(at, 0)/Step)+1), velocity})
	}
}

// Len returns how many changes of command the log holds.
func (c *Commands) Len() int { return len(c.log) }
