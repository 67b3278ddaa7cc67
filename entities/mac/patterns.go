package mac

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
)

// newLines gives each face of a surface a line of turns. The faces that a chain joins share one.
func (m *MAC) newLines(spared Switching) {
	w := m.medium.World
	joined := map[*world.Panel]*world.Panel{}
	head := func(face *world.Panel) *world.Panel {
		for joined[face] != nil {
			face = joined[face]
		}
		return face
	}
	for _, r := range w.Routes {
		for _, s := range passed(r) {
			for i := range s.Panels {
				if a, b := head(&s.Panels[i]), head(r.Last); a != b {
					joined[a] = b
				}
			}
		}
	}
	lines := map[*world.Panel]*Turns{}
	m.turnsOf, m.passing = make([]*Turns, len(w.Routes)), make([]world.Passing, len(w.Nodes))
	for _, r := range w.Routes {
		if r.Surface == nil {
			continue
		}
		face := head(r.Last)
		if lines[face] == nil {
			lines[face] = m.newTurns(spared)
			m.Turns = append(m.Turns, lines[face])
		}
		m.turnsOf[r.Index] = lines[face]
	}
}

// TurnsOf returns the turns on a route's surfaces, or nil for a direct route.
func (m *MAC) TurnsOf(r *world.Route) *Turns { return m.turnsOf[r.Index] }

// passed returns the surfaces of a route before its last.
func passed(r *world.Route) []*world.Surface { return r.Surfaces[:max(0, len(r.Surfaces)-1)] }

// switching appends the surfaces that must switch for a new beam of a route: its last, and those that don't yet pass the wave on.
func (m *MAC) switching(dst []*world.Surface, r *world.Route, chain *world.ChainPattern) []*world.Surface {
	for i, s := range passed(r) {
		if m.passing[s.Index] != chain[i] {
			dst = append(dst, s)
		}
	}
	return append(dst, r.Surface)
}

// setPatterns is switching, and notes what the surfaces then hold.
func (m *MAC) setPatterns(dst []*world.Surface, r *world.Route, chain *world.ChainPattern) []*world.Surface {
	dst = m.switching(dst, r, chain)
	for i, s := range passed(r) {
		m.passing[s.Index] = chain[i]
	}
	m.passing[r.Surface.Index] = world.Passing{}
	return dst
}

// slowest returns the one of some surfaces that takes longest to switch, which they do at once.
func slowest(surfaces ...*world.Surface) *world.Surface {
	return slices.MaxFunc(surfaces, func(a, b *world.Surface) int { return int(a.Spec.SwitchTime - b.Spec.SwitchTime) })
}

// SwitchTime returns how long a route's surfaces would take to set a new beam.
func (a *Account) SwitchTime(r *world.Route) sim.Time {
	if r.Surface == nil {
		return 0
	}
	return slowest(a.mac.switching(make([]*world.Surface, 0, world.MaxChain), r, r.ChainPattern(a.mac.clock.Now()))...).Spec.SwitchTime
}

// patternWatts returns what a route's surfaces draw while they hold its patterns.
func (m *MAC) patternWatts(r *world.Route) (watts float64) {
	for _, s := range r.Surfaces {
		if !s.Grounded(m.clock.Now() - 1) { // time is booked at its end, which may be the battery's
			watts += m.surfaceWatts[s.Index-len(m.Cells)]
		}
	}
	return watts
}
