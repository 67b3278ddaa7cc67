package score

import (
	"math"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
)

// truth is a terminal as only the oracle, and the labelling of examples, may see it.
type truth terminalScore

// Truth implements [control.Observer].
func (k *Scorer) Truth(terminal int) oracle.Truth { return (*truth)(&k.scores[terminal]) }

// Prospect implements [oracle.Truth].
func (t *truth) Prospect(route int) oracle.Prospect {
	k := t.scorer
	r, now := k.world.Routes[route], k.Clock.Now()
	beam, climbed := policies.Beam{Route: route}, false
	if rays := t.Terminal.Channel(r.Last.Node, now); rays.Rays() == 0 || !t.Terminal.MayUse(r) {
		return oracle.Prospect{Beam: beam}
	}
	switch ray := loneRay(t.Terminal, r, now); {
	case r.Precoded:
	case ray != nil:
		beam.Index, beam.Focus = r.NearestBeam(ray, now), ray.Range
	default:
		beam, _ = k.search.BestBeam(t.Terminal, r, now)
		climbed = true
	}
	prospect := t.prospectOf(r, beam, now)
	if prospect.SNR > 0 && squints(k.world.Radio, r, beam, now) {
		prospect = t.widen(r, prospect, now)
	}
	if turns := k.mac.TurnsOf(r); turns != nil && prospect.Efficiency > 0 {
		const least = 1e-6 // of the efficiency: a route that costs others more than it gains still beats none
		cost, share := turns.Cost(t.Account, r, prospect.Efficiency)
		net := prospect.Efficiency - cost
		prospect.Alone, prospect.InTurns = t.endToEnd(r, prospect.Efficiency), t.endToEnd(r, (1-share)*prospect.Efficiency)
		prospect.Efficiency, prospect.Burdens = max(least*prospect.Efficiency, net), net < 0
	}
	prospect.Climbed, prospect.Efficiency = climbed, t.endToEnd(r, prospect.Efficiency)
	return prospect
}

// MayExceed implements [oracle.Truth].
func (t *truth) MayExceed(route int, efficiency float64) bool {
	k := t.scorer
	r, now := k.world.Routes[route], k.Clock.Now()
	exceeds := func(snr float64) bool {
		return snr >= k.search.QOut && t.endToEnd(r, k.search.FlatEfficiency(snr)) > efficiency
	}
	if k.world.Radio.BoundByFreeSpace() && !exceeds(r.OpenCeiling(t.Terminal, now)) {
		return false
	}
	return exceeds(r.Ceiling(t.Terminal, now))
}

// endToEnd returns what a route's efficiency comes to past any relays, for each unit of airtime that the terminal
// would own on a route of the first station. Each relay's time is split between its two hops, and among its terminals.
func (t *truth) endToEnd(r *world.Route, efficiency float64) float64 {
	if r.Station.Donor == nil || t.Terminal.Relay != nil || efficiency == 0 {
		return efficiency
	}
	k, root := t.scorer, r.Station.Root().Index
	// The loads are those that each route would bring, so that the serving one has no bearing on the choice.
	k.loads = t.LoadsIn(k.loads[:0], k.mac.Cells[root])
	direct, carried := k.loads[root], math.Inf(1)
	k.loads = t.LoadsIn(k.loads[:0], k.mac.Cells[r.Station.Index])
	for s := r.Station; s.Donor != nil; s = s.Donor {
		backhaul := k.mac.Cells[s.Index].Backhaul().Efficiency
		carried, efficiency = min(carried, 1/(1/efficiency+1/backhaul)/k.loads[s.Index]), backhaul
	}
	return direct * min(carried, efficiency/k.loads[root])
}

func (t *truth) prospectOf(r *world.Route, beam policies.Beam, now sim.Time) oracle.Prospect {
	snr, efficiency := t.scorer.search.Try(t.Terminal, r, beam, now)
	return oracle.Prospect{Beam: beam, SNR: snr, Efficiency: efficiency}
}

// squints reports whether a beam swings so far across the band that the one nearest a ray may not carry the most.
func squints(radio *world.Radio, r *world.Route, beam policies.Beam, now sim.Time) bool {
	const harmless = 0.75 // beamwidths
	panel, relativeBand := r.Last, float64(radio.Bandwidth/radio.Carrier)
	if !radio.Squint || panel.Array.TrueTimeDelay || r.Precoded || 2*relativeBand <= harmless*min(panel.BeamwidthU, panel.BeamwidthV) {
		return false
	}
	c := link.ConfigOf(r, beam, now)
	return math.Hypot((c.Outgoing.U+c.Incident.U)/panel.BeamwidthU, (c.Outgoing.V+c.Incident.V)/panel.BeamwidthV)*relativeBand > harmless
}

// widening is the outcome of a search among squinting beams, which holds until the ray moves to another beam.
type widening struct {
	nearest int
	beam    policies.Beam
	until   sim.Time
}

// widen climbs to the beam that carries the most at each width, and goes wider until two widths in a row gain nothing.
func (t *truth) widen(r *world.Route, start oracle.Prospect, now sim.Time) oracle.Prospect {
	const holdsFor, withinReach = 10 * sim.Millisecond, 0.8
	if last := t.widenings[r.Index]; last.nearest == start.Beam.Index && now < last.until {
		if last.beam.Focus = start.Beam.Focus; last.beam != start.Beam {
			if found := t.prospectOf(r, last.beam, now); found.Beats(start) {
				return found
			}
		}
		return start
	}
	u, v := r.Last.Codebooks[0].Cosines(start.Beam.Index)
	best, idle := t.climb(r, start, now), 0
	for level := 1; level < len(r.Last.Codebooks) && idle < 2; level++ {
		found := t.prospectOf(r, policies.Beam{Route: r.Index, Index: r.Last.Codebooks[level].Nearest(u, v), Level: level, Focus: start.Beam.Focus}, now)
		if found.Efficiency > withinReach*best.Efficiency {
			found = t.climb(r, found, now)
		}
		if idle++; found.Beats(best) {
			best, idle = found, 0
		}
	}
	if t.widenings == nil {
		t.widenings = map[int]widening{}
	}
	t.widenings[r.Index] = widening{nearest: start.Beam.Index, beam: best.Beam, until: now + holdsFor}
	return best
}

// climb moves to the best of the eight neighbouring beams until none is better.
func (t *truth) climb(r *world.Route, best oracle.Prospect, now sim.Time) oracle.Prospect {
	codebook := &r.Last.Codebooks[best.Beam.Level]
	for from := -1; from != best.Beam.Index; {
		beam := best.Beam
		from = beam.Index
		column, row := codebook.Cell(from)
		for step := range 9 {
			var exists bool
			if beam.Index, exists = codebook.Index(column+step%3-1, row+step/3-1); exists && beam.Index != from {
				if other := t.prospectOf(r, beam, now); other.Beats(best) {
					best = other
				}
			}
		}
	}
	return best
}
