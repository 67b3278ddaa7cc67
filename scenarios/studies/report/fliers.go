package report

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// These keep a page small.
const (
	fliersListed   = 24
	readingRoom    = 4_000  // of each kind, for all listed fliers together
	otherRoom      = 12_000 // the same for those that only the 3-D view and the map show
	mostReadings   = 1_000  // for one
	meetingsListed = 50
)

// reading is a flier's state from an instant on. Of several in a slot, the first stands.
type reading struct {
	at               sim.Time
	velocity, facing r3.Vec
	charge           float64
}

func (r reading) begins() sim.Time { return r.at }

func (r reading) with(reading) reading { return r }

// readings is a series that starts with the state as a part of a run does, and ends with the last.
type readings struct {
	series[reading]
	last  reading
	taken bool
}

func (r *readings) take(next reading, part replay.Part) {
	if next.at <= part.From {
		next.at, r.items = part.From, r.items[:0]
	}
	if next.at <= part.To {
		r.add(next)
		r.last, r.taken = next, true
	}
}

func (r *readings) all() []reading {
	if r.taken && r.items[len(r.items)-1] != r.last {
		return append(r.items, r.last)
	}
	return r.items
}

// flierRecorder gathers the commands, speeds and batteries of the fliers that are controlled or have a battery.
type flierRecorder struct {
	part   replay.Part
	roster []traces.Flier
	kept   map[int]*flierLog // by place in the roster
	byLeg  map[[2]int]int    // the place of a leg's Drone and Node
	data   fliersData
}

type flierLog struct{ commands, legs, charges readings }

type fliersData struct {
	Listed   []flierData    `json:"listed"`
	Others   []flierData    `json:"others"`
	Count    int            `json:"count"`
	Meetings []meeting      `json:"meetings"`
	Met      int            `json:"met"` // with those that are not listed
	Charts   []figure.Panel `json:"charts"`
}

type flierData struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Index    int    `json:"index"` // among the terminals, or else the nodes
	Commands table  `json:"commands"`
	Speeds   table  `json:"speeds"`
	Battery  table  `json:"battery"`
	Thinned  bool   `json:"thinned"` // it has lost commands

	commanded column // the speed of each
}

// meeting is a near miss or a collision.
type meeting struct {
	Time       float64   `json:"time"`
	Name       string    `json:"name"`
	Collision  bool      `json:"collision"`
	Separation float64   `json:"separation"`
	Position   geo.Point `json:"position"`
}

func newFlierRecorder(plan *entities.Plan, part replay.Part) *flierRecorder {
	roster := plan.Roster().Fliers
	r := &flierRecorder{part: part, roster: roster, kept: map[int]*flierLog{}, byLeg: map[[2]int]int{}, data: fliersData{Others: []flierData{}, Meetings: []meeting{}}}
	for place, f := range roster {
		if !f.Controlled && !hasBattery(plan, f) || f.Kind == traces.DroneFlier && part.Drone != traces.NoDrone && part.Drone != f.Index {
			continue
		}
		room := readingRoom / min(len(roster), fliersListed)
		if r.data.Count++; r.data.Count > fliersListed {
			room = min(room, otherRoom/len(roster))
		}
		fresh := readings{series: newSeries[reading](min(mostReadings, room), part.To-part.From)}
		r.kept[place] = &flierLog{fresh, fresh, fresh}
		if r.data.Count > fliersListed {
			continue
		}
		if f.Kind == traces.DroneFlier {
			r.byLeg[[2]int{f.Index, 0}] = place
		} else {
			r.byLeg[[2]int{traces.NoDrone, f.Index}] = place
		}
	}
	return r
}

func hasBattery(plan *entities.Plan, f traces.Flier) bool {
	switch f.Kind {
	case traces.StationFlier:
		return plan.Stations[f.Index].Aircraft.Limited()
	case traces.SurfaceFlier:
		return plan.Surfaces[f.Index-len(plan.Stations)].Aircraft.Limited()
	}
	return plan.Drones[f.Index].Aircraft.Limited()
}

func (r *flierRecorder) add(e *traces.Event) {
	switch e.Kind {
	case traces.Leg, traces.StationLeg, traces.SurfaceLeg:
		if place, kept := r.byLeg[[2]int{e.Drone, e.Node}]; kept {
			r.kept[place].legs.take(reading{at: e.At, velocity: e.Velocity}, r.part)
		}
	case traces.Manoeuvre:
		if log := r.kept[e.Node]; log != nil {
			log.commands.take(reading{at: e.At, velocity: e.Velocity, facing: e.Position}, r.part)
		}
	case traces.Battery:
		if log := r.kept[e.Node]; log != nil {
			log.charges.take(reading{at: e.At, charge: e.Value}, r.part)
		}
	case traces.NearMiss, traces.Collision:
		if e.At < r.part.From || e.At >= r.part.To || e.Node >= len(r.roster) {
			return
		}
		if r.data.Met++; r.data.Met <= meetingsListed {
			at := geo.Point{decimals(e.Position.X, 1), decimals(e.Position.Y, 1), decimals(e.Position.Z, 1)}
			r.data.Meetings = append(r.data.Meetings, meeting{seconds(e.At), r.roster[e.Node].Name, e.Kind == traces.Collision, decimals(e.Value, 2), at})
		}
	default:
	}
}

// finish returns nil if no flier is followed.
func (r *flierRecorder) finish() *fliersData {
	if r.data.Count == 0 {
		return nil
	}
	at := func(r *reading) float64 { return seconds(r.at) }
	speed := func(r *reading) float64 { return decimals(r3.Norm(r.velocity), 2) }
	for place, f := range r.roster {
		log := r.kept[place]
		if log == nil {
			continue
		}
		commands, legs, charges := log.commands.all(), log.legs.all(), log.charges.all()
		part := func(of func(*reading) float64) column {
			return columnOf(commands, func(r *reading) float64 { return decimals(of(r), 2) })
		}
		list := &r.data.Listed
		if len(*list) == fliersListed {
			list = &r.data.Others
		}
		*list = append(*list, flierData{
			Name: f.Name, Kind: f.Kind, Index: f.Index, Thinned: log.commands.merged, commanded: columnOf(commands, speed),
			Commands: table{
				"t":  columnOf(commands, at),
				"vx": part(func(r *reading) float64 { return r.velocity.X }), "fx": part(func(r *reading) float64 { return r.facing.X }),
				"vy": part(func(r *reading) float64 { return r.velocity.Y }), "fy": part(func(r *reading) float64 { return r.facing.Y }),
				"vz": part(func(r *reading) float64 { return r.velocity.Z }), "fz": part(func(r *reading) float64 { return r.facing.Z }),
			},
			Speeds:  table{"t": columnOf(legs, at), "speed": columnOf(legs, speed)},
			Battery: table{"t": columnOf(charges, at), "percent": columnOf(charges, func(r *reading) float64 { return decimals(100*r.charge, 3) })},
		})
	}
	r.data.Charts = r.data.charts(r.part)
	return &r.data
}
