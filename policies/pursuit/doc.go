// Package pursuit is what the policies track, position and gru have in common,
// so that they differ only in what they claim to: where they expect the drone,
// which beams they probe, and when they hand off.
//
// Each period a [Pursuer] probes around the expected beam of every route that
// it has locked on to, and fits the beam's peak to the readings. In the time
// that is left it recovers beams that have just slipped away, and searches for
// routes that are wanted or lost, outwards from the expected beam. A [Guide]
// supplies the expectations and the choices.
//
// # Method
//
//   - Fitting. A parabola in dB is fitted to each round of readings. That places the drone within
//     the main lobe, more finely than the codebook's spacing.
//   - Recovery. When the SNR of a narrow beam drops suddenly, the drone may have turned, the link
//     may be fading, or the reading may be noise. The policy weighs 384 such hypotheses by each new
//     reading, and probes the likeliest beam next.
//   - Search. A new or lost route is searched outwards from the expected direction, to three
//     standard deviations. The search starts with wide beams if the link budget allows that and it
//     saves probes.
//   - Serving by position. Where a probe through a slow surface would outlast a period, or is dear and
//     positions are known to a part of a beam, the route is not probed. Its beam is as wide as carries
//     most, given the doubt in the position and the switches that a moving drone needs. Where a rare probe
//     can be afforded, it checks that beam, and probing resumes if the checks fall short.
package pursuit
