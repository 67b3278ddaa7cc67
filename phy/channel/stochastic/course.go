package stochastic

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Period is the time between two draws of a link's rays. Zero stands for never.
type Period sim.Time

// UnmarshalText reads a duration above zero, or "never".
func (p *Period) UnmarshalText(text []byte) error {
	if strings.EqualFold(strings.TrimSpace(string(text)), "never") {
		*p = 0
		return nil
	}
	period, err := units.ParseTime(string(text))
	if err != nil {
		return fmt.Errorf("%w; or write never", err)
	}
	if period <= 0 {
		return fmt.Errorf("%q is not above zero; write a period such as 10ms, or never", text)
	}
	*p = Period(period)
	return nil
}

// MarshalText writes what [Period.UnmarshalText] reads.
func (p Period) MarshalText() ([]byte, error) {
	if p == 0 {
		return []byte("never"), nil
	}
	return []byte(units.FormatTime(sim.Time(p))), nil
}

// knotSpacing is the step of the trapezoidal rule that sums a link's travel.
const knotSpacing = 20 * sim.Millisecond

// fix is where a link's ends are planned to be at some instant.
type fix struct {
	from, to r3.Vec
	bearing  bearing // from the sender to the receiver
}

func newFix(from, to r3.Vec) fix { return fix{from, to, bearingOf(r3.Sub(to, from))} }

func fixAt(t sim.Time, from, to *channel.End) fix {
	return newFix(plannedAt(from, t), plannedAt(to, t))
}

func plannedAt(end *channel.End, t sim.Time) r3.Vec {
	if end.PlannedAt == nil {
		return end.Planned
	}
	return end.PlannedAt(t)
}

// motion is the travel of both ends.
type motion struct{ sender, receiver travel }

// add counts a step of each end, made while the link pointed along b.
func (m *motion) add(b bearing, sender, receiver r3.Vec) {
	m.sender.add(b, sender)
	m.receiver.add(b.reversed(), receiver)
}

// addTrapezoid counts the move from one fix to the next.
func (m *motion) addTrapezoid(a, b *fix) {
	sender, receiver := r3.Scale(0.5, r3.Sub(b.from, a.from)), r3.Scale(0.5, r3.Sub(b.to, a.to))
	m.add(a.bearing, sender, receiver)
	m.add(b.bearing, sender, receiver)
}

// course cuts a link's time into epochs, one for each draw, and follows its
// ends through the present one. It samples them only at instants of its own
// choosing, so that it is the same whenever it is looked at.
type course struct {
	period sim.Time
	lead   sim.Time // staggers the links, so that no decision period keeps step with the draws
	epoch  int64
	start  fix // at the epoch's first instant

	knotTime sim.Time
	knot     fix
	toKnot   motion
}

func newCourse(redraw Period, env *channel.Environment, link channel.Ends) course {
	if redraw == 0 {
		return course{period: sim.Never, epoch: -1}
	}
	return course{period: sim.Time(redraw), lead: sim.Time(linkStream(env, link, "redraw").Int64N(int64(redraw))), epoch: -1}
}

// follow advances to now, and returns how the ends have moved since the epoch began.
func (c *course) follow(now sim.Time, from, to *channel.End) motion {
	if epoch := int64((now + c.lead) / c.period); epoch != c.epoch || now < c.knotTime {
		c.epoch, c.knotTime = epoch, max(0, sim.Time(epoch)*c.period-c.lead)
		c.start = fixAt(c.knotTime, from, to)
		c.knot, c.toKnot = c.start, motion{}
	}
	for now-c.knotTime >= knotSpacing {
		c.knotTime += knotSpacing
		next := fixAt(c.knotTime, from, to)
		c.toKnot.addTrapezoid(&c.knot, &next)
		c.knot = next
	}
	moved, present := c.toKnot, newFix(from.Planned, to.Planned)
	moved.addTrapezoid(&c.knot, &present)
	moved.add(present.bearing, r3.Sub(from.Position, from.Planned), r3.Sub(to.Position, to.Planned))
	return moved
}

// linkStream returns a random stream that belongs to one link.
func linkStream(env *channel.Environment, link channel.Ends, purpose string) *sim.Stream {
	return sim.NewStream(env.Seed, fmt.Sprintf("channel/%s/%q/%q", purpose, link.From, link.To))
}
