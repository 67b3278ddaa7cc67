// Package flown trains and scores the link policy gru on what it really
// observes in flight: noisy probes that it chose itself, and late reports.
//
// Training goes in rounds, as in DAgger (Ross, Gordon and Bagnell, 2011). The
// present model flies new worlds, the truth labels each of its steps
// afterwards, and the network is fitted to the flights so far. The truth
// reaches the labels alone, never the policy. Start at [Train].
//
// # Method
//
// Training has three rounds. In each, the present model flies new worlds, the truth labels its
// steps afterwards, and the network is fitted to all flights so far. A handoff's label is weighted
// by what a wrong answer would have cost, where outage costs 20 times the throughput of as much
// time. The round that flies best in separate validation worlds is kept. No scenario file can give
// a training seed.
//
// The embedded model learns from 600 generated worlds, and downtown is not among them. They have
// P.1410 grids or random towers, one station or two, carriers of 100 to 300 GHz, oversampling of 1
// to 8, and hard or diffracted shadows. Their surfaces are on walls, or sway by up to 1.2° with
// periods of 0.5 to 5 s and drift by up to 1.5 m. Their maps are exact, wrong by up to 4 m, or
// missing.
//
// Tuning to a scenario starts from the embedded model. It flies at most 16 of the scenario's drones
// at once, with the probes slowed so that they cost each drone the same share of airtime. It flies
// fewer steps where the channel has many rays. A trial of a fifth of a round comes first, and takes the
// place of all three if it changes nothing that matters and the twin is not ahead. The model that is kept
// then flies as many worlds as one of its rounds had, one after another, to fill its memory of the site.
//
// An export has sequences of 32 steps: the inputs, the labels serve, probe and handoff, their
// weights, each sequence's flight, a test mark on every fourth world, and the metadata as JSON.
// The embedded model flies them, with its handoffs made early or late by an amount drawn for each
// world, so that they also show how to recover from a mistake.
package flown
