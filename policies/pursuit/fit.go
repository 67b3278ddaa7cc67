package pursuit

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Estimate is where a route's best beam is expected.
type Estimate struct {
	At         sim.Time
	Spot, Rate r2.Vec // the rate is for each second
	Spread     Spread
	Focus      float64 // metres, or 0 if the range is unknown
	// Guessed is the part of Spread that stands for a sway that no probe has measured.
	Guessed Spread
}

// SpotAt carries the spot on to another time.
func (e *Estimate) SpotAt(t sim.Time) r2.Vec {
	return r2.Add(e.Spot, r2.Scale((t-e.At).Seconds(), e.Rate))
}

// Fit is what some readings say of a beam's peak.
type Fit struct {
	At      sim.Time // their mean time
	Nominal r2.Vec   // where the peak was expected then
	// The log-likelihood of an offset d from there is Pull·d − dᵀ·Information·d/2.
	// Information is singular if the probes lay on one line.
	Information Spread
	Pull        r2.Vec
	Offset      r2.Vec   // the likeliest, within about a beamwidth
	Peak        units.DB // the SNR there
	// Shortfall is how far the readings lie under what was expected of them, and Surprise its square in variances.
	Shortfall units.DB
	Surprise  float64
}

const (
	// curvature makes a main lobe a parabola in dB: −curvature·(offset/beamwidth)².
	// 12 is right at half power; a sinc falls faster further out.
	curvature = 13
	// skirt is how far under the strongest reading that parabola holds.
	skirt = 11
	// greatestDrop is the most that a fit puts the peak over the strongest reading.
	greatestDrop = 5
	// misfit stands for the parabola's error and the panels' wobble.
	misfit = 0.7

	// skirtBlur adds a variance that grows with the square of a reading's loss: the skirt is steep, and the sidelobes have nulls.
	skirtBlur = 0.06
	// levelDoubt is the standard deviation of the smoothed level, as a forecast of the peak.
	levelDoubt = 0.8

	fitOperations = 40 // for each probe
)

// sample is one probe of a round, placed against where the peak was expected at its time.
type sample struct {
	at    r2.Vec
	snr   float64
	heard bool
}

// gather appends a round's probes of one route, and returns the mean time of those that were heard, if any were.
func gather(samples []sample, g *Grid, expected *Estimate, probes []policies.Beam, seen *policies.Observation) ([]sample, sim.Time, bool) {
	var age, count sim.Time
	heard := seen.Heard
	for _, probe := range probes {
		reading := policies.Reading{At: seen.Now, SNR: silence}
		if len(heard) > 0 && heard[0].Beam == probe {
			reading, heard = heard[0], heard[1:]
		}
		if probe.Route != g.Index {
			continue
		}
		samples = append(samples, sample{r2.Sub(g.Spot(probe), expected.SpotAt(reading.At)), float64(reading.SNR), reading.SNR != silence})
		if reading.SNR != silence {
			age, count = age+seen.Now-reading.At, count+1
		}
	}
	return samples, seen.Now - age/max(1, count), count > 0
}

// fitParabola fits the main lobe by least squares. A probe that went unheard
// counts as lying on the skirt. Less than a full round can't tell a weak beam
// from a missed one, and so takes the peak to be at the contact's level.
func (fit *Fit) fitParabola(g *Grid, c *Contact, samples []sample, variance, floor float64) {
	top := math.Inf(-1)
	for _, s := range samples {
		top = max(top, s.snr)
	}
	bend := r2.Vec{X: curvature / (g.Width.X * g.Width.X), Y: curvature / (g.Width.Y * g.Width.Y)}
	drop := func(offset r2.Vec) float64 { return bend.X*offset.X*offset.X + bend.Y*offset.Y*offset.Y }

	// reading + drop(a) = constant + 2·bend·a·d is linear in the offset d, for a probe at a.
	var sums lineSums
	for _, s := range samples {
		snr, weight := s.snr, 1.0
		if !s.heard {
			snr, weight = min(floor, top), 0.1
		}
		if snr < top-skirt {
			snr, weight = top-skirt, 0.1
		}
		sums.add(r2.Vec{X: 2 * bend.X * s.at.X, Y: 2 * bend.Y * s.at.Y}, snr+drop(s.at), weight)
	}
	x, y, spread := r2.Scale(1/sums.weight, sums.x), sums.y/sums.weight, c.Expected.Spread
	level := float64(c.Level) - bend.X*spread.XX - bend.Y*spread.YY
	fit.Shortfall = units.DB(level - y)
	fit.Surprise = (level - y) * (level - y) / (variance/sums.weight + levelDoubt*levelDoubt + r2.Dot(x, spread.Times(x)))
	prior := g.Round(1)
	if len(samples) < g.FullRound() {
		sums.add(r2.Vec{}, level, variance/(levelDoubt*levelDoubt))
		prior = spread.Plus(g.Round(0.02))
	}
	fit.Information, fit.Pull = sums.slope(variance)
	fit.Offset = fit.Information.Plus(prior.Inverse()).Inverse().Times(fit.Pull)
	fit.Peak = units.DB(min(top+greatestDrop, y-r2.Dot(x, fit.Offset)+drop(fit.Offset)))
}

// fitRound sets a contact's Fit from a round of probes, and reports whether any of its own was heard.
func (p *Pursuer) fitRound(g *Grid, seen *policies.Observation) bool {
	c := &p.Contacts[g.Index]
	samples, at, heard := gather(p.samples[:0], g, &c.Expected, p.probes, seen)
	if p.samples = samples; !heard {
		return false
	}
	c.Fit = Fit{At: at, Nominal: c.Expected.SpotAt(at)}
	variance, floor := float64(p.Site.ProbeNoise*p.Site.ProbeNoise)+misfit*misfit, float64(p.Site.Floor)
	if g.Coarse() {
		c.Fit.fitCoarse(g, samples, variance, floor)
		c.Fit.Shortfall = c.Level - c.Fit.Peak
		p.Operations += float64(coarseOperations * len(samples))
	} else {
		c.Fit.fitParabola(g, c, samples, variance, floor)
		p.Operations += float64(fitOperations * len(samples))
	}
	return true
}

// lineSums gathers a weighted regression of y on a constant and two coordinates.
type lineSums struct {
	weight, y float64
	x, xy     r2.Vec
	xx        Spread
}

func (s *lineSums) add(x r2.Vec, y, weight float64) {
	s.weight, s.y = s.weight+weight, s.y+weight*y
	s.x, s.xy = r2.Add(s.x, r2.Scale(weight, x)), r2.Add(s.xy, r2.Scale(weight*y, x))
	s.xx = s.xx.Plus(outer(x, weight))
}

// slope returns the normal equations of the two slopes, with the constant eliminated.
func (s *lineSums) slope(variance float64) (information Spread, pull r2.Vec) {
	mean := r2.Scale(1/s.weight, s.x)
	information = Spread{
		(s.xx.XX - mean.X*s.x.X) / variance, (s.xx.XY - mean.X*s.x.Y) / variance, (s.xx.YY - mean.Y*s.x.Y) / variance,
	}
	return information, r2.Scale(1/variance, r2.Sub(s.xy, r2.Scale(s.y, mean)))
}
