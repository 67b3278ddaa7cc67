package num

import "github.com/skybeam-sim/skybeam/internal/vector"

// Sized returns a slice of length n in the memory of s where that is large enough. Its contents are stale.
func Sized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+n/2)
}

// SizedComplex is [Sized] for a list of complex numbers.
func SizedComplex(z vector.Complex, n int) vector.Complex {
	return vector.Complex{Re: Sized(z.Re, n), Im: Sized(z.Im, n)}
}

// Padded rounds a number of waves up to what every kernel of package vector takes.
func Padded(count int) int {
	return (count + vector.GridWaves - 1) / vector.GridWaves * vector.GridWaves
}
