package scenarios

import (
	"fmt"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// eachFlight visits the mobility of the drones and users, then of the stations and surfaces, then of the blockers.
func (k *Keys) eachFlight(visit func(key string, config mobility.Config)) {
	k.eachTerminal(func(key string, spec *entities.DroneSpec) { visit(key+".mobility", spec.Mobility.Config) })
	for _, p := range k.platforms() {
		if p.Mobility != nil {
			visit(p.flightKey(), p.Mobility.Config)
		}
	}
	for i := range k.Blockers {
		visit(fmt.Sprintf("blockers.%d.mobility", i), k.Blockers[i].Mobility.Config)
	}
}

// eachPlace visits the positions of the stations, then of the surfaces, then those within flights.
func (k *Keys) eachPlace(visit func(key string, place *geo.Place)) {
	for _, p := range k.platforms() {
		if p.Position != nil {
			visit(p.flightKey(), p.Position)
		}
	}
	k.eachFlight(func(key string, config mobility.Config) {
		if placed, hasPlaces := config.(mobility.Placed); hasPlaces {
			placed.Locate(func(place *geo.Place) { visit(key, place) })
		}
	})
}

// locate turns every latitude and longitude among the keys into metres, and reports whether it could.
func (w *wiring) locate(loaded *shelf) bool {
	var first *geo.Origin
	w.eachPlace(func(_ string, place *geo.Place) {
		if first == nil && place.Geodetic() {
			first = &geo.Origin{Lat: *place.Lat, Lon: *place.Lon}
		}
	})
	if first == nil {
		return true
	}
	origin, err := w.findOrigin(loaded, first)
	if err != nil {
		w.report("city", err)
		return false
	}
	faults := len(w.faults)
	w.eachPlace(func(key string, place *geo.Place) {
		if place.Geodetic() {
			w.report(key, place.Locate(*origin))
		}
	})
	return len(w.faults) == faults
}

// findOrigin returns the given origin, else the city's centre, else the first
// log's first fix, else the first position. It writes either of the last two
// into the keys, which would otherwise lose it once they are all metres.
func (w *wiring) findOrigin(loaded *shelf, firstPosition *geo.Origin) (*geo.Origin, error) {
	if w.City.Origin != nil {
		return w.City.Origin, nil
	}
	if w.City.File != "" {
		mapped := w.City
		mapped.Generate = nil // which has yet to learn what to leave clear
		ground, err := loaded.ground(&mapped, nil)
		if err != nil {
			return nil, err
		}
		return ground.Origin, nil
	}
	source := "the first log's first fix"
	w.eachFlight(func(_ string, config mobility.Config) {
		if log, isLog := config.(*mobility.Log); isLog && w.City.Origin == nil {
			w.City.Origin = (&mobility.Site{Logs: &w.files}).FirstFix(log)
		}
	})
	if w.City.Origin == nil {
		w.City.Origin, source = firstPosition, "the first position given by latitude and longitude"
	}
	w.Notes = append(w.Notes, fmt.Sprintf("the origin is %s, %.7f, %.7f", source, w.City.Origin.Lat, w.City.Origin.Lon))
	return w.City.Origin, nil
}
