package cache_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning/cache"
)

func TestAFullCacheDropsOnlyItsOwnOldModels(t *testing.T) {
	c, model := cache.Cache{Folder: t.TempDir(), Limit: 1}, modelfile.New("gru", "")
	model.Tensors["w"] = modelfile.Tensor{Shape: []int{1}, Data: []float32{1}}
	old, _ := c.Path("gru", "old")
	used, _ := c.Path("gru", "used")
	latest, _ := c.Path("gru", "latest")
	foreign, long := filepath.Join(c.Folder, "mine.safetensors"), time.Now().AddDate(0, -1, 0)
	for _, path := range []string{old, used, foreign} {
		if err := errors.Join(model.Write(path), os.Chtimes(path, long, long)); err != nil {
			t.Fatal(err)
		}
	}
	c.Holds(used)
	if err := c.Put(latest, model); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{old: false, used: true, foreign: true, latest: true} {
		if c.Holds(path) != want {
			t.Errorf("holding %s is %v", path, !want)
		}
	}
	if err := os.Truncate(latest, 20); err != nil || c.Holds(latest) {
		t.Errorf("a damaged model is held, or %v", err)
	}
}
