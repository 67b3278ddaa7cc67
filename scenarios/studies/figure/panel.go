package figure

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Panel is one pair of axes, with series or a heat map. If Y has names, it has a row for each, from the top,
// and the series' values and intervals lie along X.
type Panel struct {
	Name     string   `json:"name"` // of the files that a page saves
	Title    string   `json:"title"`
	Subtitle string   `json:"subtitle,omitempty"` // such as the conditions that it holds for
	Note     string   `json:"note,omitempty"`     // under it, on a page
	X        Axis     `json:"x"`
	Y        Axis     `json:"y"`
	Series   []Series `json:"series,omitempty"`
	Map      *HeatMap `json:"map,omitempty"`
}

// Style is how a series is drawn.
type Style string

// The styles.
const (
	Line       Style = ""
	MarkedLine Style = "marked line"
	Points     Style = "points"
	Steps      Style = "steps"
	Bars       Style = "bars" // from 0, in rows
)

// Series is one curve or set of points. One that is not finite, or not positive on a log axis, leaves a gap.
// An empty series without a name only keeps the next one's colour and mark for it.
type Series struct {
	Name  string  `json:"name"` // in the legend, unless it is empty
	Style Style   `json:"style"`
	X     Numbers `json:"x"`
	Y     Numbers `json:"y"`
	// Low and High, if set, are the ends of each point's interval, and NaN where it has none.
	Low     Numbers   `json:"low,omitempty"`
	High    Numbers   `json:"high,omitempty"`
	Hollow  []bool    `json:"hollow,omitempty"`  // if set, the points whose marks aren't filled
	Samples []Numbers `json:"samples,omitempty"` // if set, what each point of a row is the mean of
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// AddInterval appends the interval of the last point.
func (s *Series) AddInterval(low, high float64) {
	s.Low, s.High = append(s.Low, low), append(s.High, high)
}

// CDF returns the empirical distribution of the samples that are not NaN.
func CDF(name string, samples []float64) Series {
	s := Series{Name: name, Style: Steps}
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(samples)), math.IsNaN)
	for i, sample := range sorted {
		s.Add(sample, float64(i+1)/float64(len(sorted)))
	}
	return s
}

// HeatMap is values on an even grid. A NaN is left blank.
type HeatMap struct {
	Colour Axis    `json:"colour"` // what the colours stand for
	X      Numbers `json:"x"`      // the cells' centres, rising, at least two of each
	Y      Numbers `json:"y"`
	Values Numbers `json:"values"` // a row of len(X) for each of Y
}

// Numbers has null in JSON for those that are not finite.
type Numbers []float64

// MarshalJSON implements [json.Marshaler].
func (n Numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, value := range n {
		if i > 0 {
			text = append(text, ',')
		}
		if finite(value) {
			text = strconv.AppendFloat(text, value, 'g', -1, 64)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// MarshalJSON writes the panel with its ranges and ticks.
func (p Panel) MarshalJSON() ([]byte, error) {
	type fields Panel
	if err := p.check(); err != nil {
		return nil, err
	}
	return json.Marshal(fields(p.Fitted()))
}

func (p Panel) inRows() bool { return p.Y.Names != nil && p.Map == nil }

// Fitted returns the panel with a range and ticks on each axis that lacks them.
func (p Panel) Fitted() Panel {
	if p.Map != nil {
		m := *p.Map
		m.Colour, p.Map = m.Colour.Spanning(m.Values), &m
		p.X, p.Y = p.X.Spanning(edges(m.X)), p.Y.Spanning(edges(m.Y))
		return p
	}
	var xs, ys []float64
	for _, s := range p.Series {
		if p.inRows() {
			xs = slices.Concat(xs, Reach(s.X, s.Low, s.High, p.X.Log), slices.Concat(s.Samples...))
		} else {
			xs, ys = append(xs, s.X...), append(ys, Reach(s.Y, s.Low, s.High, p.Y.Log)...)
		}
	}
	p.X.Narrow = p.inRows()
	p.X, p.Y = p.X.Around(xs), p.Y.Around(ys)
	return p
}

// edges returns the outer ones of evenly spaced cells.
func edges(centres []float64) []float64 {
	half := (centres[1] - centres[0]) / 2
	return []float64{centres[0] - half, centres[len(centres)-1] + half}
}

func (p Panel) check() error {
	for _, s := range p.Series {
		fits := func(count int) bool { return count == 0 || count == len(s.X) }
		if len(s.Y) != len(s.X) || len(s.Low) != len(s.High) || !fits(len(s.Low)) || !fits(len(s.Hollow)) || !fits(len(s.Samples)) {
			return fmt.Errorf("series %q has %d x, %d y and %d intervals", s.Name, len(s.X), len(s.Y), len(s.Low))
		}
	}
	if m := p.Map; m != nil && (min(len(m.X), len(m.Y)) < 2 || len(m.Values) != len(m.X)*len(m.Y)) {
		return fmt.Errorf("a heat map of %d × %d cells has %d values", len(m.X), len(m.Y), len(m.Values))
	}
	return nil
}
