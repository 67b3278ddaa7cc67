package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that instructions read as assembly
	"github.com/mmcloughlin/avo/reg"
)

// pair is a vector of complex numbers.
type pair struct{ re, im vec }

// item returns an item of a parameter that is an array, in every lane.
func (s isa) item(name string, i int) vec {
	resolved, err := Param(name).Index(i).Resolve()
	if err != nil {
		panic(err)
	}
	return s.broadcast(resolved.Addr)
}

// fma adds a·b to sum, and returns it.
func fma(a, b, sum vec) vec {
	sum = own(sum)
	VFMADD231PS(a, b, sum)
	return sum
}

// fnma takes a·b from sum, and returns it.
func fnma(a, b, sum vec) vec {
	sum = own(sum)
	VFNMADD231PS(a, b, sum)
	return sum
}

func (s isa) times(a, b pair) pair {
	return pair{fnma(a.im, b.im, s.do(VMULPS, a.re, b.re)), fma(a.im, b.re, s.do(VMULPS, a.re, b.im))}
}

// addTimes adds a·b to sum, and returns it.
func addTimes(a, b, sum pair) pair {
	return pair{fnma(a.im, b.im, fma(a.re, b.re, sum.re)), fma(a.im, b.re, fma(a.re, b.im, sum.im))}
}

func (p pair) set(to pair) {
	VMOVAPS(to.re, p.re)
	VMOVAPS(to.im, p.im)
}

func (p pair) add(term pair) {
	VADDPS(term.re, p.re, p.re)
	VADDPS(term.im, p.im, p.im)
}

// polynomial takes its coefficients from the lowest power up.
func (s isa) polynomial(x vec, coefficients ...float32) vec {
	sum := own(s.constant(coefficients[len(coefficients)-1]))
	for i := len(coefficients) - 2; i >= 0; i-- {
		VFMADD213PS(s.constant(coefficients[i]), x, sum)
	}
	return sum
}

// split returns x less the nearest whole number, and a word whose last bit is that number's.
func (s isa) split(x vec) (rest, odd vec) {
	rounder := s.constant(3 << 22)
	odd = s.do(VADDPS, x, rounder)
	return s.do(VSUBPS, x, s.do(VSUBPS, odd, rounder)), odd
}

// phasor returns exp(j2π·cycles), from the Taylor series of the half angle.
func (s isa) phasor(cycles vec) pair {
	rest, _ := s.split(cycles)
	x := s.do(VMULPS, rest, s.constant(math.Pi))
	square := s.do(VMULPS, x, x)
	sin := s.do(VMULPS, x, s.polynomial(square, 1, -1./6, 1./120, -1./5040, 1./362880, -1./39916800))
	cos := s.polynomial(square, 1, -1./2, 1./24, -1./720, 1./40320, -1./3628800, 1./479001600)
	twice := s.do(VADDPS, sin, sin)
	return pair{fnma(twice, sin, s.constant(1)), s.do(VMULPS, twice, cos)}
}

// parts is where a list of complex numbers starts.
type parts struct{ re, im reg.Register }

func partsOf(re, im string) parts { return parts{base(re), base(im)} }

func (c cursor) getPair(p parts) pair { return pair{c.get(p.re), c.get(p.im)} }

func (c cursor) setPair(p parts, z pair) {
	c.set(p.re, z.re)
	c.set(p.im, z.im)
}

func products(s isa) {
	s.begin("multiply", "func(re, im, byRe, byIm []float32)")
	z, by := partsOf("re", "im"), partsOf("byRe", "byIm")
	s.each(length("re"), func(c cursor) { c.setPair(z, s.times(c.getPair(z), c.getPair(by))) })
	end()

	s.begin("addProducts", "func(dst, a, b []float32)")
	dst, a, b := base("dst"), base("a"), base("b")
	s.each(length("dst"), func(c cursor) { c.set(dst, fma(c.get(a), c.get(b), c.get(dst))) })
	end()
}

