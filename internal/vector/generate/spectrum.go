package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that instructions read as assembly
	"github.com/mmcloughlin/avo/reg"
)

func butterflies(s isa) {
	s.begin("butterflies", "func(dstRe, dstIm, re, im []float32, twiddles []complex64, width int)")
	dst, z, twiddles, width, half, whole := partsOf("dstRe", "dstIm"), partsOf("re", "im"), base("twiddles"), integer("width"), length("re"), access{isa: s}
	SHRQ(Imm(1), half)
	count(length("twiddles"), "row", func(row reg.Register) {
		twiddle := pair{s.broadcast(Mem{Base: twiddles, Index: row, Scale: 8}), s.broadcast(Mem{Base: twiddles, Index: row, Scale: 8, Disp: 4})}
		countBy(s.lanes, width, "column", func(reg.Register) {
			a, b := pair{whole.load(Mem{Base: z.re}), whole.load(Mem{Base: z.im})}, cursor{whole, half}.getPair(z)
			whole.store(Mem{Base: dst.re}, s.do(VADDPS, a.re, b.re))
			whole.store(Mem{Base: dst.im}, s.do(VADDPS, a.im, b.im))
			cursor{whole, width}.setPair(dst, s.times(pair{s.do(VSUBPS, a.re, b.re), s.do(VSUBPS, a.im, b.im)}, twiddle))
			for _, list := range []reg.Register{dst.re, dst.im, z.re, z.im} {
				ADDQ(Imm(uint64(s.bytes())), list)
			}
		})
		LEAQ(Mem{Base: dst.re, Index: width, Scale: 4}, dst.re)
		LEAQ(Mem{Base: dst.im, Index: width, Scale: 4}, dst.im)
	})
	end()
}

// powers takes whole groups of four, and leaves the rest to its caller.
func powers() {
	s := avx2
	s.begin("wholePowers", "func(dst []float64, re, im []float32, scale float64) float64")
	dst, z, scale, sum := base("dst"), partsOf("re", "im"), YMM(), s.zero()
	VBROADCASTSD(address("scale"), scale)
	countBy(4, length("dst"), "group", func(i reg.Register) {
		re, im, power := XMM(), XMM(), YMM()
		VMOVUPS(Mem{Base: z.re, Index: i, Scale: 4}, re)
		VMOVUPS(Mem{Base: z.im, Index: i, Scale: 4}, im)
		VMULPS(re, re, re)
		VFMADD231PS(im, im, re)
		VCVTPS2PD(re, power)
		VMULPD(scale, power, power)
		VMOVUPD(power, Mem{Base: dst, Index: i, Scale: 8})
		VADDPD(power, sum, sum)
	})
	returnSumOfDoubles(sum)
}

func returnSumOfDoubles(sums vec) {
	total := XMM()
	VEXTRACTF128(Imm(1), sums, total)
	VADDPD(sums.AsX(), total, total)
	VHADDPD(total, total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

// hornerStep works on numbers whose parts alternate.
func hornerStep(s isa) {
	s.begin("hornerStep", "func(sums, steps, terms []complex64, factor [2]float32)")
	sums, steps, terms, floats := base("sums"), base("steps"), base("terms"), length("sums")
	factor, one := s.itemPair("factor"), s.constant(1)
	SHLQ(Imm(1), floats)
	s.each(floats, func(c cursor) {
		sum, step, term, parts := c.get(sums), c.get(steps), c.get(terms), pair{s.vector(), s.vector()}
		VMOVSLDUP(step, parts.re)
		VMOVSHDUP(step, parts.im)
		straight, crossed := fma(sum, parts.re, s.do(VMULPS, term, factor.re)), fma(sum, parts.im, s.do(VMULPS, term, factor.im))
		VPERMILPS(Imm(0b10110001), crossed, crossed)
		VFMADDSUB213PS(crossed, one, straight)
		c.set(sums, straight)
	})
	end()
}
