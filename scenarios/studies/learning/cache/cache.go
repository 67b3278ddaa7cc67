// Package cache keeps models that were trained on demand, so that a command trains each only once.
package cache

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/version"
)

// Cache is a folder of models, each named by all that decides it. Several programs may use one at once.
type Cache struct {
	Folder string
	Limit  int64 // in bytes; past it, the models that have gone unused the longest are removed
}

// OfUser returns the user's cache of 2 GiB, and makes its folder.
func OfUser() (Cache, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return Cache{}, err
	}
	c := Cache{Folder: filepath.Join(root, "skybeam", "models"), Limit: 2 << 30}
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return Cache{}, err
	}
	probe, err := os.CreateTemp(c.Folder, "probe") // to know before a long training
	if err != nil {
		return Cache{}, err
	}
	defer os.Remove(probe.Name())
	return c, probe.Close()
}

// Path returns where this build keeps the model of a name that follows from inputs.
func (c Cache) Path(name, inputs string) (string, error) {
	build, err := version.Build()
	sum := sha256.Sum256([]byte(build + inputs))
	return filepath.Join(c.Folder, fmt.Sprintf("%s-%x.safetensors", name, sum[:16])), err
}

var ownName = regexp.MustCompile(`-[0-9a-f]{32}\.safetensors$`)

// Holds reports whether a path has an undamaged model, and counts that as a use.
func (Cache) Holds(path string) bool {
	if _, err := modelfile.Read(path); err != nil {
		return false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is removed early
	return true
}

// recent is how long a model is spared after its use, as a command may still be flying it.
const recent = 24 * time.Hour

// Put saves a model at one of the cache's paths, and makes room for it.
func (c Cache) Put(path string, model *modelfile.Model) error {
	if err := model.Write(path); err != nil {
		return err
	}
	entries, _ := os.ReadDir(c.Folder) // the model is saved, so tidying may fail
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && ownName.MatchString(info.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	size := int64(0)
	for _, file := range files {
		if size += file.Size(); size > c.Limit && time.Since(file.ModTime()) > recent {
			_ = os.Remove(filepath.Join(c.Folder, file.Name()))
		}
	}
	return nil
}
