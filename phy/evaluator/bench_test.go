package evaluator

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/antenna/antennatest"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// trial is a station and a scene whose beams point near its first ray.
type trial struct {
	station antenna.PhasedArray
	scene
}

// direct returns a line-of-sight path from a station of that size to an 8×8 drone.
func direct(r *rand.Rand, size int) *trial {
	c := &trial{station: antenna.NewPhasedArray(antenna.Array{Columns: size, Rows: size}, carrier)}
	u, v := antennatest.AnyCosines(r, 55)
	codebook := antenna.NewCodebook(c.station.Array, 2)
	c.station.Steering = codebook.Steering(codebook.Nearest(u, v))
	drone := antenna.NewPhasedArray(antenna.Array{Columns: 8, Rows: 8}, carrier)
	drone.U = antennatest.Uniform(r, -0.03, 0.03)
	c.Drone = &drone
	c.Paths = []phy.Path{freePath(level.Direction(u, v), level.Direction(0.01, 0.02), antennatest.Uniform(r, 30, 140), carrier)}
	return c
}

// risTrial returns a route from a 32×32 station through a square surface so far from it.
func risTrial(r *rand.Rand, size, bits int, distance float64) *trial {
	c := direct(r, 32)
	c.surface = antennatest.NewSurface(antenna.Array{Columns: size, Rows: size}, bits, 1, carrier)
	c.RIS = &c.surface.RIS
	u, v := antennatest.AnyCosines(r, 45)
	feed := freePath(level.Direction(0, 0.1), level.Direction(u, v), distance, carrier)
	c.Feed, c.station.Steering, c.RIS.Incident = &feed, antenna.Steering{V: 0.1, Focus: distance}, antenna.Steering{U: u, V: v, Focus: distance}
	codebook := antenna.NewCodebook(c.surface.Array, 2)
	u, v, _ = level.Cosines(c.Paths[0].Departure)
	c.RIS.Steering = codebook.Steering(codebook.Nearest(u, v))
	return c
}

// scatter adds clusters of rays about the first, with so much power in all relative to it, and up to so many metres longer.
func (c *trial) scatter(r *rand.Rand, clusters, rays int, share, spread, longer float64) *trial {
	first := c.Paths[0]
	near := func(frame geo.Frame, spread float64) geo.Frame {
		return geo.Toward(frame.Direction(antennatest.AnyCosines(r, spread)))
	}
	for range clusters {
		from, to := near(geo.Toward(first.Departure), spread), near(geo.Toward(first.Arrival), 3*spread)
		length := first.Length + antennatest.Uniform(r, -0.05, 1)*longer
		for range rays {
			c.Paths = append(c.Paths, phy.Path{
				Amplitude: first.Amplitude * math.Sqrt(share*r.ExpFloat64()/float64(clusters*rays)),
				Phase:     antennatest.Uniform(r, 0, 2*math.Pi), Length: length, Doppler: antennatest.Uniform(r, -1e4, 1e4),
				Departure: near(from, spread/8).Normal, Arrival: near(to, spread/3).Normal,
			})
		}
	}
	return c
}

// chained puts one more square surface next to the station of a route that has one, so far from it.
func (c *trial) chained(r *rand.Rand, size, bits int, distance float64) *trial {
	added, onward := antennatest.NewSurface(antenna.Array{Columns: size, Rows: size}, bits, 1, carrier), c.First()
	u, v := antennatest.AnyCosines(r, 45)
	feed := freePath(onward.Departure, level.Direction(u, v), distance, carrier)
	added.Incident, c.station.Focus = antenna.Steering{U: u, V: v, Focus: distance}, distance
	added.U, added.V = antennatest.AnyCosines(r, 45)
	added.Focus, onward.Departure = onward.Range, level.Direction(added.U, added.V)
	c.before, c.Before = append([]*antennatest.Surface{added}, c.before...), append([]Bounce{{&feed, &added.RIS}}, c.Before...)
	return c
}

// lightFromBehind makes a trial's last surface a STAR surface that passes its feed through.
func (c *trial) lightFromBehind(transmitted float64) {
	c.surface.Split(transmitted)
	c.Feed.Arrival.X = -c.Feed.Arrival.X
}

func (c *trial) broadened(width float64) *trial {
	c.RIS.WidthU, c.RIS.WidthV = width, width
	return c
}

func (c *trial) misaimed(r *rand.Rand) *trial {
	if c.RIS != nil {
		c.RIS.U, c.RIS.V = antennatest.AnyCosines(r, 60)
	} else {
		c.station.U, c.station.V = antennatest.AnyCosines(r, 60)
	}
	return c
}

