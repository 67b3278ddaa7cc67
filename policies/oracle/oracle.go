package oracle

import (
	"math"

	"github.com/skybeam-sim/skybeam/policies"
)

func init() {
	policies.Register[Config]("oracle", "sees the truth, and takes the best route and beam at every instant for free")
}

// Config holds the oracle's options, of which there are none.
type Config struct{}

// NewLink implements [policies.LinkConfig].
func (*Config) NewLink(site *policies.Site) (policies.Link, error) {
	p := new(Policy)
	for _, route := range site.Routes {
		p.stations = append(p.stations, route.Root)
	}
	return p, nil
}

// Mapless implements [policies.Mapless].
func (*Config) Mapless() {}

// Truth is one drone's real state at this instant.
type Truth interface {
	// Prospect returns what a route would give on its best beam, other cells apart.
	Prospect(route int) Prospect
	// MayExceed is false only if the route can't exceed an Efficiency. It is cheaper than Prospect.
	MayExceed(route int, efficiency float64) bool
}

// Prospect is what a beam would give.
type Prospect struct {
	Beam policies.Beam
	SNR  float64 // as a ratio
	// Efficiency is in b/s/Hz over the band, less what pilots and taking turns on a surface would cost.
	Efficiency float64
	// Alone and InTurns are the efficiency with the route's surface to itself, and as one of several users.
	Alone, InTurns float64
	// Climbed says that there were several rays, among which a better beam may have been missed.
	Climbed bool
	// Burdens says that its turns on a surface would cost the others more than it carries.
	Burdens bool
}

// Beats reports whether p carries more than another. At the rate model's cap only
// the pilots would decide, so 3 dB more SNR counts for as much as 0.07% more bits.
func (p Prospect) Beats(other Prospect) bool {
	if p.Efficiency == 0 || other.Efficiency == 0 {
		return p.Efficiency > other.Efficiency || p.Efficiency == other.Efficiency && p.SNR > other.SNR
	}
	return p.Efficiency*math.Pow(p.SNR/other.SNR, 1e-3) > other.Efficiency
}

// Policy is the only type to which the network shows the truth.
type Policy struct {
	stations []int // by route: the one that links it to the network
}

// AnyStation lets [Policy.Choose] choose among all routes.
const AnyStation = -1

// Choose returns the best prospect of the routes of a station and its relays, whose Efficiency is 0 if none
// would do. Trying the likeliest route first lets it pass over most others.
func (p *Policy) Choose(truth Truth, station, likeliest int) Prospect {
	return p.ChooseAmong(truth, func(route int) bool { return station == AnyStation || p.stations[route] == station }, likeliest)
}

// ChooseAmong is [Policy.Choose] among the routes that are offered.
func (p *Policy) ChooseAmong(truth Truth, offered func(route int) bool, likeliest int) (best Prospect) {
	if offered(likeliest) {
		best = truth.Prospect(likeliest)
	}
	for route := range p.stations {
		if route != likeliest && offered(route) && truth.MayExceed(route, best.Efficiency) {
			other := truth.Prospect(route)
			if other.Climbed = other.Climbed || best.Climbed; other.Beats(best) {
				best = other
			}
			best.Climbed = other.Climbed
		}
	}
	return best
}

// Decide implements [policies.Link]. The oracle needs no observations: it acts through Choose.
func (*Policy) Decide([]policies.Observation, []policies.Decision) error { return nil }

// Close implements [policies.Link].
func (*Policy) Close() error { return nil }
