package siting

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

const (
	gridSide      = 17
	gridLevels    = 6  // for hovering
	mostRoofs     = 40 // whose corners are tried
	cornersOfEach = 4
	wallClearance = 1 // metres, of a mast or a pole
)

// space is where nodes may go.
type space struct {
	Limits
	city      *geo.City
	box       r3.Box          // the area, and the heights for hovering
	buildings []boxedBuilding // in the area, from the tallest
	airspace  []r3.Box        // where drones may be
}

type boxedBuilding struct {
	*geo.Building
	box r3.Box
}

func pointBox(p r3.Vec) r3.Box { return r3.Box{Min: p, Max: p} }

func including(box r3.Box, p r3.Vec) r3.Box {
	return r3.Box{
		Min: r3.Vec{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y), Z: min(box.Min.Z, p.Z)},
		Max: r3.Vec{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y), Z: max(box.Max.Z, p.Z)},
	}
}

// Bounds returns the box of one or more points.
func Bounds(points []r3.Vec) r3.Box {
	box := pointBox(points[0])
	for _, p := range points {
		box = including(box, p)
	}
	return box
}

// Gap returns the level distance between two boxes.
func Gap(a, b r3.Box) float64 {
	return math.Hypot(max(0, a.Min.X-b.Max.X, b.Min.X-a.Max.X), max(0, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y))
}

func distanceToBox(p r3.Vec, box r3.Box) float64 {
	return geo.Length(r3.Vec{X: max(0, box.Min.X-p.X, p.X-box.Max.X), Y: max(0, box.Min.Y-p.Y, p.Y-box.Max.Y), Z: max(0, box.Min.Z-p.Z, p.Z-box.Max.Z)})
}

func (s *Search) newSpace(everyone []world.Flyer[world.TerminalSpec]) *space {
	const (
		leastBorder = 40  // metres
		ceiling     = 120 // metres, as for drones in Europe's open category
		headroom    = 50  // metres above the terminals
	)
	p := &space{Limits: s.Limits, city: s.plan.City, airspace: airspaceOf(everyone[:len(everyone)-s.Plan.Users()], s.Seed, s.Duration)}
	flown := Bounds(s.positions(false))
	p.box = Bounds(append(slices.Clone(s.snapshots[0].nodes), flown.Min, flown.Max))
	border := math.Round(max(leastBorder, p.box.Size().X/4, p.box.Size().Y/4))
	p.box = r3.Box{Min: r3.Sub(p.box.Min, r3.Vec{X: border, Y: border}), Max: r3.Add(p.box.Max, r3.Vec{X: border, Y: border})}
	if p.Area != nil {
		p.box = *p.Area
	}
	p.box.Min.Z, p.box.Max.Z = max(p.Lowest, p.Clearance), cmp.Or(p.Highest, max(ceiling, math.Ceil(flown.Max.Z)+headroom))
	for i := range p.city.Buildings() {
		b := &p.city.Buildings()[i]
		box := pointBox(r3.Vec{X: b.Rings[0][0][0], Y: b.Rings[0][0][1], Z: b.Base})
		for _, corner := range slices.Concat(b.Rings...) {
			box = including(box, r3.Vec{X: corner[0], Y: corner[1], Z: b.Height})
		}
		if Gap(box, p.box) == 0 {
			p.buildings = append(p.buildings, boxedBuilding{b, box})
		}
	}
	slices.SortStableFunc(p.buildings, func(a, b boxedBuilding) int { return cmp.Compare(b.Height, a.Height) })
	return p
}

// airspaceOf returns boxes that hold the drones: one for a random or controlled flight, and a string of them along one that no seed changes.
func airspaceOf(drones []world.Flyer[world.TerminalSpec], seed uint64, duration sim.Time) (boxes []r3.Box) {
	const mostPieces = 20_000
	pieces, seen := max(1, min(500, mostPieces/max(1, len(drones)))), map[r3.Box]bool{}
	add := func(box r3.Box) {
		if !seen[box] {
			seen[box], boxes = true, append(boxes, box)
		}
	}
	for _, t := range drones {
		track, other := t.NewTrack(seed), t.NewTrack(seed+1)
		if mobility.IsControlled(t.Flight) || positionOn(t.NewTrack(seed), duration/2) != positionOn(other, duration/2) {
			add(mobility.Bounds(t.Flight))
			continue
		}
		for piece := range pieces {
			from, to := duration/sim.Time(pieces)*sim.Time(piece), duration/sim.Time(pieces)*sim.Time(piece+1)
			box := pointBox(positionOn(track, from))
			for from < to {
				leg := track.LegAt(from)
				from = min(to, leg.End)
				box = including(box, leg.Position(from))
			}
			add(box)
		}
	}
	return boxes
}

