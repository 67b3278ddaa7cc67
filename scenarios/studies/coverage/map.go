package coverage

import (
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Settings says what to map.
type Settings struct {
	Height *float64       // in metres; if nil, the drones' usual one
	Area   *ground.Extent // if nil, the box that the drones may fly in
	Spots  []Spot
}

// Spot is a place to mark in the picture.
type Spot struct {
	Label    string
	Position r3.Vec
}

// Map is the coverage at one height. Its shares are of the part of Area that is
// outside buildings, so moving a surface changes the picture's frame but not what is counted.
type Map struct {
	Height    float64       `json:"height_m"`
	Area      ground.Extent `json:"area_m"`
	Threshold float64       `json:"threshold_db"` // the least SNR that carries data
	Covered   float64       `json:"covered_fraction"`
	Routes    []Share       `json:"routes"`

	scenario         *scenarios.Scenario
	panels           []panel
	spots            []Spot
	counted, picture *field
}

// Share is what one route covers.
type Share struct {
	Route  string        `json:"route"`
	Best   float64       `json:"best_fraction"`   // where it is the strongest; these add up to Covered
	Usable float64       `json:"usable_fraction"` // where it would carry data
	Only   float64       `json:"only_fraction"`   // where no other would
	SNR    traces.Figure `json:"snr_db"`          // mean of dB where it is the strongest
}

const (
	pictureCells = 240 // along the longer side
	shareCells   = 120
	leastSide    = 50 // metres, for flights along a line or at a point
)

// blankMap returns the map of the terminals' box at their usual height, with nothing scanned.
func blankMap(scenario *scenarios.Scenario) *Map {
	airspace := scenario.Plan.World().Airspace()
	area := ground.Nowhere().With(airspace.Min.X, airspace.Min.Y).With(airspace.Max.X, airspace.Max.Y)
	return &Map{Height: math.Round(usualHeight(scenario, airspace)), Area: area.AtLeast(leastSide, leastSide), Threshold: float64(scenario.Plan.Threshold()), scenario: scenario}
}

// NewMap maps a scenario.
func NewMap(ctx context.Context, scenario *scenarios.Scenario, settings Settings) (*Map, error) {
	m := blankMap(scenario)
	if settings.Height != nil {
		m.Height = *settings.Height
	}
	frame := m.Area
	m.panels, m.spots = panelsOf(scenario), settings.Spots
	for _, p := range m.panels {
		for _, at := range append(p.flight, p.Position) {
			frame = frame.With(at.X, at.Y)
		}
	}
	for _, spot := range m.spots {
		frame = frame.With(spot.Position.X, spot.Position.Y)
	}
	if settings.Area != nil {
		m.Area, frame = *settings.Area, *settings.Area
	}
	var err error
	if m.counted, err = m.scan(ctx, ground.NewGrid(m.Area, shareCells)); err != nil {
		return nil, err
	}
	if err := m.count(m.counted); err != nil {
		return nil, err
	}
	m.picture, err = m.scan(ctx, ground.NewGrid(frame.Framed(), pictureCells))
	return m, err
}

// usualHeight returns the median height of flights that are the same under every seed, and otherwise the middle of their box.
func usualHeight(scenario *scenarios.Scenario, airspace r3.Box) float64 {
	_, median := ground.Flown(&scenario.Plan, 1, scenario.Duration)
	if _, other := ground.Flown(&scenario.Plan, 2, scenario.Duration); other != median {
		return airspace.Center().Z
	}
	return median
}

// The values of cell.route that are no route.
const (
	uncovered = -1
	indoors   = -2
)

type cell struct {
	route  int
	snr    float64
	usable int // how many routes would do
}

// field is the cells of a grid.
type field struct {
	ground.Grid
	cells  []cell
	usable [][]int // counts of cells, by worker and route
}

func (m *Map) scan(ctx context.Context, grid ground.Grid) (*field, error) {
	workers := runtime.GOMAXPROCS(0)
	f := &field{grid, make([]cell, grid.Columns*grid.Rows), make([][]int, workers)}
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			budgeter := world.NewBudgeter(m.scenario.Plan.World(), m.scenario.Seed)
			budgets := budgeter.AppendAt(nil, r3.Vec{Z: m.Height})
			f.usable[worker] = make([]int, len(budgets))
			for row := worker; row < grid.Rows && ctx.Err() == nil; row += workers {
				for column := range grid.Columns {
					x, y := grid.Centre(column, row)
					at, c := r3.Vec{X: x, Y: y, Z: m.Height}, cell{route: indoors}
					if _, inside := m.scenario.Plan.City.BuildingAt(at); !inside {
						c = bestOf(budgeter.AppendAt(budgets[:0], at), m.Threshold, f.usable[worker])
					}
					f.cells[row*grid.Columns+column] = c
				}
			}
			return ctx.Err()
		})
	}
	return f, group.Wait()
}

// bestOf picks the strongest route, the first of equals, and counts those that would do. A relay's is as strong as its weakest hop.
func bestOf(budgets []world.Budget, threshold float64, usable []int) cell {
	best := cell{route: uncovered, snr: math.Inf(-1)}
	for i := range budgets {
		snr := float64(budgets[i].SNR)
		if backhaul := float64(budgets[i].BackhaulSNR); backhaul < snr {
			snr = backhaul
		}
		if snr >= threshold {
			usable[i]++
			if best.usable++; snr > best.snr {
				best.route, best.snr = i, snr
			}
		}
	}
	return best
}

func (m *Map) count(f *field) error {
	for _, route := range m.scenario.Plan.Infrastructure(m.scenario.Seed).Routes {
		m.Routes = append(m.Routes, Share{Route: route.Name})
	}
	outdoors := 0.0
	for _, c := range f.cells {
		if c.route != indoors {
			outdoors++
		}
		if c.route >= 0 {
			share := &m.Routes[c.route]
			m.Covered, share.Best, share.SNR = m.Covered+1, share.Best+1, share.SNR+traces.Figure(c.snr)
			if c.usable == 1 {
				share.Only++
			}
		}
	}
	if outdoors == 0 {
		return options.Faultf("", 0, "all of the area is inside buildings at %g m; give a greater height or a wider area", m.Height)
	}
	m.Covered /= outdoors
	for i := range m.Routes {
		share := &m.Routes[i]
		for _, counts := range f.usable {
			share.Usable += float64(counts[i])
		}
		share.SNR /= traces.Figure(share.Best)
		share.Best, share.Usable, share.Only = share.Best/outdoors, share.Usable/outdoors, share.Only/outdoors
	}
	return nil
}

// panel is a station or a surface, where and how it starts.
type panel struct {
	geo.Pose
	name    string
	surface bool
	flight  []r3.Vec // over a run, unless it stays in place
}

func panelsOf(scenario *scenarios.Scenario) (panels []panel) {
	const instants = 200
	w := scenario.Plan.Infrastructure(scenario.Seed)
	for i, node := range w.Nodes {
		panels = append(panels, panel{Pose: node.Panels[0].Pose(0), name: node.Name, surface: i >= len(w.Stations)})
	}
	for i, node := range w.Nodes {
		for k := range sim.Time(instants + 1) {
			panels[i].flight = append(panels[i].flight, node.State(scenario.Duration/instants*k).Planned)
		}
		if panels[i].flight = slices.Compact(panels[i].flight); len(panels[i].flight) == 1 {
			panels[i].flight = nil
		}
	}
	return panels
}
