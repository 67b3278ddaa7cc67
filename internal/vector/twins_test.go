package vector

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// fence surrounds every test slice, to show any write past its ends.
const fence, fenceWidth = 12345, 20

// operands hands out random slices, and remembers them with their fences.
type operands struct {
	random *rand.Rand
	fenced [][]float32
}

func (o *operands) values(count int) []float32 {
	fenced := slices.Repeat([]float32{fence}, count+2*fenceWidth)
	values := fenced[fenceWidth : fenceWidth+count : fenceWidth+count]
	for i := range values {
		values[i] = float32(2*o.random.Float64() - 1)
	}
	o.fenced = append(o.fenced, fenced)
	return values
}

func (o *operands) scaled(count int, factor float32) []float32 {
	values := o.values(count)
	scalePlain(values, factor)
	return values
}

func (o *operands) squares(count int) []float32 {
	values := o.values(count)
	for i, value := range values {
		values[i] = 0.01 + value*value
	}
	return values
}

func (o *operands) matrix(rows, cols int) Matrix { return Matrix{o.values(rows * cols), rows, cols} }
func (o *operands) result(value float32)         { o.fenced = append(o.fenced, []float32{value}) }

func (o *operands) complex(count int) Complex { return Complex{o.values(count), o.values(count)} }
func (o *operands) triple() [3]float32        { return [3]float32(o.values(3)) }
func (o *operands) vectors(count int) *Vectors {
	return &Vectors{o.values(count), o.values(count), o.values(count)}
}

func (o *operands) weights(count int, size float32) (weights []complex64) {
	for range count {
		parts := o.scaled(2, size)
		weights = append(weights, complex(parts[0], parts[1]))
	}
	return weights
}

func (o *operands) stairs(columns, rows int) *Stairs {
	s := &Stairs{Columns: o.weights(columns, 0.05), Rows: o.weights(rows, 0.05), Base: o.weights(1, 1)[0]}
	for _, rank := range o.random.Perm(columns) {
		s.ColumnRanks = append(s.ColumnRanks, int32(rank+1))
	}
	for range rows {
		s.RowRanks = append(s.RowRanks, o.random.Int32N(int32(columns+1)))
	}
	return s
}

func with(set kernels, run func()) {
	defer func(before kernels) { active = before }(active)
	active = set
	run()
}

func forEachSet(t *testing.T, test func(t *testing.T)) {
	for _, set := range available {
		with(set, func() { t.Run(set.name, test) })
	}
}

