package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/sim"
)

const (
	markup  = `</script><img src=x onerror=alert(1)>`
	formula = `=cmd|"a, b"!A0`
)

// hostile flies two drones through the north tower's shadow, under names that try to be more than text.
func hostile(t *testing.T) (path string) {
	path = filepath.Join(t.TempDir(), "hostile.yaml")
	text := fmt.Sprintf(`
name: %q
duration: 3s
seeds: 5
radio: {diffraction: false}
city: {buildings: [{footprint: [[38, 6], [50, 6], [50, 14], [38, 14]], height: 70m}]}
stations: [{name: %[1]q, position: [0, 0, 6], facing: {elevation: 28deg}}]
surfaces: [{name: ris, position: [120, 0, 85], facing: {azimuth: 180deg, elevation: -45deg}}]
blockers: [{name: van, mobility: {model: path, points: [[20, -20, 1], [20, 20, 1]]}}]
drones:
  - {name: first, mobility: {model: path, points: [[90, 0, 50], [90, 45, 50]], speed: 15m/s}, traffic: {model: constant, rate: 1Gb/s}}
  - {name: %q, mobility: {model: path, points: [[95, 45, 45], [95, 0, 45]], speed: 15m/s}}
compare: [track, position, oracle]
`, markup, formula)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInChromium(t *testing.T) {
	chromium := startChromium(t)
	scenario := must(scenarios.Load(hostile(t), scenarios.Changes{}))
	t.Run("run", func(t *testing.T) {
		page, _ := pageOfRun(t, scenario, "")
		b := openTab(chromium, t, page)
		playsTheSlider(b)
		goesToOutages(b, page.data.Run)
		savesFigures(b)
		b.checkWhole()
	})
	t.Run("relays", func(t *testing.T) {
		page, _ := pageOfRun(t, must(scenarios.Load("../../../cli/testdata/relays.yaml", scenarios.Changes{})), "")
		b := openTab(chromium, t, page)
		drawsEveryHop(b)
		b.checkWhole()
	})
}

func drawsEveryHop(b *tab) {
	const corners = `.map(path => path.dataset.hops + " " + path.getAttribute("d").split(" ").length / 2).join()`
	for drone, want := range map[int]string{0: "bs>uav 2,bs 2", 1: "bs>a>b 4"} {
		b.click(fmt.Sprintf(`[data-drone="%d"] [data-go=time]`, drone))
		if got := b.eval(`[...document.querySelectorAll("[data-hops]")]` + corners); got != want {
			b.t.Errorf("terminal %d has routes and corners %q, want %q", drone, got, want)
		}
	}
	if got := b.eval(`String(document.querySelector(".city [data-carriers]").getAttribute("d").split("M").length - 1)`); got != "2" {
		b.t.Errorf("%s paths of stations and surfaces are drawn, want those of sky and b", got)
	}
	if text := b.text("main"); !strings.Contains(text, "uav (backhaul)") || strings.Contains(text, "drone") {
		b.t.Errorf("the page doesn't name the backhaul, or calls users drones:\n%s", text)
	}
}

const slider = `document.querySelector("input[type=range]")`

func playsTheSlider(b *tab) {
	b.eval(`Object.assign(` + slider + `, {value: 0.1}).dispatchEvent(new Event("input"))`)
	const present = `document.querySelector("svg.city").lastChild.innerHTML`
	before := b.eval(present)
	b.click(".play")
	b.await(slider + ".valueAsNumber > 0.3")
	b.do(chromedp.KeyEvent(" "))
	if b.eval(present) == before {
		b.t.Error("the drones stood still")
	}
}

func goesToOutages(b *tab, run *runData) {
	wantAt := func(drone int, time float64, status string) {
		b.t.Helper()
		if got, shown := must(strconv.ParseFloat(b.eval(slider+".value"), 64)), b.text("output"); got != time || !strings.Contains(shown, run.World.Drones[drone]+": "+status) {
			b.t.Errorf("at %g s with %q; want %g s and %q", got, shown, time, status)
		}
	}
	starts := run.Track.Timelines[1].Outages["start"]
	b.click(`[data-drone="1"] [data-go=outage]:nth-of-type(3)`)
	wantAt(1, starts[1], "outage of")
	if b.text(".play") != "Play" || b.eval(`document.querySelector("[data-out]").getAttribute("d")`) == "" {
		b.t.Error("the map doesn't stand at the outage")
	}
	b.do(chromedp.KeyEvent(kb.ArrowLeft))
	wantAt(1, starts[0], "outage of")
	b.click(`[data-figure=longest-outages] td button`)
	wantAt(run.Terminals[0], seconds(sim.Time(run.Why.Outages[0].Start)), "outage of")

	const marks = `document.querySelectorAll("[data-go=outage]").length`
	all := b.eval(marks)
	b.click(".transport button:nth-of-type(2)")
	if zoomed := b.eval(marks); zoomed == all || zoomed == "0" {
		b.t.Errorf("zooming in on an outage left %s of %s marks", zoomed, all)
	}
	b.click(".transport button:nth-of-type(3)")
}

func savesFigures(b *tab) {
	if title := b.text("h1"); title != markup {
		b.t.Errorf("the title is %q", title)
	}
	if texts := textsOf(b.t, b.save("city", "svg")); !slices.Contains(texts, markup+">ris") {
		b.t.Errorf("no route is named in %q", texts)
	}
	if texts := textsOf(b.t, b.save("timelines", "svg")); !slices.Contains(texts, formula) {
		b.t.Errorf("no drone is named in %q", texts)
	}
	rows := rowsOf(b.save("timelines", "csv"))
	if !slices.ContainsFunc(rows, func(row map[string]string) bool { return row["drone"] == "'"+formula && row["route"] == markup }) {
		b.t.Errorf("the names are not plain text in %v", rows[len(rows)-1])
	}
	if rows := rowsOf(b.save("latency", "csv")); rows[len(rows)-1]["Share of bits at or below"] != "1" {
		b.t.Errorf("the distribution ends with %v", rows[len(rows)-1])
	}
}

// textsOf returns the texts of a well-formed SVG that runs nothing and needs no other file.
func textsOf(t *testing.T, svg []byte) (texts []string) {
	allowed := []string{"svg", "title", "g", "rect", "path", "line", "text", "tspan"}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		switch token := must(token, err).(type) {
		case xml.StartElement:
			if token.Name.Space != "http://www.w3.org/2000/svg" || !slices.Contains(allowed, token.Name.Local) {
				t.Errorf("the SVG holds a %v", token.Name)
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
}

func rowsOf(file []byte) (rows []map[string]string) {
	records := must(csv.NewReader(bytes.NewReader(file)).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func wantNumber[F ~float64](t *testing.T, row map[string]string, name string, want F) {
	t.Helper()
	if row[name] == "" && !isFinite(float64(want)) {
		return
	}
	if got, err := strconv.ParseFloat(row[name], 64); err != nil || !near(got, float64(want), 1e-5) {
		t.Errorf("%s is not %g in %v", name, want, row)
	}
}

func sweep(t *testing.T, keys string) *batch.Results {
	return flown(t, []string{hostile(t)}, "duration=200ms", "sweep="+keys)
}

func flown(t *testing.T, studies []string, set ...string) *batch.Results {
	out := t.TempDir()
	b := must(batch.Prepare(t.Context(), batch.Request{Sources: studies, Out: out, Workers: 2, Set: set}))
	if err := b.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	must(b.Gather(t.Context(), func(*batch.Combination) {}))
	return must(batch.Open(out))
}
