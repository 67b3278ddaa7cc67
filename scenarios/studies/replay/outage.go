package replay

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/traces"
)

// Explanation is the longest outages of a run or of a part of it, each with why it came about.
type Explanation struct {
	Outages []Outage `json:"outages"`
	// FirstAccesses are those of terminals that had yet to get a link.
	FirstAccesses []Outage `json:"first_accesses"`
	// The counts include those that are not listed.
	OutageCount      int `json:"outage_count"`
	FirstAccessCount int `json:"first_access_count"`
	// Lacks says what the records can't tell.
	Lacks []string `json:"explanation_lacks"`
}

// Outage is an unbroken stretch in which a drone has no usable link.
type Outage struct {
	Drone     string  `json:"drone"`
	Start     Seconds `json:"start_s"`
	Duration  Seconds `json:"duration_s"`
	Cause     string  `json:"cause"`      // the one that lasts longest
	Causes    []Share `json:"causes"`     // in the order in which they first appear
	LostRoute *string `json:"lost_route"` // nil at first access

	// Title says what was lost and when. InTheWay names the blocker in a few words, and Summary in a sentence or two.
	Title    string `json:"title"`
	InTheWay string `json:"in_the_way"`
	Summary  string `json:"summary"`
	// Blocker is nil if nothing was in the way. OtherBlockers are those of other routes, where no route would do.
	Blocker       *Blocker  `json:"blocker"`
	OtherBlockers []Blocker `json:"other_blockers"`
	SideView      *SideView `json:"side_view"` // nil if the scenario can't be loaded
	Handoffs      []Handoff `json:"handoffs"`
	Steps         []Step    `json:"steps"`

	Terminal int    `json:"-"` // its records' Drone
	Position r3.Vec `json:"-"` // at the start
}

// Share is the time of an outage that has one cause.
type Share struct {
	Cause    string  `json:"cause"`
	Duration Seconds `json:"duration_s"`
}

// Hop is a straight part of a route at an instant, between planned positions.
type Hop struct {
	Time     Seconds   `json:"time_s"`
	Route    string    `json:"route"`
	From     string    `json:"from"`
	To       string    `json:"to"`
	Backhaul bool      `json:"backhaul"` // it is on the way to a relay
	Start    geo.Point `json:"from_m"`
	End      geo.Point `json:"to_m"`
}

// Silhouette is a building or a moving blocker as seen from the side of a hop. Distances are over the ground, from the hop's start.
type Silhouette struct {
	Name string  `json:"name"`
	Base float64 `json:"base_m"`
	Top  float64 `json:"top_m"`
	Near float64 `json:"near_m"`
	Far  float64 `json:"far_m"`
	// Cuts are the stretches in which the hop's vertical plane passes through it.
	Cuts [][2]float64 `json:"cuts_m"`
}

// The kinds of [Blocker].
const (
	Building      = "building"
	MovingBlocker = "moving"
)

// Blocker is the building or moving blocker that alone would cost a route the most.
type Blocker struct {
	Kind  string `json:"kind"`
	Index int    `json:"index"` // among the city's buildings, or the scenario's blockers
	Silhouette
	Height float64       `json:"height_m"` // of a building's roof, or of a moving blocker's screen
	Loss   traces.Figure `json:"loss_db"`  // not finite if no ray passes it
	Grazes bool          `json:"grazes"`   // the line of sight just misses the building
	Hop    Hop           `json:"hop"`
}

// SideView is the vertical plane through the blocker's hop, or else through the lost route's last.
type SideView struct {
	Hop
	Buildings []Silhouette `json:"buildings"`
}

// Step is something that happened in an outage or just before it, or a run of such things.
type Step struct {
	Time  Seconds  `json:"time_s"`
	Until *Seconds `json:"until_s,omitempty"`
	// Kind is a record's, or else cause, earlier, omitted, restored or unfinished.
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	Drone string `json:"drone,omitempty"` // a relay, if the step is of its backhaul
	Route string `json:"route,omitempty"`
	Cause string `json:"cause,omitempty"`
	Count int    `json:"count,omitempty"` // of the records that it sums up

	Probes  *Probes `json:"probes,omitempty"`
	Decided *Choice `json:"decided,omitempty"`
}

// Probes is what a policy measured on one route.
type Probes struct {
	Ordered   int           `json:"ordered"`
	Heard     int           `json:"heard"`
	Strongest traces.Figure `json:"strongest_db"`
}

// Choice is the last of a step's decisions that changed the beam, or else its last, with what the policy was told for it.
type Choice struct {
	Changes int     `json:"changes"` // of route or beam, among the step's decisions
	Beam    *int    `json:"beam"`    // nil if it only probed
	Level   int     `json:"beam_level"`
	Latency float64 `json:"latency_s"`
	// The rest is nil or NaN for the oracle, which sees the truth.
	Reported    *geo.Point    `json:"reported_m"`
	ReportAge   traces.Figure `json:"report_age_s"`
	ReportError traces.Figure `json:"report_error_m"` // from the planned position as the decision lands
}
