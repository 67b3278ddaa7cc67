package mac

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// harq sends one terminal's blocks, a slot of its airtime each. A block that fails is sent again in
// the terminal's next slot: other blocks would fill the wait for its feedback, so only its delay counts.
type harq struct {
	*rate.Blocks
	errors, noise *sim.Stream
	deviation     units.DB // of a report
	up, down      float64  // the outer loop's steps, as ratios
	slot          float64  // seconds

	reported  float64  // the SINR that schemes are chosen by
	reports   []report // on their way
	reportDue sim.Time

	sending, trial harqState
	delay          sim.Time // of the latest block to be offered
}

type report struct {
	arrives sim.Time
	sinr    float64
}

// harqState is all that sending changes, so that a copy can be tried first.
type harqState struct {
	offset   float64 // the outer loop's, as a ratio
	scheme   int
	copies   int     // of the block in hand, with the one on the air
	combined float64 // their SINRs
	decoded  bool    // the one on the air completes it
	left     float64 // seconds of its slot

	frame, drawn   int64 // errors are drawn by the frame and their order in it, so that arms stay paired
	blocks, failed int   // first transmissions
}

// The outer loop backs off 1 dB at a failure, and stays within 20 dB of the reports.
const (
	backOff       units.DB = 1
	largestOffset float64  = 100
)

func (m *MAC) newHARQ(blocks *rate.Blocks, key string) *harq {
	seed, target := m.medium.World.Seed, units.DB(blocks.Target)
	return &harq{
		Blocks: blocks, errors: sim.NewStream(seed, "blocks/"+key), noise: sim.NewStream(seed, "sinr reports/"+key), deviation: m.prober.Noise,
		up: (backOff * target / (1 - target)).Ratio(), down: (-backOff).Ratio(), slot: blocks.Slot.Seconds(),
	}
}

// restart forgets the old route. The new one's first report is at hand at once, from the probes that found it.
func (h *harq) restart() {
	h.reported, h.reports, h.sending = 0, h.reports[:0], harqState{offset: 1}
}

// measure takes a usable link's SINR, if a report is due.
func (h *harq) measure(sinr float64, now sim.Time) {
	if now >= h.reportDue || h.reported == 0 {
		h.noise.Section(int64(now / h.ReportPeriod))
		sinr *= (h.deviation * units.DB(h.noise.NormFloat64())).Ratio()
		h.reports, h.reportDue = append(h.reports, report{now + h.ReportDelay, sinr}), (now/h.ReportPeriod+1)*h.ReportPeriod
	}
	for len(h.reports) > 0 && (h.reports[0].arrives <= now || h.reported == 0) {
		h.reported, h.reports = h.reports[0].sinr, append(h.reports[:0], h.reports[1:]...)
	}
}

// offer returns the bits for each hertz that some seconds of airtime would deliver, if there were data for all of them.
func (h *harq) offer(seconds, sinr float64, frame int64) (bits float64) {
	if h.sending.frame != frame {
		h.sending.frame, h.sending.drawn = frame, 0
	}
	h.trial = h.sending
	bits, _ = h.send(&h.trial, seconds, math.Inf(1), sinr)
	return bits
}

// send sends for some seconds, or until so many bits for each hertz are delivered. It returns those bits and the seconds taken.
func (h *harq) send(s *harqState, seconds, wanted, sinr float64) (bits, taken float64) {
	for taken < seconds && bits < wanted {
		if s.left <= 0 {
			h.transmit(s, sinr)
		}
		part := min(s.left, seconds-taken)
		if s.decoded {
			efficiency := h.Schemes[s.scheme].Efficiency
			if bits == 0 {
				h.delay = sim.Time(s.copies-1) * h.RoundTrip
			}
			if part*efficiency >= wanted-bits {
				part = (wanted - bits) / efficiency
				s.left -= part
				return wanted, taken + part
			}
			bits += part * efficiency
		}
		if s.left -= part; s.left > 0 {
			return bits, seconds
		}
		taken += part
	}
	return bits, taken
}

// transmit starts a slot, with a new block or another copy of the last. The copies' SINRs add up, as in Chase combining.
func (h *harq) transmit(s *harqState, sinr float64) {
	if s.decoded || s.copies == 0 || s.copies == h.Transmissions {
		estimate := h.reported * s.offset
		for s.scheme > 0 && h.Schemes[s.scheme].Threshold > estimate {
			s.scheme--
		}
		for s.scheme+1 < len(h.Schemes) && h.Schemes[s.scheme+1].Threshold <= estimate {
			s.scheme++
		}
		s.copies, s.combined = 0, 0
	}
	scheme := &h.Schemes[s.scheme]
	s.copies, s.combined, s.left, s.drawn = s.copies+1, s.combined+sinr, h.slot, s.drawn+1
	if s.decoded = s.combined >= scheme.Always; !s.decoded && s.combined > scheme.Never {
		h.errors.Section(s.frame<<24 + s.drawn)
		s.decoded = h.errors.Float64() >= scheme.ErrorRate(s.combined)
	}
	if s.copies > 1 {
		return
	}
	// At either end of the table the offset has nothing to gain, and would only wind up.
	if s.blocks++; !s.decoded {
		if s.failed++; s.scheme > 0 {
			s.offset = max(s.offset*h.down, 1/largestOffset)
		}
	} else if s.scheme+1 < len(h.Schemes) {
		s.offset = min(s.offset*h.up, largestOffset)
	}
}

// carryBlocks is [Account.carry] under HARQ, for some seconds of data. It returns the part of them that was used.
func (a *Account) carryBlocks(from, until sim.Time, seconds float64) (busy float64) {
	h, sinr, bandwidth := a.harq, a.rate.Effective, a.mac.bandwidth
	seconds *= a.rate.Efficiency / h.Expected(sinr) // less where its group takes turns
	room := bandwidth * h.offer(seconds, sinr, int64(from/a.mac.medium.Frame))
	a.follow(h.delay)
	if sent := a.carry(from, until, room); sent >= room*(1-1e-12) && (room > 0 || a.waiting().Backlog > 0) {
		h.sending, busy = h.trial, 1
	} else {
		_, taken := h.send(&h.sending, seconds, sent/bandwidth, sinr)
		busy = taken / seconds
	}
	a.usage.Blocks, a.usage.BlockErrors = a.usage.Blocks+h.sending.blocks, a.usage.BlockErrors+h.sending.failed
	h.sending.blocks, h.sending.failed = 0, 0
	return busy
}
