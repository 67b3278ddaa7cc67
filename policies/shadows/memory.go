package shadows

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	// MostViews bounds the places of panels that a memory holds.
	MostViews = 64
	// MostEdges bounds the edges that are seen from each.
	MostEdges = 128

	// samePlace is how far, in metres, a panel may be from where it saw the edges.
	samePlace = 0.25
)

// Memory holds what the panels of one site have seen. The zero value is empty.
type Memory struct {
	views []*View // the one that began last comes last
	// Operations counts the work so far. The caller may reset it.
	Operations float64
}

// Find returns the view from a place, or nil if nothing has been seen from there.
func (m *Memory) Find(panel r3.Vec) *View {
	const operations = 9
	for _, v := range m.views {
		if m.Operations += operations; r3.Norm2(r3.Sub(panel, v.panel)) < samePlace*samePlace {
			return v
		}
	}
	return nil
}

// Open returns the view from a place, and begins one if need be. A full memory drops the view with the fewest edges, the oldest first.
func (m *Memory) Open(panel r3.Vec) *View {
	if v := m.Find(panel); v != nil {
		return v
	}
	if len(m.views) == MostViews {
		poorest := slices.Index(m.views, slices.MinFunc(m.views, func(a, b *View) int { return len(a.edges) - len(b.edges) }))
		m.views = slices.Delete(m.views, poorest, poorest+1)
	}
	m.views = append(m.views, &View{memory: m, panel: panel})
	return m.views[len(m.views)-1]
}

// Edges returns how many edges the memory holds.
func (m *Memory) Edges() (count int) {
	for _, v := range m.views {
		count += len(v.edges)
	}
	return count
}
