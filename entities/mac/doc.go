// Package mac shares out airtime: among a station's terminals, between their data
// and their probes, and among the users of a surface, who take turns.
//
// Airtime is a fluid. Each terminal has an [Account], which spends it on the
// terminal's bearer at the rate of its link's last evaluation. An account advances
// itself to the present before anything changes that it depends on, so callers never do.
//
// A [policies.Scheduler] may lend airtime and move power; lending.go runs it.
// The table of costs is in docs/model/loop.md, and airtime_test.go holds each of its rows to a worked value.
package mac
