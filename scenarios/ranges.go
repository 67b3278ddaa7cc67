package scenarios

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/skybeam-sim/skybeam/sim/units"
)

// valueRange is evenly spaced numbers, in the unit of the first.
type valueRange struct {
	from, to    float64
	count       int
	unit        string
	logarithmic bool
}

// asRange returns the range, or what is wrong with which of its keys.
func (s *Span) asRange() (r valueRange, key string, err error) {
	if s.From == "" || s.To == "" || s.Step == "" && s.Count == nil {
		return r, "", errors.New("a range needs from, to, and step or count, as in {from: 1ms, to: 9ms, count: 5}")
	}
	var ok bool
	if r.from, r.unit, ok = SplitNumber(s.From); !ok {
		return r, "from", fmt.Errorf("%q is no number, bare or with a known unit; list other values in [brackets]", s.From)
	}
	if r.to, ok = NumberIn(s.To, r.unit); !ok {
		return r, "to", fmt.Errorf("%q is not the same kind of quantity as %q; give both in one unit", s.To, s.From)
	}
	switch r.logarithmic = s.Scale == "log"; {
	case r.from == r.to:
		return r, "to", errors.New("is where the range starts; give another value, or a list of one")
	case r.logarithmic && (min(r.from, r.to) <= 0 || inDecibels(r.unit)):
		return r, "scale", errors.New("a log range needs both ends above 0 and not in decibels; use a linear one")
	case s.Count != nil:
		r.count = *s.Count
		return r, "", nil
	}
	r, err = r.inStepsOf(s.Step)
	return r, "step", err
}

func (r valueRange) inStepsOf(text string) (valueRange, error) {
	step, unit, ok := SplitNumber(text)
	if ok && unit != r.unit && (!inDecibels(unit) || !inDecibels(r.unit)) {
		zero, _ := NumberIn("0"+unit, r.unit)
		step, ok = NumberIn(text, r.unit)
		step, ok = step-zero, ok && !inDecibels(unit) && !inDecibels(r.unit)
	}
	if !ok || step == 0 {
		return r, fmt.Errorf("%q is no step for this range; give one such as 1%s", text, r.unit)
	}
	step = math.Copysign(step, r.to-r.from)
	steps := math.Floor((r.to-r.from)/step + 1e-9)
	switch {
	case !(steps < MaxRuns):
		return r, fmt.Errorf("%s takes the range past the limit of %d runs; use a larger step", text, MaxRuns)
	case steps < 1:
		return r, fmt.Errorf("%s is longer than the range; use a smaller step", text)
	}
	r.count, r.to = int(steps)+1, r.from+steps*step
	return r, nil
}

// text writes a value as a user would: three steps of 0.1 make 0.3, and one
// whose digits go on is cut at a hundred-thousandth of the gap to its neighbours.
func (r valueRange) text(index int) string {
	share, gaps := float64(index)/float64(r.count-1), float64(r.count-1)
	value, size, gap := r.from*(1-share)+r.to*share, max(math.Abs(r.from), math.Abs(r.to)), math.Abs(r.to-r.from)/gaps
	if r.logarithmic {
		value = r.from * math.Pow(r.to/r.from, share)
		size, gap = value, value*min(1, math.Abs(math.Log(r.to/r.from))/gaps)
	}
	switch exact := rounded(value, size, 14); {
	case index == 0:
		value = r.from
	case index == r.count-1 || exact == rounded(value, size, 11):
		value = exact
	default:
		value = rounded(value, gap, 6)
	}
	if value == 0 {
		return "0" + r.unit // never -0
	}
	return strconv.FormatFloat(value, 'f', -1, 64) + r.unit
}

// rounded keeps as many decimals as so many digits of size have.
func rounded(value, size float64, digits int) float64 {
	decimals := min(max(0, digits-1-int(math.Floor(math.Log10(size)))), 400)
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64)
	return value
}

var numberAndUnit = regexp.MustCompile(`^\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(.*?)\s*$`)

// SplitNumber returns the number and the unit, which may be empty, of a text such as "100us".
func SplitNumber(text string) (number float64, unit string, ok bool) {
	parts := numberAndUnit.FindStringSubmatch(strings.ReplaceAll(text, "−", "-"))
	if parts == nil {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	return number, parts[2], err == nil && (parts[2] == "" || parserOf(parts[2]) != nil)
}

// NumberIn returns a text such as "10ms" as a number in a unit of the same kind, or as a bare number if that is empty.
func NumberIn(text, unit string) (number float64, ok bool) {
	number, own, ok := SplitNumber(text)
	if !ok || own == unit {
		return number, ok
	}
	parse := parserOf(unit)
	if parse == nil {
		return 0, false
	}
	value, err := parse(text)
	zero, _ := parse("0" + unit)
	one, _ := parse("1" + unit)
	if number = (value - zero) / (one - zero); strings.EqualFold(unit, "dBm") || strings.EqualFold(unit, "dBW") {
		number = 10 * math.Log10(value/zero)
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 12, 64), 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

func inDecibels(unit string) bool { return strings.HasPrefix(strings.ToLower(unit), "db") }

var quantities = []units.Quantity{
	units.Hertz(0), units.Metres(0), units.Speed(0), units.Angle(0), units.DB(0), units.Watts(0), units.BitRate(0), units.Bits(0),
	units.Kelvin(0), units.Hectopascals(0), units.Density(0), units.RainRate(0), units.Fraction(0), units.Flops(0), units.Kilograms(0),
	units.Joules(0), units.Acceleration(0), units.Jerk(0), units.AngularRate(0),
}

// parsers keeps what parserOf has found, by unit.
var parsers sync.Map

type parser = func(text string) (float64, error)

// parserOf returns what reads quantities of a unit's kind, or nil if it is no unit.
func parserOf(unit string) parser {
	if found, known := parsers.Load(unit); known {
		return found.(parser)
	}
	candidates := []parser{func(text string) (float64, error) {
		t, err := units.ParseTime(text)
		return float64(t), err
	}}
	for _, quantity := range quantities {
		candidates = append(candidates, units.DimensionOf(quantity).Parse)
	}
	for _, parse := range candidates {
		if _, err := parse("1 " + unit); err == nil {
			parsers.Store(unit, parse)
			return parse
		}
	}
	return nil
}
