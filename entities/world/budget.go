package world

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// LinkBudget is a route's gain along its main path, with ideal pointing and at the carrier.
// It holds all up to the last panel, and so gives the gain to any position quickly.
type LinkBudget struct {
	carrier units.Hertz
	air     *air.Air

	station     antenna.Array
	stationPose geo.Pose
	frontEnd    float64 // gain against an ideal array

	relayed bool
	surface antenna.RIS   // the last
	last    r3.Vec        // where the last hop starts
	feed    HopLoss       // the hop that ends there
	fed     float64       // the passive gain up to there
	active  *activeBudget // nil without active surfaces
}

// activeBudget is the active surfaces of a route.
type activeBudget struct {
	station    *Station
	uplink     bool
	amplifiers []phy.Amplifier
	// arriving is the passive gain from the station to one element of each. leaving is that times what
	// the elements gain by working together, so that later gains over it are those from one element.
	arriving, leaving []float64
}

// HopLoss is the main path of one hop.
type HopLoss struct {
	Direction, Departure, Arrival r3.Vec  // of the straight line, and of the path at its two ends
	Distance, Length              float64 // of the straight line and of the path
	Amplitude                     float64 // after spreading and diffraction
}

// ClearHop returns the path between two points with nothing in the way.
func ClearHop(from, to r3.Vec, carrier units.Hertz) HopLoss {
	direction, distance := geo.Bearing(from, to)
	return HopLoss{
		Direction: direction, Departure: direction, Arrival: r3.Scale(-1, direction), Distance: distance, Length: distance,
		Amplitude: min(1, carrier.Wavelength()/(4*math.Pi*distance)),
	}
}

// traceHop returns the direct or diffracted path between two points, of amplitude 0 if there is none.
func traceHop(rays *channel.Geometric, from, to r3.Vec, carrier units.Hertz) HopLoss {
	hop := ClearHop(from, to, carrier)
	hop.Amplitude = 0
	if path, exists := rays.Main(0, &channel.End{Position: from, Planned: from}, &channel.End{Position: to, Planned: to}); exists {
		hop.Departure, hop.Arrival, hop.Length, hop.Amplitude = path.Departure, path.Arrival, path.Length, path.Amplitude
	}
	return hop
}

// NewLinkBudget returns the budget of a station's direct route. frontEnd is its gain against an ideal array's.
func NewLinkBudget(carrier units.Hertz, air *air.Air, station antenna.Array, pose geo.Pose, frontEnd float64) LinkBudget {
	return LinkBudget{carrier: carrier, air: air, station: station, stationPose: pose, frontEnd: frontEnd, last: pose.Position, fed: frontEnd}
}

// Through sends the route on by way of one more surface, which it reaches over a hop.
func (b *LinkBudget) Through(surface antenna.RIS, pose geo.Pose, feed HopLoss) {
	gas, rain, fog := b.air.Losses(feed.Length, feed.Direction)
	b.fed *= b.lastGain(&feed) * feed.Amplitude * feed.Amplitude * (-gas - rain - fog).Ratio()
	b.relayed, b.surface, b.last, b.feed = true, surface, pose.Position, feed
	b.surface.Frame = pose.Frame
}

// amplify makes the last surface so far an active one.
func (b *LinkBudget) amplify(amplifier *phy.Amplifier, station *Station, uplink bool) {
	if b.active == nil {
		b.active = &activeBudget{station: station, uplink: uplink}
	}
	a, normal := b.active, b.surface.Normal
	arriving, element := b.fed*b.surface.ElementGain(b.feed.Arrival), b.surface.ElementGain(normal)
	a.amplifiers, a.arriving = append(a.amplifiers, *amplifier), append(a.arriving, arriving)
	a.leaving = append(a.leaving, arriving*b.surface.PeakGain(normal, normal)/(element*element))
}

