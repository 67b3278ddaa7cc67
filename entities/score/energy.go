package score

import (
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// Energy is the keys of what each component draws.
type Energy struct {
	Amplifier  units.Fraction `yaml:"amplifier_efficiency" default:"10%" above:"0%" max:"100%" doc:"Radiated over consumed power, while sending (assumed)."`
	Chain      units.Watts    `yaml:"rf_chain" default:"300mW" min:"0W" doc:"Mixer, oscillator and filters of one RF chain (assumed)."`
	Converter  units.Watts    `yaml:"converter" default:"250mW" min:"0W" doc:"A chain's pair of converters, for each gigahertz of bandwidth (assumed)."`
	Shifter    units.Watts    `yaml:"shifter" default:"21mW" min:"0W" doc:"One phase shifter, of which an array has one for each element and chain; published figures run from 10 to 42mW."`
	Element    string         `yaml:"element" default:"pin-diode" enum:"pin-diode,rf-switch" doc:"What sets a surface element's phase; there is one for each bit."`
	Diode      units.Watts    `yaml:"diode" default:"12mW" min:"0W" doc:"A PIN diode that is on, as half are while a pattern is set; a measured figure."`
	Switch     units.Watts    `yaml:"switch" default:"0.5mW" min:"0W" doc:"An RF switch, while a pattern is set; a measured figure."`
	Bias       units.Watts    `yaml:"bias" default:"0.3mW" min:"0W" doc:"The amplifier of one element of an active surface, while a pattern is set (assumed)."`
	Controller units.Watts    `yaml:"controller" default:"4.8W" min:"0W" doc:"A surface's controller, always on; a measured FPGA board."`
}

// SurfaceWatts returns the watts that a surface's elements draw while they hold a pattern.
func (e *Energy) SurfaceWatts(elements, bits int) float64 {
	each := float64(e.Diode) / 2
	if e.Element == "rf-switch" {
		each = float64(e.Switch)
	}
	return each * float64(elements*max(1, bits))
}

// PatternWatts returns that for one face of a surface, with the bias of any amplifiers.
func (e *Energy) PatternWatts(s *world.Surface) float64 {
	watts := e.SurfaceWatts(s.Spec.Array.Elements(), s.Spec.Bits)
	if s.Amplifier != nil {
		watts += float64(e.Bias) * s.Amplifier.Elements
	}
	return watts
}

// EnergyModel charges terminals for the radios' energy.
type EnergyModel struct {
	*Energy
	terminalChains float64
	chain          float64      // watts of one RF chain with its converters
	standing       components   // watts that stations and surfaces draw whatever they do
	byNode         []components // the same, of each
}

type components = [len(traces.Sample{}.Energy)]float64

// NewEnergyModel returns the model of a world whose stations have that hardware, and whose terminals so many chains, each with a panel.
func NewEnergyModel(e *Energy, w *world.World, stations []link.Hardware, terminalChains int) *EnergyModel {
	m := &EnergyModel{Energy: e, terminalChains: float64(terminalChains), chain: float64(e.Chain) + float64(e.Converter)*float64(w.Radio.Bandwidth)/1e9}
	m.byNode = make([]components, len(w.Nodes))
	for _, surface := range w.Surfaces {
		m.byNode[surface.Index][traces.Controllers] = float64(e.Controller)
	}
	for i, parts := range stations {
		own := &m.byNode[i]
		own[traces.Chains], own[traces.Shifters] = float64(parts.Chains)*m.chain, float64(e.Shifter)*float64(parts.Shifters)
		if parts.Surface.Elements > 0 {
			own[traces.Diodes], own[traces.Controllers] = e.SurfaceWatts(parts.Surface.Elements, parts.Surface.Bits), float64(e.Controller)
		}
	}
	for _, own := range m.byNode {
		for component, watts := range own {
			m.standing[component] += watts
		}
	}
	return m
}

// charge fills in the energy of a terminal's sample: what it has caused, and an equal part of the rest.
func (m *EnergyModel) charge(s *traces.Sample, usage *mac.Usage, w *world.World, t *world.Terminal) {
	span, joules := (s.End - s.Start).Seconds(), &s.Energy
	for component, watts := range m.standing {
		joules[component] = span * watts / float64(len(w.Terminals))
	}
	for i := 0; w.HasBatteries() && i < len(w.Nodes); i++ {
		off := (s.End - s.Start - w.Nodes[i].InService(s.Start, s.End)).Seconds()
		for component, watts := range m.byNode[i] {
			joules[component] = max(0, joules[component]-off*watts/float64(len(w.Terminals)))
		}
	}
	radiated := usage.RadiatedJoules
	if w.Uplink() {
		radiated += usage.DataSeconds * float64(t.Spec.Power)
	} else if s.Route != traces.NoRoute {
		radiated += usage.DataSeconds * float64(w.Routes[s.Route].Station.Spec.Power)
	}
	joules[traces.Amplifiers] = radiated / float64(m.Amplifier)
	joules[traces.Diodes] += usage.SurfaceJoules
	joules[traces.Terminal] = t.InService(s.Start, s.End).Seconds() * m.terminalChains * (m.chain + float64(m.Shifter)*float64(t.Spec.Array.Elements()))
}
