package figure

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// shades are five stops of viridis (van der Walt and Smith, CC0), which rises evenly in lightness.
var shades = [...][3]float64{{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}

func shade(share float64) color.Color {
	if math.IsNaN(share) {
		return color.White
	}
	place := max(0, min(1, share)) * float64(len(shades)-1)
	stop := min(int(place), len(shades)-2)
	mix := func(i int) uint8 {
		return uint8(shades[stop][i] + (place-float64(stop))*(shades[stop+1][i]-shades[stop][i]))
	}
	return color.RGBA{mix(0), mix(1), mix(2), 0xff}
}

// scaleWidth is the room that the scale of colours takes, at the right of a map.
const scaleWidth = 54

func (m *HeatMap) addTo(axes *plot.Plot) {
	var scale plot.Axis
	scale.Scale = plot.LinearScale{}
	m.Colour.applyTo(&scale)
	cells := raster(len(m.X), len(m.Y), func(i int) float64 {
		if !m.Colour.shows(m.Values[i]) {
			return math.NaN()
		}
		return scale.Norm(m.Values[i])
	})
	x, y := edges(m.X), edges(m.Y)
	axes.Add(plotter.NewImage(cells, x[0], y[0], x[1], y[1]))
}

func (m *HeatMap) drawScale(canvas draw.Canvas) {
	const levels = 64
	bar := plot.New()
	bar.HideX()
	m.Colour.applyTo(&bar.Y)
	canvas = draw.Crop(canvas, canvas.Size().X-scaleWidth+margin, 0, ticksDepth-margin, 0)
	canvas.DrawImage(drawUpright(bar, m.Colour.Title, canvas).Rectangle, raster(1, levels, func(i int) float64 { return float64(i) / (levels - 1) }))
}

// raster gives each cell several pixels, since viewers blur a small image.
func raster(columns, rows int, share func(cell int) float64) image.Image {
	const pixels = 512
	wide, high := max(1, pixels/columns), max(1, pixels/rows)
	picture := image.NewRGBA(image.Rect(0, 0, columns*wide, rows*high))
	for y := range rows * high {
		for x := range columns * wide {
			picture.Set(x, y, shade(share((rows-1-y/high)*columns+x/wide)))
		}
	}
	return picture
}
