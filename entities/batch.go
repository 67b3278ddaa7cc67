package entities

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
	"github.com/skybeam-sim/skybeam/sim"
)

// frameBatch does a frame's work on several workers, or for many terminals.
//
// A worker evaluates a group, commits it if that concerns nobody else, and measures the probes that it will hear
// before the next frame. What is left is committed afterwards in order, so the result is that of [Network.refreshAll].
type frameBatch struct {
	*Network
	loop    *parallel.Loop
	workers []frameWorker
	large   bool // the terminals' state doesn't fit a core's own cache

	now    sim.Time
	groups []*mac.Group // cell by cell, as the accounts are advanced
	left   []int
}

type frameWorker struct {
	*link.Scratch
	left []int // the first terminals of the groups that it has not committed
	_    [128]byte
}

// newFrameBatch returns nil for a run that gains nothing by one.
func (n *Network) newFrameBatch(pool *parallel.Pool) *frameBatch {
	b := &frameBatch{Network: n, workers: make([]frameWorker, pool.Workers()), large: len(n.world.Terminals) >= link.ManyTerminals}
	if !b.large && pool.Workers() == 1 {
		return nil
	}
	b.loop = pool.NewLoop(b.work)
	return b
}

func (b *frameBatch) run() {
	cells, count := b.plant.MAC.Cells, 0
	for _, cell := range cells {
		count += len(cell.Groups())
	}
	if !b.large && !b.loop.Spreads(count) {
		b.loop.RunAlone(count, b.refreshAll)
		return
	}
	b.now, b.groups, b.left = b.plant.Clock.Now(), b.groups[:0], b.left[:0]
	for _, cell := range cells {
		b.groups = append(b.groups, cell.Groups()...)
	}
	for i := 0; b.large && i < len(b.world.Routes); i++ {
		r := b.world.Routes[i] // an outage's cause may lie on any
		r.Advance(b.now)
		r.ChainPattern(b.now)
	}
	b.plant.Scratch.BeginFrame(b.now)
	b.loop.Run(count)
	for i := range b.workers {
		w := &b.workers[i]
		b.left, w.left = append(b.left, w.left...), w.left[:0]
	}
	slices.Sort(b.left)
	for _, first := range b.left {
		b.commit(b.plant.MAC.Accounts[first].Served(), b.now)
	}
}

func (b *frameBatch) work(worker, from, to int) {
	w := &b.workers[worker]
	if w.Scratch == nil {
		w.Scratch = b.plant.Scratch.ForWorker(worker)
	}
	for i := from; i < to; i++ {
		if b.large {
			b.prefetchAhead(b.groups[i:])
		}
		g := b.groups[i]
		own := w.EvaluateInFrame(&g.Group, b.now)
		if own && b.steady(g) {
			b.commit(g, b.now)
		} else {
			w.left = append(w.left, g.Links[0].Terminal.Index)
			for j := 0; own && b.large && j < len(g.Links); j++ {
				b.scorer.Diagnose(worker, g.Links[j].Terminal.Index, b.now)
			}
		}
		if own {
			g.MeasureAhead(w.Scratch)
		}
	}
}

// steady reports whether committing a group would schedule no event, emit no record and touch no other group.
func (b *frameBatch) steady(g *mac.Group) bool {
	for _, l := range g.Links {
		if terminal := l.Terminal.Index; !b.plant.Connections[terminal].Steady() || !b.scorer.Steady(terminal, b.now) {
			return false
		}
	}
	return true
}

// prefetchAhead has the memory loaded that the next groups will need.
// Each stage follows the pointers that the one before it brought in.
func (b *frameBatch) prefetchAhead(next []*mac.Group) {
	if len(next) < 7 {
		return
	}
	prefetch.All(next[6])
	next[4].Prefetch()
	next[2].Links[0].Prefetch()
	terminal := next[1].Links[0].Terminal.Index
	b.plant.Connections[terminal].Prefetch()
	b.scorer.Prefetch(terminal)
}
