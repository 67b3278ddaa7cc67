package replay

import (
	"strings"

	"github.com/skybeam-sim/skybeam/traces"
)

// Handoff is a change of route.
type Handoff struct {
	Drone    string   `json:"drone"`
	Start    Seconds  `json:"start_s"`
	From     string   `json:"from"`
	To       string   `json:"to"`
	Outcome  string   `json:"outcome"`    // completed, failed or pending
	Duration *Seconds `json:"duration_s"` // nil while it is pending
	PingPong bool     `json:"ping_pong"`
}

const pending = "pending"

// outcomeOf names how a record ends a handoff.
func outcomeOf(kind traces.Kind) string { return strings.TrimPrefix(kind.String(), "handoff_") }

type handoffList struct {
	cast     *traces.Cast
	handoffs []Handoff
	last     map[int]int // by drone, a place in handoffs
}

func newHandoffList(cast *traces.Cast) *handoffList {
	return &handoffList{cast: cast, handoffs: []Handoff{}, last: map[int]int{}}
}

func (*handoffList) Sample(*traces.Sample) {}

func (l *handoffList) Event(e *traces.Event) {
	place, started := l.last[e.Drone]
	switch {
	case e.Kind == traces.HandoffStarted:
		l.last[e.Drone] = len(l.handoffs)
		l.handoffs = append(l.handoffs, Handoff{
			Drone: l.cast.Drones[e.Drone], Start: Seconds(e.At), From: l.cast.Routes[e.From], To: l.cast.Routes[e.Route], Outcome: pending,
		})
	case !started:
	case e.Kind == traces.HandoffCompleted || e.Kind == traces.HandoffFailed:
		h := &l.handoffs[place]
		h.Outcome, h.Duration = outcomeOf(e.Kind), new(Seconds(e.At)-h.Start)
	case e.Kind == traces.PingPong:
		l.handoffs[place].PingPong = true
	}
}
