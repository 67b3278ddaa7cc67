package link

import (
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim"
)

// amplify returns what a route's active surfaces do for a pair that is pointed along it, and the factor
// by which that raises the SNR. It overwrites the evaluator's last response.
func (s *Scratch) amplify(pair *world.BeamPair, t *world.Terminal, r *world.Route, now sim.Time) (amplified phy.Amplified, boost float64) {
	sent, noise := t.Powers(r.Station, s.uplink)
	amplified = s.cascade.Amplify(pair, r, sent, s.uplink, now)
	return amplified, amplified.Gain / (1 + amplified.Noise/noise)
}

// boost returns that factor for a trial of a route, which is 1 without active surfaces.
func (s *Scratch) boost(pair *world.BeamPair, t *world.Terminal, r *world.Route, now sim.Time) (boost float64) {
	if !r.Active {
		return 1
	}
	_, boost = s.amplify(pair, t, r, now)
	return boost
}

// point sets a link's panels up, and returns its SNR over a passive channel of gain 1.
func (s *Scratch) point(l *Link, now sim.Time) (snrPerGain float64) {
	l.point(now)
	boost := 1.0
	if l.Route.Active {
		l.amplified, boost = s.amplify(&l.pair, l.Terminal, l.Route, now)
		if s.keeps(l) {
			l.spectrum.amplifiers = s.cascade.Last
		}
	}
	sent, noise := l.Terminal.Powers(l.Route.Station, s.uplink)
	return boost * (sent / noise)
}
