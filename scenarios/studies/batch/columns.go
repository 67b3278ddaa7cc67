package batch

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/skybeam-sim/skybeam/internal/table"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

// column is a heading of the results, with its type.
type column struct {
	name string
	kind parquet.Node
}

var (
	textKind   = parquet.Optional(parquet.Encoded(parquet.String(), &parquet.RLEDictionary))
	hashKind   = parquet.Optional(parquet.String())
	wholeKind  = parquet.Optional(parquet.Int(64))
	numberKind = parquet.Optional(parquet.Leaf(parquet.DoubleType))
)

// cells is a row of a table. It is parquet's own, which a CSV file can be written from as well.
type cells parquet.Row

func (c *cells) text(text string) {
	if text == "" {
		*c = append(*c, parquet.NullValue())
	} else {
		*c = append(*c, parquet.ByteArrayValue([]byte(text)))
	}
}

func (c *cells) whole(number int64) { *c = append(*c, parquet.Int64Value(number)) }

func (c *cells) numbers(numbers ...float64) {
	for _, number := range numbers {
		if math.IsNaN(number) || math.IsInf(number, 0) {
			*c = append(*c, parquet.NullValue())
		} else {
			*c = append(*c, parquet.DoubleValue(number))
		}
	}
}

// appendTexts spells the cells for a CSV file.
func (c *cells) appendTexts(texts []string) []string {
	for _, cell := range *c {
		switch {
		case cell.IsNull():
			texts = append(texts, "")
		case cell.Kind() == parquet.Double:
			texts = append(texts, Exact(cell.Double()))
		case cell.Kind() == parquet.Int64:
			texts = append(texts, strconv.FormatInt(cell.Int64(), 10))
		default:
			texts = append(texts, table.Inert(string(cell.ByteArray())))
		}
	}
	return texts
}

// Exact writes a number for a CSV file, with all its digits. It is empty if the number is not finite.
func Exact[F ~float64](number F) string {
	switch size := math.Abs(float64(number)); {
	case math.IsNaN(size) || math.IsInf(size, 0):
		return ""
	case size == 0 || size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(float64(number), 'f', -1, 64)
	}
	return strconv.FormatFloat(float64(number), 'e', -1, 64)
}

// leadingColumns are those that say which combination a row is of. A key with a unit has its text and its number.
func (o *Outline) leadingColumns() []column {
	columns := []column{{"scenario", textKind}, {"combination", wholeKind}}
	for _, key := range o.Keys {
		switch {
		case !key.Numeric:
			columns = append(columns, column{key.Name, textKind})
		case key.Unit == "":
			columns = append(columns, column{key.Name, numberKind})
		default:
			columns = append(columns, column{key.Name, textKind}, column{key.Name + " (" + key.Unit + ")", numberKind})
		}
	}
	for _, slot := range traces.Slots {
		columns = append(columns, column{slot, textKind})
	}
	return columns
}

func (o *Outline) leadingCells(row *cells, c *Combination) {
	*row = (*row)[:0]
	row.text(c.Study)
	row.whole(int64(c.Number))
	for i, key := range o.Keys {
		value := Value{Number: math.NaN()}
		if c.Values[i] >= 0 {
			value = key.Values[c.Values[i]]
		}
		if !key.Numeric || key.Unit != "" {
			row.text(value.Text)
		}
		if key.Numeric {
			row.numbers(value.Number)
		}
	}
	for _, label := range c.Cells() {
		row.text(label)
	}
}

func (o *Outline) runColumns() []column {
	columns := append(o.leadingColumns(), column{"seed", wholeKind}, column{"status", textKind})
	for _, name := range figureNames() {
		columns = append(columns, column{name, numberKind})
	}
	return append(columns, column{"fingerprint", hashKind}, column{"run", hashKind}, column{"caveats", textKind})
}

func (o *Outline) runCells(into *cells, c *Combination, seed uint64, r *row) {
	o.leadingCells(into, c)
	into.whole(int64(seed))
	into.text(r.status)
	into.numbers(flatten(r.Figures)...)
	into.text(r.fingerprint)
	into.text(r.id.String())
	into.text(strings.Join(r.caveats, caveatSeparator))
}

// paired reports whether any study has policies to hold against each other.
func (o *Outline) paired() bool {
	return slices.ContainsFunc(o.Studies, func(s Study) bool { return s.Arms > 1 })
}

func (o *Outline) summaryColumns() []column {
	columns, endings := append(o.leadingColumns(), column{name: "runs"}), []string{"", "_low", "_high"}
	if o.paired() {
		columns = append(columns, column{name: "baseline"})
		endings = append(endings, "_difference", "_difference_low", "_difference_high", "_p_holm", "_verdict")
	}
	for _, metric := range traces.Names() {
		for _, ending := range endings {
			columns = append(columns, column{name: metric + ending})
		}
	}
	columns = append(columns, column{name: "caveats"})
	for _, metric := range traces.Names() {
		if columns = append(columns, column{name: metric + "_seeds_needed"}); o.paired() {
			columns = append(columns, column{name: metric + "_difference_seeds_needed"})
		}
	}
	return columns
}

func (o *Outline) summaryCells(row *cells, c *Combination) {
	o.leadingCells(row, c)
	row.whole(int64(c.Runs))
	paired := o.paired()
	if paired {
		row.text(c.Baseline)
	}
	for _, e := range c.Metrics {
		row.numbers(float64(e.Mean), float64(e.Low), float64(e.High))
		switch d := e.Difference; {
		case d != nil && !math.IsNaN(float64(d.Mean)):
			row.numbers(float64(d.Mean), float64(d.Low), float64(d.High), float64(d.PHolm))
			row.text(string(d.Verdict))
		case paired:
			*row = append(*row, make(cells, 5)...)
		}
	}
	row.text(strings.Join(c.Caveats, caveatSeparator))
	for _, e := range c.Metrics {
		if row.seedsNeeded(e.Interval); paired {
			row.seedsNeeded(cmp.Or(e.Difference, &compare.Difference{}).Interval)
		}
	}
}

// seedsNeeded is empty unless the interval is withheld.
func (c *cells) seedsNeeded(interval compare.Interval) {
	if interval.SeedsNeeded == 0 {
		c.text("")
	} else {
		c.whole(int64(interval.SeedsNeeded))
	}
}
