package report

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// How many records of each kind a page has room for. Packed, they come to about 3 MB at worst.
const (
	stretchRoom  = 70_000
	outageRoom   = 30_000
	handoffRoom  = 15_000
	lateRoom     = 8_000
	waypointRoom = 72_000
	// laneRoom bounds one timeline, so that it is quick to draw.
	laneRoom = 5_000
)

// timeline is what happened to one drone's link.
type timeline struct {
	stretches series[stretch]
	outages   series[outage]
	handoffs  series[handoff]
	late      series[lateness]
	open      outage // under way if its count is 1
}

// timelines is the [traces.Sink] that keeps each drone's timeline.
type timelines struct{ drones []timeline }

// newTimelines gives each drone its share of a page that shows so many runs.
func newTimelines(drones, runs int, duration sim.Time) *timelines {
	t, share := &timelines{drones: make([]timeline, drones)}, func(room int) int { return min(laneRoom, room/drones/runs) }
	for i := range t.drones {
		t.drones[i] = timeline{
			stretches: newSeries[stretch](share(stretchRoom), duration),
			outages:   newSeries[outage](share(outageRoom), duration),
			handoffs:  newSeries[handoff](share(handoffRoom), duration),
			late:      newSeries[lateness](share(lateRoom), duration),
		}
	}
	return t
}

// Sample implements [traces.Sink].
func (t *timelines) Sample(s *traces.Sample) {
	line := &t.drones[s.Drone]
	line.stretches.add(stretchOf(s))
	if s.Cause == traces.Connected {
		t.closeOutage(s.Drone)
		return
	}
	if line.open.count == 0 {
		line.open = outage{start: s.Start, count: 1}
	}
	line.open.end = s.End
	line.open.lose(s.Cause, s.End-s.Start)
}

// Event implements [traces.Sink].
func (t *timelines) Event(e *traces.Event) {
	switch e.Kind {
	case traces.HandoffStarted:
		t.drones[e.Drone].handoffs.add(handoff{start: e.At, end: e.At, from: e.From, route: e.Route, count: 1})
	case traces.HandoffCompleted, traces.HandoffFailed:
		t.drones[e.Drone].endHandoff(e)
	case traces.FlowSample:
		if e.Traffic.Late > 0 {
			t.drones[e.Drone].late.add(lateness{e.At, e.Until, e.Traffic.Late})
		}
	default:
	}
}

// endHandoff gives the last one its outcome, unless the event ends one that the timeline doesn't have.
func (line *timeline) endHandoff(e *traces.Event) {
	if len(line.handoffs.items) == 0 {
		return
	}
	switch h := &line.handoffs.items[len(line.handoffs.items)-1]; {
	case h.completed+h.failed == h.count:
	case e.Kind == traces.HandoffFailed:
		h.failed, h.end = h.failed+1, e.At
	default:
		h.completed, h.end = h.completed+1, e.At
	}
}

func (t *timelines) closeOutage(drone int) {
	if line := &t.drones[drone]; line.open.count > 0 {
		line.outages.add(line.open)
		line.open.count = 0
	}
}

// track is one run's timelines, as the page has them.
type track struct {
	Name      string         `json:"name"`
	Timelines []timelineData `json:"timelines"`
}

type timelineData struct {
	Start      float64       `json:"start"` // of the first stretch
	Late       table         `json:"late"`
	Stretches  table         `json:"stretches"`
	Outages    table         `json:"outages"`
	Handoffs   table         `json:"handoffs"`
	Merged     bool          `json:"merged"`
	Throughput traces.Figure `json:"throughput"`
	Outage     traces.Figure `json:"outage"`
}

// finish ends the outages that are under way, and packs the timelines.
func (t *timelines) finish(name string, outcome *traces.Outcome) track {
	packed := track{Name: name}
	for i := range t.drones {
		t.closeOutage(i)
		line := &t.drones[i]
		figure := func(metric string) traces.Figure {
			return traces.Figure(digits(outcome.Terminal(i).Metrics[traces.IndexOf(metric)], 4))
		}
		packed.Timelines = append(packed.Timelines, timelineData{
			Stretches: stretchTable(line.stretches.items), Outages: outageTable(line.outages.items), Handoffs: handoffTable(line.handoffs.items),
			Start: seconds(line.stretches.items[0].start), Late: lateTable(line.late.items),
			Merged: line.stretches.merged, Throughput: figure("throughput_mbps"), Outage: figure("outage_fraction"),
		})
	}
	return packed
}

func stretchTable(stretches []stretch) table {
	connected := func(s *stretch) float64 { return (s.end - s.start - s.lost).Seconds() }
	share := func(part sim.Time, s *stretch) float64 { return digits(float64(part)/float64(s.end-s.start), 2) }
	return table{
		"end":    columnOf(stretches, func(s *stretch) float64 { return seconds(s.end) }),
		"route":  columnOf(stretches, func(s *stretch) float64 { return float64(s.route) }),
		"lost":   columnOf(stretches, func(s *stretch) float64 { return share(s.lost, s) }),
		"shadow": columnOf(stretches, func(s *stretch) float64 { return share(s.shadowed, s) }),
		"snr":    columnOf(stretches, func(s *stretch) float64 { return decimals(s.snr/connected(s), 1) }),
		"least":  columnOf(stretches, func(s *stretch) float64 { return decimals(s.least, 1) }),
		"best": columnOf(stretches, func(s *stretch) float64 {
			if math.IsInf(s.least, 1) {
				return decimals(s.bestWhenLost, 1)
			}
			return decimals(s.best/connected(s), 1)
		}),
	}
}

func outageTable(outages []outage) table {
	columns := table{
		"start":  columnOf(outages, func(o *outage) float64 { return seconds(o.start) }),
		"length": columnOf(outages, func(o *outage) float64 { return decimals((o.end - o.start).Seconds(), 9) }),
		"order":  columnOf(outages, func(o *outage) float64 { return float64(o.order) }),
		"count":  columnOf(outages, func(o *outage) float64 { return float64(o.count) }),
	}
	for cause := int(traces.NoPath); cause < len(traces.CauseNames); cause++ {
		columns[traces.CauseNames[cause]] = columnOf(outages, func(o *outage) float64 { return digits(o.lost[cause].Seconds(), 4) })
	}
	return columns
}

func handoffTable(handoffs []handoff) table {
	return table{
		"start":   columnOf(handoffs, func(h *handoff) float64 { return seconds(h.start) }),
		"route":   columnOf(handoffs, func(h *handoff) float64 { return float64(h.route) }),
		"count":   columnOf(handoffs, func(h *handoff) float64 { return float64(h.count) }),
		"from":    columnOf(handoffs, func(h *handoff) float64 { return float64(h.from) }),
		"took":    columnOf(handoffs, func(h *handoff) float64 { return digits((h.end - h.start).Seconds(), 3) }),
		"failed":  columnOf(handoffs, func(h *handoff) float64 { return float64(h.failed) }),
		"pending": columnOf(handoffs, func(h *handoff) float64 { return float64(h.count - h.completed - h.failed) }),
	}
}

func lateTable(late []lateness) table {
	return table{
		"start":  columnOf(late, func(l *lateness) float64 { return seconds(l.start) }),
		"length": columnOf(late, func(l *lateness) float64 { return digits((l.end - l.start).Seconds(), 3) }),
		"count":  columnOf(late, func(l *lateness) float64 { return l.count }),
	}
}
