package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// maxAbsorption caps the nepers that the air takes from a ray's field at the carrier.
// On a strong line more would underflow, though the band's edges may get through.
const maxAbsorption = 100

// ray is a path that matters, as the panels on its way pass it.
type ray struct {
	field           complex128     // at the carrier, before any panel
	length          float64        // of all hops
	extraAbsorption float64        // nepers that the air takes at the carrier besides those in field
	txFactor        int            // the first of its array factors in txFactors
	ris, drone      antenna.Factor // where the link has them
}

// delayGroup is the rays of one delay.
type delayGroup struct {
	first, end     int     // in the evaluator's rays
	length         float64 // metres
	delay          float64 // samples after the strongest ray
	size           float64 // the norm over chains of its field at the carrier
	windowed       bool    // whether the window cuts into its pulse enough to matter
	antenna.Bounds         // sums of its rays' peaks and bounds, and their greatest swings
	derivative2    float64 // bounds the second derivative of its field across the band
	derivative     float64 // bounds the first
	doppler        dopplerMoments
}

// maxField bounds the group's field across the band.
func (g *delayGroup) maxField() float64 { return num.AtMost(g.size+g.derivative+g.derivative2, g.Max) }

// multipathEvaluator evaluates any link. It groups the rays by delay at the carrier,
// and samples the groups that matter at as few frequencies as will do. All its slices
// are reused.
type multipathEvaluator struct {
	*bandModel
	hybrid           antenna.HybridTransmitter // the transmitter, where methods are given no beams
	isHybrid         bool
	chains           int
	viaRIS, hasDrone bool     // whether rays pass a RIS, and end at an array
	exponent         float64  // fields grow with this power of the frequency
	feed             feedPath // if viaRIS
	txFactors        []antenna.Factor
	rays             []ray
	groups           []delayGroup
	carrier          []complex128 // groups × chains
	main             int          // the group of the strongest ray
	strongest, floor float64      // that ray's power, and the power below which errors are absolute
	txFields         []complex128 // scratch, by chain
	samplingPlan
	sampler
}

// load groups a link's rays, and reports whether any signal arrives.
func (m *multipathEvaluator) load(tx antenna.Beams, link *Link) bool {
	common, ok := m.reset(tx, link)
	if !ok {
		return false
	}
	// Rays that are skipped add with random phases.
	skip := m.tolerance * m.tolerance / 64 / float64(link.Rays())
	for _, paths := range link.all() {
		m.addRays(tx, link, paths, common, skip)
	}
	if m.strongest == 0 {
		return false
	}
	if m.viaRIS {
		share := link.RIS.Panel().QuantisedShare()
		for i := range link.Before {
			share *= link.Before[i].RIS.Panel().QuantisedShare()
		}
		m.floor *= share * share
	}
	perMetre := float64(m.Bandwidth) / units.SpeedOfLight
	for i := range m.groups {
		g := &m.groups[i]
		g.delay = (g.length - m.groups[m.main].length) * perMetre
		g.size = math.Sqrt(norm2(m.carrier[i*m.chains:][:m.chains]))
	}
	m.chooseDelayed()
	return true
}

// reset empties the evaluator. It returns the bounds of what all rays share, unless the
// feed meets a panel's back.
func (m *multipathEvaluator) reset(tx antenna.Beams, link *Link) (common antenna.Bounds, ok bool) {
	m.isHybrid, m.chains, m.viaRIS, m.hasDrone = tx == nil, len(tx), link.Feed != nil, link.Drone != nil
	if m.isHybrid {
		m.chains = m.hybrid.Chains()
	}
	m.txFactors, m.rays, m.groups, m.carrier = m.txFactors[:0], m.rays[:0], m.groups[:0], m.carrier[:0]
	m.txFields = num.Sized(m.txFields, m.chains)
	m.strongest, m.exponent = 0, link.frequencyExponent(m.panelOf(tx))
	if m.feed.bounces = m.feed.bounces[:0]; !m.viaRIS {
		return antenna.Bounds{Peak: 1, Max: 1}, true
	}
	if common, ok = m.addTxFactors(tx, link.First()); !ok || !m.feed.load(link, m.bandModel) {
		return common, false
	}
	for i := range m.feed.bounces {
		common = common.Times(m.feed.bounces[i].Bounds(&m.workspace))
	}
	return common, true
}

