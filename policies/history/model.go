package history

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies"
)

// The metadata that all models of this package carry.
const (
	inputsKey, inputsValue = "inputs", "history"
	layoutKey              = "layout"
)

// Model is a layout with its networks. Any number of goroutines may share one that has no [Predictor].
type Model struct {
	*Layout
	// beam gives the beam's logits, and for [Offset] the routes' after them.
	beam *nn.Recurrent
	// link gives the routes' logits for [Paper], if there is more than one route.
	link *nn.Recurrent
	// outside takes the place of beam, if it is set.
	outside *outside
}

// Owns reports whether a file says that it holds a model of a history.
func Owns(file *modelfile.Model) bool { return file.Metadata[inputsKey] == inputsValue }

// File returns a model file of this layout, with no tensors yet.
func (l *Layout) File(trainedOn string) (*modelfile.Model, error) {
	file := modelfile.New(l.Policy, trainedOn)
	file.Metadata[inputsKey] = inputsValue
	return file, modelfile.SetJSON(file, layoutKey, l)
}

// Save adds the networks' weights to a file.
func (m *Model) Save(file *modelfile.Model) {
	m.beam.Save(file.Tensors, m.beamPrefix())
	if m.link != nil {
		m.link.Save(file.Tensors, linkPrefix)
	}
}

const linkPrefix = "link."

func (l *Layout) beamPrefix() string {
	if l.Policy == Paper {
		return "beam."
	}
	return ""
}

func (l *Layout) hasLinkNetwork() bool { return l.Policy == Paper && len(l.Routes) > 1 }

// ends returns the sizes that the layout fixes of the beam's network.
func (l *Layout) ends() nn.RecurrentShape {
	if l.Policy == Paper {
		return nn.RecurrentShape{Inputs: l.Inputs(), Tokens: l.Classes(), Outputs: l.Classes()}
	}
	return nn.RecurrentShape{Inputs: l.Inputs(), Outputs: l.Classes() + len(l.Routes)}
}

// Load returns the model in a file. Its networks may be of any depth and width.
func Load(file *modelfile.Model) (*Model, error) {
	layout, err := loadLayout(file)
	if err != nil {
		return nil, err
	}
	m, ends := &Model{Layout: layout}, layout.ends()
	if m.beam, err = loadNetwork(file, layout.beamPrefix(), ends); err == nil && layout.hasLinkNetwork() {
		ends.Outputs = len(layout.Routes)
		m.link, err = loadNetwork(file, linkPrefix, ends)
	}
	return m, err
}

func loadLayout(file *modelfile.Model) (*Layout, error) {
	if !Owns(file) {
		return nil, fmt.Errorf("this model of %q did not learn from a history", file.Policy)
	}
	layout, err := modelfile.JSON[Layout](file, layoutKey)
	if err != nil {
		return nil, err
	}
	layout.Policy = file.Policy
	if err := layout.check(); err != nil {
		return nil, err
	}
	if inputs := layout.Inputs(); len(layout.Mean) != inputs || len(layout.Deviation) != inputs || slices.Min(layout.Deviation) <= 0 {
		return nil, errors.New("the layout lacks a mean and a positive deviation for each input")
	}
	return &layout, nil
}

func loadNetwork(file *modelfile.Model, prefix string, want nn.RecurrentShape) (*nn.Recurrent, error) {
	network, err := nn.LoadRecurrent(file.Tensors, prefix)
	if err != nil {
		return nil, err
	}
	if got := network.Shape(); got.Inputs != want.Inputs || got.Tokens != want.Tokens || got.Outputs != want.Outputs {
		return nil, fmt.Errorf("the network %sgru has %d inputs, %d tokens and %d outputs, and its layout needs %d, %d and %d",
			prefix, got.Inputs, got.Tokens, got.Outputs, want.Inputs, want.Tokens, want.Outputs)
	}
	return network, nil
}

// cost returns that of the last forecast.
func (m *Model) cost() policies.Cost {
	const perInput, perClass = 8, 5
	operations := perInput*Window*m.Inputs() + perClass*m.Classes()
	if m.outside != nil {
		return policies.Cost{Operations: float64(operations) + m.outside.cost.Operations, Latency: m.outside.cost.Latency}
	}
	operations += m.beam.Operations(Window)
	if m.link != nil {
		operations += m.link.Operations(Window)
	}
	return policies.Cost{Operations: float64(operations)}
}
