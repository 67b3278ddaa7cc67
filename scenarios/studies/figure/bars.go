package figure

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// bars draws a series in a panel with named rows. The bars of all its series share each row.
type bars struct {
	Series
	place, of int
}

// nameRows labels the y axis, on which row i lies at −i.
func (p Panel) nameRows(axes *plot.Plot) {
	const roomForValues = 0.14
	var ticks plot.ConstantTicks
	for i, name := range p.Rows {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: strings.Join(wrap([]string{name}, panelWidth/3), "\n")})
	}
	axes.Y.Min, axes.Y.Max, axes.Y.Tick.Marker, axes.Y.Tick.Length = 0.5-float64(len(p.Rows)), 0.5, ticks, 0
	axes.X.Max += roomForValues * (axes.X.Max - axes.X.Min)
}

// span returns the ends of a bar's error, which are its value if it has none.
func (b bars) span(i int) (low, high float64) {
	if b.Error == nil || math.IsNaN(b.Error[i]) {
		return b.X[i], b.X[i]
	}
	return b.X[i] - b.below(i), b.X[i] + b.Error[i]
}

// DataRange implements [plot.DataRanger].
func (b bars) DataRange() (xmin, xmax, ymin, ymax float64) {
	for i := range b.X {
		if low, high := b.span(i); high-low >= 0 {
			xmin, xmax = min(xmin, low), max(xmax, high)
		}
	}
	return xmin, xmax, 0, 0
}

// Plot implements [plot.Plotter].
func (b bars) Plot(canvas draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&canvas)
	thickness := 0.7 / float64(b.of)
	for i, value := range b.X {
		if value-value != 0 {
			continue
		}
		middle := -b.Y[i] - thickness*(float64(b.place)-float64(b.of-1)/2)
		b.Thumbnail(&draw.Canvas{Canvas: canvas.Canvas, Rectangle: vg.Rectangle{
			Min: vg.Point{X: x(0), Y: y(middle - thickness/2)}, Max: vg.Point{X: x(value), Y: y(middle + thickness/2)},
		}})
		low, high := b.span(i)
		if style, level := (draw.LineStyle{Color: color.Black, Width: 0.6}), y(middle); low < high {
			canvas.StrokeLine2(style, x(low), level, x(high), level)
			canvas.StrokeLine2(style, x(low), level-2, x(low), level+2)
			canvas.StrokeLine2(style, x(high), level-2, x(high), level+2)
		}
		canvas.FillText(smallText(), vg.Point{X: x(max(0, high)) + 3, Y: y(middle)}, threeDigits(value))
	}
}

// Thumbnail implements [plot.Thumbnailer]. It fills the whole canvas.
func (b bars) Thumbnail(canvas *draw.Canvas) {
	canvas.SetColor(colours[b.place%len(colours)])
	canvas.Fill(canvas.Path())
}

func threeDigits(value float64) string {
	if size := math.Abs(value); size >= 100 && size < 1e6 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}
