package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/sim"
)

// table is columns of one length. Like numbers side by side, with no more digits than are shown, compress well.
type table map[string]column

type column = figure.Numbers

func columnOf[T any](items []T, value func(*T) float64) column {
	values := make(column, len(items))
	for i := range items {
		values[i] = value(&items[i])
	}
	return values
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func decimals(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}

// digits rounds to so many significant ones, so nothing but 0 becomes 0.
func digits(value float64, count int) float64 {
	if value == 0 {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', count-1, 64), 64)
	return rounded
}

func seconds(t sim.Time) float64 { return decimals(t.Seconds(), 6) }

// written gives a figure with so many digits, or all its whole ones.
func written(value float64, count int) string {
	switch {
	case !isFinite(value):
		return "–"
	case math.Abs(value) >= math.Pow10(count):
		return fmt.Sprintf("%.0f", value)
	}
	return strconv.FormatFloat(digits(value, count), 'f', -1, 64)
}
