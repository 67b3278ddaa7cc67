package world

import (
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
)

// Surface is a reconfigurable intelligent surface.
type Surface struct {
	Node
	Spec      *SurfaceSpec
	Amplifier *phy.Amplifier // nil unless it is active

	ris     antenna.RIS         // one face, not yet pointed
	element antenna.PhasedArray // of an active surface
	peak    float64             // no pattern gains more
}

func (w *World) addSurface(flyer *Flyer[SurfaceSpec]) {
	spec, carrier := flyer.Spec, w.Radio.Carrier
	s := &Surface{
		Node: newNode(w, flyer, &spec.Platform, spec.Mounting()), Spec: spec,
		Amplifier: spec.Amplifier(w.Radio.Bandwidth), ris: spec.NewRIS(spec.Bits, carrier),
	}
	codebook := antenna.NewCodebook(spec.Array, spec.Oversampling)
	s.addPanel(spec.Array, spec.Facing.Frame(), codebook, carrier)
	ideal := spec.NewRIS(0, carrier)
	ideal.Frame = spec.Facing.Frame()
	s.peak = ideal.PeakGain(ideal.Normal, ideal.Normal)
	switch spec.Mode {
	case STAR:
		s.addPanel(spec.Array, spec.Facing.Frame(), codebook, carrier)
		s.peak = max(s.peak, ideal.PeakGain(s.Panels[1].facing.Normal, ideal.Normal))
	case Active:
		single := spec.Array
		single.Columns, single.Rows = 1, 1
		s.element, s.peak = antenna.NewPhasedArray(single, carrier), s.peak*s.Amplifier.MaxGain
	}
	w.Surfaces, w.Nodes = append(w.Surfaces, s), append(w.Nodes, &s.Node)
}
