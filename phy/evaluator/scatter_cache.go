package evaluator

import (
	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// scatterCache is what the panels at both ends last made of a scatter's waves. The scatter keeps it.
type scatterCache struct {
	received   receivedWaves
	departures antenna.Projection
	timing     timing
	ranks      antenna.Ranks
}

// cacheOf returns a scatter's cache, which its first evaluation makes.
func cacheOf(s *phy.Scatter) *scatterCache {
	c, ok := s.Cache.(*scatterCache)
	if !ok {
		c = new(scatterCache)
		s.Cache = c
	}
	return c
}

// Clear is called by the scatter when its waves change.
func (c *scatterCache) Clear() {
	c.received.model = nil
	c.departures.Clear()
}

// projectDepartures brings up to date where the waves leave a panel.
func (c *scatterCache) projectDepartures(s *phy.Scatter, p *antenna.Panel, frame *geo.Frame) {
	if !c.departures.Holds(p, frame) {
		c.departures.Set(p, frame, &s.Waves.Departure, s.Len())
	}
}

// receivedWaves is a scatter's waves as a drone gets them from an isotropic sender.
type receivedWaves struct {
	model    *bandModel // nil if it holds nothing
	basis    *basis
	panel    *antenna.Panel
	frame    geo.Frame
	steering antenna.Steering

	scale  float64
	fields vector.Complex // tones × waves, padded, over scale
	powers []float32      // by wave, at the carrier
	means  []float32      // see levels; empty until asked for
}

func (r *receivedWaves) at(tone int) vector.Complex {
	return r.fields.Slice(tone*num.Padded(len(r.powers)), len(r.powers))
}

// levels returns each wave's mean power at the carrier and the outermost tones, as a null
// of the drone's beam may lie at any one of them.
func (r *receivedWaves) levels() []float32 {
	tones := len(r.basis.tones)
	if tones == 1 {
		return r.powers
	}
	if len(r.means) == 0 {
		r.means = append(r.means, r.powers...)
		for tone := max(1, tones-2); tone < tones; tone++ {
			fields := r.at(tone)
			vector.AddProducts(r.means, fields.Re, fields.Re)
			vector.AddProducts(r.means, fields.Im, fields.Im)
		}
		vector.Scale(r.means, 1/float32(min(tones, 3)))
	}
	return r.means
}
