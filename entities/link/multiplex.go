package link

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/evaluator"
	"github.com/skybeam-sim/skybeam/sim"
)

// multiplexer is the scratch space for groups that a digital precoder serves at once.
type multiplexer struct {
	*Scratch
	supposing bool // the evaluation is only a trial, with the channel known

	digital *digital
	users   []*Link // one for each stream
	links   []*evaluator.Link
	beams   antenna.Beams
	scales  []float64 // SNR over a passive channel of gain 1, by user
	rises   []float64 // noise and interference over noise, by user

	frequencies, chains int
	channel, estimate   []complex128 // frequencies × users × chains, for power and noise of 1
	gram                []complex128 // chains × chains
	pilotsASecond       float64

	sets  []uint  // of users, served in turn
	turns []*Link // assessed in this round
	solver
}

// evaluate sets the quality of a group's links. Those behind one surface share a stream,
// so it goes round until each has stood for its stream once. own, unless nil, replaces the digital precoder.
func (m *multiplexer) evaluate(g *Group, d *digital, transmitter antenna.Transmitter, own *ownMatrix, now sim.Time) {
	m.digital = d
	for round := 0; ; round++ {
		var fresh uint
		m.users = m.users[:0]
		for place, l := range g.Links {
			if !l.OnAir() {
				continue
			}
			if before, all := placeInStream(g.Links, place); before == round%all {
				if before == round {
					fresh |= 1 << len(m.users)
				}
				m.users = append(m.users, l)
			}
		}
		if fresh == 0 {
			return
		}
		m.respond(g, transmitter, own, fresh, now)
	}
}

// placeInStream counts those on air on a member's stream: before it, and in all.
func placeInStream(members []*Link, place int) (before, all int) {
	for i, other := range members {
		if i == place || other.OnAir() && sameStream(members[place], other) {
			all++
			if i < place {
				before++
			}
		}
	}
	return before, all
}

// respond evaluates the present users, and records the result for those whose bit is set in fresh.
func (m *multiplexer) respond(g *Group, transmitter antenna.Transmitter, own *ownMatrix, fresh uint, now sim.Time) {
	m.links, m.beams, m.turns, m.scales = m.links[:0], m.beams[:0], m.turns[:0], m.scales[:0]
	for _, l := range m.users {
		m.scales = append(m.scales, m.point(l, now))
		m.links, m.beams = append(m.links, &l.pair.Link), append(m.beams, &l.pair.Station)
	}
	pilot := now
	if !m.supposing {
		pilot = g.pilots.last(now, m.Frame)
	}
	if oneChain := m.digital.chainPerStream && len(m.users) == 1; pilot < now && own == nil && !oneChain {
		for _, l := range m.users {
			m.links = append(m.links, m.linkAt(l, pilot))
		}
	}
	streams := m.evaluator.Streams(transmitter, m.links)
	if streams.Frequencies == 0 {
		return
	}
	m.scale(&streams, now)
	fastest := 0.0 // the precoder is renewed as often as its fastest channel needs
	for user, l := range m.users {
		fastest = max(fastest, coherenceRate(streams.DopplerSpread[user]), l.Terminal.BeamRate(l.Route.Last, now)/nullWidth)
	}
	if m.pilotsASecond = m.pilotRate(fastest); !m.supposing {
		g.pilots.rate = m.pilotsASecond
	}
	if own != nil {
		m.solveWith(own)
		m.record(streams.DopplerSpread, fresh, now)
		all := m.weight(1<<len(m.users) - 1)
		takeTurn(m.turns, all/m.pool(g, all))
		return
	}

	var ends [MaxChains + 1]int // of each set's links in turns
	usable := 0.0
	for i, set := range m.partition() {
		if m.solve(set, 1) >= m.QOut {
			usable += m.weight(set)
		}
		m.record(streams.DopplerSpread, fresh, now)
		ends[i+1] = len(m.turns)
	}
	for i, set := range m.sets {
		takeTurn(m.turns[ends[i]:ends[i+1]], m.weight(set)/m.pool(g, usable))
	}
}

// pool returns the number of links among which the group's time is divided. One
// that can't be served keeps its share idle, unless the scheduler lends.
func (m *multiplexer) pool(g *Group, usable float64) float64 {
	if m.digital.lends {
		return usable
	}
	return float64(len(g.Links))
}

// takeTurn scales the quality of links that are served for a part of their group's time.
func takeTurn(links []*Link, part float64) {
	part = min(1, part)
	for _, l := range links {
		if l.Usable() {
			l.Efficiency, l.Streams = l.Efficiency*part, l.Streams/part
		}
	}
}

// record assesses the fresh ones among the users just solved for.
func (m *multiplexer) record(dopplerSpreads []float64, fresh uint, now sim.Time) {
	for place, user := range m.served {
		if l := m.users[user]; fresh>>user&1 == 1 {
			sinrs := m.solved[place*m.frequencies:][:m.frequencies]
			l.SNR, l.Rise = meanOf(sinrs)*m.rises[user], m.rises[user]
			m.assess(l, sinrs, m.residues[place*m.frequencies:][:m.frequencies], dopplerSpreads[user], l.Terminal.BeamRate(l.Route.Last, now), len(m.served))
			l.PilotShare = m.pilotShare(len(m.served), m.pilotsASecond)
			m.turns = append(m.turns, l)
		}
	}
}

// scale brings the channel to unit power and noise, and works out what the station believes it to be:
// the channel of the links past the users' own, which are those at the last pilot, and an error.
func (m *multiplexer) scale(streams *evaluator.Streams, now sim.Time) {
	m.frequencies, m.chains, m.gram = streams.Frequencies, len(streams.H)/streams.Frequencies/len(m.links), streams.Gram
	m.channel, m.estimate, m.rises = m.channel[:0], m.estimate[:0], m.rises[:0]
	for rows := range slices.Chunk(streams.H, len(m.links)*m.chains) {
		m.channel, m.estimate = append(m.channel, rows[:len(m.users)*m.chains]...), append(m.estimate, rows[len(m.users)*m.chains:]...)
	}
	for user, l := range m.users {
		rise := 1.0
		if m.Scheduled != nil {
			rise += m.interferenceOverNoise(l, now)
		}
		m.rises = append(m.rises, rise)
		amplitude := complex(math.Sqrt(m.scales[user]/rise), 0)
		m.scaleRows(m.channel, user, amplitude)
		if len(m.estimate) > 0 {
			m.scaleRows(m.estimate, user, amplitude)
		}
	}
	if level := m.digital.estimationError; level != nil && !m.supposing {
		if len(m.estimate) == 0 {
			m.estimate = append(m.estimate, m.channel...)
		}
		for row := range slices.Chunk(m.estimate, m.chains) {
			addNoise(row, level.Ratio()*energyOf(row)/float64(m.chains), m.digital.estimation)
		}
	}
}

func (m *multiplexer) scaleRows(matrix []complex128, user int, amplitude complex128) {
	for frequency := range m.frequencies {
		row, scale := m.row(matrix, frequency, user), amplitude
		if gain := energyOf(row); gain > 1 && !m.digital.createsPower {
			scale /= complex(math.Sqrt(gain), 0) // no more can arrive than was sent, however close
		}
		for chain := range row {
			row[chain] *= scale
		}
	}
}

func (m *multiplexer) row(matrix []complex128, frequency, user int) []complex128 {
	return matrix[(frequency*len(m.users)+user)*m.chains:][:m.chains]
}
