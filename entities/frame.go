package entities

import (
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/sim"
)

// frame advances the world, evaluates every link, and commits the results.
func (n *Network) frame() {
	n.controller.Follow()
	n.plant.MAC.BeginFrame(n.plant.Clock.Now())
	if n.batch != nil {
		n.batch.run()
	} else {
		n.refreshAll()
	}
	n.plant.MAC.EndFrame()
}

// refreshAll evaluates all groups, and commits them in the order of their first terminals.
func (n *Network) refreshAll() {
	now := n.plant.Clock.Now()
	for _, a := range n.plant.MAC.Accounts {
		if g := a.Served(); g.Links[0] == &a.Link {
			n.plant.Scratch.Evaluate(&g.Group, now)
		}
	}
	for _, a := range n.plant.MAC.Accounts {
		if g := a.Served(); g.Links[0] == &a.Link {
			n.commit(g, now)
		}
	}
}

// refresh evaluates and commits one group's links.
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
