package link

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/skybeam-sim/skybeam/phy/precoding"
)

const (
	mostPartitioned    = 6  // streams, of which every partition is weighed
	partitionFrequency = 16 // the most frequencies at which they are
)

// partition splits the users into sets that are served in turn, each for its members' airtime.
// A set is a bit mask. No set of several holds a user that it can't serve, so none lives on that user's share.
func (m *multiplexer) partition() []uint {
	all := uint(1)<<len(m.users) - 1
	m.sets = m.sets[:0]
	switch {
	case len(m.users) == 1:
		m.sets = append(m.sets, all)
	case m.digital.scheme == precoding.ZeroForcing && !m.uplink:
		for left := all; left != 0; left &^= m.sets[len(m.sets)-1] {
			m.sets = append(m.sets, m.shed(left))
		}
	case len(m.users) > mostPartitioned:
		m.bestRuns()
	default:
		m.bestPartition(all)
	}
	return m.sets
}

// bestPartition finds the sets that carry the most. Leaving a user out is among
// its choices, so no policy gains by dropping one, and more power never carries less.
func (m *multiplexer) bestPartition(all uint) {
	var together, best [1 << mostPartitioned]float64
	var first [1 << mostPartitioned]uint
	for set := uint(1); set <= all; set++ {
		together[set], best[set] = m.carried(set), math.Inf(-1)
		for part := set; part != 0; part = (part - 1) & set {
			if total := together[part] + best[set&^part]; part&(set&-set) != 0 && total > best[set] {
				best[set], first[set] = total, part
			}
		}
	}
	for ; all != 0; all &^= first[all] {
		m.sets = append(m.sets, first[all])
	}
}

// bestRuns is bestPartition for more users than can all be tried. It lines them up, and finds the
// best way to cut the line. The line doesn't depend on the power, so more still never carries less.
func (m *multiplexer) bestRuns() {
	line := m.lineUp()
	var best [MaxChains + 1]float64 // of the first so many
	var last [MaxChains + 1]uint
	for end := 1; end <= len(m.users); end++ {
		best[end] = math.Inf(-1)
		for start, set := end-1, uint(0); start >= 0; start-- {
			set |= 1 << line[start]
			if total := best[start] + m.carried(set); total > best[end] {
				best[end], last[end] = total, set
			}
		}
	}
	for end := len(m.users); end > 0; end -= bits.OnesCount(last[end]) {
		m.sets = append(m.sets, last[end])
	}
}

// lineUp orders the users so that neighbours are easy to tell apart, by semi-orthogonal user selection (Yoo and
// Goldsmith, 2006): next comes the one with the most power outside the span of those before, and when none has enough, a new span begins.
func (m *multiplexer) lineUp() (line [MaxChains]int) {
	const enough = 0.1 // of a user's own power
	var residues [MaxChains][MaxChains]complex128
	left, fresh := uint(1)<<len(m.users)-1, true
	for place := 0; left != 0; {
		next, most := -1, -1.0
		for user := range m.users {
			row := m.row(m.channel, m.frequencies/2, user)
			if fresh {
				copy(residues[user][:], row)
			}
			if power := energyOf(residues[user][:m.chains]); left>>user&1 == 1 && power >= enough*energyOf(row) && power > most {
				next, most = user, power
			}
		}
		if fresh = next < 0; fresh {
			continue
		}
		line[place], left, place = next, left&^(1<<next), place+1
		for user := range m.users {
			if left>>user&1 == 1 && most > 0 {
				a, b := residues[user][:m.chains], residues[next][:m.chains]
				cmplxs.AddScaled(a, -cmplxs.Dot(b, a)/complex(most, 0), b)
			}
		}
	}
	return line
}

// carried returns a set's b/s/Hz times the number of links whose airtime it has.
func (m *multiplexer) carried(set uint) (sum float64) {
	if m.solve(set, (m.frequencies+partitionFrequency-1)/partitionFrequency) < m.QOut {
		if bits.OnesCount(set) > 1 {
			return math.Inf(-1)
		}
		return 0
	}
	for sinrs := range slices.Chunk(m.solved, len(m.solved)/len(m.served)) {
		sum += m.efficiency(sinrs)
	}
	return sum * m.weight(set) * (1 - m.pilotShare(len(m.served), m.pilotsASecond))
}

// weight counts the links on a set's streams.
func (m *multiplexer) weight(set uint) (links float64) {
	for user, l := range m.users {
		if set>>user&1 == 1 {
			links += float64(l.Group.Sharers(l))
		}
	}
	return links
}

// shed returns as many of a set's users as can all be served at once, or one. Until all
// are usable it leaves out the one whose going helps the worst of the others most.
func (m *multiplexer) shed(set uint) uint {
	for bits.OnesCount(set) > 1 && m.solve(set, 1) < m.QOut {
		rest, best := uint(0), -1.0
		for user := range m.users {
			if trial := set &^ (1 << user); trial != set {
				// Where no single drop helps, as with two dead rows, the weakest goes first.
				if worst := m.solve(trial, 1) + 1e-12/(1+energyOf(m.row(m.channel, 0, user))); worst >= best {
					rest, best = trial, worst
				}
			}
		}
		set = rest
	}
	return set
}
