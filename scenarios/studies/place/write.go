package place

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Text returns the scenario that has a result's choice, for a file in a folder. It extends the start, and has what --set changed.
func (s *Study) Text(result *Result, folder string) ([]byte, error) {
	source := s.study.Source
	if _, isBuiltIn := scenarios.BuiltIn(source); !isBuiltIn {
		source = scenarios.PathFrom(folder, source)
		if _, clashes := scenarios.BuiltIn(source); clashes {
			source = "./" + source
		}
	}
	text, err := s.extension(source, result.set)
	head := fmt.Sprintf("# Written by skybeam place, which searched for %s. A later search may replace this file.\n", result.Objective)
	return append([]byte(head), text...), err
}

// CheckSet refuses a --set that the written scenario would not repeat exactly, such as one with a relative path.
func (s *Study) CheckSet() error {
	if len(s.study.Changes.Set) == 0 {
		return nil
	}
	folder, err := os.MkdirTemp("", "skybeam-place-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	wanted, err := s.withAbsoluteSource()
	if err != nil {
		return err
	}
	path := filepath.Join(folder, "placed.yaml")
	text, err := s.extension(wanted.source, nil)
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		return err
	}
	if written, err := scenarios.Load(path, scenarios.Changes{}); err == nil {
		if written.Name = wanted.keys.Name; bytes.Equal(options.Encode(written.Keys), options.Encode(wanted.keys)) {
			return nil
		}
	}
	return options.Faultf("--set", 0, "the scenario that is written could not repeat these changes; put them in a file with extends: %s, and place that", s.study.Source)
}

type resolved struct {
	source string
	keys   scenarios.Keys
}

// withAbsoluteSource returns the start as it is when named from any folder.
func (s *Study) withAbsoluteSource() (resolved, error) {
	source := s.study.Source
	if _, isBuiltIn := scenarios.BuiltIn(source); isBuiltIn || filepath.IsAbs(source) {
		return resolved{source, s.start.Keys}, nil
	}
	source, err := filepath.Abs(source)
	if err != nil {
		return resolved{}, err
	}
	scenario, err := scenarios.Load(source, s.study.Changes)
	if err != nil {
		return resolved{}, err
	}
	return resolved{source, scenario.Keys}, nil
}

// extension returns the YAML that extends a source by the study's --set and some more.
func (s *Study) extension(source string, set []string) ([]byte, error) {
	root := &branch{}
	root.child("extends").text = scalar(source)
	lists := namesByList(&s.start.Keys)
	for _, assignment := range slices.Concat(s.study.Changes.Set, set) {
		key, value, _ := strings.Cut(assignment, "=")
		path := strings.FieldsFunc(strings.TrimSpace(key), func(r rune) bool { return strings.ContainsRune(".[]", r) })
		at := root
		if names := lists[path[0]]; len(path) > 1 && names != nil {
			at = root.child(path[0])
			var name string
			name, path = entryOf(names, path[1:])
			at.named, at = true, at.child(name)
		}
		for _, step := range path {
			at = at.child(step)
		}
		if err := at.assign(strings.TrimSpace(value)); err != nil {
			return nil, options.Faultf("--set "+key, 0, "%v", err)
		}
	}
	var text strings.Builder
	root.writeBlock(&text, "")
	return []byte(text.String()), nil
}

func namesByList(keys *scenarios.Keys) map[string][]string {
	lists := map[string][]string{}
	add := func(list, name string) { lists[list] = append(lists[list], name) }
	for _, entry := range keys.Stations {
		add("stations", entry.Name)
	}
	for _, entry := range keys.Surfaces {
		add("surfaces", entry.Name)
	}
	for _, entry := range keys.Drones {
		add("drones", entry.Name)
	}
	for _, entry := range keys.Users {
		add("users", entry.Name)
	}
	for _, entry := range keys.Blockers {
		add("blockers", entry.Name)
	}
	return lists
}

// entryOf returns the name of the entry that a path starts with, by its name, which may have dots, or by its index.
func entryOf(names, path []string) (name string, rest []string) {
	for steps := len(path); steps > 0; steps-- {
		if name = strings.Join(path[:steps], "."); slices.Contains(names, name) {
			return name, path[steps:]
		}
	}
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(names) {
		return names[i], path[1:]
	}
	return path[0], path[1:]
}

// branch is a key with its value: some text, or more keys.
type branch struct {
	key, text string
	children  []*branch
	named     bool // its children are the entries of a list, by name
}

func (b *branch) child(key string) *branch {
	if b.text = ""; !slices.ContainsFunc(b.children, func(c *branch) bool { return c.key == key }) {
		b.children = append(b.children, &branch{key: key})
	}
	return b.children[slices.IndexFunc(b.children, func(c *branch) bool { return c.key == key })]
}

// assign takes the value of a --set. A map merges with the keys so far, and all else replaces them.
func (b *branch) assign(value string) error {
	if value == "" || !strings.ContainsAny(value[:1], `[{"'`) {
		if b.text, b.children = scalar(value), nil; value == "null" || value == "~" {
			b.text = "null"
		}
		return nil
	}
	var entries yaml.MapSlice
	if value[0] != '{' || value == "{}" {
		b.text, b.children = value, nil
		return nil
	} else if err := yaml.Unmarshal([]byte(value), &entries); err != nil {
		return err
	}
	for _, entry := range entries {
		text, err := yaml.MarshalWithOptions(entry.Value, yaml.Flow(true))
		if err == nil {
			err = b.child(fmt.Sprint(entry.Key)).assign(strings.TrimSpace(string(text)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var plain = regexp.MustCompile(`^(-?\w|\.+/)[\w./%+-]*$`)

// scalar keeps any text a single value.
func scalar(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

func (b *branch) writeBlock(text *strings.Builder, indent string) {
	for _, c := range b.children {
		if !c.named {
			fmt.Fprintf(text, "%s%s: %s\n", indent, scalar(c.key), c.inline())
			continue
		}
		fmt.Fprintf(text, "%s:\n", c.key)
		for _, entry := range c.children {
			fmt.Fprintf(text, "  - name: %s\n", scalar(entry.key))
			entry.writeBlock(text, "    ")
		}
	}
}

func (b *branch) inline() string {
	if len(b.children) == 0 {
		return b.text
	}
	var entries []string
	for _, c := range b.children {
		entries = append(entries, scalar(c.key)+": "+c.inline())
	}
	return "{" + strings.Join(entries, ", ") + "}"
}
