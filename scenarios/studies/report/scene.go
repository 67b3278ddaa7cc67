package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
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

// flight is the corners of a path within a part of a run.
type flight struct {
	series[waypoint]
	from, to sim.Time
	velocity r3.Vec
	latest   waypoint
	pinned   []waypoint // shown even if the corners are thinned
}

func newFlights(count, room int, part replay.Part) []flight {
	flights := make([]flight, count)
	for i := range flights {
		flights[i] = flight{series: newSeries[waypoint](min(4*laneRoom, room/count), part.To-part.From), from: part.From, to: part.To}
	}
	return flights
}

func (f *flight) turn(leg *traces.Event) {
	if leg.At > f.to {
		return
	}
	if f.latest, f.velocity = (waypoint{leg.At, leg.Position}), leg.Velocity; leg.At <= f.from {
		f.latest, f.items = f.flownOn(f.from), f.items[:0]
	}
	f.add(f.latest)
}

// flownOn returns where the latest leg leads by a time.
func (f *flight) flownOn(until sim.Time) waypoint {
	return waypoint{until, r3.Add(f.latest.position, r3.Scale((until-f.latest.at).Seconds(), f.velocity))}
}

func (f *flight) path() table {
	path := slices.Concat(f.items, []waypoint{f.flownOn(f.to)})
	if f.merged {
		path = append(path, f.pinned...)
		slices.SortStableFunc(path, func(a, b waypoint) int { return cmp.Compare(a.at, b.at) })
	}
	return pathTable(path)
}

func newFacings(nodes int, part replay.Part) []readings {
	return slices.Repeat([]readings{{series: newSeries[reading](min(laneRoom, otherRoom/nodes), part.To-part.From)}}, nodes)
}

func pathTable(path []waypoint) table { return vectorTable(path, 1) }

func vectorTable(vectors []waypoint, places int) table {
	return table{
		"t": columnOf(vectors, func(w *waypoint) float64 { return decimals(w.at.Seconds(), 3) }),
		"x": columnOf(vectors, func(w *waypoint) float64 { return decimals(w.position.X, places) }),
		"y": columnOf(vectors, func(w *waypoint) float64 { return decimals(w.position.Y, places) }),
		"z": columnOf(vectors, func(w *waypoint) float64 { return decimals(w.position.Z, places) }),
	}
}

// scene is what the 3-D view and the map show.
type scene struct {
	Extent    ground.Extent `json:"extent"`
	Height    float64       `json:"height"` // the median of the terminals that fly, or else the first station's, which sorts the buildings
	Buildings ground.Prisms `json:"buildings"`
	Bodies    []body        `json:"bodies"` // stations, surfaces and then blockers
	Flights   []table       `json:"flights"`
	Thinned   bool          `json:"thinned"` // some flight has lost corners, or some panel its facings
}

type body struct {
	Name     string  `json:"name"`
	Kind     string  `json:"kind"`
	Path     table   `json:"path"`
	Facing   table   `json:"facing"` // the front panel's normal; nil for a blocker
	TwoSided bool    `json:"twoSided"`
	Width    float64 `json:"width"` // of a blocker's screen
	Height   float64 `json:"height"`
}

// radiosOf returns the stations and then the surfaces, where and how they start.
func radiosOf(scenario *scenarios.Scenario) (radios []body) {
	for i, node := range scenario.Plan.Infrastructure(scenario.Seed).Nodes {
		pose, kind := node.Panels[0].Pose(0), "station"
		if i >= len(scenario.Plan.Stations) {
			kind = "surface"
		}
		radios = append(radios, body{
			Name: node.Name, Kind: kind, TwoSided: len(node.Panels) > 1,
			Path: pathTable([]waypoint{{0, pose.Position}}), Facing: vectorTable([]waypoint{{0, pose.Normal}}, 3),
		})
	}
	return radios
}

// scene keeps where some outages began, and their blockers, however long the run or large the city.
func (r *Recorder) scene(outages []replay.Outage) scene {
	plan, s := &r.scenario.Plan, scene{Extent: ground.Nowhere(), Bodies: radiosOf(r.scenario)}
	var keep []int
	for _, o := range outages {
		r.drones[o.Terminal].pinned = append(r.drones[o.Terminal].pinned, waypoint{sim.Time(o.Start), o.Position})
		if o.Blocker != nil && o.Blocker.Kind == replay.Building {
			keep = append(keep, o.Blocker.Index)
		}
	}
	var heights []float64
	for i := range r.drones {
		path := r.drones[i].path()
		s.Flights, s.Extent, s.Thinned = append(s.Flights, path), including(s.Extent, path), s.Thinned || r.drones[i].merged
		if i < len(plan.Drones)-plan.Users() || !r.served(i) {
			heights = append(heights, path["z"]...)
		}
	}
	for i := range s.Bodies {
		radio := &s.Bodies[i]
		if len(r.nodes[i].items) > 0 { // a station on a wall has no legs
			radio.Path = r.nodes[i].path()
		}
		var normals []waypoint
		for _, turned := range r.facings[i].all() {
			normals = append(normals, waypoint{turned.at, turned.facing})
		}
		if normals != nil {
			radio.Facing = vectorTable(normals, 3)
		}
		s.Extent, s.Thinned = including(s.Extent, radio.Path), s.Thinned || r.nodes[i].merged || r.facings[i].merged
	}
	for i, blocker := range plan.Blockers {
		s.Bodies = append(s.Bodies, body{
			Name: blocker.Name, Kind: "blocker", Path: r.blockers[i].path(), Width: float64(blocker.Spec.Width), Height: float64(blocker.Spec.Height),
		})
	}
	if heights == nil { // there are only users, whose sight lines start at a station
		heights = []float64{s.Bodies[0].Path["z"][0]}
	}
	slices.Sort(heights)
	s.Extent, s.Height = s.Extent.Framed(), math.Round(heights[len(heights)/2])
	s.Buildings = ground.NewPrisms(plan.City, s.Extent, s.Height, keep)
	return s
}

func including(extent ground.Extent, path table) ground.Extent {
	for i, x := range path["x"] {
		extent = extent.With(x, path["y"][i])
	}
	return extent
}
