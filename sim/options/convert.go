package options

import (
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// convert returns a new node, whose key and place the caller may still change.
func (r *reader) convert(from ast.Node) (*node, error) {
	t := from.GetToken()
	switch from := from.(type) {
	case *ast.MappingNode:
		return r.convertMap(t, from.Values)
	case *ast.MappingValueNode:
		return r.convertMap(t, []*ast.MappingValueNode{from})
	case *ast.SequenceNode:
		return r.convertList(from)
	case *ast.AnchorNode:
		n, err := r.convert(from.Value)
		if err == nil && r.anchors != nil {
			r.anchors[from.Name.GetToken().Value] = n.keyed("")
		}
		return n, err
	case *ast.AliasNode:
		return r.expand(from.Value.GetToken().Value, r.at(t))
	case *ast.NullNode:
		if t.Type == token.ImplicitNullType {
			return &node{place: r.at(t), kind: blankNode}, nil
		}
		return &node{place: r.at(t), kind: nullNode}, nil
	case *ast.LiteralNode:
		return &node{place: r.at(t), kind: scalarNode, text: from.Value.Value, quoted: true}, nil
	case ast.ScalarNode:
		if strings.Contains(t.Origin, "\ufffd") {
			return nil, r.at(t).errorf("%s has a character that is not UTF-8; save the file as UTF-8", quote(t.Value))
		}
		// The text is kept as typed: only the field's type knows whether 010 or 28e9 is a number.
		return &node{place: r.at(t), kind: scalarNode, text: t.Value, quoted: t.Indicator == token.QuotedScalarIndicator}, nil
	}
	return nil, r.malformed(t, "unexpected "+quote(t.Value))
}

func (r *reader) expand(anchor string, at place) (*node, error) {
	n := r.anchors[anchor]
	if n == nil {
		return nil, at.errorf("the alias %s has no finished anchor above it; add one, or put the value in quotes", quote("*"+anchor))
	}
	n.visit(func(n *node) { r.size += len(n.key) + len(n.text) + len(", ") })
	if r.size > MaxBytes {
		return nil, at.errorf("aliases expand the file past the limit of 4 MiB; repeat less")
	}
	return n.keyed(""), nil
}

func (r *reader) convertList(from *ast.SequenceNode) (*node, error) {
	list := &node{place: r.at(from.Start), kind: listNode, children: make([]*node, len(from.Values))}
	for i, value := range from.Values {
		r.enter("", i, nil)
		item, err := r.convert(value)
		if err != nil {
			return nil, err
		}
		r.leave()
		if from.IsFlowStyle && isCutWord(value) {
			pair := item.children[0]
			item = &node{place: item.place, kind: scalarNode, text: pair.key + ":" + pair.text}
		}
		list.children[i] = item
	}
	return list, nil
}

// isCutWord reports whether a list's item is one word with a colon, such as gru:network=false.
// Within braces the scanner cuts it into a key and a value, which YAML does only before a space.
func isCutWord(item ast.Node) bool {
	m, is := item.(*ast.MappingNode)
	if !is || len(m.Values) != 1 || m.Start.Type == token.MappingStartType {
		return false
	}
	key, value := m.Values[0].Key.GetToken(), m.Values[0].Value.GetToken()
	return key.Indicator == token.NotIndicator && value.Indicator == token.NotIndicator &&
		value.Type != token.ImplicitNullType && strings.TrimLeft(value.Origin, " \n") == value.Origin
}

func (r *reader) convertMap(t *token.Token, pairs []*ast.MappingValueNode) (*node, error) {
	m := &node{place: r.at(t), kind: mapNode}
	given := map[string]bool{}
	var merged []*node
	for _, pair := range pairs {
		child, err := r.convertPair(pair)
		switch {
		case err != nil:
			return nil, err
		case pair.Key.IsMergeKey() && child.kind == listNode:
			merged = append(merged, child.children...)
		case pair.Key.IsMergeKey():
			merged = append(merged, child)
		case given[child.key]:
			r.faultAt(child.place, "", "the key %s is repeated; keep one", quote(child.key))
		default:
			given[child.key] = true
			m.children = append(m.children, child)
		}
	}
	for _, other := range merged {
		if other.kind != mapNode {
			return nil, other.errorf("<< merges keys, but found %s; give it an alias of keys, such as *base", other.found())
		}
		for _, child := range other.children {
			if !given[child.key] {
				given[child.key] = true
				m.children = append(m.children, child)
			}
		}
	}
	return m, nil
}

func (r *reader) convertPair(pair *ast.MappingValueNode) (*node, error) {
	key, err := r.convert(pair.Key)
	if err != nil {
		return nil, err
	}
	if key.text == "" {
		return nil, key.errorf("expected a key, but found %s; write key: value", key.found())
	}
	r.enter(key.text, 0, nil)
	defer r.leave()
	value, err := r.convert(pair.Value)
	if err != nil {
		return nil, err
	}
	value.key, value.place = key.text, key.place
	return value, nil
}