// sumsOf returns the sums over the lanes of a, b, c and d, in its four lanes.
func sumsOf(a, b, c, d vec) reg.Register {
	sums, others, upper := YMM(), YMM(), XMM()
	VHADDPS(b, a, sums)
	VHADDPS(d, c, others)
	VHADDPS(others, sums, sums)
	VEXTRACTF128(Imm(1), sums, upper)
	VADDPS(sums.AsX(), upper, upper)
	return upper
}

func sumRuns() {
	s := avx2
	s.begin("sumRuns", "func(dstRe, dstIm, re, im []float32, lengths []int32)")
	dst, z, lengths, runs := partsOf("dstRe", "dstIm"), partsOf("re", "im"), base("lengths"), length("lengths")
	count(runs, "run", func(run reg.Register) {
		terms, sum := GP64(), pair{s.zero(), s.zero()}
		MOVLQSX(Mem{Base: lengths, Index: run, Scale: 4}, terms)
		s.each(terms, func(c cursor) {
			sum.add(c.getPair(z))
		})
		LEAQ(Mem{Base: z.re, Index: terms, Scale: 4}, z.re)
		LEAQ(Mem{Base: z.im, Index: terms, Scale: 4}, z.im)
		// Lanes 0 and 1 end as the sums of the real and the imaginary parts.
		mixed, upper := s.do(VADDPS, s.do(VUNPCKLPS, sum.re, sum.im), s.do(VUNPCKHPS, sum.re, sum.im)), XMM()
		VEXTRACTF128(Imm(1), mixed, upper)
		VADDPS(mixed.AsX(), upper, upper)
		VMOVHLPS(upper, upper, mixed.AsX())
		VADDPS(mixed.AsX(), upper, upper)
		VMOVSS(upper, Mem{Base: dst.re, Index: run, Scale: 4})
		VEXTRACTPS(Imm(1), upper, Mem{Base: dst.im, Index: run, Scale: 4})
	})
	end()
}

// count emits a loop over 0 to limit − 1.
func count(limit Op, name string, body func(i reg.Register)) { countBy(1, limit, name, body) }

func countBy(step int, limit Op, name string, body func(i reg.Register)) {
	i := GP64()
	XORQ(i, i)
	JMP(LabelRef(name + "Test"))
	Label(name)
	body(i)
	ADDQ(Imm(uint64(step)), i)
	Label(name + "Test")
	CMPQ(i, limit)
	JLT(LabelRef(name))
}

func index() {
	s := avx2
	s.begin("index", "func(x []float32, value float32) int")
	x, value, place := base("x"), s.argument("value"), GP64()
	s.each(length("x"), func(c cursor) {
		equal, lanes := YMM(), GP64()
		VCMPPS(Imm(0), c.get(x), value, equal)
		if c.mask != nil {
			VANDPS(c.mask, equal, equal)
		}
		VMOVMSKPS(equal, lanes.As32())
		BSFL(lanes.As32(), lanes.As32())
		LEAQ(Mem{Base: c.index, Index: lanes, Scale: 1}, place)
		JNZ(LabelRef("found"))
	})
	MOVQ(I32(-1), place)
	Label("found")
	Store(place, ReturnIndex(0))
	end()
}

func moments() {
	s := avx2
	s.begin("moments", "func(weights, x []float32, about float32) (total, first, second float32)")
	weights, x, about, total, first, second := base("weights"), base("x"), s.argument("about"), s.zero(), s.zero(), s.zero()
	s.each(length("x"), func(c cursor) {
		weight, off := c.get(weights), s.do(VSUBPS, c.get(x), about)
		moment := s.do(VMULPS, weight, off)
		VADDPS(weight, total, total)
		VADDPS(moment, first, first)
		VADDPS(s.do(VMULPS, moment, off), second, second)
	})
	sums := sumsOf(total, first, second, second)
	for i := range 3 {
		result, err := ReturnIndex(i).Resolve()
		if err != nil {
			panic(err)
		}
		VEXTRACTPS(Imm(uint64(i)), sums, result.Addr)
	}
	end()
}

