package world

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Terminal is the far end of a link: a drone, a user on the ground or a relay's backhaul, with panels on all sides.
type Terminal struct {
	// Each frame reads these, so they lie together.
	Index    int
	Spec     *TerminalSpec
	Noise    float64  // watts, at its receiver
	Relay    *Station // whose backhaul it is, or nil
	pointing int

	Body
	navigator
	Name, Key string
	PeakGain  float64 // of its panel

	world   *World
	heading float64 // its compass's error
	trimmed bool    // that or the trim turns its panels
	trim    Trim
	views   []view // by node
}

// view is the channel between a terminal and one node, and the terminal's panel that faces it.
type view struct {
	leg        channel.Leg        // made when first needed
	scatterLeg channel.ScatterLeg // the same, if it is one
	paths      []phy.Path
	scatter    *phy.Scatter // nil until there are many rays
	tracedAt   sim.Time
	panel      antenna.PhasedArray
	facedAt    sim.Time
	pointing   int         // the terminal's, by which the panel was faced
	firstPath  [1]phy.Path // holds the paths while there is only one
}

func (w *World) addTerminal(flyer *Flyer[TerminalSpec]) *Terminal {
	spec := flyer.Spec
	t := &Terminal{
		Body: newBody(w.Seed, flyer, spec.Wobble), Index: len(w.Terminals), Name: flyer.Name, Key: flyer.Key, Spec: spec,
		Noise: float64(phy.NoisePower(w.Radio.Bandwidth, spec.NoiseFigure)), PeakGain: spec.Array.PeakGain(0, 0, 1),
		world: w, views: make([]view, len(w.Nodes)), navigator: newNavigator(w.Seed, flyer.Key, spec.Navigation),
	}
	if deviation := float64(spec.Navigation.Heading); deviation > 0 {
		t.heading = deviation * sim.NewStream(w.Seed, "heading/"+flyer.Key).NormFloat64()
		t.trimmed = true
	}
	var panel antenna.PhasedArray
	if last := len(w.Terminals) - 1; last >= 0 && w.Terminals[last].Spec.Array == spec.Array {
		panel = w.Terminals[last].views[0].panel // and with it one copy of the array's constants
	} else {
		panel = antenna.NewPhasedArray(spec.Array, w.Radio.Carrier)
	}
	for i := range t.views {
		v := &t.views[i]
		*v = view{paths: v.firstPath[:0], tracedAt: never, panel: panel, facedAt: never}
	}
	w.Terminals, w.batteries, w.commanded = append(w.Terminals, t), w.batteries || t.battery != nil, w.commanded || t.Orders != nil
	return t
}

// MayUse reports whether a route may serve the terminal. Only its donor's serve a backhaul.
func (t *Terminal) MayUse(r *Route) bool {
	return t.Relay == nil || t.Relay.Donor.Index == r.Station.Index
}

// Carries reports whether the terminal is on that very node, so that there is no channel between them.
func (t *Terminal) Carries(n *Node) bool { return t.Relay != nil && t.Relay.Index == n.Index }

// viewOf returns the view of a node, with its present rays.
func (t *Terminal) viewOf(n *Node, now sim.Time) *view {
	v := &t.views[n.Index]
	switch {
	case v.tracedAt == now:
	case t.world.batteries && (t.Grounded(now) || n.Grounded(now)):
		v.paths, v.scatter, v.scatterLeg, v.leg, v.tracedAt = v.paths[:0], nil, nil, nil, now
	default:
		v.trace(t.legFrom(n), now, n.State(now), t.State(now))
	}
	return v
}

// Channel returns the rays from a node as a link without panels, valid until another instant is asked for.
func (t *Terminal) Channel(n *Node, now sim.Time) evaluator.Link {
	v := t.viewOf(n, now)
	return evaluator.Link{Paths: v.paths, Scatter: v.scatter}
}

