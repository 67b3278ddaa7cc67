package agent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/track"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// The outlook is of the terminals as they will be after these times, if they fly straight on.
var outlookHorizons = [...]sim.Time{500 * sim.Millisecond, 2 * sim.Second}

type byHorizon[T any] = [len(outlookHorizons)]T

const (
	outlookReach    = 5   // metres by which a flier is supposed to move along each axis
	outlookTurn     = 0.3 // what is supposed to be added to its normal
	placeOperations = 100
)

var turnFeatures = []string{"facing_x", "facing_y", "facing_z", "turn_x", "turn_y", "turn_z", "turn_x_2s", "turn_y_2s", "turn_z_2s"}

var outlookFeatures = slices.Concat(
	[]string{"benefit", "slope_x", "slope_y", "slope_z", "need_x", "need_y", "need_z"},
	[]string{"benefit_2s", "slope_x_2s", "slope_y_2s", "slope_z_2s", "need_x_2s", "need_y_2s", "need_z_2s"},
	[]string{"feed", "feed_x", "feed_y", "feed_z"})

// outlook works out, from link budgets and the map, what a flier's place is worth to the terminals.
// An agent could learn that from positions alone, but only in very many steps, and only for one city.
type outlook struct {
	site    *policies.FlightSite
	motions []track.Motion
	all     []int // the routes
	cases   []linkCase
	way     []r3.Vec
	// placed is where the flier in hand is supposed to be. The hop to it is left to the feed's features: its edge would drown any slope.
	placed     r3.Vec
	views      []view // by flier
	operations float64
}

// linkCase is one terminal at one horizon.
type linkCase struct {
	terminal, horizon int
	position          r3.Vec
	without           float64 // the b/s/Hz that it would have without the flier
}

func newOutlook(site *policies.FlightSite, motions []track.Motion) outlook {
	o := outlook{site: site, motions: motions}
	for route := range site.Routes {
		o.all = append(o.all, route)
	}
	for range site.Fliers {
		o.views = append(o.views, view{sight: site.City.NewSight()})
	}
	return o
}

// outlookPeriod is how often an outlook is renewed where steps are shorter. It is short beside the horizons.
const outlookPeriod = 100 * sim.Millisecond

// view is a flier's latest outlook.
type view struct {
	features row
	usual    r3.Vec // the facing that it would have with no command
	due      sim.Time
	sight    *geo.Sight // of its feed
}

// describe adds a flier's outlookFeatures, and its turnFeatures if asked.
func (o *outlook) describe(r *row, seen *policies.Situation, index int, turns bool) {
	v := &o.views[index]
	if seen.Now >= v.due {
		v.features, v.due = v.features[:0], (seen.Now/outlookPeriod+1)*outlookPeriod
		v.usual = o.renew(&v.features, seen, index, turns)
	}
	*r = append(*r, v.features...)
}

func (o *outlook) renew(r *row, seen *policies.Situation, index int, turns bool) (usual r3.Vec) {
	flier, at := &o.site.Fliers[index], seen.Fliers[index].Position
	if o.placed = at; turns {
		o.place(index, at, r3.Vec{})
		usual = o.site.Forecast.Facing(index)
	}
	routes := o.gather(seen, index)
	var benefit byHorizon[float64]
	var need byHorizon[r3.Vec]
	for _, c := range o.cases {
		gain := o.best(routes, c.terminal, c.position, c.without) - c.without
		benefit[c.horizon] += gain
		if flier.Kind != policies.FlyingDrone {
			need[c.horizon] = r3.Add(need[c.horizon], r3.Scale(gain, r3.Sub(c.position, at)))
		}
	}
	const (
		benefitUnit = 10 // b/s/Hz
		needUnit    = 20 // metres
	)
	for h, slope := range o.slopes(routes, benefit, func(way r3.Vec) r3.Vec {
		shift := r3.Scale(outlookReach, way)
		if o.place(index, r3.Add(at, shift), r3.Vec{}); flier.Kind == policies.FlyingDrone {
			return shift
		}
		return r3.Vec{}
	}) {
		r.add(benefit[h] / benefitUnit)
		r.addVector(slope, 1)
		r.addVector(need[h], needUnit*(benefit[h]+leastBenefit))
	}
	o.place(index, at, seen.Fliers[index].Facing)
	o.describeFeed(r, seen, index)
	if turns {
		r.addVector(r3.Sub(seen.Fliers[index].Facing, usual), 1)
		for _, slope := range o.slopes(routes, benefit, func(way r3.Vec) r3.Vec {
			o.place(index, at, r3.Add(usual, r3.Scale(outlookTurn, way)))
			return r3.Vec{}
		}) {
			r.addVector(slope, 1)
		}
		o.place(index, at, seen.Fliers[index].Facing)
	}
	return usual
}

func (o *outlook) place(flier int, position, facing r3.Vec) {
	o.site.Forecast.Place(flier, position, facing)
	o.placed = position
}

