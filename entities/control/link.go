package control

import (
	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// LinkSpec is the keys of the control link.
type LinkSpec struct {
	Kind        string         `yaml:"kind" shorthand:"true" default:"ideal" enum:"ideal,in-band" doc:"An ideal link is apart from the data's, and in-band control fails with it. The word may stand in place of the whole section."`
	Loss        units.Fraction `yaml:"loss" default:"0%" min:"0%" max:"100%" doc:"The share of messages to and from drones that is lost at random."`
	Delay       sim.Time       `yaml:"delay" default:"0s" min:"0s" max:"10s" doc:"Time that each of them takes."`
	BeamFailure sim.Time       `yaml:"beam_failure" default:"10ms" min:"0s" max:"10s" doc:"With in-band control, how long a link is down before the drone answers on another beam of its station; one of NR's indications."`
}

// InBand reports whether messages travel on the terminals' own links.
func (s *LinkSpec) InBand() bool { return s.Kind == "in-band" }

// Flawless reports whether every message arrives, and at once.
func (s *LinkSpec) Flawless() bool { return !s.InBand() && s.Loss == 0 && s.Delay == 0 }

// Check implements [options.Checker].
func (s *LinkSpec) Check(object options.Objector) {
	if !s.InBand() && s.BeamFailure != options.Defaults[LinkSpec]().BeamFailure {
		object("beam_failure", "has no effect on a control link of its own; remove it, or set kind: in-band")
	}
}

// Link is the control link. It takes commands from the controller to the stations
// and surfaces, which it never fails to do, and messages to and from the terminals, which it may.
type Link struct {
	*LinkSpec
	clock       sim.Scheduler
	flawless    bool
	conditional bool
	losses      []*sim.Stream // by terminal
	spare       []*delivery   // so that sending allocates nothing
}

// NewLink returns the control link of a world.
func NewLink(clock sim.Scheduler, w *world.World, spec *LinkSpec, handoff handover.Spec) *Link {
	l := &Link{LinkSpec: spec, clock: clock, flawless: spec.Flawless(), conditional: handoff.Conditional()}
	if !l.flawless && w.GimbalsFollowReports() {
		w.AddCaveat("gimbals follow every position report, even those that the control link loses or delays, so they aim better than they could")
	}
	for i := 0; spec.Loss > 0 && i < len(w.Terminals); i++ {
		l.losses = append(l.losses, sim.NewStream(w.Seed, "control link/"+w.Terminals[i].Key))
	}
	return l
}

type delivery struct {
	command Command
	arrive  func()
}

// Send passes on a command that will be ready after some time.
func (l *Link) Send(command Command, ready sim.Time) {
	if len(l.spare) == 0 {
		d := new(delivery)
		d.arrive = func() {
			l.spare = append(l.spare, d)
			d.command.Execute()
		}
		l.spare = append(l.spare, d)
	}
	d := l.spare[len(l.spare)-1]
	l.spare, d.command = l.spare[:len(l.spare)-1], command
	l.clock.After(ready, d.arrive)
}

// survives draws whether a message to or from a terminal escapes random loss.
func (l *Link) survives(c *handover.Connection) bool {
	return l.losses == nil || l.losses[c.Terminal.Index].Float64() >= float64(l.Loss)
}

// open reports whether messages pass between a terminal and the network now, over its own link and any backhauls.
// One that has yet to get a link has random access.
func (l *Link) open(c *handover.Connection) bool {
	if !l.InBand() || !c.Attached || c.Accessing() {
		return true
	}
	for hop := c.Account; hop != nil; hop = hop.Cell().Backhaul() {
		if !twoWay(hop) {
			return false
		}
	}
	return true
}

func twoWay(hop *mac.Account) bool { return hop.Usable() && hop.Reverse > 0 }

// carries reports whether a report or a manoeuvre that is sent now gets through.
func (l *Link) carries(c *handover.Connection) bool { return l.flawless || l.open(c) && l.survives(c) }

// concerns reports whether a terminal can be heard about a route now, or be sent to it. While its link is
// down it can still answer on a beam of its own station, as in NR's beam failure recovery, or take a route that was prepared.
func (l *Link) concerns(c *handover.Connection, r *world.Route) bool {
	return l.conditional || l.open(c) || r.Station == c.Route.Station
}

// wait returns how long such a message takes: the link's delay, after any time to notice that the beam has failed.
func (l *Link) wait(c *handover.Connection) sim.Time {
	if l.conditional || l.open(c) || c.Interrupted || twoWay(c.Account) {
		return l.Delay
	}
	return l.Delay + max(0, c.LostAt()+l.BeamFailure-l.clock.Now())
}
