package vector

// product describes dst[i][j] = start[i·startRow + j] + Σ a[i·aRow + k·aCol]·b[k][j],
// which covers a bias, an accumulation and a transposed a. An empty start is zero.
type product struct {
	dst, start, a, b     []float32
	rows, cols, depth    int
	startRow, aRow, aCol int
}

// strip computes cols columns of a product of some depth. Its strides are in bytes.
type strip func(dst, start, a, b *float32, rows, cols, depth, row, startRow, aRow, aCol int)

const (
	floatBytes  = 4
	widestStrip = 64
)

var zeros [widestStrip]float32

func (p *product) compute() {
	if active.nextStrip == nil || p.rows == 0 || p.depth == 0 {
		p.computePlain()
		return
	}
	for col := 0; col < p.cols; {
		compute, cols := active.nextStrip(p.rows, p.cols-col)
		start := &zeros[0]
		if len(p.start) > 0 {
			start = &p.start[col]
		}
		compute(&p.dst[col], start, &p.a[0], &p.b[col], p.rows, cols, p.depth,
			floatBytes*p.cols, floatBytes*p.startRow, floatBytes*p.aRow, floatBytes*p.aCol)
		col += cols
	}
}

// computePlain is the only product that arm64 has. It takes four terms of two rows at a time, which spares loads and stores.
func (p *product) computePlain() {
	for i := range p.rows {
		if len(p.start) == 0 {
			clear(p.dstRow(i))
		} else {
			copy(p.dstRow(i), p.start[i*p.startRow:])
		}
	}
	whole, i := p.depth&^3, 0
	for ; i+2 <= p.rows; i += 2 {
		for k := 0; k < whole; k += 4 {
			p.addToTwoRows(i, k)
		}
	}
	for ; i < p.rows; i++ {
		for k := 0; k < whole; k += 4 {
			p.addToRow(i, k)
		}
	}
	for k := whole; k < p.depth; k++ {
		for i := range p.rows {
			sums, factor := p.dstRow(i), p.a[i*p.aRow+k*p.aCol]
			for j, term := range p.bRow(k)[:len(sums)] {
				sums[j] += factor * term
			}
		}
	}
}

func (p *product) dstRow(i int) []float32 { return p.dst[i*p.cols:][:p.cols] }
func (p *product) bRow(k int) []float32   { return p.b[k*p.cols:][:p.cols] }

// factors is four values of a row of a.
type factors struct{ first, second, third, fourth float32 }

func (p *product) factorsAt(i, k int) factors {
	a := p.a[i*p.aRow+k*p.aCol:]
	return factors{a[0], a[p.aCol], a[2*p.aCol], a[3*p.aCol]}
}

func (f factors) addTo(sum, b0, b1, b2, b3 float32) float32 {
	return sum + f.first*b0 + f.second*b1 + f.third*b2 + f.fourth*b3
}

func (p *product) addToRow(i, k int) {
	sums, a := p.dstRow(i), p.factorsAt(i, k)
	n := len(sums)
	b0, b1, b2, b3 := p.bRow(k)[:n], p.bRow(k + 1)[:n], p.bRow(k + 2)[:n], p.bRow(k + 3)[:n]
	for j, sum := range sums {
		sums[j] = sum + a.first*b0[j] + a.second*b1[j] + a.third*b2[j] + a.fourth*b3[j]
	}
}

func (p *product) addToTwoRows(i, k int) {
	upper, a, c := p.dstRow(i), p.factorsAt(i, k), p.factorsAt(i+1, k)
	n := len(upper)
	lower, b0, b1, b2, b3 := p.dstRow(i + 1)[:n], p.bRow(k)[:n], p.bRow(k + 1)[:n], p.bRow(k + 2)[:n], p.bRow(k + 3)[:n]
	for j, sum := range upper {
		w, x, y, z := b0[j], b1[j], b2[j], b3[j]
		upper[j], lower[j] = a.addTo(sum, w, x, y, z), c.addTo(lower[j], w, x, y, z)
	}
}
