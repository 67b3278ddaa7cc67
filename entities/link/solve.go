package link

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/phy/precoding"
)

// solver is the scratch space for one set of users under a digital precoder.
type solver struct {
	precoders [MaxChains + 1]map[precoding.Scheme]*precoding.Digital // by the chains in use

	served                     []int // the users last solved for
	rows, rowsGuessed, setGram []complex128
	atOneFrequency             []float64
	solved                     []float64 // SINRs, served × frequencies
	residues                   []float64 // likewise; see [spectrum]
}

func (s *solver) precoder(scheme precoding.Scheme, chains int) *precoding.Digital {
	if s.precoders[chains] == nil {
		s.precoders[chains] = map[precoding.Scheme]*precoding.Digital{}
	}
	made := s.precoders[chains][scheme]
	if made == nil {
		made = precoding.NewDigital(scheme, chains)
		s.precoders[chains][scheme] = made
	}
	return made
}

// solve fills served and solved for a set of users that are served together, at
// every stride-th frequency, and returns the lowest of their means.
func (m *multiplexer) solve(set uint, stride int) (worst float64) {
	m.served = m.served[:0]
	for user := range m.users {
		if set>>user&1 == 1 {
			m.served = append(m.served, user)
		}
	}
	users, count := len(m.served), m.frequencies/stride
	m.solved = slices.Grow(m.solved[:0], users*count)[:users*count]
	m.residues = slices.Grow(m.residues[:0], users*count)[:users*count]
	m.atOneFrequency = slices.Grow(m.atOneFrequency[:0], users)[:users]
	chains, gram := m.chains, m.gram
	if m.fewerChains() {
		m.setGram = m.setGram[:0]
		for _, user := range m.served {
			m.setGram = m.appendChains(m.setGram, m.gram[user*m.chains:][:m.chains])
		}
		chains, gram = users, m.setGram
	}
	precoder := m.precoder(m.digital.scheme, chains)
	for i := range count {
		frequency := i*stride + stride/2
		m.rows = m.gather(m.rows, m.channel, frequency)
		var guessed []complex128
		if len(m.estimate) > 0 && len(m.rows) > 1 { // one chain has nothing to combine
			m.rowsGuessed = m.gather(m.rowsGuessed, m.estimate, frequency)
			guessed = m.rowsGuessed
		}
		if m.uplink {
			precoder.Uplink(m.atOneFrequency, m.rows, guessed, gram, users)
		} else {
			precoder.Downlink(m.atOneFrequency, m.rows, guessed, gram, users)
		}
		for place, sinr := range m.atOneFrequency {
			m.solved[place*count+i], m.residues[place*count+i] = sinr, precoder.Residue(place)
		}
	}
	worst = math.Inf(1)
	for sinrs := range slices.Chunk(m.solved, count) {
		worst = min(worst, meanOf(sinrs))
	}
	return worst
}

// fewerChains reports whether some chains are off: a phased array uses only those that steer the served users' beams.
func (m *multiplexer) fewerChains() bool { return m.digital.chainPerStream && len(m.served) < m.chains }

func (m *multiplexer) gather(dst, matrix []complex128, frequency int) []complex128 {
	dst = dst[:0]
	for _, user := range m.served {
		dst = m.appendChains(dst, m.row(matrix, frequency, user))
	}
	return dst
}

// appendChains appends a row's entries for the chains that are on.
func (m *multiplexer) appendChains(dst, row []complex128) []complex128 {
	if !m.fewerChains() {
		return append(dst, row...)
	}
	for _, chain := range m.served {
		dst = append(dst, row[chain])
	}
	return dst
}
