package world

import (
	"slices"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Station is a base station.
type Station struct {
	Node
	FrontEndPlan
	Spec  *StationSpec
	Noise float64 // watts, at its receiver

	// Donor is the station that feeds a relay, and Backhaul the relay as that station's terminal. Both are nil for other stations.
	Donor    *Station
	Backhaul *Terminal

	array antenna.PhasedArray
}

// PhasedArray returns the station's panel, neither turned nor steered, for reading only.
func (s *Station) PhasedArray() *antenna.PhasedArray { return &s.array }

// FrontEndPlan is what a station's front end makes of its panel.
type FrontEndPlan struct {
	Precoded bool // a precoder, and not the link policy, makes its beams
	// FeedGain is what is left of an ideal array's gain when the whole panel serves one route.
	// StreamGain is what one stream typically gets, which stands in for the precoder in probes.
	FeedGain, StreamGain float64
}

// StationPlan is a station's flight, keys and front end.
type StationPlan struct {
	Flyer[StationSpec]
	FrontEndPlan
}

func (w *World) addStation(plan *StationPlan) {
	spec := plan.Spec
	s := &Station{
		Node: newNode(w, &plan.Flyer, &spec.Platform, spec.Mounting()), FrontEndPlan: plan.FrontEndPlan, Spec: spec,
		Noise: float64(phy.NoisePower(w.Radio.Bandwidth, spec.NoiseFigure)), array: antenna.NewPhasedArray(spec.Array, w.Radio.Carrier),
	}
	codebook := antenna.NewCodebook(spec.Array, spec.Oversampling)
	if plan.Precoded {
		codebook = antenna.NewCodebook(antenna.Array{Columns: 1, Rows: 1, Spacing: spec.Array.Spacing}, 1)
	}
	s.addPanel(spec.Array, spec.Facing.Frame(), codebook, w.Radio.Carrier)
	w.Stations, w.Nodes = append(w.Stations, s), append(w.Nodes, &s.Node)
}

// Root returns the station that links this one to the network, which is itself unless it is a relay.
func (s *Station) Root() *Station {
	if s.Donor == nil {
		return s
	}
	return s.Donor.Root()
}

// path returns the name of the station's direct route.
func (s *Station) path() string {
	if s.Donor == nil {
		return s.Name
	}
	return s.Donor.path() + ">" + s.Name
}

// addBackhaul makes a relay its donor's terminal too, on a body that moves as the relay's own does.
func (w *World) addBackhaul(relay *Station) {
	plan, own := &w.Plan.Stations[relay.Index], relay.Spec
	relay.Donor = w.Stations[slices.IndexFunc(w.Stations, func(s *Station) bool { return s.Name == own.Backhaul.Station })]
	spec := &TerminalSpec{Array: options.Or((*antenna.Array)(own.Backhaul.Array), own.Array), NoiseFigure: own.NoiseFigure, Power: own.Power, Navigation: options.Defaults[mobility.Navigation]()}
	spec.Wobble, _ = own.hovering(own.Mounting())
	spec.Navigation.Level, spec.Navigation.Height = relay.Drift.Level, relay.Drift.Height
	spec.Navigation.Correlation = max(spec.Navigation.Interval, relay.Drift.Correlation)
	flyer := WithSpec(plan.Flyer, spec)
	flyer.orders = plan.orders
	t := w.addTerminal(&flyer)
	t.Relay, t.drift, relay.Backhaul = relay, newDrift(relay.Drift, w.Seed, plan.Key), t
}
