package starter

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// The box that drones wander in when there is no log, in metres.
const (
	boxSide, boxDepth = 160, 25
	lowestFloor       = 10
	floorStep         = 5
)

// enoughShadow is the share of a flight that the surface must serve for a study to be about shadows.
const enoughShadow = 0.15

// wander has drones fly among the roofs where the city is most built up, with the station in the street. It takes
// the first area and the lowest heights at which a surface matters and nearly all is served, or else the nearest to that.
func (d *draft) wander(ctx context.Context) error {
	const floors = 3
	d.duration, d.flights = 20*sim.Second, 4
	merit := func(n *network) float64 { return min(n.reflected, enoughShadow) - 10*max(n.lost, negligible) }
	ample := merit(&network{reflected: enoughShadow})
	for _, area := range d.builtUpAreas() {
		box := d.lowestBox(area, lowestFloor)
		for range floors {
			n, err := d.serveBox(ctx, box)
			if err != nil {
				return err
			}
			if d.network == nil || merit(n) > merit(d.network) {
				d.network, d.box = n, box
			}
			if merit(n) >= ample {
				return nil
			}
			if n.lost <= negligible {
				break // higher drones would be shadowed less still
			}
			box = d.lowestBox(area, box.Min.Z+floorStep)
		}
	}
	return nil
}

// serveBox places the radios for flights in a box. Those keep more to the open than an even spread of points would.
func (d *draft) serveBox(ctx context.Context, box r3.Box) (*network, error) {
	config := options.Defaults[mobility.RandomWaypoint]()
	config.Min, config.Max = geo.At(box.Min.X, box.Min.Y, box.Min.Z), geo.At(box.Max.X, box.Max.Y, box.Max.Z)
	flight, err := config.Load(&mobility.Site{City: d.city})
	if err != nil {
		return nil, err
	}
	p := &placer{city: d.city, duration: d.duration, samples: 4 * sampleCount}
	for i := range d.flights {
		p.addDrone(flight)
		p.drones[i].Key = strconv.Itoa(i)
	}
	n, err := p.placeRadios(ctx, siting.Pole)
	if options.IsFault(err) { // there is no open ground
		return p.placeRadios(ctx, siting.Roof)
	}
	return n, err
}

// builtUpAreas returns the south-west corners of a few squares that don't overlap, from the one with the most building in it.
func (d *draft) builtUpAreas() (corners []r3.Vec) {
	const most, cell, cells = 3, boxSide / 4, 4
	type square [2]int
	volumes := map[square]float64{}
	for _, b := range d.city.Buildings() {
		var area float64
		outline := b.Rings[0]
		middle := r3.Vec{}
		for i, corner := range outline {
			next := outline[(i+1)%len(outline)]
			area, middle = area+(corner[0]*next[1]-next[0]*corner[1])/2, r3.Add(middle, r3.Scale(1/float64(len(outline)), r3.Vec{X: corner[0], Y: corner[1]}))
		}
		// Only what rises above a pole casts a shadow, and one great hall or spire casts no more than a block.
		volume := min(math.Abs(area), cell*cell) * max(0, min(b.Height, lowestFloor+boxDepth)-siting.PoleHeight)
		for i := range cells * cells {
			east, north := i%cells, i/cells
			central := 1 + 0.1*float64(min(east, cells-1-east)+min(north, cells-1-north))
			volumes[square{int(math.Floor(middle.X/cell)) - east, int(math.Floor(middle.Y/cell)) - north}] += central * volume
		}
	}
	squares := []square{}
	for s := range volumes {
		squares = append(squares, s)
	}
	slices.SortFunc(squares, func(a, b square) int { return cmp.Or(cmp.Compare(volumes[b], volumes[a]), slices.Compare(a[:], b[:])) })
	for _, s := range squares {
		corner := r3.Vec{X: float64(s[0] * cell), Y: float64(s[1] * cell)}
		overlaps := func(other r3.Vec) bool { return max(math.Abs(other.X-corner.X), math.Abs(other.Y-corner.Y)) < boxSide }
		if len(corners) < most && !slices.ContainsFunc(corners, overlaps) {
			corners = append(corners, corner)
		}
	}
	if len(corners) == 0 {
		return []r3.Vec{{X: -boxSide / 2, Y: -boxSide / 2}}
	}
	return corners
}

// lowestBox returns the lowest box from a floor up of which at most a tenth is buildings.
func (d *draft) lowestBox(corner r3.Vec, floor float64) (box r3.Box) {
	random := sim.NewStream(1, "starter")
	for free := 0; free < sampleCount*9/10; floor += floorStep {
		box.Min, free = r3.Vec{X: corner.X, Y: corner.Y, Z: floor}, 0
		box.Max = r3.Add(box.Min, r3.Vec{X: boxSide, Y: boxSide, Z: boxDepth})
		for range sampleCount {
			if d.outdoors(r3.Add(box.Min, r3.Vec{X: boxSide * random.Float64(), Y: boxSide * random.Float64(), Z: boxDepth * random.Float64()})) {
				free++
			}
		}
	}
	return box
}
