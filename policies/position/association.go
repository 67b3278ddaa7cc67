package position

import (
	"cmp"
	"math"

	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Association says how a drone chooses among stations.
type Association struct {
	Balance     *bool    `yaml:"balance" doc:"Whether a drone changes station for a better share of the rate, which counts the drones on each, and not for a better SNR. If omitted, true in gru and false in position."`
	OutagePrice *float64 `yaml:"outage_price" min:"0" max:"1e6" doc:"With balance, the seconds of a drone's throughput that one second of outage is worth; 30 if omitted. The higher it is, the more a change of station must gain."`
}

const usualOutagePrice = 30

// CheckFor objects to a price that would not be used, in a policy that does or doesn't balance by default.
func (a *Association) CheckFor(byDefault bool, object options.Objector) {
	if a.OutagePrice != nil && !*cmp.Or(a.Balance, &byDefault) {
		object("outage_price", "has no effect without balance; remove it, or set balance=true")
	}
}

// Balances reports whether a move from the serving route to another is judged by the stations' loads.
// One to or from a relay isn't, since its rate depends on a backhaul too.
func (p *Guide) Balances(route int) bool {
	if p.config.Balance == nil || !*p.config.Balance || p.Serving == pursuit.Unattached {
		return false
	}
	from, to := p.Grids[p.Serving], p.Grids[route]
	return from.Station != to.Station && from.Root == from.Station && to.Root == to.Station && !p.Site.Drones[p.Drone].Backhaul
}

// bar returns the SNR that another route must have to be worth a handoff from one that has some SNR.
// Between stations, the handoff must raise the sum of all drones' log rates by more than its outage costs.
func (p *Guide) bar(route int, serving units.DB) units.DB {
	const (
		hysteresis = 0.1 // of the log rate
		operations = 100
	)
	if !p.Balances(route) {
		return serving + p.config.Hysteresis
	}
	if serving <= p.Site.Usable {
		return p.Site.Usable
	}
	p.Operations += operations
	g := p.Grids[route]
	needed := pursuit.Efficiency(serving) * crowding(p.Load(g)) / crowding(p.Load(p.Grids[p.Serving])) * math.Exp(hysteresis)
	if needed < pursuit.Efficiency(p.Budget(route)) { // else the map need not be asked
		price := float64(usualOutagePrice)
		if p.config.OutagePrice != nil {
			price = *p.config.OutagePrice
		}
		needed *= math.Exp((1 + price) * p.Site.Interruption(p.Serving, route).Seconds() / p.stay(g).Seconds())
	}
	// A link that is fading is left in any case before it fails.
	return min(pursuit.SNRFor(needed), serving+p.config.Hysteresis+max(0, 2*(serving-p.Site.Usable)))
}

// crowding returns the factor by which the last of a station's drones lowers the product of their rates: nⁿ/(n−1)ⁿ⁻¹.
func crowding(drones int) float64 {
	n := float64(drones)
	return n * math.Pow(n/max(1, n-1), n-1)
}

// stay returns about how long the map expects a route to stay clear.
func (p *Guide) stay(g *pursuit.Grid) sim.Time {
	const longest = 4 * sim.Second
	ahead := longest / 16
	for ahead < longest && p.Clearance(g, 2*ahead).Expected > 0 {
		ahead *= 2
	}
	return ahead
}

// Pays reports whether a change to another station's route would pay, if that had its link budget.
func (p *Guide) Pays(route int) bool {
	return p.Balances(route) && p.Budget(route) > p.bar(route, p.Contacts[p.Serving].SNR) && !p.Shadowed(p.Grids[route])
}
