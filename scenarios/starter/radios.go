package starter

import (
	"context"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// radio is the hardware: the station's power, and the sides of the square arrays.
type radio struct {
	dBm              float64
	station, surface int
}

// radios rise from the defaults. Power comes first, as narrower beams are harder to keep on a drone.
var radios = []radio{{20, 32, 128}, {25, 32, 128}, {30, 32, 128}, {30, 32, 192}, {30, 48, 192}, {30, 64, 192}, {30, 64, 256}, {35, 64, 256}, {40, 64, 256}}

const (
	wantedSNR units.DB = 10 // which leaves room for pointing errors
	// negligible is the share of a flight that may fall short of that, and that counts as no shadow.
	negligible = 0.01
	separation = 25 // metres, within which a drone's position error costs much of its gain
)

var anywhere = []siting.Support{siting.Roof, siting.Pole, siting.Air}

// network is a station and a surface in their places.
type network struct {
	poses []siting.Pose // the station's, then the surface's
	radio radio
	// The shares of the samples that see no station, that the surface serves, and that nothing serves well.
	shadowed, reflected, lost float64
}

// placer places radios for some drones.
type placer struct {
	city     *geo.City
	drones   []world.Flyer[entities.DroneSpec]
	duration sim.Time
	samples  int
}

func (p *placer) addDrone(flight mobility.Model) {
	p.drones = append(p.drones, world.Flyer[entities.DroneSpec]{Spec: new(options.Defaults[entities.DroneSpec]()), Flight: flight})
}

func standing(at r3.Vec) (mobility.Model, error) {
	return mobility.Fixed{Position: geo.At(at.X, at.Y, at.Z)}.Load(&mobility.Site{})
}

// problem returns the placing of a station and perhaps a surface, with every key that a draft leaves out at its default.
func (p *placer) problem(r radio, poses []siting.Pose, movers ...siting.Mover) (siting.Problem, error) {
	keys, station, surface := options.Defaults[scenarios.Keys](), options.Defaults[entities.StationSpec](), options.Defaults[world.SurfaceSpec]()
	keys.Radio.Diffraction = false // or strong hardware would seem to serve the shadows
	plan := &entities.Plan{
		Radio: keys.Radio, LinkFailure: keys.LinkFailure, Air: air.New(keys.Weather.Weather, keys.Radio.Carrier, keys.Radio.Bandwidth), City: p.city, Drones: p.drones,
	}
	station.Name, station.Power, station.Array.Columns, station.Array.Rows = "bs", units.Watts(units.DB(r.dBm).Ratio()/1000), r.station, r.station
	surface.Name, surface.Array.Columns, surface.Array.Rows = "ris", r.surface, r.surface
	for i, pose := range poses {
		flight, err := standing(pose.Position)
		if err != nil {
			return siting.Problem{}, err
		}
		facing := world.Facing{Azimuth: units.Angle(pose.Azimuth) * units.Degree, Elevation: units.Angle(pose.Elevation) * units.Degree}
		if i == 0 {
			station.Facing, plan.Stations = facing, []world.Flyer[entities.StationSpec]{{Name: station.Name, Spec: &station, Flight: flight}}
		} else {
			surface.Facing, plan.Surfaces = facing, []world.Flyer[world.SurfaceSpec]{{Name: surface.Name, Spec: &surface, Flight: flight}}
		}
	}
	var err error
	plan.Law, err = rate.Shannon{Cap: 64}.Load() // strong hardware would reach the usual cap from anywhere
	limits := siting.UsualLimits()
	limits.Separation = separation
	return siting.Problem{
		Plan: plan, Duration: p.duration, Samples: p.samples, Movers: movers, Limits: limits, Reserve: wantedSNR - plan.Threshold(), Workers: runtime.GOMAXPROCS(0),
	}, err
}

// best moves some of the nodes, with the strongest hardware.
func (p *placer) best(ctx context.Context, poses []siting.Pose, goal siting.Goal, movers ...siting.Mover) (layout siting.Layout, shadowed float64, err error) {
	problem, err := p.problem(radios[len(radios)-1], poses, movers...)
	if err != nil {
		return layout, 0, err
	}
	problem.Goal = goal
	search := siting.New(problem)
	layout, err = search.Best(ctx)
	return layout, search.Shadowed(), err
}

// placeRadios puts a station on one of some supports, and a surface where it serves what the station can't.
func (p *placer) placeRadios(ctx context.Context, supports ...siting.Support) (*network, error) {
	var flights []mobility.Model
	for _, drone := range p.drones {
		flights = append(flights, drone.Flight)
	}
	flown := mobility.Bounds(flights...)
	unplaced := siting.Pose{Position: r3.Add(flown.Center(), r3.Vec{Z: flown.Size().Z + p.city.Tallest() + 1000}), Elevation: 90}
	station, surface := siting.Mover{Name: "bs", On: supports}, siting.Mover{Name: "ris", On: anywhere}
	alone, _, err := p.best(ctx, []siting.Pose{unplaced}, siting.MeanRate, station)
	if err != nil {
		return nil, err
	}
	goal := siting.MeanRate
	if alone.Weak == 0 {
		goal = siting.SpareRate
	}
	unplaced.Position = r3.Add(unplaced.Position, r3.Vec{Z: 1000})
	both, shadowed, err := p.best(ctx, append(alone.Poses, unplaced), goal, surface)
	if err != nil {
		return nil, err
	}
	n := &network{poses: slices.Concat(alone.Poses, both.Poses), shadowed: shadowed}
	return n, p.sizeRadio(n)
}

// sizeRadio gives a network the least hardware that serves nearly all that the strongest does.
func (p *placer) sizeRadio(n *network) error {
	for i, r := range slices.Backward(radios) {
		problem, err := p.problem(r, n.poses)
		if err != nil {
			return err
		}
		forecast := siting.New(problem).Start()
		if i == len(radios)-1 {
			n.lost = forecast.Weak
		} else if forecast.Weak > n.lost+negligible {
			break
		}
		n.radio, n.reflected = r, forecast.Reflected
	}
	return nil
}