var workloads = []struct {
	name  string
	build func(r *rand.Rand) *trial
}{
	{"direct", func(r *rand.Rand) *trial { return direct(r, 32) }},
	{"direct-misaimed", func(r *rand.Rand) *trial { return direct(r, 32).misaimed(r) }},
	{"direct-3-reflections", func(r *rand.Rand) *trial { return direct(r, 32).scatter(r, 3, 1, 0.3, 30, 30) }},
	{"relay", func(r *rand.Rand) *trial { return risTrial(r, 128, 1, 140) }},
	{"chain", func(r *rand.Rand) *trial { return risTrial(r, 128, 1, 140).chained(r, 128, 1, 140) }},
	{"relay-misaimed", func(r *rand.Rand) *trial { return risTrial(r, 128, 1, 140).misaimed(r) }},
	{"relay-15m", func(r *rand.Rand) *trial { return risTrial(r, 128, 1, 15) }},
	{"relay-15m-broadened", func(r *rand.Rand) *trial { return risTrial(r, 128, 1, 15).broadened(0.125) }},
	{"481-rays-sighted", func(r *rand.Rand) *trial { return direct(r, 32).scatter(r, 24, 20, 0.125, 30, 40) }},
	{"481-rays-relayed", func(r *rand.Rand) *trial { return risTrial(r, 128, 1, 140).scatter(r, 24, 20, 1e4, 12, 40) }},
	{"481-rays-hidden", func(r *rand.Rand) *trial { return direct(r, 32).scatter(r, 24, 20, 1e4, 12, 40) }},
}

func trials(n int, build func(r *rand.Rand) *trial) (all []*trial) {
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		all = append(all, build(r))
	}
	return all
}

// packedTrials are trials as a run has them, with many rays in a scatter.
func packedTrials(n int, build func(r *rand.Rand) *trial) []*trial {
	all := trials(n, build)
	for _, c := range all {
		c.Link = *c.packed()
	}
	return all
}

func ordinaryEvaluator() *Evaluator { return New(ordinary(), air.New(standard, carrier, 1e9)) }

func BenchmarkEvaluate(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			e, all := ordinaryEvaluator(), packedTrials(256, w.build)
			var calls, gains int
			for ; b.Loop(); calls++ {
				c := all[calls%256]
				gains += len(e.Evaluate(&c.station, &c.Link).Gains)
			}
			b.ReportMetric(float64(gains)/float64(calls), "frequencies")
		})
	}
}

func BenchmarkMeanGain(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			e, all := ordinaryEvaluator(), packedTrials(256, w.build)
			for i := 0; b.Loop(); i++ {
				e.MeanGain(&all[i%256].station, &all[i%256].Link)
			}
		})
	}
}

func BenchmarkStreams(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	e, hybrid := ordinaryEvaluator(), antenna.NewHybridTransmitter(antenna.Array{Columns: 16, Rows: 16}, 4, 1, 1, carrier)
	hybrid.SetPhases(r.Perm(256))
	all := trials(256, func(r *rand.Rand) *trial { return direct(r, 16).scatter(r, 3, 1, 0.1, 30, 30) })
	links := make([]*Link, len(all))
	for i, c := range all {
		links[i] = &c.Link
	}
	var calls, count int
	for ; b.Loop(); calls++ {
		count += e.Streams(hybrid, links[calls%64*4:][:4]).Frequencies
	}
	b.ReportMetric(float64(count)/float64(calls), "frequencies")
}

func BenchmarkNewEvaluator(b *testing.B) {
	for b.Loop() {
		ordinaryEvaluator()
	}
}

func TestNothingAllocatesOnceWarm(t *testing.T) {
	hybrid := antenna.NewHybridTransmitter(antenna.Array{Columns: 8, Rows: 8}, 4, 1, 1, carrier)
	sounding, beams := make([]complex128, 64), make(antenna.Beams, 2)
	for _, w := range workloads {
		e, all := ordinaryEvaluator(), packedTrials(4, w.build)
		allocations := testing.AllocsPerRun(2, func() {
			for _, c := range all {
				station, link := c.station, c.Link // copies on the caller's stack stay there
				e.Evaluate(&station, &link)
				e.MeanGain(&station, &link)
				beams[0], beams[1] = &c.station, &all[0].station
				e.Streams(beams, []*Link{&link, &all[0].Link})
				e.Streams(hybrid, []*Link{&link})
				e.Sound(sounding, hybrid, &link)
			}
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations", w.name, allocations)
		}
	}
}
