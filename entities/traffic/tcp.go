package traffic

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// TCP is an endless transfer between the terminal and a server, over the radio link and a wired path.
type TCP struct {
	Congestion string         `yaml:"congestion" default:"cubic" enum:"cubic,reno" doc:"How the window grows and shrinks: after RFC 9438, or RFC 5681."`
	RTT        sim.Time       `yaml:"rtt" default:"10ms" min:"100us" max:"10s" doc:"Round trip of the wired path, to which the radio's queues add."`
	Loss       units.Fraction `yaml:"loss" default:"0%" min:"0%" max:"50%" doc:"Chance that the wired path loses a segment."`
	Buffer     units.Bits     `yaml:"buffer" default:"4MB" min:"1500B" max:"1GB" doc:"Size of the queue before the radio link; what finds it full is dropped. The default holds 10 ms at 3.2 Gb/s."`
	Window     units.Bits     `yaml:"window" default:"1GB" min:"2920B" max:"1GB" doc:"The receiver's window; the default is about the most that TCP can announce."`
	MinRTO     sim.Time       `yaml:"min_rto" default:"200ms" min:"1ms" max:"60s" doc:"The least by which the retransmission timeout exceeds the round trip; Linux's. RFC 6298 asks for 1s."`
	FlowKeys   `yaml:",inline"`
}

const (
	payloadBits = 1460 * 8
	packetBits  = 1500 * 8
	ackBits     = 40 * 8 / 2 // for each segment: every second one is acknowledged

	// burstsPerWindow is how finely a window is cut. A burst is sent, queued and acknowledged as one.
	burstsPerWindow = 32
	// longestBurst is the most that a burst's first segments wait for its last, when the link has slowed since it was sent.
	longestBurst = 2 * sim.Millisecond
)

func (*TCP) traits() traits { return traits{priority: 3} }

func (t *TCP) open(f *flow, seed uint64, stream string) source {
	c := &connection{
		flow: f, config: t, data: f.addLane(f.uplink), acks: f.addLane(!f.uplink), bursts: burstsPerWindow,
		sender: newSender(t), missing: scoreboard{{seq: 0, count: math.MaxInt64}}, spared: math.MaxInt64,
	}
	if t.Loss > 0 {
		random, perSegment := sim.NewStream(seed, stream), -math.Log1p(-float64(t.Loss))
		c.drawSpared = func() int64 { return int64(min(random.ExpFloat64()/perSegment, 1e18)) }
		c.spared = c.drawSpared()
	}
	return c
}

// A burst is segments that travel together, and later their acknowledgements. It keeps the times of its first
// segment, since the others would follow that one round the loop at the link's pace.
type burst struct {
	segments
	sentAt sim.Time
	due    sim.Time // when it leaves a path of fixed delay
	lead   sim.Time // how long before its last segment the first one crossed the link
}

// connection carries a TCP flow's bursts round their loop: the data's queue, the radio link,
// the receiver, the acknowledgements' queue, the radio link again, and the sender.
//
// The server is simulated at the station, and the whole wired round trip lies in the acknowledgements'
// path: before their queue on an upload, and after it on a download. The loop is the same as with half of it each way.
type connection struct {
	*flow
	config     *TCP
	data, acks *lane
	bursts     int64 // in a window
	begun      bool
	sender     sender
	missing    scoreboard // at the receiver
	recovery   recovery

	queue, toAckQueue, ackQueue, toSender fifo[burst]
	queuedSegments, queuedAcks            int64
	// unsaid has the bursts whose acknowledgements were dropped, for which the next ones speak.
	unsaid fifo[burst]
	// dataSent and acksSent are the bits of each queue's first burst that have gone, and servedSince is when the data's began to.
	dataSent, acksSent float64
	servedSince        sim.Time
	servedAt           float64 // the data's last rate above 0
	lastSent           sim.Time

	spared     int64 // the segments that the wired path passes before it next loses one
	drawSpared func() int64
}

