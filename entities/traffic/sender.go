package traffic

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/sim"
)

// sender is TCP's, counted in segments: slow start and congestion avoidance (RFC 5681) by the segments that are
// acknowledged, fast recovery with selective acknowledgements and proportional rate reduction (RFC 6937), and the
// timer of RFC 6298. The path keeps its order, so a segment is lost once a later one is acknowledged (RFC 8985).
type sender struct {
	control       congestion
	receiveWindow int64
	minRTO        sim.Time

	window, threshold float64 // cwnd and ssthresh
	unacknowledged    scoreboard
	inFlight, lost    int64 // its segments of either kind
	nextSeq, sent     int64
	sentAtTimeout     int64

	state     senderState
	recoverAt int64 // the state lasts until all before this place is acknowledged
	// Since fast recovery began: the flight before it, and the segments acknowledged and sent.
	flightBefore, delivered, resent int64

	smoothed, variation float64 // of the round trip, in seconds
	timeout, expiry     sim.Time
}

type senderState uint8

const (
	open senderState = iota
	fastRecovery
	timedOut
)

const (
	initialWindow  = 10 // RFC 6928
	initialTimeout = sim.Second
	longestTimeout = 60 * sim.Second
)

func newSender(t *TCP) sender {
	s := sender{
		control: reno{}, receiveWindow: int64(t.Window / payloadBits), minRTO: t.MinRTO,
		threshold: math.Inf(1), timeout: max(initialTimeout, t.MinRTO), expiry: sim.Never,
	}
	if s.window = float64(min(initialWindow, s.receiveWindow)); t.Congestion == "cubic" {
		s.control = &cubic{epoch: sim.Never}
	}
	return s
}

// oldest returns the first place in the stream that has yet to be acknowledged.
func (s *sender) oldest() int64 {
	if len(s.unacknowledged) == 0 {
		return s.nextSeq
	}
	return s.unacknowledged[0].seq
}

// allowed returns how many segments it may send now.
func (s *sender) allowed() int64 {
	return max(0, min(int64(s.window)-s.inFlight, s.lost+s.oldest()+s.receiveWindow-s.nextSeq))
}

// send returns up to so many segments: the first that are lost, or else new ones.
func (s *sender) send(most int64, now sim.Time) segments {
	run, place := segments{seq: s.nextSeq, count: most, number: s.sent}, len(s.unacknowledged)
	if s.lost > 0 {
		place = slices.IndexFunc(s.unacknowledged, func(run segments) bool { return run.number == lost })
		run.seq, run.count = s.unacknowledged[place].seq, min(most, s.unacknowledged[place].count)
		s.unacknowledged.remove(run)
		s.lost -= run.count
	} else {
		s.nextSeq += most
	}
	s.unacknowledged.insert(place, run)
	s.sent, s.inFlight, s.resent = s.sent+run.count, s.inFlight+run.count, s.resent+run.count
	if s.expiry == sim.Never {
		s.expiry = now + s.timeout
	}
	return run
}

// acknowledged takes the acknowledgements of a burst, and reports whether they begin a fast recovery.
func (s *sender) acknowledged(b *burst, now sim.Time) (reduced bool) {
	flight := s.inFlight
	fresh, wereLost := s.unacknowledged.remove(b.segments)
	missing := s.unacknowledged.loseBefore(b.number)
	s.inFlight, s.lost = s.inFlight-(fresh-wereLost)-missing, s.lost-wereLost+missing
	if fresh > 0 {
		s.measure((now - b.sentAt).Seconds())
		s.expiry = now + s.timeout
	}
	if s.state != open && s.oldest() >= s.recoverAt {
		if s.state == fastRecovery {
			s.window = s.threshold
		}
		s.state = open
	}
	if reduced = s.state == open && s.lost > 0; reduced {
		s.state, s.recoverAt, s.threshold = fastRecovery, s.nextSeq, max(2, s.control.reduce(s.window, false))
		s.flightBefore, s.delivered, s.resent = max(1, flight), 0, 0
	}
	switch {
	case s.state == fastRecovery:
		s.reduceRate(fresh, reduced)
	case b.number < s.sentAtTimeout: // it was only held up, and each acknowledgement of two segments counts for one (RFC 3465, 2.3)
		s.grow(float64(fresh)/2, now)
	default:
		s.grow(float64(fresh), now)
	}
	return reduced
}

// measure takes a round trip in seconds. As in Linux, the timeout's floor holds for its margin over the round trip.
func (s *sender) measure(sample float64) {
	if s.smoothed == 0 {
		s.smoothed, s.variation = sample, sample/2
	} else {
		s.variation += (math.Abs(sample-s.smoothed) - s.variation) / 4
		s.smoothed += (sample - s.smoothed) / 8
	}
	s.timeout = min(longestTimeout, sim.Time(float64(sim.Second)*(s.smoothed+max(s.minRTO.Seconds(), 4*s.variation))))
}

// reduceRate sets the window in fast recovery, so that the flight comes to the threshold over one round trip.
func (s *sender) reduceRate(fresh int64, first bool) {
	s.delivered += fresh
	more := int64(math.Ceil(float64(s.delivered)*s.threshold/float64(s.flightBefore))) - s.resent
	if room := int64(s.threshold) - s.inFlight; room >= 0 {
		more = min(room, max(s.delivered-s.resent, fresh)+fresh)
	}
	if first {
		more = max(more, 1)
	}
	s.window = float64(s.inFlight + max(0, more))
}

func (s *sender) grow(fresh float64, now sim.Time) {
	if s.window < s.threshold {
		step := min(fresh, s.threshold-s.window)
		s.window, fresh = s.window+step, fresh-step
	}
	if fresh > 0 {
		s.window = s.control.grow(s.window, fresh, s.smoothed, now)
	}
	s.window = min(s.window, float64(s.receiveWindow))
}

// timeOut takes all that is in flight for lost, and starts slowly again. The threshold falls once for a window of data.
func (s *sender) timeOut(now sim.Time) {
	if threshold := s.control.reduce(s.window, true); s.state == open {
		s.threshold = max(2, threshold)
	}
	s.lost, s.sentAtTimeout = s.lost+s.unacknowledged.loseBefore(s.sent), s.sent
	s.state, s.recoverAt, s.window, s.inFlight = timedOut, s.nextSeq, 1, 0
	s.timeout = min(2*s.timeout, longestTimeout)
	s.expiry = now + s.timeout
}
