package evaluator

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Coupling is [Evaluator.FreeSpaceBound] for a short stretch of time, with the sender's beam left open.
type Coupling struct {
	gain      float32 // if that beam pointed at the receiver
	departure antenna.Sector
}

// Unbounded is the coupling of which nothing is known.
var Unbounded = Coupling{gain: float32(math.Inf(1)), departure: antenna.Everywhere}

// Gain returns the bound for a beam that points at the receiver.
func (c *Coupling) Gain() float64 { return float64(c.gain) }

// Sighting is two panels' attitudes, and the offset from the first to the second.
type Sighting struct {
	Sender, Receiver *geo.Frame
	Offset           r3.Vec
}

// Couple returns the coupling between two sightings of panels that move nearly evenly. A nil sender is isotropic.
func (e *Evaluator) Couple(sender, receiver *antenna.PhasedArray, at [2]Sighting) Coupling {
	const margin = 1.05 // for the least distance, which may lie between the two
	var departures, arrivals [2]r3.Vec
	nearest := math.Inf(1)
	for i := range at {
		direction, distance := geo.Bearing(r3.Vec{}, at[i].Offset)
		departures[i].X, departures[i].Y, departures[i].Z = at[i].Sender.Cosines(direction)
		arrivals[i].X, arrivals[i].Y, arrivals[i].Z = at[i].Receiver.Cosines(r3.Scale(-1, direction))
		nearest = min(nearest, distance)
	}
	if 16*r3.Norm2(r3.Sub(at[1].Offset, at[0].Offset)) >= nearest*nearest {
		return Unbounded
	}
	ws, spreading := &e.model.workspace, e.model.Carrier.Wavelength()/(4*math.Pi*nearest)
	gain, arrival := receiver.SectorBetween(arrivals, nearest, ws)
	if gain == 0 {
		return Coupling{}
	}
	gain *= margin * spreading * spreading / receiver.SectorRatio(arrival, ws)
	if sender == nil {
		return Coupling{gain: float32(gain)}
	}
	peak, departure := sender.SectorBetween(departures, nearest, ws)
	return Coupling{float32(gain * peak), departure}
}

// CouplingBound returns a power gain that a coupling doesn't exceed, with its sender as steered.
func (e *Evaluator) CouplingBound(c *Coupling, sender *antenna.PhasedArray) float64 {
	if c.gain == 0 {
		return 0
	}
	return float64(c.gain) / sender.SectorRatio(c.departure, &e.model.workspace)
}

// GainBound returns a gain that an array, as steered, doesn't exceed within some direction cosines of a direction.
func (e *Evaluator) GainBound(a *antenna.PhasedArray, direction r3.Vec, reach float64) float64 {
	u, v, _ := a.Cosines(direction)
	return a.PeakGain(0, 0, 1) / a.SectorRatio(antenna.Sector{U: float32(u), V: float32(v), Reach: float32(reach)}, &e.model.workspace)
}
