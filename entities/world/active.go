package world

import (
	"slices"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
)

// cascade is [phy.Cascade] for points that are numbered from the station, whichever way the data goes.
func cascade(uplink bool, sent float64, amplifiers []phy.Amplifier, passive func(near, far int) float64) phy.Amplified {
	if !uplink {
		return phy.Cascade(sent, amplifiers, passive)
	}
	var met [MaxChain]phy.Amplifier
	count := copy(met[:], amplifiers)
	slices.Reverse(met[:count])
	return phy.Cascade(sent, met[:count], func(from, to int) float64 { return passive(count+1-to, count+1-from) })
}

// Cascade works out what the active surfaces of a route do. It holds scratch memory.
type Cascade struct {
	Evaluator *evaluator.Evaluator
	Last      Amplifiers // as the last call of Amplify found them

	elements [MaxChain]antenna.PhasedArray // by surface
	part     evaluator.Link
}

// Amplify returns their effect on some watts of data, for a pair that is pointed along the route.
// It overwrites the evaluator's last response.
func (c *Cascade) Amplify(p *BeamPair, r *Route, sent float64, uplink bool, now sim.Time) phy.Amplified {
	if p.Link.Feed == nil {
		return phy.Amplified{Gain: 1}
	}
	var amplifiers [MaxChain]phy.Amplifier
	var places [MaxChain + 2]int // on the route, at which the station is 0
	count := 0
	for i, s := range r.Surfaces {
		if s.Amplifier != nil {
			amplifiers[count], places[count+1], count = *s.Amplifier, i+1, count+1
			c.elements[i] = s.element
			c.elements[i].Frame = *s.Panels[0].Attitude(now)
		}
	}
	places[count+1] = len(r.Surfaces) + 1
	c.Last = Amplifiers{amplifiers: amplifiers, count: count, uplink: uplink}
	for far := 1; far <= count+1; far++ {
		for near := range far {
			if far-near <= count { // all but the whole way
				c.Last.passive[near][far] = c.gainBetween(p, r, places[near], places[far])
			}
		}
	}
	return c.Last.Amplify(sent)
}

// Amplifiers is the active surfaces of a route, with the passive gains between its places.
type Amplifiers struct {
	amplifiers [MaxChain]phy.Amplifier
	count      int
	uplink     bool
	passive    [MaxChain + 1][MaxChain + 2]float64
}

// Amplify returns their effect on some watts of data.
func (a *Amplifiers) Amplify(sent float64) phy.Amplified {
	return cascade(a.uplink, sent, a.amplifiers[:a.count], func(near, far int) float64 { return a.passive[near][far] })
}

// gainBetween returns the mean gain between two places of a route: the station, one element of an active surface, or the terminal.
func (c *Cascade) gainBetween(p *BeamPair, r *Route, near, far int) float64 {
	sender, scale, part := &p.Station, r.Station.StreamGain, &c.part
	if near > 0 {
		sender, scale = &c.elements[near-1], 1
	}
	if *part = (evaluator.Link{Paths: p.Link.Paths, Scatter: p.Link.Scatter, Drone: p.Link.Drone}); far <= len(r.Surfaces) {
		*part = evaluator.Link{Paths: r.Hops[far-1].ray[:], Drone: &c.elements[far-1]}
	}
	if last := far - 2; last >= near { // the last surface between the two
		part.Before, part.Feed, part.RIS = p.before[near:last], p.Link.Feed, p.Link.RIS
		if last < len(p.before) {
			part.Feed, part.RIS = p.before[last].Feed, p.before[last].RIS
		}
	}
	return scale * c.Evaluator.MeanGain(sender, part)
}
