package traces

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
)

// flightTally is the running total of one flier's own records.
type flightTally struct {
	controlled             bool
	hasBattery, hasMet     bool
	battery, separation    float64 // the latest, and the least
	nearMisses, collisions int
}

// openFliers gives each station and surface that flies a tally of its own. A drone has one already.
func (c *Collector) openFliers() {
	c.nodes = map[int]*tally{}
	for _, f := range c.roster.Fliers {
		t := &tally{name: f.Name}
		if f.Kind == DroneFlier {
			t = &c.tallies[f.Index]
		} else {
			c.nodes[f.Index] = t
		}
		t.controlled, c.fliers = f.Controlled, append(c.fliers, t)
	}
	for i := c.roster.Served(); i < len(c.tallies); i++ { // a backhaul flies with its relay
		for _, f := range c.roster.Fliers {
			c.tallies[i].controlled = c.tallies[i].controlled || f.Controlled && f.Name == c.tallies[i].name
		}
	}
}

// flierEvent takes an event that belongs to no drone.
func (c *Collector) flierEvent(e *Event) {
	switch e.Kind {
	case StationLeg, SurfaceLeg:
		if t := c.nodes[e.Node]; t != nil {
			t.turn(e)
		}
	case Battery:
		c.fliers[e.Node].hasBattery, c.fliers[e.Node].battery = true, e.Value
	case Separation:
		if t := c.fliers[e.Node]; !t.hasMet || e.Value < t.separation {
			t.hasMet, t.separation = true, e.Value
		}
	case NearMiss:
		c.fliers[e.Node].nearMisses++
	case Collision:
		c.fliers[e.Node].collisions++
	default:
	}
}

// steers reports whether a node's flight is controlled.
func (c *Collector) steers(node int) bool { return c.nodes[node] != nil && c.nodes[node].controlled }

// FlierTotals is what a flier has come to since the start of a run.
type FlierTotals struct {
	Propulsion             float64 // joules
	NearMisses, Collisions int
}

// FlierTotals returns those of one of the roster's fliers, at a time in its present leg.
func (c *Collector) FlierTotals(flier int, now sim.Time) FlierTotals {
	t := c.fliers[flier]
	_, joules := t.flownUntil(now)
	return FlierTotals{joules, t.nearMisses, t.collisions}
}

// FlierOutcome is one flier's part of an [Outcome]. A figure that doesn't apply to it is NaN.
type FlierOutcome struct {
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Controlled bool   `json:"controlled"`
	Metrics    struct {
		Distance   Figure `json:"distance_m"`
		Propulsion Figure `json:"energy_propulsion_j"`
		Battery    Figure `json:"battery_fraction"`
		NearMisses Figure `json:"near_misses"`
		Collisions Figure `json:"collisions"`
		Separation Figure `json:"min_separation_m"`
	} `json:"metrics"`
}

// flown returns the outcome of each flier, and the tallies of all that pay for flight.
func (c *Collector) flown() (outcomes []FlierOutcome, aloft []tally) {
	outcomes, aloft = make([]FlierOutcome, len(c.fliers)), c.tallies[:c.roster.Served():c.roster.Served()]
	for i, f := range c.roster.Fliers {
		t, o := c.fliers[i], &outcomes[i]
		if f.Kind != DroneFlier {
			for j := range c.tallies {
				t.end = max(t.end, c.tallies[j].end)
			}
			aloft = append(aloft, *t)
		}
		metres, joules := t.flownUntil(t.end)
		o.Name, o.Kind, o.Controlled = f.Name, f.Kind, f.Controlled
		m := &o.Metrics
		m.Distance, m.Propulsion, m.Battery = Figure(metres), Figure(joules), Figure(t.batteryLeft())
		m.NearMisses, m.Collisions, m.Separation = Figure(t.nearMissCount()), Figure(t.collisionCount()), Figure(t.leastSeparation())
	}
	return outcomes, aloft
}

func (t *tally) batteryLeft() float64     { return given(t.hasBattery, t.battery) }
func (t *tally) leastSeparation() float64 { return given(t.hasMet, t.separation) }
func (t *tally) nearMissCount() float64   { return given(t.controlled, float64(t.nearMisses)) }
func (t *tally) collisionCount() float64  { return given(t.controlled, float64(t.collisions)) }

func given(applies bool, value float64) float64 {
	if !applies {
		return math.NaN()
	}
	return value
}
