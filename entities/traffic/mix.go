package traffic

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Mix is the bearer of a terminal's flows. They take its airtime in order of priority, in
// either direction, and those of one priority take equal parts or as much as they can use.
// It goes from one event of any flow to the next, and between them all rates stand still.
type Mix struct {
	Meters []*Meter // by flow

	flows       []*flow
	lanes       []*lane // by priority
	radioUplink bool
	now, hold   sim.Time
	total       *Flow // of the call under way
}

// Meter holds the latencies of a flow's bits and the delays of its frames, until they are drained.
type Meter struct{ Latencies, FrameDelays traces.Latencies }

// A lane is a flow's queue in one direction, as the airtime is shared out. TCP has two.
type lane struct {
	priority int
	reverse  bool
	backlog  float64 // bits, which its source keeps up to date
	inflow   float64 // bits a second, likewise
	cost     float64 // the airtime of one of its bits, in bits of the radio's direction
	delay    sim.Time
	rate     float64 // bits a second that it may send until the next event
	sent     float64 // bits, since the Mix last counted them
	sharing  bool    // scratch: it wants more than it has been given
}

// A source is a model's part in a flow.
type source interface {
	// next returns when its lanes next change, or it has to act, if their rates stay as they are.
	next(now sim.Time) sim.Time
	// run covers a stretch that ends no later than that, and what happens at its end.
	run(from, until sim.Time)
	// demand adds what its lanes' backlogs and inflows don't say.
	demand(d *Demand, now sim.Time)
	// discard drops what waits to go down to the terminal.
	discard(now sim.Time)
	// report fills in its state at the end of a sample.
	report(t *traces.Traffic, now sim.Time)
}

type flow struct {
	source
	mix             *Mix
	uplink          bool
	priority        int
	start, deadline sim.Time

	Meter
	traffic      traces.Traffic // since it was last taken
	waitingSince sim.Time       // when its receiver's stall began, or sim.Never
}

func (m *Mix) add(f *flow) {
	m.flows, m.Meters = append(m.flows, f), append(m.Meters, &f.Meter)
	slices.SortStableFunc(m.lanes, func(a, b *lane) int { return a.priority - b.priority })
}

func (f *flow) addLane(isUplink bool) *lane {
	l := &lane{priority: f.priority, reverse: isUplink != f.mix.radioUplink, cost: 1}
	f.mix.lanes = append(f.mix.lanes, l)
	return l
}

// book counts bits for the flow and for its terminal.
func (f *flow) book(bits *Flow) {
	t := &f.traffic
	t.Offered, t.Delivered, t.Dropped = t.Offered+bits.Offered, t.Delivered+bits.Delivered, t.Dropped+bits.Dropped
	f.mix.total.add(bits)
}

// await notes that the receiver has had something to wait for since a time, or longer.
func (f *flow) await(since sim.Time) { f.waitingSince = min(f.waitingSince, since) }

// progress ends the receiver's stall, and begins the next if it has more to wait for.
func (f *flow) progress(at sim.Time, more bool) {
	if f.noteStall(at); more {
		f.waitingSince = at
	} else {
		f.waitingSince = sim.Never
	}
}

func (f *flow) noteStall(at sim.Time) {
	if at > f.waitingSince {
		f.traffic.Stall = max(f.traffic.Stall, (at - f.waitingSince).Seconds())
	}
}

// Take returns what became of a flow since it was last taken, up to the end of the last Serve.
func (m *Mix) Take(flow int) traces.Traffic {
	f := m.flows[flow]
	f.noteStall(m.now)
	f.report(&f.traffic, m.now)
	taken := f.traffic
	f.traffic = traces.Traffic{}
	return taken
}

// Connect says whether the terminal has a usable link from the end of the last Serve on. It decides only what is measured.
func (m *Mix) Connect(usable bool) {
	for _, f := range m.flows {
		if c, isTCP := f.source.(*connection); isTCP {
			c.recovery.connect(c, usable, m.now)
		}
	}
}

