package position

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// A hovering surface's pointing error has three pairs of states, each for the columns and then the rows.
const (
	atAngle       = 0 // the sway, in radians
	atRate        = 2 // and its rate
	atDrift       = 4 // in standard deviations of the navigation error
	surfaceStates = 6

	// mostSurfaces is enough for the serving route and its rival. Further ones are followed by their readings alone.
	mostSurfaces = 2
	// forgetAfter is how long a surface's states are kept with no probe of it.
	forgetAfter = sim.Second

	// driftSmoothness lengthens the stated correlation of a drift, which is smooth where a Gauss-Markov process is rough.
	driftSmoothness = 10

	gainOperations = 120
)

// followedRoute is a route whose pointing error is in the filter.
type followedRoute struct {
	grid       *pursuit.Grid
	measuredAt sim.Time
}

func (f *Filter) followedCount() int { return (f.size - droneStates) / surfaceStates }

// placeOf returns where a route's states start, or 0 if the filter has none for it.
func (f *Filter) placeOf(g *pursuit.Grid) int {
	for slot := range f.followedCount() {
		if f.followed[slot].grid == g {
			return droneStates + slot*surfaceStates
		}
	}
	return 0
}

// follows reports whether the filter knows all that sets a route's beam.
func (f *Filter) follows(g *pursuit.Grid) bool { return !g.Hovers || f.placeOf(g) > 0 }

// admit gives a route that has just been measured its states, and reports false if there is no room.
func (f *Filter) admit(g *pursuit.Grid) bool {
	if !f.follows(g) {
		if f.followedCount() == mostSurfaces {
			return false
		}
		f.followed[f.followedCount()].grid = g
		angle, rate := f.surfaces[g.Index].variances()
		for _, variance := range [surfaceStates]float64{angle, angle, rate, rate, 1, 1} {
			f.add(variance)
		}
	}
	f.followed[(f.placeOf(g)-droneStates)/surfaceStates].measuredAt = f.now
	return true
}

func (f *Filter) advancePointing(span float64) {
	for slot := f.followedCount() - 1; slot >= 0; slot-- {
		at, route := droneStates+slot*surfaceStates, &f.followed[slot]
		if f.now+sim.Seconds(span)-route.measuredAt > forgetAfter {
			f.remove(at, surfaceStates)
			copy(f.followed[slot:], f.followed[slot+1:])
			continue
		}
		f.Operations += float64(16*f.size + 150)
		s := f.surfaces[route.grid.Index]
		move := s.transition(span)
		angle, rate := s.variances()
		// The noise is what keeps the variances steady.
		carried := func(i, j int) float64 { return move[i][0]*move[j][0]*angle + move[i][1]*move[j][1]*rate }
		memory := math.Exp(-span / (driftSmoothness * route.grid.Drift.Correlation.Seconds()))
		for axis := range 2 {
			a, r, c := at+atAngle+axis, at+atRate+axis, &f.covariance
			f.transform(a, r, move)
			c[a][a], c[r][r] = c[a][a]+angle-carried(0, 0), c[r][r]+rate-carried(1, 1)
			c[a][r] -= carried(0, 1)
			c[r][a] = c[a][r]
			f.decay(at+atDrift+axis, memory, 1)
		}
	}
}

// pointingGains is how many columns and rows a route's best beam moves for a unit of its pointing states.
type pointingGains struct{ angle, drift r2.Vec }

