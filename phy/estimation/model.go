package estimation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
)

// ModelName stands in a model file where others name their policy.
const ModelName = "estimator"

// The keys of the metadata, and the tensor of the site's spectrum.
const (
	designKey, stagesKey, inputsKey = "design", "stages", "inputs_version"
	ruleKey, siteTensor             = "rule", "site"
)

const mostStages = 64

// Model is a denoiser that was trained for one site and design. Any number of goroutines may share one.
type Model struct {
	Design
	site     []float32 // the mean power in each direction
	networks []*nn.MLP // one for each stage
	rule     rule
}

func stagePrefix(stage int) string { return fmt.Sprintf("stages.%d.", stage) }

// File returns the model as it is stored.
func (m *Model) File(trainedOn string) (*modelfile.Model, error) {
	file := modelfile.New(ModelName, trainedOn)
	file.Tensors[siteTensor] = modelfile.Tensor{Shape: []int{len(m.site)}, Data: m.site}
	for stage, network := range m.networks {
		network.Save(file.Tensors, stagePrefix(stage))
	}
	return file, errors.Join(
		modelfile.SetJSON(file, designKey, m.Design), modelfile.SetJSON(file, stagesKey, len(m.networks)),
		modelfile.SetJSON(file, ruleKey, m.rule), modelfile.SetJSON(file, inputsKey, inputsVersion),
	)
}

// Load returns the model in a file, if it was trained for that design.
func Load(file *modelfile.Model, design Design) (*Model, error) {
	if file.Policy != ModelName {
		return nil, fmt.Errorf("this is a model of the policy %q, and no estimator", file.Policy)
	}
	known, errDesign := modelfile.JSON[Design](file, designKey)
	stages, errStages := modelfile.JSON[int](file, stagesKey)
	version, errVersion := modelfile.JSON[int](file, inputsKey)
	twin, errRule := modelfile.JSON[rule](file, ruleKey)
	m := &Model{Design: design, site: file.Tensors[siteTensor].Data, rule: twin}
	switch err := cmp.Or(errDesign, errStages, errVersion, errRule); {
	case err != nil:
		return nil, err
	case version != inputsVersion:
		return nil, errors.New("the model takes other inputs than this version computes")
	case known != design:
		return nil, fmt.Errorf("the model is for %v, and the station has %v", known, design)
	case stages < 1 || stages > mostStages:
		return nil, fmt.Errorf("the model has %d stages, and the range is 1 to %d", stages, mostStages)
	case len(m.site) != newGrid(design.Panel, denoiserOversampling).bins() || slices.Min(m.site) < 0:
		return nil, fmt.Errorf("the tensor %s lacks a power of 0 or more for each direction", siteTensor)
	}
	for stage := range stages {
		network, err := nn.LoadMLP(file.Tensors, stagePrefix(stage))
		if err != nil {
			return nil, err
		}
		if network.Inputs() != inputCount || network.Outputs() != outputCount {
			return nil, fmt.Errorf("stage %d has %d inputs and %d outputs, and needs %d and %d", stage, network.Inputs(), network.Outputs(), inputCount, outputCount)
		}
		m.networks = append(m.networks, network)
	}
	return m, nil
}
