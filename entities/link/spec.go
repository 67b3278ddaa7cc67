package link

import (
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/precoding"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// The front ends of a station.
const (
	PhasedArray = "phased-array"
	RISHybrid   = "ris-hybrid"
)

// FrontEndSpec is the keys of a station's front end.
type FrontEndSpec struct {
	FrontEnd        string            `yaml:"front_end" default:"phased-array" enum:"phased-array,ris-hybrid" doc:"A phased array steers codebook beams; on ris-hybrid the precoder sets a transmitting surface."`
	RFChains        *int              `yaml:"rf_chains" min:"1" max:"16" doc:"Routes served at once: 1 on a phased array and 4 on ris-hybrid if omitted."`
	Digital         *precoding.Scheme `yaml:"digital" enum:"zero-forcing,equal-power,regularised,water-filling" doc:"The digital precoder over several RF chains. If omitted, ris-hybrid has the precoding paper's zero-forcing, which gives all the weakest one's SINR, and a phased array equal-power, where each stream owns its share of the power."`
	EstimationError *units.DB         `yaml:"estimation_error" max:"0dB" doc:"Error power of the channel estimates over the channel's power, such as -20dB, with several RF chains or ris-hybrid. If omitted, only thermal noise enters the sounding."`
	Bits            *int              `yaml:"bits" min:"1" max:"3" doc:"Phase bits of a ris-hybrid element: 1 if omitted, as in the precoding paper."`
	Loss            *units.DB         `yaml:"loss" min:"0dB" max:"100dB" doc:"Loss of a ris-hybrid's feed and reflection: 1dB if omitted (assumed)."`
	Feed            string            `yaml:"feed" default:"unit-norm" enum:"unit-norm,all-ones" doc:"How a ris-hybrid's chain lights its sub-surface. all-ones is the precoding paper's, which gives every element the whole power and so creates some; a run says so."`
	SwitchTime      *sim.Time         `yaml:"switch_time" min:"0s" max:"10s" doc:"Time that a ris-hybrid takes to change its pattern: 1us if omitted (assumed)."`
	Sounding        *SoundingSpec     `yaml:"sounding" doc:"How a ris-hybrid learns the channel from few pilots. If omitted, it takes every pattern, and least squares costs it no operations."`
}

// Hybrid reports whether a precoder makes the station's beams.
func (s *FrontEndSpec) Hybrid() bool { return s.FrontEnd == RISHybrid }

// Chains returns the number of RF chains.
func (s *FrontEndSpec) Chains() int {
	if s.Hybrid() {
		return options.Or(s.RFChains, 4)
	}
	return options.Or(s.RFChains, 1)
}

// Multiplexes reports whether the station has a digital precoder.
func (s *FrontEndSpec) Multiplexes() bool { return s.Hybrid() || s.Chains() > 1 }

// Scheme returns the digital precoder over those chains.
func (s *FrontEndSpec) Scheme() precoding.Scheme {
	if s.Hybrid() {
		return options.Or(s.Digital, precoding.ZeroForcing)
	}
	return options.Or(s.Digital, precoding.EqualPower)
}

// GroupSwitch returns the time that the front end takes to turn from one group's pattern to another's.
func (s *FrontEndSpec) GroupSwitch() sim.Time {
	if s.Hybrid() {
		return options.Or(s.SwitchTime, sim.Microsecond)
	}
	return 0
}

func (s *FrontEndSpec) bits() int          { return options.Or(s.Bits, 1) }
func (s *FrontEndSpec) createsPower() bool { return s.Feed == "all-ones" }

// loss returns what a ris-hybrid of so many elements loses against a feed of unit norm.
func (s *FrontEndSpec) loss(elements int) units.DB {
	if s.createsPower() {
		return options.Or(s.Loss, 1) - units.Decibels(float64(elements/s.Chains()))
	}
	return options.Or(s.Loss, 1)
}

// Plan returns what the front end makes of a station's panel, where it typically has so many terminals.
func (s *FrontEndSpec) Plan(station *world.StationSpec, terminals int, uplink bool) world.FrontEndPlan {
	plan := world.FrontEndPlan{Precoded: s.Hybrid(), FeedGain: 1, StreamGain: 1}
	if s.Hybrid() {
		streams := float64(min(s.Chains(), terminals))
		plan.FeedGain = (-s.loss(station.Array.Elements()) - phy.QuantisationLoss(s.bits())).Ratio()
		plan.StreamGain = plan.FeedGain / streams / AmplifierSharers(streams, uplink)
	}
	return plan
}

// Hardware is the parts of a front end that draw power.
type Hardware struct {
	Chains, Shifters int
	// Surface is the transmitting surface that a precoder sets; it has no elements where there is none.
	Surface policies.FrontEnd
}

// Hardware returns the front end's parts behind an array.
func (s *FrontEndSpec) Hardware(array antenna.Array) Hardware {
	if s.Hybrid() {
		return Hardware{Chains: s.Chains(), Surface: policies.FrontEnd{Elements: array.Elements(), Chains: s.Chains(), Bits: s.bits()}}
	}
	return Hardware{Chains: s.Chains(), Shifters: array.Elements() * s.Chains()}
}

// CheckFor objects to keys that have no effect, or that don't fit a station's panel.
func (s *FrontEndSpec) CheckFor(station *world.StationSpec, object options.Objector) {
	refuse := func(given bool, key, needs string) {
		if given {
			object(key, "has no effect on this station; remove it, or set %s", needs)
		}
	}
	if !s.Hybrid() {
		refuse(s.Bits != nil, "bits", "front_end: ris-hybrid")
		refuse(s.createsPower(), "feed", "front_end: ris-hybrid")
		refuse(s.Loss != nil, "loss", "front_end: ris-hybrid")
		refuse(s.SwitchTime != nil, "switch_time", "front_end: ris-hybrid")
		refuse(s.Sounding != nil, "sounding", "front_end: ris-hybrid")
	}
	refuse(s.Hybrid() && station.Oversampling != options.Defaults[world.StationSpec]().Oversampling, "oversampling", "front_end: phased-array")
	if !s.Multiplexes() {
		refuse(s.EstimationError != nil, "estimation_error", "rf_chains above 1")
		refuse(options.Or(s.Digital, precoding.ZeroForcing) != precoding.ZeroForcing, "digital", "rf_chains above 1")
	}
	switch elements := station.Array.Elements(); {
	case s.Hybrid() && elements%s.Chains() != 0:
		object("rf_chains", "%d elements don't split into %d equal sub-surfaces; change the array or rf_chains", elements, s.Chains())
	case elements < s.Chains():
		object("rf_chains", "%d chains need at least as many elements, and the array has %d", s.Chains(), elements)
	case s.Hybrid() && s.Sounding != nil:
		if err := s.Design(station.Array).Check(); err != nil {
			object("sounding", "%v; change the array or rf_chains, or remove sounding", err)
		}
	}
}
