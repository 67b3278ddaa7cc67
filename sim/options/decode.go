package options

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/sim/units"
)

// Defaults returns a T with the defaults that its tags give. Required keys stay
// zero, and no [Checker] runs.
func Defaults[T any]() T {
	var value T
	fillDefaults(reflect.ValueOf(&value).Elem(), nil)
	return value
}

func fillDefaults(v reflect.Value, preset *node) {
	d := decoder{partial: true}
	d.decode(v, preset, nil)
	if err := d.err(); err != nil {
		panic(fmt.Sprintf("options: the defaults of %v: %v", v.Type(), err))
	}
}

type decoder struct {
	reporter
	defined []Definition
	partial bool // whether to waive required keys and checks
}

// decode fills v from n, which is nil if nothing was given, and reports
// whether v is whole. A checker's objection leaves it so.
func (d *decoder) decode(v reflect.Value, n *node, l *limits) bool {
	if d.full() {
		return false
	}
	switch s := shapeOf(v.Type()); {
	case s.kind == structShape:
		return d.decodeStruct(v, s, s.spellOut(n), nil)
	case n == nil:
		return true
	case s.kind == rawShape:
		v.Set(reflect.ValueOf(Raw{n}))
		return true
	case s.kind == pointerShape:
		if n = pointee(n, v.Type()); n == nil {
			v.SetZero()
			return true
		}
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(v.Elem(), n, l)
	case n.absent() && clearable(v.Type()):
		v.SetZero()
		return true
	case s.kind == listShape:
		return d.decodeList(v, n, l.within(v.Type()))
	case s.kind == mapShape:
		return d.decodeMap(v, n, l)
	case s.several:
		return d.decodeChoices(v, n)
	case s.kind == choiceShape:
		return d.decodeChoice(v.Addr().Interface().(chooser), s.catalogue, n)
	default:
		return d.decodeLeaf(v, s.leaf, n, l)
	}
}

// clearable reports whether null empties a t, rather than giving its default.
func clearable(t reflect.Type) bool {
	s, kind := shapeOf(t), t.Kind()
	return s.kind != leafShape && !s.several && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map)
}

func (d *decoder) mismatch(expected string, n *node) bool {
	d.faultf("expected %s, but found %s", expected, n.found())
	return false
}

func (d *decoder) decodeLeaf(v reflect.Value, kind *leaf, n *node, l *limits) bool {
	if n.kind != scalarNode {
		return d.mismatch(kind.expected(), n)
	}
	err := kind.parse(v, n.text)
	switch {
	case errors.Is(err, units.ErrTooLarge) && l.hasCeiling():
		err = l.outside(n.text)
	case err == nil:
		err = l.check(v, n.text)
	}
	if err != nil {
		d.faultf("%v", err)
		return false
	}
	if kind == pathLeaf && n.source != nil {
		v.SetString(resolve(n.text, n.source.folder))
	}
	return true
}

func resolve(path, folder string) string {
	if below, atHome := strings.CutPrefix(path, "~/"); atHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, below)
		}
	}
	if path == "" || folder == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func (d *decoder) decodeList(v reflect.Value, n *node, l *limits) bool {
	if item := v.Type().Elem().Kind(); n.is(scalarNode) && v.Kind() == reflect.Slice && (item == reflect.Float64 || item == reflect.String) {
		n = n.holding(listNode, n) // one speed, name or file is a list of one
	}
	switch {
	case v.Kind() == reflect.Array && (n.kind != listNode || len(n.children) != v.Len()):
		return d.mismatch(fmt.Sprintf("a list of %d, in [brackets] and parted by commas", v.Len()), n)
	case n.kind != listNode:
		return d.mismatch("a list, in [brackets] or with a dash before each entry", n)
	case v.Kind() == reflect.Slice:
		v.SetZero()
	}
	whole := true
	for i, item := range n.children {
		if d.full() {
			return false
		}
		if v.Kind() == reflect.Slice {
			v.Grow(1)
			v.SetLen(i + 1)
		}
		d.enter("", i, item)
		whole = d.decodeItem(v.Index(i), item, l) && whole
		d.leave()
	}
	return whole
}

// decodeItem refuses a stray dash, which would otherwise add an entry of defaults.
func (d *decoder) decodeItem(v reflect.Value, item *node, l *limits) bool {
	if item.kind == blankNode {
		d.faultf("this entry is empty; fill it in or remove it")
		return false
	}
	return d.decode(v, item, l)
}

