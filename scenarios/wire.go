package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/mobility/flightlog"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// wiring turns a scenario's keys into its plan, and gathers what is wrong on the way.
type wiring struct {
	*Scenario
	ground *ground
	faults []error
	files  flightlog.Cache
	said   map[string]bool // the notes and warnings so far
}

func (s *Scenario) wire(loaded *shelf) error {
	w := &wiring{Scenario: s, said: map[string]bool{}}
	s.Plan = entities.Plan{
		Frame: s.Frame, Radio: s.Radio, Control: s.Control, Handoff: s.Handoff, LinkFailure: s.LinkFailure, Energy: s.Energy,
		Air: air.New(s.Weather.Weather, s.Radio.Carrier, s.Radio.Bandwidth),
	}
	var err error
	s.Plan.Law, err = loaded.law(s.Radio.Rate.Config)
	w.report("radio.rate", err)
	if model, isExclusive := s.Radio.Channel.Config.(channel.Exclusive); isExclusive {
		w.report("radio.reflections", model.Admit(&channel.Environment{Reflections: s.Radio.Reflections}))
	}
	if !w.locate(loaded) {
		return errors.Join(w.faults...)
	}
	if w.ground, err = loaded.ground(&s.City, w.standingPoints()); err != nil {
		w.report("city", err)
		return errors.Join(w.faults...)
	}
	s.Plan.City, s.Origin, s.Notes = w.ground.City, w.ground.Origin, slices.Concat(w.Notes, w.ground.Notes)
	w.warn(w.ground.Warnings, string(s.City.File), "the city's file")
	w.loadFlights()
	if len(w.faults) == 0 && !s.recorded {
		w.settleDuration()
		w.checkFlows()
		s.Warnings = append(s.Warnings, s.idleCaveats(s.Duration)...)
	}
	if len(w.faults) == 0 {
		w.checkPlaces()
		w.checkFlight()
		w.loadChannel(loaded)
	}
	w.checkArms()
	w.checkPilots()
	w.checkHandovers()
	w.checkBias()
	return errors.Join(w.faults...)
}

func (w *wiring) checkFlows() {
	for i := range w.Drones {
		traffic.CheckStarts(w.Drones[i].Traffic, w.Duration, fmt.Sprintf("drones[%d].traffic", i), w.object)
	}
	for i := range w.Users {
		traffic.CheckStarts(w.Users[i].Traffic, w.Duration, fmt.Sprintf("users[%d].traffic", i), w.object)
	}
}

// report files an error under a key, unless it names a file of its own.
func (w *wiring) report(key string, err error) {
	if fault, isFault := errors.AsType[*options.Fault](err); isFault && fault.File != "" && fault.Line > 0 {
		w.faults = append(w.faults, err)
	} else if err != nil {
		w.object(key, "%v", err)
	}
}

func (w *wiring) object(key, format string, args ...any) {
	w.faults = append(w.faults, w.document.Faultf(key, format, args...))
}

// standingPoints returns the places that a generated city must leave free.
func (w *wiring) standingPoints() []r3.Vec {
	var points []r3.Vec
	for _, p := range w.platforms() {
		if p.Position != nil {
			points = append(points, p.Position.Vec())
		}
	}
	w.eachFlight(func(_ string, config mobility.Config) { points = append(points, mobility.Waypoints(config)...) })
	return points
}

