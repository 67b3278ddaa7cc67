package replay

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

const (
	// leastLoss, in dB, is what a building or a moving blocker must cost a hop to be named.
	leastLoss = 1.0
	// routesExamined bounds those that are looked at where none would do.
	routesExamined = 8
	// buildingsShown bounds a side view, which keeps the tallest.
	buildingsShown = 80
)

// look is the hops of an outage's route at one instant, and after them those of other routes if none would do.
type look struct {
	at    sim.Time
	hops  []hop
	cause traces.Cause
	// worth is 1 for a look at all, 1 more if the route was cut then, and 2 more if something was in its way.
	worth int
}

// examine looks along a route within a sample, and keeps the outage's most telling look.
// The middle comes first, as a ray only touches a building at the edge of its shadow.
func (s *scenery) examine(o *episode, sample *traces.Sample, onset bool, start, end sim.Time) {
	if s.plan == nil {
		return
	}
	route, worth := sample.Route, 1
	if onset && o.lostRoute != traces.NoRoute || route == traces.NoRoute {
		route = s.routeOf(o.terminal, onset)
	}
	if sample.Cause == traces.Blocked || sample.Cause == traces.NoPath {
		worth++
	}
	for _, at := range [...]sim.Time{(start + end) / 2, start} {
		if o.look.worth >= worth+2 {
			return
		}
		next := &s.spare
		*next = look{at, s.appendHops(next.hops[:0], o.terminal, route, route, onset, at), sample.Cause, worth}
		if slices.ContainsFunc(next.hops, func(h hop) bool { return h.blocker >= 0 || s.city.Blocked(h.start, h.end) }) {
			next.worth += 2
		}
		if next.worth <= o.look.worth {
			continue
		}
		for other, examined := 0, 1; sample.Cause == traces.NoPath && other < len(s.routes) && examined < routesExamined; other++ {
			if other != route && s.mayUse(o.terminal, other) {
				next.hops, examined = s.appendHops(next.hops, o.terminal, other, other, onset, at), examined+1
			}
		}
		o.look, *next = *next, o.look
	}
}

func (s *scenery) findMovingBlocker(h *hop, now sim.Time) {
	h.blocker, h.passes = -1, math.Pow(10, -leastLoss/20)
	for i := range s.blockers {
		spec, centre := s.plan.Blockers[i].Spec, s.blockers[i].at(now)
		screen := channel.Blocker{Width: float64(spec.Width), Height: float64(spec.Height)}
		if passes := screen.Passes(centre, h.start, h.end, s.plan.Radio.Carrier.Wavelength()); passes < h.passes {
			h.blocker, h.centre, h.passes = i, centre, passes
		}
	}
}

// blockerOf returns what costs some hops the most, and which of them. It returns nil and the last if nothing does.
func (s *scenery) blockerOf(hops []hop) (worst *Blocker, on *hop) {
	on = &hops[len(hops)-1]
	for i := range hops {
		for _, b := range [...]*Blocker{s.buildingOn(&hops[i]), s.movingBlockerOn(&hops[i])} {
			if b != nil && (worst == nil || b.Loss > worst.Loss) {
				worst, on = b, &hops[i]
			}
		}
	}
	return worst, on
}

// buildingOn returns the building that alone would cost a hop the most. Of those that no ray passes, it takes the one that rises furthest above it.
func (s *scenery) buildingOn(h *hop) *Blocker {
	radio, ends := &s.plan.Radio, [2]channel.End{{Position: h.start, Planned: h.start}, {Position: h.end, Planned: h.end}}
	amplitude := func(city *geo.City) float64 {
		path, _ := channel.NewGeometric(&channel.Environment{Carrier: radio.Carrier, City: city, Diffraction: radio.Diffraction}).Main(0, &ends[0], &ends[1])
		return path.Amplitude
	}
	var (
		worst          *geo.Outline
		loss, rise     = leastLoss, math.Inf(-1)
		grazes         bool
		free, reach    = amplitude(nil), math.Sqrt(radio.Carrier.Wavelength() * r3.Norm(r3.Sub(h.end, h.start))) // twice the widest Fresnel radius
		run            = max(1e-9, math.Hypot(h.end.X-h.start.X, h.end.Y-h.start.Y))
		heightOfLineAt = func(along float64) float64 { return h.start.Z + min(1, max(0, along/run))*(h.end.Z-h.start.Z) }
	)
	for _, o := range s.city.Skyline(h.start, h.end, reach) {
		above := o.Building.Height - min(heightOfLineAt(o.Near), heightOfLineAt(o.Far))
		if above < -reach {
			continue
		}
		alone := geo.NewCity([]geo.Building{*o.Building})
		if own := 20 * math.Log10(free/amplitude(alone)); own > loss || own == loss && above > rise {
			worst, loss, rise, grazes = &o, own, above, !alone.Blocked(h.start, h.end)
		}
	}
	if worst == nil {
		return nil
	}
	buildings, index := s.city.Buildings(), 0
	for &buildings[index] != worst.Building {
		index++
	}
	return &Blocker{Kind: Building, Index: index, Silhouette: silhouetteOf(worst), Height: worst.Building.Height, Loss: traces.Figure(rounded(loss)), Grazes: grazes}
}

func (s *scenery) movingBlockerOn(h *hop) *Blocker {
	if h.blocker < 0 {
		return nil
	}
	mover, heading := &s.plan.Blockers[h.blocker], r3.Vec{X: h.end.X - h.start.X, Y: h.end.Y - h.start.Y}
	along, height := rounded(r3.Dot(r3.Sub(h.centre, h.start), heading)/max(1e-9, r3.Norm(heading))), float64(mover.Spec.Height)
	return &Blocker{
		Kind: MovingBlocker, Index: h.blocker, Height: height, Loss: traces.Figure(rounded(-20 * math.Log10(h.passes))),
		Silhouette: Silhouette{mover.Name, rounded(h.centre.Z - height/2), rounded(h.centre.Z + height/2), along, along, [][2]float64{{along, along}}},
	}
}

// skylineOf returns the buildings that a hop's vertical plane passes through.
func (s *scenery) skylineOf(h *hop) []Silhouette {
	outlines := slices.DeleteFunc(s.plan.City.Skyline(h.start, h.end, 0), func(o geo.Outline) bool { return len(o.Cuts) == 0 })
	if len(outlines) > buildingsShown {
		slices.SortStableFunc(outlines, func(a, b geo.Outline) int { return cmp.Compare(b.Building.Height, a.Building.Height) })
		outlines = outlines[:buildingsShown]
	}
	shown := make([]Silhouette, len(outlines))
	for i := range outlines {
		shown[i] = silhouetteOf(&outlines[i])
	}
	return shown
}

func silhouetteOf(o *geo.Outline) Silhouette {
	s := Silhouette{printable(o.Building.Name), rounded(o.Building.Base), rounded(o.Building.Height), rounded(o.Near), rounded(o.Far), [][2]float64{}}
	for _, cut := range o.Cuts {
		s.Cuts = append(s.Cuts, [2]float64{rounded(cut[0]), rounded(cut[1])})
	}
	return s
}

// rounded keeps two decimals, which is more than a map's metres or a model's decibels have.
func rounded(value float64) float64 { return math.Round(100*value) / 100 }

// printable makes a name from a map file fit for one line of a terminal.
func printable(name string) string {
	const longest = 80
	letters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name))
	if len(letters) > longest {
		return string(letters[:longest-1]) + "…"
	}
	return string(letters)
}