// fromDrones returns how far a point is from where drones may be.
func (p *space) fromDrones(at r3.Vec) float64 {
	nearest := math.Inf(1)
	for _, box := range p.airspace {
		nearest = min(nearest, distanceToBox(at, box))
	}
	return nearest
}

// clears reports whether a point is at least so far from every building.
func (p *space) clears(at r3.Vec, clearance float64) bool {
	_, inside := p.city.BuildingAt(at)
	return !inside && p.city.Margin(at, clearance) >= clearance
}

func (p *space) rounded(metres float64) float64 {
	return math.Round(metres/p.Resolution)/(1/p.Resolution) + 0
}

// reach returns the box in which a mover may hover, or over which it may stand.
func (p *space) reach(m *Mover) r3.Box {
	if m.Within == nil {
		return p.box
	}
	a, b := p.box, m.Within
	return r3.Box{
		Min: r3.Vec{X: max(a.Min.X, b.Min.X), Y: max(a.Min.Y, b.Min.Y), Z: max(a.Min.Z, b.Min.Z)},
		Max: r3.Vec{X: min(a.Max.X, b.Max.X), Y: min(a.Max.Y, b.Max.Y), Z: min(a.Max.Z, b.Max.Z)},
	}
}

// site puts a mover at a point if it hovers, and else on the pole or the roof that is there. It reports whether it may be so.
func (p *space) site(m *Mover, at r3.Vec, hovers bool) (pose Pose, allowed bool) {
	reach, clearance := p.reach(m), p.Clearance
	at = r3.Vec{X: p.rounded(at.X), Y: p.rounded(at.Y), Z: max(reach.Min.Z, min(reach.Max.Z, p.rounded(at.Z)))}
	pose = Pose{Position: at, On: Air}
	if !hovers {
		pose.On, pose.Position.Z, clearance = Pole, PoleHeight, wallClearance
		const lift = 0.01
		probe := r3.Vec{X: at.X, Y: at.Y, Z: lift}
		for b, inside := p.city.BuildingAt(probe); inside; b, inside = p.city.BuildingAt(probe) {
			pose.On, pose.Position.Z, probe.Z = Roof, math.Round(10*(b.Height+MastHeight))/10, b.Height+lift
		}
	}
	return pose, slices.Contains(m.On, pose.On) && Gap(reach, pointBox(at)) == 0 && (!hovers || reach.Min.Z <= reach.Max.Z) &&
		p.clears(pose.Position, clearance) && p.fromDrones(pose.Position) >= p.Separation
}

// sites returns a mover's places on a grid, and at the corners of the tallest roofs, which see furthest down.
func (p *space) sites(m *Mover) (poses []Pose) {
	reach, seen := p.reach(m), map[Pose]bool{}
	try := func(at r3.Vec, hovers bool) {
		if pose, allowed := p.site(m, at, hovers); allowed && !seen[pose] {
			seen[pose], poses = true, append(poses, pose)
		}
	}
	size := reach.Size()
	for i := range gridSide * gridSide {
		at := r3.Add(reach.Min, r3.Vec{X: size.X * (float64(i%gridSide) + 0.5) / gridSide, Y: size.Y * (float64(i/gridSide) + 0.5) / gridSide})
		try(at, false)
		for level := range gridLevels {
			try(r3.Add(at, r3.Vec{Z: size.Z * float64(level+1) / gridLevels}), true)
		}
	}
	for _, b := range p.buildings[:min(len(p.buildings), mostRoofs)] {
		for _, corner := range spread(b.Rings[0], cornersOfEach) {
			at := r3.Vec{X: corner[0], Y: corner[1], Z: b.box.Center().Z}
			try(r3.Add(at, r3.Scale(1.5, meanDirection(at, b.box.Center()))), false)
		}
	}
	return poses
}
