package world

import (
	"sync"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// never marks a cache that holds nothing yet.
const never sim.Time = -1

// follower follows a track, keeping the leg at hand.
type follower struct {
	track mobility.Track
	leg   mobility.Leg
}

func (c *follower) seek(t sim.Time) {
	if t < c.leg.Start || t >= c.leg.End {
		c.leg = c.track.LegAt(t)
	}
}

func (c *follower) positionAt(t sim.Time) r3.Vec {
	c.seek(t)
	return c.leg.Position(t)
}

// Body is something that flies and sways, as of the last instant asked for.
type Body struct {
	follower
	Aircraft *Aircraft     // nil if it pays for no propulsion
	Orders   *Orders       // nil unless it is controlled, in a run
	battery  *batteryTrack // its track, if it has a battery

	at   sim.Time
	end  channel.End
	turn r3.Vec

	sways  bool
	shake  mobility.Shake
	logged *mobility.Sway // stands in for the shake's turn; nil if that is modelled
	drift  *driftProcess  // nil unless it is a station or surface that strays from its plan
}

func newBody[Spec any](seed uint64, flyer *Flyer[Spec], wobble mobility.Wobble) Body {
	b := Body{follower: follower{track: flyer.NewTrack(seed)}, at: never, Aircraft: flyer.Aircraft, Orders: flyer.orders}
	b.battery, _ = b.track.(*batteryTrack)
	if wobble.Attitude > 0 || wobble.Position > 0 {
		b.sways, b.shake = true, *wobble.NewShake(seed, flyer.Key)
	}
	if b.logged = mobility.LoggedSway(flyer.Flight); b.logged != nil {
		b.sways = true
	}
	// A track of its own lets a channel look back without rewinding this one.
	var past follower
	var lock sync.Mutex // as all of a node's channels share it
	b.end.PlannedAt = func(t sim.Time) r3.Vec {
		lock.Lock()
		defer lock.Unlock()
		if past.track == nil {
			past.track = flyer.NewTrack(seed)
		}
		return past.positionAt(t)
	}
	return b
}

// State brings the body up to an instant.
func (b *Body) State(now sim.Time) *channel.End {
	if b.at != now {
		b.moveTo(now)
	}
	return &b.end
}

func (b *Body) moveTo(now sim.Time) {
	b.seek(now)
	b.at = now
	b.end.Planned = b.leg.Position(now)
	b.end.Position, b.end.Velocity = b.end.Planned, b.leg.Velocity
	if b.sways {
		turn, offset, drift := b.shake.At(now)
		if b.logged != nil {
			turn = b.logged.At(now)
		}
		b.turn, b.end.Position, b.end.Velocity = turn, r3.Add(b.end.Planned, offset), r3.Add(b.leg.Velocity, drift)
	}
	if b.drift != nil {
		offset, velocity := b.drift.at(now)
		b.end.Position, b.end.Velocity = r3.Add(b.end.Position, offset), r3.Add(b.end.Velocity, velocity)
	}
}

// Leg returns the straight piece of flight that holds an instant.
func (b *Body) Leg(now sim.Time) *mobility.Leg {
	b.State(now)
	return &b.leg
}

// Turn returns the rotation vector by which the body sways at an instant.
func (b *Body) Turn(now sim.Time) r3.Vec {
	b.State(now)
	return b.turn
}

// Speed returns the metres a second of the body's planned flight.
func (b *Body) Speed(now sim.Time) float64 { return geo.Length(b.Leg(now).Velocity) }
