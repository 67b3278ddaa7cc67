package flown

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// courseFor returns the course that fits the embedded model to a scenario, or for nil the one that makes it.
func courseFor(scenario *scenarios.Scenario) (*course, error) {
	if scenario == nil {
		return &course{
			subject: "generated cities", newWorld: generateWorld, rounds: 3, epochs: 10, flown: 200, validated: 40, rate: 0.008,
			first: gru.Model{TrainedOn: "generated cities", Codebook: gru.Codebook{Oversampling: []int{1, 2, 3, 4, 5, 6, 7, 8}}},
		}, nil
	}
	file, err := embeddedFile()
	if err != nil {
		return nil, err
	}
	first, err := gru.Load(file) // a copy, whose weights may change
	if err != nil {
		return nil, err
	}
	first.TrainedOn = fmt.Sprintf("%s, then the scenario %s", file.TrainedOn, scenario.Name)
	first.Codebook.Oversampling = oversamplings(scenario)
	excerpt := newExcerpt(scenario)
	worlds := excerpt.worldsFor(roundSteps)
	return &course{subject: "the scenario " + scenario.Name, newWorld: excerpt.world, first: *first, rounds: 3, epochs: 3, flown: worlds, validated: max(2, worlds/2), remembered: worlds, rate: 0.001}, nil
}

func embeddedFile() (*modelfile.Model, error) {
	embedded, err := gru.Embedded()
	if err != nil {
		return nil, err
	}
	return embedded.File()
}

func oversamplings(scenario *scenarios.Scenario) []int {
	var factors []int
	for _, station := range scenario.Stations {
		factors = append(factors, station.Oversampling)
	}
	for _, surface := range scenario.Surfaces {
		factors = append(factors, surface.Oversampling)
	}
	slices.Sort(factors)
	return slices.Compact(factors)
}

const (
	// roundSteps is how many steps a round flies where they are cheapest.
	roundSteps = 640_000
	// fewestWorlds keeps a round from resting on the luck of one.
	fewestWorlds = 8
	mostWorlds   = 400
	mostDrones   = 16
)

// excerpt cuts a scenario of any size or duration down to worlds that are quick to fly.
type excerpt struct {
	whole    *scenarios.Scenario
	drones   int
	period   sim.Time
	duration sim.Time
	effort   float64 // of a step, where one in downtown takes 1
}

func newExcerpt(scenario *scenarios.Scenario) *excerpt {
	e := &excerpt{whole: scenario, drones: min(mostDrones, len(scenario.Plan.Drones)), period: sim.Time(scenario.Control.Period), effort: effortOf(scenario)}
	if e.period == 0 { // it follows the beam coherence time, which may be short
		e.period = 10 * sim.Millisecond
	}
	const fewestPeriods = 2 * sequenceSteps
	affordable := roundSteps / (fewestWorlds * e.effort * float64(e.drones))
	e.duration = sim.Seconds(e.period.Seconds() * max(fewestPeriods, min(affordable, float64(scenario.Duration/e.period))))
	return e
}

// effortOf estimates from the keys alone, since the wall clock must not change a model.
func effortOf(scenario *scenarios.Scenario) float64 {
	stations, surfaces := float64(len(scenario.Stations)), float64(len(scenario.Surfaces))
	effort := 1 + stations*(1+surfaces)/20 + (stations-1)/2 + float64(len(scenario.Plan.Blockers))/20
	effort *= float64(countRays(scenario)) * max(1, sim.Time(scenario.Control.Period).Seconds()/0.1)
	if scenario.Plan.Precodes() {
		effort *= 2
	}
	return effort
}

// countRays returns the rays of the channel model over open ground, and a few for reflections.
func countRays(scenario *scenarios.Scenario) int {
	open := channel.Environment{Carrier: scenario.Radio.Carrier}
	low, high := r3.Vec{Z: 10}, r3.Vec{X: 100, Z: 20}
	from, to := channel.End{Position: low, Planned: low}, channel.End{Position: high, Planned: high}
	rays := max(1, len(scenario.Radio.Channel.Config.NewLeg(&open, channel.Ends{}).Paths(nil, 0, &from, &to)))
	if scenario.Radio.Reflections != nil {
		rays += 8
	}
	return rays
}

func (e *excerpt) worldsFor(steps float64) int {
	each := e.effort * float64(e.drones) * float64(e.duration/e.period)
	return min(mostWorlds, max(2, int(steps/each+0.5)))
}

// world draws some of the drones. Probes and switches are slowed so that they
// cost each as much of its airtime as they would among all.
func (e *excerpt) world(seed uint64) (world, error) {
	s := *e.whole
	s.Duration, s.Frame = e.duration, max(s.Frame, e.period/framesPerPeriod)
	s.Plan.Frame, s.Policies.Precoder = s.Frame, options.Defaults[scenarios.Policies]().Precoder
	all := s.Plan.Drones
	if len(all) == e.drones {
		return world{&s, seed}, nil
	}
	s.Plan.Drones = nil
	for _, drone := range sim.NewStream(seed, "excerpt").Perm(len(all))[:e.drones] {
		s.Plan.Drones = append(s.Plan.Drones, all[drone])
	}
	crowding := float64(len(all)+len(s.Stations)-1) / float64(e.drones+len(s.Stations)-1)
	s.Plan.Control.Probe.Time = sim.Seconds(crowding * s.Control.Probe.Time.Seconds())
	s.Plan.Surfaces = slices.Clone(s.Plan.Surfaces)
	for i := range s.Plan.Surfaces {
		spec := new(*s.Plan.Surfaces[i].Spec)
		spec.SwitchTime = sim.Seconds(crowding * spec.SwitchTime.Seconds())
		s.Plan.Surfaces[i].Spec = spec
	}
	return world{&s, seed}, nil
}

// framesPerPeriod is enough for training: probes and edges are timed exactly whatever the frame.
const framesPerPeriod = 4
