package figure

import (
	"bytes"
	"encoding/csv"
	"strconv"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/table"
)

// Number returns a cell that holds a number to 8 digits, or nothing if it is not finite.
func Number(value float64) string {
	if !finite(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', 8, 64)
}

// WriteCSV saves rows of cells. One that a spreadsheet would take for a formula gets an apostrophe in front.
func WriteCSV(path string, rows [][]string) error {
	var file bytes.Buffer
	writer := csv.NewWriter(&file)
	var cells []string
	for _, row := range rows {
		cells = cells[:0]
		for _, cell := range row {
			cells = append(cells, table.Inert(cell))
		}
		if err := writer.Write(cells); err != nil {
			return err
		}
	}
	writer.Flush()
	return atomicfile.WriteFile(path, file.Bytes())
}

// rows returns the figure's table, or else lists each point and each cell of a heat map.
func (f Figure) rows() [][]string {
	if f.Table != nil {
		return f.Table
	}
	rows := [][]string{{"panel", "series", "x", "y", "error", "value"}}
	for _, panel := range f.Panels {
		for _, s := range panel.Series {
			for i := range s.X {
				bar := ""
				if s.High != nil {
					bar = Number(s.High[i] - s.Y[i])
				}
				rows = append(rows, []string{panel.Title, s.Name, Number(s.X[i]), Number(s.Y[i]), bar, ""})
			}
		}
		if m := panel.Map; m != nil {
			for i, value := range m.Values {
				rows = append(rows, []string{panel.Title, m.Colour.Title, Number(m.X[i%len(m.X)]), Number(m.Y[i/len(m.X)]), "", Number(value)})
			}
		}
	}
	return rows
}
