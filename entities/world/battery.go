package world

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
)

// attitudeOn returns the tilt and the watts of an aircraft on a track.
func attitudeOn(track mobility.Track, aircraft *Aircraft, now sim.Time) mobility.Attitude {
	if flown, is := track.(mobility.Manoeuvring); is {
		return flown.At(now)
	}
	air := aircraft.Air(track.LegAt(now).Velocity)
	return mobility.Attitude{Tilt: aircraft.Tilt(air, r3.Vec{}), Watts: aircraft.Power(air, r3.Vec{})}
}

// batteryTrack is a track that ends where its propulsion has emptied the battery.
type batteryTrack struct {
	mobility.Track
	aircraft *Aircraft

	since, until sim.Time // the latest leg that has been asked for
	left, watts  float64  // joules at its start, and its power
	emptyAt      sim.Time
	lastPosition r3.Vec
}

func newBatteryTrack(track mobility.Track, aircraft *Aircraft) *batteryTrack {
	return &batteryTrack{Track: track, aircraft: aircraft, left: aircraft.Battery, emptyAt: sim.Never}
}

func (b *batteryTrack) count(now sim.Time) {
	for b.until <= now && b.emptyAt == sim.Never {
		leg := b.Track.LegAt(b.until)
		b.since, b.until, b.left, b.watts = b.until, leg.End, b.chargeAt(b.until), attitudeOn(b.Track, b.aircraft, b.until).Watts
		if b.chargeAt(b.until) == 0 {
			b.emptyAt = b.since + max(1, sim.Seconds(b.left/b.watts))
			b.lastPosition = leg.Position(b.emptyAt)
		}
	}
}

func (b *batteryTrack) chargeAt(t sim.Time) float64 {
	if t >= b.emptyAt {
		return 0
	}
	return max(0, b.left-b.watts*(t-b.since).Seconds())
}

// LegAt implements [mobility.Track].
func (b *batteryTrack) LegAt(t sim.Time) mobility.Leg {
	if b.count(t); t >= b.emptyAt {
		return mobility.Leg{Start: b.emptyAt, End: sim.Never, From: b.lastPosition}
	}
	leg := b.Track.LegAt(t)
	leg.End = min(leg.End, b.emptyAt)
	return leg
}

// At implements [mobility.Manoeuvring].
func (b *batteryTrack) At(t sim.Time) mobility.Attitude {
	if b.count(t); t >= b.emptyAt {
		return mobility.Attitude{}
	}
	return attitudeOn(b.Track, b.aircraft, t)
}

// Watts returns the power of the body's propulsion.
func (b *Body) Watts(now sim.Time) float64 {
	if b.Aircraft == nil {
		return 0
	}
	return attitudeOn(b.track, b.Aircraft, now).Watts
}

// Charge returns the joules that are left in the body's battery, or +Inf if it has none. No later time may have been asked for.
func (b *Body) Charge(now sim.Time) float64 {
	if b.battery == nil {
		return math.Inf(1)
	}
	b.battery.count(now)
	return b.battery.chargeAt(now)
}

// Grounded reports whether the body has left service, with an empty battery. It then stays where it was, and has no channel.
func (b *Body) Grounded(now sim.Time) bool {
	if b.battery == nil {
		return false
	}
	b.battery.count(now)
	return now >= b.battery.emptyAt
}

// InService returns for how much of a stretch of time the body was not grounded.
func (b *Body) InService(from, until sim.Time) sim.Time {
	if b.Grounded(until) {
		until = max(from, b.battery.emptyAt)
	}
	return until - from
}
