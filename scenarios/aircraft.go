package scenarios

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// droneAircraft returns what flies an entry of drones, and nil for users.
func (w *wiring) droneAircraft(key string, spec *entities.DroneSpec) *world.Aircraft {
	if spec.User {
		if world.IsControlled(spec.Mobility.Config) {
			w.object(key+".mobility.model", "controlled needs an airframe, and a user has none; give it another model, or list it under drones")
		}
		return nil
	}
	// A drone's flight is held only to limits that are stated, as it stands for any aircraft.
	a := spec.Airframe
	stated := a != nil && (a.MaxSpeed != nil || a.Climb != nil || a.Descent != nil || a.Tilt != nil)
	return w.aircraft(key, spec.Mobility.Config, &world.Aircraft{Airframe: a.Airframe(spec.Mass), Checked: stated})
}

// nodeAircraft returns what flies a station or a surface, and nil for one on a wall.
func (w *wiring) nodeAircraft(p *platform) *world.Aircraft {
	if p.mount == world.OnWall {
		return nil
	}
	return w.aircraft(p.key, p.Flight(), &world.Aircraft{Airframe: p.Airframe.Airframe(nil), Checked: true})
}

func (w *wiring) aircraft(key string, flight mobility.Config, a *world.Aircraft) *world.Aircraft {
	if a.Wind = w.Weather.Wind; world.IsControlled(flight) {
		if why := a.Overpowered(a.Wind); why != "" {
			w.object(key+".mobility", "%s", why)
		}
		a.Checked = false // its autopilot keeps to the limits
	}
	return a
}

// checkFlight refuses the keys of flight that nothing in the scenario would feel.
func (w *wiring) checkFlight() {
	wind, usual := w.Weather.Wind, options.Defaults[control.Spec]()
	if wind != nil && len(w.Drones) == 0 && !slices.ContainsFunc(w.platforms(), func(p platform) bool { return p.mount != world.OnWall }) {
		w.object("weather.wind", "has no effect, as nothing flies; remove it")
		return
	}
	refuse := func(given bool, key string) {
		if given && !w.Plan.Steers() {
			w.object(key, "has no effect, as no flight is controlled; remove it, or give a drone, station or surface mobility: {model: controlled}")
		}
	}
	refuse(wind != nil && wind.Turbulence != "none", "weather.wind.turbulence")
	refuse(w.Control.FlightPeriod != usual.FlightPeriod, "control.flight_period")
	refuse(w.Control.Separation != usual.Separation, "control.separation")
}
