package scenarios

import (
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// UnpackScenery is [UnpackWorld] for a world whose logs or city file are now refused. It gives
// what a recorded run can be drawn in, and is not for flying: no log is read, nor a city file unless asked.
func UnpackScenery(world *traces.Part, source, folder string, readCity bool) (*Scenario, error) {
	s := &Scenario{recorded: true}
	var err error
	if s.document, err = unpack(world, source, folder, &s.Keys); err != nil {
		return nil, err
	}
	height := 1e4
	park := func(flight *mobility.Config) {
		if _, isLog := (*flight).(*mobility.Log); isLog {
			*flight = mobility.Fixed{Position: geo.Place{Point: geo.Point{0, 0, height}}}
			height++ // no two radios may share a point
		}
	}
	for i := range s.Drones {
		park(&s.Drones[i].Mobility.Config)
	}
	for i := range s.Users {
		park(&s.Users[i].Mobility.Config)
	}
	for _, p := range s.platforms() {
		if p.Mobility != nil {
			park(&p.Mobility.Config)
		}
	}
	for i := range s.Blockers {
		park(&s.Blockers[i].Mobility.Config)
	}
	if s.City.Recorded = true; !readCity {
		s.City.File = ""
	}
	return s, s.wire(new(shelf))
}
