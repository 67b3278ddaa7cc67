package report

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/traces"
)

// longestShown is how many outages are listed one by one.
const longestShown = 50

// Recorder is the [traces.Sink] that gathers a run's page. It needs the detail [traces.Summary] or more.
type Recorder struct {
	scenario                *scenarios.Scenario
	timelines               *timelines
	drones, nodes, blockers []flight
	rates                   rates
	latencies               traces.Latencies
	flows                   *flowRecorder
	steering                *steering

	onsets  []onset    // by drone, of its latest outage or its next
	longest []incident // longest first, and the earlier of equals
	outages int
}

// onset is how an outage began.
type onset struct {
	route    int // that served until then
	position r3.Vec
}

type incident struct {
	outage
	onset
	drone int
}

// NewRecorder returns a recorder for one run of a scenario.
func NewRecorder(scenario *scenarios.Scenario) *Recorder {
	plan, duration, roster := &scenario.Plan, scenario.Duration, scenario.Plan.Roster()
	r := &Recorder{
		scenario: scenario, timelines: newTimelines(len(roster.Drones), 1, duration), rates: newRates(len(plan.Drones)),
		drones:   newFlights(len(roster.Drones), waypointRoom, duration),
		nodes:    newFlights(len(plan.Stations)+len(plan.Surfaces), waypointRoom/16, duration),
		blockers: newFlights(len(plan.Blockers), waypointRoom/16, duration),
		onsets:   slices.Repeat([]onset{{route: traces.NoRoute}}, len(roster.Drones)),
		flows:    newFlowRecorder(roster, duration),
		steering: newSteering(plan, duration),
	}
	r.timelines.onOutage = r.rank
	return r
}

// Sample implements [traces.Sink].
func (r *Recorder) Sample(s *traces.Sample) {
	r.timelines.Sample(s)
	if r.served(s.Drone) {
		r.rates.add(s)
	}
	if s.Cause == traces.Connected {
		r.onsets[s.Drone].route = s.Route
	} else if r.timelines.drones[s.Drone].open.start == s.Start {
		r.onsets[s.Drone].position = s.Position
	}
}

// served tells a drone or a user from a backhaul.
func (r *Recorder) served(terminal int) bool { return terminal < len(r.scenario.Plan.Drones) }

// Event implements [traces.Sink].
func (r *Recorder) Event(e *traces.Event) {
	switch e.Kind {
	case traces.Leg:
		r.drones[e.Drone].turn(e)
	case traces.StationLeg, traces.SurfaceLeg:
		r.nodes[e.Node].turn(e)
	case traces.BlockerLeg:
		r.blockers[e.Node].turn(e)
	case traces.Delivery:
		r.latencies.Add(e.Value, e.Shortest, e.Longest)
	case traces.FlowSample, traces.FrameDelay:
		r.flows.add(e)
	default:
		r.steering.add(e)
		r.timelines.Event(e)
	}
}

func (r *Recorder) rank(drone int, o outage) {
	r.outages++
	place := sort.Search(len(r.longest), func(i int) bool { return r.longest[i].end-r.longest[i].start < o.end-o.start })
	r.longest = slices.Insert(r.longest, place, incident{o, r.onsets[drone], drone})
	r.longest = r.longest[:min(len(r.longest), longestShown)]
}

type runData struct {
	World      world          `json:"world"`
	Scene      scene          `json:"scene"`
	Track      track          `json:"track"`
	Longest    table          `json:"longest"`
	Outages    int            `json:"outages"`
	ByCause    column         `json:"-"`
	Throughput []distribution `json:"-"`
	Latency    []distribution `json:"-"`
	Charts     []figure.Panel `json:"charts"` // of the three above
	Flows      *flowsData     `json:"flows"`
}

// Page returns the page of the run that ended with a summary. Call it once.
func (r *Recorder) Page(summary *scenarios.Summary) *Page {
	labels := slices.DeleteFunc(summary.Cells(), func(label string) bool { return label == "" })
	name, policies := strings.Join(labels, ", "), summary.Describe()
	run := &runData{
		World: worldOf(r.scenario), Track: r.timelines.finish(name, &summary.Outcome),
		Throughput: r.rates.curves(), Latency: latencyCurves(&r.latencies), Flows: r.flows.finish(&summary.Outcome),
	}
	var longest []outage
	for _, i := range r.longest {
		longest = append(longest, i.outage)
		r.drones[i.drone].pinned = append(r.drones[i.drone].pinned, waypoint{i.start, i.position})
	}
	run.Scene, run.Outages, run.Longest = r.scene(), r.outages, outageTable(longest)
	run.Longest["drone"] = columnOf(r.longest, func(i *incident) float64 { return float64(i.drone) })
	run.Longest["route"] = columnOf(r.longest, func(i *incident) float64 { return float64(i.route) })
	run.ByCause = columnOf(run.World.Causes, func(c *cause) float64 { return summary.Metrics[c.metric()] })
	if run.Charts = run.charts(); run.Flows != nil {
		run.Flows.Charts = run.Flows.charts(&run.World)
	}

	words := text{
		Title: summary.Scenario, Caveats: summary.Caveats, Table: [][]string{{"metric", "value", "meaning"}},
		Subtitle: fmt.Sprintf("%s for %v, seed %d, %s", traces.DescribeTerminals(len(summary.Drones), len(summary.Users)), r.scenario.Duration, summary.Seed, policies),
	}
	for _, m := range measuresWhere("", func(metric int) bool { return isFinite(summary.Metrics[metric]) }) {
		value, _ := summary.Metrics.Get(m.Name)
		words.Table = append(words.Table, []string{m.Name, written(value, 4), m.Meaning})
		if m.Headline {
			words.Tiles = append(words.Tiles, tile{m, written(value*m.Scale, 3)})
		}
	}
	return &Page{words, data{Run: run}}
}

// OfTrace returns the page of a recorded run: the same as the run itself would have given.
func OfTrace(ctx context.Context, trace *replay.Trace) (*Page, error) {
	scenario, caveats, err := trace.Scenery()
	if err != nil {
		return nil, err
	}
	recorder, collector := NewRecorder(scenario), traces.NewCollector(trace.Roster)
	if err := trace.Stream(ctx, traces.Tee{recorder, collector}); err != nil {
		return nil, err
	}
	return recorder.Page(&scenarios.Summary{
		Scenario: trace.Scenario, Seed: trace.Seed, Labels: trace.Labels,
		Caveats: caveats, Outcome: collector.Outcome(),
	}), nil
}
