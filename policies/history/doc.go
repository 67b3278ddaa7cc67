// Package history foretells the next route and beam from a clean history of
// positions and best beams, with either of two models.
//
// [Paper] is the pair of networks of Abuzainab et al. (arXiv 2102.11222), to
// the letter: each takes the position and an embedding of the beam's index, and
// one classifies the next beam and the other the next route. It is registered as
// the link policy gru-paper.
//
// [Offset] is one network that sees where the drone lies within its beam and how
// that is changing, and classifies the next beam's offset from the last. So
// what it learns of one beam serves for all.
//
// [Train] makes a [Model], a [Forecaster] runs one, and [NewLink] flies one.
// [WithPredictor] puts any other network in the place of that of [Offset].
//
// # In flight
//
// A model probes its top_k beams in each period, and adds the strongest to its history. If a beam
// is 12 dB below its link budget, the policy searches ever wider squares of beams around the
// reported position. In every tenth period it also probes the routes whose budget is 12 dB above
// the serving SNR.
//
// # Inputs and outputs
//
// The inputs of [Paper] are x, y and z, and its classes are beam indices. For [Offset], a route's
// spot is where the position appears in its codebook, in fractions of a beam. Its anchor is the
// last beam if the route served last, and else the beam nearest the last spot. The inputs of a step
// are:
//
//   - x, y, z, and their changes since the step before;
//   - for each route, 1 if it serves and else 0; then for its columns, and for its rows if it has
//     several: the spot, the spot less the anchor, the spot's change, the beam less the anchor, and
//     the spot less the beam. The last two are 0 unless it serves.
//
// The logits are each route's offsets from the anchor, from −reach to +reach with columns running
// fastest, and then one for each route. A handoff counts handoff_weight times in training. The
// route that is predicted keeps that bias, and the ranking of beams takes it out again.
//
// # Model files
//
// The metadata are:
//
//   - format, format_version: skybeam-model and 1
//   - policy, trained_on: the policy that runs it, and its examples in words
//   - inputs: flown or history, in a link model
//   - layout: of a history, as JSON: routes with their codebooks and panels, origin, step_s,
//     horizon, the inputs' mean and deviation, reach and handoff_weight
//   - flights, flight_marks: hashes of the measured flights that it saw: of each whole flight, and
//     of its parts
//   - checksum: a SHA-256 of the tensors and the other metadata. A model that doesn't match it is
//     refused as damaged. It is optional, so leave it out when you save a model from PyTorch
//
// A history's gru has the tensors of gru = nn.GRU(batch_first=True) and fc = nn.Linear, of any
// depth and width. gru-paper has two such networks, under beam. and link., each with an embedding
// whose output follows the position. With one route there is only the first.
package history
