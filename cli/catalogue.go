package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/phy/rate"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
)

func (c *console) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of scenario files, for an editor",
		Example: "  skybeam schema > skybeam.schema.json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return printJSON(c, scenarios.Schema()) },
	}
}

// section is one list of the catalogue.
type section struct {
	key, title string
	list       []listed
}

func catalogue() []section {
	var builtIn, metrics []listed
	for _, name := range scenarios.BuiltIns() {
		builtIn = append(builtIn, listed{Name: name, Summary: scenarios.Purpose(name)})
	}
	for _, metric := range traces.Definitions {
		metrics = append(metrics, listed{Name: metric.Name, Summary: metric.Meaning})
	}
	sections := []section{{"scenarios", "Scenarios", builtIn}}
	for _, slot := range scenarios.Slots {
		sections = append(sections, section{slot.Name, slot.Heading, listEntries(slot.Entries())})
	}
	return append(sections,
		section{"mobility", "Mobility", listEntries(mobility.Models.Entries())},
		section{"channel", "Channels", listEntries(channel.Models.Entries())},
		section{"traffic", "Traffic", listEntries(traffic.Models.Entries())},
		section{"rate", "Rates", listEntries(rate.Models.Entries())},
		section{"metrics", "Metrics", metrics})
}

type listed struct {
	Name    string         `json:"name"`
	Summary string         `json:"summary"`
	Options []listedOption `json:"options,omitempty"`
}

type listedOption struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Default string `json:"default,omitempty"`
	Doc     string `json:"doc"`
}

func listEntries(entries []options.Entry) []listed {
	list := make([]listed, len(entries))
	for i, entry := range entries {
		list[i] = listed{Name: entry.Name, Summary: entry.Summary}
		for _, key := range entry.Keys {
			list[i].Options = append(list[i].Options, listedOption{key.Path, key.Type, key.Default, key.Doc})
		}
	}
	return list
}

func (c *console) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the built-in scenarios, the policies and models with their options, and the metrics",
		Example: "  skybeam list\n  skybeam list --json    # with each option's meaning",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			sections, all := catalogue(), map[string][]listed{}
			for _, s := range sections {
				all[s.key] = s.list
			}
			return show(c, all, func(page *strings.Builder) {
				for i, s := range sections {
					if i > 0 {
						page.WriteString("\n")
					}
					writeList(page, s.title, s.list)
				}
			})
		},
	}
}

func writeList(page *strings.Builder, title string, list []listed) {
	page.WriteString(title + "\n")
	indent := 0
	for _, entry := range list {
		indent = max(indent, len(entry.Name)+4)
	}
	for _, entry := range list {
		writeWrapped(page, fmt.Sprintf("  %-*s", indent-2, entry.Name), strings.Fields(entry.Summary))
		var settings []string
		for _, option := range entry.Options {
			settings = append(settings, strings.TrimSuffix(option.Name+"="+option.Default, "="))
		}
		if len(settings) > 0 {
			writeWrapped(page, strings.Repeat(" ", indent+2), settings)
		}
	}
}

// pageWidth is the most columns that text takes.
const pageWidth = 100

// writeWrapped writes words after a lead, and goes on under the first of them.
func writeWrapped(page *strings.Builder, lead string, words []string) {
	line := lead
	for i, word := range words {
		if i > 0 && len(line)+len(word) > pageWidth {
			page.WriteString(strings.TrimRight(line, " ") + "\n")
			line = strings.Repeat(" ", len(lead))
		}
		line += word + " "
	}
	page.WriteString(strings.TrimRight(line, " ") + "\n")
}
