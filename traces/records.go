package traces

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
)

// Sink takes a run's records. It must not keep or change what they point to, and can't affect the run.
type Sink interface {
	Sample(*Sample)
	Event(*Event)
}

// Tee is a [Sink] that hands each record to several.
type Tee []Sink

// Sample implements [Sink].
func (t Tee) Sample(s *Sample) {
	for _, sink := range t {
		sink.Sample(s)
	}
}

// Event implements [Sink].
func (t Tee) Event(e *Event) {
	for _, sink := range t {
		sink.Event(e)
	}
}

// Roster names a run's terminals, by their records' Drone, and its fliers.
type Roster struct {
	Drones    []string `json:"drones"`              // and after them the users, and then the relays
	Users     int      `json:"users,omitempty"`     // how many of those are users on the ground
	Backhauls int      `json:"backhauls,omitempty"` // and how many are the backhauls of relays
	Fliers    []Flier  `json:"fliers,omitempty"`
	// Flows has those of each drone and user in turn, or is empty if none has any.
	Flows [][]Flow `json:"flows,omitempty"`
}

// Flier is a station or a surface that flies, or a drone that is controlled or has a battery.
type Flier struct {
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Index      int    `json:"index"` // its records' Drone if it is a drone, and otherwise their Node
	Controlled bool   `json:"controlled"`
}

// The kinds of [Flier].
const (
	StationFlier = "station"
	SurfaceFlier = "surface"
	DroneFlier   = "drone"
)

// Served returns how many are drones or users.
func (r *Roster) Served() int { return len(r.Drones) - r.Backhauls }

// Noun returns the word for any one of them: drone, user or, where they are of several kinds, terminal.
func (r *Roster) Noun() string { return Noun(r.Served()-r.Users, r.Users, r.Backhauls) }

// Noun returns the same for an outcome's terminals.
func (o *Outcome) Noun() string { return Noun(len(o.Drones), len(o.Users), len(o.Backhauls)) }

// Noun returns the same for so many of each kind.
func Noun(drones, users, backhauls int) string {
	switch {
	case users+backhauls == 0:
		return "drone"
	case drones+backhauls == 0:
		return "user"
	}
	return "terminal"
}

// BackhaulMark follows a relay's name where people read of its backhaul.
const BackhaulMark = " (backhaul)"

// Cast names what records refer to by number.
type Cast struct {
	Roster
	Routes   []string `json:"routes"`
	Nodes    []string `json:"anchors"` // the stations, then the surfaces
	Blockers []string `json:"blockers"`
}

// Cause is why a drone has no usable link.
type Cause uint8

// Each instant has exactly one cause; where several hold, the first. Fingerprints depend on the numbers.
const (
	Connected    Cause = iota // no outage
	NoPath                    // no route would do
	Switching                 // a handoff or recovery is under way
	Blocked                   // the serving route is cut, though another would do
	Misaligned                // the route would do with another beam
	Interference              // the beam would do, but for other transmissions
	Access                    // in place of Switching, until the drone first has a usable link
	causeCount
)

// CauseNames has the name of each [Cause].
var CauseNames = [causeCount]string{"connected", "no_path", "switching", "blocked", "misaligned", "interference", "access"}

func (c Cause) String() string { return CauseNames[c] }

// NoRoute stands for the route of a drone that is not attached.
const NoRoute = -1

// SamplePeriod is the longest stretch that a [Sample] sums up. One ends at the first frame at or after each multiple of it.
const SamplePeriod = 100 * sim.Millisecond

// Sample is a stretch of one drone's time with one route, cause and shadow.
type Sample struct {
	Drone      int
	Start, End sim.Time
	Route      int
	Cause      Cause
	Shadowed   bool // no station is in sight, relays apart
	FullBuffer bool // the drone has no queue, so only Delivered of the bits applies
	Snapshot        // at Start

	SNR, SINR float64 // means of dB over the stretch, if connected
	// Airtime is what the drone owned, and Overhead what it spent on probes, pilots and switching, in seconds.
	Airtime, Overhead float64
	// Offered, Delivered and Dropped are bits of the stretch; Queued those waiting at its end.
	Offered, Delivered, Dropped, Queued float64
	// BeamSpans and ChannelSpans count the coherence times that passed, if connected.
	BeamSpans, ChannelSpans float64
	Reconfigurations        int // pattern changes of any surface on this drone's account
	Blocks, BlockErrors     int // first transmissions under HARQ, and those that failed
	Evaluations             int // of the serving link
	// Decisions and Precodings count those of the two policies that landed, and the latencies are their sums in seconds.
	Decisions, Precodings             int
	DecisionLatency, PrecodingLatency float64
	// BestBeams counts the decisions that put a best beam of a usable route to use, and OtherBeams the rest of those with a beam.
	BestBeams, OtherBeams int
	Energy                [componentCount]float64
}

// Snapshot is a drone at one instant. Metrics and fingerprints don't read it.
type Snapshot struct {
	Taken       bool   // false under [MetricsOnly], and where a [Window] has cut the instant off
	Position    r3.Vec // without wobble
	Beam, Level int    // on the serving route, if there is one; Beam is -1 for a policy's own phases
	// ServingSNR is the link's SNR, and BestSNR that of the best beam of all
	// routes, which is on BestRoute. They are in dB, and -Inf with no signal.
	ServingSNR, BestSNR float64
	BestRoute           int // NoRoute with no signal
}

// Component is a consumer of energy. Sample.Energy holds each one's joules.
type Component uint8

// The components. A drone is charged with what it causes, and an equal part of the rest.
const (
	Amplifiers  Component = iota
	Chains                // RF chains and converters of the stations
	Shifters              // of the stations' phased arrays
	Diodes                // or RF switches, of all surfaces
	Controllers           // of all surfaces
	Terminal              // the drone's own chain, converters and shifters
	componentCount
)
