package estimation

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/skybeam-sim/skybeam/sim"
)

// Panel is Columns × Rows elements, numbered by rows, in Chains sub-surfaces of consecutive elements.
type Panel struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
	Chains  int `json:"chains"`
}

// Elements returns the number of elements.
func (p Panel) Elements() int { return p.Columns * p.Rows }

// Size returns the elements of a sub-surface, which is also the patterns of a full sounding.
func (p Panel) Size() int { return p.Elements() / p.Chains }

// The largest panel, which keeps an estimate within a second.
const mostElements, longestSide = 4096, 256

// Check says why a panel can't be sounded with [Patterns], if it can't.
func (p Panel) Check() error {
	switch {
	case min(p.Columns, p.Rows, p.Chains) < 1 || max(p.Columns, p.Rows) > longestSide || p.Elements() > mostElements:
		return fmt.Errorf("an array of %d × %d is past the limit of %d elements, and %d a side", p.Columns, p.Rows, mostElements, longestSide)
	case p.Elements()%p.Chains != 0 || bits.OnesCount(uint(p.Size())) != 1:
		return fmt.Errorf("the patterns are Hadamard's, so a sub-surface needs a power of two of elements, and %d on %d chains don't give that", p.Elements(), p.Chains)
	}
	return nil
}

// Design is a panel, and how many patterns a sounding of it takes.
type Design struct {
	Panel
	Count int `json:"patterns"`
}

// Sounded returns the design that takes a share of a full sounding's patterns, rounded up.
func (p Panel) Sounded(share float64) Design {
	const rounding = 1e-9
	return Design{p, max(1, int(math.Ceil(share*float64(p.Size())-rounding)))}
}

// Readings returns how many values a user measures: one of each chain under each pattern.
func (d Design) Readings() int { return d.Count * d.Chains }

func (d Design) String() string {
	return fmt.Sprintf("%d patterns of %d × %d elements on %d chains", d.Count, d.Columns, d.Rows, d.Chains)
}

// Patterns is the matrix A of a sounding, whose rows are orthonormal. Each sub-surface takes some
// rows of a Hadamard matrix, with the columns' signs scrambled so that every direction is lit alike.
// It is not safe for concurrent use.
type Patterns struct {
	Design
	signs  []float32 // by element: ±1/√Size
	chosen []int     // by reading: its place among the Hadamard transforms of all sub-surfaces
	work   []float32
	exact  []complex128
}

// NewPatterns returns the patterns of a design that passes [Panel.Check]. They are the same in every run, as a model learns them.
func NewPatterns(d Design) *Patterns {
	random, size := sim.NewStream(0, "sounding patterns"), d.Size()
	p := &Patterns{Design: d, work: make([]float32, d.Elements()), exact: make([]complex128, d.Elements())}
	for range d.Elements() {
		p.signs = append(p.signs, float32(2*random.IntN(2)-1)/float32(math.Sqrt(float64(size))))
	}
	for chain := range d.Chains {
		for _, row := range random.Perm(size)[:d.Count] {
			p.chosen = append(p.chosen, chain*size+row)
		}
	}
	return p
}

// Read writes an example's readings: A·channel, with fresh noise.
func (p *Patterns) Read(readings []complex128, e Example, random *rand.Rand) {
	for n, h := range e.Channel {
		p.exact[n] = h * complex(float64(p.signs[n]), 0)
	}
	hadamard(p.exact, p.Size())
	deviation := math.Sqrt(e.Noise / 2)
	for i, at := range p.chosen {
		readings[i] = p.exact[at] + complex(deviation*random.NormFloat64(), deviation*random.NormFloat64())
	}
}

// forward writes A·channel.
func (p *Patterns) forward(readings, channel signal) {
	for part, values := range channel.parts() {
		for n, h := range values {
			p.work[n] = h * p.signs[n]
		}
		hadamard(p.work, p.Size())
		dst := readings.parts()[part]
		for i, at := range p.chosen {
			dst[i] = p.work[at]
		}
	}
}

// adjoint writes Aᵀ·readings.
func (p *Patterns) adjoint(channel, readings signal) {
	clear(channel)
	for part, values := range channel.parts() {
		for i, reading := range readings.parts()[part] {
			values[p.chosen[i]] = reading
		}
		hadamard(values, p.Size())
		for n, sign := range p.signs {
			values[n] *= sign
		}
	}
}

// operations returns the cost of forward or adjoint.
func (p *Patterns) operations() float64 {
	return 2 * float64(p.Elements()) * (1 + math.Log2(float64(p.Size())))
}

// hadamard transforms each run of size values in place, without scaling.
func hadamard[T float32 | complex128](x []T, size int) {
	for half := 1; half < size; half *= 2 {
		for first := 0; first < len(x); first += 2 * half {
			for i := first; i < first+half; i++ {
				x[i], x[i+half] = x[i]+x[i+half], x[i]-x[i+half]
			}
		}
	}
}
