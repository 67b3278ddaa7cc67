// Package scheduler holds the built-in schedulers, which share a station's airtime and power.
package scheduler
