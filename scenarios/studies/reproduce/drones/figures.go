package drones

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/traces"
)

// learningCurves is the paper's Figure 4.
func (f *findings) learningCurves(baseline learning.Accuracy) figure.Figure {
	panel := func(title string, top int, level traces.Figure, paper, ours []history.Epoch) figure.Panel {
		idle := figure.Series{Name: baselineName + ", test"}
		idle.Add(0, 100*float64(level))
		idle.Add(float64(paper[len(paper)-1].Iteration), idle.Y[0])
		p := figure.Panel{Title: title, X: figure.Axis{Title: "Training iteration"}, Y: figure.Axis{Title: "Accuracy (%)"}}
		p.Series = append(curvesOf(history.Paper, paper, top), idle)
		if ours != nil {
			p.Series = append(p.Series, curvesOf(history.Offset, ours, top)...)
		}
		return p
	}
	paper, ours := f.paper.Curves, f.ours.Curves
	return figure.Figure{Name: "figure4-learning", Columns: 2, Panels: []figure.Panel{
		panel("Next beam, top-1", 0, baseline.Top1, paper.Beam, ours.Beam),
		panel("Next beam, top-3", 1, baseline.Top3, paper.Beam, ours.Beam),
		panel("Next beam, top-5", 2, baseline.Top5, paper.Beam, ours.Beam),
		panel("Next link", 0, baseline.Handoffs.Accuracy, paper.Link, nil),
	}}
}

func curvesOf(policy string, epochs []history.Epoch, top int) []figure.Series {
	validation, training := figure.Series{Name: policy + ", validation"}, figure.Series{Name: policy + ", training"}
	for _, epoch := range epochs {
		validation.Add(float64(epoch.Iteration), 100*epoch.Validation[top])
		training.Add(float64(epoch.Iteration), 100*epoch.Training[top])
	}
	return []figure.Series{validation, training}
}

var routeTitles = [...]string{"station", "surface"}

// beamMaps is the paper's Figure 5, and where each method errs.
func (f *findings) beamMaps(methods []guesses) figure.Figure {
	maps := figure.Figure{Name: "figure5-beam-maps"}
	add := func(title, label string, high float64, value func(i int) float64) {
		heat := f.meanOverPlane(value)
		heat.Colour = figure.Axis{Title: label, Max: high}
		maps.Panels = append(maps.Panels, figure.Panel{Title: title, X: figure.Axis{Title: "x (m)"}, Y: figure.Axis{Title: "y (m)"}, Map: heat})
	}
	highest := 0.0
	for i := range f.test {
		highest = max(highest, float64(f.test[i].Next.Beam))
	}
	for route, title := range slices.Backward(routeTitles[:]) {
		add("True beams of the "+title, "Beam", highest, func(i int) float64 {
			if next := f.test[i].Next; next.Route == route {
				return float64(next.Beam)
			}
			return math.NaN()
		})
	}
	add("Beams foretold by "+methods[0].name, "Beam", highest, func(i int) float64 { return float64(methods[0].beams[i]) })
	for _, method := range methods {
		add("Errors of "+method.name, "First guesses wrong (%)", 70, func(i int) float64 {
			if method.beams[i] == f.test[i].Next.Beam {
				return 0
			}
			return 100
		})
	}
	return maps
}

// meanOverPlane averages a value of each example, unless it is NaN, over cells of 8 × 8 points of the paper's grid.
func (f *findings) meanOverPlane(value func(i int) float64) *figure.HeatMap {
	const columns, rows, spacing, side = 68, 16, 0.81, 8 * 0.81
	const west, south = -spacing / 2, 400 - spacing/2
	heat := &figure.HeatMap{
		X:      floats.Span(make([]float64, columns), west+side/2, west+side*(columns-0.5)),
		Y:      floats.Span(make([]float64, rows), south+side/2, south+side*(rows-0.5)),
		Values: make([]float64, columns*rows),
	}
	counts := make([]float64, columns*rows)
	for i := range f.test {
		if v, at := value(i), f.test[i].Next.Position; !math.IsNaN(v) {
			cell := int((at.Y-south)/side)*columns + int((at.X-west)/side)
			heat.Values[cell] += v
			counts[cell]++
		}
	}
	floats.Div(heat.Values, counts)
	return heat
}

// beamErrors is the paper's Figure 6, and the same less the true beam, where the errors can be seen.
func (f *findings) beamErrors(methods []guesses) figure.Figure {
	panels := make([]figure.Panel, 2*len(routeTitles))
	for route, title := range routeTitles {
		means := figure.Panel{Title: fmt.Sprintf("Beams of the %s", title), X: figure.Axis{Title: "True beam"}, Y: figure.Axis{Title: "Foretold beam, mean ± s.e."}}
		errors := figure.Panel{Title: fmt.Sprintf("Errors at the %s", title), X: figure.Axis{Title: "True beam"}, Y: figure.Axis{Title: "Foretold less true, mean ± s.e."}}
		for _, method := range methods {
			mean := f.meanByBeam(method, route)
			less := mean
			lessTrue := func(beams []float64) []float64 { return floats.SubTo(make([]float64, len(beams)), beams, mean.X) }
			less.Y, less.Low, less.High = lessTrue(mean.Y), lessTrue(mean.Low), lessTrue(mean.High)
			means.Series, errors.Series = append(means.Series, mean), append(errors.Series, less)
		}
		panels[route], panels[len(routeTitles)+route] = means, errors
	}
	return figure.Figure{Name: "figure6-beam-errors", Columns: len(routeTitles), Panels: panels}
}

func (f *findings) meanByBeam(method guesses, route int) figure.Series {
	byBeam := make([][]float64, f.paper.Routes[route].Columns)
	for i := range f.test {
		if next := f.test[i].Next; next.Route == route {
			byBeam[next.Beam] = append(byBeam[next.Beam], float64(method.beams[i]))
		}
	}
	series := figure.Series{Name: method.name, Style: figure.Points}
	for beam, guessed := range byBeam {
		if len(guessed) > 0 {
			mean, deviation := stat.MeanStdDev(guessed, nil)
			series.Add(float64(beam), mean)
			spread := stat.StdErr(deviation, float64(len(guessed)))
			series.AddInterval(mean-spread, mean+spread)
		}
	}
	return series
}
