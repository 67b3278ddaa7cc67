package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
)

// wordsOfExamples has, for every example study, what its figures must say, from the command line and from the page.
var wordsOfExamples = map[string][]string{
	"learning-patrol":           {"by mobility of blocker train", "on schedule"},
	"learning-twin":             {"by case", "hard shadows, map 3 m off", "sway of 1°"},
	"learning-unmapped":         {"by policy", "track"},
	"results-controller-speed":  {"Controller speed (GFLOP/s)", "0.001 0.01 0.1 1 10"},
	"results-drone-speed":       {"Drone speed (m/s)"},
	"results-link-margin":       {"Transmit power of station bs (dBm)", "5 10 15 20 25 30"},
	"results-map-error":         {"by controller's map", "error 3 m, height error 3 m", "Diffraction: on"},
	"results-position-error":    {"Drone horizontal position error (m)", "from 0.03 m to 30 m"},
	"results-surface-drift":     {"Horizontal position error of surface ris (m)"},
	"results-surface-sway":      {"Attitude wobble of surface ris (°)"},
	"results-sway-period":       {"Wobble period of surface ris (s)"},
	"results-switch-time":       {"Switch time of surface ris (ms)", "0.001 0.01 0.1 1 10 100"},
	"studies-behind-a-tower":    {"by case", "STAR surface, all passed through", "active and passive in a row"},
	"studies-controller-speed":  {"Controller speed (GFLOP/s)", "0.01 0.1 1 10 100", "dl-mdc:network=false"},
	"studies-escort-costs":      {"by case", "body in that wind", "hover"},
	"studies-few-pilots":        {"Precoder period (ms)", "share 25%, estimator sparse", "Switch time of station bs: 1 µs"},
	"studies-handovers":         {"by handoff scheme", "make-before-break"},
	"studies-joint":             {"by link policy", "Case: as built in", "dl-mdc:network=false"},
	"studies-pilot-period":      {"Pilot period (ms)", "0.01 0.1 1 10", "Drone speed: 0.1 m/s"},
	"studies-slow-surfaces":     {"Switch time of surface ris (ms)", "level error 1.5 m, height error 3 m"},
	"studies-surface-placement": {"by position of surface ris", "(90, −70, 70) m", "Facing of surface ris changes with"},
	"studies-switch-time":       {"Switch time of surface ris (ms)", "0.001 0.01 0.1 1 10 100"},
	"studies-two-stations":      {"by policy", "gru:outage_price=100"},
}

var examples struct {
	sync.Once
	results *batch.Results
}

// flownExamples returns one batch of every example study, each flown for a moment.
func flownExamples(t *testing.T) *batch.Results {
	examples.Do(func() {
		var studies []string
		for _, folder := range []string{"learning", "results", "studies"} {
			for _, path := range must(filepath.Glob(must(filepath.Abs("../../../docs/examples/" + folder + "/*.yaml")))) {
				name := folder + "-" + filepath.Base(path)
				studies = append(studies, filepath.Join(t.TempDir(), name))
				text := strings.ReplaceAll(string(must(os.ReadFile(path))), "start: 500ms", "start: 0s")
				if err := os.WriteFile(studies[len(studies)-1], fmt.Appendf(nil, "name: %s\n%s", strings.TrimSuffix(name, ".yaml"), text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		examples.results = flown(t, studies, "duration=10ms", "seeds=1")
	})
	if examples.results == nil || len(examples.results.Studies) != len(wordsOfExamples) {
		t.Fatal("the example studies weren't flown, or wordsOfExamples doesn't list just those")
	}
	return examples.results
}

// pageHeight is that of the text of a journal's page, in points.
const pageHeight = 9.5 * 72

func TestTheCommandLinesFigureOfEveryExampleStudy(t *testing.T) {
	all := flownExamples(t)
	left := all.Combinations
	for _, study := range all.Studies {
		one := &batch.Results{Outline: batch.Outline{Keys: all.Keys, Studies: []batch.Study{study}}, Combinations: left[:study.Combinations]}
		left = left[study.Combinations:]
		f := FigureOfBatch(one, Selection{Metrics: []string{"throughput_mbps"}})
		columns := 1
		if len(f.Panels) > 3 {
			columns = 2
		}
		svg := savedAs(t, f, "svg")
		texts := checkPrintAcross(t, columns, svg, savedAs(t, f, "pdf"))
		if height := regexp.MustCompile(`<svg [^>]*height="([\d.]+)pt"`).FindSubmatch(svg)[1]; must(strconv.ParseFloat(string(height), 64)) > pageHeight {
			t.Errorf("%s is %s points high, which no page holds", study.Name, height)
		}
		wantWords(t, study.Name, texts, append([]string{"Throughput (Mb/s)"}, wordsOfExamples[study.Name]...))
	}
}

func savedAs(t *testing.T, f figure.Figure, ending string) []byte {
	path := filepath.Join(t.TempDir(), "figure."+ending)
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(path))
}

// squeezed leaves out the spaces of some texts, so that it doesn't matter where they were wrapped.
func squeezed(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, "")), "")
}

func wantWords(t *testing.T, name string, texts, want []string) {
	t.Helper()
	for _, words := range want {
		if !strings.Contains(squeezed(texts...), squeezed(words)) {
			t.Errorf("%s doesn't say %q in %q", name, words, texts)
		}
	}
}

