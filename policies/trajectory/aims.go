package trajectory

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim/units"
)

// Aims holds the options that follow and plan share.
type Aims struct {
	Objective  string       `yaml:"objective" default:"throughput" enum:"throughput,fair,max-min" doc:"What it raises: the mean of the drones' rates, their geometric mean, or the least of them."`
	Coverage   float64      `yaml:"coverage" default:"20" min:"0" max:"1000" doc:"What it costs to leave a drone without a route, in b/s/Hz."`
	Separation units.Metres `yaml:"separation" default:"6m" above:"0m" max:"1000m" doc:"The distance that it keeps from other fliers, to which it adds twice the error of their reports."`
	Turn       bool         `yaml:"turn" default:"true" doc:"Whether it turns gimbals to the drones that need them, in place of the scenario's facing."`
	Speed      *units.Speed `yaml:"speed" above:"0m/s" max:"100m/s" doc:"The fastest level flight that it asks for; the airframe's limit if omitted."`
}

// mean returns the objective, which is one of the generalised means of the drones' rates.
func (a *Aims) mean(rates []float64) (mean float64) {
	const least = 1e-3 // b/s/Hz, so that a drone that nothing can serve doesn't hide all the others
	n := float64(len(rates))
	switch a.Objective {
	case "fair":
		for _, rate := range rates {
			mean += math.Log(rate + least)
		}
		return math.Exp(mean / n)
	case "max-min":
		const order = -8 // near to the least, but smooth where two drones tie
		for _, rate := range rates {
			if rate > 0 {
				mean += math.Pow(rate+least, order)
			}
		}
		if mean == 0 {
			return 0
		}
		return math.Pow(mean/n, 1.0/order)
	}
	for _, rate := range rates {
		mean += rate
	}
	return mean / n
}
