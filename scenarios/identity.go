package scenarios

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
)

// Identity is a digest of each part of a scenario's [Bundle], and of the programs that its policies start.
type Identity struct {
	World    [sha256.Size]byte
	Policies [len(Slots)][sha256.Size]byte // by slot; zero for one that is unused
	Inputs   []string                      // names the files and programs that went into it
	// Undeclared is set if a program may read files that it leaves out, so that equal identities don't promise equal runs.
	Undeclared bool
}

type hashedFile struct {
	name string // after its contents
	info os.FileInfo
}

// Identify returns the identity of one of the study's combinations. It hashes each file only once.
func (s *Study) Identify(scenario *Scenario) (*Identity, error) {
	id := &Identity{}
	chosen := scenario.Complete(Arm{})
	var err error
	id.World, err = digestOf(s, id, scenario.worldKeys(chosen), encodeKeys)
	faults := []error{err}
	for _, policy := range scenario.flown(chosen) {
		digest, err := s.policyDigest(id, policy)
		ofSlot := &id.Policies[slices.Index(Slots[:], policy.slot)]
		*ofSlot, faults = sha256.Sum256(append(ofSlot[:], digest[:]...)), append(faults, err)
	}
	return id, errors.Join(faults...)
}

func digestOf[T any](s *Study, id *Identity, keys T, encode func(T) []byte) (digest [sha256.Size]byte, err error) {
	mapPaths(reflect.ValueOf(&keys).Elem(), func(path string) string {
		file, unread := s.file(path)
		id.Inputs, err = append(id.Inputs, path), cmp.Or(err, unread)
		return file.name
	})
	return sha256.Sum256(encode(keys)), err
}

func (s *Study) policyDigest(id *Identity, policy Policy) ([sha256.Size]byte, error) {
	digest, err := digestOf(s, id, policy, policy.slot.encode)
	if starter, starts := policy.Config.(program); starts && err == nil {
		var contents string
		contents, err = s.programs.get(policy.String(), math.MaxInt, starter.Identity)
		digest, id.Inputs = sha256.Sum256(append(digest[:], contents...)), append(id.Inputs, policy.String())
		id.Undeclared = id.Undeclared || !starter.Declared()
	}
	if err != nil {
		return digest, s.Faultf(policy.slot.Key(), "%v", err)
	}
	return digest, nil
}

func (s *Study) file(path string) (hashedFile, error) {
	return s.files.get(path, math.MaxInt, func() (hashedFile, error) {
		info, statErr := os.Stat(path)
		file, err := hashFile(path)
		return hashedFile{file.Name, info}, cmp.Or(err, statErr)
	})
}

// Unchanged returns an error if one of a combination's files or programs has
// changed since the study first hashed it, so that a run may have seen either version.
func (s *Study) Unchanged(scenario *Scenario) error {
	chosen, changed := scenario.Complete(Arm{}), ""
	for _, policy := range scenario.flown(chosen) {
		changed = cmp.Or(changed, s.changedProgram(policy))
	}
	for _, path := range append(pathsIn(scenario.worldKeys(chosen)), pathsIn(chosen)...) {
		then, err := s.file(path)
		now, statErr := os.Stat(path)
		if err != nil || statErr != nil || now.Size() != then.info.Size() || !now.ModTime().Equal(then.info.ModTime()) {
			changed = path
		}
	}
	if changed != "" {
		return fmt.Errorf("%s has changed since it was read", changed)
	}
	return nil
}

func (s *Study) changedProgram(policy Policy) string {
	starter, starts := policy.Config.(program)
	if !starts {
		return ""
	}
	then, _ := s.programs.get(policy.String(), math.MaxInt, starter.Identity)
	if now, err := starter.Identity(); err != nil || now != then {
		return "the program of " + policy.String()
	}
	return ""
}
