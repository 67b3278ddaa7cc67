package position

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// hoveringSite has a station, and surfaces in a row 120 m from it that face it.
func hoveringSite(surfaces int, drift units.Metres) (*policies.Site, []*pursuit.Grid) {
	array := antenna.Array{Columns: 128, Rows: 128, Spacing: 0.5}
	site := &policies.Site{Drones: []policies.Drone{{}}}
	for i := range 1 + surfaces {
		route := policies.Route{Pose: geo.Pose{Position: r3.Vec{X: 120, Z: -30}, Frame: geo.Facing(180*units.Degree, 0)}, Array: array, Codebook: antenna.NewCodebook(array, 2)}
		if i > 0 {
			route.Pose = geo.Pose{Position: r3.Vec{Y: 5 * float64(i-1)}, Frame: geo.Facing(0, 0)}
			route.Feed = site.Routes[0].Pose.Position
			route.Relayed, route.Hovers, route.Drift = true, true, mobility.Drift{Level: drift, Height: drift, Correlation: 10 * sim.Second}
		}
		site.Routes = append(site.Routes, route)
	}
	return site, pursuit.NewPolicy(site, func(*pursuit.Pursuer) pursuit.Guide { return nil })[0].Grids
}

// trueSpot is the beam that reaches a drone from a surface that is turned and moved, while its phases are for the planned pose.
func trueSpot(g *pursuit.Grid, station, drone, turn, offset r3.Vec) r2.Vec {
	route, turned := *g.Route, *g
	route.Pose = geo.Pose{Position: r3.Add(g.Pose.Position, offset), Frame: g.Pose.Turned(turn)}
	turned.Route = &route
	return r2.Add(turned.Project(drone).Spot, r2.Sub(turned.Project(station).Spot, g.Project(station).Spot))
}

// followSway flies a drone for some seconds under a surface, and returns the RMS of the filter's forecast in beamwidths and in its own deviations.
func followSway(wobble mobility.Wobble, seconds sim.Time) (s *sway, beamwidths, deviations float64) {
	site, grids := hoveringSite(1, 0.1)
	f := newFlight(1, options.Defaults[mobility.Navigation](), 0)
	f.surfaces = newSways(site)
	g, shake, steps := grids[1], wobble.NewShake(1, "ris"), float64(seconds*sim.Second/period)
	for range int(steps) {
		f.velocity = r3.Scale(0.3, r3.Sub(r3.Vec{X: 50}, f.position))
		f.fly(period)
		turn, _, _ := shake.At(f.Filter.now)
		spot, expected := trueSpot(g, site.Routes[0].Pose.Position, f.position, turn, r3.Vec{}), f.Estimate(g)
		if miss := r2.Sub(spot, expected.Spot); f.follows(g) {
			beamwidths += math.Pow(g.Beamwidths(miss), 2) / steps
			deviations += r2.Dot(miss, expected.Spread.Inverse().Times(miss)) / (2 * steps)
		}
		const angleNoise = 0.15
		noise, weight := f.draw(angleNoise, 0), 1/(angleNoise*angleNoise)
		f.Correct(g, &pursuit.Fit{At: f.Filter.now, Nominal: r2.Add(spot, r2.Vec{X: noise.X, Y: noise.Y}), Information: pursuit.Spread{XX: weight, YY: weight}}, period)
	}
	return f.surfaces[1], math.Sqrt(beamwidths), math.Sqrt(deviations)
}

func TestTheSwaysSizeAndPeriodAreEstimated(t *testing.T) {
	for _, seconds := range []float64{0.5, 1, 2.5, 5} {
		s, beamwidths, deviations := followSway(mobility.Wobble{Attitude: units.Degree, Period: sim.Seconds(seconds)}, 60)
		size := math.Sqrt(s.angle.variance()) / float64(units.Degree)
		t.Logf("1° and %g s are estimated as %.2f° and %.2f s; the forecast is out by %.2f beamwidths, or %.2f deviations", seconds, size, s.period(), beamwidths, deviations)
		if max(size, 1/size) > 1.6 || max(s.period()/seconds, seconds/s.period()) > 1.6 || beamwidths > 0.5 || deviations > 1.2 {
			t.Error("that is too far out")
		}
	}
	if s, _, _ := followSway(mobility.Wobble{}, 20); math.Sqrt(s.angle.variance()) > 0.15*float64(units.Degree) {
		t.Errorf("a still surface is taken to sway by %.2f°", math.Sqrt(s.angle.variance())/float64(units.Degree))
	}
}

