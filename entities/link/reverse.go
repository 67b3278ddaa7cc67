package link

import "github.com/skybeam-sim/skybeam/sim"

// narrowestBand is the least part of the band that a terminal sends in: one of 66 resource blocks, as NR has in its widest channels.
const narrowestBand = 1.0 / 66

// evaluateReverse evaluates a group against the radio's direction, as if all cells turned round at once. It leaves the links' Quality at zero.
//
// A terminal that is too weak for the whole band puts its power into as much of it as it can reach the threshold in.
func (s *Scratch) evaluateReverse(g *Group, now sim.Time) {
	s.uplink = !s.uplink
	g.FrontEnd.evaluate(s, g, now)
	for _, l := range g.Links {
		if part := l.SINR / s.QOut; s.uplink && part < 1 && part >= narrowestBand {
			s.sinrs = append(s.sinrs[:0], s.QOut)
			l.Efficiency = part * s.Law.Efficiency(s.sinrs)
		}
		l.Reverse, l.Quality = l.Efficiency, Quality{}
	}
	s.uplink = !s.uplink
}
