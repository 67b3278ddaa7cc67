package main

import (
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Frugal is a scheduler that gives equal airtime, and no more power than some SINR takes.
type Frugal struct {
	Target units.DB `yaml:"target" default:"20dB" min:"0dB" doc:"The SINR above which power is saved."`
}

// NewScheduler returns the scheduler of one station. This one keeps no state, so the options can serve.
func (f *Frugal) NewScheduler(*policies.Cell) (policies.Scheduler, error) { return f, nil }

// Schedule fills a grant for each demand.
func (f *Frugal) Schedule(round *policies.Round, grants []policies.Grant) error {
	for i, demand := range round.Demands {
		needed := policies.LeastPower
		for _, member := range demand.Members {
			needed = max(needed, (f.Target - member.SINR).Ratio())
		}
		grants[i] = policies.Grant{Share: round.Pool / float64(len(grants)), Power: min(1, needed)}
	}
	return nil
}

// Close ends a run.
func (*Frugal) Close() error { return nil }
