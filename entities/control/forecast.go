package control

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// forecast implements [policies.Forecast]. It knows planned poses and no buildings.
type forecast struct {
	site   *Site
	fliers []steered
	now    sim.Time

	poses   []geo.Pose         // by node
	budgets []world.LinkBudget // by route
	fresh   []bool             // by route: its budget is for those poses
}

func newForecast(site *Site, fliers []steered) forecast {
	w := site.world
	f := forecast{site: site, fliers: fliers, poses: make([]geo.Pose, len(w.Nodes)), budgets: make([]world.LinkBudget, len(w.Routes)), fresh: make([]bool, len(w.Routes))}
	f.reset(0)
	return f
}

func (f *forecast) reset(now sim.Time) {
	for i, n := range f.site.world.Nodes {
		f.poses[i] = n.Panels[0].Pose(now)
	}
	f.now = now
	clear(f.fresh)
}

func (f *forecast) Place(flier int, position, facing r3.Vec) {
	node := f.fliers[flier].Node
	if node == nil {
		return
	}
	pose := &f.poses[node.Index]
	if pose.Position = position; facing == (r3.Vec{}) {
		pose.Frame = node.FacingFrom(position, f.now)
	} else {
		pose.Frame = geo.Toward(r3.Unit(facing))
	}
	for _, r := range f.site.world.Routes {
		f.fresh[r.Index] = f.fresh[r.Index] && !r.Passes(node)
	}
}

func (f *forecast) Facing(flier int) r3.Vec {
	if node := f.fliers[flier].Node; node != nil {
		return f.poses[node.Index].Normal
	}
	return r3.Vec{}
}

func (f *forecast) Nodes(dst []r3.Vec, route int) []r3.Vec {
	r := f.site.world.Routes[route]
	dst = append(dst, f.poses[r.Station.Index].Position)
	for _, s := range r.Surfaces {
		dst = append(dst, f.poses[s.Index].Position)
	}
	return dst
}

func (f *forecast) Budget(route, drone int, position r3.Vec) units.DB {
	w := f.site.world
	r, t := w.Routes[route], w.Terminals[drone]
	if !t.MayUse(r) || f.site.grounded[route] {
		return units.DB(math.Inf(-1))
	}
	if !f.fresh[route] {
		f.fresh[route], f.budgets[route] = true, w.BudgetWith(r, r.Station.StreamGain, func(n *world.Node) geo.Pose { return f.poses[n.Index] },
			func(_ *world.Hop, from, to r3.Vec) world.HopLoss { return world.ClearHop(from, to, w.Radio.Carrier) })
	}
	return f.budgets[route].SNR(position, t.PeakGain, t.SNRPerGain(r.Station))
}