func (m *multipathEvaluator) panelOf(tx antenna.Beams) *antenna.Panel {
	if tx == nil {
		return m.hybrid.Panel()
	}
	return tx[0].Panel()
}

// addTxFactors adds the transmitter's array factors along a path, and returns the bounds of their norm.
func (m *multipathEvaluator) addTxFactors(tx antenna.Beams, path *phy.Path) (all antenna.Bounds, ok bool) {
	if m.isHybrid {
		af := extend(&m.txFactors)
		if !m.hybrid.FactorTo(af, path.Departure, path.Range, &m.workspace) {
			return all, false
		}
		return m.hybrid.Bounds(af), true
	}
	for _, beam := range tx {
		af := extend(&m.txFactors)
		if !beam.FactorTo(af, &path.Departure, path.Range, &m.workspace) {
			return all, false
		}
		bounds := af.Bounds(&m.workspace)
		if len(tx) == 1 {
			return bounds, true
		}
		all = antenna.Bounds{
			Peak: all.Peak + bounds.Peak*bounds.Peak, Max: all.Max + bounds.Max*bounds.Max,
			Swing: max(all.Swing, bounds.Swing), Swing2: max(all.Swing2, bounds.Swing2),
		}
	}
	all.Peak, all.Max = math.Sqrt(all.Peak), math.Sqrt(all.Max)
	return all, true
}

func (m *multipathEvaluator) addRays(tx antenna.Beams, link *Link, paths []phy.Path, common antenna.Bounds, skip float64) {
	if m.viaRIS && len(paths) > 0 {
		m.transmit(0, 1)
	}
	for i := range paths {
		m.addRay(tx, link, &paths[i], common, skip)
	}
}

// addRay adds a path unless its power is surely below skip times the strongest so far.
func (m *multipathEvaluator) addRay(tx antenna.Beams, link *Link, path *phy.Path, common antenna.Bounds, skip float64) {
	senders := len(m.txFactors)
	r := extend(&m.rays)
	least := skip * m.strongest
	if least > 0 {
		least /= 1 + m.groups[m.main].Swing // squint lowers its mean
	}
	bounds, ok := m.fillRay(r, tx, link, path, common, least)
	if !ok {
		m.rays, m.txFactors = m.rays[:len(m.rays)-1], m.txFactors[:senders]
		return
	}
	if !m.viaRIS {
		m.transmit(r.txFactor, 1)
	}
	if n := len(m.groups); n == 0 || m.groups[n-1].length != r.length {
		*extend(&m.groups) = delayGroup{first: len(m.rays) - 1, length: r.length}
		for range m.chains {
			m.carrier = append(m.carrier, 0)
		}
	}
	field := m.fieldAfterTx(r, 1)
	sum := m.carrier[len(m.carrier)-m.chains:]
	for chain, sent := range m.txFields {
		sum[chain] += field * sent
	}
	received := num.Power(field) * norm2(m.txFields)
	bounds.Max = num.AtLeast(bounds.Max, math.Sqrt(received))
	m.groups[len(m.groups)-1].add(&bounds, received, path.Doppler, len(m.rays))
	if received > m.strongest {
		m.strongest, m.floor, m.main = received, relativeFloor*bounds.Peak*bounds.Peak, len(m.groups)-1
	}
}

