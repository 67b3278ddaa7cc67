package siting

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Search is a problem with its flights sampled. It is not safe for concurrent use.
type Search struct {
	Problem
	plan      *world.Plan // with the terminals that are sampled, and no blockers
	link      link.Model
	nodes     []node // the stations, then the surfaces
	movers    []int  // their nodes
	snapshots []snapshot
	sampled   int   // in all snapshots
	still     bool  // the nodes are posed alike in all snapshots
	varying   []int // the routes that the movers bear on
	space     *space
	start     Layout
	workers   []*forecaster
}

// node is a station or a surface as the scenario has it.
type node struct {
	name     string
	array    antenna.Array
	facing   world.Facing
	frame    geo.Frame
	newTrack func(seed uint64) mobility.Track
	hovers   bool
	visited  []r3.Vec // in the snapshots, each once in a row
	mover    int      // or −1
}

func (s *Search) nodeCalled(name string) int {
	for i := range s.nodes {
		if s.nodes[i].name == name {
			return i
		}
	}
	return -1
}

// New samples a problem's flights. Each mover must name a different station or surface.
func New(problem Problem) *Search {
	whole := problem.Plan.World()
	s := &Search{Problem: problem, plan: whole.WithTerminals(spread(whole.Terminals, mostTerminals)...), link: problem.Plan.LinkModel()}
	s.plan.Blockers = nil
	for _, n := range whole.Stations {
		s.nodes = append(s.nodes, node{n.Name, n.Spec.Array, n.Spec.Facing, n.Spec.Facing.Frame(), n.NewTrack, n.Spec.Mounting() != world.OnWall, nil, -1})
	}
	for _, n := range whole.Surfaces {
		s.nodes = append(s.nodes, node{n.Name, n.Spec.Array, n.Spec.Facing, n.Spec.Facing.Frame(), n.NewTrack, n.Spec.Mounting() != world.OnWall, nil, -1})
	}
	s.sampleFlights(whole.Terminals)
	s.still = s.snapshots[0].followed == nil
	for i := range s.nodes {
		n := &s.nodes[i]
		for _, shot := range s.snapshots {
			n.visited = append(n.visited, shot.nodes[i])
		}
		n.visited = slices.Compact(n.visited)
		s.still = s.still && len(n.visited) == 1
	}
	degrees := func(exact float64) float64 { return math.Round(exact*1e9) / 1e9 } // as they were written
	for i, m := range s.Movers {
		s.movers = append(s.movers, s.nodeCalled(m.Name))
		n := &s.nodes[s.movers[i]]
		n.mover = i
		s.start.Poses = append(s.start.Poses, Pose{
			Position: s.snapshots[0].nodes[s.movers[i]], Azimuth: degrees(n.facing.Azimuth.Degrees()), Elevation: degrees(n.facing.Elevation.Degrees()),
		})
	}
	s.space = s.newSpace(whole.Terminals)
	const mostWorkers = 64
	for range max(1, min(s.Workers, mostWorkers)) {
		s.workers = append(s.workers, s.newForecaster())
	}
	s.workers[0].settle()
	s.start.Forecast = s.Forecast(s.start.Poses)
	return s
}

// Start returns the movers as the scenario has them.
func (s *Search) Start() Layout { return s.start }

// MayStay reports whether every mover starts within the limits, and on a support of the kind that it may have.
func (s *Search) MayStay() bool {
	for i, pose := range s.start.Poses {
		m, at := &s.Movers[i], pose.Position
		allowed := Gap(s.space.reach(m), pointBox(at)) == 0 && slices.ContainsFunc(m.On, func(on Support) bool { return on != Air })
		if s.nodes[s.movers[i]].hovers {
			allowed = slices.Contains(m.On, Air) && distanceToBox(at, s.space.reach(m)) == 0 && s.space.clears(at, s.Limits.Clearance)
		}
		if !allowed || s.space.fromDrones(at) < s.Limits.Separation {
			return false
		}
	}
	return true
}

// Region returns the area that is searched, and the heights for hovering.
func (s *Search) Region() r3.Box { return s.space.box }

// Forecast judges any poses of the movers.
func (s *Search) Forecast(poses []Pose) Forecast { return s.workers[0].forecast(poses, 1) }

// Turns reports whether the search picks a mover's facing.
func (s *Search) Turns(mover int) bool {
	return !s.Movers[mover].KeepFacing && s.nodes[s.movers[mover]].facing.Targets() == nil
}

// preference is one way to rank layouts.
type preference struct {
	allowance
	standOff float64 // metres from the drones, beyond the separation
	starts   int     // how many of the best sites are refined
}

// Best returns the layout that leaves the fewest samples unserved or weak and, of equals, has the highest rate.
// Every mover is on one of its supports. It fails with an [options.Fault] if one has nowhere to go.
func (s *Search) Best(ctx context.Context) (Layout, error) {
	layouts, err := s.explore(ctx, []preference{{allowance{}, 0, 2}})
	if err != nil {
		return Layout{}, err
	}
	return layouts[0], nil
}

