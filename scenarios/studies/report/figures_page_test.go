package report

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

func TestFiguresInChromium(t *testing.T) {
	chromium := startChromium(t)
	t.Run("comparison", func(t *testing.T) {
		scenario := must(scenarios.Load(hostile(t), scenarios.Changes{Set: []string{"duration=1s", "frame=10ms"}}))
		settings := compare.Settings{Arms: scenario.Compare, Workers: 2, Metrics: []string{"throughput_mbps", "snr_db", "tcp_timeouts"}}
		result := must(compare.Run(t.Context(), scenario, settings))
		b := openTab(chromium, t, must(OfComparison(t.Context(), scenario, settings, result)))
		settings.Arms = []scenarios.Arm{settings.Arms[2], settings.Arms[0], settings.Arms[1]}
		showsMeans(b, result)
		changesBaseline(b, must(compare.Run(t.Context(), scenario, settings)))
		b.checkWhole()
	})
	t.Run("batch", func(t *testing.T) {
		results := sweep(t, fmt.Sprintf("{control.period: [100ms, 1ms, 10ms], weather.rain: {values: [0mm/h, 5mm/h, 50mm/h], labels: [%q, %q, %q]}, policies.link: [track, position]}",
			markup, greek, formula))
		b := openTab(chromium, t, OfBatch(results))
		keepsHeldKeys(b, results)
		keepsNamesAsText(b, results)
		b.checkWhole()
	})
	t.Run("pairs", func(t *testing.T) {
		b := openTab(chromium, t, OfBatch(sweep(t, pairs)))
		b.choose("Show", 1)
		b.choose("At link policy", 1)
		for figure, want := range map[string]string{
			"by-weather.rain": "position, max-min; position, owned; position, round-robin", "heat-map": "oracle, owned; position, owned",
		} {
			shown := map[string]bool{}
			for _, row := range rowsOf(b.save("throughput_mbps-difference-"+figure, "csv")) {
				shown[row["policy"]] = true
			}
			if got := strings.Join(slices.Sorted(maps.Keys(shown)), "; "); got != want {
				t.Errorf("%s shows %s, want %s", figure, got, want)
			}
		}
		if marks := b.eval(`document.querySelectorAll("[data-figure='throughput_mbps-difference-by-weather.rain'] [aria-label=dot] title").length`); marks != "6" {
			t.Errorf("%s marks, want one for each scheduler in each weather", marks)
		}
	})
	t.Run("log axis", func(t *testing.T) {
		results := sweep(t, "{control.period: [1ms, 10ms, 100ms]}")
		for i, interval := range []compare.Interval{{Mean: 0.1, Low: 0.05, High: 0.2}, {Mean: 1e-3, Low: 0, High: 0.01}, {Mean: 0.01, Low: 1e-9, High: 0.02}} {
			results.Combinations[i].Metrics[traces.IndexOf("outage_fraction")].Interval = interval
		}
		results.Caveats = batch.Caveats{"川崎\x01\uffff is far"}
		b := openTab(chromium, t, OfBatch(results))
		const ends = `document.querySelectorAll("[data-figure^=outage_fraction] [aria-description=%s] path").length`
		if arrows, caps := b.eval(fmt.Sprintf(ends, "arrows")), b.eval(fmt.Sprintf(ends, "bounds")); arrows != "2" || caps != "4" {
			t.Errorf("%s arrows and %s caps, want 2 for the intervals that go on below the axis and 4 for the bounds", arrows, caps)
		}
		svg := b.save("outage_fraction-by-control.period", "svg")
		wantWords(t, "the SVG", textsOf(t, svg), []string{"An arrow ends an interval", "Caveat: 川崎 is far."})
		checkPrint(t, bytes.Replace(svg, []byte("川崎"), []byte("□□ □"), 1), b.save("outage_fraction-by-control.period", "pdf")) // whose font lacks those
	})
	t.Run("examples", func(t *testing.T) {
		results := flownExamples(t)
		b := openTab(chromium, t, OfBatch(results))
		b.choose("Metrics", 2)
		for i, study := range results.Studies {
			b.choose("Study", i)
			want := wordsOfExamples[study.Name]
			names := evaluate[[]string](b, `[...document.querySelectorAll("figure")].map(figure => figure.dataset.figure)`)
			var texts []string
			for _, name := range names {
				texts = append(texts, checkPrint(t, b.save(name, "svg"), b.save(name, "pdf"))...)
			}
			wantWords(t, study.Name, texts, want)
		}
	})
}

// greek has letters that a PDF's standard fonts lack.
const greek = "Δθ = 5° (дождь)"