// fillRay fills r and returns its bounds, unless a panel faces away or its power is at most least.
func (m *multipathEvaluator) fillRay(r *ray, tx antenna.Beams, link *Link, path *phy.Path, common antenna.Bounds, least float64) (bounds antenna.Bounds, ok bool) {
	amplitude, phase := path.Amplitude, path.Phase
	r.length, r.txFactor = path.Length, 0
	absorbed := path.Length * m.air.Attenuation(path.Departure)
	bounds = common
	if m.hasDrone {
		if !link.Drone.FactorTo(&r.drone, &path.Arrival, path.Range, &m.workspace) {
			return bounds, false
		}
		bounds = bounds.Times(r.drone.Bounds(&m.workspace))
	}
	if feed := &m.feed; m.viaRIS {
		amplitude, phase, r.length, absorbed = amplitude*feed.amplitude, phase+feed.phase, r.length+feed.length, absorbed+feed.absorbed
		if !link.RIS.FactorTo(&r.ris, link.Feed, path, &m.workspace) {
			return bounds, false
		}
		bounds = bounds.Times(r.ris.Bounds(&m.workspace))
	} else {
		r.txFactor = len(m.txFactors)
		sender, ok := m.addTxFactors(tx, path)
		if !ok {
			return bounds, false
		}
		bounds = bounds.Times(sender)
	}
	if bounds.Max*bounds.Max*amplitude*amplitude <= least {
		return bounds, false
	}
	r.extraAbsorption = num.AtLeast(absorbed-maxAbsorption, 0)
	amplitude *= num.Exp(r.extraAbsorption - absorbed)
	r.field = num.Times(num.Phasor(phase/(2*math.Pi)), amplitude)
	bounds.Peak, bounds.Max = bounds.Peak*amplitude, bounds.Max*amplitude
	return bounds, true
}

func (g *delayGroup) add(bounds *antenna.Bounds, power, doppler float64, end int) {
	g.end = end
	g.Bounds = antenna.Bounds{
		Peak: g.Peak + bounds.Peak, Max: g.Max + bounds.Max,
		Swing: num.AtLeast(g.Swing, bounds.Swing), Swing2: num.AtLeast(g.Swing2, bounds.Swing2),
	}
	// All elements shape the main lobe, but only the outermost shape the sidelobes.
	bend := bounds.Swing2 * num.AtMost(bounds.Peak/3, bounds.Max)
	g.derivative2 += bend
	g.derivative += math.Sqrt(bend * bounds.Max)
	g.doppler.add(power, doppler)
}

// transmit sets m.txFields to each chain's field along one path, past any surfaces before the last, at scale times the carrier.
func (m *multipathEvaluator) transmit(sender int, scale float64) {
	if m.isHybrid {
		m.hybrid.ChainFieldsTo(m.txFields, &m.txFactors[sender], scale)
	} else {
		for chain := range m.txFields {
			m.txFields[chain] = m.txFactors[sender+chain].Field(scale, &m.workspace)
		}
	}
	if len(m.feed.bounces) > 0 {
		passed := m.feed.through(1, scale, &m.workspace)
		for chain := range m.txFields {
			m.txFields[chain] *= passed
		}
	}
}

// fieldAfterTx returns a ray's field from the transmitter on.
func (m *multipathEvaluator) fieldAfterTx(r *ray, scale float64) complex128 {
	field := r.field
	if m.viaRIS {
		field *= r.ris.Field(scale, &m.workspace)
	}
	if m.hasDrone {
		field *= r.drone.Field(scale, &m.workspace)
	}
	return field
}

// fieldAt writes a delay group's field at a tone into dst, by chain, as if it had no delay.
func (m *multipathEvaluator) fieldAt(dst []complex128, g *delayGroup, t *tone) {
	clear(dst)
	tilt := m.exponent*t.logScale - t.excess*g.length
	for i := g.first; i < g.end; i++ {
		r := &m.rays[i]
		if !m.viaRIS || i == g.first {
			m.transmit(r.txFactor, t.squint)
		}
		field := num.Times(m.fieldAfterTx(r, t.squint), num.Exp(tilt-r.extraAbsorption))
		for chain, sent := range m.txFields {
			dst[chain] += field * sent
		}
	}
}

// dopplerSpread weighs the rays within the window by their power at the carrier.
func (m *multipathEvaluator) dopplerSpread() float64 {
	var all dopplerMoments
	for i := range m.groups {
		if g := &m.groups[i]; m.pulse.holds(g.delay) {
			all.join(&g.doppler)
		}
	}
	return all.spread()
}

// extend lengthens a slice by one stale element, and returns that.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n < cap(*s) {
		*s = (*s)[:n+1]
	} else {
		var zero T
		*s = append(*s, zero)
	}
	return &(*s)[n]
}

func norm2(fields []complex128) (sum float64) {
	for _, field := range fields {
		sum += num.Power(field)
	}
	return sum
}
