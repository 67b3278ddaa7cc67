package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
	"github.com/skybeam-sim/skybeam/traces/tracefile"
)

// Query is what to find out about a run. The zero value asks for its summary alone.
type Query struct {
	From     sim.Time
	To       *sim.Time // nil for the run's end; see [traces.Window]
	Drone    string    // all if empty
	Handoffs bool      // list them
	Outages  int       // explain so many of the longest, and as many first accesses
	CSV      string    // a path to write the records to
}

// Analysis is the answer to a [Query]. Its metrics and link evaluations are
// those of the part that was asked for, and its hashes those of the whole run.
type Analysis struct {
	scenarios.Summary
	Window       *Window   `json:"window,omitempty"` // nil for the whole run
	Handoffs     []Handoff `json:"handoffs,omitzero"`
	*Explanation           // nil unless outages were asked for
}

// Window is a part of a run.
type Window struct {
	From  Seconds `json:"from_s"`
	To    Seconds `json:"to_s"`
	Drone *string `json:"drone"`
}

// Seconds is a time that is a number of seconds in JSON.
type Seconds sim.Time

// MarshalJSON implements json.Marshaler.
func (s Seconds) MarshalJSON() ([]byte, error) {
	return traces.Figure(sim.Time(s).Seconds()).MarshalJSON()
}

// Analyse answers a query from the records, with no simulation. It shows all of them to any other sinks on the way.
func (t *Trace) Analyse(ctx context.Context, query Query, others ...traces.Sink) (*Analysis, error) {
	var source Source
	if query.Outages > 0 {
		source = t.Source()
	}
	a, err := t.newAnalyser(query, source)
	if err != nil {
		return nil, err
	}
	defer a.discard()
	summary, err := t.summarise(ctx, append(others, a.sink)...)
	if err != nil {
		return nil, err
	}
	return a.finish(summary)
}

// Part is a stretch of a run, with its start but not its end, for one terminal or for [traces.NoDrone].
type Part struct {
	From, To sim.Time
	Drone    int
}

// PartOf returns the part of the run that a query is about.
func (t *Trace) PartOf(query Query) (Part, error) {
	s := Part{query.From, min(*cmp.Or(query.To, &t.Duration), t.Duration), traces.NoDrone}
	switch {
	case s.From < 0 || s.From >= t.Duration:
		return s, options.Faultf(t.Path, 0, "the window starts at %v, outside the run; give a time from 0s to under %v", s.From, t.Duration)
	case s.To <= s.From:
		return s, options.Faultf(t.Path, 0, "the window from %v to %v is empty; end it after its start", s.From, s.To)
	case query.Drone == "":
		return s, nil
	}
	if s.Drone = slices.Index(t.Drones, query.Drone); s.Drone >= 0 {
		return s, nil
	}
	const mostListed = 8
	remedy := "use a name such as " + strings.Join(t.Drones[:min(len(t.Drones), mostListed)], ", ")
	if meant := options.Suggest(query.Drone, t.Drones); meant != "" {
		remedy = fmt.Sprintf("did you mean %q?", meant)
	}
	return s, options.Faultf(t.Path, 0, "has no drone %q; %s", query.Drone, remedy)
}

// analyser answers a query from the records that its sink is handed.
type analyser struct {
	Part
	sink      traces.Sink
	collector *traces.Collector // nil if the part is the whole run
	handoffs  *handoffList
	outages   *Explainer
	csv       *tracefile.CSV
	csvFile   *atomicfile.File
}

func (t *Trace) newAnalyser(query Query, source Source) (*analyser, error) {
	part, err := t.PartOf(query)
	if err != nil {
		return nil, err
	}
	a, sinks, cast := &analyser{Part: part}, traces.Tee{}, &t.Cast
	if query.Handoffs {
		a.handoffs = newHandoffList(cast)
		sinks = append(sinks, a.handoffs)
	}
	if query.Outages > 0 {
		a.outages = NewExplainer(source, part, query.Outages)
	}
	if query.CSV != "" {
		if a.csvFile, err = atomicfile.Create(query.CSV); err != nil {
			return nil, options.Faultf(query.CSV, 0, "can't write the CSV file: %v; give another path", err)
		}
		a.csv = tracefile.NewCSV(a.csvFile, cast)
		sinks = append(sinks, a.csv)
	}
	if a.sink = sinks; query.From > 0 || query.To != nil || query.Drone != "" {
		a.collector = traces.NewCollector(cast.Roster)
		a.sink = traces.NewWindow(part.From, part.To, part.Drone, append(sinks, a.collector))
	}
	if a.outages != nil { // it needs what comes before the part, and what happens to backhauls
		a.sink = traces.Tee{a.sink, a.outages}
	}
	return a, nil
}

func (a *analyser) discard() {
	if a.csvFile != nil {
		a.csvFile.Discard()
	}
}

// finish returns the answer, given the summary of the whole run.
func (a *analyser) finish(whole *scenarios.Summary) (*Analysis, error) {
	result := &Analysis{Summary: *whole}
	if a.collector != nil {
		a.narrow(result)
	}
	if a.handoffs != nil {
		result.Handoffs = a.handoffs.handoffs
	}
	if a.outages != nil {
		result.Explanation = a.outages.Finish()
	}
	if a.csv == nil {
		return result, nil
	}
	err := a.csv.Flush()
	if err == nil {
		err = a.csvFile.Commit()
	}
	if err != nil {
		return nil, fmt.Errorf("can't write the CSV file: %w", err)
	}
	return result, nil
}

func (a *analyser) narrow(result *Analysis) {
	part := a.collector.Outcome()
	part.Fingerprint = result.Fingerprint
	for i := range len(part.Drones) + len(part.Users) + len(part.Backhauls) {
		part.Terminal(i).World = result.Terminal(i).World
	}
	result.Window = &Window{From: Seconds(a.From), To: Seconds(a.To)}
	if a.Drone != traces.NoDrone {
		one, none := []traces.DroneOutcome{*part.Terminal(a.Drone)}, []traces.DroneOutcome{}
		switch {
		case a.Drone < len(part.Drones):
			part.Drones, part.Users, part.Backhauls = one, none, none
		case a.Drone < len(part.Drones)+len(part.Users):
			part.Drones, part.Users, part.Backhauls = none, one, none
		default:
			part.Drones, part.Users, part.Backhauls = none, none, one
		}
		part.Metrics, result.Window.Drone = one[0].Metrics, &one[0].Name
	}
	result.Outcome = part
}
