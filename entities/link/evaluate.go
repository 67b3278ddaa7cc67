package link

import (
	"slices"
	"sync"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/sim"
)

// Medium is all that an evaluation reads beside its own links.
type Medium struct {
	World *world.World
	Model
	// Scheduled has, for each station, the group whose beams other cells hear in
	// this frame, or nil. It is itself nil where cells don't disturb each other.
	Scheduled []*Group

	// AnyDuplex says that some link is evaluated in both directions.
	AnyDuplex bool

	faint       float64  // interference over noise that may be left out
	longestSpan sim.Time // for which a link is interpolated or screened
	screens     bool     // this frame's interferers are
	frame
}

// NewMedium returns a medium in which no station sends yet.
func NewMedium(w *world.World, model Model) *Medium {
	m := &Medium{World: w, Model: model, faint: faintShare(w.Radio), longestSpan: longestSpan(w)}
	_, m.blocks = model.Law.(*rate.Blocks)
	if w.Radio.Interference && len(w.Stations) > 1 {
		m.Scheduled, m.guards = make([]*Group, len(w.Stations)), make([]sync.Mutex, len(w.Stations))
	}
	return m
}

// Scratch is the working space of evaluations in one medium. It serves one goroutine.
type Scratch struct {
	*Medium
	uplink    bool // the direction being evaluated
	evaluator *evaluator.Evaluator
	cascade   world.Cascade
	sinrs     []float64
	trials    []world.BeamPair // by route, for beams that are not being served

	interference interferenceScratch
	multiplexer  multiplexer
	past         *pastWorld // made when first needed

	inFrame      bool             // the evaluation in hand is a frame's, after [Scratch.BeginFrame]
	ahead        *world.World     // made when first needed
	aheadTrials  []world.BeamPair // by its route
	interpolated [3]float64
}

// NewScratch returns working space for the medium.
func (m *Medium) NewScratch() *Scratch {
	band, air := m.World.Radio.Band(), m.World.Plan.Air
	s := &Scratch{Medium: m, uplink: m.World.Uplink(), evaluator: evaluator.New(band, air), trials: newTrials(m.World)}
	if m.Scheduled != nil {
		s.interference.evaluator = evaluator.New(band, air)
		s.interference.cascade.Evaluator = s.interference.evaluator
	}
	s.multiplexer.Scratch, s.cascade.Evaluator = s, s.evaluator
	return s
}

// Evaluate sets the quality of each of a group's links.
func (s *Scratch) Evaluate(g *Group, now sim.Time) {
	duplex := false
	for _, l := range g.Links {
		l.Quality, duplex = Quality{}, duplex || l.Duplex
	}
	if duplex && !s.multiplexer.supposing {
		s.evaluateReverse(g, now)
	}
	g.FrontEnd.evaluate(s, g, now)
}

// evaluateAlone evaluates a link that has its station's one chain.
func (s *Scratch) evaluateAlone(l *Link, now sim.Time) {
	if s.inFrame && s.longestSpan > 0 {
		if response, beamRate, ok := s.interpolate(l, now); ok {
			sent, noise := l.Terminal.Powers(l.Route.Station, s.uplink)
			s.assessAlone(l, response, sent/noise, beamRate, now)
			return
		}
	} else {
		l.window.stale = true
	}
	scale := s.point(l, now)
	// The beam rate comes first, so that the processor can work on it while it waits for the panel's frame.
	beamRate := l.Terminal.BeamRate(l.Route.Last, now)
	s.assessAlone(l, s.evaluator.Evaluate(&l.pair.Station, &l.pair.Link), scale, beamRate, now)
}

// assessAlone sets such a link's quality from its response, and from its SNR over a gain of 1.
func (s *Scratch) assessAlone(l *Link, response evaluator.Response, scale, beamRate float64, now sim.Time) {
	if response.Mean > 1 {
		scale /= response.Mean // no more can arrive than was sent, however close
	}
	l.SNR = scale * response.Mean
	if s.Scheduled != nil && (l.SNR >= s.QOut || s.uplink != s.Uplink) {
		l.Rise = 1 + s.interferenceOverNoise(l, now)
		scale /= l.Rise
	}
	s.assess(l, s.scaled(response.Gains, scale), nil, response.DopplerSpread, beamRate, 1)
	l.PilotShare = s.pilotShare(1, l.ChannelRate)
}

func (s *Scratch) scaled(gains []float64, scale float64) []float64 {
	sinrs := slices.Grow(s.sinrs[:0], len(gains))[:len(gains)]
	for i, gain := range gains {
		sinrs[i] = scale * gain
	}
	s.sinrs = sinrs
	return sinrs
}

// assess sets a link's quality from its SINR at each frequency, which it may overwrite; see [spectrum] for the residues.
func (s *Scratch) assess(l *Link, sinrs, residues []float64, dopplerSpread, beamRate float64, streams int) {
	if len(sinrs) == 0 {
		return
	}
	if kept := l.spectrum; s.keeps(l) {
		kept.sinrs, kept.residues = append(kept.sinrs[:0], sinrs...), append(kept.residues[:0], residues...)
	}
	efficiency := s.efficiency(sinrs)
	if s.keeps(l) {
		l.spectrum.efficiency = efficiency
	}
	l.SINR, l.Streams, l.BeamRate = meanOf(sinrs), float64(streams), beamRate
	if l.SINR < s.QOut {
		return
	}
	if l.Efficiency, l.Effective = efficiency, s.effective(sinrs); l.Route.Active {
		l.SurfaceOutput = l.amplified.Output
	}
	// No channel outlasts the beam through which it is seen.
	l.ChannelRate = max(coherenceRate(dopplerSpread), l.BeamRate)
}
