package scenarios

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/sim/options"
)

// Study is a scenario with its sweep, if it has one. It is safe for concurrent use.
type Study struct {
	Source, Name string
	Changes      Changes
	Seed         uint64
	Seeds        int
	Train        *Training

	Keys         []SweptKey // by name
	Combinations int        // numbered from 0
	Arms         int        // so many combinations in a row differ only in their policies
	// Text is a digest of the scenario files and of Changes.Set, as they were read.
	Text [sha256.Size]byte

	base     Keys // without the sweep, they may be incomplete
	document *options.Document
	sources  []string
	shelf    shelf
	files    memo[string, hashedFile]
	programs memo[string, string]
}

// LoadStudy reads a scenario as [Load] does, and checks its sweep. Each combination is checked by [Study.Scenario].
func LoadStudy(source string, changes Changes) (*Study, error) {
	texts := sha256.New()
	var sources []string
	document, err := readDocument(source, ".", options.Fault{}, &sources, texts)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(texts, "%q", changes.Set)
	s := &Study{Source: source, Changes: changes, document: document, sources: sources, Text: [sha256.Size]byte(texts.Sum(nil))}
	if err := s.decode(); err != nil {
		return nil, err
	}
	s.Name = cmp.Or(s.base.Name, strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)))
	s.Seed, s.Seeds, s.Train = s.base.Seed, s.base.Seeds, s.base.Train
	if err := s.arrange(); err != nil {
		return nil, err
	}
	return s, nil
}

// decode leaves faults that the sweep may mend, such as a missing key, to the combinations.
func (s *Study) decode() error {
	var faults []error
	for _, assignment := range s.Changes.Set {
		faults = append(faults, s.document.Set(assignment))
	}
	err := s.document.Decode(&s.base, s.Changes.Defined...)
	if len(s.base.Sweep) > 0 && !slices.ContainsFunc(Faults(err), spoilsSweep) {
		err = nil
	}
	return errors.Join(append(faults, err, explainNesting(err))...)
}

// explainNesting returns the remedy for a sweep whose keys are nested as the rest of a file's are.
func explainNesting(err error) error {
	for _, each := range Faults(err) {
		if f, isFault := errors.AsType[*options.Fault](each); isFault && f.UnknownKey && within(f.Key, "sweep") {
			return options.Faultf(f.File, f.Line, "sweep: its keys don't nest; write each whole, as in surfaces.ris.bits: [1, 2]")
		}
	}
	return nil
}

func spoilsSweep(err error) bool {
	fault, isFault := errors.AsType[*options.Fault](err)
	if !isFault || fault.File == "" {
		return true
	}
	section, _, _ := strings.Cut(dotted(fault.Key), ".")
	return unswept[section] != ""
}

// Faults returns the errors that err joins, at any depth.
func Faults(err error) []error {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	var faults []error
	for _, part := range joined.Unwrap() {
		faults = append(faults, Faults(part)...)
	}
	return faults
}

func (s *Study) arrange() error {
	var faults []error
	object := func(key, format string, args ...any) {
		faults = append(faults, s.document.Faultf(key, format, args...))
	}
	if s.base.Sweep.check(object); len(faults) > 0 {
		return errors.Join(faults...)
	}
	s.Keys, s.Combinations, s.Arms = s.base.Sweep.arrange()
	for i := range s.Keys {
		k := &s.Keys[i]
		at, _ := errors.AsType[*options.Fault](s.document.Faultf("sweep."+k.Key, ""))
		k.at = *at
		for _, assignment := range s.Changes.Set {
			if key, _, _ := strings.Cut(assignment, "="); within(key, k.Key) {
				object("sweep."+k.Key, "would undo --set %s; change the sweep instead, as in --set 'sweep.%s=[VALUE]'", key, k.Key)
			}
		}
	}
	switch chosen := s.base.Combination; {
	case s.Combinations > MaxRuns:
		object("sweep", "has more combinations than the limit of %d runs; sweep fewer values", MaxRuns)
	case chosen != nil && len(s.Keys) == 0:
		object("combination", "there is no sweep to pick from; remove it")
	case chosen != nil && *chosen > s.Combinations:
		object("combination", "the sweep has only %d; give 1 to %[1]d", s.Combinations)
	}
	return errors.Join(faults...)
}

// CheckWhole refuses a study that can't be flown in every combination after so many runs of other studies.
func (s *Study) CheckWhole(earlierRuns int) error {
	switch runs := earlierRuns + s.Combinations*s.Seeds; {
	case s.base.Combination != nil:
		return s.document.Faultf("combination", "batch flies every combination; remove this, or use run or compare")
	case runs > MaxRuns:
		return s.document.Faultf("seeds", "%d combinations on %d seeds take the batch to %d runs, past the limit of %d runs; use fewer",
			s.Combinations, s.Seeds, runs, MaxRuns)
	}
	return nil
}

// Scenario returns one combination, with any further key=value set over it.
// Combinations share the cities, logs and tables that the sweep leaves alone.
func (s *Study) Scenario(combination int, set ...string) (*Scenario, error) {
	document := s.document.Clone()
	faults := []error{document.Set("sweep=null"), document.Set("combination=null"), document.Set("train=null")}
	for i := range s.Keys {
		k := &s.Keys[i]
		value, err := k.raw(k.Index(combination))
		faults = append(faults, err, document.SetRaw(k.Key, value))
	}
	for _, assignment := range set {
		faults = append(faults, document.Set(assignment))
	}
	var keys Keys
	if err := errors.Join(append(faults, document.Decode(&keys, s.Changes.Defined...))...); err != nil {
		return nil, err
	}
	return s.wire(keys, document)
}

func (s *Study) wire(keys Keys, document *options.Document) (*Scenario, error) {
	scenario := &Scenario{Keys: keys, document: document, sources: s.sources, swept: len(s.Keys) > 0}
	scenario.Name = s.Name
	if err := scenario.wire(&s.shelf); err != nil {
		return nil, err
	}
	return scenario, nil
}

// Faultf returns a fault about a key: on the sweep's line, if that gives the key or one below it.
func (s *Study) Faultf(key, format string, args ...any) error {
	for _, k := range slices.Backward(s.Keys) {
		if within(k.Key, key) {
			return s.document.Faultf("sweep."+k.Key, format, args...)
		}
	}
	return s.document.Faultf(key, format, args...)
}
