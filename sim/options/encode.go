package options

import (
	"reflect"
	"slices"
	"strings"
)

// Encode writes a struct, or a pointer to one, as YAML with every key spelt
// out. [Read] with an empty folder, then [Document.Decode], gives an equal
// value, except that a [Choice] loses its Label: it is written under its
// registered name, so that the text needs no definitions.
func Encode(value any) []byte {
	var text strings.Builder
	encode(reflect.ValueOf(value)).writeBlock(&text, "")
	return []byte(text.String())
}

func encode(v reflect.Value) *node {
	switch s := shapeOf(v.Type()); s.kind {
	case leafShape:
		isText := v.Kind() == reflect.String && s.leaf != textLeaf
		return &node{kind: scalarNode, text: s.leaf.format(v), quoted: isText}
	case rawShape:
		return v.Interface().(Raw).tree()
	case pointerShape:
		if v.IsNil() {
			return &node{kind: nullNode}
		}
		return encode(v.Elem())
	case listShape:
		list := &node{kind: listNode}
		for i := range v.Len() {
			list.children = append(list.children, encode(v.Index(i)))
		}
		return list
	case mapShape:
		m := &node{kind: mapNode}
		for key, value := range v.Seq2() {
			m.children = append(m.children, encode(value).keyed(key.String()))
		}
		slices.SortFunc(m.children, func(a, b *node) int { return strings.Compare(a.key, b.key) })
		return m
	case choiceShape:
		if s.several {
			return encodeChoices(v, s.catalogue)
		}
		return encodeChoice(v, s.catalogue)
	default:
		return encodeStruct(v, s)
	}
}

func encodeChoice(v reflect.Value, c *catalogue) *node {
	addressable := reflect.New(v.Type())
	addressable.Elem().Set(v)
	name, config := addressable.Interface().(chooser).get()
	if config == nil {
		return &node{kind: nullNode}
	}
	named := &node{kind: scalarNode, key: c.nameKey, text: name, quoted: true}
	return &node{kind: mapNode, children: append([]*node{named}, encode(reflect.ValueOf(config)).children...)}
}

func encodeStruct(v reflect.Value, s *shape) *node {
	m := &node{kind: mapNode}
	for _, f := range s.fields {
		value := v.FieldByIndex(f.index)
		child := encode(value)
		rivalWritten := slices.ContainsFunc(f.rivals, func(key string) bool { return !m.child(key).absent() })
		if displaced(v, s, f) || rivalWritten && isDefault(v, f) {
			continue
		}
		if value.IsZero() && f.preset == nil && !acceptsZero(f) {
			child = &node{kind: nullNode}
		}
		m.children = append(m.children, child.keyed(f.key))
	}
	if s.standsForList() && len(m.children) == 1 && m.children[0].key == s.shorthand.key {
		return m.children[0].keyed("")
	}
	return m
}

// displaced reports whether f, in the struct v, has given way to a key that excludes it.
func displaced(v reflect.Value, s *shape, f *field) bool {
	return slices.ContainsFunc(f.rivals, func(key string) bool { return !isDefault(v, s.field(key)) }) && isDefault(v, f)
}

func isDefault(v reflect.Value, f *field) bool {
	plain := reflect.New(f.typ).Elem()
	fillDefaults(plain, f.preset)
	return reflect.DeepEqual(v.FieldByIndex(f.index).Interface(), plain.Interface())
}

// acceptsZero reports whether f's zero value can be given, and not only be left out.
func acceptsZero(f *field) bool {
	if kind := shapeOf(f.typ).kind; kind != leafShape && kind != listShape {
		return true
	}
	zero := reflect.New(f.typ).Elem()
	d := decoder{partial: true}
	return d.decode(zero, encode(zero), f.limits)
}