// Reverses implements [Bearer].
func (m *Mix) Reverses() bool {
	return slices.ContainsFunc(m.lanes, func(l *lane) bool { return l.reverse })
}

// Follow implements [Bearer].
func (m *Mix) Follow(path Path) {
	m.hold = path.Hold
	for _, l := range m.lanes {
		if l.reverse {
			l.cost = path.ReverseCost
		} else {
			l.delay = path.Delay
		}
	}
}

// Discard implements [Bearer].
func (m *Mix) Discard(total *Flow) {
	m.total = total
	for _, f := range m.flows {
		f.discard(m.now)
	}
}

// cut reports whether nothing gets through in the lane's direction.
func (l *lane) cut() bool { return math.IsInf(l.cost, 1) }

// Demand implements [Bearer]. It leaves out what can't get through.
func (m *Mix) Demand() Demand {
	d := Demand{NextBurst: sim.Never}
	for _, l := range m.lanes {
		if !l.cut() {
			d.Backlog, d.Inflow = d.Backlog+l.backlog*l.cost, d.Inflow+l.inflow*l.cost
		}
	}
	for _, f := range m.flows {
		f.demand(&d, m.now)
	}
	d.NextBurst = max(d.NextBurst, m.now+1) // a flow that is due to start does so in the next Serve, which takes some time
	return d
}

// ahead returns the airtime, in bits, until a lane has sent so many of its own, if no more arrive.
func (m *Mix) ahead(of *lane, bits float64) (airtime float64) {
	for _, l := range m.lanes {
		switch {
		case l.cut() || l.priority > of.priority:
		case l.priority == of.priority:
			airtime += min(l.backlog*l.cost, bits*of.cost)
		default:
			airtime += l.backlog * l.cost
		}
	}
	return airtime
}

// Serve implements [Bearer].
func (m *Mix) Serve(_, until sim.Time, bits float64, total *Flow, _ Receiver) (sent float64) {
	if until <= m.now {
		return 0
	}
	m.total = total
	for rate := bits / (until - m.now).Seconds(); m.now < until; {
		m.share(rate)
		next := until
		for _, f := range m.flows {
			next = min(next, f.next(m.now))
		}
		for _, f := range m.flows {
			f.run(m.now, next)
		}
		m.now = next
	}
	reverse := 0.0
	for _, l := range m.lanes {
		if l.sent > 0 {
			if sent += l.sent * l.cost; l.reverse {
				reverse += l.sent * l.cost
			}
		}
		l.sent = 0
	}
	sent = min(sent, bits) // whatever was rounded
	total.Reverse += min(reverse, sent)
	return sent
}

// share sets the lanes' rates. One that needs less than its part may still send at that part's rate, packet by packet.
func (m *Mix) share(left float64) {
	for rest := m.lanes; len(rest) > 0; {
		size, sharers := 0, 0
		for ; size < len(rest) && rest[size].priority == rest[0].priority; size++ {
			l := rest[size]
			if l.rate, l.sharing = 0, (l.backlog > 0 || l.inflow > 0) && !l.cut(); l.sharing {
				sharers++
			}
		}
		left, rest = shareEqually(rest[:size], sharers, left), rest[size:]
	}
}

// shareEqually shares a rate among so many of some lanes, and returns what they leave.
func shareEqually(lanes []*lane, sharers int, left float64) float64 {
	for sharers > 0 {
		part, before := left/float64(sharers), sharers
		for _, l := range lanes {
			if !l.sharing {
				continue
			}
			if l.rate = part / l.cost; l.backlog == 0 && l.inflow < l.rate {
				l.sharing, left, sharers = false, max(0, left-l.inflow*l.cost), sharers-1
			}
		}
		if sharers == before {
			return 0
		}
	}
	return left
}

// after returns the first instant at which so many bits have gone at a rate, or [sim.Never] if that is over an hour away.
func after(now sim.Time, bits, rate float64) sim.Time {
	if !(bits < 3600*rate) {
		return sim.Never
	}
	return now + sim.Time(max(0, bits)/rate*float64(sim.Second)) + 1
}
