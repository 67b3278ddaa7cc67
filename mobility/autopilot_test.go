package mobility_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

var px4 = new(airframe.Spec).Airframe(nil)

func controlled(start, low, high geo.Point) *mobility.Controlled {
	return &mobility.Controlled{Start: geo.Place{Point: start}, Box: mobility.Box{Min: geo.Place{Point: low}, Max: geo.Place{Point: high}}}
}

func openSky() *mobility.Controlled {
	return controlled(geo.Point{0, 0, 50}, geo.Point{-1e5, -1e5, 0}, geo.Point{1e5, 1e5, 1e3})
}

func district() *mobility.Site {
	return &mobility.Site{City: geo.NewCity([]geo.Building{
		block("tower", 20, -10, 40, 10, 60), block("shop", -30, -30, -5, 0, 20), block("mast", 0, 20, 0.2, 20.2, 70),
		{Name: "bridge", Rings: [][][2]float64{{{-40, 10}, {10, 35}, {-20, 22}, {-35, 40}}}, Base: 18, Height: 30},
	})}
}

func flown(t testing.TB, config mobility.Config, site *mobility.Site, frame airframe.Airframe, wind *airframe.Wind) (mobility.Manoeuvring, *mobility.Commands) {
	commands := new(mobility.Commands)
	return mobility.Autopilot(load(t, config, site), frame, wind, commands).NewTrack(1, "a").(mobility.Manoeuvring), commands
}

func restAfter(track mobility.Track, at sim.Time) sim.Time {
	for track.LegAt(at).Velocity != (r3.Vec{}) && at < 1000*sim.Second {
		at += mobility.Step
	}
	return at
}

func TestFlightsTakeTheTimesOfAnSCurve(t *testing.T) {
	step := mobility.Step.Seconds()
	track, commands := flown(t, openSky(), &mobility.Site{}, px4, nil)
	commands.Add(0, r3.Vec{X: px4.Cruise})
	commands.Add(20*sim.Second, r3.Vec{})
	end := restAfter(track, sim.Second)
	t.Log("100 m end at", end-mobility.Step)
	within(t, "L/v + v/a + a/j", (end - mobility.Step).Seconds(), 22.417, 1.5*step)
	within(t, "distance", positionAt(track, end).X, 100, 1e-3)
	within(t, "tilt at 3 m/s²", airframe.TiltAngle(track.At(800*sim.Millisecond).Tilt).Degrees(), 17.01, 0.05)

	commands.Add(30*sim.Second, r3.Vec{Y: 900})
	commands.Add(40*sim.Second, r3.Vec{})
	from := 40*sim.Second + mobility.Step
	end = restAfter(track, from)
	t.Log("a stop takes", end-from, positionAt(track, end).Y-positionAt(track, from).Y)
	within(t, "time to stop from 12 m/s", (end - from).Seconds(), 4.75, 1.5*step)
	within(t, "distance to stop", positionAt(track, end).Y-positionAt(track, from).Y, 28.5, 0.005)
	within(t, "hover", track.At(60*sim.Second).Watts, px4.Power(r3.Vec{}, r3.Vec{}), 0)
}

func TestWindBindsThroughTheAirspeed(t *testing.T) {
	track, commands := flown(t, openSky(), &mobility.Site{}, px4, &airframe.Wind{Speed: 5, From: 270 * units.Degree})
	if got, want := track.At(0).Tilt, px4.Tilt(r3.Vec{X: -5}, r3.Vec{}); distance(got, want) > 1e-12 {
		t.Errorf("a hover leans by %v, want %v", got, want)
	}
	for i, want := range []r3.Vec{{X: 17}, {X: -7}, {Y: math.Sqrt(144 - 25)}} {
		at := sim.Time(i) * 20 * sim.Second
		commands.Add(at, r3.Scale(1e300, want))
		within(t, "error of the ground speed", distance(track.LegAt(at+19*sim.Second).Velocity, want), 0, 1e-6)
	}
}

func TestItStopsShortSlidesAndLeaves(t *testing.T) {
	track, commands := flown(t, controlled(geo.Point{-40, 5, 40}, geo.Point{-50, -500, 40}, geo.Point{50, 50, 40}), district(), px4, nil)
	commands.Add(0, r3.Vec{X: 12})
	within(t, "room left to the tower", 20-positionAt(track, 20*sim.Second).X, 2.05, 0.05)
	commands.Add(20*sim.Second, r3.Vec{X: -12})
	within(t, "room left to the side", positionAt(track, 40*sim.Second).X+50, 0, 0.01)
	commands.Add(40*sim.Second, r3.Vec{X: -5, Y: -5, Z: 1})
	within(t, "error of the slide", distance(track.LegAt(50*sim.Second).Velocity, r3.Vec{Y: -5}), 0, 0.01)
	commands.Add(50*sim.Second, r3.Vec{X: 5})
	within(t, "error on leaving", distance(track.LegAt(55*sim.Second).Velocity, r3.Vec{X: 5}), 0, 1e-6)

	track, commands = flown(t, controlled(geo.Point{30, 0, 60.1}, geo.Point{-50, -50, 0}, geo.Point{50, 50, 200}), district(), px4, nil)
	commands.Add(0, r3.Vec{Z: 3})
	within(t, "climb from a roof", track.LegAt(5*sim.Second).Velocity.Z, 3, 1e-6)
}

