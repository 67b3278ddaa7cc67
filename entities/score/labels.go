package score

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Label is the truth about a terminal at one instant.
type Label struct {
	Position r3.Vec        // as its own navigation has it
	Best     policies.Beam // the strongest of all routes, leaving interference aside
	Served   bool          // that beam would carry data; Best means nothing otherwise
}

// LabelFlights returns the labels of so many flights under a seed, at times 0, step,
// 2·step and so on. The flights go round the plan's terminals, each with a world
// of its own. No policy takes part, so it is far quicker than a run.
func LabelFlights(plan *world.Plan, model link.Model, seed uint64, flights, steps int, step sim.Time) [][]Label {
	flyers, labels := make([]world.Flyer[world.TerminalSpec], flights), make([][]Label, flights)
	for i := range flights {
		flyers[i], labels[i] = plan.Terminals[i%len(plan.Terminals)], make([]Label, steps)
		if round := i / len(plan.Terminals); round > 0 {
			flyers[i].Key = fmt.Sprintf("%s/%d", flyers[i].Key, round)
		}
	}
	s := NewSearch(link.NewMedium(world.New(plan.WithTerminals(flyers...), seed), model).NewScratch())
	for at := range steps {
		for i, t := range s.World.Terminals[:flights] {
			t.Navigation.Interval = step
			labels[i][at] = s.label(t, sim.Time(at)*step)
		}
	}
	return labels
}

func (s *Search) label(t *world.Terminal, now sim.Time) Label {
	label, strongest := Label{Position: t.Fix(now)}, s.QOut
	for _, r := range s.World.Routes {
		if r.Ceiling(t, now) < strongest {
			continue
		}
		if beam, snr := s.BestBeam(t, r, now); snr >= strongest {
			label.Best, label.Served, strongest = beam, true, snr
		}
	}
	return label
}
