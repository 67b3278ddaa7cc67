package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// The keys of results.parquet's metadata.
const (
	outlineKey = "skybeam.outline"
	batchKey   = "skybeam.batch" // a digest of the outline and of every run's name
)

// Open reads the results in a batch's folder, and summarises them by combination.
// It needs neither the studies nor the stored runs. A folder without results gives an [options.Fault].
func Open(dir string) (*Results, error) {
	if _, err := folder(dir).marked(); err != nil {
		return nil, err
	}
	results := &Results{}
	err := folder(dir).readResults(results.read)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, options.Faultf(dir, 0, "holds no results of a batch; run or finish one with skybeam batch STUDY --out %s", dir)
	case err != nil:
		return nil, options.Faultf(filepath.Join(dir, resultsParquet), 0, "can't be read: %v; run the batch again, which writes it anew", err)
	}
	return results, nil
}

func (f folder) readResults(read func(*parquet.File) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // as the library does on some damaged files
			err = fmt.Errorf("it is damaged (%v)", cause)
		}
	}()
	file, err := os.Open(f.path(resultsParquet))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	table, err := parquet.OpenFile(file, info.Size())
	if err != nil {
		return err
	}
	return read(table)
}

func (r *Results) read(table *parquet.File) error {
	outline, _ := table.Lookup(outlineKey)
	if err := json.Unmarshal([]byte(outline), &r.Outline); err != nil {
		return errors.New("it doesn't say what was swept")
	}
	places, err := r.placesIn(table.Schema())
	if err != nil {
		return err
	}
	reader := parquet.NewGenericReader[any](table)
	defer reader.Close()
	rows, known := make([]parquet.Row, 1), map[string]bool{}
	line, link := make(parquet.Row, len(places)), len(r.leadingColumns())-len(traces.Slots)
	_, ofThisModel := table.Schema().Lookup(addedMetric)
	next := func() (row, error) {
		if n, err := reader.ReadRows(rows); n == 0 {
			return row{}, fmt.Errorf("it ends early (%w)", err)
		}
		for i, place := range places {
			if line[i] = parquet.NullValue(); place >= 0 {
				line[i] = rows[0][place]
			}
		}
		run := rowFrom(line[link:])
		if !ofThisModel {
			run.caveats = append(run.caveats, earlierModel)
		}
		return run, nil
	}
	return r.summarise(next, func(*Combination, uint64, *row) error { return nil }, func(c *Combination) error {
		r.Caveats.Add(c.Caveats)
		if r.Combinations = append(r.Combinations, *c); !known[c.Policy] {
			known[c.Policy], r.Policies = true, append(r.Policies, c.Policy)
		}
		return nil
	})
}

// addedMetric came with the corrected model, so results without it are of the first release.
const addedMetric = "outage_access_fraction"

// firstSlots is how many slots its results have columns for.
const firstSlots = 2

const earlierModel = "these runs were flown under an earlier model, whose physics has since been corrected, and their figures are as it defined them: " +
	"first access counts as handoff outage, and latency, drops and shadowed throughput are means over drones"

// placesIn returns where a table has each of the columns of a run, or −1 for one that was added since it was written.
func (o *Outline) placesIn(schema *parquet.Schema) (places []int, err error) {
	mayLack := slices.Concat(figureNames(), traces.Slots[firstSlots:])
	for _, c := range o.runColumns() {
		place := slices.IndexFunc(schema.Fields(), func(f parquet.Field) bool { return f.Name() == c.name })
		if place < 0 && !slices.Contains(mayLack, c.name) {
			return nil, fmt.Errorf("it lacks the column %s", c.name)
		}
		places = append(places, place)
	}
	return places, nil
}

// rowFrom takes the cells of a run from its link on.
func rowFrom(cells parquet.Row) row {
	var labels [len(traces.Slots)]string
	for i := range labels {
		labels[i] = string(cells[i].ByteArray())
	}
	cells = cells[len(labels)+1:] // and the seed
	figures, caveats := cells[1:1+figureCount], cells[len(cells)-1]
	r := row{Labels: traces.LabelsOf(labels), status: string(cells[0].ByteArray())}
	if r.status != statusDone {
		return r
	}
	flat := make([]float64, figureCount)
	for i, cell := range figures {
		if flat[i] = cell.Double(); cell.IsNull() {
			flat[i] = math.NaN()
		}
	}
	if r.Figures = unflatten(flat); !caveats.IsNull() {
		r.caveats = strings.Split(string(caveats.ByteArray()), caveatSeparator)
	}
	return r
}
