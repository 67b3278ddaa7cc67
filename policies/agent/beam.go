package agent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/position"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// The agent's beams are a square of three by three around the one nearest to the estimate, row by row.
const (
	offsets   = 9
	strongest = offsets // the choice of serving whichever was last heard best
)

var offsetNames = []string{"0", "1", "2", "3", "4", "5", "6", "7", "8"}

var beamFeatures = slices.Concat(
	[]string{"locked", "relayed", "snr", "budget", "clearance", "probe_cost", "lean_u", "lean_v", "rate_u", "rate_v", "spread_u", "spread_v"},
	prefixed("probed_", offsetNames...), prefixed("reading_", offsetNames...))

// beamTask is as handoffTask.
func beamTask(site *policies.Site, s *Space) (func(*pursuit.Pursuer) directed, float64) {
	s.Features = append(s.Features, beamFeatures...)
	s.Actions, s.Choices = append(prefixed("probe_", offsetNames...), "beam"), append(slices.Repeat([]int{2}, offsets), strongest+1)
	config := options.Defaults[position.Config]()
	newGuide := config.Guides(site)
	return func(p *pursuit.Pursuer) directed {
		return &beamGuide{Guide: newGuide(p), sight: site.City.NewSight(), best: -1}
	}, policies.BudgetOperations + clearanceOperations + 2*pursuit.ProjectOperations
}

// beamGuide is position's, but for the first probes of each period on the serving route, and the beam that then serves.
type beamGuide struct {
	*position.Guide
	sight  *geo.Sight
	report policies.Report
	probe  [offsets]bool
	serve  int

	probes  [offsets]offsetProbe // the last round's
	pending bool                 // they have been ordered, and not yet heard
	best    int                  // the strongest of them, or −1
}

type offsetProbe struct {
	sent bool
	beam policies.Beam
	snr  units.DB
}

func (g *beamGuide) velocity() r3.Vec { return g.Filter.Velocity() }
func (g *beamGuide) catchUp()         { g.Observe(g.report) }

func (g *beamGuide) hear(seen *policies.Observation) {
	if g.report = seen.Report; !seen.Probed || !g.pending {
		return
	}
	g.pending = false
	for i := range g.probes {
		p := &g.probes[i]
		if at := slices.IndexFunc(seen.Heard, func(r policies.Reading) bool { return r.Beam == p.beam }); p.sent && at >= 0 {
			if p.snr = seen.Heard[at].SNR; g.best < 0 || p.snr > g.probes[g.best].snr {
				g.best = i
			}
		}
	}
}

// readingUnit is the dB of a reading's feature, which counts from the beam's smoothed peak.
const readingUnit = 10

func (g *beamGuide) describe(r *row) {
	if !g.Connected() {
		r.pad(len(beamFeatures))
		return
	}
	grid, c := g.Grids[g.Serving], &g.Contacts[g.Serving]
	e, stride := g.Expect(grid), grid.Stride(pursuit.NeighbourSpacing)
	spot, period := e.SpotAt(g.Now), g.Site.Period.Seconds()
	r.add(1, flag(grid.Relayed), level(g.Site, c.SNR), level(g.Site, grid.Budget(g.Drone, g.Position())), clearance(g.sight, grid.Route, g.Position()), g.ProbeCost(grid))
	r.add((spot.X-math.Round(spot.X))/stride.X, (spot.Y-math.Round(spot.Y))/stride.Y, period*e.Rate.X/stride.X, period*e.Rate.Y/stride.Y)
	r.add(math.Sqrt(max(0, e.Spread.XX))/stride.X, math.Sqrt(max(0, e.Spread.YY))/stride.Y)
	for i := range g.probes {
		r.add(flag(g.probes[i].sent && !g.pending))
	}
	for _, p := range g.probes {
		r.add(flag(p.sent && !g.pending) * max(-Limit, float64(p.snr-c.Level)/readingUnit))
	}
}

func (g *beamGuide) direct(action []float32) {
	for i := range g.probe {
		g.probe[i] = action[i] == 1
	}
	g.serve = int(action[offsets])
}

// offset returns the spot of one of the square's beams.
func offset(grid *pursuit.Grid, centre r2.Vec, index int) r2.Vec {
	stride := grid.Stride(pursuit.NeighbourSpacing)
	return r2.Vec{X: centre.X + float64(index%3-1)*stride.X, Y: centre.Y + float64(index/3-1)*stride.Y}
}

func (g *beamGuide) Probes(probes []policies.Beam, grid *pursuit.Grid, expected *pursuit.Estimate) []policies.Beam {
	if grid.Index != g.Serving || g.Contacts[grid.Index].Doubted {
		return g.Guide.Probes(probes, grid, expected)
	}
	centre := expected.SpotAt(g.Now + 2*g.Pace(grid))
	g.pending, g.best = false, -1
	for i := range g.probes {
		beam, exists := grid.Beam(offset(grid, centre, i), expected.Focus)
		if g.probes[i] = (offsetProbe{g.probe[i] && exists, beam, units.DB(math.Inf(-1))}); g.probes[i].sent {
			probes, g.pending = append(probes, beam), true
		}
	}
	return probes
}

// Review leaves it to the agent to probe more when the filter is unsure.
func (*beamGuide) Review() {}

func (g *beamGuide) Aim(grid *pursuit.Grid) (r2.Vec, float64) {
	spot, focus := g.Guide.Aim(grid)
	switch {
	case grid.Index != g.Serving:
	case g.serve != strongest:
		spot = offset(grid, spot, g.serve)
	case g.best >= 0 && g.probes[g.best].beam.Route == grid.Index && g.Contacts[grid.Index].Steady > 0:
		spot = grid.Spot(g.probes[g.best].beam)
	}
	return spot, focus
}
