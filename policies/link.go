package policies

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// LinkConfig is a link policy's options. It is shared between runs, and must not change.
type LinkConfig interface {
	// NewLink returns the policy for one run, which may keep site.
	NewLink(site *Site) (Link, error)
}

// Mapless is a [LinkConfig] or a [TrajectoryConfig] whose policy never reads [Site.City], which spares each run the drawing of a map.
type Mapless interface{ Mapless() }

// Link chooses each drone's route and beam.
//
// It is asked about a drone once a decision period, and again whenever probes
// that it ordered are done. A period that finds the drone still waiting for a
// decision or for probes passes it by.
type Link interface {
	// Decide fills decisions[i], which comes zeroed, for observations[i]; all
	// are due at one instant. It must keep neither slice.
	Decide(observations []Observation, decisions []Decision) error
	Close() error
}

// Concurrent is a [Link] that does a part of each decision on several cores. No other is ever called from two goroutines at once.
type Concurrent interface {
	Link
	// Prepare is shown each of the observations that Decide is about to get, in any order and for several drones at once.
	// It may read the site and call its routes' Budget, and must change only what belongs to that drone.
	Prepare(observation *Observation)
}

// ProbeShare is the most of a drone's airtime that its probes may take.
const ProbeShare = 0.5

// OwnPhases is the Index of a serving beam that [Decision.Phases] set.
const OwnPhases = -1

// Beam is one beam of one route.
type Beam struct {
	Route int // index into Site.Routes
	Index int // in the route's codebook, made Coarser by Level
	Level int // 0 for the narrowest beams; each level doubles the width
	// Focus is the distance to the drone in metres, for a policy that knows it. 0 sends a plane wave.
	Focus float64
}

// Observation is what the controller knows of one drone.
type Observation struct {
	Drone int // index into Site.Drones
	Now   sim.Time
	// Probed tells the end of this drone's probes from the start of a period.
	Probed bool
	// Heard lists those probes that came in above the detection floor. It is
	// valid until the drone's next probes begin.
	Heard []Reading
	// Attached is false before first access and after a link failure; Serving is then stale.
	Attached bool
	Serving  Beam
	Report   Report     // the newest to have arrived
	Queue    units.Bits // waiting to be sent; +Inf for a full buffer
	Share    float64    // of its station's airtime, which the drone owns
}

// Reading is one probe's result, with measurement noise.
type Reading struct {
	Beam Beam
	At   sim.Time
	SNR  units.DB
}

// Report is where a drone believed itself to be at a past time.
type Report struct {
	At       sim.Time
	Position r3.Vec
}

// Decision is a link policy's answer. It may both move the drone and order
// probes; the zero value leaves all as it is until the next period.
type Decision struct {
	Use  bool // serve the drone on Beam
	Beam Beam
	// Phases, with Use on a relayed route, sets the surface in place of the
	// codebook's beam: radians for each element, row by row, which it rounds to
	// its bits; see [antenna.RIS.Round]. They are copied when Decide returns.
	Phases []float64
	// Probes are sent in order, and must stay unchanged until they are done.
	// Drones of one station that order equal lists at one instant share the airtime.
	Probes []Beam
	// Pause is how long the probes wait once the decision has landed. The drone is served meanwhile.
	Pause sim.Time
	Cost  Cost
}