// explore moves each node in turn by the first preference. In the last round it keeps what the others make of each node too.
func (s *Search) explore(ctx context.Context, preferences []preference) ([]Layout, error) {
	best, rounds := s.start, min(2, len(s.Movers))
	var others []Layout
	for round := 1; round <= rounds; round++ {
		for mover := range s.Movers {
			wanted := preferences
			if round < rounds {
				wanted = preferences[:1]
			}
			found, err := s.move(ctx, best, mover, wanted)
			if err != nil {
				return nil, err
			}
			if round == rounds {
				others = append(others, found...)
			}
			if round > 1 {
				found = append(found, best)
			}
			best = slices.MinFunc(found, preferences[0].order)
		}
	}
	return distinct(append([]Layout{best}, others...)), nil
}

func distinct(layouts []Layout) (kept []Layout) {
	for _, layout := range layouts {
		if !slices.ContainsFunc(kept, layout.resembles) {
			kept = append(kept, layout)
		}
	}
	return kept
}

// resembles reports whether two layouts are too alike for runs to tell apart.
func (l Layout) resembles(other Layout) bool {
	const metres, degrees = 1.5, 5
	return slices.EqualFunc(l.Poses, other.Poses, func(a, b Pose) bool {
		return geo.Length(r3.Sub(a.Position, b.Position)) < metres && r3.Dot(a.frame().Normal, b.frame().Normal) > math.Cos(degrees*math.Pi/180)
	})
}

// move tries one mover at every site on some of the samples, and refines the best sites by each preference on all.
func (s *Search) move(ctx context.Context, from Layout, mover int, preferences []preference) ([]Layout, error) {
	coarseSamples := max(60, min(400, s.sampled/5))
	m := &s.Movers[mover]
	sites := s.space.sites(m)
	if here, allowed := s.space.site(m, from.Poses[mover].Position, slices.Contains(m.On, Air)); allowed {
		sites = append(sites, here)
	}
	sites = slices.DeleteFunc(sites, func(p Pose) bool { return s.crowds(from.Poses, mover, p) })
	if len(sites) == 0 {
		return nil, options.Faultf("", 0, "there is no place for %q on %q that keeps %g m from drones and other nodes and, in the air, %g m from buildings; "+
			"allow another support, a wider area or smaller distances", m.Name, m.On, s.Limits.Separation, s.Limits.Clearance)
	}
	stride, needy := max(1, s.sampled/coarseSamples)|1, s.needy(mover)
	tried := make([]Layout, len(sites))
	s.each(ctx, "screening sites for "+m.Name, len(sites), func(f *forecaster, i int) {
		for k, pose := range s.facings(from.Poses, mover, sites[i], needy) {
			poses := with(from.Poses, mover, pose)
			if layout := (Layout{poses, f.forecast(poses, stride)}); k == 0 || preferences[0].order(layout, tried[i]) < 0 {
				tried[i] = layout
			}
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var found []Layout
	var by []preference
	for _, p := range preferences {
		for _, layout := range s.leaders(tried, mover, p) {
			found, by = append(found, layout), append(by, p)
		}
	}
	s.each(ctx, "refining sites for "+m.Name, len(found), func(f *forecaster, i int) { found[i] = f.refine(ctx, found[i].Poses, mover, by[i]) })
	return found, ctx.Err()
}

func with(poses []Pose, mover int, pose Pose) []Pose {
	poses = slices.Clone(poses)
	poses[mover] = pose
	return poses
}

// each shares steps among the workers.
func (s *Search) each(ctx context.Context, title string, steps int, work func(f *forecaster, step int)) {
	step, end := s.Stage.Begin(title, steps)
	defer end()
	var next atomic.Int64
	var group sync.WaitGroup
	for _, f := range s.workers {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < steps && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(f, i)
				step()
			}
		})
	}
	group.Wait()
}

// placesOf returns where a node may be, with the movers in some poses.
func (s *Search) placesOf(node int, poses []Pose) []r3.Vec {
	if mover := s.nodes[node].mover; mover >= 0 {
		return []r3.Vec{poses[mover].Position}
	}
	return s.nodes[node].visited
}

// crowds reports whether a mover's pose is too near another node: within the separation, or where a budget would overstate the gain between them.
func (s *Search) crowds(poses []Pose, mover int, pose Pose) bool {
	for node, n := range s.nodes {
		least := max(wallClearance, s.Limits.Separation, float64(antenna.Separation(n.array, s.nodes[s.movers[mover]].array, s.plan.Radio.Carrier)))
		near := func(other r3.Vec) bool { return geo.Length(r3.Sub(pose.Position, other)) < least }
		if n.mover != mover && slices.ContainsFunc(s.placesOf(node, poses), near) {
			return true
		}
	}
	return false
}

