package scenarios

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/sim/options"
)

// MaxRuns is the most runs that one batch or comparison may take.
const MaxRuns = 1_000_000

// Sweep gives the values that dotted keys take in a batch.
type Sweep map[string]Span

// Span is the values of one swept key: a list, or a range.
type Span struct {
	Values []options.Raw `yaml:"values" shorthand:"true" required:"true" excludes:"from,to,step,count,scale" doc:"The values; a bare list stands for this."`
	From   string        `yaml:"from" doc:"The first value of a range, with its unit."`
	To     string        `yaml:"to" doc:"The last value of a range."`
	Step   string        `yaml:"step" excludes:"count,scale" doc:"What a range adds each time, until it would pass its last value."`
	Count  *int          `yaml:"count" min:"2" max:"1000000" doc:"How many values a range has, both ends included."`
	Scale  string        `yaml:"scale" default:"linear" enum:"linear,log" doc:"Whether so many values have equal differences or equal ratios."`
	With   string        `yaml:"with" doc:"Another swept key with as many values, which this one moves together with instead of multiplying the combinations."`
	Labels []string      `yaml:"labels" doc:"A name for each value, which tables and figures show in its place."`
}

// Training is how a batch trains models.
type Training struct {
	Epochs *int `yaml:"epochs" min:"1" max:"100000" doc:"Passes over the examples; the model's own number if omitted."`
}

// Check implements [options.Checker].
func (s *Span) Check(object options.Objector) {
	if s.From+s.To+s.Step == "" && s.Count == nil {
		return
	}
	if _, key, err := s.asRange(); err != nil {
		object(key, "%v", err)
	}
}

func (s *Span) len() int {
	if s.Values != nil {
		return len(s.Values)
	}
	r, _, _ := s.asRange()
	return r.count
}

// unswept gives the remedy for each key that is no part of one run's world.
var unswept = map[string]string{
	"seed":        "give the first as seed, and their number as seeds",
	"seeds":       "give one number; a later batch with more reuses the runs",
	"extends":     "give batch several files",
	"name":        "give batch several files",
	"train":       "give batch several files",
	"compare":     "sweep policies.link, or the key of another slot",
	"version":     "remove it",
	"sweep":       "remove it",
	"combination": "remove it",
}

// check holds the keys to each other.
func (s Sweep) check(object options.Objector) {
	keys := slices.Sorted(maps.Keys(s))
	for _, key := range keys {
		span, at := s[key], "sweep."+key
		section, _, _ := strings.Cut(dotted(key), ".")
		if remedy, refused := unswept[section]; refused {
			object(at, "%s can't be swept; %s", section, remedy)
		}
		if span.Labels != nil {
			span.checkLabels(key, object)
		}
		switch leader, exists := s[span.With]; {
		case span.len() == 0 && span.From == "":
			object(at, "has no values; give some, as in [1ms, 2ms] or {from: 1ms, to: 9ms, count: 5}")
		case span.With == "":
		case !exists || span.With == key:
			object(at+".with", "%q is no other swept key; use one of %s", span.With, strings.Join(keys, ", "))
		case leader.With != "":
			object(at+".with", "%s itself moves with %s; name the one key that all move with", span.With, leader.With)
		case leader.len() != span.len() && min(leader.len(), span.len()) > 0:
			object(at, "has %d values and %s has %d; keys that move together need as many", span.len(), span.With, leader.len())
		}
	}
}

func (s *Span) checkLabels(key string, object options.Objector) {
	switch at, distinct := "sweep."+key+".labels", slices.Compact(slices.Sorted(slices.Values(s.Labels))); {
	case (&SweptKey{Key: key}).ChoosesPolicy():
		object(at, "a policy goes by its own name; remove this, and name it with --define")
	case s.With != "":
		object(at, "this key moves with %s; give the labels there", s.With)
	case len(s.Labels) != s.len():
		object(at, "has %d labels for %d values; give one for each", len(s.Labels), s.len())
	case len(distinct) < len(s.Labels) || slices.Contains(distinct, ""):
		object(at, "one is empty or repeated; give each value a label of its own")
	}
}

// dotted spells drones[0].speed as drones.0.speed.
func dotted(key string) string {
	return strings.NewReplacer("[", ".", "]", "").Replace(strings.TrimSpace(key))
}

// within reports whether key is section, or lies below it.
func within(key, section string) bool { return strings.HasPrefix(dotted(key)+".", dotted(section)+".") }

// SweptKey is a key of a study's sweep. In combination c it has the value c / Stride % Len.
type SweptKey struct {
	Key         string
	With        string // the key that it moves with, or itself
	Len, Stride int
	Labels      []string // one for each value, or nil

	listed []options.Raw
	ranged valueRange
	at     options.Fault // where it stands
}

// Index returns which value the key has in a combination, from 0.
func (k *SweptKey) Index(combination int) int { return combination / k.Stride % k.Len }

// Text returns a value as a user would type it.
func (k *SweptKey) Text(index int) string {
	if k.listed != nil {
		return k.listed[index].String()
	}
	return k.ranged.text(index)
}

// ChoosesPolicy reports whether the key is a whole slot, and not a policy's option or a part of the world.
func (k *SweptKey) ChoosesPolicy() bool {
	return slices.ContainsFunc(Slots[:], func(slot *Slot) bool { return within(slot.Key(), k.Key) })
}

// raw returns a value as the file's own, so that it has a file's rights and its faults have a line.
func (k *SweptKey) raw(index int) (options.Raw, error) {
	if k.listed != nil {
		return k.listed[index], nil
	}
	document, err := options.Read(k.at.File, []byte(strings.Repeat("\n", max(0, k.at.Line-1))+"value: "+k.Text(index)), "")
	if err != nil {
		return options.Raw{}, err
	}
	var holder struct {
		Value options.Raw `yaml:"value"`
	}
	err = document.Decode(&holder)
	return holder.Value, err
}

// arrange sorts the keys by name, which puts a section before the keys below
// it, and sets their strides: the last changes fastest, but for the policies,
// which change faster still. Counts stop growing once they are past [MaxRuns].
func (s Sweep) arrange() (keys []SweptKey, combinations, arms int) {
	choosing := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		span := s[key]
		k := SweptKey{Key: key, With: cmp.Or(span.With, key), Len: span.len(), Labels: span.Labels, listed: span.Values}
		if span.Values == nil {
			k.ranged, _, _ = span.asRange()
		}
		choosing[k.With] = choosing[k.With] || k.ChoosesPolicy()
		keys = append(keys, k)
	}
	combinations = 1
	strides := map[string]int{}
	multiply := func(policies bool) {
		for _, k := range slices.Backward(keys) {
			if k.With == k.Key && choosing[k.Key] == policies {
				strides[k.Key], combinations = combinations, min(combinations*k.Len, MaxRuns+1)
			}
		}
	}
	multiply(true)
	arms = combinations
	multiply(false)
	for i := range keys {
		keys[i].Stride = strides[keys[i].With]
	}
	return keys, combinations, arms
}
