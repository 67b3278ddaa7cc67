package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A page's charts begin with the same, in the same order. Once the shapes have run out, they come again hollow.
var (
	colours = []color.RGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0x56, 0xb4, 0xe9, 0xff}, {0x44, 0x40, 0x3c, 0xff}, {0xd5, 0x5e, 0x00, 0xff},
	}
	dashes = [][]vg.Length{nil, {4, 2}, {1.3, 1.7}, {6, 2, 1.3, 2}, {8, 2.7}, {6, 2, 1.3, 2, 1.3, 2}, {2.7, 4}}
	// shapes are regular polygons: a dot, a square, a triangle, a diamond and a wedge.
	shapes = []struct{ corners, turn, radius float64 }{{16, 0, 2.3}, {4, 0.5, 2.9}, {3, 0, 3.1}, {4, 0, 2.9}, {3, 0.5, 3.1}}
)

// marks draws a series.
type marks struct {
	Series
	panel  Panel
	place  int       // among the panel's series
	offset float64   // from the middle of a row, in rows
	dx     vg.Length // from where its points lie
}

func (m marks) colour() color.Color { return colours[m.place%len(colours)] }

func (m marks) line() draw.LineStyle {
	return draw.LineStyle{Color: m.colour(), Width: 1.1, Dashes: dashes[m.place%len(dashes)]}
}

func (m marks) joined() bool { return m.Style != Points && m.Style != Bars }

func (m marks) marked() bool { return m.Style == Points || m.Style == MarkedLine }

func (a Axis) shows(value float64) bool { return finite(value) && (value > 0 || !a.Log) }

// Plot implements [plot.Plotter].
func (m marks) Plot(canvas draw.Canvas, axes *plot.Plot) {
	exact, y := axes.Transforms(&canvas)
	x := func(value float64) vg.Length { return exact(value) + m.dx }
	curves := [][]vg.Point{nil}
	var shown []int
	for i := range m.X {
		if !m.panel.X.shows(m.X[i]) || !m.panel.Y.shows(m.Y[i]) {
			curves = append(curves, nil)
			continue
		}
		curve, at := &curves[len(curves)-1], vg.Point{X: x(m.X[i]), Y: y(m.Y[i])}
		if m.Style == Steps && len(*curve) > 0 {
			*curve = append(*curve, vg.Point{X: at.X, Y: (*curve)[len(*curve)-1].Y})
		}
		*curve, shown = append(*curve, at), append(shown, i)
	}
	if m.joined() {
		canvas.StrokeLines(m.line(), canvas.ClipLinesXY(curves...)...)
	}
	for _, i := range shown {
		at := vg.Point{X: x(m.X[i]), Y: y(m.Y[i] + m.offset)}
		if m.panel.inRows() {
			m.drawSamples(canvas, i, func(value float64) vg.Point { return vg.Point{X: x(value), Y: at.Y - 5.5} })
			m.drawInterval(canvas, i, m.panel.X, vg.Point{X: 1}, func(value float64) vg.Point { return vg.Point{X: x(value), Y: at.Y} })
			digits := 3
			if math.Abs(m.X[i]) >= 100 {
				digits = 4
			}
			canvas.FillText(valueText, vg.Point{X: canvas.Max.X + valuesWidth, Y: at.Y}, Written(m.X[i], digits))
		} else {
			m.drawInterval(canvas, i, m.panel.Y, vg.Point{Y: 1}, func(value float64) vg.Point { return vg.Point{X: at.X, Y: y(value)} })
		}
		if m.Style == Bars {
			canvas.StrokeLine2(draw.LineStyle{Color: m.colour(), Width: seriesPitch}, x(0), at.Y, at.X, at.Y)
		} else if m.marked() {
			m.drawMark(canvas, at, len(m.Hollow) > 0 && m.Hollow[i])
		}
	}
}

func (m marks) drawSamples(canvas draw.Canvas, i int, place func(value float64) vg.Point) {
	if len(m.Samples) == 0 {
		return
	}
	for _, value := range m.Samples[i] {
		if m.panel.X.shows(value) {
			at := place(value)
			canvas.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 0x90}, Width: 0.3}, at.X, at.Y-1.5, at.X, at.Y+1.5)
		}
	}
}

// drawInterval caps each bound. An interval that goes on below the axis ends in an arrow instead.
func (m marks) drawInterval(canvas draw.Canvas, i int, axis Axis, along vg.Point, place func(value float64) vg.Point) {
	if len(m.Low) == 0 || !finite(m.Low[i]) || !finite(m.High[i]) {
		return
	}
	low, high := place(max(m.Low[i], axis.Min)), place(m.High[i])
	side, sweep := vg.Point{X: along.Y, Y: along.X}.Scale(2), vg.Point{}
	if m.Low[i] < axis.Min {
		sweep = along.Scale(4)
	}
	canvas.StrokeLines(draw.LineStyle{Color: m.colour(), Width: 0.7},
		[]vg.Point{low, high}, []vg.Point{high.Sub(side), high.Add(side)}, []vg.Point{low.Sub(side).Add(sweep), low, low.Add(side).Add(sweep)})
}

func (m marks) drawMark(canvas draw.Canvas, at vg.Point, hollow bool) {
	shape := shapes[m.place%len(shapes)]
	var outline []vg.Point
	for corner := range int(shape.corners) + 2 { // past the start, so that every corner is joined
		sin, cos := math.Sincos(2 * math.Pi * (float64(corner) + shape.turn) / shape.corners)
		outline = append(outline, at.Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(vg.Length(shape.radius))))
	}
	if hollow || m.place/len(shapes)%2 == 1 {
		canvas.FillPolygon(color.White, outline)
		canvas.StrokeLines(draw.LineStyle{Color: m.colour(), Width: 0.8}, outline)
	} else {
		canvas.FillPolygon(m.colour(), outline)
	}
}

// drawSample draws the series' entry in a legend about a point.
func (m marks) drawSample(canvas draw.Canvas, at vg.Point) {
	if m.joined() {
		canvas.StrokeLine2(m.line(), at.X-sampleWidth/2, at.Y, at.X+sampleWidth/2, at.Y)
	}
	if m.marked() {
		m.drawMark(canvas, at, false)
	}
}
