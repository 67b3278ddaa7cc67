package policies

import (
	"fmt"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// SchedulerConfig is a scheduler's options. It is shared between runs, and must not change.
type SchedulerConfig interface {
	// NewScheduler returns the scheduler of one station for one run, which may keep cell.
	NewScheduler(cell *Cell) (Scheduler, error)
}

// Scheduler shares a station's airtime and power, in the limit of short slots. It runs each frame, and whenever
// a queue fills or empties, what is urgent has been sent, or a link comes or goes. It is part of the station's baseband, so it takes no time.
type Scheduler interface {
	// Schedule fills grants[i], which comes with no airtime and a power of 1, for round.Demands[i]. It must keep neither argument.
	Schedule(round *Round, grants []Grant) error
	Close() error
}

// Cell is what a scheduler knows of its station.
type Cell struct {
	Seed    uint64 // for its own random streams, beside the station's name
	Station string
	Drones  []string // the names of all terminals, as Site.Drones
	Frame   sim.Time
	// PeakPower is the most that a grant may have. It is 1 on the uplink, where terminals can only turn their power down.
	PeakPower float64
}

// Round is what a scheduler is asked to share out.
type Round struct {
	Now sim.Time
	// Pool is the share of the time that probes leave. It bounds the sum of the grants' shares, and that of
	// each share times its power, so that the station's mean radiated power stays within its key power.
	Pool    float64
	Demands []Demand // at least one
	// RateAt returns what a demand's Rate would be at some power.
	RateAt func(demand int, power float64) float64
}

// Demand is the claim of a group: the terminals that the station serves at once, which is
// one terminal unless it has several RF chains. Only groups with a usable link make one.
type Demand struct {
	Members    []Member // those with a usable link
	Terminals  float64  // how many it has in all; a backhaul counts for those behind it
	Rate       float64  // the bits a second that it would carry with all the airtime, at a power of 1
	Share      float64  // the most airtime that it can use at that rate; 1 while data is waiting
	Throughput float64  // its mean over the last [FairnessWindow], in bits a second
}

// Member is a terminal in a [Demand].
type Member struct {
	Drone     int        // index into Cell.Drones
	Terminals float64    // its part of the demand's
	Rate      float64    // likewise
	SINR      units.DB   // at a power of 1
	Queue     units.Bits // waiting to be sent; +Inf for a full buffer
	// Urgent is the part of Queue that it needs airtime for by Deadline, or its next frame or command is late. It is 0 if nothing is due.
	Urgent   units.Bits
	Deadline sim.Time
}

// FairnessWindow is the time constant of a [Demand]'s Throughput.
const FairnessWindow = 100 * sim.Millisecond

// Grant is a group's part of the station's time and power, until the scheduler next runs.
type Grant struct {
	Share float64
	// Power is that of the group's data, over the sender's key power. It is of no account without a share.
	Power float64
}

// LeastPower is the lowest power of a grant, 60 dB down.
const LeastPower = 1e-6

// CheckGrants objects to grants that a station can't carry out within a pool and a peak power. It allows for single precision.
func CheckGrants(grants []Grant, pool, peak float64) error {
	const slack = 1e-6
	var airtime, energy float64
	for i, g := range grants {
		switch {
		case !(g.Share >= 0 && g.Share <= 1+slack):
			return fmt.Errorf("granted demand %d a share of %v; give 0 to 1", i, g.Share)
		case !(g.Power <= peak*(1+slack) && (g.Power >= LeastPower*(1-slack) || g.Share == 0 && g.Power >= 0)):
			return fmt.Errorf("granted demand %d a power of %v; give %v to the station's peak of %.7g, as a ratio to its usual power", i, g.Power, LeastPower, peak)
		}
		airtime, energy = airtime+g.Share, energy+g.Share*g.Power
	}
	switch {
	case airtime > pool+slack:
		return fmt.Errorf("granted shares that add up to %.7g, and the pool is %.7g; scale them to it", airtime, pool)
	case energy > pool+slack:
		return fmt.Errorf("granted shares times powers that add up to %.7g, and the pool is %.7g; take from one group what another has above 1", energy, pool)
	}
	return nil
}
