package score

import (
	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Observed implements [control.Observer].
func (k *Scorer) Observed(observation *policies.Observation) {
	if k.tracer != nil {
		k.tracer.observed(observation)
	}
	if k.LabelHook != nil {
		k.LabelHook(observation, k.Truth(observation.Drone))
	}
}

// Decided implements [control.Observer].
func (k *Scorer) Decided(terminal int, outcome *control.Outcome) {
	s := &k.scores[terminal].sample
	s.Decisions++
	s.DecisionLatency += outcome.Latency.Seconds()
	if outcome.Best {
		s.BestBeams++
	}
	if k.tracer != nil {
		k.tracer.decided(terminal, outcome, k.scores[terminal].cause != traces.Connected)
	}
}

// Lost implements [control.Observer].
func (k *Scorer) Lost(terminal, route int) {
	if k.tracer != nil {
		k.recordNow(terminal, traces.Event{Kind: traces.CommandLost, Route: route})
	}
}

// Precoded implements [control.Observer].
func (k *Scorer) Precoded(g *mac.Group, phases []int, latency sim.Time) {
	for _, l := range g.Links {
		s := &k.scores[l.Terminal.Index].sample
		s.Precodings++
		s.PrecodingLatency += latency.Seconds()
	}
	if k.Detail >= traces.Changes {
		k.tracer.precoded(g, phases, latency)
	}
}

// Judge implements [control.Observer]. It counts whether the serving beam is a best beam of a route that would do.
func (k *Scorer) Judge(terminal int) {
	if c := &k.scores[terminal]; c.Beam.Level == 0 && c.onBestBeam(k.Clock.Now()) {
		c.sample.BestBeams++
	} else {
		c.sample.OtherBeams++
	}
}

// tieRatio lets beams within 0.04 dB be equally right, as a 1-bit pattern's mirror twins are.
const tieRatio = 0.99

func (c *terminalScore) onBestBeam(now sim.Time) bool {
	s, t, r := c.scorer.search, c.Terminal, c.Route
	// The beam nearest a lone ray is the best, and the link has already shown that it would do.
	if ray := loneRay(t, r, now); ray != nil && c.SNR > 2*s.surelyUsable && c.Beam.Index == r.NearestBeam(ray, now) {
		return true
	}
	best, snr := s.BestBeam(t, r, now)
	if snr < s.QOut || c.Beam.Index == best.Index {
		return snr >= s.QOut
	}
	config := c.Config
	config.Outgoing.Focus = r.Last.FocusRing(best.Focus)
	return s.TrialGain(t, r, &config, now)*t.SNRPerGain(r.Station) >= tieRatio*snr
}
