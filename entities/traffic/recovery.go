package traffic

import "github.com/skybeam-sim/skybeam/sim"

// recovery measures how long a TCP flow takes to regain its rate after an outage. It changes nothing in the flow.
//
// From the outage's end it follows the flow round trip by round trip. The flow has recovered at the start of the
// first in which the sender repairs no loss, and its window gives 90% of the rate before the outage or new data
// fills 90% of the flow's airtime. The second test is for a link that comes back slower than it was.
type recovery struct {
	// The connection keeps these three counts: its data's time in the queue, the segments that have left that, and those that were new to the receiver.
	progressMark

	usable, recovering bool
	target             float64 // segments a second
	older, newer       progressMark
	round              progressMark // at the start of this round trip
	roundEnd           int64        // the first transmission since then
	window             float64      // the sender's, at the time
	troubled           bool         // the sender has had a loss to repair since then
	bookedTo           sim.Time
}

type progressMark struct {
	at, busy       sim.Time
	carried, fresh int64
}

const (
	recoveredShare = 0.9
	// The rate before an outage is the mean over one to two of these, or since the flow last recovered.
	rateMemory = 500 * sim.Millisecond
)

func (r *recovery) mark(now sim.Time) progressMark {
	r.at = now
	return r.progressMark
}

func (r *recovery) connect(c *connection, usable bool, now sim.Time) {
	switch was := r.usable; {
	case usable == was:
	case r.fresh == 0: // it has had no rate to regain
		r.older = r.mark(max(now, c.start))
		r.newer = r.older
	case usable:
		c.traffic.Outages++
		r.bookedTo = now
		r.beginRound(c, now)
	case r.recovering:
		r.book(c, now)
	default:
		r.recovering, r.target = true, float64(r.fresh-r.older.fresh)/(now-r.older.at).Seconds()
	}
	r.usable = usable
}

func (r *recovery) beginRound(c *connection, now sim.Time) {
	r.round, r.roundEnd, r.window, r.troubled = r.mark(now), c.sender.sent, c.sender.window, c.sender.state != open
}

func (r *recovery) book(c *connection, now sim.Time) {
	c.traffic.Recovering += (now - r.bookedTo).Seconds()
	r.bookedTo = now
}

// acknowledged follows the sender, which has just heard of a burst.
func (r *recovery) acknowledged(c *connection, b *burst, now sim.Time) {
	if !r.recovering {
		if now-r.newer.at >= rateMemory {
			r.older, r.newer = r.newer, r.mark(now)
		}
		return
	}
	if r.troubled = r.troubled || c.sender.state != open; b.number < r.roundEnd || !r.usable {
		return
	}
	span, fresh := (now - r.round.at).Seconds(), float64(r.fresh-r.round.fresh)
	filled := (r.busy - r.round.busy).Seconds() / span * fresh / float64(max(1, r.carried-r.round.carried))
	if !r.troubled && (r.window >= recoveredShare*r.target*(now-b.sentAt).Seconds() || filled >= recoveredShare) {
		r.recovering, r.older, r.newer = false, r.round, r.round
		return
	}
	r.book(c, now)
	r.beginRound(c, now)
}

// report books a round trip that is sure to fail, so that a wait for the timer counts even if the run ends in it.
func (r *recovery) report(c *connection, now sim.Time) {
	if r.troubled = r.troubled || c.sender.state != open; r.recovering && r.usable && r.troubled {
		r.book(c, now)
	}
}
