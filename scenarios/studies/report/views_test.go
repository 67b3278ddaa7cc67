package report

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/skybeam-sim/skybeam/scenarios"
)

// crossing flies a drone into the shadow of a tower, past one that hovers and a surface that is flown.
func crossing(t *testing.T, set ...string) *Page {
	page, _ := pageOfRun(t, must(scenarios.Load(fileOf(t, fmt.Sprintf(`
duration: 2s
radio: {diffraction: false}
city: {buildings: [{name: %q, footprint: [[38, -6], [50, -6], [50, 6], [38, 6]], height: 70m}]}
stations: [{name: bs, position: [0, 0, 6], facing: {elevation: 28deg}}]
surfaces:
  - name: ris
    mobility: {model: controlled, start: [100, 40, 85], min: [60, 0, 60], max: [140, 60, 120]}
    facing: {azimuth: 180deg, elevation: -45deg}
    airframe: {battery: 1Wh}
blockers: [{name: van, mobility: {model: path, points: [[20, -40, 1], [20, -20, 1]]}}]
drones:
  - {name: first, mobility: {model: path, points: [[90, -20, 50], [90, 0, 50]], speed: 10m/s}}
  - {name: %q, mobility: {model: fixed, position: [60, -45, 30]}}
policies: {trajectory: circle}
`, markup, formula)), scenarios.Changes{Set: set})), "")
	return page
}

func TestViewsInChromium(t *testing.T) {
	chromium := startChromiumWith(t, "enable-unsafe-swiftshader")
	t.Run("run", func(t *testing.T) {
		b := openTab(chromium, t, crossing(t))
		for _, view := range []string{"Map", "3-D"} {
			b.press(view)
			namesWhatIsPointedAt(b)
			choosesDuringPlayback(b)
			zoomsAndFollows(b)
		}
		marksTheBlocker(b)
		orbits(b)
		prints(b)
		takesTouches(b)
		b.checkWhole()
	})
	t.Run("draw calls", func(t *testing.T) {
		b := openTab(chromium, t, crossing(t, "duration=10ms", "drones.first.count=300", "drones.first.mobility={model: random-waypoint, min: [0, 0, 80], max: [99, 99, 99]}",
			"city.generate={environment: suburban, size: 500m}", "city.buildings=[]"))
		b.await(`!!document.querySelector("[data-north]")`)
		b.eval(`window.calls = 0, ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"].forEach(name => {
			const draw = WebGL2RenderingContext.prototype[name];
			WebGL2RenderingContext.prototype[name] = function (...given) { calls++; draw.apply(this, given); };
		})`)
		b.hover(b.middle())
		if idle := b.eval("calls"); idle != "0" {
			t.Errorf("%s draw calls with nothing changed", idle)
		}
		b.press("+")
		if calls := evaluate[int](b, "calls"); calls == 0 || calls > 40 {
			t.Errorf("%d draw calls for a frame", calls)
		}
	})
	t.Run("placement", func(t *testing.T) {
		b := openTab(chromium, t, must(OfPlacement(t.Context(), searched(t))))
		showsWhatStaysUncovered(b)
		b.checkWhole()
	})
}

const (
	shownView = `.views figure:not(.away)`
	surface   = `document.querySelector("` + shownView + ` .surface")`
)

// press clicks one of the views' buttons by its text.
func (b *tab) press(text string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`[...document.querySelectorAll(".views button")].forEach(button => button.toggleAttribute("data-next", button.textContent == %q))`, text))
	b.click("[data-next]")
}

// inView turns a place in the view, as a script gives it of the view's box, into one in the window.
func (b *tab) inView(place string) r2.Vec {
	b.t.Helper()
	return evaluate[r2.Vec](b, `(view => (([x, y]) => ({X: view.x + x, Y: view.y + y}))(`+place+`))(`+surface+`.getBoundingClientRect())`)
}

func (b *tab) middle() r2.Vec {
	b.eval(surface + `.scrollIntoView({block: "center"})`)
	return b.inView(`[view.width / 2, view.height / 2]`)
}

func (b *tab) mouse(kind input.DispatchMouseEventType, at r2.Vec, buttons int64) {
	b.t.Helper()
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Buttons: buttons}
	if kind == input.DispatchMouseEventTypeMouseWheel {
		event.DeltaX, event.DeltaY = 1, -400 // the protocol demands both, and a zero is left out
	} else if buttons > 0 || kind == input.DispatchMouseEventTypeMouseReleased {
		event.Button, event.ClickCount = input.MouseButtonLeft, 1
	}
	must(chromedp.Call(b.ctx, input.DispatchMouseEvent, event))
}