// boost returns the gain of the amplifiers on a route of some passive gain, and the factor by which they raise the receiver's noise.
func (a *activeBudget) boost(passive, snrPerGain float64) (gain, rise float64) {
	if a == nil || passive == 0 {
		return 1, 1
	}
	sent := float64(a.station.Spec.Power)
	if a.uplink {
		sent = snrPerGain * a.station.Noise
	}
	amplified := cascade(a.uplink, sent, a.amplifiers, func(near, far int) float64 {
		gain := passive
		if far <= len(a.arriving) {
			gain = a.arriving[far-1]
		}
		if near > 0 {
			gain /= a.leaving[near-1]
		}
		return gain
	})
	return amplified.Gain, 1 + amplified.Noise*snrPerGain/sent
}

// Budget returns a route's budget with its panels where they are planned to be.
func (w *World) Budget(r *Route, frontEnd float64, now sim.Time) LinkBudget {
	return w.BudgetWith(r, frontEnd, func(n *Node) geo.Pose { return n.Panels[0].Pose(now) }, w.TraceHop)
}

// TraceHop returns a hop's direct or diffracted path, were its ends at two points.
func (w *World) TraceHop(hop *Hop, from, to r3.Vec) HopLoss {
	if hop.planned == nil {
		hop.planned = channel.NewGeometric(&w.environment)
	}
	return traceHop(hop.planned, from, to, w.Radio.Carrier)
}

// BudgetWith returns a route's budget for any poses of its nodes' front panels, and any paths between them.
func (w *World) BudgetWith(r *Route, frontEnd float64, poseOf func(*Node) geo.Pose, pathOf func(hop *Hop, from, to r3.Vec) HopLoss) LinkBudget {
	b := NewLinkBudget(w.Radio.Carrier, w.Plan.Air, r.Station.Spec.Array, poseOf(&r.Station.Node), frontEnd)
	for i, s := range r.Surfaces {
		pose, face := poseOf(&s.Node), r.Last
		if s != r.Surface {
			if face = &s.Panels[0]; r3.Dot(r3.Sub(poseOf(r.Hops[i+1].To).Position, pose.Position), pose.Normal) < 0 {
				face = &s.Panels[len(s.Panels)-1]
			}
		}
		pose.Frame = face.Mounted(pose.Frame)
		if b.Through(s.ris, pose, pathOf(r.Hops[i], b.last, pose.Position)); s.Amplifier != nil {
			b.amplify(s.Amplifier, r.Station, w.uplink)
		}
	}
	return b
}

func (b *LinkBudget) stationGain(first *HopLoss) float64 {
	return b.station.PeakGain(b.stationPose.Cosines(first.Departure))
}

// lastGain returns the gain of the panel at which the last hop starts.
func (b *LinkBudget) lastGain(last *HopLoss) float64 {
	if b.relayed {
		return b.surface.PeakGain(b.feed.Arrival, last.Departure)
	}
	return b.stationGain(last)
}

// SNR returns the SNR at a position with nothing in the way of the last hop, for a
// terminal's antenna gain and the SNR that it has over a channel of gain 1.
func (b *LinkBudget) SNR(at r3.Vec, terminalGain, snrPerGain float64) units.DB {
	last := ClearHop(b.last, at, b.carrier)
	return b.snrOver(&last, terminalGain, snrPerGain)
}

func (b *LinkBudget) snrOver(last *HopLoss, terminalGain, snrPerGain float64) units.DB {
	gain := b.fed * terminalGain * b.lastGain(last)
	gas, rain, fog := b.air.Losses(last.Length, last.Direction)
	// No more can arrive than was sent, however close.
	gain = min(1, gain*last.Amplitude*last.Amplitude)
	if b.active != nil {
		amplified, rise := b.active.boost(gain*(-gas-rain-fog).Ratio(), snrPerGain)
		gain *= amplified / rise
	}
	return units.Decibels(gain*snrPerGain) - gas - rain - fog
}
