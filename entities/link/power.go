package link

import "github.com/skybeam-sim/skybeam/entities/world"

// spectrum is what a link's last evaluation has kept, to tell its quality at another power.
type spectrum struct {
	sinrs []float64 // by frequency
	// residues has the part of each one's noise and interference that comes from the
	// group's other streams, and so grows with its power. It is empty if there is none.
	residues   []float64
	efficiency float64          // of those SINRs, before turns within the group
	amplifiers world.Amplifiers // of its route
	scaled     []float64
}

// KeepSpectrum has the link's evaluations keep what [Model.AtPower] needs.
func (l *Link) KeepSpectrum() { l.spectrum = new(spectrum) }

func (s *Scratch) keeps(l *Link) bool { return l.spectrum != nil && !s.multiplexer.supposing }

// AtPower returns a usable link's quality if its group's data is sent at some ratio to the usual power. Pilots
// keep that power, so the digital precoder stays as it is. So does what other cells send, and the link's turn in its group.
func (m *Model) AtPower(l *Link, power float64) Quality {
	q, s := l.Quality, l.spectrum
	if power == 1 {
		return q
	}
	gain := power // in signal, over the noise and the other cells
	if l.Route.Active {
		sent, noise := l.Terminal.Powers(l.Route.Station, m.Uplink)
		usual, now := l.amplified, s.amplifiers.Amplify(power*sent)
		rest := max(1, q.Rise) * (noise + usual.Noise)
		gain, q.SurfaceOutput = power*now.Gain/usual.Gain*rest/(rest+now.Noise-usual.Noise), now.Output
	}
	s.scaled = s.scaled[:0]
	for i, sinr := range s.sinrs {
		if len(s.residues) > 0 {
			sinr /= 1 + (gain-1)*s.residues[i]
		}
		s.scaled = append(s.scaled, gain*sinr)
	}
	q.Efficiency *= m.efficiency(s.scaled) / s.efficiency
	q.SINR, q.Effective = meanOf(s.scaled), m.effective(s.scaled)
	if q.SNR *= meanOf(s.scaled) / l.SINR; q.SINR < m.QOut {
		q.Efficiency = 0
	}
	return q
}
