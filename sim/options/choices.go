package options

import "reflect"

// Choices is one [Choice], or a list of them. The list's entries are merged and
// addressed by their option name, or else by the name that they are registered under.
type Choices[T any] []Choice[T]

// listChooser is a *Choices of any type.
type listChooser interface{ catalogueOfEach() *catalogue }

func (*Choices[T]) catalogueOfEach() *catalogue { return new(Choice[T]).catalogue() }

// lists reports whether n is the list of a [Choices].
func (s *shape) lists(n *node) bool { return s.several && n.is(listNode) }

func (d *decoder) decodeChoices(v reflect.Value, n *node) bool {
	if n.kind != listNode {
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return d.decode(v.Index(0), n, nil)
	}
	if len(n.children) == 0 {
		d.faultf("the list is empty; give it an entry, or leave the key out")
		return false
	}
	return d.decodeList(v, n, nil)
}

// encodeChoices writes a sole choice without its list, unless it has a name to be addressed by.
func encodeChoices(v reflect.Value, c *catalogue) *node {
	list := &node{kind: listNode}
	for i := range v.Len() {
		list.children = append(list.children, encodeChoice(v.Index(i), c))
	}
	switch {
	case v.Len() == 0:
		return &node{kind: nullNode}
	case v.Len() == 1 && givenName(list.children[0]) == "":
		return list.children[0]
	}
	return list
}

// nameEntry returns the name of an entry of a [Choices].
func (c *catalogue) nameEntry(entry *node) string {
	spelt, err := c.spellOut(entry)
	if err != nil {
		return ""
	}
	if name := givenName(spelt); name != "" {
		return name
	}
	return c.nameIn(spelt)
}
