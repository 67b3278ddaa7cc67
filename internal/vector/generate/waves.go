package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that instructions read as assembly
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) itemPair(name string) pair { return pair{s.item(name, 0), s.item(name, 1)} }

// dot returns the product of a parameter of three items with x, y and z.
func (s isa) dot(name string, x, y, z vec) vec {
	return fma(z, s.item(name, 2), fma(y, s.item(name, 1), s.do(VMULPS, x, s.item(name, 0))))
}

// aimed sets and returns the unit vectors at the offsets a and z.
func (c cursor) aimed(dst [3]reg.Register, a, z pair) (x, y, up vec) {
	a, z = c.times(a, c.itemPair("azimuth")), c.times(z, c.itemPair("zenith"))
	x, y = c.do(VMULPS, z.im, a.re), c.do(VMULPS, z.im, a.im)
	c.set(dst[0], x)
	c.set(dst[1], y)
	c.set(dst[2], z.re)
	return x, y, z.re
}

func aim(s isa) {
	s.begin("aim", "func(x, y, z, cosA, sinA, cosZ, sinZ []float32, azimuth, zenith [2]float32)")
	dst, azimuths, zeniths := [3]reg.Register{base("x"), base("y"), base("z")}, partsOf("cosA", "sinA"), partsOf("cosZ", "sinZ")
	s.eachHolding(length("x"), func(c cursor) { c.aimed(dst, c.getPair(azimuths), c.getPair(zeniths)) })
	end()
}

func turn(s isa) {
	s.begin("turn", "func(x, y, z, cycles, speeds, oldCycles, oldSpeeds, cosA, sinA, cosZ, sinZ []float32, azimuth, zenith [2]float32, byCos, bySin, velocity [3]float32)")
	dst, azimuths, zeniths := [3]reg.Register{base("x"), base("y"), base("z")}, partsOf("cosA", "sinA"), partsOf("cosZ", "sinZ")
	s.eachHolding(length("cycles"), func(c cursor) { // it has no registers to keep the other lists in
		a, z := c.getPair(azimuths), c.getPair(zeniths)
		travel := func(by string) vec { return fma(a.im, s.item(by, 1), fma(a.re, s.item(by, 0), s.item(by, 2))) }
		cycles := fma(z.im, travel("bySin"), fma(z.re, travel("byCos"), c.get(base("oldCycles"))))
		c.set(base("cycles"), cycles)
		x, y, up := c.aimed(dst, a, z)
		speeds := s.do(VADDPS, c.get(base("oldSpeeds")), s.dot("velocity", x, y, up))
		c.set(base("speeds"), speeds)
	})
	end()
}

func fly(s isa) {
	s.begin("fly", "func(re, im, amplitudes, cycles, excesses, z []float32, shift, length float32, attenuation [3]float32)")
	dst, amplitudes, cycles, excesses, zs := partsOf("re", "im"), base("amplitudes"), base("cycles"), base("excesses"), base("z")
	s.eachHolding(length("cycles"), func(c cursor) {
		z := c.get(zs)
		steep := s.do(VMULPS, z, z)
		rate := fma(steep, fma(steep, s.item("attenuation", 2), s.item("attenuation", 1)), s.item("attenuation", 0))
		loss := s.exp(fnma(rate, s.do(VADDPS, c.get(excesses), s.argument("length")), s.argument("shift")))
		size, turn := s.do(VMULPS, loss, c.get(amplitudes)), s.phasor(c.get(cycles))
		c.setPair(dst, pair{s.do(VMULPS, size, turn.re), s.do(VMULPS, size, turn.im)})
	})
	end()
}

func project(s isa) {
	s.begin("project", "func(u, v, sizes, x, y, z []float32, across, up, normal [3]float32, level, slope float32)")
	u, v, sizes, xs, ys, zs := base("u"), base("v"), base("sizes"), base("x"), base("y"), base("z")
	s.eachHolding(length("u"), func(c cursor) {
		x, y, z := c.get(xs), c.get(ys), c.get(zs)
		c.set(u, s.dot("across", x, y, z))
		c.set(v, s.dot("up", x, y, z))
		w := s.dot("normal", x, y, z)
		// Behind the panel the second term of the minimum is negative, and in front it is huge.
		gain := s.do(VMAXPS, s.zero(), s.do(VMINPS, fma(w, s.argument("slope"), s.argument("level")), s.do(VMULPS, w, s.constant(1e30))))
		VSQRTPS(gain, gain)
		c.set(sizes, gain)
	})
	end()
}

// angleSquared returns θ² for cos²θ by its series in 1 − cos θ, to within 1e-5 up to a right angle.
func (s isa) angleSquared(square vec) vec {
	cos := s.do(VMAXPS, s.zero(), square)
	VSQRTPS(cos, cos)
	gap := s.do(VSUBPS, s.constant(1), cos)
	series := []float32{2}
	for n := float32(1); n < 14; n++ {
		series = append(series, series[len(series)-1]*n*n/((n+1)*(2*n+1)))
	}
	return s.do(VMULPS, gap, s.polynomial(gap, series...))
}

