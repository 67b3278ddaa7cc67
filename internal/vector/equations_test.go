package vector

import "math"

// equations is the plain kernels, with those whose speed has made them hard to read written as their equations are.
var equations = func() kernels {
	k := plain
	k.name = "equations"
	k.reluSlopes = reluSlopesEquation
	k.dropout = dropoutEquation
	k.gruForward = gruForwardEquation
	k.transpose = transposeEquation
	k.fly = flyEquation
	k.project = projectEquation
	k.taper = taperEquation
	k.steer = steerEquation
	k.addGrid = addGridEquation
	k.addStairs = addStairsEquation
	return k
}()

func expOf(x float32) float64     { return math.Exp(float64(min(max(x, -expLimit), expLimit))) }
func sigmoidOf(x float32) float32 { return float32(1 / (1 + expOf(-x))) }
func tanhOf(x float32) float32    { return float32(math.Tanh(float64(x))) }

func stepsOf(place *[3]float32, u, v float32) (first, across, up complex128) {
	x, y := float64(place[0]*u), float64(place[0]*v)
	return turned(x*float64(place[1]) + y*float64(place[2])), turned(x), turned(y)
}

func reluSlopesEquation(slopes, outputs []float32) {
	for i, output := range outputs {
		if output <= 0 {
			slopes[i] = 0
		}
	}
}

func dropoutEquation(x []float32, key, threshold uint32, factor float32) {
	for i := range x {
		hash := key + uint32(i)
		hash = (hash ^ hash>>16) * 0x85ebca6b
		hash = (hash ^ hash>>13) * 0xc2b2ae35
		if hash>>1 < threshold {
			x[i] = 0
		} else {
			x[i] *= factor
		}
	}
}

func gruForwardEquation(next, gates, previous, input, hidden []float32, width int) {
	for row := 0; row < len(next); row += width {
		out, in, hid := gates[3*row:], input[3*row:], hidden[3*row:]
		for i := range width {
			iz, iN := width+i, 2*width+i
			r := sigmoidOf(in[i] + hid[i])
			z := sigmoidOf(in[iz] + hid[iz])
			n := tanhOf(in[iN] + r*hid[iN])
			out[i], out[iz], out[iN] = r, z, n
			next[row+i] = n + z*(previous[row+i]-n)
		}
	}
}

func transposeEquation(dst, src []float32, rows, cols int) {
	for i := range rows {
		for j, value := range src[i*cols:][:cols] {
			dst[j*rows+i] = value
		}
	}
}

func flyEquation(re, im, amplitudes, cycles, excesses, z []float32, shift, length float32, attenuation [3]float32) {
	for i := range cycles {
		steep := z[i] * z[i]
		loss := float32(expOf(shift - (length+excesses[i])*(attenuation[0]+steep*(attenuation[1]+steep*attenuation[2]))))
		turn := turned(float64(cycles[i]))
		re[i], im[i] = amplitudes[i]*loss*float32(real(turn)), amplitudes[i]*loss*float32(imag(turn))
	}
}

func projectEquation(u, v, sizes, x, y, z []float32, across, up, normal [3]float32, level, slope float32) {
	for i := range u {
		along := func(axis *[3]float32) float32 { return axis[0]*x[i] + axis[1]*y[i] + axis[2]*z[i] }
		u[i], v[i], sizes[i] = along(&across), along(&up), 0
		if w := along(&normal); w > 0 {
			sizes[i] = float32(math.Sqrt(float64(level + slope*w)))
		}
	}
}

func taperEquation(sizes, u, v []float32, rate, most float32) {
	for i := range sizes {
		x, y := float64(u[i]), max(-1, min(1, float64(v[i])))
		azimuth, elevation := math.Atan2(x, math.Sqrt(max(0, 1-x*x-y*y))), math.Asin(y)
		sizes[i] *= float32(math.Exp(-min(float64(rate)*(azimuth*azimuth+elevation*elevation), float64(most))))
	}
}

func steerEquation(dstRe, dstIm, powers, re, im, sizes, u, v []float32, across, up [3]float32, _ [2]int32, elements float32) {
	dirichlet := func(line *[3]float32, cosine float32) float64 {
		angle := math.Pi*(float64(line[1])*float64(cosine)-float64(line[2])) + 1e-9
		return math.Sin(float64(line[0])*angle) / math.Sin(angle)
	}
	for i, size := range sizes {
		size *= float32(dirichlet(&across, u[i]) * dirichlet(&up, v[i]) / float64(elements))
		dstRe[i], dstIm[i] = size*re[i], size*im[i]
		powers[i] = dstRe[i]*dstRe[i] + dstIm[i]*dstIm[i]
	}
}

func addGridEquation(re, im, u, v []float32, weights []complex64, columns int, place [3]float32) {
	for i := range u {
		first, across, up := stepsOf(&place, u[i], v[i])
		var sum complex128
		for end := len(weights); end > 0; end -= columns {
			var row complex128
			for n := end - 1; n >= end-columns; n-- {
				row = row*across + complex128(weights[n])
			}
			sum = sum*up + row
		}
		sum *= first
		re[i], im[i] = re[i]+float32(real(sum)), im[i]+float32(imag(sum))
	}
}

func addStairsEquation(re, im, u, v, scratch []float32, columns, rows []complex64, columnRanks, rowRanks []int32, base [2]float32, place [3]float32) {
	sums := Complex{scratch[:len(columns)+1], scratch[len(columns)+1:]}
	for i := range u {
		turn, across, up := stepsOf(&place, u[i], v[i])
		var total, sum complex128
		for column, weight := range columns {
			term := turn * complex128(weight)
			sums.Set(int(columnRanks[column]), term)
			total, turn = total+term, turn*across
		}
		total *= complex(float64(base[0]), float64(base[1]))
		sums.Set(0, total)
		for rank := 1; rank <= len(columns); rank++ {
			total += sums.At(rank)
			sums.Set(rank, total)
		}
		for row := len(rows) - 1; row >= 0; row-- {
			sum = sum*up + complex128(rows[row])*sums.At(int(rowRanks[row]))
		}
		re[i], im[i] = re[i]+float32(real(sum)), im[i]+float32(imag(sum))
	}
}
