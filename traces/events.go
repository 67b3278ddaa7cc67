package traces

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
)

// Detail is how much of a run is recorded. Each level holds all of those
// before it, and all give the same metrics and fingerprint.
type Detail uint8

// The levels.
const (
	// MetricsOnly is what a [Collector] needs, and no more. No trace is written at this level.
	MetricsOnly Detail = iota
	// Summary has samples with their snapshots, the world, outages, drops, handoffs, and the decisions that change a route.
	Summary
	// Changes adds the decisions that change a beam or land in an outage, their sweeps, precodings,
	// surface switches, and the probes that led to a change of route. It is the default.
	Changes
	// Decisions adds every decision, and every probe that is heard.
	Decisions
	// Frames adds every evaluation of a link, and the probes that go unheard.
	Frames
)

// DetailNames has the name of each [Detail].
var DetailNames = [...]string{"metrics", "summary", "changes", "decisions", "frames"}

func (d Detail) String() string { return DetailNames[d] }

// MarshalText writes the level's name.
func (d Detail) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads the name of a level that a trace can have.
func (d *Detail) UnmarshalText(text []byte) error {
	level := slices.Index(DetailNames[:], strings.ToLower(strings.TrimSpace(string(text))))
	if level < int(Summary) {
		return fmt.Errorf("unknown level of detail %q; use one of %s", text, strings.Join(DetailNames[Summary:], ", "))
	}
	*d = Detail(level)
	return nil
}

// Kind is what an [Event] marks.
type Kind uint8

// The kinds, with the fields that each one fills beside At and Drone. Fingerprints depend on the numbers of those up to Delivery, and of those of flows.
const (
	// Leg starts a straight piece of flight: Position, Velocity; Value is the propulsion's watts.
	Leg Kind = iota
	// SightLost and SightGained mark a blockage edge: Node.
	SightLost
	SightGained
	// HandoffStarted, HandoffCompleted and HandoffFailed give the target: Route. The first also has From.
	HandoffStarted
	HandoffCompleted
	HandoffFailed
	// PingPong follows the start of a handoff that returns too soon: Route.
	PingPong
	// LinkFailure is the expiry of T310: Route.
	LinkFailure
	// Delivery is Value bits of queued traffic, delivered from At to Until,
	// with latencies spread evenly from Shortest to Longest. Node is the flow, if its drone has any.
	Delivery

	// Outage lasts from At to Until with one Cause. Route is the one that it began on.
	Outage
	// Drop is the Value bits that one sample dropped, the first At and the last at Until.
	Drop
	// Probe has Route, Beam and Level; Value is the reading in dB, or -Inf if it went unheard.
	Probe
	// Decision is a link policy's, as it lands: Route (NoRoute if it only
	// probes), Beam, Level, Changed, Probes, From, FromBeam, Seen; Value is its latency in seconds.
	Decision
	// Precoding is a precoder's decision, as it lands, once for each drone
	// that it serves: Node, Pattern; Value is its latency in seconds.
	Precoding
	// SurfaceSwitch sets the pattern of the surface Node for the drone, which takes until Until.
	SurfaceSwitch
	// Evaluation is a link's, at a frame or an event: Route, Cause, Snapshot.
	Evaluation

	// SurfaceLeg and BlockerLeg are as Leg, for NoDrone: Node (or the blocker's number), Position, Velocity, and for a surface Value.
	SurfaceLeg
	BlockerLeg
	// FeedLost and FeedGained mark a blockage edge between the station and the last surface of Route, for NoDrone.
	FeedLost
	FeedGained
	// StationLeg is as SurfaceLeg, for a station that flies.
	StationLeg

	// Manoeuvre is a change of command to the flier Node, as it lands: Velocity; Position is the facing, and Value the latency in seconds.
	Manoeuvre
	// Battery gives the share of its energy that the flier Node has left, as Value.
	Battery
	// Separation is the closest that the controlled flier Node came to another or to a building within a second: Position; Value is in metres.
	Separation
	// NearMiss and Collision are the same, as it first comes that close to another.
	NearMiss
	Collision

	// CommandLost is a command to take Route that never reached its drone.
	CommandLost
	// FlowSample is what became of the flow Node from At to Until, which are those of a sample: Traffic.
	FlowSample
	// FrameDelay is as Delivery, for Value frames or commands of the flow Node.
	FrameDelay
	// Facing gives the normal of the station or surface Node as it turns, as Position, for NoDrone. One at fixed angles has none.
	Facing
	// Sweep is the probes of one Route, as their results reach a decision that lands in an outage or changes the route:
	// Probes, and Seen.Heard of them. Beam, Level and Value are those of the strongest, as for a Probe.
	Sweep
	kindCount
)

// KindNames has the name of each [Kind].
var KindNames = [kindCount]string{
	"leg", "sight_lost", "sight_gained", "handoff_started", "handoff_completed", "handoff_failed", "ping_pong", "link_failure", "delivery",
	"outage", "drop", "probe", "decision", "precoding", "surface_switch", "evaluation",
	"surface_leg", "blocker_leg", "feed_lost", "feed_gained", "station_leg",
	"manoeuvre", "battery", "separation", "near_miss", "collision", "command_lost",
	"flow", "frame_delay", "facing", "sweep",
}

func (k Kind) String() string { return KindNames[k] }

// counts reports whether fingerprints read events of this kind.
func (k Kind) counts() bool { return k <= Delivery || k == FlowSample || k == FrameDelay }

// OfDrone reports whether events of this kind belong to a drone.
func (k Kind) OfDrone() bool { return k < SurfaceLeg || k >= CommandLost && k != Facing }

// IsLeg reports whether events of this kind start a straight piece of something's flight.
func (k Kind) IsLeg() bool { return k == Leg || k == StationLeg || k == SurfaceLeg || k == BlockerLeg }

// Lasts reports whether events of this kind have an Until.
func (k Kind) Lasts() bool {
	return k == Delivery || k == FlowSample || k == FrameDelay || k == Outage || k == Drop || k == SurfaceSwitch
}

// NoDrone stands for the drone of an event that belongs to none.
const NoDrone = -1

// DeliveryPeriod is the stretch that one [Delivery] sums up. It ends with the first sample to end at or after a multiple of it.
const DeliveryPeriod = sim.Second

// Event is something that happened at an instant, or from one to another. A
// sink gets it once it is complete, so events come only roughly in order of At.
type Event struct {
	At, Until          sim.Time
	Drone              int
	Kind               Kind
	Cause              Cause
	Changed            bool // the decision changed the route or the beam
	Route, Beam, Level int
	From, FromBeam     int // what was serving until then; From may be NoRoute
	Node               int // a station, or a surface numbered on from the stations; from Manoeuvre to Collision, one of the roster's Fliers; or one of the drone's flows
	Probes             int // how many the decision ordered
	Pattern            int // a hash of a precoder's decision
	Value              float64
	Shortest, Longest  float64 // seconds
	Position, Velocity r3.Vec
	Seen               Seen
	Snapshot           Snapshot
	Traffic            *Traffic // nobody changes what it points to
}

// Seen is what a link policy was told before a decision.
type Seen struct {
	Told      bool    // false for the oracle, which sees the truth
	Position  r3.Vec  // as last reported
	Age       float64 // of that report, in seconds
	Queue     float64 // bits; +Inf for a full buffer
	Heard     int     // probes that came in, or -1 if none had been sent
	Strongest float64 // their best reading in dB, or -Inf
}
