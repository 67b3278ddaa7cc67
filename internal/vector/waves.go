package vector

import "math"

// Vectors is a list of vectors in space: their x, their y and their z.
type Vectors [3][]float32

func (v *Vectors) has(count int) bool {
	return len(v[0]) == count && len(v[1]) == count && len(v[2]) == count
}

// Turning is how one end of a link stands and moves. Angles are given as their cosine and sine.
type Turning struct {
	Azimuth, Zenith [2]float32
	// Travel gives the cycles moved along the offsets a and z: for cos z and then
	// for sin z, the factors of cos a, sin a and 1.
	Travel   [2][3]float32
	Velocity [3]float32
}

// Phases is each wave's phase in cycles, and its rate of change.
type Phases struct{ Cycles, Speeds []float32 }

// Turn sets dst to the unit vectors at these offsets, as phasors, from an end's azimuth and zenith.
// It sets after, which may be before, to that plus the travel and the speed along each.
func Turn(dst *Vectors, after, before Phases, azimuths, zeniths Complex, t *Turning) {
	n := len(after.Cycles)
	mustMatch(dst.has(n) && len(after.Speeds) == n && len(before.Cycles) == n && len(before.Speeds) == n && azimuths.has(n) && zeniths.has(n))
	active.turn(dst[0], dst[1], dst[2], after.Cycles, after.Speeds, before.Cycles, before.Speeds, azimuths.Re, azimuths.Im, zeniths.Re, zeniths.Im,
		t.Azimuth, t.Zenith, t.Travel[0], t.Travel[1], t.Velocity)
}

// Aim is [Turn] for an end that stands still: it sets only dst.
func Aim(dst *Vectors, azimuths, zeniths Complex, t *Turning) {
	n := len(dst[0])
	mustMatch(dst.has(n) && azimuths.has(n) && zeniths.has(n))
	active.aim(dst[0], dst[1], dst[2], azimuths.Re, azimuths.Im, zeniths.Re, zeniths.Im, t.Azimuth, t.Zenith)
}

func aimPlain(x, y, z, cosA, sinA, cosZ, sinZ []float32, azimuth, zenith [2]float32) {
	n := len(x)
	y, z, cosA, sinA, cosZ, sinZ = y[:n], z[:n], cosA[:n], sinA[:n], cosZ[:n], sinZ[:n]
	east, north, up, out := azimuth[0], azimuth[1], zenith[0], zenith[1]
	for i := range x {
		ca, sa, cz, sz := cosA[i], sinA[i], cosZ[i], sinZ[i]
		level := out*cz + up*sz
		x[i], y[i], z[i] = level*(east*ca-north*sa), level*(north*ca+east*sa), up*cz-out*sz
	}
}

func turnPlain(x, y, z, cycles, speeds, oldCycles, oldSpeeds, cosA, sinA, cosZ, sinZ []float32, azimuth, zenith [2]float32, byCos, bySin, velocity [3]float32) {
	aimPlain(x, y, z, cosA, sinA, cosZ, sinZ, azimuth, zenith)
	n := len(cycles)
	oldCycles, cosA, sinA, cosZ, sinZ = oldCycles[:n], cosA[:n], sinA[:n], cosZ[:n], sinZ[:n]
	for i, old := range oldCycles {
		ca, sa := cosA[i], sinA[i]
		cycles[i] = old + cosZ[i]*(byCos[0]*ca+byCos[1]*sa+byCos[2]) + sinZ[i]*(bySin[0]*ca+bySin[1]*sa+bySin[2])
	}
	x, y, z, speeds = x[:n], y[:n], z[:n], speeds[:n]
	for i, old := range oldSpeeds[:n] {
		speeds[i] = old + velocity[0]*x[i] + velocity[1]*y[i] + velocity[2]*z[i]
	}
}

// Loss is exp(Shift − (Length + excess)·(a + b·z² + c·z⁴)) for the Attenuation a, b and c.
type Loss struct {
	Shift, Length float32
	Attenuation   [3]float32
}

