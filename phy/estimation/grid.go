package estimation

import (
	"math"

	"github.com/skybeam-sim/skybeam/internal/vector"
)

// grid is the oversampled two-dimensional DFT F from a panel's elements to directions, scaled so that Fᴴ·F = I.
type grid struct {
	panel         Panel
	columns, rows int
	// The vertical transform acts on both parts at once. The horizontal one has its real part, its imaginary part, and that negated.
	vertical, verticalBack     vector.Matrix
	horizontal, horizontalBack [3]vector.Matrix
	between                    signal // rows × the panel's columns
}

func newGrid(p Panel, oversampling int) *grid {
	directions := func(elements int) int {
		if elements == 1 {
			return 1
		}
		return elements * oversampling
	}
	g := &grid{panel: p, columns: directions(p.Columns), rows: directions(p.Rows)}
	g.between, g.vertical = newSignal(g.rows*p.Columns), newMatrix(2*g.rows, 2*p.Rows)
	for v := range g.rows {
		upper, lower := g.vertical.Data[2*p.Rows*v:], g.vertical.Data[2*p.Rows*(g.rows+v):]
		for r := range p.Rows {
			re, im := root(v*r, g.rows)
			upper[r], upper[p.Rows+r], lower[r], lower[p.Rows+r] = re, -im, im, re
		}
	}
	g.verticalBack = transposed(g.vertical)
	for part := range g.horizontal {
		m := newMatrix(p.Columns, g.columns)
		for i := range m.Data {
			re, im := root(i/g.columns*(i%g.columns), g.columns)
			m.Data[i] = [...]float32{re, im, -im}[part]
		}
		g.horizontal[part], g.horizontalBack[part] = m, transposed(m)
	}
	return g
}

// root returns exp(−j2π·k/n)/√n.
func root(k, n int) (re, im float32) {
	sin, cos := math.Sincos(-2 * math.Pi * float64(k%n) / float64(n))
	return float32(cos / math.Sqrt(float64(n))), float32(sin / math.Sqrt(float64(n)))
}

func newMatrix(rows, columns int) vector.Matrix {
	return asMatrix(make([]float32, rows*columns), columns)
}

func asMatrix(values []float32, columns int) vector.Matrix {
	return vector.Matrix{Data: values, Rows: len(values) / columns, Cols: columns}
}

func transposed(m vector.Matrix) vector.Matrix {
	t := newMatrix(m.Cols, m.Rows)
	vector.Transpose(t, m)
	return t
}

func (g *grid) bins() int { return g.columns * g.rows }

// forward writes F·channel.
func (g *grid) forward(spectrum, channel signal) {
	vector.Mul(asMatrix(g.between, g.panel.Columns), g.vertical, asMatrix(channel, g.panel.Columns), nil)
	multiply(spectrum, g.between, g.horizontal[0], g.horizontal[1], g.horizontal[2])
}

// adjoint writes Fᴴ·spectrum.
func (g *grid) adjoint(channel, spectrum signal) {
	multiply(g.between, spectrum, g.horizontalBack[0], g.horizontalBack[2], g.horizontalBack[1])
	vector.Mul(asMatrix(channel, g.panel.Columns), g.verticalBack, asMatrix(g.between, g.panel.Columns), nil)
}

// multiply writes x·(re + j·im).
func multiply(dst, x signal, re, im, negatedIm vector.Matrix) {
	to, from := dst.parts(), x.parts()
	vector.Mul(asMatrix(dst, re.Cols), asMatrix(x, re.Rows), re, nil)
	vector.AddMul(asMatrix(to[0], re.Cols), asMatrix(from[1], re.Rows), negatedIm)
	vector.AddMul(asMatrix(to[1], re.Cols), asMatrix(from[0], re.Rows), im)
}

// operations returns the cost of either direction by FFTs, at 5·n·log₂n each, as a station would do it.
// The matrix products here give the same values, and are quicker in a simulation.
func (g *grid) operations() float64 {
	fft := func(n int) float64 { return 5 * float64(n) * math.Log2(float64(n)) }
	return float64(g.panel.Columns)*fft(g.rows) + float64(g.rows)*fft(g.columns)
}
