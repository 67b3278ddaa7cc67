package mac

import (
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// powering is a terminal's part in its station's power. Powers are ratios to the sender's usual one, less 1.
// Probes, and the judging of whether a link is usable, keep the usual power.
type powering struct {
	boost        float64 // at which its data is sent
	grantedBoost float64 // the same, unless it spends airtime that it has saved
	// unspent is the energy above the usual power that was granted with its credit, and that sending it at boost won't use.
	unspent float64
	boosted float64 // seconds of transmit, each times its boost
}

// withdrawPower returns the terminal to the usual power, until its next grant.
func (a *Account) withdrawPower() {
	a.unspent += a.credit * a.boost
	a.grantedBoost = 0
	a.setBoost(0)
}

// grantPower follows withdrawPower and the grant of airtime. Airtime that was saved for a turn on a surface
// keeps the power that it was granted with, or a scheduler could pay for it at one power and spend it at another.
func (a *Account) grantPower(power float64) {
	if a.granted > 0 {
		a.grantedBoost = power - 1
	}
	boost := a.grantedBoost
	if a.credit > negligible {
		coming := a.granted * a.mac.medium.Frame.Seconds()
		boost = (a.unspent + coming*boost) / (a.credit + coming)
		boost = min(max(boost, policies.LeastPower-1), a.Cell().lending.peak-1)
		a.unspent -= a.credit * boost
	} else {
		a.unspent = 0
	}
	a.setBoost(boost)
}

func (a *Account) setBoost(boost float64) {
	if boost != a.boost {
		a.boost = boost
		a.rerate()
	}
}

// rerate sets the rate at which time is booked, from the link's evaluation and its power.
func (a *Account) rerate() {
	if a.rate = a.Quality; !a.Usable() {
		return
	}
	data := &a.Quality
	if a.boost != 0 {
		data = new(a.mac.medium.AtPower(&a.Link, 1+a.boost))
		a.rate.Efficiency, a.rate.SurfaceOutput, a.rate.Effective = data.Efficiency, data.SurfaceOutput, data.Effective
	}
	a.snrDB = float64(units.Decibels(data.SNR))
	if a.sinrDB = a.snrDB; data.SINR != data.SNR {
		a.sinrDB = float64(units.Decibels(data.SINR))
	}
}

// rateAt returns the bits a second that the group would carry with all the airtime, at some power.
func (g *Group) rateAt(power float64) (rate float64) {
	for a := range g.Members {
		if a.rate.Usable() {
			quality := a.mac.medium.AtPower(&a.Link, power)
			rate += a.mac.rateOf(&quality) / float64(g.Sharers(&a.Link))
		}
	}
	return rate
}

func (m *MAC) rateOf(q *link.Quality) float64 { return q.Efficiency * (1 - q.PilotShare) * m.bandwidth }
