package report

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"gonum.org/v1/gonum/floats"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/replay"
	"github.com/skybeam-sim/skybeam/sim"
)

// troubled is [hostile] with a slow surface that flies on a battery, so that handoffs fail and frames are late. Its tower's name is markup too.
func troubled(t *testing.T) *scenarios.Scenario {
	path := filepath.Join(t.TempDir(), "troubled.yaml")
	text := fmt.Sprintf(`
extends: %q
frame: 2ms
link_failure: {t310: 100ms}
surfaces:
  - {name: ris, switch_time: 10ms, mobility: {model: controlled, start: [120, 0, 85], min: [100, -20, 70], max: [140, 20, 100]}, airframe: {model: px4, battery: 1Wh}}
drones:
  - {name: first, traffic: {model: video, deadline: 20ms}}
policies: {trajectory: circle}
`, hostile(t))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	tower := fmt.Sprintf("city.buildings=[{name: %q, footprint: [[38, 6], [50, 6], [50, 14], [38, 14]], height: 70m}]", markup)
	return must(scenarios.Load(path, scenarios.Changes{Set: []string{tower}}))
}

func TestWhyInChromium(t *testing.T) {
	chromium, path := startChromium(t), filepath.Join(t.TempDir(), "run.parquet")
	page, summary := pageOfRun(t, troubled(t), path)
	t.Run("run", func(t *testing.T) {
		run, last := page.data.Run, len(page.data.Run.Why.Outages)-1
		unlisted := run.Why.Outages[last] // as if the page had no room for it
		run.Why.Outages, run.Terminals = run.Why.Outages[:last], slices.Delete(run.Terminals, last, last+1)
		b := openTab(chromium, t, page)
		reachesTimelinesByKeys(b)
		pointsToReplay(b, &unlisted)
		explainsOutages(b, page.data.Run)
		marksFailuresAndLateFrames(b, page.data.Run, summary)
		stepsByTheZoom(b)
		followsFliers(b)
		b.checkWhole()
		fitsFingers(b)
	})
	t.Run("replay", func(t *testing.T) {
		trace := must(replay.Open(path))
		defer trace.Close()
		trial := scenarios.Trial{Arm: scenarios.Arm{Link: new(must(policies.Links.Parse("oracle")))}}
		both, rerun, err := OfRerun(t.Context(), trace, trial, replay.Query{From: 450 * sim.Millisecond, To: new(2 * sim.Second), Drone: "first"})
		if err != nil {
			t.Fatal(err)
		}
		b := openTab(chromium, t, both)
		showsBothRuns(b, both.data.Run, rerun)
		b.checkWhole()
	})
}

func (b *tab) time() float64 { return must(strconv.ParseFloat(b.eval(slider+".value"), 64)) }

func (b *tab) keys(pressed string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(pressed))
}

func (b *tab) wantIn(selector, want string) {
	b.t.Helper()
	if got := b.text(selector); !strings.Contains(got, want) {
		b.t.Errorf("%s has %q, want %q", selector, got, want)
	}
}

func reachesTimelinesByKeys(b *tab) {
	const most = 20
	for presses := 0; b.eval(`document.activeElement.dataset.drone`) != "0"; presses++ {
		if b.keys(kb.Tab); presses == most {
			b.t.Fatalf("%d presses of Tab reach no timeline", most)
		}
	}
	before := b.time()
	b.keys(kb.ArrowDown + kb.Enter)
	b.wantIn("output", formula+":")
	b.click(`[data-drone="0"] [data-go=drone] text`)
	if b.wantIn("output", "first:"); b.time() != before {
		b.t.Errorf("choosing drones moved the time from %g to %g s", before, b.time())
	}
}

func pointsToReplay(b *tab, unlisted *replay.Outage) {
	b.eval(slider + ".focus()")
	b.keys(kb.Home)
	b.eval(fmt.Sprintf(`document.querySelector('[data-drone="%d"]').focus()`, unlisted.Terminal))
	for before := -1.0; before < b.time() && b.time() < seconds(sim.Time(unlisted.Start)); b.keys(kb.ArrowRight) {
		before = b.time()
	}
	b.wantIn(".why > p", fmt.Sprintf("--from %.3fs", math.Floor(1e3*b.time())/1e3))
}

