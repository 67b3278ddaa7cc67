package traffic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

// Flows is the keys of a terminal's traffic.
type Flows = options.Choices[Config]

// FlowKeys holds the keys that all models share.
type FlowKeys struct {
	Name      string   `yaml:"name" doc:"Of the flow, in results and for --set; its model's if omitted."`
	Direction string   `yaml:"direction" enum:"downlink,uplink" doc:"Which way its data goes. If omitted, commands go down and all else goes as radio.direction says."`
	Priority  *int     `yaml:"priority" min:"1" max:"16" doc:"Among its terminal's flows: 1 is served first, and equals share the airtime. If omitted, it is 1 for command, 2 for video and constant, and 3 for tcp and full-buffer."`
	Start     sim.Time `yaml:"start" default:"0s" min:"0s" max:"1000h" doc:"When it begins to send."`
}

func (k *FlowKeys) keys() *FlowKeys { return k }

const (
	downlink = "downlink"
	uplink   = "uplink"
	maxFlows = 16
)

// A count in the pattern would take milliseconds to compile, at every start.
var flowName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)

// Check objects to flows that can't go together, under their key.
func Check(flows Flows, key string, object options.Objector) {
	if len(flows) > maxFlows {
		object(key, "%d flows are past the limit of %d for a terminal; join some", len(flows), maxFlows)
		return
	}
	taken := map[string]bool{}
	for i, choice := range flows {
		keys, at := choice.Config.keys(), keyOf(flows, i, key)
		switch name := nameOf(choice); {
		case !flowName.MatchString(name) || utf8.RuneCountInString(name) > 64:
			object(at+".name", "%q can't name a flow; use up to 64 letters, digits, dashes and underscores, with a letter first", name)
		case taken[name]:
			object(at+".name", "two flows are called %q; give each a name of its own", name)
		case len(flows) == 1 && keys.Priority != nil:
			object(at+".priority", "has no effect, as it ranks the flows of one terminal and this has no other; remove it")
		case slices.ContainsFunc(flows, func(other options.Choice[Config]) bool { return starves(other.Config, choice.Config) }):
			object(at+".priority", "it would never be served, as a full buffer goes before it; give that one a higher number, or both the same")
		default:
			taken[name] = true
		}
	}
}

func priorityOf(c Config) int { return options.Or(c.keys().Priority, c.traits().priority) }

func starves(first, second Config) bool {
	_, isFull := first.(*FullBuffer)
	return isFull && priorityOf(first) < priorityOf(second) && first.keys().Start <= second.keys().Start
}

// CheckStarts objects to flows that a run ends before.
func CheckStarts(flows Flows, duration sim.Time, key string, object options.Objector) {
	for i, choice := range flows {
		if start := choice.Config.keys().Start; start >= duration {
			object(keyOf(flows, i, key)+".start", "at %v it would never begin, as the run lasts %v; start it sooner, or run for longer", start, duration)
		}
	}
}

func keyOf(flows Flows, i int, key string) string {
	if len(flows) == 1 {
		return key
	}
	return fmt.Sprintf("%s[%d]", key, i)
}

func nameOf(choice options.Choice[Config]) string {
	return cmp.Or(choice.Config.keys().Name, choice.Name)
}

func directionOf(isUplink bool) string {
	if isUplink {
		return uplink
	}
	return downlink
}

func describe(choice options.Choice[Config], radioUplink bool) traces.Flow {
	traits := choice.Config.traits()
	return traces.Flow{
		Name: nameOf(choice), Model: choice.Name, Deadline: traits.deadline,
		Direction: cmp.Or(choice.Config.keys().Direction, traits.direction, directionOf(radioUplink)),
	}
}

// Describe returns a terminal's flows as its records name them. It is nil for one plain model: a
// fluid that goes the radio's way from the start, with no name and no deadline, which samples describe in full.
func Describe(flows Flows, radioUplink bool) (described []traces.Flow) {
	for _, choice := range flows {
		described = append(described, describe(choice, radioUplink))
	}
	if first, keys := described[0], flows[0].Config.keys(); len(flows) == 1 && keys.Name == "" && keys.Start == 0 &&
		first.Direction == directionOf(radioUplink) && first.Deadline == 0 && first.Model != traces.TCPFlow {
		return nil
	}
	return described
}

// NewBearer returns the bearer of a terminal's flows, which is a [Mix] if [Describe] lists them.
func NewBearer(flows Flows, seed uint64, terminal string, radioUplink bool) Bearer {
	m := &Mix{radioUplink: radioUplink}
	for _, choice := range flows {
		described, keys, stream := describe(choice, radioUplink), choice.Config.keys(), "traffic/"+terminal
		if described.Name != traces.VideoFlow { // a video keeps its frames when other flows join it
			stream += "/" + described.Name
		}
		f := &flow{
			mix: m, uplink: described.Direction == uplink, deadline: described.Deadline, start: keys.Start,
			priority: priorityOf(choice.Config), waitingSince: sim.Never,
		}
		f.source = choice.Config.open(f, seed, stream)
		m.add(f)
	}
	if Describe(flows, radioUplink) != nil {
		return m
	}
	if sole, isQueued := m.flows[0].source.(*queued); isQueued {
		return sole.Queue
	}
	return saturated{}
}

// Queues returns those of a bearer's queues whose sources don't depend on how they are served.
func Queues(b Bearer) (queues []*Queue) {
	switch b := b.(type) {
	case *Queue:
		return append(queues, b)
	case *Mix:
		for _, f := range b.flows {
			if source, isQueued := f.source.(*queued); isQueued && f.start == 0 {
				queues = append(queues, source.Queue)
			}
		}
	}
	return queues
}
