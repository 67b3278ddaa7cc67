package scenarios

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// samePoint is the distance in metres under which two radios have no direction between them.
const samePoint = 1e-3

// panel is where a station or a surface starts.
type panel struct {
	title    string
	position r3.Vec
}

func start[Spec any](flyer *world.Flyer[Spec], seed uint64) r3.Vec {
	leg := flyer.NewTrack(seed).LegAt(0)
	return leg.Position(0)
}

func (s *Scenario) panels() []panel {
	var panels []panel
	for i := range s.Plan.Stations {
		station := &s.Plan.Stations[i]
		panels = append(panels, panel{fmt.Sprintf("station %q", station.Name), start(station, s.Seed)})
	}
	for i := range s.Plan.Surfaces {
		surface := &s.Plan.Surfaces[i]
		panels = append(panels, panel{fmt.Sprintf("surface %q", surface.Name), start(surface, s.Seed)})
	}
	return panels
}

// clash says why no radio can be at a position, if none can.
func (s *Scenario) clash(position r3.Vec, panels []panel) (reason string, clashes bool) {
	if building, inside := s.Plan.City.BuildingAt(position); inside {
		return fmt.Sprintf("is inside %v; move it out, or onto the roof", building), true
	}
	if position.Z < 0 {
		return "is under the ground; give a z of 0 or more", true
	}
	return meeting(position, panels)
}

func meeting(position r3.Vec, panels []panel) (reason string, meets bool) {
	for _, other := range panels {
		if _, distance := geo.Bearing(position, other.position); distance < samePoint {
			return fmt.Sprintf("is at the same point as %s; move one of them", other.title), true
		}
	}
	return "", false
}

// checkPlaces refuses radios that start at one point.
// Drones may share a point with each other. Flights have checked the buildings themselves.
func (w *wiring) checkPlaces() {
	panels := w.panels()
	for i, p := range w.platforms() {
		if reason, meets := meeting(panels[i].position, panels[:i]); meets {
			w.object(p.flightKey(), "%s %s", panels[i].title, reason)
		}
	}
	first := 0
	w.eachTerminal(func(key string, spec *entities.DroneSpec) {
		terminal := &w.Plan.Drones[first]
		if reason, meets := meeting(start(terminal, w.Seed), panels); meets {
			kind, _, _ := strings.Cut(key, "s.")
			w.object(key+".mobility", "%s %q %s", kind, terminal.Name, reason)
		}
		first += howMany(spec.Count)
	})
}

// Budgets returns each route's link budget for the first drone at a position.
func (s *Scenario) Budgets(at geo.Point) ([]world.Budget, error) {
	if reason, clashes := s.clash(at.Vec(), s.panels()); clashes {
		return nil, options.Faultf("", 0, "a drone at %g,%g,%g %s", at[0], at[1], at[2], reason)
	}
	return s.Plan.Budgets(s.Seed, at.Vec()), nil
}
