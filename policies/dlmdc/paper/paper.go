package paper

import (
	"fmt"
	"math/cmplx"
	"os"
	"sync"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Name is the policy's name, in the registry and in its model files.
const Name = "dl-mdc-paper"

func init() {
	policies.Register[Config](Name, "the precoding paper's separate network for each element, to the letter; it needs a model")
}

// Config holds the policy's options.
type Config struct {
	Model options.Path `yaml:"model" doc:"A model from train precoder --policy dl-mdc-paper. None is built in, as one takes 24 MB or more and fits one size; compare trains one."`
}

const remedy = "`skybeam train precoder --policy dl-mdc-paper --out M`, with --scenario S or --data H.npy for a size other than the paper's"

// NewPrecoder implements [policies.PrecoderConfig].
func (c *Config) NewPrecoder(setup policies.PrecoderSetup) (policies.Precoder, error) {
	if c.Model == "" {
		return nil, options.Faultf("", 0, "%s has no built-in model; give it model=M, from %s", Name, remedy)
	}
	m, err := read(string(c.Model))
	if err != nil {
		return nil, options.Faultf(string(c.Model), 0, "%v; train one with %s", err, remedy)
	}
	return m.NewPrecoder(setup)
}

// lastRead spares each run from reading, and holding, its own copy of hundreds of megabytes.
var lastRead struct {
	sync.Mutex
	file  os.FileInfo
	model *Model
}

func read(path string) (*Model, error) {
	lastRead.Lock()
	defer lastRead.Unlock()
	now, _ := os.Stat(path) // reading tells of any fault
	if then := lastRead.file; now != nil && os.SameFile(now, then) && now.Size() == then.Size() && now.ModTime().Equal(then.ModTime()) {
		return lastRead.model, nil
	}
	file, err := modelfile.Read(path)
	if err != nil {
		return nil, err
	}
	m, err := open(file)
	if err == nil {
		lastRead.file, lastRead.model = now, m
	}
	return m, err
}

// Model is one network for each element of one front end.
type Model struct {
	frontEnd policies.FrontEnd
	networks []*nn.MLP
}

func prefix(element int) string { return fmt.Sprintf("elements.%d.", element) }

func open(file *modelfile.Model) (*Model, error) {
	if file.Policy != Name {
		return nil, fmt.Errorf("this is a model of the policy %q", file.Policy)
	}
	elements, err := modelfile.JSON[int](file, "elements")
	if err != nil {
		return nil, err
	}
	chains, err := modelfile.JSON[int](file, "chains")
	if err != nil {
		return nil, err
	}
	m := &Model{frontEnd: policies.FrontEnd{Elements: elements, Chains: chains, Bits: 1}}
	for element := range max(1, elements) {
		network, err := nn.LoadMLP(file.Tensors, prefix(element))
		if err != nil {
			return nil, err
		}
		if network.Inputs() != chains*elements || network.Outputs() != 1 {
			return nil, fmt.Errorf("network %d has %d inputs and %d outputs, and needs %d and 1", element, network.Inputs(), network.Outputs(), chains*elements)
		}
		m.networks = append(m.networks, network)
	}
	return m, nil
}

// File returns the model as it is stored.
func (m *Model) File(trainedOn string) *modelfile.Model {
	file := modelfile.New(Name, trainedOn)
	for element, network := range m.networks {
		network.Save(file.Tensors, prefix(element))
	}
	file.Metadata["elements"], file.Metadata["chains"] = fmt.Sprint(m.frontEnd.Elements), fmt.Sprint(m.frontEnd.Chains)
	return file
}

// NewPrecoder implements [policies.PrecoderConfig].
func (m *Model) NewPrecoder(setup policies.PrecoderSetup) (policies.Precoder, error) {
	for _, f := range setup.FrontEnds {
		if f != m.frontEnd {
			return nil, options.Faultf("", 0, "this model of %s is for %d one-bit elements on %d chains, not %d of %d bits on %d; train one with %s",
				Name, m.frontEnd.Elements, m.frontEnd.Chains, f.Elements, f.Bits, f.Chains, remedy)
		}
	}
	p := &precoder{inputs: make([]float32, m.frontEnd.Chains*m.frontEnd.Elements)}
	for _, network := range m.networks {
		p.passes, p.operations = append(p.passes, network.NewPass()), p.operations+float64(network.Operations())
	}
	return p, nil
}

type precoder struct {
	passes     []*nn.MLPPass
	inputs     []float32
	logit      [1]float32
	operations float64
}

func (p *precoder) Precode(soundings []policies.Sounding, patterns []policies.Pattern) error {
	for i := range soundings {
		phasesOf(p.inputs, &soundings[i], len(p.passes))
		for element, pass := range p.passes {
			// The sigmoid's threshold of a half is a logit of 0; above it the element is +1.
			pass.Infer(p.logit[:], p.inputs)
			if patterns[i].Phases[element] = 1; p.logit[0] > 0 {
				patterns[i].Phases[element] = 0
			}
		}
		patterns[i].Cost.Operations = p.operations
	}
	return nil
}

func (*precoder) Close() error { return nil }

// phasesOf fills inputs with the middle subcarrier's phases, and with 0 for users who are missing.
func phasesOf(inputs []float32, sounding *policies.Sounding, elements int) {
	clear(inputs)
	size := sounding.Users * elements
	for n, h := range sounding.Channel[len(sounding.Channel)/size/2*size:][:size] {
		inputs[n] = float32(cmplx.Phase(h))
	}
}