// needy returns some of the samples that a mover is to face: for a surface or a relay, the shadowed ones if there are any.
func (s *Search) needy(mover int) []r3.Vec {
	const enough = 50
	node := s.movers[mover]
	if points := s.positions(true); len(points) > 0 && (node >= len(s.plan.Stations) || len(s.plan.Stations) > 1) {
		return spread(points, enough)
	}
	return spread(s.positions(false), enough)
}

// facings returns a site with the facings that are worth a first try: half way between what feeds the mover, if anything does, and what it feeds.
func (s *Search) facings(poses []Pose, mover int, site Pose, needy []r3.Vec) (faced []Pose) {
	if !s.Turns(mover) {
		site.Azimuth, site.Elevation = poses[mover].Azimuth, poses[mover].Elevation
		return []Pose{site}
	}
	node, w := s.movers[mover], s.workers[0].world
	toward := func(other *world.Node) r3.Vec {
		return meanDirection(site.Position, s.placesOf(other.Index, poses)[0])
	}
	ins, outs := []r3.Vec(nil), []r3.Vec{meanDirection(site.Position, needy...)}
	for _, hop := range w.Hops {
		if hop.To.Index == node {
			ins = append(ins, toward(hop.From))
		} else if hop.From.Index == node {
			outs = append(outs, toward(hop.To))
		}
	}
	var normals []r3.Vec
	if node < len(w.Stations) {
		ins = outs[:1]
	}
	for _, in := range ins {
		for _, out := range outs {
			if normals = append(normals, r3.Add(in, out)); len(w.Nodes[node].Panels) > 1 {
				normals = append(normals, r3.Sub(in, out)) // a STAR surface also passes the signal through
			}
		}
	}
	const most = 8
	for _, normal := range spread(normals, most) {
		faced = append(faced, site.facing(normal))
	}
	if len(faced) == 0 { // no station may use it
		return []Pose{site}
	}
	return faced
}

// leaders returns the best layouts by a preference, each well away from those before it.
func (s *Search) leaders(tried []Layout, mover int, p preference) (leaders []Layout) {
	ranked := slices.Clone(tried)
	slices.SortStableFunc(ranked, p.order)
	for _, layout := range ranked {
		near := func(leader Layout) bool {
			return geo.Length(r3.Sub(leader.Poses[mover].Position, layout.Poses[mover].Position)) < 2*s.pitch()
		}
		if len(leaders) < p.starts && !slices.ContainsFunc(leaders, near) && s.standsOff(layout.Poses[mover], p) {
			leaders = append(leaders, layout)
		}
	}
	return leaders
}

func (s *Search) pitch() float64 { return max(s.space.box.Size().X, s.space.box.Size().Y) / gridSide }

func (s *Search) standsOff(pose Pose, p preference) bool {
	return p.standOff == 0 || s.space.fromDrones(pose.Position) >= s.Limits.Separation+p.standOff
}

// shifted returns poses with one mover shifted, or turned by some degrees, and whether it may be so.
func (s *Search) shifted(poses []Pose, mover int, by r3.Vec, azimuth, elevation float64) ([]Pose, bool) {
	old := poses[mover]
	pose, allowed := s.space.site(&s.Movers[mover], r3.Add(old.Position, by), old.On == Air)
	pose.Azimuth, pose.Elevation = old.Azimuth, old.Elevation
	if s.Turns(mover) {
		pose.Azimuth, pose.Elevation = math.Remainder(old.Azimuth+azimuth, 360)+0, max(-90, min(90, old.Elevation+elevation))
	}
	return with(poses, mover, pose), allowed && pose != old && !s.crowds(poses, mover, pose)
}

// compass is the directions in which a position is varied.
var compass = [...]r3.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}}

// refine is a compass search: it takes any step that helps, and halves the steps when none does.
func (f *forecaster) refine(ctx context.Context, poses []Pose, mover int, p preference) Layout {
	const mostPasses = 200
	best, seen := Layout{poses, f.forecast(poses, 1)}, map[Pose]bool{poses[mover]: true}
	step, turn := f.Limits.Resolution*math.Exp2(max(0, math.Floor(math.Log2(f.pitch()/f.Limits.Resolution)))), 16.0
	for pass := 0; pass < mostPasses && step >= f.Limits.Resolution && ctx.Err() == nil; pass++ {
		before := best.Poses[mover]
		try := func(by r3.Vec, azimuth, elevation float64) {
			if poses, allowed := f.shifted(best.Poses, mover, by, azimuth, elevation); allowed && !seen[poses[mover]] && f.standsOff(poses[mover], p) {
				seen[poses[mover]] = true
				if layout := (Layout{poses, f.forecast(poses, 1)}); p.order(layout, best) < 0 {
					best = layout
				}
			}
		}
		for _, sign := range [...]float64{1, -1} {
			try(r3.Vec{}, sign*turn, 0)
			try(r3.Vec{}, 0, sign*turn)
		}
		for _, direction := range compass {
			try(r3.Scale(step, direction), 0, 0)
		}
		if best.Poses[mover] == before {
			step, turn = step/2, max(1, turn/2)
		}
	}
	return best
}
