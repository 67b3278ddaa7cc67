package world_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/internal/fixture"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

func TestEachListedChainAndEachFaceIsARoute(t *testing.T) {
	w := fixture.Plan("stations=[{name: x, position: [0, 0, 40]}, {name: y, position: [0, 5, 40], backhaul: x}]", `surfaces=[
		{name: a, position: [9, 0, 40]}, {name: b, position: [9, 9, 40], after: [a], stations: [y]}, {name: c, position: [0, 9, 40], after: [b], mode: star}]`).Infrastructure(1)
	var got []string
	for _, r := range w.Routes {
		if got = append(got, r.Name); len(r.Hops) != len(r.Surfaces) || r.Surface != nil && r.Hops[len(r.Hops)-1].To != r.Last.Node {
			t.Errorf("the hops of %s don't reach its surfaces", r.Name)
		}
	}
	want := "[x x>a x>c x>c:back x>y x>y>a x>y>b x>y>a>b x>y>c x>y>c:back x>y>b>c x>y>b>c:back x>y>a>b>c x>y>a>b>c:back]"
	if fmt.Sprint(got) != want {
		t.Errorf("the routes are %v, want %v", got, want)
	}
}

// A surface of area A passes on (A·√(cos θ₁·cos θ₂)/(4π·d₁·d₂))² of what isotropic antennas send (Özdogan, Björnson and Larsson, 2020).
func TestTheBudgetFollowsFriisAndThePlateFormula(t *testing.T) {
	const wavelength, noise, gains = 299792458 / 200e9, -73.975, 35.075 + 23.033
	plan := fixture.Plan()
	at := r3.Vec{X: 100, Z: 40}
	budgets := plan.Budgets(1, at)
	fixture.Near(t, "the direct SNR", float64(budgets[fixture.Direct].SNR), 20+gains+20*math.Log10(wavelength/(4*math.Pi*100))-noise, 0.005)

	area, first, second := 64*wavelength*64*wavelength, math.Hypot(90, 10), math.Hypot(10, 10)
	plate := 20*math.Log10(area/(4*math.Pi*first*second)) + 10*math.Log10(10/first*10/second*90/first)
	fixture.Near(t, "the SNR through the surface", float64(budgets[fixture.Relayed].SNR), 20+gains+plate-1-noise, 0.005)

	w := world.New(plan.World(), 1)
	for _, r := range w.Routes {
		b, terminal, budget := budgets[r.Index], w.Terminals[0], w.Budget(r, 1, 0)
		fixture.Near(t, "the SNR that policies are given", float64(budget.SNR(at, terminal.PeakGain, terminal.SNRPerGain(r.Station))), float64(b.SNR), 1e-9)
		items := b.Power + float64(b.TxGain+b.RxGain-b.Diffraction) - float64(b.Spreading+b.Gas+b.Rain+b.Fog) - b.Noise
		if r.Surface != nil {
			items += float64(b.SurfaceGain)
		}
		fixture.Near(t, "the items' sum", items, float64(b.SNR), 1e-9)
	}
}

func TestLookingAtAWorldChangesNothing(t *testing.T) {
	plan := fixture.Plan("surfaces.ris.mount=gimbal", "drones.scout.wobble={attitude: 1deg, position: 0.1m}",
		"drones.scout.mobility={model: random-waypoint, min: [50, -9, 30], max: [60, 0, 40]}").World()
	look := func(w *world.World, now sim.Time) string {
		r, terminal := w.Routes[fixture.Relayed], w.Terminals[0]
		return fmt.Sprint(*r.Feed(now), *r.Last.Attitude(now), terminal.Channel(r.Last.Node, now).Paths, terminal.PanelToward(r.Last.Node, now).Frame)
	}
	busy, random := world.New(plan, 3), sim.NewStream(1, "times")
	for range 50 {
		now := sim.Seconds(20 * random.Float64())
		if got, want := look(busy, now), look(world.New(plan, 3), now); got != want {
			t.Fatalf("at %v:\n%s\n%s", now, got, want)
		}
	}
}

func TestTheOpenCeilingIsNeverBelowTheTracedOne(t *testing.T) {
	plan := fixture.Plan("drones.scout.mobility={model: random-waypoint, min: [40, -30, 10], max: [90, 30, 60]}")
	plan.City = geo.NewCity([]geo.Building{{Rings: [][][2]float64{{{20, -4}, {30, -4}, {30, 4}, {20, 4}}}, Height: 38}})
	w := world.New(plan.World(), 1)
	terminal, met, shadowed := w.Terminals[0], 0, 0
	for now := sim.Time(0); now < 200*sim.Second; now += 50 * sim.Millisecond {
		for _, r := range w.Routes {
			switch share := r.Ceiling(terminal, now) / r.OpenCeiling(terminal, now); {
			case share > 1:
				t.Fatalf("at %v, route %d has %v times its open ceiling", now, r.Index, share)
			case share > 0.999:
				met++
			case share < 0.1:
				shadowed++
			}
		}
	}
	if met == 0 || shadowed == 0 {
		t.Errorf("the flight meets the ceiling %d times, and is shadowed %d times", met, shadowed)
	}
}

// A wall 1 m wide, halfway to a drone that passes at 10 m/s, hides it from 400 to 600 ms.
func TestSightEdgesComeAtTheirOwnTimes(t *testing.T) {
	plan := fixture.Plan("surfaces=[]", "drones.scout.mobility={model: path, points: [[100, -5, 40], [100, 5, 40]], speed: 10m/s}")
	plan.City = geo.NewCity([]geo.Building{{Rings: [][][2]float64{{{50, -0.5}, {51, -0.5}, {51, 0.5}, {50, 0.5}}}, Height: 60}})
	var kernel sim.Kernel
	var edges []float64
	w := world.New(plan.World(), 1)
	w.WatchTerminal(&kernel, w.Terminals[0], func(*world.Node, bool) { edges = append(edges, kernel.Now().Seconds()) })
	if kernel.RunUntil(sim.Second); len(edges) != 2 {
		t.Fatalf("edges at %v s", edges)
	}
	fixture.Near(t, "the first edge", edges[0], 0.4, 1e-6)
	fixture.Near(t, "the second", edges[1], 0.6, 1e-6)
}

func TestTheNavigationErrorIsGaussMarkov(t *testing.T) {
	terminal := world.New(fixture.Plan("drones.scout.navigation={level_error: 2m, correlation: 200ms}").World(), 1).Terminals[0]
	const fixes = 50_000
	var last, power, product float64
	for i := range sim.Time(fixes) {
		x := terminal.Fix(i*100*sim.Millisecond).X - 100
		last, power, product = x, power+x*x/fixes, product+x*last/fixes
	}
	fixture.Near(t, "the deviation", math.Sqrt(power), 2, 0.04)
	fixture.Near(t, "the correlation of one fix with the next", product/power, math.Exp(-0.5), 0.02)
}
