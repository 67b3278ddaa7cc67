package coverage

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/skybeam-sim/skybeam/internal/table"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// CSVHeader is the first line of [Map.CSV].
const CSVHeader = "x_m,y_m,z_m,lat,lon,indoors,route,snr_db,usable_routes\n"

func decimal(value float64, decimals int) string {
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// CSV returns a row for the centre of each cell that the shares count, from the south-west.
// Latitude and longitude are empty without an origin, and route and SNR where no route will do.
func (m *Map) CSV() ([]byte, error) {
	text := bytes.NewBufferString(CSVHeader)
	writer := csv.NewWriter(text)
	for i, c := range m.counted.cells {
		x, y := m.counted.Centre(i%m.counted.Columns, i/m.counted.Columns)
		var latitude, longitude, route, snr string
		if origin := m.scenario.Origin; origin != nil {
			lat, lon := origin.LatLon(x, y)
			latitude, longitude = decimal(lat, 8), decimal(lon, 8)
		}
		if c.route >= 0 {
			route, snr = table.Inert(m.Routes[c.route].Route), decimal(c.snr, 2)
		}
		row := []string{decimal(x, 3), decimal(y, 3), decimal(m.Height, 3), latitude, longitude, strconv.FormatBool(c.route == indoors), route, snr, strconv.Itoa(c.usable)}
		if err := writer.Write(row); err != nil {
			return nil, err
		}
	}
	writer.Flush()
	return text.Bytes(), writer.Error()
}

// ErrNoOrigin is why a scenario in metres alone has no map in GeoJSON.
var ErrNoOrigin = options.Faultf("", 0, "GeoJSON has latitudes and longitudes, and nothing ties this scenario to the Earth; "+
	"add --set 'city.origin={lat: 52.52, lon: 13.40}', or write a .csv")

// GeoJSON returns those cells of [Map.CSV] that are outdoors as polygons, and the stations and surfaces as points (RFC 7946).
func (m *Map) GeoJSON() ([]byte, error) {
	origin, grid := m.scenario.Origin, m.counted.Grid
	if origin == nil {
		return nil, ErrNoOrigin
	}
	position := func(x, y float64) string {
		lat, lon := origin.LatLon(x, y)
		return "[" + decimal(lon, 8) + "," + decimal(lat, 8) + "]"
	}
	quoted := func(name string) []byte {
		text, _ := json.Marshal(name) // a string always has a form
		return text
	}
	text := bytes.NewBufferString(`{"type":"FeatureCollection","name":"skybeam coverage","features":[`)
	const feature = "%s\n" + `{"type":"Feature","geometry":{"type":"%s","coordinates":%s},"properties":{"height_m":%g,%s}}`
	comma := ""
	for _, p := range m.panels {
		kind := map[bool]string{false: "station", true: "surface"}[p.surface]
		fmt.Fprintf(text, feature, comma, "Point", position(p.Position.X, p.Position.Y), p.Position.Z, fmt.Sprintf(`"kind":%q,"name":%s`, kind, quoted(p.name)))
		comma = ","
	}
	for i, c := range m.counted.cells {
		if c.route == indoors {
			continue
		}
		route, snr := []byte("null"), "null"
		if c.route >= 0 && !math.IsInf(c.snr, 0) {
			route, snr = quoted(m.Routes[c.route].Route), decimal(c.snr, 2)
		}
		corner := func(east, north int) string {
			return position(grid.West+grid.Width()*float64(i%grid.Columns+east)/float64(grid.Columns), grid.South+grid.Depth()*float64(i/grid.Columns+north)/float64(grid.Rows))
		}
		ring := fmt.Sprintf("[[%s,%s,%s,%s,%[1]s]]", corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1))
		fmt.Fprintf(text, feature, comma, "Polygon", ring, m.Height, fmt.Sprintf(`"kind":"cell","route":%s,"snr_db":%s,"usable_routes":%d`, route, snr, c.usable))
	}
	text.WriteString("\n]}\n")
	return text.Bytes(), nil
}
