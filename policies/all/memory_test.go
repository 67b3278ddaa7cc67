package all_test

import (
	"testing"

	"github.com/skybeam-sim/skybeam/policies/policytest"
)

func TestAMemoryOfTheSiteIsValidAndDeterministic(t *testing.T) {
	policytest.Link(t, "gru:memory=true")
}

func TestAMemoryOfTheSiteCutsOutageWithNoMap(t *testing.T) {
	unmapped := []string{"radio.diffraction=false", "control.map=none"}
	twin, gru := fly(t, "gru:network=false", 2, unmapped...), fly(t, "gru", 2, unmapped...)
	if gru.blocked > twin.blocked/2 || gru.outage >= twin.outage || gru.throughput < 0.998*twin.throughput {
		t.Errorf("gru has %+v, and its twin %+v", gru, twin)
	}
}

func TestAMemoryIsIdleWhereItHasNothingToLearn(t *testing.T) {
	for name, set := range map[string][]string{
		"no shadows":               {"city.buildings=[]"},
		"a station that is flying": {"surfaces=[]", "stations.bs.mobility={model: path, points: [[0, -20, 6], [0, 20, 6]], speed: 5m/s}"},
	} {
		set = append(set, "radio.diffraction=false", "control.map=none", "control.latency=0s", "duration=4s")
		if with, without := fly(t, "gru:network=false,memory=true", 1, set...), fly(t, "gru:network=false", 1, set...); with != without {
			t.Errorf("%s: the twin has %+v with a memory, and %+v without", name, with, without)
		}
	}
}
