package vector

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// BenchmarkMul names a product of m×k by k×n as m x k x n.
func BenchmarkMul(b *testing.B) {
	o := operands{random: rand.New(rand.NewPCG(1, 2))}
	for _, shape := range [][3]int{{256, 256, 256}, {1024, 70, 60}, {128, 53, 60}, {8, 40, 96}, {256, 12, 32}, {1, 256, 256}} {
		m, k, n := shape[0], shape[1], shape[2]
		matrix := func(rows, cols int) Matrix { return Matrix{append([]float32(nil), o.values(rows*cols)...), rows, cols} }
		dst, left, right := matrix(m, n), matrix(m, k), matrix(k, n)
		for _, set := range available {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", m, k, n, set.name), func(b *testing.B) {
				with(set, func() {
					for b.Loop() {
						Mul(dst, left, right, nil)
					}
				})
				b.ReportMetric(float64(2*m*k*n)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}

// BenchmarkKernels takes 256 values or waves through each kernel.
func BenchmarkKernels(b *testing.B) {
	const n = 256
	o := someOperands()
	x, y, z, dst, spare, directions := o.scaled(n, 0.7), o.scaled(n, 0.7), o.complex(n), o.complex(n), o.values(n), o.vectors(n)
	gates, inputs, stairs, weights := o.values(3*n), o.values(3*n), o.stairs(128, 128), o.weights(64, 0.1)
	panel, loss, fourier := &Panel{o.triple(), o.triple(), o.triple(), 0, 3}, &Loss{Length: 1, Attenuation: [3]float32{0.1}}, NewFourier(2*n, 0, 0)
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"Exp", func() { Exp(spare, x, 0) }},
		{"Tanh", func() { Tanh(spare, x) }},
		{"GRUForward", func() { GRUForward(spare, gates, x, inputs, inputs, 32) }},
		{"Fly", func() { Fly(dst, x, y, x, y, loss) }},
		{"Project", func() { Project(dst.Re, dst.Im, spare, directions, panel) }},
		{"Taper", func() { copy(spare, x); Taper(spare, x, y, 1, 3) }},
		{"Steer", func() { Steer(dst, spare, z, x, x, y, Line{32, 0.5, 0.1}, Line{32, 0.5, 0}) }},
		{"AddGrid", func() { AddGrid(dst, x, y, weights, 8, Placement{Scale: 0.5}) }},
		{"AddStairs", func() { AddStairs(dst, x, y, stairs, Placement{Scale: 0.5}) }},
		{"Fourier", func() { fourier.Transform(z) }},
	} {
		for _, set := range available {
			b.Run(kernel.name+"/"+set.name, func(b *testing.B) {
				with(set, func() {
					for b.Loop() {
						kernel.run()
					}
				})
			})
		}
	}
}
