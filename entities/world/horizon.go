package world

import "github.com/skybeam-sim/skybeam/sim"

// Advance brings the nodes and blockers up to an instant. Several goroutines may then
// each look at terminals of their own at that instant, on routes that have had their [Route.Advance].
func (w *World) Advance(now sim.Time) {
	for _, n := range w.Nodes {
		n.State(now)
		for i := range n.Panels {
			n.Panels[i].Facing(now)
			n.Panels[i].Attitude(now)
		}
	}
	for _, blocker := range w.blockers {
		blocker.seek(now)
	}
}

// Horizon returns the time before which the nodes and blockers, as last advanced, keep their
// present legs. It is 0 in a world whose future depends on commands or on batteries.
func (w *World) Horizon() sim.Time {
	if w.batteries || w.commanded {
		return 0
	}
	horizon := sim.Never
	for _, n := range w.Nodes {
		horizon = min(horizon, n.leg.End)
	}
	for _, blocker := range w.blockers {
		horizon = min(horizon, blocker.leg.End)
	}
	return horizon
}

// Infrastructure returns the same nodes and routes with caches of their own, to look at this world's terminals at another time.
func (w *World) Infrastructure() *World {
	twin := New(w.Plan.WithTerminals(), w.Seed)
	twin.environment.Caveat = w.AddCaveat
	return twin
}

// Pointing counts the changes of the terminal's navigation error and trim, by which it points its panels.
func (t *Terminal) Pointing() int { return t.pointing }

// Horizon returns the time before which the terminal keeps its present leg and its navigation error, in a run.
func (t *Terminal) Horizon(now sim.Time) sim.Time {
	t.seek(now)
	return min(t.leg.End, (now/t.Navigation.Interval+1)*t.Navigation.Interval)
}

// SwayPeriod returns the shortest period with which anything sways or drifts, or 0 if that is not known.
func (w *World) SwayPeriod() sim.Time {
	period := sim.Never
	for _, n := range w.Nodes {
		period = min(period, n.swayPeriod())
	}
	for _, t := range w.Terminals {
		period = min(period, t.swayPeriod())
	}
	return period
}

func (b *Body) swayPeriod() sim.Time {
	switch {
	case b.logged != nil:
		return 0
	case b.drift != nil:
		return min(b.shake.Period(), b.drift.unit.Period())
	}
	return b.shake.Period()
}
