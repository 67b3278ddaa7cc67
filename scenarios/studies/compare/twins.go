package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
)

// Twin holds a learned policy against the same policy with network=false.
type Twin struct {
	Arm  int `json:"arm"` // from 0
	Twin int `json:"twin"`
	// Differences has the learned policy less its twin for each metric that is ranked, with the ranking's correction.
	Differences map[string]Difference `json:"differences"`
}

// ofNetwork matches the options in which a learned policy may differ from its twin.
var ofNetwork = regexp.MustCompile(`,(model|network)=("[^"]*"|'[^']*'|[^,]*)`)

// keysOf returns a policy's name and options, but for its model, as they are and as its twin has them.
// The two are the same for a policy that has no twin, or is one.
func keysOf(policy scenarios.Policy) (own, twin string) {
	const off = ",network=false"
	if _, err := policy.Slot().Parse(policy.Name + ":" + off[1:]); err != nil {
		return policy.String(), policy.String()
	}
	policy.Label = ""
	keys := strings.Replace(policy.String(), ":", ",", 1)
	own = ofNetwork.ReplaceAllString(keys, "")
	if strings.Contains(keys, off) {
		return own + off, own + off
	}
	return own, own + off
}

// slotKeys is the keys of an arm's policies.
type slotKeys [len(scenarios.Slots)]string

// twinsOf returns an arm's keys, and those of its twin in each slot that has a learned policy.
func twinsOf(scenario *scenarios.Scenario, arm scenarios.Arm) (own slotKeys, twins []slotKeys) {
	var ofTwins slotKeys
	for i, slot := range scenarios.Slots {
		if policy, used := scenario.Complete(arm).Policy(slot); used {
			own[i], ofTwins[i] = keysOf(policy)
		}
	}
	for i := range own {
		if twin := own; ofTwins[i] != own[i] {
			twin[i] = ofTwins[i]
			twins = append(twins, twin)
		}
	}
	return own, twins
}

// holdAgainstTwins gives each learned policy's differences from its twin, or notes that no arm is that.
func (c *comparison) holdAgainstTwins() {
	_, names := c.Names()
	keys, twins := make([]slotKeys, len(names)), make([][]slotKeys, len(names))
	for i, arm := range c.settings.Arms {
		keys[i], twins[i] = twinsOf(c.scenario, arm)
	}
	for arm, name := range names {
		for _, wanted := range twins[arm] {
			twin := slices.Index(keys, wanted)
			if twin < 0 {
				c.Notes = append(c.Notes, name+" is shown without its twin. To see what its network adds, fly it with network=false too.")
				continue
			}
			pair, parts := Twin{arm, twin, map[string]Difference{}}, []string{}
			for i, ranking := range c.Rankings {
				d, column := ranking.less(arm, twin), c.Columns[i]
				pair.Differences[ranking.Metric] = d
				parts = append(parts, fmt.Sprintf("%s %s (%s)", column.Phrase, strings.TrimSpace(strings.TrimPrefix(d.Text(column.Scale), "*")+" "+column.Unit), d.Verdict))
			}
			c.Twins = append(c.Twins, pair)
			c.Verdict = append(c.Verdict, fmt.Sprintf("%s less its twin %s: %s.", name, names[twin], strings.Join(parts, "; ")))
		}
	}
}
