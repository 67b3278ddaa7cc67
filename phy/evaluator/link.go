package evaluator

import (
	"github.com/skybeam-sim/skybeam/internal/vector"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
)

// Link is a route's channel, and the panels along it past the transmitter.
type Link struct {
	Before  []Bounce             // the surfaces of a chain before its last, in order
	Feed    *phy.Path            // to the last surface; nil on a direct route
	RIS     *antenna.RIS         // that surface, if there is a Feed
	Paths   []phy.Path           // on to the drone
	Scatter *phy.Scatter         // further rays to the drone, or nil
	Drone   *antenna.PhasedArray // nil for an isotropic antenna without a back
}

// Bounce is a surface, and the ray that reaches it.
type Bounce struct {
	Feed *phy.Path
	RIS  *antenna.RIS
}

// First returns the ray that leaves the station, of a link that has a Feed.
func (l *Link) First() *phy.Path { return l.feedAt(0) }

// feedAt returns the ray that reaches the surface at a place on the route.
func (l *Link) feedAt(place int) *phy.Path {
	if place < len(l.Before) {
		return l.Before[place].Feed
	}
	return l.Feed
}

// Rays returns the number of rays that reach the drone.
func (l *Link) Rays() int { return len(l.Paths) + l.Scatter.Len() }

// LoneRay returns the link's ray if that is its only one, and among its paths.
func (l *Link) LoneRay() *phy.Path {
	if len(l.Paths) != 1 || l.Rays() != 1 {
		return nil
	}
	return &l.Paths[0]
}

// all returns the rays as two lists of paths.
func (l *Link) all() [2][]phy.Path { return [2][]phy.Path{l.Paths, l.Scatter.Paths()} }

// Amplitude returns the sum of those rays' amplitudes.
func (l *Link) Amplitude() (sum float64) {
	for i := range l.Paths {
		sum += l.Paths[i].Amplitude
	}
	if s := l.Scatter; s.Len() > 0 {
		amplitudes := s.Waves.Amplitude[:s.Len()]
		total, _, _ := vector.Moments(amplitudes, amplitudes, 0)
		sum += s.Unit * float64(total)
	}
	return sum
}

// Strongest returns the first of the rays with the greatest amplitude.
func (l *Link) Strongest() (best phy.Path) {
	for i := range l.Paths {
		if i == 0 || l.Paths[i].Amplitude > best.Amplitude {
			best = l.Paths[i]
		}
	}
	if s := l.Scatter; s.Len() > 0 {
		amplitudes := s.Waves.Amplitude[:s.Len()]
		if most := vector.Max(amplitudes); s.Unit*float64(most) > best.Amplitude {
			i := vector.Index(amplitudes, most)
			best = s.Path(i)
		}
	}
	return best
}

// frequencyExponent returns the power of the frequency with which fields grow, from a transmitter with that panel.
func (l *Link) frequencyExponent(sender *antenna.Panel) float64 {
	exponent := sender.FrequencyExponent() - 1
	if l.Feed != nil {
		exponent += 2*l.RIS.Panel().FrequencyExponent() - 1
	}
	for i := range l.Before {
		exponent += 2*l.Before[i].RIS.Panel().FrequencyExponent() - 1
	}
	if l.Drone != nil {
		exponent += l.Drone.Panel().FrequencyExponent()
	}
	return exponent
}
