package score

import (
	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// WatchFliers schedules the records of batteries and of how near controlled fliers come to anything. grounded is told when a battery runs out.
func (k *Scorer) WatchFliers(limits control.Separation, grounded func()) {
	k.fliers = k.world.Fliers()
	if k.world.HasBatteries() {
		sim.Every(k.Clock, traces.SamplePeriod, k.recordCharges)
	}
	for place, f := range k.fliers {
		if !f.Aircraft.Limited() {
			continue
		}
		var look func()
		look = func() {
			if now := k.Clock.Now(); !f.Grounded(now) {
				k.Clock.After(f.Leg(now).End-now, look)
				return
			}
			k.recordNow(traces.NoDrone, traces.Event{Kind: traces.Battery, Node: place})
			grounded()
		}
		k.Clock.After(0, look)
	}
	if k.separation = k.newSeparationMonitor(limits); k.separation != nil {
		sim.Every(k.Clock, mobility.Step, k.separation.step)
	}
}

func (k *Scorer) recordCharges() {
	for place, f := range k.fliers {
		if f.Aircraft.Limited() {
			k.recordNow(traces.NoDrone, traces.Event{Kind: traces.Battery, Node: place, Value: f.Charge(k.Clock.Now()) / f.Aircraft.Battery})
		}
	}
}

// Steered implements [control.Observer].
func (k *Scorer) Steered(flier int, manoeuvre policies.Manoeuvre, latency sim.Time) {
	if k.tracer != nil {
		k.recordNow(traces.NoDrone, traces.Event{Kind: traces.Manoeuvre, Node: flier, Velocity: manoeuvre.Velocity, Position: manoeuvre.Facing, Value: latency.Seconds()})
	}
}
