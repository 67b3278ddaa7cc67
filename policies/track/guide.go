package track

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
)

// Motion estimates a drone's velocity from its reports. The zero value has had none.
type Motion struct {
	Report   policies.Report // the newest
	Velocity r3.Vec
	reports  int
}

// velocityMemory trades the reports' noise against the lag after a turn.
const velocityMemory = 200 * sim.Millisecond

// Observe takes in a report, which may be the same as the last, and returns the operations that this took.
func (m *Motion) Observe(report policies.Report) (operations float64) {
	if m.reports > 0 && report.At == m.Report.At {
		return 0
	}
	if m.reports++; m.reports > 1 {
		span := report.At - m.Report.At
		step := r3.Scale(1/span.Seconds(), r3.Sub(report.Position, m.Report.Position))
		weight := max(float64(span)/float64(span+velocityMemory), 1/float64(m.reports-1))
		m.Velocity = r3.Add(m.Velocity, r3.Scale(weight, r3.Sub(step, m.Velocity)))
		operations = 20
	}
	m.Report = report
	return operations
}

// Position returns where the drone is at some time, if it flies straight on.
func (m *Motion) Position(at sim.Time) r3.Vec {
	return r3.Add(m.Report.Position, r3.Scale((at-m.Report.At).Seconds(), m.Velocity))
}

// Guide is all of a [pursuit.Guide] but its handoff rule, Survey and Choose. Each route's
// own tracker is all that it has: no filter to correct, and no map.
type Guide struct {
	*pursuit.Pursuer
	Motion Motion
}

// Observe implements [pursuit.Guide].
func (t *Guide) Observe(report policies.Report) { t.Operations += t.Motion.Observe(report) }

// Position implements [pursuit.Guide].
func (t *Guide) Position() r3.Vec { return t.Motion.Position(t.Now) }

// Locate implements [pursuit.Guide].
func (t *Guide) Locate(g *pursuit.Grid) pursuit.Estimate {
	t.Operations += pursuit.ProjectOperations
	seen, navigation := g.Project(t.Position()), t.Site.Drones[t.Drone].Navigation
	// A report is stale by up to its interval and delay, in which the drone may have turned.
	const turnSpeed = 4 // metres a second
	stale := turnSpeed * (navigation.Interval + navigation.Delay).Seconds()
	estimate := pursuit.Estimate{At: t.Now, Spot: seen.Spot, Rate: seen.Shift(r3.Sub(t.Motion.Velocity, g.Carried(t.Position()))), Focus: seen.Distance}
	level, height := float64(navigation.Level), float64(navigation.Height)
	for _, deviation := range [...]r3.Vec{{X: level}, {Y: level}, {Z: height}, {X: stale}, {Y: stale}} {
		shift := seen.Shift(deviation)
		estimate.Spread = estimate.Spread.Plus(pursuit.Spread{XX: shift.X * shift.X, XY: shift.X * shift.Y, YY: shift.Y * shift.Y})
	}
	return estimate
}

// Expect implements [pursuit.Guide].
func (t *Guide) Expect(g *pursuit.Grid) pursuit.Estimate {
	estimate := t.Contacts[g.Index].Tracker
	estimate.Focus = r3.Norm(r3.Sub(t.Position(), g.Pose.Position))
	return estimate
}

// Correct implements [pursuit.Guide].
func (*Guide) Correct(*pursuit.Grid, *pursuit.Fit) {}

// Turned implements [pursuit.Guide].
func (*Guide) Turned(sim.Time) {}

// Shadowed implements [pursuit.Guide].
func (*Guide) Shadowed(*pursuit.Grid) bool { return false }

// Probes implements [pursuit.Guide].
func (t *Guide) Probes(probes []policies.Beam, g *pursuit.Grid, expected *pursuit.Estimate) []policies.Beam {
	stride, pace := g.Stride(pursuit.NeighbourSpacing), t.Pace(g)
	centre := expected.SpotAt(t.Now + 3*pace)
	for _, offset := range [...]r2.Vec{{X: -stride.X}, {X: stride.X}, {}, {Y: -stride.Y}, {Y: stride.Y}} {
		if beam, exists := g.Beam(r2.Add(centre, offset), expected.Focus); exists {
			probes = append(probes, beam)
		}
	}
	return probes
}

// Review implements [pursuit.Guide].
func (*Guide) Review() {}

// Aim implements [pursuit.Guide].
func (t *Guide) Aim(g *pursuit.Grid) (r2.Vec, float64) {
	expected := t.Expect(g)
	return expected.SpotAt(t.Midway(g, &expected)), expected.Focus
}
