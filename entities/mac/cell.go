package mac

import (
	"slices"
	"unsafe"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// CellConfig is what a cell needs of its station.
type CellConfig struct {
	Spec
	// Policy is the open scheduler, if the Spec lends; see [OpenScheduler].
	Policy policies.Scheduler
	Chains int
	// GroupSwitch is the time that the front end takes to turn from one group to the next.
	GroupSwitch sim.Time
	// Equip gives a new group its front end, and any [Group.Watcher].
	Equip func(*Group)
}

// Cell is a station, with the terminals that share its airtime.
type Cell struct {
	Station *world.Station
	CellConfig
	// Silent is set while a relay has lost its backhaul, and so sends no probes.
	Silent bool

	mac     *MAC
	roster  []*Account
	load    float64  // the roster's weights
	relay   *relay   // nil unless it has a backhaul
	groups  []*Group // take turns; each is served at once
	lending *lending // nil where airtime is owned
	slots   *sim.Stream
}

func (m *MAC) newCell(station *world.Station, config CellConfig) *Cell {
	c := &Cell{Station: station, CellConfig: config, mac: m, slots: sim.NewStream(m.medium.World.Seed, "slots/"+station.Name)}
	if config.Lends() {
		c.lending = c.newLending()
	}
	return c
}

// Share returns the part of the station's airtime that each of its terminals owns.
func (c *Cell) Share() float64 { return 1 / c.load }

// LoadsIn appends how many terminals would share each cell, with those behind its relays, were this terminal in some cell.
// A backhaul that carries nobody counts for its probes, unless its donor lends their airtime.
func (a *Account) LoadsIn(loads []float64, home *Cell) []float64 {
	for _, c := range a.mac.Cells {
		loads = append(loads, c.load)
	}
	add := func(c *Cell, weight float64) {
		for s := c.Station; s != nil; s = s.Donor {
			before := loads[s.Index]
			loads[s.Index] += weight
			weight = max(idleWeight, loads[s.Index]) - max(idleWeight, before)
		}
	}
	add(a.Cell(), -1)
	add(home, 1)
	for _, r := range a.mac.relays {
		if donor, load := r.backhaul.Cell(), loads[r.cell.Station.Index]; donor.lending != nil && load < 1-idleWeight/2 {
			loads[donor.Station.Index] -= max(idleWeight, load)
		}
	}
	return loads
}

// probeWatts returns the power of the station's probes.
func (c *Cell) probeWatts() float64 {
	if c.Station.Grounded(c.mac.clock.Now()) {
		return 0
	}
	return float64(c.Station.Spec.Power)
}

// Roster returns the accounts of the cell's terminals, for reading only.
func (c *Cell) Roster() []*Account { return c.roster }

// advance brings all of the cell's accounts up to the present.
func (c *Cell) advance() {
	c.relay.sync()
	for _, a := range c.roster {
		a.advance()
	}
}

// Groups returns the groups that take turns, for reading only.
func (c *Cell) Groups() []*Group { return c.groups }

// GroupsFor returns how many groups so many terminals make.
func (c *Cell) GroupsFor(terminals int) int { return (terminals + c.Chains - 1) / c.Chains }

// MoveTo has the terminal share another cell's airtime. It must not be attached to a route of the former.
func (a *Account) MoveTo(c *Cell) {
	former := a.Cell()
	if c == former {
		return
	}
	former.advance()
	c.advance()
	former.roster = slices.DeleteFunc(former.roster, func(other *Account) bool { return other == a })
	a.group.Links = slices.DeleteFunc(a.group.Links, func(other *link.Link) bool { return other == &a.Link })
	a.group.regrouped, a.granted, a.queued = true, 0, 0
	a.powering = powering{boosted: a.boosted}
	former.regroup(nil)
	c.roster = append(c.roster, a)
	c.regroup([]*Account{a})
}

// regroup keeps the roster in as few groups as the RF chains allow, even in size, while moving few terminals.
func (c *Cell) regroup(unplaced []*Account) {
	c.load = 0
	for _, a := range c.roster {
		c.load += a.weight
	}
	if c.relay != nil {
		defer c.relay.reweigh()
	}
	wanted := c.GroupsFor(len(c.roster))
	release := func(g *Group, keep int) {
		for _, l := range g.Links[keep:] {
			unplaced = append(unplaced, c.mac.AccountOf(l))
		}
		g.Links, g.regrouped = g.Links[:keep], true
	}
	slices.SortStableFunc(c.groups, func(a, b *Group) int { return len(b.Links) - len(a.Links) })
	for ; len(c.groups) > wanted; c.groups = c.groups[:len(c.groups)-1] {
		last := c.groups[len(c.groups)-1]
		if release(last, 0); last.Watcher != nil {
			last.Watcher.Dissolved()
		}
	}
	for len(c.groups) < wanted {
		c.groups = append(c.groups, c.newGroup())
	}
	c.demandChanged()
	size := func(place int) int { return (len(c.roster) + wanted - 1 - place) / wanted }
	for place, g := range c.groups {
		if len(g.Links) > size(place) {
			release(g, size(place))
		}
	}
	for place, g := range c.groups {
		for ; len(g.Links) < size(place); unplaced = unplaced[1:] {
			a := unplaced[0]
			g.Links, g.regrouped, a.group, a.Group = append(g.Links, &a.Link), true, g, &g.Group
		}
		if g.regrouped {
			g.reroute()
		} else {
			g.divide()
		}
	}
}

// drawScheduled draws the group that other cells hear in the coming frame, each with the chance that
// its beams were on in the last. Over time a victim thus meets every beam as often as it would in real slots.
func (c *Cell) drawScheduled() (scheduled *link.Group) {
	total := 0.0
	for i, a := range c.roster {
		if i+4 < len(c.roster) {
			prefetch.Head(c.roster[i+4], unsafe.Offsetof(a.Link)+unsafe.Offsetof(link.Link{}.Boost))
		}
		a.advance()
		total += a.transmit
	}
	left := c.slots.Float64() * max(total, c.mac.medium.Frame.Seconds())
	for _, a := range c.roster {
		if left -= a.transmit; left < 0 && scheduled == nil {
			scheduled = a.Group
		}
		if a.Boost = 0; a.boosted != 0 {
			a.Boost = a.boosted / a.transmit
		}
		a.transmit, a.boosted = 0, 0
	}
	return scheduled
}
