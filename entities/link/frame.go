package link

import (
	"slices"
	"sync"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
)

// ManyTerminals is the number from which their state no longer fits a core's own cache, and their links are interpolated.
const ManyTerminals = 128

// frame is what the evaluations of one frame share, where several goroutines may make them.
type frame struct {
	// Horizon is the time before which the world may be looked at ahead; see [Scratch.Ahead].
	Horizon sim.Time

	scratches []*Scratch   // by worker
	written   []*Group     // the scheduled groups to whose caches the others' evaluations write
	guards    []sync.Mutex // of those, by station
	emitters  []emitter
}

// Concurrent reports whether the channel lets several goroutines evaluate links at once.
func (m *Medium) Concurrent() bool {
	_, is := m.World.Radio.Channel.Config.(channel.Concurrent)
	return is
}

// SetWorkers makes room for the working spaces of so many workers, of which this is the first.
func (s *Scratch) SetWorkers(workers int) {
	s.scratches = make([]*Scratch, workers)
	s.scratches[0] = s
}

// Workers returns that number.
func (m *Medium) Workers() int { return len(m.scratches) }

// ForWorker returns a worker's own space, which its first call makes.
func (m *Medium) ForWorker(worker int) *Scratch {
	if m.scratches[worker] == nil {
		m.scratches[worker] = m.NewScratch()
	}
	return m.scratches[worker]
}

// Ahead returns the world's nodes and routes with caches that are this space's own.
func (s *Scratch) Ahead() *world.World {
	if s.ahead == nil {
		s.ahead = s.World.Infrastructure()
		s.aheadTrials = newTrials(s.ahead)
	}
	return s.ahead
}

// BeginFrame works out what all evaluations of a frame share. The routes in use must have been advanced.
func (s *Scratch) BeginFrame(now sim.Time) {
	s.World.Advance(now)
	if s.Horizon = 0; s.Concurrent() {
		s.Horizon = s.World.Horizon()
	}
	s.listEmitters(now)
	s.written = s.written[:0]
	for _, g := range s.Scheduled {
		if g == nil || !s.Uplink && !s.AnyDuplex && !isHybrid(g) {
			continue
		}
		s.EvaluateInFrame(g, now)
		s.written = append(s.written, g)
		for _, l := range g.Links {
			if l.Terminal.State(now); l.OnAir() {
				l.Terminal.PanelToward(l.Route.Last.Node, now)
			}
		}
	}
}

func isHybrid(g *Group) bool {
	_, is := g.FrontEnd.(*Hybrid)
	return is
}

// EvaluateInFrame is [Scratch.Evaluate] after [Scratch.BeginFrame], and may be called for different groups at once.
// It reports whether the group's terminals are the caller's own to look at, which those that interfere with others may not be.
func (s *Scratch) EvaluateInFrame(g *Group, now sim.Time) (own bool) {
	if len(s.written) > 0 && slices.Contains(s.written, g) {
		return false
	}
	s.inFrame = true
	s.Evaluate(g, now)
	s.inFrame = false
	return true
}

// guard returns the lock on the caches that the coupling of a scheduled link writes to, or nil if they are all the victim's own.
func (s *Scratch) guard(served, other *Link) *sync.Mutex {
	switch {
	case s.uplink:
		return &s.guards[other.Route.Station.Index]
	case served.Route.Station.Precoded:
		return &s.guards[served.Route.Station.Index]
	}
	return nil
}
