package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestASlowSurfaceIsServedByPosition(t *testing.T) {
	rtk := []string{"surfaces.ris.navigation={level_error: 0m, height_error: 0m}", "drones.scout.navigation={level_error: 0.01m, height_error: 0.03m}", "control.map=exact"}
	for _, link := range []string{"position", "gru", "gru:network=false"} {
		// The tower's shadow is a quarter of the flight, and one search of the surface would outlast much of it.
		slow, none := fly(t, pass, link, with(rtk, "surfaces.ris.switch_time=10ms")...), fly(t, pass, link, with(rtk[1:], "surfaces=[]")...)
		near(t, link+"'s outage without the surface", none.get("outage_fraction"), 0.25, 0.02)
		near(t, link+"'s outage with it", slow.get("outage_fraction"), 0, 0.03)
		if with, without := slow.get("throughput_mbps"), none.get("throughput_mbps"); with < without {
			t.Errorf("%s carries %v Mb/s with a slow surface, and %v without", link, with, without)
		}
	}
}

// lopsided has four drones that both stations reach at the top rate, and that hear the western one 7 dB better.
func lopsided() string {
	text := `
duration: 4s
radio: {interference: false}
stations:
  - {name: west, position: [0, 0, 40], power: 30dBm}
  - {name: east, position: [100, 0, 40], power: 30dBm, facing: {azimuth: 180deg}}
drones:
`
	for i := range 4 {
		text += fmt.Sprintf("  - {name: d%d, mobility: {model: fixed, position: [30, %d, 40]}}\n", i, 4*i-6)
	}
	return text
}

func TestBalancingSharesDronesAmongStations(t *testing.T) {
	crowded := fly(t, lopsided(), "position").get("throughput_mbps")
	for _, link := range []string{"gru", "gru:network=false", "position:balance=true"} {
		r := fly(t, lopsided(), link)
		near(t, link+"'s gain from two stations", r.get("throughput_mbps")/crowded, 2, 0.15)
		if handoffs := r.get("handoffs"); handoffs > 2 {
			t.Errorf("%s hands over %v times, where two would do", link, handoffs)
		}
	}
	for _, link := range []string{"gru:balance=false", "gru:outage_price=1000"} {
		near(t, link+"'s gain", fly(t, lopsided(), link).get("throughput_mbps")/crowded, 1, 0.02)
	}
	if _, err := tryLoad(t, lopsided(), "policies.link=position:outage_price=5"); err == nil || !strings.Contains(err.Error(), "without balance") {
		t.Errorf("a price that is unused gives %v", err)
	}
}
