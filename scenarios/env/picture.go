package env

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
)

// PictureSide is the width and height of a picture, in pixels.
const PictureSide = 384

// The colours, which stay apart for colour-blind eyes (Okabe and Ito).
var (
	groundColour   = color.RGBA{250, 250, 247, 255}
	buildingColour = color.RGBA{190, 190, 190, 255}
	stationColour  = color.RGBA{0, 0, 0, 255}
	directColour   = color.RGBA{0, 114, 178, 255}
	surfaceColour  = color.RGBA{0, 158, 115, 255}
	lostColour     = color.RGBA{213, 94, 0, 255}
)

// Picture returns the truth from above, north up, as rows of red, green and blue bytes. The environment must have been reset.
func (e *Environment) Picture() []byte {
	network, now := e.episode.flight.Network(), e.episode.flight.Now()
	w := network.World()
	c := newCanvas(w.Plan)
	for _, building := range w.Plan.City.Buildings() {
		outlines := make([][]r2.Vec, len(building.Rings))
		for i, ring := range building.Rings {
			for _, corner := range ring {
				outlines[i] = append(outlines[i], c.pixel(r3.Vec{X: corner[0], Y: corner[1]}))
			}
		}
		c.fill(buildingColour, outlines...)
	}
	for _, t := range w.Terminals {
		at, colour := c.pixel(t.State(now).Position), lostColour
		if route := network.Serving(t.Index); route != nil {
			from := c.pixel(route.Station.State(now).Position)
			colour = directColour
			for _, surface := range route.Surfaces {
				to := c.pixel(surface.State(now).Position)
				c.line(surfaceColour, from, to)
				from, colour = to, surfaceColour
			}
			c.line(colour, from, at)
		}
		c.marker(colour, at, 4, 12)
	}
	for _, station := range w.Stations {
		c.marker(stationColour, c.pixel(station.State(now).Position), 7, 3)
	}
	for _, surface := range w.Surfaces {
		c.marker(surfaceColour, c.pixel(surface.State(now).Position), 8, 4)
	}
	pixels := make([]byte, 0, 3*PictureSide*PictureSide)
	for i := 0; i < len(c.image.Pix); i += 4 {
		pixels = append(pixels, c.image.Pix[i:i+3]...)
	}
	return pixels
}

type canvas struct {
	image    *image.RGBA
	raster   vector.Rasterizer
	centre   r3.Vec
	perMetre float64
}

// newCanvas shows all places where a plan's nodes and terminals may be.
func newCanvas(plan *world.Plan) *canvas {
	low, high := r3.Vec{X: math.Inf(1), Y: math.Inf(1)}, r3.Vec{X: math.Inf(-1), Y: math.Inf(-1)}
	include := func(flight mobility.Model) {
		box := mobility.Bounds(flight)
		low, high = r3.Vec{X: min(low.X, box.Min.X), Y: min(low.Y, box.Min.Y)}, r3.Vec{X: max(high.X, box.Max.X), Y: max(high.Y, box.Max.Y)}
	}
	for i := range plan.Stations {
		include(plan.Stations[i].Flight)
	}
	for i := range plan.Surfaces {
		include(plan.Surfaces[i].Flight)
	}
	for i := range plan.Terminals {
		include(plan.Terminals[i].Flight)
	}
	c := &canvas{
		image:  image.NewRGBA(image.Rect(0, 0, PictureSide, PictureSide)),
		centre: r3.Scale(0.5, r3.Add(low, high)), perMetre: 0.9 * PictureSide / max(high.X-low.X, high.Y-low.Y, 10),
	}
	draw.Draw(c.image, c.image.Rect, image.NewUniform(groundColour), image.Point{}, draw.Src)
	return c
}

func (c *canvas) pixel(p r3.Vec) r2.Vec {
	return r2.Vec{X: PictureSide/2 + c.perMetre*(p.X-c.centre.X), Y: PictureSide/2 - c.perMetre*(p.Y-c.centre.Y)}
}

// fill paints what some outlines enclose. It works on their bounds alone, as a city has many small ones.
func (c *canvas) fill(colour color.RGBA, outlines ...[]r2.Vec) {
	var bounds image.Rectangle
	for _, corners := range outlines {
		for _, p := range corners {
			bounds = bounds.Union(image.Rect(int(p.X)-1, int(p.Y)-1, int(p.X)+2, int(p.Y)+2))
		}
	}
	if bounds = bounds.Intersect(c.image.Rect); bounds.Empty() {
		return
	}
	c.raster.Reset(bounds.Dx(), bounds.Dy())
	for _, corners := range outlines {
		next := c.raster.MoveTo
		for _, p := range corners {
			next(float32(p.X)-float32(bounds.Min.X), float32(p.Y)-float32(bounds.Min.Y))
			next = c.raster.LineTo
		}
		c.raster.ClosePath()
	}
	c.raster.Draw(c.image, bounds, image.NewUniform(colour), image.Point{})
}

func (c *canvas) line(colour color.RGBA, from, to r2.Vec) {
	along := r2.Sub(to, from)
	side := r2.Scale(0.5/max(r2.Norm(along), 1), r2.Vec{X: -along.Y, Y: along.X})
	c.fill(colour, []r2.Vec{r2.Add(from, side), r2.Add(to, side), r2.Sub(to, side), r2.Sub(from, side)})
}

// marker draws a regular polygon.
func (c *canvas) marker(colour color.RGBA, at r2.Vec, radius float64, sides int) {
	corners := make([]r2.Vec, sides)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		corners[i] = r2.Vec{X: at.X + radius*sin, Y: at.Y - radius*cos}
	}
	c.fill(colour, corners)
}
