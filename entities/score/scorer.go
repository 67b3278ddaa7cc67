package score

import (
	"unsafe"

	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/oracle"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Config is what a [Scorer] is built from.
type Config struct {
	Clock   sim.Scheduler
	Scratch *link.Scratch
	Sink    traces.Sink
	Detail  traces.Detail // of the records; it changes nothing else
	Energy  *EnergyModel
	// LabelHook, if set, is shown each observation beside the truth, which is valid only during the call.
	LabelHook func(*policies.Observation, oracle.Truth)
}

// Scorer turns what happens in a run into records. It implements [control.Observer].
type Scorer struct {
	Config
	*Recorder
	search     *Search
	searches   []*Search // by worker, each made when first needed
	mac        *mac.MAC
	scores     []terminalScore // by terminal
	tracer     *tracer         // nil under traces.MetricsOnly
	fliers     []world.Flier
	separation *separationMonitor // nil if nothing is controlled
	relays     bool               // there are some
	roots      int                // the stations that are no relays
	loads      []float64          // scratch, by station
}

// terminalScore is the score of one terminal.
type terminalScore struct {
	*handover.Connection
	scorer *Scorer

	cause          traces.Cause
	diagnosed      traces.Cause // by [Scorer.Diagnose], for the evaluation in hand; or Connected
	stationsHidden int
	sampleEnds     sim.Time      // at the first evaluation from then on
	sample         traces.Sample // so far, but for what its account books

	fallback  int              // the route last found to do, during an outage
	widenings map[int]widening // by route

	latencies     traces.Latencies // of the bits delivered since deliveredFrom
	deliveredFrom sim.Time
	flows         *traffic.Mix // nil for one plain model
}

// NewScorer returns the scorer of a run that is about to start.
func NewScorer(config Config, m *mac.MAC, connections []*handover.Connection) *Scorer {
	k := &Scorer{
		Config: config, Recorder: NewRecorder(config.Scratch.World, config.Clock, config.Sink),
		search: NewSearch(config.Scratch), searches: make([]*Search, config.Scratch.Workers()), mac: m, scores: make([]terminalScore, len(connections)),
	}
	for _, station := range k.world.Stations {
		if station.Donor == nil {
			k.roots++
		} else {
			k.relays = true
		}
	}
	for i, connection := range connections {
		c := &k.scores[i]
		*c = terminalScore{Connection: connection, scorer: k, cause: traces.Access, sampleEnds: traces.SamplePeriod, flows: connection.Flows()}
		c.sample = traces.Sample{Drone: i, Start: k.Clock.Now(), Route: traces.NoRoute, Cause: c.cause}
		connection.Deliver = c.latencies.Add
	}
	if k.recordNodes(); config.Detail > traces.MetricsOnly {
		k.tracer = k.newTracer()
	}
	return k
}

// CrossEdge records that a terminal has lost or gained sight of a node.
func (k *Scorer) CrossEdge(t *world.Terminal, n *world.Node, blocked bool) {
	k.RecordEdge(t, n, blocked)
	switch c := &k.scores[t.Index]; {
	case n.Index >= len(k.world.Stations) || k.world.Stations[n.Index].Donor != nil: // a relay, like a surface, lights a shadow
	case blocked:
		c.stationsHidden++
	default:
		c.stationsHidden--
	}
}

// CrossFeedEdge records the same between a route's station and its surface.
func (k *Scorer) CrossFeedEdge(r *world.Route, blocked bool) {
	if k.tracer != nil {
		k.RecordFeedEdge(r, blocked)
	}
}

// Evaluated takes a new evaluation of a terminal's link into the score.
func (k *Scorer) Evaluated(terminal int, now sim.Time) {
	c := &k.scores[terminal]
	if !c.goesOn(now) {
		c.review(now)
	}
	c.sample.Evaluations++
	if c.snapshotDue(now) {
		k.tracer.evaluated(c, now)
	}
}

// goesOn reports whether a link is connected as it was, within one sample, as it most often is.
func (c *terminalScore) goesOn(now sim.Time) bool {
	s, k := &c.sample, c.scorer
	return !k.relays && c.Usable() && s.Cause == traces.Connected && s.Route == c.Beam.Route && s.Shadowed == (c.stationsHidden == k.roots) && now < c.sampleEnds
}

func (c *terminalScore) snapshotDue(now sim.Time) bool {
	return c.scorer.tracer != nil && (now == c.sample.Start || c.scorer.Detail == traces.Frames)
}

// Steady reports whether [Scorer.Evaluated] would emit no record, and touch no other terminal's score.
func (k *Scorer) Steady(terminal int, now sim.Time) bool {
	c := &k.scores[terminal]
	return c.goesOn(now) && !c.snapshotDue(now)
}

// Prefetch has the part of a terminal's score loaded that each frame reads.
func (k *Scorer) Prefetch(terminal int) {
	c := &k.scores[terminal]
	prefetch.Head(c, unsafe.Offsetof(c.sample)+unsafe.Offsetof(c.sample.Snapshot))
	prefetch.All(&c.sample.Evaluations)
}

// review works out the terminal's state, and starts a new sample if that has changed. So do all behind a backhaul whose state has.
func (c *terminalScore) review(now sim.Time) {
	k, before := c.scorer, c.cause
	if c.cause = traces.Connected; !c.Usable() {
		if c.cause, c.diagnosed = c.diagnosed, traces.Connected; c.cause == traces.Connected {
			c.cause = c.outageCause(k.search, now)
		}
	} else if c.Route.Station.Backhaul != nil {
		c.cause = c.backhaulCause(now)
	}
	route, shadowed := c.Serving().Route, c.stationsHidden == k.roots
	if s := &c.sample; s.Route != route || s.Cause != c.cause || s.Shadowed != shadowed || now >= c.sampleEnds {
		c.closeSample(now)
		if s.Route, s.Cause, s.Shadowed = route, c.cause, shadowed; c.flows != nil {
			c.flows.Connect(c.cause == traces.Connected)
		}
	}
	if c.Terminal.Relay != nil && c.cause != before {
		for _, a := range c.Fed().Roster() {
			behind := &k.scores[a.Terminal.Index]
			if behind.review(now); k.tracer != nil && now == behind.sample.Start {
				k.tracer.evaluated(behind, now)
			}
		}
	}
}

// closeSample emits the sample so far, unless no time has passed in it.
func (c *terminalScore) closeSample(now sim.Time) {
	k, s := c.scorer, &c.sample
	if now == s.Start {
		return
	}
	usage, span := c.TakeUsage(), (now - s.Start).Seconds()
	if s.End = now; s.Cause == traces.Connected { // a relay's own hop may be usable without its backhaul
		s.SNR, s.SINR, s.BeamSpans, s.ChannelSpans = usage.SNR/span, usage.SINR/span, usage.BeamSpans, usage.ChannelSpans
	}
	s.Airtime, s.Overhead, s.Reconfigurations = usage.Airtime, usage.Overhead, usage.Reconfigurations
	s.Blocks, s.BlockErrors = usage.Blocks, usage.BlockErrors
	s.Offered, s.Delivered, s.Dropped = usage.Offered, usage.Delivered, usage.Dropped
	if c.flows != nil {
		s.Queued = c.sampleFlows(now)
	} else if s.FullBuffer = c.Saturated(); !s.FullBuffer {
		s.Queued = c.Demand().Backlog
	}
	k.Energy.charge(s, &usage, k.world, c.Terminal)
	if k.tracer != nil {
		k.tracer.sampled(s, &usage.Flow)
	}
	k.Sink.Sample(s)
	if now/traces.DeliveryPeriod != c.deliveredFrom/traces.DeliveryPeriod {
		c.closeDeliveries(now)
	}
	c.sampleEnds = (now/traces.SamplePeriod + 1) * traces.SamplePeriod
	*s = traces.Sample{Drone: s.Drone, Start: now, Route: s.Route, Cause: s.Cause, Shadowed: s.Shadowed}
}

func (c *terminalScore) closeDeliveries(now sim.Time) {
	record := func(kind traces.Kind, flow int, latencies *traces.Latencies) {
		latencies.Drain(func(amount, shortest, longest float64) {
			c.scorer.Record(traces.Event{
				Kind: kind, Drone: c.Terminal.Index, Node: flow, At: c.deliveredFrom, Until: now, Value: amount, Shortest: shortest, Longest: longest,
			})
		})
	}
	if record(traces.Delivery, 0, &c.latencies); c.flows != nil {
		for flow, meter := range c.flows.Meters {
			record(traces.Delivery, flow, &meter.Latencies)
			record(traces.FrameDelay, flow, &meter.FrameDelays)
		}
	}
	c.deliveredFrom = now
}

// sampleFlows records each flow's part in the sample that ends now, and returns the bits that all have waiting.
func (c *terminalScore) sampleFlows(now sim.Time) (queued float64) {
	for flow := range c.flows.Meters {
		taken := c.flows.Take(flow)
		c.scorer.Record(traces.Event{Kind: traces.FlowSample, Drone: c.Terminal.Index, Node: flow, At: c.sample.Start, Until: now, Traffic: &taken})
		queued += taken.Queued
	}
	return queued
}

// Unfinished returns a terminal's time and bits that the sink has yet to be told of, as a sample that
// ends now. It changes nothing, so the bits are those booked by the terminal's last event, at most a frame ago.
func (k *Scorer) Unfinished(terminal int) traces.Sample {
	s, usage := &k.scores[terminal].sample, k.scores[terminal].Booked()
	return traces.Sample{Drone: terminal, Start: s.Start, End: k.Clock.Now(), Route: s.Route, Cause: s.Cause, Delivered: usage.Delivered, Dropped: usage.Dropped}
}

// Close emits the last records, up to the present time.
func (k *Scorer) Close() {
	now := k.Clock.Now()
	k.recordCharges()
	k.separation.flush()
	for i := range k.scores {
		k.scores[i].closeSample(now)
		if k.scores[i].closeDeliveries(now); k.tracer != nil {
			k.tracer.endOutage(i)
		}
	}
}
