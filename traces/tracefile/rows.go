package tracefile

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/traces"
)

func (r *row) sample(s *traces.Sample) {
	record := sampleRecord
	r.name(colRecord, &r.records, &record)
	r.instant(&s.Start)
	r.until(s.Start, &s.End)
	r.name(colDrone, &r.drones, &s.Drone)
	r.snapshot(&s.Snapshot, r.route(colRoute, &s.Route))
	r.cause(&s.Cause)
	r.bool(colShadowed, &s.Shadowed)
	if s.Cause == traces.Connected {
		r.float(colMeanSNR, &s.SNR)
		r.float(colMeanSINR, &s.SINR)
		r.float(colBeamSpans, &s.BeamSpans)
		r.float(colChannelSpans, &s.ChannelSpans)
	}
	r.float(colDelivered, &s.Delivered)
	if r.has(colQueue, !s.FullBuffer) {
		r.float(colOffered, &s.Offered)
		r.float(colDropped, &s.Dropped)
		r.float(colQueue, &s.Queued)
	} else if r.reading {
		s.FullBuffer = true
	}
	r.costs(s)
}

func (r *row) costs(s *traces.Sample) {
	r.float(colAirtime, &s.Airtime)
	r.float(colOverhead, &s.Overhead)
	r.int(colReconfigurations, &s.Reconfigurations)
	r.int(colEvaluations, &s.Evaluations)
	if r.has(colBlocks, s.Blocks+s.BlockErrors > 0) {
		r.int(colBlocks, &s.Blocks)
		r.int(colBlockErrors, &s.BlockErrors)
	}
	r.int(colDecisions, &s.Decisions)
	r.float(colDecisionLatency, &s.DecisionLatency)
	r.int(colPrecodings, &s.Precodings)
	r.float(colPrecodingLatency, &s.PrecodingLatency)
	r.int(colBestBeams, &s.BestBeams)
	r.int(colOtherBeams, &s.OtherBeams)
	for component := range s.Energy {
		r.float(colEnergy[component], &s.Energy[component])
	}
}

func (r *row) snapshot(s *traces.Snapshot, attached bool) {
	if !r.has(colPosition[0], s.Taken) {
		return
	}
	if r.reading {
		s.Taken = true
	}
	r.vector(&colPosition, &s.Position)
	if attached {
		r.int(colBeam, &s.Beam)
		r.int(colLevel, &s.Level)
	}
	r.decibels(colSNR, &s.ServingSNR)
	r.decibels(colBestSNR, &s.BestSNR)
	r.route(colBestRoute, &s.BestRoute)
}

// event carries all but the kind, which decides what the rest is.
func (r *row) event(e *traces.Event) {
	kind := int(e.Kind)
	r.name(colRecord, &r.records, &kind)
	r.instant(&e.At)
	if e.Kind.OfDrone() {
		r.name(colDrone, &r.drones, &e.Drone)
	} else if r.reading {
		e.Drone = traces.NoDrone
	}
	if e.Kind.Lasts() {
		r.until(e.At, &e.Until)
	}
	switch e.Kind {
	case traces.Leg, traces.StationLeg, traces.SurfaceLeg, traces.BlockerLeg:
		r.leg(e)
	case traces.SightLost, traces.SightGained, traces.SurfaceSwitch:
		r.name(colObject, &r.nodes, &e.Node)
	case traces.HandoffStarted:
		r.name(colRoute, &r.routes, &e.Route)
		r.name(colFrom, &r.routes, &e.From)
	case traces.HandoffCompleted, traces.HandoffFailed, traces.PingPong, traces.LinkFailure, traces.CommandLost, traces.FeedLost, traces.FeedGained:
		r.name(colRoute, &r.routes, &e.Route)
	case traces.Delivery:
		r.flow(e, false)
		r.spread(colBits, e)
	case traces.FrameDelay:
		r.flow(e, true)
		r.spread(colFrames, e)
	case traces.FlowSample:
		if r.reading {
			e.Traffic = new(traces.Traffic)
		}
		r.traffic(r.flow(e, true), e.Traffic)
	case traces.Drop:
		r.float(colBits, &e.Value)
	case traces.Outage:
		r.route(colRoute, &e.Route)
		r.cause(&e.Cause)
	case traces.Evaluation:
		r.snapshot(&e.Snapshot, r.route(colRoute, &e.Route))
		r.cause(&e.Cause)
	case traces.Probe:
		r.beam(e)
		r.decibels(colReading, &e.Value)
	case traces.Decision:
		r.decision(e)
	case traces.Sweep:
		r.sweep(e)
	case traces.Precoding:
		r.name(colObject, &r.nodes, &e.Node)
		r.int(colPattern, &e.Pattern)
		r.float(colLatency, &e.Value)
	case traces.Manoeuvre:
		r.name(colObject, &r.fliers, &e.Node)
		r.vector(&colVelocity, &e.Velocity)
		if r.float(colLatency, &e.Value); r.has(colFacing[0], e.Position != r3.Vec{}) {
			r.vector(&colFacing, &e.Position)
		}
	case traces.Facing:
		r.name(colObject, &r.nodes, &e.Node)
		r.vector(&colFacing, &e.Position)
	case traces.Battery:
		r.name(colObject, &r.fliers, &e.Node)
		r.float(colBattery, &e.Value)
	case traces.Separation, traces.NearMiss, traces.Collision:
		r.name(colObject, &r.fliers, &e.Node)
		r.vector(&colPosition, &e.Position)
		r.float(colSeparation, &e.Value)
	}
}

