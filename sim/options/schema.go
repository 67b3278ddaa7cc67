package options

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// Schema returns the JSON Schema of a struct's type, for editors. Any key may be
// inherited, so a required one is marked in its description alone. The schema
// knows neither defined names nor a [Privileged] entry.
func Schema(value any) *jsonschema.Schema {
	b := schemaBuilder{definitions: jsonschema.Definitions{}}
	t := reflect.TypeOf(value)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	root := b.object(shapeOf(t), nil)
	root.Version, root.Definitions = jsonschema.Version, b.definitions
	return root
}

type schemaBuilder struct {
	definitions jsonschema.Definitions
	inside      []*shape
}

func ofType(name string) *jsonschema.Schema { return &jsonschema.Schema{Type: name} }

// either adds alternatives to s.
func either(s *jsonschema.Schema, others ...*jsonschema.Schema) *jsonschema.Schema {
	if s.AnyOf == nil {
		s = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s}}
	}
	s.AnyOf = append(s.AnyOf, others...)
	return s
}

func (b *schemaBuilder) of(t reflect.Type, preset *node, l *limits) *jsonschema.Schema {
	switch s := shapeOf(t); s.kind {
	case leafShape:
		return leafSchema(t, s.leaf, l)
	case pointerShape:
		target := b.of(t.Elem(), pointee(preset, t), l)
		if isSwitch(t) {
			return either(target, ofType("boolean"))
		}
		return target
	case listShape:
		return b.list(t, l)
	case mapShape:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: b.of(t.Elem(), nil, l)}
	case choiceShape:
		if s.several {
			return either(b.choice(s.catalogue), &jsonschema.Schema{Type: "array", Items: b.choice(s.catalogue)})
		}
		return b.choice(s.catalogue)
	case structShape:
		if slices.Contains(b.inside, s) {
			break
		}
		if f := s.shorthand; f != nil {
			return either(b.object(s, preset), shorthandOnly(b.of(f.typ, nil, f.limits)))
		}
		return b.object(s, preset)
	}
	return &jsonschema.Schema{}
}

// shorthandOnly keeps a shorthand from matching keys, which are always the struct's own.
func shorthandOnly(s *jsonschema.Schema) *jsonschema.Schema {
	s.Not = ofType("object")
	return s
}

func (b *schemaBuilder) object(s *shape, presets *node) *jsonschema.Schema {
	b.inside = append(b.inside, s)
	defer func() { b.inside = b.inside[:len(b.inside)-1] }()
	object := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
	for _, f := range s.fields {
		preset := s.presetFor(f, presets)
		property := b.of(f.typ, preset, f.limits)
		unset := preset == nil && (shapeOf(f.typ).kind == choiceShape || !acceptsZero(f))
		if !f.required && (unset || clearable(f.typ)) {
			property = either(property, ofType("null"))
		}
		property.Description = description(f)
		if shown := shownDefault(f, preset); shown != nil {
			property.Default = jsonValue(shown, f.typ.Kind() == reflect.String)
		}
		object.Properties.Set(f.key, property)
	}
	return object
}

func description(f *field) string {
	text := f.doc
	if f.limits != nil && len(f.limits.bounds) > 0 {
		text += " Must be " + f.limits.String() + "."
	}
	if f.required {
		text += " Required, unless inherited."
	}
	return strings.TrimSpace(text)
}

func (b *schemaBuilder) list(t reflect.Type, l *limits) *jsonschema.Schema {
	list := &jsonschema.Schema{Type: "array", Items: b.of(t.Elem(), nil, l.within(t))}
	if t.Kind() == reflect.Array {
		length := uint64(t.Len())
		list.MinItems, list.MaxItems = &length, &length
	}
	if !hasNamedEntries(t) {
		return list
	}
	entry := list.Items
	if entry.AnyOf != nil {
		entry = entry.AnyOf[0]
	}
	if entry.Properties != nil {
		entry.Properties.Set(removeKey, &jsonschema.Schema{Const: true, Description: "Drops the inherited entry of this name."})
	}
	return list
}

func (b *schemaBuilder) choice(c *catalogue) *jsonschema.Schema {
	id := strings.ReplaceAll(c.kind, " ", "-")
	reference := &jsonschema.Schema{Ref: "#/$defs/" + id}
	if b.definitions[id] != nil {
		return reference
	}
	all, text := &jsonschema.Schema{}, ofType("string")
	b.definitions[id] = all
	nameless := &jsonschema.Schema{Type: "object", Not: &jsonschema.Schema{Required: []string{c.nameKey}}}
	all.OneOf = []*jsonschema.Schema{text, nameless}
	var patterns []string
	for _, name := range c.names() {
		e := c.entries[name]
		if _, privileged := e.fresh().(Privileged); privileged {
			continue
		}
		text.Examples, patterns = append(text.Examples, name), append(patterns, regexp.QuoteMeta(name))
		keys := b.object(shapeOf(e.config), nil)
		keys.Properties.Set(c.nameKey, &jsonschema.Schema{Const: name, Description: e.summary})
		keys.Title, keys.Description, keys.Required = name, e.summary, []string{c.nameKey}
		all.OneOf = append(all.OneOf, keys)
	}
	text.Pattern = "^(?:" + strings.Join(patterns, "|") + ")(?::.*)?$"
	return reference
}

func leafSchema(t reflect.Type, kind *leaf, l *limits) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: kind.jsonType, Pattern: kind.pattern}
	if l == nil {
		l = &limits{}
	}
	for _, value := range l.enum {
		s.Enum = append(s.Enum, jsonValue(&node{kind: scalarNode, text: value}, kind.jsonType == "string"))
	}
	switch zero := reflect.New(t).Elem(); {
	case kind == textLeaf:
		s.AnyOf = []*jsonschema.Schema{ofType("string"), ofType("number"), ofType("boolean")}
	case kind.pattern != "":
		s.Examples = []any{kind.example}
		if kind.parse(zero, "0") == nil && l.check(zero, "0") == nil {
			return either(s, &jsonschema.Schema{Enum: []any{0}})
		}
	default:
		if zero.CanUint() {
			s.Minimum = "0"
		}
		keywords := map[string]*json.Number{"min": &s.Minimum, "above": &s.ExclusiveMinimum, "max": &s.Maximum, "below": &s.ExclusiveMaximum}
		for _, b := range l.bounds {
			*keywords[b.tag] = json.Number(kind.format(b.value))
		}
	}
	return s
}

// jsonValue types n's scalars as YAML would, unless it is known to be a string.
func jsonValue(n *node, isString bool) any {
	switch n.kind {
	case listNode:
		items := make([]any, len(n.children))
		for i, child := range n.children {
			items[i] = jsonValue(child, false)
		}
		return items
	case mapNode:
		keys := map[string]any{}
		for _, child := range n.children {
			keys[child.key] = jsonValue(child, false)
		}
		return keys
	case scalarNode:
		if isString || n.quoted {
			return n.text
		}
		if n.text == "true" || n.text == "false" {
			return n.text == "true"
		}
		if number, err := strconv.ParseFloat(n.text, 64); err == nil && decimalNumber.MatchString(n.text) {
			return number
		}
		return n.text
	}
	return nil
}
