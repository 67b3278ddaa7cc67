package world

import (
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Radio is the keys of the band and of what happens to it on the way.
type Radio struct {
	Carrier     units.Hertz `yaml:"carrier" default:"200GHz" min:"1GHz" max:"1000GHz" doc:"Centre of the band; the drone paper's. The air models hold from 1 to 1,000 GHz."`
	Bandwidth   units.Hertz `yaml:"bandwidth" default:"1GHz" min:"1kHz" doc:"Width of the band; the drone paper's."`
	Subcarriers int         `yaml:"subcarriers" default:"512" min:"1" max:"65536" doc:"Over the band; the drone paper's."`
	RollOff     float64     `yaml:"roll_off" default:"0.25" min:"0" max:"1" doc:"Of the raised-cosine pulse (assumed)."`
	Taps        *int        `yaml:"taps" min:"1" max:"65536" doc:"Length of the receiver's window in samples, outside which a ray is lost; as many as there are subcarriers if omitted."`
	Tolerance   units.DB    `yaml:"tolerance" default:"0.05dB" min:"0dB" max:"3dB" doc:"Error allowed for evaluating fewer frequencies than there are subcarriers, for leaving out faint interferers, and for interpolating a large swarm's links in time; 0dB evaluates all."`
	Squint      bool        `yaml:"squint" default:"true" doc:"Whether beams squint across the band."`
	NearField   bool        `yaml:"near_field" default:"true" doc:"Whether wavefronts are curved close to a panel."`

	Channel      options.Choice[channel.Config] `yaml:"channel" default:"geometric" doc:"What makes the paths to a drone."`
	Diffraction  bool                           `yaml:"diffraction" default:"true" doc:"Whether links fade at roofs and corners; false gives the papers' hard shadows."`
	Reflections  *channel.Reflections           `yaml:"reflections" doc:"First-order reflections off walls and the ground; none if omitted, since a narrow beam seldom lights them."`
	Interference bool                           `yaml:"interference" default:"true" doc:"Whether the cells of different stations disturb each other; false puts each on a band of its own."`

	Direction string                      `yaml:"direction" default:"downlink" enum:"downlink,uplink" doc:"Which way the data goes."`
	Rate      options.Choice[rate.Config] `yaml:"rate" default:"shannon" doc:"How SINR turns into bits."`
	EVM       units.Fraction              `yaml:"evm" default:"0%" min:"0%" max:"100%" doc:"Error vector magnitude of the hardware, which caps the SINR at 1/EVM²."`
}

// Check implements [options.Checker].
func (r *Radio) Check(object options.Objector) {
	if r.Bandwidth > r.Carrier/2 {
		object("bandwidth", "%v is more than half of the carrier, %v; narrow the band or raise the carrier", r.Bandwidth, r.Carrier)
	}
	if options.Or(r.Taps, 0) > r.Subcarriers {
		object("taps", "%d taps don't fit in a symbol of %d subcarriers; use at most that many", *r.Taps, r.Subcarriers)
	}
}

// Uplink reports whether the data goes from the terminals to the stations.
func (r *Radio) Uplink() bool { return r.Direction == "uplink" }

// Band returns the band as an evaluator takes it.
func (r *Radio) Band() evaluator.Band {
	return evaluator.Band{
		Carrier: r.Carrier, Bandwidth: r.Bandwidth, Subcarriers: r.Subcarriers, Squint: r.Squint, NearField: r.NearField,
		RollOff: r.RollOff, Taps: options.Or(r.Taps, r.Subcarriers), Tolerance: r.Tolerance,
	}
}

// BoundByFreeSpace reports whether power comes only along sight lines or round an edge, which loses more than it turns.
func (r *Radio) BoundByFreeSpace() bool { return r.Channel.Name == "geometric" && r.Reflections == nil }
