package learned

import (
	"cmp"
	_ "embed" // for the built-in model
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/sim/options"
)

//go:embed model.safetensors
var builtInFile []byte

var builtIn = sync.OnceValues(func() (*model, error) { return modelOf(modelfile.Decode(builtInFile)) })

type model struct {
	network *nn.MLP
	task    agent.Options
}

func load(path string) (*model, error) {
	if path == "" {
		return builtIn()
	}
	m, err := modelOf(modelfile.Read(path))
	if err != nil {
		return nil, options.Faultf(path, 0, "%v; write a model for %s with the Python package's skybeam.sb3.save", err, Name)
	}
	return m, nil
}

func modelOf(file *modelfile.Model, err error) (*model, error) {
	if err != nil {
		return nil, err
	}
	if file.Policy != Name {
		return nil, fmt.Errorf("this is a model of the policy %.40q", file.Policy)
	}
	task, taskErr := modelfile.JSON[agent.Options](file, "task")
	stated, featuresErr := modelfile.JSON[[]string](file, "features")
	network, networkErr := nn.LoadMLP(file.Tensors, "actor.")
	if err := cmp.Or(taskErr, featuresErr, networkErr, task.Check()); err != nil {
		return nil, err
	}
	switch features, actions := task.TrajectoryColumns(); {
	case task.Task != agent.TrajectoryTask || task.Schedules():
		return nil, errors.New("the model commands more than flight")
	case !slices.Equal(stated, features):
		return nil, errors.New("the model takes other features than this version computes")
	case network.Inputs() != len(features) || network.Outputs() != len(actions):
		return nil, fmt.Errorf("the network has %d inputs and %d outputs, and needs %d and %d", network.Inputs(), network.Outputs(), len(features), len(actions))
	}
	task.Operations = max(task.Operations, float64(network.Operations()))
	return &model{network, task}, nil
}