// Fly sets dst to amplitude·exp(j2π·cycles), times the loss of each wave's excess length and z.
func Fly(dst Complex, amplitudes, cycles, excesses, z []float32, l *Loss) {
	n := len(cycles)
	mustMatch(dst.has(n) && len(amplitudes) == n && len(excesses) == n && len(z) == n)
	active.fly(dst.Re, dst.Im, amplitudes, cycles, excesses, z, l.Shift, l.Length, l.Attenuation)
}

func flyPlain(re, im, amplitudes, cycles, excesses, z []float32, shift, length float32, attenuation [3]float32) {
	n := len(cycles)
	re, im, amplitudes, excesses, z = re[:n], im[:n], amplitudes[:n], excesses[:n], z[:n]
	level, slant, steepest := attenuation[0], attenuation[1], attenuation[2]
	last, loss := float32(0), float32(1) // waves of one length mostly lose the same
	for i, phase := range cycles {
		steep := z[i] * z[i]
		if nepers := shift - (length+excesses[i])*(level+steep*(slant+steep*steepest)); nepers != last {
			last, loss = nepers, float32(exp(clamped(nepers)))
		}
		size, turn := amplitudes[i]*loss, turnedBy(phasorParts(phase))
		re[i], im[i] = size*turn.re, size*turn.im
	}
}

// Panel is a flat antenna's attitude and its element's gain, Level + Slope·w in front and 0 behind.
type Panel struct {
	Across, Up, Normal [3]float32
	Level, Slope       float32
}

// Project sets u and v to each direction's cosines across and up a panel, and sizes to the root of its gain.
func Project(u, v, sizes []float32, directions *Vectors, p *Panel) {
	n := len(u)
	mustMatch(len(v) == n && len(sizes) == n && directions.has(n))
	active.project(u, v, sizes, directions[0], directions[1], directions[2], p.Across, p.Up, p.Normal, p.Level, p.Slope)
}

func projectPlain(u, v, sizes, x, y, z []float32, across, up, normal [3]float32, level, slope float32) {
	n := len(u)
	v, sizes, xs, ys, zs := v[:n], sizes[:n], x[:n], y[:n], z[:n]
	for i := range u {
		x, y, z := xs[i], ys[i], zs[i]
		w := normal[0]*x + normal[1]*y + normal[2]*z
		u[i], v[i] = across[0]*x+across[1]*y+across[2]*z, up[0]*x+up[1]*y+up[2]*z
		if sizes[i] = 0; w > 0 {
			sizes[i] = sqrt(level + slope*w)
		}
	}
}

// Taper multiplies each size by exp(−min(rate·(azimuth² + elevation²), most)),
// for the angles of the direction with the cosines u and v in front of a panel.
func Taper(sizes, u, v []float32, rate, most float32) {
	mustMatch(len(u) == len(sizes) && len(v) == len(sizes))
	active.taper(sizes, u, v, rate, most)
}

func taperPlain(sizes, u, v []float32, rate, most float32) {
	u, v = u[:len(sizes)], v[:len(sizes)]
	for i, size := range sizes {
		if size != 0 {
			level := max(1-v[i]*v[i], negligible)
			angles := angleSquared(level) + angleSquared(1-u[i]*u[i]/level)
			sizes[i] = size * float32(exp(clamped(-min(rate*angles, most))))
		}
	}
}

// angleSeries gives θ² as a series in 1 − cos θ, from its first power on.
var angleSeries = func() (series [14]float32) {
	series[0] = 2
	for i := range series[1:] {
		n := float32(i + 1)
		series[i+1] = series[i] * n * n / ((n + 1) * (2*n + 1))
	}
	return series
}()

// angleSquared returns θ² for cos²θ, to within 1e-5 up to a right angle.
func angleSquared(square float32) float32 {
	gap := 1 - sqrt(max(square, 0))
	var even, odd float32
	for i := len(angleSeries) - 2; i >= 0; i -= 2 {
		even, odd = even*(gap*gap)+angleSeries[i], odd*(gap*gap)+angleSeries[i+1]
	}
	return gap * (even + gap*odd)
}