// loadFlights takes the drones first, so that the first of their logs sets a missing origin.
func (w *wiring) loadFlights() {
	plan := &w.Plan
	w.eachTerminal(func(key string, spec *entities.DroneSpec) {
		flight := w.loadFlight(key+".mobility", spec.Name, spec.Count, spec.Mobility.Config)
		plan.Drones = appendFlyers(plan.Drones, "", spec.Name, spec.Count, spec, flight, w.droneAircraft(key, spec))
	})
	for i, p := range w.platforms() {
		if p.Position != nil {
			if reason, clashes := w.clash(p.Position.Vec(), nil); clashes {
				w.object(p.flightKey(), "%s %q %s", p.kind, p.name, reason)
				continue
			}
		}
		flight := w.loadFlight(p.flightKey(), p.name, nil, p.Flight())
		if i < len(w.Stations) {
			plan.Stations = appendFlyers(plan.Stations, "station/", p.name, nil, &w.Stations[i], flight, w.nodeAircraft(&p))
		} else {
			plan.Surfaces = appendFlyers(plan.Surfaces, "surface/", p.name, nil, &w.Surfaces[i-len(w.Stations)], flight, w.nodeAircraft(&p))
		}
	}
	for i := range w.Blockers {
		spec := &w.Blockers[i]
		key := fmt.Sprintf("blockers.%d.mobility", i)
		flight := w.loadFlight(key, spec.Name, spec.Count, spec.Mobility.Config)
		if world.IsControlled(spec.Mobility.Config) {
			w.object(key+".model", "controlled is for drones, stations and surfaces, and no policy moves a blocker; give it another model")
		}
		if mobility.LoggedSway(flight[0]) != nil {
			w.object(key+".attitude", "logged is for drones, stations and surfaces, and a blocker has no panel to turn; remove it")
		}
		plan.Blockers = appendFlyers(plan.Blockers, "blocker/", spec.Name, spec.Count, spec, flight, nil)
	}
}

// loadFlight returns a model for each flyer of an entry.
func (w *wiring) loadFlight(key, name string, count *int, config mobility.Config) []mobility.Model {
	flight, err := w.ground.flight(flightKey{config, w.Origin, *cmp.Or(count, new(0))}, len(w.Drones)+len(w.Users)+len(w.Stations)+len(w.Surfaces)+len(w.Blockers), &w.files)
	if err != nil {
		w.report(key, fmt.Errorf("%w (in the flight of %q)", err, name))
		return make([]mobility.Model, howMany(count))
	}
	w.Origin, w.Notes = flight.origin, append(w.Notes, w.unsaid(flight.notes)...)
	w.warn(flight.warnings, append(pathsIn(config), "")[0], fmt.Sprintf("the log of %q", name))
	w.enterLogs(key, name, count, flight.models)
	return flight.models
}

// appendFlyers keys a lone flyer as the first of several, so that giving it a count leaves its world as it was.
func appendFlyers[Spec any](flyers []world.Flyer[Spec], kind, name string, count *int, spec *Spec, flights []mobility.Model, aircraft *world.Aircraft) []world.Flyer[Spec] {
	for member := range howMany(count) {
		flyers = append(flyers, world.Flyer[Spec]{
			Name: memberName(name, count, member), Group: name, Key: fmt.Sprintf("%s%s-%d", kind, name, member), Spec: spec, Flight: flights[member], Aircraft: aircraft,
		})
	}
	return flyers
}

func (w *wiring) checkArms() {
	for i, arm := range w.Compare {
		if slot := w.wasted(arm); slot != nil {
			w.object(fmt.Sprintf("compare.%d.%s", i, slot.Name), "%s", slot.Unused)
			return
		}
	}
}

func (w *wiring) checkHandovers() {
	if w.Handoff.Conditional() && w.Control.Link.Flawless() {
		w.object("handoff.scheme", "conditional spares a handover its command, and here no command can fail; set control.link: in-band, or give that a loss or a delay")
	}
	fed := func(s entities.StationSpec) bool { return s.Backhaul != nil }
	if w.Handoff.Loses() && len(slices.DeleteFunc(slices.Clone(w.Stations), fed)) < 2 {
		w.object("handoff.data", "has no effect, as all data waits at one station; remove it, or add a station without a backhaul")
	}
}

func (w *wiring) checkPilots() {
	if w.Control.PilotPeriod != 0 && !slices.ContainsFunc(w.Stations, func(s entities.StationSpec) bool { return s.Multiplexes() }) {
		w.object("control.pilot_period", "has no effect, as no station has a digital precoder; remove it, or give a station rf_chains above 1")
	}
}

func (w *wiring) checkBias() {
	if w.Energy.Bias != options.Defaults[score.Energy]().Bias && !slices.ContainsFunc(w.Surfaces, func(s world.SurfaceSpec) bool { return s.Mode == world.Active }) {
		w.object("energy.bias", "has no effect, as no surface amplifies; remove it, or give a surface mode: active")
	}
}
