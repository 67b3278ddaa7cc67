package gru

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/position"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// guide lets the network decide for one drone. The rules of position take
// over where it has not been asked: with no link, and just after a handoff.
type guide struct {
	*position.Guide
	*Policy
	network   network // nil in the twin
	step      Step
	spots     []r2.Vec
	chances   [Cells]float32
	ranks     [Cells]float32
	spread    pursuit.Spread // of the filter's estimate, at the step
	holdUntil sim.Time       // after the network's last handoff
}

// network gives the guides of one run their logits.
type network interface {
	// ask has the logits of a guide's step filled and charged for, and then the guide's conclude called.
	ask(g *guide)
}

// advised reports whether the last step holds for the serving route.
func (g *guide) advised() bool {
	return g.Connected() && g.step.Serving == g.Grids[g.Serving]
}

// Review takes the network's step.
func (g *guide) Review() {
	if !g.Connected() || g.Contacts[g.Serving].Assumed {
		g.step.Serving = nil
		return
	}
	step, grid := &g.step, g.Grids[g.Serving]
	step.Drone, step.At, step.NextAt, step.Serving = g.Drone, g.Now, max(g.Now, g.PeriodAt+g.Period), grid
	expected, stride := g.Expect(grid), grid.Stride(pursuit.NeighbourSpacing)
	step.Serve = Lattice{expected.SpotAt(g.Midway(grid, &expected)), stride}
	step.Probe = Lattice{expected.SpotAt(step.NextAt), stride}
	if g.network != nil {
		g.spread = expected.Spread
		g.describe(&expected)
		g.network.ask(g)
		return
	}
	g.gaussian(step.Logits[ServeLogits:], &step.Serve, step.Serve.Expected, expected.Spread)
	g.doubt()
	if g.Watch != nil {
		g.completeStep(&expected)
		g.Watch(step)
	}
}

// conclude ends a review once the network has answered.
func (g *guide) conclude() {
	if g.doubt(); g.Watch != nil {
		g.Watch(&g.step)
	}
}

// doubt asks for a second round of probes if the first was short and the best beam is unsure.
func (g *guide) doubt() {
	step, grid := &g.step, g.step.Serving
	if c := &g.Contacts[g.Serving]; c.Probes < min(g.TopK, grid.FullRound()) && g.unsure(step.Logits[ServeLogits:]) > position.SecondRoundMiss {
		c.Doubted = true
	}
}

// findRival picks the other route that promises most, and sets the times that a handoff to it would take.
func (g *guide) findRival() {
	const longestSearch = sim.Second
	step := &g.step
	step.Rival, step.Horizon, step.Interruption, step.RivalCost = g.Rival(max(step.Horizon, g.Period)), 3*g.Period, 0, 0
	if rival := step.Rival; rival != nil {
		interruption := g.Site.Interruption(g.Serving, rival.Index)
		search := rival.SearchProbes(g.Locate(rival).Spread) * g.Pace(rival).Seconds()
		step.Horizon += interruption + sim.Seconds(min(search, longestSearch.Seconds()))
		step.Interruption, step.RivalCost = float64(interruption)/float64(g.Period), g.ProbeCost(rival)
	}
}

// unsure returns the chance, by one head's logits, that the best beam is none
// of the likeliest 2 × 2. Which of those it is hardly matters.
func (g *guide) unsure(logits []float32) float64 {
	const operations = 8 * Cells
	g.Operations += operations
	chances := g.chances[:]
	nn.Softmax(chances, logits[:Cells])
	var best float32
	for corner := range Cells - side {
		if corner%side < side-1 {
			best = max(best, chances[corner]+chances[corner+1]+chances[corner+side]+chances[corner+side+1])
		}
	}
	return 1 - float64(best)
}

// rank returns the logits that put one head's beams in order: the filter's Gaussian, times the network's
// chances if there is one. The filter knows the place within a beam more finely, and for a later time.
func (g *guide) rank(head int, l *Lattice, centre r2.Vec, spread pursuit.Spread) []float32 {
	g.gaussian(g.ranks[:], l, centre, spread)
	if g.network != nil {
		g.Operations += Cells
		for cell := range g.ranks {
			g.ranks[cell] += g.step.Logits[head+cell]
		}
	}
	return g.ranks[:]
}

func (g *guide) likeliest(l *Lattice, logits []float32, count int) []r2.Vec {
	g.Operations += float64(Cells * count)
	return l.Likeliest(g.spots[:0], g.step.Serving, logits, count)
}

