package scenarios

import (
	"errors"
	"slices"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Labels names the policies of a run.
type Labels = traces.Labels

// Complete returns the policies that an arm comes to in this scenario: one in each slot that it uses, and none in the others.
// It has no scheduler if the stations keep their own.
func (s *Scenario) Complete(arm Arm) (complete Arm) {
	for _, slot := range Slots {
		policy, given := arm.Policy(slot)
		if !given {
			policy = s.Policies.policy(slot)
		}
		if policy.Config != nil && slot.isUsedBy(&s.Plan) {
			complete = complete.With(policy)
		}
	}
	return complete
}

// Labels names the scenario's own policies, as the summary of a run would.
func (s *Scenario) Labels() Labels { return s.labelsOf(s.Complete(Arm{})) }

func (s *Scenario) labelsOf(complete Arm) Labels {
	var cells [len(Slots)]string
	for i, slot := range Slots {
		if policy, used := complete.Policy(slot); used {
			cells[i] = labelOf(policy)
		} else if slot == SchedulerSlot {
			cells[i] = s.ownSchedulersLabel(complete)
		}
	}
	return traces.LabelsOf(cells)
}

// wasted returns a slot that an arm fills to no effect, or nil.
func (s *Scenario) wasted(arm Arm) *Slot {
	for _, policy := range arm.Policies() {
		if !policy.slot.isUsedBy(&s.Plan) && !policy.isPassive() {
			return policy.slot
		}
	}
	return nil
}

func (p Policy) isPassive() bool { return p.slot.passive != "" && p.Name == p.slot.passive }

// CheckSet refuses a --set of a policy that none of some arms would fly, as it would be dropped in silence,
// and a key that only another policy would use.
func (s *Scenario) CheckSet(arms []Arm) error {
	faults := s.checkBoosts(arms)
	for _, slot := range Slots {
		keeps := func(arm Arm) bool {
			_, replaces := arm.Policy(slot)
			return !replaces
		}
		if argument := s.SetOf(slot); argument != "" && len(arms) > 0 && !slices.ContainsFunc(arms, keeps) {
			faults = append(faults, options.Faultf(argument, 0,
				"would have no effect, as --%s or the compare list takes the place of policies.%[1]s; give the options with the policy, as in --%[1]s NAME:key=value", slot.Name))
		}
	}
	keepsOwn := func(arm Arm) bool { return s.Complete(arm).Scheduler == nil }
	if argument := s.ownSchedulerSet(); argument != "" && len(arms) > 0 && !slices.ContainsFunc(arms, keepsOwn) {
		faults = append(faults, options.Faultf(argument, 0,
			"would have no effect, as --scheduler, policies.scheduler or the compare list takes the place of every station's scheduler; remove one of the two"))
	}
	return errors.Join(faults...)
}

// SetOf returns the --set that gave the policy of a slot, or one of its options. It is empty if none did.
func (s *Scenario) SetOf(slot *Slot) string { return s.SetBy(slot.Key()) }

// SetBy returns the --set that gave a key, or one below it. It is empty if none did.
func (s *Scenario) SetBy(key string) string {
	if s.document == nil {
		return ""
	}
	return s.document.SetBy(key)
}

// Asks reports whether the study asks for a policy in a slot, so that some run must use that slot.
// A file's precoder may lie unused, as the first release allowed.
func (s *Study) Asks(slot *Slot) bool {
	if policy := s.base.Policies.policy(slot); slot.passive != "" {
		return policy.Config != nil && !policy.isPassive()
	}
	return s.document.SetBy(slot.Key()) != ""
}

// checkAsked refuses a scenario that has no use for a policy that its study asks for.
func (s *Study) checkAsked(scenario *Scenario) error {
	for _, slot := range Slots {
		if !s.Asks(slot) || slot.isUsedBy(&scenario.Plan) {
			continue
		}
		if argument := scenario.SetOf(slot); argument != "" {
			return options.Faultf(argument, 0, "%s", slot.Unused)
		}
		return s.document.Faultf(slot.Key(), "%s", slot.Unused)
	}
	return nil
}
