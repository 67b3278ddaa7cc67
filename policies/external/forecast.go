package external

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// flightQuestions are those that only a trajectory policy may ask.
type flightQuestions struct {
	Forecasts []forecast `json:"forecasts"`
	Powers    []struct {
		Flier    int       `json:"flier"`
		Velocity []float64 `json:"velocity"`
	} `json:"powers"`
	SNRs []float64 `json:"efficiencies"`
}

type forecast struct {
	Place []struct {
		Flier    int       `json:"flier"`
		Position []float64 `json:"position"`
		Facing   []float64 `json:"facing"`
	} `json:"place"`
	Links []budgetCase `json:"links"`
}

type flightReplies struct {
	Forecasts    [][]prospect `json:"forecasts,omitzero"`
	Powers       []float64    `json:"powers_w,omitzero"`
	Efficiencies []float64    `json:"efficiencies,omitzero"`
}

// prospect is the forecast of one link.
type prospect struct {
	SNR        *float64    `json:"snr_db"`
	Efficiency float64     `json:"efficiency"`
	Clearance  float64     `json:"clearance_m"`
	Nodes      []geo.Point `json:"nodes"`
}

func (q *flightQuestions) replyFrom(site *policies.FlightSite, r *flightReplies) error {
	if site == nil && (q.Forecasts != nil || q.Powers != nil || q.SNRs != nil) {
		return errors.New("asked for forecasts, powers or efficiencies, which only a trajectory policy may")
	}
	for i := range q.Forecasts {
		prospects, err := q.Forecasts[i].of(site)
		if err != nil {
			return err
		}
		r.Forecasts = append(r.Forecasts, prospects)
	}
	for _, asked := range q.Powers {
		velocity, err := vectorOf("asked about the velocity", asked.Velocity)
		if err := errors.Join(err, checkFlier(site, asked.Flier)); err != nil {
			return err
		}
		r.Powers = append(r.Powers, site.Fliers[asked.Flier].Power(velocity))
	}
	for _, snr := range q.SNRs {
		if snr > highestSNR {
			return fmt.Errorf("asked for the efficiency at %v dB; give at most %d", snr, highestSNR)
		}
		r.Efficiencies = append(r.Efficiencies, site.Efficiency(units.DB(snr)))
	}
	return nil
}

const (
	highestSNR     = 300 // dB
	clearanceLimit = 10  // metres
)

func checkFlier(site *policies.FlightSite, flier int) error {
	if flier < 0 || flier >= len(site.Fliers) {
		return fmt.Errorf("asked about flier %d, and there are fliers 0 to %d", flier, len(site.Fliers)-1)
	}
	return nil
}

func (f *forecast) of(site *policies.FlightSite) ([]prospect, error) {
	for _, placed := range f.Place {
		position, positionErr := positionOf(placed.Position)
		facing, facingErr := optionalVector("asked about the facing", placed.Facing)
		if err := errors.Join(checkFlier(site, placed.Flier), positionErr, facingErr); err != nil {
			return nil, err
		}
		site.Forecast.Place(placed.Flier, position, facing)
	}
	prospects := make([]prospect, len(f.Links))
	var way []r3.Vec
	for i, asked := range f.Links {
		position, err := asked.check(&site.Site)
		if err != nil {
			return nil, err
		}
		p, snr := &prospects[i], site.Forecast.Budget(asked.Route, asked.Drone, position)
		p.SNR, p.Efficiency, p.Clearance = finite(snr), site.Efficiency(snr), clearanceLimit
		way = append(site.Forecast.Nodes(way[:0], asked.Route), position)
		for hop, node := range way[:len(way)-1] {
			p.Nodes, p.Clearance = append(p.Nodes, pointOf(node)), min(p.Clearance, site.City.NewSight().Clearance(node, way[hop+1], clearanceLimit))
		}
	}
	return prospects, nil
}
