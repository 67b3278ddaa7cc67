package soundings

import (
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/scenarios"
)

func TestLongFramesChangeNoSounding(t *testing.T) {
	scenario, err := scenarios.Load("hybrid", scenarios.Changes{Set: []string{"duration=500ms"}})
	if err != nil {
		t.Fatal(err)
	}
	plain, plainErr := recordRun(t.Context(), scenario, FirstSeed(1))
	quick, err := Record(t.Context(), scenario, FirstSeed(1), 1, 1)
	if err != nil || plainErr != nil {
		t.Fatal(err, plainErr)
	}
	if !slices.EqualFunc(plain, quick, func(a, b dlmdc.Example) bool { return slices.Equal(a.Sounding.Channel, b.Sounding.Channel) }) {
		t.Errorf("the %d soundings differ from the %d in the scenario's own frames", len(quick), len(plain))
	}
}
