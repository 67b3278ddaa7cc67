package options

import (
	"reflect"
	"slices"
	"strings"
)

// A mergeMode says what lies below: defaults, or a file under an assignment or another file.
type mergeMode uint8

const (
	defaulting mergeMode = iota // maps and lists are replaced
	assigning                   // lists are replaced
	inheriting
)

const removeKey = "remove"

// merge lays over on base, both values of t. Where either is malformed it
// returns over, and leaves faults to the decoding.
func (d *decoder) merge(base, over *node, t reflect.Type, mode mergeMode) *node {
	switch {
	case over == nil, base != nil && over.kind == nullNode && mode == defaulting && !clearable(t):
		return base
	case base == nil || len(d.trail) > maxDepth:
		return over
	}
	switch s := shapeOf(t); s.kind {
	case pointerShape:
		if target := pointee(over, t); target != nil {
			return d.merge(pointee(base, t), target, t.Elem(), mode)
		}
	case structShape:
		if over.kind == blankNode {
			return base
		}
		return d.mergeStruct(s.spellOut(base), s.spellOut(over), s, mode)
	case choiceShape:
		if s.lists(base) {
			return d.mergeList(base, over, t, mode)
		}
		return d.mergeChoice(base, over, s.catalogue, mode)
	case mapShape:
		if mode != defaulting {
			return d.mergeKeys(base, over, func(old, child *node) *node { return d.merge(old, child, t.Elem(), mode) })
		}
	case listShape:
		return d.mergeList(base, over, t, mode)
	}
	return over
}

func (d *decoder) mergeList(base, over *node, t reflect.Type, mode mergeMode) *node {
	if mode == inheriting && hasNamedEntries(t) && base.kind == listNode && over.kind == listNode &&
		slices.ContainsFunc(over.children, func(entry *node) bool { return givenName(entry) != "" }) {
		return d.mergeEntries(base, over, t)
	}
	return over
}

// mergeKeys merges two maps, and combines the values of the keys in both.
func (d *decoder) mergeKeys(base, over *node, combine func(old, child *node) *node) *node {
	if base.kind != mapNode || over.kind != mapNode {
		return over
	}
	children := slices.Clone(base.children)
	index := map[string]int{}
	for i, child := range children {
		index[child.key] = i
	}
	for _, child := range over.children {
		i, inherited := index[child.key]
		if !inherited {
			children = append(children, child)
			continue
		}
		d.enter(child.key, 0, child)
		children[i] = combine(children[i], child).keyed(child.key)
		d.leave()
	}
	return over.holding(mapNode, children...)
}

func (d *decoder) mergeStruct(base, over *node, s *shape, mode mergeMode) *node {
	for _, f := range s.fields {
		if len(f.rivals) > 0 && base.kind == mapNode && !over.child(f.key).absent() {
			base = base.without(f.rivals...)
		}
	}
	return d.mergeKeys(base, over, func(old, child *node) *node {
		f := s.field(child.key)
		if f == nil {
			return child
		}
		// The default supplies the name of a choice that gives only options.
		if shapeOf(f.typ).kind == choiceShape {
			old = d.merge(f.preset, old, f.typ, defaulting)
		}
		return d.merge(old, child, f.typ, mode)
	})
}

func (d *decoder) mergeChoice(base, over *node, c *catalogue, mode mergeMode) *node {
	given, err := c.spellOut(over)
	if err != nil || given.kind != mapNode || base.absent() {
		return over
	}
	name := given.child(c.nameKey)
	old, err := c.spellOut(base)
	switch {
	case name != nil && (err != nil || c.nameIn(old) != name.text):
		return over
	case err != nil:
		return base
	}
	return d.mergeStruct(old, given, d.optionsOf(c, old), mode)
}

func (d *decoder) mergeEntries(base, over *node, t reflect.Type) *node {
	entries, nameOf := slices.Clone(base.children), entryNamer(t)
	unmet := map[string]int{}
	for i, entry := range entries {
		unmet[nameOf(entry)] = i
	}
	delete(unmet, "")
	for position, entry := range over.children {
		// A name given twice is appended, for the list's checker to refuse.
		name := nameOf(entry)
		i, inherited := unmet[name]
		delete(unmet, name)
		d.enter("", position, entry)
		switch removal := asksRemoval(entry.child(removeKey)); {
		case removal && !inherited:
			d.unknownEntry(entry.place, name, base, nameOf)
		case removal && len(entry.without(entryKey, removeKey).children) > 0:
			d.faultf("an entry that is removed takes only its name; drop its other keys")
		case removal:
			entries[i] = nil
		case inherited:
			entries[i] = d.merge(entries[i], entry, t.Elem(), inheriting)
		default:
			entries = append(entries, entry)
		}
		d.leave()
	}
	return over.holding(listNode, slices.DeleteFunc(entries, func(entry *node) bool { return entry == nil })...)
}

func asksRemoval(value *node) bool { return value != nil && truths[strings.ToLower(value.text)] }

func (d *decoder) unknownEntry(at place, name string, list *node, nameOf func(*node) string) {
	// Each suggestion searches the whole list, so none is made that won't be shown.
	if len(d.faults) > maxReported {
		return
	}
	var names []string
	for _, entry := range list.children {
		if name := nameOf(entry); name != "" {
			names = append(names, name)
		}
	}
	switch {
	case len(list.children) == 0:
		d.faultAt(at, "", "there is no entry %s; the list is empty", quote(name))
	case len(names) == 0:
		d.faultAt(at, "", "there is no entry %s; give an index from 0 to %d", quote(name), len(list.children)-1)
	default:
		d.faultAt(at, "", "there is no entry %s; %s", quote(name), didYouMean(name, names))
	}
}
