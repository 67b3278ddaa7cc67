package estimation

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
)

var panels = []Panel{{16, 16, 4}, {8, 4, 2}, {6, 4, 3}, {16, 1, 1}, {1, 8, 2}, {1, 1, 1}}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func gaussian(random *rand.Rand, count int) []complex128 {
	values := make([]complex128, count)
	for i := range values {
		values[i] = complex(random.NormFloat64(), random.NormFloat64()) / math.Sqrt2
	}
	return values
}

// planeWaves returns a channel of unit mean power, whose waves come from any azimuth and near one elevation.
func planeWaves(random *rand.Rand, p Panel, count int) []complex128 {
	channel := make([]complex128, p.Elements())
	for _, gain := range gaussian(random, count) {
		u, v := 2*math.Pi*random.Float64(), 1+0.2*random.Float64()
		for n := range channel {
			channel[n] += gain * cmplx.Rect(1, u*float64(n%p.Columns)+v*float64(n/p.Columns))
		}
	}
	cmplxs.ScaleReal(1/unitOf(channel), channel)
	return channel
}

func site(p Panel, count, waves int, noise float64, random *rand.Rand) []Example {
	examples := make([]Example, count)
	for i := range examples {
		examples[i] = Example{planeWaves(random, p, waves), noise}
	}
	return examples
}

// meanError returns the squared error over the channel's energy.
func meanError(estimator Estimator, d Design, examples []Example) (mean float64) {
	patterns, random := NewPatterns(d), seeded()
	readings, estimate := make([]complex128, d.Readings()), make([]complex128, d.Elements())
	for _, e := range examples {
		patterns.Read(readings, e, random)
		estimator.Estimate(estimate, readings, e.Noise)
		mean += math.Pow(cmplxs.Distance(estimate, e.Channel, 2)/cmplxs.Norm(e.Channel, 2), 2) / float64(len(examples))
	}
	return mean
}

// A one-bit surface can show only ±1, and each chain lights only its own sub-surface.
func TestPatternsAreOrthogonalAndOfOneBit(t *testing.T) {
	for _, p := range panels {
		d := p.Sounded(0.4)
		patterns, readings, rows := NewPatterns(d), make([]complex128, d.Readings()), make([][]complex128, d.Readings())
		for n := range d.Elements() {
			channel := make([]complex128, d.Elements())
			channel[n] = 1
			patterns.Read(readings, Example{Channel: channel}, seeded())
			for i, reading := range readings {
				want := 0.0
				if i/d.Count == n/d.Size() {
					want = 1 / math.Sqrt(float64(d.Size()))
				}
				if rows[i] = append(rows[i], reading); imag(reading) != 0 || math.Abs(cmplx.Abs(reading)-want) > 1e-7 {
					t.Fatalf("%v: element %d gives reading %d the value %v, want ±%v", d, n, i, reading, want)
				}
			}
		}
		for i := range rows {
			for j := range i {
				if cmplx.Abs(cmplxs.Dot(rows[i], rows[j])) > 1e-6 {
					t.Fatalf("%v: rows %d and %d are not orthogonal", d, i, j)
				}
			}
		}
	}
}

func TestTheGridIsTheDFT(t *testing.T) {
	for _, p := range panels {
		g, values := newGrid(p, 2), gaussian(seeded(), p.Elements())
		channel, spectrum := newSignal(p.Elements()), newSignal(g.bins())
		got, back := make([]complex128, g.bins()), make([]complex128, p.Elements())
		channel.set(values, 1)
		g.forward(spectrum, channel)
		spectrum.get(got, 1)
		for j := range got {
			var want complex128
			for n, h := range values {
				cycles := float64(j%g.columns*(n%p.Columns))/float64(g.columns) + float64(j/g.columns*(n/p.Columns))/float64(g.rows)
				want += h * cmplx.Rect(1/math.Sqrt(float64(g.bins())), -2*math.Pi*cycles)
			}
			if cmplx.Abs(got[j]-want) > 1e-5 {
				t.Fatalf("%v: bin %d is %v, want %v", p, j, got[j], want)
			}
		}
		g.adjoint(channel, spectrum)
		if channel.get(back, 1); !cmplxs.EqualApprox(back, values, 1e-5) {
			t.Errorf("%v: the adjoint doesn't undo the transform", p)
		}
	}
}

// It misses the part of the channel that wasn't sounded, and keeps the noise of the part that was.
func TestLeastSquaresHasItsClosedFormError(t *testing.T) {
	const noise = 0.5
	for _, share := range []float64{0.25, 1} {
		d := panels[0].Sounded(share)
		if got, want := meanError(NewLeastSquares(d), d, site(d.Panel, 100, 3, noise, seeded())), 1-share+share*noise; math.Abs(got-want) > 0.02 {
			t.Errorf("at a share of %v the error is %.3f, want %.3f", share, got, want)
		}
	}
}

