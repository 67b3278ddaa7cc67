package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/skybeam-sim/skybeam/internal/table"
)

// identity returns the outline as JSON, and a digest of all that the results are made from.
func (b *Batch) identity() (outline, digest string) {
	text, _ := json.Marshal(&b.Outline) // its numbers are finite
	hash := sha256.New()
	hash.Write(text)
	for _, s := range b.studies {
		for _, p := range s.Planned {
			fmt.Fprintf(hash, "%x %q", p.Digest, p.Cells())
		}
	}
	return string(text), fmt.Sprintf("%x", hash.Sum(nil))
}

// Complete reports whether the folder holds every run, of all shards. It is false
// once runs have been flown again, as other shards' may be as outdated as those were.
func (b *Batch) Complete() bool {
	if b.reflown {
		return false
	}
	for j := range b.jobs {
		if !b.folder.holds(j.id(), false) {
			return false
		}
	}
	return true
}

// storedRun has no record if that is missing or damaged.
type storedRun struct {
	job
	record *record
}

// readAhead loads every run, in order, while earlier ones are being written out. It ends early only with the context.
func (b *Batch) readAhead(ctx context.Context) <-chan []storedRun {
	const blockSize = 256
	blocks := make(chan []storedRun, 1)
	go func() {
		defer close(blocks)
		for jobs := range slices.Chunk(slices.Collect(b.jobs), blockSize) {
			block := make([]storedRun, len(jobs))
			if b.inParallel(ctx, len(jobs), func(_ context.Context, i int) error {
				block[i] = storedRun{jobs[i], load[record](b.folder.runPath(jobs[i].id()))}
				return nil
			}) != nil {
				return
			}
			select {
			case blocks <- block:
			case <-ctx.Done():
			}
		}
	}()
	return blocks
}

// gathering reads the stored runs in the order of the results.
type gathering struct {
	*Batch
	ahead <-chan []storedRun
	block []storedRun // what is left of the last
	found Tally
	cpus  map[uint64]string // by seed
	mixed bool
}

// Gather writes results.csv, results.parquet and summary.csv from the runs in
// the folder, and shows each combination to a function, in order. It counts
// the runs of all shards, with those that it found as reused.
func (b *Batch) Gather(ctx context.Context, each func(*Combination)) (Tally, error) {
	if err := b.Claim(); err != nil {
		return Tally{}, err
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	g := &gathering{Batch: b, ahead: b.readAhead(reading), cpus: map[uint64]string{}}
	// The parquet file is put in place first, as it vouches for the others.
	err := write(b.folder.path(resultsCSV), func(runs io.Writer) error {
		return write(b.folder.path(summaryCSV), func(summary io.Writer) error {
			return write(b.folder.path(resultsParquet), func(table io.Writer) error { return g.writeTables(ctx, runs, summary, table, each) })
		})
	})
	if g.mixed {
		b.request.Watcher.Warn("some runs of one seed were flown on different kinds of CPU, so equal policies may differ slightly; each file in " +
			b.folder.path(runsFolder) + " names its kind")
	}
	return g.found, err
}

func (g *gathering) writeTables(ctx context.Context, runsFile, summaryFile, tableFile io.Writer, each func(*Combination)) error {
	runs, summary, table := newCSV(runsFile, g.runColumns()), newCSV(summaryFile, g.summaryColumns()), g.newParquet(tableFile)
	var line cells
	err := g.summarise(g.read, func(c *Combination, seed uint64, r *row) error {
		g.runCells(&line, c, seed, r)
		return cmp.Or(runs.add(line), addTo(table, line), ctx.Err())
	}, func(c *Combination) error {
		each(c)
		g.summaryCells(&line, c)
		return summary.add(line)
	})
	if err != nil {
		return err
	}
	return cmp.Or(runs.close(), summary.close(), table.Close())
}

func (g *gathering) read() (row, error) {
	if len(g.block) == 0 {
		if g.block = <-g.ahead; g.block == nil {
			return row{}, context.Canceled
		}
	}
	r, stored := row{Labels: g.block[0].planned().Labels, id: g.block[0].id()}, g.block[0].record
	g.block, g.found.Runs = g.block[1:], g.found.Runs+1
	if stored == nil {
		if _, err := os.Stat(g.folder.failurePath(r.id)); err == nil {
			r.status, g.found.Failed = statusFailed, g.found.Failed+1
		} else {
			r.status, g.found.Missing = statusMissing, g.found.Missing+1
		}
		return r, nil
	}
	r.status, r.Figures, r.fingerprint, r.caveats = statusDone, stored.figures(), stored.Fingerprint, stored.Caveats
	g.found.Reused++
	g.cpus[stored.Seed] = cmp.Or(g.cpus[stored.Seed], stored.CPU)
	g.mixed = g.mixed || g.cpus[stored.Seed] != stored.CPU
	return r, nil
}

type csvTable struct {
	writer *csv.Writer
	texts  []string
}

func newCSV(file io.Writer, columns []column) *csvTable {
	t := &csvTable{writer: csv.NewWriter(file)}
	for _, c := range columns {
		t.texts = append(t.texts, table.Inert(c.name))
	}
	_ = t.writer.Write(t.texts) // the writer remembers an error
	return t
}

func (t *csvTable) add(line cells) error {
	t.texts = line.appendTexts(t.texts[:0])
	return t.writer.Write(t.texts)
}

func (t *csvTable) close() error {
	t.writer.Flush()
	return t.writer.Error()
}

// orderedGroup keeps its columns in their order, where parquet's own sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (b *Batch) newParquet(file io.Writer) *parquet.GenericWriter[any] {
	const rowsInMemory = 20_000
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range b.runColumns() {
		group.Group[c.name], group.fields = c.kind, append(group.fields, parquet.Group{c.name: c.kind}.Fields()[0])
	}
	outline, digest := b.identity()
	return parquet.NewGenericWriter[any](file, parquet.NewSchema("run", group), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsInMemory),
		parquet.KeyValueMetadata(outlineKey, outline), parquet.KeyValueMetadata(batchKey, digest), parquet.KeyValueMetadata(buildKey, b.build))
}

func addTo(table *parquet.GenericWriter[any], line cells) error {
	for i, cell := range line {
		defined := 1
		if cell.IsNull() {
			defined = 0
		}
		line[i] = cell.Level(0, defined, i)
	}
	_, err := table.WriteRows([]parquet.Row{parquet.Row(line)})
	return err
}
