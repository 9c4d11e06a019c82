package quickjson

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// field is where the value under a name goes.
type field struct {
	name string
	// index leads through embedded structs, as for [reflect.Value.FieldByIndex].
	index  []int
	decode decoder
}

func structDecoder(t reflect.Type) decoder {
	fields, isPlain := fieldsOf(t, nil)
	if !isPlain {
		return decodeByLibrary
	}

	// A struct's own field hides an embedded one of the same name, so it must be found first.
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(len(a.index), len(b.index)) })

	// Few names are equally long, so this finds one sooner than a map would.
	var byLength [16][]field
	for _, f := range fields {
		slot := len(f.name) % len(byLength)
		byLength[slot] = append(byLength[slot], f)
	}

	return func(s *scanner, target reflect.Value) bool {
		if s.peek() != '{' {
			return decodeNull(s, target)
		}

		return s.object(func(name []byte) bool {
			candidates := byLength[len(name)%len(byLength)]
			for i := range candidates {
				if f := &candidates[i]; f.name == string(name) {
					return f.decode(s, target.FieldByIndex(f.index))
				}
			}
			return s.skip()
		})
	}
}

// fieldsOf returns the fields of a struct and of those that it embeds. isPlain is false if
// one of them needs more than its name: it has options, or is embedded in another way.
func fieldsOf(t reflect.Type, outer []int) (fields []field, isPlain bool) {
	for f := range t.Fields() {
		tag := f.Tag.Get("json")
		index := slices.Concat(outer, f.Index)

		switch {
		case f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct:
			embedded, isPlain := fieldsOf(f.Type, index)
			if !isPlain {
				return nil, false
			}
			fields = append(fields, embedded...)
		case f.Anonymous || strings.ContainsAny(tag, ",'") || tag == "-":
			return nil, false
		case f.IsExported():
			fields = append(fields, field{name: cmp.Or(tag, f.Name), index: index, decode: decoderFor(f.Type)})
		}
	}
	return fields, true
}
