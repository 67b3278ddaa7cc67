package control

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Site keeps a policy's copy of what a controller knows of its network. The network never reads it back.
type Site struct {
	policies.Site
	world    *world.World
	budgets  []world.LinkBudget // by route. A station measures its own link to a surface.
	placed   []placement        // by node: what the routes were last worked out for
	moved    []bool             // by node
	mobile   []*world.Node      // those that may yet move or turn
	grounded []bool             // by route: one of its nodes has left service
}

// placement is a node's planned pose and motion.
type placement struct {
	pose           geo.Pose
	velocity, spin r3.Vec
	grounded       bool
}

// NewSite returns the site of a world at time 0. usable is the least SINR that carries data.
func NewSite(w *world.World, spec *Spec, handoff handover.Spec, usable units.DB) *Site {
	s := &Site{world: w, budgets: make([]world.LinkBudget, len(w.Routes)), placed: make([]placement, len(w.Nodes)), moved: make([]bool, len(w.Nodes)), grounded: make([]bool, len(w.Routes)), Site: policies.Site{
		Seed: w.Seed, Routes: Routes(w, &spec.Probe), Map: spec.Map.accuracy(), Airspace: coarse(w.Plan.Airspace()),
		Carrier: w.Radio.Carrier, Diffraction: w.Radio.Diffraction, Period: spec.Period.at(0, false),
		ProbeNoise: spec.Probe.Noise, Floor: spec.Probe.Floor, Usable: usable,
		WithinStation: handoff.WithinStation, BetweenStations: handoff.BetweenStations,
	}}
	for _, t := range w.Terminals {
		s.Drones = append(s.Drones, policies.Drone{Name: t.Name, Navigation: t.Navigation, User: t.Aircraft == nil && t.Relay == nil, Backhaul: t.Relay != nil})
	}
	for _, r := range w.Routes {
		s.Routes[r.Index].Budget = func(terminal int, position r3.Vec) units.DB { return s.budget(r, w.Terminals[terminal], position) }
		s.Routes[r.Index].Airspace = s.Airspace
	}
	for _, relay := range w.Stations {
		if relay.Donor == nil {
			continue
		}
		airspace := coarse(w.Plan.Airspace(relay.Donor.Name))
		for _, r := range w.Routes {
			if r.Station == relay.Donor {
				s.Routes[r.Index].Airspace = airspace
			}
		}
	}
	s.mobile = w.Nodes
	s.follow(0)
	s.mobile = slices.DeleteFunc(slices.Clone(w.Nodes), func(n *world.Node) bool { return n.Still(0) })
	clear(s.moved)
	return s
}

// Routes returns a world's routes as a policy first sees them, but with no Budget.
func Routes(w *world.World, probe *mac.Probe) []policies.Route {
	routes := make([]policies.Route, len(w.Routes))
	for i, r := range w.Routes {
		routes[i] = policies.Route{
			Name: r.Name, Station: r.Station.Index, Root: r.Station.Root().Index, Relayed: r.Surface != nil,
			Pose: r.Last.Pose(0), Array: r.Last.Array, Codebook: r.Last.Codebooks[0], ProbeTime: probe.TimeOn(r),
			Hovers: r.Last.Node.Hovers, Drift: r.Last.Node.Drift,
		}
	}
	return routes
}

func (s *Site) drawMap(mapless bool) {
	if mapless {
		s.Map = policies.MapAccuracy{}
	}
	sites := make([]r3.Vec, len(s.world.Nodes))
	for i, node := range s.world.Nodes {
		sites[i] = node.State(0).Planned
	}
	s.City = drawMap(s.world.Plan.City, s.Map, s.Seed, sites)
}

// coarse returns an airspace as a planner would state it. A side of under 10 m would give
// away where a drone is, so it is widened to whole cells of 10 m.
func coarse(box r3.Box) r3.Box {
	const cell = 10
	widen := func(low, high *float64) {
		if *high-*low < cell {
			*low, *high = cell*math.Floor(*low/cell), cell*(math.Floor(*high/cell)+1)
		}
	}
	widen(&box.Min.X, &box.Max.X)
	widen(&box.Min.Y, &box.Max.Y)
	widen(&box.Min.Z, &box.Max.Z)
	return box
}

// follow brings the site up to date with the nodes that move or turn.
func (s *Site) follow(now sim.Time) {
	stirred := false
	for _, n := range s.mobile {
		placed := placement{n.Panels[0].Pose(now), n.Leg(now).Velocity, n.Spin(now), n.Grounded(now)}
		s.moved[n.Index], s.placed[n.Index] = placed != s.placed[n.Index], placed
		stirred = stirred || s.moved[n.Index]
	}
	for i := 0; stirred && i < len(s.Routes); i++ {
		if r := s.world.Routes[i]; s.moved[r.Station.Index] || slices.ContainsFunc(r.Surfaces, func(on *world.Surface) bool { return s.moved[on.Index] }) {
			s.place(r, now)
		}
	}
}

func (s *Site) place(r *world.Route, now sim.Time) {
	route, motion := &s.Routes[r.Index], &s.placed[r.Last.Node.Index]
	route.Pose, route.Velocity, route.Spin, s.budgets[r.Index] = r.Last.Pose(now), motion.velocity, motion.spin, s.world.Budget(r, r.Station.StreamGain, now)
	if s.grounded[r.Index] = r.Grounded(now); r.Surface != nil {
		route.Feed, route.FeedRate = r.Feeder().State(now).Planned, r.FeedRate(now)
	}
}

func (s *Site) budget(r *world.Route, t *world.Terminal, position r3.Vec) units.DB {
	if !t.MayUse(r) || s.grounded[r.Index] {
		return units.DB(math.Inf(-1))
	}
	return s.budgets[r.Index].SNR(position, t.PeakGain, t.SNRPerGain(r.Station))
}

// FirstStation returns the station with the best budget to where a terminal starts.
func (s *Site) FirstStation(t *world.Terminal) *world.Station {
	if t.Relay != nil {
		return t.Relay.Donor
	}
	home, best := s.world.Stations[0], math.Inf(-1)
	for _, r := range s.world.Routes {
		if snr := float64(s.budget(r, t, t.State(0).Planned)); snr > best {
			home, best = r.Station, snr
		}
	}
	return home
}
