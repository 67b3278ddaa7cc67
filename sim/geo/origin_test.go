package geo_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/sim/geo"
)

func TestLatLonUndoesLocal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		origin := geo.Origin{Lat: rapid.Float64Range(-90, 90).Draw(t, "lat"), Lon: rapid.Float64Range(-180, 180).Draw(t, "lon")}
		x, y := rapid.Float64Range(-2e5, 2e5).Draw(t, "x"), rapid.Float64Range(-2e5, 2e5).Draw(t, "y")
		if east, north := origin.Local(origin.LatLon(x, y)); !(math.Hypot(east-x, north-y) < 1e-6) {
			t.Fatalf("came back to %g, %g", east, north)
		}
	})
}
