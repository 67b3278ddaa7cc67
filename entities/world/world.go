package world

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Plan is all that makes a world but the seed. Any number of worlds may share one.
type Plan struct {
	Radio *Radio
	Air   *air.Air
	City  *geo.City

	Stations  []StationPlan
	Surfaces  []Flyer[SurfaceSpec]
	Terminals []Flyer[TerminalSpec]
	Blockers  []Flyer[BlockerSpec]

	everyone []Flyer[TerminalSpec] // the scenario's own, where Terminals are others
}

// WithTerminals returns the same plan with other terminals, or with none. Gimbals go on following the first ones.
func (p *Plan) WithTerminals(terminals ...Flyer[TerminalSpec]) *Plan {
	other := *p
	other.Terminals, other.everyone = terminals, p.everyTerminal()
	return &other
}

func (p *Plan) everyTerminal() []Flyer[TerminalSpec] {
	if p.everyone != nil {
		return p.everyone
	}
	return p.Terminals
}

// Airspace returns the box that the terminals may fly in, under any seed, with the relays that some stations feed.
func (p *Plan) Airspace(donors ...string) r3.Box {
	models := make([]mobility.Model, len(p.Terminals))
	for i := range p.Terminals {
		models[i] = p.Terminals[i].Flight
	}
	for i := range p.Stations {
		if backhaul := p.Stations[i].Spec.Backhaul; backhaul != nil && slices.Contains(donors, backhaul.Station) {
			models = append(models, p.Stations[i].Flight)
		}
	}
	return mobility.Bounds(models...)
}

// World is a plan under one seed. It is safe for concurrent use only as [World.Advance] says.
type World struct {
	Plan  *Plan
	Radio *Radio
	Seed  uint64

	Nodes     []*Node // the stations, then the surfaces
	Stations  []*Station
	Surfaces  []*Surface
	Routes    []*Route
	Hops      []*Hop
	Terminals []*Terminal // the plan's, then the relays' backhauls

	uplink      bool
	batteries   bool // something may leave service
	commanded   bool // some flight follows orders
	blockers    []*follower
	environment channel.Environment
	caveats     []string
	caveatLock  sync.Mutex
}

// New builds a world.
func New(plan *Plan, seed uint64) *World {
	radio := plan.Radio
	w := &World{Plan: plan, Radio: radio, Seed: seed, uplink: radio.Uplink(), caveats: slices.Clone(plan.Air.Caveats())}
	w.environment = channel.Environment{
		Seed: seed, Carrier: radio.Carrier, City: plan.City,
		Diffraction: radio.Diffraction, Reflections: radio.Reflections, Caveat: w.AddCaveat,
	}
	for _, blocker := range plan.Blockers {
		f := &follower{track: blocker.NewTrack(seed)}
		w.blockers = append(w.blockers, f)
		w.environment.Blockers = append(w.environment.Blockers,
			channel.Blocker{Width: float64(blocker.Spec.Width), Height: float64(blocker.Spec.Height), Centre: f.positionAt})
	}
	for i := range plan.Stations {
		w.addStation(&plan.Stations[i])
	}
	for i := range plan.Surfaces {
		w.addSurface(&plan.Surfaces[i])
	}
	for i := range plan.Terminals {
		w.addTerminal(&plan.Terminals[i])
	}
	for _, station := range w.Stations {
		if station.Spec.Backhaul != nil {
			w.addBackhaul(station)
		}
	}
	w.addRoutes()
	return w
}

// Twin returns the same world again, with caches and caveats of its own, to look at another time or unnoticed.
func (w *World) Twin() *World { return New(w.Plan, w.Seed) }

// Uplink reports whether the data goes from the terminals to the stations.
func (w *World) Uplink() bool { return w.uplink }

// HasBatteries reports whether anything may leave service.
func (w *World) HasBatteries() bool { return w.batteries }

// AddCaveat notes a doubt about the results, once.
func (w *World) AddCaveat(message string) {
	w.caveatLock.Lock()
	defer w.caveatLock.Unlock()
	if !slices.Contains(w.caveats, message) {
		w.caveats = append(w.caveats, message)
	}
}

// Caveats returns the doubts so far, sorted.
func (w *World) Caveats() []string { return slices.Sorted(slices.Values(w.caveats)) }

// VisitChannels shows each hop's rays at every step up to a duration: those that feed
// surfaces, and those from every node to every terminal. It stops at visit's first error.
func (w *World) VisitChannels(step, duration sim.Time, visit func(now sim.Time, link channel.Ends, at r3.Vec, paths []phy.Path) error) error {
	var paths []phy.Path
	for now := sim.Time(0); now <= duration; now += step {
		for _, hop := range w.Hops {
			if err := visit(now, channel.Ends{From: hop.From.Name, To: hop.To.Name}, hop.To.State(now).Position, append(paths[:0], *hop.Ray(now))); err != nil {
				return err
			}
		}
		for _, t := range w.Terminals {
			for _, n := range w.Nodes {
				if t.Carries(n) {
					continue
				}
				paths = t.AppendPaths(paths[:0], n, now)
				if err := visit(now, channel.Ends{From: n.Name, To: t.Name}, t.State(now).Position, paths); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