// describeFeed adds the map's clearance of the hop that reaches a flier, and the way in which that grows.
func (o *outlook) describeFeed(r *row, seen *policies.Situation, index int) {
	flier, at, route := &o.site.Fliers[index], seen.Fliers[index].Position, -1
	if flier.Kind == policies.FlyingSurface {
		route = flier.Routes[0]
	} else if flier.Drone >= 0 && seen.Drones[flier.Drone].Attached {
		route = seen.Drones[flier.Drone].Route
	}
	if route < 0 {
		r.add(1, 0, 0, 0)
		return
	}
	o.way = append(o.site.Forecast.Nodes(o.way[:0], route), at)
	from := o.way[max(1, slices.Index(o.way, at))-1]
	moved := func(shift r3.Vec) float64 {
		o.operations += clearanceOperations
		return o.views[index].sight.Clearance(from, r3.Add(at, shift), clearanceUnit)
	}
	here := moved(r3.Vec{})
	r.add(here/clearanceUnit, moved(r3.Vec{X: 1})-here, moved(r3.Vec{Y: 1})-here, moved(r3.Vec{Z: 1})-here)
}

// leastBenefit, in b/s/Hz, keeps the features finite for a flier that is of no use.
const leastBenefit = 1

// slopes returns how steeply a benefit rises along each axis, from −1 to 1. suppose changes the
// forecast by a step one way, and returns how far that moves the cases' terminals.
func (o *outlook) slopes(routes []int, benefit byHorizon[float64], suppose func(way r3.Vec) r3.Vec) (slopes byHorizon[r3.Vec]) {
	if len(o.cases) == 0 {
		return slopes
	}
	for _, way := range [...]r3.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		shift := suppose(way)
		o.operations += placeOperations + 15*float64(len(o.motions))
		for _, c := range o.cases {
			slopes[c.horizon] = r3.Add(slopes[c.horizon], r3.Scale(o.best(routes, c.terminal, r3.Add(c.position, shift), c.without), way))
		}
	}
	const steep = 0.2 // of the benefit, over two steps
	for h, slope := range slopes {
		slope = r3.Scale(1/(steep*(benefit[h]+leastBenefit)), slope)
		slopes[h] = r3.Vec{X: math.Tanh(slope.X), Y: math.Tanh(slope.Y), Z: math.Tanh(slope.Z)}
	}
	return slopes
}

// gather lists the cases that a flier's place bears on, and returns the routes by which it does.
func (o *outlook) gather(seen *policies.Situation, index int) (routes []int) {
	flier, state := &o.site.Fliers[index], &seen.Fliers[index]
	o.cases = o.cases[:0]
	for h, ahead := range outlookHorizons {
		if flier.Kind == policies.FlyingDrone {
			o.cases = append(o.cases, linkCase{terminal: flier.Drone, horizon: h, position: r3.Add(state.Position, r3.Scale(ahead.Seconds(), state.Velocity))})
			continue
		}
		for terminal := range o.motions {
			if o.site.Drones[terminal].Backhaul {
				continue
			}
			c := linkCase{terminal: terminal, horizon: h, position: o.motions[terminal].Position(seen.Now + ahead)}
			for _, route := range o.all {
				if !slices.Contains(flier.Routes, route) {
					c.without = o.best(o.all[route:route+1], terminal, c.position, c.without)
				}
			}
			if o.mayGain(flier.Routes, &c) {
				o.cases = append(o.cases, c)
			}
		}
	}
	if flier.Kind == policies.FlyingDrone {
		return o.all
	}
	return flier.Routes
}

// mayGain reports whether some routes are near enough to what a terminal has for a small move to make them better.
func (o *outlook) mayGain(routes []int, c *linkCase) bool {
	const move = 2 // b/s/Hz, or 6 dB
	return c.without < move || slices.ContainsFunc(routes, func(route int) bool {
		o.operations += policies.BudgetOperations
		return o.site.Efficiency(o.site.Forecast.Budget(route, c.terminal, c.position))+move > c.without
	})
}

// best returns the b/s/Hz of the best of some routes that the map has clear, or least if that is more.
func (o *outlook) best(routes []int, terminal int, position r3.Vec, least float64) float64 {
	for _, route := range routes {
		o.operations += policies.BudgetOperations
		efficiency := o.site.Efficiency(o.site.Forecast.Budget(route, terminal, position))
		if efficiency <= least {
			continue
		}
		o.way = append(o.site.Forecast.Nodes(o.way[:0], route), position)
		if station := o.way[0]; !o.clear() {
			continue
		} else if backhaul := o.site.Backhauls[o.site.Routes[route].Station]; backhaul >= 0 { // half duplex
			efficiency = 1 / (1/efficiency + 1/o.best(o.all, backhaul, station, 0))
		}
		least = max(least, efficiency)
	}
	return least
}

func (o *outlook) clear() bool {
	for hop := len(o.way) - 1; hop > 0; hop-- {
		if o.operations += clearanceOperations; o.way[hop] != o.placed && o.site.City.Blocked(o.way[hop-1], o.way[hop]) {
			return false
		}
	}
	return true
}
