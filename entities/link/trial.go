package link

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// TrialGain returns the band's mean power gain that a beam would give a terminal now.
// Active surfaces count by what they do to its SNR.
func (s *Scratch) TrialGain(t *world.Terminal, r *world.Route, config *world.BeamConfig, now sim.Time) float64 {
	return s.trialGain(&s.trials[r.Index], t, r, config, now)
}

// AppendGainsAhead appends the [Scratch.TrialGain] of some beams at any time before the horizon. It writes to no cache but the terminal's.
func (s *Scratch) AppendGainsAhead(dst []float64, t *world.Terminal, beams []policies.Beam, at sim.Time) []float64 {
	routes := s.Ahead().Routes
	for _, beam := range beams {
		config := ConfigOf(routes[beam.Route], beam, at)
		dst = append(dst, s.trialGain(&s.aheadTrials[beam.Route], t, routes[beam.Route], &config, at))
	}
	return dst
}

func newTrials(w *world.World) []world.BeamPair {
	trials := make([]world.BeamPair, len(w.Routes))
	for i, r := range w.Routes {
		trials[i] = r.NewBeamPair()
	}
	return trials
}

func (s *Scratch) trialGain(pair *world.BeamPair, t *world.Terminal, r *world.Route, config *world.BeamConfig, now sim.Time) float64 {
	if rays := t.Channel(r.Last.Node, now); rays.Rays() == 0 || !t.MayUse(r) {
		return 0
	}
	pair.Point(r, config, t, now)
	return s.boost(pair, t, r, now) * min(1, r.Station.StreamGain*s.evaluator.MeanGain(&pair.Station, &pair.Link))
}

// Try evaluates a beam as a serving link is, other cells and streams apart.
// It returns the SNR as a ratio, and the b/s/Hz that are left after pilots.
func (s *Scratch) Try(t *world.Terminal, r *world.Route, beam policies.Beam, now sim.Time) (snr, efficiency float64) {
	pair, config, streamGain := &s.trials[r.Index], ConfigOf(r, beam, now), r.Station.StreamGain
	pair.Point(r, &config, t, now)
	boost := s.boost(pair, t, r, now)
	response := s.evaluator.Evaluate(&pair.Station, &pair.Link)
	scale := boost * t.SNRPerGain(r.Station) * streamGain / max(1, streamGain*response.Mean)
	if snr = scale * response.Mean; snr < s.QOut {
		return snr, 0
	}
	pilots := s.pilotShare(1, max(coherenceRate(response.DopplerSpread), t.BeamRate(r.Last, now)))
	return snr, s.efficiency(s.scaled(response.Gains, scale)) * (1 - pilots)
}

// FlatEfficiency returns the b/s/Hz of a link with one SINR over the whole band.
func (s *Scratch) FlatEfficiency(sinr float64) float64 {
	s.sinrs = append(s.sinrs[:0], sinr)
	return s.efficiency(s.sinrs)
}

// AppendLeads appends the few rays of a link's scatter that its terminal hears best, of those in front of a normal.
func (s *Scratch) AppendLeads(dst []phy.Path, rays *evaluator.Link, normal r3.Vec) []phy.Path {
	return s.evaluator.StrongestWaves(dst, rays, normal)
}

// Suppose returns the b/s/Hz that a [MultiBeam] group would carry if its precoder knew the channel. It changes nothing.
func (s *Scratch) Suppose(g *Group, now sim.Time) (total float64) {
	var held [MaxChains]Quality
	for i, l := range g.Links {
		held[i] = l.Quality
	}
	s.multiplexer.supposing = true
	s.Evaluate(g, now)
	s.multiplexer.supposing = false
	for i, l := range g.Links {
		total += l.Efficiency / float64(g.Sharers(l))
		l.Quality = held[i]
	}
	return total
}
