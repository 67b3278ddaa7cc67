package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
)

// entryNouns has the word for an entry of each list whose entries go by name.
var entryNouns = map[string]string{
	"stations": "station", "surfaces": "surface", "drones": "drone", "users": "user", "blockers": "blocker", "city.buildings": "building",
}

// keyPhrases has the words for keys, or parts of an entry's, whose own would mislead or say too little.
var keyPhrases = map[string]string{
	"control.speed": "controller speed", "control.period": "decision period", "control.map": "controller's map",
	"control.pilot_period": "pilot period", "control.precoder_period": "precoder period", "control.flight_period": "flight control period",
	"frame": "frame length", "radio.carrier": "carrier frequency", "radio.rate": "rate model", "weather.rain": "rain rate",
	"mobility.speed": "speed", "bits": "phase bits", "power": "transmit power",
	"navigation.level_error": "horizontal position error", "navigation.height_error": "vertical position error",
	"wobble.attitude": "attitude wobble", "wobble.position": "position wobble",
}

// spelling turns the name of a key or a metric into words.
var spelling = strings.NewReplacer("_", " ", ".", " ", "snr", "SNR", "sinr", "SINR", "tcp", "TCP", "evm", "EVM", "rf_", "RF ", "rtt", "RTT", "ssb", "SSB")

// keyInWords turns surfaces.ris.switch_time into "switch time of surface ris".
func keyInWords(key string) string {
	key = strings.NewReplacer("[", ".", "]", "").Replace(key)
	plain := func(key string) string {
		return cmp.Or(keyPhrases[key], spelling.Replace(strings.TrimPrefix(strings.TrimPrefix(key, "radio."), "weather.")))
	}
	if rest, found := strings.CutPrefix(key, "policies."); found {
		if slot, option, found := strings.Cut(rest, "."); found {
			return spelling.Replace(option) + " of the " + slot + " policy"
		}
		return rest + " policy"
	}
	for list, noun := range entryNouns {
		rest, found := strings.CutPrefix(key, list+".")
		if !found {
			continue
		}
		switch name, part, _ := strings.Cut(rest, "."); {
		case name == noun:
			return strings.TrimSpace(noun + " " + plain(part))
		case part == "":
			return noun + " " + name
		default:
			return plain(part) + " of " + noun + " " + name
		}
	}
	return plain(key)
}

func capitalised(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:]
}

// uncapitalised leaves an abbreviation as it is.
func uncapitalised(title string) string {
	if len(title) > 1 && unicode.IsUpper(rune(title[1])) {
		return title
	}
	return strings.ToLower(title[:1]) + title[1:]
}

var unitSpelling = strings.NewReplacer("us", "µs", "deg", "°", "^", "", "2", "²", "3", "³")

// withUnit writes a number and its unit as in print.
func withUnit(number, unit string) string {
	if unit = unitSpelling.Replace(unit); unit == "" || unit == "%" || strings.HasPrefix(unit, "°") {
		return number + unit
	}
	return number + "\u00a0" + unit
}

// valueTokens are those of YAML on one line: a quoted text, a sign, a key with its colon, or a plain value.
var valueTokens = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}\[\], ]|\w+: |[^{}\[\],]+`)

// ofPoint matches the keys whose bare numbers are metres.
var ofPoint = regexp.MustCompile(`\.(position|start|min|max|centre|corner)$`)

// valueInWords turns a key's {azimuth: -40deg, toward: [1, 2]} into "azimuth −40°, toward (1, 2)".
func valueInWords(key, text string, digits int) string {
	if strings.HasPrefix(text, "[") && ofPoint.MatchString(key) && !strings.ContainsFunc(text, unicode.IsLetter) {
		return withUnit(valueInWords("", text, digits), "m")
	}
	if strings.HasPrefix(text, "{") && text != "{}" {
		text = strings.TrimSuffix(text[1:], "}")
	}
	signs := map[string]string{"{": "(", "[": "(", "}": ")", "]": ")", "{}": "default", "[]": "none", "null": "not set", "true": "on", "false": "off"}
	return valueTokens.ReplaceAllStringFunc(text, func(token string) string {
		if number, unit, ok := scenarios.SplitNumber(token); ok {
			return withUnit(figure.Written(number, digits), unit)
		}
		if inner, isKey := strings.CutSuffix(token, ": "); isKey {
			return spelling.Replace(inner) + " "
		}
		if quoted, err := strconv.Unquote(token); err == nil {
			return quoted
		}
		return cmp.Or(signs[token], token)
	})
}

// distinctly writes each of some items with the fewest digits, from 3, that keep them apart. It returns nil if none do.
func distinctly[T any](items []T, write func(item T, digits int) string) []string {
	for digits := 3; digits <= 15; digits++ {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = write(item, digits)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(texts)))) == len(texts) {
			return texts
		}
	}
	return nil
}
