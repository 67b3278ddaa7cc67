package vector

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
)

func someOperands() *operands { return &operands{random: rand.New(rand.NewPCG(1, 2))} }

func turned(cycles float64) complex128 { return cmplx.Rect(1, 2*math.Pi*cycles) }

func TestFourierIsTheSumThatDefinesIt(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		for _, size := range []int{1, 12, 33, 66, 127, 256, 512, 792, 2048} {
			firstIn, firstOut, in := -size/4, -size/2, someOperands().complex(size-size/3)
			out := NewFourier(size, firstIn, firstOut).Transform(in)
			for k := 0; k < size; k += 1 + size/40 {
				var want complex128
				for d := range in.Re {
					want += in.At(d) * turned(-float64((k+firstOut)*(d+firstIn))/float64(size))
				}
				if cmplx.Abs(out.At(k)-want) > 2e-5 {
					t.Fatalf("bin %d of %d is %v, want %v", k, size, out.At(k), want)
				}
			}
		}
	})
	if NewFourier(257, 0, 0) != nil {
		t.Error("a large prime has a transform")
	}
}

func TestPulsesAreSampledAtAnyDelay(t *testing.T) {
	const reach = 13
	pulse := func(x float64) float64 { return math.Exp(-x * x / 8) }
	forEachSet(t, func(t *testing.T) {
		for _, window := range []int{1, 16, 66, 200} {
			pulses := NewPulses(pulse, reach, 64, window)
			for delay := -20.0; delay < float64(window+20); delay += 0.37 {
				var placed Delays
				pulses.Place(&placed, []float64{2*delay + 7, 1e12}, 7, 0.5)
				sum := pulses.Sum(&placed, Complex{[]float32{1, 5}, []float32{-0.5, 5}})
				for d := range window {
					if want := complex(pulse(float64(d)-delay), 0) * (1 - 0.5i); cmplx.Abs(sum.At(d)-want) > 2e-5 {
						t.Fatalf("sample %d of %d at a delay of %v is %v, want %v", d, window, delay, sum.At(d), want)
					}
				}
			}
		}
	})
}

func TestSteeringGridsAndStairsAreSumsOverElements(t *testing.T) {
	const columns, rows, n, scale = 6, 5, GridWaves, 0.9
	forEachSet(t, func(t *testing.T) {
		o := someOperands()
		u, v, stairs, ones := o.values(n), o.values(n), o.stairs(columns, rows), make([]float32, n)
		u[0], v[0], u[1] = 0, 0, 1/scale // the main lobe and a grating lobe
		var weights []complex64
		for i := range columns * rows {
			weight := stairs.Base
			if stairs.ColumnRanks[i%columns] <= stairs.RowRanks[i/columns] {
				weight++
			}
			weights = append(weights, weight*stairs.Columns[i%columns]*stairs.Rows[i/columns])
		}
		for i := range ones {
			ones[i] = 1
		}
		steered, grid, stepped, place := o.complex(n), o.complex(n), o.complex(n), Placement{scale, -2.5, -2}
		grid.Clear()
		stepped.Clear()
		Steer(steered, o.values(n), Complex{ones, make([]float32, n)}, ones, u, v, Line{columns, scale, 0}, Line{rows, scale, 0})
		lobes := make([]float32, n)
		AddLobes(lobes, u, v, Lobes{Line: Line{columns, scale, 0}}, Lobes{Line: Line{rows, scale, 0}}, 1)
		AddGrid(grid, u, v, weights, columns, place)
		AddStairs(stepped, u, v, stairs, place)
		for wave := range n {
			var mean, sum complex128
			for i, weight := range weights {
				phasor := turned(scale * (float64(u[wave])*(float64(i%columns)-2.5) + float64(v[wave])*(float64(i/columns)-2)))
				mean, sum = mean+phasor/(columns*rows), sum+phasor*complex128(weight)
			}
			if cmplx.Abs(mean) > float64(lobes[wave])+1e-6 {
				t.Errorf("wave %d: the mean %v exceeds its bound %v", wave, mean, lobes[wave])
			}
			if !(cmplx.Abs(steered.At(wave)-mean) < 1e-5 && cmplx.Abs(grid.At(wave)-sum) < 1e-7 && cmplx.Abs(stepped.At(wave)-sum) < 1e-7) {
				t.Fatalf("wave %d: steered %v, want %v; grid %v and stairs %v, want %v", wave, steered.At(wave), mean, grid.At(wave), stepped.At(wave), sum)
			}
		}
	})
}

func TestCosinesAddUp(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		random, want := someOperands().random, 0.0
		sum := NewCosines(32, func() ([3]float64, float64) {
			k, phase := [3]float64{random.NormFloat64(), random.NormFloat64(), 1e3 * random.NormFloat64()}, random.Float64()
			want += math.Cos(2 * math.Pi * (phase + 3*k[0] - 70*k[1] + 500*k[2]))
			return k, phase
		})
		if got := sum.At(3, -70, 500); math.Abs(got-want) > 1e-6 {
			t.Errorf("the sum is %v, want %v", got, want)
		}
	})
}
