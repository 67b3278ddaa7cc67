package siting

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// service is a terminal's best route so far.
type service struct {
	route      int
	efficiency float64 // b/s/Hz from end to end; 0 if no route will do
}

// forecaster works out forecasts. Its caches change no result. It is not safe for concurrent use.
type forecaster struct {
	*Search
	world  *world.World
	panels []antenna.PhasedArray // by terminal

	poses     []geo.Pose         // by node, in the snapshot at hand
	budgets   []world.LinkBudget // by route, in the same
	backhauls []float64          // by station: the inverse of the efficiency up to it, 0 unless it is a relay

	hops  map[*world.Hop]*tracedHop
	lasts [][]tracedLast // by node and sample
	rays  []world.Hop    // by node, for their scratch

	served         []service // by terminal
	loads          []float64 // by station
	rates, weights []float64 // by terminal, summed
	sinr           [1]float64
}

type tracedHop struct {
	from, to r3.Vec
	path     world.HopLoss
}

type tracedLast struct {
	from  r3.Vec
	loss  units.DB
	known bool
}

func (s *Search) newForecaster() *forecaster {
	w, terminals := world.New(s.plan, s.Seed), len(s.plan.Terminals)
	var panels []antenna.PhasedArray
	for _, t := range s.plan.Terminals {
		panels = append(panels, antenna.NewPhasedArray(t.Spec.Array, s.plan.Radio.Carrier))
	}
	return &forecaster{
		Search: s, world: w, panels: panels, poses: make([]geo.Pose, len(w.Nodes)), budgets: make([]world.LinkBudget, len(w.Routes)),
		backhauls: make([]float64, len(w.Stations)), loads: make([]float64, len(w.Stations)),
		hops: map[*world.Hop]*tracedHop{}, lasts: make([][]tracedLast, len(w.Nodes)), rays: make([]world.Hop, len(w.Nodes)),
		served: make([]service, terminals), rates: make([]float64, terminals), weights: make([]float64, terminals),
	}
}

// settle sorts the routes into those that movers bear on and the rest, whose service it works out once.
func (f *forecaster) settle() {
	moves := func(name string) bool { return f.nodeCalled(name) >= 0 && f.nodes[f.nodeCalled(name)].mover >= 0 }
	varies := func(n *world.Node) bool {
		return moves(n.Name) || slices.ContainsFunc(f.nodes[n.Index].facing.Targets(), moves)
	}
	var settled []int
	for i, r := range f.world.Routes {
		if r.Station.Donor != nil || varies(&r.Station.Node) || slices.ContainsFunc(r.Surfaces, func(s *world.Surface) bool { return varies(&s.Node) }) {
			f.varying = append(f.varying, i)
		} else if f.Goal != SpareRate {
			settled = append(settled, i)
		}
	}
	for i := range f.snapshots {
		shot := &f.snapshots[i]
		f.arrange(shot, f.start.Poses, settled)
		for t := range shot.samples {
			shot.samples[t].settled = f.serve(f.world.Terminals[t], &shot.samples[t], settled)
		}
	}
}

