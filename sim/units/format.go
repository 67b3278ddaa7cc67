package units

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"
)

// recentTexts spares exact arithmetic on the same few values, which every drone and every run of a batch repeats.
type recentTexts struct {
	sync.Mutex
	texts map[float64]string
}

// Format returns the shortest text, among the dimension's usual units, that
// [Dimension.Parse] reads back as exactly value.
func (d *Dimension) Format(value float64) string {
	if value == 0 {
		return "0" + d.units[0].spellings[0]
	}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return strconv.FormatFloat(value, 'g', -1, 64) + d.units[0].spellings[0]
	}
	const mostTexts = 1024
	recent := &d.formatted
	recent.Lock()
	defer recent.Unlock()
	text, known := recent.texts[value]
	if !known {
		if len(recent.texts)%mostTexts == 0 {
			recent.texts = map[float64]string{}
		}
		text = d.shortest(value)
		recent.texts[value] = text
	}
	return text
}

func (d *Dimension) shortest(value float64) string {
	best, least := "", math.MaxInt
	for _, u := range d.units {
		if !u.printed {
			continue
		}
		text := u.write(value)
		length := len(text)
		if u.level {
			length -= 2 // 20dBm reads better than 0.1W
		}
		if text != "" && length < least {
			best, least = text, length
		}
	}
	return best
}

// write returns value in u with the fewest digits that are exact, or "" if none are.
func (u unit) write(value float64) string {
	number := u.number(value)
	if number == nil {
		return ""
	}
	rough, _ := number.Float64()
	for decimals := range 18 {
		if rounded, _ := strconv.ParseFloat(strconv.FormatFloat(rough, 'e', decimals, 64), 64); math.Abs(rounded-rough) > 1e-9*max(1, math.Abs(rough)) {
			continue // plainly too few, which spares the exact arithmetic
		}
		digits := number.Text('e', decimals)
		if u.value(rational(digits)) == value {
			return plain(digits) + u.spellings[0]
		}
	}
	return ""
}

// number is the inverse of [unit.value], or nil where there is none.
func (u unit) number(value float64) *big.Float {
	exact := new(big.Rat).SetFloat64(value)
	number := new(big.Float).SetPrec(100).SetRat(exact.Quo(exact.Sub(exact, u.zero), u.size))
	if !u.level {
		return number
	}
	linear, _ := number.Float64()
	if linear <= 0 || math.IsInf(linear, 0) {
		return nil
	}
	return big.NewFloat(10 * math.Log10(linear))
}

// plain drops the exponent of a number such as 2.5e+02, unless it is very large or small.
func plain(scientific string) string {
	mantissa, exponent, _ := strings.Cut(scientific, "e")
	power, _ := strconv.Atoi(exponent)
	if power < -6 || power > 15 {
		return mantissa + "e" + strconv.Itoa(power)
	}
	_, decimals, _ := strings.Cut(mantissa, ".")
	return rational(scientific).FloatString(max(0, len(decimals)-power))
}