func showsMeans(b *tab, result *compare.Result) {
	shown := b.eval(`[...document.querySelectorAll(".pair figure")].map(figure => figure.dataset.figure).filter(name => !name.endsWith("-difference"))`)
	if shown != "throughput_mbps,snr_db,tcp_timeouts,outage_fraction" {
		b.t.Errorf("the figures are %s, want one for each metric that was asked for, and outage", shown)
	}
	for i, row := range rowsOf(b.save("outage_fraction", "csv")) {
		if wantNumber(b.t, row, "mean", 100*result.Arms[i].Metrics.Get("outage_fraction").Mean); row["unit"] != "% of time" {
			b.t.Errorf("the unit is not the table's in %v", row)
		}
	}
	for _, arm := range result.Arms {
		if mean := arm.Metrics.Get("throughput_mbps").Text(1); !strings.Contains(b.text(".rankings"), mean) {
			b.t.Errorf("the ranking lacks %s", mean)
		}
	}
	if verdict := b.text(".verdict li"); verdict != result.Verdict[0] || !strings.Contains(verdict, "Its outage") {
		b.t.Errorf("the verdict is %q", verdict)
	}
}

// changesBaseline holds the page to a comparison that was flown with its last arm first.
func changesBaseline(b *tab, want *compare.Result) {
	b.choose("Baseline", 2)
	b.choose("Metrics", 2)
	if verdict := b.text(".verdict"); verdict != strings.Join(want.Verdict, "") {
		b.t.Errorf("the verdict is %q, want %q", verdict, want.Verdict)
	}
	rows := rowsOf(b.save("throughput_mbps-difference", "csv"))
	for i, row := range rows {
		d := want.Arms[i+1].Metrics.Get("throughput_mbps").Difference
		wantNumber(b.t, row, "mean", d.Mean)
		wantNumber(b.t, row, "low", d.Low)
		if wantNumber(b.t, row, "p_holm", d.PHolm); row["less_policy"] != "oracle" || !strings.Contains(b.text(".differences"), d.Text(1)) {
			b.t.Errorf("the table lacks %s, or this is no difference from oracle: %v", d.Text(1), row)
		}
	}
	texts := checkPrint(b.t, b.save("throughput_mbps-difference", "svg"), b.save("throughput_mbps-difference", "pdf"))
	if wantWords(b.t, "the difference", texts, []string{"Difference in throughput (Mb/s)", "less that of oracle"}); len(rows) != 2 {
		b.t.Errorf("%d differences", len(rows))
	}
	b.choose("B", 2)
	if texts := textsOf(b.t, b.save("timelines", "svg")); !slices.Contains(texts, "A: track") || !slices.Contains(texts, "B: oracle") {
		b.t.Errorf("the timelines are not of track and oracle: %q", texts)
	}
}

func keepsHeldKeys(b *tab, results *batch.Results) {
	estimate := func(row map[string]string, rain string) compare.Estimate {
		for _, c := range results.Combinations {
			var texts []string
			for key, value := range c.Values {
				texts = append(texts, results.Keys[key].Values[value].Text)
			}
			if c.Policy == row["policy"] && slices.Contains(texts, row["control.period (ms)"]+"ms") && slices.Contains(texts, rain) {
				return c.Metrics.Get("throughput_mbps")
			}
		}
		panic(fmt.Sprint("no combination has ", row))
	}
	b.choose("At rain rate", 2)
	b.choose("Metrics", 2)
	rows := rowsOf(b.save("throughput_mbps-by-control.period", "csv"))
	whole := FigureOfBatch(results, Selection{Metrics: []string{"throughput_mbps"}})
	printed := rowsOf(savedAs(b.t, whole, "csv"))
	for _, row := range rows {
		if wantNumber(b.t, row, "high", estimate(row, formula).High); !slices.ContainsFunc(printed, func(other map[string]string) bool { return maps.Equal(row, other) }) {
			b.t.Errorf("the command line's CSV lacks the page's row %v", row)
		}
	}
	b.choose("Show", 1)
	paired := rowsOf(b.save("throughput_mbps-difference-by-control.period", "csv"))
	for _, row := range paired {
		wantNumber(b.t, row, "mean", estimate(row, formula).Difference.Mean)
	}
	cells := rowsOf(b.save("throughput_mbps-difference-heat-map", "csv"))
	for _, row := range cells {
		if row["policy"] != "position" {
			b.t.Fatalf("the heat map of differences opens on %s", row["policy"])
		}
		wantNumber(b.t, row, "mean", estimate(row, strings.TrimPrefix(row["weather.rain"], "'")).Difference.Mean)
	}
	if len(rows) != 6 || len(paired) != 3 || len(cells) != 9 || rows[0]["weather.rain"] != "'"+formula {
		b.t.Errorf("%d means, %d differences and %d cells, from %v", len(rows), len(paired), len(cells), rows[0])
	}
}

func keepsNamesAsText(b *tab, results *batch.Results) {
	for _, name := range []string{"throughput_mbps-difference-by-weather.rain", "throughput_mbps-difference-heat-map"} {
		pdf := b.save(name, "pdf")
		wantWords(b.t, name, checkPrint(b.t, b.save(name, "svg"), pdf), []string{markup, formula, greek})
		if !bytes.Equal(pdf, b.save(name, "pdf")) {
			b.t.Errorf("two PDF files of %s differ", name)
		}
	}
	printed := FigureOfBatch(results, Selection{Against: "weather.rain", Metrics: []string{"throughput_mbps"}})
	wantWords(b.t, "the command line's", textsOf(b.t, savedAs(b.t, printed, "svg")), []string{markup, formula, greek})
}