// forecast judges the movers' poses on every so many snapshots, or terminals if there is only one.
// The terminals of a station, and of its relays, share its airtime evenly.
func (f *forecaster) forecast(poses []Pose, stride int) (sum Forecast) {
	var all, counted float64
	weak := f.efficiency(units.Decibels(f.link.QOut) + f.Reserve + 1e-9)
	clear(f.rates)
	clear(f.weights)
	every := 1
	if len(f.snapshots) == 1 {
		every = stride
	}
	for i := 0; i < len(f.snapshots); i += stride {
		shot := &f.snapshots[i]
		if i == 0 || !f.still {
			f.arrange(shot, poses, f.varying)
		}
		clear(f.loads)
		for t := 0; t < len(shot.samples); t += every {
			f.served[t] = f.serve(f.world.Terminals[t], &shot.samples[t], f.varying)
			f.loads[f.world.Routes[f.served[t].route].Station.Root().Index]++
		}
		for t := 0; t < len(shot.samples); t += every {
			served := f.served[t]
			route, weight := f.world.Routes[served.route], shot.samples[t].weight
			if all += weight; served.efficiency == 0 {
				sum.Unserved += weight
			} else if route.Surface != nil {
				sum.Reflected += weight
			}
			if served.efficiency < weak {
				sum.Weak += weight
			}
			if f.Goal != ShadowedRate || shot.samples[t].shadowed {
				share := weight * served.efficiency / f.loads[route.Station.Root().Index]
				sum.Rate, counted, f.rates[t], f.weights[t] = sum.Rate+share, counted+weight, f.rates[t]+share, f.weights[t]+weight
			}
		}
	}
	if counted > 0 {
		sum.Rate /= counted
	}
	for t := 0; f.Goal == WorstRate && t < len(f.rates); t += every {
		sum.Rate = min(sum.Rate, f.rates[t]/f.weights[t])
	}
	return Forecast{sum.Rate, sum.Unserved / all, sum.Weak / all, sum.Reflected / all}
}

// arrange poses the nodes of a snapshot, and works out the backhauls and the budgets of some routes.
func (f *forecaster) arrange(shot *snapshot, poses []Pose, routes []int) {
	for i := range f.nodes {
		n := &f.nodes[i]
		if f.poses[i] = (geo.Pose{Position: shot.nodes[i], Frame: n.frame}); n.mover >= 0 {
			f.poses[i] = geo.Pose{Position: poses[n.mover].Position, Frame: poses[n.mover].frame()}
		}
	}
	for i := range f.nodes {
		if aim := f.aim(shot, i); aim != (r3.Vec{}) {
			f.poses[i].Frame = geo.Toward(aim)
		}
	}
	for _, i := range routes {
		f.budgets[i] = f.budgetOf(f.world.Routes[i])
	}
	for i, station := range f.world.Stations {
		f.backhauls[i] = f.backhaulOf(station)
	}
}

// aim returns the normal at which a node's gimbal comes to rest, or 0 if it has none.
func (f *forecaster) aim(shot *snapshot, node int) (normal r3.Vec) {
	from := f.poses[node].Position
	for _, name := range f.nodes[node].facing.Targets() {
		if other := f.nodeCalled(name); other >= 0 {
			normal = r3.Add(normal, meanDirection(from, f.poses[other].Position))
		} else {
			normal = r3.Add(normal, meanDirection(from, shot.followed[name]...))
		}
	}
	return unitOrZero(normal)
}

func meanDirection(from r3.Vec, points ...r3.Vec) (sum r3.Vec) {
	for _, p := range points {
		sum = r3.Add(sum, unitOrZero(r3.Sub(p, from)))
	}
	return unitOrZero(sum)
}

func unitOrZero(v r3.Vec) r3.Vec {
	if length := geo.Length(v); length > 1e-9 {
		return r3.Scale(1/length, v)
	}
	return r3.Vec{}
}

func (f *forecaster) budgetOf(r *world.Route) world.LinkBudget {
	return f.world.BudgetWith(r, r.Station.FeedGain, func(n *world.Node) geo.Pose { return f.poses[n.Index] }, f.between)
}

// leeway is how far a node may be from its place, in metres, and still keep the hops that all its terminals depend on.
const leeway = 0.5

// between returns the path from node to node, as weak as it is within their leeway. The search would otherwise end on the edge of a shadow.
func (f *forecaster) between(hop *world.Hop, from, to r3.Vec) world.HopLoss {
	known := f.hops[hop]
	if known == nil {
		known = new(tracedHop)
		f.hops[hop] = known
	} else if known.from == from && known.to == to {
		return known.path
	}
	open := world.ClearHop(from, to, f.plan.Radio.Carrier)
	path, frame := f.world.TraceHop(hop, from, to), geo.Toward(open.Direction)
	for _, aside := range [...]r3.Vec{r3.Scale(leeway, frame.Across), r3.Scale(-leeway, frame.Across), r3.Scale(-leeway, frame.Up)} {
		path.Amplitude = min(path.Amplitude, open.Amplitude, f.world.TraceHop(hop, r3.Add(from, aside), r3.Add(to, aside)).Amplitude)
	}
	*known = tracedHop{from, to, path}
	return path
}

