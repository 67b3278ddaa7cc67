// Package options decodes YAML strictly into tagged structs, for scenarios and
// plug-ins alike, and reports every fault at once with its file and line.
//
// [Read] a [Document], lay it [Document.Over] another, [Document.Set] single
// keys, then [Document.Decode] it. [Encode], [Schema] and [Describe] work from
// the same tags, and a [Registry] lets a [Choice] name a model with its options.
//
// # Tags
//
//	yaml:"switch_time"   the key; ",inline" takes a struct's keys as the parent's
//	default:"100us"      YAML; on a struct, it overlays the defaults of its fields
//	required:"true"      the key, or one that excludes it, must be given
//	min, max, above, below
//	                     bounds, written as values; on a list they hold for each item
//	enum:"a,b"           the only values allowed
//	excludes:"position"  keys that can't be given with this one; either drops the
//	                     other where that is inherited
//	shorthand:"true"     a value given in place of the whole struct goes to this field
//	doc:"…"              one sentence for the manual and the schema
//
// Rules across fields go in a [Checker]. A malformed tag or an unsupported type
// is a programmer's mistake, and panics.
//
// # Types
//
// A field is a string, bool, integer, float, sim.Time, units.Quantity, [Path],
// [Choice], [Choices], [Raw] or encoding.TextUnmarshaler, or a struct, pointer, array,
// slice or string-keyed map of those. Numbers are decimal and finite. An array
// of two or three float64 holds coordinates, bounded by ±1e7 unless tags say otherwise.
//
// # Null, true and false
//
// null clears a pointer, list or map, and gives anything else its default,
// whatever was inherited. A key with nothing after it clears likewise, leaves a
// struct as it was, and is otherwise a fault. A pointer to a struct may be
// written false (nil) or true (its defaults), unless the struct's shorthand is
// a bool, which then takes the value.
//
// # Files
//
// A file is one document of UTF-8, or of UTF-16 with a byte-order mark. Anchors,
// aliases and merge keys work, within [MaxBytes]; YAML tags are refused. A tab
// counts as a space, but may indent only inside brackets. A no-break space
// counts as one in indentation and after a colon, comma or dash.
package options
