package flown

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// generateWorld draws one world of the embedded model's mixture. It draws again
// where a radio would stand in a building, or a surface be hidden from its station.
func generateWorld(seed uint64) (world, error) {
	d := &generator{Stream: sim.NewStream(seed, "generated world")}
	var err error
	for range 100 {
		var scenario *scenarios.Scenario
		if scenario, err = scenarios.Load(scenarios.Default, scenarios.Changes{Set: d.draft()}); err == nil {
			if err = d.setPower(scenario); err == nil {
				return world{scenario, seed}, nil
			}
		}
	}
	return world{}, fmt.Errorf("generating a world to train in: %w", err)
}

type generator struct {
	*sim.Stream
	centre, half r3.Vec // of the box that the drones fly in
	station      r3.Vec
	cells        bool // the box spans the way between two stations
}

func (d *generator) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d *generator) sometimes(chance float64) bool { return d.Float64() < chance }

// oneOf draws evenly, so a value that is listed twice is twice as likely.
func oneOf[T any](d *generator, values ...T) T { return values[d.IntN(len(values))] }

func point(p r3.Vec) string { return fmt.Sprintf("[%.2f, %.2f, %.2f]", p.X, p.Y, p.Z) }

func facing(direction r3.Vec) string {
	return fmt.Sprintf("{azimuth: %.1fdeg, elevation: %.1fdeg}",
		math.Atan2(direction.Y, direction.X)*180/math.Pi, math.Asin(r3.Unit(direction).Z)*180/math.Pi)
}

// draft returns assignments that replace all of the default scenario's keys.
func (d *generator) draft() []string {
	bearing, distance := d.between(-math.Pi, math.Pi), d.between(60, 130)
	d.station = r3.Vec{Z: d.between(5, 25)}
	d.centre = r3.Vec{X: distance * math.Cos(bearing), Y: distance * math.Sin(bearing), Z: d.between(35, 70)}
	d.half = r3.Vec{X: d.between(20, 45), Y: d.between(20, 45), Z: d.between(3, 14)}
	periods, period := sim.Time(600), oneOf[sim.Time](d, 10, 20, 20, 20, 20, 20, 40)*sim.Millisecond
	if d.cells = d.sometimes(0.2); d.cells {
		// A handoff between stations is dear, and pays only over a long flight.
		stretch := d.between(1, 2.5)
		d.centre.X, d.centre.Y = stretch*d.centre.X, stretch*d.centre.Y
		d.half.X, d.half.Y, periods = 0.7*stretch*distance, 0.7*stretch*distance, 1500
	}
	return []string{
		"name=generated", "duration=" + units.FormatTime(periods*period), "frame=" + units.FormatTime(period/framesPerPeriod),
		fmt.Sprintf("radio={carrier: %dGHz, bandwidth: 1GHz, diffraction: %t}", oneOf(d, 100, 140, 200, 200, 240, 300), d.sometimes(0.5)),
		fmt.Sprintf("control={period: %s, probe: {noise: %gdB}, map: %s}", units.FormatTime(period), oneOf(d, 0, 0.5, 1, 1, 1, 1, 1, 2), d.cityMap()),
		fmt.Sprintf("handoff={within_station: %dms, between_stations: %dms}", oneOf(d, 0, 2, 2, 2, 2, 2, 5, 20), oneOf(d, 20, 50)),
		"city=" + d.city(), "stations=" + d.stations(), "surfaces=" + d.surfaces(), "drones=" + d.drones(), "blockers=" + d.blockers(),
	}
}

// city is a P.1410 grid, or towers of any size and turn between the station and the drones.
func (d *generator) city() string {
	if d.sometimes(0.35) {
		return fmt.Sprintf("{buildings: [], generate: {environment: %s, size: 400m, seed: %d}}", oneOf(d, "urban", "dense-urban", "dense-urban", "high-rise"), d.Uint32())
	}
	towers := make([]string, 2+d.IntN(3))
	for i := range towers {
		along, aside := d.between(0.25, 0.65), d.between(-0.35, 0.35)
		x, y := along*(d.centre.X-aside*d.centre.Y), along*(d.centre.Y+aside*d.centre.X)
		long, wide := d.between(2, 7), d.between(2, 7)
		sin, cos := math.Sincos(d.between(0, math.Pi))
		var corners []string
		for _, corner := range [...][2]float64{{long, wide}, {-long, wide}, {-long, -wide}, {long, -wide}} {
			corners = append(corners, fmt.Sprintf("[%.2f, %.2f]", x+corner[0]*cos-corner[1]*sin, y+corner[0]*sin+corner[1]*cos))
		}
		towers[i] = fmt.Sprintf("{footprint: [%s], height: %.1fm}", strings.Join(corners, ", "), d.between(25, 90))
	}
	return "{buildings: [" + strings.Join(towers, ", ") + "]}"
}

func (d *generator) cityMap() string {
	if d.sometimes(0.3) {
		return oneOf(d, "exact", "none")
	}
	level := oneOf(d, 0.5, 1, 2, 2, 2, 2, 3, 4)
	return fmt.Sprintf("{error: %gm, height_error: %gm}", level, 1.5*level)
}

// mounting is a wall, a steady gimbal, or a surface that sways and drifts. Few sway so fast that no policy keeps the beam.
func (d *generator) mounting() string {
	if d.sometimes(0.12) {
		return "mount: wall"
	}
	attitude, drift := oneOf(d, 0.05, 0.05, 0.05, d.between(0, 0.5), d.between(0.3, 1.2)), oneOf(d, 0.1, 0.1, 0.1, d.between(0, 1.5))
	return fmt.Sprintf("wobble: {attitude: %.2fdeg, position: 0.02m, period: %.2fs}, navigation: {level_error: %.2fm, height_error: %.2fm}",
		attitude, 0.5*math.Pow(10, d.Float64()), drift, drift)
}

