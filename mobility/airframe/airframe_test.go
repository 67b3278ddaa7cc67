package airframe_test

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"github.com/skybeam-sim/skybeam/internal/testfiles"
	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

var still r3.Vec

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.5g", what, got)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func decode(t *testing.T, text string) *airframe.Spec {
	t.Helper()
	var keys struct {
		Airframe airframe.Spec `yaml:"airframe" doc:"What flies."`
		Wind     airframe.Wind `yaml:"wind" doc:"What it flies in."`
	}
	document, err := options.Read("a.yaml", []byte("airframe: "+text), ".")
	if err == nil {
		err = document.Decode(&keys)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &keys.Airframe
}

func TestKeysOverrideTheModel(t *testing.T) {
	if got, want := decode(t, "{}").Airframe(nil), (*airframe.Spec)(nil).Airframe(nil); got != want || !math.IsInf(got.Battery, 1) {
		t.Errorf("the default is %+v, want %+v with no battery", got, want)
	}
	spec := decode(t, "{mass: 3kg, max_speed: 4m/s, climb: 5m/s, descent: 6m/s, acceleration: 7m/s2, jerk: 8m/s3, tilt: 1rad, yaw_rate: 2rad/s, battery: 1Wh}")
	a := spec.Airframe(nil)
	got := [...]float64{a.Mass, a.Cruise, a.MaxSpeed, a.Climb, a.Descent, a.Acceleration, a.Jerk, a.MaxTilt, a.YawRate, a.Battery}
	if want := [...]float64{3, 4, 4, 5, 6, 7, 8, 1, 2, 3600}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	within(t, "a drone's own mass", spec.Airframe(new(units.Kilograms(9))).Mass, 9, 0)
}

// The expected values are worked from equation 12 of Zeng, Xu and Zhang, for their 20 N.
func TestPowerHasTheSpeedsOfBestEnduranceAndRange(t *testing.T) {
	a := new(airframe.Spec).Airframe(new(units.Kilograms(20 / airframe.Gravity)))
	watts := func(speed float64) float64 { return a.Power(r3.Vec{Y: speed}, still) }
	endurance, farthest := 1.0, 1.0
	for speed := 1.0; speed < 30; speed += 0.001 {
		if watts(speed) < watts(endurance) {
			endurance = speed
		}
		if watts(speed)/speed < watts(farthest)/farthest {
			farthest = speed
		}
	}
	within(t, "hover", watts(0), 168.48, 0.005)
	within(t, "speed of best endurance", endurance, 10.21, 0.006)
	within(t, "its power", watts(endurance), 125.99, 0.005)
	within(t, "speed of best range", farthest, 18.29, 0.006)
	within(t, "its joules a metre", watts(farthest)/farthest, 8.83, 0.005)
	within(t, "the work of climbing", a.Power(r3.Vec{Z: 2}, still)-watts(0), 40, 1e-9)
	// Momentum theory: the induced power, 88.63 W in a hover, grows as thrust^1.5.
	within(t, "hover at 3 m/s²", a.Power(still, r3.Vec{X: 3})-watts(0), 88.63*(math.Pow(math.Hypot(1, 3/airframe.Gravity), 1.5)-1), 0.005)
}

