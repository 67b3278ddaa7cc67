package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Axis is one side of a panel, or its scale of colours.
type Axis struct {
	Title  string   `json:"title"` // in words, with the unit in brackets
	Log    bool     `json:"log,omitempty"`
	Zero   bool     `json:"zero,omitempty"`  // it takes in 0, and has a line there; not for a log axis
	Names  []string `json:"names,omitempty"` // if set, of the values 0, 1, 2 and so on
	Narrow bool     `json:"-"`               // it lies beside the names of rows, so has room for fewer ticks
	// Min and Max come from the data if both are 0, and Ticks if there are none.
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Ticks []Tick  `json:"ticks"`
}

// Tick is a mark on an axis. A minor one has no text.
type Tick struct {
	Value float64 `json:"value"`
	Text  string  `json:"text"`
}

// Titled returns some words with their unit, if they have one.
func Titled(words, unit string) string {
	if unit == "" {
		return words
	}
	return words + " (" + unit + ")"
}

// CallsForLog reports whether the finite values are all positive, and spread too widely for an even scale.
func CallsForLog(values []float64) bool {
	low, high := rangeOf(values, false)
	return low > 0 && high >= 50*low && low < high
}

// Reach returns what an axis must take in to show some values with their intervals, which may be nil. A log axis
// doesn't follow an interval below a tenth of its value, as it might never get there. That one ends in an arrow.
func Reach(values, low, high []float64, log bool) []float64 {
	reach := slices.Concat(values, high)
	for i, end := range low {
		if log && end < values[i]/10 {
			end = values[i] / 10
		}
		reach = append(reach, end)
	}
	return reach
}

// rangeOf returns the least and the greatest value that an axis can show. If there is none, the first is the greater.
func rangeOf(values []float64, log bool) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if finite(value) && (value > 0 || !log) {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high
}

// Around returns the axis with ticks, and a range that reaches a little past some values. It keeps any that it has.
func (a Axis) Around(values []float64) Axis { return a.fitted(values, 0.05) }

// Spanning is [Axis.Around] for a range that ends where the values do.
func (a Axis) Spanning(values []float64) Axis { return a.fitted(values, 0) }

func (a Axis) fitted(values []float64, margin float64) Axis {
	switch {
	case a.Ticks != nil:
		return a
	case a.Names != nil:
		a.Min, a.Max = -0.5, float64(len(a.Names))-0.5
		for i, name := range a.Names {
			a.Ticks = append(a.Ticks, Tick{float64(i), name})
		}
		return a
	case a.Min == 0 && a.Max == 0:
		a.Min, a.Max = a.rangeFor(values, margin)
	}
	low, high := rangeOf(values, false)
	whole := high > low && !slices.ContainsFunc(values, func(value float64) bool { return finite(value) && value != math.Round(value) })
	room := 44 // in letters
	if a.Narrow {
		room = 25
	}
	for steps := 7; steps >= 3 && (len(a.Ticks) == 0 || lettersOf(a.Ticks) > room); steps-- {
		switch {
		case a.Log:
			a.Ticks = logTicks(a.Min, a.Max, steps)
		case whole && margin > 0 && a.Max-a.Min < float64(steps):
			a.Ticks = ticksBy(a.Min, a.Max, 1)
		default:
			if ticks := RoundTicks(a.Min, a.Max, steps); len(ticks) > 1 {
				a.Ticks = ticks
			}
		}
	}
	return a
}

func lettersOf(ticks []Tick) int {
	count, longest := 0, 0
	for _, tick := range ticks {
		if tick.Text != "" {
			count, longest = count+1, max(longest, utf8.RuneCountInString(tick.Text))
		}
	}
	return count * (longest + 1)
}

func (a Axis) rangeFor(values []float64, margin float64) (low, high float64) {
	if low, high = rangeOf(values, a.Log); a.Zero {
		low, high = min(low, 0), max(high, 0)
	}
	switch {
	case low > high && a.Log:
		return 1, 10
	case low > high:
		return 0, 1
	case a.Log && high < 10*low:
		middle := math.Sqrt(low) * math.Sqrt(high)
		return middle / 3.5, middle * 3.5
	case a.Log:
		factor := math.Pow(high/low, margin)
		return low / factor, high * factor
	case low == 0 && high == 0 && a.Zero:
		return -1, 1
	case low == 0 && high == 0: // most such quantities can't be negative
		return -margin, 1
	case high-low <= 1e-9*math.Abs(high):
		return low - 0.1*math.Abs(low), high + 0.1*math.Abs(high)
	}
	return low - margin*(high-low), high + margin*(high-low)
}

// RoundTicks cuts a range into at most so many steps, each of 1, 2 or 5 times a power of ten.
func RoundTicks(low, high float64, steps int) []Tick {
	rough := (high - low) / float64(steps)
	decade := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range [...]float64{1, 2, 5} {
		if factor*decade >= rough {
			return ticksBy(low, high, factor*decade)
		}
	}
	return ticksBy(low, high, 10*decade)
}

func ticksBy(low, high, step float64) (ticks []Tick) {
	decimals, size := max(0, -int(math.Floor(math.Log10(step)+1e-9))), max(-low, high)
	for i := math.Ceil(low/step - 1e-9); i <= high/step+1e-9; i++ {
		value := i*step + 0 // not −0
		text := strings.ReplaceAll(strconv.FormatFloat(value, 'f', decimals, 64), "-", "−")
		if size >= largestPlain || size < leastPlain {
			text = withExponent(value, 12)
		}
		ticks = append(ticks, Tick{value, text})
	}
	return ticks
}

// logTicks labels powers of ten, and 2 and 5 times them if there is room. Minor ticks show that the scale is logarithmic.
func logTicks(low, high float64, steps int) (ticks []Tick) {
	decades := math.Log10(high / low)
	stride := int(math.Ceil(decades / float64(steps)))
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high*(1+1e-9); power++ {
		for factor := 1.0; factor < 10 && (factor == 1 || decades < 9); factor++ {
			tick := Tick{Value: factor * math.Pow10(power)}
			if factor == 1 && power%stride == 0 || (factor == 2 || factor == 5) && decades < 2 {
				tick.Text = Written(tick.Value, 1)
			}
			if low*(1-1e-9) <= tick.Value && tick.Value <= high*(1+1e-9) {
				ticks = append(ticks, tick)
			}
		}
	}
	if slices.ContainsFunc(ticks, func(tick Tick) bool { return strings.Contains(tick.Text, "e") }) { // then all have an exponent
		for i, tick := range ticks {
			if tick.Text != "" {
				ticks[i].Text = withExponent(tick.Value, 1)
			}
		}
	}
	return ticks
}

// Numbers outside these are written with an exponent.
const leastPlain, largestPlain = 1e-4, 1e6

// Written returns a number as a figure shows it: with so many digits, or all its whole ones.
func Written(value float64, digits int) string {
	size := math.Abs(value)
	if size >= largestPlain || size < leastPlain*(1-1e-9) {
		return withExponent(value, digits)
	}
	if size < math.Pow10(digits) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	} else {
		value = math.Round(value)
	}
	return strings.ReplaceAll(strconv.FormatFloat(value, 'f', -1, 64), "-", "−")
}

func withExponent(value float64, digits int) string {
	if value == 0 {
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', max(1, digits-1), 64), "e")
	power, _ := strconv.Atoi(exponent)
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")+"e"+strconv.Itoa(power), "-", "−")
}
