package control

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/policies/oracle"
)

// associator has the oracle choose all terminals' stations together.
type associator struct {
	*oracle.Association
	prospects []oracle.Prospect // terminals × stations
	reachable []bool            // by terminal: some station can serve it
	chosen    []int
	outdone   bool // leaving a terminal unserved has been seen to carry more
}

func (o *oracleController) openAssociator() {
	terminals, stations := len(o.served), len(o.roots)
	association := oracle.NewAssociation(terminals, stations)
	if association == nil {
		o.noCeiling("there are too many drones and stations to weigh their loads, so each drone takes its best link")
		return
	}
	o.associator = &associator{
		Association: association, prospects: make([]oracle.Prospect, terminals*stations), reachable: make([]bool, terminals), chosen: make([]int, terminals),
	}
	if slices.ContainsFunc(o.served, func(c *handover.Connection) bool { return !c.Saturated() }) {
		o.noCeiling("it picks the stations that send the most now, without looking ahead for the queues")
	}
}

// associate finds the stations that carry the most while every terminal that can be served is.
func (o *oracleController) associate() {
	a, cells, constrained := o.associator, o.roots, false
	for i, c := range o.served {
		reached := 0
		for s := range cells {
			if a.prospects[i*len(cells)+s] = o.choose(c, cells[s].Station.Index); a.prospects[i*len(cells)+s].Efficiency > 0 {
				reached++
			}
		}
		a.reachable[i], constrained = reached > 0, constrained || 0 < reached && reached < len(cells)
	}
	unserved := math.Inf(-1)
	worth := func(terminal, station, load int) float64 {
		prospect := &a.prospects[terminal*len(cells)+station]
		if prospect.Efficiency == 0 && a.reachable[terminal] {
			return unserved
		}
		return o.worth(o.Connections[terminal], cells[station], prospect, load)
	}
	total := a.Solve(a.chosen, worth)
	for i, c := range o.served {
		o.take(c, a.prospects[i*len(cells)+a.chosen[i]])
		if cell := cells[a.chosen[i]]; cell.Station != c.Cell().Station.Root() { // it has no path, and goes where its idle share costs least
			c.Park(cell)
		}
	}
	if unserved = 0; constrained && !a.outdone && a.Solve(a.chosen, worth) > 1.001*total {
		a.outdone = true
		o.noCeiling("it serves every drone that it can, though leaving one at a station that can't reach it would free airtime")
	}
}

// worth returns the b/s/Hz that a terminal would carry in a cell of so many.
func (o *oracleController) worth(c *handover.Connection, cell *mac.Cell, prospect *oracle.Prospect, load int) float64 {
	const spareWeight, stayBonus = 1e-6, 1e-9 // these only break ties
	s, worth := o.Scratch, prospect.Efficiency/float64(load)
	if streams := float64(load) / float64(cell.GroupsFor(load)); streams > 1 && worth > 0 {
		worth *= max(1, streams*s.FlatEfficiency(prospect.SNR/link.AmplifierSharers(streams, s.World.Uplink()))/s.FlatEfficiency(prospect.SNR))
	}
	if !c.Saturated() {
		demand := c.Demand()
		worth = min(worth, (demand.Inflow+demand.Backlog/s.Frame.Seconds())/float64(s.World.Radio.Bandwidth)) + spareWeight*math.Sqrt(worth)
	}
	if cell.Station == c.Cell().Station.Root() {
		worth += stayBonus
	}
	return worth
}