// flow carries an event's flow, if its drone has any, and returns it.
func (r *row) flow(e *traces.Event, needed bool) traces.Flow {
	if list := r.flows[e.Drone]; list != nil {
		r.name(colFlow, list, &e.Node)
		return r.roster.Flows[e.Drone][e.Node]
	}
	if needed && r.reading && r.err == nil {
		r.err = errors.New("a row tells of a flow, and its drone has none")
	}
	return traces.Flow{}
}

func (r *row) spread(amount column, e *traces.Event) {
	r.float(amount, &e.Value)
	r.float(colLatency, &e.Shortest)
	r.float(colMaxLatency, &e.Longest)
}

func (r *row) traffic(flow traces.Flow, t *traces.Traffic) {
	r.float(colOffered, &t.Offered)
	r.float(colDelivered, &t.Delivered)
	r.float(colDropped, &t.Dropped)
	r.float(colQueue, &t.Queued)
	r.float(colStall, &t.Stall)
	if flow.Deadline > 0 {
		r.float(colFrames, &t.Frames)
		r.float(colLate, &t.Late)
	}
	if flow.Model == traces.TCPFlow {
		r.float(colGoodput, &t.Goodput)
		r.float(colWindow, &t.Window)
		r.float(colRoundTrip, &t.RoundTrip)
		r.float(colTimeouts, &t.Timeouts)
		r.float(colRecoveries, &t.FastRecoveries)
		r.float(colOutages, &t.Outages)
		r.float(colRecovering, &t.Recovering)
	}
}

func (r *row) leg(e *traces.Event) {
	r.vector(&colPosition, &e.Position)
	r.vector(&colVelocity, &e.Velocity)
	switch e.Kind {
	case traces.StationLeg, traces.SurfaceLeg:
		r.name(colObject, &r.nodes, &e.Node)
		r.floatOr(colPropulsion, &e.Value, 0)
	case traces.BlockerLeg:
		r.name(colObject, &r.blockers, &e.Node)
	default:
		r.float(colPropulsion, &e.Value)
	}
}

func (r *row) beam(e *traces.Event) {
	if r.route(colRoute, &e.Route) {
		r.int(colBeam, &e.Beam)
		r.int(colLevel, &e.Level)
	}
}

func (r *row) sweep(e *traces.Event) {
	r.name(colRoute, &r.routes, &e.Route)
	r.int(colOrdered, &e.Probes)
	r.int(colHeard, &e.Seen.Heard)
	if r.decibels(colReading, &e.Value); e.Seen.Heard > 0 {
		r.int(colBeam, &e.Beam)
		r.int(colLevel, &e.Level)
	}
}

func (r *row) decision(e *traces.Event) {
	r.beam(e)
	if r.route(colFrom, &e.From) {
		r.int(colFromBeam, &e.FromBeam)
	}
	r.bool(colChanged, &e.Changed)
	r.int(colOrdered, &e.Probes)
	r.float(colLatency, &e.Value)
	seen := &e.Seen
	if !r.has(colReportAge, seen.Told) {
		return
	}
	if r.reading {
		seen.Told, seen.Heard = true, -1
	}
	r.vector(&colReported, &seen.Position)
	r.float(colReportAge, &seen.Age)
	r.floatOr(colQueue, &seen.Queue, math.Inf(1))
	r.decibels(colReading, &seen.Strongest)
	if r.has(colHeard, seen.Heard >= 0) {
		r.int(colHeard, &seen.Heard)
	}
}
