package position

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
)

// Filter is an extended Kalman filter on a drone's position, velocity and
// navigation error. Reports give position plus error; probed angles give
// position alone, and so reveal the error, which then helps on other routes.
// While it follows a hovering surface it also holds that surface's pointing error.
//
// Flight is taken as nearly straight, with a sharp turn now and then. Each
// measurement is taken in both ways, and the results are merged by their odds
// (the first-order pseudo-Bayesian filter of Ackerson and Fu, 1970).
type Filter struct {
	navigation mobility.Navigation
	agility    float64 // m²/s³
	now        sim.Time
	reportAt   sim.Time
	belief
	surfaces []*sway // by route, shared by all drones; nil where a panel is still
	followed [mostSurfaces]followedRoute
	// Operations counts its work, for the caller to collect.
	Operations float64
	// Surprise is the last measurement's squared innovation, in variances.
	Surprise float64
}

const (
	turnRate  = 0.5 // turns a second
	turnSpeed = 8.0 // m/s: the deviation of the level velocity after one, each way
	turnClimb = 3.0 // and of the vertical one
	// reportNoise stands for the drone's wobble, and keeps a perfect report from making the filter singular.
	reportNoise = 0.04
)

// newFilter returns a filter for a drone whose velocity otherwise wanders by drift m/s in a second.
func newFilter(navigation mobility.Navigation, drift float64, surfaces []*sway) *Filter {
	return &Filter{navigation: navigation, agility: drift * drift, reportAt: -1, belief: belief{size: droneStates}, surfaces: surfaces}
}

// Position returns where the drone is expected some time from now.
func (f *Filter) Position(ahead sim.Time) r3.Vec {
	return r3.Add(f.mean.vector(atPosition), r3.Scale(ahead.Seconds(), f.Velocity()))
}

// Velocity returns the drone's expected velocity.
func (f *Filter) Velocity() r3.Vec { return f.mean.vector(atVelocity) }

func (f *Filter) mistakeVariance(axis int) float64 {
	deviation := float64(f.navigation.Level)
	if axis == 2 {
		deviation = float64(f.navigation.Height)
	}
	return deviation * deviation
}

func turnVariance(axis int) float64 {
	if axis == 2 {
		return turnClimb * turnClimb
	}
	return turnSpeed * turnSpeed
}

// Observe brings the filter up to now, and takes in a report if it is new.
func (f *Filter) Observe(now sim.Time, report policies.Report) {
	if f.reportAt < 0 {
		f.start(report)
	}
	f.advance((now - f.now).Seconds())
	if f.now = now; report.At == f.reportAt {
		return
	}
	f.driftMistake(report.At - f.reportAt)
	age := (now - report.At).Seconds()
	var rows [3]measurement
	for axis, value := range [...]float64{report.Position.X, report.Position.Y, report.Position.Z} {
		row := &rows[axis]
		row.gradient[atPosition+axis], row.gradient[atVelocity+axis], row.gradient[atMistake+axis] = 1/reportNoise, -age/reportNoise, 1/reportNoise
		row.miss = value/reportNoise - f.dot(&row.gradient, &f.mean)
	}
	f.absorb(rows[:], age+(report.At-f.reportAt).Seconds()/2)
	f.reportAt = report.At
}

func (f *Filter) start(report policies.Report) {
	f.now, f.reportAt = report.At, report.At
	f.mean.setVector(atPosition, report.Position)
	for axis := range 3 {
		position, mistake, variance := atPosition+axis, atMistake+axis, f.mistakeVariance(axis)
		f.covariance[position][position], f.covariance[mistake][mistake] = variance+reportNoise*reportNoise, variance
		f.covariance[position][mistake], f.covariance[mistake][position] = -variance, -variance
		f.covariance[atVelocity+axis][atVelocity+axis] = turnVariance(axis)
	}
}

func (f *Filter) advance(span float64) {
	if span == 0 {
		return
	}
	f.Operations += float64(12*f.size + 140)
	c := &f.covariance
	for axis := range 3 {
		position, velocity := atPosition+axis, atVelocity+axis
		f.mean[position] += span * f.mean[velocity]
		for i := range f.size {
			c[position][i] += span * c[velocity][i]
		}
		for i := range f.size {
			c[i][position] += span * c[i][velocity]
		}
	}
	for axis := range 3 {
		f.loosen(axis, axis, f.agility*span, span)
	}
	f.advancePointing(span)
}

// loosen allows for a change of velocity, of that covariance between two axes, at any time in the last span.
func (b *belief) loosen(i, j int, covariance, span float64) {
	b.covariance[atPosition+i][atPosition+j] += covariance * span * span / 3
	b.covariance[atPosition+i][atVelocity+j] += covariance * span / 2
	b.covariance[atVelocity+i][atPosition+j] += covariance * span / 2
	b.covariance[atVelocity+i][atVelocity+j] += covariance
}

