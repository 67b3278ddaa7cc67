package options

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Document is a file's values, with those that it inherits and those set over
// it. Each remembers its file and line. The layers are merged by
// [Document.Decode], which knows the types that decide how.
type Document struct {
	own     *node
	layers  []layer // lowest first
	faults  []Fault
	decoded atomic.Pointer[node]
}

// A layer is a file's keys or, if it has a path, one assigned value.
type layer struct {
	path  []string
	value *node
}

// Read parses a YAML file, which faults call name. Its relative paths will be
// joined to folder. An empty file is a fault; "{}" is a document without keys.
func Read(name string, data []byte, folder string) (*Document, error) {
	file := &source{name: name, folder: folder}
	r := reader{locate: func(line int) place { return place{file, line} }, anchors: map[string]*node{}}
	top := r.locate(1)
	if len(data) > MaxBytes {
		return nil, top.errorf("the file is past the limit of 4 MiB; put long lists of buildings or positions in files of their own")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, top.errorf("%v; save the file as UTF-8", err)
	}
	root, err := r.parse(string(text))
	switch {
	case err != nil:
		return nil, err
	case root.absent():
		return nil, top.errorf("the file is empty; write lines of key: value")
	case root.kind != mapNode:
		return nil, root.errorf("expected lines of key: value, with a space after the colon, but found %s", root.found())
	}
	return &Document{own: root, layers: []layer{{value: root}}, faults: r.faults}, nil
}

// Clone returns a copy that can be changed apart from d. It is cheap.
func (d *Document) Clone() *Document {
	clone := &Document{own: d.own, layers: slices.Clone(d.layers), faults: slices.Clone(d.faults)}
	clone.decoded.Store(d.decoded.Load())
	return clone
}

// Take removes a top-level key, such as extends, from the document's own file,
// and returns its text and a fault without a message that says where it stood.
// If the value is not a scalar, ok is false and [Document.Decode] reports it.
func (d *Document) Take(key string) (value string, at Fault, ok bool) {
	taken := d.own.child(key)
	if taken == nil {
		return "", Fault{}, false
	}
	i := slices.IndexFunc(d.layers, func(l layer) bool { return l.value == d.own })
	d.own = d.own.without(key)
	d.layers[i].value = d.own
	if taken.kind != scalarNode {
		fault := taken.fault(key + ": expected one name, but found " + taken.found())
		fault.Key = key
		d.faults = append(d.faults, fault)
		return "", Fault{}, false
	}
	return taken.text, taken.fault(""), true
}

// Over returns d laid over base, and changes neither.
//
// Keys merge at every depth. A list whose entries have a name merges by name:
// new names are appended, {name: x, remove: true} drops one, and [] or null
// clears it. Other lists are replaced, as is a [Choice] whose name changes.
func (d *Document) Over(base *Document) *Document {
	return &Document{own: d.own, layers: slices.Concat(base.layers, d.layers), faults: slices.Concat(base.faults, d.faults)}
}

// Set takes a command line's key=value, such as surfaces.ris.switch_time=1ms.
// A list's entries go by name or index, as in drones.0 or drones[0]. Keys given
// in the value merge as in [Document.Over], but a list is replaced. Set reports
// bad syntax; [Document.Decode] reports unknown keys, entries and values.
func (d *Document) Set(assignment string) error {
	at := place{source: &source{name: "--set " + abridge(assignment), commandLine: true}}
	key, text, found := strings.Cut(assignment, "=")
	if !found {
		return at.errorf("expected key=value, such as duration=10s")
	}
	value, err := inlineValue(text, at)
	if err != nil {
		return err
	}
	return d.SetRaw(key, Raw{value})
}

// SetRaw is [Document.Set] for a value from a document, such as one of a
// sweep's. The value keeps its own file, line and folder.
func (d *Document) SetRaw(key string, value Raw) error {
	path, given := splitKey(strings.TrimSpace(key)), value.tree()
	if len(path) == 0 || len(path) > maxDepth {
		return given.errorf("%s is no key; write one such as duration or radio.carrier", quote(key))
	}
	d.layers = append(d.layers, layer{path, given})
	return nil
}

// Decode fills the struct that into points to. The error joins a [*Fault] for
// each thing wrong, up to 50, by file and line. Choices may use the defined names.
func (d *Document) Decode(into any, defined ...Definition) error {
	target := reflect.ValueOf(into).Elem()
	dec := decoder{reporter: reporter{root: d.own.place, faults: slices.Clone(d.faults)}, defined: defined}
	root := d.layers[0].value
	for _, l := range d.layers[1:] {
		if l.path == nil {
			root = dec.merge(root, l.value, target.Type(), inheriting)
		} else {
			root = dec.assign(root, target.Type(), l.path, l.value)
		}
	}
	d.decoded.Store(root)
	dec.decode(target, root, nil)
	return dec.err()
}

// Faultf returns a [*Fault] about a dotted key, such as stations.bs.position, on
// the line that gave it or its nearest parent to the last [Document.Decode].
func (d *Document) Faultf(key, format string, args ...any) error {
	root := d.decoded.Load()
	if root == nil {
		root = d.own
	}
	var r reporter
	r.faultAt(root.locate(key), key, "%s", fmt.Sprintf(format, args...))
	return &r.faults[0]
}

// SetBy returns the command-line argument that gave a dotted key, or one below
// it, to the last [Document.Decode]. It is empty if none did. List entries go by number.
func (d *Document) SetBy(key string) (argument string) {
	n := d.decoded.Load()
	for _, step := range splitKey(key) {
		if place, err := strconv.Atoi(step); err == nil && n.is(listNode) && place >= 0 && place < len(n.children) {
			n = n.children[place]
		} else {
			n = n.child(step)
		}
	}
	if n != nil {
		n.visit(func(n *node) {
			if n.kind == scalarNode && n.source != nil && n.source.commandLine {
				argument = n.source.name
			}
		})
	}
	return argument
}

// Raw is a value left undecoded, for [Document.SetRaw].
type Raw struct{ given *node }

func (r Raw) tree() *node {
	if r.given == nil {
		return &node{kind: nullNode}
	}
	return r.given
}

// String returns the value on one line, as [Document.Set] would take it.
func (r Raw) String() string { return r.tree().inline() }
