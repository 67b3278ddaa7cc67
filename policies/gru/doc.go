// Package gru is the learned link policy. A small recurrent network takes one
// step for each drone and period. It sees the serving route and its likeliest
// rival through the local, scale-free [Inputs], and answers with
//
//   - the serving beam until the next period, as an offset on a [Lattice];
//   - the best beam at the next period's start, likewise, whose likeliest
//     values are the beams to probe, and whose sureness says how many;
//   - whether the rival will be needed as far ahead as its search and a handoff take;
//   - whether to hand off to it now.
//
// The offsets are from what the Kalman filter of package position expects, and
// package pursuit finds the beams that are wanted or lost. Models are trained
// by scenarios/studies/learning/flown, which watches a [Policy].
// Without a model the same code is the [Twin], whose answers come from rules.
// With a [Predictor] in the model's place, it flies any other network on the same terms.
//
// # The network
//
// gru adds one GRU layer of 64 units to the filter and the map of position. The network takes a
// step for each drone and period, once that period's probes are in, and a step counts 57,600
// operations. It sees the serving route and the most promising other route, called the rival.
//
// Its 67 inputs are in beamwidths, periods and dB. Twelve say where in its beam the filter expects
// the drone, with the rate and the uncertainty, and twelve set this period's readings against what
// was expected. Each route has 17: the SNR, the link budget, the cost of a probe, and the map's
// clearance, loss and risk, now and ahead. The last nine are the gaps between the routes, and how
// long a handoff takes.
//
// Logits 0 to 24 predict the serving beam, and 25 to 49 the beams to probe. Logit 50 says that a
// handoff is due within the time of a search, an interruption and three periods, and 51 that it is
// due now.
//
// A beam is one of 5 × 5 offsets, 0.56 beamwidths apart, from the one that the filter expects. The
// beams are ranked by the network's probabilities times a Gaussian round the filter's estimate.
// When the network is confident and the SNR is high enough, by the rule of position, the policy
// probes one beam. Otherwise it probes the top_k likeliest; give 4 for a codebook without
// oversampling.
//
// The rules of position decide while a drone has no link, and choose the probes of a route that
// isn't serving. They decide when to search a surface so slow that one probe outlasts a period.
// They also search a route whose budget is 10 dB over the serving SNR, and hand off to one that
// measures so, even if the network doesn't. For 25 periods after a handoff by the network, the next
// one needs a logit of 2.5 in place of 0, which stops ping-pongs.
//
// # The memory of the site
//
// [Policy.Memory] adds the memory of package shadows, which is no part of the network and works in
// the twin too. Training, scoring and a [Predictor] fly without it.
//
// # Model files
//
// A model file holds the tensors of PyTorch's nn.ModuleDict(dict(gru=nn.GRU(67, H, layers),
// fc=nn.Linear(H, 52))), of any width and depth. A model whose metadata don't fit is refused.
//
// Beside the metadata of every model (see package history), it has inputs set to flown; input_names
// and input_scaling, for the inputs' order, means and deviations; offsets, for the reach and
// spacing_beamwidths of the 5 × 5 offsets; and codebook, for each oversampling that it has learned.
// A tuned model also has site_memory, a [shadows.Stored].
package gru