func taper(s isa) {
	s.begin("taper", "func(sizes, u, v []float32, rate, most float32)")
	sizes, us, vs := base("sizes"), base("u"), base("v")
	s.each(length("sizes"), func(c cursor) {
		u, v := c.get(us), c.get(vs)
		level := s.do(VMAXPS, s.constant(negligible), fnma(v, v, s.constant(1)))
		angles := s.do(VADDPS, s.angleSquared(level), s.angleSquared(fnma(u, s.do(VDIVPS, u, level), s.constant(1))))
		nepers := s.do(VMINPS, s.do(VMULPS, angles, s.argument("rate")), s.argument("most"))
		c.set(sizes, s.do(VMULPS, c.get(sizes), s.exp(s.do(VSUBPS, s.zero(), nepers))))
	})
	end()
}

// dirichlets returns each line's mean phasor as a quotient, whose sign is to be turned by the last
// bit of odd. The lines go step by step together, so that each hides the other's latency.
func (s isa) dirichlets(cosines [2]vec) (above, below, odd [2]vec) {
	lines := [2]string{"across", "up"}
	var slopes, wholes, wholeOdd [2]vec
	for _, step := range []func(i int){
		func(i int) { VFMSUB132PS(s.item(lines[i], 1), s.item(lines[i], 2), cosines[i]) },
		func(i int) { slopes[i], odd[i] = s.split(cosines[i]) },
		func(i int) { slopes[i] = s.do(VADDPS, slopes[i], s.constant(1e-12)) }, // never 0/0
		func(i int) { wholes[i], wholeOdd[i] = s.split(s.do(VMULPS, slopes[i], s.item(lines[i], 0))) },
		func(i int) { below[i] = s.sine(slopes[i]) },
		func(i int) { odd[i] = s.do(VXORPS, s.do(VANDPS, odd[i], s.item("flips", i)), wholeOdd[i]) },
		func(i int) { above[i] = s.sine(wholes[i]) },
	} {
		step(0)
		step(1)
	}
	return above, below, odd
}

// sine returns sin(πx)/π for |x| ≤ ½ to within 2e-6 of itself, by a polynomial through Chebyshev points.
func (s isa) sine(x vec) vec {
	return s.do(VMULPS, x, s.polynomial(s.do(VMULPS, x, x), 1, -1.644837596266039, 0.809781037079199, -0.1780738273019268))
}

func steer(s isa) {
	s.begin("steer", "func(dstRe, dstIm, powers, re, im, sizes, u, v []float32, across, up [3]float32, flips [2]int32, elements float32)")
	dst, powers, fields, sizes, u, v := partsOf("dstRe", "dstIm"), base("powers"), partsOf("re", "im"), base("sizes"), base("u"), base("v")
	s.eachHolding(length("powers"), func(c cursor) {
		above, below, odd := s.dirichlets([2]vec{c.get(u), c.get(v)})
		size := s.do(VXORPS, c.get(sizes), s.do(VPSLLD, s.do(VXORPS, odd[0], odd[1]), Imm(31)))
		size = s.do(VDIVPS, size, s.do(VMULPS, s.do(VMULPS, below[0], below[1]), s.argument("elements")))
		size = s.do(VMULPS, size, s.do(VMULPS, above[0], above[1]))
		field := pair{s.do(VMULPS, size, c.get(fields.re)), s.do(VMULPS, size, c.get(fields.im))}
		c.setPair(dst, field)
		c.set(powers, fma(field.im, field.im, s.do(VMULPS, field.re, field.re)))
	})
	end()
}

func addLobes(s isa) {
	s.begin("addLobes", "func(dst, u, v []float32, across, up [4]float32, size float32)")
	dst, u, v := base("dst"), base("u"), base("v")
	s.eachHolding(length("dst"), func(c cursor) {
		ratio := func(line string, cosine vec) vec {
			VFMSUB132PS(s.item(line, 1), s.item(line, 2), cosine)
			slope, _ := s.split(cosine)
			gap := s.do(VSUBPS, s.do(VANDPS, slope, s.bits(1<<31-1)), s.item(line, 3))
			sine := s.do(VMULPS, gap, s.polynomial(s.do(VMULPS, gap, gap), 3, -4))
			return s.do(VMAXPS, s.do(VMULPS, sine, s.item(line, 0)), s.constant(1))
		}
		ratios := s.do(VMULPS, ratio("across", c.get(u)), ratio("up", c.get(v)))
		c.set(dst, s.do(VADDPS, c.get(dst), s.do(VDIVPS, s.argument("size"), ratios)))
	})
	end()
}
