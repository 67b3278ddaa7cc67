package score

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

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
	chain    float64                              // watts of one RF chain with its converters
	standing [len(traces.Sample{}.Energy)]float64 // watts that stations and surfaces draw whatever they do
}

// NewEnergyModel returns the model of a world whose stations have that hardware.
func NewEnergyModel(e *Energy, w *world.World, stations []link.Hardware) *EnergyModel {
	m := &EnergyModel{Energy: e, chain: float64(e.Chain) + float64(e.Converter)*float64(w.Radio.Bandwidth)/1e9}
	m.standing[traces.Controllers] = float64(e.Controller) * float64(len(w.Surfaces))
	for _, parts := range stations {
		m.standing[traces.Chains] += float64(parts.Chains) * m.chain
		m.standing[traces.Shifters] += float64(e.Shifter) * float64(parts.Shifters)
		if parts.Surface.Elements > 0 {
			m.standing[traces.Diodes] += e.SurfaceWatts(parts.Surface.Elements, parts.Surface.Bits)
			m.standing[traces.Controllers] += float64(e.Controller)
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
	radiated := usage.RadiatedJoules
	if w.Uplink() {
		radiated += usage.DataSeconds * float64(t.Spec.Power)
	} else if s.Route != traces.NoRoute {
		radiated += usage.DataSeconds * float64(w.Routes[s.Route].Station.Spec.Power)
	}
	joules[traces.Amplifiers] = radiated / float64(m.Amplifier)
	joules[traces.Diodes] += usage.SurfaceJoules
	joules[traces.Terminal] = span * (m.chain + float64(m.Shifter)*float64(t.Spec.Array.Elements()))
}

// propulsionPower returns a rotorcraft's watts at a steady velocity, by Zeng,
// Xu and Zhang (IEEE Trans. Wireless Commun. 18(4), 2019, equation 12):
//
//	P = P0·(1 + 3V²/U²) + Pi·(√(1 + V⁴/4v0⁴) − V²/2v0²)^½ + ½·d0·ρ·s·A·V³
//
// for the level speed V, with that paper's rotor, plus the work of climbing.
// Descending gives nothing back, and turning is free.
func propulsionPower(mass units.Kilograms, velocity r3.Vec) float64 {
	const (
		gravity, airDensity = 9.80665, 1.225
		discArea, solidity  = 0.503, 0.05
		tipSpeed            = 120.0
		profileDrag         = 0.012
		fuselageDrag        = 0.6
		inducedFactor       = 1.1
	)
	if mass == 0 {
		return 0
	}
	weight, speed := float64(mass)*gravity, math.Hypot(velocity.X, velocity.Y)
	downwash := math.Sqrt(weight / (2 * airDensity * discArea))
	half := speed * speed / (2 * downwash * downwash)
	profile := profileDrag / 8 * airDensity * solidity * discArea * tipSpeed * (tipSpeed*tipSpeed + 3*speed*speed)
	induced := inducedFactor * weight * downwash / math.Sqrt(math.Sqrt(1+half*half)+half)
	parasite := fuselageDrag / 2 * airDensity * solidity * discArea * speed * speed * speed
	return profile + induced + parasite + weight*max(0, velocity.Z)
}
