package flown

import (
	"context"
	"fmt"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/policies/shadows"
)

// remember flies the best model through one world after another with the same memory, and saves
// that with the model. The memory learns from the policy's own probes, and never from the truth.
func (t *trainer) remember(ctx context.Context) error {
	model, err := gru.Load(t.best)
	if err != nil {
		return err
	}
	policy := &gru.Policy{Model: model, Probing: probing, Memory: new(shadows.Memory)}
	for _, seed := range drawSeeds(t.random, t.remembered) {
		w, err := t.newWorld(seed)
		if err == nil {
			_, err = w.fly(ctx, func(func(*gru.Step)) policies.LinkConfig { return policy }, nil)
		}
		if err != nil {
			return err
		}
	}
	if t.Progress != nil {
		t.Progress(1, fmt.Sprintf("the memory of the site holds %d edges of shadows", policy.Memory.Edges()))
	}
	model.Memory = policy.Memory.Store()
	t.best, err = model.File()
	return err
}
