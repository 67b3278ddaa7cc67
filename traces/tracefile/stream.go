package tracefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Stream hands a sink all the trace's records, exactly as the run made them and in the same order.
func (r *Reader) Stream(ctx context.Context, sink traces.Sink) error {
	if r.Format == 1 {
		sink = &firstAccess{sink, make([]bool, len(r.Drones))}
	}
	p := &player{row: newRow(&r.Cast), sink: sink, duration: r.Duration, reached: make([]sim.Time, len(r.Drones))}
	p.reading = true
	err := p.play(ctx, r)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return options.Faultf(r.Path, 0, "%v", damaged(err))
	}
	return nil
}

// player turns rows into records. A checksum can be made for any rows, so it still holds them to what a run can make.
type player struct {
	columns int // that the trace has
	row
	sink       traces.Sink
	duration   sim.Time
	reached    []sim.Time // by each drone's samples
	nextSample traces.Sample
	nextEvent  traces.Event
}

func (p *player) play(ctx context.Context, r *Reader) error {
	const batchRows = 128
	batch := make([]parquet.Row, batchRows)
	for s, err := range segmentsIn(r.file, r.segments) {
		if err != nil {
			return err
		}
		fields := s.Schema().Fields()
		if p.columns = max(firstColumns, min(len(fields), len(Columns))); !slices.EqualFunc(fields, Columns[:p.columns], sameColumn) {
			return errors.New("its columns are not those of its format")
		}
		for _, group := range s.RowGroups() {
			if err := p.playGroup(ctx, group, batch); err != nil {
				return err
			}
		}
	}
	if slices.Min(p.reached) != p.duration {
		return errors.New("its samples end before the run does")
	}
	return nil
}

func sameColumn(field parquet.Field, column Column) bool {
	return field.Name() == column.Name && field.Leaf() && field.Optional() && field.Type().Kind() == column.kind
}

func (p *player) playGroup(ctx context.Context, group parquet.RowGroup, batch []parquet.Row) error {
	rows := group.Rows()
	defer rows.Close()
	for ctx.Err() == nil {
		count, err := guarded(func() (int, error) { return rows.ReadRows(batch) })
		for _, cells := range batch[:count] {
			if err := p.playRow(cells); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (p *player) playRow(cells parquet.Row) error {
	if len(cells) != p.columns {
		return errors.New("a row lacks some columns")
	}
	var record int
	copy(p.cells, cells)
	if p.name(colRecord, &p.records, &record); record == sampleRecord {
		return p.playSample()
	}
	e := &p.nextEvent
	*e = traces.Event{Kind: traces.Kind(record)}
	if p.event(e); p.err != nil {
		return p.err
	}
	if e.At < 0 || e.At > p.duration || e.Kind.Lasts() && e.Until < e.At || !(0 <= e.Shortest && e.Shortest <= e.Longest && e.Longest < longestLatency) {
		return fmt.Errorf("the %v at %v has impossible times", e.Kind, e.At)
	}
	if e.Changed && e.Route == traces.NoRoute {
		return fmt.Errorf("the decision at %v changes to no route", e.At)
	}
	p.sink.Event(e)
	return nil
}

// longestLatency, in seconds, bounds a collector's histogram.
const longestLatency = 1e100

func (p *player) playSample() error {
	s := &p.nextSample
	*s = traces.Sample{}
	if p.sample(s); p.err != nil {
		return p.err
	}
	if s.Start != p.reached[s.Drone] || s.End <= s.Start || s.End > p.duration {
		return fmt.Errorf("the sample at %v doesn't follow on from the one before", s.Start)
	}
	p.reached[s.Drone] = s.End
	p.sink.Sample(s)
	return nil
}