func (c *connection) next(now sim.Time) sim.Time {
	next := c.nextTimed()
	if !c.queue.empty() && c.data.rate > 0 {
		next = min(next, now+longestBurst, after(now, float64(c.queue.first().count*packetBits)-c.dataSent, c.data.rate))
	}
	if !c.ackQueue.empty() {
		next = min(next, after(now, float64(c.ackQueue.first().count*ackBits)-c.acksSent, c.acks.rate))
	}
	return next
}

// nextTimed returns the next event that doesn't wait for airtime.
func (c *connection) nextTimed() sim.Time {
	if !c.begun {
		return c.start
	}
	next := c.sender.expiry
	if !c.toAckQueue.empty() {
		next = min(next, c.toAckQueue.first().due)
	}
	if !c.toSender.empty() {
		next = min(next, c.toSender.first().due)
	}
	return next
}

func (c *connection) run(from, now sim.Time) {
	span := (now - from).Seconds()
	if !c.ackQueue.empty() {
		c.sendAcks(c.acks.rate*span, now)
	}
	if !c.queue.empty() {
		c.recovery.busy += max(0, now-max(from, c.queue.first().sentAt+c.mix.hold))
		c.sendData(c.data.rate*span, from, now)
	}
	for !c.toAckQueue.empty() && c.toAckQueue.first().due <= now {
		b := c.toAckQueue.pop()
		c.ackQueue.push(b)
		c.queuedAcks += b.count
	}
	for !c.toSender.empty() && c.toSender.first().due <= now {
		b := c.toSender.pop()
		if c.sender.acknowledged(&b, now) {
			c.traffic.FastRecoveries++
		}
		c.recovery.acknowledged(c, &b, now)
		c.transmit(now)
	}
	switch {
	case !c.begun && now >= c.start:
		c.begun = true
		c.await(now)
		c.transmit(now)
	case now >= c.sender.expiry:
		c.traffic.Timeouts++
		c.sender.timeOut(now)
		c.transmit(now)
	}
	c.updateLanes()
}

func (c *connection) updateLanes() {
	c.data.backlog, c.acks.backlog = float64(c.queuedSegments*packetBits)-c.dataSent, float64(c.queuedAcks*ackBits)-c.acksSent
}

// transmit sends what the sender's window allows, once that is worth a burst or acknowledgements have been scarce.
func (c *connection) transmit(now sim.Time) {
	allowed := c.sender.allowed()
	size := max(1, (c.sender.inFlight+allowed)/c.bursts)
	if (now - c.lastSent).Seconds() > c.sender.smoothed/4 {
		size = max(1, min(size, allowed))
	}
	for allowed >= size {
		c.lastSent = now
		most := allowed
		if allowed >= 2*size {
			most = allowed / (allowed / size)
		}
		b := burst{segments: c.sender.send(most, now), sentAt: now}
		if allowed -= b.count; c.uplink {
			c.enqueue(b, now)
		} else {
			c.crossWire(b, now, (*connection).enqueue)
		}
	}
}

// crossWire hands on the parts of a burst that the wired path doesn't lose.
func (c *connection) crossWire(b burst, now sim.Time, arrive func(*connection, burst, sim.Time)) {
	for b.count > c.spared {
		if c.spared > 0 {
			arrive(c, b.cut(c.spared), now)
		}
		b.cut(1)
		c.spared = c.drawSpared()
	}
	if c.spared -= b.count; b.count > 0 {
		arrive(c, b, now)
	}
}

// cut takes the first segments off a burst.
func (b *burst) cut(count int64) burst {
	first := *b
	first.count, b.segments = count, b.from(b.seq+count)
	return first
}

func (c *connection) enqueue(b burst, now sim.Time) {
	room := int64((float64(c.config.Buffer)+c.dataSent)/packetBits) - c.queuedSegments
	if c.queue.empty() || c.data.rate > 0 {
		room += b.count - 1 // so many leave while it arrives
	}
	room = max(0, room)
	bits := Flow{Offered: float64(b.count * packetBits)}
	if b.count > room {
		bits.Drop(float64((b.count-room)*packetBits), now, now)
		b.count = room
	}
	if c.book(&bits); b.count == 0 {
		return
	}
	if c.queue.empty() {
		c.servedSince = now
	}
	c.queue.push(b)
	c.queuedSegments += b.count
}

