package link

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
)

// A window is cut so short that a link can't fade and recover between its three samples.
const (
	longestWindow = 32 * sim.Millisecond
	leastFrames   = 4    // from which a window saves work
	mostBeamSpans = 0.1  // beamwidths that the terminal crosses
	mostFresnel   = 0.75 // of the first Fresnel zone's widest radius, that it travels
	swayParts     = 16   // into which the quickest sway's period is cut at least
)

// window is a stretch of time in which a link's response follows a parabola through three samples.
// They lie on one side of a shadow's edges, where the field has kinks, and the middle one within
// a part of the tolerance of the line between the others.
type window struct {
	from, until sim.Time
	pointing    int  // the terminal's, as it was sampled
	stale       bool // its beam has changed, or an event has had the link evaluated
	points      int8 // frequencies; 0 where the link must be evaluated at each frame

	beamRate, doppler parabola
	gains             [3]parabola
}

// parabola is a polynomial in the time since a window's start.
type parabola [3]float64

func through(first, middle, last float64, span sim.Time) parabola {
	per := 1 / float64(span)
	return parabola{first, (4*middle - 3*first - last) * per, 2 * (first - 2*middle + last) * per * per}
}

func (p *parabola) at(t float64) float64 { return p[0] + t*(p[1]+t*p[2]) }

// sample is a link's response at one instant.
type sample struct {
	points            int8 // 1 or 3, or 0 for any other number
	zone              zone
	gains             [3]float64
	beamRate, doppler float64
}

// zone is how a link's rays pass the buildings.
type zone int8

const (
	inTheClear zone = iota
	nearAnEdge
	inShadow
)

func zoneOf(ray *phy.Path, wavelength float64) zone {
	switch {
	case ray.Departure != r3.Scale(-1, ray.Arrival):
		return inShadow
	case 4*math.Pi*ray.Length*ray.Amplitude < wavelength*(1-1e-9):
		return nearAnEdge
	}
	return inTheClear
}

// longestSpan returns the longest stretch for which a world's links may be interpolated, or 0 if they may not.
func longestSpan(w *world.World) sim.Time {
	if len(w.Terminals) < ManyTerminals || faintShare(w.Radio) == 0 || len(w.Plan.Blockers) > 0 {
		return 0
	}
	return w.SwayPeriod() / swayParts
}

// interpolate returns a link's response and its beam rate from its window, if that can give them.
func (s *Scratch) interpolate(l *Link, now sim.Time) (response evaluator.Response, beamRate float64, ok bool) {
	w := &l.window
	if w.stale || now > w.until || w.pointing != l.Terminal.Pointing() {
		s.openWindow(l, now)
	}
	if w.points == 0 {
		return response, 0, false
	}
	t, gains := float64(now-w.from), s.interpolated[:w.points]
	for i := range gains {
		gains[i] = w.gains[i].at(t)
	}
	return evaluator.Response{Gains: gains, Mean: meanOf(gains), DopplerSpread: max(0, w.doppler.at(t))}, max(0, w.beamRate.at(t)), true
}

func (s *Scratch) openWindow(l *Link, now sim.Time) {
	w, t := &l.window, l.Terminal
	restless := w.stale && now-w.from < leastFrames*s.Frame
	w.from, w.until, w.pointing, w.stale, w.points = now, now, t.Pointing(), false, 0
	span := min(longestWindow, s.longestSpan, min(s.Horizon, t.Horizon(now))-1-now)
	if restless || span < leastFrames*s.Frame || l.Route.Active || l.Config.Weights != nil {
		return
	}
	first := s.sample(l, &l.pair, l.Route, now)
	span = min(span, s.coherence(l, first.beamRate, now)) / s.Frame * s.Frame
	if w.until = now + leastFrames*s.Frame; first.points == 0 || span < leastFrames*s.Frame {
		return
	}
	r := s.Ahead().Routes[l.Route.Index]
	pair := &s.aheadTrials[r.Index]
	for last := s.sample(l, pair, r, now+span); span >= leastFrames*s.Frame; span /= 2 {
		middle := s.sample(l, pair, r, now+span/2)
		if w.fit(&first, &middle, &last, span, s.faint/2) {
			return
		}
		last = middle
	}
}

// coherence returns the time in which a link moves by only a small part of its beam and of its Fresnel zone.
func (s *Scratch) coherence(l *Link, beamRate float64, now sim.Time) sim.Time {
	speed, length := l.Terminal.Speed(now), 0.0
	for _, hop := range l.Route.Hops {
		speed = max(speed, hop.From.Speed(now))
	}
	speed = max(speed, l.Route.Last.Node.Speed(now))
	if paths := l.pair.Link.Paths; len(paths) > 0 {
		length = paths[0].Length
	}
	radius := math.Sqrt(s.World.Radio.Carrier.Wavelength()*length) / 2
	return sim.Seconds(1 / max(beamRate/mostBeamSpans, speed/(mostFresnel*radius+1e-9), 1))
}

func (s *Scratch) sample(l *Link, pair *world.BeamPair, r *world.Route, at sim.Time) (taken sample) {
	pair.Point(r, &l.Config, l.Terminal, at)
	response := s.evaluator.Evaluate(&pair.Station, &pair.Link)
	switch gains := response.Gains; len(gains) {
	case 1:
		taken.points, taken.gains = 1, [3]float64{gains[0], gains[0], gains[0]}
	case 3:
		taken.points, taken.gains = 3, [3]float64(gains)
	}
	wavelength := s.World.Radio.Carrier.Wavelength()
	for _, hop := range r.Hops {
		taken.zone = max(taken.zone, zoneOf(hop.Ray(at), wavelength))
	}
	for i := range pair.Link.Paths {
		taken.zone = max(taken.zone, zoneOf(&pair.Link.Paths[i], wavelength))
	}
	taken.beamRate, taken.doppler = l.Terminal.BeamRate(r.Last, at), response.DopplerSpread
	return taken
}

// fit sets the window to three samples over a span, if the middle one is within some share of the others' mean.
func (w *window) fit(first, middle, last *sample, span sim.Time, share float64) bool {
	if middle.points == 0 || last.points == 0 || first.zone != middle.zone || first.zone != last.zone {
		return false
	}
	if first.zone != inTheClear {
		share /= 4 // the edge that counts may change, with a kink that the beam's curvature hides
	}
	for i := range w.gains {
		a, b, c := first.gains[i], middle.gains[i], last.gains[i]
		if !(math.Abs(b-(a+c)/2) < share*min(a, b, c)) {
			return false
		}
		w.gains[i] = through(a, b, c, span)
	}
	w.beamRate, w.doppler = through(first.beamRate, middle.beamRate, last.beamRate, span), through(first.doppler, middle.doppler, last.doppler, span)
	w.until, w.points = w.from+span, max(first.points, middle.points, last.points)
	return true
}
