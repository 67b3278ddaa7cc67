package compare

import (
	"math"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/stats"
	"github.com/skybeam-sim/skybeam/traces"
)

// Figures is what the statistics take from a run. Its zero value stands for a run that failed.
type Figures struct {
	Metrics traces.Metrics
	Ratios  []traces.Ratio
}

// Estimates has an entry for each of [traces.Definitions].
type Estimates []Estimate

// Get returns the estimate of the metric of that name.
func (e Estimates) Get(name string) Estimate { return e[traces.IndexOf(name)] }

// KeepValues gives each estimate its values by seed, from the runs that it was made of.
func (e Estimates) KeepValues(runs []Figures) {
	for metric := range e {
		e[metric].Values = make([]traces.Figure, len(runs))
		for seed, run := range runs {
			e[metric].Values[seed] = traces.Figure(run.Metrics[metric])
		}
	}
}

// MarshalJSON writes an object by metric.
func (e Estimates) MarshalJSON() ([]byte, error) {
	return traces.MarshalByMetric(func(i int) Estimate { return e[i] })
}

// Estimate is a metric's mean over the seeds to which it applies or, if it is pooled, its ratio of sums over all.
type Estimate struct {
	Interval
	Values     []traces.Figure `json:"values"`               // by seed; see [Estimates.KeepValues]
	Difference *Difference     `json:"difference,omitempty"` // from the first arm, seed by seed
}

// Difference is one arm less another, seed by seed. Its interval holds for this one comparison.
type Difference struct {
	Interval
	P       traces.Figure `json:"p"`
	PHolm   traces.Figure `json:"p_holm"` // corrected for all the comparisons that it is one of
	Verdict Verdict       `json:"verdict"`
}

// Verdict says whether a difference is clear at the 5% level, after Holm's correction.
type Verdict string

// The verdicts.
const (
	Higher  Verdict = "higher"
	Lower   Verdict = "lower"
	Unclear Verdict = "no clear difference"
	Unknown Verdict = "too few seeds" // for an interval
)

// Clear reports whether the verdict is [Higher] or [Lower].
func (v Verdict) Clear() bool { return v == Higher || v == Lower }

// Estimated takes the runs of each arm, on the same seeds in the same order,
// and returns each arm's estimates. The first arm is the baseline.
func Estimated(runs [][]Figures) []Estimates {
	arms := make([]Estimates, len(runs))
	for arm := range arms {
		arms[arm] = make(Estimates, len(traces.Definitions))
	}
	for metric := range traces.Definitions {
		samples := samplesOf(runs, metric)
		for arm, sample := range samples {
			arms[arm][metric].Interval = intervalOf(sample.Mean())
		}
		for i, difference := range judged(differencesOf(samples)) {
			arms[i+1][metric].Difference = &difference
		}
	}
	return arms
}

// Mean returns a metric's mean over some runs, as [Estimated] would.
func Mean(runs []Figures, metric string) float64 {
	return samplesOf([][]Figures{runs}, traces.IndexOf(metric))[0].Mean().Mean
}

// emptySample returns a metric's sample without its values. The seeds that it takes were set by the coverage on real runs.
func emptySample(d *traces.Definition) stats.Sample {
	s := stats.Sample{Min: d.Min, Max: d.Max, LongTailed: d.LongTailed, FewestSeeds: 10}
	switch {
	case d.LongTailed:
		s.FewestSeeds = 20
	case strings.HasSuffix(d.Name, "throughput_mbps"):
		s.FewestSeeds = 5
	}
	return s
}

func samplesOf(runs [][]Figures, metric int) []stats.Sample {
	pooled, ratio := traces.Definitions[metric].Pooled(), 0
	for i := 0; pooled && i < metric; i++ {
		if traces.Definitions[i].Pooled() {
			ratio++
		}
	}
	samples := make([]stats.Sample, len(runs))
	for arm, bySeed := range runs {
		s := &samples[arm]
		*s = emptySample(&traces.Definitions[metric])
		if s.Values = make([]float64, len(bySeed)); pooled {
			s.Below = make([]float64, len(bySeed))
		}
		for seed, run := range bySeed {
			switch {
			case run.Metrics == nil:
				s.Values[seed] = math.NaN()
			case pooled:
				s.Values[seed], s.Below[seed] = run.Ratios[ratio].Above, run.Ratios[ratio].Below
			default:
				s.Values[seed] = run.Metrics[metric]
			}
		}
	}
	return samples
}

func differencesOf(samples []stats.Sample) []stats.Estimate {
	var differences []stats.Estimate
	for _, sample := range samples[1:] {
		differences = append(differences, sample.Less(samples[0]))
	}
	return differences
}

// judged gives a family of differences their p-values and verdicts.
func judged(estimates []stats.Estimate) []Difference {
	plain, differences := make([]float64, len(estimates)), make([]Difference, len(estimates))
	for i, estimate := range estimates {
		plain[i] = estimate.P()
	}
	for i, p := range stats.Holm(plain) {
		d := &differences[i]
		d.Interval, d.P, d.PHolm = intervalOf(estimates[i]), traces.Figure(plain[i]), traces.Figure(p)
		switch {
		case math.IsNaN(p):
			d.Verdict = Unknown
		case p >= stats.Level:
			d.Verdict = Unclear
		case d.Mean > 0:
			d.Verdict = Higher
		default:
			d.Verdict = Lower
		}
	}
	return differences
}

// reversed returns the difference the other way round.
func (d Difference) reversed() Difference {
	d.Mean, d.Low, d.High = 0-d.Mean, 0-d.High, 0-d.Low // 0−0 has no sign, unlike −0
	if d.Verdict.Clear() {
		d.Verdict = map[Verdict]Verdict{Higher: Lower, Lower: Higher}[d.Verdict]
	}
	return d
}
