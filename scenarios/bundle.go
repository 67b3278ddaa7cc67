package scenarios

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Bundle is all that a run is made from, but for its seed; see [traces.Bundle].
type Bundle = traces.Bundle

// Bundle returns the scenario with its own policies. It reads every input to hash it.
func (s *Scenario) Bundle() (*Bundle, error) { return s.bundleWith(s.Complete(Arm{})) }

func (s *Scenario) bundleWith(complete Arm) (*Bundle, error) {
	var b Bundle
	var err error
	b.World, err = partOf(s.worldKeys(complete), encodeKeys)
	faults := []error{err}
	b.Scheduler.Privileged = slices.ContainsFunc(s.ownSchedulers(complete), Policy.Privileged)
	for _, policy := range complete.Policies() {
		*policy.slot.part(&b), err = policy.Part()
		faults = append(faults, err)
	}
	return &b, errors.Join(faults...)
}

func encodeKeys(keys Keys) []byte { return options.Encode(&keys) }

// worldKeys returns the keys that decide a run under a given seed and policies, with the rest at their defaults.
func (s *Scenario) worldKeys(complete Arm) Keys {
	keys, plain := s.Keys, options.Defaults[Keys]()
	keys.Name, keys.Seed, keys.Seeds, keys.Learning = "", plain.Seed, plain.Seeds, plain.Learning
	keys.Policies, keys.Compare = Policies{}, nil
	keys.Sweep, keys.Combination, keys.Train = plain.Sweep, nil, nil
	keys.dropSchedulers(complete)
	return keys
}

// Part returns the policy's part of a bundle. It is empty for one that the registry doesn't hold.
func (p Policy) Part() (traces.Part, error) {
	if !slices.Contains(p.slot.Names(), p.Name) {
		return traces.Part{}, nil
	}
	part, err := partOf(p, p.slot.encode)
	part.Privileged = p.Privileged()
	return part, err
}

func partOf[T any](keys T, encode func(T) []byte) (traces.Part, error) {
	var part traces.Part
	var faults []error
	names := map[string]string{}
	mapPaths(reflect.ValueOf(&keys).Elem(), func(path string) string {
		if _, seen := names[path]; !seen {
			file, err := hashFile(path)
			faults, names[path] = append(faults, err), file.Name
			if !slices.ContainsFunc(part.Files, func(other traces.File) bool { return other.Name == file.Name }) {
				part.Files = append(part.Files, file)
			}
		}
		return names[path]
	})
	part.YAML = string(encode(keys))
	return part, errors.Join(faults...)
}

var plainEnding = regexp.MustCompile(`\.[a-z0-9]{1,16}$`)

func hashFile(path string) (traces.File, error) {
	file := traces.File{Open: func() (io.ReadCloser, error) { return os.Open(path) }}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return file, options.Faultf(path, 0, "is not a regular file; name the file itself")
	}
	content, err := file.Open()
	if err != nil {
		return file, options.Faultf(path, 0, "can't be read: %v; check the path", errors.Unwrap(err))
	}
	defer content.Close()
	hash := sha256.New()
	file.Size, err = io.Copy(hash, content)
	file.SHA256 = hex.EncodeToString(hash.Sum(nil))
	file.Name = file.SHA256 + plainEnding.FindString(strings.ToLower(filepath.Base(path)))
	return file, err
}

// mapPaths replaces each path in v. It first copies all that v refers to, which other values may share.
func mapPaths(v reflect.Value, replace func(string) string) {
	mapped := func(shared reflect.Value) reflect.Value {
		own := reflect.New(shared.Type()).Elem()
		own.Set(shared)
		mapPaths(own, replace)
		return own
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			mapPaths(v.Field(i), replace)
		}
	case !v.CanSet() || v.IsZero():
	case v.Type() == reflect.TypeFor[options.Path]():
		v.SetString(replace(v.String()))
	case kind == reflect.Pointer:
		v.Set(mapped(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(mapped(v.Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			mapPaths(v.Index(i), replace)
		}
	case kind == reflect.Map:
		own, keys := reflect.MakeMap(v.Type()), v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			own.SetMapIndex(key, mapped(v.MapIndex(key)))
		}
		v.Set(own)
	}
}
