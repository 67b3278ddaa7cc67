package control

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// Steering runs the trajectory policy for the fliers that are controlled. A nil one has none, and does nothing.
type Steering struct {
	*Plant
	policy   policies.Trajectory
	name     string
	site     *Site
	forecast forecast
	fliers   []steered
	rules    []policies.Flier // a copy that the policy can't reach
	noise    *sim.Stream      // of the terminals' measurements

	seen          policies.Situation
	decided, sent []policies.Manoeuvre
	latency       sim.Time
	waiting       bool // for the processor
}

// steered is a controlled flier, and its place among all of the world's.
type steered struct {
	world.Flier
	place int
}

// OpenSteering starts a trajectory policy for one run, with a site of its own.
func OpenSteering(config policies.TrajectoryConfig, name string, plant *Plant, site *Site) (_ *Steering, err error) {
	w := site.world
	s := &Steering{Plant: plant, name: name, site: site, noise: sim.NewStream(w.Seed, "measurements")}
	_, mapless := config.(policies.Mapless)
	site.drawMap(mapless)
	for place, flier := range w.Fliers() {
		if flier.Controlled {
			s.fliers, s.rules = append(s.fliers, steered{flier, place}), append(s.rules, describe(w, flier))
		}
	}
	s.forecast = newForecast(site, s.fliers)
	s.decided, s.sent = make([]policies.Manoeuvre, len(s.fliers)), make([]policies.Manoeuvre, len(s.fliers))
	backhauls, beamwidths := slices.Repeat([]int{-1}, len(w.Stations)), make([]float64, len(w.Terminals))
	for i, t := range w.Terminals {
		if beamwidths[i] = math.Pi; t.Spec.Training == nil {
			beamwidths[i] = min(min(t.Spec.Array.Beamwidths()), math.Pi)
		}
		if t.Relay != nil {
			backhauls[t.Relay.Index] = i
		}
	}
	s.policy, err = config.NewTrajectory(&policies.FlightSite{
		Backhauls: backhauls, Beamwidths: beamwidths,
		Site: site.Site, Fliers: slices.Clone(s.rules), FlightPeriod: plant.Spec.FlightPeriod, Forecast: &s.forecast,
		Efficiency: func(snr units.DB) float64 {
			if !(snr >= site.Usable) {
				return 0
			}
			return plant.Scratch.FlatEfficiency(snr.Ratio())
		},
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func describe(w *world.World, f world.Flier) policies.Flier {
	a := f.Aircraft
	flier := policies.Flier{
		Name: f.Name, Kind: policies.FlierKind(f.Kind), Drone: -1, Cruise: a.Cruise, MaxSpeed: a.TopSpeed(), Climb: a.Climb, Descent: a.Descent,
		Acceleration: a.Acceleration, Jerk: a.Jerk, Battery: a.Battery, Power: a.SteadyPower,
	}
	switch f.Kind {
	case traces.DroneFlier:
		flier.Drone, flier.Box = f.Index, mobility.Bounds(w.Plan.Terminals[f.Index].Flight)
		return flier
	case traces.StationFlier:
		if flier.Box = mobility.Bounds(w.Plan.Stations[f.Index].Flight); w.Stations[f.Index].Backhaul != nil {
			flier.Drone = w.Stations[f.Index].Backhaul.Index
		}
	default:
		flier.Box = mobility.Bounds(w.Plan.Surfaces[f.Index-len(w.Stations)].Flight)
	}
	flier.Aims, flier.Tilts, flier.TurnRate = f.Node.Aims(), f.Node.Tilts(), f.Node.TurnRate()
	for _, r := range w.Routes {
		if r.Passes(f.Node) {
			flier.Routes = append(flier.Routes, r.Index)
		}
	}
	return flier
}

// Start schedules the policy's decisions.
func (s *Steering) Start() {
	if s != nil {
		sim.Every(s.Clock, s.Spec.FlightPeriod, s.decide)
	}
}

// Close closes the policy.
func (s *Steering) Close() error {
	if s == nil {
		return nil
	}
	return s.policy.Close()
}

func (s *Steering) decide() {
	if s.waiting || s.err != nil {
		return
	}
	s.observe(s.Clock.Now())
	clear(s.decided)
	cost, err := s.policy.Steer(&s.seen, s.decided)
	if err == nil {
		err = policies.CheckManoeuvres(s.rules, s.decided, cost)
	}
	if err != nil {
		s.fail("the trajectory policy "+s.name, err)
		return
	}
	s.waiting, s.latency = true, s.compute(s.MAC.Cells[s.site.world.Stations[0].Root().Index], cost)
	s.Link.Send(s, s.latency)
}

// Observe returns what the policy would be told now.
func (s *Steering) Observe() *policies.Situation {
	s.observe(s.Clock.Now())
	return &s.seen
}

func (s *Steering) observe(now sim.Time) {
	s.site.follow(now)
	s.forecast.reset(now)
	s.seen = policies.Situation{Now: now, Fliers: s.seen.Fliers[:0], Drones: s.seen.Drones[:0]}
	for _, c := range s.Connections {
		state := policies.DroneState{
			Report: s.newestReport(c.Terminal, now), Attached: c.Attached, Route: c.Commanded().Route, Queue: units.Bits(c.Backlog()), Share: c.Share(),
			SNR: units.Decibels(c.SNR) + s.Spec.Probe.Noise*units.DB(s.noise.NormFloat64()),
		}
		if state.SNR < s.Spec.Probe.Floor {
			state.SNR = units.DB(math.Inf(-1))
		}
		s.seen.Drones = append(s.seen.Drones, state)
	}
	for _, f := range s.fliers {
		state := policies.FlierState{Position: f.State(now).Planned, Velocity: f.Leg(now).Velocity, Battery: f.Charge(now)}
		if f.Node != nil {
			state.Facing = f.Node.Panels[0].Facing(now).Normal
		} else { // a drone knows its position only by its navigation
			report := s.seen.Drones[f.Index].Report
			state.Position = r3.Add(report.Position, r3.Scale((now-report.At).Seconds(), state.Velocity))
		}
		s.seen.Fliers = append(s.seen.Fliers, state)
	}
}

// Execute implements [Command]. Only the manoeuvres of drones and relays cross the air.
func (s *Steering) Execute() {
	s.waiting = false
	for i, manoeuvre := range s.decided {
		if s.rules[i].Drone < 0 || s.Link.Delay == 0 {
			s.deliver(i, manoeuvre, s.latency)
			continue
		}
		latency := s.latency + s.Link.Delay
		s.Clock.After(s.Link.Delay, func() { s.deliver(i, manoeuvre, latency) })
	}
}

func (s *Steering) deliver(flier int, manoeuvre policies.Manoeuvre, latency sim.Time) {
	if drone := s.rules[flier].Drone; manoeuvre != s.sent[flier] && (drone < 0 || s.Link.carries(s.Connections[drone])) {
		s.sent[flier] = manoeuvre
		s.fliers[flier].Orders.Add(s.Clock.Now(), manoeuvre.Velocity, manoeuvre.Facing)
		s.Observer.Steered(s.fliers[flier].place, manoeuvre, latency)
	}
}
