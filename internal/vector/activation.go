package vector

import "math"

// expLimit bounds the argument of every exponential. e^±50 is far beyond what
// float32 resolves beside 1, and keeps later products clear of subnormal
// numbers, which some processors take a hundred times as long over.
const expLimit = 50

// Exp sets dst to e^(x − shift), within 3 parts in 10⁷, and returns the sum of
// dst: the two halves of a softmax. The exponent is clamped to ±50.
func Exp(dst, x []float32, shift float32) float32 {
	mustMatch(len(dst) == len(x))
	return active.exp(dst, x, shift)
}

// Sigmoid sets dst to 1/(1 + e^−x), within 2·10⁻⁷.
func Sigmoid(dst, x []float32) {
	mustMatch(len(dst) == len(x))
	active.sigmoid(dst, x)
}

// Tanh sets dst to tanh x, within 3·10⁻⁷.
func Tanh(dst, x []float32) {
	mustMatch(len(dst) == len(x))
	active.tanh(dst, x)
}

// ReLU zeroes the negative values of x.
func ReLU(x []float32) { active.relu(x) }

// ReLUSlopes carries slopes back through a [ReLU] that gave outputs.
func ReLUSlopes(slopes, outputs []float32) {
	mustMatch(len(slopes) == len(outputs))
	active.reluSlopes(slopes, outputs)
}

// Dropout zeroes each value with a probability of rate, in [0, 1), and divides
// the others by 1 − rate. Which it zeroes depends on key and the index alone,
// so the same call carries slopes back through it.
func Dropout(x []float32, rate float64, key uint32) {
	active.dropout(x, key, uint32(rate*(1<<31)), float32(1/(1-rate)))
}

// powersOfTwo holds the bits of 2^(i/32), less i in the place where [exp] adds it.
var powersOfTwo = func() (table [32]uint64) {
	for i := range table {
		table[i] = math.Float64bits(math.Exp2(float64(i)/32)) - uint64(i)<<47
	}
	return table
}()

// exp returns e^x within 1e-9 of itself, for |x| up to expLimit. It is short enough to be inlined.
func exp(x float64) float64 {
	steps := x*(32/math.Ln2) + rounder
	whole := math.Float64bits(steps)
	x -= (steps - rounder) * (math.Ln2 / 32)
	return math.Float64frombits(powersOfTwo[whole&31]+whole<<47) * (1 + x*(1+x*(0.5+x*(1./6))))
}

// clamped keeps an exponent within expLimit.
func clamped(x float32) float64 {
	if x > expLimit {
		return expLimit
	}
	if x < -expLimit {
		return -expLimit
	}
	return float64(x)
}

// sigmoid and tanh take e^−x and e^2x.
func sigmoid(power float64) float32 { return 1 / (1 + float32(power)) }
func tanh(power float64) float32    { return float32((power - 1) / (power + 1)) }

func expPlain(dst, x []float32, shift float32) float32 {
	sum := 0.0
	for i, value := range x {
		dst[i] = float32(exp(clamped(value - shift)))
		sum += float64(dst[i])
	}
	return float32(sum)
}

func sigmoidPlain(dst, x []float32) {
	for i, value := range x {
		dst[i] = sigmoid(exp(clamped(-value)))
	}
}

func tanhPlain(dst, x []float32) {
	for i, value := range x {
		dst[i] = tanh(exp(clamped(2 * value)))
	}
}

func reluPlain(x []float32) {
	for i, value := range x {
		x[i] = max(value, 0)
	}
}

func reluSlopesPlain(slopes, outputs []float32) {
	slopes = slopes[:len(outputs)]
	for i, output := range outputs {
		slopes[i] = kept(slopes[i], !(output <= 0))
	}
}

// dropoutPlain hashes a counter with the multipliers of MurmurHash3's finaliser.
func dropoutPlain(x []float32, key, threshold uint32, factor float32) {
	for i, value := range x {
		hash := key + uint32(i)
		hash = (hash ^ hash>>16) * 0x85ebca6b
		hash = (hash ^ hash>>13) * 0xc2b2ae35
		x[i] = kept(value*factor, hash>>1 >= threshold)
	}
}

// kept returns x or 0 without a branch, which would be mispredicted half of the time.
func kept(x float32, keep bool) float32 {
	bits := math.Float32bits(x)
	if !keep {
		bits = 0
	}
	return math.Float32frombits(bits)
}
