package world

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
)

// BeamConfig is a beam as a route's panels hold it. Equal ones set the same phases.
type BeamConfig struct {
	Outgoing, Incident antenna.Steering // of the last panel
	// Weights, unless nil, are a surface's elements' in place of the steering. Version tells their contents apart.
	Weights *[]complex64
	Version int
	Chain   *ChainPattern // nil unless the route has several surfaces
}

// ChainPattern is the patterns of a chain's surfaces before its last. It never changes.
type ChainPattern [MaxChain - 1]Passing

// Passing is the pattern with which a surface sends one node's wave on to the next, by their planned poses.
type Passing struct {
	face               int
	incident, outgoing antenna.Steering
}

// Configure sets c to the phases that a controller would set now for a beam of the route's codebooks.
func (r *Route) Configure(c *BeamConfig, level, index int, focus float64, now sim.Time) {
	if *c = (BeamConfig{}); r.Surface != nil {
		c.Incident, c.Chain = r.Last.toward(r.Feeder(), now), r.ChainPattern(now)
	}
	r.Resteer(c, level, index, focus)
}

// Resteer changes such phases to those of another beam of the same route, at the same instant.
func (r *Route) Resteer(c *BeamConfig, level, index int, focus float64) {
	c.Outgoing = r.Last.Codebooks[level].Steering(index)
	c.Outgoing.Focus = r.Last.FocusRing(focus)
}

// ChainPattern returns what a controller would set now on the surfaces before the route's last, if there are any.
func (r *Route) ChainPattern(now sim.Time) *ChainPattern {
	if len(r.Surfaces) < 2 {
		return nil
	}
	return r.passings(now)
}

func (r *Route) passings(now sim.Time) *ChainPattern {
	var pattern ChainPattern
	for i, s := range r.Surfaces[:len(r.Surfaces)-1] {
		next, face := r.Hops[i+1].To, 0
		if len(s.Panels) > 1 && r3.Dot(r3.Sub(next.State(now).Planned, s.State(now).Planned), s.Panels[0].Facing(now).Normal) < 0 {
			face = 1
		}
		pattern[i] = Passing{face, s.Panels[face].toward(r.Hops[i].From, now), s.Panels[face].toward(next, now)}
	}
	if r.chain == nil || *r.chain != pattern {
		r.chain = new(pattern)
	}
	return r.chain
}

// RoundPhases appends the weights that the route's last surface makes of a phase for each element.
func (r *Route) RoundPhases(dst []complex64, phases []float64) []complex64 {
	return r.Surface.ris.Round(dst, phases)
}

// NearestBeam returns the narrowest beam that best fits a ray. A surface sends the
// station's wave on, so what it mistakes about that wave shifts its beams.
func (r *Route) NearestBeam(ray *phy.Path, now sim.Time) int {
	frame := r.Last.Attitude(now)
	u, v, _ := frame.Cosines(ray.Departure)
	if r.Surface != nil {
		trueU, trueV, _ := frame.Cosines(r.Feed(now).Arrival)
		believed := r.Last.toward(r.Feeder(), now)
		u, v = u+trueU-believed.U, v+trueV-believed.V
	}
	return r.Last.Codebooks[0].Nearest(u, v)
}

// BeamPair is a route's panels and a terminal's, pointed at each other: what an evaluator takes.
type BeamPair struct {
	Station antenna.PhasedArray
	Link    evaluator.Link
	surface antenna.RIS
	before  []evaluator.Bounce
}

// NewBeamPair returns the route's panels, to be pointed.
func (r *Route) NewBeamPair() BeamPair {
	p := BeamPair{Station: r.station}
	for _, s := range r.Surfaces {
		if s == r.Surface {
			p.surface = s.ris
		} else {
			p.before = append(p.before, evaluator.Bounce{RIS: new(s.ris)})
		}
	}
	return p
}

// Point sets the pair up for a beam of its route, and the terminal's panel that faces that route.
func (p *BeamPair) Point(r *Route, config *BeamConfig, t *Terminal, now sim.Time) {
	p.PointAt(r, config, t, t.PanelToward(r.Last.Node, now), now)
}

// PointAt is Point for any panel of the terminal's, such as one that faces another cell.
func (p *BeamPair) PointAt(r *Route, config *BeamConfig, t *Terminal, panel *antenna.PhasedArray, now sim.Time) {
	rays := t.viewOf(r.Last.Node, now)
	p.Link.Paths, p.Link.Scatter, p.Link.Drone, p.Link.Feed, p.Link.RIS = rays.paths, rays.scatter, panel, nil, nil
	p.Link.Before = nil
	switch {
	case p.Link.Rays() == 0:
	case r.Surface != nil:
		if !p.passOn(r, config, now) {
			p.Link.Paths, p.Link.Scatter = nil, nil
		}
	case r.Precoded:
		strongest := p.Link.Strongest()
		p.SteerAlong(r, &strongest, now)
	case r.unsteady:
		p.Steer(r, config.Outgoing, now)
	default:
		p.Station.Steering = config.Outgoing
	}
}

// passOn sets up the station and the surfaces of a route that has any, and reports whether every hop has a ray.
func (p *BeamPair) passOn(r *Route, config *BeamConfig, now sim.Time) bool {
	for _, hop := range r.Hops {
		if hop.Ray(now).Amplitude == 0 {
			return false
		}
	}
	p.SteerAlong(r, &r.Hops[0].ray[0], now)
	p.Link.Before = p.before
	for i := range p.Link.Before {
		bounce, set := &p.Link.Before[i], &config.Chain[i]
		bounce.Feed = &r.Hops[i].ray[0]
		bounce.RIS.Frame, bounce.RIS.Steering, bounce.RIS.Incident = *r.Surfaces[i].Panels[set.face].Attitude(now), set.outgoing, set.incident
	}
	p.surface.Frame, p.surface.Steering, p.surface.Incident = *r.Last.Attitude(now), config.Outgoing, config.Incident
	p.Link.Feed, p.Link.RIS, p.surface.Weights = &r.Hops[len(p.before)].ray[0], &p.surface, nil
	if config.Weights != nil {
		p.surface.Weights = *config.Weights
	}
	return true
}

// Steer gives the station's panel a beam, in its present attitude.
func (p *BeamPair) Steer(r *Route, beam antenna.Steering, now sim.Time) {
	if p.Station.Steering = beam; r.unsteady {
		p.Station.Frame = *r.Station.Panels[0].Attitude(now)
	}
}

// SteerAlong points the station's panel exactly along a ray.
func (p *BeamPair) SteerAlong(r *Route, ray *phy.Path, now sim.Time) {
	p.Steer(r, antenna.Steering{Focus: ray.Range}, now)
	p.Station.U, p.Station.V, _ = p.Station.Cosines(ray.Departure)
}

// FeedRate returns the direction cosines a second by which the feed of the route's last surface moves on it, as planned.
func (r *Route) FeedRate(now sim.Time) r2.Vec {
	if r.Surface == nil {
		return r2.Vec{}
	}
	feeder := r.Feeder()
	speed, distance := r.Last.sweep(feeder.State(now).Planned, feeder.Leg(now).Velocity, now)
	return r2.Scale(1/max(distance, 1e-3), speed)
}
