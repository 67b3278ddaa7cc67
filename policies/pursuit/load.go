package pursuit

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim/units"
)

const topEfficiency = 8 // b/s/Hz, of 256-QAM

// Efficiency returns about the b/s/Hz of an SNR, for codes 3 dB from Shannon's bound.
func Efficiency(snr units.DB) float64 { return min(topEfficiency, math.Log2(1+snr.Ratio()/2)) }

// SNRFor returns the least SNR that has some [Efficiency], which is infinite if none has.
func SNRFor(efficiency float64) units.DB {
	if efficiency > topEfficiency {
		return units.DB(math.Inf(1))
	}
	return units.Decibels(2 * (math.Exp2(efficiency) - 1))
}

// shared is what the controller knows across its drones.
type shared struct {
	routes, stations []int   // how many it has put on each
	trust            []trust // by route
}

// move puts the drone on a route, or on none.
func (p *Pursuer) move(route int) {
	if route == p.Serving {
		return
	}
	for _, change := range [...][2]int{{p.Serving, -1}, {route, 1}} {
		if route, by := change[0], change[1]; route != Unattached {
			p.shared.routes[route] += by
			p.shared.stations[p.Grids[route].Station] += by
		}
	}
	p.Serving = route
}

// sharers returns how many drones a route would have, with this one.
func (p *Pursuer) sharers(g *Grid) int {
	if g.Index == p.Serving {
		return p.shared.routes[g.Index]
	}
	return p.shared.routes[g.Index] + 1
}

// Load returns how many drones a route's station would have, with this one.
func (p *Pursuer) Load(g *Grid) int {
	if p.Serving != Unattached && g.Station == p.Grids[p.Serving].Station {
		return p.shared.stations[g.Station]
	}
	return p.shared.stations[g.Station] + 1
}
