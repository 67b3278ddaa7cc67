package link

import (
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
)

// ownMatrix is a digital precoder that a policy has made itself. Unlike the
// station's, pilots don't renew it, so it ages with the channel.
type ownMatrix struct {
	users  []stream     // as sounded, one for each column
	matrix []complex128 // chains × users; empty if the policy gave none
}

// stream is a link on a route. Behind a surface it stands for all who share that.
type stream struct {
	link  *Link
	route *world.Route
}

func (s stream) carries(l *Link) bool {
	return l == s.link && l.Route == s.route || sameFeed(l.Route, s.route)
}

// take copies a policy's matrix, held to the power limit.
func (o *ownMatrix) take(matrix []complex128) {
	scale := complex(1/math.Sqrt(max(1, energyOf(matrix))), 0)
	o.matrix = o.matrix[:0]
	for _, entry := range matrix {
		o.matrix = append(o.matrix, entry*scale)
	}
}

// solveWith fills served and solved for the users that a policy's matrix has columns for.
// On the uplink the columns combine the chains.
func (m *multiplexer) solveWith(own *ownMatrix) {
	m.served, m.solved, m.residues = m.served[:0], m.solved[:0], m.residues[:0]
	through := func(frequency, user, column int) float64 {
		var field complex128
		for chain, h := range m.row(m.channel, frequency, user) {
			field += h * own.matrix[chain*len(own.users)+column]
		}
		return real(field)*real(field) + imag(field)*imag(field)
	}
	for user, l := range m.users {
		column := slices.IndexFunc(own.users, func(s stream) bool { return s.carries(l) })
		if column < 0 {
			continue
		}
		m.served = append(m.served, user)
		for frequency := range m.frequencies {
			noise, all := 1.0, 0.0
			if m.uplink {
				noise = own.columnPower(column)
				for sender := range m.users {
					all += through(frequency, sender, column)
				}
			} else {
				for sent := range own.users {
					all += through(frequency, user, sent)
				}
			}
			wanted := through(frequency, user, column)
			rest := max(noise+all-wanted, math.SmallestNonzeroFloat64)
			m.solved, m.residues = append(m.solved, wanted/rest), append(m.residues, (all-wanted)/rest)
		}
	}
}

func (o *ownMatrix) columnPower(column int) (power float64) {
	for entry := column; entry < len(o.matrix); entry += len(o.users) {
		power += energyOf(o.matrix[entry : entry+1])
	}
	return power
}