// calls runs each kernel on operands that the sizes m, n and k shape.
var calls = map[string]func(o *operands, m, n, k int){
	"Mul":              func(o *operands, m, n, k int) { Mul(o.matrix(m, n), o.matrix(m, k), o.matrix(k, n), nil) },
	"Mul with bias":    func(o *operands, m, n, k int) { Mul(o.matrix(m, n), o.matrix(m, k), o.matrix(k, n), o.values(n)) },
	"Mul of one row":   func(o *operands, _, n, k int) { Mul(o.matrix(1, n), o.matrix(1, k), o.matrix(k, n), o.values(n)) },
	"AddMul":           func(o *operands, m, n, k int) { AddMul(o.matrix(m, n), o.matrix(m, k), o.matrix(k, n)) },
	"AddTransposedMul": func(o *operands, m, n, k int) { AddTransposedMul(o.matrix(m, n), o.matrix(k, m), o.matrix(k, n)) },
	"AddRows":          func(o *operands, m, n, _ int) { AddRows(o.values(n), o.matrix(m, n)) },
	"Transpose":        func(o *operands, m, n, _ int) { Transpose(o.matrix(n, m), o.matrix(m, n)) },
	"Add":              func(o *operands, _, n, _ int) { Add(o.values(n), o.values(n)) },
	"Scale":            func(o *operands, _, n, _ int) { Scale(o.values(n), -0.3) },
	"Max":              func(o *operands, _, n, _ int) { o.result(Max(o.values(n))) },
	"Max of negatives": func(o *operands, _, n, _ int) { x := o.squares(n); Scale(x, -1); o.result(Max(x)) },
	"SumSquares":       func(o *operands, _, n, _ int) { o.result(SumSquares(o.values(n))) },
	"Exp":              func(o *operands, _, n, k int) { o.result(Exp(o.values(n), o.scaled(n, float32(3*k)), 0.5)) },
	"Sigmoid":          func(o *operands, _, n, k int) { Sigmoid(o.values(n), o.scaled(n, float32(3*k))) },
	"Tanh":             func(o *operands, _, n, k int) { Tanh(o.values(n), o.scaled(n, float32(k))) },
	"ReLU":             func(o *operands, _, n, _ int) { ReLU(o.values(n)) },
	"ReLUSlopes":       func(o *operands, _, n, _ int) { x := o.values(n); ReLU(x); ReLUSlopes(o.values(n), x) },
	"Dropout":          func(o *operands, _, n, _ int) { Dropout(o.values(n), o.random.Float64(), o.random.Uint32()) },
	"GRUForward": func(o *operands, m, _, k int) {
		units := m * (k + 1)
		GRUForward(o.values(units), o.values(3*units), o.values(units), o.scaled(3*units, 4), o.values(3*units), k+1)
	},
	"GRUBackward": func(o *operands, m, _, k int) {
		units := m * (k + 1)
		GRUBackward(o.values(units), o.values(units), o.values(units), o.values(3*units), o.values(3*units), k+1)
	},
	"Adam": func(o *operands, _, n, _ int) {
		Adam(o.values(n), o.values(n), o.values(n), o.squares(n), 0.1, 0.9, 0.99, 0.01)
	},
	"RMSprop": func(o *operands, _, n, _ int) { RMSprop(o.values(n), o.values(n), o.squares(n), 0.1, 0.9, 0.01) },

	"Multiply":    func(o *operands, _, n, _ int) { Multiply(o.complex(n), o.complex(n)) },
	"AddProducts": func(o *operands, _, n, _ int) { AddProducts(o.values(n), o.values(n), o.values(n)) },
	"SumRuns": func(o *operands, m, _, k int) {
		lengths, total := make([]int32, m), 0
		for i := range lengths {
			lengths[i] = o.random.Int32N(int32(k + 1))
			total += int(lengths[i])
		}
		SumRuns(o.complex(m), o.complex(total), lengths)
	},
	"Index": func(o *operands, _, n, k int) {
		x := o.values(n)
		o.result(float32(Index(x, 0)))
		if n > 0 {
			o.result(float32(Index(x, x[7*k%n])))
		}
	},
	"Moments": func(o *operands, _, n, _ int) {
		total, first, second := Moments(o.squares(n), o.values(n), 0.2)
		o.fenced = append(o.fenced, []float32{total, first, second})
	},
	"Pulses": func(o *operands, m, n, k int) {
		pulses, delays := NewPulses(math.Cos, k, 20, n+1), make([]float64, m)
		for i := range delays {
			delays[i] = 250*o.random.Float64() - 50
		}
		var placed Delays
		pulses.Place(&placed, delays, 0, 1)
		sum := pulses.Sum(&placed, o.complex(m))
		o.fenced = append(o.fenced, sum.Re, sum.Im)
	},
	"Turn": func(o *operands, _, n, _ int) {
		Aim(o.vectors(n), o.complex(n), o.complex(n), &Turning{Azimuth: [2]float32(o.values(2)), Zenith: [2]float32(o.values(2))})
		Turn(o.vectors(n), Phases{o.values(n), o.values(n)}, Phases{o.values(n), o.values(n)}, o.complex(n), o.complex(n),
			&Turning{[2]float32(o.values(2)), [2]float32(o.values(2)), [2][3]float32{o.triple(), o.triple()}, o.triple()})
	},
	"Fly": func(o *operands, _, n, k int) {
		Fly(o.complex(n), o.values(n), o.scaled(n, float32(k)), o.squares(n), o.values(n), &Loss{0.5, 1, [3]float32(o.squares(3))})
	},
	"Project": func(o *operands, _, n, _ int) {
		Project(o.values(n), o.values(n), o.values(n), o.vectors(n), &Panel{o.triple(), o.triple(), o.triple(), 0.5, 3})
	},
	"Taper": func(o *operands, _, n, _ int) { Taper(o.values(n), o.scaled(n, 0.7), o.scaled(n, 0.7), 1.1, 2) },
	"Steer": func(o *operands, m, n, k int) {
		Steer(o.complex(n), o.values(n), o.complex(n), o.scaled(n, 0.3), o.values(n), o.values(n), Line{int32(m + 1), 0.9, 0.3}, Line{int32(k + 1), 0.5, 0})
	},
	"AddLobes": func(o *operands, m, n, k int) {
		AddLobes(o.values(n), o.values(n), o.values(n), Lobes{Line{int32(m + 1), 0.9, 0.3}, 0.05}, Lobes{Line{int32(k + 1), 0.5, 0}, 0}, 0.3)
	},
	"Powers": func(o *operands, _, n, _ int) {
		powers := make([]float64, n)
		o.result(float32(Powers(powers, o.complex(n), 0.7)))
		for _, power := range powers {
			o.result(float32(power))
		}
	},
	"HornerStep": func(o *operands, _, n, _ int) {
		sums := o.weights(n+1, 1)
		HornerStep(sums[:n], o.weights(n, 1), o.weights(n, 1), 0.3-0.8i)
		for _, sum := range sums {
			o.fenced = append(o.fenced, []float32{real(sum), imag(sum)})
		}
	},
	"Fourier": func(o *operands, m, n, k int) {
		out := NewFourier(256<<(k%2), -m, k).Transform(Complex{o.scaled(n, 0.1), o.scaled(n, 0.1)})
		o.fenced = append(o.fenced, out.Re, out.Im)
	},
	"AddGrid": func(o *operands, m, n, k int) {
		n -= n % GridWaves
		AddGrid(o.complex(n), o.values(n), o.values(n), o.weights((m+1)*(k+1), 0.005), k+1, Placement{0.5, -3, 1})
	},
	"AddStairs": func(o *operands, m, n, k int) {
		n -= n % GridWaves
		AddStairs(o.complex(n), o.values(n), o.values(n), o.stairs(k+1, m+1), Placement{0.5, -3, 1})
	},
}