func (b *tab) drag(from, by r2.Vec) {
	b.mouse(input.DispatchMouseEventTypeMousePressed, from, 1)
	b.mouse(input.DispatchMouseEventTypeMouseMoved, r2.Add(from, by), 1)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, r2.Add(from, by), 0)
}

func (b *tab) tip() string {
	return b.eval(`(tip => tip.hidden ? "" : [...tip.children].map(line => line.textContent).join("; "))(document.querySelector(".tip"))`)
}

func (b *tab) hover(at r2.Vec) string {
	b.mouse(input.DispatchMouseEventTypeMouseMoved, at, 0)
	return b.tip()
}

// find steps with the keys to a sign, and returns where it is in the window.
func (b *tab) find(name string) r2.Vec {
	b.t.Helper()
	b.eval(surface + `.focus({preventScroll: true})`)
	for range 20 {
		if b.do(chromedp.KeyEvent("n")); strings.HasPrefix(b.tip(), name+"; ") {
			return b.inView(`(ring => [ring.offsetLeft, ring.offsetTop])(document.querySelector(".reached"))`)
		}
	}
	b.t.Fatalf("the keys never reach %s", name)
	return r2.Vec{}
}

// seekEnd uses the slider's keys.
func (b *tab) seekEnd(key string) {
	b.eval(slider + ".focus({preventScroll: true})")
	b.do(chromedp.KeyEvent(key))
}

func (b *tab) wantChosen(name string) {
	b.t.Helper()
	if status := b.text("output"); !strings.Contains(status, name+": ") {
		b.t.Errorf("%s is not chosen: %s", name, status)
	}
}

func namesWhatIsPointedAt(b *tab) {
	b.seekEnd(kb.End)
	b.middle()
	for name, want := range map[string]string{
		"bs": "station, 6 m high, at x 0 m, y 0 m; faces azimuth 0°, elevation 28°", "first": "50 m high, at x 90 m, y 0 m", formula: "30 m high",
		"van": "4.8 m wide and 1.4 m tall", "ris": " up; battery 9",
	} {
		if tip := b.hover(b.find(name)); !strings.HasPrefix(tip, name+"; ") || !strings.Contains(tip, want) {
			b.t.Errorf("%s is described as %q, want %q", name, tip, want)
		}
	}
	// The tower stands half way along the sight line, and a projection keeps lines straight.
	if tip := b.hover(r2.Scale(0.5, r2.Add(b.find("bs"), b.find("first")))); tip != markup+"; 70 m high" {
		b.t.Errorf("the tower is described as %q", tip)
	}
	if text := b.text(shownView); !strings.Contains(text, "ris: commanded ") || !strings.Contains(text, "m/s, battery 9") {
		b.t.Errorf("the flier's command and battery are not in %q", text)
	}
}

func choosesDuringPlayback(b *tab) {
	b.find("first")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.wantChosen("first")
	b.seekEnd(kb.Home)
	b.choose("Speed", 0)
	b.click(".play")
	b.middle()
	at := b.find(formula)
	b.mouse(input.DispatchMouseEventTypeMousePressed, at, 1)
	b.await(slider + ".valueAsNumber > " + b.eval(slider+".value")) // a frame is drawn while the button is down
	b.mouse(input.DispatchMouseEventTypeMouseReleased, at, 0)
	if b.wantChosen(formula); b.text(".play") != "Pause" {
		b.t.Error("choosing a drone stopped the playback")
	}
	b.click(".play")
}

func zoomsAndFollows(b *tab) {
	apart := func() float64 { return r2.Norm(r2.Sub(b.find("bs"), b.find(formula))) }
	middle, before := b.middle(), apart()
	b.mouse(input.DispatchMouseEventTypeMouseWheel, middle, 0)
	b.until("the wheel zooms in", func() bool { return apart() > 1.2*before })
	if b.do(chromedp.KeyEvent(kb.Home + "-")); math.Abs(apart()/before-0.8) > 0.05 {
		b.t.Errorf("a key changed a length from %g to %g pixels", before, apart())
	}
	station := b.find("bs")
	if b.do(chromedp.KeyEvent(kb.ArrowLeft)); b.find("bs").X < station.X+10 {
		b.t.Error("the left arrow doesn't move the view")
	}
	b.find("first")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.press("Follow")
	for _, key := range []string{kb.Home, kb.End} {
		if b.seekEnd(key); r2.Norm(r2.Sub(b.middle(), b.find("first"))) > 2 {
			b.t.Errorf("the drone that is followed is at %v, and the middle at %v", b.find("first"), b.middle())
		}
	}
	b.press("Reset")
}

