package vector

import "math"

// Add adds x to dst.
func Add(dst, x []float32) {
	mustMatch(len(dst) == len(x))
	active.add(dst, x)
}

// Scale multiplies x by factor.
func Scale(x []float32, factor float32) { active.scale(x, factor) }

// Max returns the largest value of x, passing over NaN, or −Inf if there is none.
func Max(x []float32) float32 { return active.largest(x) }

// SumSquares returns Σx².
func SumSquares(x []float32) float32 { return active.sumSquares(x) }

func addPlain(dst, x []float32) {
	dst = dst[:len(x)]
	for i, value := range x {
		dst[i] += value
	}
}

func scalePlain(x []float32, factor float32) {
	for i := range x {
		x[i] *= factor
	}
}

func largestPlain(x []float32) float32 {
	largest := float32(math.Inf(-1))
	for _, value := range x {
		if value > largest {
			largest = value
		}
	}
	return largest
}

func sumSquaresPlain(x []float32) float32 {
	var even, odd float64
	for ; len(x) >= 2; x = x[2:] {
		even, odd = even+float64(x[0])*float64(x[0]), odd+float64(x[1])*float64(x[1])
	}
	for _, value := range x {
		even += float64(value) * float64(value)
	}
	return float32(even + odd)
}
