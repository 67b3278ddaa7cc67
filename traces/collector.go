package traces

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// Collector is the [Sink] that computes a run's metrics.
type Collector struct {
	tallies     []tally
	roster      Roster
	fingerprint digest
	fliers      []*tally       // as the roster's
	nodes       map[int]*tally // those of them that are stations or surfaces
}

// tally is the running total of one drone's records.
type tally struct {
	name  string
	world digest
	end   sim.Time

	duration, shadowed                  sim.Time
	byCause                             [causeCount]sim.Time
	snr, sinr                           float64 // dB·s
	airtime, overhead                   float64
	offered, delivered, dropped, queued float64
	deliveredInShadow                   float64
	beamSpans, channelSpans             float64
	reconfigurations, evaluations       int
	energy                              [componentCount]float64

	decisions, precodings             int
	decisionLatency, precodingLatency float64 // seconds
	bestBeams, otherBeams             int

	events    [kindCount]int
	latencies Latencies
	flows     []flowTally

	leg                  Event // the one being flown
	distance, propulsion float64
	flightTally
	failureTally
	blocks, blockErrors int
}

// NewCollector returns a collector for a run's terminals.
func NewCollector(roster Roster) *Collector {
	c := &Collector{tallies: make([]tally, len(roster.Drones)), roster: roster}
	for i, name := range roster.Drones {
		c.tallies[i].name = name
		for _, flow := range roster.FlowsOf(i) {
			c.tallies[i].flows = append(c.tallies[i].flows, flowTally{Flow: flow})
		}
	}
	c.openFliers()
	return c
}

// Sample implements [Sink].
func (c *Collector) Sample(s *Sample) {
	c.fingerprint.addInts(int64(s.Drone))
	c.fingerprint.addSample(s)
	c.tallies[s.Drone].add(s)
}

func (t *tally) add(s *Sample) {
	length := s.End - s.Start
	t.end = s.End
	t.duration += length
	t.byCause[s.Cause] += length
	if s.Shadowed {
		t.shadowed += length
		t.deliveredInShadow += s.Delivered
	}
	if s.Cause == Connected {
		t.reconnect(s)
	}
	t.blocks += s.Blocks
	t.blockErrors += s.BlockErrors
	t.snr += s.SNR * length.Seconds()
	t.sinr += s.SINR * length.Seconds()
	t.airtime += s.Airtime
	t.overhead += s.Overhead
	t.offered += s.Offered
	t.delivered += s.Delivered
	t.dropped += s.Dropped
	t.queued = s.Queued
	t.beamSpans += s.BeamSpans
	t.channelSpans += s.ChannelSpans
	t.reconfigurations += s.Reconfigurations
	t.evaluations += s.Evaluations
	t.decisions += s.Decisions
	t.precodings += s.Precodings
	t.decisionLatency += s.DecisionLatency
	t.precodingLatency += s.PrecodingLatency
	t.bestBeams += s.BestBeams
	t.otherBeams += s.OtherBeams
	for component, joules := range s.Energy {
		t.energy[component] += joules
	}
}

// Event implements [Sink].
func (c *Collector) Event(e *Event) {
	if !e.Kind.counts() {
		c.flierEvent(e)
		return
	}
	c.fingerprint.addInts(int64(e.Drone))
	c.fingerprint.addEvent(e)
	t := &c.tallies[e.Drone]
	t.events[e.Kind]++
	switch e.Kind {
	case Leg:
		if t.turn(e); !t.controlled {
			t.world.addEvent(e)
		}
	case SightLost, SightGained:
		if !t.controlled && !c.steers(e.Node) {
			t.world.addEvent(e)
		}
	case HandoffStarted, LinkFailure:
		t.follow(e)
	case Delivery:
		if t.latencies.Add(e.Value, e.Shortest, e.Longest); t.flows != nil {
			t.flows[e.Node].latencies.Add(e.Value, e.Shortest, e.Longest)
		}
	case FrameDelay:
		t.flows[e.Node].frameDelays.Add(e.Value, e.Shortest, e.Longest)
	case FlowSample:
		t.flows[e.Node].add(e)
	default:
	}
}

func (t *tally) turn(leg *Event) {
	t.distance, t.propulsion = t.flownUntil(leg.At)
	t.leg = *leg
}

