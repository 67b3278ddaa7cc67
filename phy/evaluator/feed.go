package evaluator

import (
	"github.com/skybeam-sim/skybeam/phy/antenna"
)

// feedPath is all that a link's rays share on their way from the station to the last surface.
type feedPath struct {
	amplitude, phase float64
	length, absorbed float64          // metres, and the nepers that the air takes at the carrier
	bounces          []antenna.Factor // of the surfaces before the last
}

// load follows the feed of a link that has one, and reports whether it gets through.
func (f *feedPath) load(link *Link, m *bandModel) bool {
	last := link.Feed
	f.amplitude, f.phase, f.length, f.absorbed = last.Amplitude, last.Phase, last.Length, last.Length*m.air.Attenuation(last.Departure)
	f.bounces = f.bounces[:0]
	for i, bounce := range link.Before {
		ray := bounce.Feed
		f.amplitude, f.phase, f.length = f.amplitude*ray.Amplitude, f.phase+ray.Phase, f.length+ray.Length
		f.absorbed += ray.Length * m.air.Attenuation(ray.Departure)
		if !bounce.RIS.FactorTo(extend(&f.bounces), ray, link.feedAt(i+1), &m.workspace) {
			return false
		}
	}
	return true
}

// through returns a field after the surfaces before the last, at scale times the carrier.
func (f *feedPath) through(field complex128, scale float64, ws *antenna.Workspace) complex128 {
	for i := range f.bounces {
		field *= f.bounces[i].Field(scale, ws)
	}
	return field
}
