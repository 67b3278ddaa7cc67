package scenarios

import (
	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Standing is what a run that is under way has come to.
type Standing struct {
	Now     sim.Time        `json:"now_ps"`
	Drones  []traces.Totals `json:"drones"`
	Caveats []string        `json:"caveats,omitempty"`
}

// Standing returns the run's totals so far. It changes nothing, so the bits are those of at most a frame ago.
func (f *Flight) Standing() Standing {
	s := Standing{Now: f.clock.Now(), Drones: make([]traces.Totals, f.collector.Drones()), Caveats: f.caveats()}
	for drone := range s.Drones {
		s.Drones[drone] = f.Totals(drone)
	}
	return s
}

// Totals returns one terminal's part of [Flight.Standing].
func (f *Flight) Totals(terminal int) traces.Totals {
	unfinished := f.network.Unfinished(terminal)
	return f.collector.TotalsWith(&unfinished)
}

// FlierTotals returns the same for one of the world's fliers.
func (f *Flight) FlierTotals(flier int) traces.FlierTotals {
	return f.collector.FlierTotals(flier, f.clock.Now())
}

// Network returns the run's layers, which hold the truth.
func (f *Flight) Network() *entities.Network { return f.network }

// Now returns the run's present time.
func (f *Flight) Now() sim.Time { return f.clock.Now() }
