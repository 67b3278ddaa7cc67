package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// MaxChain is the most surfaces on one route.
const MaxChain = phy.MaxAmplifiers

// Route is a way from a station to the terminals.
type Route struct {
	Index int
	Name  string // such as "bs", "bs>ris" or "bs>a>b"

	Station  *Station
	Surfaces []*Surface // in order
	Hops     []*Hop     // the one that reaches each of them
	Surface  *Surface   // the last; nil on a direct route
	Last     *Panel     // where the last hop starts, whose beams the link policy picks
	// Precoded says that a precoder, and not the link policy, makes the route's only beam.
	Precoded bool
	Active   bool // one of its surfaces is

	peakGain float64 // no beam of the station and surfaces together does better
	station  antenna.PhasedArray
	squints  bool          // the band is wider than a beam of its last surface
	unsteady bool          // its station sways or turns
	chain    *ChainPattern // as last set
}

// Hop is the stretch through the air from one node to a surface. Routes share it.
type Hop struct {
	From, To *Node

	channel  channel.Feed
	planned  *channel.Geometric // for budgets; made when first needed
	ray      [1]phy.Path
	tracedAt sim.Time
}

// Ray returns the hop's main ray, of amplitude 0 if there is none.
func (h *Hop) Ray(now sim.Time) *phy.Path {
	if h.tracedAt != now {
		h.trace(now)
	}
	return &h.ray[0]
}

func (h *Hop) trace(now sim.Time) {
	var exists bool
	if h.ray[0], exists = h.channel.Main(now, h.From.State(now), h.To.State(now)); !exists || h.From.Grounded(now) || h.To.Grounded(now) {
		h.ray[0] = phy.Path{}
	}
	h.tracedAt = now
}

// Chains returns, for each of some surfaces, the chains that end at it: lists of indices, of which the first
// is the surface alone. It returns nil if there are more than a limit in all. No surface may come after itself.
func Chains(surfaces []*SurfaceSpec, limit int) [][][]int {
	chains := make([][][]int, len(surfaces))
	var fill func(last int)
	fill = func(last int) {
		if chains[last] != nil {
			return
		}
		chains[last], limit = [][]int{{last}}, limit-1
		for i, before := range surfaces {
			if slices.Contains(surfaces[last].After, before.Name) {
				fill(i)
				for _, chain := range chains[i][:max(0, min(len(chains[i]), limit+1))] {
					chains[last], limit = append(chains[last], append(slices.Clone(chain), last)), limit-1
				}
			}
		}
	}
	for last := range surfaces {
		fill(last)
	}
	if limit < 0 {
		return nil
	}
	return chains
}

// addRoutes adds each station's direct route, and those through the surfaces that it may use.
func (w *World) addRoutes() {
	specs := make([]*SurfaceSpec, len(w.Surfaces))
	for i, surface := range w.Surfaces {
		specs[i] = surface.Spec
	}
	chains, hops := slices.Concat(Chains(specs, math.MaxInt-1)...), map[[2]*Node]*Hop{}
	for _, station := range w.Stations {
		first := &station.Panels[0]
		direct := Route{
			Name: station.path(), Station: station, Last: first, Precoded: station.Precoded, unsteady: station.sways || station.Turns(),
			peakGain: first.Array.PeakGain(0, 0, 1), station: station.array,
		}
		direct.station.Frame = first.facing
		w.addRoute(direct)
		for _, chain := range chains {
			if slices.ContainsFunc(chain, func(i int) bool { return !specs[i].Admits(station.Name) }) {
				continue
			}
			r := direct
			for _, i := range chain {
				w.extend(&r, w.Surfaces[i], hops)
			}
			if w.addRoute(r); len(r.Surface.Panels) > 1 {
				r.Name, r.Last = r.Name+":back", &r.Surface.Panels[1]
				w.addRoute(r)
			}
		}
	}
}

func (w *World) addRoute(r Route) {
	r.Index = len(w.Routes)
	w.Routes = append(w.Routes, &r)
}

