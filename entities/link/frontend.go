package link

import (
	"fmt"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/precoding"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// FrontEnd is how a station's RF chains feed its panel, with what that holds for one [Group].
type FrontEnd interface {
	// Multiplexes reports whether a digital precoder stands between a link's beam and its SINR.
	Multiplexes() bool
	evaluate(s *Scratch, g *Group, now sim.Time)
	// meanGain returns the power gain towards a terminal of another cell.
	meanGain(s *interferenceScratch, pair *world.BeamPair, now sim.Time) float64
}

// SingleBeam is a phased array with one RF chain.
type SingleBeam struct{}

// Multiplexes implements [FrontEnd].
func (SingleBeam) Multiplexes() bool { return false }

func (SingleBeam) evaluate(s *Scratch, g *Group, now sim.Time) {
	if l := g.Links[0]; l.OnAir() {
		s.evaluateAlone(l, now)
	}
}

func (SingleBeam) meanGain(s *interferenceScratch, pair *world.BeamPair, _ sim.Time) float64 {
	return s.evaluator.MeanGain(&pair.Station, &pair.Link)
}

// MultiBeam is a fully connected phased array, in which each RF chain steers one link's beam.
type MultiBeam struct{ digital }

// Multiplexes implements [FrontEnd].
func (*MultiBeam) Multiplexes() bool { return true }

func (b *MultiBeam) evaluate(s *Scratch, g *Group, now sim.Time) {
	s.multiplexer.evaluate(g, &b.digital, &s.multiplexer.beams, nil, now)
}

func (*MultiBeam) meanGain(s *interferenceScratch, pair *world.BeamPair, now sim.Time) float64 {
	return SingleBeam{}.meanGain(s, pair, now)
}

// digital is a station's digital precoder.
type digital struct {
	scheme          precoding.Scheme
	estimationError *units.DB
	estimation      *sim.Stream
	chainPerStream  bool // only the chains of the links being served are on
	createsPower    bool
	lends           bool // the airtime of a link that can't be served goes to the others
}

// Equipment makes the front ends of one station's groups.
type Equipment struct {
	spec    *FrontEndSpec
	station *world.Station
	world   *world.World
	lends   bool

	sounding *sim.Stream
	few      *fewPilots // nil unless the station has the key sounding
	groups   int        // made so far
}

// NewEquipment returns a station's equipment. lends says whether its scheduler does.
func NewEquipment(spec *FrontEndSpec, w *world.World, station *world.Station, lends bool) (e *Equipment, err error) {
	if spec.createsPower() {
		w.AddCaveat("an all-ones feed radiates more than the station's power, so these rates are no link budget's")
	}
	e = &Equipment{spec: spec, station: station, world: w, lends: lends, sounding: sim.NewStream(w.Seed, "sounding/"+station.Name)}
	if spec.Sounding != nil {
		e.few, err = newFewPilots(spec, station)
	}
	return e, err
}

// NewFrontEnd returns the front end of a new group.
func (e *Equipment) NewFrontEnd() FrontEnd {
	spec := e.spec
	d := digital{scheme: spec.Scheme(), estimationError: spec.EstimationError, createsPower: spec.createsPower(), lends: e.lends}
	if e.groups++; d.estimationError != nil { // a stream for each group, so that the order of evaluation decides nothing
		d.estimation = sim.NewStream(e.world.Seed, fmt.Sprintf("estimation/%s/%d", e.station.Name, e.groups))
	}
	switch {
	case spec.Hybrid():
		return e.newHybrid(d)
	case spec.Chains() > 1:
		d.chainPerStream = true
		return &MultiBeam{d}
	}
	return SingleBeam{}
}
