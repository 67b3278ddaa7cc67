package figure_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
)

func ExampleCDF() {
	cdf := figure.CDF("rate", []float64{3, 1, math.NaN(), 2, 4})
	fmt.Println(cdf.X, cdf.Y)
	// Output: [1 2 3 4] [0.25 0.5 0.75 1]
}

var awkward = figure.Figure{Name: "f", Columns: 2, Panels: []figure.Panel{
	{Title: "<b>&", X: figure.Axis{Title: "time, µs"}, Y: figure.Axis{Title: "4 × 4", Log: true}, Series: []figure.Series{
		{Name: "=1+1", Style: figure.MarkedLine, X: []float64{-1, 2, 3}, Y: []float64{5, 0, math.NaN()}, Low: []float64{-4, -1, 0}, High: []float64{14, 1, 2}},
		{Name: "empty", Style: figure.Steps},
	}},
	{Title: "map", Subtitle: "\x01\uffff δ 川", Map: &figure.HeatMap{Colour: figure.Axis{Title: "beam"}, X: []float64{0, 1}, Y: []float64{5, 7}, Values: []float64{1, 2, 3, math.NaN()}}},
	{Title: "nothing", X: figure.Axis{Log: true}},
}}

func written(t *testing.T) map[string][]byte {
	t.Helper()
	folder, files := t.TempDir(), map[string][]byte{}
	err := awkward.Write(folder)
	for _, ending := range []string{"svg", "pdf", "csv"} {
		if err == nil {
			files[ending], err = os.ReadFile(filepath.Join(folder, "f."+ending))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAFigureKeepsItsNumbersAndItsTextAsText(t *testing.T) {
	files := written(t)
	want := `panel,series,x,y,error,value
<b>&,'=1+1,-1,5,9,
<b>&,'=1+1,2,0,1,
<b>&,'=1+1,3,,,
map,beam,0,5,,1
map,beam,1,5,,2
map,beam,0,7,,3
map,beam,1,7,,
`
	if got := string(files["csv"]); got != want {
		t.Errorf("the CSV is\n%s", got)
	}
	if err := xml.Unmarshal(files["svg"], new(struct{})); err != nil || bytes.Contains(files["svg"], []byte("<b>")) {
		t.Errorf("the title got into the SVG as markup: %v", err)
	}
	if !bytes.Contains(files["svg"], []byte(`preserveAspectRatio="none" xlink:href="data:image/png;base64,iVBOR`)) {
		t.Error("the SVG has no heat map that is called a PNG and fills its axes")
	}
}

func TestTheSameFigureGivesTheSameBytes(t *testing.T) {
	first, second := written(t), written(t)
	for ending := range first {
		if !bytes.Equal(first[ending], second[ending]) {
			t.Errorf("two %s files differ", ending)
		}
	}
	if !bytes.Contains(first["pdf"], []byte("D:19700101")) {
		t.Error("the PDF holds the wall clock's date")
	}
}

func TestASeriesOfUnequalLengthsIsRefused(t *testing.T) {
	err := figure.Figure{Name: "f", Panels: []figure.Panel{{Series: []figure.Series{{X: []float64{1}}}}}}.Write(t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "1 x, 0 y") {
		t.Errorf("got %v", err)
	}
}

func TestCloseTicksKeepTheirDigits(t *testing.T) {
	folder := t.TempDir()
	f := figure.Figure{Name: "f", Panels: []figure.Panel{{Series: []figure.Series{{X: []float64{-1, 1.1}, Y: []float64{99.8, 99.9}}}}}}
	if err := f.Write(folder); err != nil {
		t.Fatal(err)
	}
	svg, _ := os.ReadFile(filepath.Join(folder, "f.svg"))
	for _, label := range []string{">99.80<", ">99.86<", ">0.0<", ">−0.5<"} {
		if !bytes.Contains(svg, []byte(label)) {
			t.Errorf("no tick reads %s", label)
		}
	}
}
