package trajectory

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const (
	// unforeseen is the chance that a link fails for a cause that no map shows. It keeps a flier of use to drones that don't need it yet.
	unforeseen = 0.03
	fading     = 2.0 // dB by which a link strays from its budget
	// shortfall is how far under a route's budget a drone's SNR must be for the route to count as cut.
	shortfall units.DB = 10

	prospectOperations = 80
	placeOperations    = 100
)

// prospect is what a route offers a drone: b/s/Hz, and the chance that it works.
type prospect struct{ efficiency, chance float64 }

// scene is the network as it is expected to be at one time.
type scene struct {
	drones    []r3.Vec
	doubts    []float64    // metres
	prospects [][]prospect // by drone and route
}

// outlook predicts what the drones would get with the fliers elsewhere.
type outlook struct {
	site       *policies.FlightSite
	sights     sightLines
	tracks     []track
	flierOf    []int     // by drone: the flier that carries it, or −1
	feeds      [][]hop   // by route: the hops up to its last panel
	lastHops   [][]hop   // by drone and route
	avoided    [][]bool  // by drone and route: without a map, the drone does worse than the route would let it
	cut        []bool    // by route: its station measures that its feed is blocked
	efficiency []float64 // at each dB from Usable up
	operations float64

	nodes   []r3.Vec
	offered []prospect
}

func newOutlook(site *policies.FlightSite) *outlook {
	drones, routes := len(site.Drones), len(site.Routes)
	o := &outlook{
		site: site, tracks: make([]track, drones), flierOf: slices.Repeat([]int{-1}, drones),
		cut: make([]bool, routes), feeds: make([][]hop, routes), lastHops: table[hop](drones, routes), avoided: table[bool](drones, routes),
	}
	o.sights = newSightLines(site, &o.operations)
	for i, flier := range site.Fliers {
		if flier.Drone >= 0 {
			o.flierOf[flier.Drone] = i
		}
	}
	for route := range o.feeds {
		o.feeds[route] = make([]hop, len(site.Forecast.Nodes(nil, route))-1)
	}
	// A mean over the fading, which also gives a slope to rates that come in steps.
	o.efficiency = make([]float64, 100)
	for i := range o.efficiency {
		for k := -fading; k <= fading; k++ {
			o.efficiency[i] += site.Efficiency(site.Usable+units.DB(max(float64(i)+k, 0))) / (2*fading + 1)
		}
	}
	return o
}

func table[T any](rows, columns int) [][]T {
	return slices.Collect(slices.Chunk(make([]T, rows*columns), columns))
}

func (o *outlook) newScene() scene {
	drones := len(o.site.Drones)
	return scene{make([]r3.Vec, drones), make([]float64, drones), table[prospect](drones, len(o.site.Routes))}
}

// observe takes in the reports and the measurements, while the forecast still has the fliers where they are.
func (o *outlook) observe(seen *policies.Situation) {
	for r := range o.site.Routes {
		route := &o.site.Routes[r]
		if len(o.feeds[r]) == 0 {
			continue
		}
		// A station measures its link to a surface, which the route's own budget then has and the forecast lacks.
		front := r3.Add(route.Pose.Position, r3.Scale(10, route.Pose.Normal))
		measured, ideal := route.Budget(0, front), o.site.Forecast.Budget(r, 0, front)
		o.operations += policies.BudgetOperations * float64(2+len(o.feeds[r]))
		o.nodes, o.cut[r] = o.site.Forecast.Nodes(o.nodes[:0], r), measured < ideal-3
		for i := 0; i < len(o.feeds[r]) && !math.IsInf(float64(ideal), -1); i++ {
			o.sights.measured(&o.feeds[r][i], o.nodes[i], o.nodes[i+1], !o.cut[r])
		}
	}
	for d := range seen.Drones {
		state := &seen.Drones[d]
		o.tracks[d].observe(state.Report)
		o.operations += trackOperations
		flier := o.flierOf[d]
		if o.site.Map.Known && flier < 0 || !state.Attached {
			continue
		}
		for r := range o.site.Routes {
			route := &o.site.Routes[r]
			short := state.SNR < route.Budget(d, state.Report.Position)-shortfall
			o.operations += policies.BudgetOperations
			if flier < 0 {
				o.avoided[d][r] = short
			} else if r == state.Route {
				o.sights.measured(&o.lastHops[d][r], route.Pose.Position, seen.Fliers[flier].Position, !short)
			}
		}
	}
}

