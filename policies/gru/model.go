package gru

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/policies/shadows"
)

// The keys of a model file's metadata. All but the first hold JSON.
const (
	keyInputs   = "inputs"
	keyNames    = "input_names"
	keyScaling  = "input_scaling"
	keyOffsets  = "offsets"
	keyCodebook = "codebook"
	keyMemory   = "site_memory" // optional

	flownInputs = "flown"
)

// Model is a network with all that is needed to run it.
type Model struct {
	Network   *nn.Recurrent
	Scaling   Scaling
	Codebook  Codebook
	TrainedOn string
	Memory    shadows.Stored // of the site that it was tuned to, if any
}

// Scaling turns an input x into what the network takes, (x − mean)/deviation.
type Scaling struct {
	Mean      []float32 `json:"mean"`
	Deviation []float32 `json:"deviation"`
}

// Apply fills scaled from any number of rows of inputs.
func (s *Scaling) Apply(scaled, inputs []float32) {
	for row := 0; row < len(inputs); row += len(s.Mean) {
		for i, mean := range s.Mean {
			scaled[row+i] = (inputs[row+i] - mean) / s.Deviation[i]
		}
	}
}

// Codebook says which codebooks a model has learned to steer. Their size doesn't matter.
type Codebook struct {
	Oversampling []int `json:"oversampling"`
}

// offsets describes the [Lattice] that the beam's logits lie on.
type offsets struct {
	Reach   int     `json:"reach"`
	Spacing float64 `json:"spacing_beamwidths"`
}

var lattice = offsets{Reach: reach, Spacing: pursuit.NeighbourSpacing}

// File returns the model as a file.
func (m *Model) File() (*modelfile.Model, error) {
	file := modelfile.New(Name, m.TrainedOn)
	file.Metadata[keyInputs] = flownInputs
	m.Network.Save(file.Tensors, "")
	if len(m.Memory) > 0 {
		if err := modelfile.SetJSON(file, keyMemory, m.Memory); err != nil {
			return nil, err
		}
	}
	return file, errors.Join(
		modelfile.SetJSON(file, keyNames, InputNames()), modelfile.SetJSON(file, keyScaling, m.Scaling),
		modelfile.SetJSON(file, keyOffsets, lattice), modelfile.SetJSON(file, keyCodebook, m.Codebook),
	)
}

// Load returns the model in a file, or why gru can't run it.
func Load(file *modelfile.Model) (*Model, error) {
	if file.Policy != Name {
		return nil, fmt.Errorf("it is a model for the policy %q, not %q", file.Policy, Name)
	}
	if kind := file.Metadata[keyInputs]; kind != flownInputs {
		return nil, fmt.Errorf("its metadata give %s as %q, not %q", keyInputs, kind, flownInputs)
	}
	m := &Model{TrainedOn: file.TrainedOn}
	err := m.readMetadata(file)
	if err != nil {
		return nil, err
	}
	if m.Network, err = nn.LoadRecurrent(file.Tensors, ""); err != nil {
		return nil, err
	}
	if shape := m.Network.Shape(); shape.Inputs != Inputs || shape.Outputs != Outputs || shape.Tokens != 0 {
		return nil, fmt.Errorf("its network has %d inputs, %d tokens and %d outputs, not %d, 0 and %d", shape.Inputs, shape.Tokens, shape.Outputs, Inputs, Outputs)
	}
	return m, nil
}

func (m *Model) readMetadata(file *modelfile.Model) error {
	names, err := modelfile.JSON[[]string](file, keyNames)
	if err != nil {
		return err
	}
	if !slices.Equal(names, InputNames()) {
		return fmt.Errorf("its %s are not the %d that this program gives the network", keyNames, Inputs)
	}
	grid, err := modelfile.JSON[offsets](file, keyOffsets)
	if err != nil {
		return err
	}
	if grid != lattice {
		return fmt.Errorf("its offsets reach %d steps of %g beamwidths, not %d of %g", grid.Reach, grid.Spacing, lattice.Reach, lattice.Spacing)
	}
	if m.Scaling, err = modelfile.JSON[Scaling](file, keyScaling); err != nil {
		return err
	}
	if len(m.Scaling.Mean) != Inputs || len(m.Scaling.Deviation) != Inputs || slices.Min(m.Scaling.Deviation) <= 0 {
		return fmt.Errorf("its %s needs a mean, and a deviation above 0, for each of %d inputs", keyScaling, Inputs)
	}
	if m.Codebook, err = modelfile.JSON[Codebook](file, keyCodebook); err != nil {
		return err
	}
	return m.readMemory(file)
}

func (m *Model) readMemory(file *modelfile.Model) (err error) {
	if _, has := file.Metadata[keyMemory]; !has {
		return nil
	}
	if m.Memory, err = modelfile.JSON[shadows.Stored](file, keyMemory); err != nil {
		return err
	}
	if err := m.Memory.Check(); err != nil {
		return fmt.Errorf("its %s %w", keyMemory, err)
	}
	return nil
}

func (m *Model) fits(routes []policies.Route) error {
	for i := range routes {
		r := &routes[i]
		learned := func(factor int) bool { return antenna.NewCodebook(r.Array, factor) == r.Codebook }
		if r.Codebook.Len() > 1 && !slices.ContainsFunc(m.Codebook.Oversampling, learned) {
			return fmt.Errorf("the model has learned an oversampling of %v, and route %s has another", m.Codebook.Oversampling, r.Name)
		}
	}
	return nil
}

// runner steps a model for all drones of one run.
type runner struct {
	*Model
	pass   *nn.RecurrentPass
	states []float32 // a row for each drone
	scaled [Inputs]float32
}

func (m *Model) newRunner(drones int) *runner {
	return &runner{Model: m, pass: m.Network.NewPass(), states: make([]float32, drones*m.Network.StateLen())}
}

func (r *runner) ask(g *guide) {
	size := r.Network.StateLen()
	g.Operations += r.step(g.step.Logits[:], r.states[g.Drone*size:][:size], g.step.Inputs[:])
	g.conclude()
}

// step fills logits, and returns the operations that it took.
func (r *runner) step(logits, state, inputs []float32) float64 {
	r.Scaling.Apply(r.scaled[:], inputs)
	r.pass.Step(logits, state, r.scaled[:], nil)
	return float64(2*Inputs + r.Network.Operations(1))
}
