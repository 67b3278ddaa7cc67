package entities

import (
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
	"github.com/skybeam-sim/skybeam/sim"
)

// frame advances the world, evaluates every link, and commits the results.
func (n *Network) frame() {
	n.controller.Follow()
	n.plant.MAC.BeginFrame(n.plant.Clock.Now())
	n.refreshAll()
	n.plant.MAC.EndFrame()
}

// groupsAtOnce is how many groups are evaluated before they are committed. An evaluation
// reads nothing that a commit writes, so this changes no result; it keeps their state in the cache.
const groupsAtOnce = 32

// refreshAll evaluates all links, and commits them in the order of their groups' first terminals.
func (n *Network) refreshAll() {
	var groups [groupsAtOnce]*mac.Group
	now, count := n.plant.Clock.Now(), 0
	for i, a := range n.plant.MAC.Accounts {
		if len(n.plant.MAC.Accounts) >= manyTerminals {
			prefetchAhead(n.plant.MAC.Accounts[i:])
		}
		if g := a.Served(); g.Links[0] == &a.Link {
			n.plant.Scratch.Evaluate(&g.Group, now)
			groups[count], count = g, count+1
		}
		if count == groupsAtOnce || i == len(n.plant.MAC.Accounts)-1 {
			for _, g := range groups[:count] {
				n.commit(g, now)
			}
			count = 0
		}
	}
}

// manyTerminals is the number from which their state no longer fits a core's own cache.
const manyTerminals = 128

// prefetchAhead has the memory loaded that the next links' evaluations will read.
// Each stage follows the pointers that the one before it brought in.
func prefetchAhead(next []*mac.Account) {
	if len(next) < 5 {
		return
	}
	prefetch.All(next[4])
	prefetch.All(next[3].Terminal)
	prefetch.All(next[3].Served())
	if a := next[2]; a.Attached {
		a.Terminal.PrefetchView(a.Route.Last.Node)
	}
	if a := next[1]; a.Attached {
		a.Terminal.PrefetchChannel(a.Route.Last.Node)
	}
}

// refresh evaluates and commits one group's links, after an event between frames.
func (n *Network) refresh(g *mac.Group) {
	now := n.plant.Clock.Now()
	n.plant.Scratch.Evaluate(&g.Group, now)
	n.commit(g, now)
}

// commit passes a group's new evaluation up through the layers.
func (n *Network) commit(g *mac.Group, now sim.Time) {
	for _, l := range g.Links {
		c := n.plant.Connections[l.Terminal.Index]
		c.Commit()
		c.Review()
		n.scorer.Evaluated(l.Terminal.Index, now)
	}
	g.PayExtraPilot()
}

// changed follows a terminal's crossing of a shadow's edge, or the failure of its link.
func (n *Network) changed(terminal int) {
	if n.controller.Changed(terminal) {
		n.refreshAll()
	} else {
		n.refresh(n.plant.Connections[terminal].Served())
	}
}

// changedAll follows a surface's loss or gain of its feed, or the end of a battery.
func (n *Network) changedAll() {
	n.controller.Follow()
	n.refreshAll()
}
