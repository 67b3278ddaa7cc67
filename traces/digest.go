package traces

import (
	"fmt"
	"math"
	"math/bits"
)

// digest is a running 64-bit hash of words. It tells runs apart; it is no
// defence against forgery, and a byte-wise hash would cost a tenth of a run.
type digest uint64

func (d *digest) addWord(word uint64) {
	high, low := bits.Mul64(uint64(*d)^word^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	*d = digest(high ^ low)
}

func (d *digest) addInts(values ...int64) {
	for _, value := range values {
		d.addWord(uint64(value))
	}
}

func (d *digest) addFloats(values ...float64) {
	for _, value := range values {
		d.addWord(math.Float64bits(value))
	}
}

func (d *digest) addEvent(e *Event) {
	d.addInts(int64(e.At), int64(e.Kind), int64(e.Route), int64(e.Beam), int64(e.Node))
	switch e.Kind {
	case Leg:
		d.addFloats(e.Position.X, e.Position.Y, e.Position.Z, e.Velocity.X, e.Velocity.Y, e.Velocity.Z)
	case Delivery, FrameDelay:
		d.addFloats(e.Value, e.Shortest, e.Longest)
	case FlowSample:
		d.addFloats(e.Traffic.Queued, e.Traffic.Stall, e.Traffic.Window)
		for _, sum := range e.Traffic.sums() {
			d.addFloats(*sum)
		}
	default:
	}
}

func (d *digest) addSample(s *Sample) {
	cause := s.Cause
	if cause == Access { // as traces of format 1 have it, which so keep their fingerprints
		cause = Switching
	}
	d.addInts(int64(s.End), int64(s.Route), int64(cause), int64(s.Reconfigurations), int64(s.Decisions), int64(s.BestBeams))
	d.addFloats(s.SNR, s.SINR, s.Overhead, s.Offered, s.Delivered, s.Dropped, s.ChannelSpans, s.DecisionLatency, s.PrecodingLatency)
	d.addFloats(s.Energy[:]...)
}

func (d digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }
