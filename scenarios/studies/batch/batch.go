package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/version"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Request is a batch as a command line asks for it.
type Request struct {
	Sources     []string // scenario files, or built-in names
	Set, Define []string // as the flags take them
	Out         string   // the folder; only [Batch.Estimate] does without
	Workers     int
	Shard       Shard
	Traces      bool
	Trainers    map[string]Trainer // by the name of the policy
	Watcher     Watcher            // may be nil
}

// Watcher is told how a batch is getting on, from any goroutine.
type Watcher interface {
	// Stage starts work of so many steps. Step is called after each, and end once, however far it got.
	Stage(title string, steps int) (step, end func())
	// Note tells what was dropped or assumed in reading a file, and Warn what bears on the results.
	Note(message string)
	Warn(message string)
}

type unwatched struct{}

func (unwatched) Stage(string, int) (step, end func()) { return func() {}, func() {} }
func (unwatched) Note(string)                          {}
func (unwatched) Warn(string)                          {}

// Tally counts a batch's runs, or a shard's.
type Tally struct {
	Runs    int `json:"runs"`
	Done    int `json:"done"`   // flown now
	Reused  int `json:"reused"` // found in the folder, or the same as another of the batch
	Failed  int `json:"failed"`
	Missing int `json:"missing,omitempty"` // left for later
}

// Batch is studies whose every combination has been checked.
type Batch struct {
	Outline
	request Request
	folder  folder
	build   string
	studies []*study
	pending []job // the shard's runs that the folder lacks
	echoes  []job // those that are the same as one of pending
	tally   Tally
	files   atomicfile.Job

	outdated []job // those of pending that the folder holds, from a program with undeclared inputs
	reflown  bool  // some were outdated
}

// study is one file of a batch.
type study struct {
	*scenarios.Study
	*plan
	planPath string // empty if the folder holds the plan already
}

// job is a run by its place in the batch.
type job struct {
	study             *study
	combination, seed int32 // both from 0
}

func (j job) seedValue() uint64 { return j.study.Seed + uint64(j.seed) }

func (j job) planned() *planned { return &j.study.Planned[j.combination] }

func (j job) id() runID {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(append(make([]byte, 0, 40), j.planned().Digest...), j.seedValue()))
	return runID(sum[:len(runID{})])
}

// jobs yields every run, in the order of the results.
func (b *Batch) jobs(yield func(job) bool) {
	for _, s := range b.studies {
		for i := range s.Combinations * s.Seeds {
			if !yield(job{s, int32(i / s.Seeds), int32(i % s.Seeds)}) {
				return
			}
		}
	}
}

// Prepare checks every combination, and finds which runs the folder lacks. It
// writes nothing. All that is wrong comes as [options.Fault] errors, each once.
func Prepare(ctx context.Context, request Request) (*Batch, error) {
	if request.Watcher == nil {
		request.Watcher = unwatched{}
	}
	b := &Batch{request: request, folder: folder(request.Out)}
	defer b.files.End()
	var err error
	if b.build, err = version.Build(); err != nil {
		return nil, err
	}
	if request.Out != "" {
		err = b.folder.admit()
	}
	if err := errors.Join(err, b.load()); err != nil {
		return nil, err
	}
	var faults faultList
	for _, s := range b.studies {
		faults.add(b.check(ctx, s))
	}
	if request.Out != "" {
		faults.add(b.admitTables())
	}
	if err := cmp.Or(ctx.Err(), faults.err()); err != nil {
		return nil, err
	}
	if err := b.checkAsked(); err != nil {
		return nil, err
	}
	for _, s := range b.studies {
		b.add(s.Study, s.Lead)
		for _, note := range s.Notes {
			request.Watcher.Note(note)
		}
		for _, warning := range s.Warnings {
			request.Watcher.Warn(warning)
		}
	}
	return b, b.sortRuns(ctx)
}

func (b *Batch) load() error {
	changes := scenarios.Changes{Set: b.request.Set}
	for _, assignment := range b.request.Define {
		definition, err := options.Define(assignment)
		if err != nil {
			return err
		}
		changes.Defined = append(changes.Defined, definition)
	}
	var faults faultList
	runs, sources := 0, map[string]string{}
	for _, source := range b.request.Sources {
		loaded, err := scenarios.LoadStudy(source, changes)
		if err == nil {
			err = loaded.CheckWhole(runs)
		}
		if err != nil {
			faults.add(err)
			continue
		}
		if other, taken := sources[loaded.Name]; taken {
			faults.add(loaded.Faultf("name", "%s is called %q too, so their results couldn't be told apart; give each file once, with a name of its own", other, loaded.Name))
		}
		runs, sources[loaded.Name] = runs+loaded.Combinations*loaded.Seeds, source
		b.studies = append(b.studies, &study{Study: loaded})
	}
	return faults.err()
}

// sortRuns sorts the shard's runs into those that the folder holds and those that it lacks.
func (b *Batch) sortRuns(ctx context.Context) error {
	var share []job
	shard, shards := b.request.Shard, b.dealSeeds(b.request.Shard.Of)
	for j := range b.jobs {
		if shard.Of == 0 || shards[j.seedValue()] == shard.Index {
			share = append(share, j)
		}
	}
	held := make([]bool, len(share))
	err := b.inParallel(ctx, len(share), func(_ context.Context, i int) error {
		held[i] = b.folder != "" && b.folder.holds(share[i].id(), b.request.Traces)
		return nil
	})
	queued := map[runID]bool{}
	for i, j := range share {
		switch id := j.id(); {
		case held[i] && !j.planned().Undeclared:
			b.tally.Reused++
		case queued[id]:
			b.echoes = append(b.echoes, j)
		default:
			queued[id], b.pending = true, append(b.pending, j)
			if j.planned().Undeclared && b.folder != "" && b.folder.holds(id, false) {
				b.outdated = append(b.outdated, j)
			}
		}
	}
	b.tally.Runs, b.tally.Missing = len(share), len(share)-b.tally.Reused
	return err
}

// Tally returns the counts so far.
func (b *Batch) Tally() Tally { return b.tally }

// Claim makes the folder a batch's, and saves the checks so that other
// processes needn't repeat them. Results of another batch are cleared away; its runs stay.
func (b *Batch) Claim() error {
	if err := b.folder.claim(); err != nil {
		return err
	}
	for _, s := range b.studies {
		if s.planPath != "" {
			if err := save(s.planPath, s.plan); err != nil {
				return err
			}
			s.planPath = ""
		}
	}
	return b.clearOtherResults()
}

// inParallel calls work with each number below count, starting them in order, until one fails.
func (b *Batch) inParallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	var next atomic.Int64
	workers, running := errgroup.WithContext(ctx)
	for range min(count, max(1, b.request.Workers)) {
		workers.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count && running.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(running, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}
