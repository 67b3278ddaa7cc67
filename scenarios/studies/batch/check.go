package batch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// plan is a study once it has been checked. The folder keeps it, as checking 100,000 combinations takes minutes.
type plan struct {
	Lead     string    `json:"lead"`
	Notes    []string  `json:"notes"`
	Warnings []string  `json:"warnings"`
	Planned  []planned `json:"combinations"`
	// Witnesses are combinations that between them name every file and program. While their digests hold, so do all.
	Witnesses []int `json:"witnesses"`
}

// planned is a checked combination.
type planned struct {
	Digest []byte `json:"digest"` // of all that decides its runs, but for the seed
	// Undeclared is set if a program may read files that the digest leaves out, so that no stored run can be trusted.
	Undeclared bool `json:"undeclared,omitempty"`
	scenarios.Labels
	Lessons []lesson `json:"lessons,omitempty"`
}

// finding is what checking one combination gives.
type finding struct {
	planned
	lead                    string
	lends                   bool // and the sweep compares schedulers, so that its lead is that of all
	inputs, notes, warnings []string
	err                     error
}

// mostReported bounds the faults and the notes of a batch.
const mostReported = 50

// faultList keeps each distinct fault once, in the order found.
type faultList struct{ faults []error }

func (l *faultList) add(err error) {
	for _, fault := range scenarios.Faults(err) {
		if !l.full() && !slices.ContainsFunc(l.faults, func(other error) bool { return other.Error() == fault.Error() }) {
			l.faults = append(l.faults, fault)
		}
	}
}

func (l *faultList) full() bool { return len(l.faults) > mostReported }

func (l *faultList) err() error {
	if l.full() {
		return errors.Join(append(l.faults[:mostReported:mostReported], options.Faultf("", 0, "there are more faults; mend these first"))...)
	}
	return errors.Join(l.faults...)
}

// check gives a study its plan: the folder's if that still holds, and else a new one.
func (b *Batch) check(ctx context.Context, s *study) error {
	here, _ := os.Getwd()
	key := sha256.Sum256(fmt.Appendf(nil, "%s %q %x %q", b.build, here, s.Text, b.request.Define))
	path := b.folder.path(checkedFolder, fmt.Sprintf("%x.json", key[:16]))
	if b.folder != "" {
		s.plan = load[plan](path)
	}
	if s.plan != nil && !slices.ContainsFunc(s.Witnesses, func(c int) bool { return !bytes.Equal(b.examine(s, c).Digest, s.Planned[c].Digest) }) {
		return nil
	}
	s.plan, s.planPath = &plan{Planned: make([]planned, 0, s.Combinations)}, path
	if err := b.checkAll(ctx, s); err != nil {
		return err
	}
	return s.checkEffects()
}

// checkEffects refuses what a study asks for to no effect, as its results would show a setting that no run had.
func (s *study) checkEffects() error {
	for _, slot := range scenarios.Slots {
		if s.sweeps(slot) && !s.uses(slot) {
			return s.Faultf(slot.Key(), "%s", slot.Unused)
		}
	}
	if s.Train != nil && !slices.ContainsFunc(s.Planned, func(p planned) bool { return p.Lessons != nil }) {
		return s.Faultf("train", "no combination has a learned policy without a model; choose one such as gru, or remove train")
	}
	for _, k := range s.Keys {
		if k.With == k.Key && !k.ChoosesPolicy() && s.isIdle(&k) {
			return s.Faultf(k.Key, "all its values come to the same runs; remove it, or the swept key that overrides it")
		}
	}
	return nil
}

// checkAsked refuses a policy that every study asks for, as a --set makes them, if no run of any uses its slot.
func (b *Batch) checkAsked() error {
	for _, slot := range scenarios.Slots {
		if len(b.studies) > 0 && !slices.ContainsFunc(b.studies, func(s *study) bool { return !s.Asks(slot) || s.uses(slot) }) {
			return b.studies[0].Faultf(slot.Key(), "%s", slot.Unused)
		}
	}
	return nil
}

