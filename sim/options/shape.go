package options

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

type shapeKind uint8

const (
	leafShape shapeKind = iota
	pointerShape
	listShape // a slice or an array
	mapShape
	structShape
	choiceShape
	rawShape
)

// A shape is what a type and its tags say about decoding it.
type shape struct {
	kind      shapeKind
	leaf      *leaf
	catalogue *catalogue
	several   bool // the choice may be a list of them
	fields    []*field
	keys      []string
	shorthand *field
	inlined   [][]int // the indices of inline structs
}

type field struct {
	key, doc string
	index    []int
	typ      reflect.Type
	preset   *node
	required bool
	limits   *limits
	rivals   []string // the keys that it excludes, or that exclude it
}

var shapes sync.Map // of *shape by reflect.Type

func shapeOf(t reflect.Type) *shape {
	s, known := shapes.Load(t)
	if !known {
		s, _ = shapes.LoadOrStore(t, newShape(t))
	}
	return s.(*shape)
}

func newShape(t reflect.Type) *shape {
	if l := leafOf(t); l != nil {
		return &shape{kind: leafShape, leaf: l}
	}
	switch c := reflect.New(t).Interface().(type) {
	case chooser:
		return &shape{kind: choiceShape, catalogue: c.catalogue()}
	case listChooser:
		return &shape{kind: choiceShape, catalogue: c.catalogueOfEach(), several: true}
	case *Raw:
		return &shape{kind: rawShape}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return &shape{kind: pointerShape}
	case kind == reflect.Slice || kind == reflect.Array:
		return &shape{kind: listShape}
	case kind == reflect.Map && t.Key().Kind() == reflect.String:
		return &shape{kind: mapShape}
	case kind == reflect.Struct:
		s := &shape{kind: structShape}
		s.addFields(t, nil, nil)
		s.pairRivals(t)
		return s
	}
	panic(fmt.Sprintf("options: can't decode the type %v", t))
}

// addFields adds the keys of t, which lies at index and whose defaults presets overlays.
func (s *shape) addFields(t reflect.Type, index []int, presets *node) {
	for f := range t.Fields() {
		tag := f.Tag.Get("yaml")
		key, _, _ := strings.Cut(tag, ",")
		at := slices.Concat(index, f.Index)
		switch {
		case tag == ",inline" || tag == "" && f.Anonymous && f.Type.Kind() == reflect.Struct:
			s.inlined = append(s.inlined, at)
			s.addFields(f.Type, at, overlay(presetOf(t, f), presets))
		case key == "" || key == "-":
		case s.field(key) != nil || !f.IsExported():
			panic(fmt.Sprintf("options: %v.%s is unexported or repeats the key %q", t, f.Name, key))
		default:
			added := &field{
				key: key, doc: f.Tag.Get("doc"), index: at, typ: f.Type,
				preset: overlay(presetOf(t, f), presets.child(key)), required: f.Tag.Get("required") == "true",
				limits: limitsOf(t, f), rivals: commaList(f.Tag.Get("excludes")),
			}
			s.fields, s.keys = append(s.fields, added), append(s.keys, key)
			if f.Tag.Get("shorthand") == "true" {
				s.shorthand = added
			}
		}
	}
}

func (s *shape) pairRivals(t reflect.Type) {
	for _, f := range s.fields {
		for _, key := range f.rivals {
			rival := s.field(key)
			if rival == nil {
				panic(fmt.Sprintf("options: in %v, %s excludes the unknown key %q", t, f.key, key))
			}
			if !slices.Contains(rival.rivals, f.key) {
				rival.rivals = append(rival.rivals, f.key)
			}
		}
	}
}

func (s *shape) field(key string) *field {
	if i := slices.Index(s.keys, key); i >= 0 {
		return s.fields[i]
	}
	return nil
}

func presetOf(t reflect.Type, f reflect.StructField) *node {
	preset, err := inlineValue(f.Tag.Get("default"), place{})
	if err != nil {
		panic(fmt.Sprintf("options: the default of %v.%s: %v", t, f.Name, err))
	}
	if preset.absent() {
		return nil
	}
	return preset
}

// overlay merges two default tags, before any shape is at hand.
func overlay(base, over *node) *node {
	if over == nil {
		return base
	}
	if !base.is(mapNode) || !over.is(mapNode) {
		return over
	}
	for _, child := range over.children {
		base = base.with(overlay(base.child(child.key), child).keyed(child.key))
	}
	return base
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// spellOut turns a struct's shorthand into keys.
func (s *shape) spellOut(n *node) *node {
	if s.shorthand != nil && (n.is(scalarNode) || n.is(listNode)) {
		return n.holding(mapNode, n.keyed(s.shorthand.key))
	}
	return n
}

// standsForList reports whether the struct's shorthand is a list, as which it is then written and indexed.
func (s *shape) standsForList() bool {
	return s.shorthand != nil && shapeOf(s.shorthand.typ).kind == listShape
}

// isSwitch reports whether true and false stand for the pointer t's defaults and for nil.
func isSwitch(t reflect.Type) bool {
	s := shapeOf(t.Elem())
	return s.kind == structShape && (s.shorthand == nil || s.shorthand.typ.Kind() != reflect.Bool)
}

// pointee returns what the pointer t should point to, or nil for nothing.
func pointee(n *node, t reflect.Type) *node {
	if n.absent() {
		return nil
	}
	if on, isBool := truths[strings.ToLower(n.text)]; isBool && !n.quoted && isSwitch(t) {
		if !on {
			return nil
		}
		return n.holding(mapNode)
	}
	return n
}

// hasNamedEntries reports whether t is a slice of structs that have a name, or a [Choices].
func hasNamedEntries(t reflect.Type) bool {
	return shapeOf(t).several || t.Kind() == reflect.Slice && nameField(t.Elem()) != nil
}

func nameField(entry reflect.Type) *field {
	if entry.Kind() == reflect.Pointer {
		entry = entry.Elem()
	}
	return shapeOf(entry).field(entryKey)
}

// entryNamer returns how to name the entries of the list type t, which may take a default name.
func entryNamer(t reflect.Type) func(*node) string {
	if s := shapeOf(t); s.several {
		return s.catalogue.nameEntry
	}
	f := nameField(t.Elem())
	return func(entry *node) string {
		if f != nil && f.preset != nil && entry.child(entryKey).absent() {
			return f.preset.text
		}
		return givenName(entry)
	}
}
