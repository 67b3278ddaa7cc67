package report

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// mostEncounters is how many near misses and collisions are marked.
const mostEncounters = 500

// steering gathers how stations and surfaces turn, and what fliers are told and have left.
// Its waypoints hold a panel's normal, a velocity or, in X, the share of a battery.
type steering struct {
	fliers              []traces.Flier
	facings             []series[waypoint] // by node
	commands, batteries []series[waypoint] // by flier
	charges             []waypoint         // the latest, which thinning may have dropped
	encounters          []traces.Event
}

func newSteering(plan *entities.Plan, duration sim.Time) *steering {
	shared := func(count int) []series[waypoint] {
		return slices.Repeat([]series[waypoint]{newSeries[waypoint](min(laneRoom, waypointRoom/8/max(1, count)), duration)}, count)
	}
	fliers := plan.Roster().Fliers
	return &steering{
		fliers: fliers, facings: shared(len(plan.Stations) + len(plan.Surfaces)),
		commands: shared(len(fliers)), batteries: shared(len(fliers)), charges: make([]waypoint, len(fliers)),
	}
}

func (s *steering) add(e *traces.Event) {
	switch e.Kind {
	case traces.Facing:
		s.facings[e.Node].add(waypoint{e.At, e.Position})
	case traces.Manoeuvre:
		s.commands[e.Node].add(waypoint{e.At, e.Velocity})
	case traces.Battery:
		s.charges[e.Node] = waypoint{e.At, r3.Vec{X: e.Value}}
		s.batteries[e.Node].add(s.charges[e.Node])
	case traces.NearMiss, traces.Collision:
		if len(s.encounters) < mostEncounters {
			s.encounters = append(s.encounters, *e)
		}
	default:
	}
}

func (s *steering) thinned() bool {
	return slices.ContainsFunc(slices.Concat(s.facings, s.commands), func(s series[waypoint]) bool { return s.merged })
}

type flier struct {
	Drone    bool  `json:"drone"`
	Index    int   `json:"index"` // among the drones, or else the bodies
	Commands table `json:"commands"`
	Battery  table `json:"battery"`
}

func (s *steering) finish() (fliers []flier, encounters table) {
	fliers = []flier{}
	for i, f := range s.fliers {
		charges := s.batteries[i].items
		if s.batteries[i].merged {
			charges = append(charges, s.charges[i])
		}
		battery := vectorTable(charges, 4)
		fliers = append(fliers, flier{f.Kind == traces.DroneFlier, f.Index, vectorTable(s.commands[i].items, 2), table{"t": battery["t"], "share": battery["x"]}})
	}
	var places []waypoint
	for _, e := range s.encounters {
		places = append(places, waypoint{e.At, e.Position})
	}
	encounters = pathTable(places)
	encounters["flier"] = columnOf(s.encounters, func(e *traces.Event) float64 { return float64(e.Node) })
	encounters["collision"] = columnOf(s.encounters, func(e *traces.Event) float64 { return float64(e.Kind - traces.NearMiss) })
	return fliers, encounters
}
