package traces

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
)

// Window is a [Sink] that passes on a stretch of a run, which includes its start but not its end.
//
// A record that straddles an end is cut there. Its times stay exact, and so do
// outage, shadow and distance. What it sums up (bits, energy, airtime, counts)
// is shared out in proportion to time. A handoff belongs to the window in which it starts.
type Window struct {
	from, to sim.Time
	drone    int
	sink     Sink

	opened     bool
	legs       []Event // each flyer's last before the start
	legPlaces  map[flyer]int
	queued     map[int]float64 // by drone, at the end of its last sample
	handingOff map[int]bool
}

type flyer struct {
	kind          Kind
	drone, anchor int
}

// NewWindow returns a window that passes one drone to a sink, or all for [NoDrone].
func NewWindow(from, to sim.Time, drone int, sink Sink) *Window {
	return &Window{
		from: from, to: to, drone: drone, sink: sink,
		legPlaces: map[flyer]int{}, queued: map[int]float64{}, handingOff: map[int]bool{},
	}
}

func (w *Window) hides(drone int) bool {
	return w.drone != NoDrone && drone != NoDrone && drone != w.drone
}

// open passes on the legs that are under way at the start. All have come before any record that reaches past it.
func (w *Window) open() {
	if w.opened {
		return
	}
	w.opened = true
	for i := range w.legs {
		leg := &w.legs[i]
		leg.Position, leg.At = r3.Add(leg.Position, r3.Scale((w.from-leg.At).Seconds(), leg.Velocity)), w.from
		w.sink.Event(leg)
	}
}

// Sample implements [Sink].
func (w *Window) Sample(s *Sample) {
	if w.hides(s.Drone) {
		return
	}
	queued := w.queued[s.Drone]
	w.queued[s.Drone] = s.Queued
	if s.End <= w.from || s.Start >= w.to {
		return
	}
	w.open()
	if s.Start < w.from || s.End > w.to {
		s = s.cut(max(s.Start, w.from), min(s.End, w.to), queued)
	}
	w.sink.Sample(s)
}

// cut returns a part of a sample, at whose start so many bits were queued.
func (s Sample) cut(start, end sim.Time, queued float64) *Sample {
	before, through := float64(start-s.Start)/float64(s.End-s.Start), float64(end-s.Start)/float64(s.End-s.Start)
	for _, sum := range []*float64{
		&s.Airtime, &s.Overhead, &s.Offered, &s.Delivered, &s.Dropped, &s.BeamSpans, &s.ChannelSpans,
	} {
		*sum *= through - before
	}
	for component := range s.Energy {
		s.Energy[component] *= through - before
	}
	// Rounded so that the counts of adjoining windows add up, and each mean latency stays as it was.
	share := func(count *int) float64 {
		whole := float64(*count)
		*count = int(math.Round(whole*through) - math.Round(whole*before))
		return float64(*count) / max(1, whole)
	}
	s.DecisionLatency *= share(&s.Decisions)
	s.PrecodingLatency *= share(&s.Precodings)
	for _, count := range []*int{&s.Reconfigurations, &s.Evaluations, &s.BestBeams, &s.OtherBeams, &s.Blocks, &s.BlockErrors} {
		share(count)
	}
	if end < s.End {
		s.Queued = queued + through*(s.Queued-queued)
	}
	if start > s.Start {
		s.Snapshot = Snapshot{}
	}
	s.Start, s.End = start, end
	return &s
}

// Event implements [Sink].
func (w *Window) Event(e *Event) {
	switch {
	case w.hides(e.Drone) || e.At >= w.to:
	case e.At <= w.from && (e.Kind.IsLeg() || e.Kind == Facing):
		w.hold(e)
	case e.Kind.Lasts() && e.Kind != SurfaceSwitch && e.Until > e.At:
		w.passStretch(*e)
	case e.At >= w.from && w.owns(e):
		if e.At > w.from {
			w.open()
		}
		w.sink.Event(e)
	}
}

func (w *Window) hold(leg *Event) {
	key := flyer{leg.Kind, leg.Drone, leg.Node}
	if place, held := w.legPlaces[key]; held {
		w.legs[place] = *leg
		return
	}
	w.legPlaces[key], w.legs = len(w.legs), append(w.legs, *leg)
}

func (w *Window) passStretch(e Event) {
	if start, end := max(e.At, w.from), min(e.Until, w.to); start < end {
		share := float64(end-start) / float64(e.Until-e.At)
		if e.Value *= share; e.Traffic != nil {
			e.Traffic = new(*e.Traffic)
			for _, sum := range e.Traffic.sums() {
				*sum *= share
			}
		}
		e.At, e.Until = start, end
		w.sink.Event(&e)
	}
}

// owns reports whether an event inside the window is not the end of a handoff that started before it.
func (w *Window) owns(e *Event) bool {
	if e.Kind == HandoffStarted {
		w.handingOff[e.Drone] = true
	}
	return e.Kind != HandoffCompleted && e.Kind != HandoffFailed || w.handingOff[e.Drone]
}
