package external_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// nearness is a forecast in which a link has 100 dB less the metres from the flier.
type nearness struct{ flier r3.Vec }

func (n *nearness) Place(_ int, position, _ r3.Vec)    { n.flier = position }
func (*nearness) Facing(int) r3.Vec                    { return r3.Vec{} }
func (n *nearness) Nodes(dst []r3.Vec, _ int) []r3.Vec { return append(dst, n.flier) }
func (n *nearness) Budget(_, _ int, position r3.Vec) units.DB {
	return units.DB(100 - r3.Norm(r3.Sub(position, n.flier)))
}

// steer asks a program to steer one flier once, and returns what it was sent too.
func steer(t *testing.T, steps ...string) (manoeuvre policies.Manoeuvre, cost policies.Cost, sent string, err error) {
	t.Helper()
	transcript := filepath.Join(t.TempDir(), "transcript")
	choice, err := policies.Trajectories.Parse(child(append([]string{"record " + transcript, "greet"}, steps...)...))
	if err != nil {
		t.Fatal(err)
	}
	wall := geo.Building{Rings: [][][2]float64{{{10, -5}, {20, -5}, {20, 5}, {10, 5}}}, Height: 50}
	policy, err := choice.Config.NewTrajectory(&policies.FlightSite{
		Site:         policies.Site{Drones: []policies.Drone{{Name: "scout"}}, Routes: []policies.Route{{Name: "bs", Codebook: antenna.Codebook{Columns: 1, Rows: 1}}}, City: geo.NewCity([]geo.Building{wall})},
		Fliers:       []policies.Flier{{Name: "bs", Kind: policies.FlyingStation, Drone: -1, Battery: math.Inf(1), Power: func(v r3.Vec) float64 { return 100 + v.X }}},
		FlightPeriod: sim.Second, Efficiency: func(snr units.DB) float64 { return float64(snr) / 10 }, Forecast: new(nearness),
	})
	if err != nil {
		t.Fatal(err)
	}
	manoeuvres := make([]policies.Manoeuvre, 1)
	cost, err = policy.Steer(&policies.Situation{
		Now: sim.Second, Fliers: []policies.FlierState{{Position: r3.Vec{Z: 40}, Battery: 9}},
		Drones: []policies.DroneState{{SNR: units.DB(math.Inf(-1)), Queue: units.Bits(math.Inf(1)), Share: 1}},
	}, manoeuvres)
	if err := policy.Close(); err != nil {
		t.Error(err)
	}
	text, _ := os.ReadFile(transcript)
	return manoeuvres[0], cost, string(text), err
}

func TestATrajectoryProgramAsksAndSteers(t *testing.T) {
	const link = `"links":[{"route":0,"drone":0,"position":[30,0,40]}]`
	got, cost, sent, err := steer(t,
		fmt.Sprintf(`answer {"ask":{"forecasts":[{"place":[{"flier":0,"position":[0,0,40]}],%s},{"place":[{"flier":0,"position":[40,0,40]}],%[1]s}]}}`, link),
		`answer {"ask":{"powers":[{"flier":0,"velocity":[5,0,0]}],"efficiencies":[20]}}`,
		`answer {"manoeuvres":[{"velocity":[1,2,3],"facing":[0,0,-1]}],"operations":7,"latency_s":0.001}`)
	want := policies.Manoeuvre{Velocity: r3.Vec{X: 1, Y: 2, Z: 3}, Facing: r3.Vec{Z: -1}}
	if err != nil || got != want || cost != (policies.Cost{Operations: 7, Latency: sim.Millisecond}) {
		t.Errorf("got %v at %v, and %v", got, cost, err)
	}
	wantAll(t, sent, `"slot":"trajectory"`, `"kind":"station","drone":-1,"routes":[]`, `"battery_j":null}],"flight_period_ps":1000000000000`,
		`{"now_ps":1000000000000,"fliers":[{"position":[0,0,40]`, `"battery_j":9`, `"snr_db":null,"queue_bits":null,"share":1`,
		`{"forecasts":[[{"snr_db":70,"efficiency":7,"clearance_m":-5,"nodes":[[0,0,40]]}],[{"snr_db":90,"efficiency":9,"clearance_m":10,`,
		`{"powers_w":[105],"efficiencies":[2]}`)
}

func TestATrajectoryProgramThatFailsEndsTheRun(t *testing.T) {
	for want, steps := range map[string][]string{
		"failed at 0s, while starting": {"die"},
		"failed at 100ms":              {"greet", `answer {"manoeuvres":[{}]}`, `answer {"manoeuvres":[{"velocity":[1]}]}`},
	} {
		status, _, stderr := skybeam(t, "run", "escort", "--set=duration=200ms", "--trajectory", child(steps...))
		if wantAll(t, stderr, "the trajectory policy ", want); status != 1 {
			t.Errorf("%q gave status %d", steps, status)
		}
	}
}

func TestAMalformedManoeuvreIsRefused(t *testing.T) {
	for answer, want := range map[string]string{
		`{"manoeuvres":[{"velocity":[NaN,0,0]}]}`:                            "not one JSON object",
		`{"manoeuvres":[{"velocity":[null,0,0]}]}`:                           "null is no value",
		`{"manoeuvres":[{"facing":[1,0]}]}`:                                  `for flier "bs": gave the facing [1 0]`,
		`{"manoeuvres":[]}`:                                                  "gave 0 manoeuvres for 1 fliers",
		`{"ask":{"forecasts":[{"place":[{"flier":1,"position":[0,0,0]}]}]}}`: "asked about flier 1",
		`{"ask":{"forecasts":[{"links":[{"route":1,"position":[0,0,0]}]}]}}`: "the budget of route 1",
	} {
		if _, _, _, err := steer(t, "answer "+answer); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", answer, err, want)
		}
	}
}
