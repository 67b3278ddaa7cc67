package options

import (
	"reflect"
	"slices"
	"strings"
)

// assign returns n, a value of t or nil, with value at path below it. What was
// malformed in n is kept, for the decoding to report.
func (d *decoder) assign(n *node, t reflect.Type, path []string, value *node) *node {
	if len(path) == 0 {
		return d.merge(n, value, t, assigning)
	}
	s := shapeOf(t)
	if s.kind == pointerShape {
		return d.assign(pointee(n, t), t.Elem(), path, value)
	}
	given := n
	if given.absent() {
		given = value.holding(mapNode)
	}
	switch s.kind {
	case structShape:
		if s.standsForList() && s.field(path[0]) == nil && given.kind == listNode {
			return d.assignEntry(given, s.shorthand.typ, path, value)
		}
		return d.assignField(s.spellOut(given), s, path, value)
	case choiceShape:
		if s.lists(given) {
			return d.assignEntry(given, t, path, value)
		}
		return d.assignOption(given, s.catalogue, path, value)
	case mapShape:
		return d.assignKey(given, t.Elem(), path, value)
	case listShape:
		if n.absent() {
			given = value.holding(listNode)
		}
		return d.assignEntry(given, t, path, value)
	}
	d.faultAt(value.place, "", "this is one value, with no key %s below it", quote(path[0]))
	return n
}

func (d *decoder) assignField(n *node, s *shape, path []string, value *node) *node {
	if n.kind != mapNode {
		return n
	}
	key := path[0]
	f := s.field(key)
	if f == nil {
		return n.with(value.keyed(key))
	}
	old := n.child(key)
	// A default holds what a longer path may lead through: a list's entries, or a choice's name.
	if len(path) > 1 || shapeOf(f.typ).kind == choiceShape {
		old = d.merge(f.preset, old, f.typ, defaulting)
	}
	d.enter(key, 0, nil)
	child := d.assign(old, f.typ, path[1:], value)
	d.leave()
	if child == nil {
		return n
	}
	if child = child.keyed(key); child.source == nil {
		child.place = value.place
	}
	if !child.absent() {
		n = n.without(f.rivals...)
	}
	return n.with(child)
}

func (d *decoder) assignOption(n *node, c *catalogue, path []string, value *node) *node {
	if len(path) == 1 && path[0] == c.nameKey {
		return d.mergeChoice(n, value.holding(mapNode, value.keyed(c.nameKey)), c, assigning)
	}
	given, err := c.spellOut(n)
	if err != nil {
		return n
	}
	return d.assignField(given, d.optionsOf(c, given), path, value)
}

func (d *decoder) assignKey(n *node, elem reflect.Type, path []string, value *node) *node {
	if n.kind != mapNode {
		return n
	}
	// A map's keys may have dots, so a new key is the whole path unless its value has keys.
	key, rest := strings.Join(path, "."), path[:0]
	if i, below := n.pick(path, func(child *node) string { return child.key }); i >= 0 {
		key, rest = n.children[i].key, below
	} else if kind := shapeOf(elem).kind; kind != leafShape && kind != listShape && kind != rawShape {
		key, rest = path[0], path[1:]
	}
	d.enter(key, 0, nil)
	defer d.leave()
	if child := d.assign(n.child(key), elem, rest, value); child != nil {
		return n.with(child.keyed(key))
	}
	return n
}

func (d *decoder) assignEntry(list *node, t reflect.Type, path []string, value *node) *node {
	if list.kind != listNode {
		return list
	}
	nameOf := entryNamer(t)
	i, rest := list.pick(path, nameOf)
	if i < 0 {
		d.unknownEntry(value.place, path[0], list, nameOf)
		return list
	}
	entries := slices.Clone(list.children)
	if hasNamedEntries(t) && slices.Equal(rest, []string{removeKey}) && asksRemoval(value) {
		return list.holding(listNode, slices.Delete(entries, i, i+1)...)
	}
	d.enter("", i, nil)
	defer d.leave()
	if entry := d.assign(entries[i], t.Elem(), rest, value); entry != nil {
		entries[i] = entry
	}
	return list.holding(listNode, entries...)
}
