package traces

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// Metrics holds a value for each entry of [Definitions]. NaN stands for a
// figure that doesn't apply, and is null in JSON.
type Metrics []float64

// Get returns the metric of that name, and whether it applies. It panics if there is no such metric.
func (m Metrics) Get(name string) (value float64, applies bool) {
	value = m[IndexOf(name)]
	return value, !math.IsNaN(value)
}

// IndexOf returns a metric's place in [Definitions]. It panics if there is no such metric.
func IndexOf(name string) int {
	index := slices.IndexFunc(Definitions, func(d Definition) bool { return d.Name == name })
	if index < 0 {
		panic(fmt.Sprintf("traces: no metric %q", name))
	}
	return index
}

// MarshalJSON writes an object in the order of [Definitions].
func (m Metrics) MarshalJSON() ([]byte, error) {
	return MarshalByMetric(func(i int) Figure { return Figure(m[i]) })
}

// Figure is a number that is null in JSON where it is NaN.
type Figure float64

// MarshalJSON implements [json.Marshaler].
func (f Figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// MarshalByMetric writes a JSON object with a member for each of [Definitions], in their order.
func MarshalByMetric[T any](member func(index int) T) ([]byte, error) {
	return marshalNamed(Names(), member)
}

func marshalNamed[T any](names []string, member func(index int) T) ([]byte, error) {
	members := make([][]byte, len(names))
	for i, name := range names {
		value, err := json.Marshal(member(i))
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", name, value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// Definition describes one metric.
type Definition struct {
	Name, Meaning string
	Min, Max      float64 // of the values that it can take
	// LongTailed marks a metric that one rare event in a run can multiply, which confidence intervals must allow for.
	LongTailed bool
	ofFlight   bool // it covers the stations and surfaces that fly too
	combine    func(tallies []tally) float64
	parts      func(tallies []tally) Ratio // nil unless runs are pooled
}

// define returns a metric that can take any value from 0 up.
func define(name, meaning string, combine func(tallies []tally) float64) Definition {
	return Definition{Name: name, Meaning: meaning, Max: math.Inf(1), combine: combine}
}

func (d Definition) within(lowest, highest float64) Definition {
	d.Min, d.Max = lowest, highest
	return d
}

func (d Definition) longTailed() Definition {
	d.LongTailed = true
	return d
}

func (d Definition) flown() Definition {
	d.ofFlight = true
	return d
}

// measure returns the metrics of some terminals, and of those with the nodes that fly.
func measure(tallies, aloft []tally) Metrics {
	metrics := make(Metrics, len(Definitions))
	for i, definition := range Definitions {
		if definition.ofFlight {
			metrics[i] = definition.combine(aloft)
		} else {
			metrics[i] = definition.combine(tallies)
		}
	}
	return metrics
}

// perDrone is one drone's figure, or NaN.
type perDrone func(*tally) float64

// applying sums a figure over the drones to which it applies, and counts them.
func (figure perDrone) applying(tallies []tally) (sum, count float64) {
	for i := range tallies {
		if value := figure(&tallies[i]); !math.IsNaN(value) {
			sum += value
			count++
		}
	}
	return sum, count
}

func mean(name, meaning string, figure perDrone) Definition {
	return define(name, meaning, func(tallies []tally) float64 {
		return ratio(figure.applying(tallies))
	})
}

func total(name, meaning string, figure perDrone) Definition {
	return define(name, meaning, func(tallies []tally) float64 {
		sum, count := figure.applying(tallies)
		return given(count > 0, sum)
	})
}

func least(name, meaning string, figure perDrone) Definition {
	return define(name, meaning, func(tallies []tally) float64 {
		lowest := math.NaN()
		for i := range tallies {
			if value := figure(&tallies[i]); value < lowest || math.IsNaN(lowest) {
				lowest = value
			}
		}
		return lowest
	})
}

func ratio(numerator, denominator float64) float64 {
	if denominator == 0 {
		return math.NaN()
	}
	return numerator / denominator
}

// Names returns the names of [Definitions].
func Names() []string {
	names := make([]string, len(Definitions))
	for i, definition := range Definitions {
		names[i] = definition.Name
	}
	return names
}
