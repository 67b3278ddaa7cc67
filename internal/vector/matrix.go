package vector

// Matrix is a view of Data as rows of Cols values, one row after another.
type Matrix struct {
	Data       []float32
	Rows, Cols int
}

// Row returns row i, sharing its storage.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Slice returns count rows from row first on, sharing their storage.
func (m Matrix) Slice(first, count int) Matrix {
	return Matrix{m.Data[first*m.Cols : (first+count)*m.Cols], count, m.Cols}
}

func (m *Matrix) is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && rows|cols >= 0 && len(m.Data) == rows*cols
}

// Mul sets dst to a·b and adds bias, which may be nil, to each row.
// With one row in a, it is the product of a vector and a matrix.
func Mul(dst, a, b Matrix, bias []float32) {
	rows, cols, depth := dst.Rows, dst.Cols, b.Rows
	mustMatch(dst.is(rows, cols) && a.is(rows, depth) && b.is(depth, cols) && (bias == nil || len(bias) == cols))
	p := product{dst.Data, bias, a.Data, b.Data, rows, cols, depth, 0, depth, 1}
	p.compute()
}

// AddMul adds a·b to dst.
func AddMul(dst, a, b Matrix) {
	rows, cols, depth := dst.Rows, dst.Cols, b.Rows
	mustMatch(dst.is(rows, cols) && a.is(rows, depth) && b.is(depth, cols))
	p := product{dst.Data, dst.Data, a.Data, b.Data, rows, cols, depth, cols, depth, 1}
	p.compute()
}

// AddTransposedMul adds aᵀ·b to dst. For a·bᵀ, [Transpose] b first.
func AddTransposedMul(dst, a, b Matrix) {
	rows, cols, depth := dst.Rows, dst.Cols, b.Rows
	mustMatch(dst.is(rows, cols) && a.is(depth, rows) && b.is(depth, cols))
	p := product{dst.Data, dst.Data, a.Data, b.Data, rows, cols, depth, cols, 1, rows}
	p.compute()
}

var one = []float32{1}

// AddRows adds every row of m to dst.
func AddRows(dst []float32, m Matrix) {
	mustMatch(m.is(m.Rows, len(dst)))
	p := product{dst: dst, start: dst, a: one, b: m.Data, rows: 1, cols: m.Cols, depth: m.Rows}
	p.compute()
}

// Transpose sets dst to mᵀ. They must not overlap.
func Transpose(dst, m Matrix) {
	mustMatch(m.is(m.Rows, m.Cols) && dst.is(m.Cols, m.Rows))
	active.transpose(dst.Data, m.Data, m.Rows, m.Cols)
}

func transposePlain(dst, src []float32, rows, cols int) {
	i := 0
	for ; i+4 <= rows; i += 4 {
		a, b, c, d := src[i*cols:][:cols], src[(i+1)*cols:][:cols], src[(i+2)*cols:][:cols], src[(i+3)*cols:][:cols]
		for j := range a {
			to := (*[4]float32)(dst[j*rows+i:])
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < rows; i++ {
		for j, value := range src[i*cols:][:cols] {
			dst[j*rows+i] = value
		}
	}
}
