package antenna

import (
	"math/bits"
	"slices"

	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// ranking is the memory in which a tile's columns are sorted by the fraction of their phase.
type ranking struct {
	keys, sorted []uint64 // the fraction's complement, and then the column
	starts       []int32  // in sorted, by the key's first bits
}

// Ranks is the order in which the phases of a tile's rows and columns carry when they are rounded.
// It changes only with the beam, so a link keeps it from one frame to the next.
type Ranks struct {
	across, up    quantisedAxis // without their fields
	depth         uint
	columns, rows []int32
}

// rank brings ranks up to date, and returns them as [vector.Stairs] takes them.
func (r *ranking) rank(ranks *Ranks, across, up *quantisedAxis, depth uint) (columns, rows []int32) {
	phases := func(a *quantisedAxis) quantisedAxis {
		return quantisedAxis{n: a.n, offset: a.offset, slope: a.slope, bend: a.bend}
	}
	if ranks.across != phases(across) || ranks.up != phases(up) || ranks.depth != depth {
		ranks.across, ranks.up, ranks.depth = phases(across), phases(up), depth
		ranks.columns, ranks.rows = num.Sized(ranks.columns, across.n), num.Sized(ranks.rows, up.n)
		r.fill(ranks.columns, ranks.rows, across, up, depth)
	}
	return ranks.columns, ranks.rows
}

// fill orders the columns by falling fraction, and counts for each row those whose fraction carries with its own.
func (r *ranking) fill(columns, rows []int32, across, up *quantisedAxis, depth uint) {
	if depth == 0 {
		for column := range columns {
			columns[column] = int32(column + 1)
		}
		clear(rows)
		return
	}
	shift := r.sort(across, depth)
	for rank, key := range r.sorted[:across.n] {
		columns[uint32(key)] = int32(rank + 1)
	}
	phase, step, turn := up.start()
	for row := range rows {
		_, fraction := levelOf(phase+halfStep(depth), depth)
		key := uint64(fraction) << 32
		carried := r.starts[key>>shift]
		_, below := bits.Sub64(r.sorted[carried], key, 0) // the first step takes no branch
		for carried += int32(below); r.sorted[carried] < key; {
			carried++
		}
		rows[row], phase, step = carried, phase+step, step+turn
	}
}

// sort fills r.sorted, which ends in the greatest key, and returns the shift from a key to its
// bin. Fractions are mostly spread evenly, so few bins hold more than one.
func (r *ranking) sort(across *quantisedAxis, depth uint) (shift uint) {
	n, width := across.n, uint(bits.Len(uint(across.n)))
	shift = (64 - width) & 63
	r.keys, r.sorted, r.starts = num.Sized(r.keys, n), num.Sized(r.sorted, n+1), num.Sized(r.starts, 1<<width)
	keys, sorted, starts := r.keys, r.sorted, r.starts
	clear(starts)
	phase, step, turn := across.start()
	for column := range keys {
		_, fraction := levelOf(phase, depth)
		key := uint64(^fraction)<<32 | uint64(column)
		keys[column], phase, step = key, phase+step, step+turn
		starts[key>>shift]++
	}
	var end, fullest int32
	for bin, count := range starts {
		end, fullest = end+count, max(fullest, count)
		starts[bin] = end
	}
	for _, key := range keys {
		starts[key>>shift]--
		sorted[starts[key>>shift]] = key
	}
	sorted[n] = 1<<64 - 1
	const fewToInsert = 12
	if fullest > fewToInsert {
		slices.Sort(sorted)
		return shift
	}
	for i := 1; i < n; i++ {
		for j := i; j > 0 && sorted[j] < sorted[j-1]; j-- {
			sorted[j], sorted[j-1] = sorted[j-1], sorted[j]
		}
	}
	return shift
}
