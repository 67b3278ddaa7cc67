package traces

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
)

// Definitions lists the metrics, in the order in which they are printed.
var Definitions = []Definition{
	mean("throughput_mbps", "delivered to a drone or user", throughput),
	least("worst_throughput_mbps", "delivered to the worst of them", throughput),
	pooled("shadowed_throughput_mbps", "all bits delivered while no station is in sight, over all such time",
		func(t *tally) float64 { return t.deliveredInShadow / 1e6 }, func(t *tally) float64 { return t.shadowed.Seconds() }),

	timeShare("outage_fraction", "time with no usable link; the six causes add up to it", (*tally).outage).longTailed(),
	outage(NoPath, "no route would do"),
	outage(Switching, "a handoff or recovery is under way"),
	outage(Blocked, "the serving route is cut, though another would do"),
	outage(Misaligned, "the route would do with another beam"),
	outage(Interference, "the beam would do, but for other transmissions"),
	outage(Access, "there has yet to be a first usable link"),
	timeShare("handoff_outage_fraction", "blocked plus switching", (*tally).handoffOutage).longTailed(),
	pooled("handoff_outage_ms", "that time over all handoffs", func(t *tally) float64 { return t.handoffOutage().Seconds() * 1e3 }, count(HandoffStarted)).longTailed(),

	total("handoffs", "changes of route that were started", count(HandoffStarted)),
	total("handoffs_completed", "those that reached a usable beam", count(HandoffCompleted)),
	total("handoffs_failed", "those given up for another route, or ended by link failure", count(HandoffFailed)).longTailed(),
	total("handoffs_pending", "those under way at the end", func(t *tally) float64 {
		return float64(t.events[HandoffStarted] - t.events[HandoffCompleted] - t.events[HandoffFailed])
	}).longTailed(),
	total("ping_pongs", "handoffs back to the route just left", count(PingPong)).longTailed(),
	total("link_failures", "expiries of T310", count(LinkFailure)).longTailed(),
	total("handoffs_too_late", "link failures with no handoff in the second before the link was lost, after which another route served",
		func(t *tally) float64 { return float64(t.tooLate) }).longTailed(),
	total("handoffs_too_early", "those with such a handoff, after which the route that it left served", func(t *tally) float64 { return float64(t.tooEarly) }).longTailed(),
	total("handoffs_wrong_cell", "those after which a third route did", func(t *tally) float64 { return float64(t.wrongCell) }).longTailed(),
	total("reconfigurations", "pattern changes of all surfaces: beams, turns, probes and soundings",
		func(t *tally) float64 { return float64(t.reconfigurations) }),

	mean("beam_top1", "decisions that put a best beam of a usable route to use", func(t *tally) float64 {
		return ratio(float64(t.bestBeams), float64(t.bestBeams+t.otherBeams))
	}).within(0, 1),
	mean("snr_db", "mean of dB over connected time", func(t *tally) float64 { return ratio(t.snr, t.connected()) }).within(math.Inf(-1), math.Inf(1)),
	mean("sinr_db", "the same, with interference and EVM", func(t *tally) float64 { return ratio(t.sinr, t.connected()) }).within(math.Inf(-1), math.Inf(1)),
	overall("block_error_fraction", "of all first transmissions under harq, those that failed",
		func(t *tally) float64 { return float64(t.blockErrors) }, func(t *tally) float64 { return float64(t.blocks) }).within(0, 1),
	mean("overhead_fraction", "owned airtime spent on probes, pilots and switching", func(t *tally) float64 {
		return ratio(t.overhead, t.airtime)
	}).within(0, 1),
	mean("decision_latency_us", "mean over the link policy's and the precoder's decisions", func(t *tally) float64 {
		return ratio(1e6*(t.decisionLatency+t.precodingLatency), float64(t.decisions+t.precodings))
	}).longTailed(),
	mean("precoder_latency_us", "mean over the precoder's decisions", func(t *tally) float64 {
		return ratio(1e6*t.precodingLatency, float64(t.precodings))
	}),

	latency("latency_p50_ms", "median over all delivered bits of queued traffic", 0.5),
	latency("latency_p99_ms", "99th percentile of the same", 0.99),
	overall("dropped_fraction", "of all offered bits, those that found the buffer full",
		func(t *tally) float64 { return t.dropped }, func(t *tally) float64 { return t.offered }).longTailed().within(0, 1),
	mean("offered_mbit", "queued traffic offered to each: delivered + dropped + queued", ofQueue(func(t *tally) float64 { return t.offered })),
	mean("delivered_mbit", "the part that was delivered", ofQueue(func(t *tally) float64 { return t.delivered })),
	mean("dropped_mbit", "the part that was dropped", ofQueue(func(t *tally) float64 { return t.dropped })).longTailed(),
	mean("queued_mbit", "the part still waiting at the end", ofQueue(func(t *tally) float64 { return t.queued })).longTailed(),

	timeShare("shadowed_fraction", "time with no line of sight to any station but relays, without wobble", func(t *tally) sim.Time { return t.shadowed }),
	mean("distance_m", "travelled, without wobble", func(t *tally) float64 {
		metres, _ := t.flownUntil(t.end)
		return metres
	}),
	mean("channel_coherence_us", "connected time over the channel coherence times in it", func(t *tally) float64 {
		return ratio(1e6*t.connected(), t.channelSpans)
	}).longTailed(),
	mean("beam_coherence_ms", "connected time over the beamwidths crossed in it", func(t *tally) float64 {
		return ratio(1e3*t.connected(), t.beamSpans)
	}).longTailed(),

	total("energy_j", "all radios and surfaces; the next six add up to it", radioEnergy),
	energy("amplifiers", Amplifiers, "power amplifiers and active surfaces, while they send"),
	energy("chains", Chains, "the stations' RF chains and converters"),
	energy("shifters", Shifters, "the stations' phase shifters"),
	energy("diodes", Diodes, "the surfaces' diodes or switches, and the bias of active ones"),
	energy("controllers", Controllers, "the surfaces' controllers"),
	energy("terminals", Terminal, "the drones', users' and backhauls' chains, converters and shifters"),
	total("energy_propulsion_j", "the rotors of drones, and of stations and surfaces that fly; not part of energy_j", func(t *tally) float64 {
		_, joules := t.flownUntil(t.end)
		return joules
	}).flown(),
	pooled("bits_per_joule", "all delivered bits over energy_j", func(t *tally) float64 { return t.delivered }, radioEnergy),

	late("late_fraction", "of all frames and commands with a deadline, those that missed it or were dropped", ""),
	late("late_video_fraction", "the same of video frames alone", VideoFlow),
	late("late_command_fraction", "and of commands alone", CommandFlow),
	frameDelay("frame_delay_p50_ms", "median over all of them that arrived whole, in time or not", 0.5),
	frameDelay("frame_delay_p99_ms", "99th percentile of the same", 0.99),
	define("longest_stall_ms", "the longest that any flow waited for a frame in time, for TCP's next byte in order, or else for any bit", longestStall).longTailed(),
	overall("tcp_goodput_mbps", "payload that reached a TCP flow's receiver in order",
		ofFlows(TCPFlow, func(f *flowTally) float64 { return f.Goodput / 1e6 }), ofFlows(TCPFlow, func(f *flowTally) float64 { return f.duration.Seconds() })),
	pooled("tcp_recovery_ms", "connected time that TCP flows took to regain their rate, over the outages that they met",
		ofFlows(TCPFlow, func(f *flowTally) float64 { return f.Recovering * 1e3 }), ofFlows(TCPFlow, func(f *flowTally) float64 { return f.Outages })).longTailed(),
	total("tcp_timeouts", "expiries of their retransmission timers", ofFlows(TCPFlow, func(f *flowTally) float64 { return f.Timeouts })).longTailed(),

	least("battery_fraction", "left at the end, in the emptiest", (*tally).batteryLeft).within(0, 1).flown(),
	total("near_misses", "times that a controlled flier came too near another, collisions included", (*tally).nearMissCount).longTailed().flown(),
	total("collisions", "times that one met another flier or a building", (*tally).collisionCount).longTailed().flown(),
	least("min_separation_m", "the closest that one came to either", (*tally).leastSeparation).flown(),
}