func (v *view) trace(leg channel.Leg, now sim.Time, from, to *channel.End) {
	v.tracedAt = now
	if v.scatterLeg != nil {
		v.paths = v.scatterLeg.Scatter(v.paths[:0], v.scatter, now, from, to)
		return
	}
	if v.paths = leg.Paths(v.paths[:0], now, from, to); v.scatter == nil && len(v.paths) >= phy.ManyRays {
		v.scatter = new(phy.Scatter)
	}
	if v.scatter != nil {
		v.paths = v.scatter.Take(v.paths)
	}
}

func (t *Terminal) legFrom(n *Node) channel.Leg {
	v := &t.views[n.Index]
	switch {
	case v.leg != nil:
	case t.Carries(n):
		v.leg = noLeg{}
	default:
		v.leg = t.world.Radio.Channel.Config.NewLeg(&t.world.environment, channel.Ends{From: n.Name, To: t.Key})
		if leg, scatters := v.leg.(channel.ScatterLeg); scatters {
			v.scatterLeg, v.scatter = leg, new(phy.Scatter)
		}
	}
	return v.leg
}

type noLeg struct{}

func (noLeg) Paths(dst []phy.Path, _ sim.Time, _, _ *channel.End) []phy.Path { return dst }

// AppendPaths appends the rays of [Terminal.Channel] in full precision.
func (t *Terminal) AppendPaths(dst []phy.Path, n *Node, now sim.Time) []phy.Path {
	if t.Grounded(now) || n.Grounded(now) {
		return dst
	}
	return t.legFrom(n).Paths(dst, now, n.State(now), t.State(now))
}

// PanelToward returns the terminal's panel, pointed at a node by its own navigation.
func (t *Terminal) PanelToward(n *Node, now sim.Time) *antenna.PhasedArray {
	v := &t.views[n.Index]
	if v.facedAt != now || v.pointing != t.pointing {
		direction, distance := geo.Bearing(r3.Add(t.State(now).Position, t.navigationError), n.State(now).Planned)
		if v.panel.Focus, v.facedAt, v.pointing = distance, now, t.pointing; t.trimmed {
			v.panel.Frame = t.face(direction)
		} else {
			v.panel.Aim(direction)
		}
		if t.sways {
			v.panel.Turn(t.turn)
		}
	}
	return &v.panel
}

// face returns the frame of a panel that the terminal means to point in a direction, with its compass's error and its trim.
func (t *Terminal) face(direction r3.Vec) geo.Frame {
	frame := geo.Toward(r3.Rotate(direction, t.heading+t.trim.Yaw, r3.Vec{Z: 1}))
	return frame.Turned(r3.Scale(t.trim.Pitch, frame.Across))
}

// Trim is the radians by which a terminal has learned to turn its panels from where its navigation points them.
type Trim struct{ Yaw, Pitch float64 }

// Trim returns the terminal's trim.
func (t *Terminal) Trim() Trim { return t.trim }

// SetTrim sets it.
func (t *Terminal) SetTrim(trim Trim) {
	t.trim, t.trimmed = trim, t.heading != 0 || trim != Trim{}
	t.pointing++
}

// Powers returns the watts with which data to or from a station is sent, and those of its receiver's noise.
func (t *Terminal) Powers(s *Station, uplink bool) (sent, noise float64) {
	if uplink {
		return float64(t.Spec.Power), s.Noise
	}
	return float64(s.Spec.Power), t.Noise
}

// SNRPerGain returns the SNR of data in the radio's direction over a channel of gain 1.
func (t *Terminal) SNRPerGain(s *Station) float64 {
	sent, noise := t.Powers(s, t.world.uplink)
	return sent / noise
}

// BeamRate returns the beamwidths a second that the terminal's planned flight crosses, as a panel sees it.
func (t *Terminal) BeamRate(p *Panel, now sim.Time) float64 {
	position := t.State(now).Planned
	speed, distance := p.sweep(position, t.leg.Velocity, now)
	if distance == 0 {
		return 0
	}
	across, up := speed.X/p.BeamwidthU, speed.Y/p.BeamwidthV
	return math.Sqrt(across*across+up*up) / distance
}
