package policytest

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const (
	period  = 20 * sim.Millisecond
	periods = 100
	// asksPerPeriod bounds a policy that orders probes after probes.
	asksPerPeriod = 8
)

// flights are where the drones are at a time in seconds: one crosses the
// tower's shadow, one hovers in the open, and one is out of every route's reach.
var flights = [...]func(float64) r3.Vec{
	func(t float64) r3.Vec { return r3.Vec{X: 100, Y: 20*t - 20, Z: 40} },
	func(float64) r3.Vec { return r3.Vec{X: 80, Y: -30, Z: 40} },
	func(float64) r3.Vec { return r3.Vec{X: -50, Y: -300, Z: 200} },
}

func newSite() *policies.Site {
	site := &policies.Site{
		Seed: 1, Carrier: 200e9, Period: period, ProbeNoise: 1, Floor: -10, Usable: -8,
		WithinStation: 2 * sim.Millisecond, BetweenStations: 50 * sim.Millisecond,
		Map: policies.MapAccuracy{Known: true}, Airspace: r3.Box{Min: r3.Vec{X: -50, Y: -300, Z: 40}, Max: r3.Vec{X: 100, Y: 20, Z: 200}},
		City: geo.NewCity([]geo.Building{{Rings: [][][2]float64{{{40, -5}, {60, -5}, {60, 5}, {40, 5}}}, Height: 80}}),
	}
	for i := range flights {
		site.Drones = append(site.Drones, policies.Drone{Name: fmt.Sprint("drone-", i), Navigation: options.Defaults[mobility.Navigation]()})
	}
	addRoute := func(name string, side int, pose geo.Pose, snrAt100m units.DB, probeTime sim.Time) {
		array := antenna.Array{Columns: side, Rows: side, Element: antenna.Cosine, Spacing: 0.5}
		site.Routes = append(site.Routes, policies.Route{
			Name: name, Relayed: len(site.Routes) > 0, Feed: r3.Vec{Z: 6}, Pose: pose, Array: array, Codebook: antenna.NewCodebook(array, 2), ProbeTime: probeTime,
			Budget: func(_ int, position r3.Vec) units.DB {
				direction, distance := geo.Bearing(pose.Position, position)
				return snrAt100m + units.Decibels(max(0, r3.Dot(direction, pose.Normal))*1e4/(distance*distance))
			},
		})
	}
	addRoute("bs", 8, geo.Pose{Position: r3.Vec{Z: 6}, Frame: geo.Facing(0, 20*units.Degree)}, 25, 9*sim.Microsecond)
	addRoute("bs>ris", 16, geo.Pose{Position: r3.Vec{X: 110, Y: -40, Z: 80}, Frame: geo.Facing(140*units.Degree, -35*units.Degree)}, 5, 109*sim.Microsecond)
	return site
}

// airfield answers a link policy, and takes down what it says.
type airfield struct {
	site       *policies.Site // apart from the policy's
	validator  *policies.Validator
	random     *sim.Stream
	drones     [len(flights)]policies.Observation
	lostSince  [len(flights)]sim.Time
	transcript []string
}

func flyLink(config policies.LinkConfig) ([]string, error) {
	link, err := config.NewLink(newSite())
	if err != nil {
		return nil, err
	}
	field := &airfield{site: newSite(), validator: policies.NewValidator(newSite()), random: sim.NewStream(1, "policytest")}
	for now := sim.Time(0); now < periods*period && err == nil; now += period {
		due := field.startPeriod(now)
		for ask := 0; ask < asksPerPeriod && len(due) > 0 && err == nil; ask++ {
			due, err = field.ask(link, due)
		}
	}
	return field.transcript, errors.Join(err, link.Close())
}

func (f *airfield) startPeriod(now sim.Time) (due []policies.Observation) {
	const reportInterval, patience = 100 * sim.Millisecond, 300 * sim.Millisecond
	for i := range f.drones {
		d := &f.drones[i]
		d.Drone, d.Now, d.Queue, d.Share = i, now, units.Bits(math.Inf(1)), 1.0/float64(len(flights))
		if now%reportInterval == 0 {
			d.Report = policies.Report{At: now, Position: r3.Add(flights[i](now.Seconds()), r3.Vec{X: 1, Y: 0.2 * f.random.NormFloat64(), Z: -2})}
		}
		if d.Attached && (d.Serving.Index == policies.OwnPhases || f.snr(i, d.Serving, now) >= f.site.Usable) {
			f.lostSince[i] = now
		}
		d.Attached = d.Attached && now-f.lostSince[i] < patience
		due = append(due, *d) // with its probes' results, if the last period had no time for them
		d.Probed, d.Heard = false, nil
	}
	return due
}

// ask returns the observations that the decisions' probes bring.
func (f *airfield) ask(link policies.Link, due []policies.Observation) (next []policies.Observation, err error) {
	asked := append([]policies.Observation(nil), due...)
	decisions := make([]policies.Decision, len(due))
	if err := link.Decide(due, decisions); err != nil {
		return nil, fmt.Errorf("at %v: %w", asked[0].Now, err)
	}
	for i, seen := range asked {
		f.transcript = append(f.transcript, fmt.Sprintf("at %v, drone %d: %+v", seen.Now, seen.Drone, decisions[i]))
		d := &f.drones[seen.Drone]
		if err := f.apply(d, &decisions[i]); err != nil {
			return nil, fmt.Errorf("at %v, for drone %d: %w", seen.Now, seen.Drone, err)
		}
		if d.Probed {
			next = append(next, *d)
		}
	}
	return next, nil
}

func (f *airfield) apply(d *policies.Observation, decision *policies.Decision) error {
	if err := f.validator.CheckDecision(decision); err != nil {
		return err
	}
	if decision.Use {
		if !d.Attached {
			f.lostSince[d.Drone] = d.Now
		}
		if d.Attached, d.Serving = true, decision.Beam; decision.Phases != nil {
			d.Serving = policies.Beam{Route: decision.Beam.Route, Index: policies.OwnPhases}
		}
	}
	d.Now += period / (asksPerPeriod + 1)
	d.Probed, d.Heard = len(decision.Probes) > 0, nil
	for _, beam := range decision.Probes {
		if err := f.validator.CheckBeam(beam); err != nil {
			return err
		}
		if reading := f.snr(d.Drone, beam, d.Now) + units.DB(f.random.NormFloat64()); reading >= f.site.Floor {
			d.Heard = append(d.Heard, policies.Reading{Beam: beam, At: d.Now, SNR: reading})
		}
	}
	return nil
}

// snr takes a beam as a parabola in dB, and a shadow as hard.
func (f *airfield) snr(drone int, beam policies.Beam, now sim.Time) units.DB {
	route, position := &f.site.Routes[beam.Route], flights[drone](now.Seconds())
	if f.site.City.Blocked(route.Pose.Position, position) {
		return units.DB(math.Inf(-1))
	}
	direction, _ := geo.Bearing(route.Pose.Position, position)
	u, v, _ := route.Pose.Cosines(direction)
	beamU, beamV := route.Codebook.Coarser(beam.Level).Cosines(beam.Index)
	width, _ := route.Array.Beamwidths()
	miss := math.Hypot(u-beamU, v-beamV) / math.Ldexp(width, beam.Level)
	return route.Budget(drone, position) - units.DB(6*float64(beam.Level)+12*miss*miss)
}
