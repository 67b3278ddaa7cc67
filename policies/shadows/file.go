package shadows

import (
	"fmt"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Stored is a [Memory] as JSON holds it.
type Stored []storedView

type storedView struct {
	Panel   geo.Point    `json:"panel"`
	Edges   []edge       `json:"edges"`
	Repeats [kinds]tally `json:"repeats"`
	Exits   tally        `json:"exits"`
	Abrupt  tally        `json:"abrupt"`
}

// Store returns a copy of all that the memory holds.
func (m *Memory) Store() (stored Stored) {
	for _, v := range m.views {
		stored = append(stored, storedView{geo.Point{v.panel.X, v.panel.Y, v.panel.Z}, slices.Clone(v.edges), v.repeats, v.exits, v.abrupt})
	}
	return stored
}

// Memory returns a memory that shares nothing with s, which must have passed [Stored.Check].
func (s Stored) Memory() *Memory {
	m := new(Memory)
	for _, stored := range s {
		v := &View{memory: m, panel: stored.Panel.Vec(), edges: slices.Clone(stored.Edges), repeats: stored.Repeats, exits: stored.Exits, abrupt: stored.Abrupt}
		for _, e := range v.edges {
			v.crossings = max(v.crossings, e.Origin)
		}
		m.views = append(m.views, v)
	}
	return m
}

// Check returns what is wrong with a memory that has been read from a file, if anything.
func (s Stored) Check() error {
	if len(s) > MostViews {
		return fmt.Errorf("has %d views, and the limit is %d", len(s), MostViews)
	}
	for i, v := range s {
		if len(v.Edges) > MostEdges {
			return fmt.Errorf("has %d edges in view %d, and the limit is %d", len(v.Edges), i, MostEdges)
		}
		if slices.ContainsFunc(append(v.Repeats[:], v.Exits, v.Abrupt), func(t tally) bool { return !within(0, t.Yes, t.No) }) {
			return fmt.Errorf("has a count out of range in view %d", i)
		}
		if j := slices.IndexFunc(v.Edges, func(e edge) bool { return !e.sound() }); j >= 0 {
			return fmt.Errorf("has a value out of range in edge %d of view %d", j, i)
		}
	}
	return nil
}

// largest keeps every product of an edge's values finite.
const largest = 1e12

func within(least float64, values ...float64) bool {
	return slices.Min(values) >= least && slices.Max(values) <= largest
}

func (e *edge) sound() bool {
	return e.Kind >= 0 && e.Kind < kinds && max(math.Abs(e.Azimuth), math.Abs(e.Elevation)) <= math.Pi &&
		within(0, e.ShiftVariance, e.SlopeVariance, e.Nearest, e.Short, e.Hits, e.Misses) &&
		within(-largest, e.Shift, e.Slope, e.Covariance, e.First, e.Last, e.Before, e.After)
}