// Survey wants the rival if the network foretells a handoff. Where the rival could
// be the better route already, it also wants whatever the rules do: a network that
// is wrong about the map would otherwise never probe the route that shows it so.
func (g *guide) Survey() {
	step := &g.step
	// Where a probe outlasts a period, a search in vain starves the serving beam, and the network has not learned that.
	if g.network == nil || !g.advised() || step.RivalCost > policies.ProbeShare {
		g.Guide.Survey()
		return
	}
	if step.Rival != nil && g.Budget(step.Rival.Index) > g.Contacts[g.Serving].SNR+plainlyBetter {
		g.Guide.Survey()
	} else {
		g.NoteCuts()
		for route := range g.Contacts {
			g.Contacts[route].Wanted = g.Pays(route)
		}
		g.Contacts[g.Serving].Wanted = g.Improvable()
	}
	if step.Rival != nil && max(step.Logits[PrepareLogit], step.Logits[SwitchLogit]) > 0 {
		g.Contacts[step.Rival.Index].Wanted = true
	}
}

// plainlyBetter is the gap between two routes past which the rules act even if the network doesn't.
const plainlyBetter units.DB = 10

// Choose hands off when the network says so, or when another route measures plainly better.
// Just after a handoff of its own the network must be surer, which stops ping-pongs, and
// the rules wait, since that handoff may have been for a cut that they don't foresee.
func (g *guide) Choose() int {
	const (
		holdPeriods = 25
		surer       = 2.5 // logit
	)
	if g.network == nil || g.Contacts[g.Serving].Assumed || g.step.Rival != nil && g.Blind(g.step.Rival) {
		return g.Guide.Choose()
	}
	step, holding := &g.step, g.Now < g.holdUntil
	if logit := step.Logits[SwitchLogit]; g.advised() && step.Rival != nil && g.Contacts[step.Rival.Index].Locked && logit > 0 && (!holding || logit > surer) {
		g.holdUntil = g.Now + holdPeriods*g.Period
		return step.Rival.Index
	}
	if !holding {
		if route := g.Guide.Choose(); g.Balances(route) || g.Contacts[route].SNR > g.Contacts[g.Serving].SNR+plainlyBetter {
			return route
		}
	}
	return g.Serving
}

// Aim takes the network's likeliest beam, unless probes have come in since its step.
func (g *guide) Aim(grid *pursuit.Grid) (r2.Vec, float64) {
	spot, focus := g.Guide.Aim(grid)
	if step := &g.step; g.advised() && grid == step.Serving && step.At == g.Now {
		ranks := step.Logits[ServeLogits:]
		if g.network != nil {
			ranks = g.rank(ServeLogits, &step.Serve, step.Serve.Expected, g.spread)
		}
		if best := g.likeliest(&step.Serve, ranks, 1); len(best) > 0 {
			spot = best[0]
		}
	}
	return spot, focus
}

// Probes takes the network's likeliest beams of the serving route.
func (g *guide) Probes(probes []policies.Beam, grid *pursuit.Grid, expected *pursuit.Estimate) []policies.Beam {
	step := &g.step
	if !g.advised() || grid != step.Serving {
		return g.Guide.Probes(probes, grid, expected)
	}
	// The lattice follows what the filter has learned since the step, and the time that probes take.
	centre := expected.SpotAt(g.Now + sim.Time(min(g.TopK, fullRound)+1)*g.Pace(grid)/2)
	moved := nearest(r2.Sub(centre, step.Probe.Expected))
	centre = r2.Sub(centre, moved)
	ranks := g.rank(ProbeLogits, &step.Probe, centre, expected.Spread)
	spots := g.likeliest(&step.Probe, ranks, g.TopK)
	if len(spots) == fullRound && grid.FullRound() == fullRound && collinear(spots) {
		spots = offTheLine(g.likeliest(&step.Probe, ranks, side+1))
	}
	if g.network != nil {
		ranks = step.Logits[ProbeLogits:] // the network alone says how sure it is
	}
	if g.sure(grid, expected, ranks) {
		spots = position.MostInformative(spots, centre, expected.Spread)
	}
	for _, spot := range spots {
		if beam, exists := grid.Beam(r2.Add(spot, moved), expected.Focus); exists {
			probes = append(probes, beam)
		}
	}
	return probes
}

// fullRound is the fewest probes that fix both angles and the beam's strength.
const fullRound = 3

func collinear(spots []r2.Vec) bool {
	return r2.Cross(r2.Sub(spots[1], spots[0]), r2.Sub(spots[2], spots[0])) == 0
}

// offTheLine keeps the first two spots and the next that isn't in line with them, since a line of probes tells nothing of the angle across it.
func offTheLine(spots []r2.Vec) []r2.Vec {
	for _, spot := range spots[fullRound:] {
		if spots[2] = spot; !collinear(spots) {
			break
		}
	}
	return spots[:fullRound]
}

// sure reports whether one probe will do.
func (g *guide) sure(grid *pursuit.Grid, expected *pursuit.Estimate, logits []float32) bool {
	unchanged := g.network == nil || g.Contacts[grid.Index].Fit.At <= g.step.At
	return unchanged && g.MayProbeOnce(grid, expected) && g.unsure(logits) < g.ToleratedMiss(grid)
}
