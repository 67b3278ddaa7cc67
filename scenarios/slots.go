package scenarios

import (
	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Slot is a kind of decision that a policy makes. All that treats the slots alike goes through [Slots].
type Slot struct {
	Name    string // of its flag, its key under policies, and its column in results
	Heading string // for a list of its policies
	// Unused says why a scenario has no use for the slot, and what to do about that.
	Unused string

	usedBy  func(*entities.Plan) bool // nil if every scenario uses it
	passive string                    // a policy that does nothing, which may be asked for even where the slot is unused
	part    func(*Bundle) *traces.Part
	typedSlot
}

// The slots.
var (
	LinkSlot = &Slot{
		Name: "link", Heading: "Link policies",
		part: func(b *Bundle) *traces.Part { return &b.Link },
		typedSlot: slotOf(policies.Links,
			func(p *Policies) *linkChoice { return &p.Link }, func(a *Arm) **linkChoice { return &a.Link }),
	}
	PrecoderSlot = &Slot{
		Name: "precoder", Heading: "Precoders", usedBy: (*entities.Plan).Precodes,
		Unused: "no station has front_end: ris-hybrid, so the precoder would change nothing; give one that front end, or start from the scenario hybrid",
		part:   func(b *Bundle) *traces.Part { return &b.Precoder },
		typedSlot: slotOf(policies.Precoders,
			func(p *Policies) *precoderChoice { return &p.Precoder }, func(a *Arm) **precoderChoice { return &a.Precoder }),
	}
	TrajectorySlot = &Slot{
		Name: "trajectory", Heading: "Trajectory policies", usedBy: (*entities.Plan).Steers, passive: "hover",
		Unused: "no flight is controlled, so the trajectory policy would change nothing; give a station, surface or drone mobility: {model: controlled, …}",
		part:   func(b *Bundle) *traces.Part { return &b.Trajectory },
		typedSlot: slotOf(policies.Trajectories,
			func(p *Policies) *trajectoryChoice { return &p.Trajectory }, func(a *Arm) **trajectoryChoice { return &a.Trajectory }),
	}
	// SchedulerSlot may be left empty, and each station then has its own; see schedulers.go.
	SchedulerSlot = &Slot{
		Name: "scheduler", Heading: "Schedulers",
		part: func(b *Bundle) *traces.Part { return &b.Scheduler },
		typedSlot: slotOf(policies.Schedulers,
			func(p *Policies) *schedulerChoice { return &p.Scheduler }, func(a *Arm) **schedulerChoice { return &a.Scheduler }),
	}

	// Slots has them in the order of [traces.Slots].
	Slots = [len(traces.Slots)]*Slot{LinkSlot, PrecoderSlot, TrajectorySlot, SchedulerSlot}
)

type (
	linkChoice       = options.Choice[policies.LinkConfig]
	precoderChoice   = options.Choice[policies.PrecoderConfig]
	trajectoryChoice = options.Choice[policies.TrajectoryConfig]
	schedulerChoice  = options.Choice[policies.SchedulerConfig]
)

// Key returns the slot's key in a scenario.
func (s *Slot) Key() string { return "policies." + s.Name }

// Parse reads a command line's policy, as [options.Registry.Parse] does.
func (s *Slot) Parse(text string, defined ...options.Definition) (Policy, error) {
	policy, err := s.parse(text, defined)
	policy.slot = s
	return policy, err
}

// Part returns the slot's part of a bundle.
func (s *Slot) Part(b *Bundle) *traces.Part { return s.part(b) }

func (s *Slot) isUsedBy(plan *entities.Plan) bool { return s.usedBy == nil || s.usedBy(plan) }

// Policy is an [options.Choice] of any slot.
type Policy struct {
	Name   string
	Config any
	Label  string
	slot   *Slot
}

// Slot returns the one that the policy fills.
func (p Policy) Slot() *Slot { return p.slot }

// String is [options.Choice.String].
func (p Policy) String() string { return p.slot.spell(p) }

// Privileged reports whether only a command line may choose the policy, as it starts a program.
func (p Policy) Privileged() bool {
	_, privileged := p.Config.(options.Privileged)
	return privileged
}

// Policy returns what the arm has in a slot, if anything.
func (a Arm) Policy(slot *Slot) (Policy, bool) {
	policy, given := slot.given(&a)
	policy.slot = slot
	return policy, given
}

// Policies returns those that the arm has, in the order of [Slots].
func (a Arm) Policies() (given []Policy) {
	for _, slot := range Slots {
		if policy, has := a.Policy(slot); has {
			given = append(given, policy)
		}
	}
	return given
}

// With returns the arm with a policy in that policy's slot.
func (a Arm) With(policy Policy) Arm {
	policy.slot.put(&a, policy)
	return a
}

// policy returns what the keys have in a slot.
func (p *Policies) policy(slot *Slot) Policy {
	policy := slot.own(p)
	policy.slot = slot
	return policy
}

// typedSlot is what takes the type of a slot's options.
type typedSlot interface {
	// Names and Entries are those of the slot's registry.
	Names() []string
	Entries() []options.Entry

	parse(text string, defined []options.Definition) (Policy, error)
	own(*Policies) Policy
	given(*Arm) (Policy, bool)
	put(*Arm, Policy)
	spell(Policy) string
	// encode and decode are between a policy and the keys of its part of a bundle.
	encode(Policy) []byte
	decode(part *traces.Part, source, folder string) (Policy, error)
}

type slotFor[T any] struct {
	*options.Registry[T]
	inKeys func(*Policies) *options.Choice[T]
	inArm  func(*Arm) **options.Choice[T]
}

func slotOf[T any](registry *options.Registry[T], inKeys func(*Policies) *options.Choice[T], inArm func(*Arm) **options.Choice[T]) typedSlot {
	return slotFor[T]{registry, inKeys, inArm}
}

func untyped[T any](c options.Choice[T]) Policy {
	return Policy{Name: c.Name, Config: c.Config, Label: c.Label}
}

func (slotFor[T]) typed(p Policy) options.Choice[T] {
	config, _ := p.Config.(T)
	return options.Choice[T]{Name: p.Name, Config: config, Label: p.Label}
}

func (s slotFor[T]) parse(text string, defined []options.Definition) (Policy, error) {
	choice, err := s.Parse(text, defined...)
	return untyped(choice), err
}

func (s slotFor[T]) own(keys *Policies) Policy { return untyped(*s.inKeys(keys)) }

func (s slotFor[T]) given(arm *Arm) (Policy, bool) {
	if choice := *s.inArm(arm); choice != nil {
		return untyped(*choice), true
	}
	return Policy{}, false
}

func (s slotFor[T]) put(arm *Arm, p Policy) { *s.inArm(arm) = new(s.typed(p)) }

func (s slotFor[T]) spell(p Policy) string { return s.typed(p).String() }

// partKeys is the keys of a policy's part of a bundle.
type partKeys[T any] struct {
	Policy options.Choice[T] `yaml:"policy" required:"true"`
}

func (s slotFor[T]) encode(p Policy) []byte { return options.Encode(&partKeys[T]{s.typed(p)}) }

func (slotFor[T]) decode(part *traces.Part, source, folder string) (Policy, error) {
	var keys partKeys[T]
	_, err := unpack(part, source, folder, &keys)
	return untyped(keys.Policy), err
}
