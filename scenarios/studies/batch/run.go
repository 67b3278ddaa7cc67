package batch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/traces"
)

// Run claims the folder, trains what is to be trained, and flies the runs that
// the folder lacks. A run that fails is recorded and counted, and is no error.
// After an error the finished runs are in the folder.
func (b *Batch) Run(ctx context.Context) error {
	if err := b.Begin(); err != nil {
		return err
	}
	untrained, err := b.train(ctx)
	if err != nil {
		return err
	}
	if b.request.Traces {
		if err := os.MkdirAll(b.folder.path(tracesFolder), 0o777); err != nil {
			return err
		}
	}
	r := &runner{Batch: b, untrained: untrained, loaded: b.loaders()}
	step, end := b.request.Watcher.Stage("flying", len(b.pending))
	err = b.inParallel(ctx, len(b.pending), func(ctx context.Context, i int) error {
		defer step()
		return r.do(ctx, i)
	})
	end()
	if err != nil {
		return err
	}
	for _, j := range b.echoes {
		if b.tally.Missing--; b.folder.holds(j.id(), false) {
			b.tally.Reused++
		} else {
			b.tally.Failed++
		}
	}
	b.pending, b.echoes = nil, nil
	return nil
}

type runner struct {
	*Batch
	untrained map[string]error // by model
	loaded    []func() (*loaded, error)
	lock      sync.Mutex
}

// loaded is a combination as its study gives it, and with its trained models.
type loaded struct{ plain, trained *scenarios.Scenario }

// loaders gives each pending run the function that loads its combination, once for all its seeds.
func (b *Batch) loaders() []func() (*loaded, error) {
	loaders := make([]func() (*loaded, error), len(b.pending))
	for i, j := range b.pending {
		if i > 0 && b.pending[i-1].planned() == j.planned() {
			loaders[i] = loaders[i-1]
			continue
		}
		loaders[i] = sync.OnceValues(func() (*loaded, error) {
			plain, err := j.study.Scenario(int(j.combination))
			if err != nil || j.planned().Lessons == nil {
				return &loaded{plain, plain}, err
			}
			var models []string
			for _, l := range j.planned().Lessons {
				models = append(models, fmt.Sprintf("policies.%s.model=%q", l.Slot, b.folder.modelPath(l.Model)))
			}
			trained, err := j.study.Scenario(int(j.combination), models...)
			return &loaded{plain, trained}, err
		})
	}
	return loaders
}

func (r *runner) do(ctx context.Context, i int) error {
	j, loadCombination := r.pending[i], r.loaded[i]
	r.loaded[i] = nil // so that a combination is freed with its last run
	id := j.id()
	if r.folder.holds(id, r.request.Traces) { // another batch has got there first
		r.count(&r.tally.Reused)
		return nil
	}
	for _, l := range j.planned().Lessons {
		if err := r.untrained[l.Model]; err != nil {
			return r.fail(j, append(r.request.Arguments(), "--train-only"), err)
		}
	}
	combination, err := loadCombination()
	if err != nil {
		return err
	}
	trial := scenarios.Trial{Seed: j.seedValue()}
	if r.request.Traces {
		trial.Trace = r.folder.tracePath(id)
		if errors.Is(new(atomicfile.Job).Writes(trial.Trace, atomicfile.Trace), atomicfile.ErrRefused) {
			_ = os.Remove(trial.Trace) // the batch's own, damaged past recognition
		}
	}
	summary, failure := fly(ctx, combination.trained, trial)
	if failure != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err := j.study.Unchanged(combination.plain); err != nil {
		return fmt.Errorf("%w, so the batch has stopped; run it again to start from the new one, and if a policy writes that file, have it write elsewhere", err)
	}
	if failure != nil {
		return r.fail(j, r.repeat(j, combination.trained), failure)
	}
	return r.store(id, summary)
}

// fly turns a panic into an error, so that one policy's fault doesn't end the batch.
func fly(ctx context.Context, scenario *scenarios.Scenario, trial scenarios.Trial) (summary *scenarios.Summary, err error) {
	defer recoverTo(&err)
	return scenario.Run(ctx, trial)
}

func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
	}
}

func (r *runner) store(id runID, summary *scenarios.Summary) error {
	stored := recordOf(summary)
	if r.request.Traces {
		stored.Trace = digestOfFile(r.folder.tracePath(id))
	}
	if err := save(r.folder.runPath(id), stored); err != nil {
		return err
	}
	_ = os.Remove(r.folder.failurePath(id)) // if an earlier try left one
	r.count(&r.tally.Done)
	return nil
}

func (r *runner) count(kind *int) int {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.tally.Missing--
	*kind++
	return *kind
}

func (r *runner) fail(j job, arguments []string, cause error) error {
	const mostShown = 5
	here, _ := os.Getwd()
	program, _ := os.Executable()
	what := fmt.Sprintf("%s, combination %d, seed %d", j.study.Name, j.combination+1, j.seedValue())
	command := "cd " + Quote(here) + " && " + Quote(append([]string{program}, arguments...)...)
	if err := writeBytes(r.folder.failurePath(j.id()), fmt.Appendf(nil, "%s, on %s\n\n%s\n\n%v\n", what, cpuKind, command, cause)); err != nil {
		return err
	}
	if r.count(&r.tally.Failed) <= mostShown {
		gist, _, _ := strings.Cut(cause.Error(), "\n")
		r.request.Watcher.Warn(fmt.Sprintf("%s failed: %s\nto repeat it: %s", what, gist, command))
	}
	return nil
}

// overridden reports whether a --set is of a slot that the command to repeat a run fills with a flag, or that the run lacks.
func (p *planned) overridden(assignment string) bool {
	sets := func(slot string) bool { return strings.HasPrefix(strings.TrimSpace(assignment), "policies."+slot) }
	lacks := func(slot string) bool { return sets(slot) && p.Label(slot) == "" }
	return slices.ContainsFunc(traces.Slots[:], lacks) || slices.ContainsFunc(p.Lessons, func(l lesson) bool { return sets(l.Slot) })
}

// repeat returns the arguments that have skybeam fly one run.
func (b *Batch) repeat(j job, scenario *scenarios.Scenario) []string {
	arguments := append([]string{"run", operand(j.study.Source)}, b.request.changes(j.planned().overridden)...)
	if len(j.study.Keys) > 0 {
		arguments = append(arguments, "--set", fmt.Sprintf("combination=%d", j.combination+1))
	}
	if j.study.Train != nil {
		arguments = append(arguments, "--set", "train=false")
	}
	for _, policy := range scenario.Complete(scenarios.Arm{}).Policies() {
		if slot := policy.Slot().Name; slices.ContainsFunc(j.planned().Lessons, func(l lesson) bool { return l.Slot == slot }) {
			arguments = append(arguments, "--"+slot, policy.String())
		}
	}
	return append(arguments, "--seed", strconv.FormatUint(j.seedValue(), 10))
}
