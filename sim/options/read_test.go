package options_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/skybeam-sim/skybeam/sim/options"
)

func TestFilesAsTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"mark":       func(text string) string { return "\ufeff" + text },
		"CRLF":       strings.NewReplacer("\n", "\r\n").Replace,
		"CR":         strings.NewReplacer("\n", "\r").Replace,
		"UTF-16LE":   utf16(unicode.LittleEndian),
		"UTF-16BE":   utf16(unicode.BigEndian),
		"tabs":       strings.NewReplacer(": ", ":\t", ", ", ",\t", "\n", "\t\n").Replace,
		"no-break":   strings.NewReplacer(": ", ":\u00a0", "\n  ", "\n\u00a0\u00a0", "- ", "-\u00a0").Replace,
		"no end":     strings.TrimSpace,
		"markers":    func(text string) string { return "--- " + text + "...\n---\n" },
		"old remark": strings.NewReplacer("another", "20\xb0").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			wantSame(t, mustLoad(t, save(corner)), mustLoad(t, corner))
			_, err := load(save(corner + "seed: x\n"))
			wantFaults(t, err, "a.yaml:21: seed:")
		})
	}
	wantSame(t, mustLoad(t, "%YAML 1.2\n---\n"+corner), mustLoad(t, corner))
	wantSame(t, mustLoad(t, "{\n\t\"weather\": {\n\t\t\"humidity\":\"5%\"\n\t}\n}"), mustLoad(t, "weather: {humidity: 5%}"))
}

func TestAColonWithoutASpaceStaysInAListsWord(t *testing.T) {
	for flow, block := range map[string]string{
		"[gru:network=false, track, a:b=c:d]": `["gru:network=false", track, "a:b=c:d"]`,
		"[[x:1], y:2]":                        `[["x:1"], "y:2"]`,
		`[a: 1, {b:2}, "c":3, d:[4]]`:         "[{a: 1}, {b: 2}, {c: 3}, {d: [4]}]",
	} {
		got, want := mustLoad(t, "sweep: {link: "+flow+"}"), mustLoad(t, "sweep:\n  link: "+block)
		if got, want := string(options.Encode(got)), string(options.Encode(want)); got != want {
			t.Errorf("%s is read as\n%s\nand not as\n%s", flow, got, want)
		}
	}
}

func TestAliasesAndMergeKeys(t *testing.T) {
	wantSame(t, mustLoad(t, `drones:
  - &first {name: a, position: &here [1, 2, 3], power: 1W}
  - name: b
    <<: *first
  - <<: [{power: 2W}, *first]
    name: c
  - {<<: *first, name: d, position: *here}
`), mustLoad(t, `drones:
  - {name: a, position: [1, 2, 3], power: 1W}
  - {name: b, position: [1, 2, 3], power: 1W}
  - {name: c, position: [1, 2, 3], power: 2W}
  - {name: d, position: [1, 2, 3], power: 1W}
`))
}

// numbered repeats a format that takes the count so far.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestUnreadableFiles(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ text, want string }{
		{"", "1: the file is empty"},
		{"# nothing\n---\n", "1: the file is empty"},
		{"- a", "1: expected lines of key: value"},
		{"name:a", "1: expected lines of key: value, with a space after the colon"},
		{"name: a\n---\nname: b", "2: a second document"},
		{"name: a\n---\n---\nname: b", "3: a second document"},
		{"weather:\n\thumidity: 5%", "2: this line is indented with a tab"},
		{"name: a\nseed: [1, 2\n", "2: malformed YAML"},
		{"name: a\ncity: \"open\n", "2: malformed YAML"},
		{"name: a\nseed: 1\n  city: b", "2: malformed YAML"},
		{"name: a\n\x00\x01", "2: this is not text"},
		{"name: caf\xe9", "1: \"caf\ufffd\" has a character that is not UTF-8"},
		{"name: !include a", `1: YAML's "!include" is not supported`},
		{"name: *a", `1: the alias "*a" has no finished anchor`},
		{"a: &a [*a]", `1: the alias "*a" has no finished anchor`},
		{"<<: 1", "1: << merges keys"},
		{bomb, "19: aliases expand the file past the limit of 4 MiB"},
		{strings.Repeat("#", 4<<20+1), "1: the file is past the limit of 4 MiB"},
		{"a: " + strings.Repeat("[", 1<<20), "1: nesting is past the limit"},
		{strings.Repeat("- ", 100), "1: nesting is past the limit"},
		{strings.Repeat("k", 300) + ": 1", "1: the keys that lead here are past the limit"},
		{numbered(1001, "k%d: 1\n"), "1001: past the limit of 1000 keys"},
		{strings.Repeat("-\n", 80000), "50002: more empty values"},
		{"a: " + strings.Repeat("<", 200), "1: a run of 100"},
		{"name: |\n a" + strings.Repeat("\n", 200), "102: a run of 100 or more blank lines"},
		{"link: " + strings.Repeat("gru:fallback=", 100), "1: link.fallback.fallback"},
	} {
		_, err := load(c.text)
		wantFaults(t, err, "a.yaml:"+c.want)
	}
}

func BenchmarkLoad(b *testing.B) {
	const drone = "  - name: d%d\n    power: 1W\n    mobility: {model: path, points: [[1, 2, 3], [4, 5, 6]]}\n"
	const flight = "drones:\n- name: a\n  mobility:\n    model: path\n    points:\n"
	for _, c := range []struct{ name, text string }{
		{"scenario", corner},
		{"1000 drones", "drones:\n" + numbered(1000, drone)},
		{"10000 drones", "drones:\n" + numbered(10000, drone)},
		{"10000 points", flight + numbered(10000, "    - [%d, 20.5, 40]\n")},
		{"100000 points", flight + numbered(100000, "    - [%d, 20.5, 40]\n")},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustLoad(b, c.text)
			}
		})
	}
}
