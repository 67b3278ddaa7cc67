package figure

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths are points.
const (
	innerWidth  = ColumnWidth - 2*margin
	frameHeight = 124 // of a panel that has no rows
	namesWidth  = 0.36 * innerWidth
	valuesWidth = 32 // of the figures at the right of rows
	seriesPitch = 9  // within a row
	ticksDepth  = 16
	sampleWidth = 22 // in a legend
)

// layout is a panel with its words wrapped.
type layout struct {
	Panel
	title, subtitle []string
	across          []string // the title of X
	axes            *plot.Plot
	keys            []key
	head, body      vg.Length // the heights above the axes, and of them
	foot            vg.Length // and that of the legend
}

// key is one entry of a legend.
type key struct {
	marks
	lines []string
	at    vg.Point // right of the legend's top left corner, and below it
}

// layOutRow gives panels that stand side by side the same heights.
func layOutRow(panels []Panel) []layout {
	row := make([]layout, len(panels))
	var head, body, foot vg.Length
	for i, panel := range panels {
		row[i] = layOut(panel.Fitted())
		head, body, foot = max(head, row[i].head), max(body, row[i].body), max(foot, row[i].foot)
	}
	for i := range row {
		row[i].head, row[i].body, row[i].foot = head, body, foot
	}
	return row
}