// addPulses takes the pulses 32 samples at a time, and keeps those in registers while one pulse after another starts in the same place.
func addPulses(s isa) {
	const samples = 32
	s.begin("addPulses", "func(re, im, table, weightsRe, weightsIm, between []float32, from, to []int32, row, width int)")
	row, weights, betweens, froms, tos := integer("row"), partsOf("weightsRe", "weightsIm"), base("between"), base("from"), base("to")
	countBy(samples, address("width"), "part", func(part reg.Register) {
		table, first, pulse, whole := base("table"), GP64(), GP64(), access{isa: s}
		LEAQ(Mem{Base: table, Index: part, Scale: 4}, table)
		of := func(list reg.Register) Mem { return Mem{Base: list, Index: pulse, Scale: 4} }
		sums := make([]pair, samples/s.lanes)
		XORQ(pulse, pulse)
		Label("place")
		MOVLQSX(of(tos), first)
		for i := range sums {
			sums[i] = pair{s.zero(), s.zero()}
		}
		Label("pulse")
		this := GP64()
		MOVLQSX(of(froms), this)
		LEAQ(Mem{Base: table, Index: this, Scale: 4}, this)
		weight, between := pair{s.broadcast(of(weights.re)), s.broadcast(of(weights.im))}, s.broadcast(of(betweens))
		for i, sum := range sums {
			value := whole.load(Mem{Base: this, Disp: i * s.bytes()})
			fma(between, s.do(VSUBPS, whole.load(Mem{Base: this, Index: row, Scale: 4, Disp: i * s.bytes()}), value), value)
			fma(value, weight.re, sum.re)
			fma(value, weight.im, sum.im)
		}
		INCQ(pulse)
		CMPL(first.As32(), of(tos)) // which ends in −1
		JEQ(LabelRef("pulse"))
		ADDQ(part, first)
		for i, sum := range sums {
			for j, slice := range []string{"re", "im"} {
				at := Mem{Base: base(slice), Index: first, Scale: 4, Disp: i * s.bytes()}
				VMOVUPS(s.do(VADDPS, []vec{sum.re, sum.im}[j], at), at)
			}
		}
		CMPL(of(tos), Imm(0))
		JGE(LabelRef("place"))
	})
	end()
}

// sumCosines works in double precision, four at a time.
func sumCosines() {
	s := avx2
	s.begin("sumCosines", "func(waves []float64, x, y, z float64) float64")
	double := func(m Mem) vec {
		v := YMM()
		VBROADCASTSD(m, v)
		return v
	}
	constant := func(value float64) vec {
		bits := math.Float64bits(value)
		return double(table(fmt.Sprintf("double%016x", bits), 2, func(i int) uint32 { return uint32(bits >> (32 * i)) }))
	}
	waves, sum, place := base("waves"), s.zero(), []vec{double(address("x")), double(address("y")), double(address("z"))}
	countBy(16, length("waves"), "wave", func(i reg.Register) {
		list := func(n int) Mem { return Mem{Base: waves, Index: i, Scale: 8, Disp: n * s.bytes()} }
		cycles, whole := access{isa: s}.load(list(3)), YMM()
		for axis, coordinate := range place {
			VFMADD231PD(list(axis), coordinate, cycles)
		}
		VROUNDPD(Imm(0), cycles, whole)
		x := s.do(VSUBPD, constant(0.25), s.do(VANDNPD, constant(math.Copysign(0, -1)), s.do(VSUBPD, cycles, whole)))
		x = s.do(VMULPD, x, constant(2*math.Pi))
		square, series := s.do(VMULPD, x, x), constant(-1./39916800)
		for _, coefficient := range []float64{1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1} {
			VFMADD213PD(constant(coefficient), square, series)
		}
		VFMADD231PD(x, series, sum)
	})
	returnSumOfDoubles(sum)
}
