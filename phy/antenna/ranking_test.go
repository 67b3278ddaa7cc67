package antenna

import (
	"math/rand/v2"
	"testing"
)

func TestARowCarriesWithTheColumnsUpToItsRank(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var scratch ranking
	var ranks Ranks
	for trial := range 200 {
		axis := func() quantisedAxis {
			a := quantisedAxis{n: 1 + random.IntN(140), offset: random.Float64(), slope: random.Float64(), bend: 1e-5 * random.Float64()}
			if trial%2 == 0 { // a codebook's beam, whose fractions lie in clumps
				a.slope, a.bend = float64(random.IntN(8))/8, a.bend*float64(random.IntN(2))/100
			}
			return a
		}
		across, up, depth := axis(), axis(), uint(1+random.IntN(3))
		columns, rows := scratch.rank(&ranks, &across, &up, depth)
		fractions := func(a *quantisedAxis, offset uint64) (all []uint64) {
			phase, step, turn := a.start()
			for range a.n {
				_, fraction := levelOf(phase+offset, depth)
				all, phase, step = append(all, uint64(fraction)), phase+step, step+turn
			}
			return all
		}
		ofColumns := fractions(&across, 0)
		for row, own := range fractions(&up, halfStep(depth)) {
			for column, other := range ofColumns {
				if carries := own+other >= 1<<32; carries != (columns[column] <= rows[row]) {
					t.Fatalf("trial %d: column %d has rank %d and row %d has %d, but whether they carry is %t", trial, column, columns[column], row, rows[row], carries)
				}
			}
		}
	}
}
