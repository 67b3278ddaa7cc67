package replay

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// scenery follows where everything is, from the recorded legs, and so knows the hops of any route.
type scenery struct {
	plan   *entities.Plan // nil if there is none, and then there are no routes
	city   *geo.City      // of the buildings that block rays
	routes []routeNodes
	// ownRays says that the channel has rays of its own, which the city's buildings don't block.
	ownRays bool

	drones, nodes, blockers []trail
	memory                  sim.Time     // no sample is longer
	attachments             []attachment // by terminal
	donors                  []int        // by backhaul, the station that feeds it
	backhauls               int          // the first terminal that is one
	spare                   look
}

// attachment is the route that last carried a terminal's data, and the last that it was on.
type attachment struct{ served, route int }

type routeNodes struct {
	nodes    []int // its station, and then its surfaces
	backhaul int   // the terminal that feeds its station, or traces.NoDrone
}

// trail is the recent legs of a flight.
type trail struct {
	legs     []leg
	grounded *sim.Time // from when its battery is empty
}

type leg struct {
	start              sim.Time
	position, velocity r3.Vec
}

func (t *trail) at(now sim.Time) r3.Vec {
	for i, l := range slices.Backward(t.legs) {
		if l.start <= now || i == 0 {
			return r3.Add(l.position, r3.Scale((now-l.start).Seconds(), l.velocity))
		}
	}
	return r3.Vec{}
}

func (t *trail) groundedAt(now sim.Time) bool { return t.grounded != nil && *t.grounded <= now }

func newScenery(source *Source) *scenery {
	cast, plan := &source.Cast, source.Plan
	s := &scenery{
		drones: make([]trail, len(cast.Drones)), nodes: make([]trail, len(cast.Nodes)), blockers: make([]trail, len(cast.Blockers)),
		memory: 2 * traces.SamplePeriod, backhauls: cast.Served(),
		attachments: slices.Repeat([]attachment{{traces.NoRoute, traces.NoRoute}}, len(cast.Drones)),
	}
	if plan == nil {
		return s
	}
	s.plan, s.city, s.memory = plan, plan.City, s.memory+plan.Frame
	if _, s.ownRays = plan.Radio.Channel.Config.(channel.Feeder); s.ownRays {
		s.city = geo.NewCity(nil)
	}
	w := plan.Infrastructure(0)
	for i, node := range w.Nodes { // a station that stays in place has no recorded leg
		s.nodes[i].legs = []leg{{position: node.State(0).Planned}}
	}
	feeds := map[*world.Station]int{}
	for _, station := range w.Stations {
		if feeds[station] = traces.NoDrone; station.Donor != nil {
			feeds[station], s.donors = s.backhauls+len(s.donors), append(s.donors, station.Donor.Index)
		}
	}
	for _, r := range w.Routes {
		nodes := []int{r.Station.Index}
		for _, hop := range r.Hops {
			nodes = append(nodes, hop.To.Index)
		}
		s.routes = append(s.routes, routeNodes{nodes, feeds[r.Station]})
	}
	return s
}

func (s *scenery) turn(e *traces.Event) {
	var t *trail
	switch e.Kind {
	case traces.Leg:
		t = &s.drones[e.Drone]
	case traces.BlockerLeg:
		t = &s.blockers[e.Node]
	default:
		t = &s.nodes[e.Node]
	}
	t.legs = append(t.legs, leg{e.At, e.Position, e.Velocity})
	if half := len(t.legs) / 2; t.legs[half].start <= e.At-s.memory {
		t.legs = slices.Delete(t.legs, 0, half)
	}
}

func (s *scenery) ground(flier traces.Flier, at sim.Time) {
	if flier.Kind == traces.DroneFlier {
		s.drones[flier.Index].grounded = &at
	} else {
		s.nodes[flier.Index].grounded = &at
	}
}

// endsAny reports whether the last hop of one of some routes may start at a node.
func (s *scenery) endsAny(node int, routes ...int) bool {
	return s.plan == nil || slices.ContainsFunc(routes, func(route int) bool {
		return route != traces.NoRoute && s.routes[route].nodes[len(s.routes[route].nodes)-1] == node
	})
}

func (s *scenery) passes(route, node int) bool {
	return s.plan != nil && slices.Contains(s.routes[route].nodes, node)
}

// isBehind reports whether a route's data comes over a backhaul, however many relays away.
func (s *scenery) isBehind(route, backhaul int) bool {
	if s.plan == nil {
		return false
	}
	feed := s.routes[route].backhaul
	return feed != traces.NoDrone && (feed == backhaul || s.isBehind(s.routeOf(feed, false), backhaul))
}

// mayUse reports whether a terminal may take a route. A backhaul keeps to its donor's.
func (s *scenery) mayUse(terminal, route int) bool {
	return terminal < s.backhauls || s.routes[route].nodes[0] == s.donors[terminal-s.backhauls]
}

// routeOf returns the route that a terminal was last on, or the one that it has lost, or else the first that it may take.
func (s *scenery) routeOf(terminal int, lost bool) int {
	route := s.attachments[terminal].route
	if served := s.attachments[terminal].served; lost && served != traces.NoRoute {
		route = served
	}
	if route != traces.NoRoute && s.mayUse(terminal, route) {
		return route
	}
	route = 0
	for !s.mayUse(terminal, route) {
		route++
	}
	return route
}

// hop is a [Hop] before it is named.
type hop struct {
	route, of  int // the terminal's own route, and the one that the hop is of, which may be a backhaul's
	from, to   int // nodes; to is toTerminal on a route's last hop
	terminal   int // at the end of that route
	start, end r3.Vec

	blocker int // the moving one that costs it the most, or -1
	centre  r3.Vec
	passes  float64 // the share of the amplitude that it leaves
}

const toTerminal = -1

// appendHops appends all on the way to a terminal by a route, from the station that links it to the network.
// At an outage's onset, backhauls count with the routes that they have just lost.
func (s *scenery) appendHops(hops []hop, terminal, route, own int, onset bool, now sim.Time) []hop {
	r := &s.routes[route]
	if r.backhaul != traces.NoDrone {
		hops = s.appendHops(hops, r.backhaul, s.routeOf(r.backhaul, onset), own, onset, now)
	}
	for i, from := range r.nodes {
		h := hop{route: own, of: route, from: from, to: toTerminal, terminal: terminal, start: s.nodes[from].at(now), end: s.drones[terminal].at(now)}
		if i+1 < len(r.nodes) {
			h.to, h.end = r.nodes[i+1], s.nodes[r.nodes[i+1]].at(now)
		}
		s.findMovingBlocker(&h, now)
		hops = append(hops, h)
	}
	return hops
}
