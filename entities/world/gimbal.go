package world

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// gimbal turns a node's panels after other nodes, or as it is commanded. It keeps its own copies
// of their flights and reports, so its facing depends only on the seed, the commands and the time.
type gimbal struct {
	world   *World
	spec    *Facing
	own     follower
	orders  *Orders     // nil unless it is controlled
	rate    float64     // radians a second
	yaws    bool        // it is the airframe itself, which turns only about the vertical
	targets [][]*beacon // one group or two

	steps [gimbalMemory]gimbalStep // the latest, by their number
	next  int64                    // the first that is yet to be worked out
}

// gimbalStep is a frame, and the turn that takes it to the next step's.
type gimbalStep struct {
	frame geo.Frame
	turn  r3.Vec
}

const (
	gimbalPeriod = mobility.Step
	gimbalMemory = 64 // steps, which cover the age of any pilot
)

// beacon is something that a gimbal follows, as the controller knows it.
type beacon struct {
	Body
	*navigator // nil for a node, whose plan is known
	due        sim.Time
	reported   r3.Vec
}

func (b *beacon) positionAt(now sim.Time) r3.Vec {
	if b.navigator == nil {
		return b.State(now).Planned
	}
	for ; b.due == 0 || b.due+b.Navigation.Delay <= now; b.due += b.Navigation.Interval { // the first is known from the start
		b.reported = r3.Add(b.State(b.due).Position, b.drawError())
	}
	return b.reported
}

// beacons returns those that go by a name.
func (w *World) beacons(name string) (group []*beacon) {
	for i := range w.Plan.Stations {
		if station := &w.Plan.Stations[i]; station.Name == name {
			group = append(group, &beacon{Body: newBody(w.Seed, &station.Flyer, mobility.Wobble{})})
		}
	}
	for i := range w.Plan.Surfaces {
		if surface := &w.Plan.Surfaces[i]; surface.Name == name {
			group = append(group, &beacon{Body: newBody(w.Seed, surface, mobility.Wobble{})})
		}
	}
	if len(group) > 0 {
		return group
	}
	for _, t := range w.Plan.everyTerminal() {
		if t.Name == name || t.Group == name {
			group = append(group, &beacon{Body: newBody(w.Seed, &t, t.Spec.Wobble), navigator: new(newNavigator(w.Seed, t.Key, t.Spec.Navigation))})
		}
	}
	return group
}

// GimbalsFollowReports reports whether some gimbal follows a drone or a user.
func (w *World) GimbalsFollowReports() bool {
	isTerminal := func(name string) bool {
		return !slices.ContainsFunc(w.Nodes, func(n *Node) bool { return n.Name == name })
	}
	return slices.ContainsFunc(w.Nodes, func(n *Node) bool { return n.Aims() && slices.ContainsFunc(n.gimbal.spec.Targets(), isTerminal) })
}

// restart takes the gimbal back to time 0, at which it is on its aim.
func (g *gimbal) restart() {
	g.targets, g.next = g.targets[:0], 0
	for _, name := range g.spec.Targets() {
		g.targets = append(g.targets, g.world.beacons(name))
	}
}

// aim returns the normal that the gimbal would take at a position, or 0 if the directions cancel.
func (g *gimbal) aim(from r3.Vec, now sim.Time) (normal r3.Vec) {
	for _, group := range g.targets {
		var mean r3.Vec
		for _, member := range group {
			mean = r3.Add(mean, unitOrZero(r3.Sub(member.positionAt(now), from)))
		}
		normal = r3.Add(normal, unitOrZero(mean))
	}
	return unitOrZero(normal)
}

func unitOrZero(v r3.Vec) r3.Vec {
	if length := geo.Length(v); length > 1e-9 {
		return r3.Scale(1/length, v)
	}
	return r3.Vec{}
}

func (g *gimbal) stepAt(now sim.Time) *gimbalStep {
	number := int64(now / gimbalPeriod)
	if g.next == 0 || number < g.next-gimbalMemory {
		g.restart()
	}
	for ; g.next <= number; g.next++ {
		at := sim.Time(g.next) * gimbalPeriod
		aim, frame := g.aim(g.own.positionAt(at), at), g.spec.Frame()
		if g.orders != nil {
			aim = cmp.Or(g.orders.facingAt(at), aim)
		}
		if g.next > 0 {
			last := &g.steps[(g.next-1)%gimbalMemory]
			frame = last.frame.Turned(last.turn)
		} else if aim != (r3.Vec{}) {
			frame = geo.Toward(aim)
		}
		g.steps[g.next%gimbalMemory] = gimbalStep{frame, g.turnFrom(&frame, aim)}
	}
	return &g.steps[number%gimbalMemory]
}

// turnFrom returns one step's turn towards an aim. It also rolls the rows
// level, less and less towards the vertical, where there is no level to find.
func (g *gimbal) turnFrom(frame *geo.Frame, aim r3.Vec) r3.Vec {
	if aim == (r3.Vec{}) {
		return aim
	}
	if g.yaws {
		now := frame.Normal
		return g.eased(r3.Vec{Z: math.Atan2(now.X*aim.Y-now.Y*aim.X, now.X*aim.X+now.Y*aim.Y)})
	}
	axis := r3.Cross(frame.Normal, aim)
	angle := math.Atan2(geo.Length(axis), r3.Dot(frame.Normal, aim))
	if axis = unitOrZero(axis); axis == (r3.Vec{}) {
		axis = frame.Up // any will do to turn right round
	}
	return g.eased(r3.Add(r3.Scale(angle, axis), r3.Scale(-frame.Across.Z*frame.Up.Z, frame.Normal)))
}

// eased returns the part of a turn that one step makes.
func (g *gimbal) eased(turn r3.Vec) r3.Vec {
	turn = r3.Scale(-math.Expm1(-gimbalPeriod.Seconds()/g.spec.Lag.Seconds()), turn)
	return r3.Scale(min(1, g.rate*gimbalPeriod.Seconds()/geo.Length(turn)), turn)
}

func (g *gimbal) frameAt(now sim.Time) geo.Frame {
	step := g.stepAt(now)
	return step.frame.Turned(r3.Scale(float64(now%gimbalPeriod)/float64(gimbalPeriod), step.turn))
}

func (g *gimbal) spinAt(now sim.Time) r3.Vec {
	return r3.Scale(1/gimbalPeriod.Seconds(), g.stepAt(now).turn)
}
