package compare

import (
	"testing"

	"github.com/skybeam-sim/skybeam/traces"
)

func TestArmsThatTieShareTheirRanks(t *testing.T) {
	// Arm 3 is clearly ahead of all, and 0 of 2, but 1 differs clearly from neither of its neighbours.
	r := Ranking{Places: []Place{{Arm: 3, AheadOf: []int{0, 1, 2}}, {Arm: 0, AheadOf: []int{2}}, {Arm: 1}, {Arm: 2}}}
	for place, want := range [][2]int{{1, 1}, {2, 3}, {2, 4}, {3, 4}} {
		if best, worst := r.Ranks(place); [2]int{best, worst} != want {
			t.Errorf("place %d has the ranks %d to %d, want %v", place, best, worst, want)
		}
	}
}

func TestARankingPutsTheLeastFirstWhereLessIsBetter(t *testing.T) {
	for metric, want := range map[string]bool{
		"late_video_fraction": true, "frame_delay_p99_ms": true, "longest_stall_ms": true, "tcp_recovery_ms": true, "tcp_timeouts": true,
		"block_error_fraction": true, "handoffs_too_late": true, "handoffs_wrong_cell": true, "collisions": true, "near_misses": true,
		"tcp_goodput_mbps": false, "battery_fraction": false, "min_separation_m": false, "bits_per_joule": false,
	} {
		if traces.IndexOf(metric) < 0 || isCost(metric) != want {
			t.Errorf("%s is no metric, or is ranked the wrong way round", metric)
		}
	}
}
