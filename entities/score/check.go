package score

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// A world is checked at a few instants, for the first few terminals of each kind.
const (
	checkedInstants  = 4
	checkedSpan      = 4 * sim.Second
	checkedAlike     = 4
	checkedTerminals = 64
)

// CheckWorld returns spot readings of those parts of a world that no record shows. bearer gives a terminal's traffic.
func CheckWorld(plan *world.Plan, model link.Model, seed uint64, bearer func(terminal int) traffic.Bearer) traces.WorldCheck {
	var flyers []world.Flyer[world.TerminalSpec]
	var bearers []traffic.Bearer
	for i, flyer := range plan.Terminals {
		if (i < checkedAlike || plan.Terminals[i-checkedAlike].Spec != flyer.Spec) && len(flyers) < checkedTerminals {
			flyers, bearers = append(flyers, flyer), append(bearers, bearer(i))
		}
	}
	s, check := NewSearch(link.NewMedium(world.New(plan.WithTerminals(flyers...), seed), model).NewScratch()), traces.WorldCheck{}
	for instant := range sim.Time(checkedInstants) {
		now := checkedSpan * (2*instant + 1) / (2 * checkedInstants)
		for _, n := range s.World.Nodes {
			if checkWobble(check, &n.Body, now); n.Turns() {
				addVector(check, "gimbals", n.Panels[0].Facing(now).Normal)
			}
		}
		for i, t := range s.World.Terminals[:len(flyers)] {
			checkWobble(check, &t.Body, now)
			t.Fix(now)
			addVector(check, "navigation errors", t.NavigationError())
			for _, queue := range traffic.Queues(bearers[i]) {
				check.Add("traffic", queue.Run(now, math.MaxFloat32, func(_, _, _ float64) {}).Offered)
			}
			s.checkChannels(check, t, now)
		}
	}
	return check
}

func addVector(check traces.WorldCheck, aspect string, v r3.Vec) { check.Add(aspect, v.X, v.Y, v.Z) }

func checkWobble(check traces.WorldCheck, b *world.Body, now sim.Time) {
	end := b.State(now)
	addVector(check, "wobble", r3.Sub(end.Position, end.Planned))
	addVector(check, "wobble", b.Turn(now))
}

func (s *Search) checkChannels(check traces.WorldCheck, t *world.Terminal, now sim.Time) {
	power, field := 0.0, 0i
	for _, n := range s.World.Nodes {
		s.rays = t.AppendPaths(s.rays[:0], n, now)
		for i := range s.rays {
			power += s.rays[i].Amplitude * s.rays[i].Amplitude
			field += signatureOf(&s.rays[i])
		}
	}
	if power != 0 {
		field /= complex(math.Sqrt(power), 0)
	}
	check.Add("fading", math.Log10(power), real(field), imag(field))
	_, snr := s.bestRoute(t, traces.NoRoute, 0, now)
	check.Add("link budgets", math.Log10(snr))
}

// signatureOf returns a ray's field, turned by its directions so that they count too.
func signatureOf(ray *phy.Path) complex128 {
	return cmplx.Rect(ray.Amplitude, ray.Phase+r3.Dot(r3.Add(ray.Departure, r3.Scale(2, ray.Arrival)), r3.Vec{X: 1, Y: 2, Z: 3}))
}
