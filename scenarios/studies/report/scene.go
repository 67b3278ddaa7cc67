package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// world is what timelines refer to.
type world struct {
	Duration  float64  `json:"duration"`
	Threshold float64  `json:"threshold"` // the least SNR that carries data
	Drones    []string `json:"drones"`    // and the users, and then the backhauls
	Relays    []int    `json:"relays"`    // the station of each backhaul
	Noun      string   `json:"noun"`      // for any of them
	Served    string   `json:"served"`    // and for any but a backhaul
	Routes    []route  `json:"routes"`
	Causes    []cause  `json:"causes"`
}

type route struct {
	Name  string `json:"name"`
	Nodes []int  `json:"nodes"` // its station, and then its surfaces
}

type cause struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
}

func (c cause) metric() int { return traces.IndexOf("outage_" + c.Name + "_fraction") }

func worldOf(scenario *scenarios.Scenario) world {
	plan, cast := &scenario.Plan, scenario.Plan.Cast()
	w := world{Duration: scenario.Duration.Seconds(), Threshold: float64(plan.Threshold()), Drones: cast.Drones, Relays: []int{}, Noun: cast.Noun()}
	w.Served = traces.Noun(cast.Served()-cast.Users, cast.Users, 0)
	for i, station := range plan.Stations {
		if station.Spec.Backhaul != nil {
			w.Drones[cast.Served()+len(w.Relays)] += traces.BackhaulMark
			w.Relays = append(w.Relays, i)
		}
	}
	for i, r := range plan.Infrastructure(0).Routes {
		nodes := []int{r.Station.Index}
		for _, hop := range r.Hops {
			nodes = append(nodes, hop.To.Index)
		}
		w.Routes = append(w.Routes, route{cast.Routes[i], nodes})
	}
	for _, name := range traces.CauseNames[traces.NoPath:] {
		c := cause{Name: name}
		c.Meaning = traces.Definitions[c.metric()].Meaning
		w.Causes = append(w.Causes, c)
	}
	return w
}

type waypoint struct {
	at       sim.Time
	position r3.Vec
}

func (w waypoint) begins() sim.Time { return w.at }

func (w waypoint) with(waypoint) waypoint { return w }

// flight is the corners of a path.
type flight struct {
	series[waypoint]
	velocity r3.Vec
	latest   waypoint
	pinned   []waypoint // shown even if the corners are thinned
}

func newFlights(count, room int, duration sim.Time) []flight {
	flights := make([]flight, count)
	for i := range flights {
		flights[i].series = newSeries[waypoint](min(4*laneRoom, room/count), duration)
	}
	return flights
}

func (f *flight) turn(leg *traces.Event) {
	f.latest, f.velocity = waypoint{leg.At, leg.Position}, leg.Velocity
	f.add(f.latest)
}

// until returns the whole path, flying on from the last corner to the run's end.
func (f *flight) until(end sim.Time) []waypoint {
	last := waypoint{end, r3.Add(f.latest.position, r3.Scale((end-f.latest.at).Seconds(), f.velocity))}
	path := slices.Concat(f.items, []waypoint{last})
	if f.merged {
		path = append(path, f.pinned...)
		slices.SortStableFunc(path, func(a, b waypoint) int { return cmp.Compare(a.at, b.at) })
	}
	return path
}

func pathTable(path []waypoint) table {
	return table{
		"t": columnOf(path, func(w *waypoint) float64 { return decimals(w.at.Seconds(), 3) }),
		"x": columnOf(path, func(w *waypoint) float64 { return decimals(w.position.X, 1) }),
		"y": columnOf(path, func(w *waypoint) float64 { return decimals(w.position.Y, 1) }),
		"z": columnOf(path, func(w *waypoint) float64 { return decimals(w.position.Z, 1) }),
	}
}

// scene is what the map shows.
type scene struct {
	Extent    ground.Extent     `json:"extent"`
	Height    float64           `json:"height"` // the median of the terminals that fly, or else the first station's, which sorts the buildings
	Buildings ground.Footprints `json:"buildings"`
	Bodies    []body            `json:"bodies"` // stations, surfaces and then blockers
	Flights   []table           `json:"flights"`
	Thinned   bool              `json:"thinned"` // some flight has lost corners
}

type body struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Path table  `json:"path"`
}

func (r *Recorder) scene() scene {
	plan, end := &r.scenario.Plan, r.scenario.Duration
	s := scene{Extent: ground.Nowhere()}
	framed := func(path []waypoint) table {
		for _, point := range path {
			s.Extent = s.Extent.With(point.position.X, point.position.Y)
		}
		return pathTable(path)
	}
	var heights []float64
	for i := range r.drones {
		path := framed(r.drones[i].until(end))
		s.Flights, s.Thinned = append(s.Flights, path), s.Thinned || r.drones[i].merged
		if i < len(plan.Drones)-plan.Users() || !r.served(i) {
			heights = append(heights, path["z"]...)
		}
	}
	for i, station := range plan.Stations {
		path := r.nodes[i].until(end)
		if place := station.Spec.Position; place != nil {
			path = []waypoint{{0, place.Vec()}}
		}
		s.Bodies = append(s.Bodies, body{station.Name, "station", framed(path)})
	}
	for i, surface := range plan.Surfaces {
		s.Bodies = append(s.Bodies, body{surface.Name, "surface", framed(r.nodes[len(plan.Stations)+i].until(end))})
	}
	for i, blocker := range plan.Blockers {
		s.Bodies = append(s.Bodies, body{blocker.Name, "blocker", pathTable(r.blockers[i].until(end))})
	}
	if heights == nil { // there are only users, whose sight lines start at a station
		heights = s.Bodies[0].Path["z"][:1]
	}
	slices.Sort(heights)
	s.Extent, s.Height = s.Extent.Framed(), math.Round(heights[len(heights)/2])
	s.Buildings = ground.NewFootprints(plan.City, s.Extent, s.Height)
	return s
}
