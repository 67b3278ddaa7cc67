package traffic

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
)

// Bearer carries one terminal's traffic in the airtime that it is granted.
type Bearer interface {
	// Demand returns what there is to send, as of the end of the last Serve.
	Demand() Demand
	// Serve covers the next stretch of time, in which the link can send so many bits at an even rate.
	// It adds what became of the traffic to total, and returns the bits that it sent. A [Mix] keeps its latencies for each flow, and tells deliver nothing.
	Serve(from, until sim.Time, bits float64, total *Flow, deliver Receiver) (sent float64)
	// Reverses reports whether it ever sends against the radio's direction. Such bits count for their
	// airtime, in bits of the radio's direction, in what Serve takes and returns and in a Demand.
	Reverses() bool
	// Follow tells it what its link is like from now on. Until then that is Path{ReverseCost: 1}.
	Follow(Path)
	// Discard drops what waits to go down to the terminal, as a handover that forwards nothing does.
	Discard(total *Flow)
}

// Path is what a link is like, beside its rate.
type Path struct {
	// ReverseCost is the airtime of a bit against the radio's direction over that of one along it; +Inf while none gets through.
	ReverseCost float64
	// Delay is what retransmissions add to the latency of bits in the radio's direction.
	Delay sim.Time
	// Hold is the longest that relays keep bits waiting though they have room for them, as they forward frame by frame.
	Hold sim.Time
}

// Demand is what a bearer has to send.
type Demand struct {
	Backlog   float64  // bits; +Inf for a full buffer
	Inflow    float64  // bits a second, between bursts
	NextBurst sim.Time // when bits next arrive all at once, or [sim.Never]
	// Whole says that some of the backlog is of no use until its last bit is sent, however few it has.
	Whole bool
	// Urgent is the bits that must be sent for the frame with the earliest Deadline yet to pass to arrive, or 0 if none waits.
	Urgent   float64
	Deadline sim.Time
}

// Saturated reports whether there is always more to send.
func (d Demand) Saturated() bool { return math.IsInf(d.Backlog, 1) }

// saturated is the bearer of a full buffer. It counts no bits as offered.
type saturated struct{}

func (saturated) Demand() Demand { return Demand{Backlog: math.Inf(1), NextBurst: sim.Never} }

func (saturated) Reverses() bool { return false }
func (saturated) Follow(Path)    {}
func (saturated) Discard(*Flow)  {}

func (saturated) Serve(_, _ sim.Time, bits float64, total *Flow, _ Receiver) float64 {
	total.Delivered += bits
	return bits
}
