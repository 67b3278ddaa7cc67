package policies

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// TrajectoryConfig is a trajectory policy's options. It is shared between runs, and must not change.
type TrajectoryConfig interface {
	// NewTrajectory returns the policy for one run, which may keep site.
	NewTrajectory(site *FlightSite) (Trajectory, error)
}

// Trajectory flies the stations, surfaces and drones whose mobility is controlled. It is asked once a period,
// and a period that finds its last decision still on the processor passes it by.
type Trajectory interface {
	// Steer fills manoeuvres[i], which comes zeroed, for the site's Fliers[i]. It must keep neither argument.
	Steer(seen *Situation, manoeuvres []Manoeuvre) (Cost, error)
	Close() error
}

// FlightSite is what a controller knows of its network and of the fliers that it commands.
type FlightSite struct {
	Site
	Fliers []Flier
	// Backhauls gives each station's backhaul as an index into Drones, or −1 if it is no relay.
	Backhauls []int
	// Beamwidths gives the radians at half power of each drone's own panel, which it points by its navigation.
	// It is π for one that needs no pointing, or that trains its beam.
	Beamwidths []float64
	// FlightPeriod is the time between two calls of [Trajectory.Steer].
	FlightPeriod sim.Time
	// Efficiency returns the b/s/Hz that an SNR carries, which is 0 below Usable.
	Efficiency func(snr units.DB) float64
	Forecast   Forecast
}

// FlierKind says what a flier carries.
type FlierKind string

// The kinds of flier.
const (
	FlyingStation FlierKind = "station"
	FlyingSurface FlierKind = "surface"
	FlyingDrone   FlierKind = "drone"
)

// Flier is a node whose flight is commanded.
type Flier struct {
	Name string
	Kind FlierKind
	// Drone is its index into Site.Drones if it is a drone or a station with a backhaul, and otherwise −1.
	Drone int
	// Routes are those that start at it or pass it.
	Routes []int
	// Box is where it may fly. Its autopilot stops short of the sides, and of buildings.
	Box r3.Box
	// Aims says that its gimbal follows other nodes by itself, unless a manoeuvre gives a Facing.
	Aims bool
	// Tilts says that its panel is on the body, so that a change of acceleration turns its beams.
	Tilts bool

	// The limits of its airframe, in metres, radians and seconds. Cruise is its usual level speed.
	Cruise, MaxSpeed, Climb, Descent, Acceleration, Jerk, TurnRate float64
	// Battery is its energy at the start in joules; +Inf if it has no limit.
	Battery float64
	// Power returns the watts of steady flight at a velocity over the ground, in the mean wind.
	Power func(velocity r3.Vec) float64
}

// Forecast gives link budgets with the fliers elsewhere. Each call of [Trajectory.Steer] finds them where they are.
type Forecast interface {
	// Place supposes a flier to be at a position, with its panel's normal along facing. A facing
	// of zero stands for the one that it would have without a command. A drone's is of no account.
	Place(flier int, position, facing r3.Vec)
	// Facing returns a flier's normal as it is placed; zero for a drone.
	Facing(flier int) r3.Vec
	// Nodes appends the positions of a route's station and surfaces, in order, to look their sight lines up in the map.
	Nodes(dst []r3.Vec, route int) []r3.Vec
	// Budget returns a route's SNR for a drone at a position, with ideal pointing and nothing
	// in the way of any hop; −Inf behind a panel. It counts for [BudgetOperations] a hop.
	Budget(route, drone int, position r3.Vec) units.DB
}

// Situation is what the controller knows when it steers.
type Situation struct {
	Now    sim.Time
	Fliers []FlierState // as FlightSite.Fliers
	Drones []DroneState // as Site.Drones
}

// FlierState is what a flier's autopilot reports of itself.
type FlierState struct {
	Position, Velocity r3.Vec
	Facing             r3.Vec  // its panel's normal; zero for a drone
	Battery            float64 // joules left; +Inf if it has no limit, and 0 once it has left service
}

// DroneState is what is known of a drone or user, and of its link.
type DroneState struct {
	Report   Report // the newest to have arrived
	Attached bool
	Route    int // the serving one; stale unless Attached
	// SNR is that of its serving beam as it measures it, with a probe's noise; −Inf below the detection floor.
	SNR   units.DB
	Queue units.Bits // waiting to be sent; +Inf for a full buffer
	Share float64    // of its station's airtime
}

// Manoeuvre is a command to one flier, which holds until the next. The zero value has it stop and hover.
type Manoeuvre struct {
	// Velocity is over the ground. The autopilot comes as near to it as the airframe's limits allow.
	Velocity r3.Vec
	// Facing, unless zero, is the direction to which it turns its panel's normal. A drone takes none.
	Facing r3.Vec
}
