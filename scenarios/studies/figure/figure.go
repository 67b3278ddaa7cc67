package figure

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
)

// Left alone, the PDF writer stamps the wall clock and follows map order.
func init() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
}

// Figure is some panels in a grid.
type Figure struct {
	Name    string // of its files, without an ending
	Panels  []Panel
	Columns int      // 0 puts all panels side by side
	Notes   []string // lines under the panels
}

// Panel is one pair of axes, with series, a heat map or both.
type Panel struct {
	Title, X, Y string // X and Y label the axes
	LogX, LogY  bool   // values that are not positive are then left out
	// Rows, if set, names the values 0, 1, 2 and so on of y, from the top. Series are then bars along x, with their errors.
	Rows   []string
	Series []Series
	Map    *HeatMap
}

// Style is how a series is drawn.
type Style int

// The styles.
const (
	Line Style = iota
	MarkedLine
	Points
	Steps
)

// Series is one curve or set of points. Those that are not finite are left out of the picture.
type Series struct {
	Name  string // in the legend, unless it is empty
	Style Style
	X, Y  []float64
	Error []float64 // if set, each point has a bar that reaches this far up and down
	Below []float64 // if set, how far that bar reaches down instead
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// CDF returns the empirical distribution of the samples that are not NaN.
func CDF(name string, samples []float64) Series {
	s := Series{Name: name, Style: Steps}
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(samples)), math.IsNaN)
	for i, sample := range sorted {
		s.Add(sample, float64(i+1)/float64(len(sorted)))
	}
	return s
}

// HeatMap is values on an even grid. A NaN is left blank.
type HeatMap struct {
	Label    string    // what the colours stand for
	X, Y     []float64 // the cells' centres, rising, at least two of each
	Values   []float64 // a row of len(X) for each of Y
	Min, Max float64   // the ends of the colour scale; the values' own if both are 0
}

const panelWidth, panelHeight, margin = 12 * vg.Centimeter, 9 * vg.Centimeter, 3 * vg.Millimeter

// Write saves the figure in a folder that exists, as NAME.svg, NAME.pdf and NAME.csv.
func (f Figure) Write(folder string) error {
	stem := filepath.Join(folder, f.Name)
	for _, ending := range []string{".svg", ".pdf"} {
		if err := f.Save(stem + ending); err != nil {
			return err
		}
	}
	return WriteCSV(stem+".csv", f.rows())
}

// Save writes the picture alone: as PDF if the path ends in .pdf, and else as SVG.
func (f Figure) Save(path string) error {
	if err := f.check(); err != nil {
		return fmt.Errorf("figure %s: %w", f.Name, err)
	}
	if f.Columns == 0 {
		f.Columns = len(f.Panels)
	}
	tiles := draw.Tiles{Cols: f.Columns, Rows: (len(f.Panels) + f.Columns - 1) / f.Columns}
	width, height := vg.Length(tiles.Cols)*panelWidth, vg.Length(tiles.Rows)*f.rowHeight()
	f.Notes = wrap(f.Notes, width-2*margin)
	height += vg.Length(len(f.Notes)) * lineHeight
	if strings.EqualFold(filepath.Ext(path), ".pdf") {
		return f.save(path, portable{vgpdf.New(width, height), map[int]bool{}}, tiles)
	}
	return f.save(path, &measured{Canvas: vgsvg.New(width, height)}, tiles)
}

// rowHeight is that of a row of panels, which grows so that each bar has a line of text to itself.
func (f Figure) rowHeight() vg.Length {
	height := panelHeight
	for _, panel := range f.Panels {
		height = max(height, vg.Length((len(panel.Rows)+1)*len(panel.Series))*(lineHeight+2)+panelHeight/4)
	}
	return height
}

func (f Figure) save(path string, canvas vg.CanvasWriterTo, tiles draw.Tiles) error {
	page := draw.New(canvas)
	page.FillPolygon(paper, []vg.Point{page.Min, {X: page.Max.X}, page.Max, {Y: page.Max.Y}})
	page = drawNotes(page, f.Notes)
	for i, panel := range f.Panels {
		tile := tiles.At(page, i%tiles.Cols, i/tiles.Cols)
		if err := panel.draw(draw.Crop(tile, margin, -margin, margin, -margin)); err != nil {
			return fmt.Errorf("figure %s: %w", f.Name, err)
		}
	}
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, file.Bytes())
}

func (f Figure) check() error {
	if len(f.Panels) == 0 || f.Columns < 0 {
		return fmt.Errorf("has %d panels in %d columns", len(f.Panels), f.Columns)
	}
	for _, panel := range f.Panels {
		for _, s := range panel.Series {
			if len(s.Y) != len(s.X) || s.Error != nil && len(s.Error) != len(s.X) || s.Below != nil && len(s.Below) != len(s.Error) {
				return fmt.Errorf("series %q has %d x, %d y and %d errors", s.Name, len(s.X), len(s.Y), len(s.Error))
			}
		}
		if m := panel.Map; m != nil && (min(len(m.X), len(m.Y)) < 2 || len(m.Values) != len(m.X)*len(m.Y)) {
			return fmt.Errorf("a heat map of %d × %d cells has %d values", len(m.X), len(m.Y), len(m.Values))
		}
	}
	return nil
}
