package vector

import "math"

// largestFactor keeps a transform's tables within 1 MiB each.
const largestFactor = 256

// Fourier is a discrete Fourier transform of one size. It is not safe for concurrent use.
type Fourier interface {
	// Transform returns the transform of in followed by zeros. It is valid until the next call.
	Transform(in Complex) Complex
}

// matrixFourier takes P·Q points as two matrix products with a twiddle between them (Cooley and Tukey, 1965).
type matrixFourier struct {
	p, q            int
	first           [2][]float32 // 2P × P, for the real and for the imaginary part
	twiddles        Complex      // Q × P
	second          []float32    // 2Q × 2Q
	in, middle, out []float32    // the real parts, and then the imaginary
}

// NewFourier returns the transform out[k] = Σ in[d]·exp(−j2π·(k + firstOut)·(d + firstIn)/size).
// It returns nil unless size is a power of two, or a product of two numbers up to 256.
func NewFourier(size, firstIn, firstOut int) Fourier {
	if size >= butterflyWidth*butterflyWidth && size&(size-1) == 0 {
		return newRadixFourier(size, firstIn, firstOut)
	}
	p := cheapestFactor(size)
	if p == 0 {
		return nil
	}
	q := size / p
	floats := func(count int) []float32 { return make([]float32, count) }
	f := &matrixFourier{
		p: p, q: q, first: [2][]float32{floats(2 * p * p), floats(2 * p * p)}, twiddles: Complex{floats(size), floats(size)},
		second: floats(4 * q * q), in: floats(2 * size), middle: floats(2 * size), out: floats(2 * size),
	}
	root := func(k, d int) (re, im float32) { return rootOfUnity(int64(k)*int64(d), size) }
	for i := range p * p {
		re, im := root(i%p+firstOut, i/p*q)
		f.first[0][i], f.first[0][p*p+i], f.first[1][i], f.first[1][p*p+i] = re, -im, im, re
	}
	for i := range size {
		f.twiddles.Re[i], f.twiddles.Im[i] = root(i%p+firstOut, i/p+firstIn)
	}
	for k := range q {
		upper, lower := f.second[2*q*k:], f.second[2*q*(q+k):]
		for d := range q {
			re, im := root(k*p, d+firstIn)
			upper[d], upper[q+d], lower[d], lower[q+d] = re, -im, im, re
		}
	}
	return f
}

// rootOfUnity returns exp(−j2π·power/size).
func rootOfUnity(power int64, size int) (re, im float32) {
	sin, cos := math.Sincos(-2 * math.Pi * float64(power%int64(size)) / float64(size))
	return float32(cos), float32(sin)
}

// cheapestFactor returns the P that takes the fewest vectors of 16, or 0.
func cheapestFactor(size int) (best int) {
	least := math.MaxInt
	for p := min(size, largestFactor); p > 0; p-- {
		if q := size / p; p*q == size && q <= largestFactor && (p+15)/16*q*(p+q) < least {
			best, least = p, (p+15)/16*q*(p+q)
		}
	}
	return best
}

func (f *matrixFourier) Transform(in Complex) Complex {
	p, q, size, given := f.p, f.q, f.p*f.q, len(in.Re)
	mustMatch(in.has(given) && given <= size)
	for part, values := range [...][]float32{in.Re, in.Im} {
		padded := f.in[part*size:][:size]
		clear(padded[copy(padded, values):])
	}
	for part, table := range f.first {
		first := product{dst: f.middle[part*size:][:size], a: f.in, b: table, rows: q, cols: p, depth: 2 * p, aRow: 1, aCol: q}
		first.compute()
	}
	active.multiply(f.middle[:size], f.middle[size:], f.twiddles.Re, f.twiddles.Im)
	second := product{dst: f.out, a: f.second, b: f.middle, rows: 2 * q, cols: p, depth: 2 * q, aRow: 2 * q, aCol: 1}
	second.compute()
	return Complex{f.out[:size], f.out[size:]}
}
