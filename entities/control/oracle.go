package control

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
)

// oracleController is handed the truth, and moves every terminal to its best beam at every instant.
type oracleController struct {
	*Plant
	policy            *oracle.Policy
	offsets           []beamOffset           // by terminal
	served, backhauls []*handover.Connection // the drones and users, and the relays
	roots             []*mac.Cell            // of the stations that are no relays
	associator        *associator            // nil unless it weighs the stations' loads
	watchesRelays     bool                   // for the first terminal that has a choice of one
	offers            []surfaceOffer         // scratch
	outcome           Outcome
}

// longestOracleTurn keeps the oracle a ceiling on a slow surface, where a terminal might be gone before its turn.
const longestOracleTurn = 50 * sim.Millisecond

func (*oracleController) Costs() Costs {
	return Costs{Handover: handover.Instant{}, Switching: mac.Switching{FreeBeams: true, LongestTurn: longestOracleTurn}}
}

func (o *oracleController) Close() error { return o.policy.Close() }

func (o *oracleController) noCeiling(because string) {
	o.Scratch.World.AddCaveat("another policy may carry more than the oracle here: " + because)
}

func (o *oracleController) Start(plant *Plant) {
	terminals := len(plant.Scratch.World.Plan.Terminals)
	o.Plant, o.offsets = plant, make([]beamOffset, len(plant.Connections))
	o.served, o.backhauls = plant.Connections[:terminals], plant.Connections[terminals:]
	o.watchesRelays = len(o.backhauls) > 0 && terminals > 1
	for _, cell := range o.MAC.Cells {
		if cell.Backhaul() == nil {
			o.roots = append(o.roots, cell)
		}
		if cell.Lends() && terminals > 1 {
			o.noCeiling("it serves every drone, though dropping the weak gains where airtime is lent")
		}
		if cell.Station.Precoded || cell.Chains > 1 && terminals > 1 {
			o.noCeiling("it doesn't search all the routes and beams that the precoder could combine")
		}
	}
	if len(o.roots) > 1 && terminals > 1 {
		o.openAssociator()
	}
}

func (o *oracleController) Follow() {
	if o.Scratch.Scheduled != nil && slices.ContainsFunc(o.Connections, func(c *handover.Connection) bool { return c.Rise > 1.01 }) {
		o.noCeiling("it picks routes and beams without regard to interference")
	}
	if slices.ContainsFunc(o.MAC.Turns, (*mac.Turns).Overbooked) {
		o.noCeiling("it doesn't weigh the time that several stations' drones lose on one surface")
	}
	for _, c := range o.backhauls {
		before, best := c.Serving().Route, o.choose(c, oracle.AnyStation)
		if o.take(c, best); c.Serving().Route != before || c.Usable() != (best.Efficiency > 0) {
			o.Refresh(c.Served()) // the routes behind it are judged by what it carries
		}
	}
	if o.associator != nil {
		o.associate()
	} else {
		for _, c := range o.served {
			o.take(c, o.choose(c, oracle.AnyStation))
		}
	}
	for _, turns := range o.MAC.Turns {
		o.share(turns)
	}
	if o.watchesRelays && slices.ContainsFunc(o.served, o.mayChooseRelay) {
		o.watchesRelays = false
		o.noCeiling("it doesn't weigh the airtime that a drone takes from the others at a relay")
	}
	for _, cell := range o.MAC.Cells {
		if cell.Chains > 1 && !cell.Station.Precoded {
			for _, g := range cell.Groups() {
				o.separate(g)
			}
		}
	}
}

// mayChooseRelay reports whether another station could serve a terminal, where that or its own is a relay.
func (o *oracleController) mayChooseRelay(c *handover.Connection) bool {
	own, truth := c.Cell().Station, o.Observer.Truth(c.Terminal.Index)
	return slices.ContainsFunc(o.Scratch.World.Routes, func(r *world.Route) bool {
		return r.Station != own && (own.Donor != nil || r.Station.Donor != nil) && truth.MayExceed(r.Index, 0) && truth.Prospect(r.Index).Efficiency > 0
	})
}

func (o *oracleController) Changed(terminal int) (others bool) {
	if terminal >= len(o.served) {
		o.Follow()
		return true
	}
	if o.associator != nil {
		o.associate()
		return true
	}
	c := o.Connections[terminal]
	o.take(c, o.choose(c, oracle.AnyStation))
	return false
}

func (o *oracleController) choose(c *handover.Connection, station int) oracle.Prospect {
	best := o.policy.Choose(o.Observer.Truth(c.Terminal.Index), station, c.Beam.Route)
	if best.Climbed {
		o.noCeiling("among several rays it searches only the beams near the strongest")
	}
	return best
}

// take serves a terminal on a prospect's beam, offset as before, if that would carry anything.
func (o *oracleController) take(c *handover.Connection, best oracle.Prospect) {
	if best.Efficiency == 0 {
		return
	}
	if best.Burdens {
		o.noCeiling("it serves a drone whose turns on a surface cost the others more than it carries")
	}
	n := &o.offsets[c.Terminal.Index]
	if n.route != best.Beam.Route || len(c.Group.Links) == 1 {
		*n = beamOffset{route: best.Beam.Route}
	}
	beam, _ := n.of(best.Beam, o.Scratch.World.Routes[best.Beam.Route])
	o.use(c, beam)
}

func (o *oracleController) use(c *handover.Connection, beam policies.Beam) {
	if before := c.Serving(); o.serve(c, beam) {
		o.outcome = Outcome{Decision: policies.Decision{Use: true, Beam: beam}, Before: before, Changed: true, Best: true}
		o.Observer.Decided(c.Terminal.Index, &o.outcome)
	}
}