// sendData sends bits of the queue's first burst, and delivers it once it is complete, or what has gone of it when the link stops or is slow.
func (c *connection) sendData(bits float64, from, now sim.Time) {
	stopped := c.data.rate == 0
	if !stopped {
		c.servedAt = c.data.rate
	} else if now = from; c.dataSent < packetBits {
		return
	}
	first := c.queue.first()
	bits = min(bits, float64(first.count*packetBits)-c.dataSent)
	c.dataSent, c.data.sent = c.dataSent+bits, c.data.sent+bits
	var b burst
	switch whole := int64((c.dataSent + lastBit) / packetBits); {
	case whole == first.count:
		b = c.queue.pop()
	case whole > 0 && (stopped || now-c.servedSince >= longestBurst):
		b = first.cut(whole)
	default:
		return
	}
	bits = float64(b.count * packetBits)
	c.dataSent, c.queuedSegments, c.servedSince = max(0, c.dataSent-bits), c.queuedSegments-b.count, now
	c.book(&Flow{Delivered: bits})
	lead := (bits - packetBits) / c.servedAt
	b.lead = min(sim.Time(min(lead, 1)*float64(sim.Second)), c.config.RTT, now-b.sentAt)
	age := (now - b.sentAt).Seconds() // which bounds a packet's time, if its last bits went far slower than the rest
	latency := max(age-lead, min(packetBits/c.servedAt, age)) + c.data.delay.Seconds()
	c.Latencies.Add(bits, latency, latency)
	if c.recovery.carried += b.count; c.uplink {
		c.crossWire(b, now, (*connection).receive)
	} else {
		c.receive(b, now)
	}
}

func (c *connection) receive(b burst, now sim.Time) {
	before := c.missing[0].seq
	fresh, _ := c.missing.remove(b.segments)
	c.recovery.fresh += fresh
	if inOrder := c.missing[0].seq - before; inOrder > 0 {
		c.traffic.Goodput += float64(inOrder * payloadBits)
		c.progress(now, true)
	}
	if b.due = now + c.data.delay; c.uplink {
		b.due += c.config.RTT - b.lead
	}
	c.toAckQueue.push(b)
}

func (c *connection) sendAcks(bits float64, now sim.Time) {
	if bits == 0 {
		return
	}
	left := float64(c.ackQueue.first().count*ackBits) - c.acksSent
	bits = min(bits, left)
	if c.acksSent, c.acks.sent = c.acksSent+bits, c.acks.sent+bits; bits < left-lastBit {
		return
	}
	b := c.ackQueue.pop()
	c.acksSent, c.queuedAcks = 0, c.queuedAcks-b.count
	if b.due = now + c.acks.delay; !c.uplink {
		b.due += c.config.RTT - b.lead
	}
	for !c.unsaid.empty() {
		earlier := c.unsaid.pop()
		earlier.due, earlier.sentAt = b.due, b.sentAt
		c.toSender.push(earlier)
	}
	c.toSender.push(b)
}

func (c *connection) demand(d *Demand, _ sim.Time) {
	sending := !c.queue.empty() && !c.data.cut()
	if d.Whole = d.Whole || sending || !c.ackQueue.empty() && !c.acks.cut(); !sending {
		// While data waits, its terminal asks for all the airtime anyway, and the scheduler runs again when that is gone.
		d.NextBurst = min(d.NextBurst, c.nextTimed())
	}
}

func (c *connection) discard(now sim.Time) {
	if c.uplink {
		for !c.ackQueue.empty() {
			c.unsaid.push(c.ackQueue.pop())
		}
		c.queuedAcks, c.acksSent = 0, 0
	} else {
		var bits Flow
		bits.Drop(float64(c.queuedSegments*packetBits), now, now)
		c.book(&bits)
		c.queue.clear()
		c.queuedSegments, c.dataSent = 0, 0
	}
	c.updateLanes()
}

func (c *connection) report(t *traces.Traffic, now sim.Time) {
	t.Queued, t.Window, t.RoundTrip = float64(c.queuedSegments*packetBits), c.sender.window, c.sender.smoothed
	c.recovery.report(c, now)
}