// One wave has four real unknowns, so by Cramér and Rao the error is 2·noise/readings, or more.
func TestSparseComesNearTheBoundForOneWave(t *testing.T) {
	const noise = 1
	d := panels[0].Sounded(0.25)
	if got, bound := meanError(NewSparse(d), d, site(d.Panel, 100, 1, noise, seeded())), 2*noise/float64(d.Readings()); got < 0.8*bound || got > 3*bound {
		t.Errorf("the error is %.4f, and the bound %.4f", got, bound)
	}
}

func untrained(d Design) *Model {
	random := seeded()
	m := &Model{Design: d, site: meanSpectrum(d.Panel, site(d.Panel, 10, 2, 0, random)), rule: firstRule}
	for range 3 {
		m.networks = append(m.networks, nn.NewMLP([]int{inputCount, 5, outputCount}, random))
	}
	return m
}

func TestEstimatesFollowTheScaleAndStayFinite(t *testing.T) {
	for _, p := range panels {
		d := p.Sounded(0.3)
		for i, estimator := range []Estimator{NewLeastSquares(d), NewSparse(d), untrained(d).NewEstimator(), untrained(d).NewTwin()} {
			estimate := func(scale, noise float64) []complex128 {
				channel, readings := make([]complex128, d.Elements()), gaussian(seeded(), d.Readings())
				cmplxs.ScaleReal(scale, readings)
				if operations := estimator.Estimate(channel, readings, noise); !(operations > 0) || cmplxs.HasNaN(channel) {
					t.Fatalf("%v, estimator %d, scale %v, noise %v: %v operations give %v", d, i, scale, noise, operations, channel)
				}
				return channel
			}
			plain, tiny := estimate(1, 0.25), estimate(0x1p-100, 0x1p-202)
			if cmplxs.ScaleReal(0x1p100, tiny); !cmplxs.EqualApprox(plain, tiny, 1e-4) {
				t.Errorf("%v: estimator %d depends on the scale", d, i)
			}
			estimate(0, 0)
			estimate(1, 0)
			estimate(1, 1e30)
		}
	}
}

func TestTheGradientIsTheFiniteDifference(t *testing.T) {
	m := untrained(panels[1].Sounded(0.4))
	weights, example := nn.Join(m.networks), site(m.Panel, 1, 2, 0.1, seeded())[0]
	l, gradient := newLearner(m.newDenoiser(true)), make([]float32, len(weights))
	l.miss(example, seeded())
	l.backward(gradient)
	var apart, size float64
	for i, weight := range weights {
		const step = 2e-3
		weights[i] = weight + step
		above := l.miss(example, seeded())
		weights[i] = weight - step
		want := (above - l.miss(example, seeded())) / (2 * step)
		weights[i], apart, size = weight, apart+math.Pow(float64(gradient[i])-want, 2), size+want*want
	}
	if !(math.Sqrt(apart/size) < 0.01) {
		t.Errorf("the gradient is off by %.3f of its length", math.Sqrt(apart/size))
	}
}

func TestAModelLearnsItsSite(t *testing.T) {
	d, random := Panel{4, 8, 2}.Sounded(0.5), seeded()
	examples, unseen := site(d.Panel, 300, 8, 0.5, random), site(d.Panel, 100, 8, 0.5, random)
	var files [2]*modelfile.Model
	for i := range files {
		model, err := Train(t.Context(), d, examples, Training{Seed: 1, Epochs: 1, Workers: 1 + 2*i})
		if err == nil {
			files[i], err = model.File("a test")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	one, _ := files[0].Encode()
	if other, _ := files[1].Encode(); !slices.Equal(one, other) {
		t.Error("the model depends on the workers")
	}
	model, err := Load(files[0], d)
	if err != nil {
		t.Fatal(err)
	}
	sparse, learned, twin := meanError(NewSparse(d), d, unseen), meanError(model.NewEstimator(), d, unseen), meanError(model.NewTwin(), d, unseen)
	if max(learned, twin) > 0.7*sparse {
		t.Errorf("the errors are %.3f learned, %.3f for the twin and %.3f sparse", learned, twin, sparse)
	}
	if _, err := Load(files[0], d.Sounded(0.25)); err == nil || !strings.Contains(err.Error(), "is for 8 patterns") {
		t.Errorf("a model of another share gives %v", err)
	}
	delete(files[0].Tensors, siteTensor)
	if _, err := Load(files[0], d); err == nil {
		t.Error("a model without its site is taken")
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if model, err := Train(stopped, d, examples, Training{}); model != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled training gives %v and %v", model, err)
	}
}
