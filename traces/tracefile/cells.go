package tracefile

import (
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// row carries a record's fields to its cells or, if reading, back from them.
// One description of each record thus serves both ways.
type row struct {
	cells   []parquet.Value
	filled  []column // in writing; the other cells are stale
	reading bool
	err     error // of reading

	records, causes, drones, routes, nodes, blockers, fliers names

	roster *traces.Roster
	flows  map[int]*names // by drone
}

func newRow(cast *traces.Cast) row {
	var fliers []string
	for _, flier := range cast.Fliers {
		fliers = append(fliers, flier.Name)
	}
	flows := map[int]*names{}
	for drone, own := range cast.Flows {
		var list []string
		for _, flow := range own {
			list = append(list, flow.Name)
		}
		if list != nil {
			flows[drone] = new(newNames(list))
		}
	}
	return row{
		roster: &cast.Roster, flows: flows,
		cells:   make([]parquet.Value, len(Columns)),
		records: newNames(append(traces.KindNames[:], "sample")), causes: newNames(traces.CauseNames[:]),
		drones: newNames(cast.Drones), routes: newNames(cast.Routes), nodes: newNames(cast.Nodes), blockers: newNames(cast.Blockers), fliers: newNames(fliers),
	}
}

// sampleRecord is the number of a sample among row.records, which begin with the kinds of event.
const sampleRecord = len(traces.KindNames)

type names struct {
	values  []parquet.Value
	numbers map[string]int
}

func newNames(list []string) names {
	n := names{numbers: map[string]int{}}
	for number, name := range list {
		n.values, n.numbers[name] = append(n.values, parquet.ByteArrayValue([]byte(name))), number
	}
	return n
}

func (r *row) set(c column, value parquet.Value) { r.cells[c], r.filled = value, append(r.filled, c) }

// get returns a cell that must hold a value.
func (r *row) get(c column) *parquet.Value {
	cell := &r.cells[c]
	if cell.IsNull() {
		r.err = fmt.Errorf("a row lacks its %s", Columns[c].Name)
	}
	return cell
}

// has reports whether an optional cell is to be carried: if it is there, in reading, and else if it applies.
func (r *row) has(c column, applies bool) bool {
	if r.reading {
		return !r.cells[c].IsNull()
	}
	return applies
}

func (r *row) float(c column, field *float64) {
	if r.reading {
		*field = r.get(c).Double()
	} else {
		r.set(c, parquet.DoubleValue(*field))
	}
}

func (r *row) int(c column, field *int) {
	if r.reading {
		*field = int(r.get(c).Int64())
	} else {
		r.set(c, parquet.Int64Value(int64(*field)))
	}
}

func (r *row) bool(c column, field *bool) {
	if r.reading {
		*field = r.get(c).Boolean()
	} else {
		r.set(c, parquet.BooleanValue(*field))
	}
}

func (r *row) vector(c *[3]column, field *r3.Vec) {
	r.float(c[0], &field.X)
	r.float(c[1], &field.Y)
	r.float(c[2], &field.Z)
}

// floatOr carries a number for which null stands for none.
func (r *row) floatOr(c column, field *float64, none float64) {
	if r.has(c, *field != none) {
		r.float(c, field)
	} else if r.reading {
		*field = none
	}
}

func (r *row) decibels(c column, field *float64) { r.floatOr(c, field, math.Inf(-1)) }

func (r *row) name(c column, list *names, field *int) {
	if !r.reading {
		r.set(c, list.values[*field])
		return
	}
	name := r.get(c).ByteArray()
	var known bool
	if *field, known = list.numbers[string(name)]; !known && r.err == nil {
		r.err = fmt.Errorf("a row has the unknown %s %q", Columns[c].Name, name)
	}
}

// route carries a route, and reports whether there is one.
func (r *row) route(c column, field *int) bool {
	exists := r.has(c, *field != traces.NoRoute)
	if exists {
		r.name(c, &r.routes, field)
	} else if r.reading {
		*field = traces.NoRoute
	}
	return exists
}

func (r *row) cause(field *traces.Cause) {
	number := int(*field)
	if r.name(colCause, &r.causes, &number); r.reading {
		*field = traces.Cause(number)
	}
}

// instant carries a time. The column in seconds is for people, and is never read back.
func (r *row) instant(at *sim.Time) {
	if r.reading {
		*at = sim.Time(r.get(colExactTime).Int64())
		return
	}
	r.set(colExactTime, parquet.Int64Value(int64(*at)))
	r.set(colTime, parquet.DoubleValue(at.Seconds()))
}

// until carries the end of a stretch, as its duration.
func (r *row) until(start sim.Time, end *sim.Time) {
	if r.reading {
		*end = start + sim.Time(r.get(colExactDuration).Int64())
		return
	}
	r.set(colExactDuration, parquet.Int64Value(int64(*end-start)))
	r.set(colDuration, parquet.DoubleValue((*end - start).Seconds()))
}
