package mac

import (
	"math"
	"slices"
	"unsafe"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/prefetch"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Account is one terminal's airtime, in seconds of its own stream: with several
// RF chains, one second of the station's is one for each stream.
type Account struct {
	// Deliver is told of the latencies of the bits that are delivered.
	Deliver traffic.Receiver

	mac       *MAC
	group     *Group
	turns     *Turns // on the surface that it is attached through, or nil
	bearer    traffic.Bearer
	saturated bool
	harq      *harq // nil unless blocks can fail

	advancedTo    sim.Time
	rate          link.Quality // at which time is being booked
	reverse       float64      // and the b/s/Hz of its other direction
	usable        bool
	snrDB, sinrDB float64

	weight      float64 // the terminals that it stands for: 1, but for a backhaul
	owned       float64 // share of time
	granted     float64 // share of time for data, where the scheduler lends
	probing     bool    // a sweep takes [policies.ProbeShare] of what it owns
	overlapping bool    // a second link, which is being set up, takes half of what it owns
	debt        float64 // for switches, soundings and pilots, paid before any data
	credit      float64 // saved while it waits for its turn on a surface
	transmit    float64 // seconds of the station's in which its beam was on, since the last frame

	usage Usage
	forwarding
	powering
	measured

	// Each frame reads all before the link, and its first part.
	link.Link
	measurements
}

// Prefetch has the memory loaded that each frame reads of the group's first account.
func (g *Group) Prefetch() {
	prefetch.Head(g.lead, unsafe.Offsetof(g.lead.Link)+unsafe.Offsetof(link.Link{}.Config))
}

// Usage is what an account has booked over a stretch of time.
type Usage struct {
	// Airtime is what it owned, and Overhead what it spent on probes, pilots and switching, in seconds.
	Airtime, Overhead float64
	traffic.Flow
	// SNR and SINR are in dB, and the spans in coherence times, each summed over the seconds of a usable link.
	SNR, SINR, BeamSpans, ChannelSpans float64
	Reconfigurations                   int
	Blocks, BlockErrors                int // first transmissions, and those that failed

	DataSeconds    float64 // of a sender's whole power
	RadiatedJoules float64 // by probes, active surfaces and data against the radio's direction
	SurfaceJoules  float64 // drawn by the elements of surfaces
}

func (m *MAC) newAccount(t *world.Terminal, bearer traffic.Bearer) *Account {
	a := &Account{Link: m.medium.NewLink(t), mac: m, weight: 1, bearer: bearer, saturated: bearer.Demand().Saturated(), advancedTo: m.clock.Now()}
	a.openMeasurements()
	if blocks, fail := m.medium.Law.(*rate.Blocks); fail {
		a.harq = m.newHARQ(blocks, t.Key)
	}
	if slices.ContainsFunc(m.Cells, func(c *Cell) bool { return c.lending != nil }) {
		a.KeepSpectrum()
	}
	return a
}

// Cell returns the cell whose airtime the terminal shares.
func (a *Account) Cell() *Cell { return a.group.Cell }

// Share returns the part of its station's airtime that the terminal owns.
func (a *Account) Share() float64 { return a.weight * a.Cell().Share() }

// Served returns the group in which the terminal is served.
func (a *Account) Served() *Group { return a.group }

// Saturated reports whether the terminal always has data to send.
func (a *Account) Saturated() bool { return a.saturated }

// Demand returns what the terminal has to send now.
func (a *Account) Demand() traffic.Demand {
	if !a.saturated {
		a.advance()
	}
	return a.bearer.Demand()
}

// Backlog returns the bits that were waiting at the account's last event, at most a frame ago. It changes nothing.
func (a *Account) Backlog() float64 { return a.bearer.Demand().Backlog }

// Booked returns the usage as of the account's last event, at most a frame ago. It changes nothing.
func (a *Account) Booked() Usage { return a.usage }

// TakeUsage returns the usage since it was last taken, up to now.
func (a *Account) TakeUsage() Usage {
	a.Cell().relay.sync()
	a.advance()
	usage := a.usage
	a.usage = Usage{}
	return usage
}

// Commit books time at the link's latest evaluation from now on.
func (a *Account) Commit() {
	a.advance()
	if a.rerate(); a.harq != nil && a.Usable() {
		a.harq.measure(a.Effective, a.mac.clock.Now())
	}
	a.reverse = a.Reverse
	if a.usable != a.Usable() {
		if a.usable = !a.usable; a.Duplex {
			a.follow(0) // so that the scheduler hears of what can now get through
		}
		a.Cell().demandChanged()
	}
}

// Steady reports whether the link is usable as it was, and [Account.Commit] would touch nothing outside its group.
func (a *Account) Steady() bool {
	return a.usable && a.Usable() && len(a.mac.relays) == 0 && (!a.probing || a.advancedTo == a.mac.clock.Now() || a.Cell().lending == nil)
}

// charge has some seconds of the stream's airtime paid before any more data, for so many changes of a pattern.
func (a *Account) charge(seconds float64, reconfigurations int) {
	a.advance()
	a.debt += seconds
	a.usage.Reconfigurations += reconfigurations
}

// Attach puts the terminal on a route, and so in its station's cell and in line at its surface.
func (a *Account) Attach(r *world.Route) {
	a.Detach()
	if a.Link.Attach(r); a.harq != nil {
		a.harq.restart()
	}
	a.MoveTo(a.mac.Cells[r.Station.Index])
	if a.turns = a.mac.TurnsOf(r); a.turns != nil {
		a.turns.join(a)
	}
	a.group.reroute()
}

// Detach takes the terminal off its route, with the airtime that it had saved for its turn.
func (a *Account) Detach() {
	a.advance()
	if a.turns != nil {
		a.turns.leave(a)
	}
	a.Link.Detach()
	a.turns, a.rate, a.credit = nil, link.Quality{}, 0
}

// Release is Detach for a terminal that takes no other route, whose group then divides its airtime anew.
func (a *Account) Release() {
	a.Detach()
	a.group.reroute()
}

// Resteered pays for a new beam on the same route, which takes a switch if the route's surface holds the terminal's pattern.
func (a *Account) Resteered() {
	a.advance()
	if t := a.turns; t != nil && t.users[0] == a {
		t.newBeam(a)
	}
}

// advance books the time since it was last called. Whatever changes what it reads calls it first.
func (a *Account) advance() {
	from, now := a.advancedTo, a.mac.clock.Now()
	if now == from {
		return
	}
	a.advancedTo = now
	span := (now - from).Seconds()
	sending := a.spend(span)
	pilots := sending * a.rate.PilotShare
	a.usage.Overhead += pilots
	room, busy := sending*a.fullRate(), 0.0
	if room == 0 && a.boost != 0 && a.bearer.Demand().Backlog > 0 {
		busy = 1 // it is sent too weakly to be received
	}
	reversed := a.usage.Reverse
	if a.harq != nil && room > 0 {
		busy = a.carryBlocks(from, now, sending-pilots)
	} else {
		if a.Duplex {
			a.follow(0)
		}
		if sent := a.carry(from, now, room); room > 0 {
			busy = sent / room
		}
	}
	if reversed = a.usage.Reverse - reversed; reversed > 0 && room > 0 {
		a.turnRound(min(busy, reversed/room) * (sending - pilots))
	}
	if a.jammed() && a.bearer.Demand().Backlog > 0 {
		a.send(a.owned*span, 0) // the station keeps trying, so two cells that jam each other don't both fall silent
	}
	if !a.usable {
		return
	}
	a.send(pilots+(sending-pilots)*busy, a.boost)
	if a.Cell().lending != nil {
		a.group.taken += (a.granted*span - sending*(1-busy)) * a.fullRate()
	}
	a.usage.SNR += span * a.snrDB
	a.usage.SINR += span * a.sinrDB
	a.usage.BeamSpans += span * a.rate.BeamRate
	a.usage.ChannelSpans += span * a.rate.ChannelRate
}

// follow tells the bearer what its link is like, with any backhauls behind it.
func (a *Account) follow(delay sim.Time) {
	path := traffic.Path{ReverseCost: math.Inf(1), Delay: delay}
	if a.reverse > 0 && a.rate.Usable() {
		path.ReverseCost = a.rate.Efficiency / a.reverse
	}
	if r := a.Cell().relay; r != nil {
		path = traffic.Path{ReverseCost: r.reverseCost(path.ReverseCost, a.fullRate()), Delay: delay + r.path.Delay, Hold: r.path.Hold + 2*a.mac.medium.Frame}
	}
	a.bearer.Follow(path)
}

// turnRound charges some of the seconds that are booked as data to the sender of the other direction.
func (a *Account) turnRound(seconds float64) {
	uplink := a.mac.medium.Uplink
	sent, _ := a.Terminal.Powers(a.Route.Station, !uplink)
	a.usage.DataSeconds -= (1 + a.boost) * seconds / link.AmplifierSharers(a.rate.Streams, uplink)
	a.usage.RadiatedJoules += sent * seconds / link.AmplifierSharers(a.rate.Streams, !uplink)
}

// Discard drops the data that waits to go down to the terminal.
func (a *Account) Discard() {
	a.Cell().relay.sync()
	a.advance()
	a.bearer.Discard(&a.usage.Flow)
}

// Overlap starts or ends the setting up of a second link, beside the serving one.
func (a *Account) Overlap(on bool) {
	a.advance()
	a.overlapping = on
}

func (a *Account) carry(from, until sim.Time, bits float64) (sent float64) {
	if r := a.Cell().relay; r != nil {
		return r.carry(a, from, until, bits)
	}
	return a.bearer.Serve(from, until, bits, &a.usage.Flow, a.Deliver)
}

// fullRate returns the bits a second that the link would carry with all the airtime.
func (a *Account) fullRate() float64 { return a.mac.rateOf(&a.rate) }

// jammed reports whether the link would be usable, but for other transmissions.
func (a *Account) jammed() bool {
	return a.rate.SNR >= a.mac.medium.QOut && a.rate.SINR < a.mac.medium.QOut
}

// send books seconds in which the terminal's stream is on the air, at a power.
func (a *Account) send(seconds, boost float64) {
	a.boosted += boost * seconds / a.rate.Streams
	a.transmit += seconds / a.rate.Streams
	a.usage.RadiatedJoules += seconds * a.rate.SurfaceOutput
	a.usage.DataSeconds += (1 + boost) * seconds / link.AmplifierSharers(a.rate.Streams, a.mac.medium.World.Uplink())
}

// spend pays for probes and debts, and returns the seconds left for sending.
func (a *Account) spend(span float64) (sending float64) {
	owned, probes, cell := a.owned*span, 0.0, a.Cell()
	if a.probing {
		probes = policies.ProbeShare * owned
		stationTime := policies.ProbeShare * span * a.Share()
		if cell.lending != nil {
			cell.lending.probed += stationTime
		}
		a.transmit += stationTime
		a.usage.RadiatedJoules += stationTime * cell.probeWatts()
	}
	earned := owned - probes
	if cell.lending != nil {
		earned = a.granted * span
		a.unspent += earned * (a.grantedBoost - a.boost)
	}
	if a.overlapping {
		earned, probes = earned/2, probes+earned/2
	}
	a.credit += earned
	paid := min(a.debt, a.credit)
	a.debt, a.credit = a.debt-paid, a.credit-paid
	a.usage.Airtime += owned
	a.usage.Overhead += probes + paid
	if a.owed > 0 {
		a.yield()
	}

	mayKeep, maySend := 0.0, span
	if a.turns != nil {
		mayKeep, maySend = a.turns.hold(a, span)
	}
	if !a.usable {
		a.credit = 0
		return 0
	}
	sending = min(a.credit, maySend)
	a.credit = min(a.credit-sending, mayKeep)
	return sending
}
