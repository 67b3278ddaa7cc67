package traffic

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// endless is a full buffer among flows. It offers what it delivers.
type endless struct {
	*flow
	lane *lane
}

func (e *endless) next(sim.Time) sim.Time {
	if e.lane.backlog == 0 {
		return e.start
	}
	return sim.Never
}

func (e *endless) run(from, until sim.Time) {
	if bits := e.lane.rate * (until - from).Seconds(); bits > 0 {
		e.lane.sent += bits
		e.book(&Flow{Offered: bits, Delivered: bits})
		e.progress(from, false)
	}
	if until >= e.start {
		e.lane.backlog = math.Inf(1)
		e.await(until)
	}
}

func (e *endless) demand(d *Demand, now sim.Time) { d.NextBurst = min(d.NextBurst, e.next(now)) }
func (*endless) discard(sim.Time)                 {}
func (*endless) report(*traces.Traffic, sim.Time) {}

// queued is a [Queue] among flows. If it has a deadline, it follows each burst as a frame.
type queued struct {
	*Queue
	flow    *flow
	lane    *lane
	begun   bool
	deliver Receiver

	frames      fifo[frame] // those that were admitted whole, and still wait
	overdue     int         // how many of them have passed their deadline
	admitted    float64     // bits, since the queue was last empty
	lastArrival sim.Time
}

// A frame has arrived once the queue has sent up to its end, as counted in admitted.
type frame struct {
	at  sim.Time
	end float64
}

// lastBit is what may be left of a frame that has arrived, as times and shares are rounded.
const lastBit = 0.5

func (f *flow) queued(q *Queue) source {
	q.now, q.uplink = f.start, f.uplink
	return &queued{Queue: q, flow: f, lane: f.addLane(f.uplink), deliver: f.Latencies.Add}
}

func (q *queued) next(now sim.Time) sim.Time {
	switch {
	case !q.begun:
		return q.flow.start
	case q.backlog > 0:
		return min(q.nextBurst, after(now, q.backlog, q.lane.rate-q.inflow))
	}
	return q.nextBurst
}

func (q *queued) run(from, until sim.Time) {
	if until < q.flow.start || q.begun && q.backlog == 0 && q.inflow == 0 && until < q.nextBurst {
		q.now = max(q.now, until)
		return
	}
	var bits Flow
	sentBefore, waiting := q.admitted-q.backlog, q.begun && (q.backlog > 0 || q.inflow > 0)
	q.begun, q.delay = true, q.lane.delay.Seconds()
	q.runEvenly(until, q.lane.rate, q.deliver, &bits)
	switch {
	case q.flow.deadline > 0:
		q.followFrames(from, until, sentBefore)
	case bits.Delivered > 0:
		q.flow.progress(from, false)
	case waiting:
		q.flow.await(from)
	}
	if until == q.nextBurst {
		q.takeFrame(&bits)
	}
	q.flow.book(&bits)
	q.lane.backlog, q.lane.inflow, q.lane.sent = q.backlog, q.inflow, q.lane.sent+bits.Delivered
}

func (q *queued) takeFrame(bits *Flow) {
	admitted, whole := q.takeBurst(bits)
	if q.flow.deadline == 0 {
		return
	}
	q.flow.await(q.now)
	if q.admitted, q.lastArrival = q.admitted+admitted, q.now; whole {
		q.frames.push(frame{q.now, q.admitted})
	} else {
		q.countLate(1)
	}
}

func (q *queued) countLate(frames int) {
	q.flow.traffic.Frames += float64(frames)
	q.flow.traffic.Late += float64(frames)
}

// followFrames counts the frames that arrived or became late in a stretch, at whose start the queue had sent so many bits.
func (q *queued) followFrames(from, until sim.Time, sentBefore float64) {
	f := q.flow
	for q.lane.rate > 0 && !q.frames.empty() && q.frames.first().end <= q.admitted-q.backlog+lastBit {
		done := q.frames.pop()
		arrival := min(until, after(from, done.end-sentBefore, q.lane.rate)) + q.lane.delay
		delay := (arrival - done.at).Seconds()
		f.FrameDelays.Add(1, delay, delay)
		switch {
		case q.overdue > 0:
			q.overdue--
		case arrival-done.at > f.deadline:
			q.countLate(1)
		default:
			f.traffic.Frames++
			f.progress(arrival, q.lastArrival > done.at)
		}
	}
	for waiting := q.frames.all(); q.overdue < len(waiting) && waiting[q.overdue].at+f.deadline <= until; q.overdue++ {
		q.countLate(1)
	}
	if q.backlog == 0 && q.frames.empty() {
		q.admitted = 0
	}
}

func (q *queued) demand(d *Demand, _ sim.Time) {
	if !q.begun && q.inflow > 0 {
		d.NextBurst = min(d.NextBurst, q.flow.start)
	}
	if d.NextBurst = min(d.NextBurst, q.nextBurst); q.frames.empty() || q.lane.cut() {
		return
	}
	if d.Whole = true; q.overdue == len(q.frames.all()) {
		return
	}
	due := q.frames.all()[q.overdue]
	if deadline := due.at + q.flow.deadline - q.lane.delay; d.Urgent == 0 || deadline < d.Deadline {
		// Behind a full buffer it can never be sent.
		if bits := q.flow.mix.ahead(q.lane, due.end-(q.admitted-q.backlog)); !math.IsInf(bits, 1) {
			d.Urgent, d.Deadline = bits, deadline
		}
	}
}

func (q *queued) discard(sim.Time) {
	if q.uplink {
		return
	}
	var bits Flow
	q.Discard(&bits)
	q.flow.book(&bits)
	q.countLate(len(q.frames.all()) - q.overdue)
	q.frames.clear()
	q.overdue, q.admitted, q.lane.backlog = 0, 0, 0
}

func (q *queued) report(t *traces.Traffic, _ sim.Time) { t.Queued = q.backlog }
