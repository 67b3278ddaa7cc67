package scenarios

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// UnpackWorld loads a bundle's world, which faults call source, with the default
// policies. Its files are written to folder, which may be removed afterwards.
func UnpackWorld(world *traces.Part, source, folder, name string, seed uint64) (*Scenario, error) {
	s := &Scenario{recorded: true}
	var err error
	if s.document, err = unpack(world, source, folder, &s.Keys); err != nil {
		return nil, err
	}
	s.Name, s.Seed, s.City.Recorded = name, seed, true
	if err := s.wire(new(shelf)); err != nil {
		return nil, err
	}
	return s, nil
}

// Unpack loads a bundle's policy for the slot, as a file would give it: never a
// privileged one. Its files are written to folder, and read when a run starts.
func (s *Slot) Unpack(b *Bundle, source, folder string) (Policy, error) {
	policy, err := s.decode(s.part(b), source, folder)
	policy.slot = s
	return policy, err
}

// unpack decodes a part's keys, which may name no file but the part's own.
func unpack[T any](part *traces.Part, source, folder string, keys *T) (*options.Document, error) {
	document, err := options.Read(source, []byte(part.YAML), folder)
	if err == nil {
		err = document.Decode(keys)
	}
	if err != nil {
		return nil, err
	}
	mapPaths(reflect.ValueOf(keys).Elem(), func(path string) string {
		if !slices.ContainsFunc(part.Files, func(file traces.File) bool { return filepath.Join(folder, file.Name) == path }) {
			err = options.Faultf(source, 0, "names the file %q, which it doesn't carry; no run makes such a trace", path)
		}
		return path
	})
	for i := 0; err == nil && i < len(part.Files); i++ {
		err = unpackFile(&part.Files[i], source, folder)
	}
	return document, err
}

func unpackFile(file *traces.File, source, folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	out, err := root.Create(file.Name)
	if err != nil {
		return err
	}
	err = errors.Join(file.CopyTo(out), out.Close())
	if _, ofDisk := errors.AsType[*os.PathError](err); err != nil && !ofDisk {
		return options.Faultf(source, 0, "is damaged: %v; repeat the run", err)
	}
	return err
}