func marksTheBlocker(b *tab) {
	b.click(`[data-figure=longest-outages] td button`)
	if text, red := b.text(shownView), b.redShare(); !strings.Contains(text, "(1)>, 70 m") || red < 0.01 {
		b.t.Errorf("%g of the picture is red, with the texts %q", red, text)
	}
	b.press("Map")
	if outline := b.eval(`document.querySelector(".city [data-marked]").getAttribute("d")`); outline != "M50 -6 50 6 38 6 38 -6z" {
		b.t.Errorf("the map marks %q", outline)
	}
	b.press("3-D")
}

func orbits(b *tab) {
	const compass = `document.querySelector("[data-north] path").getAttribute("transform")`
	middle, start := b.middle(), b.eval(compass)
	b.drag(b.find(formula), r2.Vec{X: evaluate[float64](b, surface+".clientHeight") / 2}) // half a turn
	if b.wantChosen("first"); b.find("bs").X < middle.X || b.eval(compass) == start {
		b.t.Error("after half a turn, the station in the west is not on the right")
	}
	turned := b.eval(compass)
	if b.do(chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(chromedp.ModifierShift))); b.eval(compass) == turned {
		b.t.Error("Shift and an arrow don't turn the view")
	}
	if b.press("Reset"); b.eval(compass) != start {
		b.t.Error("Reset doesn't turn the view back")
	}
}

func prints(b *tab) {
	const shown = `["city", "city-3d"].map(name => document.querySelector("[data-figure=" + name + "] h3").checkVisibility({visibilityProperty: true}))`
	for _, test := range [][2]string{{"print", "true,false"}, {"screen", "false,true"}} {
		must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: test[0]}))
		if got := b.eval(shown); got != test[1] {
			b.t.Errorf("for %s, whether the map and the 3-D view show is %s", test[0], got)
		}
	}
}

func takesTouches(b *tab) {
	b.do(chromedp.EmulateViewport(375, 900, chromedp.EmulateTouch))
	b.await(surface + ".offsetWidth == " + surface + ".parentNode.clientWidth && " + surface + ".offsetWidth < 375")
	middle := b.middle()
	at := b.find(formula)
	b.do(chromedp.KeyEvent(kb.Escape), chromedp.TapXY(at.X, at.Y))
	if b.wantChosen(formula); !strings.HasPrefix(b.tip(), formula) {
		b.t.Errorf("a tap shows %q", b.tip())
	}
	touch := func(kind input.DispatchTouchEventType, offsets ...float64) {
		fingers := []*input.TouchPoint{}
		for i, offset := range offsets {
			fingers = append(fingers, &input.TouchPoint{X: middle.X + offset, Y: middle.Y, ID: new(float64(i))})
		}
		must(chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers}))
	}
	touch(input.DispatchTouchEventTypeTouchStart, -90, 90)
	touch(input.DispatchTouchEventTypeTouchMove, -50, 50)
	touch(input.DispatchTouchEventTypeTouchEnd)
	b.until("a pinch zooms out", func() bool { return r2.Norm(r2.Sub(b.find(formula), middle)) < 0.8*r2.Norm(r2.Sub(at, middle)) })
}

// redShare saves the 3-D view, and returns how much of the picture is red.
func (b *tab) redShare() float64 {
	picture, red := must(png.Decode(bytes.NewReader(b.save("city-3d", "png")))), 0.0
	size := picture.Bounds().Size()
	for i := range size.X * size.Y {
		if r, g, blue, _ := picture.At(i%size.X, i/size.X).RGBA(); 2*r > 3*g && 2*r > 3*blue {
			red++
		}
	}
	return red / float64(size.X*size.Y)
}

func showsWhatStaysUncovered(b *tab) {
	b.click("[data-figure=candidates] td button")
	const want = "start: 74.6% uncovered at 35 m" // 44 m of 59
	if text, red := b.text(shownView), b.redShare(); !strings.Contains(text, want) || red < 0.005 {
		b.t.Errorf("%g of the picture is red, with the texts %q", red, text)
	}
	b.middle()
	at := b.find("placed")
	if b.do(chromedp.MouseClickXY(at.X, at.Y)); !strings.Contains(b.text(shownView), "placed: ") {
		b.t.Errorf("a click on the placed layout shows %q", b.text(shownView))
	}
	b.press("Map")
	if texts := textsOf(b.t, b.save("city", "svg")); !slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(text, "bs>"+markup+" is best") }) {
		b.t.Errorf("no route is named in %q", texts)
	}
}