func TestNoCommandOrGustBreaksALimit(t *testing.T) {
	site, dt := district(), mobility.Step.Seconds()
	specs := []airframe.Spec{
		{},
		{Model: "matrice-100"},
		{Model: "matrice-100", Tilt: new(12 * units.Degree)},
		{Acceleration: new(units.Acceleration(12)), Jerk: new(units.Jerk(1000))},
		{Jerk: new(units.Jerk(1))},
	}
	for seed := range uint64(60) {
		random, frame := rand.New(rand.NewPCG(seed, 1)), specs[seed%5].Airframe(nil)
		start := []geo.Point{{10, 0, 25}, {19.9, 9.9, 30}, {-6, -1, 20.2}, {50, 50, 10}}[seed/15]
		wind := []*airframe.Wind{nil, {Speed: 5, From: 1}, {Speed: 5, From: 2, Turbulence: "severe"}}[seed%3]
		config := controlled(start, geo.Point{-45, -40, 10}, geo.Point{50, 50, 65})
		track, commands := flown(t, config, site, frame, wind)
		box, least := mobility.Bounds(load(t, config, site)), site.City.Margin(start.Vec(), 2)/2
		last, lastAcceleration, travelled := track.LegAt(0), r3.Vec{}, 0.0
		for at, next := mobility.Step, sim.Time(0); at < 120*sim.Second; at += mobility.Step {
			if at >= next {
				commands.Add(at, r3.Vec{X: 9 * random.NormFloat64(), Y: 9 * random.NormFloat64(), Z: 2 * random.NormFloat64()})
				next = at + sim.Seconds(10*math.Pow(random.Float64(), 3))
			}
			leg := track.LegAt(at)
			hold := func(what string, value, limit float64) {
				if !(value <= limit+1e-6) {
					t.Fatalf("seed %d at %v, %v: %s is %g, over %g", seed, at, leg.From, what, value, limit)
				}
			}
			hold("being outside the box", share(!box.Contains(leg.From)), 0)
			hold("the lack of room", least-site.City.Margin(leg.From, 2), 0)
			hold("the jump", distance(leg.From, last.Position(at)), 0)
			hold("the jump in tilt", distance(track.At(at).Tilt, track.At(at-1).Tilt), 0)
			hold("tilt", float64(airframe.TiltAngle(track.At(at).Tilt)), frame.MaxTilt*1.01)
			acceleration, air := r3.Scale(1/dt, r3.Sub(leg.Velocity, last.Velocity)), r3.Sub(leg.Velocity, wind.Mean())
			if seed%3 != 2 {
				hold("airspeed", math.Hypot(air.X, air.Y), frame.MaxSpeed)
				hold("climb", air.Z, frame.Climb)
				hold("descent", -air.Z, frame.Descent)
				hold("acceleration", r3.Norm(acceleration), frame.Acceleration)
				hold("jerk", distance(acceleration, lastAcceleration)/dt, frame.Jerk)
			}
			last, lastAcceleration, travelled = leg, acceleration, travelled+dt*r3.Norm(leg.Velocity)
		}
		if travelled < 30 {
			t.Errorf("seed %d is stuck: it flew only %g m", seed, travelled)
		}
	}
}

func TestTheAutopilotCorrectsGusts(t *testing.T) {
	for _, model := range []string{"px4", "matrice-100"} {
		frame := (&airframe.Spec{Model: model}).Airframe(nil)
		track, _ := flown(t, openSky(), &mobility.Site{}, frame, &airframe.Wind{Speed: 5, Turbulence: "light"})
		stray, rocking, mean := 0.0, 0.0, frame.Tilt(r3.Vec{Y: 5}, r3.Vec{})
		for second := range sim.Time(1000) {
			stray += math.Pow(distance(positionAt(track, second*sim.Second), r3.Vec{Z: 50}), 2) / 1000
			rocking += math.Pow(distance(track.At(second*sim.Second).Tilt, mean), 2) / 1000
		}
		t.Logf("%s strays by %.3f m and rocks by %.2f°", model, math.Sqrt(stray), units.Angle(math.Sqrt(rocking)).Degrees())
		// Slow gusts are balanced by tilt, so it follows the drag's slopes along and across the wind, times σu.
		along, across := (frame.Drag(r3.Vec{X: 5.5}).X - frame.Drag(r3.Vec{X: 4.5}).X), frame.Drag(r3.Vec{X: 5}).X/5
		want := 1.23 * math.Hypot(along, across) / airframe.Gravity
		within(t, "rocking", math.Sqrt(rocking), want, 0.25*want)
		within(t, "straying", math.Sqrt(stray), 0.15, 0.145)
	}
}