func explainsOutages(b *tab, run *runData) {
	wantExplained := func(o *replay.Outage) {
		b.t.Helper()
		var want []string
		for _, step := range o.Steps {
			want = append(want, step.Text)
		}
		got := evaluate[[]string](b, `[...document.querySelectorAll(".why .steps td:last-child")].map(cell => cell.textContent)`)
		if b.text(".why h3") != o.Title || b.text(".why > p") != o.Summary || !slices.EqualFunc(got, want, strings.HasPrefix) || math.Abs(b.time()-sim.Time(o.Start).Seconds()) > 1e-6 {
			b.t.Errorf("at %g s the page explains %q, want %+v", b.time(), b.text(".why"), o)
		}
	}
	outages := run.Why.Outages
	b.click(".outages tr:nth-child(3) td:nth-child(5)")
	wantExplained(&outages[1])
	b.click(".outages tr:nth-child(3) button")
	b.keys(kb.ArrowUp + kb.Enter)
	wantExplained(&outages[0])

	b.wantIn(".outages tr:has([aria-current=true])", markup+" (70 m high)")
	b.wantIn("[data-figure=city]", ", 70 m")
	b.await(`!!document.querySelector("[data-figure=side-view] [data-blocker]")?.getBBox().height`)
	if texts := textsOf(b.t, b.save("side-view", "svg")); !slices.Contains(texts, markup+", up to 70 m") {
		b.t.Errorf("the side view has the texts %q", texts)
	}
	rows := rowsOf(b.save("longest-outages", "csv"))
	if last := rows[len(rows)-1]; rows[0]["blocker"] != markup || rows[0]["blocker_height_m"] != "70" || last["first_access"] != "1" || len(rows) != len(outages)+2 {
		b.t.Errorf("the outages are saved as %v", rows)
	}
	if listed := b.text(".outages > .scroll"); strings.Contains(listed, "access") {
		b.t.Errorf("a first access is among the outages: %s", listed)
	}
	b.click(".outages summary")
	b.click(".outages details button")
	wantExplained(&run.Why.FirstAccesses[0])
}

func marksFailuresAndLateFrames(b *tab, run *runData, summary *scenarios.Summary) {
	failed := 0.0
	for _, line := range run.Track.Timelines {
		failed += floats.Sum(line.Handoffs["failed"])
	}
	if want, _ := summary.Metrics.Get("handoffs_failed"); failed != want || failed == 0 {
		b.t.Fatalf("%g handoffs are marked as failed, want %g", failed, want)
	}
	b.click("[data-go=failed-handoff]")
	b.wantIn("output", "handoff from "+markup+" to "+markup+">ris")
	b.wantIn("output", ": failed after")
	b.wantIn(".why [data-outcome=failed]", "failed")
	b.wantIn(".why [data-kind=handoff_failed]", "fails after")
	b.click(`[data-drone="0"] [data-go=late]`)
	if late := run.Track.Timelines[0].Late; b.time() != late["start"][0] || floats.Sum(late["count"]) < 1 {
		b.t.Errorf("the first late frames are at %g s, want %v", b.time(), late)
	}
}

func stepsByTheZoom(b *tab) {
	for _, span := range []float64{3, 0.75} {
		before := b.time()
		b.eval(slider + ".focus()")
		if b.keys(kb.ArrowRight); math.Abs(b.time()-before-span/100) > 1e-9 {
			b.t.Errorf("a step in a span of %g s is %g s", span, b.time()-before)
		}
		b.click(".transport button:nth-of-type(2)")
	}
}

