package figure

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"
)

func TestAnAxisTakesInItsValuesWithRoundTicksThatReadAsTheyLie(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := Axis{Log: rapid.Bool().Draw(t, "log"), Narrow: rapid.Bool().Draw(t, "narrow")}
		size, values := math.Pow10(rapid.IntRange(-12, 12).Draw(t, "power")), []float64{math.NaN()}
		for _, count := range rapid.SliceOfN(rapid.IntRange(-100_000, 100_000), 1, 4).Draw(t, "values") {
			values = append(values, float64(count)*size)
		}
		a = a.Around(values)
		if slices.ContainsFunc(values, func(value float64) bool { return a.shows(value) && (value < a.Min || value > a.Max) }) {
			t.Fatalf("%+v leaves out a value", a)
		}
		labelled := slices.DeleteFunc(a.Ticks, func(tick Tick) bool { return tick.Text == "" })
		if len(labelled) < 2 || len(labelled) > 8 {
			t.Fatalf("the ticks are %v", labelled)
		}
		step := labelled[1].Value - labelled[0].Value
		for _, tick := range labelled {
			read, err := strconv.ParseFloat(strings.ReplaceAll(tick.Text, "−", "-"), 64)
			if a.Log {
				step = tick.Value
			}
			if err != nil || math.Abs(read-tick.Value) > 1e-6*step || !regexp.MustCompile(`^[125]\.0000e`).MatchString(strconv.FormatFloat(step, 'e', 4, 64)) {
				t.Fatalf("%v is not round, or not what it reads, among %v", tick, labelled)
			}
		}
	})
}

func TestAnAxisOfZerosHasNegativeTicksOnlyForDifferences(t *testing.T) {
	if means, differences := (Axis{}).Around([]float64{0, 0}), (Axis{Zero: true}).Around([]float64{0, 0}); means.Ticks[0].Value != 0 || differences.Ticks[0].Value != -1 {
		t.Errorf("the ticks are %v and %v", means.Ticks, differences.Ticks)
	}
}

func TestWrappingKeepsEveryLetterWithinTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := rapid.StringOfN(rapid.RuneFrom([]rune("iWδ :=_-")), 0, 80, -1).Draw(t, "text"), vg.Length(rapid.IntRange(20, 200).Draw(t, "width"))
		lines := wrap([]string{text}, plainText, width)
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(text, " ", "") ||
			slices.ContainsFunc(lines, func(line string) bool { return plainText.Width(line) > width }) {
			t.Fatalf("the lines are %q", lines)
		}
	})
}

func TestAnIntervalThatGoesOnBelowALogAxisEndsInAnArrowAndNotACap(t *testing.T) {
	s := Series{X: []float64{1, 2}, Y: []float64{10, 0.1}, Low: []float64{5, 0}, High: []float64{20, 1}}
	p := Panel{Y: Axis{Log: true}, Series: []Series{s}}.Fitted()
	for i, wantLevel := range []bool{true, false} {
		drawn := new(recorder.Canvas)
		marks{Series: s}.drawInterval(draw.NewCanvas(drawn, 100, 100), i, p.Y, vg.Point{Y: 1}, func(value float64) vg.Point { return vg.Point{Y: vg.Length(math.Log10(value))} })
		end := drawn.Actions[len(drawn.Actions)-1].(*recorder.Stroke).Path
		if level := end[0].Pos.Y == end[1].Pos.Y; level != wantLevel || float64(end[1].Pos.Y) != math.Log10(max(s.Low[i], p.Y.Min)) || p.Y.Min > 0.01 {
			t.Errorf("the interval from %g ends in %v, on an axis from %g", s.Low[i], end, p.Y.Min)
		}
	}
}
