package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// slotFlags is the policies that a command line gives for each slot.
type slotFlags [len(scenarios.Slots)][]string

// addTo adds a flag for each slot. In usage, %s stands for what the slot holds.
func (f *slotFlags) addTo(command *cobra.Command, usage string) {
	for i, slot := range scenarios.Slots {
		command.Flags().StringArrayVar(&f[i], slot.Name, nil, fmt.Sprintf(usage, slot.Name+" `POLICY`"))
	}
}

// most returns the greatest number of policies that any slot was given.
func (f *slotFlags) most() (most int) {
	for _, texts := range f {
		most = max(most, len(texts))
	}
	return most
}

// arms returns every combination of the policies, with the last slot changing fastest. A slot with none keeps the scenario's.
func (f *slotFlags) arms(defined []options.Definition) ([]scenarios.Arm, error) {
	arms := []scenarios.Arm{{}}
	var faults []error
	for i, slot := range scenarios.Slots {
		if len(f[i]) == 0 {
			continue
		}
		if len(arms)*len(f[i]) > scenarios.MaxRuns {
			return nil, badInput("the policies make more combinations than the limit of %d runs; give fewer", scenarios.MaxRuns)
		}
		chosen := make([]scenarios.Policy, len(f[i]))
		for j, text := range f[i] {
			var err error
			if chosen[j], err = slot.Parse(text, defined...); err != nil {
				faults = append(faults, fmt.Errorf("--%s: %w", slot.Name, err))
			}
		}
		var combined []scenarios.Arm
		for _, arm := range arms {
			for _, policy := range chosen {
				combined = append(combined, arm.With(policy))
			}
		}
		arms = combined
	}
	return arms, errors.Join(faults...)
}

// checkDefinition refuses the last of some definitions if it fits no slot. Where
// a slot knows the name that it builds on, the fault is that slot's.
func checkDefinition(defined []options.Definition) error {
	last := defined[len(defined)-1]
	var faults, ofKnown []error
	for _, slot := range scenarios.Slots {
		_, err := slot.Parse(last.Name, defined...)
		if err == nil {
			return nil
		}
		if faults = append(faults, err); slices.Contains(slot.Names(), last.Base) {
			ofKnown = append(ofKnown, err)
		}
	}
	if ofKnown != nil {
		return ofKnown[0]
	}
	return errors.Join(faults...)
}
