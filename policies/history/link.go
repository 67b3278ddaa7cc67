package history

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const (
	// sidelobe is how far under its link budget a beam counts as lost. A first sidelobe is 13 dB down.
	sidelobe units.DB = 12
	// A search starts at this radius, in beams, and doubles it while that takes no more probes than these on a route.
	firstRadius, mostProbes = 2, 300
	// reviewEvery is how many periods pass between looks at routes that would be far better if they were clear.
	reviewEvery = 10
)

// NewLink returns a policy that flies the model in a file. Each period it probes
// the topK beams that the model foretells, and uses the strongest, which enters
// the history. To find a first or a lost beam it probes ever wider around the
// reported position, on every route. A model that doesn't fit is an [options.Fault].
func NewLink(file *modelfile.Model, site *policies.Site, topK int) (policies.Link, error) {
	model, err := Load(file)
	var link policies.Link
	if err == nil {
		link, err = model.NewLink(site, topK)
	}
	if err != nil {
		return nil, options.Faultf("", 0, "%s: %v; %s", file.Policy, err, Remedy(file.Policy))
	}
	return link, nil
}

// NewLink is the function [NewLink] for a model in memory. The error says how the site differs from the model's scene.
func (m *Model) NewLink(site *policies.Site, topK int) (policies.Link, error) {
	if err := m.Misfit(RoutesOf(site.Routes)); err != nil {
		return nil, err
	}
	return &link{model: m, forecaster: m.NewForecaster(), site: site, topK: topK, drones: make([]follower, len(site.Drones))}, nil
}

type link struct {
	model      *Model
	forecaster *Forecaster
	site       *policies.Site
	topK       int
	drones     []follower
	examples   []Example
	asking     []*follower // of each example
}

// follower is what is kept of one drone.
type follower struct {
	past       []Step
	recordedAt sim.Time
	snr        units.DB // of the last step
	periods    int
	cost       policies.Cost // of the last forecast

	// Of the probes that are under way:
	probes    []policies.Beam
	orderedAt sim.Time
	position  r3.Vec
	radius    int // of the search, or 0 if they are the model's
}

func (l *link) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	if l.foretell(observations); l.model.Err() != nil {
		return l.model.Err()
	}
	for i := range observations {
		seen, decision := &observations[i], &decisions[i]
		d := &l.drones[seen.Drone]
		if seen.Probed {
			l.conclude(d, seen, decision)
		} else {
			l.begin(d, seen, decision)
		}
		decision.Probes = d.probes
		decision.Cost.Operations += float64(len(l.site.Routes)*policies.BudgetOperations + len(d.probes) + len(seen.Heard))
	}
	return nil
}

// foretell starts each drone's probes afresh: with the model's beams, if its period starts and it has a history.
func (l *link) foretell(observations []policies.Observation) {
	l.examples, l.asking = l.examples[:0], l.asking[:0]
	for i := range observations {
		seen := &observations[i]
		d := &l.drones[seen.Drone]
		if d.probes = d.probes[:0]; seen.Probed {
			continue
		}
		if d.orderedAt, d.position, d.radius = seen.Now, seen.Report.Position, 0; len(d.past) > 0 {
			l.examples, l.asking = append(l.examples, Example{Past: d.past}), append(l.asking, d)
		}
	}
	row := 0
	l.forecaster.Forecast(l.examples, l.topK, func(_ *Example, forecast Forecast) {
		d := l.asking[row]
		row, d.cost = row+1, l.model.cost()
		for _, beam := range forecast.Beams {
			if route := &l.model.Routes[beam.Route]; beam.Index < route.Columns*route.Rows {
				l.probe(d, beam.Route, route.Cell(beam.Index))
			}
		}
	})
}

func (l *link) begin(d *follower, seen *policies.Observation, decision *policies.Decision) {
	if len(d.past) > 0 {
		decision.Cost = d.cost
	}
	if d.periods++; len(d.probes) == 0 {
		l.widen(d, seen)
	} else if d.periods%reviewEvery == 0 {
		l.search(d, seen.Drone, firstRadius, d.snr+sidelobe)
	}
}

func (l *link) conclude(d *follower, seen *policies.Observation, decision *policies.Decision) {
	var best *policies.Reading
	for i := range seen.Heard {
		if best == nil || seen.Heard[i].SNR > best.SNR {
			best = &seen.Heard[i]
		}
	}
	usable := best != nil && best.SNR >= l.site.Usable
	if usable && best.SNR >= l.site.Routes[best.Beam.Route].Budget(seen.Drone, d.position)-sidelobe {
		decision.Use, decision.Beam = true, best.Beam
		l.record(d, best)
		return
	}
	if usable && d.radius > 0 { // the best that a search has found is better than nothing
		decision.Use, decision.Beam = true, best.Beam
	}
	if d.radius > 0 {
		d.past = d.past[:0]
	}
	d.orderedAt, d.position = seen.Now, seen.Report.Position
	l.widen(d, seen)
}

// record keeps the history at the pace that the model learnt, however often the controller decides.
func (l *link) record(d *follower, best *policies.Reading) {
	d.snr = best.SNR
	step := Step{Position: d.position, Route: best.Beam.Route, Beam: best.Beam.Index}
	if len(d.past) > 0 && d.orderedAt-d.recordedAt < sim.Seconds(l.model.Seconds)-l.site.Period/2 {
		d.past[len(d.past)-1] = step
		return
	}
	if len(d.past) == Window {
		d.past = append(d.past[:0], d.past[1:]...)
	}
	d.past, d.recordedAt = append(d.past, step), d.orderedAt
}

// widen orders the search's next round. After its last, the next period starts it afresh.
func (l *link) widen(d *follower, seen *policies.Observation) {
	d.radius = max(firstRadius, 2*d.radius)
	l.search(d, seen.Drone, d.radius, l.site.Usable)
}

// search adds the beams around the drone's position, on each route whose budget reaches a bar.
func (l *link) search(d *follower, drone, radius int, bar units.DB) {
	for index := range l.model.Routes {
		route := &l.model.Routes[index]
		columns, rows := min(radius, route.Columns-1), min(radius, route.Rows-1)
		covered := radius > firstRadius && radius/2 >= max(route.Columns, route.Rows)-1
		if covered || (2*columns+1)*(2*rows+1) > mostProbes || l.site.Routes[index].Budget(drone, d.position) < bar {
			continue
		}
		centre := route.nearest(d.position)
		for row := -rows; row <= rows; row++ {
			for column := -columns; column <= columns; column++ {
				l.probe(d, index, [2]int{centre[0] + column, centre[1] + row})
			}
		}
	}
}

func (l *link) probe(d *follower, route int, cell [2]int) {
	r := &l.site.Routes[route]
	if index, exists := r.Codebook.Index(cell[0], cell[1]); exists {
		d.probes = append(d.probes, policies.Beam{Route: route, Index: index, Focus: geo.Length(r3.Sub(d.position, r.Pose.Position))})
	}
}

func (*link) Close() error { return nil }
