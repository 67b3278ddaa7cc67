package mac

import (
	"sync"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Group is the terminals that a station serves at once, who pool their airtime.
type Group struct {
	link.Group
	Cell *Cell
	// Watcher, unless nil, keeps the front end's pattern up with the group.
	Watcher interface {
		Rerouted() // its members or their routes have changed
		Dissolved()
	}

	first     [1]*link.Link // holds the links while there is only one
	lead      *Account      // of the first link
	regrouped bool          // its members have changed since it was last rerouted
	taken     float64       // the bits that the airtime granted to it in this frame was worth
	mean      float64       // recent bits a second
}

func (c *Cell) newGroup() *Group {
	g := &Group{Cell: c}
	g.Links = g.first[:0]
	c.Equip(g)
	return g
}

// Members yields the accounts of the group's links.
func (g *Group) Members(yield func(*Account) bool) {
	for _, l := range g.Links {
		if !yield(g.Cell.mac.AccountOf(l)) {
			return
		}
	}
}

// Share returns the part of the station's time that the group's members own together.
func (g *Group) Share() float64 { return g.weight() * g.Cell.Share() }

func (g *Group) weight() (terminals float64) {
	for a := range g.Members {
		terminals += a.weight
	}
	return terminals
}

// Idle leaves all of the group's streams without data for some seconds of the station's, in which its pattern changes so often.
func (g *Group) Idle(seconds float64, reconfigurations int) {
	for a := range g.Members {
		a.charge(seconds/float64(g.Sharers(&a.Link)), reconfigurations)
		reconfigurations = 0
	}
}

// PayExtraPilot charges each member for a pilot that the group's last evaluation took out of turn, if it did.
func (g *Group) PayExtraPilot() {
	if g.TakeExtraPilot() {
		for a := range g.Members {
			a.charge(g.Cell.mac.medium.Pilot.Seconds(), 0)
		}
	}
}

// reroute follows a change of the group's members or of their routes.
func (g *Group) reroute() {
	g.regrouped, g.lead = false, g.Cell.mac.AccountOf(g.Links[0])
	g.Changed()
	g.divide()
	if g.Watcher != nil {
		g.Watcher.Rerouted()
	}
}

// divide works out the members' shares.
func (g *Group) divide() {
	pooled := g.Share() * g.turnGain()
	for a := range g.Members {
		a.advance()
		a.owned = pooled / float64(g.Sharers(&a.Link))
	}
}

// usualDwell is the airtime of a group's turn, in switch times: that of a surface by default.
var usualDwell = sync.OnceValue(func() float64 { return options.Defaults[world.SurfaceSpec]().Dwell })

// turnGain returns the airtime that is left after the front end has switched from one group's pattern to the next.
func (g *Group) turnGain() float64 {
	switchTime := g.Cell.GroupSwitch
	if switchTime == 0 || len(g.Cell.groups) == 1 {
		return 1
	}
	return 1 - float64(switchTime)/float64(switchTime+max(shortestTurn, sim.Time(usualDwell())*switchTime))
}
