package coverage

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
)

//go:embed map.svg.tmpl
var mapText string

var mapTemplate = template.Must(template.New("map").Parse(mapText))

// The layout, in pixels.
const (
	mapSide    = 480 // the longer one
	leftMargin = 60
	panelGap   = 76
	topMargin  = 86
	legendGap  = 58
	legendRow  = 20
)

// routeColours are Okabe and Ito's, lightened so that hatching shows on them.
var routeColours = []string{"#8ec7ec", "#f2b84b", "#5fc7a8", "#e0a6c6", "#f3ea7a", "#e88f55", "#6f9fd8"}

// hatches tell routes apart without colour. Their number shares no factor with that of the colours.
var hatches = []string{"", "M0 8L8 0M-2 2l4-4M6 10l4-4", "M3 4h2", "M0 0l8 8M6-2l4 4M-2 6l4 4", "M0 4h8", "M4 0v8"}

// snrColours are steps along viridis, whose lightness rises evenly.
var snrColours = []string{"#440154", "#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725"}

// picture is what the template draws. Lengths are pixels.
type picture struct {
	Title, Subtitle      string
	Width, Height        float64 // of the whole
	MapWidth, MapHeight  float64
	Panels               [2]string // transforms
	Metres, Cells        string    // transforms to pixels, and to metres
	PixelsToCells        string
	Legend               float64
	Bands, Routes        []region
	BandWidth            float64
	Buildings            ground.Footprints
	Area                 string
	Marks, Spots         []mark
	Flights              string // the path of the nodes that fly
	XTicks, YTicks       []tick
	Scale                tick
	Uncovered, Threshold string
}

// region is the cells of one class, with its entry in the legend.
type region struct {
	Path, Colour, Hatch, Label string
	At                         float64
}

type tick struct {
	At    float64
	Label string
}

type mark struct {
	X, Y, FacingX, FacingY float64
	Label                  string
	Surface                bool
}

// SVG draws the map: the best route beside its SNR.
func (m *Map) SVG() ([]byte, error) {
	grid := m.picture.Grid
	scale := mapSide / max(grid.Width(), grid.Depth())
	p := &picture{
		Title: fmt.Sprintf("%s: coverage at a height of %g m", m.scenario.Name, m.Height),
		Subtitle: fmt.Sprintf("Main path with ideal pointing at %v. Shares are of the open air in the dashed box, of which %s is covered.",
			m.scenario.Radio.Carrier, percent(m.Covered)),
		MapWidth: math.Round(scale * grid.Width()), MapHeight: math.Round(scale * grid.Depth()),
		Metres:        fmt.Sprintf("scale(%.9g %.9g) translate(%.9g %.9g)", scale, -scale, -grid.West, -grid.North),
		Cells:         grid.Transform(),
		PixelsToCells: fmt.Sprintf("scale(%g %g)", float64(pictureCells)/mapSide, -float64(pictureCells)/mapSide),
		Buildings:     ground.NewFootprints(m.scenario.Plan.City, grid.Extent, m.Height),
		Uncovered:     percent(1 - m.Covered), Threshold: fmt.Sprintf("%.3g dB", m.Threshold),
		Routes: m.routeRegions(), Bands: m.bands(),
	}
	p.BandWidth = 320 / float64(len(snrColours))
	for i := range p.Bands {
		p.Bands[i].At = float64(i) * p.BandWidth
	}
	p.Panels = [2]string{
		fmt.Sprintf("translate(%d %d)", leftMargin, topMargin), fmt.Sprintf("translate(%d %d)", leftMargin+mapSide+panelGap, topMargin),
	}
	p.Legend = p.MapHeight + legendGap
	p.Width, p.Height = leftMargin+2*mapSide+panelGap+24, topMargin+p.Legend+legendRow*float64(max(len(p.Routes)+1, 5))+8
	m.annotate(p, scale)
	var svg bytes.Buffer
	err := mapTemplate.Execute(&svg, p)
	return svg.Bytes(), err
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// routeRegions leaves out the routes that are best nowhere in the picture.
func (m *Map) routeRegions() []region {
	var regions []region
	for route, path := range m.picture.Regions(len(m.Routes), func(i int) int { return m.picture.cells[i].route }) {
		if share := m.Routes[route]; path != "" {
			regions = append(regions, region{
				Path: path, Colour: routeColours[route%len(routeColours)], Hatch: hatches[route%len(hatches)], At: float64(len(regions)+1) * legendRow,
				Label: fmt.Sprintf("%s: best in %s, the only route in %s", share.Route, percent(share.Best), percent(share.Only)),
			})
		}
	}
	return regions
}

// bands starts at the threshold whatever the map holds, and steps by a multiple of 5 dB, so that two maps mostly share a scale.
func (m *Map) bands() []region {
	strongest := slices.MaxFunc(m.picture.cells, func(a, b cell) int { return cmp.Compare(a.snr, b.snr) }).snr
	count := len(snrColours)
	step := 5 * max(1, math.Round((strongest-m.Threshold)/5/float64(count)))
	lowest := step * math.Floor(m.Threshold/step+1e-9)
	paths := m.picture.Regions(count, func(i int) int {
		if c := m.picture.cells[i]; c.route >= 0 {
			return min(int((c.snr-lowest)/step), count-1)
		}
		return uncovered
	})
	bands := make([]region, count)
	for i := range bands {
		bands[i] = region{Path: paths[i], Colour: snrColours[i], Label: fmt.Sprintf("%.3g", max(m.Threshold, lowest+float64(i)*step))}
	}
	return bands
}

// annotate adds the axes, the scale, the area and the radios.
func (m *Map) annotate(p *picture, scale float64) {
	frame := m.picture.Extent
	x := func(metres float64) float64 { return math.Round(10*scale*(metres-frame.West)) / 10 }
	y := func(metres float64) float64 { return math.Round(10*scale*(frame.North-metres)) / 10 }
	p.XTicks, p.YTicks = ticks(frame.West, frame.East, x), ticks(frame.South, frame.North, y)
	p.Area = fmt.Sprintf("M%g %gH%gV%gH%[1]gz", x(m.Area.West), y(m.Area.South), x(m.Area.East), y(m.Area.North))
	length := math.Pow(10, math.Floor(math.Log10(frame.Width()/3)))
	if 5*length <= frame.Width()/3 {
		length *= 5
	}
	p.Scale = tick{math.Round(length * scale), fmt.Sprintf("%.0f m", length)}
	for _, radio := range m.panels {
		const pointer = 20
		at, command := radio.Position, "M"
		p.Marks = append(p.Marks, mark{
			X: x(at.X), Y: y(at.Y), FacingX: math.Round(pointer * radio.Normal.X), FacingY: math.Round(-pointer * radio.Normal.Y),
			Label: fmt.Sprintf("%s, %.0f m", radio.name, at.Z), Surface: radio.surface,
		})
		for _, at := range radio.flight {
			p.Flights, command = p.Flights+fmt.Sprintf("%s%g %g", command, x(at.X), y(at.Y)), "L"
		}
	}
	for _, spot := range m.spots {
		p.Spots = append(p.Spots, mark{X: x(spot.Position.X), Y: y(spot.Position.Y), Label: fmt.Sprintf("%s, %.0f m", spot.Label, spot.Position.Z)})
	}
}

func ticks(low, high float64, place func(float64) float64) []tick {
	var major []tick
	for _, t := range figure.RoundTicks(low, high, 1+int(math.Abs(place(high)-place(low))/64)) {
		major = append(major, tick{place(t.Value), t.Text})
	}
	return major
}
