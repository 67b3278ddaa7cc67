package mac

import "github.com/skybeam-sim/skybeam/entities/traffic"

// Flows returns the terminal's flows, or nil if it has one plain traffic model.
func (a *Account) Flows() *traffic.Mix {
	mix, _ := a.bearer.(*traffic.Mix)
	return mix
}

// urgency returns the seconds of airtime that a usable link has yet to be granted, to meet the next deadline of its demand.
func (a *Account) urgency(demand *traffic.Demand) float64 {
	if demand.Urgent > 0 {
		if owed, _ := a.arrearsOf(demand.Urgent, 0, true); owed > negligible {
			return owed
		}
	}
	return 0
}

// demandOf returns a terminal's demand on one of the relay's hops, for which it has so many bits.
func (*relay) demandOf(a *Account, bits float64) traffic.Demand {
	demand := traffic.Demand{Backlog: bits}
	if flows := a.Flows(); flows != nil {
		own := flows.Demand()
		demand.Urgent, demand.Deadline = min(own.Urgent, bits), own.Deadline
	}
	return demand
}