// foresee works out a route's prospects for the drones from first up to end.
func (o *outlook) foresee(s *scene, r, first, end int) {
	o.nodes = o.site.Forecast.Nodes(o.nodes[:0], r)
	o.operations += policies.BudgetOperations * float64(len(o.feeds[r]))
	fed := 1.0
	for i := range o.feeds[r] {
		fed *= o.sights.isClear(&o.feeds[r][i], o.nodes[i], o.nodes[i+1], 0)
	}
	panel := o.nodes[len(o.nodes)-1]
	for d := first; d < end; d++ {
		p := o.unobstructed(r, d, panel, s.drones[d])
		if p.chance > 0 {
			doubt := math.Hypot(s.doubts[d], float64(o.site.Drones[d].Navigation.Level))
			if p.chance *= fed * o.sights.isClear(&o.lastHops[d][r], panel, s.drones[d], doubt); o.avoided[d][r] {
				p.chance *= 0.1
			}
		}
		s.prospects[d][r] = p
	}
}

// unobstructed returns a route's prospect with nothing in the way. Close to the panel it is worse than the budget: the drone's
// own beam misses by its navigation error, and it crosses the panel's beam within a period. A beam loses 12 dB × (angle/width)².
func (o *outlook) unobstructed(r, d int, panel, drone r3.Vec) prospect {
	o.operations += policies.BudgetOperations
	budget := float64(o.site.Forecast.Budget(r, d, drone) - o.site.Usable)
	direction, distance := geo.Bearing(panel, drone)
	if math.IsInf(budget, -1) || distance == 0 {
		return prospect{}
	}
	o.operations += prospectOperations
	navigation, width := &o.site.Drones[d].Navigation, o.site.Beamwidths[d]*distance
	sideways, upwards := float64(navigation.Level)/width, errorAlong(navigation, math.Sqrt(max(1-direction.Z*direction.Z, 0)))/width
	missed := sideways*sideways + upwards*upwards
	crossed := geo.Length(r3.Cross(o.tracks[d].velocity, direction)) * o.site.Period.Seconds() / (distance * min(o.site.Routes[r].Array.Beamwidths()))
	budget -= min(crossed*crossed, 20)

	p := prospect{chance: chance(budget / fading)}
	if budget > 0 && missed > 0 {
		p.chance *= max(-math.Expm1(-min(budget/12, 1)/missed), 0.5)
	}
	const meanLoss = 9 // dB: under 12, as the chance already has the worst misses
	at := min(max(budget-min(meanLoss*missed, 20), 0), float64(len(o.efficiency)-2))
	step, part := math.Modf(at)
	p.efficiency = o.efficiency[int(step)]*(1-part) + o.efficiency[int(step)+1]*part
	return p
}

// service returns a drone's expected b/s/Hz on the best route that works, and the chance that there is one.
func (o *outlook) service(s *scene, d int) prospect {
	first := len(o.offered)
	for r, p := range s.prospects[d] {
		if backhaul := o.site.Backhauls[o.site.Routes[r].Station]; backhaul >= 0 && p.chance > 0 {
			fed := o.service(s, backhaul)
			if p.chance *= fed.chance; p.chance > 0 && p.efficiency > 0 {
				p.efficiency = 1 / (1/p.efficiency + fed.chance/fed.efficiency) // the hops share the relay's time
			}
		}
		if p.chance > 0 {
			o.offered = append(o.offered, p)
		}
	}
	offered := o.offered[first:]
	o.offered = o.offered[:first]
	o.operations += 10 * float64(len(offered))
	slices.SortFunc(offered, func(a, b prospect) int { return cmp.Compare(b.efficiency, a.efficiency) })
	efficiency, unused, cut := 0.0, 1.0, 1.0
	for _, p := range offered {
		works := p.chance * (1 - unforeseen)
		efficiency, unused, cut = efficiency+unused*works*p.efficiency, unused*(1-works), cut*(1-p.chance)
	}
	return prospect{efficiency, 1 - cut}
}