// sweeps reports whether the study sweeps a slot's policy, or one of its options.
func (s *study) sweeps(slot *scenarios.Slot) bool {
	return slices.ContainsFunc(s.Keys, func(k scenarios.SweptKey) bool { return strings.HasPrefix(k.Key, slot.Key()) })
}

func (s *study) uses(slot *scenarios.Slot) bool {
	return slices.ContainsFunc(s.Planned, func(p planned) bool { return p.Label(slot.Name) != "" })
}

// isIdle reports whether a key has values that read differently, and yet never changes a digest.
func (s *study) isIdle(k *scenarios.SweptKey) bool {
	for c, p := range s.Planned {
		if first := c - k.Index(c)*k.Stride; !bytes.Equal(p.Digest, s.Planned[first].Digest) {
			return false
		}
	}
	return k.Text(0) != k.Text(k.Len-1)
}

// checkAll goes a block at a time, so that what it reports doesn't depend on the workers.
func (b *Batch) checkAll(ctx context.Context, s *study) error {
	const block = 256
	step, end := b.request.Watcher.Stage("checking "+s.Name, s.Combinations)
	defer end()
	var faults faultList
	named := map[string]bool{}
	for first := 0; first < s.Combinations && !faults.full(); first += block {
		found := make([]finding, min(block, s.Combinations-first))
		if err := b.inParallel(ctx, len(found), func(_ context.Context, i int) error {
			found[i] = b.examine(s, first+i)
			step()
			return nil
		}); err != nil {
			return err
		}
		for i := range found {
			faults.add(found[i].err)
			s.enter(&found[i], named)
		}
	}
	return faults.err()
}

func (p *plan) enter(f *finding, named map[string]bool) {
	if p.Lead == "" || f.lends {
		p.Lead = f.lead
	}
	known := len(named)
	for _, input := range f.inputs {
		named[input] = true
	}
	if len(named) > known {
		p.Witnesses = append(p.Witnesses, len(p.Planned))
	}
	p.Notes, p.Warnings = appendNew(p.Notes, f.notes), appendNew(p.Warnings, f.warnings)
	p.Planned = append(p.Planned, f.planned)
}

func appendNew(known, messages []string) []string {
	for _, message := range messages {
		if len(known) < mostReported && !slices.Contains(known, message) {
			known = append(known, message)
		}
	}
	return known
}

func (b *Batch) examine(s *study, combination int) finding {
	scenario, err := s.Scenario(combination)
	if err != nil {
		return finding{err: err}
	}
	b.files.Reads(scenario.Inputs()...)
	identity, err := s.Identify(scenario)
	if err != nil {
		return finding{err: err}
	}
	f := finding{lead: compare.Lead(scenario, []scenarios.Arm{{}}, s.sweeps(scenarios.LinkSlot)), inputs: identity.Inputs, notes: scenario.Notes, warnings: scenario.Caveats()}
	f.lends = s.sweeps(scenarios.SchedulerSlot) && scenario.Lends(scenarios.Arm{})
	f.Labels, f.Lessons, f.Undeclared = scenario.Labels(), b.lessonsOf(s, scenario, identity), identity.Undeclared
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %x %x %v", b.build, identity.World, identity.Policies, f.Lessons))
	if f.Digest = digest[:]; f.Lessons == nil {
		f.err = rehearse(s, scenario)
	}
	return f
}

// rehearse builds a run without flying it, to hear whether its policies refuse
// the scenario. It starts no program, and leaves other failures to the runs, which record them.
func rehearse(s *study, scenario *scenarios.Scenario) error {
	if scenario.StartsPrograms() {
		return nil
	}
	over, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := fly(over, scenario, scenarios.Trial{Seed: s.Seed}); options.IsFault(err) {
		return s.Faultf("policies", "%v", err)
	}
	return nil
}
