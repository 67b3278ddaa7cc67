package options

import (
	"fmt"
	"reflect"
	"slices"
)

// Key is one row of a reference table.
type Key struct {
	// Path is dotted, with [] for a list's entry, * for a map's key and a
	// choice's name in parentheses: drones[].mobility(fixed).position.
	Path string
	// Type is a noun such as "frequency", "list of 3 × number", "section" or "link policy".
	Type string
	// Default is as a user would type it, and empty where there is none or the keys below give it.
	Default string
	// Range is the bounds, or the values allowed.
	Range    string
	Doc      string
	Required bool
}

// Describe lists every key of a struct's type, parents first. Each entry of a
// [Choice] has a row, with its summary as Doc, followed by its options.
func Describe(value any) []Key {
	var d describer
	d.below("", reflect.TypeOf(value), nil)
	return d.keys
}

// A describer remembers what it is inside, as a type may hold itself.
type describer struct {
	keys       []Key
	structs    []*shape
	catalogues []*catalogue
}

// below adds the keys under path, whose type is t and whose default is preset.
func (d *describer) below(path string, t reflect.Type, preset *node) {
	switch s := shapeOf(t); s.kind {
	case pointerShape:
		d.below(path, t.Elem(), pointee(preset, t))
	case listShape:
		d.below(path+"[]", t.Elem(), nil)
	case mapShape:
		d.below(path+".*", t.Elem(), nil)
	case structShape:
		if !slices.Contains(d.structs, s) {
			d.structs = append(d.structs, s)
			d.fields(path, s, preset)
			d.structs = d.structs[:len(d.structs)-1]
		}
	case choiceShape:
		if !slices.Contains(d.catalogues, s.catalogue) {
			d.catalogues = append(d.catalogues, s.catalogue)
			d.entries(path, s.catalogue, preset)
			d.catalogues = d.catalogues[:len(d.catalogues)-1]
		}
	}
}

func (d *describer) fields(path string, s *shape, presets *node) {
	for _, f := range s.fields {
		preset := s.presetFor(f, presets)
		key := Key{Path: joinKey(path, f.key), Type: typeName(f.typ), Range: rangeOf(f.typ, f.limits), Doc: f.doc}
		key.Required = f.required && preset == f.preset
		if shown := shownDefault(f, preset); shown != nil {
			key.Default = shown.inline()
		}
		d.keys = append(d.keys, key)
		d.below(key.Path, f.typ, preset)
	}
}

func (d *describer) entries(path string, c *catalogue, preset *node) {
	if preset != nil {
		preset, _ = c.spellOut(preset)
	}
	for _, name := range c.names() {
		e, entryPath := c.entries[name], path+"("+name+")"
		d.keys = append(d.keys, Key{Path: entryPath, Type: c.kind, Doc: e.summary})
		if c.nameIn(preset) == name {
			d.below(entryPath, e.config, preset)
		} else {
			d.below(entryPath, e.config, nil)
		}
	}
}

// presetFor returns f's default in a struct whose own default is presets.
func (s *shape) presetFor(f *field, presets *node) *node {
	return new(decoder).merge(f.preset, s.spellOut(presets).child(f.key), f.typ, defaulting)
}

// shownDefault is preset, or the zero that an untagged number or bool takes, or nil.
func shownDefault(f *field, preset *node) *node {
	switch s := shapeOf(f.typ); {
	case s.kind == structShape:
		return nil
	case preset == nil && s.kind == leafShape && !f.required && f.typ.Kind() != reflect.String && acceptsZero(f):
		return encode(reflect.Zero(f.typ))
	}
	return preset
}

func typeName(t reflect.Type) string {
	switch s := shapeOf(t); s.kind {
	case leafShape:
		return s.leaf.noun
	case pointerShape:
		return typeName(t.Elem())
	case listShape:
		if t.Kind() == reflect.Array {
			return fmt.Sprintf("list of %d × %s", t.Len(), typeName(t.Elem()))
		}
		return "list of " + typeName(t.Elem())
	case mapShape:
		return "map of " + typeName(t.Elem())
	case choiceShape:
		if s.several {
			return s.catalogue.kind + ", or a list of them"
		}
		return s.catalogue.kind
	case rawShape:
		return "any value"
	}
	return "section"
}

func rangeOf(t reflect.Type, l *limits) string {
	switch s := shapeOf(t); s.kind {
	case pointerShape, listShape, mapShape:
		return rangeOf(t.Elem(), l.within(t))
	case choiceShape:
		return (&limits{enum: s.catalogue.names()}).String()
	}
	return l.String()
}