// extend sends a route on by way of one more surface.
func (w *World) extend(r *Route, next *Surface, hops map[[2]*Node]*Hop) {
	ends := [2]*Node{r.Last.Node, &next.Node}
	r.Name += ">" + next.Name
	if hops[ends] == nil {
		feed := channel.NewFeed(w.Radio.Channel.Config, &w.environment, channel.Ends{From: ends[0].Name, To: next.Name})
		hops[ends] = &Hop{From: ends[0], To: ends[1], channel: feed, tracedAt: never}
		w.Hops = append(w.Hops, hops[ends])
		if _, distance := geo.Bearing(ends[0].State(0).Planned, next.State(0).Planned); distance < float64(antenna.Separation(r.Last.Array, next.Spec.Array, w.Radio.Carrier)) {
			w.AddCaveat(fmt.Sprintf("the panels of route %s are so close that neither sees the other as a point; its gain is overstated", r.Name))
		}
	}
	r.Surfaces, r.Hops = append(r.Surfaces, next), append(r.Hops, hops[ends])
	r.Surface, r.Last, r.Precoded, r.Active = next, &next.Panels[0], false, r.Active || next.Amplifier != nil
	r.peakGain *= next.peak
	r.squints = w.Radio.Squint && float64(max(next.Spec.Array.Columns, next.Spec.Array.Rows))*float64(w.Radio.Bandwidth/w.Radio.Carrier) > 1
}

// Feeder returns the node before the route's last surface.
func (r *Route) Feeder() *Node { return r.Hops[len(r.Hops)-1].From }

// Feed returns the ray that reaches the route's last surface.
func (r *Route) Feed(now sim.Time) *phy.Path { return r.Hops[len(r.Hops)-1].Ray(now) }

// Passes reports whether a node is the route's station or one of its surfaces.
func (r *Route) Passes(n *Node) bool {
	return &r.Station.Node == n || slices.ContainsFunc(r.Hops, func(hop *Hop) bool { return hop.To == n })
}

// Grounded reports whether the route's station or one of its surfaces has left service.
func (r *Route) Grounded(now sim.Time) bool {
	return r.Station.Grounded(now) || slices.ContainsFunc(r.Surfaces, func(s *Surface) bool { return s.Grounded(now) })
}

// Meets reports whether two routes need the same face of some surface.
func (r *Route) Meets(other *Route) bool {
	if r.Surface == other.Surface && r.Surface != nil && r.Last == other.Last {
		return true
	}
	return slices.ContainsFunc(r.Surfaces, func(s *Surface) bool {
		return (s != r.Surface || s != other.Surface) && slices.Contains(other.Surfaces, s)
	})
}

// Advance works out all that the route's links share at an instant, so that evaluating them only reads it.
func (r *Route) Advance(now sim.Time) {
	r.Last.Node.State(now)
	r.Last.Attitude(now)
	for _, hop := range r.Hops {
		hop.Ray(now)
	}
}

// Ceiling returns a terminal's SNR if all rays of the route added up in the peaks of all its beams, less what squint must take.
func (r *Route) Ceiling(t *Terminal, now sim.Time) float64 {
	if !t.MayUse(r) {
		return 0
	}
	rays := t.Channel(r.Last.Node, now)
	amplitude := rays.Amplitude()
	for i := 0; i < len(r.Hops) && amplitude > 0; i++ {
		amplitude *= r.Hops[i].Ray(now).Amplitude
	}
	snr := amplitude * amplitude * r.peakGain * r.Station.StreamGain * t.PeakGain * t.SNRPerGain(r.Station)
	if ray := rays.LoneRay(); r.squints && snr > 0 && ray != nil {
		snr *= r.bandShare(t.world.Radio, ray, now)
	}
	return snr
}

// OpenCeiling is at least [Route.Ceiling] if the radio is [Radio.BoundByFreeSpace], and traces no ray to the terminal.
func (r *Route) OpenCeiling(t *Terminal, now sim.Time) float64 {
	const rounding = 1 + 1e-9
	amplitude := ClearHop(r.Last.Node.State(now).Position, t.State(now).Position, t.world.Radio.Carrier).Amplitude
	return rounding * amplitude * amplitude * r.FeedCeiling(now) * r.Station.StreamGain * t.PeakGain * t.SNRPerGain(r.Station)
}

// bandShare bounds what squint and the angles at the route's last surface leave of a ray's mean gain.
func (r *Route) bandShare(radio *Radio, ray *phy.Path, now sim.Time) float64 {
	edge := float64(radio.Bandwidth / radio.Carrier / 2)
	share := r.Surface.ris.BandShare(r.Last.Attitude(now), r.Feed(now), ray, edge, radio.Subcarriers)
	// The lobe may lie at the band's upper edge, where apertures gain more.
	for range 1 + len(r.Surfaces) {
		share *= (1 + edge) * (1 + edge)
	}
	return min(share, 1)
}

// FeedCeiling returns a gain that the station and the surfaces together don't exceed, up to where the last hop starts.
func (r *Route) FeedCeiling(now sim.Time) float64 {
	gain := r.peakGain
	for _, hop := range r.Hops {
		gain *= hop.Ray(now).Amplitude * hop.Ray(now).Amplitude
	}
	return gain
}
