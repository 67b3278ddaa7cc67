package traffic

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
)

// congestion is a rule for TCP's window, in segments.
type congestion interface {
	// grow returns the window after some segments are acknowledged in congestion avoidance. The round trip is in seconds.
	grow(window, acknowledged, roundTrip float64, now sim.Time) float64
	// reduce returns the slow-start threshold after a loss, or a timeout.
	reduce(window float64, timeout bool) float64
}

// reno adds a segment each round trip, and halves the window at a loss (RFC 5681).
type reno struct{}

func (reno) grow(window, acknowledged, _ float64, _ sim.Time) float64 {
	return window + acknowledged/window
}

func (reno) reduce(window float64, _ bool) float64 { return window / 2 }

// cubic follows W(t) = C·(t − K)³ + Wmax, or Reno's mean rate where that is more (RFC 9438).
// It leaves out fast convergence, as the RFC advises for a flow that has its queue to itself.
type cubic struct {
	peak, prior float64  // Wmax, and the window at the last reduction
	epoch       sim.Time // when congestion avoidance began, or sim.Never
	k           float64  // seconds
	renoWindow  float64
}

const (
	cubicC     = 0.4
	cubicBeta  = 0.7
	cubicAlpha = 3 * (1 - cubicBeta) / (1 + cubicBeta)
)

func (c *cubic) grow(window, acknowledged, roundTrip float64, now sim.Time) float64 {
	if c.epoch == sim.Never {
		c.peak = max(c.peak, window)
		c.epoch, c.k, c.renoWindow = now, math.Cbrt((c.peak-window)/cubicC), window
	}
	alpha := cubicAlpha
	if c.renoWindow >= c.prior {
		alpha = 1
	}
	c.renoWindow += alpha * acknowledged / window
	t := (now - c.epoch).Seconds()
	if c.at(t) < c.renoWindow {
		return max(window, c.renoWindow)
	}
	target := min(max(c.at(t+roundTrip), window), 1.5*window)
	return window + (target-window)*min(1, acknowledged/window)
}

func (c *cubic) at(seconds float64) float64 {
	t := seconds - c.k
	return cubicC*t*t*t + c.peak
}

func (c *cubic) reduce(window float64, timeout bool) float64 {
	if c.epoch, c.peak, c.prior = sim.Never, window, window; timeout {
		c.peak = 0 // the next curve starts flat, from the window that slow start reaches
	}
	return cubicBeta * window
}
