package position

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// edgeMap learns how far the buildings' edges are from where the map has them. An edge's offset
// is the mapped clearance at which it really cuts a sight line. Every drone whose link is clear
// near an edge bounds that offset from above, and every drone whose link it cuts measures it.
type edgeMap struct {
	reach   float64 // metres: the offset that is allowed for, either way, at an edge that no drone has met
	limit   float64 // the clearance past which the map tells nothing new
	offsets map[edgeKey]offsetBounds
	// distrusted holds, by route, until when the map's deep shadows count for nothing, as a link has been clear in one.
	distrusted map[int]sim.Time
}

// edgeKey is an edge as one route sees it. The bearing tells a long roof's parts, and a moving surface's views, apart.
type edgeKey struct {
	geo.Edge
	route, bearing int32
}

type offsetBounds struct {
	low, high float64
	measured  bool // by a cut
}

const edgeOperations = 60

func newEdgeKey(route int, edge geo.Edge, line r3.Vec) edgeKey {
	const sector = math.Pi / 4
	return edgeKey{edge, int32(route), int32(math.Round(math.Atan2(line.Y, line.X)/sector)) & 7}
}

func newEdgeMap(accuracy policies.MapAccuracy) *edgeMap {
	const leastLimit = 8
	deviation := float64(max(accuracy.Level, accuracy.Height))
	return &edgeMap{reach: 1.5 * deviation, limit: max(leastLimit, 3*deviation), offsets: map[edgeKey]offsetBounds{}, distrusted: map[int]sim.Time{}}
}

func (m *edgeMap) exact() bool { return m.reach == 0 }

func (m *edgeMap) bounds(edge edgeKey) offsetBounds {
	if b, met := m.offsets[edge]; met {
		return b
	}
	return offsetBounds{low: -m.reach, high: m.reach}
}

// clear takes in that an edge's offset is under some value. If that contradicts a cut, something else made the cut.
func (m *edgeMap) clear(edge edgeKey, under float64) {
	b := m.bounds(edge)
	if under >= b.high {
		return
	}
	if b.high = under; !b.measured || under < b.low {
		b.low, b.measured = min(-m.reach, under-m.reach), false
	}
	m.offsets[edge] = b
}

// cut takes in that an edge cut a link between two mapped clearances.
func (m *edgeMap) cut(edge edgeKey, low, high float64) {
	m.offsets[edge] = offsetBounds{low, high, true}
}

// sighting is the last time that a route was heard clear while it was near an edge.
type sighting struct {
	route int
	at    sim.Time
	edge  edgeKey
	// The mapped clearance, its fall since the sighting before, and the filter's doubt, in metres.
	clearance, fall, doubt float64
	faded                  bool // its beam has been weak or lost since
}

// noteClear records that a route's main lobe has been heard at full strength.
func (p *Guide) noteClear(g *pursuit.Grid) {
	if p.edges.exact() {
		return
	}
	i := slices.IndexFunc(p.sightings, func(s sighting) bool { return s.route == g.Index })
	if i < 0 {
		i, p.sightings = len(p.sightings), append(p.sightings, sighting{route: g.Index})
	}
	last := &p.sightings[i]
	line := p.Clearance(g, 0)
	now := sighting{route: g.Index, at: p.Now, edge: line.edge, clearance: line.mapped}
	if line.NearEdge {
		now.doubt = p.Doubt(g) / 2 // the edge is taken to be halfway
		if last.edge == now.edge {
			now.fall = max(0, last.clearance-now.clearance)
		}
		p.edges.clear(now.edge, now.clearance+now.doubt)
	} else if line.mapped < 0 {
		const distrust = 5 * sim.Second
		p.edges.distrusted[g.Index] = p.Now + distrust
	}
	*last = now
}

// confirmation is the periods for which a beam must stay away to count as cut.
const confirmation = 5

// faded reports whether a route's beam is weak, or is sought and not found.
func (p *Guide) faded(route int) bool {
	c := &p.Contacts[route]
	return c.Locked && c.Weak || !c.Locked && (c.Wanted || route == p.Serving)
}

// NoteCuts takes a beam that has stayed weak or lost for longer than a recovery
// takes to have been cut by the edge that it was near. Survey must call it.
func (p *Guide) NoteCuts() {
	kept := p.sightings[:0]
	for _, s := range p.sightings {
		s.faded = s.faded || p.faded(s.route)
		if p.Now-s.at < confirmation*p.Period {
			kept = append(kept, s)
		} else if s.faded && s.edge != (edgeKey{}) {
			p.edges.cut(s.edge, s.clearance-s.fall-s.doubt, s.clearance+s.doubt)
		}
	}
	p.sightings = kept
}
