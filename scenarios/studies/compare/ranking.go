package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/stats"
	"github.com/skybeam-sim/skybeam/traces"
)

// Ranking orders the arms by one metric. Which arms are neighbours depends
// on the results, so its verdicts are corrected for all pairs of arms.
type Ranking struct {
	Metric      string  `json:"metric"`
	LowestFirst bool    `json:"lowest_first"`
	Summary     string  `json:"summary"` // such as "By throughput: oracle > gru ~ position"; see [RankingNote]
	Places      []Place `json:"places"`  // of the arms to which the metric applies

	pairs [][]Difference // each arm less each before it
}

// RankingNote explains the signs of a ranking's summary.
const RankingNote = "In a ranking, > and < part neighbours that differ clearly after Holm's correction for all pairs, " +
	"~ those that don't, and ? those with too few seeds to tell."

// Place is an arm in a [Ranking].
type Place struct {
	Arm  int           `json:"arm"` // from 0
	Name string        `json:"name"`
	Mean traces.Figure `json:"mean"`
	// LessNext is this arm less the one in the next place, and nil for the last.
	LessNext *Difference `json:"less_next"`
	// AheadOf has every arm in a later place that differs clearly, which may be so though no neighbours between do.
	AheadOf []int `json:"clearly_ahead_of"`
}

// rank orders the arms by a column's metric.
func (c *comparison) rank(column Column) Ranking {
	metric := traces.IndexOf(column.Metric)
	r := Ranking{Metric: column.Metric, LowestFirst: isCost(column.Metric), Places: []Place{}, pairs: allPairs(samplesOf(c.runs, metric))}
	_, names := c.Names()
	for arm, name := range names {
		if mean := c.Arms[arm].Metrics[metric].Mean; !math.IsNaN(float64(mean)) {
			r.Places = append(r.Places, Place{Arm: arm, Name: name, Mean: mean, AheadOf: []int{}})
		}
	}
	ahead, sign := Higher, " > "
	if r.LowestFirst {
		ahead, sign = Lower, " < "
	}
	slices.SortStableFunc(r.Places, func(a, b Place) int {
		order := cmp.Compare(stats.Difference(float64(b.Mean), float64(a.Mean)), 0)
		if r.LowestFirst {
			return -order
		}
		return order
	})
	r.Summary = "By " + column.Phrase + ": "
	for i := range r.Places {
		place := &r.Places[i]
		for _, later := range r.Places[i+1:] {
			if r.less(place.Arm, later.Arm).Verdict == ahead {
				place.AheadOf = append(place.AheadOf, later.Arm)
			}
		}
		if r.Summary += place.Name; i+1 < len(r.Places) {
			place.LessNext = new(r.less(place.Arm, r.Places[i+1].Arm))
			r.Summary += cmp.Or(map[Verdict]string{ahead: sign, Unknown: " ? "}[place.LessNext.Verdict], " ~ ")
		}
	}
	return r
}

// Ranks returns the best and the worst rank, from 1, that the clear differences leave open to the arm in a place. Arms that tie share their ranks.
func (r *Ranking) Ranks(place int) (best, worst int) {
	best = 1
	for _, earlier := range r.Places[:place] {
		if slices.Contains(earlier.AheadOf, r.Places[place].Arm) {
			best++
		}
	}
	return best, len(r.Places) - len(r.Places[place].AheadOf)
}

// isCost reports whether less of a metric is better.
func isCost(metric string) bool {
	return slices.ContainsFunc([]string{
		"outage", "latency", "late_", "delay", "stall", "recovery", "timeouts", "energy", "overhead", "dropped", "queued", "error",
		"fail", "ping_pongs", "handoffs_too_", "wrong_cell", "near_misses", "collisions",
	}, func(word string) bool { return strings.Contains(metric, word) })
}

// allPairs judges each sample less each before it, as one family.
func allPairs(samples []stats.Sample) [][]Difference {
	var estimates []stats.Estimate
	for i, sample := range samples {
		for _, earlier := range samples[:i] {
			estimates = append(estimates, sample.Less(earlier))
		}
	}
	pairs, differences := make([][]Difference, len(samples)), judged(estimates)
	for i := range pairs {
		pairs[i], differences = differences[:i], differences[i:]
	}
	return pairs
}

// less returns one arm less another.
func (r *Ranking) less(arm, other int) Difference {
	if arm < other {
		return r.pairs[other][arm].reversed()
	}
	return r.pairs[arm][other]
}
