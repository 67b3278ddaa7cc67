package control

import (
	"fmt"
	"strings"

	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Spec is the keys of the controller: when it decides, and what that costs.
type Spec struct {
	Period         Period      `yaml:"period" default:"20ms" doc:"Time between a link policy's decisions, or coherence for the beam coherence time; NR's usual sweep period."`
	PrecoderPeriod Period      `yaml:"precoder_period" default:"100ms" doc:"Time between soundings of a ris-hybrid station, or coherence (assumed)."`
	FlightPeriod   sim.Time    `yaml:"flight_period" default:"100ms" min:"20ms" doc:"Time between a trajectory policy's decisions (assumed)."`
	Separation     Separation  `yaml:"separation" doc:"How near a controlled flier may come to another."`
	Link           LinkSpec    `yaml:"link" doc:"What carries reports, probe results and commands: ideal, in-band, or a loss and a delay."`
	Speed          units.Flops `yaml:"speed" default:"10GFLOP/s" min:"1FLOP/s" doc:"Of the one processor of each station, for which its decisions queue; each takes its counted operations divided by this (assumed)."`
	Latency        *sim.Time   `yaml:"latency" min:"0s" doc:"A fixed time for every decision, in place of counting operations and queueing."`
	PilotPeriod    Period      `yaml:"pilot_period" default:"coherence" doc:"Time between the pilots from which a digital precoder over several RF chains learns the channel, or coherence for the channel coherence time."`
	Pilot          sim.Time    `yaml:"pilot" default:"1us" min:"0s" max:"1s" doc:"Airtime of one stream's pilot, paid each channel coherence time, or each pilot_period under a digital precoder (assumed)."`
	Map            Map         `yaml:"map" doc:"The buildings as policies know them, with errors drawn for each from the seed; or exact, or none."`
	Probe          mac.Probe   `yaml:"probe" doc:"A measurement of one beam."`
}

// Separation is the keys of what counts as too close.
type Separation struct {
	NearMiss  units.Metres `yaml:"near_miss" default:"5m" above:"0m" max:"1000m" doc:"Coming nearer than this to another flier is a near miss (assumed)."`
	Collision units.Metres `yaml:"collision" default:"1m" above:"0m" max:"1000m" doc:"Coming nearer than this is a collision; about the span of a small multirotor."`
}

// Check implements [options.Checker].
func (s *Separation) Check(object options.Objector) {
	if s.NearMiss < s.Collision {
		object("near_miss", "%v is less than the distance of a collision, %v; raise it to at least that", s.NearMiss, s.Collision)
	}
}

// Period is a fixed time, or, where it is 0, the beam coherence time.
type Period sim.Time

const (
	followCoherence Period = 0
	shortestPeriod         = 10 * sim.Microsecond

	// A period that follows the beam coherence time stays in this range, so
	// that a hovering drone is still looked after, and is typical while there is no beam.
	shortestCoherentPeriod = sim.Millisecond
	typicalCoherentPeriod  = 20 * sim.Millisecond
	longestCoherentPeriod  = 160 * sim.Millisecond
)

// UnmarshalText reads a time or "coherence".
func (p *Period) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "coherence") {
		*p = followCoherence
		return nil
	}
	fixed, err := units.ParseTime(string(text))
	if err != nil {
		return fmt.Errorf(`%w; a period may also be "coherence"`, err)
	}
	if fixed < shortestPeriod {
		return fmt.Errorf("%s is too short; give at least %v", text, shortestPeriod)
	}
	*p = Period(fixed)
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (p Period) MarshalText() ([]byte, error) {
	if p == followCoherence {
		return []byte("coherence"), nil
	}
	return []byte(units.FormatTime(sim.Time(p))), nil
}

// at returns the period for a link that crosses so many beamwidths a second.
func (p Period) at(beamRate float64, attached bool) sim.Time {
	switch {
	case p != followCoherence:
		return sim.Time(p)
	case !attached:
		return typicalCoherentPeriod
	}
	return min(max(sim.Seconds(1/beamRate), shortestCoherentPeriod), longestCoherentPeriod)
}