func TestKernelsMatchTheirPlainTwinsAndEachOther(t *testing.T) {
	for name, call := range calls {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			seed := rapid.Uint64().Draw(t, "seed")
			m, n, k := rapid.IntRange(0, 21).Draw(t, "m"), rapid.IntRange(0, 140).Draw(t, "n"), rapid.IntRange(0, 40).Draw(t, "k")
			if err := compareSets(call, seed, m, n, k); err != nil {
				t.Fatal(err)
			}
		}))
	}
}

func TestEveryTileMatchesThePlainTwin(t *testing.T) {
	for m := range 15 {
		for n := range 131 {
			if err := compareSets(calls["AddMul"], 1, m, n, 3); err != nil {
				t.Fatalf("%d × %d: %v", m, n, err)
			}
		}
	}
}

// compareSets holds every set to the equations within rounding, and a later vector set to the first exactly.
func compareSets(call func(o *operands, m, n, k int), seed uint64, m, n, k int) error {
	results := func(set kernels) []float32 {
		o := operands{random: rand.New(rand.NewPCG(seed, 0))}
		with(set, func() { call(&o, m, n, k) })
		return slices.Concat(o.fenced...)
	}
	want, twin := results(equations), equations.name
	for i, set := range available {
		got := results(set)
		for j, value := range want {
			rounding := i <= 1 && math.Abs(float64(got[j]-value)) <= 4e-6*max(1, math.Abs(float64(value)))
			if got[j] != value && !rounding {
				return fmt.Errorf("value %d is %v with %s and %v with %s", j, got[j], set.name, value, twin)
			}
		}
		if i == 1 {
			want, twin = got, set.name
		}
	}
	return nil
}
