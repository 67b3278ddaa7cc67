package gru

import (
	_ "embed"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/history"
	"github.com/skybeam-sim/skybeam/policies/position"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/policies/shadows"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Name is the policy's name, in scenarios and in model files.
const Name = "gru"

// Twin is the name under which results show gru without its network.
const Twin = Name + ":network=false"

func init() {
	policies.Register[Config](Name, "a recurrent network foretells the route and the beam's offset, and probes its best guesses")
}

// Config holds the options of gru.
type Config struct {
	Model                options.Path `yaml:"model" doc:"A file from skybeam train link; if omitted, the embedded model, which has learned from generated cities."`
	Network              *bool        `yaml:"network" doc:"false gives the twin, which has a Gaussian round the Kalman estimate and the handoff rule of position in place of the network; true if omitted."`
	Memory               *bool        `yaml:"memory" doc:"Whether it remembers where routes were lost, and prepares for the next time. If omitted, it does with the network under hard shadows."`
	Probing              `yaml:",inline"`
	position.Association `yaml:",inline"`
}

// Probing says how many of the network's guesses are probed.
type Probing struct {
	TopK   int  `yaml:"top_k" default:"3" min:"1" max:"25" doc:"The most beams probed at once. Three fix both angles and the beam's strength."`
	Thrift bool `yaml:"thrift" default:"true" doc:"Whether it probes a single beam while the network is confident. That saves airtime, and notices turns later."`
}

//go:embed model.safetensors
var embeddedFile []byte

// Embedded returns the model that gru flies with unless it is given another. It must not be changed.
var Embedded = sync.OnceValues(func() (*Model, error) {
	file, err := modelfile.Decode(embeddedFile)
	if err != nil {
		return nil, err
	}
	return Load(file)
})

// Learns reports whether the policy has a network to train.
func (c *Config) Learns() bool { return c.Network == nil || *c.Network }

// Check implements [options.Checker].
func (c *Config) Check(object options.Objector) {
	if c.Model != "" && !c.Learns() {
		object("model", "has no effect without the network; remove it, or network=false")
	}
	c.CheckFor(true, object)
}

// NewLink implements [policies.LinkConfig].
func (c *Config) NewLink(site *policies.Site) (policies.Link, error) {
	if !c.Learns() {
		return c.link(nil, site)
	}
	if c.Model == "" {
		model, err := Embedded()
		if err != nil {
			return nil, err
		}
		return c.link(model, site)
	}
	file, err := modelfile.Read(string(c.Model))
	if err != nil {
		return nil, Refusal(string(c.Model), err)
	}
	if history.Owns(file) && file.Policy == Name {
		if c.Association != (position.Association{}) {
			return nil, options.Faultf(string(c.Model), 0, "a model of beam histories chooses the route itself; remove balance and outage_price")
		}
		if c.Memory != nil && *c.Memory {
			return nil, options.Faultf(string(c.Model), 0, "a model of beam histories has no memory of the site; remove memory=true")
		}
		return history.NewLink(file, site, c.TopK)
	}
	model, err := Load(file)
	if err == nil {
		err = model.fits(site.Routes)
	}
	if err != nil {
		return nil, Refusal(string(c.Model), err)
	}
	return c.link(model, site)
}

// link returns the policy for one run, with its own copy of any memory that the model has.
func (c *Config) link(model *Model, site *policies.Site) (policies.Link, error) {
	p := &Policy{Model: model, Probing: c.Probing, Association: &c.Association}
	// A link that fades gives its own warning, which leaves little for a memory to do.
	if c.Memory == nil && model != nil && !site.Diffraction || c.Memory != nil && *c.Memory {
		if p.Memory = new(shadows.Memory); model != nil {
			p.Memory = model.Memory.Memory()
		}
	}
	return p.NewLink(site)
}

// Refusal returns the fault of a model that can't be used, with the command that trains one that can.
func Refusal(name string, cause error) error {
	return options.Faultf(name, 0, "%v; train a model that fits with: skybeam train link --scenario SCENARIO --out MODEL", cause)
}

// Policy is gru with a model that is in memory, for training and scoring.
type Policy struct {
	Model *Model // nil for the twin
	Probing
	Association *position.Association // the defaults if nil
	// Memory, if set, is consulted and added to. It must serve one run at a time.
	Memory *shadows.Memory
	// Watch, if set, is shown each step, which is valid only during the call.
	Watch func(*Step)
}

// NewLink implements [policies.LinkConfig].
func (p *Policy) NewLink(site *policies.Site) (policies.Link, error) {
	if p.Model == nil {
		return p.pursue(site, nil), nil
	}
	if err := p.Model.fits(site.Routes); err != nil {
		return nil, Refusal("", err)
	}
	return p.pursue(site, p.Model.newRunner(len(site.Drones))), nil
}

func (p *Policy) pursue(site *policies.Site, network network) pursuit.Policy {
	rules := options.Defaults[position.Config]()
	if rules.Thrift = p.Thrift; p.Association != nil {
		rules.Association = *p.Association
	}
	if balance := true; rules.Balance == nil {
		rules.Balance = &balance
	}
	newRules := rules.Guides(site)
	return pursuit.NewPolicy(site, func(pursuer *pursuit.Pursuer) pursuit.Guide {
		g := &guide{Guide: newRules(pursuer), Policy: p, network: network, spots: make([]r2.Vec, 0, Cells)}
		if p.Memory == nil {
			return g
		}
		return g.Remembering(g, p.Memory)
	})
}