func TestTracksOfOneLogAgreeHoweverTheyAreAsked(t *testing.T) {
	commands, random := new(mobility.Commands), rand.New(rand.NewPCG(3, 4))
	config := controlled(geo.Point{10, 0, 25}, geo.Point{-45, -40, 10}, geo.Point{50, 50, 65})
	model := mobility.Autopilot(load(t, config, district()), px4, &airframe.Wind{Speed: 3, Turbulence: "moderate"}, commands)
	steady, erratic := model.NewTrack(1, "a").(mobility.Manoeuvring), model.NewTrack(1, "a").(mobility.Manoeuvring)
	const tick = 70 * sim.Millisecond
	var legs []mobility.Leg
	var attitudes []mobility.Attitude
	for now := sim.Time(0); now < 15*sim.Second; now += tick {
		legs, attitudes = append(legs, steady.LegAt(now)), append(attitudes, steady.At(now))
		erratic.LegAt(now + sim.Time(random.IntN(3))*tick)
		for range random.IntN(3) {
			commands.Add(now, r3.Vec{X: 9 * random.NormFloat64(), Y: 9 * random.NormFloat64()})
		}
		for _, i := range []int{len(legs) - 1, random.IntN(len(legs))} {
			if at := sim.Time(i) * tick; erratic.LegAt(at) != legs[i] || erratic.At(at) != attitudes[i] {
				t.Fatalf("at %v the tracks disagree about %v", now, at)
			}
		}
	}
	if model.NewTrack(2, "a").LegAt(0) == legs[0] || model.NewTrack(1, "b").LegAt(0) == legs[0] {
		t.Error("another seed or name meets the same gusts")
	}
	if n := testing.AllocsPerRun(3, func() { steady.LegAt(20 * sim.Second); steady.LegAt(0) }); n != 0 {
		t.Errorf("LegAt allocates %g times", n)
	}
	before := commands.Len()
	for _, v := range []r3.Vec{{X: 1}, {X: 1}, {}, {X: math.NaN()}, {Y: math.Inf(1)}} {
		commands.Add(30*sim.Second, v)
	}
	within(t, "growth of the log", float64(commands.Len()-before), 2, 0)
}

func TestControlledIsCheckedAndBounded(t *testing.T) {
	low, high := geo.Point{-50, -50, 10}, geo.Point{50, 50, 65}
	for start, want := range map[geo.Point]string{{0, 0, 90}: "outside the box", {30, 0, 30}: `inside the building "tower"`, {30, 0, 60}: "touches a building"} {
		if _, err := controlled(start, low, high).Load(district()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	config := controlled(geo.Point{0, 0, 40}, low, high)
	plain := load(t, config, district())
	for _, model := range []mobility.Model{plain, mobility.Autopilot(plain, px4, nil, nil)} {
		if !mobility.IsControlled(model) || mobility.Bounds(model) != (r3.Box{Min: low.Vec(), Max: high.Vec()}) ||
			positionAt(model.NewTrack(1, "a"), sim.Second) != mobility.Waypoints(config)[0] {
			t.Errorf("%T should be controlled, keep to its box and hover at its start", model)
		}
	}
	if mobility.IsControlled(load(t, mobility.Fixed{}, district())) {
		t.Error("a fixed model is not controlled")
	}
}

func BenchmarkAutopilotStep(b *testing.B) {
	for _, c := range []struct {
		name   string
		height float64
		wind   *airframe.Wind
	}{{"open", 90, nil}, {"city", 25, nil}, {"city in gusts", 25, &airframe.Wind{Speed: 5, Turbulence: "light"}}} {
		b.Run(c.name, func(b *testing.B) {
			track, commands := flown(b, controlled(geo.Point{10, 0, c.height}, geo.Point{-45, -40, 10}, geo.Point{50, 50, 100}), district(), px4, c.wind)
			for at := sim.Time(0); b.Loop(); at += mobility.Step {
				if at%(5*sim.Second) == 0 {
					commands.Add(at, r3.Vec{X: 9 * math.Cos(at.Seconds()), Y: 9 * math.Sin(at.Seconds())})
				}
				track.LegAt(at)
			}
		})
	}
}
