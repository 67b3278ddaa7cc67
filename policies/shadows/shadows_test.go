package shadows_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/policies/shadows"
	"github.com/skybeam-sim/skybeam/sim"
)

const (
	doubt = 0.2 // metres
	step  = 0.2
)

func at(p r3.Vec) shadows.Sight { return shadows.Look(r3.Vec{}, p, doubt) }

// fly teaches a view a straight flight among shadows.
func fly(v *shadows.View, from, to r3.Vec, hidden func(r3.Vec) bool) {
	move := r3.Scale(step, r3.Unit(r3.Sub(to, from)))
	for range int(r3.Norm(r3.Sub(to, from)) / step) {
		next := r3.Add(from, move)
		switch was, is := hidden(from), hidden(next); {
		case !was && !is:
			v.Pass(at(from), at(next))
		case !was:
			v.Cut(at(from), at(next))
		case !is:
			v.Exit(at(from), at(next))
		}
		from = next
	}
}

// wall stands at x = 40, from y = 4 to 8, and is 30 m high.
func wall(p r3.Vec) bool {
	there := r3.Scale(40/p.X, p)
	return p.X > 40 && there.Y > 4 && there.Y < 8 && there.Z < 30
}

func nothing(r3.Vec) bool { return false }

func learnWall() (*shadows.Memory, *shadows.View) {
	memory, random := new(shadows.Memory), sim.NewStream(1, "flights")
	v := memory.Open(r3.Vec{})
	for range 12 {
		x, z := 70+40*random.Float64(), 20+20*random.Float64()
		fly(v, r3.Vec{X: x, Y: random.Float64(), Z: z}, r3.Vec{X: x, Y: 30, Z: z + 4*random.Float64()}, wall)
	}
	return memory, v
}

// riskAt is that of flying north for 2 m, across the edge at y = x/10.
func riskAt(v *shadows.View, x, z float64) float64 {
	return v.Risk(at(r3.Vec{X: x, Y: x/10 - 1, Z: z}), at(r3.Vec{X: x, Y: x/10 + 1, Z: z}))
}

func TestAWallIsLearnedWhereGeometryPutsIt(t *testing.T) {
	memory, v := learnWall()
	for _, c := range []struct{ y, want float64 }{{9, 1}, {10, 0}, {11, -1}, {19, -1}, {21, 1}} {
		if got := v.Clearance(at(r3.Vec{X: 100, Y: c.y, Z: 35})); math.Abs(got-c.want) > 0.1 {
			t.Errorf("at y = %v the clearance is %.2f m, want %v", c.y, got, c.want)
		}
	}
	edge, before, inside := at(r3.Vec{X: 100, Y: 10, Z: 35}), at(r3.Vec{X: 100, Y: 8, Z: 35}), at(r3.Vec{X: 100, Y: 13, Z: 35})
	if half, whole, away := v.Risk(before, edge), riskAt(v, 100, 35), v.Risk(edge, before); math.Abs(half-0.5) > 0.15 || whole < 0.9 || away != 0 {
		t.Errorf("the risk is %.2f up to the edge, %.2f across it and %.2f away from it", half, whole, away)
	}
	out := at(r3.Vec{X: 100, Y: 21, Z: 35})
	if hope := v.Hope(inside, out); hope < 0.9 || v.Hidden(inside, out) || !v.Hidden(inside, at(r3.Vec{X: 100, Y: 13.2, Z: 35})) {
		t.Errorf("the hope across the far edge is %.2f, or the shadow is not where the route is hidden", hope)
	}
	if memory.Edges() != 2 || memory.Operations == 0 {
		t.Errorf("a wall left %d edges, for %v operations", memory.Edges(), memory.Operations)
	}
}

func TestAShadowEndsAboveAndBeforeItsWall(t *testing.T) {
	_, v := learnWall()
	fly(v, r3.Vec{X: 80, Z: 70}, r3.Vec{X: 80, Y: 30, Z: 70}, wall)
	fly(v, r3.Vec{X: 30, Z: 10}, r3.Vec{X: 30, Y: 30, Z: 10}, wall)
	if above, before, behind := riskAt(v, 80, 70), riskAt(v, 30, 10), riskAt(v, 90, 30); above != 0 || before != 0 || behind < 0.9 {
		t.Errorf("the risk is %.2f above the wall, %.2f before it and %.2f behind it", above, before, behind)
	}
}

