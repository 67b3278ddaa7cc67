package scenarios

import (
	"path/filepath"
	"reflect"
	"slices"
)

// Inputs returns the files that a run is made from: the scenario's own, those that it extends, and those that its keys name.
func (s *Scenario) Inputs() []string {
	paths := slices.Concat(s.sources, pathsIn(s.Keys), filesOf(s.flown(s.Complete(Arm{}))))
	for _, arm := range s.Compare {
		paths = append(paths, arm.Inputs()...)
	}
	return paths
}

// Inputs returns the files that the arm's policies read, as far as their options tell.
func (a Arm) Inputs() []string { return filesOf(a.Policies()) }

func filesOf(chosen []Policy) []string {
	paths := pathsIn(chosen)
	for _, policy := range chosen {
		if starter, starts := policy.Config.(program); starts {
			paths = append(paths, starter.Files()...)
		}
	}
	return paths
}

// StartsPrograms reports whether a run under the scenario's own policies would start one.
func (s *Scenario) StartsPrograms() bool {
	return slices.ContainsFunc(s.flown(s.Complete(Arm{})), Policy.Privileged)
}

// program is a policy's options that start something whose contents decide a run.
type program interface {
	// Files returns those that it is known to read, and Identity a digest of them.
	Files() []string
	Identity() (string, error)
	// Declared reports whether the user has said that it reads no others.
	Declared() bool
}

func pathsIn[T any](keys T) (paths []string) {
	mapPaths(reflect.ValueOf(&keys).Elem(), func(path string) string {
		paths = append(paths, path)
		return path
	})
	return paths
}

// PathFrom returns a path from a folder, or from the root where a link among the folders would lead ".." astray.
func PathFrom(folder, path string) string {
	from, errFolder := filepath.Abs(folder)
	to, errPath := filepath.Abs(path)
	if errFolder != nil || errPath != nil {
		return path
	}
	relative, err := filepath.Rel(from, to)
	if resolved, _ := filepath.EvalSymlinks(from); err != nil || resolved != from && !filepath.IsLocal(relative) {
		return to
	}
	return relative
}
