package external

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/gru"
)

// question is what a policy may send in place of an answer that it owes.
type question struct {
	Ask *struct {
		siteQuestions
		flightQuestions
		roundQuestions
	} `json:"ask"`
	attached payload // the bytes that came with the line
}

func (q *question) asked() *question { return q }

// source is what a policy's questions are answered from. What its slot may not ask about is nil.
type source struct {
	site   *policies.Site
	flight *policies.FlightSite
	round  *policies.Round
	peak   float64 // of a grant's power
}

func (s *source) reply(peer Peer, q *question) error {
	if q.Ask == nil {
		return errors.New("printed an object with neither an answer nor a question; see docs/protocol.md")
	}
	var r reply
	err := cmp.Or(q.Ask.siteQuestions.replyFrom(s.site, &r), q.Ask.flightQuestions.replyFrom(s.flight, &r.flightReplies), q.Ask.roundQuestions.replyFrom(s, &r))
	if err != nil {
		return err
	}
	return send(peer, &r)
}

type siteQuestions struct {
	Budgets    []budgetCase `json:"budgets"`
	Clearances []struct {
		sightLine
		Limit float64 `json:"limit_m"`
	} `json:"clearances"`
	Blocked    []sightLine `json:"blocked"`
	Buildings  bool        `json:"buildings"`
	InputNames bool        `json:"input_names"`
}

type budgetCase struct {
	Route    int       `json:"route"`
	Drone    int       `json:"drone"`
	Position []float64 `json:"position"`
}

func (c budgetCase) check(site *policies.Site) (position r3.Vec, err error) {
	if c.Route < 0 || c.Route >= len(site.Routes) || c.Drone < 0 || c.Drone >= len(site.Drones) {
		return position, fmt.Errorf("asked for the budget of route %d and drone %d, and there are routes 0 to %d and drones 0 to %d",
			c.Route, c.Drone, len(site.Routes)-1, len(site.Drones)-1)
	}
	return positionOf(c.Position)
}

type sightLine struct {
	From []float64 `json:"from"`
	To   []float64 `json:"to"`
}

type reply struct {
	Budgets    []*float64 `json:"budgets_db,omitzero"`
	Clearances []float64  `json:"clearances_m,omitzero"`
	Blocked    []bool     `json:"blocked,omitzero"`
	Buildings  []building `json:"buildings,omitzero"`
	Rates      []float64  `json:"rates_bps,omitzero"`
	InputNames []string   `json:"input_names,omitzero"`
	flightReplies
}

type building struct {
	Name   string         `json:"name"`
	Rings  [][][2]float64 `json:"rings"`
	Base   float64        `json:"base_m"`
	Height float64        `json:"height_m"`
}

// absent objects to a question that came on one line with an answer.
func (q *question) absent() error {
	if q.Ask != nil {
		return errors.New("asked and answered on one line; do one or the other")
	}
	return nil
}

const (
	farthest         = 1e7 // metres, as in a scenario
	longestClearance = 1000
)

func (q *siteQuestions) replyFrom(site *policies.Site, r *reply) error {
	if site == nil && (q.Budgets != nil || q.Blocked != nil || q.Clearances != nil || q.Buildings) {
		return errors.New("asked about budgets or buildings, which only a link or trajectory policy may")
	}
	for _, asked := range q.Budgets {
		position, err := asked.check(site)
		if err != nil {
			return err
		}
		r.Budgets = append(r.Budgets, finite(site.Routes[asked.Route].Budget(asked.Drone, position)))
	}
	for _, line := range q.Blocked {
		from, to, err := line.ends()
		if err != nil {
			return err
		}
		r.Blocked = append(r.Blocked, site.City.Blocked(from, to))
	}
	for _, line := range q.Clearances {
		from, to, err := line.ends()
		if err != nil {
			return err
		}
		if line.Limit <= 0 || line.Limit > longestClearance {
			return fmt.Errorf("asked for a clearance with a limit_m of %v; give above 0 and up to %d", line.Limit, longestClearance)
		}
		r.Clearances = append(r.Clearances, site.City.NewSight().Clearance(from, to, line.Limit))
	}
	if q.InputNames {
		r.InputNames = gru.InputNames()
	}
	if q.Buildings {
		r.Buildings = []building{}
		for _, b := range site.City.Buildings() {
			r.Buildings = append(r.Buildings, building{b.Name, b.Rings, b.Base, b.Height})
		}
	}
	return nil
}

func (l sightLine) ends() (from, to r3.Vec, err error) {
	if from, err = positionOf(l.From); err == nil {
		to, err = positionOf(l.To)
	}
	return from, to, err
}

func positionOf(numbers []float64) (r3.Vec, error) {
	return vectorOf("asked about the position", numbers)
}

// optionalVector is zero for one that was left out.
func optionalVector(did string, numbers []float64) (r3.Vec, error) {
	if numbers == nil {
		return r3.Vec{}, nil
	}
	return vectorOf(did, numbers)
}

func vectorOf(did string, numbers []float64) (r3.Vec, error) {
	if len(numbers) != 3 || slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(x) > farthest }) {
		return r3.Vec{}, fmt.Errorf("%s %v; give [x, y, z], each within ±%g", did, numbers[:min(len(numbers), 6)], farthest)
	}
	return r3.Vec{X: numbers[0], Y: numbers[1], Z: numbers[2]}, nil
}
