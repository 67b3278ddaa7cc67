package report

import (
	"context"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/stats"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// OfTrace returns the page of a recorded run: the same as the run itself would have given.
func OfTrace(ctx context.Context, trace *replay.Trace) (*Page, error) {
	page, _, err := OfAnalysis(ctx, trace, replay.Query{})
	return page, err
}

// OfAnalysis is [replay.Trace.Analyse], and returns the page of the query's part of the run too.
func OfAnalysis(ctx context.Context, trace *replay.Trace, query replay.Query) (*Page, *replay.Analysis, error) {
	part, err := trace.PartOf(query)
	if err != nil {
		return nil, nil, err
	}
	scenario, caveats, err := trace.Scenery()
	if err != nil {
		return nil, nil, err
	}
	recorder := newRecorder(scenario, trace.Source(), part, 1)
	analysis, err := trace.Analyse(ctx, query, recorder)
	if err != nil {
		return nil, nil, err
	}
	page := recorder.Page(&analysis.Summary)
	page.text.Caveats = caveats
	return page, analysis, nil
}

// recordedData is the run in a trace, beside the one that flew it again.
type recordedData struct {
	linksData
	Parting *parting `json:"parting"` // nil if no decision differs
}

// parting is the first decision in which two runs differ.
type parting struct {
	Time  float64 `json:"time"`
	Drone int     `json:"drone"` // -1 for a flier that is no terminal
}

// OfRerun is [replay.Trace.Refly], and returns a page of the query's part of both runs too. It replaces the trial's Sink.
func OfRerun(ctx context.Context, trace *replay.Trace, trial scenarios.Trial, query replay.Query) (*Page, *replay.Rerun, error) {
	part, err := trace.PartOf(query)
	if err != nil {
		return nil, nil, err
	}
	scenario, err := trace.World()
	if err != nil {
		return nil, nil, err
	}
	recorder, before := newRecorder(scenario, replay.SourceOf(&scenario.Plan, trial.Detail), part, 2), newLinkRecorder(trace.Source(), part, 2)
	trial.Sink = recorder
	rerun, err := trace.Refly(ctx, trial, query)
	if err != nil {
		return nil, nil, err
	}
	if err := trace.Stream(ctx, before); err != nil {
		return nil, nil, err
	}
	page := recorder.Page(&rerun.Summary)
	run := page.data.Run
	run.Track.Name = "replayed with " + run.Track.Name
	run.Recorded = new(recordedData)
	run.Recorded.linksData, _ = before.finish("recorded with " + nameOf(trace.Labels))
	if d := rerun.FirstDifference; d != nil {
		run.Recorded.Parting = &parting{sim.Time(d.Time).Seconds(), slices.Index(trace.Drones, d.Drone)}
	}
	page.text.setBeside(rerun)
	return page, rerun, nil
}

// setBeside gives the figures and caveats of both runs, in place of the replayed one's alone.
func (words *text) setBeside(rerun *replay.Rerun) {
	before, after := rerun.Recorded.Metrics, rerun.Metrics
	words.Subtitle += "; recorded with " + rerun.Recorded.Describe() + ". The figures read recorded → replayed."
	words.Verdict = rerun.DescribeFirstDifference()
	for i, line := range words.Verdict {
		words.Verdict[i] = capitalised(line)
	}
	words.Tiles, words.Table = nil, [][]string{{"metric", "recorded", "replayed", "difference", "meaning"}}
	for _, m := range measuresWhere("", func(metric int) bool { return isFinite(before[metric]) || isFinite(after[metric]) }) {
		a, b := before[traces.IndexOf(m.Name)], after[traces.IndexOf(m.Name)]
		words.Table = append(words.Table, []string{m.Name, written(a, 4), written(b, 4), written(stats.Difference(b, a), 4), m.Meaning})
		if m.Headline {
			words.Tiles = append(words.Tiles, tile{m, written(a*m.Scale, 3) + " → " + written(b*m.Scale, 3)})
		}
	}
	words.Caveats = slices.Clone(rerun.Caveats)
	for _, caveat := range rerun.Recorded.Caveats {
		if !slices.Contains(rerun.Caveats, caveat) {
			words.Caveats = append(words.Caveats, "of the recorded run: "+caveat)
		}
	}
}
