package figure

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
)

var (
	paper   = color.White
	ruling  = color.Gray{Y: 0xe4}
	colours = []color.RGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x00, 0x00, 0xff},
	}
	dashes = [][]vg.Length{nil, {6, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}, {3, 3}}
)

// portable is a PDF canvas that draws what the SVG canvas does.
type portable struct {
	*vgpdf.Canvas
	widths map[int]bool // of its images so far
}

// DrawImage turns the image over, as the PDF writer would set it upside down. It
// also gives it a width of its own, since the writer leaves equals in map order.
func (p portable) DrawImage(place vg.Rectangle, picture image.Image) {
	size := picture.Bounds().Size()
	width := size.X
	for p.widths[width] {
		width++
	}
	p.widths[width] = true
	turned := image.NewRGBA(image.Rect(0, 0, width, size.Y))
	for y := range size.Y {
		for x := range width {
			turned.Set(x, size.Y-1-y, picture.At((2*x+1)*size.X/(2*width), y))
		}
	}
	p.Canvas.DrawImage(place, turned)
}

// FillString spells text in the fonts' own encoding, so that µ and × survive.
func (p portable) FillString(face font.Face, at vg.Point, text string) {
	text, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text) // it replaces, so can't fail
	p.Canvas.FillString(face, at, strings.ReplaceAll(text, string(rune(encoding.ASCIISub)), "?"))
}

func (p Panel) draw(canvas draw.Canvas) error {
	axes := plot.New()
	axes.Title.Text, axes.X.Label.Text, axes.Y.Label.Text = p.Title, p.X, p.Y
	axes.Title.Padding, axes.X.Padding, axes.Y.Padding = 4, 0, 0
	if p.Map != nil {
		canvas = p.Map.addTo(axes, canvas)
	} else if p.Rows == nil {
		grid := plotter.NewGrid()
		grid.Vertical.Color, grid.Horizontal.Color = ruling, ruling
		axes.Add(grid)
	}
	var keys []key
	for i, series := range p.Series {
		marks, err := p.addSeries(axes, i, series)
		if err != nil {
			return err
		}
		if series.Name != "" {
			keys = append(keys, key{series.Name, marks})
		}
	}
	scale(&axes.X, p.LogX, p.Map == nil)
	scale(&axes.Y, p.LogY, p.Map == nil)
	if p.Rows != nil {
		p.nameRows(axes)
	}
	axes.Draw(drawLegend(canvas, keys))
	return nil
}

type errorPoints struct {
	plotter.XYs
	plotter.YErrors
}

func (p Panel) visible(s Series) (points errorPoints) {
	shows := func(value float64, logarithmic bool) bool { return value-value == 0 && (value > 0 || !logarithmic) }
	for i, x := range s.X {
		if !shows(x, p.LogX) || !shows(s.Y[i], p.LogY) {
			continue
		}
		var bar struct{ Low, High float64 }
		if s.Error != nil && shows(s.Error[i], false) {
			if bar.High = s.Error[i]; shows(s.Y[i]-s.below(i), p.LogY) {
				bar.Low = s.below(i)
			}
		}
		points.XYs, points.YErrors = append(points.XYs, plotter.XY{X: x, Y: s.Y[i]}), append(points.YErrors, bar)
	}
	return points
}

func (s Series) below(i int) float64 {
	if s.Below != nil {
		return s.Below[i]
	}
	return s.Error[i]
}

func (p Panel) addSeries(axes *plot.Plot, place int, s Series) (marks []plot.Thumbnailer, err error) {
	if p.Rows != nil {
		b := bars{s, place, len(p.Series)}
		axes.Add(b)
		return []plot.Thumbnailer{b}, nil
	}
	points, colour := p.visible(s), colours[place%len(colours)]
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, err
	}
	line.Color, line.Width, line.Dashes = colour, 1.3, dashes[place%len(dashes)]
	dots.Color, dots.Radius, dots.Shape = colour, 2.2, plotutil.Shape(place)
	if s.Style == Steps {
		line.StepStyle = plotter.PostStep
	}
	if s.Style != Points {
		axes.Add(line)
		marks = append(marks, line)
	}
	if s.Style == Points || s.Style == MarkedLine {
		axes.Add(dots)
		marks = append(marks, dots)
	}
	if s.Error != nil {
		bars, err := plotter.NewYErrorBars(points)
		if err != nil {
			return nil, err
		}
		bars.Color, bars.Width, bars.CapWidth = colour, 0.6, 3
		axes.Add(bars)
	}
	return marks, nil
}

// key is one entry of a legend.
type key struct {
	name  string
	marks []plot.Thumbnailer
}

// drawLegend sets the keys in rows at the foot of a canvas, where they hide no data, and returns the rest of it.
func drawLegend(canvas draw.Canvas, keys []key) draw.Canvas {
	const sample, gap = 22, 12
	if len(keys) == 0 {
		return canvas
	}
	style := smallText()
	var width vg.Length
	for _, k := range keys {
		width = max(width, sample+style.Width(" "+k.name)+gap)
	}
	columns := min(len(keys), max(1, int(canvas.Size().X/width)))
	height := vg.Length((len(keys)+columns-1)/columns) * lineHeight
	left := max(canvas.Min.X, canvas.Center().X-vg.Length(columns)*width/2)
	for i, k := range keys {
		corner := vg.Point{X: left + vg.Length(i%columns)*width, Y: canvas.Min.Y + height - vg.Length(i/columns+1)*lineHeight}
		cell := draw.Canvas{Canvas: canvas.Canvas, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: sample, Y: lineHeight})}}
		for _, mark := range k.marks {
			mark.Thumbnail(&cell)
		}
		canvas.FillText(style, vg.Point{X: cell.Max.X + 3, Y: cell.Center().Y}, k.name)
	}
	return draw.Crop(canvas, 0, 0, height+4, 0)
}
