package mac

import (
	"cmp"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
)

// Switching is what a controller is spared of a surface's switching. The zero value spares it nothing.
type Switching struct {
	FreeBeams bool // a new beam takes no time, though a new turn does
	// LongestTurn, unless 0, cuts turns to that length, at the same cost in airtime.
	LongestTurn sim.Time
}

// Turns is the line at a surface, or at a chain of them. It holds one pattern at a time, so its users take turns.
type Turns struct {
	mac         *MAC
	freeBeams   bool
	longestTurn sim.Time

	users      []*Account   // in order of turn; the first one's pattern is set
	holder     *world.Route // whose patterns were last set for a user
	held       *world.ChainPattern
	turnLength sim.Time
	turnSwitch sim.Time // what the switch to the next turn takes
	fullSwitch sim.Time // and what it would, were no turn cut short
	switching  bool
	switched   *sim.Timer
	turnOver   *sim.Timer
}

// shortestTurn keeps a fast surface from flooding the run with events.
const shortestTurn = 2 * sim.Millisecond

func (m *MAC) newTurns(spared Switching) *Turns {
	t := &Turns{mac: m, freeBeams: spared.FreeBeams, longestTurn: cmp.Or(spared.LongestTurn, sim.Never)}
	t.switched = sim.NewTimer(m.clock, func() {
		t.users[0].advance()
		t.switching = false
		t.users[0].Cell().demandChanged()
	})
	t.turnOver = sim.NewTimer(m.clock, t.next)
	return t
}

// hold books a span of a user's time. It returns the seconds of airtime that
// the user may save up, and those for which the surface carried its pattern.
func (t *Turns) hold(a *Account, span float64) (mayKeep, maySend float64) {
	if t.users[0] == a {
		a.usage.SurfaceJoules += span * t.mac.patternWatts(a.Route)
	}
	if t.carries(a) {
		return t.mostSaved(), span
	}
	return t.mostSaved(), 0
}

func (t *Turns) carries(a *Account) bool { return t.users[0] == a && !t.switching }

// mostSaved returns the seconds of airtime that a turn can use up.
func (t *Turns) mostSaved() float64 { return (t.turnLength + t.turnSwitch).Seconds() }

// pace returns the slowest surface that must switch between the turns of the users and of one on a route.
// While all take one route, the surfaces before its last keep their patterns.
func (t *Turns) pace(r *world.Route) *world.SurfaceSpec {
	pace := r.Surface
	for _, user := range t.users {
		if user.Route != r {
			pace = slowest(pace, slowest(r.Surfaces...), slowest(user.Route.Surfaces...))
		}
	}
	return pace.Spec
}

// turnFor returns the length of a turn in which, over a round, users that
// own so much airtime together each earn Dwell switch times beside their switch.
func turnFor(spec *world.SurfaceSpec, owned float64) sim.Time {
	return max(shortestTurn, sim.Seconds((spec.Dwell+1)*spec.SwitchTime.Seconds()/min(1, owned))-spec.SwitchTime)
}

// Users returns the number of terminals in line.
func (t *Turns) Users() int { return len(t.users) }

// Cost returns the b/s/Hz that taking turns would cost a terminal with that efficiency on a route, and the share
// of its bits that each of several users loses. A second user brings the turns on the first as well, and is charged for both.
func (t *Turns) Cost(a *Account, r *world.Route, efficiency float64) (cost, share float64) {
	owned, others, lone := a.owned, 0, 0.0
	for _, user := range t.users {
		if user != a {
			owned, others, lone = owned+user.owned, others+1, user.Efficiency
		}
	}
	switch others {
	case 0:
		efficiency = 0
	case 1:
		efficiency += lone
	}
	pace := t.pace(r)
	round := min(1, owned) * (turnFor(pace, owned) + pace.SwitchTime).Seconds()
	return efficiency * pace.SwitchTime.Seconds() / round, pace.SwitchTime.Seconds() / round
}

// Overbooked reports whether the users, of several stations, own more airtime than the surface has.
func (t *Turns) Overbooked() bool {
	return slices.ContainsFunc(t.users, func(a *Account) bool { return a.Cell() != t.users[0].Cell() }) &&
		slices.ContainsFunc(t.users, func(a *Account) bool { return a.owned*float64(len(t.users)) > 1+1e-9 })
}

// join puts a terminal last in line.
func (t *Turns) join(a *Account) {
	t.users = append(t.users, a)
	switch len(t.users) {
	case 1:
		if t.turnLength == 0 {
			t.turnSwitch = a.Route.Surface.Spec.SwitchTime
		}
		t.newBeam(a)
	case 2:
		t.start()
	}
}

// leave takes a terminal out of line.
func (t *Turns) leave(a *Account) {
	place := slices.Index(t.users, a)
	if place == 0 && len(t.users) > 1 {
		t.next()
		place = len(t.users) - 1
	}
	t.users = slices.Delete(t.users, place, place+1)
	if len(t.users) < 2 {
		t.turnOver.Stop()
	}
	if len(t.users) == 0 {
		t.switched.Stop()
		t.switching = false
	}
}

func (t *Turns) next() {
	done, next := t.users[0], t.users[1]
	done.advance()
	next.advance()
	copy(t.users, t.users[1:])
	t.users[len(t.users)-1] = done
	t.start()
	t.reconfigure(next, t.turnSwitch, t.fullSwitch)
	done.Cell().demandChanged()
	next.Cell().demandChanged()
}

func (t *Turns) start() {
	owned := 0.0
	for _, user := range t.users {
		owned += user.owned
	}
	pace := t.pace(t.users[0].Route)
	t.turnLength, t.turnSwitch, t.fullSwitch = turnFor(pace, owned), pace.SwitchTime, pace.SwitchTime
	if t.turnLength > t.longestTurn {
		t.turnLength, t.turnSwitch = t.longestTurn, sim.Time(float64(t.turnSwitch)*float64(t.longestTurn)/float64(t.turnLength))
	}
	t.turnOver.Set(t.turnSwitch + t.turnLength)
}

// newBeam sets a new beam of the terminal whose turn it is.
func (t *Turns) newBeam(a *Account) {
	if t.freeBeams {
		t.reconfigure(a, 0, 1)
	} else {
		t.reconfigure(a, 1, 1)
	}
}

// reconfigure sets the patterns of the terminal whose turn it is, in that part of a whole of their switch times.
func (t *Turns) reconfigure(a *Account, part, whole sim.Time) {
	t.holder, t.held = a.Route, a.Config.Chain
	surfaces := t.mac.setPatterns(make([]*world.Surface, 0, world.MaxChain), t.holder, t.held)
	switchTime := func(s *world.Surface) sim.Time {
		if part == whole {
			return s.Spec.SwitchTime
		}
		return sim.Time(float64(s.Spec.SwitchTime) / float64(whole) * float64(part))
	}
	takes := switchTime(slowest(surfaces...))
	a.charge(takes.Seconds(), len(surfaces))
	for i := 0; t.mac.OnSwitch != nil && i < len(surfaces); i++ {
		t.mac.OnSwitch(surfaces[i], a.Terminal.Index, switchTime(surfaces[i]))
	}
	if a.displaced == t {
		a.displaced = nil
	}
	if takes > 0 {
		t.switching = true
		t.switched.Set(takes)
	}
}
