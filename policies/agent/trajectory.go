package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/track"
	"github.com/skybeam-sim/skybeam/sim"
)

// Trajectory is the trajectory policy of the task of that name. It has a row for each of the site's
// fliers, and then, if its options [Options.Schedules], one for each terminal that is no flier.
type Trajectory struct {
	stepper
	site       *policies.FlightSite
	motions    []track.Motion // by terminal
	outlook    outlook
	byDistance []int // the terminals
	manoeuvres []policies.Manoeuvre
	starts     []r3.Vec // by node
	claims     claims
}

// FlierFeatures are the first columns of the trajectory task's observation.
var FlierFeatures = slices.Concat(
	[]string{"x", "y", "z", "vx", "vy", "vz", "shift_x", "shift_y", "shift_z", "battery", "near_x", "near_y", "near_z", "attached", "snr", "queue", "share"}, outlookFeatures)

var nearestFeatures = []string{"present", "x", "y", "z", "vx", "vy", "vz", "served", "snr"}

// NewTrajectory returns the policy for one run.
func NewTrajectory(site *policies.FlightSite, o *Options, actor Actor) (*Trajectory, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.Task != TrajectoryTask {
		return nil, fmt.Errorf("the agent of the task %s is no trajectory policy; give it to --link", o.Task)
	}
	t := &Trajectory{
		stepper: newStepper(&site.Site, o, actor, site.FlightPeriod), site: site,
		motions: make([]track.Motion, len(site.Drones)), manoeuvres: make([]policies.Manoeuvre, len(site.Fliers)), claims: newClaims(len(site.Drones)),
	}
	t.outlook = newOutlook(site, t.motions)
	t.Features, t.Actions = o.TrajectoryColumns()
	for _, flier := range site.Fliers {
		t.addNode(flier.Name, flier.Drone)
	}
	for i, drone := range site.Drones {
		if o.Schedules() && !slices.Contains(t.Terminals[:len(site.Fliers)], i) {
			t.addNode(drone.Name, i)
		}
		if !drone.Backhaul {
			t.byDistance = append(t.byDistance, i)
		}
	}
	return t, nil
}

// TrajectoryColumns returns the names of the trajectory task's columns, which are the same in every scenario.
func (o *Options) TrajectoryColumns() (features, actions []string) {
	features, actions = slices.Clone(FlierFeatures), []string{"vx", "vy", "vz"}
	if o.controls(Facing) {
		features, actions = append(features, turnFeatures...), append(actions, turnFeatures[:3]...)
	}
	for _, control := range []string{Airtime, Power} {
		if o.controls(control) {
			actions = append(actions, control)
		}
	}
	for i := range o.Nearest {
		features = append(features, prefixed(fmt.Sprint(i, ":"), nearestFeatures...)...)
	}
	return features, actions
}

// Steer implements [policies.Trajectory].
func (t *Trajectory) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (cost policies.Cost, err error) {
	for i := range t.motions {
		cost.Operations += t.motions[i].Observe(seen.Drones[i].Report)
	}
	if seen.Now >= t.next {
		t.Observe(seen)
		if err := t.ask(seen.Now); err != nil {
			return cost, err
		}
		cost.Operations += t.outlook.operations + float64(len(t.Nodes))*(t.options.Operations+float64(len(t.Features)+10*len(t.motions)))
		cost.Latency = sim.Seconds(t.options.Latency)
		t.direct(seen.Now + cost.Latency)
	}
	copy(manoeuvres, t.manoeuvres)
	return cost, nil
}

// Observe returns the observation of a situation. It holds until the next step.
func (t *Trajectory) Observe(seen *policies.Situation) []float32 {
	for i := range t.motions {
		t.motions[i].Observe(seen.Drones[i].Report)
	}
	t.observation, t.outlook.operations = t.observation[:0], 0
	r := &t.observation
	for node, terminal := range t.Terminals {
		state, box, charge, flies := policies.FlierState{}, t.site.Airspace, 1.0, node < len(seen.Fliers)
		if flies {
			state, box = seen.Fliers[node], t.site.Fliers[node].Box
			if full := t.site.Fliers[node].Battery; !math.IsInf(full, 1) {
				charge = state.Battery / full
			}
		} else {
			state.Position, state.Velocity = t.motions[terminal].Position(seen.Now), t.motions[terminal].Velocity
		}
		r.add(within(state.Position.X, box.Min.X, box.Max.X), within(state.Position.Y, box.Min.Y, box.Max.Y), within(state.Position.Z, box.Min.Z, box.Max.Z))
		r.addVector(state.Velocity, speedUnit)
		if len(t.starts) == node {
			t.starts = append(t.starts, state.Position)
		}
		r.addVector(r3.Sub(state.Position, t.starts[node]), shiftUnit)
		r.add(charge)
		r.addVector(t.nearness(seen, node, state.Position), 1)
		if terminal < 0 {
			r.pad(4)
		} else {
			d := &seen.Drones[terminal]
			r.add(flag(d.Attached), level(&t.site.Site, d.SNR), backlog(d.Queue), d.Share)
		}
		switch turns := t.options.controls(Facing); {
		case flies:
			t.outlook.describe(r, seen, node, turns)
		case turns:
			r.pad(len(outlookFeatures) + len(turnFeatures))
		default:
			r.pad(len(outlookFeatures))
		}
		if t.options.Nearest > 0 {
			t.listNearest(seen, node, state.Position)
		}
	}
	return t.observation
}

