package track

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func init() {
	policies.Register[Config]("track", "probes the serving beam's neighbours, and hands off once another route measures better")
}

// Config holds the options of track.
type Config struct {
	Hysteresis units.DB `yaml:"hysteresis" default:"3dB" min:"0dB" max:"100dB" doc:"How much better another route must measure; a usual A3 offset."`
	Trigger    sim.Time `yaml:"trigger" default:"40ms" min:"0s" doc:"For how long; NR's shortest time to trigger but for 0."`
	Margin     units.DB `yaml:"margin" default:"0dB" min:"-100dB" max:"100dB" doc:"Another route is looked for once its link budget comes within this of the serving SNR."`
}

// NewLink implements [policies.LinkConfig].
func (c *Config) NewLink(site *policies.Site) (policies.Link, error) {
	return pursuit.NewPolicy(site, func(p *pursuit.Pursuer) pursuit.Guide {
		return &guide{Config: c, Pursuer: p, report: policies.Report{At: -1}, rival: pursuit.Unattached}
	}), nil
}

// Mapless implements [policies.Mapless].
func (*Config) Mapless() {}

type guide struct {
	*Config
	*pursuit.Pursuer
	report     policies.Report
	velocity   r3.Vec
	reports    int
	rival      int // the route that measures better than the serving one
	rivalSince sim.Time
}

// velocityMemory trades the reports' noise against the lag after a turn.
const velocityMemory = 200 * sim.Millisecond

func (t *guide) Observe(report policies.Report) {
	if report.At == t.report.At {
		return
	}
	if t.reports++; t.reports > 1 {
		span := report.At - t.report.At
		step := r3.Scale(1/span.Seconds(), r3.Sub(report.Position, t.report.Position))
		weight := max(float64(span)/float64(span+velocityMemory), 1/float64(t.reports-1))
		t.velocity = r3.Add(t.velocity, r3.Scale(weight, r3.Sub(step, t.velocity)))
		t.Operations += 20
	}
	t.report = report
}

func (t *guide) Position() r3.Vec {
	return r3.Add(t.report.Position, r3.Scale((t.Now-t.report.At).Seconds(), t.velocity))
}

func (t *guide) Locate(g *pursuit.Grid) pursuit.Estimate {
	t.Operations += pursuit.ProjectOperations
	seen, navigation := g.Project(t.Position()), t.Site.Drones[t.Drone].Navigation
	// A report is stale by up to its interval and delay, in which the drone may have turned.
	const turnSpeed = 4 // metres a second
	stale := turnSpeed * (navigation.Interval + navigation.Delay).Seconds()
	estimate := pursuit.Estimate{At: t.Now, Spot: seen.Spot, Rate: seen.Shift(r3.Sub(t.velocity, g.Carried(t.Position()))), Focus: seen.Distance}
	level, height := float64(navigation.Level), float64(navigation.Height)
	for _, deviation := range [...]r3.Vec{{X: level}, {Y: level}, {Z: height}, {X: stale}, {Y: stale}} {
		shift := seen.Shift(deviation)
		estimate.Spread = estimate.Spread.Plus(pursuit.Spread{XX: shift.X * shift.X, XY: shift.X * shift.Y, YY: shift.Y * shift.Y})
	}
	return estimate
}

func (t *guide) Expect(g *pursuit.Grid) pursuit.Estimate {
	estimate := t.Contacts[g.Index].Tracker
	estimate.Focus = r3.Norm(r3.Sub(t.Position(), g.Pose.Position))
	return estimate
}

// The route's own tracker is all that this policy has: no filter to correct, and no map.
func (*guide) Correct(*pursuit.Grid, *pursuit.Fit) {}
func (*guide) Turned(sim.Time)                     {}
func (*guide) Shadowed(*pursuit.Grid) bool         { return false }

func (t *guide) Survey() {
	bar := t.Site.Usable
	if t.Connected() {
		bar = max(bar, t.Contacts[t.Serving].SNR-t.Margin)
	}
	for route := range t.Contacts {
		t.Contacts[route].Wanted = route == t.Serving || t.Budget(route) > bar
	}
}

func (t *guide) Probes(probes []policies.Beam, g *pursuit.Grid, expected *pursuit.Estimate) []policies.Beam {
	stride, pace := g.Stride(pursuit.NeighbourSpacing), t.Pace(g)
	centre := expected.SpotAt(t.Now + 3*pace)
	for _, offset := range [...]r2.Vec{{X: -stride.X}, {X: stride.X}, {}, {Y: -stride.Y}, {Y: stride.Y}} {
		if beam, exists := g.Beam(r2.Add(centre, offset), expected.Focus); exists {
			probes = append(probes, beam)
		}
	}
	return probes
}

func (*guide) Review() {}

func (t *guide) Aim(g *pursuit.Grid) (r2.Vec, float64) {
	expected := t.Expect(g)
	return expected.SpotAt(t.Midway(g, &expected)), expected.Focus
}

func (t *guide) Choose() int {
	rival, bar := pursuit.Unattached, t.Contacts[t.Serving].SNR+t.Hysteresis
	for route := range t.Contacts {
		if c := &t.Contacts[route]; c.Locked && c.SNR > bar {
			rival, bar = route, c.SNR
		}
	}
	if rival != t.rival {
		t.rival, t.rivalSince = rival, t.Now
	}
	// Measurements come once a period, give or take the probes' own time.
	if rival == pursuit.Unattached || t.Now-t.rivalSince < t.Trigger-t.Site.Period/4 {
		return t.Serving
	}
	return rival
}
