package scheduler

import (
	"math"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// patient is max-min over time. It serves the group with the highest
//
//	ln(rate) − lead/(window · mean throughput)
//
// where lead is how many bits each of its terminals is ahead of the others. The second term is the dual variable of
// the max-min problem, so leads stay bounded and throughputs even out, while each drone is served when its link is at its best.
type patient struct {
	window, frame float64   // seconds
	leads         []float64 // by drone; one stands still while the drone has no link or no data
	serving       []service
	since         sim.Time
	mean          float64 // the throughput of a terminal with data, over the window
	claims        []claim
}

// service is the bits a second that a drone with data waiting was last granted.
type service struct {
	drone int
	rate  float64
}

func (p *patient) Schedule(round *policies.Round, grants []policies.Grant) error {
	p.book(round.Now)
	if p.mean == 0 {
		for _, d := range round.Demands {
			p.mean += d.Rate / d.Terminals / float64(len(grants)*len(grants))
		}
	}
	scale, lowest := p.mean*p.window, math.Inf(1)
	p.claims = p.claims[:0]
	for i := range round.Demands {
		d, lead := &round.Demands[i], math.Inf(1)
		for _, m := range d.Members {
			lead = min(lead, p.leads[m.Drone])
		}
		rate := d.Rate / needOf(d).weight
		p.claims = append(p.claims, claim{slope: scale / (rate * p.frame), share: d.Share, floor: lead/scale - math.Log(rate)})
		lowest = min(lowest, p.claims[i].floor)
	}
	for i := range p.claims {
		p.claims[i].floor -= lowest
	}
	waterFill(round.Pool, p.claims, grants)
	for i, d := range round.Demands {
		for _, m := range d.Members {
			if d.Share == 1 {
				p.serving = append(p.serving, service{m.Drone, grants[i].Share * d.Rate / needOf(&d).weight})
			}
		}
	}
	return nil
}

// book counts what the last grants have carried.
func (p *patient) book(now sim.Time) {
	span, mean := (now - p.since).Seconds(), 0.0
	for _, s := range p.serving {
		mean += s.rate / float64(len(p.serving))
	}
	span = min(span, p.frame) // a station with no usable link doesn't ask
	for _, s := range p.serving {
		p.leads[s.drone] += (s.rate - mean) * span
	}
	if mean > 0 {
		p.mean -= (mean - p.mean) * math.Expm1(-span/p.window)
	}
	p.since, p.serving = now, p.serving[:0]
}

func (*patient) Close() error { return nil }
