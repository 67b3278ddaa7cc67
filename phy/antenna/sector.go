package antenna

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Sector is the directions whose cosines on a panel are each within Reach of U and V.
type Sector struct{ U, V, Reach float32 }

// Everywhere is the sector that no sidelobe bounds.
var Everywhere = Sector{Reach: 2}

// SectorBetween returns the sector of something that passes from one direction to another, given as cosines,
// no nearer than a distance. gain is the most that the array has there with all its elements in phase.
func (a *PhasedArray) SectorBetween(ends [2]r3.Vec, distance float64, ws *Workspace) (gain float64, sector Sector) {
	const reach = 0.6 // of the step: half, and a little for a course that bends
	for _, end := range ends {
		if end.Z > 0 {
			gain = max(gain, a.panel.elements*a.panel.frontGain(end.X, end.Y, end.Z))
		}
	}
	if ws.nearField && distance <= a.panel.powerRange {
		return gain, Everywhere
	}
	middle, step := r3.Scale(0.5, r3.Add(ends[0], ends[1])), r3.Sub(ends[1], ends[0])
	return gain, Sector{float32(middle.X), float32(middle.Y), float32(reach * max(math.Abs(step.X), math.Abs(step.Y)))}
}

// SectorRatio returns by what factor at least the power in a sector lies below that with all elements in phase.
func (a *PhasedArray) SectorRatio(s Sector, ws *Workspace) float64 {
	if !a.InFarField(0, ws) {
		return 1
	}
	p, u, v := a.panel, float64(s.U), float64(s.V)
	drift := p.spacing * (float64(s.Reach) + 2*ws.squint)
	ratio := sidelobeRatio(p.columns, p.spacing*(u-a.U), drift) * sidelobeRatio(p.rows, p.spacing*(v-a.V), drift)
	return ratio * ratio
}
