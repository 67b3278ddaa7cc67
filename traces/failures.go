package traces

import "github.com/skybeam-sim/skybeam/sim"

// failureTally sorts a drone's link failures by what its handovers had to do with them, as TS 38.300, 15.5.2.2 does.
type failureTally struct {
	tooLate, tooEarly, wrongCell int

	connectedUntil sim.Time
	handedOverAt   sim.Time
	source         int  // the route that the last handover left
	handedOver     bool // since the last failure

	failed      bool // and not yet connected again
	failedRoute int
	justAfter   bool // a handover
}

// recentHandover is how soon after a handover a link must be lost for that to be blamed.
const recentHandover = sim.Second

func (f *failureTally) follow(e *Event) {
	switch {
	case f.failed:
	case e.Kind == HandoffStarted:
		f.handedOver, f.handedOverAt, f.source = true, e.At, e.From
	case e.Kind == LinkFailure:
		f.failed, f.failedRoute, f.justAfter, f.handedOver = true, e.Route, f.handedOver && f.connectedUntil-f.handedOverAt <= recentHandover, false
	}
}

// reconnect takes a sample with a usable link, whose route settles the last failure.
func (f *failureTally) reconnect(s *Sample) {
	switch {
	case !f.failed || s.Route == f.failedRoute:
	case !f.justAfter:
		f.tooLate++
	case s.Route == f.source:
		f.tooEarly++
	default:
		f.wrongCell++
	}
	f.failed, f.connectedUntil = false, s.End
}
