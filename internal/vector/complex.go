package vector

// Complex is a list of complex numbers, with their parts apart.
type Complex struct{ Re, Im []float32 }

// Slice returns count numbers from first on, sharing their storage.
func (z Complex) Slice(first, count int) Complex {
	return Complex{z.Re[first : first+count], z.Im[first : first+count]}
}

// At returns number i.
func (z Complex) At(i int) complex128 { return complex(float64(z.Re[i]), float64(z.Im[i])) }

// Set sets number i.
func (z Complex) Set(i int, value complex128) {
	z.Re[i], z.Im[i] = float32(real(value)), float32(imag(value))
}

// Clear sets all numbers to 0.
func (z Complex) Clear() {
	clear(z.Re)
	clear(z.Im)
}

func (z Complex) has(count int) bool { return len(z.Re) == count && len(z.Im) == count }

// Multiply multiplies each number of z by that of factors.
func Multiply(z, factors Complex) {
	mustMatch(z.has(len(z.Re)) && factors.has(len(z.Re)))
	active.multiply(z.Re, z.Im, factors.Re, factors.Im)
}

func multiplyPlain(re, im, byRe, byIm []float32) {
	im, byRe, byIm = im[:len(re)], byRe[:len(re)], byIm[:len(re)]
	for i := range re {
		re[i], im[i] = re[i]*byRe[i]-im[i]*byIm[i], re[i]*byIm[i]+im[i]*byRe[i]
	}
}

// AddProducts adds a[i]·b[i] to each dst[i].
func AddProducts(dst, a, b []float32) {
	mustMatch(len(a) == len(dst) && len(b) == len(dst))
	active.addProducts(dst, a, b)
}

func addProductsPlain(dst, a, b []float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Powers sets dst to scale·|z|², and returns their sum.
func Powers(dst []float64, z Complex, scale float64) float64 {
	mustMatch(z.has(len(dst)))
	return active.powers(dst, z.Re, z.Im, scale)
}

func powersPlain(dst []float64, re, im []float32, scale float64) (sum float64) {
	re, im = re[:len(dst)], im[:len(dst)]
	for i := range dst {
		power := scale * float64(re[i]*re[i]+im[i]*im[i])
		dst[i], sum = power, sum+power
	}
	return sum
}

// HornerStep sets each sum to sum·step + term·factor.
func HornerStep(sums, steps, terms []complex64, factor complex64) {
	mustMatch(len(steps) == len(sums) && len(terms) == len(sums))
	active.hornerStep(sums, steps, terms, [2]float32{real(factor), imag(factor)})
}

func hornerStepPlain(sums, steps, terms []complex64, factor [2]float32) {
	steps, terms = steps[:len(sums)], terms[:len(sums)]
	by := single{factor[0], factor[1]}
	for i, sum := range sums {
		next := singleOf(sum).timesPlus(singleOf(steps[i]), singleOf(terms[i]).times(by))
		sums[i] = complex(next.re, next.im)
	}
}

// SumRuns cuts z into runs of these lengths, and sets dst to their sums.
func SumRuns(dst, z Complex, lengths []int32) {
	total, signs := 0, int32(0)
	for _, length := range lengths {
		total, signs = total+int(length), signs|length
	}
	mustMatch(dst.has(len(lengths)) && z.has(total) && signs >= 0)
	active.sumRuns(dst.Re, dst.Im, z.Re, z.Im, lengths)
}

func sumRunsPlain(dstRe, dstIm, re, im []float32, lengths []int32) {
	for run, length := range lengths {
		var sumRe, sumIm float32
		for i, part := range im[:len(re[:length])] {
			sumRe, sumIm = sumRe+re[i], sumIm+part
		}
		dstRe[run], dstIm[run], re, im = sumRe, sumIm, re[length:], im[length:]
	}
}

// Index returns the first place of a value in x, or −1.
func Index(x []float32, value float32) int { return active.index(x, value) }

// Moments returns Σw, Σw·(x − about) and Σw·(x − about)² for the weights w.
func Moments(weights, x []float32, about float32) (total, first, second float32) {
	mustMatch(len(weights) == len(x))
	return active.moments(weights, x, about)
}

func momentsPlain(weights, x []float32, about float32) (total, first, second float32) {
	var sum, sumFirst, sumSecond float64
	x = x[:len(weights)]
	for i, weight := range weights {
		w, off := float64(weight), float64(x[i]-about)
		sum, sumFirst, sumSecond = sum+w, sumFirst+w*off, sumSecond+w*off*off
	}
	return float32(sum), float32(sumFirst), float32(sumSecond)
}