func (d *decoder) decodeMap(v reflect.Value, n *node, l *limits) bool {
	if n.kind != mapNode {
		return d.mismatch("keys with values", n)
	}
	v.SetZero()
	if len(n.children) > 0 {
		v.Set(reflect.MakeMap(v.Type()))
	}
	whole := true
	for _, child := range n.children {
		value := reflect.New(v.Type().Elem()).Elem()
		d.enter(child.key, 0, child)
		whole = d.decode(value, child, l) && whole
		d.leave()
		v.SetMapIndex(reflect.ValueOf(child.key).Convert(v.Type().Key()), value)
	}
	return whole
}

// decodeStruct takes the catalogue of which the struct is an entry, if it is one.
func (d *decoder) decodeStruct(v reflect.Value, s *shape, n *node, of *catalogue) bool {
	if n.absent() {
		n = &node{kind: mapNode}
	}
	if n.kind != mapNode {
		return d.mismatch("keys with values, as in {key: value} ("+choices(s.keys)+")", n)
	}
	misspelt, whole := d.checkKeys(s, n, of)
	for _, f := range s.fields {
		given := n.child(f.key)
		if given.is(nullNode) && !clearable(f.typ) {
			given = nil
		}
		if !d.checkPresence(f, n, slices.Contains(misspelt, f.key)) {
			whole = false
			continue
		}
		d.enter(f.key, 0, given)
		whole = d.decode(v.FieldByIndex(f.index), d.merge(f.preset, given, f.typ, defaulting), f.limits) && whole
		d.leave()
	}
	if whole && !d.partial {
		d.runChecks(v, s, n)
	}
	return whole
}

// checkKeys reports unknown keys, and returns the keys that it suggested for them.
func (d *decoder) checkKeys(s *shape, n *node, of *catalogue) (meant []string, known bool) {
	known = true
	for i, child := range n.children {
		if s.field(child.key) != nil || d.full() {
			continue
		}
		known = false
		if i > 0 && splitsNumber(n.children[i-1], child) {
			before := n.children[i-1]
			d.faultAt(child.place, "", "%s has a comma, which ends a value between braces; write decimals with a point and thousands with no separator",
				quote(before.key+": "+before.text+","+child.key))
			continue
		}
		meant = append(meant, Suggest(child.key, s.keys))
		advice := didYouMean(child.key, s.keys)
		if of != nil {
			advice = of.adviseOnKey(child.key, s.keys)
		}
		d.faultAt(child.place, "", "unknown key %s; %s", quote(child.key), advice)
		d.faults[len(d.faults)-1].UnknownKey = true
	}
	return meant, known
}

// splitsNumber reports whether a key is the rest of the number before it, as in {carrier: 0,2 THz}.
func splitsNumber(before, key *node) bool {
	const digits = "0123456789"
	return key.absent() && key.line == before.line && strings.TrimLeft(key.key, digits) != key.key && strings.TrimRight(before.text, digits) != before.text
}

// checkPresence holds f to its required and excludes tags.
func (d *decoder) checkPresence(f *field, n *node, misspelt bool) bool {
	given := n.child(f.key)
	for _, key := range f.rivals {
		rival := n.child(key)
		switch {
		case rival.absent():
		case given.absent():
			return true
		case slices.Index(n.children, given) > slices.Index(n.children, rival):
			d.faultAt(given.place, "", "give %s or %s, not both", key, f.key)
			return false
		}
	}
	if !f.required || !given.absent() || d.partial {
		return true
	}
	if !misspelt {
		d.faultAt(n.locate(f.key), "", "the key %s is required; add it", strings.Join(append([]string{f.key}, f.rivals...), " or "))
	}
	return false
}

// runChecks also runs those of inline structs, which the outer one's may hide.
func (d *decoder) runChecks(v reflect.Value, s *shape, n *node) {
	check := func(v reflect.Value) {
		if !v.CanInterface() {
			return
		}
		if checker, ok := v.Addr().Interface().(Checker); ok {
			checker.Check(func(key, format string, args ...any) {
				if !d.full() {
					d.faultAt(n.locate(key), key, format, args...)
				}
			})
		}
	}
	for _, index := range s.inlined {
		check(v.FieldByIndex(index))
	}
	check(v)
}