func layOut(p Panel) layout {
	l := layout{Panel: p, title: wrap([]string{p.Title}, titleText, innerWidth), axes: plot.New()}
	l.subtitle = wrap([]string{p.Subtitle}, plainText, innerWidth)
	frame := vg.Point{X: innerWidth - 50, Y: frameHeight}
	if p.Map != nil {
		frame.X -= scaleWidth
		p.Map.addTo(l.axes)
	} else {
		l.addSeries()
	}
	if p.inRows() {
		frame = vg.Point{X: innerWidth - namesWidth, Y: l.nameRows(&p.Y)}
	}
	l.across = wrap([]string{p.X.Title}, plainText, frame.X)
	p.X.applyTo(&l.axes.X)
	p.Y.applyTo(&l.axes.Y)
	if p.inRows() {
		l.axes.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
	l.head = heightOf(l.title) + heightOf(l.subtitle) + 3
	l.body = frame.Y + heightOf(l.across) + ticksDepth
	l.placeKeys()
	return l
}

func (l *layout) height() vg.Length { return l.head + l.body + l.foot + 3*margin }

func (l *layout) addSeries() {
	grid := plotter.NewGrid()
	grid.Vertical = draw.LineStyle{Color: color.Gray{Y: 0xe4}, Width: 0.4}
	if grid.Horizontal = grid.Vertical; l.inRows() {
		grid.Horizontal.Color = nil
	}
	l.axes.Add(grid, rules{l.Panel})
	for place, s := range l.Series {
		m := marks{Series: s, panel: l.Panel, place: place}
		if l.inRows() { // the series share each row
			among, count := l.among(place, Series.hasPoints)
			m.offset = among / (count + 0.6)
		} else if among, count := l.among(place, Series.setApart); s.setApart() { // so that no bar hides another
			m.dx = vg.Length(among * min(2, 8/count))
		}
		if l.axes.Add(m); s.Name != "" {
			l.keys = append(l.keys, key{marks: m, lines: wrap([]string{s.Name}, plainText, innerWidth-sampleWidth-3)})
		}
	}
}

func (s Series) hasPoints() bool { return len(s.X) > 0 }

// setApart reports whether the series has intervals, and points so far apart that a shift can't pass for another x.
func (s Series) setApart() bool { return len(s.X) <= 12 && slices.ContainsFunc(s.Low, finite) }

// among returns how far a series is from the middle of those of some kind, and their number.
func (p Panel) among(place int, ofKind func(Series) bool) (fromMiddle, count float64) {
	for i, s := range p.Series {
		if ofKind(s) {
			if count++; i < place {
				fromMiddle++
			}
		}
	}
	return fromMiddle - (count-1)/2, count
}

func (p Panel) seriesDrawn() float64 {
	_, count := p.among(0, Series.hasPoints)
	return count
}

// nameRows wraps the names, and returns the height of all the rows.
func (l *layout) nameRows(y *Axis) vg.Length {
	pitch := max(18, seriesPitch*(vg.Length(l.seriesDrawn())+0.6))
	y.Ticks = slices.Clone(y.Ticks)
	for i, tick := range y.Ticks {
		lines := wrap([]string{tick.Text}, plainText, namesWidth-4)
		y.Ticks[i].Text, pitch = strings.Join(lines, "\n"), max(pitch, heightOf(lines)+5)
	}
	return pitch * vg.Length(len(y.Ticks))
}

// drawUpright draws some axes in a canvas, with a title along their left side, and returns the frame of their data.
// The library would make room for a title as if the axis were not logarithmic.
func drawUpright(axes *plot.Plot, title string, canvas draw.Canvas) draw.Canvas {
	lines, left, style := wrap([]string{title}, plainText, frameHeight), canvas.Min.X, centredText
	canvas.Min.X, style.Rotation, axes.BackgroundColor = left+heightOf(lines)+2, math.Pi/2, nil
	axes.Draw(canvas)
	frame := axes.DataCanvas(canvas)
	for i, line := range lines {
		canvas.FillText(style, vg.Point{X: left + (vg.Length(i)+0.6)*lineHeight, Y: frame.Center().Y}, line)
	}
	return frame
}

// applyTo gives the axis's range and ticks to one of the library's.
func (a Axis) applyTo(axis *plot.Axis) {
	axis.Min, axis.Max, axis.Padding, axis.Tick.Length = a.Min, a.Max, 0, 3
	axis.Tick.Label.Font = plainText.Font
	if a.Log {
		axis.Scale = plot.LogScale{}
	}
	var ticks plot.ConstantTicks
	for _, tick := range a.Ticks {
		ticks = append(ticks, plot.Tick{Value: tick.Value, Label: tick.Text})
	}
	axis.Tick.Marker = ticks
}

// placeKeys sets the legend in columns under the axes, where it hides no data.
func (l *layout) placeKeys() {
	const gap = 10
	width := vg.Length(1)
	for _, k := range l.keys {
		width = max(width, sampleWidth+3+plainText.Width(strings.Join(k.lines, "\n"))+gap)
	}
	for row := range slices.Chunk(l.keys, max(1, int((innerWidth+gap)/width))) {
		top := l.foot
		for i := range row {
			row[i].at, l.foot = vg.Point{X: vg.Length(i) * width, Y: top}, max(l.foot, top+heightOf(row[i].lines))
		}
	}
}

// draw takes the panel's top left corner.
func (l *layout) draw(page draw.Canvas, corner vg.Point) {
	left, top := corner.X+margin, corner.Y-margin
	drawLines(page, titleText, l.title, vg.Point{X: left, Y: top})
	drawLines(page, plainText, l.subtitle, vg.Point{X: left, Y: top - heightOf(l.title)})
	body := draw.Canvas{Canvas: page.Canvas, Rectangle: vg.Rectangle{
		Min: vg.Point{X: left, Y: top - l.head - l.body}, Max: vg.Point{X: left + innerWidth, Y: top - l.head},
	}}
	bottom := body.Min.Y
	if body.Min.Y += heightOf(l.across); l.Map != nil {
		l.Map.drawScale(body)
		body.Max.X -= scaleWidth
	} else if l.inRows() {
		body.Max.X -= valuesWidth
	}
	frame := drawUpright(l.axes, l.Y.Title, body)
	drawLines(page, centredText, l.across, vg.Point{X: frame.Center().X, Y: body.Min.Y})
	for _, k := range l.keys {
		at := vg.Point{X: left + k.at.X, Y: bottom - margin - k.at.Y}
		k.drawSample(page, vg.Point{X: at.X + sampleWidth/2, Y: at.Y - lineHeight/2})
		drawLines(page, plainText, k.lines, vg.Point{X: at.X + sampleWidth + 3, Y: at.Y})
	}
}

// rules are the lines at 0, and those between rows that several series share.
type rules struct{ Panel }

// Plot implements [plot.Plotter].
func (r rules) Plot(canvas draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&canvas)
	style := draw.LineStyle{Color: color.Gray{Y: 0x60}, Width: 0.5}
	if r.X.Zero {
		canvas.StrokeLine2(style, x(0), canvas.Min.Y, x(0), canvas.Max.Y)
	}
	if r.Y.Zero {
		canvas.StrokeLine2(style, canvas.Min.X, y(0), canvas.Max.X, y(0))
	}
	for row := 1; row < len(r.Y.Names) && r.seriesDrawn() > 1; row++ {
		level := y(float64(row) - 0.5)
		canvas.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 0xb0}, Width: 0.4}, canvas.Min.X, level, canvas.Max.X+valuesWidth, level)
	}
}