func (t *tally) flownUntil(at sim.Time) (metres, joules float64) {
	seconds := (at - t.leg.At).Seconds()
	return t.distance + seconds*geo.Length(t.leg.Velocity), t.propulsion + seconds*t.leg.Value
}

// Totals is what a drone has come to since the start of a run.
type Totals struct {
	Delivered     float64  `json:"delivered_bits"`
	Dropped       float64  `json:"dropped_bits"`
	Outage        sim.Time `json:"outage_ps"`
	HandoffOutage sim.Time `json:"handoff_outage_ps"`
}

// Drones returns how many there are.
func (c *Collector) Drones() int { return len(c.tallies) }

// TotalsWith returns a drone's totals as they would be after one more sample, which is not kept.
func (c *Collector) TotalsWith(s *Sample) Totals {
	t := c.tallies[s.Drone]
	t.add(s)
	return Totals{t.delivered, t.dropped, t.outage(), t.handoffOutage()}
}

// Outcome is what the records of one run come to.
type Outcome struct {
	Fingerprint     string         `json:"fingerprint"`
	LinkEvaluations int            `json:"link_evaluations"`
	Metrics         Metrics        `json:"metrics"`
	Drones          []DroneOutcome `json:"drones"`
	Users           []DroneOutcome `json:"users"`
	// Backhauls has the link of each relay to its donor. Of these only the costs enter Metrics: energy and reconfigurations.
	Backhauls []DroneOutcome `json:"backhauls"`
	Fliers    []FlierOutcome `json:"fliers"`
	Ratios    []Ratio        `json:"-"` // one for each of Definitions that is Pooled, in their order
}

// Terminal returns the outcome of a record's Drone, which may be a user or a backhaul.
func (o *Outcome) Terminal(index int) *DroneOutcome {
	switch served := len(o.Drones) + len(o.Users); {
	case index < len(o.Drones):
		return &o.Drones[index]
	case index < served:
		return &o.Users[index-len(o.Drones)]
	default:
		return &o.Backhauls[index-served]
	}
}

// DescribeTerminals counts drones and users in words, as in "8 drones and 1 user".
func DescribeTerminals(drones, users int) string {
	var parts []string
	for i, count := range [...]int{drones, users} {
		if part := fmt.Sprint(count, [...]string{" drone", " user"}[i]); count == 1 {
			parts = append(parts, part)
		} else if count > 1 {
			parts = append(parts, part+"s")
		}
	}
	return strings.Join(parts, " and ")
}

// DroneOutcome is one drone's or user's part of an [Outcome].
type DroneOutcome struct {
	Name    string  `json:"name"`
	World   string  `json:"world"` // a hash of its trajectory and blockage, but for what a policy commands
	Metrics Metrics `json:"metrics"`
	// Flows is empty for a terminal with one plain traffic model, which Metrics describes in full.
	Flows []FlowOutcome `json:"flows,omitempty"`
}

// whole returns the tallies of the drones and users, of which the first also bears the costs of the backhauls.
func (c *Collector) whole() []tally {
	served := c.roster.Served()
	if served == len(c.tallies) {
		return c.tallies
	}
	whole := slices.Clone(c.tallies[:served])
	for _, backhaul := range c.tallies[served:] {
		whole[0].reconfigurations += backhaul.reconfigurations
		for component, joules := range backhaul.energy {
			whole[0].energy[component] += joules
		}
	}
	return whole
}

// Outcome returns the metrics of the records so far.
func (c *Collector) Outcome() Outcome {
	whole, served := c.whole(), c.roster.Served()
	fliers, aloft := c.flown()
	outcome := Outcome{Fingerprint: c.fingerprint.String(), Metrics: measure(whole, aloft), Ratios: ratiosOf(whole), Fliers: fliers}
	all, drones := make([]DroneOutcome, len(c.tallies)), served-c.roster.Users
	outcome.Drones, outcome.Users, outcome.Backhauls = all[:drones:drones], all[drones:served:served], all[served:]
	for i := range c.tallies {
		t := &c.tallies[i]
		outcome.LinkEvaluations += t.evaluations
		all[i] = DroneOutcome{t.name, t.world.String(), measure(c.tallies[i:i+1], c.tallies[i:i+1]), t.flowOutcomes()}
	}
	return outcome
}
