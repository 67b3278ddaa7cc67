package vector

// GridWaves divides the number of waves that [AddGrid] and [AddStairs] take.
const GridWaves = 32

// Placement says where a grid's first element lies, in pitches from a panel's
// centre. At x and y, a wave of cosines u and v has the phase Scale·(u·x + v·y) cycles.
type Placement struct{ Scale, X, Y float32 }

// steps returns a wave's phasor at the first element, and its factors from one column and one row to the next.
func steps(place *[3]float32, u, v float32) (first, across, up single) {
	x, y := place[0]*u, place[0]*v
	return turnedBy(phasorParts(x*place[1] + y*place[2])), turnedBy(phasorParts(x)), turnedBy(phasorParts(y))
}

// AddGrid adds to dst each wave's sum of weight·phasor over a grid, whose weights go row by row.
func AddGrid(dst Complex, u, v []float32, weights []complex64, columns int, p Placement) {
	n := len(u)
	mustMatch(dst.has(n) && len(v) == n && n%GridWaves == 0 && columns > 0 && len(weights) > 0 && len(weights)%columns == 0)
	active.addGrid(dst.Re, dst.Im, u, v, weights, columns, [3]float32{p.Scale, p.X, p.Y})
}

func addGridPlain(re, im, u, v []float32, weights []complex64, columns int, place [3]float32) {
	for i := 0; i < len(u); i += 2 { // two waves at once hide each other's latency
		firstA, acrossA, upA := steps(&place, u[i], v[i])
		firstB, acrossB, upB := steps(&place, u[i+1], v[i+1])
		var a, b single
		for end := len(weights); end > 0; end -= columns {
			var rowA, rowB single
			row := weights[end-columns : end]
			for n := len(row) - 1; n >= 0; n-- {
				weight := singleOf(row[n])
				rowA, rowB = rowA.timesPlus(acrossA, weight), rowB.timesPlus(acrossB, weight)
			}
			a, b = a.timesPlus(upA, rowA), b.timesPlus(upB, rowB)
		}
		a, b = a.times(firstA), b.times(firstB)
		re[i], im[i], re[i+1], im[i+1] = re[i]+a.re, im[i]+a.im, re[i+1]+b.re, im[i+1]+b.im
	}
}

// Stairs is a grid that sums in the time of one row and one column. An element's
// weight is its column's, times its row's, times Base; or times Base + 1 if its
// column's rank is at most its row's.
type Stairs struct {
	Columns, Rows []complex64
	// ColumnRanks holds each of 1 to len(Columns) once, and RowRanks any of 0 to that.
	ColumnRanks, RowRanks []int32
	Base                  complex64

	sums []float32 // scratch, by rank
}

// AddStairs is [AddGrid] for stairs.
func AddStairs(dst Complex, u, v []float32, s *Stairs, p Placement) {
	n, columns := len(u), len(s.Columns)
	mustMatch(dst.has(n) && len(v) == n && n%GridWaves == 0 && columns > 0 && len(s.Rows) > 0 &&
		len(s.ColumnRanks) == columns && len(s.RowRanks) == len(s.Rows) && within(s.ColumnRanks, columns) && within(s.RowRanks, columns))
	if size := 2 * GridWaves * (columns + 1); len(s.sums) < size {
		s.sums = make([]float32, size)
	}
	active.addStairs(dst.Re, dst.Im, u, v, s.sums, s.Columns, s.Rows, s.ColumnRanks, s.RowRanks,
		[2]float32{real(s.Base), imag(s.Base)}, [3]float32{p.Scale, p.X, p.Y})
}

func within(values []int32, most int) bool {
	for _, value := range values {
		if uint(value) > uint(most) {
			return false
		}
	}
	return true
}

func addStairsPlain(re, im, u, v, scratch []float32, columns, rows []complex64, columnRanks, rowRanks []int32, base [2]float32, place [3]float32) {
	slot := func(rank int32) *[4]float32 { return (*[4]float32)(scratch[4*int(rank):]) }
	columnRanks, rowRanks = columnRanks[:len(columns)], rowRanks[:len(rows)]
	for i := 0; i < len(u); i += 2 { // as in addGridPlain
		turnA, acrossA, upA := steps(&place, u[i], v[i])
		turnB, acrossB, upB := steps(&place, u[i+1], v[i+1])
		for column, weight := range columns {
			a, b, to := turnA.times(singleOf(weight)), turnB.times(singleOf(weight)), slot(columnRanks[column])
			to[0], to[1], to[2], to[3] = a.re, a.im, b.re, b.im
			turnA, turnB = turnA.times(acrossA), turnB.times(acrossB)
		}
		var totalA, totalB, a, b single
		clear(scratch[:4])
		for left := scratch[4 : 4*len(columns)+4]; len(left) >= 4; left = left[4:] {
			totalA, totalB = totalA.plus(single{left[0], left[1]}), totalB.plus(single{left[2], left[3]})
			left[0], left[1], left[2], left[3] = totalA.re, totalA.im, totalB.re, totalB.im
		}
		totalA, totalB = totalA.times(single{base[0], base[1]}), totalB.times(single{base[0], base[1]})
		for row := len(rows) - 1; row >= 0; row-- {
			from, weight := slot(rowRanks[row]), rows[row]
			a = a.timesPlus(upA, totalA.plus(single{from[0], from[1]}).times(singleOf(weight)))
			b = b.timesPlus(upB, totalB.plus(single{from[2], from[3]}).times(singleOf(weight)))
		}
		re[i], im[i], re[i+1], im[i+1] = re[i]+a.re, im[i]+a.im, re[i+1]+b.re, im[i+1]+b.im
	}
}
