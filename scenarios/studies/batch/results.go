package batch

import (
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

// Results is a batch's folder, summarised.
type Results struct {
	Outline
	Policies     []string      // each [Combination.Policy], in the order in which they first come
	Combinations []Combination // study by study
	Caveats      Caveats       // of all
}

// Outline is what a batch sweeps.
type Outline struct {
	Keys    []Key   `json:"keys"` // of all studies
	Studies []Study `json:"studies"`
}

// Key is a swept key.
type Key struct {
	Name string `json:"name"` // dotted
	// Policy marks a key that picks the policy, such as policies.link, which
	// [Combination.Policy] stands for. A policy's option is a key like any other.
	Policy bool `json:"policy"`
	// With is the key that it moves together with, or else its own name.
	With    string  `json:"with"`
	Numeric bool    `json:"numeric"` // every value has a number
	Unit    string  `json:"unit"`    // of all the numbers; empty if they are bare
	Values  []Value `json:"values"`  // in the order given, each text once
}

// Value is one value of a swept key.
type Value struct {
	Text   string  `json:"text"`   // as written, such as 10ms, or its label
	Number float64 `json:"number"` // in the key's unit, such as 10000 for us; only if the key is numeric
}

// Study is one file of a batch.
type Study struct {
	Name         string `json:"name"`
	Lead         string `json:"lead"` // the metric to judge its policies by
	Seed         uint64 `json:"seed"`
	Seeds        int    `json:"seeds"`
	Combinations int    `json:"combinations"`
	Arms         int    `json:"arms"` // so many combinations in a row differ only in their policies
	Axes         []Axis `json:"axes"`
}

// Axis is a key that a study sweeps. Combination c, from 0, has Values[c / Stride % len(Values)].
type Axis struct {
	Key    int   `json:"key"` // index into Outline.Keys
	Stride int   `json:"stride"`
	Values []int `json:"values"` // indices into that key's Values
	// Labelled says that the values are labels, which also stand for the keys that move with this one.
	Labelled bool `json:"labelled,omitempty"`
}

// Combination is one setting of a study's keys, over all its seeds.
type Combination struct {
	Study  string
	Number int   // in its study, from 1
	Values []int // for each of Outline.Keys, an index into its Values, or −1 if the study doesn't sweep it
	scenarios.Labels
	// Policy names its line in a plot: the policies, without the options that are swept.
	Policy string
	// Baseline is the Policy that differences are taken from, seed by seed: the
	// first with the same other keys. It is empty for that one itself.
	Baseline string
	Runs     int // that gave figures; fewer than the study's seeds if some failed or are missing
	Metrics  compare.Estimates
	Caveats  Caveats // of any of its runs
}

// Caveats has a sentence for each model that was used outside its stated range, sorted.
type Caveats []string

// Add enters those that are new, while there is room.
func (c *Caveats) Add(more Caveats) {
	*c = appendNew(*c, more)
	slices.Sort(*c)
}

// caveatSeparator parts the sentences in a cell, which keeps to one line.
const caveatSeparator = " | "

// add enters a study, and the keys and values that are new.
func (o *Outline) add(study *scenarios.Study, lead string) {
	entry := Study{Name: study.Name, Lead: lead, Seed: study.Seed, Seeds: study.Seeds, Combinations: study.Combinations, Arms: study.Arms}
	for _, swept := range study.Keys {
		axis := Axis{Key: slices.IndexFunc(o.Keys, func(k Key) bool { return k.Name == swept.Key }), Stride: swept.Stride, Labelled: swept.Labels != nil}
		if axis.Key < 0 {
			axis.Key, o.Keys = len(o.Keys), append(o.Keys, Key{Name: swept.Key, With: swept.With, Policy: swept.ChoosesPolicy()})
		}
		axis.Values = o.Keys[axis.Key].add(&swept)
		entry.Axes = append(entry.Axes, axis)
	}
	o.Studies = append(o.Studies, entry)
}

func (k *Key) add(swept *scenarios.SweptKey) (indices []int) {
	known := map[string]int{}
	for i, value := range k.Values {
		known[value.Text] = i
	}
	for i := range swept.Len {
		text := swept.Text(i)
		if swept.Labels != nil {
			text = swept.Labels[i]
		}
		if _, seen := known[text]; !seen {
			known[text], k.Values = len(k.Values), append(k.Values, Value{Text: text})
		}
		indices = append(indices, known[text])
	}
	k.measure()
	return indices
}

// measure gives the values their numbers, in the first unit that one of them has.
func (k *Key) measure() {
	for i := 0; i < len(k.Values) && k.Unit == ""; i++ {
		_, k.Unit, _ = scenarios.SplitNumber(k.Values[i].Text)
	}
	k.Numeric = true
	for i := 0; i < len(k.Values) && k.Numeric; i++ {
		k.Values[i].Number, k.Numeric = scenarios.NumberIn(k.Values[i].Text, k.Unit)
	}
	if !k.Numeric {
		k.Unit = ""
	}
}

// combination returns one that has no figures yet.
func (o *Outline) combination(study *Study, index int, labels scenarios.Labels) Combination {
	c := Combination{Study: study.Name, Number: index + 1, Labels: labels, Values: slices.Repeat([]int{-1}, len(o.Keys))}
	for _, axis := range study.Axes {
		c.Values[axis.Key] = axis.Values[index/axis.Stride%len(axis.Values)]
	}
	var names []string
	for slot, label := range labels.Used() {
		swept := slices.ContainsFunc(study.Axes, func(a Axis) bool { return o.Keys[a.Key].Name == "policies."+slot })
		if swept || slot != scenarios.SchedulerSlot.Name { // a station's own is a key like any other
			names = append(names, o.slotName(c.Values, "policies."+slot, label))
		}
	}
	c.Policy = strings.Join(names, ", ")
	return c
}

// slotName returns a policy's label or, if that varies with a swept option, what chose the policy.
func (o *Outline) slotName(values []int, slot, label string) string {
	name, _, _ := strings.Cut(label, ":")
	varies := false
	for i, key := range o.Keys {
		if values[i] >= 0 && key.Name == slot {
			name = key.Values[values[i]].Text
		}
		varies = varies || values[i] >= 0 && strings.HasPrefix(key.Name, slot+".")
	}
	if varies {
		return name
	}
	return label
}

// row is one run in the results.
type row struct {
	scenarios.Labels
	status string
	id     runID
	compare.Figures
	fingerprint string
	caveats     Caveats
}

// The statuses of a run.
const (
	statusDone    = "done"
	statusFailed  = "failed"
	statusMissing = "missing"
)

// summarise takes each run in the order of the results, with its combination and seed, and yields each combination with its figures.
func (o *Outline) summarise(next func() (row, error), each func(*Combination, uint64, *row) error, yield func(*Combination) error) error {
	for s := range o.Studies {
		study := &o.Studies[s]
		for first := 0; first < study.Combinations; first += study.Arms {
			arms, runs := make([]Combination, study.Arms), make([][]compare.Figures, study.Arms)
			for i := range study.Arms * study.Seeds {
				arm, seed := i/study.Seeds, i%study.Seeds
				r, err := next()
				if err != nil {
					return err
				}
				if seed == 0 {
					arms[arm] = o.combination(study, first+arm, r.Labels)
				}
				if runs[arm] = append(runs[arm], r.Figures); r.status == statusDone {
					arms[arm].Runs++
					arms[arm].Caveats.Add(r.caveats)
				}
				if err := each(&arms[arm], study.Seed+uint64(seed), &r); err != nil {
					return err
				}
			}
			if err := yieldArms(arms, runs, yield); err != nil {
				return err
			}
		}
	}
	return nil
}

func yieldArms(arms []Combination, runs [][]compare.Figures, yield func(*Combination) error) error {
	for arm, estimates := range compare.Estimated(runs) {
		if arms[arm].Metrics = estimates; arm > 0 {
			arms[arm].Baseline = arms[0].Policy
		}
		if err := yield(&arms[arm]); err != nil {
			return err
		}
	}
	return nil
}

// pooledMetrics names the metrics that have a ratio, in the order of a run's ratios.
var pooledMetrics = slices.DeleteFunc(traces.Names(), func(name string) bool { return !traces.Definitions[traces.IndexOf(name)].Pooled() })

// flatten returns a run's metrics, then both parts of each ratio. A run without figures has NaN throughout.
func flatten(f compare.Figures) []float64 {
	if f.Metrics == nil {
		return slices.Repeat([]float64{math.NaN()}, figureCount)
	}
	flat := append(make([]float64, 0, figureCount), f.Metrics...)
	for _, ratio := range f.Ratios {
		flat = append(flat, ratio.Above, ratio.Below)
	}
	return flat
}

func unflatten(flat []float64) compare.Figures {
	f := compare.Figures{Metrics: flat[:len(traces.Definitions)]}
	for parts := range slices.Chunk(flat[len(f.Metrics):], 2) {
		f.Ratios = append(f.Ratios, traces.Ratio{Above: parts[0], Below: parts[1]})
	}
	return f
}

// figureNames names the entries of [flatten].
func figureNames() []string {
	names := traces.Names()
	for _, name := range pooledMetrics {
		names = append(names, name+"_numerator", name+"_denominator")
	}
	return names
}

var figureCount = len(figureNames())
