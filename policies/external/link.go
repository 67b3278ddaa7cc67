package external

import (
	"fmt"
	"math"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// NewLink implements [policies.LinkConfig].
func (c *Config) NewLink(site *policies.Site) (policies.Link, error) { return c.newLink(site, nil) }

// newLink takes any link policy if watch is nil, and else only a predictor.
func (c *Config) newLink(site *policies.Site, watch func(*gru.Step)) (policies.Link, error) {
	p, err := c.start()
	if err != nil {
		return nil, err
	}
	l := &programLink{process: p}
	if err := p.begin("the link policy", func() (err error) {
		l.link, err = converse(p, site, watch)
		return err
	}); err != nil {
		return nil, err
	}
	return l, nil
}

type programLink struct {
	*process
	link policies.Link
}

func (l *programLink) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	return l.within(l.answer, func() error { return l.link.Decide(observations, decisions) })
}

// Converse greets a peer, and returns it as a link policy. Closing that leaves the peer open.
func Converse(peer Peer, site *policies.Site) (policies.Link, error) {
	return converse(peer, site, nil)
}

func converse(peer Peer, site *policies.Site, watch func(*gru.Step)) (policies.Link, error) {
	l := &link{peer: peer, site: site, validator: policies.NewValidator(site), motions: motionsOf(site), source: source{site: site}, phases: []float64{}}
	answer, err := greet(peer, greeting{Protocol: Version, Slot: "link", Seed: site.Seed, Site: siteOf(site)}, &l.source)
	switch {
	case err != nil:
		return nil, err
	case answer.Predictor != nil:
		return newPredictorLink(peer, site, answer, watch)
	case watch != nil:
		return nil, errNoPredictor
	case answer.Agent != nil:
		return agent.NewLink(site, answer.Agent, newActor(peer, &l.source, answer))
	case answer.Guide:
		return newGuidedLink(peer, &l.source), nil
	}
	return l, nil
}

type link struct {
	peer      Peer
	site      *policies.Site
	validator *policies.Validator
	motions   motions
	source    source
	phases    []float64 // of the last decisions; never nil, which would hide an empty list
}

type request struct {
	Observations []observation `json:"observations"`
	Moved        []move        `json:"moved,omitempty"`
}

type observation struct {
	Drone      int       `json:"drone"`
	Now        sim.Time  `json:"now_ps"`
	Probed     bool      `json:"probed"`
	Heard      []reading `json:"heard"`
	Attached   bool      `json:"attached"`
	Serving    beam      `json:"serving"`
	Position   geo.Point `json:"position"`
	ReportedAt sim.Time  `json:"reported_at_ps"`
	Queue      *float64  `json:"queue_bits"`
	Share      float64   `json:"share"`
}

type reading struct {
	Beam beam     `json:"beam"`
	At   sim.Time `json:"at_ps"`
	SNR  float64  `json:"snr_db"`
}

// beam is [route, index, level, focus]. A program may leave off the last two.
type beam []float64

type linkAnswer struct {
	Decisions []decision `json:"decisions"`
	question
}

func (a *linkAnswer) answered() bool { return a.Decisions != nil }

type decision struct {
	Use    beam             `json:"use"`
	Phases numbers[float64] `json:"phases"`
	Probes []beam           `json:"probes"`
	Pause  float64          `json:"pause_s"`
	cost
}

func (l *link) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	answer, err := exchange[linkAnswer](l.peer, l.requestOf(observations), &l.source)
	if err != nil {
		return err
	}
	answers := answer.Decisions
	if len(answers) != len(observations) {
		return fmt.Errorf("gave %d decisions for %d observations; give one for each, in order", len(answers), len(observations))
	}
	l.phases = l.phases[:0]
	for i := range answers {
		if err := l.accept(&answers[i], answer.attached, &decisions[i]); err != nil {
			return fmt.Errorf("for drone %q: %w", l.site.Drones[observations[i].Drone].Name, err)
		}
	}
	return nil
}

func (*link) Close() error { return nil }

func (l *link) requestOf(observations []policies.Observation) request {
	message := request{Observations: make([]observation, len(observations)), Moved: l.motions.follow(l.site)}
	for i, o := range observations {
		heard := make([]reading, len(o.Heard))
		for j, r := range o.Heard {
			heard[j] = reading{beamOf(r.Beam), r.At, float64(r.SNR)}
		}
		message.Observations[i] = observation{
			o.Drone, o.Now, o.Probed, heard, o.Attached, beamOf(o.Serving), pointOf(o.Report.Position), o.Report.At, finite(o.Queue), o.Share,
		}
	}
	return message
}

// accept checks here what the network would, so that the fault is put down to the command.
func (l *link) accept(given *decision, attached payload, into *policies.Decision) (err error) {
	*into = policies.Decision{Use: given.Use != nil, Pause: sim.Seconds(given.Pause), Cost: given.convert()}
	if given.Phases.given() {
		before := len(l.phases)
		if l.phases, err = given.Phases.appendTo(l.phases, attached); err != nil {
			return err
		}
		into.Phases = l.phases[before:]
	}
	if into.Use {
		if into.Beam, err = given.Use.convert(); err != nil {
			return err
		}
	}
	for _, probe := range given.Probes {
		converted, err := probe.convert()
		if err == nil {
			err = l.validator.CheckBeam(converted)
		}
		if err != nil {
			return err
		}
		into.Probes = append(into.Probes, converted)
	}
	return l.validator.CheckDecision(into)
}

func beamOf(b policies.Beam) beam {
	return beam{float64(b.Route), float64(b.Index), float64(b.Level), b.Focus}
}

func (b beam) convert() (policies.Beam, error) {
	var full [4]float64
	copy(full[:], b)
	valid := len(b) >= 2 && len(b) <= len(full)
	for _, count := range full[:3] {
		valid = valid && count == math.Trunc(count) && math.Abs(count) < 1<<53
	}
	if !valid {
		return policies.Beam{}, fmt.Errorf("gave the beam %v; write [route, index] or [route, index, level, focus], with all but the focus whole", b[:min(len(b), 6)])
	}
	return policies.Beam{Route: int(full[0]), Index: int(full[1]), Level: int(full[2]), Focus: full[3]}, nil
}
