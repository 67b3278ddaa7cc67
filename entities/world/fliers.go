package world

import "github.com/skybeam-sim/skybeam/traces"

// Flier is a body that has figures of its own flight: a station or a surface that flies, or a drone that is controlled or has a battery.
type Flier struct {
	traces.Flier
	*Body
	Node *Node // nil for a drone
}

// Fliers returns the world's fliers: the stations, the surfaces, and then the drones.
func (w *World) Fliers() (fliers []Flier) {
	for i, flier := range w.Plan.Fliers() {
		if fliers = append(fliers, Flier{Flier: flier}); flier.Kind == traces.DroneFlier {
			fliers[i].Body = &w.Terminals[flier.Index].Body
		} else {
			fliers[i].Node, fliers[i].Body = w.Nodes[flier.Index], &w.Nodes[flier.Index].Body
		}
	}
	return fliers
}

// Fliers returns the same as records name them.
func (p *Plan) Fliers() (fliers []traces.Flier) {
	for i := range p.Stations {
		fliers = appendFlier(fliers, &p.Stations[i].Flyer, traces.StationFlier, i)
	}
	for i := range p.Surfaces {
		fliers = appendFlier(fliers, &p.Surfaces[i], traces.SurfaceFlier, len(p.Stations)+i)
	}
	for i := range p.Terminals {
		if drone := &p.Terminals[i]; drone.Controlled() || drone.Aircraft.Limited() {
			fliers = appendFlier(fliers, drone, traces.DroneFlier, i)
		}
	}
	return fliers
}

func appendFlier[Spec any](fliers []traces.Flier, f *Flyer[Spec], kind string, index int) []traces.Flier {
	if f.Aircraft == nil {
		return fliers
	}
	return append(fliers, traces.Flier{Name: f.Name, Kind: kind, Index: index, Controlled: f.Controlled()})
}
