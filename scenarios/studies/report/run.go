package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/traces"
)

// Recorder is the [traces.Sink] that gathers a run's page.
type Recorder struct {
	scenario                *scenarios.Scenario
	links                   *linkRecorder
	drones, nodes, blockers []flight
	totals                  *totals
	inPart                  traces.Sink // the totals, behind any window
	fliers                  *flierRecorder
	facings                 []readings // by node
}

// NewRecorder returns a recorder for one run of a scenario at the default level of detail. [OfRun] takes any level.
func NewRecorder(scenario *scenarios.Scenario) *Recorder {
	return newRecorder(scenario, replay.SourceOf(&scenario.Plan, 0), wholeOf(scenario), 1)
}

func wholeOf(scenario *scenarios.Scenario) replay.Part {
	return replay.Part{To: scenario.Duration, Drone: traces.NoDrone}
}

// newRecorder returns one for a part of a run, on a page that shows the links of so many runs.
func newRecorder(scenario *scenarios.Scenario, source replay.Source, part replay.Part, runs int) *Recorder {
	plan, roster := &scenario.Plan, scenario.Plan.Roster()
	r := &Recorder{
		scenario: scenario, links: newLinkRecorder(source, part, runs),
		drones:   newFlights(len(roster.Drones), waypointRoom, part),
		nodes:    newFlights(len(plan.Stations)+len(plan.Surfaces), waypointRoom/16, part),
		blockers: newFlights(len(plan.Blockers), waypointRoom/16, part),
		totals:   &totals{rates: newRates(len(roster.Drones)), flows: newFlowRecorder(roster, part), served: len(plan.Drones)},
		fliers:   newFlierRecorder(plan, part),
		facings:  newFacings(len(plan.Stations)+len(plan.Surfaces), part),
	}
	if r.inPart = r.totals; part != wholeOf(scenario) {
		r.inPart = traces.NewWindow(part.From, part.To, part.Drone, r.totals)
	}
	if part.Drone != traces.NoDrone {
		r.totals.served = len(roster.Drones)
	}
	return r
}

// Sample implements [traces.Sink].
func (r *Recorder) Sample(s *traces.Sample) {
	r.links.Sample(s)
	r.inPart.Sample(s)
}

// served tells a drone or a user from a backhaul.
func (r *Recorder) served(terminal int) bool { return terminal < len(r.scenario.Plan.Drones) }

// Event implements [traces.Sink].
func (r *Recorder) Event(e *traces.Event) {
	r.links.Event(e)
	r.inPart.Event(e)
	r.fliers.add(e)
	switch e.Kind {
	case traces.Leg:
		r.drones[e.Drone].turn(e)
	case traces.StationLeg, traces.SurfaceLeg:
		r.nodes[e.Node].turn(e)
	case traces.BlockerLeg:
		r.blockers[e.Node].turn(e)
	case traces.Facing:
		r.facings[e.Node].take(reading{at: e.At, facing: e.Position}, r.links.part)
	default:
	}
}

// totals is the [traces.Sink] that gathers the distributions and the flows.
type totals struct {
	rates     rates
	latencies traces.Latencies
	flows     *flowRecorder
	served    int // the terminals before this one count, which leaves out backhauls unless one was asked for
}

func (t *totals) Sample(s *traces.Sample) {
	if s.Drone < t.served {
		t.rates.add(s)
	}
}

func (t *totals) Event(e *traces.Event) {
	switch e.Kind {
	case traces.Delivery:
		t.latencies.Add(e.Value, e.Shortest, e.Longest)
	case traces.FlowSample, traces.FrameDelay:
		t.flows.add(e)
	default:
	}
}

type runData struct {
	World world    `json:"world"`
	Part  partData `json:"part"`
	Scene scene    `json:"scene"`
	linksData
	Recorded   *recordedData  `json:"recorded"` // nil unless this run is a trace's, flown again
	ByCause    column         `json:"-"`
	Throughput []distribution `json:"-"`
	Latency    []distribution `json:"-"`
	Charts     []figure.Panel `json:"charts"` // of the three above
	Flows      *flowsData     `json:"flows"`
	Fliers     *fliersData    `json:"fliers"`
}

type partData struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	Drone int     `json:"drone"`
}

// Page returns the page of the run that ended with a summary, whose metrics are those of the recorder's part. Call it once.
func (r *Recorder) Page(summary *scenarios.Summary) *Page {
	links, outcome := r.links.finish(nameOf(summary.Labels))
	part := r.links.part
	run := &runData{
		World: worldOf(r.scenario), Part: partData{part.From.Seconds(), part.To.Seconds(), part.Drone}, linksData: links,
		Throughput: r.totals.rates.curves(), Latency: latencyCurves(&r.totals.latencies), Flows: r.totals.flows.finish(outcome), Fliers: r.fliers.finish(),
	}
	run.Scene = r.scene(run.Why.Outages)
	run.ByCause = columnOf(run.World.Causes, func(c *cause) float64 { return summary.Metrics[c.metric()] })
	if run.Charts = run.charts(); run.Flows != nil {
		run.Flows.Charts = run.Flows.charts(&run.World, part)
	}

	who, when := traces.DescribeTerminals(len(outcome.Drones), len(outcome.Users)), fmt.Sprint("for ", r.scenario.Duration)
	if part.Drone != traces.NoDrone {
		who = run.World.Drones[part.Drone] + " of " + who
	}
	if part.To-part.From < r.scenario.Duration {
		when = fmt.Sprintf("from %v to %v", part.From, part.To)
	}
	words := text{
		Title: summary.Scenario, Caveats: summary.Caveats, Table: [][]string{{"metric", "value", "meaning"}},
		Subtitle: fmt.Sprintf("%s %s, seed %d, %s", who, when, summary.Seed, summary.Describe()),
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

func nameOf(labels scenarios.Labels) string {
	return strings.Join(slices.DeleteFunc(labels.Cells(), func(label string) bool { return label == "" }), ", ")
}

// OfRun flies a trial, whose Sink it replaces, and returns the run's page too.
func OfRun(ctx context.Context, scenario *scenarios.Scenario, trial scenarios.Trial) (*Page, *scenarios.Summary, error) {
	recorder := newRecorder(scenario, replay.SourceOf(&scenario.Plan, trial.Detail), wholeOf(scenario), 1)
	trial.Sink = recorder
	summary, err := scenario.Run(ctx, trial)
	if err != nil {
		return nil, nil, err
	}
	return recorder.Page(summary), summary, nil
}
