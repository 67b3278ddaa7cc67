package entities

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/precoding"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// Plan is a scenario with its files read. Any number of networks may share one.
type Plan struct {
	Frame       sim.Time
	Radio       world.Radio
	Control     control.Spec
	Handoff     handover.Spec
	LinkFailure handover.LinkFailure
	Energy      score.Energy

	Air  *air.Air
	Law  rate.Law
	City *geo.City

	Stations []world.Flyer[StationSpec]
	Surfaces []world.Flyer[world.SurfaceSpec]
	Drones   []world.Flyer[DroneSpec] // and after them the users
	Blockers []world.Flyer[world.BlockerSpec]
}

// World returns the part of the plan that no policy changes, for those who need no run.
func (p *Plan) World() *world.Plan {
	w := &world.Plan{Radio: &p.Radio, Air: p.Air, City: p.City, Surfaces: p.Surfaces, Blockers: p.Blockers}
	evenLoad := (len(p.Drones) + len(p.Stations) - 1) / len(p.Stations)
	for _, s := range p.Stations {
		w.Stations = append(w.Stations, world.StationPlan{
			Flyer: world.WithSpec(s, &s.Spec.StationSpec), FrontEndPlan: s.Spec.Plan(&s.Spec.StationSpec, evenLoad, p.Radio.Uplink()),
		})
	}
	for _, d := range p.Drones {
		w.Terminals = append(w.Terminals, world.WithSpec(d, &d.Spec.TerminalSpec))
	}
	return w
}

// Infrastructure returns the world's stations, surfaces and routes under a seed, without its drones.
func (p *Plan) Infrastructure(seed uint64) *world.World {
	return world.New(p.World().WithTerminals(), seed)
}

// Budgets returns each route's link budget for the first drone at a position; see [world.NewBudgeter].
func (p *Plan) Budgets(seed uint64, at r3.Vec) []world.Budget {
	return world.NewBudgeter(p.World(), seed).AppendAt(nil, at)
}

// LinkModel returns how the plan's links turn SINR into bits.
func (p *Plan) LinkModel() link.Model {
	return link.Model{
		Law: p.Law, Uplink: p.Radio.Uplink(), EVM: p.Radio.EVM, QOut: link.Threshold(p.Law, p.LinkFailure.QOut),
		Pilot: p.Control.Pilot, PilotPeriod: sim.Time(p.Control.PilotPeriod), Frame: p.Frame,
	}
}

// Threshold returns the least SINR at which a link carries data.
func (p *Plan) Threshold() units.DB { return units.Decibels(p.LinkModel().QOut) }

func (p *Plan) bearer(seed uint64, drone int) traffic.Bearer {
	return traffic.NewBearer(p.Drones[drone].Spec.Traffic, seed, p.Drones[drone].Key, p.Radio.Uplink())
}

// CheckWorld returns spot readings of those parts of a seed's world that no record shows.
func (p *Plan) CheckWorld(seed uint64) traces.WorldCheck {
	return score.CheckWorld(p.World(), p.LinkModel(), seed, func(drone int) traffic.Bearer { return p.bearer(seed, drone) })
}

// AnyStation reports whether some station's keys pass a test.
func (p *Plan) AnyStation(test func(*StationSpec) bool) bool {
	return slices.ContainsFunc(p.Stations, func(s world.Flyer[StationSpec]) bool { return test(s.Spec) })
}

// Precodes reports whether any station needs a precoder.
func (p *Plan) Precodes() bool {
	return p.AnyStation((*StationSpec).Hybrid)
}

// Steers reports whether any flight is controlled, and so needs a trajectory policy.
func (p *Plan) Steers() bool {
	return slices.ContainsFunc(p.World().Fliers(), func(f traces.Flier) bool { return f.Controlled })
}

// Lends reports whether any station lends one drone's airtime to another.
func (p *Plan) Lends() bool {
	return p.AnyStation((*StationSpec).Lends)
}

// PoolsPower reports whether any station gives most of its power to its weakest streams.
func (p *Plan) PoolsPower() bool {
	return !p.Radio.Uplink() && p.AnyStation(func(s *StationSpec) bool {
		return s.Chains() > 1 && (s.Scheme() == precoding.ZeroForcing || s.Scheme() == precoding.Regularised)
	})
}

// Users returns how many of Drones are users on the ground.
func (p *Plan) Users() (users int) {
	for _, d := range p.Drones {
		if d.Spec.User {
			users++
		}
	}
	return users
}

// Roster returns the drones, the users and the relays' backhauls, in the order of their records.
func (p *Plan) Roster() traces.Roster {
	roster := traces.Roster{Drones: make([]string, len(p.Drones)), Users: p.Users(), Fliers: p.World().Fliers()}
	for i, drone := range p.Drones {
		roster.Drones[i] = drone.Name
		if flows := traffic.Describe(drone.Spec.Traffic, p.Radio.Uplink()); flows != nil {
			if roster.Flows == nil {
				roster.Flows = make([][]traces.Flow, len(p.Drones))
			}
			roster.Flows[i] = flows
		}
	}
	for _, station := range p.Stations {
		if station.Spec.Backhaul != nil {
			roster.Drones, roster.Backhauls = append(roster.Drones, station.Name), roster.Backhauls+1
		}
	}
	return roster
}

// Cast returns the names of all that a run's records refer to.
func (p *Plan) Cast() traces.Cast {
	w, cast, taken := p.Infrastructure(0), traces.Cast{Roster: p.Roster()}, map[string]bool{}
	for _, r := range w.Routes {
		name := r.Name
		for taken[name] { // by a station that is itself called bs>ris
			name += "'"
		}
		cast.Routes, taken[name] = append(cast.Routes, name), true
	}
	for _, node := range w.Nodes {
		cast.Nodes = append(cast.Nodes, node.Name)
	}
	for _, blocker := range p.Blockers {
		cast.Blockers = append(cast.Blockers, blocker.Name)
	}
	return cast
}
