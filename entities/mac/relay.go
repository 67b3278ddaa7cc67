package mac

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim"
)

// relay decodes and forwards the traffic of a station's cell, in half duplex. It is the bearer of the station's backhaul.
//
// A terminal's bits stay in its own queue until the last hop has delivered them, so their latency is end to end and
// a handover loses none. The relay's queue is the head of that one: the bits that have crossed the first hop.
// The time that the backhaul takes for them comes out of the terminal's airtime in the relay's cell.
type relay struct {
	cell     *Cell
	backhaul *Account
	buffer   float64 // bits, for each terminal
	uplink   bool
	path     traffic.Path // from here to the network

	claims, sorted []float64 // scratch
}

// forwarding is a terminal's part in its station's relay.
type forwarding struct {
	queued float64 // bits that have crossed the first hop, and not the second
	owed   float64 // seconds of its airtime that the backhaul has taken, and it has yet to give up
}

const (
	// idleWeight is the terminals' worth of its donor's airtime that a backhaul owns for its probes, when it carries nobody.
	idleWeight = 0.1
	// longestLoan is how far the backhaul may run ahead of a terminal's share, as it does in its turn on a surface.
	longestLoan = 20 * sim.Millisecond
)

func (m *MAC) addRelay(t *world.Terminal) {
	r := &relay{cell: m.Cells[t.Relay.Index], buffer: float64(t.Relay.Spec.Backhaul.Buffer), uplink: m.medium.World.Uplink()}
	r.backhaul, r.cell.relay, r.cell.Silent = m.newAccount(t, r), r, true
	r.backhaul.weight = idleWeight
	m.Accounts, m.relays = append(m.Accounts, r.backhaul), append(m.relays, r)
}

// Backhaul returns the account of a relay's backhaul, and nil for any other cell.
func (c *Cell) Backhaul() *Account {
	if c.relay == nil {
		return nil
	}
	return c.relay.backhaul
}

// Fed returns the cell of the relay whose backhaul this is.
func (a *Account) Fed() *Cell { return a.mac.Cells[a.Terminal.Relay.Index] }

// relayed reports whether the account is of either hop of a relay, whose bits move on frame by frame.
func (a *Account) relayed() bool { return a.Terminal.Relay != nil || a.Cell().relay != nil }

// sync brings the backhauls up to the present, from the network's end on.
func (r *relay) sync() {
	if r != nil {
		r.backhaul.Cell().relay.sync()
		r.backhaul.advance()
	}
}

// reweigh gives the backhaul a share of its donor's airtime for each terminal behind it.
func (r *relay) reweigh() {
	weight, b := max(idleWeight, r.cell.load), r.backhaul
	if b.weight == weight {
		return
	}
	if b.group == nil { // its donor has yet to start
		b.weight = weight
		return
	}
	b.Cell().advance()
	b.weight = weight
	b.Cell().regroup(nil)
}

// Demand implements [traffic.Bearer].
func (r *relay) Demand() traffic.Demand {
	demand := traffic.Demand{NextBurst: sim.Never}
	for _, a := range r.cell.roster {
		own := r.demandOf(a, r.claim(a))
		if demand.Backlog += own.Backlog; own.Urgent > 0 && (demand.Urgent == 0 || own.Deadline < demand.Deadline) {
			demand.Urgent, demand.Deadline = own.Urgent, own.Deadline
		}
	}
	return demand
}

// Reverses implements [traffic.Bearer].
func (r *relay) Reverses() bool { return r.cell.mac.reverses }

// Follow implements [traffic.Bearer].
func (r *relay) Follow(path traffic.Path) { r.path = path }

// Discard implements [traffic.Bearer]. A backhaul never changes its station.
func (*relay) Discard(*traffic.Flow) {}

// reverseCost returns [traffic.Path.ReverseCost] over both hops, given that and the rate of a terminal's own. It is their
// mean by airtime, but no less than the backhaul's, whose donor must not carry more than it could.
func (r *relay) reverseCost(own, rate float64) float64 {
	backhaul := r.backhaul.fullRate()
	if own <= r.path.ReverseCost || rate == 0 || backhaul == 0 {
		return max(own, r.path.ReverseCost)
	}
	return (own*backhaul + r.path.ReverseCost*rate) / (backhaul + rate)
}

