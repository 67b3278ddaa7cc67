package coverage

import (
	"context"
	"math"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
)

// Slice is the counted cells of a [Map], as SVG paths in cells from the south-west.
type Slice struct {
	*Map
	Columns   int      `json:"columns"`
	Rows      int      `json:"rows"`
	Best      []string `json:"best"` // by route, where it is the strongest
	Uncovered string   `json:"uncovered"`
}

// Slices maps the box that the terminals may fly in at their usual height, and then at its floor and its ceiling
// where those are far enough from that. It leaves out a height at which all of the box is indoors.
func Slices(ctx context.Context, scenario *scenarios.Scenario) ([]Slice, error) {
	const leastGap = 5 // metres
	var slices []Slice
	airspace, usual := scenario.Plan.World().Airspace(), blankMap(scenario)
	for i, height := range []float64{usual.Height, math.Round(airspace.Min.Z), math.Round(airspace.Max.Z)} {
		if i > 0 && math.Abs(height-usual.Height) < leastGap {
			continue
		}
		m := *usual
		m.Height = height
		f, err := m.scan(ctx, ground.NewGrid(m.Area, shareCells))
		if err != nil {
			return nil, err
		}
		if m.count(f) == nil {
			paths := f.Regions(1+len(m.Routes), func(cell int) int { return f.cells[cell].route - uncovered })
			slices = append(slices, Slice{&m, f.Columns, f.Rows, paths[1:], paths[0]})
		}
	}
	return slices, nil
}
