package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/vector"
)

// MLP is a stack of dense layers, with a ReLU and dropout after each but the last.
type MLP struct {
	// Dropout is the share of hidden units that a training pass drops, below 1. It is not saved.
	Dropout float64

	layers  []dense
	weights []float32
}

// NewMLP returns a network of those widths, the inputs first and the outputs
// last. As in PyTorch, a layer's weights are drawn evenly from ±1/√inputs.
func NewMLP(widths []int, random *rand.Rand) *MLP {
	m := emptyMLP(widths)
	for _, layer := range m.layers {
		layer.initialise(m.weights, 1/math.Sqrt(float64(layer.inputs)), random)
	}
	return m
}

func emptyMLP(widths []int) *MLP {
	require(len(widths) >= 2 && slices.Min(widths) > 0, "an MLP needs two or more positive widths")
	m, size := &MLP{}, 0
	for i, outputs := range widths[1:] {
		m.layers = append(m.layers, dense{size, widths[i], outputs})
		size = m.layers[i].end()
	}
	m.weights = make([]float32, size)
	return m
}

// InitialiseTruncatedNormal zeroes the biases and redraws the weights from a
// normal distribution of variance 2/inputs (He et al., 2015), cut off at two deviations.
func (m *MLP) InitialiseTruncatedNormal(random *rand.Rand) {
	for _, layer := range m.layers {
		weights := layer.matrix(m.weights).Data
		for i := 0; i < len(weights); {
			if draw := random.NormFloat64(); math.Abs(draw) <= 2 {
				weights[i] = float32(draw * math.Sqrt(2/float64(layer.inputs)))
				i++
			}
		}
		clear(layer.bias(m.weights))
	}
}

// Inputs returns the width of a row of inputs.
func (m *MLP) Inputs() int { return m.layers[0].inputs }

// Outputs returns the width of a row of logits.
func (m *MLP) Outputs() int { return m.layers[len(m.layers)-1].outputs }

// Weights returns the weights themselves, for [Fit] to change. A gradient has the same layout.
func (m *MLP) Weights() []float32 { return m.weights }

// Operations returns the cost of one row: 2 for a multiply-add and 1 for a ReLU.
func (m *MLP) Operations() int {
	total := -m.Outputs()
	for _, layer := range m.layers {
		total += layer.operations() + layer.outputs
	}
	return total
}

// MLPPass runs an [MLP] on one goroutine.
type MLPPass struct {
	net        *MLP
	inputs     vector.Matrix
	layers     []mlpLayerPass
	transposed buffer
}

type mlpLayerPass struct {
	outputs, slopes buffer
	dropout         dropout
}

// NewPass returns a pass, which always sees the network's present weights.
func (m *MLP) NewPass() *MLPPass {
	return &MLPPass{net: m, layers: make([]mlpLayerPass, len(m.layers))}
}

// inferenceRows is how many rows go through a network together: few enough to
// stay in the cache, and a whole number of the kernels' tiles.
const inferenceRows = 96

// Infer fills logits with a row for each row of inputs.
func (p *MLPPass) Infer(logits, inputs []float32) {
	x, y := asRows(inputs, p.net.Inputs()), asRows(logits, p.net.Outputs())
	require(x.Rows == y.Rows, "logits and inputs differ in their number of rows")
	for first := 0; first < x.Rows; first += inferenceRows {
		count := min(inferenceRows, x.Rows-first)
		p.run(y.Slice(first, count), x.Slice(first, count), nil)
	}
}

// Forward runs rows of inputs for training, with dropout unless random is nil.
// It returns their logits, and zeroed slopes of the same length for the losses
// to fill. Both belong to the pass. The inputs must not change before [MLPPass.Backward].
func (p *MLPPass) Forward(inputs []float32, random *rand.Rand) (logits, slopes []float32) {
	p.inputs = asRows(inputs, p.net.Inputs())
	last := &p.layers[len(p.layers)-1]
	p.run(last.outputs.resize(p.inputs.Rows, p.net.Outputs()), p.inputs, random)
	return last.outputs.Data, last.slopes.zeroed(p.inputs.Rows, p.net.Outputs()).Data
}

func (p *MLPPass) run(logits, x vector.Matrix, random *rand.Rand) {
	last := len(p.layers) - 1
	for i, layer := range p.net.layers[:last] {
		pass := &p.layers[i]
		y := pass.outputs.resize(x.Rows, layer.outputs)
		layer.forward(y, x, p.net.weights)
		vector.ReLU(y.Data)
		pass.dropout = drawDropout(p.net.Dropout, random)
		pass.dropout.apply(y)
		x = y
	}
	p.net.layers[last].forward(logits, x, p.net.weights)
}

// Backward adds to gradient what follows from the slopes that [MLPPass.Forward]
// last returned. The pass must not have been used in between.
func (p *MLPPass) Backward(gradient []float32) {
	require(len(gradient) == len(p.net.weights), "the gradient and the weights differ in length")
	for i := len(p.layers) - 1; i > 0; i-- {
		layer, slopes, below := p.net.layers[i], p.layers[i].slopes.Matrix, &p.layers[i-1]
		layer.addGradient(gradient, below.outputs.Matrix, slopes)
		vector.Mul(below.slopes.resize(slopes.Rows, layer.inputs), slopes, layer.transposed(&p.transposed, p.net.weights), nil)
		below.dropout.apply(below.slopes.Matrix)
		vector.ReLUSlopes(below.slopes.Data, below.outputs.Data)
	}
	p.net.layers[0].addGradient(gradient, p.inputs, p.layers[0].slopes.Matrix)
}

// InputSlopes writes the slopes of the inputs, after [MLPPass.Backward], for a network that is part of a larger one.
func (p *MLPPass) InputSlopes(slopes []float32) {
	vector.Mul(asRows(slopes, p.net.Inputs()), p.layers[0].slopes.Matrix, p.net.layers[0].transposed(&p.transposed, p.net.weights), nil)
}

// Join moves the weights of some networks into one slice, in order, so that [Fit] can train them together.
func Join(networks []*MLP) (weights []float32) {
	for _, m := range networks {
		weights = append(weights, m.weights...)
	}
	rest := weights
	for _, m := range networks {
		m.weights, rest = rest[:len(m.weights)], rest[len(m.weights):]
	}
	return weights
}
