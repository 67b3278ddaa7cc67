package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/coverage"
	"github.com/skybeam-sim/skybeam/scenarios/studies/place"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

type placementData struct {
	Extent     ground.Extent `json:"extent"`
	Height     float64       `json:"height"` // the terminals' usual one, which sorts the buildings
	Buildings  ground.Prisms `json:"buildings"`
	Airspace   [2]geo.Point  `json:"airspace"`
	Layouts    []layout      `json:"layouts"`
	Chosen     int           `json:"chosen"`
	Candidates []candidate   `json:"candidates"`
	// Reported and Tried are tables of the layouts and of the candidates, with their headers.
	Reported [][]string `json:"reported"`
	Tried    [][]string `json:"tried"`
}

type layout struct {
	Name   string           `json:"name"`
	Radios []body           `json:"radios"`
	Slices []coverage.Slice `json:"slices"`
}

type candidate struct {
	Name   string       `json:"name"`
	Layout int          `json:"layout"` // -1 unless it is one of those reported
	Nodes  []place.Node `json:"nodes"`
}

// OfPlacement returns the page of a search: the places that it flew, and what each reported layout leaves uncovered.
func OfPlacement(ctx context.Context, result *place.Result) (*Page, error) {
	placed := result.Layouts[result.Chosen].Scenario()
	airspace := placed.Plan.World().Airspace()
	low, high := airspace.Min, airspace.Max
	p := &placementData{
		Extent: ground.Nowhere().With(low.X, low.Y).With(high.X, high.Y), Height: math.Round(airspace.Center().Z), Chosen: result.Chosen,
		Airspace: [2]geo.Point{{low.X, low.Y, low.Z}, {high.X, high.Y, high.Z}},
	}
	for _, reported := range result.Layouts {
		maps, err := coverage.Slices(ctx, reported.Scenario())
		if err != nil {
			return nil, err
		}
		l := layout{reported.Name, radiosOf(reported.Scenario()), append([]coverage.Slice{}, maps...)}
		for _, radio := range l.Radios {
			p.Extent = including(p.Extent, radio.Path)
		}
		p.Layouts = append(p.Layouts, l)
	}
	for i, tried := range result.Shortlist {
		c := candidate{fmt.Sprint("candidate ", i), tried.Reported, tried.Nodes}
		if c.Layout >= 0 {
			c.Name = result.Layouts[c.Layout].Name
		}
		for _, n := range c.Nodes {
			p.Extent = p.Extent.With(n.Position[0], n.Position[1])
		}
		p.Candidates = append(p.Candidates, c)
	}
	p.Extent = p.Extent.Framed()
	p.Buildings = ground.NewPrisms(placed.Plan.City, p.Extent, p.Height, nil)
	p.tabulate(result)
	return &Page{text{
		Title: result.Scenario, Caveats: result.Caveats, Verdict: result.Findings(),
		Subtitle: fmt.Sprintf("A search for places: %s, link %s, %s of %v that the search didn't see",
			placed.Terminals(), result.Link, numeral.Count(len(result.Seeds), "seed"), placed.Duration),
	}, data{Placement: p}}, nil
}

func (p *placementData) tabulate(result *place.Result) {
	titleOf := func(c compare.Column) string {
		if c.Unit == "" {
			return c.Title
		}
		return fmt.Sprintf("%s (%s)", c.Title, c.Unit)
	}
	covered := func(l place.Layout) string { return fmt.Sprintf("%.2f", 100*l.Covered) }
	const coveredTitle = "covered (% of time)"
	columns := result.Columns()
	header := []string{"layout"}
	for _, c := range columns {
		header = append(header, titleOf(c))
	}
	p.Reported = [][]string{append(header, coveredTitle)}
	var differences [][]string
	for i, l := range result.Layouts {
		means, less := []string{l.Name}, []string{l.Name + " less start"}
		for _, c := range columns {
			estimate := l.Metrics.Get(c.Metric)
			if means = append(means, estimate.Text(c.Scale)); i > 0 {
				less = append(less, estimate.Difference.Text(c.Scale))
			}
		}
		p.Reported, differences = append(p.Reported, append(means, covered(l.Layout))), append(differences, append(less, ""))
	}
	p.Reported = slices.Concat(p.Reported, differences[1:])

	objective, outage := columns[0], compare.ColumnsOf("outage_fraction")[0]
	p.Tried = [][]string{{"layout", "seeds", titleOf(objective), titleOf(outage), coveredTitle}}
	for _, n := range result.Shortlist[0].Nodes {
		p.Tried[0] = append(p.Tried[0], n.Name+" (m)")
	}
	for i, tried := range result.Shortlist {
		row := []string{
			p.Candidates[i].Name, fmt.Sprint(tried.Seeds),
			written(float64(tried.Objective)*objective.Scale, 4), written(float64(tried.Outage)*outage.Scale, 3), covered(tried.Layout),
		}
		for _, n := range tried.Nodes {
			row = append(row, fmt.Sprintf("[%.6g, %.6g, %.6g], %s", n.Position[0], n.Position[1], n.Position[2], cmp.Or(string(n.On), "as given")))
		}
		p.Tried = append(p.Tried, row)
	}
}