// claim returns the bits that a terminal has for the backhaul.
func (r *relay) claim(a *Account) float64 {
	switch {
	case r.uplink:
		return a.queued
	case a.Attached:
		return r.admits(a, a.advancedTo)
	}
	return 0
}

// admits returns the bits of a terminal that could cross the first hop now, given the time up to which its queue has run.
func (r *relay) admits(a *Account, asOf sim.Time) float64 {
	demand, m := a.bearer.Demand(), a.mac
	passing := a.fullRate() * m.medium.Frame.Seconds() // these don't wait, but the simulation holds them for a frame
	if a.turns == nil && r.cell.lending == nil {
		passing *= a.owned
	}
	if r.cell.lending != nil || r.backhaul.Cell().lending != nil {
		passing *= 2 // a scheduler grants the next frame by what the last has left
	}
	return max(0, min(r.buffer*a.weight+passing, demand.Backlog+demand.Inflow*(m.clock.Now()-asOf).Seconds())-a.queued)
}

// Serve implements [traffic.Bearer]. The backhaul's bits go in equal parts to the terminals that can use them.
func (r *relay) Serve(from, until sim.Time, bits float64, total *traffic.Flow, _ traffic.Receiver) (sent float64) {
	rate, frame := r.backhaul.fullRate(), r.cell.mac.medium.Frame
	r.claims = r.claims[:0]
	for _, a := range r.cell.roster {
		if r.uplink {
			a.advance()
		}
		mayOwe := 2*frame.Seconds() + a.owned*longestLoan.Seconds()
		r.claims = append(r.claims, min(r.claim(a), max(0, mayOwe-a.owed)*rate))
	}
	most := r.equalPart(bits)
	for i, a := range r.cell.roster {
		part := min(r.claims[i], most)
		if r.uplink {
			part = a.deliverRelayed(from, until, part)
		} else {
			a.queued += part
		}
		if sent += part; part > 0 {
			for member := range a.group.Members { // no chain sends while the relay listens
				member.owed += part / rate / float64(a.group.Sharers(&member.Link))
			}
		}
	}
	total.Delivered += sent
	return sent
}

// equalPart returns the most that any claim gets, if some bits are shared among them.
func (r *relay) equalPart(bits float64) float64 {
	r.sorted = append(r.sorted[:0], r.claims...)
	slices.Sort(r.sorted)
	for i, claim := range r.sorted {
		if part := bits / float64(len(r.sorted)-i); claim >= part {
			return part
		}
		bits -= claim
	}
	return math.Inf(1)
}

// waiting returns the bits that a terminal has for the hop between it and the relay.
func (r *relay) waiting(a *Account) float64 {
	if r.uplink {
		return r.admits(a, r.backhaul.advancedTo)
	}
	return a.queued
}

// carry is [traffic.Bearer.Serve] for that hop.
func (r *relay) carry(a *Account, from, until sim.Time, bits float64) (sent float64) {
	if bits = min(bits, r.waiting(a)); r.uplink {
		a.queued += bits
		return bits
	}
	return a.deliverRelayed(from, until, bits)
}

// deliverRelayed sends up to so many of the bits that have crossed the first hop over the second.
func (a *Account) deliverRelayed(from, until sim.Time, bits float64) (sent float64) {
	sent = a.bearer.Serve(from, until, bits, &a.usage.Flow, a.Deliver)
	if a.queued = max(0, a.queued-sent); a.queued > 0 && a.Flows() != nil {
		// What a flow that is now cut off has left must not carry another past a broken first hop.
		demand := a.bearer.Demand()
		a.queued = min(a.queued, demand.Backlog+demand.Inflow*(a.mac.clock.Now()-until).Seconds())
	}
	return sent
}

// yield gives up what the terminal owes the backhaul of its saved airtime: the part that balances the
// two hops, and whatever its own hop can't use. One that has left the relay pays at once.
func (a *Account) yield() {
	paid := a.credit
	if r, own := a.Cell().relay, a.fullRate(); r != nil && own > 0 {
		paid = max(a.credit*own/(own+r.backhaul.fullRate()), a.credit-r.waiting(a)/own)
	}
	paid = min(paid, a.owed)
	a.owed, a.credit = a.owed-paid, a.credit-paid
}