// driftMistake moves the navigation error on from one report to the next.
func (f *Filter) driftMistake(span sim.Time) {
	memory := math.Exp(-span.Seconds() / f.navigation.Correlation.Seconds())
	for axis := range 3 {
		f.decay(atMistake+axis, memory, f.mistakeVariance(axis))
	}
}

// Turn allows for a turn within the last span.
func (f *Filter) Turn(span sim.Time) { f.turn(span.Seconds()) }

// turn takes the old velocity's loss for one more doubt, since the measurements may already have told of the new one.
func (b *belief) turn(span float64) {
	for i := range 3 {
		b.loosen(i, i, turnVariance(i), span)
		for j := range 3 {
			b.loosen(i, j, b.mean[atVelocity+i]*b.mean[atVelocity+j], span)
		}
	}
}

// Estimate returns where a route's beam is expected now.
func (f *Filter) Estimate(g *pursuit.Grid) pursuit.Estimate {
	f.Operations += 2 * pursuit.ProjectOperations
	seen := g.Project(f.Position(0))
	e := pursuit.Estimate{
		At: f.now, Spot: seen.Spot, Rate: seen.Shift(r3.Sub(f.Velocity(), g.Carried(f.Position(0)))), Focus: seen.Distance,
		Spread: pursuit.Spread{
			XX: f.positionCovariance(seen.AlongX, seen.AlongX), XY: f.positionCovariance(seen.AlongX, seen.AlongY), YY: f.positionCovariance(seen.AlongY, seen.AlongY),
		},
	}
	if g.Hovers {
		f.addPointing(&e, g, &seen)
	}
	return e
}

// positionCovariance returns the covariance of the position's components along two vectors.
func (b *belief) positionCovariance(u, v r3.Vec) float64 {
	c := &b.covariance
	return u.X*r3.Dot(c[0].vector(atPosition), v) + u.Y*r3.Dot(c[1].vector(atPosition), v) + u.Z*r3.Dot(c[2].vector(atPosition), v)
}

// Correct takes in the fit of a main lobe. A turn that it reveals lies within the last period.
func (f *Filter) Correct(g *pursuit.Grid, fit *pursuit.Fit, period sim.Time) {
	age := f.now - fit.At
	then := f.Position(-age)
	seen := g.Project(r3.Add(then, r3.Scale(age.Seconds(), g.Carried(then)))) // as the panel then stood
	var pointing pointingGains
	if g.Hovers {
		if !f.admit(g) {
			return
		}
		pointing = f.gains(g, &seen)
	}
	var rows [2]measurement
	used := rows[:0]
	// Each column of the information's Cholesky factor is one measurement with noise of variance 1.
	add := func(x, y, value float64) {
		used = used[:len(used)+1]
		row := &used[len(used)-1]
		row.miss = value + x*(fit.Nominal.X-seen.Spot.X) + y*(fit.Nominal.Y-seen.Spot.Y)
		if g.Hovers {
			pointing.fill(&row.gradient, f.placeOf(g), r2.Vec{X: x, Y: y}, age.Seconds())
			row.miss -= f.dot(&row.gradient, &f.mean)
		}
		gradient := r3.Add(r3.Scale(x, seen.AlongX), r3.Scale(y, seen.AlongY))
		row.gradient.setVector(atPosition, gradient)
		row.gradient.setVector(atVelocity, r3.Scale(-age.Seconds(), gradient))
	}
	const negligible = 1e-3
	information, pull := fit.Information, fit.Pull
	if information.XX > negligible {
		root := math.Sqrt(information.XX)
		add(root, information.XY/root, pull.X/root)
		pull.Y -= information.XY / information.XX * pull.X
		information.YY -= information.XY * information.XY / information.XX
	}
	if information.YY > negligible {
		root := math.Sqrt(information.YY)
		add(0, root, pull.Y/root)
	}
	f.absorb(used, age.Seconds()+2*period.Seconds())
	if g.Hovers {
		f.learnSway(g, period)
	}
}

// absorb takes in measurements made together, which may tell of a turn within the last span.
func (f *Filter) absorb(rows []measurement, span float64) {
	turned := f.belief
	var straight float64
	f.Surprise, straight = f.update(rows)
	f.Operations += f.updateOperations(len(rows))
	const unremarkable = 2 // a χ² under which a turn's odds are negligible
	if f.Surprise < unremarkable {
		return
	}
	turned.turn(span)
	_, bent := turned.update(rows)
	f.merge(&turned, 1/(1+math.Exp(straight-bent)/min(0.5, turnRate*span)))
	f.Operations += f.updateOperations(len(rows)) + f.mergeOperations()
}