func throughput(t *tally) float64 { return ratio(t.delivered/1e6, t.duration.Seconds()) }

func radioEnergy(t *tally) float64 {
	sum := 0.0
	for _, joules := range t.energy {
		sum += joules
	}
	return sum
}

func outage(cause Cause, meaning string) Definition {
	return timeShare("outage_"+cause.String()+"_fraction", meaning, func(t *tally) sim.Time { return t.byCause[cause] }).longTailed()
}

func timeShare(name, meaning string, part func(*tally) sim.Time) Definition {
	return mean(name, meaning, func(t *tally) float64 { return ratio(float64(part(t)), float64(t.duration)) }).within(0, 1)
}

// latency is a quantile of all the drones' bits together.
func latency(name, meaning string, share float64) Definition {
	return define(name, meaning, func(tallies []tally) float64 {
		var all Latencies
		for i := range tallies {
			all.merge(&tallies[i].latencies)
		}
		return 1e3 * all.quantile(share)
	}).longTailed()
}

func energy(name string, component Component, meaning string) Definition {
	return total("energy_"+name+"_j", meaning, func(t *tally) float64 { return t.energy[component] })
}

func count(kind Kind) perDrone {
	return func(t *tally) float64 { return float64(t.events[kind]) }
}

// ofQueue gives bits in megabits, for drones that were offered queued traffic.
func ofQueue(bits perDrone) perDrone {
	return func(t *tally) float64 {
		if t.offered == 0 {
			return math.NaN()
		}
		return bits(t) / 1e6
	}
}

func (t *tally) outage() sim.Time { return t.duration - t.byCause[Connected] }

func (t *tally) connected() float64 { return t.byCause[Connected].Seconds() }

func (t *tally) handoffOutage() sim.Time { return t.byCause[Blocked] + t.byCause[Switching] }
