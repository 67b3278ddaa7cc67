package learned

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/sim/options"
)

func TestTheBuiltInModelPaysForItsNetwork(t *testing.T) {
	m, err := load("")
	if err != nil {
		t.Fatal(err)
	}
	if least := 2 * 0.9 * float64(len(m.network.Weights())); m.task.Operations < least {
		t.Errorf("it counts %v operations, and has %d weights", m.task.Operations, len(m.network.Weights()))
	}
}

func TestAModelThatDoesNotFitIsRefused(t *testing.T) {
	for cause, change := range map[string]func(*modelfile.Model){
		`the policy "gru"`: func(m *modelfile.Model) { m.Policy = "gru" },
		"other features":   func(m *modelfile.Model) { m.Metadata["features"] = `["x"]` },
		`no "task"`:        func(m *modelfile.Model) { delete(m.Metadata, "task") },
		"periods is 0":     func(m *modelfile.Model) { m.Metadata["task"] = `{"task":"trajectory"}` },
		"more than flight": func(m *modelfile.Model) {
			m.Metadata["task"] = `{"task":"trajectory","periods":1,"controls":["power"]}`
		},
		"has 2 inputs and ": func(m *modelfile.Model) {
			clear(m.Tensors)
			nn.NewMLP([]int{2, 3}, rand.New(rand.NewPCG(1, 1))).Save(m.Tensors, "actor.")
		},
	} {
		file, err := modelfile.Decode(builtInFile)
		if err != nil {
			t.Fatal(err)
		}
		change(file)
		path := filepath.Join(t.TempDir(), "model.safetensors")
		if err := file.Write(path); err != nil {
			t.Fatal(err)
		}
		if _, err := load(path); !options.IsFault(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestTheTwinClimbsButNotIntoAnEdge(t *testing.T) {
	act := func(feed float32) []float32 {
		row, action := make([]float32, len(agent.FlierFeatures)), make([]float32, 3)
		for name, value := range map[string]float32{"slope_x_2s": 0.1, "slope_y_2s": 0.1, "feed": feed, "feed_y": -1} {
			row[slices.Index(agent.FlierFeatures, name)] = value
		}
		if err := climb(row, action); err != nil {
			t.Fatal(err)
		}
		return action
	}
	if open, grazing := act(1), act(0); open[0] <= 0 || open[1] != open[0] || grazing[0] != open[0] || grazing[1] != 0 {
		t.Errorf("in the open it flies %v, and at an edge %v", open, grazing)
	}
}
