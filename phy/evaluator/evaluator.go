package evaluator

import (
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// Response is what a receiver gets over the band.
type Response struct {
	// Gains holds received over sent power at equally weighted frequencies, from
	// the lowest up. It is valid until the evaluator's next call, and empty without a signal.
	Gains []float64
	Mean  float64 // of Gains
	// DopplerSpread is the RMS spread in hertz of the rays' Doppler shifts about
	// their mean, weighted by their power through the beams.
	DopplerSpread float64
}

// Evaluator works out the responses of links. It holds scratch memory, so each run needs its own.
type Evaluator struct {
	model     bandModel
	multipath []multipathEvaluator // one a link
	dominant  dominantPathEvaluator
	batch     batchEvaluator
	gains     []float64
	fields    []complex128
	streams   Streams
}

// New returns an evaluator for panels made for the band's carrier. Nil air is a vacuum.
func New(band Band, atmosphere *air.Air) *Evaluator {
	if atmosphere == nil {
		atmosphere = air.New(air.Weather{}, band.Carrier, band.Bandwidth)
	}
	e := &Evaluator{model: newBandModel(band, atmosphere), gains: make([]float64, threePoints)}
	e.multipath = []multipathEvaluator{{bandModel: &e.model}}
	e.dominant.bandModel, e.batch.bandModel = &e.model, &e.model
	return e
}

// Evaluate returns the response from a phased array over a link.
func (e *Evaluator) Evaluate(station *antenna.PhasedArray, link *Link) Response {
	if count, spread, ok := e.dominant.evaluate(e.gains[:threePoints], station, link, true); ok {
		return Response{Gains: e.gains[:count], Mean: meanOf(e.gains[:count]), DopplerSpread: spread}
	}
	m := &e.multipath[0]
	if basis := e.batch.basisForLink(station.Panel(), link); basis != nil {
		if !e.batch.load(m, antenna.Beams{station}, link, basis, forCapacity) {
			return Response{}
		}
		var mean float64
		e.gains, mean = e.batch.fillGains(e.gains)
		return Response{Gains: e.gains, Mean: mean, DopplerSpread: e.batch.dopplerSpread(m, link.Scatter)}
	}
	if !m.load(antenna.Beams{station}, link) {
		return Response{}
	}
	gains := e.sampleGains(true)
	return Response{Gains: gains, Mean: meanOf(gains), DopplerSpread: m.dopplerSpread()}
}

// MeanGain returns the Mean of [Evaluator.Evaluate], to within the band's tolerance and with less work.
func (e *Evaluator) MeanGain(station *antenna.PhasedArray, link *Link) float64 {
	if count, _, ok := e.dominant.evaluate(e.gains[:threePoints], station, link, false); ok {
		return meanOf(e.gains[:count])
	}
	m := &e.multipath[0]
	if basis := e.batch.basisForLink(station.Panel(), link); basis != nil {
		if !e.batch.load(m, antenna.Beams{station}, link, basis, forMean) {
			return 0
		}
		return e.batch.meanGain()
	}
	if !m.load(antenna.Beams{station}, link) {
		return 0
	}
	if len(m.delayed) > 0 && m.tolerance > 0 {
		if mean, ok := m.meanByTaps(); ok {
			return mean
		}
	}
	if len(m.delayed) == 0 {
		if mean, ok := m.meanByQuadrature(); ok {
			return mean
		}
	}
	return meanOf(e.sampleGains(false))
}

// sampleGains returns the gains of the first multipath evaluator, at enough frequencies
// for their mean or for their capacity too.
func (e *Evaluator) sampleGains(capacity bool) []float64 {
	m := &e.multipath[0]
	count := commonFrequencies(e.multipath[:1], m.frequenciesNeeded(capacity))
	e.fields, e.gains = num.Sized(e.fields, count), num.Sized(e.gains, count)
	m.sample(e.fields, 1, count)
	for i, field := range e.fields {
		e.gains[i] = num.Power(field)
	}
	return e.gains
}

func meanOf(gains []float64) (sum float64) {
	for _, gain := range gains {
		sum += gain
	}
	if len(gains) > 1 {
		sum /= float64(len(gains))
	}
	return sum
}
