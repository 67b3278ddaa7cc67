package history

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies"
)

// Forecast is what a model expects of the next step.
type Forecast struct {
	// Route errs towards a handoff, as far as handoffs were weighted in training.
	Route int
	// Beams are the likeliest first. Those of [Paper] are bare indices, all set
	// on Route, and may lie past the end of its codebook.
	Beams []policies.Beam
}

// Forecaster runs a model on one goroutine.
type Forecaster struct {
	model        *Model
	encoder      Encoder
	beam, link   *nn.RecurrentPass
	beams, links []float32 // logits
	forecast     Forecast
}

// NewForecaster returns a forecaster, which allocates nothing once warm.
func (m *Model) NewForecaster() *Forecaster {
	f := &Forecaster{model: m, encoder: Encoder{Layout: m.Layout}}
	if m.beam != nil {
		f.beam = m.beam.NewPass()
	}
	if m.link != nil {
		f.link = m.link.NewPass()
	}
	return f
}

const inferenceBatch = 64

// Forecast calls each for every example in order, with up to count beams, which
// are valid only during the call. It reads only the examples' past, and stops at [Model.Err].
func (f *Forecaster) Forecast(examples []Example, count int, each func(*Example, Forecast)) {
	m := f.model
	outputs, routes := m.ends().Outputs, len(m.Routes)
	for first := 0; first < len(examples); first += inferenceBatch {
		some := examples[first:min(len(examples), first+inferenceBatch)]
		batch := f.encoder.Encode(some)
		f.beams = sized(f.beams, len(some)*outputs)
		if m.outside == nil {
			f.beam.Infer(f.beams, batch)
		} else if !m.outside.infer(f.beams, batch.Inputs, len(some)) {
			return
		}
		if f.link != nil {
			f.links = sized(f.links, len(some)*routes)
			f.link.Infer(f.links, batch)
		}
		for i := range some {
			logits, last := f.beams[i*outputs:][:outputs], some[i].Last()
			f.forecast.Route = 0
			if f.link != nil {
				f.forecast.Route = largest(f.links[i*routes:][:routes])
			} else if m.Policy == Offset {
				f.forecast.Route = largest(logits[m.Classes():])
			}
			f.pick(m.rate(logits, last), last, count)
			each(&some[i], f.forecast)
		}
	}
}

func sized(buffer []float32, length int) []float32 { return slices.Grow(buffer[:0], length)[:length] }

func largest(values []float32) (at int) {
	for i, value := range values {
		if value > values[at] {
			at = i
		}
	}
	return at
}

// rate turns the beam network's logits into a score for each class, in place.
// For [Offset] that is P(route)·P(offset | route), with the handoffs' weight taken out again.
func (l *Layout) rate(logits []float32, last Step) []float32 {
	if l.Policy == Paper {
		return logits
	}
	scores, routes := logits[:l.Classes()], logits[l.Classes():]
	routes[last.Route] += float32(math.Log(float64(l.HandoffWeight)))
	nn.Softmax(routes, routes)
	for route, chance := range routes {
		offsets := scores[route*l.offsets():][:l.offsets()]
		nn.Softmax(offsets, offsets)
		for i := range offsets {
			offsets[i] *= chance
		}
	}
	return scores
}

func (f *Forecaster) pick(scores []float32, last Step, count int) {
	f.forecast.Beams = f.forecast.Beams[:0]
	for left := len(scores); left > 0 && len(f.forecast.Beams) < count; left-- {
		class := largest(scores)
		scores[class] = float32(math.Inf(-1))
		beam, exists := policies.Beam{Route: f.forecast.Route, Index: class}, true
		if f.model.Policy == Offset {
			beam, exists = f.model.beamOf(class, last)
		}
		if exists {
			f.forecast.Beams = append(f.forecast.Beams, beam)
		}
	}
}

// beamOf undoes [Layout.Label] for [Offset].
func (l *Layout) beamOf(class int, last Step) (policies.Beam, bool) {
	route, offset, width := class/l.offsets(), class%l.offsets(), 2*l.Reach[0]+1
	anchor := l.anchor(last, route)
	index, exists := l.Routes[route].Beam(anchor[0]+offset%width-l.Reach[0], anchor[1]+offset/width-l.Reach[1])
	return policies.Beam{Route: route, Index: index}, exists
}
