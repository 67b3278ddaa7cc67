// Package evaluator works out a link's response over the band: what a receiver
// gets from a channel's rays through the antennas of package antenna, the air and
// its own pulse shape. It follows the conventions of package phy.
//
// Start with [New] and [Evaluator.Evaluate]. [Evaluator.Streams] does the same for
// several RF chains and receivers, and [Evaluator.Sound] for single elements.
//
// # Methods
//
// A link goes to the first of three evaluators that can keep to [Band.Tolerance]:
//
//   - The dominant-path evaluator takes a few paths through narrow beams, of which
//     one is far stronger than the rest. It needs one frequency or three.
//   - The batch evaluator takes the many plane waves of a [phy.Scatter] together,
//     in single precision. It transforms only the terms of the field's change that matter,
//     and takes only the waves that matter through a sender without a closed form.
//   - The multipath evaluator takes any link. It groups the rays by delay, and
//     samples the main group and the delayed paths that matter on a grid of frequencies.
//     The mean gain of a lone group takes fewer, by Gauss's rule.
//
// The choice rests on two measures of how a field changes between the carrier and
// the edge of the band. Its swing is the change of phase that beam squint causes,
// as package antenna defines it. Its tilt is the change of level, in nepers.
//
// The tolerance takes the phases of weak rays as random. A link more than 50 dB below its aligned
// gain is held only to the absolute error allowed at that level. With several RF chains the bound
// is on each receiver's total power, and an ill-conditioned precoder can magnify the error.
package evaluator
