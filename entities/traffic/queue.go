package traffic

import "github.com/skybeam-sim/skybeam/sim"

// Queue is one terminal's buffer, with the source that fills it.
type Queue struct {
	Buffering
	inflow    float64 // bits a second, between bursts
	nextBurst sim.Time
	burst     func() (bits float64, gap sim.Time)
	uplink    bool // it waits in the terminal

	now     sim.Time
	delay   float64 // seconds, of retransmissions
	backlog float64
	parcels []parcel // waiting, from head on
	head    int
}

// A parcel is bits that arrived evenly from first to last, in seconds.
type parcel struct{ bits, first, last float64 }

// Flow counts what became of the bits of a stretch of time.
type Flow struct {
	Offered, Delivered, Dropped float64
	Reverse                     float64  // the part of what Serve returned that went against the radio's direction
	FirstDrop, LastDrop         sim.Time // if any were dropped
}

func (f *Flow) add(next *Flow) {
	f.Offered, f.Delivered = f.Offered+next.Offered, f.Delivered+next.Delivered
	f.Drop(next.Dropped, next.FirstDrop, next.LastDrop)
}

// Drop counts bits that were dropped between two times, no earlier than those before.
func (f *Flow) Drop(bits float64, from, until sim.Time) {
	if bits <= 0 {
		return
	}
	if f.Dropped == 0 {
		f.FirstDrop = from
	}
	f.Dropped, f.LastDrop = f.Dropped+bits, until
}

// Receiver is told of delivered bits, whose latencies in seconds are spread evenly between two bounds.
type Receiver func(bits, shortest, longest float64)

// Demand implements [Bearer].
func (q *Queue) Demand() Demand {
	return Demand{Backlog: q.backlog, Inflow: q.inflow, NextBurst: q.nextBurst}
}

// Reverses implements [Bearer].
func (*Queue) Reverses() bool { return false }

// Follow implements [Bearer].
func (q *Queue) Follow(path Path) { q.delay = path.Delay.Seconds() }

// Discard implements [Bearer].
func (q *Queue) Discard(total *Flow) {
	if q.uplink {
		return
	}
	total.Drop(q.backlog, q.now, q.now)
	q.backlog, q.parcels, q.head = 0, q.parcels[:0], 0
}

// Serve implements [Bearer].
func (q *Queue) Serve(from, until sim.Time, bits float64, total *Flow, deliver Receiver) float64 {
	flow := q.Run(until, bits/(until-from).Seconds(), deliver)
	total.add(&flow)
	return flow.Delivered
}

// Run runs the queue up to a time, sending rate bits a second while it has any.
func (q *Queue) Run(until sim.Time, rate float64, deliver Receiver) Flow {
	var flow Flow
	for q.nextBurst <= until {
		q.runEvenly(q.nextBurst, rate, deliver, &flow)
		q.takeBurst(&flow)
	}
	q.runEvenly(until, rate, deliver, &flow)
	return flow
}

// takeBurst admits what fits of the burst that is due now.
func (q *Queue) takeBurst(flow *Flow) (admitted float64, whole bool) {
	bits, gap := q.burst()
	admitted = min(bits, max(0, float64(q.Buffer)-q.backlog))
	flow.Offered += bits
	flow.Drop(bits-admitted, q.now, q.now)
	q.admit(parcel{admitted, q.now.Seconds(), q.now.Seconds()})
	q.nextBurst += gap
	return admitted, admitted == bits
}

// runEvenly covers a stretch without bursts. The backlog then moves in a
// straight line until it meets zero or the buffer's size, and stays there.
func (q *Queue) runEvenly(until sim.Time, rate float64, deliver Receiver, flow *Flow) {
	if rate < 1 { // what rounding leaves of airtime that others took, in which a packet would take years
		rate = 0
	}
	start, span := q.now.Seconds(), (until - q.now).Seconds()
	q.now = until
	flow.Offered += q.inflow * span
	free := span // how long the backlog moves freely
	switch growth := q.inflow - rate; {
	case growth > 0:
		free = min(span, max(0, float64(q.Buffer)-q.backlog)/growth)
	case growth < 0:
		free = min(span, q.backlog/-growth)
	}
	q.admit(parcel{q.inflow * free, start, start + free})
	rest := span - free
	if q.inflow >= rate {
		q.admit(parcel{rate * rest, start + free, start + span})
		flow.Drop((q.inflow-rate)*rest, until-sim.Seconds(rest), until)
		flow.Delivered += q.send(rate*span, start, rate, deliver)
		return
	}
	if rest == 0 {
		flow.Delivered += q.send(rate*span, start, rate, deliver)
		return
	}
	flow.Delivered += q.send(q.backlog, start, rate, deliver)
	q.backlog, q.parcels, q.head = 0, q.parcels[:0], 0 // exactly, whatever was rounded
	if passing := q.inflow * rest; passing > 0 {
		flow.Delivered += passing
		deliver(passing, float64(q.Packet)/rate+q.delay, float64(q.Packet)/rate+q.delay)
	}
}

func (q *Queue) admit(arrived parcel) {
	if arrived.bits <= 0 {
		return
	}
	q.backlog += arrived.bits
	if q.head < len(q.parcels) {
		if tail := &q.parcels[len(q.parcels)-1]; tail.continuedBy(arrived) {
			tail.bits, tail.last = tail.bits+arrived.bits, arrived.last
			return
		}
	}
	if q.head > len(q.parcels)/2 {
		q.parcels, q.head = q.parcels[:copy(q.parcels, q.parcels[q.head:])], 0
	}
	q.parcels = append(q.parcels, arrived)
}

// continuedBy reports whether one parcel would give the arrival times of both
// to within a microsecond, which keeps a long outage from filling memory.
func (p *parcel) continuedBy(next parcel) bool {
	const tolerance = 1e-6
	joint := p.first + (next.last-p.first)*p.bits/(p.bits+next.bits)
	return joint-p.last < tolerance && next.first-joint < tolerance
}

// send takes up to bits from the head, starting at a time in seconds, and returns how many there were.
func (q *Queue) send(bits, at, rate float64, deliver Receiver) (sent float64) {
	for bits > 0 && q.head < len(q.parcels) {
		head := &q.parcels[q.head]
		part := min(bits, head.bits)
		lastArrival := head.first + (head.last-head.first)*part/head.bits
		done, packet := at+part/rate, float64(q.Packet)/rate+q.delay
		firstWait, lastWait := max(0, at-head.first), max(0, done-lastArrival)
		deliver(part, packet+min(firstWait, lastWait), packet+max(firstWait, lastWait))
		head.bits, head.first = head.bits-part, lastArrival
		if head.bits <= 0 {
			q.head++
		}
		at, bits, sent = done, bits-part, sent+part
	}
	q.backlog = max(0, q.backlog-sent)
	return sent
}
