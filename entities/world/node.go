package world

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Node is a station or a surface: a body that carries panels.
type Node struct {
	Body
	Index  int // stations first, then surfaces
	Name   string
	Panels []Panel // the front one, and on a STAR surface the back
	// Hovers says that it is off its planned pose, by its sway and by Drift.
	Hovers bool
	Drift  mobility.Drift

	gimbal *gimbal // nil for fixed angles
	// reported is a copy of the flight, for the tilt that the controller was last told of. It is nil unless the panels tilt with the airframe.
	reported mobility.Track
}

func newNode[Spec any](w *World, flyer *Flyer[Spec], platform *Platform, mount Mount) Node {
	wobble, drift := platform.hovering(mount)
	n := Node{Body: newBody(w.Seed, flyer, wobble), Index: len(w.Nodes), Name: flyer.Name, Drift: drift}
	n.drift = newDrift(drift, w.Seed, flyer.Key)
	n.Hovers = n.sways || n.drift != nil
	if platform.Facing.Targets() != nil || n.Orders != nil {
		n.gimbal = &gimbal{world: w, spec: &platform.Facing, own: follower{track: flyer.NewTrack(w.Seed)}, orders: n.Orders, rate: float64(platform.Facing.TurnRate)}
	}
	if mount == OnBody {
		if n.reported, n.Hovers = flyer.NewTrack(w.Seed), true; n.gimbal != nil {
			n.gimbal.yaws, n.gimbal.rate = true, n.Aircraft.YawRate
		}
	}
	w.batteries, w.commanded = w.batteries || n.battery != nil, w.commanded || n.Orders != nil
	return n
}

// Turns reports whether the node's panels change their planned facing.
func (n *Node) Turns() bool { return n.gimbal != nil || n.reported != nil }

// Tilts reports whether the node's panels tilt with its airframe.
func (n *Node) Tilts() bool { return n.reported != nil }

// Aims reports whether the node's gimbal follows other nodes.
func (n *Node) Aims() bool { return n.gimbal != nil && n.gimbal.spec.Targets() != nil }

// TurnRate returns the radians a second at which the node's facing can change.
func (n *Node) TurnRate() float64 {
	if n.gimbal == nil {
		return 0
	}
	return n.gimbal.rate
}

// FacingFrom returns the frame that the node's front would come to at a position, without a command.
func (n *Node) FacingFrom(position r3.Vec, now sim.Time) geo.Frame {
	if n.Aims() {
		n.gimbal.stepAt(now)
		if aim := n.gimbal.aim(position, now-now%gimbalPeriod); aim != (r3.Vec{}) {
			return geo.Toward(aim)
		}
	}
	return *n.Panels[0].Facing(now)
}

// Still reports whether the node has never moved or turned, and never will.
func (n *Node) Still(now sim.Time) bool {
	leg := n.Leg(now)
	return leg.Start <= 0 && leg.End >= sim.Never && leg.Velocity == (r3.Vec{}) && !n.Turns()
}

// Spin returns the rate at which the planned facing turns, as a vector in radians a second.
func (n *Node) Spin(now sim.Time) r3.Vec {
	if n.gimbal == nil {
		return r3.Vec{}
	}
	return n.gimbal.spinAt(now)
}

// Panel is an array of elements on a node, with the beams that it can form.
type Panel struct {
	Node  *Node
	Array antenna.Array
	// Codebooks has the beams by level, narrowest first. There is a single beam where a precoder makes them.
	Codebooks              []antenna.Codebook
	BeamwidthU, BeamwidthV float64
	Back                   bool // it faces away from its node's facing

	turns                 bool
	farField              float64   // 2D²/λ
	level, facing, swayed geo.Frame // before any tilt; as known; and true
	facedAt, swayedAt     sim.Time
}