// The gains are the lengths of the spot's gradients, which finite differences of the exact geometry give.
func TestPointingGainsAreTheGeometrys(t *testing.T) {
	site, grids := hoveringSite(1, 1.5)
	g, station, drone := grids[1], site.Routes[0].Pose.Position, r3.Vec{X: 40, Y: 15, Z: -20}
	f := newFilter(mobility.Navigation{}, 1, newSways(site))
	f.mean.setVector(atPosition, drone)
	const step = 1e-6
	var angle, drift r2.Vec
	grow := func(sum *r2.Vec, turn, offset r3.Vec) {
		moved := r2.Scale(1/step, r2.Sub(trueSpot(g, station, drone, turn, offset), g.Project(drone).Spot))
		*sum = r2.Vec{X: math.Hypot(sum.X, moved.X), Y: math.Hypot(sum.Y, moved.Y)}
	}
	for _, axis := range []r3.Vec{{X: step}, {Y: step}, {Z: step}} {
		grow(&angle, axis, r3.Vec{})
		grow(&drift, r3.Vec{}, r3.Scale(1.5, axis))
	}
	if got := f.gains(g, new(g.Project(drone))); r2.Norm(r2.Sub(got.angle, angle)) > 0.01 || r2.Norm(r2.Sub(got.drift, drift)) > 1e-4 {
		t.Errorf("got %+v, want %v and %v", got, angle, drift)
	}
}

func TestTheTransitionIsTheOscillatorsExponential(t *testing.T) {
	s := sway{frequency: 10}
	var want mat.Dense
	const span, damping = 0.07, 0.55
	want.Exp(mat.NewDense(2, 2, []float64{0, span, -100 * span, -2 * damping * 10 * span}))
	got := s.transition(span)
	if !mat.EqualApprox(mat.NewDense(2, 2, append(got[0][:], got[1][:]...)), &want, 1e-12) {
		t.Errorf("got %v, want %v", got, mat.Formatted(&want))
	}
}

func TestSurfacesComeAndGoWithoutDisturbingEachOther(t *testing.T) {
	site, grids := hoveringSite(3, 0.1)
	f := newFlight(1, options.Defaults[mobility.Navigation](), 0)
	f.surfaces = newSways(site)
	errors := []r2.Vec{{}, {X: 2}, {Y: -2}, {X: 1}}
	measure := func(span sim.Time, routes ...int) {
		for range span / period {
			f.fly(period)
			for _, route := range routes {
				spot := r2.Add(grids[route].Project(f.position).Spot, errors[route])
				f.Correct(grids[route], &pursuit.Fit{At: f.Filter.now, Nominal: spot, Information: pursuit.Spread{XX: 100, YY: 100}}, period)
			}
			last := routes[min(len(routes), mostSurfaces)-1]
			if miss := r2.Sub(f.Estimate(grids[last]).Spot, grids[last].Project(f.position).Spot); r2.Norm(r2.Sub(miss, errors[last])) > 0.3 {
				t.Fatalf("at %v route %d is expected %v from its planned beam", f.now, last, miss)
			}
		}
	}
	if measure(sim.Second, 1, 2, 3); !f.follows(grids[1]) || !f.follows(grids[2]) || f.follows(grids[3]) {
		t.Error("the first two surfaces should be followed, and the third not")
	}
	if measure(2*forgetAfter, 2); f.follows(grids[1]) || f.size != droneStates+surfaceStates {
		t.Errorf("%d states are left for one surface", f.size)
	}
	measure(sim.Second, 2, 3)
}
