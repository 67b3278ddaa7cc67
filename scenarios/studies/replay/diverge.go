package replay

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// Divergence is the first decision in which two runs differ: in its time, or in what it chose.
// Only decisions that change a drone's route, beam or pattern, or a flier's command, are compared.
type Divergence struct {
	Drone string  `json:"drone"` // or flier
	Time  Seconds `json:"time_s"`
	Slot  string  `json:"slot"` // link, precoder or trajectory
	// Recorded and Replayed are each run's next such decision for that drone and slot, or nil if it made none.
	Recorded *Decision `json:"recorded"`
	Replayed *Decision `json:"replayed"`
}

// Decision is a link policy's route and beam, a hash of a precoder's pattern, or a manoeuvre.
type Decision struct {
	Time    Seconds `json:"time_s"`
	Route   *string `json:"route"`
	Beam    *int    `json:"beam"`
	Level   *int    `json:"beam_level"`
	Pattern *int    `json:"pattern"`

	Velocity *geo.Point `json:"velocity"`
	Facing   *geo.Point `json:"facing"`
}

// DescribeFirstDifference says where the two runs part, and then what each of them did there.
func (r *Rerun) DescribeFirstDifference() []string {
	compared, d := "decision", r.FirstDifference
	if r.RoutesOnly {
		compared = "change of route"
	}
	if r.Window != nil {
		compared += " in this part"
	}
	if d == nil {
		return []string{"no " + compared + " differs"}
	}
	return []string{
		fmt.Sprintf("the first %s that differs is for %s, in the %s slot", compared, d.Drone, d.Slot), "recorded: " + d.Recorded.describe(), "replayed: " + d.Replayed.describe(),
	}
}

func (d *Decision) describe() string {
	if d == nil {
		return "no further change"
	}
	at := fmt.Sprintf("at %.9f s", sim.Time(d.Time).Seconds())
	switch {
	case d.Velocity != nil:
		return fmt.Sprintf("%s, velocity %.4g m/s and facing %.4g", at, [3]float64(*d.Velocity), [3]float64(*d.Facing))
	case d.Pattern != nil:
		return fmt.Sprintf("%s, pattern %d", at, *d.Pattern)
	case *d.Level > 0:
		return fmt.Sprintf("%s, beam %d of level %d on %s", at, *d.Beam, *d.Level, *d.Route)
	}
	return fmt.Sprintf("%s, beam %d on %s", at, *d.Beam, *d.Route)
}

// simultaneous is how far rounding on another CPU may move a decision.
const simultaneous = sim.Nanosecond

// changeFilter is a sink that finds the decisions that both runs have recorded.
type changeFilter struct {
	Part
	routesOnly bool
	found      func(*traces.Event)
}

func (*changeFilter) Sample(*traces.Sample) {}

func (f *changeFilter) Event(e *traces.Event) {
	changes := e.Kind == traces.Precoding || e.Kind == traces.Manoeuvre || e.Kind == traces.Decision && e.Changed
	if f.routesOnly {
		changes = changes && e.Kind == traces.Decision && e.Route != e.From
	}
	if changes && e.At >= f.From && e.At < f.To && (f.Drone == traces.NoDrone || f.Drone == e.Drone) {
		f.found(e)
	}
}

// changes returns the recorded decisions that pass a filter, and sets err if they can't be read.
func (t *Trace) changes(ctx context.Context, filter changeFilter, err *error) iter.Seq[traces.Event] {
	return func(yield func(traces.Event) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		filter.found = func(e *traces.Event) {
			if ctx.Err() == nil && !yield(*e) {
				cancel()
			}
		}
		if failure := t.Stream(ctx, &filter); ctx.Err() == nil {
			*err = failure
		}
	}
}

// matcher reads the recorded decisions in step with a live run's, until two differ.
type matcher struct {
	next               func() (traces.Event, bool)
	unmatched          []traces.Event // recorded ones, at most those of one instant and one more
	recorded, replayed *traces.Event
	diverged           bool
}

func sameSubject(a, b *traces.Event) bool {
	return a.Drone == b.Drone && a.Kind == b.Kind && (a.Kind != traces.Manoeuvre || a.Node == b.Node)
}

func sameDecision(a, b *traces.Event) bool {
	if max(a.At-b.At, b.At-a.At) > simultaneous {
		return false
	}
	if a.Kind == traces.Manoeuvre {
		const rounding = 1e-6
		return r3.Norm(r3.Sub(a.Velocity, b.Velocity))+r3.Norm(r3.Sub(a.Position, b.Position)) <= rounding
	}
	return a.Route == b.Route && a.Beam == b.Beam && a.Level == b.Level && a.Pattern == b.Pattern
}

func (m *matcher) pull() bool {
	event, exists := m.next()
	if exists {
		m.unmatched = append(m.unmatched, event)
	}
	return exists
}

// match takes the live run's next decision.
func (m *matcher) match(live *traces.Event) {
	if !m.diverged && (len(m.unmatched) > 0 || m.pull()) && m.unmatched[0].At < live.At-simultaneous {
		m.diverged, m.recorded = true, &m.unmatched[0]
	}
	if m.diverged {
		if m.replayed == nil && sameSubject(m.recorded, live) {
			m.replayed = new(*live)
		}
		return
	}
	if counterpart := m.take(live); counterpart == nil || !sameDecision(counterpart, live) {
		m.diverged, m.recorded, m.replayed = true, counterpart, new(*live)
	}
}

// take removes and returns the next recorded decision of a live one's drone and slot, if there is one.
func (m *matcher) take(live *traces.Event) *traces.Event {
	for place := 0; place < len(m.unmatched) || m.pull(); place++ {
		switch event := m.unmatched[place]; {
		case sameSubject(&event, live):
			m.unmatched = slices.Delete(m.unmatched, place, place+1)
			return &event
		case event.At > live.At+simultaneous: // the runs differ by now, so it will never be matched
			m.unmatched = slices.Delete(m.unmatched, place, place+1)
			place--
		}
	}
	return nil
}

// finish returns the first difference, or nil if there was none.
func (m *matcher) finish(cast *traces.Cast) *Divergence {
	if !m.diverged && (len(m.unmatched) > 0 || m.pull()) {
		m.recorded = &m.unmatched[0]
	}
	first := m.recorded
	if first == nil || m.replayed != nil && m.replayed.At < first.At {
		first = m.replayed
	}
	if first == nil {
		return nil
	}
	d := &Divergence{Time: Seconds(first.At), Recorded: decisionOf(m.recorded, cast), Replayed: decisionOf(m.replayed, cast)}
	switch first.Kind {
	case traces.Manoeuvre:
		d.Drone, d.Slot = cast.Fliers[first.Node].Name, "trajectory"
	case traces.Precoding:
		d.Drone, d.Slot = cast.Drones[first.Drone], "precoder"
	default:
		d.Drone, d.Slot = cast.Drones[first.Drone], "link"
	}
	return d
}

func decisionOf(e *traces.Event, cast *traces.Cast) *Decision {
	switch {
	case e == nil:
		return nil
	case e.Kind == traces.Manoeuvre:
		v, f := e.Velocity, e.Position
		return &Decision{Time: Seconds(e.At), Velocity: &geo.Point{v.X, v.Y, v.Z}, Facing: &geo.Point{f.X, f.Y, f.Z}}
	case e.Kind == traces.Precoding:
		return &Decision{Time: Seconds(e.At), Pattern: &e.Pattern}
	}
	return &Decision{Time: Seconds(e.At), Route: &cast.Routes[e.Route], Beam: &e.Beam, Level: &e.Level}
}
