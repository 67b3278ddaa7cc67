package mac

import (
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/scheduler"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Spec is the keys of a station's MAC.
type Spec struct {
	Scheduler  options.Choice[policies.SchedulerConfig] `yaml:"scheduler" default:"owned" doc:"How airtime and power are shared. The default never lends a drone's share, since lending rewards a policy for dropping the weak."`
	PowerBoost units.DB                                 `yaml:"power_boost" default:"3dB" min:"0dB" max:"30dB" doc:"How far above power a scheduler may send to one drone on the downlink, by sending less to others (assumed). The mean never passes power."`
}

// Lends reports whether one terminal's airtime may go to another. Where it
// may not, each has an equal share at all times, and no scheduler runs.
func (s *Spec) Lends() bool { return scheduler.Lends(s.Scheduler.Config) }
