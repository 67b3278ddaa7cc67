package control

import (
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Precoding runs the precoder for the groups of all ris-hybrid stations.
type Precoding struct {
	plant     *Plant
	policy    policies.Precoder
	frontEnds map[*world.Station]int // indices into those of the policy's setup
	due       *sim.Batch[*sounder]

	soundings []policies.Sounding
	patterns  []policies.Pattern
}

// OpenPrecoding starts a precoder for the stations that have a transmitting surface among their hardware.
func OpenPrecoding(config policies.PrecoderConfig, plant *Plant, hardware []link.Hardware) (_ *Precoding, err error) {
	w := plant.Scratch.World
	p, setup := &Precoding{plant: plant, frontEnds: map[*world.Station]int{}}, policies.PrecoderSetup{Seed: w.Seed}
	for i, parts := range hardware {
		if parts.Surface.Elements > 0 {
			p.frontEnds[w.Stations[i]], setup.FrontEnds = len(setup.FrontEnds), append(setup.FrontEnds, parts.Surface)
		}
	}
	if len(setup.FrontEnds) > 0 {
		p.due = sim.NewBatch(plant.Clock, p.precode)
		p.policy, err = config.NewPrecoder(setup)
	}
	return p, err
}

// Close closes the precoder, if there is one.
func (p *Precoding) Close() error {
	if p.policy == nil {
		return nil
	}
	return p.policy.Close()
}

// Watch has a new group's pattern kept fresh, if its front end has one.
func (p *Precoding) Watch(g *mac.Group) {
	if frontEnd, hasPattern := g.FrontEnd.(*link.Hybrid); hasPattern {
		s := &sounder{Plant: p.plant, group: g, frontEnd: frontEnd}
		s.sounding = policies.Sounding{FrontEnd: p.frontEnds[g.Cell.Station], SNR: 1}
		s.command = patternCommand{sounder: s, phases: make([]int, frontEnd.Surface().Elements)}
		s.due, s.sounded = sim.NewTimer(s.Clock, s.sound), sim.NewTimer(s.Clock, func() { p.due.Add(s) })
		g.Watcher = s
	}
}

// sounder keeps one group's pattern fresh. Each round it sounds the channel, has the precoder decide, and switches.
type sounder struct {
	*Plant
	group    *mac.Group
	frontEnd *link.Hybrid

	busy, again  bool
	sounding     policies.Sounding
	command      patternCommand
	due, sounded *sim.Timer
}

// Rerouted starts a round as soon as may be. Several calls at one instant start one.
func (s *sounder) Rerouted() { s.due.Set(0) }

func (s *sounder) Dissolved() {
	s.due.Stop()
	s.sounded.Stop()
}

func (s *sounder) dissolved() bool { return len(s.group.Links) == 0 }

// sound takes one switch and one pilot for each of the front end's
// patterns, and gives the channel as it was at the start.
func (s *sounder) sound() {
	if s.again = s.busy; s.busy {
		return
	}
	g, now, fastest, attached := s.group, s.Clock.Now(), 0.0, false
	for _, l := range g.Links {
		if l.Attached {
			fastest, attached = max(fastest, l.Terminal.BeamRate(l.Route.Last, now)), true
		}
	}
	if !attached {
		return
	}
	s.sounding.At = now
	s.frontEnd.Sound(s.Scratch, &g.Group, &s.sounding, now)
	s.due.Set(s.Spec.PrecoderPeriod.at(fastest, true))
	patterns := s.frontEnd.Patterns()
	airtime := float64(patterns) * (g.Cell.GroupSwitch + s.Spec.Pilot).Seconds()
	g.Idle(airtime, patterns)
	s.busy = true
	s.sounded.Set(sim.Seconds(airtime / g.Share()))
}

// precode asks the precoder about all soundings that end at this instant, and sends its commands.
func (p *Precoding) precode(due []*sounder) {
	due = slices.DeleteFunc(due, func(s *sounder) bool {
		if s.sounding.Users == 0 {
			s.finish()
		}
		return s.sounding.Users == 0 || s.dissolved()
	})
	if len(due) == 0 || p.plant.err != nil {
		return
	}
	p.soundings, p.patterns = p.soundings[:0], p.patterns[:0]
	for _, s := range due {
		p.soundings, p.patterns = append(p.soundings, s.sounding), append(p.patterns, policies.Pattern{Phases: s.command.phases})
	}
	if err := p.policy.Precode(p.soundings, p.patterns); err != nil {
		p.plant.fail("the precoder", err)
		return
	}
	for i, s := range due {
		pattern, cell := &p.patterns[i], s.group.Cell
		if err := pattern.Check(s.frontEnd.Surface(), s.sounding.Users); err != nil {
			s.fail("the precoder", fmt.Errorf("for station %q: %w", cell.Station.Name, err))
			return
		}
		copy(s.command.phases, pattern.Phases)
		s.frontEnd.Stage(pattern.Digital)
		pattern.Cost.Operations += s.frontEnd.Operations()
		s.command.latency = s.compute(cell, pattern.Cost)
		s.Link.Send(&s.command, s.command.latency)
	}
}

func (s *sounder) finish() {
	s.busy = false
	if s.again && !s.dissolved() {
		s.Rerouted()
	}
}

// patternCommand is a precoder's decision for one group.
type patternCommand struct {
	sounder *sounder
	phases  []int
	latency sim.Time
}

// Execute implements [Command].
func (c *patternCommand) Execute() {
	s, g := c.sounder, c.sounder.group
	if s.dissolved() {
		return
	}
	g.Idle(g.Cell.GroupSwitch.Seconds(), 1)
	s.Observer.Precoded(g, c.phases, c.latency)
	s.frontEnd.Set(&g.Group, c.phases)
	s.Refresh(g)
	s.finish()
}
