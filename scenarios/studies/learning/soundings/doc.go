// Package soundings records the channel estimates that a scenario's ris-hybrid
// stations hand their precoder, to train and score precoders on. Start at [Record].
//
// [RecordSite] records the true channels instead, to train and score a channel estimator on.
package soundings
