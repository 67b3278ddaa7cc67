package report

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// mergeable is a record that can take in the one after it.
type mergeable[T any] interface {
	begins() sim.Time
	with(next T) T
}

// series keeps records as they are until they outgrow its room. From then on
// the run is cut into that many slots, and those that begin in one slot are merged.
type series[T mergeable[T]] struct {
	items  []T
	room   int
	slot   sim.Time
	merged bool
}

func newSeries[T mergeable[T]](room int, duration sim.Time) series[T] {
	room = max(1, room)
	return series[T]{room: room, slot: duration/sim.Time(room) + 1}
}

// add takes a record that begins no sooner than those before it.
func (s *series[T]) add(item T) {
	if !s.merged && len(s.items) == s.room {
		exact := s.items
		s.items, s.merged = exact[:0], true
		for _, earlier := range exact {
			s.add(earlier)
		}
	}
	if last := len(s.items) - 1; s.merged && last >= 0 && s.items[last].begins()/s.slot == item.begins()/s.slot {
		s.items[last] = s.items[last].with(item)
		return
	}
	s.items = append(s.items, item)
}

// stretch is a drone's link over one sample or several.
type stretch struct {
	start, end     sim.Time
	route          int
	lead           sim.Time // of route over the others: a vote that finds any route held for most of the time
	lost, shadowed sim.Time
	snr, best      float64 // dB·s over the connected time
	bestWhenLost   float64 // the highest
	least          float64 // while connected
}

// stretchOf takes both SNRs from the sample's first instant, so that like is held against like.
func stretchOf(s *traces.Sample) stretch {
	length := s.End - s.Start
	next := stretch{start: s.Start, end: s.End, route: s.Route, lead: length, least: math.Inf(1), bestWhenLost: math.Inf(-1)}
	if s.Shadowed {
		next.shadowed = length
	}
	if s.Cause == traces.Connected {
		next.snr, next.best, next.least = s.ServingSNR*length.Seconds(), s.BestSNR*length.Seconds(), min(s.ServingSNR, s.SNR)
	} else {
		next.lost, next.bestWhenLost = length, s.BestSNR
	}
	return next
}

func (s stretch) begins() sim.Time { return s.start }

func (s stretch) with(next stretch) stretch {
	if next.route == s.route {
		s.lead += next.lead
	} else if s.lead -= next.lead; s.lead < 0 {
		s.route, s.lead = next.route, -s.lead
	}
	s.end, s.lost, s.shadowed = next.end, s.lost+next.lost, s.shadowed+next.shadowed
	s.snr, s.best = s.snr+next.snr, s.best+next.best
	s.least, s.bestWhenLost = min(s.least, next.least), max(s.bestWhenLost, next.bestWhenLost)
	return s
}

// outage is an unbroken time with no usable link, whatever its causes, or several such.
type outage struct {
	start, end sim.Time
	count      int
	order      int // a decimal digit for each cause, in the order in which they first appear
	lost       [len(traces.CauseNames)]sim.Time
}

func (o *outage) lose(cause traces.Cause, time sim.Time) {
	if o.lost[cause] == 0 {
		o.order = 10*o.order + int(cause)
	}
	o.lost[cause] += time
}

func (o outage) begins() sim.Time { return o.start }

func (o outage) with(next outage) outage {
	o.end, o.count = next.end, o.count+next.count
	for place := 1_000_000; place > 0; place /= 10 {
		if cause := next.order / place % 10; cause > 0 {
			o.lose(traces.Cause(cause), next.lost[cause])
		}
	}
	return o
}

// handoff is one, or several with the first one's routes.
type handoff struct {
	start, end               sim.Time
	from, route              int
	count, completed, failed int // the rest are pending
}

func (h handoff) begins() sim.Time { return h.start }

func (h handoff) with(next handoff) handoff {
	h.count, h.completed, h.failed = h.count+next.count, h.completed+next.completed, h.failed+next.failed
	return h
}

// lateness is the frames or commands that were late or lost in one sample or several.
type lateness struct {
	start, end sim.Time
	count      float64
}

func (l lateness) begins() sim.Time { return l.start }

func (l lateness) with(next lateness) lateness {
	return lateness{l.start, next.end, l.count + next.count}
}