func TestAWallThatHasGoneIsForgotten(t *testing.T) {
	memory, v := learnWall()
	for range 24 {
		fly(v, r3.Vec{X: 90, Z: 30}, r3.Vec{X: 90, Y: 30, Z: 30}, nothing)
	}
	if memory.Edges() != 0 {
		t.Errorf("%d edges are left", memory.Edges())
	}
}

func TestOnlyAPassingShadowThatRepeatsIsActedOn(t *testing.T) {
	south, north := r3.Vec{X: 100, Z: 40}, r3.Vec{X: 100, Y: 60, Z: 40}
	for _, repeats := range []bool{true, false} {
		v, random, y := new(shadows.Memory).Open(r3.Vec{}), sim.NewStream(1, "blocker"), 10.0
		for range 30 {
			if !repeats {
				y = 5 + 45*random.Float64()
			}
			fly(v, south, north, func(p r3.Vec) bool { return p.Y > y && p.Y < y+3 })
			fly(v, north, south, nothing)
		}
		if !repeats { // a shadow that is new
			y = 55
			fly(v, south, north, func(p r3.Vec) bool { return p.Y > y })
		}
		if risk := v.Risk(at(r3.Vec{X: 100, Y: y - 1, Z: 40}), at(r3.Vec{X: 100, Y: y + 1, Z: 40})); repeats && risk < 0.9 || !repeats && risk > 0.25 {
			t.Errorf("repeats=%v: the risk is %.2f", repeats, risk)
		}
	}
}

func TestAMemoryIsBoundedAndKeepsPlacesApart(t *testing.T) {
	memory, v := learnWall()
	for i := range 3 * shadows.MostEdges {
		azimuth := 1 + 5*float64(i)/(3*shadows.MostEdges)
		look := func(a float64) shadows.Sight { return at(r3.Vec{X: 500 * math.Cos(a), Y: 500 * math.Sin(a), Z: 40}) }
		v.Cut(look(azimuth), look(azimuth+0.001))
	}
	for i := range 2 * shadows.MostViews {
		memory.Open(r3.Vec{X: float64(1 + i)})
	}
	if views := len(memory.Store()); views != shadows.MostViews || memory.Edges() != shadows.MostEdges || riskAt(v, 90, 30) < 0.9 {
		t.Errorf("%d views of %d edges, and a risk of %.2f at the wall", views, memory.Edges(), riskAt(v, 90, 30))
	}
	if memory.Find(r3.Vec{Y: 0.1}) != v || memory.Find(r3.Vec{Y: 1}) != nil {
		t.Error("a view is not that of its own place alone")
	}
}

func TestAStoredMemoryIsWholeAndChecked(t *testing.T) {
	memory, _ := learnWall()
	text, err := json.Marshal(memory.Store())
	if err != nil {
		t.Fatal(err)
	}
	read := func(text string) (stored shadows.Stored) {
		if err := json.Unmarshal([]byte(text), &stored); err != nil {
			t.Fatal(err)
		}
		return stored
	}
	stored := read(string(text))
	fly(stored.Memory().Open(r3.Vec{}), r3.Vec{X: 90, Z: 30}, r3.Vec{X: 90, Y: 30, Z: 30}, nothing)
	if err := stored.Check(); err != nil || !reflect.DeepEqual(stored.Memory().Store(), memory.Store()) {
		t.Errorf("the memory came back changed, or with the error %v", err)
	}
	for _, bad := range []string{
		`[{"edges": [{"kind": 8}]}]`, `[{"edges": [{"hits": -1}]}]`, `[{"edges": [{"slope": 1e300}]}]`, `[{"exits": {"no": -1}}]`,
		"[" + strings.Repeat("{},", shadows.MostViews) + "{}]", `[{"edges": [` + strings.Repeat("{},", shadows.MostEdges) + "{}]}]",
	} {
		if read(bad).Check() == nil {
			t.Errorf("%.40s is accepted", bad)
		}
	}
}