const shiftUnit = 10 // metres

// within scales a coordinate so that a box's sides are at ±1.
func within(at, low, high float64) float64 { return (2*at - low - high) / max(high-low, 1) }

// nearRange is the metres from which another flier shows in a row.
const nearRange = 20

// nearness points at the nearest other drone or controlled flier, with a length from 0 at nearRange to 1 at no distance.
func (t *Trajectory) nearness(seen *policies.Situation, node int, from r3.Vec) (nearest r3.Vec) {
	least := float64(nearRange * nearRange)
	meet := func(other r3.Vec) {
		if offset := r3.Sub(other, from); r3.Norm2(offset) < least {
			nearest, least = offset, r3.Norm2(offset)
		}
	}
	for i := range seen.Fliers {
		if i != node && t.site.Fliers[i].Drone < 0 {
			meet(seen.Fliers[i].Position)
		}
	}
	for i := range t.motions {
		if i != t.Terminals[node] && !t.site.Drones[i].User {
			meet(t.motions[i].Position(seen.Now))
		}
	}
	return r3.Scale(1/max(math.Sqrt(least), 1e-9)-1.0/nearRange, nearest)
}

func (t *Trajectory) listNearest(seen *policies.Situation, node int, from r3.Vec) {
	offset := func(terminal int) r3.Vec { return r3.Sub(t.motions[terminal].Position(seen.Now), from) }
	slices.SortFunc(t.byDistance, func(a, b int) int { return cmp.Or(cmp.Compare(r3.Norm2(offset(a)), r3.Norm2(offset(b))), a-b) })
	r, left := &t.observation, t.options.Nearest
	for _, terminal := range t.byDistance {
		if terminal == t.Terminals[node] || left == 0 {
			continue
		}
		d := &seen.Drones[terminal]
		r.add(1)
		r.addVector(offset(terminal), distanceUnit)
		r.addVector(t.motions[terminal].Velocity, speedUnit)
		r.add(flag(d.Attached && node < len(seen.Fliers) && slices.Contains(t.site.Fliers[node].Routes, d.Route)), level(&t.site.Site, d.SNR))
		left--
	}
	r.pad(left * len(nearestFeatures))
}

// direct takes in the action. Its claims on airtime and power hold from some time.
func (t *Trajectory) direct(from sim.Time) {
	t.claims.renew(from)
	for node, terminal := range t.Terminals {
		action := t.actionOf(node)
		next := func() (value float64) {
			value, action = max(-1, min(1, float64(action[0]))), action[1:]
			return value
		}
		shares, turn := r3.Vec{X: next(), Y: next(), Z: next()}, r3.Vec{}
		if t.options.controls(Facing) {
			turn = r3.Vec{X: next(), Y: next(), Z: next()}
		}
		if node < len(t.manoeuvres) {
			t.manoeuvres[node] = t.manoeuvre(node, shares, turn)
		}
		if terminal >= 0 && t.options.controls(Airtime) {
			t.claims.coming[terminal].weight = math.Pow(10, next())
		}
		if terminal >= 0 && t.options.controls(Power) {
			t.claims.coming[terminal].power = math.Pow(10, next())
		}
	}
}

// manoeuvre returns the one of which an action gives the shares of a flier's speeds, and what to add to its usual facing.
func (t *Trajectory) manoeuvre(node int, shares, turn r3.Vec) policies.Manoeuvre {
	flier := &t.site.Fliers[node]
	speed, vertical := flier.MaxSpeed, flier.Climb
	if shares.Z < 0 {
		vertical = flier.Descent
	}
	if limit := t.options.Speed; limit > 0 {
		speed, vertical = min(speed, limit), min(vertical, limit)
	}
	m := policies.Manoeuvre{Velocity: r3.Vec{X: shares.X * speed, Y: shares.Y * speed, Z: shares.Z * vertical}}
	if flier.Kind != policies.FlyingDrone && turn != (r3.Vec{}) {
		m.Facing = r3.Add(t.outlook.views[node].usual, turn)
	}
	return m
}
