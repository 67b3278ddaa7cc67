package siting

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const (
	mostTerminals = 400 // that are sampled
	mostFollowed  = 32  // of a group that a gimbal follows
	mostSeeds     = 500 // whose flights are sampled
)

// snapshot is where everything is at one time under one seed, before any node has moved.
type snapshot struct {
	nodes    []r3.Vec
	samples  []sample            // by terminal
	followed map[string][]r3.Vec // the terminals that gimbals follow, by the name that they go by
}

// sample is a terminal in a snapshot.
type sample struct {
	at       r3.Vec
	believed r3.Vec  // where its navigation puts it
	weight   float64 // makes up for drawing large errors more often than they occur
	index    int     // among those of all snapshots
	shadowed bool    // no station is in sight
	settled  service // by the routes that no mover bears on
}

// spread returns at most so many items, evenly from all.
func spread[T any](items []T, most int) []T {
	some := make([]T, min(most, len(items)))
	for i := range some {
		some[i] = items[i*len(items)/len(some)]
	}
	return some
}

func positionOn(track mobility.Track, at sim.Time) r3.Vec {
	leg := track.LegAt(at)
	return leg.Position(at)
}

// sampleFlights takes the snapshots. Each seed has times of its own, so that a log too is sampled all along.
func (s *Search) sampleFlights(everyone []world.Flyer[world.TerminalSpec]) {
	terminals := s.plan.Terminals
	count := (s.Samples + len(terminals) - 1) / len(terminals)
	seeds := min(count, mostSeeds)
	instants := (count + seeds - 1) / seeds
	s.snapshots = make([]snapshot, seeds*instants)
	for i := range seeds {
		seed, own := s.Seed+uint64(i), s.snapshots[i*instants:][:instants]
		_, phase := math.Modf(float64(i) * math.Phi)
		follow := func(track mobility.Track, visit func(*snapshot, r3.Vec)) {
			for k := range own {
				visit(&own[k], positionOn(track, sim.Time((float64(k)+phase)/float64(instants)*float64(s.Duration))))
			}
		}
		for _, n := range s.nodes {
			follow(n.newTrack(seed), func(shot *snapshot, p r3.Vec) { shot.nodes = append(shot.nodes, p) })
		}
		random := sim.NewStream(seed, "siting")
		for _, t := range terminals {
			follow(t.NewTrack(seed), func(shot *snapshot, p r3.Vec) {
				miss, weight := s.drawError(random, &t.Spec.Navigation)
				inSight := func(station r3.Vec) bool { return !s.plan.City.Blocked(station, p) }
				shot.samples = append(shot.samples, sample{
					at: p, believed: r3.Add(p, miss), weight: weight, index: s.sampled, shadowed: !slices.ContainsFunc(shot.nodes[:len(s.plan.Stations)], inSight),
				})
				s.sampled++
			})
		}
		for _, name := range s.followedNames() {
			group := slices.DeleteFunc(slices.Clone(everyone), func(t world.Flyer[world.TerminalSpec]) bool { return t.Name != name && t.Group != name })
			for _, t := range spread(group, mostFollowed) {
				follow(t.NewTrack(seed), func(shot *snapshot, p r3.Vec) {
					if shot.followed == nil {
						shot.followed = map[string][]r3.Vec{}
					}
					shot.followed[name] = append(shot.followed[name], p)
				})
			}
		}
	}
}

// drawError returns an error of navigation, and its weight. Outage comes from the largest errors, so where there
// are samples enough they are drawn from a wider Gaussian (importance sampling), which gives ten times as many.
func (s *Search) drawError(random *sim.Stream, navigation *mobility.Navigation) (miss r3.Vec, weight float64) {
	widening := 1.0
	if s.Samples >= 5000 {
		widening = 1.6
	}
	weight = 1
	draw := func(deviation units.Metres) float64 {
		z := random.NormFloat64()
		if deviation > 0 {
			weight *= widening * math.Exp(-(widening*widening-1)*z*z/2)
		}
		return float64(deviation) * widening * z
	}
	miss = r3.Vec{X: draw(navigation.Level), Y: draw(navigation.Level), Z: draw(navigation.Height)}
	return miss, weight
}

func (s *Search) followedNames() (names []string) {
	for _, n := range s.nodes {
		names = append(names, n.facing.Targets()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Shadowed returns the share of the samples that see no station at the start.
func (s *Search) Shadowed() float64 {
	return float64(len(s.positions(true))) / float64(s.sampled)
}

// positions returns those of all samples, or of the shadowed ones.
func (s *Search) positions(onlyShadowed bool) (points []r3.Vec) {
	for _, shot := range s.snapshots {
		for _, sample := range shot.samples {
			if sample.shadowed || !onlyShadowed {
				points = append(points, sample.at)
			}
		}
	}
	return points
}
