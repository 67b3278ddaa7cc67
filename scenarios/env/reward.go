package env

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Figures is the truth of one step. All its slices are parts of one, in the order of [Layout.Figures].
type Figures struct {
	all     []float64
	Rewards []float64 // by node
	// By drone or user. The outages are in seconds.
	Delivered, Dropped, Outage, HandoffOutage []float64
	// By flier that the agent steers: joules of propulsion, metres from anything at the step's end, and counts.
	Energy, Separation, NearMisses, Collisions []float64
}

// Figure is a part of [Figures].
type Figure struct {
	Name  string `json:"name"`
	Count int    `json:"count"` // 0 for a single number
}

// The single numbers that come first.
const (
	atTime = iota
	atLength
	atReward
	atOver
)

// Time returns the seconds at the step's end.
func (f *Figures) Time() float64 { return f.all[atTime] }

// Reward returns the mean of the nodes' rewards.
func (f *Figures) Reward() float64 { return f.all[atReward] }

// Over reports whether the step was its episode's last.
func (f *Figures) Over() bool { return f.all[atOver] == 1 }

func newFigures(nodes, served, fliers int) (f Figures, names []Figure) {
	names = []Figure{atTime: {Name: "time_s"}, atLength: {Name: "step_s"}, atReward: {Name: "reward"}, atOver: {Name: "over"}}
	f.all = make([]float64, len(names)+nodes+4*served+4*fliers)
	rest := f.all[len(names):]
	part := func(name string, count int) (taken []float64) {
		if taken, rest = rest[:count], rest[count:]; count > 0 {
			names = append(names, Figure{name, count})
		}
		return taken
	}
	f.Rewards = part("rewards", nodes)
	f.Delivered, f.Dropped, f.Outage, f.HandoffOutage = part("delivered_bits", served), part("dropped_bits", served), part("outage_s", served), part("handoff_outage_s", served)
	f.Energy, f.Separation, f.NearMisses, f.Collisions = part("energy_j", fliers), part("separation_m", fliers), part("near_misses", fliers), part("collisions", fliers)
	return f, names
}

// meter turns one run's totals into the figures of its steps.
type meter struct {
	Figures
	*Vector
	flight    *scenarios.Flight
	at        sim.Time
	terminals []traces.Totals
	fliers    []meteredFlier
	earned    []float64 // by drone or user
}

type meteredFlier struct {
	*world.Body
	place int // among the world's fliers
	traces.FlierTotals
}

func (v *Vector) newMeter() meter {
	served := len(v.Terminals)
	m := meter{Vector: v, terminals: make([]traces.Totals, served), earned: make([]float64, served)}
	m.Figures, _ = newFigures(len(v.Nodes), served, len(v.Fliers))
	return m
}

func (m *meter) start(flight *scenarios.Flight) {
	m.flight, m.at, m.fliers = flight, 0, m.fliers[:0]
	clear(m.all)
	clear(m.terminals)
	for place, flier := range flight.Network().World().Fliers() {
		if flier.Controlled && len(m.Fliers) > 0 {
			m.fliers = append(m.fliers, meteredFlier{Body: flier.Body, place: place})
		}
	}
}

// measure fills in the figures of the step that ends now.
func (m *meter) measure(now sim.Time) {
	seconds, team := (now - m.at).Seconds(), 0.0
	m.at, m.all[atTime], m.all[atLength] = now, now.Seconds(), seconds
	for i, before := range m.terminals {
		t := m.flight.Totals(i)
		gained := traces.Totals{Delivered: t.Delivered - before.Delivered, Dropped: t.Dropped - before.Dropped, Outage: t.Outage - before.Outage, HandoffOutage: t.HandoffOutage - before.HandoffOutage}
		m.Delivered[i], m.Dropped[i], m.Outage[i], m.HandoffOutage[i] = gained.Delivered, gained.Dropped, gained.Outage.Seconds(), gained.HandoffOutage.Seconds()
		m.terminals[i], m.earned[i] = t, m.reward(&gained, seconds)
		team += m.earned[i] / float64(len(m.terminals))
	}
	for node, terminal := range m.Space.Terminals {
		if m.Rewards[node] = team; terminal >= 0 && terminal < len(m.earned) {
			m.Rewards[node] = m.earned[terminal]
		}
	}
	const farSeparation = 20 // metres, beyond which none is looked for
	nearMiss := float64(m.scenario.Plan.Control.Separation.NearMiss)
	for i := range m.fliers {
		f := &m.fliers[i]
		t := m.flight.FlierTotals(f.place)
		m.Energy[i], m.NearMisses[i], m.Collisions[i] = t.Propulsion-f.Propulsion, float64(t.NearMisses-f.NearMisses), float64(t.Collisions-f.Collisions)
		f.FlierTotals, m.Separation[i] = t, separation(m.flight.Network().World(), f.Body, now, max(farSeparation, nearMiss))
		intrusion := max(0, 1-m.Separation[i]/nearMiss)
		m.Rewards[i] -= m.config.EnergyCost*m.Energy[i]/seconds/1000 + m.config.SeparationCost*intrusion
	}
	// Steps differ in length. Unweighted, an agent could earn more by bringing about more of them.
	for node := range m.Rewards {
		m.Rewards[node] *= seconds / m.Space.Step.Seconds()
	}
}

// separation returns a flier's true distance from the nearest building or other flier, if that is under least.
func separation(w *world.World, flier *world.Body, now sim.Time, least float64) float64 {
	at := flier.State(now).Position
	if flier.Grounded(now) {
		return least
	}
	meet := func(other *world.Body) {
		if other != flier && other.Aircraft != nil && !other.Grounded(now) {
			least = min(least, math.Sqrt(r3.Norm2(r3.Sub(other.State(now).Position, at))))
		}
	}
	for _, n := range w.Nodes {
		meet(&n.Body)
	}
	for _, t := range w.Terminals[:len(w.Plan.Terminals)] {
		meet(&t.Body)
	}
	return max(0, min(least, w.Plan.City.Margin(at, least)))
}
