package traffic

import (
	"math"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

const ms = sim.Millisecond

// bench serves some flows over a link of a chosen rate, on a downlink radio.
type bench struct {
	*Mix
	total Flow
	sent  float64
}

func flowsOf(t rapid.TB, models ...string) (flows Flows) {
	for _, model := range models {
		choice, err := Models.Parse(model)
		if err != nil {
			t.Fatal(err)
		}
		flows = append(flows, choice)
	}
	return flows
}

func newBench(t rapid.TB, models ...string) *bench {
	return &bench{Mix: NewBearer(flowsOf(t, models...), 1, "drone", false).(*Mix)}
}

// serve covers a span in one stretch; a rate of 0 is an outage.
func (b *bench) serve(span sim.Time, rate float64) {
	b.Connect(rate > 0)
	b.sent += b.Serve(b.now, b.now+span, rate*span.Seconds(), &b.total, nil)
}

// measure returns what becomes of the first flow over a span.
func (b *bench) measure(span sim.Time, rate float64) traces.Traffic {
	b.Take(0)
	b.serve(span, rate)
	return b.Take(0)
}

func (b *bench) connection() *connection { return b.flows[0].source.(*connection) }

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want) }
