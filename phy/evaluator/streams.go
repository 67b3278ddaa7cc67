package evaluator

import (
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// Streams is the channel from a transmitter's chains to several receivers. It is valid until the evaluator's next call.
type Streams struct {
	Frequencies int // equally weighted, and the same for all links
	// H is Frequencies × links × chains: received over sent field. Each receiver is
	// timed to its own strongest ray. Band.Tolerance holds for each row's power.
	H []complex128
	// Gram is chains × chains: WᴴW of the analogue weights at the carrier, so that
	// a digital precoder f radiates fᴴ·Gram·f. It is nil if it is the identity.
	Gram          []complex128
	DopplerSpread []float64 // by link, as in Response
}

// Streams returns the channel from each of a transmitter's chains over each link.
func (e *Evaluator) Streams(tx antenna.Transmitter, links []*Link) Streams {
	for len(e.multipath) < len(links) {
		e.multipath = append(e.multipath, multipathEvaluator{bandModel: &e.model})
	}
	evaluators := e.multipath[:len(links)]
	beams, chains := unpack(tx, evaluators)
	count := onePoint
	for i, link := range links {
		m := &evaluators[i]
		switch m.strongest = 0; {
		case chains == 0:
		case e.batch.basisForLink(m.panelOf(beams), link) != nil:
			count = m.Subcarriers
		case m.load(beams, link):
			count = max(count, m.frequenciesNeeded(true))
		}
	}
	count = commonFrequencies(evaluators, count)
	out := &e.streams
	out.H, out.DopplerSpread = num.Sized(out.H, count*len(links)*chains), num.Sized(out.DopplerSpread, len(links))
	clear(out.H)
	clear(out.DopplerSpread)
	for i := 0; i < len(links) && chains > 0; i++ {
		out.DopplerSpread[i] = e.sampleLink(out.H[i*chains:], len(links)*chains, count, &evaluators[i], beams, links[i])
	}
	return Streams{Frequencies: count, H: out.H, Gram: e.gram(beams), DopplerSpread: out.DopplerSpread}
}

// sampleLink is [multipathEvaluator.sample] for a link that m has loaded, or that is
// left to the batch evaluator. It returns the Doppler spread.
func (e *Evaluator) sampleLink(dst []complex128, stride, count int, m *multipathEvaluator, beams antenna.Beams, link *Link) float64 {
	if m.strongest > 0 {
		m.sample(dst, stride, count)
		return m.dopplerSpread()
	}
	b := &e.batch
	if basis := b.basisForLink(m.panelOf(beams), link); basis == nil || !b.load(m, beams, link, basis, forFields) {
		return 0
	}
	for chain := range b.chains {
		fields := b.sample(chain, false)
		for i := range count {
			dst[i*stride+chain] = num.Times(fields.At(i), b.scale)
		}
	}
	return b.dopplerSpread(m, link.Scatter)
}

// unpack returns a transmitter's beams, or hands a hybrid transmitter to the evaluators and returns none.
func unpack(tx antenna.Transmitter, evaluators []multipathEvaluator) (beams antenna.Beams, chains int) {
	switch tx := tx.(type) {
	case antenna.Beams:
		return tx, len(tx)
	case *antenna.Beams:
		return *tx, len(*tx)
	case *antenna.HybridTransmitter:
		for i := range evaluators {
			evaluators[i].hybrid = *tx
		}
		return nil, tx.Chains()
	}
	panic("evaluator: a transmitter must be Beams or a *HybridTransmitter")
}

func (e *Evaluator) gram(beams antenna.Beams) []complex128 {
	if len(beams) <= 1 {
		return nil
	}
	e.streams.Gram = num.Sized(e.streams.Gram, len(beams)*len(beams))
	beams.GramTo(e.streams.Gram, &e.model.workspace)
	return e.streams.Gram
}
