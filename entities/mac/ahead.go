package mac

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/sim"
)

// measured is the gains with which a terminal will hear a burst of probes, where they have been worked out before its end.
type measured struct {
	listening *sweep   // whose burst is on the air, or nil
	burstEnds sim.Time // of that burst
	gains     []float64
	pointing  int // the terminal's, as they were worked out
}

// mostMeasured bounds the memory for one terminal's gains.
const mostMeasured = 4096

// MeasureAhead works out the gains of the probes that the group's terminals will read before the next frame.
// They are those that the reading would find, and it may be called for different groups at once.
func (g *Group) MeasureAhead(s *link.Scratch) {
	m := g.Cell.mac
	now := m.clock.Now()
	for a := range g.Members {
		if a.listening != nil && a.burstEnds <= now+s.Frame && a.burstEnds < min(m.end, s.Horizon, a.Terminal.Horizon(now)) {
			a.measure(s)
		}
	}
}

func (a *Account) measure(s *link.Scratch) {
	if burst := a.listening.burst; !a.hasMeasured() && len(burst) <= mostMeasured {
		a.gains, a.pointing = s.AppendGainsAhead(slices.Grow(a.gains[:0], len(burst)), a.Terminal, burst, a.burstEnds), a.Terminal.Pointing()
	}
}

func (a *Account) hasMeasured() bool { return len(a.gains) > 0 && a.pointing == a.Terminal.Pointing() }
