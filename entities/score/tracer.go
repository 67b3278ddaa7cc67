package score

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// tracer emits the records that no metric needs.
type tracer struct {
	*Recorder
	detail traces.Detail
	// twin searches the same world again: in the run's own, a look would fill caches and raise caveats.
	twin    *Search
	seen    []*policies.Observation // by terminal, the last; nil under the oracle
	outages []traces.Event          // by terminal, the one under way
	sweeps  [][]traces.Event        // by terminal, those that its last decision ordered
	pattern []byte
}

func (k *Scorer) newTracer() *tracer {
	k.recordBlockers()
	t := &tracer{
		Recorder: k.Recorder, detail: k.Detail, twin: NewSearch(link.NewMedium(k.world.Twin(), k.Scratch.Model).NewScratch()),
		seen: make([]*policies.Observation, len(k.scores)), outages: make([]traces.Event, len(k.scores)), sweeps: make([][]traces.Event, len(k.scores)),
	}
	k.recordFacings(t.twin.World.Nodes)
	if t.detail >= traces.Changes {
		k.mac.OnSwitch = t.switched
	}
	if t.detail >= traces.Decisions {
		k.mac.OnProbe = t.probed
	}
	return t
}

// evaluated takes a snapshot of a link that has just been evaluated.
func (t *tracer) evaluated(c *terminalScore, now sim.Time) {
	beam, twin := c.Serving(), t.twin.World.Terminals[c.Terminal.Index]
	twin.Mirror(c.Terminal)
	route, best := t.twin.bestRoute(twin, beam.Route, c.SNR, now)
	snapshot := traces.Snapshot{
		Taken: true, Position: twin.State(now).Planned, Beam: beam.Index, Level: beam.Level,
		ServingSNR: 10 * math.Log10(c.SNR), BestSNR: 10 * math.Log10(best), BestRoute: route,
	}
	if now == c.sample.Start {
		c.sample.Snapshot = snapshot
	}
	if t.detail == traces.Frames {
		t.recordNow(twin.Index, traces.Event{Kind: traces.Evaluation, Route: beam.Route, Cause: c.cause, Snapshot: snapshot})
	}
}

// sampled follows outages and drops through a sample that is complete.
func (t *tracer) sampled(s *traces.Sample, flow *traffic.Flow) {
	outage := &t.outages[s.Drone]
	if s.Cause != outage.Cause {
		t.endOutage(s.Drone)
		*outage = traces.Event{Kind: traces.Outage, Drone: s.Drone, At: s.Start, Cause: s.Cause, Route: s.Route}
	}
	outage.Until = s.End
	if flow.Dropped > 0 {
		t.Record(traces.Event{Kind: traces.Drop, Drone: s.Drone, At: flow.FirstDrop, Until: flow.LastDrop, Value: flow.Dropped})
	}
}

func (t *tracer) endOutage(terminal int) {
	if t.outages[terminal].Cause != traces.Connected {
		t.Record(t.outages[terminal])
	}
}

func (t *tracer) observed(observation *policies.Observation) {
	if t.seen[observation.Drone] == nil {
		t.seen[observation.Drone] = new(policies.Observation)
	}
	*t.seen[observation.Drone] = *observation
}

// decided takes a decision as it lands, for a terminal that may be in an outage.
func (t *tracer) decided(terminal int, o *control.Outcome, out bool) {
	reroutes := o.Changed && o.Beam.Route != o.Before.Route
	if t.detail >= traces.Changes {
		if out || reroutes {
			t.recordSweeps(terminal)
		}
		t.order(terminal, o.Probes)
	}
	if wanted := t.detail >= traces.Decisions || (o.Changed || out) && t.detail >= traces.Changes || reroutes; !wanted {
		return
	}
	event := traces.Event{
		Kind: traces.Decision, Route: traces.NoRoute, Changed: o.Changed, Probes: len(o.Probes),
		From: o.Before.Route, FromBeam: o.Before.Index, Value: o.Latency.Seconds(),
	}
	if o.Use {
		event.Route, event.Beam, event.Level = o.Beam.Route, o.Beam.Index, o.Beam.Level
	}
	if seen := t.seen[terminal]; seen != nil {
		if event.Seen = seenIn(seen); reroutes && t.detail == traces.Changes {
			for _, reading := range seen.Heard {
				t.probed(terminal, reading)
			}
		}
	}
	t.recordNow(terminal, event)
}

// order counts a decision's probes by route, as the policy may reuse their list.
func (t *tracer) order(terminal int, probes []policies.Beam) {
	sweeps, last := t.sweeps[terminal][:0], 0
	for _, beam := range probes {
		if len(sweeps) == 0 || sweeps[last].Route != beam.Route {
			if last = slices.IndexFunc(sweeps, func(e traces.Event) bool { return e.Route == beam.Route }); last < 0 {
				last, sweeps = len(sweeps), append(sweeps, traces.Event{Kind: traces.Sweep, Drone: terminal, Route: beam.Route, Value: math.Inf(-1)})
			}
		}
		sweeps[last].Probes++
	}
	t.sweeps[terminal] = sweeps
}

// recordSweeps records what the terminal's last observation brought of the probes that were ordered.
func (t *tracer) recordSweeps(terminal int) {
	seen := t.seen[terminal]
	if seen == nil || !seen.Probed {
		return
	}
	for _, sweep := range t.sweeps[terminal] {
		for _, r := range seen.Heard {
			if r.Beam.Route != sweep.Route {
				continue
			}
			if sweep.Seen.Heard++; float64(r.SNR) > sweep.Value {
				sweep.Beam, sweep.Level, sweep.Value = r.Beam.Index, r.Beam.Level, float64(r.SNR)
			}
		}
		sweep.At = seen.Now
		t.Record(sweep)
	}
}

func seenIn(o *policies.Observation) traces.Seen {
	seen := traces.Seen{
		Told: true, Position: o.Report.Position, Age: (o.Now - o.Report.At).Seconds(), Queue: float64(o.Queue),
		Heard: -1, Strongest: math.Inf(-1),
	}
	if o.Probed {
		seen.Heard = len(o.Heard)
	}
	for _, reading := range o.Heard {
		seen.Strongest = max(seen.Strongest, float64(reading.SNR))
	}
	return seen
}

func (t *tracer) probed(terminal int, r policies.Reading) {
	if r.SNR != mac.Unheard || t.detail == traces.Frames {
		t.Record(traces.Event{
			Kind: traces.Probe, Drone: terminal, At: r.At, Route: r.Beam.Route, Beam: r.Beam.Index, Level: r.Beam.Level, Value: float64(r.SNR),
		})
	}
}

func (t *tracer) precoded(g *mac.Group, phases []int, latency sim.Time) {
	t.pattern = t.pattern[:0]
	for _, phase := range phases {
		t.pattern = binary.AppendVarint(t.pattern, int64(phase))
	}
	hash := int(crc32.ChecksumIEEE(t.pattern) >> 1)
	for _, l := range g.Links {
		t.recordNow(l.Terminal.Index, traces.Event{Kind: traces.Precoding, Node: g.Cell.Station.Index, Pattern: hash, Value: latency.Seconds()})
	}
}

func (t *tracer) switched(surface *world.Surface, terminal int, takes sim.Time) {
	t.recordNow(terminal, traces.Event{Kind: traces.SurfaceSwitch, Node: surface.Index, Until: t.clock.Now() + takes})
}
