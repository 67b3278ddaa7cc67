package vector

import "math/bits"

// butterflyWidth divides the length of every row that butterflies take.
const butterflyWidth = 16

// radixFourier takes a power of two of points as a matrix: it transforms the columns, twiddles,
// transposes, and transforms the columns again. Each pass thus works on whole rows.
type radixFourier struct {
	rows, cols        int
	firstIn, firstOut int           // from 0 to the size
	twiddles          Complex       // rows × cols
	roots             [][]complex64 // roots[n] holds the first half of the 2ⁿ⁺¹-th roots of unity
	work, spare       Complex
}

func newRadixFourier(size, firstIn, firstOut int) *radixFourier {
	numbers := func() Complex { return Complex{make([]float32, size), make([]float32, size)} }
	rows := 1 << (bits.Len(uint(size)) / 2)
	f := &radixFourier{
		rows: rows, cols: size / rows, firstIn: firstIn & (size - 1), firstOut: firstOut & (size - 1),
		twiddles: numbers(), work: numbers(), spare: numbers(),
	}
	for i := range size {
		f.twiddles.Re[i], f.twiddles.Im[i] = rootOfUnity(int64(i/f.cols*(i%f.cols)), size)
	}
	for half := 1; half < rows; half *= 2 {
		roots := make([]complex64, half)
		for i := range roots {
			roots[i] = complex(rootOfUnity(int64(i), 2*half))
		}
		f.roots = append(f.roots, roots)
	}
	return f
}

func (f *radixFourier) Transform(in Complex) Complex {
	size := len(f.work.Re)
	mustMatch(in.has(len(in.Re)) && len(in.Re) <= size)
	if len(in.Re) < size {
		f.work.Clear()
	}
	rotate(f.work, in, f.firstIn)
	f.transformColumns(f.rows)
	Multiply(f.work, f.twiddles)
	active.transpose(f.spare.Re, f.work.Re, f.rows, f.cols)
	active.transpose(f.spare.Im, f.work.Im, f.rows, f.cols)
	f.work, f.spare = f.spare, f.work
	f.transformColumns(f.cols)
	rotate(f.spare, f.work, size-f.firstOut)
	return f.spare
}

// rotate copies z into dst from a place on, and what doesn't fit to its start.
func rotate(dst, z Complex, first int) {
	copy(dst.Re, z.Re[copy(dst.Re[first:], z.Re):])
	copy(dst.Im, z.Im[copy(dst.Im[first:], z.Im):])
}

// transformColumns is Stockham's form of the radix-2 transform, which needs no reordering.
func (f *radixFourier) transformColumns(rows int) {
	width := len(f.work.Re) / rows
	for pass := bits.Len(uint(rows)) - 2; pass >= 0; pass, width = pass-1, 2*width {
		active.butterflies(f.spare.Re, f.spare.Im, f.work.Re, f.work.Im, f.roots[pass], width)
		f.work, f.spare = f.spare, f.work
	}
}

// butterfliesPlain pairs each row of the first half with its like in the second. They give
// two rows that follow each other: their sum, and their difference times a twiddle.
func butterfliesPlain(dstRe, dstIm, re, im []float32, twiddles []complex64, width int) {
	half := len(re) / 2
	for row, twiddle := range twiddles {
		for first := row * width; first < (row+1)*width; first += butterflyWidth {
			type part = [butterflyWidth]float32
			to := first + row*width
			aRe, aIm, bRe, bIm := (*part)(re[first:]), (*part)(im[first:]), (*part)(re[half+first:]), (*part)(im[half+first:])
			sumRe, sumIm, turnedRe, turnedIm := (*part)(dstRe[to:]), (*part)(dstIm[to:]), (*part)(dstRe[to+width:]), (*part)(dstIm[to+width:])
			for i := range butterflyWidth {
				a, b, c, d := aRe[i], aIm[i], bRe[i], bIm[i]
				sumRe[i], sumIm[i] = a+c, b+d
				turnedRe[i], turnedIm[i] = (a-c)*real(twiddle)-(b-d)*imag(twiddle), (a-c)*imag(twiddle)+(b-d)*real(twiddle)
			}
		}
	}
}