// gains allows for both legs: a surface that turns or strays meets the station's ray
// at a wrong angle too, and the errors of the two direction cosines add.
func (f *Filter) gains(g *pursuit.Grid, seen *pursuit.Projection) pointingGains {
	f.Operations += gainOperations
	both, _ := geo.Bearing(g.Pose.Position, f.Position(0))
	var fed pursuit.Projection // a flying station has one leg
	if g.Relayed {
		in, _ := geo.Bearing(g.Pose.Position, g.Feed)
		both, fed = r3.Add(in, both), g.Project(g.Feed)
	}
	deviation := func(along r3.Vec) float64 {
		level, height := float64(g.Drift.Level), float64(g.Drift.Height)
		return geo.Length(r3.Vec{X: level * along.X, Y: level * along.Y, Z: height * along.Z})
	}
	perCosine := g.PerCosine()
	return pointingGains{
		angle: r2.Vec{X: perCosine.X * geo.Length(r3.Cross(g.Pose.Across, both)), Y: perCosine.Y * geo.Length(r3.Cross(g.Pose.Up, both))},
		drift: r2.Vec{X: deviation(r3.Add(seen.AlongX, fed.AlongX)), Y: deviation(r3.Add(seen.AlongY, fed.AlongY))},
	}
}

// fill sets the pointing states' part in the gradient of a spot's component, as it was some seconds ago.
func (p *pointingGains) fill(gradient *state, at int, component r2.Vec, age float64) {
	x, y := component.X*p.angle.X, component.Y*p.angle.Y
	copy(gradient[at:], []float64{x, y, -age * x, -age * y, component.X * p.drift.X, component.Y * p.drift.Y})
}

// addPointing adds a hovering surface's error to an estimate that was made for its planned pose.
func (f *Filter) addPointing(e *pursuit.Estimate, g *pursuit.Grid, seen *pursuit.Projection) {
	gains, at := f.gains(g, seen), f.placeOf(g)
	if at == 0 {
		angle, _ := f.surfaces[g.Index].variances()
		e.Guessed = pursuit.Spread{XX: angle * gains.angle.X * gains.angle.X, YY: angle * gains.angle.Y * gains.angle.Y}
		e.Spread.XX += angle*gains.angle.X*gains.angle.X + gains.drift.X*gains.drift.X
		e.Spread.YY += angle*gains.angle.Y*gains.angle.Y + gains.drift.Y*gains.drift.Y
		return
	}
	const operations = 80
	f.Operations += operations
	shift := func(s *state) r2.Vec {
		return r2.Vec{
			X: gains.angle.X*s[at+atAngle] + gains.drift.X*s[at+atDrift],
			Y: gains.angle.Y*s[at+atAngle+1] + gains.drift.Y*s[at+atDrift+1],
		}
	}
	e.Spot = r2.Add(e.Spot, shift(&f.mean))
	e.Rate = r2.Add(e.Rate, r2.Vec{X: gains.angle.X * f.mean[at+atRate], Y: gains.angle.Y * f.mean[at+atRate+1]})
	// covariances returns those of one axis's pointing error with the position's spot, and with the pointing error.
	covariances := func(axis int, angleGain, driftGain float64) (withPosition, withPointing r2.Vec) {
		angle, drift := &f.covariance[at+atAngle+axis], &f.covariance[at+atDrift+axis]
		position := r3.Add(r3.Scale(angleGain, angle.vector(atPosition)), r3.Scale(driftGain, drift.vector(atPosition)))
		return seen.Shift(position), r2.Add(r2.Scale(angleGain, shift(angle)), r2.Scale(driftGain, shift(drift)))
	}
	crossX, ownX := covariances(0, gains.angle.X, gains.drift.X)
	crossY, ownY := covariances(1, gains.angle.Y, gains.drift.Y)
	e.Spread = e.Spread.Plus(pursuit.Spread{XX: 2*crossX.X + ownX.X, XY: crossX.Y + crossY.X + ownX.Y, YY: 2*crossY.Y + ownY.Y})
}

// learnSway tells a surface's estimator what the filter now holds of it.
func (f *Filter) learnSway(g *pursuit.Grid, period sim.Time) {
	const operations = 60
	f.Operations += operations
	at := f.placeOf(g)
	for axis := range 2 {
		angle, rate := at+atAngle+axis, at+atRate+axis
		f.surfaces[g.Index].learn(f.mean[angle], f.mean[rate], f.covariance[angle][angle], f.covariance[rate][rate], period.Seconds()/2)
	}
}
