// Package estimation recovers the channel of a transmitting surface from few, noisy pilots.
//
// A sounding shows some ±1 [Patterns] in turn. Under each, a user reads one pilot of every RF chain:
//
//	z = A·h + w
//
// The rows of A are orthonormal, and w is white, so a reading has the noise of one element in a full
// least-squares sounding. An [Estimator] turns z into an estimate of h: [NewLeastSquares], [NewSparse],
// or a [Model] from [Train].
//
// # The learned estimator
//
// It has 4 stages. Each steps along the residual to an unbiased but noisy view of the channel, and takes
// that to a DFT grid of twice the panel's resolution. One network of 10, 16 and 3 units, shared by all
// directions, gives each direction's gain. Its inputs are the view's power there, beside it, and in its row
// and column; what the stage before kept; the site's mean power there; and the noise. All stages are trained together.
//
// Its twin, [Model.NewTwin], has the same inputs, the site's spectrum among them, and 8 stages. A logistic
// rule stands in place of the networks, and [Train] fits its 13 constants to the same channels.
//
// # Model files
//
// The tensors are site, the mean power in each direction, and stages.N.0.weight, stages.N.0.bias,
// stages.N.2.weight and so on, as PyTorch names a Sequential of Linear and ReLU layers. The metadata are
// policy (estimator), design, stages, rule and inputs_version.
package estimation