func (n *Node) addPanel(array antenna.Array, facing geo.Frame, codebook antenna.Codebook, carrier units.Hertz) {
	p := Panel{Node: n, Array: array, Back: len(n.Panels) > 0, turns: n.Turns(), facedAt: never, swayedAt: never}
	p.level = p.Mounted(facing)
	p.facing = p.level
	for level := range codebook.Levels() {
		p.Codebooks = append(p.Codebooks, codebook.Coarser(level))
	}
	p.BeamwidthU, p.BeamwidthV = array.Beamwidths()
	diagonal := math.Hypot(float64(array.Columns), float64(array.Rows)) * array.Spacing
	p.farField = 2 * diagonal * diagonal * carrier.Wavelength()
	n.Panels = append(n.Panels, p)
}

// Mounted returns the panel's frame on a node whose front has another.
func (p *Panel) Mounted(front geo.Frame) geo.Frame {
	if p.Back {
		front.Normal, front.Across = r3.Scale(-1, front.Normal), r3.Scale(-1, front.Across)
	}
	return front
}

// Facing returns the panel's frame as its controller knows it.
func (p *Panel) Facing(now sim.Time) *geo.Frame {
	if p.turns && p.facedAt != now {
		p.face(now)
	}
	return &p.facing
}

// An airframe's tilt is reported as often, and as late, as a drone's position is by default.
const tiltInterval, tiltDelay = 100 * sim.Millisecond, 20 * sim.Millisecond

func (p *Panel) face(now sim.Time) {
	n := p.Node
	if n.gimbal != nil {
		p.level = p.Mounted(n.gimbal.frameAt(now))
	}
	if p.facing, p.facedAt = p.level, now; n.reported != nil {
		p.facing = p.level.Turned(attitudeOn(n.reported, n.Aircraft, max(0, now-tiltDelay)/tiltInterval*tiltInterval).Tilt)
	}
}

// Pose returns where the panel is planned to be.
func (p *Panel) Pose(now sim.Time) geo.Pose {
	return geo.Pose{Position: p.Node.State(now).Planned, Frame: *p.Facing(now)}
}

// Attitude returns the panel's true frame.
func (p *Panel) Attitude(now sim.Time) *geo.Frame {
	n := p.Node
	if !n.sways && n.reported == nil {
		return p.Facing(now)
	}
	if p.swayedAt != now {
		if p.swayed = *p.Facing(now); n.reported != nil {
			p.swayed = p.level.Turned(attitudeOn(n.track, n.Aircraft, now).Tilt)
		}
		p.swayed.Turn(n.Turn(now))
		p.swayedAt = now
	}
	return &p.swayed
}

// toward returns the steering with which the panel would reach another node, were both where they are planned to be.
func (p *Panel) toward(other *Node, now sim.Time) antenna.Steering {
	direction, distance := geo.Bearing(p.Node.State(now).Planned, other.State(now).Planned)
	u, v, _ := p.Facing(now).Cosines(direction)
	return antenna.Steering{U: u, V: v, Focus: distance}
}

// sweep returns how fast a point crosses the panel's view as planned, in metres a second along its Across and Up, and how far off that is.
func (p *Panel) sweep(position, velocity r3.Vec, now sim.Time) (speed r2.Vec, distance float64) {
	direction, distance := geo.Bearing(p.Node.State(now).Planned, position)
	velocity = r3.Sub(velocity, p.Node.leg.Velocity)
	sideways := r3.Sub(velocity, r3.Scale(r3.Dot(velocity, direction), direction))
	if p.turns {
		sideways = r3.Sub(sideways, r3.Scale(distance, r3.Cross(p.Node.Spin(now), direction)))
	}
	facing := p.Facing(now)
	return r2.Vec{X: r3.Dot(sideways, facing.Across), Y: r3.Dot(sideways, facing.Up)}, distance
}

// FocusRing rounds a focus to the nearest of the far-field distance over 1, 2 and so on, or to
// a plane wave. That loses under 0.02 dB, and spares a surface a switch for each centimetre.
func (p *Panel) FocusRing(focus float64) float64 {
	if focus <= 0 || focus > 2*p.farField {
		return 0
	}
	return p.farField / math.Round(p.farField/focus)
}