// backhaulOf returns the airtime that a bit takes to reach a station. A relay is half duplex, so the times of its hops add up.
func (f *forecaster) backhaulOf(station *world.Station) float64 {
	if station.Donor == nil {
		return 0
	}
	t, at, best := station.Backhaul, f.poses[station.Index].Position, 0.0
	for _, r := range f.world.Routes {
		if t.MayUse(r) {
			budget, from := f.budgetOf(r), f.poses[r.Last.Node.Index].Position
			path := f.between(&f.rays[r.Last.Node.Index], from, at)
			best = max(best, f.efficiency(budget.SNR(at, t.PeakGain, t.SNRPerGain(r.Station))-f.beyondFreeSpace(&path, from, at)))
		}
	}
	return 1/best + f.backhaulOf(station.Donor)
}

func (f *forecaster) beyondFreeSpace(path *world.HopLoss, from, to r3.Vec) units.DB {
	ratio := min(1, path.Amplitude/world.ClearHop(from, to, f.plan.Radio.Carrier).Amplitude)
	return -units.Decibels(ratio * ratio)
}

func (f *forecaster) efficiency(snr units.DB) float64 {
	if f.sinr[0] = rate.WithEVM(snr.Ratio(), f.link.EVM); !(f.sinr[0] >= f.link.QOut) {
		return 0
	}
	return f.link.Law.Efficiency(f.sinr[:])
}

// serve returns the best of a sample's settled service and some routes. It traces a last hop only if that could win in free space.
func (f *forecaster) serve(t *world.Terminal, s *sample, routes []int) service {
	best := s.settled
	for _, i := range routes {
		r := f.world.Routes[i]
		endToEnd := func(snr units.DB) float64 { return 1 / (1/f.efficiency(snr) + f.backhauls[r.Station.Index]) }
		snr := f.budgets[i].SNR(s.at, t.PeakGain, t.SNRPerGain(r.Station))
		efficiency := endToEnd(snr)
		if efficiency <= best.efficiency {
			continue
		}
		if loss := f.lastLoss(r.Last.Node.Index, t, s); loss > 0 {
			efficiency = endToEnd(snr - loss)
		}
		if efficiency > best.efficiency {
			best = service{i, efficiency}
		}
	}
	return best
}

// lastLoss returns what buildings and the terminal's pointing take from the hop between a node and a sample.
func (f *forecaster) lastLoss(node int, t *world.Terminal, s *sample) units.DB {
	if f.lasts[node] == nil {
		f.lasts[node] = make([]tracedLast, f.sampled)
	}
	known, from := &f.lasts[node][s.index], f.poses[node].Position
	if known.known && known.from == from {
		return known.loss
	}
	*known = tracedLast{from, f.pointingLoss(t, s, from), true}
	switch {
	case !f.plan.City.Blocked(from, s.at):
	case f.plan.Radio.Diffraction:
		path := f.world.TraceHop(&f.rays[node], from, s.at)
		known.loss += f.beyondFreeSpace(&path, from, s.at)
	default:
		known.loss = units.DB(math.Inf(1))
	}
	return known.loss
}

// pointingLoss returns what a terminal loses by facing a node from where it believes itself to be.
// That is what sets the outage close to a node, where a few metres are a beamwidth.
func (f *forecaster) pointingLoss(t *world.Terminal, s *sample, node r3.Vec) units.DB {
	var factor antenna.FarFactor
	panel, direction := &f.panels[t.Index], meanDirection(s.at, node)
	if panel.Frame = geo.Toward(meanDirection(s.believed, node)); !panel.FarFactorTo(&factor, &direction) {
		return units.DB(math.Inf(1))
	}
	field, _ := factor.Mean(1)
	return -units.Decibels(min(1, field*field*factor.Gain/t.PeakGain))
}
