// Package parallel spreads the short loops of one run over several cores, where that saves time.
//
// Which worker takes which item depends on the wall clock, so a loop's result must not.
package parallel
