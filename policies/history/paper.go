package history

import (
	_ "embed" // for the built-in model
	"sync"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/options"
)

func init() {
	policies.Register[Config](Paper, "the drone paper's two networks, to the letter; probes the beams that they foretell")
}

// Config holds the options of gru-paper.
type Config struct {
	Model options.Path `yaml:"model" doc:"A file from skybeam train link --policy gru-paper. If omitted, the built-in model, which fits only paper-drones; elsewhere compare trains one."`
	TopK  int          `yaml:"top_k" default:"3" min:"1" max:"256" doc:"How many of the likeliest beams are probed; the paper suggests 3."`
}

// The built-in model is remade by
//
//	skybeam train link --scenario paper-drones --policy gru-paper --out policies/history/paper.safetensors
//
//go:embed paper.safetensors
var builtInFile []byte

// BuiltIn returns the model of gru-paper for paper-drones, which must not be changed.
var BuiltIn = sync.OnceValues(func() (*modelfile.Model, error) { return modelfile.Decode(builtInFile) })

// BuiltInFits reports whether the built-in model can serve some routes.
func BuiltInFits(routes []Route) bool {
	file, err := BuiltIn()
	if err != nil {
		return false
	}
	model, err := Load(file)
	return err == nil && model.Misfit(routes) == nil
}

// NewLink implements [policies.LinkConfig].
func (c *Config) NewLink(site *policies.Site) (policies.Link, error) {
	file, err := BuiltIn()
	if c.Model != "" {
		file, err = modelfile.Read(string(c.Model))
	}
	if err != nil {
		return nil, options.Faultf(string(c.Model), 0, "%v", err)
	}
	if file.Policy != Paper {
		return nil, options.Faultf(string(c.Model), 0, "is a model of the policy %q; %s", file.Policy, Remedy(Paper))
	}
	link, err := NewLink(file, site, c.TopK)
	if err != nil {
		return nil, options.Faultf(string(c.Model), 0, "%v", err)
	}
	return link, nil
}

// Remedy says how to train a model that fits.
func Remedy(policy string) string {
	return "train one that fits with `skybeam train link --scenario SCENARIO --policy " + policy + " --out M`, and fly it as " + policy + ":model=M"
}
