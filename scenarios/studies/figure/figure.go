package figure

import (
	"bytes"
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
)

// Figure is some panels in a grid. Each is as wide as a journal's column.
type Figure struct {
	Name    string // of its files, without an ending
	Panels  []Panel
	Columns int        // 0 sets the panels two abreast
	Notes   []string   // paragraphs under the panels
	Table   [][]string // for its CSV, with the header; if there is none, that lists the panels' points
}

// ColumnWidth is that of IEEE's journals, 88.9 mm. Most others are within 6% of it.
const ColumnWidth = 3.5 * vg.Inch

const margin = 4

// Write saves the figure in a folder that exists, as NAME.svg, NAME.pdf and NAME.csv.
func (f Figure) Write(folder string) error {
	for _, ending := range []string{".svg", ".pdf", ".csv"} {
		if err := f.Save(filepath.Join(folder, f.Name+ending)); err != nil {
			return err
		}
	}
	return nil
}

// Save writes a PDF if the path ends in .pdf, the figure's numbers if it ends in .csv, and else an SVG.
func (f Figure) Save(path string) error {
	if err := f.check(); err != nil {
		return fmt.Errorf("figure %s: %w", f.Name, err)
	}
	newCanvas := newSVG
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return WriteCSV(path, f.rows())
	case ".pdf":
		newCanvas = newPDF
	}
	var file bytes.Buffer
	if _, err := f.draw(newCanvas).WriteTo(&file); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, file.Bytes())
}

func (f Figure) draw(newCanvas func(width, height vg.Length) vg.CanvasWriterTo) vg.CanvasWriterTo {
	if f.Columns == 0 {
		f.Columns = 2
	}
	width := vg.Length(min(f.Columns, len(f.Panels))) * ColumnWidth
	notes := wrap(f.Notes, noteText, width-2*margin)
	height := heightOf(notes) + margin
	var rows [][]layout
	for panels := range slices.Chunk(f.Panels, f.Columns) {
		rows = append(rows, layOutRow(panels))
		height += rows[len(rows)-1][0].height()
	}
	canvas := newCanvas(width, height)
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{page.Min, {X: page.Max.X}, page.Max, {Y: page.Max.Y}})
	for _, row := range rows {
		for i, l := range row {
			l.draw(page, vg.Point{X: vg.Length(i) * ColumnWidth, Y: height})
		}
		height -= row[0].height()
	}
	drawLines(page, noteText, notes, vg.Point{X: margin, Y: height})
	return canvas
}

func (f Figure) check() error {
	if len(f.Panels) == 0 || f.Columns < 0 {
		return fmt.Errorf("has %d panels in %d columns", len(f.Panels), f.Columns)
	}
	for _, panel := range f.Panels {
		if err := panel.check(); err != nil {
			return err
		}
	}
	return nil
}
