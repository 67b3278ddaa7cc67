package scenarios_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

var update = flag.Bool("update", false, "write docs/reference.md anew")

const referenceHead = `# Reference

Every scenario key and every metric. [Scenarios](scenarios.md) explains the file.
A point is ` + "`[x, y, z]` in metres, or [`{lat, lon, height}`](inputs.md#latitudes-and-longitudes)" + `.

This page is made from the schema, by ` + "`go test ./scenarios -run Reference -update`" + `.
`

const keysHead = "\n| key | takes | default | meaning |\n|---|---|---|---|\n"

var (
	closedRange = regexp.MustCompile(`at least (\S+) and at most `)
	partOfPoint = regexp.MustCompile(`\.(xyz|lat|lon|height)$`)
)

// listedKeys leaves out the parts of each point, which the page's head explains once.
func listedKeys() (keys []options.Key) {
	for _, key := range options.Describe(scenarios.Keys{}) {
		if len(keys) > 0 && partOfPoint.MatchString(key.Path) {
			parent := &keys[len(keys)-1]
			if strings.HasSuffix(key.Path, ".xyz") {
				parent.Type, parent.Default = strings.Replace(parent.Type, "section", "point", 1), key.Default
			}
			if strings.HasSuffix(parent.Type, "point") && strings.HasPrefix(key.Path, parent.Path) {
				continue
			}
		}
		keys = append(keys, key)
	}
	return keys
}

// withoutRepeats replaces rows that an earlier model of the table has too by one row that points there.
func withoutRepeats(table string) string {
	var page strings.Builder
	firstIn := map[string]string{}
	for _, entry := range strings.Split(table, "| **")[1:] {
		head, rows, _ := strings.Cut(entry, "\n")
		model, _, _ := strings.Cut(head, "**")
		var own, repeated, sources []string
		for row := range strings.Lines(rows) {
			if source, seen := firstIn[row]; seen {
				repeated, sources = append(repeated, strings.Fields(row)[1]), append(sources, source)
			} else {
				firstIn[row], own = model, append(own, row)
			}
		}
		fmt.Fprintf(&page, "| **%s\n", head)
		if len(repeated) > 0 {
			fmt.Fprintf(&page, "| %s | | | As for %s. |\n", strings.Join(repeated, ", "), strings.Join(slices.Compact(sources), " and "))
		}
		page.WriteString(strings.Join(own, ""))
	}
	return page.String()
}

func keyRow(name string, key options.Key) string {
	takes, byDefault := key.Type, key.Default
	if key.Range != "" {
		takes += ", " + closedRange.ReplaceAllString(key.Range, "$1 to ")
	}
	if key.Required {
		byDefault = "required"
	} else if byDefault != "" {
		byDefault = "`" + byDefault + "`"
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, takes, byDefault, strings.NewReplacer("|", `\|`, ">", "&gt;").Replace(key.Doc))
}

// reference lists a kind of model once, however many keys can choose one.
func reference() string {
	var plain, sections strings.Builder
	models, kinds, chooser := map[string]*strings.Builder{}, []string{}, map[string]string{}
	entry, kind := regexp.MustCompile(`^([^(]*)\(([^)]*)\)\.?(.*)$`), ""
	for _, key := range listedKeys() {
		parts := entry.FindStringSubmatch(key.Path)
		section, below, isNested := strings.Cut(strings.ReplaceAll(key.Path, "[]", ""), ".")
		switch {
		case section == "users":
			if !isNested {
				fmt.Fprintf(&sections, "\n## users\n\n%s They take the keys of [drones](#drones), apart from `mass` and `airframe`.\n", key.Doc)
			}
		case parts == nil && isNested:
			sections.WriteString(keyRow(below, key))
		case parts == nil && strings.HasSuffix(key.Type, "section"):
			fmt.Fprintf(&sections, "\n## %s\n\n%s\n%s", section, key.Doc, keysHead)
		case parts == nil:
			plain.WriteString(keyRow(section, key))
		case parts[3] == "":
			if kind = key.Type; models[kind] == nil {
				models[kind], kinds, chooser[kind] = new(strings.Builder), append(kinds, kind), parts[1]
			}
			if chooser[kind] == parts[1] {
				fmt.Fprintf(models[kind], "| **`%s`** | | | %s |\n", parts[2], key.Doc)
			}
		case chooser[kind] == parts[1]:
			models[kind].WriteString(keyRow(parts[3], key))
		}
	}
	page := referenceHead + "\n## Top level\n" + keysHead + keyRow("extends", options.Key{Type: "text", Doc: scenarios.ExtendsDoc}) + plain.String() + sections.String()
	for _, kind := range kinds {
		page += fmt.Sprintf("\n## Each %s\n%s%s", kind, keysHead, withoutRepeats(models[kind].String()))
	}
	page += "\n## Metrics\n\nA run's figure is the mean over the drones and users to which it applies, with two exceptions. Counts and energies are totals.\n" +
		"A figure whose meaning says \"all\", such as a latency percentile, is of all drones together.\n" +
		"A figure that applies to none is null.\n\n| metric | meaning |\n|---|---|\n"
	for _, metric := range traces.Definitions {
		page += fmt.Sprintf("| `%s` | %s |\n", metric.Name, metric.Meaning)
	}
	return page
}

func TestTheReferenceIsUpToDate(t *testing.T) {
	const path = "../docs/reference.md"
	if *update {
		writeFile(t, ".", path, reference())
	}
	if page, err := os.ReadFile(path); err != nil || string(page) != reference() {
		t.Errorf("docs/reference.md is stale (%v); run go test ./scenarios -run Reference -update", err)
	}
}
