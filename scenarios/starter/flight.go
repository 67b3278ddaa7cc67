package starter

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility/flightlog"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// followLog samples the flight where it will be flown.
func (d *draft) followLog() error {
	log, err := d.readLog()
	if err != nil {
		return err
	}
	d.notes, d.doubts = append(d.notes, log.Notes...), append(d.doubts, log.Warnings...)
	if len(log.Flights) > scenarios.MaxDrones {
		d.warnf("the log holds %s, of which only the first %d are flown", log.List(), scenarios.MaxDrones)
		log.Flights = log.Flights[:scenarios.MaxDrones]
	}
	d.flights, d.duration = len(log.Flights), max(log.Figures().Duration, sim.Millisecond)
	for i := range sampleCount {
		// Every flight is sampled over the whole run, as it waits at both its ends.
		flight := log.Flights[i*len(log.Flights)/sampleCount]
		_, share := math.Modf(float64(i) * math.Phi)
		d.samples = append(d.samples, positionAt(flight, sim.Time(share*float64(d.duration))))
	}
	if d.City != "" {
		d.meetCity(log)
	}
	return nil
}

// readLog reads the log about its own first fix. One without heights is flown level, over all roofs.
func (d *draft) readLog() (*flightlog.Log, error) {
	opts := d.keys.Options
	log, err := flightlog.Read(d.Flight, nil, opts)
	switch {
	case opts.Height != nil || opts.Ground != nil || err == nil && slices.ContainsFunc(log.Flights, leavesGround):
		return log, err
	case err != nil && !strings.Contains(err.Error(), "the key height"): // any other fault is the user's to see
		return nil, err
	}
	opts.Height = new(units.Metres(max(30, math.Ceil(d.city.Tallest())+10)))
	d.keys.Options = opts
	d.warnf("the flight has no heights above the ground, or never leaves it, so it is flown level at %g m", float64(*opts.Height))
	return flightlog.Read(d.Flight, nil, opts)
}

func leavesGround(f *flightlog.Flight) bool {
	return slices.ContainsFunc(f.Positions, func(p r3.Vec) bool { return p.Z > 0 })
}

func positionAt(f *flightlog.Flight, t sim.Time) r3.Vec {
	next, _ := slices.BinarySearch(f.Times, t)
	if next == 0 || next == len(f.Times) {
		return f.Positions[min(next, len(f.Times)-1)]
	}
	share := float64(t-f.Times[next-1]) / float64(f.Times[next]-f.Times[next-1])
	return r3.Add(f.Positions[next-1], r3.Scale(share, r3.Sub(f.Positions[next], f.Positions[next-1])))
}

// meetCity leaves a flight where it was flown, unless that is far from the city or unknown.
func (d *draft) meetCity(log *flightlog.Log) {
	const farAway = 2000 // metres, beyond which no building bears on a terahertz link
	first := log.Flights[0].Positions[0]
	if log.Origin == nil {
		if siting.Gap(siting.Bounds(d.samples), d.city.Bounds()) > 0 || d.shareOutdoors(r3.Vec{}) < 1 {
			d.moveIntoCity(first)
			d.warnf("the flight has no latitudes and longitudes, and would lie outside the city or in its buildings; the key start moves it to the centre")
		}
		return
	}
	apart := greatCircle(*log.Origin, *d.origin)
	if reach := geo.Length(d.city.Bounds().Size()) + geo.Length(siting.Bounds(d.samples).Size()); apart < min(reach+farAway, 100e3) {
		x, y := d.origin.Local(log.Origin.Lat, log.Origin.Lon)
		d.shift(r3.Vec{X: x, Y: y})
		first = r3.Add(first, r3.Vec{X: x, Y: y})
		if outside := siting.Gap(siting.Bounds(d.samples), d.city.Bounds()); outside <= farAway {
			if outside > 0 {
				d.warnf("the flight stays %.0f m outside the city's buildings", outside)
			}
			return
		}
	}
	d.moveIntoCity(first)
	d.warnf("the flight and the city are far apart, %.1f km; the key start moves the flight to the city's centre", apart/1000)
}

func greatCircle(a, b geo.Origin) float64 {
	const meanRadius, radians = 6371008.8, math.Pi / 180
	north, east := math.Sin((b.Lat-a.Lat)*radians/2), math.Sin((b.Lon-a.Lon)*radians/2)
	return 2 * meanRadius * math.Asin(min(1, math.Sqrt(north*north+math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*east*east)))
}

func (d *draft) shift(by r3.Vec) {
	for i, p := range d.samples {
		d.samples[i] = r3.Add(p, by)
	}
}

// moveIntoCity puts the flight near the centre, where the least of it is in buildings.
func (d *draft) moveIntoCity(first r3.Vec) {
	const reach, pitch = 150, 15 // metres
	centred := r3.Sub(d.city.Bounds().Center(), siting.Bounds(d.samples).Center())
	var shifts []r3.Vec
	for x := -reach; x <= reach; x += pitch {
		for y := -reach; y <= reach; y += pitch {
			start := r3.Add(first, r3.Add(centred, r3.Vec{X: float64(x), Y: float64(y)}))
			shifts = append(shifts, r3.Sub(r3.Vec{X: math.Round(start.X), Y: math.Round(start.Y), Z: max(0, rounded(first.Z))}, first))
		}
	}
	by := best(shifts, func(by r3.Vec) float64 { return d.shareOutdoors(by) - 1e-6*math.Hypot(by.X-centred.X, by.Y-centred.Y) })
	d.shift(by)
	d.start = new(r3.Add(first, by))
}

// shareOutdoors counts a sample only if it has some room on every side.
func (d *draft) shareOutdoors(shift r3.Vec) float64 {
	const room = 3 // metres
	free := 0
	for _, p := range d.samples {
		p = r3.Add(p, shift)
		p.Z = max(p.Z, 0.1)
		if !slices.ContainsFunc([]r3.Vec{{}, {X: room}, {X: -room}, {Y: room}, {Y: -room}}, func(aside r3.Vec) bool { return !d.outdoors(r3.Add(p, aside)) }) {
			free++
		}
	}
	return float64(free) / float64(len(d.samples))
}
