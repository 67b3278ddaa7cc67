package vector

// GRUForward advances rows of width hidden units from previous to next (Cho et
// al., 2014, in PyTorch's form). Each row of input holds W·x + b and each row of
// hidden holds U·h + c, for the gates r, z and n in that order:
//
//	r = σ(input_r + hidden_r)
//	z = σ(input_z + hidden_z)
//	n = tanh(input_n + r·hidden_n)
//	next = (1 − z)·n + z·previous
//
// It sets gates to r, z and n, for [GRUBackward].
func GRUForward(next, gates, previous, input, hidden []float32, width int) {
	mustMatch(gruSizesMatch(next, previous, gates, hidden, width) && len(input) == len(gates))
	active.gruForward(next, gates, previous, input, hidden, width)
}

// GRUBackward takes the gates and hidden of a [GRUForward], and replaces them
// by the slopes of input and of hidden, given those of next. To previousSlopes
// it adds the part that does not pass through hidden.
func GRUBackward(previousSlopes, nextSlopes, previous, gates, hidden []float32, width int) {
	mustMatch(gruSizesMatch(nextSlopes, previous, gates, hidden, width) && len(previousSlopes) == len(previous))
	active.gruBackward(previousSlopes, nextSlopes, previous, gates, hidden, width)
}

func gruSizesMatch(next, previous, gates, hidden []float32, width int) bool {
	units := len(next)
	return width > 0 && units%width == 0 && len(previous) == units && len(gates) == 3*units && len(hidden) == 3*units
}

func gruForwardPlain(next, gates, previous, input, hidden []float32, width int) {
	for row := 0; row < len(next); row += width {
		out, in, hid := gates[3*row:][:3*width], input[3*row:][:3*width], hidden[3*row:][:3*width]
		for i := range out[:2*width] {
			out[i] = sigmoid(exp(clamped(-in[i] - hid[i])))
		}
		r, z, n, before, after := out[:width], out[width:][:width], out[2*width:][:width], previous[row:][:width], next[row:][:width]
		in, hid = in[2*width:][:width], hid[2*width:][:width]
		for i := range n {
			n[i] = tanh(exp(clamped(2 * (in[i] + r[i]*hid[i]))))
			after[i] = n[i] + z[i]*(before[i]-n[i])
		}
	}
}

func gruBackwardPlain(previousSlopes, nextSlopes, previous, gates, hidden []float32, width int) {
	for row := 0; row < len(previous); row += width {
		part := func(values []float32, gate int) []float32 { return values[3*row+gate*width:][:width] }
		rs, zs, ns, hiddenR, hiddenZ, hiddenN := part(gates, 0), part(gates, 1), part(gates, 2), part(hidden, 0), part(hidden, 1), part(hidden, 2)
		before, beforeSlopes := previous[row:][:width], previousSlopes[row:][:width]
		for i, slope := range nextSlopes[row:][:width] {
			r, z, n := rs[i], zs[i], ns[i]
			dn := slope * (1 - z) * (1 - n*n)
			dz := slope * (1 - z) * z * (before[i] - n)
			dr := dn * r * (1 - r) * hiddenN[i]
			rs[i], zs[i], ns[i] = dr, dz, dn
			hiddenR[i], hiddenZ[i], hiddenN[i] = dr, dz, dn*r
			beforeSlopes[i] += slope * z
		}
	}
}