// Line is a row of Count evenly fed elements. From one to the next, a wave of cosine u turns by Scale·u − Offset cycles.
type Line struct {
	Count         int32
	Scale, Offset float32
}

// Steer sets dst to each field times its size and the mean phasor over a grid of
// elements about its centre, which is a Dirichlet kernel each way. powers gets |dst|².
func Steer(dst Complex, powers []float32, fields Complex, sizes, u, v []float32, across, up Line) {
	n := len(powers)
	mustMatch(dst.has(n) && fields.has(n) && len(sizes) == n && len(u) == n && len(v) == n)
	active.steer(dst.Re, dst.Im, powers, fields.Re, fields.Im, sizes, u, v,
		[3]float32{float32(across.Count), across.Scale, across.Offset}, [3]float32{float32(up.Count), up.Scale, up.Offset},
		[2]int32{across.Count - 1, up.Count - 1}, float32(across.Count)*float32(up.Count))
}

func steerPlain(dstRe, dstIm, powers, re, im, sizes, u, v []float32, across, up [3]float32, flips [2]int32, elements float32) {
	n := len(sizes)
	dstRe, dstIm, powers, re, im, u, v = dstRe[:n], dstIm[:n], powers[:n], re[:n], im[:n], u[:n], v[:n]
	columns, scaleX, offsetX, flipsX := float64(across[0]), float64(across[1]), float64(across[2]), uint64(flips[0])
	rows, scaleY, offsetY, flipsY := float64(up[0]), float64(up[1]), float64(up[2]), uint64(flips[1])
	for i, size := range sizes {
		fieldRe, fieldIm := size*re[i], size*im[i]
		if fieldRe != 0 || fieldIm != 0 { // whole clusters lie behind a panel
			x, oddX := split(scaleX*float64(u[i]) - offsetX)
			y, oddY := split(scaleY*float64(v[i]) - offsetY)
			x, y = x+1e-30, y+1e-30 // never 0/0
			wholeX, oddWholeX := split(columns * x)
			wholeY, oddWholeY := split(rows * y)
			mean := float32(roughSine(wholeX) * roughSine(wholeY) / (roughSine(x) * roughSine(y) * float64(elements)))
			mean = math.Float32frombits(math.Float32bits(mean) ^ uint32(oddX&flipsX^oddY&flipsY^oddWholeX^oddWholeY)<<31)
			fieldRe, fieldIm = mean*fieldRe, mean*fieldIm
		}
		dstRe[i], dstIm[i], powers[i] = fieldRe, fieldIm, fieldRe*fieldRe+fieldIm*fieldIm
	}
}

// Lobes is a [Line] whose turn from one element to the next is known only to within Drift cycles.
type Lobes struct {
	Line
	Drift float32
}

// AddLobes adds to dst a size times a bound on the mean phasor of [Steer], which follows the tops of the sidelobes.
func AddLobes(dst, u, v []float32, across, up Lobes, size float32) {
	mustMatch(len(u) == len(dst) && len(v) == len(dst))
	items := func(l Lobes) [4]float32 { return [4]float32{float32(l.Count), l.Scale, l.Offset, min(l.Drift, 0.5)} }
	active.addLobes(dst, u, v, items(across), items(up), size)
}

func addLobesPlain(dst, u, v []float32, across, up [4]float32, size float32) {
	ratio := func(line *[4]float32, cosine float32) float32 {
		slope, _ := split(float64(line[1])*float64(cosine) - float64(line[2]))
		gap := float32(math.Abs(slope)) - line[3]
		return max(1, line[0]*gap*(3-4*gap*gap)) // at most Count·sin(π·gap)
	}
	u, v = u[:len(dst)], v[:len(dst)]
	for i := range dst {
		dst[i] += size / (ratio(&across, u[i]) * ratio(&up, v[i]))
	}
}
