package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// These keep a page small and its figures legible.
const (
	flowsListed   = 200
	windowsDrawn  = 4
	windowColumns = 1000
)

// flowsData is the part of a run's page that tells of flows.
type flowsData struct {
	Listed  []listedFlow   `json:"listed"`
	Count   int            `json:"count"`
	Metrics []measure      `json:"metrics"` // those that apply to some listed flow
	Delays  []distribution `json:"-"`       // of frames, by the flows' name
	Windows []*windowCurve `json:"-"`       // of the flows that stalled longest
	Charts  []figure.Panel `json:"charts"`  // of the two above
}

type listedFlow struct {
	Drone     int    `json:"drone"`
	Name      string `json:"name"`
	Direction string `json:"direction"`
	Values    column `json:"values"`
}

// windowCurve is a TCP flow's congestion window, with the least of each column's readings so that no collapse is hidden.
type windowCurve struct {
	Drone    int
	Name     string
	Times    column
	Segments column

	stall float64  // the flow's longest
	last  sim.Time // the column of the latest reading
}

// flowID is a terminal and one of its flows.
type flowID struct{ drone, flow int }

// flowRecorder gathers a [flowsData].
type flowRecorder struct {
	roster  traces.Roster
	only    int      // the terminal that is shown, or traces.NoDrone for all
	width   sim.Time // of a column
	delays  map[string]*traces.Latencies
	windows map[flowID]*windowCurve
}

func newFlowRecorder(roster traces.Roster, part replay.Part) *flowRecorder {
	r := &flowRecorder{roster: roster, only: part.Drone, width: (part.To-part.From)/windowColumns + 1, delays: map[string]*traces.Latencies{}, windows: map[flowID]*windowCurve{}}
	for drone, flows := range roster.Flows {
		for i, flow := range flows {
			if r.shows(drone) && flow.Model == traces.TCPFlow && len(r.windows) < flowsListed {
				r.windows[flowID{drone, i}] = &windowCurve{Drone: drone, Name: flow.Name, last: -1}
			}
		}
	}
	return r
}

func (r *flowRecorder) shows(drone int) bool { return r.only == traces.NoDrone || r.only == drone }

func (r *flowRecorder) add(e *traces.Event) {
	flows := r.roster.FlowsOf(e.Drone)
	if e.Node >= len(flows) { // a damaged trace's scenario may differ from its roster
		return
	}
	if name := flows[e.Node].Name; e.Kind == traces.FrameDelay {
		if r.delays[name] == nil {
			r.delays[name] = new(traces.Latencies)
		}
		r.delays[name].Add(e.Value, e.Shortest, e.Longest)
		return
	}
	if w := r.windows[flowID{e.Drone, e.Node}]; w != nil {
		if segments := digits(e.Traffic.Window, 4); e.Until/r.width != w.last {
			w.Times, w.Segments, w.last = append(w.Times, seconds(e.Until)), append(w.Segments, segments), e.Until/r.width
		} else if end := len(w.Times) - 1; segments < w.Segments[end] {
			w.Times[end], w.Segments[end] = seconds(e.Until), segments
		}
	}
}

// finish returns nil for a run without flows.
func (r *flowRecorder) finish(outcome *traces.Outcome) *flowsData {
	data := &flowsData{Delays: []distribution{}}
	var listed []traces.FlowMetrics
	for drone, terminal := range slices.Concat(outcome.Drones, outcome.Users) {
		if !r.shows(drone) {
			continue
		}
		for i, flow := range terminal.Flows {
			if w := r.windows[flowID{drone, i}]; w != nil {
				w.stall, _ = flow.Metrics.Get("longest_stall_ms")
				data.Windows = append(data.Windows, w)
			}
			if data.Count++; data.Count <= flowsListed {
				data.Listed, listed = append(data.Listed, listedFlow{Drone: drone, Name: flow.Name, Direction: flow.Direction}), append(listed, flow.Metrics)
			}
		}
	}
	if data.Count == 0 {
		return nil
	}
	slices.SortStableFunc(data.Windows, func(a, b *windowCurve) int { return cmp.Compare(b.stall, a.stall) })
	data.Windows = data.Windows[:min(windowsDrawn, len(data.Windows))]
	for i, name := range traces.FlowMetricNames {
		m := measureOf(traces.Definitions[traces.IndexOf(name)])
		if m.Unit == "Mbit" || !slices.ContainsFunc(listed, func(metrics traces.FlowMetrics) bool { return isFinite(metrics[i]) }) {
			continue
		}
		data.Metrics = append(data.Metrics, m)
		for row, metrics := range listed {
			data.Listed[row].Values = append(data.Listed[row].Values, metrics[i])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.delays)) {
		data.Delays = delayCurve(name, r.delays[name]).appendTo(data.Delays)
	}
	return data
}
