package entities

import (
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// StationSpec is a base station's keys.
type StationSpec struct {
	world.StationSpec `yaml:",inline"`
	mac.Spec          `yaml:",inline"`
	link.FrontEndSpec `yaml:",inline"`
}

// Check implements [options.Checker].
func (s *StationSpec) Check(object options.Objector) { s.CheckFor(&s.StationSpec, object) }

// UserSpec is the keys of a terminal on the ground, or of several alike.
type UserSpec struct {
	Name     string                          `yaml:"name" required:"true" doc:"With a count, they are NAME-0, NAME-1 and so on."`
	Count    *int                            `yaml:"count" min:"1" doc:"How many alike, each with a flight of its own, or with the next flight of a log that holds several; one if omitted."`
	Mobility options.Choice[mobility.Config] `yaml:"mobility" required:"true" doc:"How it moves."`
	Traffic  traffic.Flows                   `yaml:"traffic" default:"full-buffer" doc:"What there is to send: one flow, or a list of up to 16 that share its airtime."`

	world.TerminalSpec `yaml:",inline"`
}

// Check implements [options.Checker].
func (u *UserSpec) Check(object options.Objector) { traffic.Check(u.Traffic, "traffic", object) }

// DroneSpec is the keys of a drone, or of several alike: a user's, and an airframe.
type DroneSpec struct {
	UserSpec `yaml:",inline"`
	Mass     *units.Kilograms `yaml:"mass" above:"0kg" max:"1000kg" doc:"For the energy of propulsion, in place of its airframe's."`
	Airframe *airframe.Spec   `yaml:"airframe" doc:"What it draws, and its limits when it is controlled: px4 if omitted."`
	// User says that it stands for a user on the ground, and has neither.
	User bool `yaml:"-"`
}

// Check implements [options.Checker].
func (d *DroneSpec) Check(object options.Objector) {
	world.CheckAirframe(d.Airframe, world.IsControlled(d.Mobility.Config), false, object)
	if d.Mass != nil && d.Airframe != nil && d.Airframe.Mass != nil {
		object("airframe.mass", "has no effect, as the drone's own mass overrides it; keep one")
	}
}