func TestTiltTurnsTheVerticalOntoTheThrust(t *testing.T) {
	a := new(airframe.Spec).Airframe(nil)
	within(t, "tilt at 3 m/s²", airframe.TiltAngle(a.Tilt(still, r3.Vec{X: 3})).Degrees(), 17.01, 0.005)
	within(t, "tilt at 12 m/s", airframe.TiltAngle(a.Tilt(r3.Vec{X: 12}, still)).Degrees(), 3.8, 0.05)
	random, level := rand.New(rand.NewPCG(1, 2)), geo.Facing(0, 0)
	for range 100 {
		acceleration := r3.Vec{X: 5 * random.NormFloat64(), Y: 5 * random.NormFloat64(), Z: random.NormFloat64()}
		got, want := level.Turned(a.Tilt(still, acceleration)).Up, r3.Unit(r3.Add(acceleration, r3.Vec{Z: airframe.Gravity}))
		if r3.Norm(r3.Sub(got, want)) > 1e-12 {
			t.Fatalf("at %v up is %v, want %v", acceleration, got, want)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	a := decode(t, "{tilt: 3deg}").Airframe(nil)
	for velocity, want := range map[r3.Vec]string{
		{X: 9, Z: 3}: "", {Z: -1.5}: "", {X: 9, Y: 9}: "max_speed", {Z: 3.1}: "climb", {Z: -1.6}: "descent", {X: 12}: "tilt",
	} {
		if why := a.Exceeds(velocity); !strings.Contains(why, want) || (why == "") != (want == "") {
			t.Errorf("at %v: got %q, want %q", velocity, why, want)
		}
	}
	if a.Overpowered(nil) != "" || a.Overpowered(&airframe.Wind{Speed: 9}) != "" || a.Overpowered(&airframe.Wind{Speed: 11}) == "" {
		t.Error("3° of tilt should hold against 9 m/s, and not against 11 m/s")
	}
}

func TestMatriceMatchesFlightsThatItsFitDidNotSee(t *testing.T) {
	text, err := os.ReadFile(testfiles.Path(t, "samples/measured/m100-cruise.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	spec := decode(t, "matrice-100")
	var power, tilt []float64
	for _, row := range rows[1:] {
		column := func(name string) float64 {
			value, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			if err != nil {
				t.Fatal(err)
			}
			return value
		}
		if int(column("flight"))%2 == 0 {
			a, air := spec.Airframe(new(units.Kilograms(3.68+column("payload_g")/1e3))), r3.Vec{X: column("airspeed_m_s")}
			power = append(power, 100*(a.Power(air, still)/column("power_w")-1))
			tilt = append(tilt, airframe.TiltAngle(a.Tilt(air, still)).Degrees()-column("tilt_deg"))
		}
	}
	rms := func(errors []float64) float64 { return math.Sqrt(stat.MomentAbout(2, errors, 0, nil)) }
	within(t, "flights", float64(len(power)), 93, 0)
	within(t, "RMS error of power, %", rms(power), 0, 5)
	within(t, "mean error of power, %", stat.Mean(power, nil), 0, 1)
	within(t, "RMS error of tilt, degrees", rms(tilt), 0, 1)
	a := spec.Airframe(nil)
	within(t, "hover", a.Power(still, still), 477, 0.5)
	within(t, "power at 10 m/s", a.Power(r3.Vec{X: 10}, still), 458, 0.02*458)
	within(t, "tilt at 13.4 m/s, the airspeed of the flights at 12 m/s", airframe.TiltAngle(a.Tilt(r3.Vec{X: 13.4}, still)).Degrees(), 15.4, 0.5)
}

func TestWindComesFromItsBearing(t *testing.T) {
	for from, want := range map[units.Angle]r3.Vec{0: {Y: -5}, 90: {X: -5}, 270: {X: 5}} {
		within(t, "error", r3.Norm(r3.Sub((&airframe.Wind{Speed: 5, From: from * units.Degree}).Mean(), want)), 0, 1e-12)
	}
	if calm := (*airframe.Wind)(nil); calm.Mean() != still || calm.Gusts(nil) != nil {
		t.Error("no wind should be still air")
	}
}

// MIL-F-8785C gives light turbulence at 50 m σu = 1.230 m/s, σw = 0.772 m/s, Lu = 202.3 m and Lw = 50 m.
func TestGustsHaveDrydensVarianceAndCorrelation(t *testing.T) {
	const samples, metres = 1_000_000, 2.0
	gusts := (&airframe.Wind{From: 270 * units.Degree, Turbulence: "light"}).Gusts(sim.NewStream(1, "gusts"))
	var u, v, w []float64
	for range samples {
		gust := gusts.Next(50, 10, metres/10)
		u, v, w = append(u, gust.X), append(v, gust.Y), append(w, gust.Z)
	}
	for _, c := range []struct {
		name                  string
		gust                  []float64
		sigma, length, across float64
	}{{"u", u, 1.230, 202.3, 0}, {"v", v, 1.230, 202.3, 0.5}, {"w", w, 0.772, 50, 0.5}} {
		within(t, "σ"+c.name, stat.StdDev(c.gust, nil), c.sigma, 0.02*c.sigma)
		for _, lag := range []int{10, 25, 100} {
			x := float64(lag) * metres / c.length
			within(t, "correlation of "+c.name, stat.Correlation(c.gust[lag:], c.gust[:samples-lag], nil), (1-c.across*x)*math.Exp(-x), 0.02)
		}
	}
}
