package handover

import (
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// LinkFailure is the keys of radio link failure.
type LinkFailure struct {
	QOut     units.DB `yaml:"q_out" default:"-8dB" min:"-100dB" max:"100dB" doc:"Below this SINR nothing is carried and T310 starts; TR 36.839's."`
	QIn      units.DB `yaml:"q_in" default:"-6dB" min:"-100dB" max:"100dB" doc:"At this SINR T310 is cancelled; TR 36.839's."`
	T310     sim.Time `yaml:"t310" default:"1s" above:"0s" doc:"How long a link may stay lost before it fails; TR 36.839's."`
	N310     int      `yaml:"n310" default:"1" min:"1" max:"20" doc:"Indications in a row below q_out that start T310; the first comes at once, and another each 10 ms."`
	N311     int      `yaml:"n311" default:"1" min:"1" max:"10" doc:"Indications in a row at q_in or above that cancel T310, which come likewise."`
	Recovery sim.Time `yaml:"recovery" default:"50ms" min:"0s" doc:"Interruption on attaching again after a failure (assumed)."`
}

// Check implements [options.Checker].
func (f *LinkFailure) Check(object options.Objector) {
	if f.QIn < f.QOut {
		object("q_in", "%v is below q_out, %v; raise it to at least that", f.QIn, f.QOut)
	}
}

// indicationPeriod is the least time between the physical layer's reports of being in or out of sync (TS 38.133, 8.1.6).
const indicationPeriod = 10 * sim.Millisecond

// count starts or cancels T310 once a condition has held for so many indications in a row.
func (c *Connection) count(holds bool, indications int) {
	switch {
	case !holds:
		c.indications.Stop()
	case indications <= 1:
		c.toggleT310()
	case !c.indications.Running():
		c.indications.Set(sim.Time(indications-1) * indicationPeriod)
	}
}

func (c *Connection) toggleT310() {
	if c.t310.Running() {
		c.t310.Stop()
	} else {
		c.t310.Set(c.config.Failure.T310)
	}
}

func (c *Connection) fail() {
	c.emit(traces.LinkFailure, c.Route, 0)
	c.abandonNext()
	c.endHandover(traces.HandoffFailed)
	c.interrupt(0)
	c.indications.Stop()
	c.established, c.recovering = false, true
	c.Release()
	c.config.Failed(c.Terminal.Index)
}
