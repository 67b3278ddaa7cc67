package coverage_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/coverage"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
)

func TestTablesHoldTheBudgetOfEachCell(t *testing.T) {
	scenario := downtown(t, "city.origin={lat: -33.9, lon: 151.2}")
	scenario.Plan.Stations[0].Name = `=1+1,"`
	m, _ := mapOf(t, scenario, coverage.Settings{Height: new(50.0), Area: &ground.Extent{West: 0, South: 8, East: 120, North: 12}})
	table, errCSV := m.CSV()
	rows, errRead := csv.NewReader(bytes.NewReader(table)).ReadAll()
	text, errJSON := m.GeoJSON()
	var collection struct {
		Features []struct {
			Geometry   struct{ Coordinates json.RawMessage }
			Properties struct {
				Route string
				SNR   float64 `json:"snr_db"`
			}
		}
	}
	if err := json.Unmarshal(text, &collection); err != nil || errCSV != nil || errRead != nil || errJSON != nil {
		t.Fatal(err, errCSV, errRead, errJSON)
	}
	cells := collection.Features[2:]
	if len(rows) != 1+120*4 || len(cells) != (120-12)*4 { // a tower takes 12 m
		t.Fatalf("there are %d rows and %d cells", len(rows), len(cells))
	}
	for _, row := range rows[1:] {
		if row[5] == "true" {
			continue
		}
		number := func(column int) float64 { value, _ := strconv.ParseFloat(row[column], 64); return value }
		var ring [][][2]float64
		cell := cells[0]
		if cells = cells[1:]; json.Unmarshal(cell.Geometry.Coordinates, &ring) != nil {
			t.Fatal(string(cell.Geometry.Coordinates))
		}
		x, y := scenario.Origin.Local(number(3), number(4))
		east, north := scenario.Origin.Local(ring[0][2][1], ring[0][2][0])
		if math.Hypot(x-number(0), y-number(1)) > 0.002 || math.Hypot(east-x-0.5, north-y-0.5) > 0.004 {
			t.Fatalf("%v lies at %g, %g, with a corner at %g, %g", row, x, y, east, north)
		}
		budgets := scenario.Plan.Budgets(1, r3.Vec{X: number(0), Y: number(1), Z: 50})
		if want := float64(max(budgets[0].SNR, budgets[1].SNR)); row[6] != "" &&
			(math.Abs(number(7)-want) > 0.006 || cell.Properties.SNR != number(7) || row[6] != "'"+cell.Properties.Route) {
			t.Fatalf("%v and %+v, want %g dB", row, cell.Properties, want)
		}
	}
}

func TestARelayCoversNothingWithoutItsBackhaul(t *testing.T) {
	for power, covers := range map[string]bool{"20dBm": true, "-60dBm": false} {
		scenario, err := scenarios.Load("rescue", scenarios.Changes{Set: []string{"stations.bs.power=" + power}})
		if err != nil {
			t.Fatal(err)
		}
		m, svg := mapOf(t, scenario, coverage.Settings{})
		if (m.Routes[len(m.Routes)-1].Best > 0.5) != covers || !bytes.Contains(svg, []byte("dots show flights")) {
			t.Errorf("at %s: %+v", power, m.Routes)
		}
	}
}
