package external

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// NewScheduler implements [policies.SchedulerConfig].
func (c *Config) NewScheduler(of *policies.Cell) (policies.Scheduler, error) {
	p, err := c.start()
	if err != nil {
		return nil, err
	}
	hello := greeting{Protocol: Version, Slot: "scheduler", Seed: of.Seed, Cell: &cell{of.Station, of.Drones, of.Frame, of.PeakPower}}
	if err := p.greet(fmt.Sprintf("the scheduler of station %q", of.Station), hello, &source{}); err != nil {
		return nil, err
	}
	return &scheduler{process: p, peak: of.PeakPower}, nil
}

type scheduler struct {
	*process
	peak float64

	// The last answer stands until a time, for as long as the same drones have data waiting, with the same deadlines.
	held            []policies.Grant
	heldPool        float64
	until           sim.Time
	heldFor, claims []claim
}

// claim is what must stay the same of a demand's member for an answer to be held.
type claim struct {
	demand, drone int
	idle, waiting bool
	deadline      sim.Time
}

type cell struct {
	Station   string   `json:"station"`
	Drones    []string `json:"drones"`
	Frame     sim.Time `json:"frame_ps"`
	PeakPower float64  `json:"peak_power"`
}

type round struct {
	Now     sim.Time `json:"now_ps"`
	Pool    float64  `json:"pool"`
	Demands []demand `json:"demands"`
}

type demand struct {
	Members    []member `json:"members"`
	Terminals  float64  `json:"terminals"`
	Rate       float64  `json:"rate_bps"`
	Share      float64  `json:"share"`
	Throughput float64  `json:"throughput_bps"`
}

type member struct {
	Drone     int      `json:"drone"`
	Terminals float64  `json:"terminals"`
	Rate      float64  `json:"rate_bps"`
	SINR      float64  `json:"sinr_db"`
	Queue     *float64 `json:"queue_bits"`
	Urgent    float64  `json:"urgent_bits,omitempty"`
	Deadline  sim.Time `json:"deadline_ps,omitempty"`
}

type allocation struct {
	Grants []struct {
		Share float64  `json:"share"`
		Power *float64 `json:"power"`
	} `json:"grants"`
	Hold float64 `json:"hold_s"`
	question
}

func (a *allocation) answered() bool { return a.Grants != nil }

func (s *scheduler) Schedule(r *policies.Round, grants []policies.Grant) error {
	s.claims = s.claims[:0]
	for i, d := range r.Demands {
		for _, m := range d.Members {
			s.claims = append(s.claims, claim{i, m.Drone, d.Share == 0, d.Share == 1, m.Deadline})
		}
	}
	if r.Now < s.until && s.heldPool > 0 && slices.Equal(s.claims, s.heldFor) {
		for i, g := range s.held {
			grants[i] = policies.Grant{Share: g.Share * r.Pool / s.heldPool, Power: g.Power}
		}
		return nil
	}
	return s.within(s.answer, func() error {
		answer, err := exchange[allocation](s, roundOf(r), &source{round: r, peak: s.peak})
		if err != nil {
			return err
		}
		return s.accept(answer, r, grants)
	})
}

func roundOf(r *policies.Round) round {
	message := round{r.Now, r.Pool, make([]demand, len(r.Demands))}
	for i, d := range r.Demands {
		members := make([]member, len(d.Members))
		for j, m := range d.Members {
			members[j] = member{m.Drone, m.Terminals, m.Rate, float64(m.SINR), finite(m.Queue), float64(m.Urgent), m.Deadline}
		}
		message.Demands[i] = demand{members, d.Terminals, d.Rate, d.Share, d.Throughput}
	}
	return message
}

func (s *scheduler) accept(answer *allocation, r *policies.Round, grants []policies.Grant) error {
	switch {
	case len(answer.Grants) != len(grants):
		return fmt.Errorf("gave %d grants for %d demands; give one for each, in order", len(answer.Grants), len(grants))
	case answer.Hold < 0:
		return fmt.Errorf("gave a hold_s of %v; give 0 or more", answer.Hold)
	}
	for i, g := range answer.Grants {
		grants[i] = policies.Grant{Share: g.Share, Power: options.Or(g.Power, 1)}
	}
	if err := policies.CheckGrants(grants, r.Pool, s.peak); err != nil {
		return err
	}
	// What rounding has added to the pool must not grow with it.
	var airtime, energy float64
	for _, g := range grants {
		airtime, energy = airtime+g.Share, energy+g.Share*g.Power
	}
	s.held, s.heldPool, s.heldFor = append(s.held[:0], grants...), max(r.Pool, airtime, energy), append(s.heldFor[:0], s.claims...)
	s.until = r.Now + sim.Seconds(min(answer.Hold, (sim.Never-r.Now).Seconds()/2))
	return nil
}

// roundQuestions are those that only a scheduler may ask.
type roundQuestions struct {
	Rates []struct {
		Demand int     `json:"demand"`
		Power  float64 `json:"power"`
	} `json:"rates"`
}

func (q *roundQuestions) replyFrom(s *source, r *reply) error {
	for _, asked := range q.Rates {
		switch {
		case s.round == nil:
			return errors.New("asked for rates, which only a scheduler may, while it owes grants")
		case asked.Demand < 0 || asked.Demand >= len(s.round.Demands) || asked.Power < 0 || asked.Power > s.peak*(1+1e-6):
			return fmt.Errorf("asked for the rate of demand %d at a power of %v, and there are demands 0 to %d and powers up to %.7g",
				asked.Demand, asked.Power, len(s.round.Demands)-1, s.peak)
		}
		r.Rates = append(r.Rates, s.round.RateAt(asked.Demand, max(asked.Power, policies.LeastPower)))
	}
	return nil
}
