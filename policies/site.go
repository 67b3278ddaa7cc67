package policies

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Site is what a controller knows of its own network.
type Site struct {
	Seed   uint64 // for the policy's own random streams
	Drones []Drone
	Routes []Route
	// City is the map, with the errors that Map states. It is empty where there is none, and for a [Mapless] policy.
	City *geo.City
	Map  MapAccuracy
	// Airspace is the box that the drones may fly in, as a network planner knows it. It is the same under every seed.
	Airspace r3.Box
	Carrier  units.Hertz
	// Diffraction says whether links fade at a shadow's edge, or are cut at once.
	Diffraction bool
	Period      sim.Time // between decisions; a typical one where they follow the beam coherence time
	ProbeNoise  units.DB // standard deviation of a reading
	Floor       units.DB // the weakest probe that is heard
	Usable      units.DB // the lowest SINR that carries data
	// WithinStation and BetweenStations are how long a handoff interrupts.
	WithinStation, BetweenStations sim.Time
}

// MapAccuracy is what a map's maker says of its errors. Each building has its own, which are Gaussian.
type MapAccuracy struct {
	Known  bool         // false if there is no map
	Level  units.Metres // standard deviation of a building's shift along x and along y
	Height units.Metres // and of its height
}

// Drone is what is known of a drone before it flies.
type Drone struct {
	Name       string
	Navigation mobility.Navigation
	User       bool // it is a terminal on the ground, which is served like a drone
	// Backhaul says that it is a relay, which its donor serves like a drone. All other stations' routes have a Budget of −Inf for it.
	Backhaul bool
}

// Route is a way to serve a drone: from a station directly, or through surfaces.
type Route struct {
	Name    string // such as "bs", "bs>ris" or "bs>a>b"
	Station int
	// Root is the station that links it to the network, which differs from Station where that is a relay.
	Root    int
	Relayed bool // it passes a surface
	// Pose is the planned pose of the panel whose beams the policy picks. It
	// follows a panel that moves or turns from one call of Decide to the next, as do the next four.
	Pose geo.Pose
	// Velocity is that panel's, and Spin its rate of turn as a vector in radians a second.
	Velocity, Spin r3.Vec
	// Feed is the position of the station or surface that feeds a relayed route's panel. FeedRate is the direction
	// cosines a second by which that moves on the panel, and so by which a pattern that is held goes astray.
	Feed     r3.Vec
	FeedRate r2.Vec
	// Airspace is the site's, widened to any relays that the route's station feeds.
	Airspace r3.Box
	Array    antenna.Array // of that panel
	// Hovers says that the panel is off its Pose: by Drift, and by a sway of unknown size and period.
	Hovers bool
	Drift  mobility.Drift
	// Codebook has a single beam where a precoder makes the station's beams.
	Codebook  antenna.Codebook
	ProbeTime sim.Time // airtime of one probe, with the surface's switch
	// Budget returns the SNR that a drone would have at a position now, with
	// nothing in the way and ideal pointing; −Inf behind the panel.
	Budget func(drone int, position r3.Vec) units.DB
}

// Carried returns the velocity of a point that moves and turns with the route's panel. A drone's less that is what the panel sees.
func (r *Route) Carried(position r3.Vec) r3.Vec {
	return r3.Add(r.Velocity, r3.Cross(r.Spin, r3.Sub(position, r.Pose.Position)))
}

// Interruption returns how long a handoff between two routes interrupts.
func (s *Site) Interruption(from, to int) sim.Time {
	if s.Routes[from].Station == s.Routes[to].Station {
		return s.WithinStation
	}
	return s.BetweenStations
}

// BudgetOperations is what one call of [Route.Budget] counts for in a [Cost].
const BudgetOperations = 60