func followsFliers(b *tab) {
	const cell = "[data-figure=commands] tr:nth-child(2) td:"
	b.eval(slider + ".focus()")
	b.keys(kb.Home)
	if full := b.text(cell + "last-child"); full != "100" {
		b.t.Errorf("the battery starts with %s%%", full)
	}
	b.keys(kb.End)
	if left := must(strconv.ParseFloat(b.text(cell+"last-child"), 64)); left < 75 || left > 90 || b.text(cell+"nth-child(4)") == "–" { // some 170 W for 3 s, of 3,600 J
		b.t.Errorf("the flight ends with %q", b.text("[data-figure=commands] tr:nth-child(2)"))
	}
	b.wantIn("[data-figure=speed]", "ris, commanded")
	b.wantIn("[data-figure=battery]", "Charge left (%)")
}

// fitsFingers looks at a page that is as wide as a phone.
func fitsFingers(b *tab) {
	if low := b.eval(`[...document.querySelectorAll("button, select")].filter(e => e.offsetHeight > 0 && e.offsetHeight < 44).map(e => e.outerHTML)`); low != "" {
		b.t.Errorf("these are under 44 px high: %s", low)
	}
	if hidden := b.eval(`[...document.querySelector(".outages tr").cells].filter(e => !e.offsetWidth || e.getBoundingClientRect().right > 375).map(e => e.textContent)`); hidden != "" {
		b.t.Errorf("the columns %s can't be seen", hidden)
	}
	b.click(".outages td button")
	if b.awaitFigures(); b.eval(`(list => list.scrollWidth > list.clientWidth)(document.querySelector(".handoffs"))`) != "false" {
		b.t.Error("the handoffs' last column can't be seen")
	}
	if crossed := b.eval(`(ray => [...ray.parentNode.querySelectorAll("text")].filter(text => Array.from({length: 200}, (_, i) => ray.getPointAtLength(ray.getTotalLength() * i / 199))
		.some(({x, y}) => (box => text.textContent.endsWith(" m") && x > box.x && x < box.right && y > box.y + 3 && y < box.bottom - 3)(DOMRect.fromRect(text.getBBox())))).map(text => text.textContent))
		(document.querySelector("[data-sight-line]"))`); crossed != "" {
		b.t.Errorf("the side view's ray runs through %s", crossed)
	}
}

func showsBothRuns(b *tab, run *runData, rerun *replay.Rerun) {
	if got := b.eval(slider + `.min + " " + ` + slider + `.max + " " + [...document.querySelectorAll("[data-drone]")].map(lane => lane.dataset.drone)`); got != "0.45 2 0" {
		b.t.Errorf("the span and the drones are %s", got)
	}
	b.wantIn(".verdict", rerun.DescribeFirstDifference()[1][1:])
	b.wantIn("[data-figure=timelines]", "A: recorded with track")
	b.wantIn("[data-figure=timelines]", "B: replayed with oracle")
	before, _ := rerun.Recorded.Metrics.Get("outage_fraction")
	if lane := float64(run.Recorded.Track.Timelines[0].Outage); !near(lane, before, 1e-3) || before == 0 {
		b.t.Errorf("the recorded lane is out for %g of the time, want %g", lane, before)
	}
	for _, row := range rowsOf(b.save("timelines", "csv")) {
		if start := must(strconv.ParseFloat(row["start_s"], 64)); start < 0.45 || start >= 2 || row["drone"] != "first" {
			b.t.Fatalf("%v is outside the part", row)
		}
	}
	b.click(`[data-track="0"] [data-go=outage]`)
	if title := b.text(".why h3"); !slices.ContainsFunc(run.Recorded.Why.Outages, func(o replay.Outage) bool { return o.Title == title }) {
		b.t.Errorf("%q is no outage of the recorded run", title)
	}
	b.click("[data-go=parting]")
	if want := sim.Time(rerun.FirstDifference.Time).Seconds(); math.Abs(b.time()-want) > 1e-9 || b.eval(`!!document.querySelector("[data-parting]")`) != "true" {
		b.t.Errorf("the runs part at %g s, want %g", b.time(), want)
	}
}
