package antenna

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy/internal/num"
)

// Rounding a phase φ to L levels gives Σ sinc(m/L)·exp(jmφ) over the orders
// m = 1 + kL. Each order is a continuous pattern with a lobe of its own, 1/|m|
// as strong as the wanted one; at one bit, m = −1 is the mirror lobe.
const (
	lastSummed     = 16    // the greatest |m − 1| that is summed
	lastChecked    = 48    // and the greatest that is looked at
	negligible     = 0.004 // an order's share of the wanted lobe's peak below which it is left out
	fewestElements = 4096  // below which the orders not looked at add up to too much
)

// harmonics is the orders that matter to an array factor besides 1.
type harmonics struct {
	chosen    bool
	converges bool // if not, the elements' phases must be rounded one by one
	count     int
	orders    [7]int8
	sizes     [7]float32 // bounds on their fields, over the wanted lobe's peak
}

// chooseHarmonics finds the orders whose lobes or sidelobes can reach the ray.
// If a high one's main lobe does, the pattern is nearly periodic, as it is close to the
// specular direction, and so do endless others: the series is then of no use.
func (af *Factor) chooseHarmonics() {
	p, path, beam := af.panel, &af.whole.path, &af.whole.beam
	if af.harmonics.chosen {
		return
	}
	af.harmonics = harmonics{chosen: true}
	if p.elements < fewestElements || af.beam.xx != 0 || af.beam.yy != 0 ||
		af.path.curvature()+af.beam.curvature() > p.farCurvature {
		return
	}
	cross, crossStep := math.Abs(path.xy-beam.xy), math.Abs(beam.xy)
	x := newHarmonicLobes(p.columns, p.levels, path.x-beam.x, beam.x,
		2*p.halfX*math.Abs(path.xx-beam.xx)+p.halfY*cross+af.swingX*p.driftX, 2*p.halfX*math.Abs(beam.xx)+p.halfY*crossStep)
	y := newHarmonicLobes(p.rows, p.levels, path.y-beam.y, beam.y,
		2*p.halfY*math.Abs(path.yy-beam.yy)+p.halfX*cross+af.swingY*p.driftY, 2*p.halfY*math.Abs(beam.yy)+p.halfX*crossStep)
	// An axis of n elements passes at most 1/(2n·gap) at a gap from its lobe.
	limit := int64(cycle * cycle / (4 * negligible) / p.elements)
	levels := int64(p.levels)
	for k := int64(1); k*levels <= lastSummed; k++ {
		aboveX, belowX := x.gaps(k)
		aboveY, belowY := y.gaps(k)
		if aboveX*aboveY*(k*levels+1) < limit && !af.addHarmonic(1+k*levels) ||
			belowX*belowY*(k*levels-1) < limit && !af.addHarmonic(1-k*levels) {
			return
		}
	}
	if hitsLobe(&x, &y, lastSummed/p.levels+1, lastChecked/p.levels) {
		return
	}
	x.offset, y.offset, x.spread, y.spread = 0, 0, -x.halfWidth, -y.halfWidth // is order 1's own lobe hit?
	af.harmonics.converges = !hitsLobe(&x, &y, 1, lastSummed/p.levels)
}

// addHarmonic adds an order unless a closer look shows it negligible, and reports whether there was room.
func (af *Factor) addHarmonic(order int64) bool {
	s, size := &af.harmonics, af.orderEnvelope(float64(order))/math.Abs(float64(order))
	if size < negligible {
		return true
	}
	if s.count == len(s.orders) {
		return false
	}
	s.orders[s.count], s.sizes[s.count] = int8(order), float32(size)
	s.count++
	return true
}

// cycle is one cycle in the fixed point of harmonicLobes.
const cycle = 1 << 28

// harmonicLobes places the orders' lobes along one axis, as slopes in fixed point, which wrap by themselves.
type harmonicLobes struct {
	offset, step       int32 // the ray's slope from order 1, and from each order to the next; 2^32 is a cycle
	spread, spreadStep int64 // how far curvature and squint spread order 1, and each next order further
	halfWidth          int64 // the gap within which nothing falls off
}

func newHarmonicLobes(n, levels int, miss, step, spread, spreadStep float64) harmonicLobes {
	return harmonicLobes{
		offset: int32(int64(miss * (1 << 32))), step: int32(int64(step * float64(levels) * (1 << 32))),
		spread: int64(spread * cycle), spreadStep: int64(spreadStep * float64(levels) * cycle),
		halfWidth: int64(cycle / 2 / float64(n)),
	}
}

// gaps returns how far the ray lies from the lobes of the orders 1 + kL and 1 − kL.
func (l *harmonicLobes) gaps(k int64) (above, below int64) {
	shift, spread := l.step*int32(k), l.spread+l.spreadStep*k
	above, below = int64(l.offset-shift)>>4, int64(l.offset+shift)>>4
	return max((above^above>>63)-spread, l.halfWidth), max((below^below>>63)-spread, l.halfWidth)
}

// hitsLobe reports whether the ray lies within a lobe and a half, along both
// axes, of an order 1 ± kL for k from first to last.
func hitsLobe(x, y *harmonicLobes, first, last int) bool {
	reach := func(l *harmonicLobes) uint32 {
		return uint32(min(3*l.halfWidth+l.spread+l.spreadStep*int64(first)/2, cycle/2-1) << 4)
	}
	reachX, reachY := reach(x), reach(y)
	missX, missY, stepX, stepY := uint32(x.offset)+reachX, uint32(y.offset)+reachY, uint32(x.step), uint32(y.step)
	spanX, spanY, shiftX := 2*reachX, 2*reachY, uint32(first)*stepX
	for k := uint32(first); k <= uint32(last); k, shiftX = k+1, shiftX+stepX {
		if missX-shiftX <= spanX && missY-k*stepY <= spanY || missX+shiftX <= spanX && missY+k*stepY <= spanY {
			return true
		}
	}
	return false
}

// quantised is mean for a panel of discrete phases.
func (af *Factor) quantised(scale, weight float64, ws *Workspace) complex128 {
	if af.chooseHarmonics(); !af.harmonics.converges {
		return af.mean(scale, weight, maxCross, &ws.bins)
	}
	sum := af.mean(scale, weight, maxCross, nil)
	for i, order := range af.harmonics.orders[:af.harmonics.count] {
		// sinc(m/L) is sinc(1/L)/m, with the sign of (−1)^k.
		share := num.Flip(1/float64(order), uint64((int(order)-1)/af.panel.levels)<<63)
		allowed := maxCross / math.Sqrt(float64(af.harmonics.sizes[i])) // a weak order may be rougher
		sum += num.Times(af.mean(scale, weight+float64(order-1), allowed, nil), share)
	}
	return num.Times(sum, af.panel.quantisedShare)
}

// quantisedEnvelope is Envelope for a panel of discrete phases. Where the series
// doesn't converge it is an estimate, with the high orders taken as noise.
func (af *Factor) quantisedEnvelope() float64 {
	af.chooseHarmonics()
	sum := af.orderEnvelope(1)
	if af.harmonics.converges {
		for _, size := range af.harmonics.sizes[:af.harmonics.count] {
			sum += float64(size)
		}
	} else {
		levels := float64(af.panel.levels)
		sum += af.orderEnvelope(1-levels)/(levels-1) + af.orderEnvelope(1+levels)/(levels+1) + 2/math.Sqrt(af.panel.elements)
	}
	return num.AtMost(sum*af.panel.quantisedShare, 1)
}
