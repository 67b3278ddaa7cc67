package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Search finds best beams by their mean gain over the band, other cells apart.
type Search struct {
	*link.Scratch
	surelyUsable float64 // an SNR that is above QOut, however closely it is evaluated
	rays         []phy.Path
}

// NewSearch returns a search that works in a scratch space.
func NewSearch(s *link.Scratch) *Search {
	return &Search{Scratch: s, surelyUsable: s.QOut * (2 * s.World.Radio.Tolerance).Ratio()}
}

const (
	leadCount  = 4    // rays whose beams are tried
	remembered = 16   // beams that a search won't try twice
	leadRange  = 0.01 // a ray this far below the strongest changes no choice
	climbRange = 10   // the most that climbing is taken to gain over the strongest rays' beams
)

// BestBeam returns a route's best beam for a terminal now, with its SNR as a
// ratio. With one ray that is the nearest beam. With more it climbs from the
// best of those nearest the strongest rays.
func (s *Search) BestBeam(t *world.Terminal, r *world.Route, now sim.Time) (best policies.Beam, snr float64) {
	return s.goodBeam(t, r, math.Inf(1), now)
}

// goodBeam is BestBeam, but content with the first beam whose SNR is enough, and quick to give up far below that.
func (s *Search) goodBeam(t *world.Terminal, r *world.Route, enough float64, now sim.Time) (best policies.Beam, snr float64) {
	best.Route = r.Index
	gain, enoughGain := 0.0, enough/t.SNRPerGain(r.Station)
	tried := make([]policies.Beam, 0, remembered)
	try := func(beam policies.Beam) bool {
		if gain >= enoughGain || slices.Contains(tried, beam) {
			return false
		}
		if len(tried) < remembered {
			tried = append(tried, beam)
		}
		config := link.ConfigOf(r, beam, now)
		other := s.TrialGain(t, r, &config, now)
		better := other > gain
		if better {
			best, gain = beam, other
		}
		return better
	}
	if r.Precoded {
		try(best)
		return best, gain * t.SNRPerGain(r.Station)
	}
	leads, count := s.leadingRays(t, r, now)
	for _, ray := range leads[:count] {
		try(policies.Beam{Route: r.Index, Index: r.NearestBeam(ray, now), Focus: ray.Range})
	}
	codebook, hopeless := &r.Last.Codebooks[0], gain == 0 || !math.IsInf(enough, 1) && climbRange*gain < enoughGain
	for climbing := count > 1 && !hopeless; climbing; {
		climbing = false
		column, row := codebook.Cell(best.Index)
		for _, step := range [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if index, exists := codebook.Index(column+step[0], row+step[1]); exists {
				climbing = try(policies.Beam{Route: r.Index, Index: index, Focus: best.Focus}) || climbing
			}
		}
	}
	return best, gain * t.SNRPerGain(r.Station)
}

// leadingRays returns the rays in front of the route's panel that the terminal hears best, strongest first.
func (s *Search) leadingRays(t *world.Terminal, r *world.Route, now sim.Time) (leads [leadCount]*phy.Path, count int) {
	rays := t.Channel(r.Last.Node, now)
	if ray := rays.LoneRay(); ray != nil {
		return [leadCount]*phy.Path{ray}, 1
	}
	paths := rays.Paths
	var powers [leadCount]float64
	panel, frame := t.PanelToward(r.Last.Node, now), r.Last.Attitude(now)
	if rays.Drone = panel; rays.Scatter.Len() > 0 {
		s.rays = s.AppendLeads(append(s.rays[:0], paths...), &rays, frame.Normal)
		paths = s.rays
	}
	widthU, widthV := t.Spec.Array.Beamwidths()
	for i := range paths {
		ray := &paths[i]
		power := ray.Amplitude * ray.Amplitude
		if power <= powers[leadCount-1] || r3.Dot(frame.Normal, ray.Departure) <= 0 {
			continue
		}
		// The envelope of the terminal's beam is enough to rank by.
		u, v, ahead := panel.Cosines(ray.Arrival)
		power *= ahead / ((1 + 4*u*u/(widthU*widthU)) * (1 + 4*v*v/(widthV*widthV)))
		for place := range leadCount {
			if power > powers[place] {
				powers[place], power, leads[place], ray = power, powers[place], ray, leads[place]
			}
		}
	}
	for count < leadCount && powers[count] > leadRange*powers[0] {
		count++
	}
	return leads, count
}

// loneRay returns the ray of a route's last hop, if it has exactly one.
func loneRay(t *world.Terminal, r *world.Route, now sim.Time) *phy.Path {
	rays := t.Channel(r.Last.Node, now)
	return rays.LoneRay()
}

// bestRoute returns the route with the strongest beam, and its SNR as a ratio, given one that is known to be possible.
func (s *Search) bestRoute(t *world.Terminal, known int, snr float64, now sim.Time) (int, float64) {
	if snr == 0 {
		known = traces.NoRoute
	}
	for _, r := range s.World.Routes {
		if r.Ceiling(t, now) <= snr {
			continue
		}
		if _, other := s.BestBeam(t, r, now); other > snr {
			known, snr = r.Index, other
		}
	}
	return known, snr
}
