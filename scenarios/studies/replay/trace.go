package replay

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
	"github.com/skybeam-sim/skybeam/traces/tracefile"
)

// Trace is an open trace. It has the fields of a [tracefile.Header], and
// [tracefile.Reader.Stream] hands its records to a sink.
type Trace struct {
	*tracefile.Reader
	folder string // its inputs are unpacked there, once needed
	world  *scenarios.Scenario
}

// Open opens a trace. One that is cut short, damaged, of a later format or no trace at all is an options.Fault.
func Open(path string) (*Trace, error) {
	reader, err := tracefile.Open(path)
	if err != nil {
		return nil, err
	}
	if reader.OfEarlierModel() {
		reader.Caveats = append(reader.Caveats, "the run was recorded under an earlier model, whose physics has since been corrected; its metrics are computed as they are now defined")
	}
	return &Trace{Reader: reader}, nil
}

// Close releases the file, and removes what was unpacked.
func (t *Trace) Close() error { return errors.Join(t.Reader.Close(), os.RemoveAll(t.folder)) }

// World returns the recorded scenario, loaded from the trace alone, with its
// name, seed and duration. Its policies are the defaults, not the recorded ones.
func (t *Trace) World() (*scenarios.Scenario, error) {
	if t.world != nil {
		return t.world, nil
	}
	var err error
	if t.folder == "" {
		if t.folder, err = os.MkdirTemp("", "skybeam-replay-"); err != nil {
			return nil, err
		}
	}
	if t.world, err = scenarios.UnpackWorld(&t.Bundle.World, t.Path+" (its scenario)", t.folder, t.Scenario, t.Seed); err != nil {
		return nil, t.explain(err)
	}
	t.world.Duration = t.Duration // which a host may have decided
	return t.world, nil
}

// explain rewords the refusal of a file that the trace carries, as its unpacked copy is no file that a user can mend.
func (t *Trace) explain(err error) error {
	copies := regexp.MustCompile(regexp.QuoteMeta(t.folder+string(os.PathSeparator)) + `[0-9a-f]+`)
	if !options.IsFault(err) || !t.OfEarlierModel() || !copies.MatchString(err.Error()) {
		return err
	}
	return options.Faultf(t.Path, 0, "can't be flown again, as this program refuses a file that its run was made from:\n%s\n"+
		"a trace can't be edited, so do that in the scenario or file that it was recorded from, and record it again with skybeam run --trace",
		copies.ReplaceAllString(err.Error(), "*"))
}

const refusedCity = "the run's city file, so its buildings are not drawn"

// Scenery returns a scenario to draw the run in, and the caveats of the drawing. It is the [Trace.World],
// unless that is of the earlier model and has a log or a city file that this program refuses.
func (t *Trace) Scenery() (*scenarios.Scenario, []string, error) {
	world, refusal := t.World()
	if !t.OfEarlierModel() || !options.IsFault(refusal) {
		return world, t.Caveats, refusal
	}
	refused := "a flight log of the run, so the flights may not be those that were meant"
	scenery, err := scenarios.UnpackScenery(&t.Bundle.World, t.Path, t.folder, true)
	if err != nil {
		refused = refusedCity
		scenery, err = scenarios.UnpackScenery(&t.Bundle.World, t.Path, t.folder, false)
	}
	if err != nil {
		return nil, nil, refusal
	}
	scenery.Duration = t.Duration
	return scenery, append(slices.Clone(t.Caveats), "this program refuses "+refused+"; replay with --link gives the cause"), nil
}

// Source returns what an [Explainer] must know of the recorded run. A scenario that can't be loaded is one more thing that it lacks.
func (t *Trace) Source() Source {
	source := Source{Cast: t.Cast, Detail: t.Detail, Format: t.Format}
	scenery, caveats, err := t.Scenery()
	switch {
	case err != nil || !t.hasCastOf(scenery):
		source.Lacks = []string{"This program can't load the trace's scenario, so it names no blocker; replay with --link gives the cause."}
	case len(caveats) > len(t.Caveats) && strings.Contains(caveats[len(caveats)-1], refusedCity):
		source.Lacks = []string{"This program can't load the trace's buildings, so it names no blocker; replay with --link gives the cause."}
	default:
		source.Plan = &scenery.Plan
	}
	return source
}

// hasCastOf reports whether the records' numbers mean the same in a scenario.
func (t *Trace) hasCastOf(scenario *scenarios.Scenario) bool {
	cast := scenario.Plan.Cast()
	return slices.Equal(cast.Drones, t.Drones) && cast.Backhauls == t.Backhauls &&
		slices.Equal(cast.Routes, t.Routes) && slices.Equal(cast.Nodes, t.Nodes) && slices.Equal(cast.Blockers, t.Blockers)
}

// Summary returns what the recorded run returned, from its records.
func (t *Trace) Summary(ctx context.Context) (*scenarios.Summary, error) { return t.summarise(ctx) }

// summarise is Summary, and shows the records to other sinks on the way.
func (t *Trace) summarise(ctx context.Context, others ...traces.Sink) (*scenarios.Summary, error) {
	collector := traces.NewCollector(t.Roster)
	if err := t.Stream(ctx, append(traces.Tee{collector}, others...)); err != nil {
		return nil, err
	}
	return &scenarios.Summary{
		Scenario: t.Scenario, Seed: t.Seed, Labels: t.Labels,
		Caveats: t.Caveats, Outcome: collector.Outcome(),
	}, nil
}
