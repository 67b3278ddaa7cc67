package vector

import (
	"math"
	"math/bits"
)

const (
	pulseBlock = 16 // a copy starts at a multiple of so many samples
	pulsePart  = 32 // and is written to a multiple of so many
)

// pulseShape is the layout of a table of pulses.
type pulseShape struct {
	window, reach int
	width         int // samples that each copy is written to
	centre, row   int // the place of the peak in a row of the table, and a row's length
	phaseBits     int
}

// Pulses adds up copies of one pulse, at any delays, in a window of samples. It is not safe for concurrent use.
type Pulses struct {
	pulseShape
	table   []float32 // a row for each phase between two samples, and the next; then two of zeros
	samples Complex   // the window, in whole blocks
}

// Delays is where copies of a pulse lie. It serves any [Pulses] that was made like the one that placed it.
type Delays struct {
	shape    pulseShape
	from, to []int32   // each copy's first place in the table, and in the window; to ends in −1
	between  []float32 // how far it lies towards the next row
}

// NewPulses tabulates a pulse, which may be cut off reach samples or more from its peak.
// It is interpolated linearly between at least so many phases a sample.
func NewPulses(pulse func(x float64) float64, reach, phases, window int) *Pulses {
	upTo := func(unit, samples int) int { return (samples + unit - 1) / unit * unit }
	padded := max(pulsePart, upTo(pulseBlock, window))
	p := new(Pulses)
	p.window, p.reach, p.width, p.phaseBits = window, reach, upTo(pulsePart, min(2*reach+pulseBlock-1, padded)), bits.Len(uint(phases-1))
	phases, padded = 1<<p.phaseBits, max(padded, p.width)
	p.centre = p.width + reach
	p.row = 2*p.centre + 1
	p.table = make([]float32, (phases+3)*p.row)
	for i := range (phases + 1) * p.row {
		p.table[i] = float32(pulse(float64(i%p.row-p.centre) - float64(i/p.row)/float64(phases)))
	}
	p.samples = Complex{make([]float32, padded), make([]float32, padded)}
	return p
}

// Place sets d to the delays scale·(lengths[i] − start), in samples after the window's first.
func (p *Pulses) Place(d *Delays, lengths []float64, start, scale float64) {
	n := len(lengths)
	if n >= cap(d.to) {
		d.from, d.to, d.between = make([]int32, 2*n), make([]int32, 2*n+1), make([]float32, 2*n)
	}
	d.from, d.to, d.between = d.from[:n], d.to[:n+1], d.between[:n]
	from, to, between := d.from, d.to[:n], d.between
	const one = 1 << 32 // a sample, in fixed point
	early, late, last := float64(-p.reach)*one, float64(p.window+p.reach)*one, len(p.samples.Re)-p.width
	row, centre, lead, phaseBits := p.row, p.centre, p.reach-1, uint(p.phaseBits)&31
	scale *= one
	for i, length := range lengths {
		delay := scale * (length - start)
		if !(delay > early && delay < late) {
			from[i], to[i], between[i] = int32(len(p.table)-2*row), int32(last), 0
			continue
		}
		whole, phase := int(int64(delay)>>32), uint64(uint32(int64(delay)))<<phaseBits
		first := max(0, min((whole-lead)&^(pulseBlock-1), last))
		from[i], to[i] = int32(int(phase>>32)*row+centre+first-whole), int32(first)
		between[i] = math.Float32frombits(0x3f800000|uint32(phase)>>9) - 1
	}
	d.to[n], d.shape = -1, p.pulseShape
}

// Sum returns the window for a weight of each copy. It is valid until the next call.
func (p *Pulses) Sum(d *Delays, weights Complex) Complex {
	mustMatch(weights.has(len(d.from)) && d.shape == p.pulseShape)
	if p.samples.Clear(); len(d.from) > 0 {
		active.addPulses(p.samples.Re, p.samples.Im, p.table, weights.Re, weights.Im, d.between, d.from, d.to, p.row, p.width)
	}
	return p.samples.Slice(0, p.window)
}

func addPulsesPlain(re, im, table, weightsRe, weightsIm, between []float32, from, to []int32, row, width int) {
	for pulse, first := range from {
		re, im, this, next := re[to[pulse]:][:width], im[to[pulse]:][:width], table[first:][:width], table[int(first)+row:][:width]
		share, weightRe, weightIm := between[pulse], weightsRe[pulse], weightsIm[pulse]
		for i, value := range this {
			value += share * (next[i] - value)
			re[i], im[i] = re[i]+value*weightRe, im[i]+value*weightIm
		}
	}
}