// unfit matches what is cut, YAML, a dotted key, a metric's name, a unit without its space, or a number that isn't rounded.
var unfit = regexp.MustCompile(`…|[{}]|[a-z]\.[a-z]|_(mbps|fraction)|\(log\)|\d(us|ms|deg|dBm|GFLOP|m/s)|\d\.\d*[1-9]\d{4}|NaN|undefined`)

// checkPrint holds the two files of a figure to a journal's column, and returns the texts that it shows.
func checkPrint(t *testing.T, svg, pdf []byte) []string {
	t.Helper()
	return checkPrintAcross(t, 1, svg, pdf)
}

func checkPrintAcross(t *testing.T, columns int, svg, pdf []byte) (texts []string) {
	t.Helper()
	if !regexp.MustCompile(fmt.Sprintf(`<svg [^>]*width="%dpt"`, 252*columns)).Match(svg) {
		t.Errorf("the SVG is not %d × 88.9 mm wide: %.200s", columns, svg)
	}
	for _, text := range textsOf(t, regexp.MustCompile(`<title>[^<]*</title>`).ReplaceAll(svg, nil)) {
		if texts = append(texts, text); unfit.MatchString(text) {
			t.Errorf("%q is unfit for print", text)
		}
	}
	if _, err := exec.LookPath("pdftotext"); err == nil || os.Getenv("CI") != "" {
		checkPDF(t, columns, pdf, texts)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" })
}

// checkPDF has Poppler find the SVG's letters in a PDF, each word on the page and clear of the others.
func checkPDF(t *testing.T, columns int, pdf []byte, texts []string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "pdftotext", "-bbox", "-", "-")
	command.Stdin = bytes.NewReader(pdf)
	var file struct {
		Page struct {
			Width  float64 `xml:"width,attr"`
			Height float64 `xml:"height,attr"`
			Words  []struct {
				Text   string  `xml:",chardata"`
				Left   float64 `xml:"xMin,attr"`
				Right  float64 `xml:"xMax,attr"`
				Top    float64 `xml:"yMin,attr"`
				Bottom float64 `xml:"yMax,attr"`
			} `xml:"word"`
		} `xml:"body>doc>page"`
	}
	if err := xml.Unmarshal(must(command.Output()), &file); err != nil {
		t.Fatal(err)
	}
	page, found := file.Page, ""
	for i, word := range page.Words {
		if found += word.Text; word.Left < 0 || word.Top < 0 || word.Right > page.Width || word.Bottom > page.Height {
			t.Errorf("%+v is off the page", word)
		}
		for _, other := range page.Words[:i] {
			if min(word.Right, other.Right)-max(word.Left, other.Left) > 0.5 && min(word.Bottom, other.Bottom)-max(word.Top, other.Top) > 1.5 {
				t.Errorf("%+v runs into %+v", word, other)
			}
		}
	}
	letters := func(text string) string {
		return string(slices.Sorted(slices.Values([]rune(squeezed(strings.NewReplacer("–", "−", "μ", "µ").Replace(text))))))
	}
	if page.Width != float64(252*columns) || letters(found) != letters(strings.Join(texts, "")) {
		t.Errorf("the PDF is %g points wide and says %q, and the SVG %q", page.Width, found, texts)
	}
}

func TestKeysAndValuesInWords(t *testing.T) {
	for key, want := range map[string]string{
		"drones[0].mobility.speed": "speed of drone 0", "surfaces.ris": "surface ris", "radio.evm": "EVM", "stations.bs.rf_chains": "RF chains of station bs",
		"policies.link.top_k": "top k of the link policy", "weather.wind.speed": "wind speed", "control.link.loss": "control link loss",
	} {
		if got := keyInWords(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	for value, want := range map[string]string{
		"21.5443us": "21.5 µs", "{azimuth: -40deg, toward: [1, 2]}": "azimuth −40°, toward (1, 2)", "{}": "default", `{a: {b_c: "x, y"}, d: 5%}`: "a (b c x, y), d 5%",
	} {
		if got := strings.ReplaceAll(valueInWords("", value, 3), "\u00a0", " "); got != want {
			t.Errorf("%s is %q, want %q", value, got, want)
		}
	}
	if got := distinctly([]float64{1.0001, 1.0002, 21.54434}, figure.Written); !slices.Equal(got, []string{"1.0001", "1.0002", "21.544"}) {
		t.Errorf("close values read %q", got)
	}
}

func TestAHeatMapHasRoundTicksWhereItsValuesAreNot(t *testing.T) {
	results := sweep(t, "{surfaces.ris.switch_time: {from: 1us, to: 100us, count: 4, scale: log}}")
	want := []figure.Tick{{Value: 0, Text: "1"}, {Value: 1.5, Text: "10"}, {Value: 3, Text: "100"}}
	key := OfBatch(results).data.Batch.Studies[0].Keys[0]
	if !slices.EqualFunc(key.Cells.Ticks, want, func(a, b figure.Tick) bool { return a.Text == b.Text && near(a.Value, b.Value, 1e-5) }) || key.Labels[2] != "21.5\u00a0µs" {
		t.Errorf("the ticks are %v, and the labels %q", key.Cells.Ticks, key.Labels)
	}
}
