package report

import (
	"slices"

	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/traces"
)

// How many outages and first accesses a page has room to explain.
const (
	outagesExplained  = 200
	accessesExplained = 20
)

// linkRecorder is the [traces.Sink] that gathers what became of the links in a part of one run.
// It keeps the timelines of all terminals even if the part has one, as the map shows them all.
type linkRecorder struct {
	part      replay.Part
	timelines *timelines
	explainer *replay.Explainer
	collector *traces.Collector
	window    *traces.Window // before the collector
	cut       traces.Sample
}

type linksData struct {
	Track track               `json:"track"`
	Why   *replay.Explanation `json:"why"`
	// Terminals has that of each of Why's outages, and then of each of its first accesses.
	Terminals []int `json:"terminals"`
}

func newLinkRecorder(source replay.Source, part replay.Part, runs int) *linkRecorder {
	r := &linkRecorder{
		part: part, timelines: newTimelines(len(source.Cast.Drones), runs, part.To-part.From),
		explainer: replay.NewExplainer(source, part, outagesExplained/runs), collector: traces.NewCollector(source.Cast.Roster),
	}
	r.window = traces.NewWindow(part.From, part.To, traces.NoDrone, r.collector)
	return r
}

// Sample implements [traces.Sink]. One that straddles the part's start keeps its snapshot, which a [traces.Window] would drop.
func (r *linkRecorder) Sample(s *traces.Sample) {
	r.explainer.Sample(s)
	r.window.Sample(s)
	if s.End > r.part.From && s.Start < r.part.To {
		r.cut = *s
		r.cut.Start, r.cut.End = max(s.Start, r.part.From), min(s.End, r.part.To)
		r.timelines.Sample(&r.cut)
	}
}

// Event implements [traces.Sink].
func (r *linkRecorder) Event(e *traces.Event) {
	r.explainer.Event(e)
	r.window.Event(e)
	if ends := e.Kind == traces.HandoffCompleted || e.Kind == traces.HandoffFailed; e.At >= r.part.From && (e.At < r.part.To || ends) {
		r.timelines.Event(e)
	}
}

// finish returns the links, and the outcome of every terminal in the part's time.
func (r *linkRecorder) finish(name string) (linksData, *traces.Outcome) {
	outcome := r.collector.Outcome()
	links := linksData{Track: r.timelines.finish(name, &outcome), Why: r.explainer.Finish(), Terminals: []int{}}
	links.Why.FirstAccesses = links.Why.FirstAccesses[:min(len(links.Why.FirstAccesses), accessesExplained)]
	for _, o := range slices.Concat(links.Why.Outages, links.Why.FirstAccesses) {
		links.Terminals = append(links.Terminals, o.Terminal)
		for i, step := range o.Steps { // the page shows only the words
			o.Steps[i] = replay.Step{Time: step.Time, Until: step.Until, Kind: step.Kind, Text: step.Text}
		}
	}
	return links, &outcome
}
