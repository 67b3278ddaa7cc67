package pursuit

import (
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Contact is what a drone's probes have shown of one route.
type Contact struct {
	Locked bool // its beam is being followed
	// Weak marks a lock far under the link budget: a sidelobe, or a ray that
	// has come round a corner. It says nothing of where the drone is.
	Weak bool
	// Assumed marks a lock that no probe has shown, of a route that is served by position. Its SNR is what it is thought to be worth.
	Assumed bool
	Wanted  bool // set by the guide: worth finding and following
	Doubted bool // its probes left it unclear where the beam is
	// Imminent is set by the guide for a route that is about to be cut or to clear, so that the moment is not missed by
	// a period. If it serves, it is probed several times a period. If it is wanted, it is searched without rest, and its failures don't count.
	Imminent bool

	failures   int16    // of searches, in a row
	searchedAt sim.Time // when the last search gave up
	*BeamState
}

// BeamState is the part of a [Contact] that is kept only while its route is served, followed
// or searched. All other contacts share one that is zero, so a guide must not write to it.
type BeamState struct {
	SNR   units.DB // at the beam's peak, when last heard
	Level units.DB // the same, smoothed
	// Tracker follows the beam from the readings alone.
	Tracker Estimate

	// Steady counts the rounds that have found the beam since it was last searched for or recovered.
	Steady   int
	Probes   int      // in the last round
	Expected Estimate // when those were ordered
	Fit      Fit      // of the last that were heard
	pointing pointing
	search   search
	recovery recovery
}

// Failures returns how many searches in a row have found no clear main lobe.
func (c *Contact) Failures() int { return int(c.failures) }

// SearchedAt returns when a search last ended without a clear main lobe, or 0 if none has.
func (c *Contact) SearchedAt() sim.Time { return c.searchedAt }

// Recovering reports whether the beam has just slipped, and is being sought nearby.
func (c *Contact) Recovering() bool { return c.recovery.active }

// SearchDue reports whether a search of the route is under way, or none has ended within some time.
func (c *Contact) SearchDue(now, within sim.Time) bool {
	return c.search.active || c.searchedAt == 0 || now-c.searchedAt >= within
}

// statePool hands out the beam states of one run.
type statePool struct {
	idle BeamState
	lock sync.Mutex // for [Concurrent]
	free []*BeamState
}

func (s *statePool) acquire(c *Contact) {
	if c.BeamState != &s.idle {
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if last := len(s.free) - 1; last < 0 {
		c.BeamState = new(BeamState)
	} else {
		c.BeamState, s.free = s.free[last], s.free[:last]
		*c.BeamState = BeamState{search: search{cells: c.search.cells[:0]}}
	}
}

func (s *statePool) release(c *Contact) {
	if c.BeamState != &s.idle {
		s.lock.Lock()
		c.BeamState, s.free = &s.idle, append(s.free, c.BeamState)
		s.lock.Unlock()
	}
}

// weakness is how far under the budget a reading is no longer from a clear main lobe.
const weakness units.DB = 10

// slip is the sudden fall that shows a beam to be sliding off the drone, or into a shadow.
const slip units.DB = 5

// The tracker is an alpha-beta filter. Drones turn sharply, so it trusts readings much.
const (
	spotGain = 0.9
	rateGain = 0.45
	// trackerDoubt is its deviation, in beamwidths.
	trackerDoubt = 0.33
)

// follow moves the tracker to a fitted peak.
func (c *Contact) follow(fit *Fit, period sim.Time) {
	predicted := c.Tracker.SpotAt(fit.At)
	miss := r2.Sub(r2.Add(fit.Nominal, fit.Offset), predicted)
	span := max(fit.At-c.Tracker.At, period).Seconds()
	c.Tracker.At, c.Tracker.Spot = fit.At, r2.Add(predicted, r2.Scale(spotGain, miss))
	c.Tracker.Rate = r2.Add(c.Tracker.Rate, r2.Scale(rateGain/span, miss))
}
