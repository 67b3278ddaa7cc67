package external

import (
	"errors"
	"fmt"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/policies/track"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// guidedLink is track, with a program as its handoff rule.
type guidedLink struct {
	pursuit.Policy
	peer    Peer
	source  *source
	motions motions
	err     error // the first; the program is asked nothing after it
}

func newGuidedLink(peer Peer, from *source) policies.Link {
	l := &guidedLink{peer: peer, source: from, motions: motionsOf(from.site)}
	l.Policy = pursuit.NewPolicy(from.site, func(p *pursuit.Pursuer) pursuit.Guide { return &guide{track.Guide{Pursuer: p}, l} })
	return l
}

func (l *guidedLink) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	return errors.Join(l.Policy.Decide(observations, decisions), l.err)
}

type guide struct {
	track.Guide
	link *guidedLink
}

type guideCall struct {
	Call     string     `json:"call"`
	Drone    int        `json:"drone"`
	Now      sim.Time   `json:"now_ps"`
	Serving  int        `json:"serving"`
	Share    float64    `json:"share"`
	Position geo.Point  `json:"position"`
	Velocity geo.Point  `json:"velocity"`
	Contacts []contact  `json:"contacts"`
	Budgets  []*float64 `json:"budgets_db"`
	Moved    []move     `json:"moved,omitempty"`
}

type contact struct {
	Wanted bool     `json:"wanted"`
	Locked bool     `json:"locked"`
	Weak   bool     `json:"weak"`
	SNR    *float64 `json:"snr_db"`
	Level  *float64 `json:"level_db"`
}

type guideAnswer struct {
	Wanted     []bool  `json:"wanted"`
	Route      *int    `json:"route"`
	Operations float64 `json:"operations"`
	question
}

func (a *guideAnswer) answered() bool { return a.Wanted != nil || a.Route != nil }

// ask has take use the answer to a call, unless the program has failed.
func (g *guide) ask(call string, take func(*guideAnswer) error) {
	l := g.link
	if l.err != nil {
		return
	}
	message := guideCall{
		Call: call, Drone: g.Drone, Now: g.Now, Serving: g.Serving, Share: g.Share,
		Position: pointOf(g.Position()), Velocity: pointOf(g.Motion.Velocity), Moved: l.motions.follow(g.Site),
	}
	for route, c := range g.Contacts {
		message.Contacts = append(message.Contacts, contact{c.Wanted, c.Locked, c.Weak, finite(c.SNR), finite(c.Level)})
		message.Budgets = append(message.Budgets, finite(g.Site.Routes[route].Budget(g.Drone, g.Position())))
	}
	answer, err := exchange[guideAnswer](l.peer, message, l.source)
	if err == nil {
		g.Operations += answer.Operations
		err = errors.Join(policies.Cost{Operations: answer.Operations}.Check(), take(answer))
	}
	if err != nil {
		l.err = fmt.Errorf("for drone %q: %w", g.Site.Drones[g.Drone].Name, err)
	}
}

func (g *guide) Survey() {
	g.ask("survey", func(answer *guideAnswer) error {
		if len(answer.Wanted) != len(g.Contacts) || answer.Route != nil {
			return fmt.Errorf("didn't answer survey with wanted alone, for each of %d routes", len(g.Contacts))
		}
		for route, wanted := range answer.Wanted {
			g.Contacts[route].Wanted = wanted
		}
		return nil
	})
}

func (g *guide) Choose() int {
	chosen := g.Serving
	g.ask("choose", func(answer *guideAnswer) error {
		switch route := answer.Route; {
		case route == nil || answer.Wanted != nil:
			return errors.New("didn't answer choose with a route alone")
		case *route < 0 || *route >= len(g.Contacts) || !g.Contacts[*route].Locked:
			return fmt.Errorf("chose route %d; choose one whose contact is locked", *route)
		}
		chosen = *answer.Route
		return nil
	})
	return chosen
}