// panel returns the keys of an array and its codebook. A few are line arrays.
func (d *generator) panel(sides ...int) string {
	columns := oneOf(d, sides...)
	rows := oneOf(d, columns, columns, columns, columns, columns, columns, columns/2, oneOf(d, columns/2, 1))
	return fmt.Sprintf("array: {columns: %d, rows: %d}, oversampling: %d", columns, rows, oneOf(d, 1, 2, 2, 2, 2, 2, 2, 2, 3, 4, 5+d.IntN(4)))
}

// around returns a point at some level distance from the box's centre, turned from the station's line of sight.
func (d *generator) around(turn, distance, height float64) r3.Vec {
	sin, cos := math.Sincos(math.Atan2(d.centre.Y, d.centre.X) + turn)
	return r3.Vec{X: d.centre.X + distance*cos, Y: d.centre.Y + distance*sin, Z: height}
}

func (d *generator) stations() string {
	places := []r3.Vec{d.station}
	switch {
	case d.cells:
		places = append(places, d.around(d.between(-0.4, 0.4), math.Hypot(d.centre.X, d.centre.Y), d.between(5, 40)))
	case d.sometimes(0.15):
		places = append(places, d.around(d.between(-2, 2), d.between(70, 130), d.between(5, 40)))
	}
	stations := make([]string, len(places))
	for i, place := range places {
		stations[i] = fmt.Sprintf("{name: s%d, position: %s, facing: %s, %s}", i, point(place), facing(r3.Sub(d.centre, place)), d.panel(16, 32, 32, 32, 48, 64))
	}
	return "[" + strings.Join(stations, ", ") + "]"
}

func (d *generator) surfaces() string {
	surfaces := make([]string, oneOf(d, 1, 1, 1, 1, 1, 1, 2))
	for i := range surfaces {
		place := d.around(d.between(-1.2, 1.2), d.between(15, 60), d.centre.Z+d.half.Z+d.between(15, 45))
		between := r3.Add(r3.Unit(r3.Sub(d.centre, place)), r3.Scale(0.5, r3.Unit(r3.Sub(d.station, place))))
		surfaces[i] = fmt.Sprintf("{name: r%d, stations: [s0], position: %s, facing: %s, %s, bits: %d, switch_time: %dus, %s}",
			i, point(place), facing(between), d.panel(64, 96, 128, 128, 128, 160), oneOf(d, 1, 1, 2, 0), oneOf(d, 1, 20, 50, 100, 100, 100, 100, 200, 1000), d.mounting())
	}
	return "[" + strings.Join(surfaces, ", ") + "]"
}

func (d *generator) box() string {
	return fmt.Sprintf("min: %s, max: %s", point(r3.Sub(d.centre, d.half)), point(r3.Add(d.centre, d.half)))
}

func (d *generator) drones() string {
	fastest := d.between(8, 28)
	mobility := fmt.Sprintf("random-waypoint, speed: [%.1fm/s, %.1fm/s], pause: %ds", fastest/d.between(2, 6), fastest, oneOf(d, 0, 0, 0, 0, 2))
	if d.sometimes(0.15) {
		mobility = fmt.Sprintf("gauss-markov, speed: %.1fm/s", fastest/2)
	}
	mistake := oneOf(d, 0.01, 0.3, 1.5, 1.5, 1.5, 1.5, 1.5, 3)
	count := 4 + d.IntN(9)
	if d.cells {
		count /= 2
	}
	return fmt.Sprintf("[{name: d, count: %d, mobility: {model: %s, %s}, navigation: {level_error: %gm, height_error: %gm, interval: %dms}}]",
		count, mobility, d.box(), mistake, 2*mistake, oneOf(d, 50, 100, 100, 100, 100, 200, 1000))
}

// blockers are in no map, so that the network learns to believe its readings too.
func (d *generator) blockers() string {
	if !d.sometimes(0.15) {
		return "[]"
	}
	return fmt.Sprintf("[{name: b, count: 3, width: 10m, height: 10m, mobility: {model: random-waypoint, speed: 5m/s, min: %s, max: %s}}]",
		point(r3.Scale(0.5, r3.Sub(d.centre, d.half))), point(r3.Scale(0.5, r3.Add(d.centre, d.half))))
}

// setPower gives the first surface's route, or between cells the first station's, a drawn SNR in the middle of the box, whatever the arrays and the carrier.
func (d *generator) setPower(scenario *scenarios.Scenario) error {
	for _, surface := range scenario.Surfaces {
		if scenario.Plan.City.Blocked(d.station, surface.Position.Vec()) {
			return errors.New("a surface is hidden from its station")
		}
	}
	open := scenario.Plan
	open.City = geo.NewCity(nil)
	const firstRelay = 1
	budgets := open.Budgets(0, d.centre)
	shortfall := units.DB(d.between(2, 18) - float64(budgets[firstRelay].SNR))
	if d.cells {
		shortfall = units.DB(d.between(5, 30) - float64(budgets[0].SNR))
	}
	if math.IsNaN(float64(shortfall)) || math.IsInf(float64(shortfall), 0) {
		return errors.New("a surface faces away")
	}
	shortfall = units.DB(math.Round(1000*float64(shortfall)) / 1000) // so that the last bits of a budget don't change the model
	for i := range scenario.Plan.Stations {
		scenario.Plan.Stations[i].Spec.Power *= units.Watts(shortfall.Ratio())
	}
	return nil
}
