package link

import (
	"unsafe"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Link is the radio link between a terminal and the network.
type Link struct {
	Terminal *world.Terminal
	Group    *Group       // in which its station serves it
	Route    *world.Route // the serving one, or the last
	Beam     policies.Beam

	Attached    bool // it has a route
	Interrupted bool // by a handover
	Quality
	// Duplex has the other direction evaluated too, and Reverse is the b/s/Hz that this carries.
	Duplex  bool
	Reverse float64
	// Boost is by how much of the usual power its beam was stronger in the last frame, as other cells hear it.
	Boost float64

	spectrum *spectrum // nil unless some station has a scheduler
	screen   screen
	window   window

	// A link that is interpolated seldom reads the rest.
	Config    world.BeamConfig // of its beam
	pair      world.BeamPair
	amplified phy.Amplified // as of the last evaluation, on a route with active surfaces
}

// Quality is a link's last evaluation.
type Quality struct {
	SNR, SINR  float64 // means over the band, as ratios
	Effective  float64 // the SINR by which blocks fail, under HARQ
	Rise       float64 // noise and interference over noise; 0 where that wasn't worked out
	Efficiency float64 // b/s/Hz; 0 if the link is not usable
	Streams    float64 // that the station sends at once
	// BeamRate is beamwidths crossed a second, and ChannelRate channel coherence times a second.
	BeamRate, ChannelRate float64
	PilotShare            float64 // of the airtime
	SurfaceOutput         float64 // watts that active surfaces radiate while it is on the air
}

// Usable reports whether the link carries anything.
func (q *Quality) Usable() bool { return q.Efficiency > 0 }

// OnAir reports whether the station is trying to reach the terminal.
func (l *Link) OnAir() bool { return l.Attached && !l.Interrupted }

// Serving returns the link's beam, whose route is [traces.NoRoute] if it has none.
func (l *Link) Serving() policies.Beam {
	if !l.Attached {
		return policies.Beam{Route: traces.NoRoute}
	}
	return l.Beam
}

// Steer sets the link's beam.
func (l *Link) Steer(beam policies.Beam, config world.BeamConfig) {
	l.Beam, l.Config, l.window.stale = beam, config, true
	l.Group.Changed()
}

// Attach puts the link on a route.
func (l *Link) Attach(r *world.Route) {
	l.Route, l.pair, l.Attached = r, r.NewBeamPair(), true
	l.window.stale, l.screen.until = true, -1
	clear(l.screen.shadows)
}

// Prefetch has the memory loaded that the link points to, and that each frame reads.
func (l *Link) Prefetch() {
	prefetch.Head(l.Terminal, unsafe.Offsetof(l.Terminal.Body))
	prefetch.Slice(l.screen.neighbours)
	prefetch.Slice(l.screen.shadows)
}

// Detach takes the link off its route.
func (l *Link) Detach() { l.Attached, l.Quality = false, Quality{} }

func (l *Link) point(now sim.Time) { l.pair.Point(l.Route, &l.Config, l.Terminal, now) }

// ConfigOf returns the phases that a controller would set now for a beam.
func ConfigOf(r *world.Route, beam policies.Beam, now sim.Time) (config world.BeamConfig) {
	r.Configure(&config, beam.Level, beam.Index, beam.Focus, now)
	return config
}

// MaxChains is the most RF chains that a station may have, and so the most links of a group.
const MaxChains = 16

// Group is the links that a station serves at once: one for each RF chain at most.
type Group struct {
	Links    []*Link
	FrontEnd FrontEnd
	pilots   pilotClock
}

// Changed says that the group's links, beams or pattern have changed, so that its last pilot tells nothing.
func (g *Group) Changed() { g.pilots.stale = true }

// HasChanged reports whether that has happened since the group's last pilot.
func (g *Group) HasChanged() bool { return g.pilots.stale }

// Sharers counts the links on a link's stream: those behind one surface have one between them.
func (g *Group) Sharers(l *Link) int {
	count := 0
	for _, other := range g.Links {
		if other == l || sameStream(l, other) {
			count++
		}
	}
	return count
}

func sameStream(a, b *Link) bool {
	return a.Attached && b.Attached && sameFeed(a.Route, b.Route)
}

// sameFeed reports whether two routes leave one station for one surface.
func sameFeed(a, b *world.Route) bool {
	return a.Surface != nil && b.Surface != nil && a.Hops[0] == b.Hops[0]
}
