package link

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Hybrid is a transmitting surface with a sub-surface for each RF chain, whose phases a precoder sets.
type Hybrid struct {
	digital
	station    *world.Station
	surface    policies.FrontEnd
	pattern    *antenna.HybridTransmitter
	noise      *sim.Stream // of soundings
	few        *fewPilots  // nil if a sounding takes every pattern
	operations float64     // of the last sounding's estimates
	// staged and held are the precoder's own digital matrix, on its way and in use.
	staged, held ownMatrix
}

func (e *Equipment) newHybrid(d digital) *Hybrid {
	panel := &e.station.Panels[0]
	surface := e.spec.Hardware(panel.Array).Surface
	h := &Hybrid{
		digital: d, station: e.station, surface: surface, noise: e.sounding, few: e.few,
		pattern: antenna.NewHybridTransmitter(panel.Array, surface.Chains, surface.Bits, e.spec.loss(surface.Elements), e.world.Radio.Carrier),
	}
	h.pattern.FixedFeed = d.createsPower
	h.pattern.SetPhases(make([]int, surface.Elements))
	return h
}

// transmitter returns the pattern in the station's present attitude.
func (h *Hybrid) transmitter(now sim.Time) *antenna.HybridTransmitter {
	h.pattern.Frame = *h.station.Panels[0].Attitude(now)
	return h.pattern
}

// Surface returns what the precoder sets.
func (h *Hybrid) Surface() policies.FrontEnd { return h.surface }

// Multiplexes implements [FrontEnd].
func (*Hybrid) Multiplexes() bool { return true }

func (h *Hybrid) evaluate(s *Scratch, g *Group, now sim.Time) {
	var own *ownMatrix
	if len(h.held.matrix) > 0 {
		own = &h.held
	}
	s.multiplexer.evaluate(g, &h.digital, h.transmitter(now), own, now)
}

func (h *Hybrid) meanGain(s *interferenceScratch, pair *world.BeamPair, now sim.Time) float64 {
	s.link[0] = &pair.Link
	fields := s.evaluator.Streams(h.transmitter(now), s.link[:]).H
	return energyOf(fields) / float64(max(1, len(fields)))
}

// Patterns returns how many patterns a sounding takes.
func (h *Hybrid) Patterns() int {
	if h.few != nil {
		return h.few.patterns.Count
	}
	return h.surface.Elements / h.surface.Chains
}

// Operations returns what it took to estimate the last sounding's channels.
func (h *Hybrid) Operations() float64 { return h.operations }

// Sound fills a sounding's Users and Channel with an estimate for each of a group's streams that some pattern could serve.
func (h *Hybrid) Sound(s *Scratch, g *Group, sounding *policies.Sounding, now sim.Time) {
	sounding.Users, sounding.Channel, h.staged.users = 0, sounding.Channel[:0], h.staged.users[:0]
	h.operations = 0
	defer h.few.record()
	for place, l := range g.Links {
		if !l.Attached || slices.ContainsFunc(g.Links[:place], func(other *Link) bool { return sameStream(l, other) }) {
			continue
		}
		before := len(sounding.Channel)
		grown := slices.Grow(sounding.Channel, h.surface.Elements)[:before+h.surface.Elements]
		if sounding.Channel = grown[:before]; h.estimate(grown[before:], s, l, now) {
			sounding.Users, sounding.Channel, h.staged.users = sounding.Users+1, grown, append(h.staged.users, stream{l, l.Route})
		}
	}
}

// estimate writes a link's channel from each element, and reports whether any pattern could serve it.
func (h *Hybrid) estimate(row []complex128, s *Scratch, l *Link, now sim.Time) bool {
	amplitude := complex(math.Sqrt(s.point(l, now)), 0)
	s.evaluator.Sound(row, h.transmitter(now), &l.pair.Link)
	for i := range row {
		row[i] *= amplitude
	}
	// Least squares over orthogonal patterns, each chain's pilot having its part of the power.
	elements, perChain := float64(len(row)), float64(len(row)/h.surface.Chains)
	symbols := max(1, s.Pilot.Seconds()*float64(s.World.Radio.Bandwidth))
	variance := float64(h.surface.Chains) / (perChain * symbols)
	if h.few != nil {
		return h.estimateFromFew(row, variance, s.QOut)
	}
	if h.estimationError != nil {
		variance += h.estimationError.Ratio() * energyOf(row) / elements
	}
	addNoise(row, variance, h.noise)
	return (energyOf(row)-variance*elements)*perChain >= s.QOut
}

// estimateFromFew replaces a true channel by its estimate. The estimator sees only the readings, and the noise that follows from them.
func (h *Hybrid) estimateFromFew(row []complex128, thermal, qOut float64) bool {
	few, relative := h.few, 0.0
	if h.estimationError != nil {
		relative = h.estimationError.Ratio()
	}
	elements := float64(len(row))
	truth := estimation.Example{Channel: row, Noise: thermal + relative*energyOf(row)/elements}
	few.patterns.Read(few.readings, truth, h.noise.Rand)
	power := (energyOf(few.readings)/float64(len(few.readings)) - thermal) / (1 + relative) // of an element
	if power*elements*float64(few.patterns.Size()) < qOut {
		return false
	}
	few.keep(row, truth.Noise)
	h.operations += few.estimator.Estimate(row, few.readings, thermal+relative*power)
	return true
}

// Stage keeps a precoder's own digital matrix for the last sounding, or nil, until [Hybrid.Set].
func (h *Hybrid) Stage(matrix []complex128) { h.staged.take(matrix) }

// Set puts a group's new phases to use, with the staged matrix.
func (h *Hybrid) Set(g *Group, phases []int) {
	h.pattern.SetPhases(phases)
	h.staged, h.held = h.held, h.staged
	g.Changed()
}
